"""The ability model in Nimble: formulas, pools, triggers, steps and options."""

import pytest

from fracas.errors import BadInput
from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: nimble
heroes:
  - name: Ada
    level: 5
    str: 3
    dex: 1
    wil: 2
    hp: 30
    armor: 0
    mana: 6
    tier: 2
    pools: [{{name: fury, max: KEY, die: d4}}, {{name: grit, max: 2*LVL}}]
    attacks: {{name: Axe, damage: 1d8+STR}}
    abilities: {abilities}
  - {{name: Bo, hp: 20, armor: 0, str: 0, attacks: {{name: Club, damage: 1d6}}}}
monsters:
  - {{name: Ogre, hp: 60, tags: giant, attacks: {{name: Fist, damage: 1d12+4}}}}
  - {{name: Rat, hp: 40, attacks: {{name: Bite, damage: 1d4}}}}
"""


def start_fight(*abilities):
    return Scripted(ENCOUNTER.format(abilities=f"[{', '.join(abilities)}]"), 20, 20)


def advance_to_ogre(table):
    table.do("end")
    table.do("end")


def test_banked_dice_add_to_damage_and_pay_for_a_reduction():
    table = start_fight(
        "{name: Rage, gain: {fury: 2}}",
        "{name: Fury, when: always, effect: {if: using melee, add: {damage: fury total}}}",
        "{name: Shrug, when: about to take damage, spend: {fury: any},"
        " set_amount: amount - spent * STR - spent total}",
    )
    table.do("use Rage", 4, 2)
    table.do("attack Ogre", 5)
    assert table["Ogre"].hp == 60 - (5 + 3 + 6)
    advance_to_ogre(table)
    table.do("Ogre: attack Ada", 8)
    table.do("Ada: 1")
    assert table["Ada"].hp == 30 - (12 - 3 - 2)
    assert table.get_fighter("Ada").pool_faces[0] == (4,)


def test_a_variable_cost_is_asked_for_and_read_by_the_formula():
    table = start_fight("{name: Mend, spend: {grit: any}, heal: 2*spent}")
    table.do("set Bo hp 3")
    table.do("use Mend on Bo")
    table.do("Ada: 4")
    assert (table["Bo"].hp, table.get_fighter("Ada").pool_counts[1]) == (11, 6)


def test_ally_down_targets_the_fallen_ally():
    table = start_fight("{name: Hold, when: ally down, target: ally, heal: 3*LVL}")
    table.do("set Bo hp 0")
    assert (table["Bo"].hp, table.get_fighter("Bo").wounds) == (15, 1)


def test_a_passive_effect_applies_only_to_matching_targets():
    table = start_fight(
        "{name: Bane, when: always, if_target: giant, effect: {add: {damage: LVL}}}"
    )
    table.do("attack Ogre", 2)
    table.do("attack Rat", 2, 2)
    assert (table["Ogre"].hp, table["Rat"].hp) == (50, 35)


def test_a_mark_does_not_rush_the_next_attack():
    table = start_fight("{name: Mark, effect: {add: {damage taken: 5}, only_with_user: true}}")
    table.do("use Mark on Ogre")
    table.do("attack Ogre", 2)
    assert table["Ogre"].hp == 50


def test_an_effect_gained_when_about_to_be_hit_reduces_that_hit():
    table = start_fight(
        "{name: Shrug, when: about to be hit, effect: {add: {damage taken: -7}, once: true}}"
    )
    advance_to_ogre(table)
    table.do("Ogre: attack Ada", 8)
    assert (table["Ada"].hp, table.get_fighter("Ada").effects) == (25, ())


def test_setting_the_primary_die_makes_a_crit():
    table = start_fight("{name: Twist, when: attack roll, if: hit, per_turn: 1, set_die: sides}")
    table.do("attack Ogre", 2, 3)
    assert table["Ogre"].hp == 60 - (8 + 3 + 3)


def test_steps_see_the_damage_dealt_and_select_new_targets():
    table = start_fight(
        "{name: Drain, damage: 1d6, on_miss: {target: self, damage: 2},"
        " do: [{target: self, heal: dealt},"
        " {target: enemy, around: target, reach: 2, damage: rolled}]}"
    )
    table.do("set Ada hp 10")
    table.do("use Drain on Ogre", 4)
    assert (table["Ada"].hp, table["Ogre"].hp, table["Rat"].hp) == (14, 56, 36)


def test_an_option_from_another_ability_changes_cost_and_damage():
    table = start_fight(
        "{name: Zeal, modifies: melee and weapon, options:"
        " {name: Smite, up_to: TIER, change: {mana: N, damage: OLD + 5*N}}}"
    )
    table.do("attack Ogre with Axe smite x2", 2)
    assert (table["Ogre"].hp, table.get_fighter("Ada").mana) == (45, 4)


def test_upcast_in_a_formula():
    table = start_fight("{name: Bolt, tier: 1, range: 8+LVL/5, damage: (1+UPCAST)d6+WIL}")
    table.do("cast Bolt on Ogre at tier 2", 2, 3)
    assert (
        table["Ogre"].hp,
        table.get_fighter("Ada").mana,
        table.get_fighter("Ada").abilities[0].range,
    ) == (53, 4, 9)


def test_a_reaction_grants_a_free_defend():
    table = start_fight(
        "{name: Ward, when: about to be hit, during: {defense: 5}, do: {grants: defend}}"
    )
    advance_to_ogre(table)
    table.do("Ogre: attack Ada", 8)
    assert (table["Ada"].hp, table.get_fighter("Ada").actions) == (23, 3)


def test_forms_exclude_each_other_and_grant_triggers():
    table = start_fight(
        "{name: Bear, target: self, effect:"
        " {group: form, abilities: {name: Maul, when: hit, damage: 2}}}",
        "{name: Cat, target: self, effect: {group: form, speed: 2}}",
    )
    table.do("use Bear")
    table.do("attack Ogre", 2)
    table.do("use Cat")
    assert table["Ogre"].hp == 53
    assert [active.effect.name for active in table.get_fighter("Ada").effects] == ["cat"]


def test_a_changed_stat_updates_formulas():
    table = start_fight("{name: Might, when: always, effect: {add: {damage: STR}}}")
    table.do("set Ada str 5")
    table.do("attack Ogre", 2)
    assert table["Ogre"].hp == 48


@pytest.mark.parametrize(
    ("ability", "message"),
    [
        ("{name: X, damage: 1d6+STRR}", "did you mean 'str'"),
        ("{name: X, uses: wounds}", "needs a fixed number"),
        ("{name: X, heal: amount}", "needs a 'when'"),
        ("{name: X, heal: spent}", "needs 'spend'"),
        ("{name: X, when: hit, cancel: true}", "'cancel' needs 'when' to be one of"),
        ("{name: X, when: hit, within: 2, heal: 1}", "'within' needs a 'who'"),
        ("{name: X, spend: furry}", "did you mean 'fury'"),
        ("{name: X, damage: 1d6, gain: {fury: 1}}", "under 'do'"),
        ("{name: X, do: {uses: 1, heal: 1}}", "a step cannot have 'uses'"),
        ("{name: X, if: 1d6 > 3, heal: 1}", "cannot roll dice"),
        (f"{{name: X, if: {'(' * 30}1{')' * 30}, heal: 1}}", "levels of nesting"),
    ],
)
def test_invalid_combinations_are_refused(ability, message):
    with pytest.raises(BadInput, match=message):
        start_fight(ability)


def test_a_granted_attack_with_a_trigger_is_used_by_that_trigger():
    table = start_fight(
        "{name: Claws, target: self, effect: {attacks: {name: Rake, damage: 1d4, when: miss}}}"
    )
    table.do("use Claws")
    table.do("attack Ogre", 1, 3)
    assert table["Ogre"].hp == 57
