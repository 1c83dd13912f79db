"""Converts spreadsheet rows to sheets, mapping column headers to the fields of the target game."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from fracas.contract.game import Game
from fracas.contract.import_helpers import get_defense_title
from fracas.contract.outside import Draft
from fracas.csv_format import unescape_formula_cell
from fracas.encounters.source_locations import ValidationErrors
from fracas.encounters.yaml_reader import FIELD_ALIASES, parse_yaml
from fracas.errors import BadInput, format_suggestion
from fracas.importers.csv_output import ABILITY_LIST_FIELDS, get_keyword_list_fields
from fracas.importers.formats.spreadsheet_files import (
    NAME_HEADERS,
    Rows,
    find_header_index,
    recover_numbers_from_date,
)
from fracas.importers.speeds import parse_speeds
from fracas.importers.unread_fields import add_description
from fracas.importers.values import (
    SourceRecord,
    convert_to_single_line,
    convert_to_text,
    normalize_key,
    remove_thousands_separator,
    split_bonus_list,
)
from fracas.sheets import fields
from fracas.unicode_normalization import normalize_unicode

# Alternative headers for each field, used if no field matches the header itself.
HEADER_SYNONYMS = {
    "name": " ".join(NAME_HEADERS),
    "hp": "hitpoints maxhp health",
    "ac": "armorclass armourclass armor armour",
    "initiative": "init",
    "count": "quantity qty number",
    "level": "lvl",
    "hd": "hitdice",
    "resist": "resistances resistance damageresistances",
    "immune": "immunities immunity damageimmunities",
    "vulnerable": "vulnerabilities vulnerability damagevulnerabilities",
    "saves": "savingthrows",
    "bonus": "tohit hitbonus",
    "damage": "dmg",
    **fields.FULL_STAT_NAMES,
}
METADATA_HEADERS = {
    *("cr", "challenge", "challengerating", "xp", "type", "tags", "section", "alignment", "role"),
    *("environment", "unique", "source", "sources", "page", "description", "languages", "level"),
}
IS_HERO_BY_ROLE = {"hero": True, "pc": True, "monster": False, "npc": False}
FREE_TEXT_FIELDS = ("name", "note", "about", "player", "side", "group", "only_with")
EMPTY_CELL_VALUES = ("", "-", "–", "—", "n/a", "na", "#n/a", "null", "nan")
DEFENSE_FIELDS = ("resist", "immune", "vulnerable")
BONUS_FIELDS = ("saves", "skills")
BONUS_HEADER_PATTERN = re.compile(
    r"(?P<saves>[a-z]{3,12}?)sav(?:e|ingthrow)|save(?P<stat>[a-z]{3,12})|skill(?P<skills>[a-z]{4,})"
)
# A number as a book prints it: "59 (7d10+21)" or "19 (+4)".
ANNOTATED_NUMBER_PATTERN = re.compile(r"([0-9]{1,12}) ?\([^()]*\)")
PRINTED_DAMAGE_PATTERN = re.compile(
    r"(?:[0-9]{1,4} ?\((?=[^()]*\)))?(?P<damage>[0-9]*d[0-9]+(?: ?[+-] ?[0-9]+)?)\)?"
    r"(?: (?!damage)(?P<type>[a-z]{3,}))?(?: damage)?",
    re.I,
)
ABILITY_HEADER_PATTERN = re.compile(r"(attack|weapon|ability)([0-9]{0,3})([a-z]*)([0-9]{0,3})")
ATTACK_TEXT_PATTERN = re.compile(
    r"(?P<name>[^(:,+]*?)[ (:,]*(?:(?P<bonus>[+-][0-9]+)(?: to hit)?[ (,]+)?"
    r"(?<!\w)(?P<damage>[0-9]*[dΔ][0-9]+(?: ?[+-] ?[0-9]+)?)(?: (?P<type>[a-z]+))?(?: damage)?\)?",
    re.I,
)


@dataclass(frozen=True)
class SpreadsheetColumn:
    header: str
    # Empty if the game has no such field.
    field: str = ""
    # For a field of an attack or ability: the name of its list, and its number in that list.
    ability_key: tuple[str, int] | None = None

    # For one entry of `saves` or `skills`, or one of several columns of `immune`: its name.
    entry_name: str = ""

    def is_attack_name_column(self) -> bool:
        """Return whether cells hold attack names, in which case a bare number is ambiguous."""
        is_name_field = self.field == "attacks" or (
            self.field == "name" and self.ability_key is not None
        )
        return is_name_field and not self.header[-1].isdigit()


@cache
def build_field_lookup(*models: type[fields.Sheet]) -> dict[str, str]:
    # A spreadsheet's "ID" column is another tool's key, and not a hero's id.
    names = [name for model in models for name in model.list_field_names() if name != "id"]
    aliases = {alias: name for name in names for alias in HEADER_SYNONYMS.get(name, "").split()}
    aliases |= {
        normalize_key(alias): name for alias, name in FIELD_ALIASES.items() if name in names
    }
    return aliases | {normalize_key(name): name for name in names}


def parse_column_header(header: str, game: Game) -> SpreadsheetColumn:
    key = re.sub(r"[?:.*#]|\([^()]*\)$", "", normalize_key(header))
    creature_fields = build_field_lookup(game.monster_sheet, game.hero_sheet)
    attack_fields = build_field_lookup(game.attack_sheet)
    if not key:
        return SpreadsheetColumn(header)
    if key in creature_fields:
        return SpreadsheetColumn(header, creature_fields[key])
    if key == "conditionimmunities" and "immune" in creature_fields:
        return SpreadsheetColumn(header, "immune", entry_name="conditions")
    if match := BONUS_HEADER_PATTERN.fullmatch(key):
        stat = creature_fields.get(match["saves"] or match["stat"] or "", "")
        field = "skills" if match["skills"] else "saves"
        if field in creature_fields and (match["skills"] or stat in game.stats):
            skill = re.sub(r"^skill\W*", "", fields.normalize_keyword(header))
            return SpreadsheetColumn(header, field, entry_name=stat or skill)
    if key in METADATA_HEADERS:
        return SpreadsheetColumn(header, "role" if key == "role" else "about")
    # "attack 2 damage", "attack damage 2", "damage 2" and "damage" all name a field of an attack.
    for candidate_key in (key, f"attack{key}"):
        match = ABILITY_HEADER_PATTERN.fullmatch(candidate_key)
        if match and (match[3] or "name") in attack_fields:
            list_name = "abilities" if match[1] == "ability" else "attacks"
            number = int(match[2] or match[4] or 1)
            return SpreadsheetColumn(header, attack_fields[match[3] or "name"], (list_name, number))
    return SpreadsheetColumn(header)


def read_row_records(
    rows: Rows, game: Game, location: str, remarks: list[str]
) -> Iterator[SourceRecord]:
    header_index = find_header_index(rows)
    assert header_index is not None
    columns = [
        parse_column_header(convert_to_single_line(header[:200]), game)
        for header in rows[header_index]
    ]
    columns_by_field: dict[tuple[object, ...], SpreadsheetColumn] = {}
    for column in (candidate for candidate in columns if candidate.field not in ("", "about")):
        first_column = columns_by_field.setdefault(
            (column.field, column.ability_key, column.entry_name), column
        )
        if first_column is not column:
            raise BadInput(
                f"the columns '{first_column.header}' and '{column.header}' are one field"
            )
    for header in (
        candidate.header for candidate in columns if candidate.header and not candidate.field
    ):
        suffix = format_suggestion(
            header, [*game.monster_sheet.list_field_names(), "attack", "damage"]
        )
        hint = suffix if suffix.endswith("?") else "."
        remarks.append(
            f"{location}: the column '{header}' is not a known field, so it is kept as a note{hint}"
        )
    attack_fields = {
        column.field
        for column in columns
        if column.ability_key and column.ability_key[0] == "attacks"
    }
    attack_defaults = dict(game.mappings().as_printed) if game.mappings else {}
    attack_defaults = {
        key: value for key, value in attack_defaults.items() if key not in attack_fields
    }
    if attack_defaults and (attack_fields or ("attacks", None, "") in columns_by_field):
        remarks.append(
            f"{location}: attacks deal their damage as written; "
            f"an '{next(iter(attack_defaults)).replace('_', ' ')}' column can say otherwise."
        )
    name_index = next(
        (
            index
            for index, candidate in enumerate(columns)
            if candidate.field == "name" and not candidate.ability_key
        ),
        0,
    )
    for row_number, row in enumerate(rows[header_index + 1 :], header_index + 2):
        if any(cell.strip() for cell in row) and row != rows[header_index]:
            name = convert_to_single_line(
                "".join(row[name_index : name_index + 1])[: fields.MAX_NAME_LENGTH]
            )
            parse = partial(parse_row, row, columns, game, attack_defaults)
            if normalize_key(name) in ("total", "totals", "sum"):
                remarks.append(f"{location}, row {row_number} was passed over as a row of totals.")
            else:
                yield SourceRecord(name, f"{location}, row {row_number}", "a spreadsheet", parse)


def parse_row(
    row: list[str], columns: list[SpreadsheetColumn], game: Game, attack_defaults: dict[str, Any]
) -> Draft:
    draft = Draft({}, is_hero=None)
    sheet = draft.sheet
    abilities: dict[tuple[str, int], dict[str, Any]] = {}
    notes, about_lines, description_lines = [], [], []
    if any(cell.strip() for cell in row[len(columns) :]):
        raise ValueError("it has more cells than there are headings; does one need quotes?")
    for column, raw_cell in zip(columns, row, strict=False):
        if not raw_cell:
            continue
        cell = convert_to_text(unescape_formula_cell(raw_cell)).strip()
        if not cell or (
            cell.casefold() in EMPTY_CELL_VALUES and column.field not in FREE_TEXT_FIELDS
        ):
            continue
        if column.field == "role" and cell.casefold() in IS_HERO_BY_ROLE:
            draft.is_hero = IS_HERO_BY_ROLE[cell.casefold()]
        elif column.field in ("about", "role"):
            if normalize_key(column.header) == "about":
                about_lines.append(cell)
            else:
                description_lines.append(f"{column.header}: {parse_cell('level', cell)}")
        elif not column.field or (column.is_attack_name_column() and cell.isdecimal()):
            if cell.casefold() not in fields.FALSE_KEYWORDS:
                notes.append((column.header or "Note", cell))
        elif column.ability_key:
            ability = abilities.setdefault(column.ability_key, {})
            if column.field == "damage" and (match := PRINTED_DAMAGE_PATTERN.fullmatch(cell)):
                ability |= {key: text for key, text in match.groupdict().items() if text}
            else:
                ability[column.field] = parse_cell(column.field, cell)
        elif column.field in ABILITY_LIST_FIELDS and not cell.startswith(("[", "{")):
            ability_names = [] if cell.casefold() == "none" else re.split(r"[;\n]", cell)
            sheet[column.field] = []
            abilities |= {
                (column.field, index - len(ability_names)): {"name": name}
                for index, name in enumerate(ability_names)
            }
        elif column.field == "speed" and re.search(r",|;|\(|^[a-zA-Z]", cell):
            speeds, unparsed_text = parse_speeds(cell)
            sheet |= {
                "speed" if mode == "walk" else mode: speed
                for mode, speed in speeds.items()
                if mode != "burrow"
            }
            if unparsed_text == "hover" and "hover" in build_field_lookup(game.monster_sheet):
                sheet["hover"], unparsed_text = True, ""
            notes += [("Speed", unparsed_text)] * bool(unparsed_text)
            notes += [("Speed", f"burrow {speeds.get('burrow')}")] * ("burrow" in speeds)
        elif column.field in ("hp", "ac", *game.stats) and (
            match := ANNOTATED_NUMBER_PATTERN.fullmatch(cell)
        ):
            sheet[column.field] = int(match[1])
            description_lines += [f"{column.header}: {cell}"] * (column.field not in game.stats)
        elif column.field in BONUS_FIELDS and (bonuses := parse_bonus_cell(column, cell, game)):
            previous_bonuses = sheet.get(column.field)
            sheet[column.field] = (
                previous_bonuses if isinstance(previous_bonuses, dict) else {}
            ) | bonuses
        elif column.field in BONUS_FIELDS and (column.entry_name or column.field in sheet):
            notes.append((column.header, cell))
        elif column.field in DEFENSE_FIELDS and not cell.startswith(("[", "{")):
            # A phrase with a qualifier, such as "from nonmagical attacks", is a rule for the GM.
            for phrase in filter(None, map(str.strip, cell.split(";"))):
                if re.search(r"\b(?:from|while|that)\b", phrase):
                    notes.append((get_defense_title(column.field), phrase))
                else:
                    keywords = fields.split_keywords(sheet.get(column.field, []))
                    sheet[column.field] = [*keywords, *map(str.strip, phrase.split(","))]
        elif ";" in cell and column.field in get_keyword_list_fields(game):
            sheet[column.field] = cell.replace(";", ",")
        else:
            sheet[column.field] = parse_cell(column.field, cell)
    for (key, _), ability in sorted(abilities.items()):
        ability = expand_attack_text(ability) if key == "attacks" else {"name": "Ability"} | ability
        has_printed_values = key == "attacks" and "damage" in ability and "bonus" in ability
        sheet[key] = [
            *fields.ensure_list(sheet.get(key, [])),
            ability | (attack_defaults if has_printed_values else {}),
        ]
    for title, note in notes:
        draft.note(title, note)
    add_description(draft, description_lines)
    if about_lines:
        sheet["about"] = "\n".join([*about_lines, *fields.ensure_list(sheet.get("about", []))])
    return draft


def parse_bonus_cell(column: SpreadsheetColumn, cell: str, game: Game) -> dict[str, Any]:
    """Return the saves or skills in `cell`, or {} if it is not in a form that lists them."""
    if cell.startswith(("{", "[")):
        return dict(parse_cell(column.field, cell)) if cell[0] == "{" else {}
    bonuses = {column.entry_name: cell} if column.entry_name else split_bonus_list(cell)
    numbers = {
        name: int(text)
        for name, text in bonuses.items()
        if name and re.fullmatch("[+-]?[0-9]{1,6}", text)
    }
    if len(numbers) < len(bonuses):
        return {}
    stat_names = {name: stat for stat, name in fields.FULL_STAT_NAMES.items() if stat in game.stats}
    return {stat_names.get(name.lower(), name.lower()): number for name, number in numbers.items()}


def expand_attack_text(attack: dict[str, Any]) -> dict[str, Any]:
    """Split an attack whose name holds all its fields, as in 'Scimitar +4, 1d6+2 slashing'."""
    name = convert_to_single_line(attack.get("name", ""))
    if re.fullmatch("[+-][0-9]+", name):
        return {"bonus": name} | attack | {"name": "Attack"}
    match = None if "damage" in attack or len(name) > 80 else ATTACK_TEXT_PATTERN.fullmatch(name)
    if match is None:
        return {"name": "Attack"} | attack
    parsed_fields = {
        key: value for key, value in match.groupdict().items() if value not in (None, "damage")
    }
    return parsed_fields | attack | {"name": parsed_fields["name"].strip() or "Attack"}


def parse_cell(field: str, cell: str) -> Any:
    if field in FREE_TEXT_FIELDS:
        return cell
    if cell.startswith(("[", "{")):
        errors = ValidationErrors()
        try:
            value = parse_yaml(cell.encode(), Path(field), errors)
        except BadInput as error:
            raise ValueError(str(error)) from None
        if errors.entries:
            raise ValueError(f"{field}: {next(iter(errors.entries))[1]}")
        return value
    if field in ("level", "recharge") and (pair := recover_numbers_from_date(cell)):
        is_plausible = pair[0] == 1 if field == "level" else pair[1] == 6
        return ("/" if field == "level" else "-").join(map(str, pair)) if is_plausible else cell
    cell = remove_thousands_separator(normalize_unicode("NFKC", cell))
    # Accept a decimal comma.
    return re.sub(r"^([0-9]+),(00?|5|25)$", r"\1.\2", cell) if field in ("level", "hp") else cell
