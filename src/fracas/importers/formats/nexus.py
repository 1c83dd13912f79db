"""Parses monsters from the Nexus API, its bestiary files, and the flat schema that it shares."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fracas.contract.outside import Feature, GradedBlock
from fracas.importers.unread_fields import declare_fields, list_unread_features
from fracas.importers.values import (
    convert_to_single_line,
    ensure_list,
    format_labeled_values,
    is_truthy,
    normalize_mapping,
    normalize_mapping_list,
    parse_integer,
    parse_integer_mapping,
    strip_markup,
)

FamilyIndex = dict[str, dict[str, Any]]
IDENTIFYING_KEYS = {
    "actionsinstructions",
    "actionsperturn",
    "movement",
    "family",
    "members",
    "bloodied",
}
ACTION_KEYS = {"id", "name", "description", "desc", "damage", "target", "effects", "area", "save"}
ACTION_KEYS |= {"uses", "parts", "attackcount", "alternative"}
# An action's unknown fields are appended to its text instead.
KNOWN_FIELDS = declare_fields(
    "name hp hpperhero level size armor speed movement saves abilities effects actions "
    "actionsinstructions actionsperturn legendary minion hazard subtype family team members "
    "bloodied laststand id type kind role description moreinfo mildencounter spicyencounter "
    "paperforgeid paperforgeimageurl source creator visibility createdat updatedat links "
    "meta $schema"
)
# The schema's dice flags, which have different meanings in Fracas notation.
DICE_FLAG_PATTERN = re.compile(
    r"(?<![\w])([0-9]*d[0-9]++)((?:[adm][0-9]*|[x!vbc]|\^-?[0-9]+)++)(?![\w])"
)
LEADING_DICE_PATTERN = re.compile(r"(?:\([^()]*\))?[0-9]*d[0-9]")


def is_monster(data: dict[str, Any]) -> bool:
    has_description = any(
        "description" in normalize_mapping(ability)
        for ability in ensure_list(data.get("abilities"))
    )
    return (
        isinstance(data.get("actions"), list)
        or has_description
        or bool(IDENTIFYING_KEYS & data.keys())
    )


def index_families(document: dict[str, Any]) -> FamilyIndex:
    """Return the families in `document`, keyed by both ID and name."""
    families: FamilyIndex = {}
    for resource in map(
        normalize_mapping,
        [*ensure_list(document.get("included")), *ensure_list(document.get("families"))],
    ):
        fields = normalize_mapping(resource.get("attributes")) or resource
        families |= {
            str(key).casefold(): fields for key in (resource.get("id"), fields.get("name"))
        }
    return families


def flatten_monsters(resource: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the fields and family IDs of `resource`, or of each member if it is a team."""
    data = normalize_mapping(resource.get("attributes")) or resource
    relationships = normalize_mapping(resource.get("relationships"))
    links = [
        normalize_mapping(relationships.get(key)).get("data") for key in ("family", "families")
    ]
    ids = [
        normalize_mapping(link).get("id")
        for link_group in links
        for link in ensure_list(link_group)
    ]
    data = data | {"family": [*ensure_list(data.get("family")), *ids]}
    members = list(map(normalize_mapping, ensure_list(data.get("members"))))
    shared_fields = {
        key: value for key, value in data.items() if key not in ("hp", "actions", "name")
    }
    return [
        shared_fields
        | {"team": data.get("name")}
        | member
        | {"abilities": ensure_list(data.get("abilities")) + ensure_list(member.get("abilities"))}
        for member in members
    ] or [data]


def parse_stat_block(data: dict[str, Any], families: FamilyIndex) -> GradedBlock:
    subtype = convert_to_single_line(data.get("subtype")).casefold()
    if (is_truthy(data.get("hazard")) or subtype == "hazard") and not data.get("hp"):
        raise ValueError("it is a hazard, which has no HP and so is not a creature")
    saves = parse_integer_mapping(normalize_mapping(data.get("saves")))
    default_save = saves.pop("all", 0)
    speeds = {
        convert_to_single_line(movement.get("mode", "walk")).casefold(): movement.get("speed")
        for movement in normalize_mapping_list(data.get("movement"))
    }
    block = GradedBlock(
        convert_to_single_line(data.get("name")),
        hp=parse_integer(data.get("hp"), "hp"),
        armor=convert_to_single_line(data.get("armor")),
        level=convert_to_single_line(data.get("level")),
        size=convert_to_single_line(data.get("size")),
        speeds=parse_integer_mapping({"walk": data.get("speed")}) | parse_integer_mapping(speeds),
        saves={stat: saves.get(stat) or default_save for stat in ("str", "dex", "int", "wil")},
        ranks=[
            rank for rank in ("minion", "legendary") if is_truthy(data.get(rank)) or subtype == rank
        ],
        instructions=strip_markup(data.get("actionsinstructions")),
        takes_every_action=convert_to_single_line(data.get("actionsperturn")).casefold()
        in ("all", "sequential"),
        about=format_labeled_values(
            Type=data.get("kind"),
            Source=normalize_mapping(data.get("meta")).get("source"),
            Role=data.get("role"),
            Team=data.get("team"),
            Description=data.get("description") or data.get("moreinfo"),
        ),
    )
    block.ranks += ["legendary"] * ("team" in data and not block.ranks)
    # Family traits are printed first.
    traits: list[dict[str, Any]] = []
    for name in map(convert_to_single_line, data["family"]):
        if name.casefold() in families:
            block.families.append(convert_to_single_line(families[name.casefold()].get("name")))
            traits += normalize_mapping_list(families[name.casefold()].get("abilities"))
        else:
            missing_message = (
                f"the traits of '{name}' are not in the file; ask for ?include=families"
            )
            block.features.append(Feature("Family", missing_message))
    for key in ("abilities", "effects"):
        traits += normalize_mapping_list(data.get(key))
    for trait in traits:
        trigger_label = (
            f"On {convert_to_single_line(trait['trigger'])}" if "trigger" in trait else ""
        )
        description = strip_markup(trait.get("description") or trait.get("desc"))
        title = strip_markup(trait.get("name")) or trigger_label
        block.features.append(Feature(title, description or convert_to_single_line(trait)))
    if hp_per_hero := parse_integer(data.get("hpperhero"), "hpPerHero"):
        add_hp_per_hero(block, hp_per_hero)
    block.features += [
        feature
        for action in normalize_mapping_list(data.get("actions"))
        for feature in parse_action_variants(action)
    ]
    for section, key in (("bloodied", "bloodied"), ("last stand", "laststand")):
        phase = (
            normalize_mapping(data.get(key))
            if isinstance(data.get(key), dict)
            else {"description": data.get(key)}
        )
        block.thresholds |= parse_integer_mapping({section: phase.get("hp")})
        block.features.append(
            Feature(section.title(), strip_markup(phase.get("description")), section)
        )
    block.features += list_unread_features(data, KNOWN_FIELDS)
    return block


def add_hp_per_hero(block: GradedBlock, hp_per_hero: int) -> None:
    block.features.append(Feature("HP", f"{hp_per_hero} for each hero"))
    block.hp = block.hp or hp_per_hero


def parse_action_variants(action: dict[str, Any]) -> Iterator[Feature]:
    """Yield the feature for `action`, and one for its alternative name and range, if any."""
    parts = normalize_mapping_list(action.get("parts"))
    attack_fields = (
        next(
            (
                part
                for part in parts
                if convert_to_single_line(part.get("type")).casefold() != "move"
            ),
            {},
        )
        | action
    )
    damage = (
        normalize_mapping(attack_fields.get("damage"))
        if isinstance(attack_fields.get("damage"), dict)
        else {"roll": attack_fields.get("damage")}
    )
    description = strip_markup(action.get("description") or action.get("desc"))
    feature = Feature(strip_markup(action.get("name")), description, "action")
    feature.roll = strip_markup(damage.get("roll", damage.get("static")))
    feature.damage_type = convert_to_single_line(damage.get("kind"))
    feature.usage = f"{convert_to_single_line(action['uses'])} uses" if "uses" in action else ""
    if (parse_integer(action.get("attackcount"), "attackCount") or 1) > 1:
        feature.name += f" ({convert_to_single_line(action['attackcount'])}x)"
    if unknown_fields := {
        key: action[key] for key in action if key not in ACTION_KEYS and action[key]
    }:
        feature.text = description = (
            f"{description} [{convert_to_single_line(unknown_fields)}]".strip()
        )
    for effect in normalize_mapping_list(attack_fields.get("effects")):
        # The description may only name a condition that the data defines.
        condition = normalize_mapping(effect.get("condition"))
        name, definition = (strip_markup(condition.get(key)) for key in ("name", "description"))
        if description and name and definition and definition not in description:
            feature.text = description = f"{description} ({name}: {definition})"
    if flag_match := DICE_FLAG_PATTERN.search(feature.roll):
        feature.text = description or f"Rolled as {feature.roll}."
        feature.roll = feature.roll.replace(flag_match[0], flag_match[1])
        if flag_match[1] not in feature.text:
            feature.text += f" Rolled as {flag_match[0]}."
    feature.gloss = describe_effects(attack_fields)
    if feature.roll and (feature.text or not feature.gloss) and not states_damage(feature):
        # The site prints the roll before the description.
        feature.text = f"{feature.roll} {feature.text}".strip()
    yield copy_with_target_distances(feature, attack_fields)
    if alternative := normalize_mapping(action.get("alternative")):
        name = strip_markup(alternative.get("name")) + "".join(feature.name.partition(" (")[1:])
        yield copy_with_target_distances(replace(feature, name=name), alternative)


def states_damage(feature: Feature) -> bool:
    """Return whether the text repeats `feature.roll`, or starts with a roll of its own."""
    roll, text = (value.replace(" ", "").casefold() for value in (feature.roll, feature.text))
    return roll.partition("(")[0] in text or bool(LEADING_DICE_PATTERN.match(text))


def copy_with_target_distances(feature: Feature, fields: dict[str, Any]) -> Feature:
    distances = parse_integer_mapping(normalize_mapping(fields.get("target")))
    return replace(feature, range=distances.get("range", 0), reach=distances.get("reach", 0))


def describe_effects(attack_fields: dict[str, Any]) -> str:
    phrases = []
    if area := normalize_mapping(attack_fields.get("area")):
        shape, size = (convert_to_single_line(area.get(key)) for key in ("shape", "size"))
        phrases.append(f"({shape} {size})")
    if save := normalize_mapping(attack_fields.get("save")):
        dc, stat = convert_to_single_line(save.get("dc")), convert_to_single_line(save.get("stat"))
        phrases.append(f"DC {dc} {stat} save or damage.")
    for effect in normalize_mapping_list(attack_fields.get("effects")):
        damage = normalize_mapping(effect.get("damage"))
        damage_text = (
            f"+{convert_to_single_line(damage.get('roll', damage.get('static')))} damage"
            if damage
            else ""
        )
        effect_text = convert_to_single_line(
            [damage_text, effect.get("condition"), effect.get("description")]
        )
        phrases.append(f"On {convert_to_single_line(effect.get('trigger', 'hit'))}: {effect_text}.")
    return " ".join(phrases)
