"""The registry of one fight, which builds ad hoc abilities and effects from their keys."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from fracas.commands.ad_hoc_abilities import AD_HOC_KEY_PREFIX
from fracas.dice.expression import DiceExpression
from fracas.dice.notation import parse_dice
from fracas.encounters.validation import validate_sheet_or_raise
from fracas.engine.ability import Ability
from fracas.engine.effect import Adjustment, Duration, Effect, Modifier
from fracas.engine.formula import Constant
from fracas.engine.introspection import (
    copy_sheet_attributes,
    index_by_storage_key,
    list_assigned_attributes,
)
from fracas.engine.snapshot import SCALAR_TYPES, validate_record_keys
from fracas.errors import BadInput
from fracas.sheets.registry import DefinitionRegistry

if TYPE_CHECKING:
    from fracas.encounters.encounter import Encounter


# The attributes that every effect's key stores. `build_effect_definition` adds the optional ones.
STORED_EFFECT_KEYS = (
    *("actions", "damage_each_round", "damage_type", "defense", "extra_attacks", "flags"),
    *("heal_each_round", "immune", "lasts", "modifiers", "name", "once", "only_with_user"),
    *("resist", "speed", "stacks", "vulnerable"),
)


class FightRegistry(dict[str, object]):
    def __init__(self, encounter: Encounter) -> None:
        super().__init__(encounter.registry.definitions)
        self.encounter = encounter

    def __missing__(self, key: str) -> Ability | Effect:
        if not key.startswith(AD_HOC_KEY_PREFIX):
            raise KeyError(key)
        spec = json.loads(key.removeprefix(AD_HOC_KEY_PREFIX))
        instance: Ability | Effect
        if "effect" in spec:
            instance = self.build_ad_hoc_effect(spec)
        elif "like" in spec:
            instance = self.build_manual_result_attack(spec)
        else:
            instance = self.build_ad_hoc_ability(spec)
        instance.key = key
        self[key] = instance
        return instance

    def build_ad_hoc_effect(self, spec: dict[str, Any]) -> Effect:
        """Invert `build_effect_definition`."""
        effect = deserialize_effect(spec["effect"])
        effect.is_supplement = spec.get("is_supplement", False)
        for name, amount in spec.get("adjust", {}).items():
            bit = self.encounter.vocabulary.mechanics.adjustments[name].bit
            effect.adjustments += (Adjustment(name, bit, Constant(amount)),)
            effect.adjustment_mask |= bit
        return effect

    def build_manual_result_attack(self, spec: dict[str, Any]) -> Ability:
        base_weapon = self[spec["like"]]
        assert isinstance(base_weapon, Ability)
        weapon = copy_sheet_attributes(base_weapon)
        weapon.manual_result, weapon.manual_damage_modifier = spec["verdict"], spec["modifier"]
        weapon.damage, weapon.damage_type = parse_dice(str(spec["damage"])), spec["type"]
        weapon.extra_damage = ()
        return weapon

    def build_ad_hoc_ability(self, spec: dict[str, Any]) -> Ability:
        game, vocabulary = self.encounter.game, self.encounter.vocabulary
        is_attack = "attack" in spec
        if is_attack:
            data = {**game.ad_hoc_attack_fields, **spec["attack"]}
        else:
            data = dict(spec.get("ability") or {"name": spec["deed"]})
        data |= {game.cost_field: spec["cost"]} if spec["cost"] else {}
        if spec["cost"] and game.cost_field not in game.attack_sheet.list_field_names():
            del data[game.cost_field]
        sheet = validate_sheet_or_raise(game.attack_sheet, data, vocabulary)
        owner = validate_sheet_or_raise(game.hero_sheet, {"name": "?"}, vocabulary).fill_defaults()
        try:
            ability = sheet.build_ability(DefinitionRegistry({}, ()), owner, "", is_attack)
        except ValueError as error:
            raise BadInput(str(error)) from None
        ability.action_id = "spend" if "deed" in spec else ""
        ability.variants = {}
        return ability


def index_stored_attributes(instance: object) -> dict[str, str]:
    attributes = index_by_storage_key(type(instance), list_assigned_attributes(instance))
    if isinstance(instance, Effect):
        return {key: attributes[key] for key in STORED_EFFECT_KEYS}
    return attributes


def build_effect_definition(effect: Effect) -> dict[str, Any]:
    """Return the definition of the portable `effect`, for `build_ad_hoc_key`."""
    optional_fields = {
        "adjust": {
            adjustment.name: adjustment.amount.value
            for adjustment in effect.adjustments
            if isinstance(adjustment.amount, Constant)
        },
        "is_supplement": effect.is_supplement,
    }
    return {
        "effect": serialize_effect(effect),
        **{key: value for key, value in optional_fields.items() if value},
    }


def serialize_effect(effect: Effect) -> dict[str, Any]:
    """Return the STORED_EFFECT_KEYS of `effect` as plain data."""
    return serialize_attributes(effect)


def serialize_attributes(instance: object) -> dict[str, Any]:
    attributes = index_stored_attributes(instance)
    return {key: serialize_value(getattr(instance, name)) for key, name in attributes.items()}


def serialize_value(value: Any) -> Any:
    if isinstance(value, tuple):
        return [serialize_value(item) for item in value]
    if isinstance(value, DiceExpression):
        return {"dice": value.text}
    return value if type(value) in SCALAR_TYPES else serialize_attributes(value)


def deserialize_effect(data: dict[str, Any]) -> Effect:
    effect: Effect = restore_attributes(Effect(""), data)
    effect.duration = restore_attributes(Duration(""), data["lasts"])
    effect.modifiers = tuple(
        restore_attributes(Modifier(0), modifier_data) for modifier_data in data["modifiers"]
    )
    return effect


def restore_attributes(instance: Any, data: dict[str, Any]) -> Any:
    attributes = index_stored_attributes(instance)
    validate_record_keys(type(instance), data, attributes)
    for key, value in data.items():
        if key not in ("lasts", "modifiers"):
            value = parse_dice(value["dice"]) if isinstance(value, dict) else value
            setattr(instance, attributes[key], tuple(value) if isinstance(value, list) else value)
    return instance
