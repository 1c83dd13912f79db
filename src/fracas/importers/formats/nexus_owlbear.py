"""Parses the compendium pack that Nexus exports for Owlbear Rodeo."""

import re
from typing import Any

from fracas.contract.outside import Feature, GradedBlock
from fracas.importers.unread_fields import declare_fields, list_unread_features
from fracas.importers.values import (
    convert_to_single_line,
    normalize_mapping_list,
    parse_integer,
    strip_markup,
)

DOCUMENT_TYPE = "nimblev2-monster"
SECTION_BY_KEY = {"features": "trait", "attacks": "action"}
FEATURE_FIELDS = declare_fields("name description")
KNOWN_FIELDS = declare_fields(
    "id name type level hp armor", features=FEATURE_FIELDS, attacks=FEATURE_FIELDS
)
OMISSION_REMARK = (
    "an Owlbear export has no size, speed, saves, family traits or legendary phases; "
    "import its Nexus address to get them"
)


def is_monster(data: dict[str, Any]) -> bool:
    return data.get("type") == DOCUMENT_TYPE


def parse_stat_block(data: dict[str, Any]) -> GradedBlock:
    block = GradedBlock(
        convert_to_single_line(data.get("name")),
        hp=parse_integer(data.get("hp"), "hp"),
        armor=convert_to_single_line(data.get("armor")),
        level=convert_to_single_line(data.get("level")),
        features=[
            Feature(strip_markup(fields.get("name")), text, section)
            for key, section in SECTION_BY_KEY.items()
            for fields in normalize_mapping_list(data.get(key))
            for text in [strip_markup(fields.get("description") or fields.get("desc"))]
        ],
        remarks=[OMISSION_REMARK],
    )
    # The export has no rank, but only minions lack HP.
    if block.hp == 0 or re.search(r"\bminions?$", block.name, re.I):
        block.ranks.append("minion")
    block.features += list_unread_features(data, KNOWN_FIELDS)
    return block
