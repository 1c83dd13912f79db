"""Parses a player character exported from Foundry VTT's Nimble system.

An export has no derived values: a stat's `mod`, maximum HP and armor are stored as 0.
"""

import re
from collections.abc import Iterator
from typing import Any

from fracas.contract.character_block import CharacterBlock, CharacterItem
from fracas.importers.formats.foundry import is_foundry_document, walk_effect_tree
from fracas.importers.values import (
    convert_to_single_line,
    ensure_list,
    format_labeled_values,
    is_truthy,
    normalize_key,
    normalize_mapping,
    normalize_mapping_list,
    parse_integer,
    parse_integer_mapping,
    strip_markup,
)

FORMULA_NAMES = {
    "strength": "STR",
    "dexterity": "DEX",
    "intelligence": "INT",
    "will": "WIL",
    "key": "KEY",
    "level": "LVL",
}
REFERENCE_PATTERN = re.compile(rf"@(?:abilities\.)?({'|'.join(FORMULA_NAMES)})\b(?:\.mod\b)?")
FIELDS_BY_RULE_TYPE = {
    "armorclass": "armor",
    "initiativebonus": "initiative",
    "maxhpbonus": "hp",
    "maxwounds": "max_wounds",
    "speedbonus": "speed",
}
EQUIPMENT_KINDS = ("weapon", "armor", "shield")
WALK_REFERENCE = "@attributes.movement.walk"
# The packs' marks for a rule that Foundry automates, or leaves manual.
AUTOMATION_MARK_PATTERN = re.compile(r" ?\[[AM]\]")


def is_character(data: dict[str, Any]) -> bool:
    return (
        is_foundry_document(data)
        and data.get("type") == "character"
        and "classdata" in normalize_mapping(data["system"])
    )


def get_nested_value(data: Any, *keys: str) -> Any:
    for key in keys:
        data = normalize_mapping(data).get(key)
    return data


def sum_integer_fields(data: Any, *keys: str) -> int:
    return sum(parse_integer(get_nested_value(data, key), key) or 0 for key in keys)


def get_stat_id(stat_name: Any) -> str:
    return normalize_key(convert_to_single_line(stat_name))[:3]


def convert_formula(formula: Any) -> str:
    """Convert '1d4 + @dexterity' to '1d4+DEX'."""
    text = "".join(convert_to_single_line(formula).casefold().split())
    return REFERENCE_PATTERN.sub(lambda match: FORMULA_NAMES[match[1]], text)


def parse_character(actor: dict[str, Any]) -> CharacterBlock:
    system = normalize_mapping(actor["system"])
    attributes = normalize_mapping(system.get("attributes"))
    block = CharacterBlock(
        convert_to_single_line(actor.get("name")),
        size=convert_to_single_line(attributes.get("sizecategory")),
        speeds=parse_integer_mapping(normalize_mapping(attributes.get("movement"))),
        saves={
            get_stat_id(stat): sum_integer_fields(save, "defaultrollmode")
            for stat, save in normalize_mapping(system.get("savingthrows")).items()
        },
        stats={
            get_stat_id(stat): sum_integer_fields(ability, "basevalue", "bonus")
            for stat, ability in normalize_mapping(system.get("abilities")).items()
        },
        skill_points={
            name: sum_integer_fields(skill, "points", "bonus")
            for name, skill in normalize_mapping(system.get("skills")).items()
        },
        wounds=sum_integer_fields(attributes.get("wounds"), "value"),
        manual_bonuses={
            "hp": sum_integer_fields(attributes.get("hp"), "bonus"),
            "max_wounds": sum_integer_fields(attributes.get("wounds"), "bonus"),
            "mana": sum_integer_fields(get_nested_value(system, "resources", "mana"), "basemax"),
        },
        about=format_labeled_values(Notes=get_nested_value(system, "details", "notes")),
    )
    for document in normalize_mapping_list(actor.get("items")):
        if document.get("type") == "class" and not block.class_name:
            apply_class_document(block, document)
        else:
            block.items.append(parse_item(document))
    return block


def apply_class_document(block: CharacterBlock, document: dict[str, Any]) -> None:
    system = normalize_mapping(document.get("system"))
    block.class_name = strip_markup(document.get("name"))
    block.level = parse_integer(system.get("classlevel"), "classLevel") or 1
    block.hit_die = parse_integer(system.get("hitdiesize"), "hitDieSize")
    block.hp_gains = [parse_integer(hp, "hpData") or 0 for hp in ensure_list(system.get("hpdata"))]
    for level, increase in normalize_mapping(system.get("abilityscoredata")).items():
        if (parse_integer(level, "abilityScoreData") or 0) <= block.level:
            for stat in map(get_stat_id, ensure_list(get_nested_value(increase, "value"))):
                if stat in block.stats:
                    block.stats[stat] += 1


def parse_item(document: dict[str, Any]) -> CharacterItem:
    system = normalize_mapping(document.get("system"))
    kind = normalize_key(convert_to_single_line(document.get("type")))
    if kind == "object" and system.get("objecttype") in EQUIPMENT_KINDS:
        kind = system["objecttype"]
    description, name = system.get("description"), document.get("name")
    if kind == "ancestry" and isinstance(description, str):
        # A horizontal rule separates the lore from the trait.
        description = re.split(r"<hr ?/?>", description, maxsplit=1)[-1]
    if not is_truthy(system.get("identified", True)):
        # The hero's player reads the name, but not the note.
        name = system.get("unidentifiedname")
    if isinstance(description, dict):
        # An object's `secret` text is for the GM, but a hero's player can read the sheet.
        keys = ("public", "baseeffect", "higherleveleffect", "upcasteffect")
        description = " ".join(strip_markup(get_nested_value(description, key)) for key in keys)
    rules = normalize_mapping_list(system.get("rules"))
    is_equipped = is_truthy(system.get("equipped", True))
    # Foundry disables all the rules of an object that is not equipped.
    fixed_rules = [
        rule
        for rule in rules
        if not rule.get("predicate") and not (is_equipped and is_truthy(rule.get("disabled")))
    ]
    effects = get_nested_value(system, "activation", "effects")
    nodes = [node for _, node in walk_effect_tree(effects, trigger="")]
    item = CharacterItem(
        " ".join(strip_markup(name).split()) or "Unnamed item",
        "ancestry" if kind == "ancestrybonus" else kind,
        AUTOMATION_MARK_PATTERN.sub("", strip_markup(description)),
        quantity=sum_integer_fields(system, "quantity") if "quantity" in system else 1,
        is_equipped=is_equipped,
        bonuses=[bonus for rule in fixed_rules for bonus in iter_rule_bonuses(rule)],
        has_rules=bool(rules or nodes),
    )
    for node in reversed(nodes):
        if node.get("type") == "healing":
            item.healing = convert_formula(node.get("formula"))
        elif node.get("type") == "damage":
            item.damage = convert_formula(node.get("formula"))
            item.damage_type = convert_to_single_line(node.get("damagetype")).casefold()
    for rule in fixed_rules:
        apply_trait_rule(item, rule)
    apply_properties(item, normalize_mapping(system.get("properties")))
    return item


def apply_properties(item: CharacterItem, properties: dict[str, Any]) -> None:
    item.properties = [
        convert_to_single_line(name).replace("twoHanded", "two-handed").casefold()
        for name in ensure_list(properties.get("selected"))
    ]
    item.range, item.reach = (
        max(sum_integer_fields(properties.get(key), limit) for limit in ("min", "max"))
        if key in item.properties
        else 0
        for key in ("range", "reach")
    )


def get_rule_type(rule: dict[str, Any]) -> str:
    return normalize_key(convert_to_single_line(rule.get("type")))


def list_rule_keywords(rule: dict[str, Any], key: str) -> list[str]:
    return [convert_to_single_line(value).casefold() for value in ensure_list(rule.get(key))]


def apply_trait_rule(item: CharacterItem, rule: dict[str, Any]) -> None:
    """Add to `item` the advantage, immunity or movement mode that `rule` gives."""
    rule_type = get_rule_type(rule)
    if rule_type == "initiativerollmode" and convert_formula(rule.get("value")) == "1":
        item.advantages.append("initiative")
    elif rule_type == "conditionimmunity":
        item.immunities += list_rule_keywords(rule, "conditions")
    elif rule_type == "speedbonus" and rule.get("value") == WALK_REFERENCE:
        item.movement_modes += list_rule_keywords(rule, "movementtype")
    elif rule_type == "grantmovement" and rule.get("speed") == WALK_REFERENCE:
        item.movement_modes += list_rule_keywords(rule, "mode")


def iter_rule_bonuses(rule: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield (field, formula) for each addition that `rule` makes."""
    is_addition = rule.get("mode", "add") == "add" and rule.get("movementtype", "walk") == "walk"
    if not is_addition:
        return
    rule_type = get_rule_type(rule)
    formula = convert_formula(rule.get("formula", rule.get("value")))
    if is_truthy(rule.get("perlevel")):
        formula = f"({formula})*LVL"
    if rule_type == "abilitybonus":
        for stat in map(get_stat_id, ensure_list(rule.get("abilities"))):
            yield "all stats" if stat == "all" else stat, formula
    elif rule_type == "skillbonus":
        for skill in map(convert_to_single_line, ensure_list(rule.get("skills"))):
            yield "all skills" if skill == "all" else skill, formula
    elif rule_type in FIELDS_BY_RULE_TYPE:
        yield FIELDS_BY_RULE_TYPE[rule_type], formula
