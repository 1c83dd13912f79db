"""Parses a 5etools monster."""

import re
from collections.abc import Iterator
from typing import Any

from fracas.contract.outside import D20Block, Feature
from fracas.importers.d20.common_fields import (
    ABILITY_SCORE_NAMES,
    add_section_introduction,
    compute_modifier,
    compute_proficiency_bonus,
    set_block_metadata,
    set_block_speeds,
)
from fracas.importers.d20.spellcasting import format_slot_label, format_spell_lists
from fracas.importers.formats.fivetools.copies import EntryIndex, build_entry_key, resolve_copy
from fracas.importers.formats.fivetools.entries import render_entries
from fracas.importers.unread_fields import declare_fields, list_unread_features
from fracas.importers.values import (
    convert_to_single_line,
    ensure_list,
    normalize_mapping,
    normalize_mapping_list,
    parse_integer,
    parse_integer_mapping,
)

STAT_KEYS = [name[:3] for name in ABILITY_SCORE_NAMES]
SIZE_BY_CODE = {"T": "tiny", "S": "small", "M": "medium", "L": "large", "H": "huge"}
SIZE_BY_CODE["G"] = "gargantuan"
ALIGNMENT_BY_CODE = {"L": "lawful", "N": "neutral", "C": "chaotic", "G": "good", "E": "evil"}
ALIGNMENT_BY_CODE |= {"U": "unaligned", "A": "any alignment"}
SECTION_BY_KEY = {"trait": "trait", "action": "action", "bonus": "bonus action"}
SECTION_BY_KEY |= {"reaction": "reaction", "legendary": "legendary action"}
SECTION_BY_KEY |= {"mythic": "mythic action"}
PERIOD_BY_KEY = {"daily": "day", "rest": "rest", "restlong": "long rest", "weekly": "week"}
PERIOD_BY_KEY |= {"monthly": "month", "yearly": "year"}
# Search filters, which 5etools derives from the text.
FILTER_KEYS = [
    f"{name}{suffix}"
    for name in ("damagetags", "conditioninflict", "savingthrowforced")
    for suffix in ("", "spell", "legendary")
] + [f"{name}tags" for name in ("trait", "action", "sense", "language", "misc", "spellcasting")]
KNOWN_FIELDS = declare_fields(
    f"{' '.join([*STAT_KEYS, *FILTER_KEYS])} name size type alignment speed save skill senses "
    "passive languages cr resist immune vulnerable conditionimmune variant legendarygroup "
    "legendaryactions legendaryactionslair source sourcesub page othersources additionalsources "
    "referencesources externalsources reprintedas isreprinted srd srd52 basicrules basicrules2024 "
    "legacy shortname alias group isnpc isnamedcreature familiar environment treasure gear "
    "attacheditems alignmentprefix sizenote pbnote level dragonage dragoncastingcolor soundclip "
    "summonedbyspell summonedbyspelllevel summonedbyclass summonedscalebyplayerlevel hastoken "
    "token tokenurl tokenhref tokencredit tokencustom tokentags altart fluff hasfluff "
    "hasfluffimages foundryimg foundrytokenscale uniqueid "
    + " ".join(f"{key}header {key}note" for key in SECTION_BY_KEY),
    ac=declare_fields("ac from condition braces special"),
    hp=declare_fields("average formula special"),
    initiative=declare_fields("initiative proficiency"),
    spellcasting=declare_fields(
        f"{' '.join(PERIOD_BY_KEY)} name type headerentries footerentries will constant spells "
        "ability displayas hidden"
    ),
    **dict.fromkeys(SECTION_BY_KEY, declare_fields("name entries type sort")),
)


def is_monster(data: dict[str, Any]) -> bool:
    hp = normalize_mapping(data.get("hp"))
    return "copy" in data or (("average" in hp or "special" in hp) and "str" in data)


def index_entries(document: dict[str, Any]) -> EntryIndex:
    """Return the monsters and legendary groups in `document`, which others can refer to."""
    return {
        build_entry_key(collection, entry): entry
        for collection in ("monster", "legendarygroup")
        for entry in ensure_list(document.get(collection))
        if isinstance(entry, dict)
    }


def parse_stat_block(entry: dict[str, Any], index: EntryIndex) -> D20Block:
    data, unapplied_changes = resolve_copy("monster", entry, index)
    size_code = convert_to_single_line(ensure_list(data.get("size"))[-1:])
    block = D20Block(
        render_entries(data.get("name")),
        size=SIZE_BY_CODE.get(size_code, size_code),
        scores=parse_integer_mapping({key: data.get(key) for key in STAT_KEYS}),
        defenses={
            "resist": format_defenses(data, "resist"),
            "immune": "; ".join(
                format_defenses(data, key) for key in ("immune", "conditionimmune")
            ),
            "vulnerable": format_defenses(data, "vulnerable"),
        },
    )
    hp = normalize_mapping(data.get("hp"))
    block.hp = parse_integer(hp.get("average"), "hp") or parse_special_number(block, "HP", hp)
    set_block_armor_classes(block, ensure_list(data.get("ac")))
    block.saves = parse_bonuses(block, "Saves", data.get("save"))
    block.skills = parse_bonuses(block, "Skills", data.get("skill"))
    set_block_speeds(block, format_speeds(data.get("speed")))
    challenge = normalize_mapping(data.get("cr")).get("cr", data.get("cr"))
    set_block_metadata(block, build_metadata(data), challenge, hp.get("formula"))
    set_block_initiative(block, data.get("initiative"))
    add_features(block, data)
    add_lair_features(block, data.get("legendarygroup"), index)
    if unapplied_changes:
        block.features.append(Feature("Unapplied changes", render_entries(unapplied_changes)))
    options = [
        *normalize_mapping_list(data.get("variant")),
        *normalize_mapping_list(data.get("versions")),
    ]
    if option_names := ", ".join(render_entries(option.get("name")) for option in options):
        block.remarks.append(f"its optional variants are left out: {option_names}")
    # Normalized keys have lost the underscore of 5etools' derived fields.
    derived_keys = normalize_mapping({key: True for key in entry if key.startswith("_")})
    source_fields = {key: value for key, value in data.items() if key not in derived_keys}
    block.features += [
        Feature(feature.name, render_entries(feature.text))
        for feature in list_unread_features(source_fields, KNOWN_FIELDS | {"versions": ()})
    ]
    return block


def parse_special_number(block: D20Block, title: str, fields: dict[str, Any]) -> int | None:
    """Return the number that starts a value such as '40 + 10 for each level', and note the rest."""
    text = render_entries(fields.get("special"))
    match = re.match(r"[0-9]{1,6}", text)
    if text and not match:
        raise ValueError(f"its {title} is not a number: {text[:120]}")
    if match and match[0] != text:
        block.features.append(Feature(title, text))
    return int(match[0]) if match else None


def set_block_armor_classes(block: D20Block, armor_classes: list[Any]) -> None:
    for position, value in enumerate(armor_classes):
        fields = normalize_mapping(value) if isinstance(value, dict) else {"ac": value}
        if position == 0:
            block.ac = parse_integer(fields.get("ac"), "ac") or parse_special_number(
                block, "AC", fields
            )
        if position or "condition" in fields:
            number = render_entries(fields.get("ac", fields.get("special")))
            reason = render_entries(fields.get("condition", fields.get("from")))
            block.features.append(Feature("Other AC", f"{number} {reason}".strip()))


def parse_bonuses(block: D20Block, title: str, bonuses: Any) -> dict[str, int]:
    """Return the numeric `bonuses`, and add the others to `block` as features."""
    numbers = {}
    for name, bonus in (
        bonuses.items() if isinstance(bonuses, dict) else [(title, bonuses)] * bool(bonuses)
    ):
        if re.fullmatch(r"[+-]?[0-9]{1,3}", text := render_entries(bonus)):
            numbers[name] = int(text)
        else:
            block.features.append(Feature(title, convert_to_single_line([name, text])))
    return numbers


def set_block_initiative(block: D20Block, initiative: Any) -> None:
    fields = (
        normalize_mapping(initiative)
        if isinstance(initiative, dict)
        else {"initiative": initiative}
    )
    block.initiative = parse_integer(fields.get("initiative"), "initiative")
    if multiplier := parse_integer(fields.get("proficiency"), "initiative: proficiency"):
        proficiency_bonus = multiplier * compute_proficiency_bonus(block.challenge)
        block.initiative = compute_modifier(block.scores.get("dex", 10)) + proficiency_bonus


def format_defenses(data: dict[str, Any], key: str) -> str:
    """Return the printed line for `data[key]`, whose elements are names or qualified groups."""
    phrases = []
    for element in normalize_mapping_list(data.get(key)):
        names = format_defenses(element, key).replace(";", ",")
        parts = [element.get("prenote"), names, *map(element.get, ("desc", "special", "note"))]
        phrases.append(" ".join(filter(None, map(render_entries, parts))))
    return "; ".join(phrases)


def format_speeds(speed: Any) -> str:
    speeds = normalize_mapping(speed) if isinstance(speed, dict) else {"walk": speed}
    phrases = ["(hover)"] if speeds.pop("canhover", False) else []
    for mode, value in speeds.items():
        fields = normalize_mapping(value)
        number = convert_to_single_line(fields.get("number", value))
        condition = render_entries(fields.get("condition")).strip("()")
        if condition == "hover":
            phrases = ["(hover)", *(phrase for phrase in phrases if phrase != "(hover)")]
            condition = ""
        phrases += [f"{mode} {number}" + f" ({mode}: {condition})" * bool(condition)] * bool(number)
    return ", ".join(phrases)


def build_metadata(data: dict[str, Any]) -> dict[str, Any]:
    type_fields = normalize_mapping(data.get("type")) or {"type": data.get("type")}
    choices = normalize_mapping(type_fields.get("type")).get("choose", type_fields.get("type"))
    creature_type = " or ".join(map(convert_to_single_line, ensure_list(choices)))
    if member_size := SIZE_BY_CODE.get(convert_to_single_line(type_fields.get("swarmsize"))):
        creature_type = f"swarm of {member_size} {creature_type}s"
    codes = list(map(convert_to_single_line, ensure_list(data.get("alignment"))))
    senses = list(map(render_entries, ensure_list(data.get("senses"))))
    if "passive" in data:
        senses.append(f"passive Perception {render_entries(data['passive'])}")
    return {
        "type": creature_type,
        "subtype": [
            tag.get("tag", tag.get("desc"))
            for tag in normalize_mapping_list(type_fields.get("tags"))
        ],
        "alignment": "varies"
        if len(codes) > 2
        else " ".join(ALIGNMENT_BY_CODE.get(code, code) for code in codes),
        "senses": senses,
        "languages": list(map(render_entries, ensure_list(data.get("languages")))),
        "desc": render_entries(normalize_mapping(data.get("fluff")).get("entries")),
    }


def add_features(block: D20Block, data: dict[str, Any]) -> None:
    for key, section in SECTION_BY_KEY.items():
        for suffix in ("header", "note"):
            add_section_introduction(block, section, render_entries(data.get(key + suffix)))
        block.features += [
            Feature(
                render_entries(entry.get("name")),
                render_entries(entry.get("entries", entry.get("desc"))),
                section,
            )
            for entry in normalize_mapping_list(data.get(key))
        ]
    block.legendary_action_count = (
        parse_integer(data.get("legendaryactions"), "legendaryActions") or 0
    )
    block.lair_legendary_action_count = (
        parse_integer(data.get("legendaryactionslair"), "legendaryActionsLair") or 0
    )
    for entry in normalize_mapping_list(data.get("spellcasting")):
        lines = format_spell_lists(iter_labeled_spells(entry))
        text = render_entries([entry.get("headerentries"), lines, entry.get("footerentries")])
        section = SECTION_BY_KEY.get(convert_to_single_line(entry.get("displayas")), "trait")
        block.features.append(Feature(render_entries(entry.get("name")), text, section))


def iter_labeled_spells(spellcasting: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield (label, spell) pairs, except for the hidden ones, which the header's text names."""
    hidden_keys = [
        convert_to_single_line(key).lower() for key in ensure_list(spellcasting.get("hidden"))
    ]
    lists = {key: value for key, value in spellcasting.items() if key not in hidden_keys}
    groups = [("Constant", lists.get("constant")), ("At will", lists.get("will"))]
    for key, period in PERIOD_BY_KEY.items():
        groups += [
            (f"{uses.removesuffix('e')}/{period}{' each' * uses.endswith('e')}", spells)
            for uses, spells in sorted(normalize_mapping(lists.get(key)).items(), reverse=True)
        ]
    for level, value in sorted(normalize_mapping(lists.get("spells")).items()):
        fields = normalize_mapping(value)
        slot_count = parse_integer(fields.get("slots"), "slots")
        label = format_slot_label(parse_integer(level, "spell level") or 0, slot_count)
        groups.append((label, fields.get("spells")))
    for label, spells in groups:
        for spell in normalize_mapping_list(spells):
            if not spell.get("hidden"):
                yield label, render_entries(spell.get("entry", spell.get("desc")))


def add_lair_features(block: D20Block, reference: Any, index: EntryIndex) -> None:
    if not reference:
        return
    if (entry := index.get(build_entry_key("legendarygroup", reference))) is None:
        message = "its lair's rules are in legendarygroups.json; import that file with it"
        block.features.append(Feature("Lair", message))
        return
    group, unapplied_changes = resolve_copy("legendarygroup", entry, index)
    for element in ensure_list(group.get("lairactions")):
        for option in ensure_list(normalize_mapping(element).get("items", element)):
            add_section_introduction(block, "lair action", render_entries(option))
    for title, entries in (
        ("Regional effects", group.get("regionaleffects")),
        ("Mythic encounter", group.get("mythicencounter")),
        ("Unapplied lair changes", unapplied_changes),
    ):
        if entries:
            block.features.append(Feature(title, render_entries(entries)))
