"""Drafts: the fields of an encounter or party file as plain data, which the builder edits."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from fracas.contract.game import Game
from fracas.encounters.encounter import ROSTER_FIELDS, resolve_game
from fracas.encounters.fighter_labels import expand_name_shorthand
from fracas.encounters.loader import is_map_file_name
from fracas.encounters.source_locations import LocatedDict, ValidationErrors
from fracas.encounters.yaml_reader import parse_yaml
from fracas.encounters.yaml_writer import serialize_encounter
from fracas.errors import BadInput, Refusal
from fracas.sheets.fields import ensure_list
from fracas.sheets.map import parse_rows
from fracas.web.library.forms import get_form_registry

Draft = dict[str, Any]
DraftCategory = Literal["encounters", "parties"]
FORM_NAME_BY_LIST = {"heroes": "hero", "monsters": "monster"}
# Creature fields that apply to a single fight.
PER_FIGHT_FIELDS = ("at", "height", "surprised")
LEADING_FIELD_ORDER = (
    "rules",
    "title",
    "note",
    "options",
    "table",
    "tactics",
    "targeting",
    "bestiary",
    "party",
    "map",
)


class FileConflictError(Refusal):
    """The file was modified after it was opened."""


def parse_draft_fields(content: bytes, file_name: str) -> LocatedDict:
    """Parse `content`. Duplicate fields are rejected, since saving would drop one of them."""
    file = Path(file_name)
    errors = ValidationErrors(file)
    data = parse_yaml(content, file, errors)
    errors.raise_collected_errors()
    if not isinstance(data, LocatedDict):
        raise BadInput(f"{file_name} has no 'rules' field; name its game, as in 'rules: NAME'")
    return data


def resolve_draft_game(data: Draft) -> Game:
    errors = ValidationErrors()
    try:
        return resolve_game(data, errors)
    except BadInput:
        raise BadInput(list(errors.entries)[-1][1]) from None


def normalize_draft(data: Draft) -> Draft:
    """Return `data` with all shorthand expanded to the canonical form that the builder expects."""
    game = resolve_draft_game(data)
    forms = get_form_registry(game.id)
    draft = forms.expand_shorthand("encounter", json.loads(json.dumps(data))) | {"rules": game.id}
    if "options" in draft:
        draft["options"] = forms.expand_shorthand("options", draft["options"])
    for key in (key for key in ROSTER_FIELDS if key in draft):
        sheets = [expand_name_shorthand(sheet) for sheet in ensure_list(draft[key] or [])]
        draft[key] = [
            forms.expand_shorthand(
                FORM_NAME_BY_LIST[key], sheet if isinstance(sheet, dict) else {"name": sheet}
            )
            for sheet in sheets
        ]
    map_data = draft.get("map")
    if map_data is not None and not isinstance(map_data, dict):
        map_data = draft["map"] = {"file" if is_map_file_name(map_data) else "squares": map_data}
    with suppress(ValueError):
        if map_data:
            map_data["squares"] = "\n".join(parse_rows(map_data.get("squares"))) + "\n"
    return dict(draft)


def serialize_draft(draft: Draft, suffix: str) -> bytes:
    """Serialize `draft`, and parse the result to verify that the saved file can be opened."""
    data = json.loads(json.dumps(parse_draft_fields(json.dumps(draft).encode(), "the draft")))
    resolve_draft_game(data)
    if isinstance(data.get("map"), dict) and list(data["map"]) == ["squares"]:
        data["map"] = data["map"]["squares"]
    content = serialize_encounter(sort_draft_fields(data), suffix).encode()
    parse_draft_fields(content, "the draft")
    return content


def sort_draft_fields(data: Draft) -> Draft:
    """Return `data` in the order of a new file. In an existing file, this places new fields."""
    leading_fields = {key: data[key] for key in LEADING_FIELD_ORDER if key in data}
    other_fields = {key: data[key] for key in data if key not in ROSTER_FIELDS}
    return leading_fields | other_fields | {key: data[key] for key in ROSTER_FIELDS if key in data}
