"""What a hero brings to the next fight, with and without a field rest."""

import pytest
from helpers import create_scripted_table

import fracas


def start_next_fight(hero_fields, commands, rest, dice):
    heroes = [f"name: Ayla, hp: 20, str: 2, {hero_fields}"]
    table = create_scripted_table("nimble", heroes, ["name: Thief, hp: 9"], 10).table
    for command in (*commands, "finish"):
        table.do(command)
    next_table = fracas.start(table.encounter, after=table, rest=rest, dice=dice)
    lines = [event["for_gm"] for event in next_table.read_last_step().events]
    return next_table.show()["Ayla"], "\n".join(lines)


@pytest.mark.parametrize("initiative_roll", [12, 20])
def test_dying_hero_starts_next_fight_with_one_action(initiative_roll):
    hero, log = start_next_fight("", ["damage Ayla 20"], "none", [initiative_roll])
    assert hero.budget["actions"] == 1 and "starts with 1 action " in log


@pytest.mark.parametrize(
    ("rest", "dice", "expected_hp"), [("breath", [5, 9], 17), ("camp", [9], 20)]
)
def test_field_rest_heals_and_shows_remaining_hit_dice(rest, dice, expected_hp):
    hero, log = start_next_fight("hit_die: d12, level: 3", ["damage Ayla 10"], rest, dice)
    assert (hero.hp, hero.budget["hit_dice"]) == (expected_hp, 2)
    assert "Ayla has 2 of 3 Hit Dice left" in log


def test_unspent_hit_dice_are_shown_after_fight():
    table = create_scripted_table("nimble", ["name: Ayla, hit_die: d8, level: 3"], ["name: Rat"], 9)
    table.do("finish")
    assert table["Ayla"].budget["hit_dice"] == 3


@pytest.mark.parametrize("rest", ["breath", "camp"])
@pytest.mark.parametrize(
    ("hero_fields", "commands", "expected_reason"),
    [
        ("", ["damage Ayla 10"], "its sheet has no Hit Dice"),
        ("hit_die: d8", ["damage Ayla 10", "set Ayla hit dice 0"], "it has no Hit Dice left"),
        ("hit_die: d8", ["damage Ayla 1"], "it has lost too few HP"),
    ],
)
def test_field_rest_without_healing_logs_reason(rest, hero_fields, commands, expected_reason):
    _, log = start_next_fight(hero_fields, commands, rest, [9])
    assert f"Ayla regains no HP: {expected_reason}" in log
