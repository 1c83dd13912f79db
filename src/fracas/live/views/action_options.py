"""Lists the actions that are currently legal, with their costs and forecasts."""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from fracas.commands.action import UNKEYED_IDS
from fracas.commands.arguments import validate_and_store_arguments
from fracas.commands.command import Command, Verb
from fracas.commands.parameters import Parameter
from fracas.commands.references import (
    CombatantParameter,
    get_variant_labels,
    list_enemies,
    list_target_candidates,
)
from fracas.contract.forecast import Forecast
from fracas.contract.forecast_omissions import forecast_ability_use
from fracas.engine import violations
from fracas.engine.ability import TARGET_ALLY, TARGET_ENEMY, TARGET_SELF, Ability
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.occupancy import compute_distance
from fracas.errors import Refusal
from fracas.formatting import format_percent
from fracas.live.commands import parser
from fracas.live.commands.parser import get_game_verbs
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.views.costs import format_ability_cost, format_extra_cost
from fracas.live.views.equivalence import map_equivalent_fighters
from fracas.live.views.redaction import is_sheet_visible, redact_secrets
from fracas.tactics.plain import PlainBot

MAX_LISTED_UPCAST_COUNT = 6


@dataclass(frozen=True)
class ActionOption:
    """One legal action. TARGET in `command` stands for any of `targets`, which share the odds."""

    who: str
    command: str
    cost: str
    targets: list[str] = field(default_factory=list)
    chance: float | None = None
    critical: float | None = None
    damage: float | None = None
    note: str = ""
    # The abilities and rules that can change the result, and that the odds do not include.
    omitted: list[str] = field(default_factory=list)
    # Options and tiers that `command` accepts, each with the costs that it changes.
    variants: dict[str, str] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        parts = [self.cost] if self.cost else []
        if self.chance is not None:
            critical_text = (
                f", {format_probability(self.critical)} to crit" if self.critical else ""
            )
            parts.append(f"{format_probability(self.chance)} to land{critical_text}")
        parts += [f"{self.damage:.1f} damage on average"] if self.damage else []
        parts += [self.note] if self.note else []
        parts += [f"without {', '.join(self.omitted)}"] if self.omitted else []
        variant_texts = [
            f"{label} ({cost})" if cost else label for label, cost in self.variants.items()
        ]
        suffix = f"; add: {', '.join(variant_texts)}" if variant_texts else ""
        command = self.command.replace("TARGET", format_name_list(self.targets) or "TARGET", 1)
        return f"{self.who}: {command}" + (f" ({'; '.join(parts)})" if parts else "") + suffix


def format_probability(chance: float) -> str:
    """Format `chance` as an integer percentage. Rounding first absorbs float error just below 1."""
    return format_percent(round(chance, 9), 0)


def format_name_list(names: list[str]) -> str:
    """Abbreviate numbered `names`, as in "Goblin 1/2/4 | Boss"."""
    numbers_by_prefix: dict[str, list[str]] = {}
    for name in names:
        prefix, _, number = name.rpartition(" ")
        is_numbered = prefix and number.isdigit()
        numbers_by_prefix.setdefault(f"{prefix} " if is_numbered else name, []).append(
            number * bool(is_numbered)
        )
    return " | ".join(prefix + "/".join(numbers) for prefix, numbers in numbers_by_prefix.items())


def list_default_actors(live_fight: LiveFight, participant: Participant) -> list[Fighter]:
    """Return one acting fighter per creature type, or else a player's own fighters."""
    fight = live_fight.fight
    controlled_fighters = [
        fighter
        for fighter in fight.fighters
        if fighter.is_in_fight() and participant.can_control_fighter(fighter)
    ]
    acting_fighters = [
        fighter for fighter in fight.rules.acting() if fighter in controlled_fighters
    ]
    fighters_by_type = {
        fighter.id if fighter.is_hero else fighter.key: fighter
        for fighter in reversed(acting_fighters)
    }
    return list(reversed(fighters_by_type.values())) or (
        [] if participant.is_gm else controlled_fighters
    )


class AbilityVariant(NamedTuple):
    """One variant of an attack or ability. `command` is for display."""

    name: str
    variant_name: str
    command: str
    ability: Ability
    needs_target: bool
    base_ability: Ability


def iter_ability_variants(actor: Fighter) -> Iterator[AbilityVariant]:
    weapons = actor.list_weapons()
    for ability in (*weapons, *actor.list_abilities()):
        is_weapon = ability in weapons
        command = f"attack TARGET with {ability.name}" if is_weapon else f"use {ability.name}"
        needs_target = is_weapon or ability.target_type != TARGET_SELF
        command += " on TARGET" if needs_target and not is_weapon else ""
        for variant_name, variant in {"": ability, **ability.variants}.items():
            if not variant.when:
                text = f"{command} {variant_name}".strip()
                yield AbilityVariant(
                    ability.name, variant_name, text, variant, needs_target, ability
                )


def reset_fight_for_actor(scratch_fight: LiveFight, fighter_id: int) -> Fighter:
    """Reset `scratch_fight`, and return the fighter `fighter_id` with its turn claimed if due."""
    scratch_fight.reset_state()
    fight = scratch_fight.fight
    fight.answerer = PlainBot()
    actor: Fighter = fight.fighters[fighter_id]
    if actor in fight.rules.acting():
        fight.rules.claim_turn(actor)
    return actor


def iter_action_options(
    scratch_fight: LiveFight, fighter_id: int, participant: Participant
) -> Iterator[ActionOption]:
    actor, fight = reset_fight_for_actor(scratch_fight, fighter_id), scratch_fight.fight
    representatives = map_equivalent_fighters(fight, actor)
    usable_variants = [
        variant
        for variant in iter_ability_variants(actor)
        if variant.ability.game_label not in scratch_fight.encounter.game.implicit_variants
        and violations.find_use_violation(fight, actor, variant.ability) is None
    ]
    for variant, costs_by_label in group_variants_by_line(fight, actor, usable_variants).items():
        targets = list_legal_targets(fight, actor, variant, participant)
        for option in iter_variant_options(
            scratch_fight, actor, variant, targets, participant, representatives
        ):
            yield replace(option, variants=costs_by_label)
            costs_by_label = {}
    is_acting = actor in fight.rules.acting()
    can_move = fight.uses_grid and fight.movement_rules.find_move_violation(actor) is None
    if is_acting and not actor.list_weapons():
        attack_verb = get_game_verbs(scratch_fight.encounter.game)["attack"]
        if can_execute_verb(
            scratch_fight, actor, attack_verb, participant, {"result": {"outcome": "miss"}}
        ):
            yield ActionOption(
                actor.name, "attack TARGET for N", "", note="or end with 'crit', or 'miss'"
            )
        yield ActionOption(actor.name, "spend COST on WORDS", "")
    yield from list_built_in_options(scratch_fight, fighter_id, participant)
    if can_move:
        yield ActionOption(actor.name, "move SQUARE", "movement")
    if is_acting:
        yield ActionOption(actor.name, "end", "")


def group_variants_by_line(
    fight: Fight, actor: Fighter, variants: list[AbilityVariant]
) -> dict[AbilityVariant, dict[str, str]]:
    """Map each variant that gets its own line to the labels, with costs, that are folded into it.

    Options are folded into their ability's first line, as are upcasts if there are many.
    """
    upcasts = [variant for variant in variants if variant.ability.is_spell and variant.variant_name]
    folds_upcasts = len(upcasts) > MAX_LISTED_UPCAST_COUNT
    folded: dict[AbilityVariant, dict[str, str]] = {}
    first_variants: dict[Ability, AbilityVariant] = {}
    for variant in variants:
        ability, first = variant.ability, first_variants.setdefault(variant.base_ability, variant)
        if variant is first or not (ability.option_labels or (folds_upcasts and ability.is_spell)):
            folded[variant] = {}
            continue
        labels = set(get_variant_labels(ability)) - set(get_variant_labels(first.ability))
        if len(labels) == 1:
            cost = format_extra_cost(fight, actor, first.ability, ability)
            folded[first].setdefault(labels.pop(), cost)
    return folded


def list_built_in_options(
    scratch_fight: LiveFight, fighter_id: int, participant: Participant
) -> list[ActionOption]:
    """Return the game's built-in actions that the fighter `fighter_id` can take."""
    actor = reset_fight_for_actor(scratch_fight, fighter_id)
    options = list_affordable_built_in_options(scratch_fight, actor)
    return filter_executable_options(scratch_fight, fighter_id, participant, options)


@lru_cache(maxsize=64)
def list_built_in_verbs(
    game_verbs: tuple[Verb, ...], built_in_entries: tuple[object, ...]
) -> list[tuple[Verb, Ability, str]]:
    """Return the verb, the ability and the usage of each built-in action that has a verb."""
    verbs_by_action_id = {
        verb.action_id or keyword: verb
        for keyword, verb in parser.merge_shared_verbs(game_verbs).items()
    }
    actions_by_id = {
        ability.action_id: ability for ability in built_in_entries if isinstance(ability, Ability)
    }
    return [
        (verb, action, format_prominent_usage(verb))
        for action_id, action in actions_by_id.items()
        if (verb := verbs_by_action_id.get(action_id))
    ]


def format_prominent_usage(verb: Verb) -> str:
    placeholders = (
        parameter.placeholder or parameter.name.upper()
        for parameter in list_prominent_parameters(verb)
    )
    return " ".join([verb.phrase, *placeholders])


def list_affordable_built_in_options(
    live_fight: LiveFight, actor: Fighter
) -> list[tuple[Verb, ActionOption]]:
    """Return the built-in actions that `actor` can pay for. It does not modify `live_fight`."""
    fight, game = live_fight.fight, live_fight.encounter.game
    verbs = list_built_in_verbs(tuple(game.verbs), tuple(game.built_in_entries))
    return [
        (verb, ActionOption(actor.name, usage, fight.rules.format_cost(actor, action)))
        for verb, action, usage in verbs
        if violations.find_use_violation(fight, actor, action) is None
    ]


def filter_executable_options(
    scratch_fight: LiveFight,
    fighter_id: int,
    participant: Participant,
    options: list[tuple[Verb, ActionOption]],
) -> list[ActionOption]:
    return [
        option
        for verb, option in options
        if can_execute_verb(
            scratch_fight, scratch_fight.fight.fighters[fighter_id], verb, participant, {}
        )
    ]


def list_prominent_parameters(verb: Verb) -> list[Parameter]:
    return [
        parameter
        for parameter in verb.parameters
        if parameter.is_listed and not parameter.replaces
        if parameter.is_prominent or not parameter.is_optional
    ]


def can_execute_verb(
    scratch_fight: LiveFight,
    actor: Fighter,
    verb: Verb,
    participant: Participant,
    arguments: dict[str, Any],
) -> bool:
    """Run `verb` on `scratch_fight` with likely main arguments, and return whether it succeeds."""
    scratch_fight.reset_state()
    command = parser.create_command(verb, actor, scratch_fight, participant, UNKEYED_IDS)
    try:
        guesses = {
            parameter.name: guess_argument_value(command, parameter)
            for parameter in list_prominent_parameters(verb)
        }
        validate_and_store_arguments(command, verb.parameters, guesses | arguments)
        verb.handler(command)
    except Refusal:
        return False
    return True


def guess_argument_value(command: Command, parameter: Parameter) -> Any:
    if not isinstance(parameter, CombatantParameter):
        return next((option.json for option in reversed(parameter.list_options(command))), None)
    actor = command.actor
    is_attack_target = parameter.list_candidates is list_target_candidates
    candidates = list_enemies(command) if is_attack_target else parameter.list_candidates(command)
    nearest = min(
        (fighter for fighter in candidates if fighter is not actor and fighter.is_in_fight()),
        key=lambda fighter: compute_distance(actor, actor.x, actor.y, fighter),
        default=None,
    )
    return nearest and parameter.encode_fighter(command, nearest)


def list_legal_targets(
    fight: Fight,
    actor: Fighter,
    variant: AbilityVariant,
    participant: Participant,
    ignores_reach: bool = False,
) -> list[Fighter]:
    """Return the targets that `participant` can see and `actor` can legally target from here."""
    ability, visible_fighters = variant.ability, set(participant.list_visible_fighters(fight))
    candidates = [*(fight.list_enemies(actor) if ability.target_type != TARGET_ALLY else ())]
    candidates += fight.list_allies(actor) if ability.target_type != TARGET_ENEMY else ()
    return [
        target
        for target in (candidates if variant.needs_target else ())
        if target in visible_fighters
        and (not fight.uses_grid or participant.can_locate_fighter(fight, target))
        if ignores_reach or violations.find_target_violation(fight, actor, ability, target) is None
    ]


def iter_variant_options(
    live_fight: LiveFight,
    actor: Fighter,
    variant: AbilityVariant,
    targets: list[Fighter],
    participant: Participant,
    representatives: Mapping[Fighter, Fighter] = {},
) -> Iterator[ActionOption]:
    fight, command = live_fight.fight, variant.command
    cost = format_ability_cost(fight, actor, variant.ability)
    names_by_forecast: dict[tuple[Forecast | None, bool], list[str]] = {}
    forecast_cache: dict[Fighter, Forecast | None] = {}
    with redact_secrets(live_fight, participant) if targets else nullcontext():
        for target in targets:
            representative = representatives.get(target, target)
            if representative not in forecast_cache:
                forecast_cache[representative] = compute_forecast(
                    live_fight, actor, variant.ability, target
                )
            is_exact = is_sheet_visible(fight, target, participant)
            names_by_forecast.setdefault((forecast_cache[representative], is_exact), []).append(
                target.name
            )
    for (forecast, is_exact), names in names_by_forecast.items():
        forecast_fields = asdict(forecast) if forecast else {}
        forecast_fields["omitted"] = list(forecast.omitted if forecast else ())
        note = "before its defences" if forecast and not is_exact else ""
        yield ActionOption(actor.name, command, cost, names, note=note, **forecast_fields)
    if not names_by_forecast:
        note = format_no_target_reason(variant.ability) if variant.needs_target else ""
        yield ActionOption(actor.name, command, cost, note=note)


def format_no_target_reason(ability: Ability) -> str:
    predicate = ability.target_predicate
    return "nobody is in reach" + ("" if predicate is None else f" that meets: {predicate.text}")


def compute_forecast(
    live_fight: LiveFight, actor: Fighter, ability: Ability, target: Fighter
) -> Forecast | None:
    if not (ability.is_attack or ability.damage or ability.save):
        return None
    return forecast_ability_use(live_fight.encounter.game, live_fight.fight, actor, ability, target)
