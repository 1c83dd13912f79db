"""Parses Foundry VTT actor JSON, from an export or a compendium pack."""

import re
from collections.abc import Iterator
from typing import Any

from fracas.contract.outside import Feature, GradedBlock
from fracas.importers.unread_fields import declare_fields, list_unread_features
from fracas.importers.values import (
    convert_to_single_line,
    format_labeled_values,
    is_truthy,
    normalize_key,
    normalize_mapping,
    normalize_mapping_list,
    parse_integer,
    parse_integer_mapping,
    strip_markup,
)

RANK_BY_ACTOR_TYPE = {"minion": "minion", "solomonster": "legendary"}
SECTION_BY_SUBTYPE = {"action": "action", "bloodied": "bloodied", "laststand": "last stand"}
PREFIX_BY_TRIGGER = {"hit": "On hit: ", "criticalhit": "On crit: ", "miss": "On miss: "}
DEFENSE_KEY_SUFFIXES = {
    "resist": "resistances",
    "immune": "immunities",
    "vulnerable": "vulnerabilities",
}
DEFINITION_PATTERN = re.compile(r"\n([A-Z][\w' ]{1,40}): (.+)", re.DOTALL)
# What Foundry adds to a document of any game system.
DOCUMENT_FIELDS = declare_fields(
    "id key name type img folder sort flags stats ownership permission prototypetoken token"
)
KNOWN_FIELDS = DOCUMENT_FIELDS | declare_fields(
    "",
    system=declare_fields(
        "description savingthrows attacksequence bloodiedeffect laststandeffect",
        attributes=declare_fields(
            "armor hp sizecategory movement damageresistances damageimmunities "
            "damagevulnerabilities"
        ),
        details=declare_fields("level creaturetype isflunky"),
    ),
    items=DOCUMENT_FIELDS
    | declare_fields(
        "",
        system=declare_fields(
            "subtype description activation laststandhp identifier parentitemid rules"
        ),
    ),
)


def is_foundry_document(data: dict[str, Any]) -> bool:
    return isinstance(data.get("system"), dict)


def parse_stat_block(actor: dict[str, Any]) -> GradedBlock:
    system = normalize_mapping(actor["system"])
    actor_type = normalize_key(convert_to_single_line(actor.get("type")))
    attributes = normalize_mapping(system.get("attributes"))
    details = normalize_mapping(system.get("details"))
    if actor_type not in ("npc", *RANK_BY_ACTOR_TYPE):
        raise ValueError(f"it is a Foundry '{actor_type[:40]}', not a monster")
    if "ac" in attributes:
        raise ValueError("it is an actor of another Foundry system, which Fracas cannot read")
    hp = normalize_mapping(attributes.get("hp"))
    saves = {
        stat: normalize_mapping(save).get("defaultrollmode")
        for stat, save in normalize_mapping(system.get("savingthrows")).items()
    }
    block = GradedBlock(
        convert_to_single_line(actor.get("name")),
        hp=parse_integer(hp.get("max"), "hp"),
        armor=convert_to_single_line(attributes.get("armor")),
        level=convert_to_single_line(details.get("level")),
        size=convert_to_single_line(attributes.get("sizecategory")),
        speeds=parse_integer_mapping(normalize_mapping(attributes.get("movement"))),
        saves=parse_integer_mapping(saves),
        defenses={
            key: convert_to_single_line(attributes.get(f"damage{suffix}"))
            for key, suffix in DEFENSE_KEY_SUFFIXES.items()
        },
        ranks=[RANK_BY_ACTOR_TYPE[actor_type]] if actor_type in RANK_BY_ACTOR_TYPE else [],
        about=format_labeled_values(
            Type=details.get("creaturetype"), Description=system.get("description")
        ),
    )
    block.ranks += ["flunky"] * is_truthy(details.get("isflunky"))
    block.instructions = strip_markup(system.get("attacksequence"))
    for item in normalize_mapping_list(actor.get("items")):
        add_item_to_block(block, item)
    for section, key in (("bloodied", "bloodiedeffect"), ("last stand", "laststandeffect")):
        if description := strip_markup(normalize_mapping(system.get(key)).get("description")):
            block.features.append(Feature(section.title(), description, section))
    block.features += list_unread_features(actor, KNOWN_FIELDS)
    return block


def add_item_to_block(block: GradedBlock, item: dict[str, Any]) -> None:
    system = normalize_mapping(item.get("system"))
    subtype = normalize_key(convert_to_single_line(system.get("subtype")))
    feature = Feature(strip_markup(item.get("name")), strip_markup(system.get("description")))
    if subtype == "attacksequence":
        block.instructions = f"{block.instructions} {feature.text or feature.name}".strip()
        return
    feature.section = SECTION_BY_SUBTYPE.get(subtype, "trait")
    block.features.append(feature)
    # `rules` automates in Foundry what the description states.
    feature.gloss = convert_to_single_line(system.get("rules"))
    if subtype == "laststand":
        block.thresholds |= parse_integer_mapping({"last stand": system.get("laststandhp")})
    if subtype != "action":
        return
    activation = normalize_mapping(system.get("activation"))
    targets = normalize_mapping(activation.get("targets"))
    distance = parse_integer(targets.get("distance"), "distance") or 0
    attack_type = convert_to_single_line(targets.get("attacktype")).casefold()
    feature.range = distance if attack_type == "range" else 0
    feature.reach = distance if attack_type == "reach" else 0
    nodes = list(walk_effect_tree(activation.get("effects"), trigger=""))
    if damage_node := next((node for _, node in nodes if "formula" in node), None):
        feature.roll = convert_to_single_line(damage_node["formula"])
        feature.damage_type = convert_to_single_line(damage_node.get("damagetype"))
    for _, node in nodes:
        # A condition that the description only names may be defined in an effect's note.
        match = DEFINITION_PATTERN.search(str(node.get("text", "")))
        if match and f"{match[1]}." in feature.text and f"{match[1]}:" not in feature.text:
            feature.text += f" ({strip_markup(match[1])}: {convert_to_single_line(match[2])})"
    if not feature.text:
        feature.gloss = describe_effects(nodes, normalize_mapping(activation.get("template")))


def walk_effect_tree(nodes: Any, trigger: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield (trigger, effect) for each effect in the tree, where trigger is the parent outcome."""
    for node in normalize_mapping_list(nodes):
        yield trigger, node
        yield from walk_effect_tree(node.get("sharedrolls"), trigger)
        for outcome, children in normalize_mapping(node.get("on")).items():
            yield from walk_effect_tree(children, outcome)


def describe_effects(nodes: list[tuple[str, dict[str, Any]]], template: dict[str, Any]) -> str:
    phrases = []
    if "shape" in template:
        shape, length = (convert_to_single_line(template.get(key)) for key in ("shape", "length"))
        phrases.append(f"({shape} {length})")
    primary_damage_node = next((node for _, node in nodes if "formula" in node), None)
    for trigger, node in nodes:
        prefix = PREFIX_BY_TRIGGER.get(trigger, "")
        if "savetype" in node:
            # Use `saveType`: Foundry always sets `savingThrowType` to "strength".
            stat = convert_to_single_line(node["savetype"])[:3]
            phrases.append(f"DC {convert_to_single_line(node.get('savedc'))} {stat} save or")
        elif "formula" in node:
            phrases.append(
                "damage."
                if node is primary_damage_node
                else f"{prefix}+{convert_to_single_line(node['formula'])} damage."
            )
        elif convert_to_single_line(node.get("outcome")).casefold() == "halfdamage":
            phrases.append("Half on save.")
        elif description := strip_markup(node.get("condition") or node.get("text")):
            phrases.append(f"{prefix}{description}.")
    return " ".join(phrases)
