"""Parses Obsidian notes for the Fantasy Statblocks plug-in, and its JSON bestiary."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fracas.contract.outside import D20Block, Feature
from fracas.encounters.source_locations import ValidationErrors
from fracas.encounters.yaml_reader import parse_yaml
from fracas.importers.d20.common_fields import (
    ABILITY_SCORE_NAMES,
    COMMON_FIELDS,
    add_other_armor_class,
    add_section_introduction,
    parse_bonuses,
    parse_defenses,
    parse_features,
    set_block_metadata,
    set_block_speeds,
)
from fracas.importers.unread_fields import (
    declare_fields,
    list_unread_features,
)
from fracas.importers.values import (
    convert_to_single_line,
    ensure_list,
    normalize_key,
    normalize_mapping,
    parse_integer,
    parse_integer_mapping,
    strip_markup,
)
from fracas.sheets.fields import normalize_keyword

FENCE_PATTERN = re.compile(r"([> \t]*+)(?:```+|~~~+) *(\w*)")
FRONT_MATTER_PATTERN = re.compile(r"""^["']?statblock["']? *: *["']?(?:true|yes)""", re.I | re.M)
WIKI_LINK_PATTERN = re.compile(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]|\n]*)\]\]")
PARENT_KEYS = ("monster", "creature", "extends")
MAX_ANCESTOR_COUNT = 10
# A printed block shows "none" as a dash, which YAML would take for the start of a list.
DASH_VALUE_PATTERN = re.compile(r"^(\w[\w ]*+:) ++- *+$", re.M)
# These keys affect only the display or indexing of the note.
IGNORED_KEYS = {"layout", "image", "source", "statblock", "statblocklink", "columns", "columnwidth"}
IGNORED_KEYS |= {"columnheight", "forcecolumns", "dice", "render", "bestiary", "tags", "aliases"}
IGNORED_KEYS |= {"cssclass", "cssclasses", "obsidianuimode", "acclass", "export", "path", "mtime"}
KNOWN_FIELDS = COMMON_FIELDS | declare_fields(
    f"{' '.join([*PARENT_KEYS, *IGNORED_KEYS])} ac hp stats saves skillsaves cr modifier spells "
    "legendarydescription mythicdescription"
)


def find_yaml_blocks(note: str) -> Iterator[tuple[int, str]]:
    """Yield (line offset, YAML text) for each stat block in `note`."""
    lines = note.split("\n")
    if lines[0].strip() == "---":
        end = next(
            (index for index, line in enumerate(lines) if index and line.strip() == "---"), 0
        )
        if FRONT_MATTER_PATTERN.search(front_matter := "\n".join(lines[1:end])):
            yield 1, front_matter
    start, indent = None, 0
    for index, line in enumerate([*lines, "```"]):
        fence = FENCE_PATTERN.match(line)
        if fence and start is not None:
            yield start, "\n".join(block_line[indent:] for block_line in lines[start:index])
            start = None
        elif fence and fence[2].casefold() == "statblock":
            start, indent = index + 1, len(fence[1])


def parse_yaml_block(yaml_text: str, file_name: str, line_offset: int) -> dict[str, Any]:
    errors = ValidationErrors(Path(file_name))
    # The plug-in treats a wiki link as text anywhere, whereas YAML would parse it as a list.
    yaml_text = WIKI_LINK_PATTERN.sub(r"\1", yaml_text.replace("![[", "[["))
    yaml_text = DASH_VALUE_PATTERN.sub(r"\1", yaml_text)
    data = parse_yaml(yaml_text.encode(), Path(file_name), errors, line_offset, ignores_tags=True)
    errors.raise_collected_errors()
    if not isinstance(data, dict):
        raise ValueError("expected fields such as 'name: ...' in the stat block")
    # The YAML reader normalizes the key 'actions-' to 'actions_'; restore the suffix.
    return {
        normalize_key(key) + "-" * key.endswith("_"): value
        for key, value in data.items()
        if value not in (None, "")
    }


def is_statblock_creature(data: dict[str, Any]) -> bool:
    # Foundry's `_stats`, a mapping, has the same normalized key.
    return "stats" in data and not isinstance(data["stats"], dict)


def is_reference_only(data: dict[str, Any]) -> bool:
    """Return whether `data` only embeds a creature defined elsewhere, as `monster: Goblin` does."""
    content_keys = data.keys() - IGNORED_KEYS
    return bool(content_keys) and content_keys <= set(PARENT_KEYS)


def resolve_inheritance(
    data: dict[str, Any], vault: dict[str, Any], depth: int = 0
) -> dict[str, Any]:
    """Return `data` merged over its parents, which are looked up by name in `vault`."""
    parents = [
        convert_to_single_line(name) for key in PARENT_KEYS for name in ensure_list(data.get(key))
    ]
    merged: dict[str, Any] = {}
    for name in parents:
        parent = vault.get(normalize_keyword(name), data)
        if parent is data and data.keys() >= {"hp", "ac", "stats"}:
            continue
        if parent is data:
            raise ValueError(f"it builds on '{name[:80]}'; import the note that has that with it")
        # Count every parent towards the limit, or multiple inheritance takes exponential time.
        if depth + len(parents) > MAX_ANCESTOR_COUNT:
            raise ValueError(f"it builds on itself, or on more than {MAX_ANCESTOR_COUNT} others")
        merged |= resolve_inheritance(parent, vault, depth + len(parents))
    merged |= {key: value for key, value in data.items() if not key.endswith(("+", "-"))}
    for key, value in data.items():
        inherited_entries = ensure_list(merged.get(key[:-1]))
        if key.endswith("+"):
            merged[key[:-1]] = inherited_entries + ensure_list(value)
        elif key.endswith("-"):
            removed_titles = {get_normalized_item_name(entry) for entry in ensure_list(value)}
            merged[key[:-1]] = [
                entry
                for entry in inherited_entries
                if get_normalized_item_name(entry) not in removed_titles
            ]
    return {key: value for key, value in merged.items() if not key.endswith(("+", "-"))}


def get_normalized_item_name(entry: Any) -> str:
    return convert_to_single_line(normalize_mapping(entry).get("name", entry)).casefold()


def parse_stat_block(data: dict[str, Any], vault: dict[str, Any]) -> D20Block:
    data = resolve_inheritance(data, vault)
    scores = ensure_list(data.get("stats"))
    if len(scores) != len(ABILITY_SCORE_NAMES) and (
        scores or "abilitymods" in data or "level" in data
    ):
        raise ValueError("it is not a 5e stat block, which has six scores under 'stats'")
    block = D20Block(
        strip_markup(data.get("name")),
        hp=parse_integer(data.get("hp"), "hp"),
        ac=parse_integer(data.get("ac"), "ac"),
        size=convert_to_single_line(data.get("size")),
        scores=parse_integer_mapping(dict(zip(ABILITY_SCORE_NAMES, scores, strict=False))),
        saves=parse_bonuses(data.get("saves")),
        skills=parse_bonuses(data.get("skillsaves")),
        initiative=parse_integer(data.get("modifier"), "modifier"),
        defenses=parse_defenses(data),
        features=parse_features(data),
    )
    set_block_metadata(block, data, data.get("cr"))
    set_block_speeds(block, data.get("speed"))
    add_other_armor_class(block, convert_to_single_line(data.get("ac")).partition("(")[2])
    add_other_armor_class(block, data.get("acclass"))
    add_section_introduction(block, "legendary action", data.get("legendarydescription"))
    add_section_introduction(block, "mythic action", data.get("mythicdescription"))
    block.features += parse_spell_features(ensure_list(data.get("spells")))
    block.features += list_unread_features(data, KNOWN_FIELDS)
    return block


def parse_spell_features(entries: list[Any]) -> list[Feature]:
    """Parse `spells`: introductions, each followed by lists as text or as one-key mappings."""
    lines = [
        strip_markup(line)
        for entry in entries
        for line in (
            [f"{label.replace('_', ' ')}: {strip_markup(names)}" for label, names in entry.items()]
            if isinstance(entry, dict)
            else [entry]
        )
    ]
    features: list[Feature] = []
    for line in strip_markup("\n".join(lines)).splitlines():
        if not features or "spellcasting ability" in line.casefold():
            is_innate = "innate" in line.casefold()
            features.append(Feature("Innate " * is_innate + "Spellcasting", line))
        else:
            features[-1].text += f"\n{line}"
    return features
