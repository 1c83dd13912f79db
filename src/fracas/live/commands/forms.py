"""Derives the fields of a verb's form from its parameters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from fracas.commands.command import Command
from fracas.commands.compound_parameters import NestedActionParameter
from fracas.commands.manual_results import RESULT_PARTS, ManualResultParameter
from fracas.commands.parameters import ChoiceParameter, Parameter, ParameterOption
from fracas.commands.references import AbilityParameter, CombatantListParameter


@dataclass
class FormField:
    # The argument's name, after those of the fields that contain it, as in "result.damage".
    path: str
    # A `Parameter.control`, or "constant" for a flag that is the only alternative.
    control: str
    label: str
    hint: str = ""
    is_optional: bool = False
    # Although optional, it is usually filled in.
    is_prominent: bool = False
    options: list[ParameterOption] = field(default_factory=list)
    allows_custom: bool = False
    # The initial JSON value.
    value: Any = None
    # The fields of a nested action by its verb, or under "" those of a compound value.
    parts: dict[str, list["FormField"]] = field(default_factory=dict)

    def is_option_selected(self, option: ParameterOption) -> bool:
        if self.control == "checkboxes":
            return isinstance(self.value, list) and option.json[0] in self.value
        return bool(option.json == self.value)


def build_form_fields(
    command: Command, parameters: Iterable[Parameter], values: Mapping[str, Any], prefix: str = ""
) -> list[FormField]:
    """Return a field for each of `parameters` that applies. `values` are initial JSON values."""
    offered = [
        parameter
        for parameter in parameters
        if parameter.is_listed and parameter.is_offered(command)
    ]
    fields = []
    for parameter in offered:
        group = [
            other
            for other in offered
            if (other.replaces or other.name) == (parameter.replaces or parameter.name)
        ]
        form_field = build_form_field(command, parameter, prefix + parameter.name)
        form_field.value = values.get(parameter.name)
        form_field.is_prominent = parameter.is_prominent or not parameter.is_optional
        form_field.is_optional = parameter.is_optional or len(group) > 1
        if parameter.replaces and group == [parameter] and form_field.control == "flag":
            form_field.control = "constant"
        is_empty = form_field.control in ("select", "checkboxes") and not form_field.options
        if not (is_empty and form_field.is_optional and not form_field.allows_custom):
            fields.append(form_field)
    return fields


def build_form_field(command: Command, parameter: Parameter, path: str) -> FormField:
    form_field = FormField(path, parameter.control, parameter.get_label(), parameter.hint)
    form_field.options = parameter.list_options(command)
    if isinstance(parameter, CombatantListParameter) and parameter.is_usually_single:
        form_field.control = "select"
    if isinstance(parameter, (ChoiceParameter, AbilityParameter)) and parameter.allows_custom:
        # Only an attack with a manual result can use a weapon that is on no sheet.
        has_result = any(
            isinstance(other, ManualResultParameter) for other in command.verb.parameters
        )
        form_field.allows_custom = has_result or parameter.name != "weapon"
        if form_field.allows_custom and form_field.control == "select":
            form_field.control = "custom"
    if isinstance(parameter, ManualResultParameter):
        form_field.parts = {"": build_form_fields(command, RESULT_PARTS, {}, f"{path}.")}
    if isinstance(parameter, NestedActionParameter):
        form_field.parts = {
            verb.name: build_form_fields(
                replace(command, verb=verb), verb.parameters, {}, f"{path}."
            )
            for verb in parameter.verbs
            if verb.name != "cast"
        }
    return form_field
