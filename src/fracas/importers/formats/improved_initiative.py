"""Parses Improved Initiative stat blocks, libraries and backups."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from fracas.contract.outside import D20Block, Feature
from fracas.importers.d20.common_fields import (
    COMMON_FIELDS,
    add_other_armor_class,
    compute_modifier,
    parse_bonuses,
    parse_defenses,
    parse_features,
    set_block_metadata,
    set_block_speeds,
)
from fracas.importers.unread_fields import (
    declare_fields,
    list_unread_features,
    validate_field_coverage,
)
from fracas.importers.values import (
    convert_to_single_line,
    ensure_list,
    is_truthy,
    normalize_key,
    normalize_mapping,
    parse_integer,
    parse_integer_mapping,
    strip_markup,
)

# In reading order: library creatures come first, so they keep their names when duplicated.
BACKUP_COLLECTIONS = (
    "creatures",
    "persistentcharacters",
    "playercharacters",
    "savedencounters",
    "autosavedencounters",
)
KNOWN_FIELDS = COMMON_FIELDS | declare_fields(
    "abilities initiativemodifier initiativeadvantage initiativespecialroll challenge player notes "
    "id path source version imageurl lastupdatems",
    **dict.fromkeys(("hp", "ac"), declare_fields("value notes")),
    **dict.fromkeys(("saves", "skills"), declare_fields("name modifier")),
)


def is_stat_block(data: dict[str, Any]) -> bool:
    return isinstance(data.get("ac"), dict) or "value" in normalize_mapping(data.get("hp"))


def parse_collection_name(key: str) -> str:
    return normalize_key(key[:60]).removeprefix("improvedinitiative.").partition(".")[0]


def is_backup(data: dict[str, Any]) -> bool:
    return any("." in key and parse_collection_name(key) in BACKUP_COLLECTIONS for key in data)


def read_backup_stat_blocks(backup: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield (key, stat block) pairs, except encounter combatants that repeat an earlier one."""
    seen_fingerprints: set[str] = set()
    collection_keys = [key for key in backup if parse_collection_name(key) in BACKUP_COLLECTIONS]
    for key in sorted(
        collection_keys, key=lambda key: BACKUP_COLLECTIONS.index(parse_collection_name(key))
    ):
        value = backup[key]
        try:
            value = from_json(value) if isinstance(value, str) else value
        except ValueError:
            yield key, value
            continue
        # A list value is only the index of a collection.
        if isinstance(value, list):
            continue
        collection = parse_collection_name(key)
        for data in extract_stat_blocks(value, collection):
            fields = normalize_mapping(data)
            fingerprint = repr(
                [fields.get(name) for name in ("name", "ac", "abilities", "actions")]
            )
            if fingerprint not in seen_fingerprints or "encounters" not in collection:
                yield key, data
            seen_fingerprints.add(fingerprint)


def extract_stat_blocks(value: Any, collection: str = "") -> list[Any]:
    """Return the stat blocks in `value`, which is an encounter, a character or a creature."""
    fields = normalize_mapping(value)
    if "combatants" in fields or "encounters" in collection:
        return [
            normalize_mapping(combatant).get("statblock")
            for combatant in ensure_list(fields.get("combatants"))
        ]
    if isinstance(fields.get("statblock"), dict):
        overrides = {key: fields[key] for key in ("name", "notes") if key in fields}
        return [{"player": "player"} | normalize_mapping(fields["statblock"]) | overrides]
    return [value]


def parse_stat_block(data: dict[str, Any]) -> D20Block:
    hp, ac = (normalize_mapping(data.get(key)) or {"value": data.get(key)} for key in ("hp", "ac"))
    validate_field_coverage(data, KNOWN_FIELDS, "Improved Initiative")
    block = D20Block(
        convert_to_single_line(data.get("name")),
        hp=parse_integer(hp.get("value"), "HP"),
        ac=parse_integer(ac.get("value"), "AC"),
        scores=parse_integer_mapping(normalize_mapping(data.get("abilities"))),
        saves=parse_bonuses(data.get("saves")),
        skills=parse_bonuses(data.get("skills")),
        defenses=parse_defenses(data),
        features=parse_features(data),
        is_hero=convert_to_single_line(data.get("player")).casefold() not in ("", "npc"),
    )
    set_block_speeds(block, data.get("speed"))
    if initiative_modifier := parse_integer(data.get("initiativemodifier"), "InitiativeModifier"):
        block.initiative = compute_modifier(block.scores.get("dex", 10)) + initiative_modifier
    special_roll = "advantage" if is_truthy(data.get("initiativeadvantage")) else ""
    if special_roll := convert_to_single_line(data.get("initiativespecialroll")) or special_roll:
        block.features.append(Feature("Initiative", special_roll))
    add_other_armor_class(block, ac.get("notes"))
    if notes := strip_markup(data.get("notes")):
        block.features.append(Feature("Notes", notes))
    hit_dice = convert_to_single_line(hp.get("notes")).strip("()")
    set_block_metadata(block, data, data.get("challenge"), hit_dice)
    block.features += list_unread_features(data, KNOWN_FIELDS)
    return block
