"""The terms in parentheses after a name in `spells`, as in 'Sleep (1/day; level 2)'."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fracas.features.definitions import FeatureDefinition
from fracas.rules.passes.sheet import COSTS_BY_NAME

TERM_PATTERN = re.compile(
    r"(?P<at_will>at[- ]will)|(?P<self_only>self only)|(?P<precast>pre-?cast)"
    r"|(?P<uses>[1-9][0-9]?) ?/ ?(?P<period>day|fight)|recharge (?P<recharge>[1-6])(?:-6)?"
    r"|level (?P<level>[1-9])|dc (?P<dc>[1-9][0-9]?)|as (?P<alias>.+)"
    rf"|spends (?P<count>[1-9]) (?P<pool>.+)|(?P<cost>{'|'.join(COSTS_BY_NAME)})",
    re.IGNORECASE,
)
TERM_EXAMPLES = "at will, 3/day, 1/fight, level 5, dc 13, self only, precast or bonus action"
SELECTION_FIELDS = ("target", "targets", "range", "if_target")


@dataclass
class SpellTerms:
    level: int
    # Ability fields that replace the spell's own.
    overrides: dict[str, Any]
    is_innate: bool = False
    is_self_only: bool = False
    is_precast: bool = False
    dc: int = 0
    alias: str = ""


def parse_spell_terms(spell: FeatureDefinition, qualifiers: Sequence[str]) -> SpellTerms:
    terms = SpellTerms(spell.rank or 0, {})
    for qualifier in qualifiers:
        match = TERM_PATTERN.fullmatch(qualifier)
        if match is None:
            raise ValueError(f"{spell.name}: unknown term '{qualifier}'; try {TERM_EXAMPLES}")
        terms.is_innate |= any(match.group("at_will", "uses", "recharge", "pool"))
        terms.is_self_only |= bool(match["self_only"])
        terms.is_precast |= bool(match["precast"])
        terms.level = int(match["level"] or terms.level)
        terms.dc = int(match["dc"] or terms.dc)
        terms.alias = match["alias"] or terms.alias
        if match["uses"]:
            limit_field = "uses" if match["period"].lower() == "day" else "per_encounter"
            terms.overrides[limit_field] = match["uses"]
        elif match["pool"]:
            terms.overrides.setdefault("spend", {})[match["pool"]] = match["count"]
        elif match["recharge"] or match["cost"]:
            terms.overrides["cost" if match["cost"] else "recharge"] = (
                match["cost"] or match["recharge"]
            )
    if terms.level != spell.rank and not (terms.is_innate and 0 < (spell.rank or 0) < terms.level):
        raise ValueError(
            f"{spell.name}: 'level {terms.level}' needs a term such as 'at will' or '1/day', "
            f"and a spell of level 1 to {terms.level}"
        )
    if (terms.is_precast or terms.is_self_only) and not all(map(can_target_self, spell.abilities)):
        raise ValueError(
            f"{spell.name} cannot be 'precast' or 'self only': it is not cast on oneself"
        )
    return terms


def can_target_self(ability: dict[str, Any]) -> bool:
    return ability.get("target") in ("self", "ally") and not ability.keys() & {"when", "area"}


def substitute_constants(data: Any, constants: dict[str, str]) -> Any:
    """Return a copy of `data` with the names in `constants` replaced in every formula."""
    if isinstance(data, dict):
        return {key: substitute_constants(value, constants) for key, value in data.items()}
    if isinstance(data, list):
        return [substitute_constants(element, constants) for element in data]
    for name, value in constants.items():
        data = data.replace(name, value)
    return data


def restrict_to_caster(ability: dict[str, Any]) -> dict[str, Any]:
    restricted = {key: ability[key] for key in ability if key not in (*SELECTION_FIELDS, "options")}
    options = [option for option in ability.get("options", ()) if "target" not in option["change"]]
    return restricted | {"target": "self"} | ({"options": options} if options else {})


def create_precast_ability(ability: dict[str, Any], terms: SpellTerms) -> dict[str, Any]:
    """Return a trigger that casts `ability` on its user as the fight starts."""
    trigger = restrict_to_caster(ability)
    trigger.pop("options", None)
    trigger |= {"name": f"{ability['name']} (precast)", "when": "fight start", "cost": "free"}
    if terms.is_innate:
        trigger["shares_limits_with"] = ability["name"]
    elif terms.level:
        trigger["if"] = f"level {terms.level} slots > 0"
    return trigger | {"optional": False}


def apply_spell_terms(spell: FeatureDefinition, terms: SpellTerms) -> FeatureDefinition:
    """Return a copy of `spell` with `terms` applied to each way of casting it."""
    # An integer field evaluates a formula only if it has a name in it, such as `max`.
    constants = {"UPCAST": f"max(0, {terms.level - (spell.rank or 0)})"} if terms.is_innate else {}
    constants |= {"DC": str(terms.dc)} if terms.dc else {}
    name = terms.alias or spell.name
    abilities = []
    for index, data in enumerate(spell.abilities):
        ability = substitute_constants(data, constants) | {"level": terms.level} | terms.overrides
        ability["name"] = data.get("name", spell.name).replace(spell.name, name)
        if terms.level != spell.rank:
            ability["base_level"] = spell.rank
        if terms.alias:
            ability["tags"] = [*ability.get("tags", ()), spell.name]
        if terms.is_innate:
            ability |= {"innate": True} | ({"shares_limits_with": name} if index else {})
        abilities.append(restrict_to_caster(ability) if terms.is_self_only else ability)
    if terms.is_precast:
        abilities.append(create_precast_ability(abilities[0], terms))
    return spell.model_copy(update={"name": name, "abilities": tuple(abilities)})
