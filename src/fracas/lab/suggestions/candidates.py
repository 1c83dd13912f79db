"""Generates the plays of one fighter from its action menu, as commands in the table language."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

from fracas.commands.action import UNKEYED_IDS, Action
from fracas.commands.command import Verb
from fracas.commands.parameters import Parameter
from fracas.commands.references import CombatantParameter
from fracas.engine import violations
from fracas.engine.ability import TARGET_ALLY, TARGET_ENEMY, Ability
from fracas.engine.aftermath import is_direct_healing
from fracas.engine.fighter import Fighter
from fracas.engine.occupancy import compute_distance
from fracas.errors import Refusal
from fracas.grid.squares import format_square
from fracas.lab.suggestions.bot_observation import BotObservation
from fracas.lab.suggestions.rollouts import RolloutPosition
from fracas.live.commands import parser
from fracas.live.commands.validator import build_validated_commands, format_action
from fracas.live.views import action_menu, action_options
from fracas.live.views.equivalence import map_equivalent_fighters
from fracas.live.views.previews import list_move_destinations
from fracas.sheets.map import Square
from fracas.tactics.target_selection import compute_max_target_count

MAX_TARGET_COUNT = 8
MAX_APPROACH_COUNT = 3
MAX_ARGUMENT_COMBINATION_COUNT = 9
# Verbs without a cost of their own, which the menu therefore lists apart from built-in actions.
MOVEMENT_KEYWORDS = ("stand", "open", "land")
# The commands of one play, in order, such as a move and then an attack.
Play = tuple[str, ...]


class PlayGenerator:
    """Lists plays for `actor`. Some are illegal, which only running them shows."""

    def __init__(
        self, position: RolloutPosition, actor: Fighter, observation: BotObservation
    ) -> None:
        self.live_fight, self.fight = position.live_fight, position.fight
        self.participant, self.actor, self.observation = position.participant, actor, observation
        self.start_square = self.reset_actor()
        destinations = (
            list_move_destinations(self.live_fight, self.participant, actor.name)
            if self.fight.uses_grid
            else []
        )
        self.destinations = sorted(
            destinations, key=lambda square: compute_squared_distance(square, self.start_square)
        )
        self.bot_destinations = [
            square for square in dict.fromkeys(observation.squares) if square in destinations
        ]
        self.reset_actor()
        self.known_fighters = sorted(
            (
                fighter
                for fighter in self.fight.fighters
                if fighter.side == actor.side or not fighter.is_hidden
            ),
            key=lambda fighter: (compute_distance(actor, actor.x, actor.y, fighter), fighter.hp),
        )
        representatives = map_equivalent_fighters(self.fight, actor, min_fighter_count=0)
        self.distinct_fighters = [
            fighter
            for fighter in self.known_fighters
            if representatives.get(fighter, fighter) is fighter
        ]
        self.enemies = [
            fighter
            for fighter in self.known_fighters
            if fighter.side != actor.side and fighter.is_in_fight()
        ][:MAX_TARGET_COUNT]

    def reset_actor(self) -> Square:
        """Restore the position with the turn claimed, and return the actor's square."""
        action_options.reset_fight_for_actor(self.live_fight, self.actor.id)
        return self.actor.x, self.actor.y

    def list_plays(self) -> list[Play]:
        plays = [
            play
            for variant in list(action_options.iter_ability_variants(self.actor))
            for play in self.iter_ability_plays(variant)
        ]
        self.reset_actor()
        plays += [self.format_move(square) for square in self.list_tactical_squares()]
        plays += self.iter_built_in_plays()
        return [play for play in dict.fromkeys(plays) if play and all(play)]

    def format_command(self, action: Action, **arguments: Any) -> str:
        """Return `action` with `arguments` added as text, or "" if they are invalid."""
        action = replace(action, arguments=action.arguments | arguments)
        try:
            commands = build_validated_commands(
                action, self.live_fight, self.participant, UNKEYED_IDS
            )
        except Refusal:
            return ""
        return format_action(action, commands)

    def format_move(self, square: Square) -> Play:
        if square == self.start_square:
            return ()
        return (f"{self.actor.name}: move {format_square(*square)}",)

    def list_tactical_squares(self) -> list[Square]:
        """Return the bot's destinations, those next to near enemies, and the farthest from all."""
        if not (self.destinations and self.enemies):
            return self.bot_destinations

        def get_distance(square: Square, enemy: Fighter) -> int:
            return compute_distance(self.actor, *square, enemy)

        approach_squares = [
            min(self.destinations, key=lambda square: get_distance(square, enemy))
            for enemy in self.enemies[:MAX_APPROACH_COUNT]
        ]
        retreat_square = max(
            self.destinations,
            key=lambda square: min(get_distance(square, enemy) for enemy in self.enemies),
        )
        return [*self.bot_destinations, *approach_squares, retreat_square]

    def iter_ability_plays(self, variant: action_options.AbilityVariant) -> Iterator[Play]:
        self.reset_actor()
        actor, ability = self.actor, variant.ability
        preparation = self.fight.rules.prepare_ability(actor, ability)
        prefix = (f"{actor.name}: {preparation}",) if preparation else ()
        menu_action = action_menu.build_menu_action(self.live_fight, actor, variant, UNKEYED_IDS)
        if menu_action.violation is not None:
            return
        action, origins = menu_action.action, [self.start_square, *self.bot_destinations[:1]]
        if menu_action.aim == action_menu.AIM_SQUARE:
            enemy_squares = [(enemy.x, enemy.y) for enemy in self.enemies]
            aim_squares = (
                self.list_tactical_squares()
                if ability.teleport
                else [*self.observation.aim_squares, *enemy_squares]
            )
            for origin, square in product(origins, aim_squares):
                command = self.format_command(action, square=format_square(*square))
                yield (*prefix, *self.format_move(origin), command)
        elif menu_action.aim in (action_menu.AIM_NONE, action_menu.AIM_CENTERED):
            if menu_action.aim == action_menu.AIM_CENTERED:
                origins += self.list_tactical_squares()
            for origin in origins if ability.is_area else origins[:1]:
                yield (*prefix, *self.format_move(origin), self.format_command(action))
        else:
            for target in self.list_targets(ability, self.distinct_fighters)[:MAX_TARGET_COUNT]:
                for origin in self.list_attack_origins(ability, target, origins):
                    command = self.format_targeted_command(action, ability, target, origin)
                    yield (*prefix, *self.format_move(origin), command)
                    if allies := self.fight.rules.assign_joint_attackers(actor, ability, target):
                        names = ", ".join(ally.name for ally in allies)
                        yield (*prefix, *self.format_move(origin), f"{command} alongside {names}")
                        self.reset_actor()

    def list_targets(self, ability: Ability, fighters: list[Fighter]) -> list[Fighter]:
        """Return those of `fighters` that `ability` can usefully target at some range."""
        side = self.actor.side
        if is_direct_healing(ability) and len(ability.list_operations()) == 1:
            fighters = [fighter for fighter in fighters if fighter.hp < fighter.max_hp]
        return [
            fighter
            for fighter in fighters
            if ability.target_type != (TARGET_ENEMY if fighter.side == side else TARGET_ALLY)
            and violations.find_eligibility_violation(self.fight, self.actor, ability, fighter)
            is None
        ]

    def can_target_from(self, square: Square, ability: Ability, target: Fighter) -> bool:
        actor = self.actor
        actor.x, actor.y = square
        violation = violations.find_target_violation(self.fight, actor, ability, target)
        actor.x, actor.y = self.start_square
        return violation is None

    def list_attack_origins(
        self, ability: Ability, target: Fighter, preferred_squares: list[Square]
    ) -> list[Square]:
        """Return the `preferred_squares` that reach `target`, or else the nearest that does."""

        def iter_origins(squares: list[Square]) -> Iterator[Square]:
            return (square for square in squares if self.can_target_from(square, ability, target))

        return list(iter_origins(preferred_squares)) or list(
            islice(iter_origins(self.destinations), 1)
        )

    def format_targeted_command(
        self, action: Action, ability: Ability, first_target: Fighter, origin: Square
    ) -> str:
        """Aim `action` at `first_target`, and at as many others of its side as `ability` takes."""
        other_targets = [
            target
            for target in self.list_targets(ability, self.known_fighters)
            if target is not first_target
            and target.side == first_target.side
            and self.can_target_from(origin, ability, target)
        ]
        belief = self.live_fight.bots.sensible_bot.belief
        candidate = belief.get_candidate(belief.get_fighter_info(self.actor), ability)
        max_count = compute_max_target_count(candidate, 1 + len(other_targets))
        targets = [first_target, *other_targets[: max_count - 1]]
        target_ids = [
            UNKEYED_IDS.get_combatant_id(target)
            for target in self.fight.fighters
            if target in targets
        ]
        return self.format_command(action, targets=target_ids)

    def iter_built_in_plays(self) -> Iterator[Play]:
        options = action_options.list_built_in_options(
            self.live_fight, self.actor.id, self.participant
        )
        keywords = {option.command.partition(" ")[0] for option in options}
        return self.iter_verb_plays(lambda verb: verb.keyword in (*keywords, *MOVEMENT_KEYWORDS))

    def list_unlisted_plays(self) -> list[Play]:
        """Return a play of every creature verb, including those that need a GM's judgment."""
        plays = self.iter_verb_plays(lambda verb: not (verb.is_gm_only or verb.is_out_of_band))
        return [play for play in plays if all(play)]

    def iter_verb_plays(self, is_included: Callable[[Verb], bool]) -> Iterator[Play]:
        self.reset_actor()
        verbs = parser.get_game_verbs(self.live_fight.encounter.game)
        for verb in filter(is_included, verbs.values()):
            action = Action(verb.name, UNKEYED_IDS.get_combatant_id(self.actor))
            parameters = action_options.list_prominent_parameters(verb)
            # Free text has no options, so actions that only the GM can judge have no combination.
            combinations = product(*(self.list_values(verb, parameter) for parameter in parameters))
            for values in islice(combinations, MAX_ARGUMENT_COMBINATION_COUNT):
                names = (parameter.name for parameter in parameters)
                yield (self.format_command(action, **dict(zip(names, values, strict=True))),)

    def list_values(self, verb: Verb, parameter: Parameter) -> list[Any]:
        command = parser.create_command(
            verb, self.actor, self.live_fight, self.participant, UNKEYED_IDS
        )
        if not isinstance(parameter, CombatantParameter):
            try:
                return [option.json for option in parameter.list_options(command)]
            except Refusal:
                return []
        candidates = set(parameter.list_candidates(command)) - {self.actor}
        fighters = [fighter for fighter in self.distinct_fighters if fighter in candidates]
        fighters.sort(key=lambda fighter: fighter.side == self.actor.side)
        return [parameter.encode_fighter(command, fighter) for fighter in fighters]


def compute_squared_distance(first: Square, second: Square) -> int:
    return (first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2
