"""Features of the casting classes that involve reactions, allies or other features."""

import json

import pytest
from nimble.library.support_scenarios import advance_to, list_effect_names, start_class_fight

from fracas.testing.scripted import Scripted


def start_mage_fight(level, *features, surge_dice=()):
    table = start_class_fight("mage", level, *features, dice=(*surge_dice, 20, 20))
    table.do("order Ada ask")
    return table


def test_shadow_trap_triggers_on_an_ally():
    table = start_class_fight("shepherd", 2, squares="B2 B4 K2 L2")
    table.do("use Shadow Trap")
    table.do("end")
    table.do("Bo: move B3", 1, 2, 3)
    assert table["Bo"].hp == 20 - 6
    assert "shadow trap" not in list_effect_names(table, "Ada")


def test_methodical_spellweaver_applies_to_a_reaction():
    table = start_mage_fight(4, "Methodical Spellweaver")
    mana = table.get_fighter("Ada").mana
    advance_to(table, "Ogre")
    table.do("Ogre: attack Ada", 11)
    table.do("Ada: methodical at tier 2")
    ada = table.get_fighter("Ada")
    assert (ada.mana, ada.actions, ada.temp_hp) == (mana - 1, 1, 12)


@pytest.mark.parametrize(
    ("action_count", "expected_answers"), [(3, {"yes", "stretched"}), (2, {"stretched"})]
)
def test_stretch_time_applies_to_electrickery(action_count, expected_answers):
    table = start_mage_fight(8, "Stretch Time", "Echo Casting")
    advance_to(table, "Ogre")
    table.do(f"set Ada actions {action_count}")
    table.do("Ogre: attack Bo")
    assert set(table.open_questions["Ada"]) == {*expected_answers, "no"}


def test_nullify_demands_control_after_the_attack():
    table = start_mage_fight(7)
    table.do("use Nullify")
    assert not table.open_questions
    table.do("attack Ogre with disadvantage", 3)
    assert "I Insist" in table.open_questions["Ada"]


def test_supreme_control_repeat_can_be_declined():
    table = start_mage_fight(15, surge_dice=(2,))
    table.do("use Force of Will")
    for answer in ("Elemental Affliction", "Slowed", "Ogre"):
        table.do(f"Ada: {answer}")
    assert table.open_questions == {"Ada": ["yes", "no"]}
    table.do("Ada: no")
    assert not table.open_questions


def test_reality_warp_ends_with_the_next_chaos_roll():
    table = start_class_fight("mage", 3, "Chaos", squares="B2 B4 F2 L2")
    table.do("use Flame Dart on Ogre", 10, 2, 10)
    assert list_effect_names(table, "Ada") == {"reality warp"}
    table.do("use Flame Dart on Ogre", 10, 10, 2, 14)
    assert list_effect_names(table, "Ada") == {"wings"}


def test_exploit_redirects_the_hit_to_another_enemy():
    table = start_class_fight("oathsworn", 11, "Oathbreaker")
    table.do("set Bo armor 1")
    table.do("order all ask")
    table.do("order Ada interpose never")
    table.do("set Ada judgment 5 5")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Bo", 9)
    table.do("Bo: defend")
    table.do("Ada: yes")
    assert (table["Bo"].hp, table["Ghoul"].hp) == (20, 91)


def test_heal_at_tier_5_cures_any_harmful_condition():
    table = start_class_fight("shepherd", 10, "Malice")
    table.do("condition Bo restrained")
    table.do("use Heal on Bo at tier 5", 1, 1, 1, 1, 1)
    assert "restrained" not in list_effect_names(table, "Bo")


def test_inspiration_does_not_pause_an_attack():
    table = start_class_fight("songweaver", 1)
    table.do("end")
    table.do("Bo: attack Ogre", 2)
    assert (table.open_questions, table["Ogre"].hp) == ({}, 98)
    table.do("Ada: Songweaver's Inspiration", 5)
    assert table["Ogre"].hp == 95


def test_option_label_can_be_a_prefix_of_a_trigger_name():
    table = start_class_fight("stormshifter", 3, "Fang and Claw", dice=())
    table.do("Ada: no", 20, 20)
    table.do("use Beast of the Pack")
    table.do("use Fearsome Beast with swift")
    assert list_effect_names(table, "Ada") == {"fearsome beast"}


@pytest.mark.parametrize("option", ["All but DEX", "All but STR"])
def test_epic_stats_raises_the_chosen_stats(option):
    hero = {"name": "Ada", "class": "shepherd", "level": 19}
    log_text_by_boon = {}
    for features in (["Epic Agility"], ["Epic Stats", option]):
        heroes = [hero | {"features": ["class", *features]}]
        table = Scripted(
            json.dumps({"rules": "nimble", "heroes": heroes, "monsters": "Goblin"}), 20
        )
        log_text_by_boon[features[0]] = table.do("check dex", 10)
    is_changed = log_text_by_boon["Epic Stats"] != log_text_by_boon["Epic Agility"]
    assert is_changed == (option != "All but DEX")


@pytest.mark.parametrize(("face", "expected_effects"), [(5, set()), (6, {"glowing"})])
def test_guiding_spirit_applies_to_an_assist(face, expected_effects):
    table = start_class_fight("shepherd", 5, "Guiding Spirit", "Assist Me, My Friend!")
    table.do("use Lifebinding Spirit")
    table.do("attack Ogre", 3, face)
    assert list_effect_names(table, "Ogre") == expected_effects
