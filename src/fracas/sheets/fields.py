"""The base sheet model, and the field types and parsers for hand-written values."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from fracas.dice.expression import DiceExpression
from fracas.dice.notation import parse_dice
from fracas.engine.formula import Constant, Formula
from fracas.engine.introspection import get_renamed_attributes
from fracas.errors import Refusal, format_suggestion
from fracas.sheets.formula_parser import FormulaError, FormulaParser, convert_to_dice
from fracas.sheets.formula_scope import CURRENT_SCOPE
from fracas.sheets.vocabulary import SheetVocabulary, normalize_keyword_text
from fracas.unicode_normalization import normalize_unicode

T = TypeVar("T")

MAX_NUMBER = 1_000_000
MAX_DISTANCE = 100_000
MAX_NAME_LENGTH = 80
MAX_LIST_LENGTH = 1000
DISTANCE_UNIT_PATTERN = r"ft\.?|feet|m|spaces?"
INTEGRAL_FLOAT_PATTERN = re.compile(r"([0-9]+)\.0{1,2}")
# The field types that `Sheet.copy_fields_to` copies, apart from tuples of strings.
COPIED_TYPES = (int, str, bool, DiceExpression)
TRUE_KEYWORDS = ("true", "yes", "y", "on")
FALSE_KEYWORDS = ("false", "no", "n", "off")
FULL_STAT_NAMES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "wil": "will",
    "cha": "charisma",
}


@dataclass(frozen=True)
class UnknownFieldMarker:
    """Replaces the value of an unknown field, to pass a spelling suggestion to its error."""

    hint: str


class Sheet(BaseModel):
    """An immutable model of hand-written fields. It rejects unknown ones and ignores null ones."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, arbitrary_types_allowed=True, defer_build=True
    )

    @classmethod
    @cache
    def list_field_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    @cache
    def get_field_name_set(cls) -> frozenset[str]:
        return frozenset(cls.list_field_names())

    @model_validator(mode="before")
    @classmethod
    def preprocess_raw_fields(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            raise ValueError(f"expected fields such as '{cls.list_field_names()[0]}: ...' here")
        validate_list_length(data)
        known_names = cls.get_field_name_set()
        return {
            key: value
            if key in known_names
            else UnknownFieldMarker(format_suggestion(key, cls.list_field_names()))
            for key, value in data.items()
            if value is not None or key not in known_names
        }

    def copy_with_defaults(self, defaults: Mapping[str, Any]) -> Self:
        """Return a copy with the value from `defaults` for each field that is not set."""
        missing = {name: defaults[name] for name in defaults if name not in self.model_fields_set}
        return self.model_copy(update=missing)

    def copy_fields_to(self, instance: object) -> None:
        """Copy each field to the attribute of `instance` with the same name and type, if any."""
        target_class: type = type(instance)
        renamed_attributes = get_renamed_attributes(target_class)
        for field_name, value in self.__dict__.items():
            if value is None:
                continue
            name = renamed_attributes.get(field_name, field_name)
            current_value, value_type = getattr(instance, name, self), type(value)
            if current_value is None:
                is_compatible = isinstance(value, DiceExpression)
            elif value_type is tuple:
                is_tuple = type(current_value) is tuple
                is_compatible = is_tuple and (
                    not value or all(isinstance(item, str) for item in value)
                )
            else:
                is_compatible = value_type is type(current_value) and value_type in COPIED_TYPES
            if is_compatible:
                setattr(instance, name, value)


def get_vocabulary(info: ValidationInfo) -> SheetVocabulary:
    assert isinstance(info.context, SheetVocabulary)
    return info.context


def parse_text(value: Any) -> str:
    if type(value) is str:
        return value.strip()
    if isinstance(value, Mapping | list | tuple) or value is None:
        raise ValueError("expected one value here, not a list or a set of fields")
    return str(value).strip()


def normalize_keyword(value: Any) -> str:
    """Return `value` as a keyword, with case and whitespace normalized."""
    return normalize_keyword_text(parse_text(value))


def parse_name(value: Any) -> str:
    normalized = " ".join(normalize_unicode("NFC", parse_text(value)).split())
    if not 0 < len(normalized) <= MAX_NAME_LENGTH:
        raise ValueError(
            f"a name must have from 1 to {MAX_NAME_LENGTH} characters, got {len(normalized)}"
        )
    if not normalized.isprintable() and {"Cc", "Cs"} & set(map(unicodedata.category, normalized)):
        raise ValueError(f"a name cannot contain control characters, got {normalized!r}")
    return normalized


def parse_free_text(value: Any) -> str:
    """Return `value` as text, without the control characters that a terminal would interpret."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", parse_text(value))


def parse_formula_if_any(text: str) -> Formula | None:
    """Return `text` as a formula, or None if it names nothing that a formula can."""
    scope = CURRENT_SCOPE.get()
    if scope is None:
        return None
    parser = FormulaParser(text, scope)
    try:
        formula = parser.parse_formula()
    except FormulaError as error:
        if error.is_formula:
            raise
        return None
    return formula if parser.has_known_name or "(" in text else None


def parse_integer(
    value: Any, minimum: int = 0, maximum: int = MAX_NUMBER, unit_pattern: str = ""
) -> int:
    if type(value) is int and minimum <= value <= maximum:
        return value
    raw_text = parse_text(value)
    normalized = normalize_unicode("NFKC", raw_text).replace("−", "-").replace("–", "-")
    match = re.fullmatch(
        rf"([+-]?) *([0-9]{{1,12}})(?:\.0{{1,2}})? *(?:{unit_pattern})?", normalized, re.I
    )
    if match is not None:
        result = int(match[1] + match[2])
    else:
        formula = parse_formula_if_any(raw_text)
        if formula is None:
            raise ValueError(f"'{raw_text[:40]}' is not an integer")
        if not isinstance(formula, Constant):
            raise ValueError(
                f"'{raw_text[:40]}' has dice or changes during a fight, but this field needs a "
                "fixed number, such as 2*LVL"
            )
        # A low stat gives the least value that the field allows, not an error.
        result = max(minimum, formula.value)
    if not minimum <= result <= maximum:
        raise ValueError(f"{result} is out of range; give a number from {minimum} to {maximum}")
    return result


@dataclass(frozen=True)
class IntegerRangeValidator:
    """Like the choice validators, this is an object so that forms can inspect its limits."""

    minimum: int
    maximum: int
    unit_pattern: str

    def __call__(self, value: Any) -> int:
        return parse_integer(value, self.minimum, self.maximum, self.unit_pattern)


def create_range_validator(
    minimum: int, maximum: int = MAX_NUMBER, unit_pattern: str = ""
) -> PlainValidator:
    return PlainValidator(IntegerRangeValidator(minimum, maximum, unit_pattern))


def parse_boolean(value: Any) -> bool:
    if type(value) is bool:
        return value
    keyword = normalize_keyword(value)
    if keyword not in TRUE_KEYWORDS + FALSE_KEYWORDS:
        raise ValueError(f"expected true or false, got '{keyword[:40]}'")
    return keyword in TRUE_KEYWORDS


def parse_variable_dice_field(value: Any) -> DiceExpression:
    """Parse dice notation, or a formula that may have terms that depend on the fight."""
    text = parse_text(value)
    integral_match = INTEGRAL_FLOAT_PATTERN.fullmatch(text)
    try:
        # Parentheses come from formulas, whose sums must be flattened to stay plain dice.
        formula = parse_formula_if_any(text) if text.startswith("(") else None
        if formula is None:
            return parse_dice(integral_match[1] if integral_match else text, allow_comments=False)
    except (Refusal, FormulaError) as error:
        formula = parse_formula_if_any(text)
        if formula is None:
            raise ValueError(str(error)) from None
    try:
        return convert_to_dice(formula, text)
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None


def parse_dice_field(value: Any) -> DiceExpression:
    dice = parse_variable_dice_field(value)
    if dice.variable_term is not None:
        raise ValueError(
            f"'{parse_text(value)[:40]}' changes during a fight, which this field cannot"
        )
    return dice


def raise_failed_checks(checks: Mapping[str, object]) -> None:
    """Raise one `ValueError` with each message in `checks` whose value is true."""
    if errors := [message for message, has_failed in checks.items() if has_failed]:
        raise ValueError("; ".join(errors))


def parse_choice(value: Any, choices: Collection[str], label: str) -> str:
    keyword = normalize_keyword(value)
    if keyword not in choices:
        raise ValueError(f"unknown {label} '{keyword[:40]}'{format_suggestion(keyword, choices)}")
    return keyword


@dataclass(frozen=True)
class ChoiceValidator:
    label: str
    choices: tuple[str, ...]

    def __call__(self, value: Any) -> str:
        return parse_choice(value, self.choices, self.label)


def create_choice_validator(label: str, *choices: str) -> PlainValidator:
    return PlainValidator(ChoiceValidator(label, choices))


@dataclass(frozen=True)
class VocabularyValidator:
    label: str
    get_choices: Callable[[SheetVocabulary], Collection[str]]

    def __call__(self, value: Any, info: ValidationInfo) -> str:
        choices = self.get_choices(get_vocabulary(info))
        scope = CURRENT_SCOPE.get()
        if scope is not None and normalize_keyword(value) not in choices:
            choices = self.get_choices(scope.vocabulary)
        if self.label == "stat":
            return parse_stat(value, choices)
        return parse_choice(value, choices, self.label)


def create_vocabulary_validator(
    label: str, get_choices: Callable[[SheetVocabulary], Collection[str]]
) -> PlainValidator:
    return PlainValidator(VocabularyValidator(label, get_choices))


def parse_stat(value: Any, choices: Collection[str]) -> str:
    """Parse a stat or skill. A stat may be given by its full name, such as 'Dexterity'."""
    keyword = normalize_keyword(value)
    if keyword in FULL_STAT_NAMES.values() and keyword not in choices:
        keyword = keyword[:3]
    return parse_choice(keyword, choices, "stat")


def validate_list_length(entries: Any) -> Any:
    if len(entries) > MAX_LIST_LENGTH:
        raise ValueError(f"expected at most {MAX_LIST_LENGTH:,} entries, got {len(entries):,}")
    return entries


def ensure_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def split_keywords(value: Any) -> Any:
    """Return `value` as a list, splitting a string at commas."""
    return value.split(",") if isinstance(value, str) else ensure_list(value)


Name = Annotated[str, PlainValidator(parse_name)]
FreeText = Annotated[str, PlainValidator(parse_free_text)]
Flag = Annotated[bool, PlainValidator(parse_boolean)]
Amount = Annotated[int, create_range_validator(0)]
# A small count: an integer from 0 to 100.
Few = Annotated[int, create_range_validator(0, 100)]
# A signed modifier: an integer from -1000 to 1000.
Bonus = Annotated[int, create_range_validator(-1000, 1000)]
Distance = Annotated[int, create_range_validator(0, MAX_DISTANCE, DISTANCE_UNIT_PATTERN)]
DiceText = Annotated[DiceExpression, PlainValidator(parse_dice_field)]
# Dice that may have a term such as `wounds` or `spent d8`.
VariableDiceText = Annotated[DiceExpression, PlainValidator(parse_variable_dice_field)]
# The name of one of the game's stats, such as "dex".
Stat = Annotated[str, create_vocabulary_validator("stat", lambda vocabulary: vocabulary.stats)]
Skill = Annotated[str, create_vocabulary_validator("skill", lambda vocabulary: vocabulary.skills)]
DamageType = Annotated[
    str, create_vocabulary_validator("damage type", lambda vocabulary: vocabulary.damage_types)
]
Condition = Annotated[
    str, create_vocabulary_validator("condition", lambda vocabulary: vocabulary.conditions)
]
State = Annotated[
    str, create_vocabulary_validator("condition", lambda vocabulary: vocabulary.states)
]
# `Many[T]` is a list of T, stored as a tuple. A single value is accepted as a list of one.
Many = Annotated[tuple[T, ...], BeforeValidator(validate_list_length), BeforeValidator(ensure_list)]
# Like `Many`, but a string is also split at commas.
KeywordList = Annotated[
    tuple[T, ...], BeforeValidator(validate_list_length), BeforeValidator(split_keywords)
]
Tags = KeywordList[
    Annotated[str, PlainValidator(lambda value: normalize_keyword(parse_name(value)))]
]
DamageTypes = KeywordList[
    Annotated[
        str,
        create_vocabulary_validator(
            "damage type", lambda vocabulary: [*vocabulary.damage_types, "all"]
        ),
    ]
]
Immunities = KeywordList[
    Annotated[
        str,
        create_vocabulary_validator(
            "damage type or condition",
            lambda vocabulary: [*vocabulary.damage_types, "all", *vocabulary.states],
        ),
    ]
]
