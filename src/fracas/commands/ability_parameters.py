"""The parameters of "attack" and "use"."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fracas.commands.arguments import split_arguments
from fracas.commands.command import Command
from fracas.commands.compound_parameters import AdvantageParameter
from fracas.commands.manual_results import (
    DEFAULT_ATTACK_NAME,
)
from fracas.commands.parameters import IntegerParameter, Parameter, define_parameter_class
from fracas.commands.references import (
    AbilityParameter,
    CombatantListParameter,
    SquareParameter,
    VariantParameter,
    list_target_candidates,
    list_variant_labels,
    uses_grid,
)
from fracas.engine.ability import Ability
from fracas.errors import BadInput
from fracas.name_matching import find_matching_names

NO_GRID_MESSAGE = "this fight is not played on squares"


@define_parameter_class
class WeaponParameter(AbilityParameter):
    """A weapon. With a manual result, it may be on no sheet."""

    keyword: str = "with"
    noun: str = "attack"
    is_optional: bool = True
    allows_custom: bool = True

    def parse_argument(self, command: Command, text: str) -> Any:
        names = dict.fromkeys(weapon.name for weapon in self.list_candidates(command))
        if "result" in command.arguments and not find_matching_names(text, names):
            return {"custom": text or DEFAULT_ATTACK_NAME}
        return super().parse_argument(command, text)


@define_parameter_class
class AbilityTargetsParameter(CombatantListParameter):
    """The targets of an ability, which has default targets if the text names none."""

    placeholder: str = "TARGET"
    label: str = "Target"
    list_candidates: Callable[[Any], Any] = list_target_candidates
    is_optional: bool = True

    def parse_argument(self, command: Command, text: str) -> Any:
        ability = command.arguments.get("ability") or command.arguments.get("weapon")
        prefers_active = not isinstance(ability, Ability) or ability.is_harmful or ability.is_area
        return text and CombatantListParameter.parse_argument(
            replace(self, prefers_active=prefers_active), command, text
        )


@define_parameter_class
class TargetSquareParameter(SquareParameter):
    replaces: str = "targets"
    label: str = "Or a square"
    is_offered: Callable[[Any], bool] = uses_grid

    def matches_text(self, command: Command, text: str) -> bool:
        return uses_grid(command) and super().matches_text(command, re.sub(r"(?i)^at ", "", text))

    def parse_argument(self, command: Command, text: str) -> Any:
        return super().parse_argument(command, re.sub(r"(?i)^at ", "", text))

    def validate_argument(self, command: Command, value: Any) -> Any:
        if not uses_grid(command):
            raise BadInput(NO_GRID_MESSAGE)
        return super().validate_argument(command, value)


def list_attack_abilities(command: Command) -> list[Ability]:
    actor = command.actor
    abilities = (
        ability for ability in actor.list_abilities() if ability.is_attack and not ability.when
    )
    return [*actor.list_weapons(), *abilities]


def list_nameable_abilities(command: Command) -> list[Ability]:
    """Return the actor's abilities and weapons. Of two with one name, a command means the last."""
    abilities = sorted(command.actor.list_abilities(), key=lambda ability: not ability.when)
    return [
        *(ability for ability in abilities if not ability.is_passive),
        *command.actor.list_weapons(),
    ]


def has_variable_cost(command: Command) -> bool:
    abilities = list_nameable_abilities(command) if command.optional_actor else []
    return any(cost.is_variable for ability in abilities for cost in ability.costs)


def create_attack_parameters(
    weapon: WeaponParameter | None = None,
    *,
    variant_usage: str = "",
    is_usually_single: bool = True,
) -> tuple[Parameter, ...]:
    """Return the parameters of `build_attack_ability_use`. A verb may add `MANUAL_RESULT`."""
    weapon = weapon or WEAPON
    return (
        AbilityTargetsParameter("targets", is_prominent=True, is_usually_single=is_usually_single),
        TargetSquareParameter("square"),
        weapon,
        VariantParameter("variant", ability=weapon, placeholder=variant_usage),
    )


def split_use_arguments(command: Command, text: str) -> dict[str, Any]:
    """Split by the regular grammar, except that "at" may also introduce a creature."""
    texts = split_arguments(command, text)
    if "square" in texts and not uses_grid(command):
        ability = ABILITY.validate_argument(
            command, ABILITY.parse_argument(command, texts["ability"])
        )
        variant_hint = "".join(f" or '{label}'" for label in list_variant_labels(ability))
        raise BadInput(f"{NO_GRID_MESSAGE}; say 'on TARGET'{variant_hint}")
    if "square" in texts and "targets" not in texts:
        texts["targets"] = texts.pop("square")
    return texts


ADVANTAGE = AdvantageParameter("advantage")
WEAPON = WeaponParameter("weapon", list_candidates=list_attack_abilities)
ABILITY = AbilityParameter(
    "ability",
    list_candidates=list_nameable_abilities,
)
AMOUNT_TO_SPEND = IntegerParameter(
    "spend",
    keyword="for",
    aliases=("spending",),
    label="Amount to spend",
    is_optional=True,
    minimum=1,
    samples=("1", "2", "3"),
    is_offered=has_variable_cost,
)
# The parameters that `build_named_ability_use` reads.
USE_PARAMETERS = (
    ABILITY,
    AbilityTargetsParameter("targets", keyword="on"),
    TargetSquareParameter("square", keyword="at"),
    VariantParameter("variant", ability=ABILITY),
)
