"""Validates the arguments of an action, parses them from text, and formats them as text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from fracas.commands.action import reject_unknown_keys
from fracas.commands.command import Command
from fracas.commands.parameters import Parameter
from fracas.commands.references import CombatantParameter
from fracas.errors import Refusal


def is_argument_provided(value: Any) -> bool:
    return not (value is None or value is False or value in ("", []))


@contextmanager
def attribute_errors_to_field(field: str) -> Iterator[None]:
    """Set the field of a refusal to `field`, or prefix it if it names a part of that field."""
    try:
        yield
    except Refusal as refusal:
        if refusal.field != "actor":
            refusal.field = f"{field}.{refusal.field}" if refusal.field else field
        raise


def validate_and_store_arguments(
    command: Command, parameters: Sequence[Parameter], arguments: Mapping[str, Any]
) -> None:
    """Validate the JSON `arguments`, and store their typed values in `command.arguments`."""
    parameters_by_name = {parameter.name: parameter for parameter in parameters}
    reject_unknown_keys(arguments, parameters_by_name, "argument")
    command.arguments = values = {}
    for parameter in parameters:
        if is_argument_provided(arguments.get(parameter.name)):
            with attribute_errors_to_field(parameter.name):
                value = parameter.validate_argument(command, arguments[parameter.name])
            if value is not None:
                values[parameter.name] = value
    for parameter in parameters:
        group = [parameter, *(other for other in parameters if other.replaces == parameter.name)]
        given_members = [member for member in group if member.name in values]
        if len(given_members) > 1:
            first, second = (
                member.get_label().casefold().removeprefix("or ") for member in given_members[:2]
            )
            message = f"give '{first}' or '{second}', not both"
            raise command.create_input_error(message, given_members[1].name)
        if not (given_members or parameter.is_optional or parameter.replaces):
            message = f"'{parameter.get_label()}' is required"
            raise command.create_input_error(message, parameter.name)
        for name in parameter.requires if parameter.name in values else ():
            if name not in values:
                label = parameters_by_name[name].get_label()
                message = f"'{label}' is required with '{parameter.get_label()}'"
                raise command.create_input_error(message, name)


def parse_arguments(command: Command, text: str) -> dict[str, Any]:
    """Parse the `text` after the keyword of `command.verb` into JSON arguments."""
    verb = command.verb
    if particle := verb.phrase.partition(" ")[2]:
        text = re.sub(rf"(?i)^{re.escape(particle)}\b", "", text).strip()
    if verb.filler_pattern:
        text = re.sub(verb.filler_pattern, "", text, flags=re.IGNORECASE).strip()
    arguments: dict[str, Any] = {}
    command.arguments = {}

    def store_argument(parameter: Parameter, value: Any) -> None:
        # A later parameter may depend on the typed value.
        if is_argument_provided(value):
            arguments[parameter.name] = value
            command.arguments[parameter.name] = parameter.validate_argument(command, value)

    for parameter in reversed(verb.parameters):
        with attribute_errors_to_field(parameter.name):
            value, text = parameter.extract_clauses(command, text)
            store_argument(parameter, value)
    texts = dict((verb.split_text or split_arguments)(command, text))
    for parameter in verb.parameters:
        alternatives = verb.list_alternatives(parameter)
        for alternative in alternatives:
            value = texts.get(parameter.name)
            is_match = isinstance(value, str) and alternative.matches_text(command, value)
            if is_match and alternative.name not in texts:
                texts[alternative.name] = texts.pop(parameter.name)
        value = texts.get(parameter.name)
        is_replaced = any(alternative.name in texts for alternative in alternatives)
        if value == "" and not parameter.keyword and (parameter.is_optional or is_replaced):
            continue
        with attribute_errors_to_field(parameter.name):
            is_text = isinstance(value, str)
            store_argument(
                parameter, parameter.parse_argument(command, str(value)) if is_text else value
            )
    return arguments


def split_arguments(command: Command, text: str) -> dict[str, Any]:
    """Split `text` by the regular grammar: positional arguments, then clauses in any order."""
    leading_text, texts = split_keyword_clauses(command, text)
    names = [
        parameter
        for parameter in command.verb.parameters
        if parameter.takes_text and not (parameter.keyword or parameter.replaces)
    ]
    if not names and leading_text:
        raise command.create_usage_error()
    for parameter in names[:-1]:
        if isinstance(parameter, CombatantParameter):
            texts[parameter.name], leading_text = split_leading_names(command, leading_text)
        else:
            texts[parameter.name], _, leading_text = leading_text.partition(" ")
    return texts | {parameter.name: leading_text for parameter in names[-1:]}


def split_keyword_clauses(command: Command, text: str) -> tuple[str, dict[str, Any]]:
    """Return the text before the first keyword, and the text of each clause by parameter name."""
    parameters = {
        " ".join(keyword.casefold().split()): parameter
        for parameter in command.verb.parameters
        for keyword in parameter.list_keywords(command)
    }
    if not parameters:
        return text, {}
    (_, leading_text), *clauses = command.split_clauses(text, *parameters)
    texts, open_name = {"": leading_text}, ""
    for keyword, clause_text in clauses:
        parameter = parameters[keyword]
        if parameter.is_repeatable:
            is_name = not texts[open_name] and command.is_full_name(keyword)
            if is_name:
                clause_text = f"{keyword} {clause_text}"
            else:
                texts[parameter.name] = f"{texts.get(parameter.name, '')}\n{keyword}".strip()
            texts[open_name] = f"{texts[open_name]} {clause_text}".strip(", ")
        elif parameter.name in texts:
            raise command.create_usage_error()
        elif parameter.takes_text:
            texts[parameter.name], open_name = clause_text, parameter.name
        else:
            texts[parameter.name] = keyword
            texts[open_name] = f"{texts[open_name]} {clause_text}".strip()
    return texts.pop(""), texts


def split_leading_names(command: Command, text: str) -> tuple[str, str]:
    """Split `text` into the longest prefix that names fighters, and a non-empty remainder."""
    tokens = text.split()
    for split_index in range(len(tokens) - 1, 0, -1):
        names_text = " ".join(tokens[:split_index])
        name_clauses = command.split_clauses(names_text, ",", "and")
        if all(command.matches_fighter_name(name) for _, name in name_clauses):
            return names_text, " ".join(tokens[split_index:])
    # An unknown name is a more specific error than the usage line.
    command.resolve_fighter(text)
    raise command.create_usage_error()


def split_targets_and_amount(command: Command, text: str) -> dict[str, Any]:
    """Split NAME, ... N, where N may be a dice expression that contains spaces."""
    dice_match = re.fullmatch(r"(?i)(.+?) ([0-9]*d[0-9]+\S*(?: ?[-+*/] ?\S+)*)", text)
    names, amount_text = dice_match.groups() if dice_match else text.rpartition(" ")[::2]
    if not names or command.is_full_fighter_name(text):
        raise command.create_usage_error()
    return {"targets": names, "amount": amount_text}


def format_command(command: Command) -> str:
    """Return the verb and the arguments of `command` in the table language, for display."""
    clauses = [
        parameter.format_clause(parameter.format_argument(command, command[parameter.name]))
        for parameter in command.verb.parameters
        if parameter.name in command.arguments
    ]
    return " ".join(filter(None, [command.verb.phrase, *clauses]))
