"""Attacks rolled outside Fracas: the parameter for "for 9 crit" or "miss", and its effect."""

import re
from dataclasses import dataclass, replace
from typing import Any

from fracas.commands.ad_hoc_abilities import AD_HOC_KEY_PREFIX, get_ad_hoc_ability
from fracas.commands.arguments import validate_and_store_arguments
from fracas.commands.command import Command
from fracas.commands.parameters import (
    ChoiceParameter,
    FlagParameter,
    IntegerParameter,
    Parameter,
    ParameterOption,
    TextParameter,
    define_parameter_class,
    require_type,
)
from fracas.engine.ability import RESULT_CRITICAL, RESULT_FUMBLE, RESULT_HIT, RESULT_MISS, Ability
from fracas.engine.fighter import Fighter
from fracas.engine.reach import UNLIMITED_REACH, is_near_and_unobstructed
from fracas.errors import BadInput
from fracas.sheets import fields

DEFAULT_ATTACK_NAME = "an attack"
MAX_MODIFIER = 1000
OUTCOMES_BY_NAME = {
    "hit": RESULT_HIT,
    "crit": RESULT_CRITICAL,
    "miss": RESULT_MISS,
    "fumble": RESULT_FUMBLE,
}
NAMES_BY_KEYWORD = {
    "miss": "miss",
    "misses": "miss",
    "fumble": "fumble",
    "crit": "crit",
    "critical": "crit",
}
RESULT_KEYWORDS = ("for", "ranged", "spending", *NAMES_BY_KEYWORD)
# Captures the amount, the modifier's sign and magnitude, and the damage type.
DAMAGE_PATTERN = r"([0-9]+)(?: ?([+-]) ?([0-9]+))?(?: (?!damage)(.+?))?(?: damage)?,?"


RESULT_PARTS = (
    IntegerParameter("damage", hint="none for a miss", is_optional=True),
    ChoiceParameter("outcome", choices=tuple(OUTCOMES_BY_NAME), is_optional=True),
    ChoiceParameter(
        "damage_type",
        choices=lambda command: command.vocabulary.damage_types,
        is_optional=True,
        requires=("damage",),
    ),
    IntegerParameter(
        "modifier",
        minimum=-MAX_MODIFIER,
        maximum=MAX_MODIFIER,
        is_optional=True,
        requires=("damage",),
        is_offered=lambda command: False,
    ),
    TextParameter("cost", hint="of a weapon on no sheet", is_optional=True),
    FlagParameter("ranged", keyword="ranged", label="On no sheet, and ranged"),
)


@dataclass(frozen=True)
class ManualResult:
    """The result of an attack that was rolled outside Fracas."""

    outcome: int
    damage: int
    # The flat part of `damage`, or None if the command does not give it.
    modifier: int | None
    damage_type: str
    is_ranged: bool
    cost: str


@define_parameter_class
class ManualResultParameter(Parameter):
    """An object with `RESULT_PARTS`. `damage` excludes `modifier`. With no damage, it is a miss."""

    control = "result"
    takes_text = False

    is_optional: bool = True

    def format_usage(self) -> str:
        return ""

    def list_samples(self, command: Command) -> list[ParameterOption]:
        texts = ("for 5", "for 4+3 crit", "miss")
        return [ParameterOption(self.extract_clauses(command, text)[0], text) for text in texts]

    def extract_clauses(self, command: Command, text: str) -> tuple[Any, str]:
        other_keywords = [
            keyword
            for parameter in command.verb.parameters
            for keyword in parameter.list_keywords(command)
        ]
        clauses = command.split_clauses(text, *RESULT_KEYWORDS, "with", *other_keywords)
        texts = {keyword: clause for keyword, clause in clauses if keyword in RESULT_KEYWORDS}
        if not texts:
            return None, text
        outcomes = [
            NAMES_BY_KEYWORD[keyword] for keyword in texts if keyword in NAMES_BY_KEYWORD
        ] or ["hit"]
        damage_match = re.fullmatch(DAMAGE_PATTERN, texts.get("for", "0"))
        is_complete = ("for" in texts) == (OUTCOMES_BY_NAME[outcomes[0]] >= RESULT_HIT)
        has_extra_text = any(
            texts.get(keyword, "").strip(",") for keyword in (*NAMES_BY_KEYWORD, "ranged")
        )
        if damage_match is None or len(outcomes) > 1 or has_extra_text or not is_complete:
            raise BadInput(
                f"invalid attack result in '{text[:60]}'; "
                "end an attack that you rolled with 'for 9', 'for 9 crit' or 'miss'"
            )
        amount_text, sign, modifier_text, type_text = damage_match.groups()
        result = {
            "outcome": outcomes[0],
            "damage": int(amount_text) if "for" in texts else None,
            "modifier": int(sign + modifier_text) if sign else None,
            "damage_type": type_text and fields.normalize_keyword(type_text),
            "cost": texts.get("spending") or None,
            "ranged": "ranged" in texts or None,
        }
        remaining_text = " ".join(
            f"{keyword} {clause}" for keyword, clause in clauses if keyword not in texts
        )
        given_parts = {name: value for name, value in result.items() if value is not None}
        return given_parts, remaining_text.strip(" ,")

    def validate_argument(self, command: Command, value: Any) -> Any:
        parts = replace(command, verb=replace(command.verb, parameters=RESULT_PARTS))
        validate_and_store_arguments(parts, RESULT_PARTS, require_type(value, dict))
        has_damage = parts["damage"] is not None
        outcome_name = parts["outcome"] or ("hit" if has_damage else "miss")
        if has_damage != (OUTCOMES_BY_NAME[outcome_name] >= RESULT_HIT):
            problem = "deals no damage" if has_damage else "needs its damage"
            raise BadInput(f"a {outcome_name} {problem}", field="damage")
        return ManualResult(
            outcome=OUTCOMES_BY_NAME[outcome_name],
            damage=max(0, (parts["damage"] or 0) + (parts["modifier"] or 0)),
            modifier=parts["modifier"],
            damage_type=parts["damage_type"],
            is_ranged=parts["ranged"],
            cost=parts["cost"],
        )

    def format_argument(self, command: Command, value: Any) -> str:
        outcome_name = {code: name for name, code in OUTCOMES_BY_NAME.items()}[value.outcome]
        damage_text = str(value.damage)
        if value.modifier is not None:
            damage_text = f"{value.damage - value.modifier}{value.modifier:+}"
        parts = [
            f"for {damage_text} {value.damage_type}".strip() * (value.outcome >= RESULT_HIT),
            outcome_name * (value.outcome != RESULT_HIT),
            "ranged" * value.is_ranged,
            value.cost and f"spending {value.cost}",
        ]
        return " ".join(filter(None, parts))


MANUAL_RESULT = ManualResultParameter("result")


def create_ad_hoc_weapon(
    command: Command, result: ManualResult, name: str, targets: tuple[Fighter, ...]
) -> Ability:
    """Create a weapon that is on no sheet. Its range is unlimited, for the player to check."""
    are_targets_adjacent = all(
        is_near_and_unobstructed(command.fight, command.actor, target) for target in targets
    )
    distance_field = "range" if result.is_ranged or not are_targets_adjacent else "reach"
    sheet = {
        "name": name or DEFAULT_ATTACK_NAME,
        "damage": 0,
        "targets": max(1, len(targets)),
        distance_field: UNLIMITED_REACH,
    }
    return get_ad_hoc_ability(command.fight, attack=sheet, cost=result.cost)


def build_manual_result_weapon(command: Command, result: ManualResult, weapon: Ability) -> Ability:
    """Return a variant of `weapon` whose outcome and damage are those of `result`."""
    if not weapon.is_attack:
        raise BadInput(
            f"{weapon.name} has no attack roll",
            field="weapon",
            syntax_hint="it takes no 'for', 'crit' or 'miss'",
        )
    if result.cost and not weapon.key.startswith(AD_HOC_KEY_PREFIX):
        raise BadInput(
            f"the sheet sets the cost of {weapon.name}",
            field="result.cost",
            syntax_hint=f"omit 'spending {result.cost}'",
        )
    dice = weapon.damage
    default_modifier = min(
        dice.constant if dice is not None and dice.has_dice else 0, result.damage
    )
    return get_ad_hoc_ability(
        command.fight,
        like=weapon.key,
        verdict=result.outcome,
        damage=result.damage,
        modifier=default_modifier if result.modifier is None else result.modifier,
        type=result.damage_type or weapon.damage_type,
    )
