"""Reads the type, parser and shorthand expanders of a sheet field from its annotation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BeforeValidator, PlainValidator
from pydantic.fields import FieldInfo

from fracas.sheets.fields import Sheet


@dataclass(frozen=True)
class FieldType:
    """The type of a field, without its `Annotated` and optional wrappers."""

    type: Any
    parser: Any
    # Validators that expand shorthand, such as a single item for a list.
    expanders: Sequence[Any]


def unwrap_annotation(annotation: Any, metadata: Sequence[Any] = ()) -> FieldType:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return unwrap_annotation(arguments[0], [*arguments[1:], *metadata])
    if origin in (Union, UnionType):
        return unwrap_annotation(
            next(argument for argument in arguments if argument is not type(None)), metadata
        )
    parser = next(
        (validator.func for validator in metadata if isinstance(validator, PlainValidator)), None
    )
    # pydantic runs before-validators in reverse order.
    expanders = [
        validator.func for validator in reversed(metadata) if isinstance(validator, BeforeValidator)
    ]
    return FieldType(annotation, parser, expanders)


def iter_field_types(model: type[Sheet]) -> Iterator[tuple[str, FieldInfo, FieldType]]:
    model.model_rebuild()
    for name, field in model.model_fields.items():
        yield field.alias or name, field, unwrap_annotation(field.annotation, field.metadata)
