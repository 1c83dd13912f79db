"""The result of an import: the sheets, and a report on each creature."""

import json
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from typing import Any

from fracas.formatting import NON_COMBAT_SUFFIX, pluralize
from fracas.importers.csv_output import serialize_sheets_as_csv
from fracas.importers.yaml_output import serialize_yaml

# A remark that applies to more creatures than this is reported once.
MAX_REMARK_REPEAT_COUNT = 10
# Converts a game's id to the name that messages use for it.
GameFormatter = Callable[[str], str]


@dataclass
class ImportedCreature:
    """The result for one record. If the import failed, `sheet` is None and `problem` says why."""

    name: str
    # The file name and the location in that file.
    source: str
    sheet: dict[str, Any] | None = None
    problem: str = ""
    is_hero: bool = False
    # Titles of the rules that the GM must apply manually, with `combat_notes` first. The sheet has
    # their text.
    notes: list[str] = field(default_factory=list)
    # Warnings about assumed or chosen values.
    remarks: list[str] = field(default_factory=list)
    # Whether the source has an attack, and whether the sheet has one that bots can use.
    has_attack: bool = False
    is_automated: bool = False

    @property
    def combat_notes(self) -> list[str]:
        return [title for title in self.notes if not title.endswith(NON_COMBAT_SUFFIX)]

    @property
    def minor_notes(self) -> list[str]:
        """The titles of the rules that cannot change a fight."""
        return [
            title.removesuffix(NON_COMBAT_SUFFIX)
            for title in self.notes
            if title.endswith(NON_COMBAT_SUFFIX)
        ]

    def format_report_lines(self, omitted_remarks: Container[str] = ()) -> Iterator[str]:
        if self.sheet is None:
            label = f"{self.name} ({self.source})" if self.name else self.source
            yield f"{label}: not imported: {self.problem}"
            return
        titles = ", ".join(self.combat_notes)
        yield f"{self.name}: {f'left to the GM: {titles}' if titles else 'imported whole'}"
        if self.minor_notes:
            yield f"  noted, with no effect on a fight: {', '.join(self.minor_notes)}"
        yield from (f"  {remark}" for remark in self.remarks if remark not in omitted_remarks)


@dataclass
class Imported:
    rules: str
    creatures: list[ImportedCreature]
    # Warnings about whole files.
    remarks: list[str] = field(default_factory=list)

    @property
    def sheets(self) -> list[dict[str, Any]]:
        return [creature.sheet for creature in self.creatures if creature.sheet is not None]

    @property
    def failures(self) -> list[ImportedCreature]:
        return [creature for creature in self.creatures if creature.sheet is None]

    def summary(self, format_game: GameFormatter = str) -> str:
        successes = [creature for creature in self.creatures if creature.sheet is not None]
        automation_flags = [creature.is_automated for creature in successes if creature.has_attack]
        noted_count = sum(bool(creature.combat_notes) for creature in successes)
        parts = [f"Imported {pluralize(len(successes), 'creature')} for {format_game(self.rules)}."]
        if automation_flags:
            ratio = f"{sum(automation_flags):,} of the {len(automation_flags):,}"
            parts.append(f"Attacks are automated for {ratio} with any.")
        if noted_count:
            parts.append(
                f"{noted_count:,} {'has' if noted_count == 1 else 'have'} notes for the GM."
            )
        if self.failures:
            parts.append(f"{pluralize(len(self.failures), 'record')} could not be imported.")
        return " ".join(parts)

    def report(self) -> str:
        """Return the full report. Failures come last, so they stay visible after long output."""
        sorted_creatures = sorted(self.creatures, key=lambda creature: creature.sheet is None)
        remark_counts = Counter(
            remark for creature in sorted_creatures for remark in creature.remarks
        )
        common_remarks = {
            remark: count
            for remark, count in remark_counts.items()
            if count > MAX_REMARK_REPEAT_COUNT
        }
        lines = [
            line
            for creature in sorted_creatures
            for line in creature.format_report_lines(common_remarks)
        ]
        lines += [
            f"For each of {count:,} creatures: {remark}."
            for remark, count in common_remarks.items()
        ]
        return "\n".join([*lines, *self.remarks, self.summary()])

    def to_yaml(self) -> str:
        """Return the sheets as a YAML bestiary."""
        return serialize_yaml(self.sheets)

    def to_json(self) -> str:
        """Return the sheets as JSON, one per line, so that `use` can parse a single sheet."""
        lines = ",\n".join(json.dumps(sheet, ensure_ascii=False) for sheet in self.sheets)
        return f"[\n{lines}\n]\n"

    def to_csv(self) -> str:
        sheets_with_roles = [
            (creature.sheet, creature.is_hero)
            for creature in self.creatures
            if creature.sheet is not None
        ]
        return serialize_sheets_as_csv(sheets_with_roles, self.rules)
