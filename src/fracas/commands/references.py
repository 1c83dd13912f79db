"""The parameter types that refer to combatants, abilities and squares."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fracas.commands.command import Command
from fracas.commands.parameters import (
    CustomName,
    KeywordChoiceParameter,
    Parameter,
    ParameterOption,
    define_parameter_class,
    normalize_text,
    parse_custom_name,
    require_type,
)
from fracas.engine.ability import Ability
from fracas.engine.fighter import STATUS_DEAD, Fighter
from fracas.errors import BadInput
from fracas.grid.squares import format_square, parse_square
from fracas.name_matching import resolve_name
from fracas.sheets.map import parse_square_field

MAX_WAYPOINT_COUNT = 500
SAMPLE_OFFSETS = ((1, 0), (0, 1), (-1, -1), (2, -1), (-2, 2), (3, 1), (-3, 0), (1, -3))


def list_present_combatants(command: Command) -> list[Fighter]:
    return command.list_present_fighters()


def list_heroes(command: Command) -> list[Fighter]:
    return [fighter for fighter in list_present_combatants(command) if fighter.is_hero]


def list_other_fighters(command: Command) -> list[Fighter]:
    return [
        fighter
        for fighter in list_present_combatants(command)
        if fighter.status < STATUS_DEAD and fighter is not command.actor
    ]


def list_enemies(command: Command) -> list[Fighter]:
    return [
        fighter for fighter in list_other_fighters(command) if fighter.side != command.actor.side
    ]


def list_allies(command: Command) -> list[Fighter]:
    return [
        fighter for fighter in list_other_fighters(command) if fighter.side == command.actor.side
    ]


def list_target_candidates(command: Command) -> list[Fighter]:
    return [*list_enemies(command), *list_allies(command), command.actor]


def resolve_combatant_ids(command: Command, combatant_ids: Iterable[Any]) -> tuple[Fighter, ...]:
    """Return the fighters with those ids. A hidden one gets the same error as an unknown id."""
    fighters = {
        command.ids.get_combatant_id(fighter): fighter
        for fighter in list_present_combatants(command)
    }
    resolved_fighters = []
    for combatant_id in combatant_ids:
        if require_type(combatant_id, str) not in fighters:
            raise BadInput("that combatant is not in the fight")
        resolved_fighters.append(fighters[combatant_id])
    return tuple(dict.fromkeys(resolved_fighters))


@define_parameter_class
class CombatantParameter(Parameter):
    """Any visible fighter. `list_candidates` only limits the suggestions."""

    control = "select"

    placeholder: str = "NAME"
    label: str = "Who"
    list_candidates: Callable[[Any], Iterable[Fighter]] = list_present_combatants
    # Whether an abbreviation in text favors the fighters that are still in the fight.
    prefers_active: bool = True

    def encode_fighter(self, command: Command, fighter: Fighter) -> Any:
        return command.ids.get_combatant_id(fighter)

    def list_options(self, command: Command) -> list[ParameterOption]:
        return [
            ParameterOption(self.encode_fighter(command, fighter), fighter.name)
            for fighter in self.list_candidates(command)
        ]

    def parse_argument(self, command: Command, text: str) -> Any:
        fighter = command.resolve_fighter(text, prefers_active=self.prefers_active)
        return self.encode_fighter(command, fighter)

    def validate_argument(self, command: Command, value: Any) -> Any:
        return resolve_combatant_ids(command, [value])[0]

    def format_argument(self, command: Command, value: Any) -> str:
        return str(value.name)


@define_parameter_class
class CombatantListParameter(CombatantParameter):
    """A tuple of fighters."""

    control = "checkboxes"

    default: Any = ()
    # Whether the usage line and the form show a single one.
    is_usually_single: bool = False

    def get_placeholder(self) -> str:
        return self.placeholder + ("" if self.is_usually_single else ", ...")

    def encode_fighter(self, command: Command, fighter: Fighter) -> Any:
        return [command.ids.get_combatant_id(fighter)]

    def parse_argument(self, command: Command, text: str) -> Any:
        fighters = command.resolve_fighters(text, prefers_active=self.prefers_active)
        return [command.ids.get_combatant_id(fighter) for fighter in fighters]

    def validate_argument(self, command: Command, value: Any) -> Any:
        return resolve_combatant_ids(command, require_type(value, list))

    def format_argument(self, command: Command, value: Any) -> str:
        return ", ".join(fighter.name for fighter in value)


@define_parameter_class
class AbilityParameter(Parameter):
    """One of the abilities that `list_candidates` returns."""

    control = "select"

    list_candidates: Callable[[Any], Sequence[Ability]]
    noun: str = "ability"
    # Whether a `CustomName`, of an ability that is on no sheet, is valid.
    allows_custom: bool = False

    def list_options(self, command: Command) -> list[ParameterOption]:
        abilities = {ability.name: ability for ability in self.list_candidates(command)}
        return [
            ParameterOption(command.ids.get_ability_id(ability), name)
            for name, ability in abilities.items()
            if not ability.when
        ]

    def parse_argument(self, command: Command, text: str) -> Any:
        abilities = {ability.name: ability for ability in self.list_candidates(command)}
        return command.ids.get_ability_id(resolve_name(text, abilities, self.noun))

    def validate_argument(self, command: Command, value: Any) -> Any:
        if self.allows_custom and (custom_name := parse_custom_name(command, value)):
            return custom_name
        require_type(value, str)
        for ability in self.list_candidates(command):
            if command.ids.get_ability_id(ability) == value:
                return ability
        raise BadInput(f"{command.actor.name} has no such {self.noun}")

    def format_argument(self, command: Command, value: Any) -> str:
        return str(value if isinstance(value, CustomName) else value.name)


@define_parameter_class
class VariantParameter(KeywordChoiceParameter):
    """The name of a variant of the ability that the parameter `ability` selects.

    Text gives the labels of its options and of its tier in any order.
    """

    is_repeatable = True

    ability: AbilityParameter
    label: str = "How"

    def get_placeholder(self) -> str:
        return self.placeholder or "VARIANT"

    def list_choices(self, command: Command) -> list[str]:
        abilities = self.ability.list_candidates(command)
        return list(dict.fromkeys(name for ability in abilities for name in ability.variants))

    def index_labels_by_keyword(self, command: Command) -> dict[str, str]:
        abilities = self.ability.list_candidates(command)
        keywords = {label: label for ability in abilities for label in list_variant_labels(ability)}
        untriggered_names = [ability.name.casefold() for ability in abilities if not ability.when]
        for label in list(keywords):
            # In "with Smite", a weapon of that name takes precedence over an option.
            if not any(name.startswith(label) for name in untriggered_names):
                keywords[f"with {label}"] = label
            keywords[f"and {label}"] = label
        return keywords

    def list_keywords(self, command: Command) -> list[str]:
        return list(self.index_labels_by_keyword(command))

    def parse_argument(self, command: Command, text: str) -> Any:
        labels_by_keyword = self.index_labels_by_keyword(command)
        labels = [labels_by_keyword.get(keyword, keyword) for keyword in text.splitlines()]
        selected = command.arguments.get(self.ability.name)
        abilities = [selected] if isinstance(selected, Ability) else []
        for ability in (*abilities, *self.ability.list_candidates(command)):
            for name, variant in ability.variants.items():
                if sorted(get_variant_labels(variant)) == sorted(labels):
                    return name
        if len(labels) > 1:
            raise BadInput(f"{' and '.join(map(repr, labels))} cannot be combined")
        return super().parse_argument(command, labels[0]) if labels else None


def get_variant_labels(variant: Ability) -> tuple[str, ...]:
    return (*variant.option_labels, *filter(None, [variant.game_label]))


def list_variant_labels(ability: Ability) -> list[str]:
    """Return the labels of which the variants of `ability` are combinations."""
    labels = (
        label for variant in ability.variants.values() for label in get_variant_labels(variant)
    )
    return list(dict.fromkeys(labels))


def has_map(command: Command) -> bool:
    return command.fight.board is not None


def has_no_map(command: Command) -> bool:
    return not has_map(command)


def uses_grid(command: Command) -> bool:
    return command.fight.uses_grid


@define_parameter_class
class SquareParameter(Parameter):
    """A square's name, such as "C5", as (x, y)."""

    placeholder: str = "SQUARE"
    hint: str = "such as C5"
    is_offered: Callable[[Any], bool] = has_map

    def list_samples(self, command: Command) -> list[ParameterOption]:
        actor = command.actor
        squares = [(actor.x + dx, actor.y + dy) for dx, dy in SAMPLE_OFFSETS]
        squares += [(fighter.x, fighter.y) for fighter in list_enemies(command)[:2]]
        names = [format_square(max(0, x), max(0, y)) for x, y in squares]
        return [ParameterOption(name, name) for name in names]

    def matches_text(self, command: Command, text: str) -> bool:
        return bool(parse_square(text)) and not command.is_full_fighter_name(text)

    def parse_argument(self, command: Command, text: str) -> Any:
        return format_square(*resolve_square(command, text))

    def validate_argument(self, command: Command, value: Any) -> Any:
        return resolve_square(command, value)

    def format_argument(self, command: Command, value: Any) -> str:
        return format_square(*value)


def resolve_square(command: Command, name: Any) -> tuple[int, int]:
    if command.fight.board is None:
        raise BadInput("this fight has no map, so it has no squares")
    x, y = command.call_field_parser(parse_square_field, normalize_text(name))
    layout = command.fight.board.layout
    if not layout.is_in_bounds(x, y):
        raise BadInput(layout.format_bounds_error(x, y))
    return x, y


@define_parameter_class
class PathParameter(SquareParameter):
    """Waypoints in travel order. In text, those after "via" come first."""

    control = "words"

    placeholder: str = "SQUARE, ..."
    label: str = "Square"
    hint: str = "such as C5, or by way of others: B2 C5"

    def list_samples(self, command: Command) -> list[ParameterOption]:
        return [ParameterOption([name], name) for name, _ in super().list_samples(command)]

    def parse_argument(self, command: Command, text: str) -> Any:
        destination_text, *via_texts = re.split(r"(?i)\b(?:via|through)\b", text, maxsplit=1)
        tokens = re.split(r"[\s,>]+", " ".join([*via_texts, destination_text]).casefold())
        return [
            format_square(*resolve_square(command, token))
            for token in tokens
            if token not in ("", "to", "then", "and")
        ]

    def validate_argument(self, command: Command, value: Any) -> Any:
        names = require_type(value, list)
        if len(names) > MAX_WAYPOINT_COUNT:
            raise BadInput(f"a path has at most {MAX_WAYPOINT_COUNT} waypoints, got {len(names)}")
        return [resolve_square(command, name) for name in names]

    def format_argument(self, command: Command, value: Any) -> str:
        return ", ".join(format_square(*square) for square in value)


# The fighters that a GM's verb applies to, and the target of a creature's verb.
SUBJECTS = CombatantListParameter("targets", prefers_active=False)
SUBJECT = CombatantParameter("target", prefers_active=False)
TARGET = CombatantParameter(
    "target", placeholder="TARGET", label="Target", list_candidates=list_target_candidates
)
TARGETS = CombatantListParameter(
    "targets", placeholder="TARGET", label="Target", list_candidates=list_target_candidates
)
