"""Loads an encounter file, and merges in its party, bestiary and map files."""

import re
from os import PathLike
from pathlib import Path
from textwrap import dedent

from fracas.encounters.bestiary import Bestiary, resolve_relative_path
from fracas.encounters.encounter import Encounter, resolve_game
from fracas.encounters.house_rules import read_house_rules
from fracas.encounters.name_references import replace_original_hero_names
from fracas.encounters.party import (
    build_party,
    has_only_party_fields,
    list_located_sheets,
    read_party,
    validate_unique_ids,
)
from fracas.encounters.pictures import load_token_pictures, read_map_picture
from fracas.encounters.samples import resolve_encounter_path
from fracas.encounters.source_locations import LocatedDict, ValidationErrors
from fracas.encounters.yaml_reader import parse_yaml, read_yaml_file
from fracas.errors import BadInput
from fracas.pictures.fight_pictures import FightPictures
from fracas.pictures.formats import has_picture_suffix
from fracas.sheets.fields import ensure_list
from fracas.sheets.map import MapFileData

MAP_FILE_NAME_PATTERN = re.compile(
    r"(?i)(?>.*?[a-np-z]).*\.\w+|.*\.((dd2|df2|u)vtt|png|jpe?g|webp)"
)
# The line breaks that the YAML parser counts.
LINE_BREAK_PATTERN = re.compile("\r\n|[\r\n\x85\u2028\u2029]")


def load(path: str | PathLike[str], house_rules: str | PathLike[str] | None = None) -> Encounter:
    """Read and validate the encounter file `path`, or a bundled one given as "sample:NAME".

    Raises `BadInput`, which lists every error with its line. `house_rules` is a Python file that
    subclasses the game; it is executed.
    """
    file = resolve_encounter_path(path)
    errors = ValidationErrors(file)
    return build_encounter(read_yaml_file(file, errors), file, errors, house_rules)


def load_encounter_or_party(
    path: str | PathLike[str], house_rules: str | PathLike[str] | None
) -> Encounter:
    """Like `load`, but also accepts a party file, for which the result has only one side."""
    file = resolve_encounter_path(path)
    errors = ValidationErrors(file)
    data = read_yaml_file(file, errors)
    is_party = isinstance(data, LocatedDict) and "heroes" in data and has_only_party_fields(data)
    if is_party:
        validate_unique_ids(build_party(data, data.locations["heroes"]), errors)
    return build_encounter(data, file, errors, house_rules, allows_one_side=is_party)


def loads(text: str, house_rules: str | PathLike[str] | None = None) -> Encounter:
    """Like `load`, for the encounter in `text`. Paths are relative to the working directory."""
    file = Path("the encounter")
    errors = ValidationErrors(file)
    data = parse_yaml(encode_utf8(dedent(text), file), file, errors)
    return build_encounter(data, file, errors, house_rules)


def encode_utf8(text: str, file: Path) -> bytes:
    """Encode `text`, or raise `BadInput` with the line of its first surrogate code point."""
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        line_number = len(LINE_BREAK_PATTERN.findall(text, 0, error.start)) + 1
        raise BadInput(
            f"{file}, line {line_number}: U+{ord(text[error.start]):04X} is a lone surrogate, "
            "which UTF-8 cannot encode; remove or retype the character"
        ) from None


def build_encounter(
    data: object,
    file: Path,
    errors: ValidationErrors,
    house_rules: str | PathLike[str] | None,
    allows_one_side: bool = False,
) -> Encounter:
    if not isinstance(data, LocatedDict):
        raise BadInput(
            f"{file} is not an encounter: expected the fields 'rules', 'heroes' and 'monsters'"
        )
    if "day" in data and "rules" not in data:
        raise BadInput(f"{file} is a day, not an encounter; give it to 'fracas day'")
    data, pictures, bestiary_files = resolve_external_files(data, file, errors)
    encounter = Encounter(data, errors, read_house_rules(house_rules), pictures, allows_one_side)
    encounter.bestiary_files = bestiary_files
    return encounter


def resolve_external_files(
    data: LocatedDict, file: Path, errors: ValidationErrors
) -> tuple[LocatedDict, FightPictures, list[Path]]:
    """Return `data` with all referenced files merged in, the pictures, and the bestiary paths."""
    game = resolve_game(data, errors)
    bestiary_names = [name for name in ensure_list(data.get("bestiary")) if isinstance(name, str)]
    bestiary = Bestiary([resolve_relative_path(file, name) for name in bestiary_names], errors)
    for bestiary_file in list(bestiary.files):
        try:
            bestiary.load_index(bestiary_file)
        except BadInput as error:
            errors.add_field_error(data.locations["bestiary"], "bestiary", str(error))
            bestiary.files.remove(bestiary_file)
    bestiary_files = [bestiary_file.absolute() for bestiary_file in bestiary.files]
    bestiary.files += game.list_bestiary_files()
    merge_party_file(data, file, errors)
    data = bestiary.expand_references(data)
    replace_original_hero_names(data, game)
    pictures = FightPictures(merge_map_file(data, file, errors))
    errors.warnings += load_token_pictures(data, file.parent, pictures)
    return data, pictures, bestiary_files


def merge_party_file(data: LocatedDict, file: Path, errors: ValidationErrors) -> None:
    """Prepend the party file's heroes to `data`, with the overrides that `data` lists for them."""
    if (party := read_party(data, file, errors)) is None:
        return
    if party.fields is not None and "table" in party.fields and "table" not in data:
        data.set_located_value("table", party.fields["table"], party.fields.locations["table"])
    location = data.locations["party"]
    entries = list_located_sheets(data.get("heroes"), location)
    data.set_located_value("heroes", party.merge_encounter_heroes(entries, errors), location)


def is_map_file_name(raw_map: object) -> bool:
    """Return whether `raw_map` is a file name rather than rows of squares."""
    return isinstance(raw_map, str) and bool(MAP_FILE_NAME_PATTERN.fullmatch(raw_map.strip()))


def read_map_file(path: Path) -> tuple[MapFileData, bytes]:
    """Return the data and the image of the picture or Universal VTT file at `path`."""
    from fracas.encounters.vtt import read_vtt_file

    if has_picture_suffix(path.name):
        picture_size, content = read_map_picture(path)
        return MapFileData(picture_size=picture_size), content
    return read_vtt_file(path)


def merge_map_file(data: LocatedDict, file: Path, errors: ValidationErrors) -> bytes:
    """Add the walls and doors of the map file, if any, to `data`, and return its image."""
    raw_map, location = data.get("map"), data.locations.get("map", data.location)
    if is_map_file_name(raw_map):
        data["map"] = LocatedDict(location)
        data["map"].set_located_value("file", raw_map, location)
    raw_map = data.get("map")
    if not isinstance(raw_map, LocatedDict):
        return b""
    if raw_map.pop("tracing", None) is not None:
        errors.add_error(raw_map.locations["tracing"], "unknown field 'tracing'")
    if not isinstance(raw_map.get("file"), str):
        return b""
    try:
        geometry, map_image = read_map_file(resolve_relative_path(file, raw_map["file"].strip()))
    except BadInput as error:
        errors.add_field_error(raw_map.locations["file"], "map", str(error))
        errors.raise_collected_errors()
    raw_map.set_located_value("tracing", geometry.model_dump(exclude_none=True), location)
    return map_image
