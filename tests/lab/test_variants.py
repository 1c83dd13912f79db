"""Tests of parameter paths, `varied`, and writing a varied encounter to a file."""

import json

import pytest

import fracas
from fracas.encounters.samples import index_sample_files_by_name
from fracas.encounters.yaml_writer import write_encounter
from fracas.lab.experiments.tuning import list_valid_values
from fracas.lab.experiments.variants import parse_parameter
from fracas.lab.simulator import FightSimulator
from fracas.rules.nimble.tables import WEAPONS as NIMBLE_WEAPONS
from fracas.rules.passes.sheet import WEAPONS as PASSES_WEAPONS

ENCOUNTER_YAML = """
    rules: passes
    heroes:
      - {name: St. Clair, hp: 20, ac: 15, str: 16, attacks: {name: Sword, bonus: 4, damage: 1d8}}
    monsters:
      - name: Goblin
        count: 3
        hp: 2d6+1
        ac: 12
        tactics: reckless
        attacks: [{name: Knife, bonus: 3, damage: 1d4+1}, {name: Rock, bonus: 1, damage: 2}]
      - {name: Goblin boss, hp: 21, ac: 16, attacks: {name: Axe, bonus: 4, damage: 1d10 - 1}}
"""


def build_varied_sheets(changes, text=ENCOUNTER_YAML):
    data = fracas.varied(fracas.loads(text), changes).data
    return {sheet["name"]: sheet for sheet in data["heroes"] + data["monsters"]}


def simulate_outcomes(encounter, fight_count=3):
    return FightSimulator(encounter).run_batch(0, fight_count, record_outcomes=True).outcomes


@pytest.mark.parametrize(
    ("raw_path", "expected_name"),
    [
        ("goblin.COUNT", "Goblin.count"),
        (" Goblin Boss . HP ", "Goblin boss.hp"),
        ("goblin_boss.ac", "Goblin boss.ac"),
        ("goblin.boss.ac", "Goblin boss.ac"),
        ("boss.temp hp", "Goblin boss.temp_hp"),
        ("st. clair.sword.damage", "St. Clair.Sword.damage"),
        ("'St. Clair'.saves.dex", "St. Clair.saves.dex"),
        ("Goblin.attacks.rock.bonus", "Goblin.Rock.bonus"),
        ("Monsters.hp", "monsters.hp"),
        ("Death Saves", "death_saves"),
        ("options.criticals", "criticals"),
    ],
)
def test_parameter_paths_are_normalized(raw_path, expected_name):
    encounter = fracas.loads(ENCOUNTER_YAML)
    assert (
        parse_parameter(encounter, raw_path).name
        == expected_name
        == parse_parameter(encounter, expected_name).name
    )


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("Gobiln.hp", 1, "did you mean 'Goblin'"),
        ("Gob.hp", 1, "could be Goblin or Goblin boss"),
        ("Goblin.hpp", 1, "did you mean 'hp'"),
        ("critcals", "no", "did you mean 'criticals'"),
        ("monsters.count", 2, "Goblin.count or Goblin boss.count"),
        ("Goblin.hp", 0, "Goblin.hp cannot be 0: hp: give a number from 1"),
        ("St. Clair.count", 0, "a fight needs two sides"),
        ("house_rules", "rules.py", "neither an option nor a field"),
    ],
)
def test_invalid_changes_are_rejected(name, value, message):
    with pytest.raises(fracas.Refusal, match=message):
        build_varied_sheets({name: value})


def test_damage_number_is_added_to_every_attack():
    sheets = build_varied_sheets({"monsters.damage": -3})
    attacks = sheets["Goblin"]["attacks"] + sheets["Goblin boss"]["attacks"]
    assert [attack["damage"] for attack in attacks] == ["1d4-2", "0", "1d10-4"]
    attacks = build_varied_sheets({"Goblin.Rock.damage": "2d6"})["Goblin"]["attacks"]
    assert [attack["damage"] for attack in attacks] == ["1d4+1", "2d6"]


@pytest.mark.parametrize(
    ("changes", "expected_goblin_hp", "expected_boss_hp"),
    [
        ({"Goblin.hp": 12}, "12", "21"),
        ({"Goblin.hp": "150%"}, "2d6+5", "21"),
        ({"monsters.hp": 200}, "2d6+9", "42"),
        ({"monsters.hp": "25%"}, "2", "5"),
    ],
)
def test_hp_accepts_number_or_percentage(changes, expected_goblin_hp, expected_boss_hp):
    sheets = build_varied_sheets(changes)
    assert (sheets["Goblin"]["hp"], sheets["Goblin boss"]["hp"]) == (
        expected_goblin_hp,
        expected_boss_hp,
    )


def test_side_number_is_added_to_each_source_value():
    sheets = build_varied_sheets({"monsters.ac": 2, "heroes.str": -1, "boss.bonus": 9})
    assert [sheets[name]["ac"] for name in sheets] == ["15", "14", "18"]
    assert sheets["St. Clair"]["str"] == "15"
    assert sheets["Goblin boss"]["attacks"][0]["bonus"] == "9"


def test_tactics_override_sheets_without_mutating_original():
    encounter = fracas.loads(ENCOUNTER_YAML)
    original_json = json.dumps(encounter.data)
    variant = fracas.varied(encounter, {"tactics": "plain", "criticals": False, "Goblin.damage": 1})
    assert {entry.sheet.tactics or variant.tactics for entry in variant.entries} == {"plain"}
    assert variant.get_changed_options() == {"criticals": False}
    assert json.dumps(encounter.data) == original_json


@pytest.mark.parametrize(
    ("game", "weapons", "extra_fields"),
    [("nimble", NIMBLE_WEAPONS, "str: 2, dex: 1"), ("passes", PASSES_WEAPONS, "ac: 9")],
)
def test_named_weapon_keeps_defaults_when_damage_changes(game, weapons, extra_fields):
    attacks = ", ".join(f"{{name: {name}}}" for name in weapons)
    hero = f"{{name: A, hp: 5, {extra_fields}, attacks: [{attacks}]}}"
    encounter = fracas.loads(f"{{rules: {game}, heroes: {hero}, monsters: B}}")
    old_sheet, new_sheet = (
        variant.entries[0].sheet
        for variant in (encounter, fracas.varied(encounter, {"A.damage": 2}))
    )
    for old_attack, new_attack in zip(old_sheet.attacks, new_sheet.attacks, strict=True):
        old_fields = dict(old_attack.fill_defaults(old_sheet, is_listed_as_attack=True))
        new_fields = dict(new_attack.fill_defaults(new_sheet, is_listed_as_attack=True))
        assert new_fields.pop("damage").constant == old_fields.pop("damage").constant + 2
        assert new_fields == old_fields


def test_rulebook_defaults_can_be_varied():
    text = "{rules: nimble, heroes: A, monsters: {name: B, level: 2, by_the_book: true}}"
    original = fracas.loads(text).entries[1].template
    variant = fracas.varied(fracas.loads(text), {"B.damage": 3, "B.hp": "200%"}).entries[1].template
    assert variant.attacks[0].damage.constant == original.attacks[0].damage.constant + 3
    assert variant.hp_dice.constant == 2 * original.hp_dice.constant


def test_risk_die_rejects_bonus_and_varies_by_die_size():
    foe = "{name: B, armor: Δ6, attacks: {name: Bite, damage: Δ8}}"
    encounter = fracas.loads(f"{{rules: macchiato, heroes: A, monsters: {foe}}}")
    with pytest.raises(fracas.BadInput, match="no dice that can take a bonus"):
        fracas.varied(encounter, {"B.damage": 1})
    assert list_valid_values(parse_parameter(encounter, "B.armor"), bounds=None) == [
        4,
        6,
        8,
        10,
        12,
    ]


MAP_ENCOUNTER_YAML = """
    rules: passes
    map: "....\\n...."
    heroes: {name: A, at: A1}
    monsters: [{name: Rat, count: 2, at: [D1, B2]}, {name: Cat, at: D2}]
"""


def test_count_keeps_listed_squares_and_is_limited_by_map_size():
    assert build_varied_sheets({"Rat.count": 1}, MAP_ENCOUNTER_YAML)["Rat"]["at"] == ["D1"]
    sheets = build_varied_sheets({"Rat.count": 3}, MAP_ENCOUNTER_YAML)
    assert sheets["Rat"]["at"] == ["D1", "B2", "C1"]
    assert list(build_varied_sheets({"Rat.count": 0}, MAP_ENCOUNTER_YAML)) == ["A", "Cat"]
    parameter = parse_parameter(fracas.loads(MAP_ENCOUNTER_YAML), "Rat.count")
    assert list_valid_values(parameter, bounds=None) == [1, 2, 3, 4, 5, 6]


def test_count_spans_all_sheets_with_same_name():
    text = "{rules: passes, heroes: A, monsters: [{name: Rat, count: 2}, {name: rat, hp: 9}]}"
    for total, expected_counts in ((5, [1, 2, 3]), (1, [1, 1])):
        entries = fracas.varied(fracas.loads(text), {"Rat.count": total}).entries
        assert [entry.sheet.count for entry in entries] == expected_counts


@pytest.mark.parametrize("file", index_sample_files_by_name().values(), ids=lambda file: file.stem)
def test_written_variant_has_same_outcomes(file, tmp_path):
    encounter = fracas.load(file)
    last_sheet = encounter.entries[-1].sheet
    changes = {
        f"{last_sheet.name}.count": last_sheet.count + 1,
        "monsters.hp": 120,
        "monsters.damage": 1,
    }
    variant = fracas.varied(encounter, changes)
    write_encounter(variant, tmp_path / "new.yaml")
    assert (
        simulate_outcomes(fracas.load(tmp_path / "new.yaml"))
        == simulate_outcomes(variant)
        != simulate_outcomes(encounter)
    )


@pytest.mark.parametrize("name", ["new.yaml", "new.json"])
def test_file_written_to_other_directory_resolves_map_and_bestiary(name, tmp_path):
    map_data = {"resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 4, "y": 4}}}
    (tmp_path / "room.dd2vtt").write_text(json.dumps({**map_data, "line_of_sight": []}))
    (tmp_path / "party.yaml").write_text("heroes: [{name: 'null', at: A1, note: 'yes: #1'}]")
    (tmp_path / "beasts.yaml").write_text("- {name: Émeu, hp: 4}", "utf-8")
    (tmp_path / "fight.yaml").write_text(
        "{rules: passes, map: room.dd2vtt, party: party.yaml, bestiary: beasts.yaml,"
        " monsters: {use: Émeu, at: C3}}",
        "utf-8",
    )
    (tmp_path / "out").mkdir()
    variant = fracas.varied(fracas.load(tmp_path / "fight.yaml"), {"émeu.count": 2})
    write_encounter(variant, tmp_path / "out" / name)
    reloaded = fracas.load(tmp_path / "out" / name)
    assert [entry.labels for entry in reloaded.entries] == [["null"], ["Émeu 1", "Émeu 2"]]
    assert (reloaded.layout.width, reloaded.entries[0].sheet.note) == (4, "yes: #1")
    assert reloaded.bestiary_files[0].resolve() == tmp_path / "beasts.yaml"
    with pytest.raises(fracas.BadInput, match="exists"):
        write_encounter(variant, tmp_path / "out" / name)
