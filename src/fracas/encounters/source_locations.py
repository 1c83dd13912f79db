"""Containers that record each value's source location, and a collector of validation errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fracas.errors import BadInput

MAX_REPORTED_ERROR_COUNT = 100
# Validation stops after this many errors, because each one runs a search for a suggestion.
MAX_ERROR_COUNT = 2000


@dataclass(frozen=True)
class SourceLocation:
    file: Path
    line: int


class LocatedDict(dict[str, Any]):
    def __init__(self, location: SourceLocation) -> None:
        self.location = location
        self.locations: dict[str, SourceLocation] = {}
        # The inherited values that this mapping's own fields override.
        self.overridden_values: dict[str, Any] = {}

    def set_located_value(self, key: str, value: Any, location: SourceLocation) -> None:
        self[key] = value
        self.locations[key] = location

    def merge_defaults(self, defaults: "LocatedDict") -> None:
        for key, value in defaults.items():
            if key not in self:
                self.set_located_value(key, value, defaults.locations[key])
            else:
                self.overridden_values.setdefault(key, value)


class LocatedList(list[Any]):
    def __init__(self, location: SourceLocation) -> None:
        self.location = location
        self.locations: list[SourceLocation] = []


def get_location(data: Any, path: Sequence[str | int]) -> SourceLocation | None:
    """Return the location of the deepest value along `path` that exists in `data`."""
    location: SourceLocation | None = getattr(data, "location", None)
    for segment in path:
        if isinstance(data, LocatedList) and isinstance(segment, int) and segment < len(data):
            location, data = data.locations[segment], data[segment]
        elif isinstance(data, LocatedDict) and segment in data:
            location, data = data.locations[str(segment)], data[str(segment)]
    return location


@dataclass(frozen=True)
class ErrorDetails:
    """The parts of an error message, for a caller that displays it beside a field."""

    field: str = ""
    # The message without the name of the field.
    reason: str = ""
    is_missing_side: bool = False


class ValidationErrors:
    """Collects errors without duplicates, so that all of them are reported together."""

    def __init__(self, file: Path | None = None) -> None:
        self.file = file
        self.entries: dict[tuple[SourceLocation | None, str], ErrorDetails] = {}
        self.warnings: list[str] = []
        # The last exception that `raise_collected_errors` raised.
        self.summary_error: BadInput | None = None

    def add_error(
        self, location: SourceLocation | None, message: str, details: ErrorDetails | None = None
    ) -> None:
        self.entries[location, message] = details or ErrorDetails(reason=message)

    def add_field_error(self, location: SourceLocation | None, field: str, reason: str) -> None:
        self.add_error(location, f"{field}: {reason}", ErrorDetails(field, reason))

    def raise_collected_errors(self) -> None:
        if not self.entries:
            return
        sorted_entries = sorted(self.entries, key=lambda entry: entry[0].line if entry[0] else 0)
        lines = [
            self.format_located_message(*entry)
            for entry in sorted_entries[:MAX_REPORTED_ERROR_COUNT]
        ]
        if len(sorted_entries) > len(lines):
            lines.append(f"and {len(sorted_entries) - len(lines)} more")
        count_text = "1 error" if len(sorted_entries) == 1 else f"{len(sorted_entries)} errors"
        heading = f"{self.file or 'the encounter'} has {count_text}:"
        self.summary_error = BadInput("\n  ".join([heading, *lines]))
        raise self.summary_error

    def format_located_message(self, location: SourceLocation | None, message: str) -> str:
        if location is None:
            return message
        file_prefix = "" if location.file == self.file else f"{location.file}, "
        return f"{file_prefix}line {location.line}: {message}"
