"""Resolves `use:`, which bases a sheet on a bestiary entry or on another file."""

from pathlib import Path
from typing import Any

from fracas.encounters.bestiary_index import MAX_BESTIARY_BYTES, BestiaryIndex
from fracas.encounters.source_locations import (
    LocatedDict,
    LocatedList,
    SourceLocation,
    ValidationErrors,
)
from fracas.encounters.yaml_reader import MAX_VALUE_COUNT, compute_value_weight, read_limited_bytes
from fracas.errors import BadInput, format_suggestion

SHEET_FILE_SUFFIXES = (".yaml", ".yml", ".json")
MAX_EXPANSION_DEPTH = 60


class Bestiary:
    """The sheets that `use` can name. The encounter's files take precedence over the game's."""

    def __init__(self, files: list[Path], errors: ValidationErrors) -> None:
        self.files = files
        self.errors = errors
        self.indexes_by_file: dict[Path, BestiaryIndex] = {}
        self.value_count = 0

    def load_index(self, file: Path) -> BestiaryIndex:
        if file not in self.indexes_by_file:
            self.indexes_by_file[file] = BestiaryIndex(
                read_limited_bytes(file, MAX_BESTIARY_BYTES), file, self.errors
            )
        return self.indexes_by_file[file]

    def expand_references(self, data: Any, depth: int = 0) -> Any:
        """Return a copy of `data` in which every `use` is merged with the sheet that it names."""
        self.value_count += compute_value_weight(data)
        if depth > MAX_EXPANSION_DEPTH:
            raise BadInput(
                f"'use' references are circular, or nested more than {MAX_EXPANSION_DEPTH} deep"
            )
        if self.value_count > MAX_VALUE_COUNT:
            raise BadInput(
                f"with every 'use' expanded, the encounter has over {MAX_VALUE_COUNT:,} values"
            )
        if isinstance(data, LocatedList):
            items = LocatedList(data.location)
            items.extend(self.expand_references(item, depth + 1) for item in data)
            items.locations = data.locations
            return items
        if not isinstance(data, LocatedDict):
            return data
        fields = LocatedDict(data.location)
        fields.overridden_values = dict(data.overridden_values)
        for key, value in data.items():
            fields.set_located_value(
                key, self.expand_references(value, depth + 1), data.locations[key]
            )
        if isinstance(data.get("use"), str):
            try:
                base_sheet = self.resolve_reference(
                    data["use"].strip(), data.get("name"), data.locations["use"]
                )
            except BadInput as error:
                self.errors.add_field_error(data.locations["use"], "use", str(error))
                fields.setdefault("name", "?")
                fields.locations.setdefault("name", data.location)
            else:
                base_fields = self.expand_references(base_sheet, depth + 1)
                if "name" in data:
                    # A sheet with its own name is another creature.
                    base_fields.pop("id", None)
                fields.merge_defaults(base_fields)
        return fields

    def resolve_reference(self, reference: str, name: Any, location: SourceLocation) -> LocatedDict:
        if reference.casefold().endswith(SHEET_FILE_SUFFIXES):
            index = self.load_index(resolve_relative_path(location.file, reference))
            names = index.list_sheet_names()
            if (sheet := index.find_sheet(names[0] if len(names) == 1 else str(name))) is None:
                hint = format_suggestion(str(name), names)
                raise BadInput(
                    f"{reference} has {len(names)} sheets, so 'name' must select one{hint}"
                )
            return sheet
        # A bestiary entry can `use` another entry of the same file.
        is_in_bestiary = location.file in self.indexes_by_file
        files = [location.file, *self.files] if is_in_bestiary else self.files
        return self.find_sheet_by_name(reference, files)

    def is_hero_sheet(self, sheet: LocatedDict) -> bool:
        # Only a hero can have `features`, so they identify one in a plain list of sheets.
        return "features" in sheet or any(
            sheet is hero for index in self.indexes_by_file.values() for hero in index.heroes
        )

    def find_sheet_by_name(self, sheet_name: str, files: list[Path]) -> LocatedDict:
        for file in files:
            if (sheet := self.load_index(file).find_sheet(sheet_name)) is not None:
                return sheet
        known_names = [name for file in files for name in self.load_index(file).list_sheet_names()]
        raise BadInput(
            f"no bestiary has '{sheet_name[:80]}'{format_suggestion(sheet_name, known_names)}"
        )


def resolve_relative_path(base_file: Path, relative_path: str) -> Path:
    if "\0" in relative_path:
        raise BadInput(f"a file name cannot contain control characters, got {relative_path[:80]!r}")
    return base_file.parent / relative_path.replace("\\", "/")
