"""The expansion of `features` and `spells`, on a small library of the tests' own."""

from dataclasses import replace
from pathlib import Path

import pytest

import fracas
from fracas.encounters import encounter as encounter_module
from fracas.errors import BadInput
from fracas.features.expansion import SheetExpansion
from fracas.features.summary import change_pick
from fracas.lab.experiments.variants import build_encounter_with_value, parse_parameter
from fracas.rules import find_game
from fracas.rules.nimble.library.heroes import NimbleLibrary

LIBRARY = NimbleLibrary(Path(__file__).parents[1] / "data/feature_library")
OGRE = "{name: Ogre, hp: 30, attacks: [{name: Club, damage: 1d8}]}"


def use_library(monkeypatch, library):
    game = replace(find_game("nimble"), library=library)
    monkeypatch.setattr(encounter_module, "find_game", lambda _: game)


@pytest.fixture(autouse=True)
def use_test_library(monkeypatch):
    use_library(monkeypatch, LIBRARY)


def load_mage(level, features="class", extra_fields="", monster=OGRE):
    return fracas.loads(
        "rules: nimble\nheroes:\n"
        f"  - {{name: Ayla, class: mage, level: {level}, {extra_fields}\n"
        f"     features: [{features}]}}\nmonsters: [{monster}]"
    )


def expand_mage(*arguments):
    return load_mage(*arguments).expanded_data["heroes"][0]


def index_abilities(sheet):
    return {ability["name"]: ability for ability in sheet["abilities"]}


def test_sheet_without_library_fields_is_unchanged():
    encounter = fracas.loads(
        f"rules: nimble\nheroes: [{{name: Ayla, class: mage, level: 5}}]\nmonsters: [{OGRE}]"
    )
    assert encounter.expanded_data == encounter.data
    assert encounter.entries[0].template.abilities == ()


@pytest.mark.parametrize(
    ("level", "expected_fields"),
    [
        (1, {"str": -1, "dex": 0, "int": 2, "wil": 2, "hp": 10, "mana": 0}),
        (5, {"str": -1, "dex": 1, "int": 3, "wil": 2, "hp": 28, "mana": 14}),
        (20, {"str": -1, "dex": 5, "int": 5, "wil": 4, "hp": 95, "mana": 35}),
    ],
)
def test_class_and_level_give_stats_hp_and_mana(level, expected_fields):
    assert expand_mage(level).items() >= expected_fields.items()


def test_level_tables_select_values_and_omit_fields_below_their_first_level():
    assert index_abilities(expand_mage(3))["Jab"] == {"name": "Jab", "damage": "1d4"}
    assert index_abilities(expand_mage(4))["Jab"] == {"name": "Jab", "damage": "1d8", "reach": "2"}


def test_unplayed_features_become_notes_and_non_combat_ones_are_omitted():
    abilities = index_abilities(expand_mage(3))
    assert list(abilities) == ["Jab", "Omen", "Ward", "Spark", "Flare"]
    assert abilities["Omen"] == {"name": "Omen", "note": "The GM decides."}
    assert abilities["Ward"]["note"] == "It lasts longer."
    assert abilities["Flare"]["tier"] == 1


def test_subclass_replaces_features_removes_spells_and_opens_choices():
    sheet = expand_mage(6, "class, order of salt, Wave")
    assert set(index_abilities(sheet)) == {"Omen", "Ward", "Flare", "Blaze", "Wave"}
    assert (sheet["int"], sheet["mana"]) == (4, 18)


def test_fields_on_the_sheet_are_final_but_lists_are_extended():
    sheet = expand_mage(6, "class", "int: 1, speed: 5, resist: cold,")
    assert (sheet["int"], sheet["speed"], sheet["mana"]) == ("1", "5", 9)
    assert sheet["resist"] == ["cold", "fire"]


def test_own_abilities_replace_the_library_ones_and_own_attacks_the_default_weapon():
    sheet = expand_mage(1, "class", "attacks: {name: Maul}, abilities: [{name: JAB, heal: 1}],")
    assert [(attack["name"], attack["damage"]) for attack in sheet["attacks"]] == [("Maul", "2d6")]
    assert list(index_abilities(sheet)) == ["JAB", "Spark"]


def test_picks_are_reassigned_among_choices_that_share_options():
    sheet = expand_mage(4, "class, Climber, Sturdy")
    assert (sheet["climb"], sheet["max_wounds"], sheet["speed"]) == (3, 7, 6)


def test_pools_are_merged_values_summed_and_formulas_folded():
    sheet = expand_mage(9, "class", "pools: {name: Focus, max: 2}, values: {shield: 1},")
    assert sheet["pools"] == [{"name": "Focus", "max": "2", "die": "6"}]
    assert sheet["values"] == {
        "body_armor": 0,
        "shield": "1",
        "aura": "(4)+(WIL)",
        "library_level": 9,
    }
    assert (sheet["armor"], sheet["size"]) == (2 + 6 + 1, "large")


@pytest.mark.parametrize(
    ("attack", "expected_tags"),
    [
        ("{name: Maul, damage: 9}", ["str"]),
        ("{name: Whip, damage: 1d4+STR}", ["str"]),
        ("{name: Dart, damage: 1d4, range: 4}", ["dex"]),
        ("{name: Dart, damage: 1d4, tags: [light]}", ["light"]),
    ],
)
def test_own_weapons_get_tags(attack, expected_tags):
    assert expand_mage(1, "class", f"attacks: [{attack}],")["attacks"][0]["tags"] == expected_tags


def test_name_with_a_comma_needs_no_quotes():
    assert expand_mage(4, "class, Quick, Quiet, Blur")["speed"] == 9


def test_features_without_the_class_keyword_give_only_those_named():
    sheet = expand_mage(4, "Jab, Sturdy")
    assert (list(index_abilities(sheet)), sheet["max_wounds"]) == (["Jab"], 7)
    assert "hp" not in sheet


@pytest.mark.parametrize(
    ("level", "name", "expected_message"),
    [
        (4, "Climbr", "unknown feature 'Climbr' for the class mage; did you mean 'Climber'?"),
        (4, "Snare", "'Snare' belongs to the class hunter, not mage"),
        (3, "Climber", "'Climber' requires level 4, but 'level' is 3"),
        (3, "Ash, Order of Salt", "'Order of Salt' is one pick too many: level 3 has 1 pick of"),
        (4, "Sturdy, Climber, Blur", "'Blur' requires 'Quick, Quiet'"),
        (6, "Brine", "'Brine' requires 'Order of Salt'"),
        (3, "Order of Salt, Wave", "'Wave' is a tier 2 spell, too high for level 3"),
        (3, "Flare", "'Flare' is a spell; list it under 'spells'"),
    ],
)
def test_rejected_name_is_reported_at_its_line(level, name, expected_message):
    with pytest.raises(BadInput) as error:
        load_mage(level, f"class,\n\n       {name}")
    assert f"has 1 error:\n  line 6: features: {expected_message}" in str(error.value)


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ("features: class", "features: it requires a 'class'; choose from hunter, mage"),
        ("class: mage, level: 21, features: class", "level: 21 is out of range"),
        ("class: mage, features: {a: b}", "features: expected one value here"),
        ("spells: [Flair]", "spells: unknown spell 'Flair'; did you mean 'Flare'?"),
        ("tier: 1, spells: Wave", "'Wave' is a tier 2 spell, but the caster's 'tier' is 1"),
        ("class: mage, features: class, attacks: [{name: X, damage: zz}]", "line 2: damage: "),
    ],
)
def test_invalid_library_fields_are_reported(fields, expected_message):
    with pytest.raises(BadInput) as error:
        fracas.loads(f"rules: nimble\nheroes: [{{name: Ayla, {fields}}}]\nmonsters: [{OGRE}]")
    assert expected_message in str(error.value)


def test_monsters_and_their_summons_get_spells():
    summoner = "{name: Witch, spells: Flare, abilities: {name: Call, summons: {name: Imp, hp: 3, "
    witch = load_mage(1, monster=summoner + "spells: [Spark]}}}").expanded_data["monsters"][0]
    assert list(index_abilities(witch)) == ["Call", "Flare"]
    assert list(index_abilities(witch["abilities"][0]["summons"])) == ["Spark"]


def test_saved_fight_does_not_depend_on_the_library(tmp_path, monkeypatch):
    (tmp_path / "friends.yaml").write_text("- {name: Bo, class: mage, level: 3, features: class}")
    (tmp_path / "fight.yaml").write_text(
        "rules: nimble\nbestiary: friends.yaml\nheroes: [{use: Bo, name: Ayla, level: 4}]\n"
        f"monsters: [{OGRE}]"
    )
    table = fracas.start(fracas.load(tmp_path / "fight.yaml"), tmp_path / "saved.fight", seed=1)
    table.do("add Bo")
    use_library(monkeypatch, NimbleLibrary(tmp_path / "empty"))
    resumed_table = fracas.resume(tmp_path / "saved.fight")
    resumed_table.do("damage Bo 1")
    assert index_abilities(resumed_table.encounter.data["heroes"][0])["Jab"]["damage"] == "1d8"
    assert resumed_table.encounter.source_rosters["heroes"][0]["features"] == "class"


def test_varying_the_level_expands_the_sheet_again():
    parameter = parse_parameter(load_mage(1), "Ayla.level")
    sheet = build_encounter_with_value(parameter, 4).expanded_data["heroes"][0]
    assert (sheet["hp"], index_abilities(sheet)["Jab"]["damage"]) == (23, "1d8")


def test_varying_a_library_ability_keeps_the_others():
    parameter = parse_parameter(load_mage(3), "Ayla.Flare.damage")
    abilities = index_abilities(
        build_encounter_with_value(parameter, "9d6").expanded_data["heroes"][0]
    )
    assert (abilities["Flare"]["damage"], abilities["Flare"]["range"]) == ("9d6", "4")
    assert set(abilities) == set(index_abilities(expand_mage(3)))


def test_changing_a_pick_removes_dependent_picks_and_keeps_the_others():
    sheet = {"class": "mage", "level": 5, "features": ["class", "Order of Salt", "Wave", "Sturdy"]}
    assert change_pick(LIBRARY, sheet, 0, "Ash") == ["class", "Order of Ash", "Sturdy"]


def test_changed_pick_stays_in_its_slot_although_an_earlier_one_offers_it():
    sheet = {"class": "mage", "level": 4, "features": "class"}
    sheet["features"] = change_pick(LIBRARY, sheet, 2, "Climber")
    slots = SheetExpansion(LIBRARY, sheet).selection.slots
    assert [slot.pick.name for slot in slots[1:3]] == ["Quick, Quiet", "Climber"]
