"""Prints the attacks, saves and damage that a Foundry item stores as activities."""

from dataclasses import dataclass
from typing import Any

from fracas.importers.formats.foundry_dnd5e.formulas import FormulaEvaluator, get_text
from fracas.importers.values import (
    MAX_FEATURE_COUNT,
    ensure_list,
    get_nested_value,
)
from fracas.sheets.fields import FULL_STAT_NAMES

LEGACY_ATTACK_TYPES = ("mwak", "rwak", "msak", "rsak")
SHAPE_BY_TEMPLATE = {"radius": "Emanation", "sphere": "Sphere", "cone": "Cone", "line": "Line"}
SHAPE_BY_TEMPLATE |= {"cube": "Cube", "cylinder": "Cylinder"}


def list_activities(system: Any) -> list[dict[str, Any]]:
    """Return the activities of an item. Before dnd5e 4.0, the item's own fields describe one."""
    activities = get_nested_value(system, "activities")
    if not isinstance(activities, dict):
        return convert_legacy_activities(system) if isinstance(system, dict) else []
    if len(activities) > MAX_FEATURE_COUNT:
        raise ValueError(f"it has an item with more than {MAX_FEATURE_COUNT} activities")
    return [{"_id": key} | value for key, value in activities.items() if isinstance(value, dict)]


def convert_legacy_activities(system: dict[str, Any]) -> list[dict[str, Any]]:
    action_type, target_type = get_text(system, "actionType"), get_text(system, "target.type")
    parts = [
        {"custom": {"enabled": True, "formula": part[0]}, "types": part[1:2]}
        for part in ensure_list(get_nested_value(system, "damage.parts"))
        if isinstance(part, list) and part
    ]
    target_size = get_text(system, "target.value")
    activity = {
        "type": "heal" if action_type == "heal" else "damage" if parts else "utility",
        "activation": {
            "type": get_text(system, "activation.type"),
            "value": get_text(system, "activation.cost"),
        },
        "damage": {"parts": parts, "includeBase": False},
        "range": system.get("range"),
        "target": {"template": {"type": target_type, "size": target_size}}
        if target_type in SHAPE_BY_TEMPLATE
        else {"affects": {"count": target_size}},
    }
    activities = []
    if action_type in LEGACY_ATTACK_TYPES:
        attack = {
            "ability": system.get("ability"),
            "bonus": system.get("attackBonus") or get_text(system, "attack.bonus"),
            "flat": get_nested_value(system, "attack.flat"),
            "type": {
                "value": "melee" if action_type[0] == "m" else "ranged",
                "classification": "weapon" if action_type[1] == "w" else "spell",
            },
        }
        activities.append(activity | {"type": "attack", "attack": attack})
    if ability := get_text(system, "save.ability"):
        scaling = get_text(system, "save.scaling")
        calculation = {"flat": "", "spell": "spellcasting"}.get(scaling, scaling)
        dc = {"calculation": calculation, "formula": get_text(system, "save.dc")}
        save = {"type": "save", "save": {"ability": ability, "dc": dc}}
        activities.append(activity | save | ({"damage": {}} if activities else {}))
    return activities or [activity]


@dataclass
class ActivityFormatter:
    """Prints one activity in the wording of a stat block."""

    evaluator: FormulaEvaluator
    spellcasting_ability: str
    item_system: Any
    activity: dict[str, Any]

    def has_property(self, name: str) -> bool:
        properties = get_nested_value(self.item_system, "properties")
        return (
            bool(properties.get(name))
            if isinstance(properties, dict)
            else name in ensure_list(properties)
        )

    def is_ranged(self) -> bool:
        if attack_type := get_text(self.activity, "attack.type.value"):
            return attack_type == "ranged"
        return get_text(self.item_system, "type.value") in ("simpleR", "martialR")

    def get_ability(self) -> str:
        ability = get_text(self.activity, "attack.ability")
        is_spell = get_text(self.activity, "attack.type.classification") == "spell"
        if ability == "spellcasting" or (is_spell and not ability):
            return self.spellcasting_ability
        if not ability and self.has_property("fin"):
            return max("str", "dex", key=self.evaluator.get_modifier)
        return ability or ("dex" if self.is_ranged() else "str")

    def compute_attack_bonus(self) -> int:
        ability, evaluator = self.get_ability(), self.evaluator
        bonus = evaluator.evaluate_integer(
            get_text(self.activity, "attack.bonus"), "attack bonus", ability
        )
        if get_nested_value(self.activity, "attack.flat"):
            return bonus
        is_proficient = get_nested_value(self.item_system, "proficient") not in (0, False)
        bonus += evaluator.evaluate_integer(
            get_text(self.item_system, "magicalBonus"), "magicalBonus"
        )
        return bonus + evaluator.get_modifier(ability) + evaluator.proficiency_bonus * is_proficient

    def compute_dc(self, roll_type: str) -> int:
        """Return the DC of the activity's "save" or "check"."""
        if calculation := get_text(self.activity, f"{roll_type}.dc.calculation"):
            is_spell = calculation == "spellcasting"
            return self.evaluator.compute_dc(self.spellcasting_ability if is_spell else calculation)
        return self.evaluator.evaluate_integer(
            get_text(self.activity, f"{roll_type}.dc.formula"), "DC"
        )

    def get_range(self) -> Any:
        item_range = get_nested_value(self.item_system, "range")
        is_overridden = get_nested_value(self.activity, "range.override") or not item_range
        return self.activity.get("range") if is_overridden else item_range

    def format_attack(self) -> str:
        distances = self.get_range()
        normal_range, long_range, reach = (
            get_text(distances, key) for key in ("value", "long", "reach")
        )
        range_text = (
            f"range {normal_range or 30}{f'/{long_range}' * (long_range not in ('', '0'))} ft."
        )
        if self.is_ranged():
            attack_type, distance = "Ranged", range_text
        elif self.has_property("thr"):
            attack_type, distance = "Melee or Ranged", f"reach {reach or 5} ft. or {range_text}"
        else:
            default_reach = 10 if self.has_property("rch") else 5
            attack_type, distance = "Melee", f"reach {reach or normal_range or default_reach} ft."
        return f"{attack_type} Attack Roll: {self.compute_attack_bonus():+}, {distance}"

    def format_damage(self) -> str:
        """Return the damage without its last word: '7 (1d8 + 3) cold damage plus 3 (1d6) fire'."""
        parts = ensure_list(get_nested_value(self.activity, "damage.parts"))
        formulas = [(format_damage_formula(part), part) for part in parts]
        base = get_nested_value(self.item_system, "damage.base")
        includes_base = get_nested_value(self.activity, "damage.includeBase") is not False
        if (
            self.activity.get("type") == "attack"
            and includes_base
            and (formula := format_damage_formula(base))
        ):
            # The system adds the ability modifier only to a weapon's own dice.
            formula += " + @mod" * ("d" in formula and "@mod" not in formula)
            formulas.insert(
                0, (f"{formula} + {get_text(self.item_system, 'magicalBonus') or 0}", base)
            )
        return " damage plus ".join(
            f"{self.format_roll(formula)} {get_text(part, 'types').replace(',', ' or')}".strip()
            for formula, part in formulas
            if formula
        )

    def format_roll(self, formula: str) -> str:
        """Return `formula` with its mean, as in '7 (1d8 + 3)'."""
        is_attack = self.activity.get("type") == "attack"
        ability = (
            self.get_ability() if is_attack else get_text(self.activity, "save.dc.calculation")
        )
        ability = self.spellcasting_ability if ability == "spellcasting" else ability
        if (result := self.evaluator.simplify_formula(formula, ability)) is None:
            return f"({formula})"
        return f"{result[1]} ({result[0]})" if "d" in result[0] else result[0]

    def format_healing(self) -> str:
        formula = format_damage_formula(self.activity.get("healing"))
        return self.format_roll(formula) if formula else self.format_damage()

    def get_save_name(self) -> str:
        ability = get_text(self.activity, "save.ability")
        return FULL_STAT_NAMES.get(ability, ability).capitalize()

    def format_targets(self) -> str:
        shape, size = (
            get_text(self.activity, f"target.template.{key}") for key in ("type", "size")
        )
        distance = get_text(self.get_range(), "value")
        within = f" within {distance} feet" * bool(distance)
        if shape:
            area = f"each creature in a {size}-foot{'-radius' * (shape == 'sphere')} "
            area += SHAPE_BY_TEMPLATE.get(shape, shape)
            return area + f" centered on a point{within}" * bool(
                within and shape in ("sphere", "cube")
            )
        count = get_text(self.activity, "target.affects.count")
        return ("one creature" if count in ("", "1") else f"{count} creatures") + within

    def format_activity(self) -> str:
        """Return the whole activity as text, for an item whose description has no numbers."""
        damage = self.format_damage()
        match self.activity.get("type"):
            case "attack":
                return self.format_attack() + f" Hit: {damage} damage." * bool(damage)
            case "save":
                text = f"{self.get_save_name()} Saving Throw: DC {self.compute_dc('save')}, "
                text += f"{self.format_targets()}." + f" Failure: {damage} damage." * bool(damage)
                is_halved = damage and get_text(self.activity, "damage.onSave") == "half"
                return text + " Success: Half damage." * bool(is_halved)
            case "heal":
                return f"Restores {self.format_healing()} hit points."
        return f"Deals {damage} damage." * bool(damage)


def format_damage_formula(part: Any) -> str:
    if get_nested_value(part, "custom.enabled"):
        return get_text(part, "custom.formula")
    die_count, sides = get_text(part, "number"), get_text(part, "denomination")
    dice = f"{die_count}d{sides}" if {die_count, sides}.isdisjoint(("", "0")) else ""
    return " + ".join(filter(None, (dice, get_text(part, "bonus"))))
