"""Shows the fields for which a game has no phrase, so that a description never omits a rule."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from fracas.sheets.fields import Sheet


def format_field_value(value: Any) -> str:
    """Return the validated or unvalidated `value` of any field as plain text."""
    if isinstance(value, Sheet):
        value = {name: getattr(value, name) for name in list_changed_fields(value)}
    if isinstance(value, Mapping):
        return ", ".join(
            f"{format_field_value(key).replace('_', ' ')} {format_field_value(element)}"
            for key, element in value.items()
        )
    if isinstance(value, list | tuple):
        return ", ".join(map(format_field_value, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(getattr(value, "text", None) or getattr(value, "name", value))


def list_changed_fields(sheet: Sheet) -> list[str]:
    """Return the attribute names of the fields whose value is not the default."""
    return [
        name
        for name, field in type(sheet).model_fields.items()
        if name in sheet.model_fields_set and getattr(sheet, name) != field.default
    ]


def list_unlisted_field_texts(sheet: Sheet, described_fields: Collection[str]) -> list[str]:
    texts = []
    for name in (name for name in list_changed_fields(sheet) if name not in described_fields):
        label, value = name.replace("_", " "), getattr(sheet, name)
        texts.append(label if value is True else f"{label}: {format_field_value(value)}")
    return texts
