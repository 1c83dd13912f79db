"""A monster's declared ability is one use, although each hero's roll resolves it apart."""

import pytest

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: macchiato
heroes:
  - name: Ann
    hp: 30
    str: 10
    abilities: {name: Counter, when: about to use, who: enemy, if: using spell, cancel: true}
  - {name: Bob, hp: 20, str: 10, attacks: {name: Axe, damage: 1d6}}
monsters:
  - name: Lich
    hp: 40
    pools: [{name: souls, max: 5}, {name: echo, max: 9, start: 0}]
    attacks: {name: Touch, damage: 1, do: {target: self, gain: {echo: 1}}}
    abilities:
      - {name: Hold, targets: 2, concentration: true, condition: restrained}
      - {name: Drain, targets: 2, damage: 2, do: {target: self, gain: {echo: 1 + dealt}}}
      - {name: Soulfire, spend: {souls: 2}, damage: spent * 3}
      - {name: Quake, targets: 2, damage: 1, summons: {name: Imp, hp: 1}}
      - {name: Bolt, spell: true, targets: 2, damage: 2}
      - {name: Sleep, targets: 2, hp_budget: 35, condition: stunned}
      - name: Mist
        range: 10
        area: {shape: sphere, radius: 2}
        zone: {condition: blinded}
"""
FAILURE, SUCCESS = 15, 5


def play_round(command, ann_face=FAILURE, bob_face=FAILURE):
    table = Scripted(ENCOUNTER)
    table.do(f"Lich: {command}")
    table.do("Ann: check str", ann_face)
    table.do("Bob: check str", bob_face)
    return table


def get_echo_count(table):
    return table["Lich"].pools[1].count


def test_concentration_holds_every_target():
    table = play_round("use Hold on Ann, Bob")
    assert table["Ann"].conditions == table["Bob"].conditions == ["restrained"]


@pytest.mark.parametrize(
    ("faces", "expected_count"),
    [((FAILURE, FAILURE), 1 + 4), ((FAILURE, SUCCESS), 1 + 2), ((SUCCESS, FAILURE), 1 + 2)],
)
def test_final_step_runs_once_and_sees_all_the_damage(faces, expected_count):
    assert get_echo_count(play_round("use Drain on Ann, Bob", *faces)) == expected_count


def test_final_step_runs_when_the_last_target_leaves_before_its_roll():
    table = Scripted(ENCOUNTER)
    table.do("Lich: use Drain on Ann, Bob")
    table.do("Ann: check str", FAILURE)
    table.do("remove Bob")
    assert get_echo_count(table) == 1 + 2


def test_final_step_of_an_avoided_attack_runs():
    assert get_echo_count(play_round("attack Ann", SUCCESS)) == 1


def test_damage_formula_sees_the_cost_that_was_paid_at_the_declaration():
    assert play_round("use Soulfire on Ann")["Ann"].hp == 30 - 2 * 3


def test_summons_appear_once():
    table = play_round("use Quake on Ann, Bob")
    assert [combatant.name for combatant in table.view.combatants[3:]] == ["Imp 1"]


def test_cancelled_spell_is_cancelled_for_every_target():
    table = Scripted(ENCOUNTER)
    table.do("Lich: use Bolt on Ann, Bob")
    assert "Lich's Bolt fails" in table.do("Ann: check str", FAILURE)
    assert "Bolt" not in table.do("Bob: check str", FAILURE)


def test_targets_share_the_hp_budget():
    table = play_round("use Sleep on Ann, Bob", bob_face=FAILURE)
    assert (table["Ann"].conditions, table["Bob"].conditions) == ([], ["stunned"])


def test_zone_holds_only_the_targets_that_failed():
    table = play_round("use Mist on Ann, Bob", FAILURE, SUCCESS)
    assert (table["Ann"].conditions, table["Bob"].conditions) == (["blinded"], [])
