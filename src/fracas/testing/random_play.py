"""Invariant checks that every game must pass under seeded random play."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

from mypy_extensions import i64

from fracas.dice.roller import FaceSource, Roller
from fracas.encounters.encounter import Encounter
from fracas.engine import snapshot
from fracas.engine.effect import NO_SIZE
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.introspection import get_state_attributes, list_assigned_attributes
from fracas.engine.occupancy import get_square_name
from fracas.engine.pool_operations import PoolChangeOperation
from fracas.engine.roster import reset_and_start_fight
from fracas.engine.violations import find_target_violation, find_use_violation
from fracas.errors import Refusal
from fracas.lab.batch import run_fight_to_completion
from fracas.live.execution.runner import CommandExecution
from fracas.live.fog.sight import can_sight_be_blocked
from fracas.live.fog.tracker import get_fog
from fracas.live.live_fight import LiveFight
from fracas.live.storage.records import NO_STEP
from fracas.live.table import Table, resume, start
from fracas.sheets.ability_index import iter_reachable_abilities
from fracas.tactics import approach
from fracas.tactics.presets import PLAIN_TACTICS_ID
from fracas.testing.commands import generate_random_command

COMPARED_ROUND_COUNT = 12


def check_random_play(encounter: Encounter, seed: int, path: Path, inputs: int = 120) -> list[str]:
    """Send `inputs` random commands to a fight saved at `path`, and return the accepted ones.

    Assert that budgets and HP stay in bounds, a refusal changes nothing, undo and redo are exact,
    and the fight, reopened after every input, matches a replica that is never saved.
    """
    random = Random(seed)
    table = start(encounter, path, seed)
    replica = FightReplica(encounter)
    replica.replay_last_step(table)
    bounds_checker = BoundsChecker()
    accepted_commands: list[str] = []
    for _ in range(inputs):
        step_before = table.read_last_step()
        command = generate_random_command(random, table)
        try:
            table.do(command)
        except Refusal:
            assert table.read_last_step() == step_before, (
                f"refused command '{command}' changed the saved state"
            )
            continue
        accepted_commands.append(command)
        table = resume(path, encounter.house_rules.path if encounter.house_rules else None)
        step_after = table.read_last_step()
        try:
            replica.replay_last_step(table)
            bounds_checker.assert_state_in_bounds(table)
            # Queued commands and timeouts that follow an input are steps of their own.
            step_count = step_after.number - step_before.number
            for _ in range(step_count):
                table.undo()
            assert table.read_last_step() == step_before, "undo did not restore the state"
            for _ in range(step_count):
                table.redo()
            assert table.read_last_step() == step_after, "redo did not restore the state"
        except AssertionError as error:
            raise AssertionError(f"{error}\nafter: {accepted_commands}") from error
    replica.assert_sheets_unchanged()
    return accepted_commands


class FightReplica:
    """An in-memory fight that replays a table's dice and answers, with logging disabled."""

    def __init__(self, encounter: Encounter) -> None:
        self.encounter = encounter
        self.load_state(None)
        # The step whose state the replica has.
        self.step_number = NO_STEP

    def load_state(self, state: snapshot.State | None) -> None:
        self.live_fight = LiveFight(self.encounter, state)
        fight = self.live_fight.fight
        self.initial_sheet_values = [
            copy_non_state_attributes(instance) for instance in (fight.rules, *fight.fighters)
        ]

    def replay_last_step(self, table: Table) -> None:
        step = table.read_last_step()
        base_number = step.pending["base"]
        if step.questions:
            return
        if base_number != self.step_number:
            # An amendment rewinds to an earlier step, which requires its saved state.
            self.assert_sheets_unchanged()
            with table.save_file.open_transaction() as transaction:
                self.load_state(
                    None if base_number == NO_STEP else transaction.read_step(base_number).state
                )
        # The table gives each command new bots, and forgets who missed a deadline.
        vars(self.live_fight).pop("bots", None)
        self.live_fight.absent_controllers.clear()
        self.live_fight.delegated_ids.clear()
        execution = CommandExecution(
            self.live_fight,
            step.pending,
            seed=0,
            ids=table.ids,
            new_input_count=0,
            is_new_command=False,
        )
        # The fog is updated at each event, so it needs the log.
        fights = [table.restore_fight(step), *[self.live_fight.fight] * (base_number != NO_STEP)]
        self.live_fight.fight.watched = any(map(has_limited_sight, fights))
        execution.run_commands()
        rolled_faces = [
            [sides, face]
            for sides, face, is_manual in execution.dice_source.rolled_dice
            if not is_manual
        ]
        expected_faces = step.pending["faces"]
        assert rolled_faces == expected_faces, (
            f"replica rolled {rolled_faces}, expected {expected_faces}"
        )
        assert_deep_equal(execution.state, step.state, "replica state")
        self.step_number = step.number

    def assert_sheets_unchanged(self) -> None:
        fight, overridden_ids = self.live_fight.fight, self.live_fight.sheet_overrides.changed_stats
        for initial_values, instance in zip(
            self.initial_sheet_values, (fight.rules, *fight.fighters), strict=False
        ):
            current_values = copy_non_state_attributes(instance)
            changed_names = [
                name
                for name in current_values
                if name not in initial_values or current_values[name] != initial_values[name]
            ]
            if changed_names != ["name"] and str(current_values.get("id")) not in overridden_ids:
                assert not changed_names, (
                    f"{changed_names} changed in play, but reset() does not assign them"
                )


def has_limited_sight(fight: Fight) -> bool:
    fog = get_fog(fight)
    return fog is not None and (bool(fog.state.covered_mask) or can_sight_be_blocked(fight))


def copy_non_state_attributes(instance: Any) -> dict[str, Any]:
    state_names = get_state_attributes(instance.__class__).values()
    values = {
        name: getattr(instance, name)
        for name in list_assigned_attributes(instance)
        if name not in state_names
    }
    values.pop("fighters", None)
    # These are derived from the fighter's effects, and from the sheet's size.
    natural_size = values.pop("natural_size", NO_SIZE)
    values.pop("size_in_squares", None)
    if natural_size != NO_SIZE:
        values["size"] = natural_size
    return {
        name: value.copy() if isinstance(value, list | dict | set) else value
        for name, value in values.items()
    }


def assert_deep_equal(actual: Any, expected: Any, path: str) -> None:
    if isinstance(actual, dict) and isinstance(expected, dict) and actual.keys() == expected.keys():
        for key in actual:
            assert_deep_equal(actual[key], expected[key], f"{path}: {key}")
    elif isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        for index, (actual_item, expected_item) in enumerate(zip(actual, expected, strict=True)):
            assert_deep_equal(actual_item, expected_item, f"{path} {index}")
    else:
        assert actual == expected, f"{path} is {actual}, but the table has {expected}"


def can_grant_actions(fighter: Fighter) -> bool:
    return any(
        isinstance(operation, PoolChangeOperation) and operation.pool.name == "actions"
        for ability in iter_reachable_abilities(fighter.abilities)
        for operation in ability.operations
    )


class BoundsChecker:
    def __init__(self) -> None:
        self.has_extra_actions = False

    def assert_state_in_bounds(self, table: Table) -> None:
        fight = table.restore_fight(table.read_last_step())
        effects = [
            active_effect.effect for fighter in fight.fighters for active_effect in fighter.effects
        ]
        self.has_extra_actions |= " set " in table.read_last_step().command
        self.has_extra_actions |= any(effect.actions > 0 for effect in effects)
        self.has_extra_actions |= any(map(can_grant_actions, fight.fighters))
        for fighter in fight.fighters:
            assert 0 <= fighter.hp <= fighter.max_hp, f"{fighter.name} has {fighter.hp} HP"
            assert fighter.temp_hp >= 0, f"{fighter.name} has {fighter.temp_hp} temporary HP"
            assert 0 <= fighter.mana <= fighter.max_mana, f"{fighter.name} has {fighter.mana} mana"
            full_budget = {} if self.has_extra_actions else fight.rules.full_budget(fighter)
            for name, remaining in fight.rules.budget(fighter).items():
                if isinstance(remaining, int):
                    assert 0 <= remaining <= full_budget.get(name, remaining), (
                        f"{fighter.name}'s {name} is {remaining}"
                    )
        if fight.board is not None:
            assert_valid_positions(fight)
        view = table.show()
        assert view.over or view.acting or view.questions, (
            "deadlock: the fight has no acting combatant and no open question"
        )


def assert_valid_positions(fight: Fight) -> None:
    for fighter in fight.fighters:
        if fighter.is_in_fight():
            assert fighter.height >= 0, f"{fighter.name} has negative height {fighter.height}"
            is_valid_position = fight.get_board().can_fit_footprint(
                fighter.x, fighter.y, fighter.size_in_squares, ignore_doors=True
            )
            assert is_valid_position, (
                f"{fighter.name} at ({fighter.x}, {fighter.y}) is in a wall or off the map"
            )


class ReplayFaceSource(FaceSource):
    def __init__(self, faces: deque[list[int]]) -> None:
        super().__init__()
        self.faces = faces

    def get_next_face(self, sides: i64) -> i64:
        assert self.faces, f"simulator rolled an extra d{sides}"
        assert self.faces[0][0] == sides, f"simulator rolled d{sides}, expected d{self.faces[0][0]}"
        return self.faces.popleft()[1]


def check_simulator_agrees(encounter: Encounter, seed: int) -> None:
    """Assert that the simulator matches `plain` tactics played as commands on the same dice."""
    table = start(encounter, seed=seed)
    faces = deque(die[:2] for die in table.read_last_step().rolled_dice)

    def execute_command(command: str) -> Fight:
        table.do(command)
        step = table.read_last_step()
        faces.extend(die[:2] for die in step.rolled_dice)
        return submit_default_answers()

    def submit_default_answers() -> Fight:
        step = table.read_last_step()
        fight = table.restore_fight(step)
        if not step.questions:
            return fight
        question = step.questions[0]
        return execute_command(f"{fight.fighters[question['who']].name}: {question['advice']}")

    fight = submit_default_answers()
    while not fight.over and fight.round <= COMPARED_ROUND_COUNT:
        fight = play_plain_turn(fight, execute_command)

    simulated_fight = encounter.create_fight()
    # Simulate one fight first, to expose state that leaks into the next.
    simulated_fight.default_tactics = PLAIN_TACTICS_ID
    for fighter in simulated_fight.fighters:
        fighter.tactics = PLAIN_TACTICS_ID
    bots = encounter.create_bot_controller(simulated_fight)
    simulated_fight.answerer, simulated_fight.roller = bots, Roller(seed)
    fighter_count = len(simulated_fight.fighters)
    reset_and_start_fight(simulated_fight)
    run_fight_to_completion(simulated_fight, bots, COMPARED_ROUND_COUNT)
    simulated_fight.truncate_fighters(fighter_count)
    dice_script = ReplayFaceSource(faces)
    simulated_fight.roller = Roller(0, dice_script)
    reset_and_start_fight(simulated_fight)
    run_fight_to_completion(simulated_fight, bots, COMPARED_ROUND_COUNT)
    simulated_fight.rules.advance_turn_if_done()
    assert not faces, f"simulator rolled {len(faces)} fewer dice than the table"
    if has_limited_sight(fight):
        # Only the table has fog, under which damage to an unseen creature reveals no defense.
        for fighter in (*fight.fighters, *simulated_fight.fighters):
            fighter.tested_damage_types = ()
        # Creatures are also renumbered as they are discovered.
        for fighter, simulated_fighter in zip(
            fight.fighters, simulated_fight.fighters, strict=False
        ):
            if fighter.creature_type == simulated_fighter.creature_type:
                simulated_fighter.name = fighter.name
    assert_deep_equal(
        snapshot.serialize_fight(simulated_fight),
        snapshot.serialize_fight(fight),
        "simulator state",
    )


def play_plain_turn(fight: Fight, execute_command: Callable[[str], Fight]) -> Fight:
    """Play one turn from the specification of the `plain` tactics, independently of the bot."""
    first_id = next(fighter.id for fighter in fight.rules.acting() if fighter.is_in_fight())
    fight = execute_command(f"{fight.fighters[first_id].name}: begin")
    if not fight.fighters[first_id].is_in_fight():
        return fight
    turn = fight.turn
    fight.rules.claim_turn(fight.fighters[first_id])
    for attacker_id in [fighter.id for fighter in fight.rules.acting()]:
        while fight.turn == turn and not fight.over:
            next_fight = execute_next_plain_command(
                fight, fight.fighters[attacker_id], execute_command
            )
            if next_fight is None:
                break
            fight = next_fight
    if fight.turn != turn or fight.over:
        return fight
    last_fighter = next(fighter for fighter in fight.rules.acting() if fighter.is_in_fight())
    return execute_command(f"{last_fighter.name}: end")


def execute_next_plain_command(
    fight: Fight, attacker: Fighter, execute_command: Callable[[str], Fight]
) -> Fight | None:
    """Send the next command of `attacker`. `fight` is a copy, so only commands affect the table."""
    for weapon in attacker.list_weapons()[:1]:
        if preparation_command := fight.rules.prepare_ability(attacker, weapon):
            return execute_command(f"{attacker.name}: {preparation_command}")
        targets = sorted(fight.list_enemies(attacker), key=lambda enemy: enemy.hp)
        if fight.uses_grid:
            if find_use_violation(fight, attacker, weapon) is not None:
                break
            planner = approach.ApproachPlanner()
            plan_result = planner.plan_step(fight, attacker, weapon)
            if plan_result == approach.STEP_UNREACHABLE and planner.is_stalemate(fight):
                # Only the simulator detects a stalemate, so set the same flags on the copy.
                fight.over = fight.is_stalemate = True
                return fight
            if move_command := format_move_command(fight, attacker, planner, plan_result):
                return execute_command(f"{attacker.name}: {move_command}")
            targets = (
                [planner.target] if plan_result == approach.STEP_ATTACK and planner.target else []
            )
        for target in targets:
            if find_target_violation(fight, attacker, weapon, target) is None:
                allies = fight.rules.assign_joint_attackers(attacker, weapon, target)
                allies_clause = (
                    f" alongside {', '.join(ally.name for ally in allies)}" if allies else ""
                )
                with suppress(Refusal):
                    return execute_command(f"{attacker.name}: attack {target.name}{allies_clause}")
                break
    return None


def format_move_command(
    fight: Fight, mover: Fighter, planner: approach.ApproachPlanner, plan_result: int
) -> str:
    """Format the step that `planner` chose as a command, so that the table validates it."""
    board = fight.get_board()
    if plan_result == approach.STEP_WALK:
        return "move " + ", ".join(
            get_square_name(board, square) for square in planner.route[: planner.step_count]
        )
    if plan_result == approach.STEP_OPEN_DOOR:
        return f"open {get_square_name(board, board.layout.doors[planner.door_index].squares[0])}"
    if plan_result == approach.STEP_FLY:
        direction = "up" if planner.target_height > mover.height else "down"
        return f"fly {direction} {fight.movement_rules.square_size}"
    return "stand" if plan_result == approach.STEP_STAND_UP else ""
