"""The pools and triggers of legendary actions, Legendary Resistance and lair actions."""

import re

from fracas.contract.outside import D20Block, Draft, Feature
from fracas.rules.passes.importer.clause_rules import Fields
from fracas.rules.passes.importer.outcomes import merge_fields

ACTION_POOL = "legendary actions"
RESISTANCE_POOL = "legendary resistance"
RESISTANCE_PATTERN = re.compile(r"if @ fails a save, it can choose to succeed instead")
LAIR_USES_PATTERN = re.compile(r"([1-9]) ?/ ?day in lair", re.IGNORECASE)


def format_reach_test(feet: int) -> str:
    return f"count(enemy and standing and distance <= {feet}) > 0"


def create_lair_bonus(name: str, when: str, pool_name: str, count: int) -> Fields:
    ability = {"name": f"{name} in lair", "when": when, "if": "self is in lair", "quiet": True}
    return ability | {"gain": {pool_name: count}, "exceeds_max": True}


def try_add_resistance(draft: Draft, count: int, feature: Feature, text: str) -> bool:
    """Add the trait with `count` uses, if the normalized `text` is its usual wording."""
    if not (count and RESISTANCE_PATTERN.fullmatch(text)):
        return False
    name = "Legendary Resistance"
    merge_fields(draft.sheet, {"pools": [{"name": RESISTANCE_POOL, "max": count}]})
    trigger = {"name": name, "when": "save roll", "if": "failure", "spend": RESISTANCE_POOL}
    draft.add("abilities", trigger | {"set_outcome": "success"})
    match = LAIR_USES_PATTERN.search(f"{feature.name} {feature.usage}")
    if match and (extra_count := int(match[1]) - count) > 0:
        draft.add("abilities", create_lair_bonus(name, "fight start", RESISTANCE_POOL, extra_count))
    return True


def add_out_of_turn_triggers(draft: Draft, block: D20Block) -> None:
    """Offer the legendary actions after others' turns, and a lair action each round."""
    abilities = draft.sheet.get("abilities", [])
    costs = {ability.get("cost") for ability in abilities}
    spell_text = " ".join(draft.sheet.get("spells", ()))
    costs |= {cost for cost in ("legendary action", "lair action") if cost in spell_text}
    if count := block.legendary_action_count:
        pool = {"name": ACTION_POOL, "max": count, "refill": "round"}
        merge_fields(draft.sheet, {"pools": [pool]})
        if (extra_count := block.lair_legendary_action_count - count) > 0:
            bonus = create_lair_bonus("Legendary actions", "round start", ACTION_POOL, extra_count)
            draft.add("abilities", bonus)
    if "legendary action" in costs:
        limit_granted_attacks_to_reach(draft.sheet)
        # The first option is the default, so those that harm nobody come last.
        abilities.sort(key=is_harmless_legendary_action)
        trigger = {"name": "Legendary action", "when": "turn end", "who": ["enemy", "ally"]}
        trigger |= {"if": f"{ACTION_POOL} > 0", "target": "self", "grants": "legendary action"}
        draft.add("abilities", trigger | {"optional": True, "quiet": True})
    if "lair action" in costs:
        trigger = {"name": "Lair action", "when": "round start", "if": "self is in lair"}
        draft.add("abilities", trigger | {"grants": "lair action", "optional": True, "quiet": True})
        merge_fields(draft.sheet, {"conditions": ["in lair"]})
        draft.remarks.append("it starts with the condition 'in lair'; remove that elsewhere")


def is_harmless_legendary_action(ability: Fields) -> bool:
    has_effect = ability.keys() & {"grants", "do", "save", "damage", "bonus", "heal"}
    is_harmless = not has_effect or ability.get("grants") == "search"
    return is_harmless and ability.get("cost") == "legendary action"


def limit_granted_attacks_to_reach(sheet: Fields) -> None:
    reaches = {
        f'"{attack["name"].lower()}"': attack.get("reach", 5)
        for attack in sheet["attacks"]
        if "range" not in attack
    }
    for ability in sheet.get("abilities", ()):
        is_stationary = ability.get("cost") == "legendary action" and "move" not in ability
        if is_stationary and ability.get("grants") in reaches:
            merge_fields(ability, {"requires": format_reach_test(reaches[ability["grants"]])})
