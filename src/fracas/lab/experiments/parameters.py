"""The parameters that an experiment can vary, and how each writes a value into encounter data."""

import re
from contextlib import suppress
from copy import deepcopy
from math import floor
from typing import Any

from fracas.dice.expression import DiceExpression
from fracas.dice.odds import compute_odds
from fracas.encounters.encounter import ROSTER_FIELDS, Encounter, RosterEntry
from fracas.encounters.fighter_labels import expand_name_shorthand
from fracas.encounters.library_expansion import expand_sheet
from fracas.encounters.placement import FighterPlacer
from fracas.encounters.source_locations import ValidationErrors
from fracas.encounters.validation import validate_sheet
from fracas.engine.fight import MAX_COMBATANT_COUNT
from fracas.errors import BadInput
from fracas.grid.squares import format_square
from fracas.lab.experiments.field_paths import FieldData, FieldOwner
from fracas.sheets import fields


def try_parse_integer(text: Any) -> int | None:
    with suppress(ValueError):
        return fields.parse_integer(
            text, -fields.MAX_NUMBER, unit_pattern=fields.DISTANCE_UNIT_PATTERN
        )
    return None


def add_dice_bonus(dice: DiceExpression, bonus: int) -> str:
    if not bonus:
        return dice.text
    if not dice.has_dice:
        return str(max(0, dice.min_total + bonus))
    match = re.fullmatch(r"(.*?) *([+-]) *([0-9]+)", dice.text)
    if match:
        bonus += int(match[2] + match[3])
    return f"{match[1] if match else dice.text}{f'{bonus:+}' if bonus else ''}"


def compute_dice_mean(dice: DiceExpression) -> float:
    return float(compute_odds(dice).mean)


def set_nested_value(container: FieldData, keys: list[str], value: str) -> None:
    for key in keys[:-1]:
        container[key] = container.get(key) or {}
        container = container[key]
        if not isinstance(container, dict):
            raise ValueError(f"'{key}' has no nested fields")
    container[keys[-1]] = value


class ExperimentParameter:
    """A variable value of an encounter. The base class varies a game option."""

    def __init__(self, encounter: Encounter, name: str, keys: list[str]) -> None:
        self.encounter, self.name, self.keys = encounter, name, keys

    def write_value(self, data: FieldData, value: str) -> None:
        set_nested_value(data, self.keys, value)

    def format_value(self, value: Any) -> str:
        return str(value).lower() if isinstance(value, bool) else str(value)

    def get_baseline_value(self) -> int:
        """Return the value that leaves the encounter unchanged, or the nearest to that."""
        value = getattr(self.encounter.options, self.keys[-1], None)
        if type(value) is not int:
            raise self.create_non_numeric_error()
        return value

    def is_baseline_exact(self) -> bool:
        """Return whether `get_baseline_value` reproduces the unmodified encounter exactly."""
        return True

    def format_baseline(self) -> str:
        return self.format_value(self.get_baseline_value())

    def create_non_numeric_error(self) -> BadInput:
        return BadInput(
            f"{self.name} is not a number here, so it cannot be tuned; "
            f"try its values with: fracas compare --set '{self.name}=A,B'"
        )

    def get_default_range(self) -> range:
        baseline = self.get_baseline_value()
        half_width = max(30, min(4 * abs(baseline), 200))
        return range(baseline - half_width, baseline + half_width + 1)

    def is_value_allowed(self, value: int) -> bool:
        """Validate `value` against its field alone, without building the encounter."""
        options = {self.keys[-1]: value}
        return bool(
            validate_sheet(self.encounter.game.options, options, None, ValidationErrors(), None)
        )

    def describe_edits(self, value: int) -> list[str]:
        """Return the sheet edits that `value` implies, if the value alone does not state them."""
        return []


class TacticsParameter(ExperimentParameter):
    """The encounter's `tactics` or `targeting`. It overrides that field on the sheets."""

    def write_value(self, data: FieldData, value: str) -> None:
        data[self.name] = value
        for sheet in (sheet for key in ROSTER_FIELDS for sheet in data[key]):
            sheet.pop(self.name, None)


class SheetFieldParameter(ExperimentParameter):
    """A sheet field, set as in a file. For a side, a number is added to each sheet's value."""

    def __init__(
        self,
        encounter: Encounter,
        name: str,
        owners: list[FieldOwner],
        keys: list[str],
        is_side: bool = False,
    ) -> None:
        super().__init__(encounter, name, keys)
        self.owners, self.is_side = owners, is_side

    def find_sheet_data(self, data: Any, owner: FieldOwner) -> FieldData:
        sheets = [
            sheet for key in ROSTER_FIELDS for sheet in fields.ensure_list(data.get(key) or [])
        ]
        indices_by_id = {id(entry): index for index, entry in enumerate(self.encounter.entries)}
        sheet: FieldData = expand_name_shorthand(sheets[indices_by_id[id(owner.entry)]])
        return sheet

    def copy_sheet_data(self, owner: FieldOwner) -> FieldData:
        return deepcopy(self.find_sheet_data(self.encounter.data, owner))

    def write_value(self, data: FieldData, value: str) -> None:
        for owner in self.owners:
            owner_data = owner.materialize_fields(self.find_sheet_data(data, owner))
            set_nested_value(owner_data, self.keys, self.resolve_owner_value(owner, value))

    def resolve_owner_value(self, owner: FieldOwner, value: str) -> str:
        delta = try_parse_integer(value)
        if not self.is_side or delta is None:
            return value
        if (original := self.read_source_number(owner)) is None:
            raise ValueError(
                f"'{'.'.join(self.keys)}' of {owner.entry.sheet.name} is not a number to add to"
            )
        return str(original + delta)

    def read_source_number(self, owner: FieldOwner) -> int | None:
        """Return the number as written, not as stored: a sheet stores a score as a modifier."""
        sheet = deepcopy(self.find_sheet_data(self.encounter.expanded_data, owner))
        raw_value: Any = owner.materialize_fields(sheet)
        for key in self.keys:
            raw_value = raw_value.get(key) if isinstance(raw_value, dict) else None
        if raw_value is not None:
            return try_parse_integer(re.sub(r"^[Δd]", "", str(raw_value)))
        default_value = owner.get_field_value(self.keys[0])
        if isinstance(default_value, dict) and len(self.keys) == 2:
            default_value = default_value.get(self.keys[1], 0)
        return 0 if default_value is None else default_value if type(default_value) is int else None

    def format_value(self, value: Any) -> str:
        delta = try_parse_integer(value) if self.is_side else None
        return super().format_value(value) if delta is None else f"{delta:+}"

    def get_baseline_value(self) -> int:
        numbers = [self.read_source_number(owner) for owner in self.owners]
        if None in numbers:
            raise self.create_non_numeric_error()
        return 0 if self.is_side else numbers[0] or 0

    def list_original_values(self) -> list[str]:
        return list(dict.fromkeys(str(self.get_original_value(owner)) for owner in self.owners))

    def get_original_value(self, owner: FieldOwner) -> str | int | None:
        dice = owner.get_dice(self.keys[0])
        return dice.text if dice else self.read_source_number(owner)

    def is_baseline_exact(self) -> bool:
        is_blank = any(owner.get_field_value(self.keys[0]) is None for owner in self.owners)
        return not is_blank and (
            self.is_side or self.list_original_values() == [str(self.get_baseline_value())]
        )

    def format_baseline(self) -> str:
        if any(owner.get_field_value(self.keys[0]) is None for owner in self.owners):
            return "blank"
        return (
            super().format_baseline()
            if self.is_baseline_exact()
            else " and ".join(self.list_original_values())
        )

    def is_value_allowed(self, value: int) -> bool:
        owner = self.owners[0]
        sheet = self.copy_sheet_data(owner)
        set_nested_value(
            owner.materialize_fields(sheet), self.keys, self.resolve_owner_value(owner, str(value))
        )
        model, vocabulary = type(owner.entry.sheet), self.encounter.vocabulary
        errors = ValidationErrors()
        sheet = expand_sheet(self.encounter.game, sheet, owner.entry.template.is_hero, errors)
        return bool(validate_sheet(model, sheet, vocabulary, errors, None)) and not errors.entries

    def describe_edits(self, value: int) -> list[str]:
        return self.describe_owner_edits(value) if self.is_side else []

    def describe_owner_edits(self, value: int) -> list[str]:
        lines = []
        for owner in self.owners:
            owner_name = owner.entry.sheet.name + (f"'s {owner.name}" if owner.list_key else "")
            old_value = self.get_original_value(owner)
            if (new_value := self.resolve_owner_value(owner, str(value))) != str(old_value):
                lines.append(f"{owner_name}: {'.'.join(self.keys)} {new_value} (was {old_value})")
        return list(dict.fromkeys(lines))


class DiceBonusParameter(SheetFieldParameter):
    """A dice field, such as damage. A number is added as a bonus; a dice expression replaces it."""

    def __init__(
        self, encounter: Encounter, name: str, owners: list[FieldOwner], keys: list[str]
    ) -> None:
        # A risk die cannot take a bonus.
        dice_owners = [
            owner
            for owner in owners
            if (dice := owner.get_dice(keys[0])) and not dice.risk_die_sides
        ]
        if not dice_owners:
            raise BadInput(f"{name} has no dice that can take a bonus")
        super().__init__(encounter, name, dice_owners, keys, is_side=True)

    def get_dice(self, owner: FieldOwner) -> DiceExpression:
        dice = owner.get_dice(self.keys[0])
        assert dice is not None
        return dice

    def resolve_owner_value(self, owner: FieldOwner, value: str) -> str:
        bonus = try_parse_integer(value)
        return value if bonus is None else add_dice_bonus(self.get_dice(owner), bonus)

    def get_baseline_value(self) -> int:
        return 0

    def get_default_range(self) -> range:
        """Start at the penalty that cancels the largest mean roll."""
        max_mean = max(
            1, round(max(compute_dice_mean(self.get_dice(owner)) for owner in self.owners))
        )
        return range(-max_mean, max(30, 5 * max_mean) + 1)

    def is_value_allowed(self, value: int) -> bool:
        return True


class HitPointsParameter(SheetFieldParameter):
    """HP, set as in a file or as a percentage. For a whole side, it is always a percentage."""

    def get_dice(self, owner: FieldOwner) -> DiceExpression:
        if (dice := owner.get_dice("hp")) is None:
            raise BadInput(f"{owner.entry.sheet.name} has no 'hp'")
        return dice

    def resolve_owner_value(self, owner: FieldOwner, value: str) -> str:
        if not (self.is_side or value.endswith("%")):
            return value
        percent, dice = fields.parse_integer(value, 1, 100_000, "%"), self.get_dice(owner)
        bonus = floor(compute_dice_mean(dice) * (percent / 100 - 1) + 0.5)
        if dice.min_total + bonus < 1 and bonus < 0:
            return str(max(1, round(compute_dice_mean(dice) + bonus)))
        return add_dice_bonus(dice, bonus)

    def format_value(self, value: Any) -> str:
        return f"{str(value).rstrip('% ')}%" if self.is_side else str(value)

    def get_baseline_value(self) -> int:
        return (
            100 if self.is_side else max(1, floor(compute_dice_mean(self.get_dice(self.owners[0]))))
        )

    def get_default_range(self) -> range:
        if self.is_side:
            return range(5, 1001)
        return range(1, min(max(500, 20 * self.get_baseline_value()), fields.MAX_NUMBER) + 1)

    def is_value_allowed(self, value: int) -> bool:
        return True

    def describe_edits(self, value: int) -> list[str]:
        is_rolled = any(self.get_dice(owner).has_dice for owner in self.owners)
        return self.describe_owner_edits(value) if self.is_side or is_rolled else []


class CountParameter(SheetFieldParameter):
    """The total count of the sheets with one name. The last sheet grows, and shrinks first."""

    def write_value(self, data: FieldData, value: str) -> None:
        remaining_count = fields.parse_integer(value, 0, MAX_COMBATANT_COUNT)
        sheets = [self.find_sheet_data(data, owner) for owner in self.owners]
        for owner, sheet in zip(self.owners, sheets, strict=True):
            entry = owner.entry
            is_last = owner is self.owners[-1]
            count = remaining_count if is_last else min(remaining_count, len(entry.labels))
            remaining_count -= count
            sheet["count"] = str(count)
            if len(entry.sheet.at) > 1:
                sheet["at"] = [
                    format_square(*square) for square in self.choose_starting_squares(entry, count)
                ]
        for key in ROSTER_FIELDS:
            data[key] = [sheet for sheet in data[key] if sheet.get("count") != "0"]

    def choose_starting_squares(self, entry: RosterEntry, count: int) -> list[tuple[int, int]]:
        """Return `count` squares: those of `entry`, then the free ones nearest to its first."""
        assert self.encounter.layout is not None
        placer = FighterPlacer(self.encounter.layout)
        for other_entry in self.encounter.entries:
            placer.place_fighters_at_squares(
                other_entry.template, other_entry.labels, tuple(other_entry.squares)
            )
        extra_labels = [
            f"{entry.sheet.name} {index + 1}" for index in range(len(entry.squares), count)
        ]
        return entry.squares[:count] + placer.place_fighters_near_origin(
            entry.template, extra_labels, entry.squares[0]
        )

    def get_baseline_value(self) -> int:
        return sum(len(owner.entry.labels) for owner in self.owners)

    def is_baseline_exact(self) -> bool:
        return True

    def get_default_range(self) -> range:
        return range(1, max(40, 5 * self.get_baseline_value()) + 1)

    def is_value_allowed(self, value: int) -> bool:
        return True
