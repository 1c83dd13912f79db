"""Dash and Hide when an ability `grants` them."""

import pytest
from helpers import create_map_table

INITIATIVE_DICE = (19, 15)


def start_fight(action, rows):
    ability = f"name: Trick, cost: free, grants: {action}, target: self"
    hero = f"name: Una, hp: 9, at: A1, initiative: 10, abilities: {{{ability}}}"
    return create_map_table("passes", rows, [hero], ["name: Orc, hp: 9, at: D2"], *INITIATIVE_DICE)


def test_granted_dash_doubles_the_movement_of_the_round():
    table = start_fight("dash", "............ ............")
    table.expect_refusal("move L1")
    table.do("use Trick")
    table.do("move L1")
    assert table.get_fighter("Una").x == 11


def test_granted_dash_is_not_taken_after_the_first_pass():
    table = start_fight("dash", "............ ............")
    table.do("end")
    table.do("end")
    table.do("use Trick")
    assert table.get_fighter("Una").started_turn_count == 2
    assert table.get_fighter("Una").last_dash_round == 0


def test_granted_hide_works_only_on_enemies_without_a_view():
    behind_wall, in_view = start_fight("hide", ".#.. .#.."), start_fight("hide", ".... ....")
    behind_wall.do("use Trick", 18, 2)
    in_view.do("use Trick", 18)
    assert [enemy.name for enemy in behind_wall.get_fighter("Una").hidden_from] == ["Orc"]
    assert in_view.get_fighter("Una").hidden_from == ()


@pytest.mark.parametrize(("answer", "expected_dash_round"), [("yes", 1), ("no", 0)])
def test_expeditious_retreat_offers_a_dash(answer, expected_dash_round):
    hero = "name: Una, hp: 9, at: A1, level: 1, spells: Expeditious Retreat"
    monster = "name: Orc, hp: 9, at: D1"
    table = create_map_table("passes", "....", [hero], [monster], *INITIATIVE_DICE)
    table.do("cast Expeditious Retreat")
    table.do(answer)
    assert table.get_fighter("Una").last_dash_round == expected_dash_round
