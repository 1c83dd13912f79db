"""Parses monsters from 5e-database and its web API."""

from typing import Any

from fracas.contract.outside import D20Block, Feature
from fracas.importers.d20.common_fields import (
    ABILITY_SCORE_NAMES,
    COMMON_FIELDS,
    get_reference_name,
    parse_defenses,
    parse_features,
    set_block_metadata,
    set_block_speeds,
)
from fracas.importers.unread_fields import (
    build_unknown_format_error,
    declare_fields,
    list_unread_features,
    validate_field_coverage,
)
from fracas.importers.values import (
    convert_to_single_line,
    ensure_list,
    normalize_mapping,
    normalize_mapping_list,
    parse_integer,
    parse_integer_mapping,
)

KNOWN_FIELDS = COMMON_FIELDS | declare_fields(
    f"{' '.join(ABILITY_SCORE_NAMES)} hitpoints hitpointsroll challengerating xp xpinlair "
    "proficiencybonus forms index id url image updatedat",
    armorclass=declare_fields("type value armor spell condition desc"),
    proficiencies=declare_fields("value proficiency"),
)


def is_monster(data: dict[str, Any]) -> bool:
    return "hitpoints" in data or "armorclass" in data or "challengerating" in data


def parse_stat_block(data: dict[str, Any]) -> D20Block:
    validate_field_coverage(data, KNOWN_FIELDS, "5e-database")
    unknown_keys = [key for key in data if key not in KNOWN_FIELDS]
    # The scores are probably in an unknown field, as in several other tools' formats.
    if "strength" not in data and any(isinstance(data[key], dict | list) for key in unknown_keys):
        raise build_unknown_format_error(unknown_keys, "5e-database")
    block = D20Block(
        convert_to_single_line(data.get("name")),
        hp=parse_integer(data.get("hitpoints"), "hit_points"),
        size=convert_to_single_line(data.get("size")),
        scores=parse_integer_mapping({score: data.get(score) for score in ABILITY_SCORE_NAMES}),
        defenses=parse_defenses(data),
        features=parse_features(data),
    )
    set_block_armor_classes(block, ensure_list(data.get("armorclass")))
    set_block_speeds(block, data.get("speed"))
    for proficiency in normalize_mapping_list(data.get("proficiencies")):
        category, _, name = (
            get_reference_name(proficiency.get("proficiency")).replace("-", " ").partition(":")
        )
        bonuses = block.saves if "sav" in category.casefold() else block.skills
        bonuses |= parse_integer_mapping({name.strip() or category: proficiency.get("value")})
    set_block_metadata(block, data, data.get("challengerating"), data.get("hitpointsroll"))
    if forms := ", ".join(map(get_reference_name, ensure_list(data.get("forms")))):
        block.about.append(f"Other forms: {forms}")
    block.features += list_unread_features(data, KNOWN_FIELDS)
    return block


def set_block_armor_classes(block: D20Block, armor_classes: list[Any]) -> None:
    """Set `block.ac` from the first of `armor_classes`, and add the others as features."""
    values = [
        normalize_mapping(entry) if isinstance(entry, dict) else {"value": entry}
        for entry in armor_classes
    ]
    block.ac = parse_integer(values[0].get("value"), "armor_class") if values else None
    for alternative in values[1:]:
        sources = [
            source
            for key in ("armor", "spell", "condition")
            for source in ensure_list(alternative.get(key))
        ]
        reason = ", ".join(map(get_reference_name, sources)) or convert_to_single_line(
            alternative.get("desc") or alternative.get("type")
        )
        block.features.append(
            Feature("Other AC", f"{convert_to_single_line(alternative.get('value'))} ({reason})")
        )
