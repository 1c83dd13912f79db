"""Serializes sheets as CSV, in the columns that the spreadsheet importer reads."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, cast

from fracas.contract.game import Game
from fracas.csv_format import Cell, serialize_csv
from fracas.importers.yaml_output import format_flow_value
from fracas.rules import find_game
from fracas.sheets.fields import Sheet, split_keywords

ABILITY_LIST_FIELDS = {"attacks": "attack", "abilities": "ability"}
KEYWORD_PATTERN = re.compile(r"[^\W\d][\w ]*")


def serialize_sheets_as_csv(sheets: Iterable[tuple[Mapping[str, Any], bool]], rules: str) -> str:
    """Return CSV with one row for each (sheet, is_hero) pair in `sheets`."""
    game = find_game(rules)
    rows = [build_row(sheet, is_hero, game) for sheet, is_hero in sheets]
    headers = sorted(dict.fromkeys(key for row in rows for key in row), key=get_column_sort_key)
    rows[:1] = [dict.fromkeys(headers) | row for row in rows[:1]]
    return serialize_csv(rows).decode()


def build_row(sheet: Mapping[str, Any], is_hero: bool, game: Game) -> dict[str, Cell]:
    row: dict[str, Cell] = {"name": sheet["name"], "role": "hero" if is_hero else "monster"}
    # These columns must exist, even if empty, for an attack to be imported again unchanged.
    required_fields = dict.fromkeys(game.mappings().as_printed) if game.mappings else {}
    for key, value in sheet.items():
        if key not in ABILITY_LIST_FIELDS or not value:
            row[key.replace("_", " ")] = (
                "none" if key in ABILITY_LIST_FIELDS else format_cell(key, value, game)
            )
            continue
        for number, ability in enumerate(value, 1):
            fields = {**ability, **required_fields, **ability} if key == "attacks" else ability
            for name, field_value in fields.items():
                header = f"{ABILITY_LIST_FIELDS[key]} {number} {'' if name == 'name' else name}"
                row[header.replace("_", " ").strip()] = format_cell(name, field_value, game)
    return row


def get_column_sort_key(header: str) -> tuple[int, int]:
    match = re.match(r"(attack|ability) ([0-9]+)", header)
    if match is None:
        return (3 if header in ("note", "about") else 0, 0)
    return (1 if match[1] == "attack" else 2, int(match[2]))


def format_cell(field: str, value: Any, game: Game) -> Cell:
    if not isinstance(value, list | dict):
        return cast(Cell, value)
    is_keyword_list = field in get_keyword_list_fields(game) and all(
        KEYWORD_PATTERN.fullmatch(str(item)) for item in value
    )
    return ", ".join(map(str, value)) if value and is_keyword_list else format_flow_value(value)


def get_keyword_list_fields(game: Game) -> set[str]:
    """Return the names of the list fields that accept comma-separated keywords."""
    return find_keyword_list_fields(game.monster_sheet, game.hero_sheet, game.attack_sheet)


@cache
def find_keyword_list_fields(*models: type[Sheet]) -> set[str]:
    return {
        name
        for model in models
        for name, field in model.model_fields.items()
        if any(getattr(annotation, "func", None) is split_keywords for annotation in field.metadata)
    }
