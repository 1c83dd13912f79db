"""Edits a YAML or JSON document in place, so that untouched text stays as written."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from fracas.encounters.data_diff import merge_changes_into_source
from fracas.encounters.source_locations import ValidationErrors
from fracas.encounters.text_decoding import decode_text, encode_like_original
from fracas.encounters.yaml_nodes import wrap_ordered_field
from fracas.encounters.yaml_reader import MAX_NESTING_DEPTH, normalize_field_name, parse_yaml
from fracas.encounters.yaml_splicer import YamlSplicer
from fracas.errors import BadInput


class DocumentEditError(BadInput):
    """The document uses syntax that cannot be edited in place."""


def build_edited_document(
    original: bytes, data: Any, file_name: str, normalize: Callable[[Any], Any] | None = None
) -> bytes:
    """Return the document `original`, edited so that it parses as `data`.

    If `data` was derived from `normalize(parsed original)`, pass that function: unchanged values
    then keep their shorthand, and the result equals `data` after normalization.
    Raises `BadInput` if `original` is invalid, and `DocumentEditError` if it cannot be edited.
    """
    file = Path(file_name)
    source_data = parse_canonical_document(original, file)
    data = canonicalize_value(data)
    if normalize:
        data = restore_shorthand(source_data, data, normalize)
    if data == source_data:
        return original
    text, _ = decode_text(original)
    # A literal scalar at the end of the file changes its value when a line break follows it.
    for adds_final_newline in (False, True):
        edited_text = YamlSplicer(text, file, adds_final_newline).render_document(data)
        content = encode_like_original(edited_text, original)
        with suppress(BadInput):
            if parse_canonical_document(content, file) == data:
                return content
    raise DocumentEditError(f"cannot edit {file_name} in place: the result would read differently")


def parse_canonical_document(content: bytes, file: Path) -> Any:
    errors = ValidationErrors(file)
    data = parse_yaml(content, file, errors)
    errors.raise_collected_errors()
    return canonicalize_value(data)


def canonicalize_value(value: Any) -> Any:
    """Return `value` as `parse_yaml` would read it, with strings for numbers and booleans."""
    if isinstance(value, dict):
        fields = {}
        for key, child in value.items():
            if (name := normalize_field_name(str(key))) in fields:
                raise BadInput(f"duplicate field '{name}'")
            fields[name] = wrap_ordered_field(name, canonicalize_value(child))
        return fields
    if isinstance(value, list | tuple):
        return [canonicalize_value(item) for item in value if item is not None]
    return value if value is None or isinstance(value, str) else json.dumps(value)


def restore_shorthand(source_data: Any, data: Any, normalize: Callable[[Any], Any]) -> Any:
    """Return the equivalent of `data` that is closest to `source_data`."""

    def normalize_to_fixed_point(value: Any) -> Any:
        # One pass can expose nested shorthand that it does not expand.
        for _ in range(MAX_NESTING_DEPTH):
            value, previous_value = canonicalize_value(normalize(value)), value
            if value == previous_value:
                break
        return value

    with suppress(BadInput):
        expected_data = normalize_to_fixed_point(data)
        merged_data = merge_changes_into_source(
            source_data, normalize_to_fixed_point(source_data), expected_data
        )
        if normalize_to_fixed_point(merged_data) == expected_data:
            return canonicalize_value(merged_data)
    return data
