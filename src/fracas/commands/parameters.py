"""`Parameter`, the declaration of one argument of a verb, and its scalar types."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import MISSING, dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeVar

from typing_extensions import dataclass_transform

from fracas.commands.command import Command
from fracas.errors import BadInput, format_suggestion
from fracas.name_matching import extract_quoted_text, resolve_name
from fracas.sheets import fields
from fracas.sheets.fields import FULL_STAT_NAMES

T = TypeVar("T")

MAX_TEXT_LENGTH = 1000
JSON_TYPE_NAMES = {
    str: "a string",
    int: "an integer",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class ParameterOption(NamedTuple):
    """A suggested value of a parameter, as an action holds it and as text shows it."""

    json: Any
    text: str


class CustomName(str):
    """A name that is not among the choices. Its JSON value is {"custom": name}."""


def require_type(value: Any, expected_type: type[T]) -> T:
    if type(value) is not expected_type:
        raise BadInput(f"expected {JSON_TYPE_NAMES[expected_type]}, got {value!r:.40}")
    return value


def normalize_text(value: Any) -> str:
    text = require_type(value, str)
    if len(text) > MAX_TEXT_LENGTH:
        raise BadInput(f"expected at most {MAX_TEXT_LENGTH} characters, got {len(text)}")
    return " ".join(fields.parse_free_text(text).split())


def get_custom_text(value: Any) -> str | None:
    """Return the text of the JSON value {"custom": text}, or None for any other value."""
    is_custom = isinstance(value, dict) and list(value) == ["custom"]
    return normalize_text(value["custom"]) if is_custom else None


def parse_custom_name(command: Command, value: Any) -> CustomName | None:
    """Return the name in the JSON value {"custom": name}, or None for any other value."""
    text = get_custom_text(value)
    return None if text is None else CustomName(command.call_field_parser(fields.parse_name, text))


def initialize_parameter(self: Any, name: str, **options: Any) -> None:
    """Set every field on the instance, where a default that is a function does not bind."""
    defaults = {option.name: option.default for option in dataclasses.fields(self)}
    values = defaults | options | {"name": name}
    for key, value in values.items():
        if key not in defaults or value is MISSING:
            problem = "requires the" if value is MISSING else "has no"
            raise TypeError(f"{type(self).__name__} {problem} option '{key}'")
    vars(self).update(values)


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
def define_parameter_class(cls: type[T]) -> type[T]:
    """Make `cls` a dataclass with a shared initializer: generated methods slow every start-up."""
    setattr(cls, "__init__", initialize_parameter)  # noqa: B010
    # Without a docstring, `dataclass` derives one from the signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    return dataclass(init=False, kw_only=True, eq=False, repr=False)(cls)


@define_parameter_class
class Parameter:
    """An argument has three forms: text, the JSON value in an action, and a typed value.

    `parse_argument` converts text to JSON, `validate_argument` converts JSON to the typed value,
    and `format_argument` converts that to text, for display only.
    """

    # The form control. See `live.commands.forms`.
    control: ClassVar[str] = "text"
    # If False, the keyword is the whole clause.
    takes_text: ClassVar[bool] = True
    # If True, text may have several of its keywords, and `parse_argument` gets one on each line.
    is_repeatable: ClassVar[bool] = False

    name: str = field(kw_only=False)
    # The words that introduce it in text. Without them it is positional.
    keyword: str = ""
    aliases: tuple[str, ...] = ()
    # Its symbol in the usage line, and its label and hint in a form. `name` gives the defaults.
    placeholder: str = ""
    label: str = ""
    hint: str = ""
    is_optional: bool = False
    # Although optional, it has no brackets in the usage line.
    is_prominent: bool = False
    # The typed value if it is omitted.
    default: Any = None
    # The parameter that this one is an alternative to. They share a position in text.
    replaces: str = ""
    requires: tuple[str, ...] = ()
    # If False, it is accepted but not advertised: no usage line or form has it.
    is_listed: bool = True
    # Whether forms and random play offer it in this situation.
    is_offered: Callable[[Any], bool] = lambda command: True
    # Values for random play, as text.
    samples: Sequence[str] = ()

    def get_label(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

    def get_placeholder(self) -> str:
        return self.placeholder or self.name.upper()

    def format_usage(self) -> str:
        return f"{self.keyword} {self.get_placeholder()}".strip()

    def list_keywords(self, command: Command) -> list[str]:
        return [self.keyword, *self.aliases] if self.keyword else []

    def list_options(self, command: Command) -> list[ParameterOption]:
        """Return the suggestions for forms and completion, given the arguments so far."""
        return []

    def list_samples(self, command: Command) -> list[ParameterOption]:
        samples = [
            ParameterOption(self.parse_argument(command, text), text) for text in self.samples
        ]
        return samples or self.list_options(command)

    def extract_clauses(self, command: Command, text: str) -> tuple[Any, str]:
        """Remove clauses that may occur anywhere in `text`. Return (JSON value, remaining text)."""
        return None, text

    def matches_text(self, command: Command, text: str) -> bool:
        """Return whether `text` is meant for this parameter rather than the one it replaces."""
        return False

    def parse_argument(self, command: Command, text: str) -> Any:
        return text

    def validate_argument(self, command: Command, value: Any) -> Any:
        raise NotImplementedError

    def format_argument(self, command: Command, value: Any) -> str:
        return str(value)

    def format_clause(self, text: str) -> str:
        return f"{self.keyword} {text}".strip() if self.takes_text else text


@define_parameter_class
class TextParameter(Parameter):
    """Free text. `convert` is a sheet field parser that validates and normalizes it."""

    default: Any = ""
    convert: Callable[[str], Any] = str
    list_suggestions: Callable[[Any], Iterable[str]] = lambda command: ()

    def list_options(self, command: Command) -> list[ParameterOption]:
        return [
            ParameterOption(text, text) for text in dict.fromkeys(self.list_suggestions(command))
        ]

    def validate_argument(self, command: Command, value: Any) -> Any:
        text = normalize_text(value)
        return command.call_field_parser(self.convert, text) if text else None


@define_parameter_class
class NameParameter(TextParameter):
    """A name that the user chooses. Text may put it in quotes."""

    convert: Callable[[str], Any] = fields.parse_name

    def parse_argument(self, command: Command, text: str) -> Any:
        return extract_quoted_text(text) or text


@define_parameter_class
class FlagParameter(Parameter):
    control = "flag"
    takes_text = False

    is_optional: bool = True
    default: Any = False

    def format_usage(self) -> str:
        return self.keyword

    def get_label(self) -> str:
        return self.label or self.keyword.capitalize()

    def list_samples(self, command: Command) -> list[ParameterOption]:
        return [ParameterOption(True, self.keyword)]

    def parse_argument(self, command: Command, text: str) -> Any:
        return True

    def validate_argument(self, command: Command, value: Any) -> Any:
        return require_type(value, bool)

    def format_argument(self, command: Command, value: Any) -> str:
        return self.keyword


@define_parameter_class
class IntegerParameter(Parameter):
    control = "integer"

    placeholder: str = "N"
    samples: Sequence[str] = ("1", "2", "3", "12", "30")
    minimum: int = 0
    maximum: int = fields.MAX_NUMBER
    # Matches a unit that may follow the number in text.
    unit_pattern: str = ""

    def parse_argument(self, command: Command, text: str) -> Any:
        limits = self.minimum, self.maximum
        return command.call_field_parser(fields.parse_integer, text, *limits, self.unit_pattern)

    def validate_argument(self, command: Command, value: Any) -> Any:
        limits = self.minimum, self.maximum
        return command.call_field_parser(fields.parse_integer, require_type(value, int), *limits)


@define_parameter_class
class DistanceParameter(IntegerParameter):
    maximum: int = fields.MAX_DISTANCE
    unit_pattern: str = fields.DISTANCE_UNIT_PATTERN


@define_parameter_class
class DiceParameter(Parameter):
    """Dice notation, as a `DiceExpression`."""

    placeholder: str = "DICE"
    hint: str = "such as 2d6+1"
    samples: Sequence[str] = ("1", "3", "1d4", "2d6+1")

    def matches_text(self, command: Command, text: str) -> bool:
        return any(character.isdigit() for character in text)

    def parse_argument(self, command: Command, text: str) -> Any:
        return self.format_argument(command, self.validate_argument(command, text))

    def validate_argument(self, command: Command, value: Any) -> Any:
        return command.call_field_parser(fields.parse_dice_field, normalize_text(value))

    def format_argument(self, command: Command, value: Any) -> str:
        return str(value.text)


@define_parameter_class
class AmountParameter(IntegerParameter):
    """An integer, a sum such as "5+3", or dice. `roll_amount` evaluates it."""

    control = "amount"

    hint: str = "such as 8, 5+3 or 2d6"
    samples: Sequence[str] = ("1", "2", "3", "12", "30", "1d6")

    def parse_argument(self, command: Command, text: str) -> Any:
        amount = self.validate_argument(command, text)
        return amount if isinstance(amount, int) else amount.text

    def validate_argument(self, command: Command, value: Any) -> Any:
        if not isinstance(value, str):
            return super().validate_argument(command, value)
        text = normalize_text(value)
        if not re.search(r"(?i)d|[0-9] ?[-+*/]", text):
            return super().parse_argument(command, text)
        dice = command.call_field_parser(fields.parse_dice_field, text)
        return dice if dice.has_dice else super().validate_argument(command, dice.min_total)

    def format_argument(self, command: Command, value: Any) -> str:
        return str(value if isinstance(value, int) else value.text)


def roll_amount(command: Command) -> int:
    """Return the argument `amount`. The first of the argument `targets` rolls any dice."""
    amount = command["amount"]
    if isinstance(amount, int):
        return amount
    return max(0, min(command.fight.roll(command["targets"][0], "roll", amount), fields.MAX_NUMBER))


@define_parameter_class
class ChoiceParameter(Parameter):
    """One of `choices`, which may be a function of the command. Text may abbreviate it."""

    control = "select"

    choices: Sequence[str] | Callable[[Any], Iterable[str]] = ()
    # What error messages call a choice, if not `name`.
    noun: str = ""
    # Replaces the matching of abbreviations: a sheet field parser that returns the choice.
    convert: Callable[[str], str] | None = None
    # Whether a `CustomName` is valid. Text must quote it, so that a typo is an error.
    allows_custom: bool = False
    default: Any = ""

    def list_choices(self, command: Command) -> list[str]:
        choices = self.choices(command) if callable(self.choices) else self.choices
        return list(dict.fromkeys(choices))

    def get_choice_noun(self) -> str:
        return self.noun or self.name.replace("_", " ")

    def get_placeholder(self) -> str:
        if self.placeholder or callable(self.choices):
            return super().get_placeholder()
        return "|".join(self.choices)

    def list_options(self, command: Command) -> list[ParameterOption]:
        return [ParameterOption(choice, choice) for choice in self.list_choices(command)]

    def list_samples(self, command: Command) -> list[ParameterOption]:
        custom_samples = [ParameterOption({"custom": "hexed"}, '"hexed"')] * self.allows_custom
        return [*super().list_samples(command), *custom_samples]

    def parse_argument(self, command: Command, text: str) -> Any:
        if self.allows_custom and (custom_name := extract_quoted_text(text)):
            return {"custom": custom_name}
        choices = {choice: choice for choice in self.list_choices(command)}
        if self.convert is not None:
            text = command.call_field_parser(self.convert, text)
        try:
            return resolve_name(text, choices, self.get_choice_noun())
        except BadInput as error:
            if not self.allows_custom:
                raise
            raise BadInput(f"{error} (for one of your own, put its name in quotes)") from None

    def validate_argument(self, command: Command, value: Any) -> Any:
        if self.allows_custom and (custom_name := parse_custom_name(command, value)):
            return custom_name
        choices = self.list_choices(command)
        if require_type(value, str) not in choices:
            hint = format_suggestion(value, choices)
            raise BadInput(f"unknown {self.get_choice_noun()} {value!r:.60}{hint}")
        return value

    def format_argument(self, command: Command, value: Any) -> str:
        return f'"{value}"' if isinstance(value, CustomName) else str(value)


@define_parameter_class
class KeywordChoiceParameter(ChoiceParameter):
    """A choice that is its own keyword, and so may occur anywhere in text."""

    takes_text = False

    is_optional: bool = True

    def list_keywords(self, command: Command) -> list[str]:
        return self.list_choices(command)


@define_parameter_class
class StatParameter(ChoiceParameter):
    placeholder: str = "STAT"
    noun: str = "stat"
    allows_skills: bool = True

    def list_choices(self, command: Command) -> list[str]:
        vocabulary = command.vocabulary
        return [*vocabulary.stats, *(vocabulary.skills if self.allows_skills else ())]

    def parse_argument(self, command: Command, text: str) -> Any:
        stats = self.list_choices(command)
        if text.casefold() in stats:
            return text.casefold()
        return resolve_name(text, {FULL_STAT_NAMES.get(stat, stat): stat for stat in stats}, "stat")
