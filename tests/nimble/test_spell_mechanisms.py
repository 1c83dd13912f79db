"""Upcast triggers, fixed tiers, single dice, save modifiers, sparing and recasting."""

import pytest

from fracas.errors import BadInput
from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: nimble
heroes:
  - {{name: Ada, level: 6, int: 3, hp: 30, armor: 0, mana: 6, tier: 3, abilities: [{abilities}]}}
monsters:
  - {{name: Ogre, hp: 90, tags: giant, attacks: {{name: Fist, damage: 1d12}}}}
  - {{name: Knight, hp: 90, armor: medium, attacks: {{name: Sword, damage: 1d8}}}}
"""
WARD = "{name: Ward, tier: 1, cost: reaction, when: about to be hit, temp_hp: 2 + 2*UPCAST}"


def start_fight(*abilities):
    return Scripted(ENCOUNTER.format(abilities=", ".join(abilities)), 20)


def test_a_triggered_spell_offers_each_affordable_tier():
    table = start_fight(WARD)
    table.do("set Ada mana 2")
    table.do("end")
    table.do("Ogre: attack Ada", 9)
    assert table.open_questions == {"Ada": ["yes", "at tier 2", "no"]}
    table.do("Ada: at tier 2")
    assert (table["Ada"].hp, table.get_fighter("Ada").mana) == (25, 0)


@pytest.mark.parametrize(
    ("slots", "amount", "expected_options"),
    [
        ("[1, 1]", "2 + UPCAST", ["yes", "at level 2", "no"]),
        ("[1, 1]", "2", ["yes", "no"]),
        ("[0, 1]", "2", ["at level 2", "no"]),
    ],
)
def test_a_triggered_spell_offers_the_useful_slot_levels(slots, amount, expected_options):
    ward = f"{{name: Ward, level: 1, cost: reaction, when: damaged, temp_hp: {amount}}}"
    table = Scripted(
        "rules: passes\nmonsters: {name: Orc, hp: 9}\n"
        f"heroes: {{name: Una, hp: 20, slots: {slots}, abilities: [{ward}]}}",
        *(15, 5),
    )
    table.do("damage Una 3")
    assert table.open_questions == {"Una": expected_options}
    table.do(f"Una: {expected_options[-2]}")
    assert sum(table.get_fighter("Una").slots) == slots.count("1") - 1


def test_cast_at_upcasts_without_variants_or_mana():
    table = start_fight(
        "{name: Bolt, tier: 1, range: 8, damage: 1d8 + 5*UPCAST}",
        "{name: Pact, modifies: tiered, change: {cast_at: TIER, mana: 0}}",
    )
    table.do("use Bolt on Ogre", 4)
    ada = table.get_fighter("Ada")
    assert (table["Ogre"].hp, ada.mana, ada.abilities[0].variants) == (76, 6, {})


def test_old_mana_includes_the_upcast():
    table = start_fight(
        "{name: Bolt, tier: 1, range: 8, damage: 1d8,"
        " options: {name: slow, change: {mana: 'max(1, OLD - 1)'}}}"
    )
    variants = table.get_fighter("Ada").abilities[0].variants
    labels = ("slow", "slow at tier 2", "slow at tier 3")
    assert [variants[label].mana for label in labels] == [1, 1, 2]


def test_discounts_apply_to_the_matching_ability():
    table = start_fight(
        "{name: Bolt, tier: 3, cost: 2, range: 8, damage: 1d8}",
        "{name: Knack, when: always,"
        " effect: {if: using bolt, adjust: {mana discount: 2, action discount: 1}}}",
    )
    table.do("use Bolt on Ogre", 4)
    ada = table.get_fighter("Ada")
    assert (ada.mana, ada.actions) == (5, 2)


def test_reroll_dice_asks_which_die():
    table = start_fight(
        "{name: Bolt, range: 8, damage: 3d8}",
        "{name: Redo, when: attack roll, if: lowest die < 3 and highest die = 7, reroll_dice: 1}",
    )
    table.do("use Bolt on Ogre", 4, 7, 2)
    assert table.open_questions == {"Ada": ["first", "7", "2"]}
    table.do("Ada: 2", 6)
    assert table["Ogre"].hp == 90 - 17


def test_save_modifiers_apply_to_each_matching_target():
    table = start_fight(
        "{name: Wave, targets: 2, range: 8, damage: 10, save: dex, half: true,"
        " save_fails_if: armor > 0, save_disadvantage_if: giant}"
    )
    table.do("use Wave on Ogre, Knight", 19, 2)
    assert (table["Ogre"].hp, table["Knight"].hp) == (80, 80)
    assert not table.get_fighter("Ogre").effects


def test_a_spared_target_is_unaffected():
    table = start_fight("{name: Wave, targets: 2, range: 8, damage: 10, spares: 1}")
    table.do("use Wave on Ogre, Knight")
    table.do("Ada: Ogre")
    assert (table["Ogre"].hp, table["Knight"].hp) == (90, 80)


def test_recast_resolves_the_spell_once_on_another_target():
    table = start_fight("{name: Bolt, tier: 1, range: 8, damage: 1d8, do: {recast: another}}")
    table.do("use Bolt on Ogre", 4, 6)
    assert (table["Ogre"].hp, table["Knight"].hp, table.get_fighter("Ada").mana) == (86, 84, 5)


def test_copied_damage_loses_its_modifier_to_armor():
    table = start_fight(
        "{name: Bolt, range: 8, damage: 1d8+5,"
        " on_hit: {target: anyone, around: target, reach: 9, pick: nearest, copies_damage: true}}"
    )
    table.do("use Bolt on Ogre", 4)
    assert (table["Ogre"].hp, table["Knight"].hp) == (81, 86)


def test_a_duration_in_turns_counts_the_turns_of_its_target():
    table = start_fight("{name: Hex, range: 8, condition: poisoned, until: 2 turns}")
    table.do("use Hex on Ogre")
    durations = []
    for _ in range(2):
        for _ in range(3):
            table.do("end")
        durations.append(len(table.get_fighter("Ogre").effects))
    assert durations == [1, 0]


@pytest.mark.parametrize(
    ("fields", "expected_error"),
    [
        ("damage: 1d6, save_fails_if: prone", "need a 'save'"),
        ("damage: 1d6, spares: 1", "'spares' needs"),
        ("recast: another", "'recast' needs"),
        ("damage: 1d6, cast_at: 2", "'cast_at' needs"),
        ("copies_damage: true", "belongs in a step"),
        ("when: damaged, reroll_dice: 1", "'reroll_dice' needs"),
    ],
)
def test_an_ignored_field_is_rejected(fields, expected_error):
    with pytest.raises(BadInput, match=expected_error):
        start_fight(f"{{name: Bolt, {fields}}}")
