"""Moves within abilities, movement triggers and properties, and effects on movement."""

import pytest

from fracas.errors import BadInput
from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: nimble
heroes:
  - name: Ada
    dex: 2
    str: 0
    hp: 30
    armor: 0
    at: B2
    attacks: {{name: Axe, damage: 1d8}}
    abilities: [{abilities}]
  - {{name: Bo, hp: 20, armor: 0, str: 0, at: A4, attacks: {{name: Club, damage: 1d6}}}}
monsters:
  - {{name: Ogre, hp: 60, at: H2, attacks: {{name: Fist, damage: 1d12}}}}
map: |
  ..........
  ..........
  ..........
  .:::......
"""
SNARE = (
    "{name: Snare, when: approached, who: [self, ally], within: 6, "
    "target: attacker, condition: restrained}"
)
CHARGE = "{name: Charge, when: hit, if: target distance closed >= 4, damage: 10}"


def start_fight(*abilities, has_map=True):
    text = ENCOUNTER.format(abilities=", ".join(abilities))
    if not has_map:
        text = text.partition("map:")[0]
        text = text.replace("    at: B2\n", "").replace(" at: A4,", "").replace(" at: H2,", "")
    return Scripted(text, 20, 20)


def get_square_name(table, name):
    fighter = table.get_fighter(name)
    return f"{chr(65 + fighter.x)}{fighter.y + 1}"


def advance_to_ogre(table):
    table.do("end")
    table.do("end")


def test_mover_selects_any_square_within_the_distance():
    table = start_fight("{name: Dart, cost: 0, move: speed/2}")
    table.do("use Dart")
    assert table.open_questions == {"Ada": ["E2", "no"]}
    assert "cannot end on F2" in table.expect_refusal("f2")
    table.do("e1")
    assert get_square_name(table, "Ada") == "E1"
    assert table.get_fighter("Ada").actions == 3


def test_mover_can_decline():
    table = start_fight("{name: Dart, move: 3}")
    table.do("use Dart")
    table.do("no")
    assert get_square_name(table, "Ada") == "B2"


@pytest.mark.parametrize(("distance", "expected_hp"), [(6, 55), (4, 60)])
def test_attack_follows_a_move_only_if_it_ends_adjacent(distance, expected_hp):
    move = f"{{distance: {distance}, toward: enemy}}"
    table = start_fight(f"{{name: Rush, move: {move}, do: {{grants: melee and weapon}}}}")
    table.do("use Rush")
    table.expect_refusal("A2")
    table.do(table.open_questions["Ada"][0], *[5][: distance == 6])
    assert table["Ogre"].hp == expected_hp


def test_without_a_map_the_move_is_skipped_and_the_attack_happens():
    table = start_fight("{name: Rush, move: 1, do: {grants: melee and weapon}}", has_map=False)
    table.do("use Rush", 5)
    assert table["Ogre"].hp == 55


@pytest.mark.parametrize("terms", ["ignores_terrain: true", "mode: leap", "mode: teleport"])
def test_difficult_terrain_can_be_ignored(terms):
    order = "{{name: {}, target: ally, range: 9, move: {{distance: 2, {}}}}}"
    table = start_fight(order.format("Plod", "mode: walk"), order.format("Skip", terms))
    table.do("use Plod on Bo")
    table.expect_refusal("C4")
    table.do("no")
    table.do("use Skip on Bo")
    table.do("Bo: C4")
    assert get_square_name(table, "Bo") == "C4"


def test_user_steers_an_enemy():
    table = start_fight("{name: Lure, target: enemy, range: 9, move: 2}")
    table.do("use Lure on Ogre")
    assert list(table.open_questions) == ["Ada"]
    table.do("J4")
    assert get_square_name(table, "Ogre") == "J4"


def test_steering_does_not_reveal_the_square_of_a_hidden_creature():
    text = ENCOUNTER.format(abilities="{name: Lure, target: enemy, range: 9, move: 2}")
    text = text.replace("map:", "  - {name: Lurker, hp: 5, at: J2, hidden: true}\nmap:")
    table = Scripted(text, 20, 20)
    table.do("use Lure on Ogre")
    assert "Something is in Ogre's way" in table.do("J2")


def test_standing_order_for_a_trigger_takes_the_suggested_square():
    table = start_fight("{name: Dart, move: 3}", "{name: Drift, when: turn end, move: 3}")
    table.do("order Ada Drift always")
    table.do("use Dart")
    table.do("no")
    table.do("end")
    assert get_square_name(table, "Ada") == "E2"


def test_swap_exchanges_squares():
    table = start_fight("{name: Trade, range: 9, swap: self}")
    table.do("use Trade on Bo")
    assert [get_square_name(table, name) for name in ("Ada", "Bo")] == ["A4", "B2"]


def test_move_away_from_the_attacker_happens_off_turn():
    table = start_fight("{name: Flee, when: was missed, move: {distance: 1, away_from: attacker}}")
    advance_to_ogre(table)
    table.do("Ogre: move C2")
    table.do("Ogre: attack Ada", 1)
    table.do("A2")
    assert get_square_name(table, "Ada") == "A2"


def test_approached_trigger_interrupts_the_move():
    table = start_fight(SNARE)
    advance_to_ogre(table)
    table.do("Ogre: move C2 B1")
    assert (get_square_name(table, "Ogre"), table["Ogre"].conditions[0]) == ("C2", "restrained")


def test_moved_within_triggers_once_on_entry():
    table = start_fight("{name: Ward, when: moved within, who: enemy, within: 3, damage: 2}")
    advance_to_ogre(table)
    table.do("Ogre: move F2")
    assert table["Ogre"].hp == 60
    table.do("Ogre: move C2")
    assert table["Ogre"].hp == 58


def test_moved_trigger_reads_the_distance():
    table = start_fight("{name: Pace, when: moved, if: about walk, temp_hp: amount}")
    table.do("move F2")
    assert table["Ada"].temp_hp == 4


def test_charge_needs_distance_closed_this_turn():
    table = start_fight(CHARGE)
    table.do("move G2")
    table.do("attack Ogre", 5)
    assert table["Ogre"].hp == 45
    advance_to_ogre(table)
    table.do("end")
    table.do("attack Ogre", 5)
    assert table["Ogre"].hp == 40


def test_without_a_map_the_first_melee_attack_is_an_approach():
    table = start_fight(CHARGE, SNARE, has_map=False)
    table.do("attack Ogre", 5)
    assert table["Ogre"].hp == 45
    advance_to_ogre(table)
    assert "restrained" not in table.do("Ogre: attack Ada", 1)
    table.do("end")
    table.do("attack Ogre", 5)
    assert table["Ogre"].hp == 40


def test_effect_grants_flight_size_and_speed_until_it_ends():
    effect = "{fly: true, size: large, speed_multiplier: 2}"
    table = start_fight(f"{{name: Form, target: self, effect: {effect}, until: end of turn}}")
    table.do("use Form")
    table.do("fly up 12")
    ada = table.get_fighter("Ada")
    assert (ada.height, ada.size_in_squares, ada.actions) == (12, 2, 1)
    table.do("end", *[1] * 6)
    ada = table.get_fighter("Ada")
    assert (ada.height, ada.size_in_squares, ada.hp) == (0, 1, 24)


@pytest.mark.parametrize(
    ("ability", "message"),
    [
        ("{name: X, damage: 1, move: 2}", "under 'do'"),
        ("{name: X, move: {distance: 2, toward: enemy, away_from: ally}}", "cannot be combined"),
        ("{name: X, when: moved within, damage: 1}", "needs 'who' and 'within'"),
        ("{name: X, move: {distance: 2, away_from: attacker}}", "needs a 'when'"),
        ("{name: X, move: spent}", "needs 'spend'"),
        ("{name: X, area: {shape: cube, size: 1}, zone: {on_enter: {damage: amount}}}", "trigger"),
        ("{name: X, zone: {difficult: true}}", "needs an 'area'"),
        ("{name: X, summoning: {max: 1}}", "needs 'summons'"),
    ],
)
def test_ignored_combination_is_rejected(ability, message):
    with pytest.raises(BadInput, match=message):
        start_fight(ability)
