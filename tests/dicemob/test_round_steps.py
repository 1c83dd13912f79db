"""Tests of the four steps of a Dice Mob round against the published rules."""

import pytest
from helpers import create_scripted_table

FANGS = "{name: Fangs, damage: 1, residual: {name: poison, damage: 1d6, rounds: 2}}"
FROST = "{name: Frost, damage: 1, residual: {name: freezing, actions: {attack: -1}}}"
ODO_FIRST, SPIDER_FIRST = (5, 2), (2, 5)


def create_table(
    *dice,
    odo_fields="",
    spider_fields="",
    attack=FANGS,
    options="",
    extra_heroes=(),
    extra_monsters=(),
):
    club_fields = "attacks: {name: Club, damage: 1}"
    heroes = [f"name: Odo, hp: 30, initiative: 1d6, {club_fields}, {odo_fields}", *extra_heroes]
    monsters = [
        f"name: Spider, hp: 30, initiative: 1d6, attacks: [{attack}], {spider_fields}",
        *extra_monsters,
    ]
    return create_scripted_table("dicemob", heroes, monsters, *dice, options=options)


def advance_round(table, *dice):
    """End all remaining turns. `dice` are the faces for Steps One and Two of the next round."""
    last_name = table.view.order[-1]
    while table.acting != [last_name]:
        table.do("end")
    return table.do("end", *dice)


def test_each_round_rerolls_turn_order():
    table = create_table(*ODO_FIRST)
    assert (table.view.round, table.view.order) == (1, ["Odo", "Spider"])
    advance_round(table, *SPIDER_FIRST)
    assert (table.view.round, table.view.order) == (2, ["Spider", "Odo"])


def test_residual_applied_before_target_turn_ticks_from_next_round():
    table = create_table(*SPIDER_FIRST)
    table.do("attack odo")
    assert table["Odo"].hp == 29
    advance_round(table, 4, *SPIDER_FIRST)
    advance_round(table, 3, *SPIDER_FIRST)
    advance_round(table, *SPIDER_FIRST)
    assert (table["Odo"].hp, table["Odo"].conditions) == (22, [])


def test_residual_applied_after_target_turn_is_delayed_with_full_duration():
    table = create_table(*ODO_FIRST)
    table.do("end")
    table.do("attack odo")
    advance_round(table, *ODO_FIRST)
    advance_round(table, 4, *ODO_FIRST)
    advance_round(table, 3, *ODO_FIRST)
    advance_round(table, *ODO_FIRST)
    assert table["Odo"].hp == 22


def test_option_delays_only_action_changes():
    table = create_table(*ODO_FIRST, options="effects_wait: false")
    table.do("end")
    table.do("attack odo")
    advance_round(table, 4, *ODO_FIRST)
    assert table["Odo"].hp == 25


def test_option_limits_residual_to_one_tick():
    table = create_table(*SPIDER_FIRST, options="residuals_tick_once: true")
    table.do("attack odo")
    advance_round(table, 4, *SPIDER_FIRST)
    assert table["Odo"].conditions == []


def test_reapplied_residual_ticks_once_per_covered_round():
    table = create_table(*SPIDER_FIRST, spider_fields="actions: {attack: 2}")
    table.do("attack odo")
    table.do("attack odo")
    advance_round(table, 1, *ODO_FIRST)
    table.do("end")
    table.do("attack odo")
    for _ in range(3):
        advance_round(table, 1, *ODO_FIRST)
    assert (table["Odo"].hp, table["Odo"].conditions) == (23, [])


def test_delayed_residual_does_not_mask_active_one_of_same_name():
    wasp = f"name: Wasp, hp: 5, initiative: 1d4, attacks: [{FANGS.replace('1d6', '1d8')}]"
    table = create_table(3, 5, 1, extra_monsters=[wasp])
    table.do("attack odo")
    table.do("end")
    table.do("end")
    table.do("attack odo")
    assert "1d6" in advance_round(table, 6, 3, 5, 1)
    assert "1d8" in advance_round(table, 8, 3, 5, 1)


def test_distinct_and_stacking_residuals_all_tick():
    residuals = "[{name: acid, damage: 1, stacks: true}, {name: burning, damage: 2}]"
    table = create_table(
        *SPIDER_FIRST,
        spider_fields="actions: {attack: 2}",
        attack=f"{{name: Spit, residual: {residuals}}}",
    )
    table.do("attack odo")
    table.do("attack odo")
    advance_round(table, *ODO_FIRST)
    assert table["Odo"].hp == 26


def test_recurring_effect_damage_ticks_in_step_one():
    hex_fields = "abilities: {name: Hex, effect: {damage_each_round: 3}, until: 1 round}"
    table = create_table(*SPIDER_FIRST, spider_fields=hex_fields)
    table.do("use hex on odo")
    table.do("end")
    assert table["Odo"].hp == 30
    advance_round(table, *ODO_FIRST)
    advance_round(table, *ODO_FIRST)
    assert table["Odo"].hp == 27


def test_hp_and_mana_regenerate_in_step_one_up_to_maximum():
    spell_fields = "abilities: {name: Glow, mana: 3, heal: 0}"
    table = create_table(
        *ODO_FIRST, odo_fields=f"regeneration: 1d4, mana: 5, mana_regeneration: 2, {spell_fields}"
    )
    table.do("use glow")
    table.do("damage Odo 5")
    advance_round(table, 4, *ODO_FIRST)
    assert (table["Odo"].hp, table["Odo"].budget["mana"]) == (29, 4)
    advance_round(table, 4, *ODO_FIRST)
    assert (table["Odo"].hp, table["Odo"].budget["mana"]) == (30, 5)


@pytest.mark.parametrize(
    ("options", "expected_hp"), [("", 1), ("regeneration_offsets_damage: no", 0)]
)
def test_regeneration_offsets_damage_before_knockout(options, expected_hp):
    table = create_table(*SPIDER_FIRST, odo_fields="regeneration: 3", options=options)
    table.do("attack odo")
    table.do("damage Odo 27")
    advance_round(table, 4, *(ODO_FIRST if expected_hp else ()))
    assert table["Odo"].hp == expected_hp


@pytest.mark.parametrize(("options", "expected_hp"), [("", 0), ("regenerate_unconscious: yes", 3)])
def test_unconscious_fighter_regenerates_only_with_option(options, expected_hp):
    extra_heroes = ["name: Bo, initiative: 1d6"]
    table = create_table(
        5, 4, 1, odo_fields="regeneration: 3", extra_heroes=extra_heroes, options=options
    )
    table.do("damage Odo 30")
    advance_round(table, 5, 4, 1)
    assert table["Odo"].hp == expected_hp


@pytest.mark.parametrize(("options", "expected_hp"), [("", 27), ("follows_a_fight: yes", 28)])
def test_only_starting_residuals_tick_in_first_round(options, expected_hp):
    odo_fields = "regeneration: 1, residuals: {name: burning, damage: 1d4, actions: -1}"
    table = create_table(3, *ODO_FIRST, odo_fields=odo_fields, options=options)
    odo = table["Odo"]
    assert (odo.hp, odo.budget["attack"], odo.conditions) == (expected_hp, 0, [])


def test_gm_can_apply_sheet_or_custom_residual():
    table = create_table(*ODO_FIRST)
    table.do("residual poison on Odo for 1 round")
    table.do("residual burning on Spider dealing 1d4")
    assert "dealing" in table.expect_refusal("residual rot on Odo")
    advance_round(table, 6, 4, *ODO_FIRST)
    assert (table["Odo"].hp, table["Spider"].hp) == (24, 26)


def test_player_rolls_initiative_once_per_dice_pool():
    extra_heroes = [
        "name: Bo, player: sam, initiative: d6",
        "name: Cy, player: Sam, initiative: 2d6",
    ]
    table = create_table(4, 1, 2, 1, odo_fields="player: Sam", extra_heroes=extra_heroes)
    assert [table[name].initiative for name in table.view.order] == [4, 4, 3, 1]
    assert table.acting == ["Odo"]


def test_gm_rolls_initiative_once_per_dice_pool():
    extra_monsters = ["name: Rat, count: 2, initiative: 1d6", "name: Bat, initiative: 1d6+1"]
    table = create_table(3, 2, 4, extra_monsters=extra_monsters)
    assert table.view.order == ["Bat", "Odo", "Spider", "Rat 1", "Rat 2"]


def test_gm_wins_initiative_tie():
    assert create_table(3, 3).acting == ["Spider"]


def test_tied_players_choose_their_order():
    extra_heroes = ["name: Bo, count: 2, player: Bea, initiative: 1d6"]
    table = create_table(4, 4, 1, extra_heroes=extra_heroes)
    assert table.acting == ["Odo", "Bo 1"]
    table.do("Bo 1: begin")
    table.do("end")
    assert (table.acting, table.view.order) == (["Bo 2"], ["Bo 1", "Bo 2", "Odo", "Spider"])


def test_ambushers_act_first_without_roll_in_first_round_only():
    table = create_table(
        1, 6, odo_fields="surprised: true", extra_heroes=["name: Bo, initiative: 1d6"]
    )
    assert table.view.order == ["Spider", "Bo", "Odo"]
    advance_round(table, 6, 5, 1)
    assert table.view.order == ["Odo", "Bo", "Spider"]


def test_mutual_surprise_has_no_effect():
    table = create_table(*ODO_FIRST, odo_fields="surprised: true", spider_fields="surprised: true")
    assert table.acting == ["Odo"]


def test_option_gives_ambushers_free_round():
    table = create_table(6, odo_fields="surprised: true", options="ambush_is_a_free_round: true")
    table.do("end", *ODO_FIRST)
    assert table.view.round == 2


CHEER_FIELDS = "actions: {free: 2}, abilities: {name: Cheer, cost: free, effect: {defense: 2}}"


def test_free_actions_precede_turns_and_persist_if_unspent():
    table = create_table(*SPIDER_FIRST, odo_fields=CHEER_FIELDS)
    assert (table.acting, table.view.phase) == (["Odo"], "Step Three, free actions")
    assert "free actions only" in table.expect_refusal("attack spider")
    table.do("use cheer")
    table.do("end")
    assert table.acting == ["Spider"]
    table.do("end")
    table.do("free wave a flag")
    assert "no action of that type" in table.expect_refusal("use cheer")


@pytest.mark.parametrize(
    ("options", "expected_order"),
    [("", "Spider Spider Odo Odo"), ("ambushed_wait_for_turns: no", "Spider Odo Spider Odo")],
)
def test_option_sets_when_ambushed_fighters_take_free_actions(options, expected_order):
    table = create_table(
        6,
        odo_fields=f"surprised: true, {CHEER_FIELDS}",
        spider_fields=CHEER_FIELDS,
        options=options,
    )
    actor_names = table.acting
    for _ in range(3):
        table.do("end")
        actor_names += table.acting
    assert actor_names == expected_order.split()


def test_unused_actions_expire_at_end_of_turn_except_defense():
    table = create_table(*ODO_FIRST)
    table.do("end")
    assert table["Odo"].budget == {"attack": 0, "defense": 1, "move": 0, "free": 0}


def test_actions_are_usable_in_any_order():
    table = create_table(*ODO_FIRST, odo_fields="actions: {attack: 2}")
    for command in ("attack spider", "improvise leap the well as move", "attack spider"):
        table.do(command)
    assert table["Spider"].hp == 28


def test_action_change_before_target_turn_applies_in_current_round():
    table = create_table(*SPIDER_FIRST, attack=FROST)
    table.do("attack odo")
    table.do("end")
    assert "no action of that type" in table.expect_refusal("attack spider")
    advance_round(table, *ODO_FIRST)
    assert table["Odo"].budget["attack"] == 1


def test_action_change_after_target_turn_applies_in_next_round():
    table = create_table(*ODO_FIRST, attack=FROST.replace("attack: -1", "attack: -1, defense: -1"))
    table.do("end")
    table.do("attack odo")
    assert table["Odo"].budget["defense"] == 1
    advance_round(table, *ODO_FIRST)
    assert table["Odo"].budget == {"attack": 0, "defense": 0, "move": 1, "free": 0}
    advance_round(table, *ODO_FIRST)
    assert table["Odo"].budget["attack"] == 1


def test_knockout_removes_all_actions_of_round_despite_revival():
    table = create_table(
        2, 1, 5, odo_fields="defense: 1d6", extra_heroes=["name: Bo, initiative: 1d6"]
    )
    table.do("damage Odo 30")
    table.do("heal Odo 9")
    assert set(table["Odo"].budget.values()) == {0}
    table.do("end")
    assert table.acting == ["Bo"]


def test_fighter_revived_in_later_round_can_act():
    table = create_table(2, 1, 5, extra_heroes=["name: Bo, initiative: 1d6"])
    table.do("damage Odo 30")
    advance_round(table, 2, 1, 5)
    table.do("heal Odo 9")
    table.do("end")
    assert (table.acting, table["Odo"].budget["attack"]) == (["Odo"], 1)


def test_side_loses_when_all_are_unconscious():
    table = create_table(*ODO_FIRST)
    table.do("damage Spider 30")
    assert (table.view.winner, table["Spider"].conditions) == ("heroes", ["unconscious"])
