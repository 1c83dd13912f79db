"""Importing player characters from Foundry's Nimble system. The actors here are our own."""

import json
import os
from collections import defaultdict
from pathlib import Path

import pytest
from helpers import REPOSITORY_ROOT, run_fracas

import fracas

STAT_NAMES = ("strength", "dexterity", "intelligence", "will")
SAMPLES_DIRECTORY = Path(os.environ.get("FRACAS_SAMPLES", REPOSITORY_ROOT.parent / "shared/data"))
PACK_DIRECTORY = SAMPLES_DIRECTORY / "nimble-packs"


def build_item(name, kind="feature", **system):
    return {"name": name, "type": kind, "system": {"description": "", "rules": [], **system}}


def build_object(name, object_type, effect=None, **system):
    activation = {"effects": [effect] if effect else []}
    return build_item(name, "object", objectType=object_type, activation=activation, **system)


def build_weapon(name, formula, **system):
    effect = {"type": "damage", "damageType": "slashing", "formula": formula}
    return build_object(name, "weapon", effect, **system)


def build_armor(name, formula, object_type="armor", **system):
    rule = {"type": "armorClass", "formula": formula, "mode": "add", "predicate": {}}
    return build_object(name, object_type, rules=[rule], **system)


def build_actor(class_name, level, items=(), hit_die=10, increases=None, **attributes):
    hero_class = build_item(
        class_name,
        "class",
        classLevel=level,
        hitDieSize=hit_die,
        hpData=[6] * (level - 1),
        abilityScoreData={
            str(key): {"type": "statIncrease", "value": value}
            for key, value in (increases or {}).items()
        },
    )
    abilities = {
        stat: {"baseValue": value, "bonus": 0, "mod": 0}
        for stat, value in zip(STAT_NAMES, (2, 1, 0, 2), strict=True)
    }
    system = {
        "abilities": abilities,
        "attributes": {"hp": {"max": 0, "value": 9}, "movement": {"walk": 6}, **attributes},
        "classData": {"levels": [class_name.lower()] * level},
        "skills": {"might": {"points": 3, "bonus": 0}, "lore": {"points": 0}},
    }
    return {"name": "Bram", "type": "character", "system": system, "items": [hero_class, *items]}


@pytest.fixture
def import_actor(importer):
    def import_actor(*arguments, **attributes):
        return importer(build_actor(*arguments, **attributes), rules=None).creatures[0]

    return import_actor


def test_stats_hp_skills_picks_and_gear_are_imported(import_actor):
    items = [
        *map(build_item, ("Lay on Hands", "Radiant Judgement", "Sacred Decree", "Well Armored")),
        build_item("Oath of Refuge", "subclass"),
        build_weapon("Club/Mace", "1d6+@strength"),
        build_armor("Rusty Mail", "6 + min(@dexterity,2)-@dexterity", equipped=True),
        build_armor("Tower Shield", "6", "shield", equipped=False),
        build_object("Tonic", "consumable", {"type": "healing", "formula": "2d4+4"}, quantity=2),
        build_object("Manacles", "misc"),
    ]
    increases = {4: "strength", 5: "dexterity", 8: "strength"}
    creature = import_actor("Oathsworn", 5, items, increases=increases)
    assert creature.sheet == {
        "name": "Bram",
        "class": "oathsworn",
        "level": 5,
        "hp": 17 + 4 * 6,
        **{"str": 3, "dex": 2, "int": 0, "wil": 2},
        "skills": {"might": 6},
        "features": ["class", "Oath of Refuge", "Well Armored", "Rusty Mail", "No Shield"],
        "attacks": [{"name": "Mace"}],
        "abilities": [{"name": "Tonic", "heal": "2d4+4", "uses": 2}],
        "about": "Carries: Manacles",
    }
    assert creature.is_hero
    assert creature.remarks == ["it carries but has not equipped: Tower Shield"]


def test_unknown_items_become_notes_and_their_fixed_bonuses_are_counted(import_actor):
    rules = [
        {"type": "speedBonus", "value": "-1"},
        {"type": "maxHpBonus", "value": 2, "perLevel": True},
        {"type": "abilityBonus", "value": "1", "abilities": ["will"]},
        {"type": "initiativeBonus", "value": "4", "predicate": {"armor": "unarmored"}},
    ]
    items = [
        build_item("Stonekin", "ancestry", description="<p>Slow and solid.</p>", rules=rules),
        build_item("Misdirection"),
        build_item("Moonbeam", "spell"),
        build_weapon("Moon Axe", "1d8 + @strength + 1", properties={"selected": ["twoHanded"]}),
        build_armor("Bark Coat", "5 + min(@dexterity, 2) - @dexterity"),
    ]
    creature = import_actor("Shepherd", 2, items)
    expected_fields = {"speed": 5, "hp": 17 + 6 + 4, "wil": 3, "armor": 6}
    assert creature.sheet.items() >= expected_fields.items()
    assert "initiative" not in creature.sheet
    assert creature.sheet["attacks"][0]["damage"] == "1d8+STR+1"
    assert creature.sheet["attacks"][0]["tags"] == ["str", "two-handed"]
    assert "(Already counted: speed, hp, wil.) Slow and solid." in creature.sheet["note"]
    assert {"Stonekin (ancestry) (non-combat)", "Misdirection (feature)", "Moonbeam (spell)"} <= {
        *creature.notes
    }


def test_trait_whose_sentences_are_all_played_leaves_no_note(import_actor):
    rules = [
        {"type": "speedBonus", "value": "1"},
        {"type": "initiativeRollMode", "value": 1, "mode": "adjust"},
        {"type": "conditionImmunity", "conditions": ["frightened"]},
    ]
    text = (
        "<p><strong>Brisk</strong></p><p>Advantage on Initiative</p><p>+1 Speed [M]</p>"
        "<p>You are immune to the Frightened condition.</p>"
    )
    sheet = import_actor(
        "Mage", 1, [build_item("Brisk", "ancestryBonus", description=text, rules=rules)]
    ).sheet
    assert (sheet["speed"], sheet["immune"], sheet["about"]) == (
        7,
        ["frightened"],
        "Ancestry: Brisk",
    )
    assert sheet["abilities"][0]["effect"] == {"advantage": ["initiative"]}
    assert "note" not in sheet


def test_only_rules_that_can_change_a_fight_are_combat_notes(import_actor):
    flight_rule = {
        "type": "speedBonus",
        "value": "@attributes.movement.walk",
        "movementType": "fly",
    }
    items = [
        build_item("Mothkin", "ancestry", description="<p>They attack lamps.</p><hr><p>Hums.</p>"),
        build_item("Thin Wings", "ancestryBonus", description="+2 Armor [M]", rules=[flight_rule]),
        build_item("Archivist", "background", description="Advantage on Lore checks."),
        build_object("Ox Belt", "misc", description={"public": "<p>Rarity: Rare</p>STR is 5."}),
    ]
    creature = import_actor("Mage", 1, items)
    assert set(creature.combat_notes) == {"Thin Wings (ancestry)", "Ox Belt (object)"}
    assert creature.sheet["fly"] == 6


def test_unequipped_armor_with_disabled_rules_is_reported(import_actor):
    armor = build_armor("Rusty Mail", "6", equipped=False)
    armor["system"]["rules"][0]["disabled"] = True
    creature = import_actor("Shepherd", 1, [armor])
    assert creature.remarks == ["it carries but has not equipped: Rusty Mail"]
    assert "No Armor" in creature.sheet["features"]


def test_each_carried_dagger_can_be_thrown(import_actor):
    sheet = import_actor("The Cheat", 1, [build_weapon("Dagger", "1d4 + @dexterity")] * 3).sheet
    encounter = fracas.loads(json.dumps({"rules": "nimble", "heroes": sheet, "monsters": "Ogre"}))
    table = fracas.start(encounter, seed=1)
    table.do("attack Ogre with Thrown Dagger")
    assert [
        (pool.count, pool.max)
        for pool in table.show()["Bram"].pools
        if pool.name.casefold() == "daggers"
    ] == [(2, 3)]


def test_unidentified_weapon_keeps_its_name_secret(import_actor):
    weapon = build_weapon("Kingslayer", "1d8", identified=False, unidentifiedName="Black Sword")
    assert import_actor("Mage", 1, [weapon]).sheet["attacks"][0]["name"] == "Black Sword"


def test_spells_select_the_school_and_others_are_listed(import_actor):
    spells = [build_item(name, "spell") for name in ("Ice Lance", "Frost Shield", "Zap", "Light")]
    sheet = import_actor("Songweaver", 2, spells).sheet
    assert (sheet["features"], sheet["spells"]) == (["class", "Ice School", "No Armor"], ["Zap"])


def test_choices_not_made_are_reported(import_actor):
    assert "Path of the Mountainheart" in import_actor("Berserker", 3).remarks[0]


def test_homebrew_class_keeps_stats_hp_and_weapons(import_actor):
    creature = import_actor("Tinker", 2, [build_weapon("Dagger", "1d4 + @dexterity")], hit_die=8)
    assert (creature.sheet["hp"], creature.sheet["attacks"][0]["damage"]) == (19, "1d4+DEX")
    assert "features" not in creature.sheet
    assert creature.notes == ["Class"]


def test_command_line_import_is_usable_as_a_party(tmp_path):
    (tmp_path / "bram.json").write_text(json.dumps(build_actor("Zephyr", 4, hit_die=8)))
    process = run_fracas("import", "bram.json", "--out", "party.yaml", cwd=tmp_path)
    assert "'party: party.yaml'" in process.stderr
    (tmp_path / "fight.yaml").write_text("rules: nimble\nparty: party.yaml\nmonsters: [Ogre]")
    hero = fracas.load(tmp_path / "fight.yaml").entries[0].template
    assert hero.attacks[0].name == "Unarmed Strike"
    assert "Swift Fists" in [ability.name for ability in hero.abilities]


@pytest.mark.skipif(not PACK_DIRECTORY.is_dir(), reason="FRACAS_SAMPLES has no Nimble packs")
def test_every_feature_of_foundry_packs_is_recognized(import_actor):
    lines = (PACK_DIRECTORY / "classFeatures.jsonl").read_text(encoding="utf-8").splitlines()
    # An actor can have all features of its progression or subclass, but only some of its options.
    # The Beastmaster's features include options.
    features_by_actor = defaultdict(list)
    for feature in map(json.loads, lines):
        system = feature["system"]
        is_whole_group = system["subclass"] or system["group"].endswith("-progression")
        is_option = not is_whole_group or system["group"] == "beastmaster"
        actor_name = feature["name"] if is_option else system["group"]
        features_by_actor[system["class"], actor_name].append(feature)
    for (class_name, actor_name), features in features_by_actor.items():
        assert "note" not in import_actor(class_name, 20, features).sheet, actor_name


def test_spreadsheet_text_under_library_headings_stays_a_note(importer):
    rows = 'name,hp,features,spells\nOgre,30,Hates elves,"Zap, Curse"\nWitch,9,,Zap'
    ogre, witch = importer(rows, "nimble", "monsters.csv").sheets
    assert ogre["note"] == "Features: Hates elves\nSpells: Zap, Curse"
    assert witch["spells"] == ["Zap"]
