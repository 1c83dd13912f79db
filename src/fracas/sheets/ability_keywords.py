"""Derives the keywords of an ability, which `using`, `modifies` and `grants` match."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fracas.engine import ability as engine_ability
from fracas.engine.ability import UNLIMITED_TARGETS, Ability
from fracas.sheets import fields

if TYPE_CHECKING:
    from fracas.sheets.ability import AbilitySheet


def assign_keywords(sheet: AbilitySheet, ability: Ability, is_listed_as_attack: bool) -> None:
    is_strike = ability.is_attack or (ability.is_harmful and not ability.when)
    inherited_keywords = {fields.normalize_keyword(ability.name), *sheet.tags}
    inherited_keywords |= {"spell"} if ability.is_spell else set()
    is_present_by_keyword = {
        "attack": ability.is_attack,
        "weapon": is_listed_as_attack and not ability.is_spell,
        "melee": is_strike and ability.is_melee,
        "ranged": is_strike and ability.range > 0,
        "area": ability.is_area or ability.max_target_count == UNLIMITED_TARGETS,
        "reaction": ability.is_reaction,
        "harmful": ability.is_harmful,
        "damaging": ability.damage is not None,
        "with range": ability.range > 0,
        "forces save": bool(ability.save),
        "aimed": ability.target_type != engine_ability.TARGET_SELF
        and (ability.range > 0 or not ability.is_area),
        "healing": any(step.heal for step in sheet.iter_nested_sheets()),
        "forced movement": any(step.push or step.pull for step in sheet.iter_nested_sheets()),
        "single target": ability.max_target_count == 1
        and ability.target_type != engine_ability.TARGET_SELF,
    }
    ability.keywords |= {name for name, is_present in is_present_by_keyword.items() if is_present}
    ability.keywords |= {sheet.type, *(part.type for part in sheet.extra_damage)}
    ability.keywords |= {name for step in sheet.iter_nested_sheets() for name in step.condition}
    ability.keywords.add(sheet.get_variant_name())
    for step in ability.list_nested_abilities():
        step.keywords |= inherited_keywords
