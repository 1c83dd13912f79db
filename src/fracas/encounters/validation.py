"""Validates sheet data against its models and vocabulary, and formats the error messages."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from fracas.contract.game import Game
from fracas.encounters.source_locations import (
    ErrorDetails,
    SourceLocation,
    ValidationErrors,
    get_location,
)
from fracas.errors import BadInput
from fracas.sheets import fields
from fracas.sheets.fields import Sheet, UnknownFieldMarker
from fracas.sheets.vocabulary import SheetVocabulary

SheetT = TypeVar("SheetT", bound=Sheet)


def validate_sheet(
    model: type[SheetT],
    data: Any,
    vocabulary: SheetVocabulary | None,
    errors: ValidationErrors,
    default_location: SourceLocation | None,
) -> SheetT | None:
    try:
        return model.model_validate(data, context=vocabulary)
    except ValidationError as validation_error:
        error_details = validation_error.errors(include_url=False)
    # Report a misspelled required field once, as unknown, and not also as missing.
    misspellings = {
        (error["loc"][:-1], error["input"].hint)
        for error in error_details
        if is_unknown_field_error(error)
    }
    for error in error_details:
        path = error["loc"]
        if (
            error["type"] == "missing"
            and (path[:-1], f"; did you mean '{path[-1]}'?") in misspellings
        ):
            continue
        # pydantic also reports a list with invalid items as too short.
        if error["type"] != "too_short":
            location = get_location(data, path) or default_location
            errors.add_error(location, *describe_validation_error(error))
    return None


def validate_sheet_or_raise(model: type[SheetT], data: Any, vocabulary: SheetVocabulary) -> SheetT:
    """Validate `data` that has no source location, such as command input, or raise `BadInput`."""
    errors = ValidationErrors()
    sheet = validate_sheet(model, data, vocabulary, errors, default_location=None)
    if sheet is None:
        raise BadInput("; ".join(message for _, message in errors.entries))
    return sheet


def is_unknown_field_error(error: Mapping[str, Any]) -> bool:
    return isinstance(error["input"], UnknownFieldMarker)


def format_validation_error(error: Mapping[str, Any]) -> str:
    return describe_validation_error(error)[0]


def describe_validation_error(error: Mapping[str, Any]) -> tuple[str, ErrorDetails]:
    """Return the message for a pydantic `error`, and its parts."""
    field_names = [
        segment for segment in error["loc"] if isinstance(segment, str) and segment != "[key]"
    ]
    field = field_names[-1][:60] if field_names else ""
    if is_unknown_field_error(error):
        message = f"unknown field {field!r}{error['input'].hint}"
        return message, ErrorDetails(reason=message)
    if error["type"] == "missing":
        return f"'{field}' is missing", ErrorDetails(field, "this field is required")
    if error["type"] == "value_error":
        message = str(error["ctx"]["error"])
    elif error["type"] == "dict_type":
        message = "expected fields such as '{name: value}' here"
    else:
        message = error["msg"]
    return f"{field}: {message}" if field else message, ErrorDetails(field, message)


def build_vocabulary(game: Game, data: Mapping[str, Any], names: list[str]) -> SheetVocabulary:
    """Build the vocabulary from unvalidated `data`, so that one error does not mask others."""
    custom_damage_types = [
        damage_type
        for damage_type in fields.split_keywords(data.get("damage_types"))
        if isinstance(damage_type, str)
    ]
    vocabulary = SheetVocabulary(
        stats=game.stats,
        skills=game.skills,
        damage_types=[*game.damage_types, *map(fields.normalize_keyword, custom_damage_types)],
        conditions=list(game.conditions),
        states=[*game.conditions, "bloodied", *game.derived_conditions],
        names=names,
        attack_sheet=game.attack_sheet,
        monster_sheet=game.monster_sheet,
        mechanics=game.mechanics,
        effect_fields=game.effect_fields,
    )
    return vocabulary.extend_with_declared_names(data)
