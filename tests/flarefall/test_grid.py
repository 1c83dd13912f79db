"""Tests of Flare Fall's movement, range and cover on a grid."""

import pytest
from helpers import create_map_table

GUN = "{name: Gun, damage: 1d6, ap: 3, range: 5}"
KNIFE = "{name: Knife, damage: 1d6, ap: 3, melee: true, thrown: 4}"


def create_table(rows="{size: 20x12}", juno_fields="at: A1", hound_fields="at: T12", attacks=GUN):
    """Start a fight in which Juno acts first, with 13 AP."""
    heroes = [f"name: Juno, speed: 3, attacks: {attacks}, {juno_fields}"]
    monsters = [
        f"name: Hound, hp: 20, speed: 2, attacks: {{name: Bite, damage: 1d6}}, {hound_fields}"
    ]
    return create_map_table("flarefall", rows, heroes, monsters)


@pytest.mark.parametrize(
    ("rows", "juno_fields", "square", "expected_cost"),
    [
        ("..... .....", "", "D1", 3),
        ("..... ..... .....", "", "C3", 3),
        (".:... #####", "", "B1", 2),
        (".%... #####", "", "B1", 3),
        (".%... #####", "conditions: prone", "B1", 4),
    ],
)
def test_metre_costs_one_ap_and_surcharges_are_additive(rows, juno_fields, square, expected_cost):
    table = create_table(rows, f"at: A1, {juno_fields}", "at: E1")
    table.do(f"move {square}")
    assert table["Juno"].budget["ap"] == 13 - expected_cost


def test_move_is_limited_by_ap():
    assert "costs 14 m, and it has 13 m" in create_table().expect_refusal("move O1")


def test_monster_spends_one_action_per_move():
    table = create_table(hound_fields="at: G1, move: 5, actions: 2")
    table.do("end")
    table.do("move B1")
    table.do("attack juno", 3)
    assert table.expect_refusal("move C1")
    assert table.get_fighter("Juno").damage_taken == 3


def test_shot_beyond_range_has_disadvantage():
    for square, dice, expected_damage in (("D5", (4,), 4), ("E5", (4, 2), 2)):
        table = create_table(hound_fields=f"at: {square}")
        table.do("attack hound", *dice)
        assert table.get_fighter("Hound").damage_taken == expected_damage


@pytest.mark.parametrize(
    ("rows", "juno_square", "absorbed_damage"), [("...o.", "A1", 2), ("..... .####", "A2", 5)]
)
def test_grid_cover_absorbs_ranged_damage(rows, juno_square, absorbed_damage):
    table = create_table(rows, f"at: {juno_square}", "at: E1")
    table.do("attack hound", 6, 1)
    assert table.get_fighter("Hound").damage_taken == 7 - absorbed_damage


def test_throw_is_limited_to_range_and_weapon_requires_pickup():
    table = create_table(hound_fields="at: F1", attacks=KNIFE)
    assert "out of range" in table.expect_refusal("attack hound thrown")
    table = create_table(hound_fields="at: E1", attacks=KNIFE)
    table.do("attack hound thrown", 3)
    assert "lies at E1" in table.expect_refusal("pick up knife")
    table.do("move D1")
    assert "must be picked up" in table.expect_refusal("attack hound")
    table.do("pick up knife")
    assert table.table.map().items == []


def test_area_attack_damages_every_fighter_in_area():
    bomb = "{name: Bomb, damage: 1d6, ap: 3, thrown: 8, area: {shape: sphere, radius: 2}}"
    for square, expected_self_damage in (("E3", 4), ("F3", 0)):
        table = create_table(juno_fields="at: C3", hound_fields="at: F3", attacks=bomb)
        table.do(f"attack at {square}", 4)
        assert table.get_fighter("Juno").damage_taken == expected_self_damage
        assert table.get_fighter("Hound").damage_taken == 4
