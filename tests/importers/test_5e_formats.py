"""Tests of what is particular to Open5e, 5etools, Foundry dnd5e, pasted text and spreadsheets."""

import json

import pytest

import fracas
from fracas.importers.formats.stat_block_text.lines import MAX_PASTED_LENGTH
from fracas.importers.pipeline import import_creatures

SHORT_HEADER = "Eel\nSmall beast, unaligned\nArmor Class 12\nHit Points 9\nSpeed 30 ft.\n"
STATBLOCK_HEADER = (
    "```statblock\nname: Eel\nac: 12\nhp: 9\nstats: [9, 9, 9, 9, 9, 9]\nlanguages: -\n"
)
HIT_TEXT = "reach 5 ft., one target. Hit:"


def import_pasted_text(text):
    return import_creatures(("pasted text", text.encode()))


@pytest.fixture
def warden_reader(fixture_directory):
    def read_warden(file_name):
        text = (fixture_directory / "warden" / file_name).read_text(encoding="utf-8")
        return json.loads(text) if file_name.endswith(".json") else text

    return read_warden


@pytest.mark.parametrize("file_name", ["open5e-v1.json", "open5e-v2.json"])
@pytest.mark.parametrize("next_url", [None, "?page=2"])
def test_paged_reply_is_reported(importer, warden_reader, file_name, next_url):
    result = importer({"count": 2, "next": next_url, "results": [warden_reader(file_name)]}, None)
    assert ("one page of a longer list" in result.report()) == bool(next_url)


def test_5etools_copy_applies_changes_from_later_file(warden_reader):
    claw = {"name": "Claw", "entries": ["{@atkr m} {@hit 2}, reach 5 ft. {@h}3 Slashing damage."]}
    changes = {
        "*": {"mode": "replaceTxt", "replace": "the warden", "with": "Osk", "flags": "i"},
        "action": [{"mode": "replaceArr", "replace": "Bite", "items": claw}],
        "trait": {"mode": "removeArr", "names": "Amphibious"},
        "_": {"mode": "addSenses", "senses": {"type": "truesight", "range": 10}},
    }
    base = {"name": "weir warden", "source": "home"}
    copies = [
        {"name": "Osk", "resist": None, "_copy": base | {"_mod": changes}},
        {"name": "Lost", "_copy": {"name": "Yeti", "source": "MM"}},
        {"name": "Loop", "source": "X", "_copy": {"name": "Loop", "source": "X"}},
    ]
    documents = [{"monster": copies}, {"monster": [warden_reader("5etools.json")]}]
    result = fracas.import_creatures(
        *(("a.json", json.dumps(document).encode()) for document in documents)
    )
    osk, warden = result.sheets
    assert (osk["hp"], osk["attacks"][0]["name"], "resist" in osk) == (85, "Claw", False)
    assert "If Osk fails" in osk["note"]
    assert "Amphibious" not in osk["note"]
    assert "Unapplied changes: mode addSenses" in osk["note"]
    assert "Osk" not in warden["note"]
    assert "a copy of 'Yeti' from MM; import the file" in result.failures[0].problem
    assert "a copy of itself" in result.failures[1].problem


def test_5etools_lair_is_read_from_group_file_or_reported(importer, warden_reader):
    reference = {"name": "Weir", "source": "Home"}
    monster = warden_reader("5etools.json") | {
        "legendaryGroup": reference,
        "initiative": {"proficiency": 2},
    }
    group = reference | {"lairActions": [{"type": "list", "items": ["The weir floods."]}]}
    [sheet] = importer({"monster": [monster]}, None).sheets
    assert (sheet["initiative"], "legendarygroups.json" in sheet["note"]) == (5, True)
    [sheet] = importer({"monster": [monster], "legendaryGroup": [group]}, None).sheets
    assert "Lair action: The weir floods." in sheet["note"]


@pytest.mark.parametrize("file_name", ["foundry.json", "foundry-old.json"])
def test_foundry_attack_without_description_is_computed(importer, warden_reader, file_name):
    actor = warden_reader(file_name)
    bite = actor["items"][4]
    (bite.get("system") or bite["data"])["description"]["value"] = "<p>It snaps.</p>"
    [attack] = importer(actor, None).sheets[0]["attacks"]
    assert (attack["bonus"], attack["damage"], attack["reach"]) == (7, "2d8+4", 10)
    assert attack["extra_damage"] == [{"damage": "1d6", "type": "cold"}]


def test_foundry_armor_spell_items_and_effects_are_read(importer, warden_reader):
    actor = warden_reader("foundry.json")
    actor["system"]["attributes"]["ac"] = {"calc": "default"}
    actor["system"]["abilities"]["dex"]["value"] = 18
    actor["system"]["spells"] = {"spell3": {"value": 0, "override": 2}}
    actor["effects"] = [{"name": "Blessed", "changes": [{"key": "ac", "value": "1"}]}]
    actor["items"] = [
        {
            "name": "Armor",
            "type": "equipment",
            "system": {"type": {"value": category}, "armor": armor, "equipped": is_equipped},
        }
        for category, armor, is_equipped in (
            ("medium", {"value": 14, "dex": 2}, True),
            ("shield", {"value": 2}, True),
            ("heavy", {"value": 18}, False),
        )
    ] + [{"name": "Fireball", "type": "spell", "system": {"level": 3}}]
    [sheet] = importer(actor, None).sheets
    assert sheet["ac"] == 14 + 2 + 2
    assert (sheet["dc"], sheet["slots"], sheet["spells"]) == (13, [0, 0, 2], ["Fireball"])
    assert "Blessed" in sheet["note"]


def test_text_with_several_blocks_imports_each(warden_reader):
    quoted = "".join(f"> {line}\n" for line in warden_reader("homebrewery.md").splitlines())
    torn_block = f"{SHORT_HEADER}STR DEX CON INT WIS CHA\n9 (-1) 9 (-1)\n"
    texts = [
        "Chapter 3\n",
        warden_reader("book-2014.txt"),
        torn_block,
        quoted,
        warden_reader("book-2024.txt"),
    ]
    result = import_pasted_text("".join(texts))
    assert [len(sheet["attacks"]) for sheet in result.sheets] == [1, 1, 1]
    assert len({sheet["note"] for sheet in result.sheets}) == 1
    [failure] = result.failures
    assert (failure.name, "expected six ability scores" in failure.problem) == ("Eel", True)
    assert result.remarks == ["pasted text: passed over 1 line before the first name."]


@pytest.mark.parametrize(
    "table",
    [
        "STR\tDEX\tCON\tINT\tWIS\tCHA\n3\t12\t10\t1\t9\t20",
        "STR DEX CON INT WIS CHA\n3 12 10 1 9 20\n–4 +1 0 –5 –1 +5",
        "| Stat | Score | Mod |\n|--|--|--|\n| **STR** | 3 | -4 |\n| **DEX** | 12 | +1 |\n"
        "| CON | 10 | +0 |\n| INT | 1 | -5 |\n| WIS | 9 | -1 |\n| CHA | 20 | +5 |",
        "Str 3 (-4), Dex 12 (+1), Con 10 (0), Int 1 (-5), Wis 9 (-1), Cha 20 (+5)",
        "Strength: 3\nIntelligence: 1\nDexterity: 12\nWisdom: 9\nConstitution: 10\nCharisma: 20",
    ],
)
def test_ability_table_layout_is_parsed(table):
    [sheet] = import_pasted_text(SHORT_HEADER + table).sheets
    assert [sheet[key] for key in ("str", "dex", "con", "int", "wis", "cha")] == [
        3,
        12,
        10,
        1,
        9,
        20,
    ]


@pytest.mark.parametrize(
    "title", ["**Jab**\n", "**Jab** ", "_**Jab.**_ ", "- **Jab:** ", "Jab: ", "#### Jab\n"]
)
def test_pasted_title_style_is_parsed(title):
    action = f"{title}*Melee Attack Roll:* +4, reach 5 ft. *Hit:* 3 Acid damage."
    [sheet] = import_pasted_text(f"{SHORT_HEADER}## Actions\n{action}").sheets
    assert [(attack["name"], attack["bonus"]) for attack in sheet["attacks"]] == [("Jab", 4)]


@pytest.mark.parametrize("file_name", ["open5e-v2.json", "foundry.json", "5etools.json"])
@pytest.mark.parametrize("number_type", [float, str])
def test_number_type_does_not_change_sheet(importer, warden_reader, file_name, number_type):
    document = warden_reader(file_name)
    converted = json.loads(json.dumps(document), parse_int=number_type, parse_float=number_type)
    assert importer(converted, None).sheets == importer(document, None).sheets


def test_pasted_breath_options_share_one_recharge():
    save_text = (
        "in a 15-foot cone. Each creature in that area must succeed "
        "on a DC 11 Strength saving throw or"
    )
    [sheet] = import_pasted_text(
        f"{SHORT_HEADER}Actions\nBreath Weapons (Recharge 6). "
        "It uses one of the following breath weapons.\n"
        f"Silt Breath. It exhales silt {save_text} take 7 (2d6) acid damage.\n"
        f"Tide Breath. It exhales water {save_text} be knocked prone."
    ).sheets
    assert [(ability["name"], ability["recharge"]) for ability in sheet["abilities"]] == [
        ("Silt Breath", 6),
        ("Tide Breath", 6),
    ]
    assert sheet["abilities"][1]["shares_limits_with"] == "Silt Breath"


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (SHORT_HEADER.partition("\n")[2], "^nothing could be imported:\n.*it has no name"),
        (SHORT_HEADER + " " * MAX_PASTED_LENGTH, "at most 5,000,000 characters"),
    ],
    ids=["no name", "too long"],
)
def test_invalid_text_is_refused(text, expected_message):
    with pytest.raises(fracas.BadInput, match=expected_message):
        import_pasted_text(text)


@pytest.mark.parametrize(
    ("file_name", "expected_game"), [("foundry.json", "nimble"), ("statblock.md", "passes")]
)
def test_game_is_detected_from_format(fixture_directory, file_name, expected_game):
    assert fracas.import_creatures(fixture_directory / file_name).rules == expected_game


@pytest.mark.parametrize(
    ("text", "expected_fields"),
    [
        (
            f"Melee Weapon Attack: dice: d20+4 (+4 to hit), {HIT_TEXT} "
            "dice: 1d8 + 2|avg (1d8 + 2) acid damage.",
            {"bonus": 4, "damage": "1d8+2"},
        ),
        (
            f"Melee Weapon Attack: dice: d20+4 (+4) to hit, {HIT_TEXT} "
            "dice:1d10 + 2|text(7) (1d10 + 2) acid damage.",
            {"bonus": 4, "damage": "1d10+2"},
        ),
        (
            f"Melee Weapon Attack: +7 to hit, {HIT_TEXT} 8 (1d8 + 4) slashing damage, "
            "or 9 (1d10 + 4) if used with two hands, plus 18 (4d8) force damage.",
            {"damage": "1d8+4", "extra_damage": [{"damage": "4d8", "type": "force"}]},
        ),
        (
            "Melee Attack Roll: +7, reach 10 ft. 13 (2d8 + 4) Piercing damage.",
            {"bonus": 7, "damage": "2d8+4", "reach": 10, "note": None},
        ),
        (
            "DC 16 Constitution save, 30-foot cone. Failure: 42 (12d6) fire damage. Success: half.",
            {"dc": 16, "damage": "12d6", "half": True, "note": None},
        ),
    ],
)
def test_note_action_written_as_pair_is_played(importer, text, expected_fields):
    [sheet] = importer(f'{STATBLOCK_HEADER}actions:\n- [Jab, "{text}"]', None, "a.md").sheets
    [ability] = sheet["attacks"] or sheet["abilities"]
    assert {key: ability.get(key) for key in expected_fields} == expected_fields


def test_multiattack_with_substitution_in_parentheses_sets_count(importer):
    actions = (
        '- [Multiattack, "Three Jab attacks (can replace one with Knife)."]\n'
        f'- [Jab, "Melee Weapon Attack: +4 to hit, {HIT_TEXT} 3 acid damage."]'
    )
    [creature] = importer(f"{STATBLOCK_HEADER}actions:\n{actions}", None, "a.md").creatures
    assert (creature.sheet["extra_attacks"], creature.notes) == (2, ["Multiattack"])


def test_spreadsheet_with_printed_values_is_read(importer):
    cells = {
        **{"Name": "Ogre", "Armor Class": "11 (hide)", "HP": "59 (7d10+21)", "STR": "19 (+4)"},
        **{"DEX": "8 (-1)", "WIS": "NA", "Speed": "walk 40 feet; fly 20 ft. (hover)"},
        **{"dex_save": "+2", "Saving Throws": "Constitution +5; Wis +1", "skill_stealth": "3"},
        **{"Skills": "Sleight of Hand +4; Athletics +6", "Damage Immunities": "fire; cold"},
        **{
            "Condition Immunities": "prone",
            "Resistances": "acid; slashing from nonmagical attacks",
        },
        **{"Attack": "Club", "To hit": "+6", "Damage": "13 (2d8+4) bludgeoning"},
    }
    text = "\n".join(map("\t".join, (cells, cells.values())))
    [sheet] = importer(text, "passes", "book.tsv").sheets
    assert sheet == {
        **{"name": "Ogre", "ac": 11, "hp": 59, "str": 19, "dex": 8, "speed": 40, "fly": 20},
        **{"hover": True, "saves": {"dex": 2, "con": 5, "wis": 1}, "resist": ["acid"]},
        "skills": {"stealth": 3, "sleight of hand": 4, "athletics": 6},
        "immune": ["fire", "cold", "prone"],
        "attacks": [
            {
                "name": "Club",
                "bonus": 6,
                "damage": "2d8+4",
                "type": "bludgeoning",
                "adds_bonus": False,
            }
        ],
        "note": "Resists: slashing from nonmagical attacks",
        "about": "Armor Class: 11 (hide)\nHP: 59 (7d10+21)",
    }
