"""Previews a move or an area effect on a copy of the fight that omits hidden information."""

from dataclasses import dataclass, field

from fracas.commands.ability_use import build_named_ability_use, validate_targets
from fracas.commands.action import UNKEYED_IDS, Action, FightIds
from fracas.commands.routes import find_route_segment
from fracas.engine import movement, occupancy
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_GONE, Fighter
from fracas.engine.questions import NO, AnswerProvider, Question
from fracas.engine.reach import compute_area_squares, list_area_targets
from fracas.errors import BadInput, Refusal
from fracas.grid.board import EMPTY
from fracas.grid.paths import STEP_COST, list_reachable_squares, reconstruct_path
from fracas.grid.squares import NO_SQUARE
from fracas.live.commands import parser
from fracas.live.commands.live_command import LiveCommand
from fracas.live.commands.validator import build_validated_commands, normalize_action
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.views.redaction import list_unseen_fighters, restrict_to_known_map
from fracas.name_matching import resolve_name
from fracas.sheets.map import Square

MAX_PREVIEW_DISTANCE = 60 * STEP_COST


@dataclass
class ActionPreview:
    # The path, including its start square, and its cost.
    path: list[Square] = field(default_factory=list)
    cost: str = ""
    # The remaining amount of each budget that the move spends.
    leaves: dict[str, int] = field(default_factory=dict)
    # The names of the fighters whose reactions the move provokes.
    provokes: list[str] = field(default_factory=list)
    area: list[Square] = field(default_factory=list)
    caught: list[str] = field(default_factory=list)
    # The refusal message, if the command is illegal.
    problem: str = ""


class DecliningAnswerer(AnswerProvider):
    def __init__(self) -> None:
        super().__init__()
        self.asked_fighters: list[Fighter] = []

    def answer_questions(self, questions: tuple[Question, ...]) -> Question | None:
        question = questions[0]
        self.asked_fighters.append(question.respondent)
        question.answer = NO if NO in question.options else question.default_answer
        return question


def reset_fight_and_require_map(scratch_fight: LiveFight) -> None:
    scratch_fight.reset_state()
    if scratch_fight.fight.board is None:
        raise BadInput("this fight has no map")


def prepare_fight_for_preview(
    scratch_fight: LiveFight, participant: Participant, actor: Fighter
) -> None:
    scratch_fight.fight.answerer = DecliningAnswerer()
    if actor in scratch_fight.fight.rules.acting():
        scratch_fight.fight.rules.claim_turn(actor)
    for fighter in list_unseen_fighters(scratch_fight.fight, participant):
        fighter.status = STATUS_GONE


def list_move_destinations(
    scratch_fight: LiveFight, participant: Participant, name: str
) -> list[Square]:
    """Return the squares on which the fighter `name` can end a move now."""
    reset_fight_and_require_map(scratch_fight)
    fight = scratch_fight.fight
    fighters = {fighter.name: fighter for fighter in participant.list_present_fighters(fight)}
    mover = resolve_name(name, fighters, "combatant")
    parser.require_actor_permission(participant, mover.alone, is_forced=False)
    if fight.over:
        return []
    prepare_fight_for_preview(scratch_fight, participant, mover)
    if not fight.uses_grid or fight.movement_rules.find_move_violation(mover) is not None:
        return []
    with restrict_to_known_map(fight, participant):
        return list_reachable_destinations(fight, mover)


def list_reachable_destinations(fight: Fight, mover: Fighter) -> list[Square]:
    board = occupancy.rebuild_board_occupancy(fight, mover, skips_unknown=True)
    movement_costs = movement.get_movement_costs(fight, mover)
    start = occupancy.get_square(board, mover)
    budget = min(
        fight.movement_rules.get_movement_budget(mover, movement.get_max_speed(mover), None),
        MAX_PREVIEW_DISTANCE,
    )
    destinations = [
        square
        for square in list_reachable_squares(board, movement_costs, start, budget)
        if board.get_occupancy(square) == EMPTY
    ]
    if mover.swim or mover.climb:
        routes = {square: reconstruct_path(board, square) for square in destinations}
        destinations = [
            square
            for square in destinations
            if movement.count_affordable_steps(fight, mover, movement_costs, routes[square])[0]
            == len(routes[square])
        ]
    return convert_to_coordinates(fight, [square for square in destinations if square != start])


def build_preview(
    scratch_fight: LiveFight,
    participant: Participant,
    entry: str | Action,
    ids: FightIds = UNKEYED_IDS,
) -> ActionPreview:
    """Preview the 'move' or 'use' in `entry`: text, or an action that has ids from `ids`."""
    preview = ActionPreview()
    try:
        reset_fight_and_require_map(scratch_fight)
        context = scratch_fight, participant, ids
        if isinstance(entry, str):
            entry = parser.parse_action(parser.normalize_command_text(entry), *context)
        command = build_validated_commands(normalize_action(entry), *context)[0]
        prepare_fight_for_preview(scratch_fight, participant, command.actor)
        if command.verb.keyword == "move":
            with command.restrict_to_known_map():
                populate_move_preview(command, preview)
        elif command.verb.keyword in ("use", "cast"):
            with command.restrict_to_known_map():
                populate_area_preview(command, preview)
        else:
            raise BadInput(f"only 'move' and 'use' have a preview, got '{command.verb.keyword}'")
    except Refusal as refusal:
        preview.problem = str(refusal)
    return preview


def populate_move_preview(command: LiveCommand, preview: ActionPreview) -> None:
    fight, mover = command.fight, command.actor
    if not (fight.uses_grid and command["path"]):
        return
    board = occupancy.rebuild_board_occupancy(fight, mover, skips_unknown=True)
    movement_costs = movement.get_movement_costs(fight, mover)
    start = occupancy.get_square(board, mover)
    route = find_route_segment(command, movement_costs, start, *command["path"][-1])
    preview.path = convert_to_coordinates(fight, [start, *route])
    preview.cost = occupancy.format_distance(
        fight, movement.count_affordable_steps(fight, mover, movement_costs, route)[1]
    )
    initial_budget = fight.rules.budget(mover)
    fight.answerer = answerer = DecliningAnswerer()
    command.verb.handler(command)
    preview.provokes = list(
        dict.fromkeys(
            fighter.name for fighter in answerer.asked_fighters if fighter.side != mover.side
        )
    )
    preview.leaves = {
        name: remaining
        for name, remaining in fight.rules.budget(mover).items()
        if type(remaining) is int and remaining != initial_budget.get(name, remaining)
    }


def populate_area_preview(command: LiveCommand, preview: ActionPreview) -> None:
    fight, actor = command.fight, command.actor
    if isinstance(command["ability"], str):
        return
    ability_use = build_named_ability_use(command)
    ability, width = ability_use.ability, fight.get_board().layout.width
    square = ability_use.square or next(
        ((target.x, target.y) for target in ability_use.targets), None
    )
    aim_square = square[1] * width + square[0] if square else NO_SQUARE
    if ability.is_area and fight.uses_grid:
        preview.area = convert_to_coordinates(
            fight, compute_area_squares(fight, actor, actor.x, actor.y, ability, aim_square)
        )
        actor.target_square = aim_square
        preview.caught = [
            target.name for target in list_area_targets(fight, actor, ability, ability_use.targets)
        ]
    elif square:
        preview.area = [square]
    validate_targets(command, ability_use)


def convert_to_coordinates(fight: Fight, square_indices: list[int]) -> list[Square]:
    width = fight.get_board().layout.width
    return [(index % width, index // width) for index in square_indices]
