"""The Mage's features, for a hero with INT 3 and WIL 2."""

import pytest

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: nimble
{map}
heroes:
  - {{name: Ada, class: mage, level: {level}, int: 3, wil: 2, hp: 40, reactions: {{all: ask}},
     features: [class, {features}] {at[0]}}}
  - {{name: Bo, hp: 30, armor: 0 {at[1]}}}
monsters:
  - {{name: Ogre, hp: 200, attacks: {{name: Fist, damage: 1d12}} {at[2]}}}
  - {{name: Rat, hp: 200, attacks: {{name: Bite, damage: 1d4}} {at[3]}}}
"""
MAP = """map: |
  .....#..............
  .....#..............
  ....................
  ...................."""


def start_fight(features, level=4, squares="", surge_dice=()):
    positions = [f", at: {square}" for square in squares.split()] or [""] * 4
    text = ENCOUNTER.format(features=features, level=level, map=squares and MAP, at=positions)
    return Scripted(text, *surge_dice, 20, 20)


def get_mana_and_actions(table):
    ada = table.get_fighter("Ada")
    return ada.mana, ada.actions


def test_stretch_time_trades_mana_for_an_action_once_a_turn():
    table = start_fight("Stretch Time")
    table.do("use Shatter on Ogre stretched", 2, 2, 2)
    assert get_mana_and_actions(table) == (13 - 4, 2)
    assert "spellshaper" in table.expect_refusal("use Shatter on Ogre stretched", player="Ada")


def test_methodical_spellweaver_costs_at_least_1_mana():
    table = start_fight("Methodical Spellweaver")
    table.do("use Shatter on Ogre methodical", 2, 2, 2)
    assert get_mana_and_actions(table) == (12, 0)


def test_echo_casting_doubles_the_mana_for_a_second_target():
    table = start_fight("Echo Casting")
    table.do("use Shatter on Ogre echoed", 2, 2, 2, 3, 3, 3)
    assert (table["Ogre"].hp, table["Rat"].hp, get_mana_and_actions(table)) == (194, 191, (9, 1))


def test_elemental_destruction_rerolls_up_to_wil_dice():
    table = start_fight("Elemental Destruction")
    table.do("use Flame Dart on Ogre", 2)
    assert table.open_questions == {"Ada": ["1", "2", "no"]}
    table.do("Ada: 1", 9)
    assert (table["Ogre"].hp, table.get_fighter("Ada").mana) == (191, 12)


def test_precise_casting_spares_one_creature_for_each_mana():
    table = start_fight("Precise Casting", level=8, squares="a1 b1 b2 t4")
    table.do("use Pyroclasm precise")
    table.do("Ada: 1")
    table.do("Ada: Bo", 5, 5, 2)
    assert (table["Bo"].hp, table["Ogre"].hp, table.get_fighter("Ada").mana) == (30, 180, 12)


def test_dimensional_compression_adds_4_range_for_each_mana():
    table = start_fight("Dimensional Compression", squares="a4 a1 q4 t1")
    table.do("use Flame Dart on Ogre compressed x2", 5)
    assert (table["Ogre"].hp, table.get_fighter("Ada").mana) == (195, 11)


def test_elemental_transmutation_changes_the_damage_type():
    table = start_fight("Elemental Transmutation")
    dart = next(spell for spell in table.get_fighter("Ada").abilities if spell.name == "Flame Dart")
    variant = dart.variants["as radiant"]
    assert (variant.damage_type, variant.mana) == ("radiant", 1)


@pytest.mark.parametrize(("has_fog", "target"), [(False, "Ogre"), (True, "G1")])
def test_extra_dimensional_vision_passes_a_wall(has_fog, target):
    table = start_fight("Extra-Dimensional Vision", squares="e1 a1 g1 t4")
    if not has_fog:
        table.do("fog off")
    assert "a wall" in table.expect_refusal(f"use Flame Dart on {target}", player="Ada")
    table.do(f"use Flame Dart on {target} phased", 5, player="Ada")
    assert (table["Ogre"].hp, table.get_fighter("Ada").mana) == (195, 11)


def test_a_miss_demands_an_unused_control_option():
    table = start_fight("Control", level=3)
    table.do("use Force of Will")
    table.do("Ada: Elemental Affliction")
    table.do("Ada: Smoldering")
    table.do("Ada: Ogre")
    table.do("use Flame Dart on Ogre", 1)
    assert table.open_questions == {
        "Ada": ["I Insist", "Say No", "Lose Control", "Lose Control (GM answers)"]
    }
    table.do("Ada: I Insist")
    table.do("Ada: Flame Dart")
    table.do("Ada: Ogre", 1)
    assert table["Ogre"].hp == 199


def test_lose_control_rolls_each_choice_of_target():
    table = start_fight("Control", level=3)
    table.do("use Force of Will")
    table.do("Ada: Lose Control", 2)
    # The damage; the creature and the condition of the affliction; the enemy and ally of Say No.
    table.do("Ada: Flame Dart", 1, 2, 2, 2, 2)
    assert (table["Rat"].hp, table["Ogre"].conditions) == (199, ["slowed", "hampered"])
    assert (table["Rat"].conditions, table["Bo"].conditions) == (["denied"], ["protected"])


def test_log_names_the_option_and_tier_of_a_spell():
    table = start_fight("Stretch Time")
    events = table.do("use Arc Lightning on Ogre at tier 2 stretched", 1, 2, 2)
    assert "option: stretched; at tier 2" in str(events)


@pytest.mark.parametrize("class_id", ["mage", "stormshifter"])
def test_default_level_6_hero_has_no_note(class_id):
    hero = f"{{name: Ada, class: {class_id}, level: 6, features: class}}"
    table = Scripted(f"{{rules: nimble, heroes: {hero}, monsters: Ogre}}", 20)
    assert not table["Ada"].notes


def test_a_successful_save_demands_control():
    table = start_fight("Control", level=6)
    events = table.do("use Cryosleep on Ogre", 20)
    assert events.index("save is 20: success") < events.index("Ada uses Deny")
    assert "Say No" in table.open_questions["Ada"]


def test_say_no_prevents_harm_for_one_turn():
    table = start_fight("Control", level=3)
    for command in ("use Force of Will", "Ada: Say No", "Ada: Ogre", "Ada: Bo", "end", "end"):
        table.do(command)
    table.do("Ogre: attack Bo", 8)
    assert table["Bo"].hp == 30


def test_force_of_chaos_saves_1_mana_and_rolls_on_the_table():
    table = start_fight("Chaos", level=3)
    table.do("use Arc Lightning on Ogre chaotic", 2, 2, 2, 20, 1, 2, 3)
    assert (table["Ogre"].hp, table["Rat"].hp, table.get_fighter("Ada").mana) == (188, 188, 12)


def test_archmage_discounts_only_the_first_tiered_spell():
    table = start_fight("Chaos, Stretch Time, Echo Casting", level=20, surge_dice=(1, 1))
    table.do("use Pyroclasm on Ogre at tier 6", 1, 1, 2)
    assert get_mana_and_actions(table) == (29 - 1, 2)
    table.do("use Pyroclasm on Ogre", 1, 1, 2, 2)
    assert get_mana_and_actions(table) == (29 - 5, 0)


def test_chaos_lash_pushes_an_approaching_enemy_and_invokes_chaos():
    table = start_fight("Chaos", level=7, squares="a4 a1 e4 t1")
    for command in ("end", "end", "Ogre: move b4"):
        table.do(command)
    log = table.do("Ada: yes", 2, 17)
    assert table.get_fighter("Ogre").x == 3
    assert "Ogre gains prone" in log and "Ada gains awakening" in log
