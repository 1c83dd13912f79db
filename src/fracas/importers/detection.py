"""Detects a file's format from its content, and splits the file into records."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

from pydantic_core import from_json

from fracas.contract.game import Game
from fracas.contract.outside import Block, Draft
from fracas.encounters.bestiary_index import parse_sheet_file
from fracas.encounters.source_locations import ValidationErrors
from fracas.errors import BadInput
from fracas.formatting import pluralize
from fracas.importers.files import SourceFile
from fracas.importers.formats import (
    dnd5e_database,
    fantasy_statblocks,
    foundry,
    foundry_characters,
    improved_initiative,
    nexus,
    nexus_owlbear,
    open5e,
)
from fracas.importers.formats.fivetools import monsters as fivetools
from fracas.importers.formats.fivetools.copies import EntryIndex
from fracas.importers.formats.foundry_dnd5e import actors as foundry_dnd5e
from fracas.importers.formats.graded_text.reader import is_graded_text, read_text_records
from fracas.importers.formats.native import read_native_records
from fracas.importers.formats.spreadsheet_files import (
    MAX_ROW_COUNT,
    find_header_index,
    read_csv_rows,
    read_workbook_rows,
)
from fracas.importers.formats.spreadsheet_rows import read_row_records
from fracas.importers.formats.stat_block_text import blocks as stat_block_text
from fracas.importers.formats.stat_block_text.lines import split_stat_blocks
from fracas.importers.results import GameFormatter
from fracas.importers.values import (
    SourceRecord,
    ensure_list,
    extract_name,
    normalize_mapping,
    strip_markup,
)
from fracas.sheets.fields import MAX_NAME_LENGTH, normalize_keyword, parse_free_text, split_keywords

JSON_START_PATTERN = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+[{\]])')
# JSON Lines: an object that fills its line, and then another.
JSON_LINES_PATTERN = re.compile(r"\s*+\{[^\n]*\}[ \t]*+\n\s*+\{")
YAML_KEY_PATTERN = re.compile(r"^(?:rules|heroes|monsters|- \{?name|name) *:", re.M | re.I)
# A Markdown code fence, as copied from a chat or a wiki.
CODE_FENCE_PATTERN = re.compile(r"```(?:csv|tsv|json|ya?ml|text)?\n([^`]*+)```")
# Keys under which a JSON document can nest its list of creatures.
WRAPPER_KEYS = ("data", "monsters", "monster", "creatures", "actors", "results", "documents")
# (name, predicate, parser) of each format whose records are self-contained. A format comes before
# any whose predicate its records also satisfy.
RECORD_FORMATS: tuple[tuple[str, Callable[[Any], bool], Callable[[Any], Block]], ...] = (
    ("a Foundry dnd5e actor", foundry_dnd5e.is_actor, foundry_dnd5e.parse_stat_block),
    ("a Foundry character", foundry_characters.is_character, foundry_characters.parse_character),
    ("a Foundry actor", foundry.is_foundry_document, foundry.parse_stat_block),
    (
        "Improved Initiative",
        improved_initiative.is_stat_block,
        improved_initiative.parse_stat_block,
    ),
    ("a Nexus monster", nexus_owlbear.is_monster, nexus_owlbear.parse_stat_block),
    ("Open5e", open5e.is_v2_creature, open5e.parse_v2_stat_block),
    ("Open5e", open5e.is_v1_monster, open5e.parse_v1_stat_block),
    ("5e-database", dnd5e_database.is_monster, dnd5e_database.parse_stat_block),
)


def build_invalid_record(name: str, location: str, message: str) -> SourceRecord:
    """Return a record whose `parse` raises ValueError with `message`."""

    def raise_error() -> NoReturn:
        raise ValueError(message)

    return SourceRecord(name, location, format_name="", parse=raise_error)


class FormatReader:
    """Reads the files of one import. A note can inherit from a creature in any of those files."""

    def __init__(self, game: Game, format_game: GameFormatter = str) -> None:
        self.game = game
        self.format_game = format_game
        self.remarks: list[str] = []
        self.vault: dict[str, Any] = {}
        self.fivetools_index: EntryIndex = {}
        # The `rules` of the first encounter or party that was read.
        self.declared_game_id = ""
        self.skipped_files: list[str] = []
        # Custom damage types that the imported encounters declare.
        self.damage_types: list[Any] = []

    def read_records(self, file: SourceFile) -> Iterator[SourceRecord]:
        if file.content.startswith(b"PK\x03\x04"):
            return self.read_workbook_records(file)
        if file.content.startswith(b"\xd0\xcf\x11\xe0"):
            raise BadInput("it is an old or locked Excel file; save it as .xlsx or CSV")
        text = file.decode_text(self.remarks)
        if fence_match := CODE_FENCE_PATTERN.fullmatch(text.strip()):
            text = f"\n{fence_match[1]}"
        if not text.strip():
            return self.skip_or_reject_file(file, "it is empty")
        if JSON_LINES_PATTERN.match(text):
            return self.read_json_lines(text, file)
        if file.suffix == ".json" or JSON_START_PATTERN.match(text):
            return self.read_json_records(text, file)
        if blocks := list(fantasy_statblocks.find_yaml_blocks(text)):
            return self.read_statblock_note(blocks, file)
        # Before native YAML, since Markdown front matter has a `name` key too.
        if file.suffix not in (".yaml", ".yml", ".csv", ".tsv") and is_graded_text(text):
            return iter(read_text_records(text, file.name, self.remarks))
        if file.suffix in (".yaml", ".yml") or (not file.suffix and YAML_KEY_PATTERN.search(text)):
            return self.read_native_file(text, file)
        if file.suffix not in (".csv", ".tsv") and (
            records := self.read_pasted_records(text, file)
        ):
            return iter(records)
        if file.suffix == ".md":
            reason = "it has no 'statblock' fence or front matter, and no stat block as text"
            return self.skip_or_reject_file(file, reason)
        if (rows := read_csv_rows(text)) is not None:
            return read_row_records(rows, self.game, file.name, self.remarks)
        if file.suffix in (".csv", ".tsv"):
            raise BadInput("none of its first rows has the heading 'name'")
        return self.read_stat_lines(text, file)

    def skip_or_reject_file(self, file: SourceFile, reason: str) -> Iterator[SourceRecord]:
        """Skip a file without creatures if it came from a directory; otherwise raise `BadInput`."""
        if not file.is_from_directory:
            raise BadInput(reason)
        self.skipped_files.append(file.name)
        return iter(())

    def read_pasted_records(self, text: str, file: SourceFile) -> list[SourceRecord]:
        blocks, skipped_line_count = split_stat_blocks(text)
        if skipped_line_count:
            skipped_lines = pluralize(skipped_line_count, "line")
            self.remarks.append(f"{file.name}: passed over {skipped_lines} before the first name.")
        return [
            SourceRecord(
                stat_block_text.get_block_name(lines)[:MAX_NAME_LENGTH],
                f"{file.name}, line {lines[0].number}",
                "a 5e stat block",
                partial(stat_block_text.parse_stat_block, lines),
            )
            for lines in blocks
        ]

    def read_workbook_records(self, file: SourceFile) -> Iterator[SourceRecord]:
        for title, rows in read_workbook_rows(file.content).items():
            location = f"{file.name}, {parse_free_text(title)}"
            header_index = find_header_index(rows)
            if header_index is None:
                self.remarks.append(f"{location} was passed over: no row has the heading 'name'.")
            elif "shortname" in normalize_mapping(dict.fromkeys(rows[header_index], True)):
                self.remarks.append(f"{location} was passed over: it lists sources, not creatures.")
            else:
                yield from read_row_records(rows, self.game, location, self.remarks)

    def read_native_file(self, text: str, file: SourceFile) -> Iterator[SourceRecord]:
        errors = ValidationErrors(file.path or Path(file.name))
        data = parse_sheet_file(text.encode(), file.path or Path(file.name), errors)
        if fantasy_statblocks.is_statblock_creature(normalize_mapping(data)):
            return self.read_statblock_note([(0, text)], file)
        if isinstance(game_id := normalize_mapping(data).get("rules"), str):
            self.declared_game_id = self.declared_game_id or game_id
        self.damage_types += split_keywords(normalize_mapping(data).get("damagetypes", []))
        return read_native_records(data, file, self.game, errors, self.format_game)

    def read_statblock_note(
        self, blocks: list[tuple[int, str]], file: SourceFile
    ) -> Iterator[SourceRecord]:
        for line_offset, yaml_text in blocks:
            location = f"{file.name}, line {line_offset + 1}"
            try:
                data = fantasy_statblocks.parse_yaml_block(yaml_text, file.name, line_offset)
            except (BadInput, ValueError) as error:
                message = str(error).removeprefix(f"{file.name}, ")
                yield build_invalid_record(name="", location=file.name, message=message)
                continue
            if fantasy_statblocks.is_reference_only(data) and (
                len(blocks) > 1 or file.is_from_directory
            ):
                self.remarks.append(f"{location} only shows a creature that is written elsewhere.")
            else:
                yield self.register_statblock({"name": Path(file.name).stem} | data, location)

    def register_statblock(self, data: dict[str, Any], location: str) -> SourceRecord:
        self.vault.setdefault(normalize_keyword(extract_name(data)), data)
        parse = partial(fantasy_statblocks.parse_stat_block, data, self.vault)
        return SourceRecord(extract_name(data), location, "Fantasy Statblocks", parse)

    def read_json_lines(self, text: str, file: SourceFile) -> Iterator[SourceRecord]:
        for line_number, line in enumerate(text.split("\n"), 1):
            if not line.strip():
                continue
            location = f"{file.name}, line {line_number}"
            try:
                data = from_json(line)
            except ValueError as error:
                yield build_invalid_record("", location, f"it is not valid JSON: {error}")
            else:
                yield from self.read_creature_records(data, location, families={})

    def read_json_records(self, text: str, file: SourceFile) -> Iterator[SourceRecord]:
        try:
            data = from_json(text)
        except ValueError as error:
            message = str(error).replace("recursion limit exceeded", "it is nested over 200 deep")
            raise BadInput(f"it is not valid JSON: {message}") from None
        document = normalize_mapping(data)
        if isinstance(data, dict) and improved_initiative.is_backup(data):
            for key, entry in improved_initiative.read_backup_stat_blocks(data):
                location = f"{file.name}, {parse_free_text(key[:80])}"
                yield from self.read_creature_records(entry, location, families={})
            return
        self.fivetools_index |= fivetools.index_entries(document)
        if isinstance(document.get("legendarygroup"), list) and "monster" not in document:
            return
        if "combatants" in document:
            data = improved_initiative.extract_stat_blocks(data)
        elif "documents" in document or not extract_name(data):
            data = next((document[key] for key in WRAPPER_KEYS if key in document), data)
        if (
            "rules" in document
            or "heroes" in document
            or self.is_native_sheet_list(ensure_list(data))
        ):
            yield from self.read_native_file(text, file)
            return
        if normalize_mapping(document.get("links")).get("next") or document.get("next"):
            self.remarks.append(f"{file.name} is one page of a longer list; import the others too.")
        families = nexus.index_families(document)
        # A Nexus collection or encounter lists its monsters under `included`.
        included = ensure_list(document.get("included"))
        data = [
            entry for entry in included if normalize_mapping(entry).get("type") == "monsters"
        ] or data
        for record_number, entry in enumerate(ensure_list(data), 1):
            location = (
                f"{file.name}, record {record_number}" if isinstance(data, list) else file.name
            )
            yield from self.read_creature_records(entry, location, families)

    def is_native_sheet_list(self, data: list[Any]) -> bool:
        return any(map(extract_name, data)) and all(
            self.detect_external_records(entry, location="", families={}) is None for entry in data
        )

    def read_creature_records(
        self, data: Any, location: str, families: nexus.FamilyIndex
    ) -> list[SourceRecord]:
        message = "it is damaged, or not a creature in any format that Fracas reads"
        records = self.detect_external_records(data, location, families)
        return records or [build_invalid_record(extract_name(data), location, message)]

    def detect_external_records(
        self, data: Any, location: str, families: nexus.FamilyIndex
    ) -> list[SourceRecord] | None:
        fields, name = normalize_mapping(data), extract_name(data)
        if "statblock" in fields and isinstance(fields["statblock"], dict):
            fields = normalize_mapping(improved_initiative.extract_stat_blocks(data)[0])
        if fivetools.is_monster(fields) and isinstance(data, dict):
            parse = partial(fivetools.parse_stat_block, data, self.fivetools_index)
            return [SourceRecord(name, location, "5etools", parse)]
        if fantasy_statblocks.is_statblock_creature(fields):
            return [self.register_statblock(fields, location)]
        for format_name, is_match, parse_stat_block in RECORD_FORMATS:
            if is_match(fields):
                return [
                    SourceRecord(name, location, format_name, partial(parse_stat_block, fields))
                ]
        if nexus.is_monster(normalize_mapping(fields.get("attributes")) or fields):
            return [
                SourceRecord(
                    extract_name(monster),
                    location,
                    "a Nexus monster",
                    partial(nexus.parse_stat_block, monster, families),
                )
                for monster in nexus.flatten_monsters(fields)
            ]
        return None

    def read_stat_lines(self, text: str, file: SourceFile) -> Iterator[SourceRecord]:
        mappings = self.game.mappings() if self.game.mappings else None
        if mappings is None or mappings.stat_line is None:
            reason = f"it is in no format that {self.format_game(self.game.id)} imports"
            reason += (
                "; a spreadsheet needs the heading 'name', and a stat block all of its text, "
                "from the name to the last action"
            )
            yield from self.skip_or_reject_file(file, reason)
            return
        lines = text.split("\n", MAX_ROW_COUNT)
        if len(lines) > MAX_ROW_COUNT:
            raise BadInput(f"it has more than {MAX_ROW_COUNT:,} lines")
        non_empty_indices = [index for index, line in enumerate(lines) if line.strip()]
        start_indices = [
            index
            for index in non_empty_indices
            if index == non_empty_indices[0] or not mappings.carries_on(lines[index][:200])
        ]
        for start, end in pairwise([*start_indices, len(lines)]):
            parse = partial(parse_stat_line, mappings.stat_line, "\n".join(lines[start:end]))
            name = parse_free_text(lines[start][:MAX_NAME_LENGTH].partition(",")[0])
            yield SourceRecord(name, f"{file.name}, line {start + 1}", "a stat line", parse)


def parse_stat_line(parser: Callable[[str], Draft], text: str) -> Draft:
    return parser(strip_markup(text))
