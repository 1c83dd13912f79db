"""Tests of Nimble's initiative, surprise and turn order against the published rules."""

import pytest
from helpers import create_scripted_table

BASE_FIELDS = "hp: 30, attacks: {name: Club, damage: 1d6}"


def create_table(
    *dice, ayla_fields="", orc_fields="", options="", extra_heroes=(), extra_monsters=()
):
    heroes = [f"name: Ayla, armor: 2, {BASE_FIELDS}, {ayla_fields}", *extra_heroes]
    monsters = [f"name: Orc, {BASE_FIELDS}, {orc_fields}", *extra_monsters]
    return create_scripted_table("nimble", heroes, monsters, *dice, options=options)


def get_action_count(table, name="Ayla"):
    return table[name].budget["actions"]


def end_turns_and_list_actors(table, turn_count):
    """End `turn_count` turns, and return the names of the acting fighters of each."""
    actor_names = []
    for _ in range(turn_count):
        actor_names.append(", ".join(table.acting))
        table.do("end")
    return actor_names


@pytest.mark.parametrize(
    ("face", "dex", "expected_action_count"),
    [(1, -3, 1), (7, 2, 1), (8, 2, 2), (17, 2, 2), (18, 2, 3), (20, -1, 3)],
)
def test_initiative_determines_starting_action_count(face, dex, expected_action_count):
    assert get_action_count(create_table(face, ayla_fields=f"dex: {dex}")) == expected_action_count


def test_actions_refill_at_end_of_turn():
    table = create_table(1)
    table.do("attack orc", 2)
    assert "no actions left" in table.expect_refusal("attack orc")
    table.do("end")
    assert get_action_count(table) == 3


def test_surprise_gives_advantage_or_disadvantage_on_initiative():
    assert get_action_count(create_table(3, 15, orc_fields="surprised: true")) == 2
    assert get_action_count(create_table(3, 15, ayla_fields="surprised: true")) == 1


def test_surprise_actions_option_skips_initiative_roll():
    options = "surprise: actions"
    assert get_action_count(create_table(orc_fields="surprised: true", options=options)) == 3
    assert get_action_count(create_table(ayla_fields="surprised: true", options=options)) == 1


def test_surprise_monsters_first_option_reorders_turns():
    table = create_table(15, ayla_fields="surprised: true", options="surprise: monsters first")
    assert end_turns_and_list_actors(table, 3) == ["Orc", "Ayla", "Orc"]


def test_hidden_or_first_acting_monster_does_not_cause_surprise():
    assert get_action_count(create_table(15, orc_fields="hidden: true, acts: first")) == 2


EXTRA_HEROES = ("name: Bo", "name: Cy")


def test_heroes_act_in_listed_order_before_monsters():
    table = create_table(5, 5, 5, extra_heroes=EXTRA_HEROES)
    assert end_turns_and_list_actors(table, 5) == ["Ayla", "Bo", "Cy", "Orc", "Ayla"]
    assert table.view.round == 2


@pytest.mark.parametrize("command", ["Bo: begin", "first Bo", "Bo: improvise a shout"])
def test_first_hero_to_act_rotates_turn_order(command):
    table = create_table(5, 5, 5, extra_heroes=EXTRA_HEROES)
    table.do(command)
    assert end_turns_and_list_actors(table, 5) == ["Bo", "Cy", "Ayla", "Orc", "Bo"]
    assert "not its turn" in table.expect_refusal("Ayla: attack orc")


def test_seat_field_sets_hero_order():
    table = create_table(
        5, 5, 5, ayla_fields="seat: 3", extra_heroes=("name: Bo, seat: 2", "name: Cy, seat: 1")
    )
    assert end_turns_and_list_actors(table, 3) == ["Cy", "Bo", "Ayla"]


def test_acts_after_field_sets_monster_position_in_every_round():
    table = create_table(5, 5, 5, orc_fields="acts: after Bo", extra_heroes=EXTRA_HEROES)
    assert end_turns_and_list_actors(table, 8) == ["Ayla", "Bo", "Orc", "Cy"] * 2


def test_monster_group_shares_one_turn():
    table = create_table(
        5,
        orc_fields="count: 2, group: band",
        extra_monsters=["name: Imp, group: Band", "name: Rat"],
    )
    assert end_turns_and_list_actors(table, 3) == ["Ayla", "Orc 1, Orc 2, Imp", "Rat"]


def test_gm_can_swap_two_heroes_for_one_round():
    table = create_table(5, 5, 5, extra_heroes=EXTRA_HEROES)
    table.do("end")
    assert "already acted" in table.expect_refusal("swap Ayla and Cy")
    assert "only the GM" in table.expect_refusal("swap Bo and Cy", player="Bo")
    table.do("swap Bo and Cy")
    assert end_turns_and_list_actors(table, 6) == ["Cy", "Bo", "Orc", "Ayla", "Bo", "Cy"]


def test_per_turn_limit_resets_each_turn_and_once_per_group_turn():
    sneak = "abilities: [{name: Sneak, when: hit, damage: 10, per_turn: 1}, "
    riposte = "{name: Riposte, when: was missed, attack_roll: true, damage: 1d4}]"
    table = create_table(20, ayla_fields=sneak + riposte, orc_fields="count: 2")
    table.do("attack orc 1", 2)
    table.do("attack orc 1", 2, 2)
    table.do("end")
    table.do("Orc 1: attack ayla", 1, 2)
    table.do("Orc 2: attack ayla", 1, 2)
    assert (table["Orc 1"].hp, table["Orc 2"].hp) == (4, 28)


def test_defend_limit_resets_at_start_of_own_turn():
    table = create_table(20, orc_fields="actions: 2")
    table.do("end")
    table.do("attack ayla", 5)
    table.do("defend")
    table.do("attack ayla", 5)
    assert (table["Ayla"].hp, table.open_questions) == (22, {})
    end_turns_and_list_actors(table, 2)
    table.do("attack ayla", 5)
    assert table.open_questions == {"Ayla": ["defend", "no"]}


def test_reaction_cost_persists_into_next_round():
    table = create_table(20)
    table.do("end")
    table.do("attack ayla", 5)
    table.do("defend")
    table.do("end")
    assert (table.view.round, get_action_count(table)) == (2, 2)


GLACIER_FIELDS = "mana: 3, abilities: {name: Glacier, cost: 3, tier: 2, damage: 1d12}"


def test_multi_turn_cast_spends_mana_on_completion():
    table = create_table(5, ayla_fields=GLACIER_FIELDS)
    table.do("cast glacier on orc")
    assert (table["Orc"].hp, table["Ayla"].budget["mana"]) == (30, 3)
    end_turns_and_list_actors(table, 2)
    table.do("interact shout")
    table.do("continue", 9)
    assert (table["Orc"].hp, table["Ayla"].budget["mana"], get_action_count(table)) == (21, 1, 1)


def test_reaction_interrupts_multi_turn_cast_with_warning():
    table = create_table(5, ayla_fields=GLACIER_FIELDS)
    table.do("cast glacier on orc")
    table.do("end")
    table.do("attack ayla", 5)
    assert "would break Glacier" in table.view.questions[0].text
    table.do("defend")
    table.do("end")
    assert "nothing under way" in table.expect_refusal("continue")
    assert table["Ayla"].budget["mana"] == 3


def test_other_action_interrupts_multi_turn_cast():
    table = create_table(5, ayla_fields=GLACIER_FIELDS)
    table.do("cast glacier on orc")
    end_turns_and_list_actors(table, 2)
    table.do("attack orc", 2)
    assert table["Ayla"].conditions == []


def test_only_crit_forces_concentration_save():
    table = create_table(5, ayla_fields=GLACIER_FIELDS, orc_fields="actions: 2")
    table.do("cast glacier on orc")
    table.do("end")
    table.do("attack ayla", 5)
    table.do("no")
    assert table["Ayla"].conditions == ["concentrating"]
    table.do("attack ayla", 6, 1)
    table.do("no", 9)
    assert table["Ayla"].conditions == []


def test_first_interaction_and_first_gear_swap_are_free():
    table = create_table(20)
    for command in ("interact open the door", "equip the bow"):
        table.do(command)
    assert get_action_count(table) == 3
    for command in ("interact close it", "equip the sword"):
        table.do(command)
    assert get_action_count(table) == 1


def test_legendary_monster_acts_after_each_hero_and_only_that_hero_refills():
    table = create_table(
        5,
        5,
        orc_fields="legendary: true",
        extra_heroes=["name: Bo"],
        extra_monsters=["name: Rat, minion: true"],
    )
    table.do("end")
    assert (get_action_count(table), get_action_count(table, "Bo")) == (3, 1)
    assert end_turns_and_list_actors(table, 5) == ["Orc", "Bo", "Orc", "Rat", "Ayla"]


@pytest.mark.parametrize(
    ("options", "expected_actors"),
    [("", ["Orc 1, Orc 2"] * 2), ("legendary_teams: alternate", ["Orc 1", "Orc 2"])],
)
def test_legendary_team_acts_together_or_alternates(options, expected_actors):
    table = create_table(5, orc_fields="legendary: true, count: 2", options=options)
    assert end_turns_and_list_actors(table, 4)[1::2] == expected_actors


def test_last_stand_starts_at_zero_hp_and_ignores_overflow():
    rage_fields = "abilities: {name: Rage, when: down, effect: {add: {damage: 5}}}"
    table = create_table(5, orc_fields=f"legendary: true, last_stand: 20, {rage_fields}")
    table.do("damage Orc 99")
    assert {"last stand", "rage"} <= set(table["Orc"].conditions)
    table.do("damage Orc 19")
    assert not table.view.over
    table.do("damage Orc 1")
    assert table.view.winner == "heroes"


def test_dazed_removes_one_action_from_hero_or_monster():
    table = create_table(20, orc_fields="actions: 2")
    table.do("condition Orc dazed")
    table.do("end")
    table.do("condition Ayla dazed")
    assert (get_action_count(table), get_action_count(table, "Orc")) == (2, 1)
    end_turns_and_list_actors(table, 2)
    assert (get_action_count(table), get_action_count(table, "Orc")) == (3, 2)


def test_summoned_creature_acts_after_summoner():
    table = create_table(
        5,
        5,
        ayla_fields="abilities: {name: Call, summons: {name: Wisp, minion: yes}}",
        extra_heroes=EXTRA_HEROES[:1],
    )
    table.do("use call")
    assert end_turns_and_list_actors(table, 4) == ["Ayla", "Wisp 1", "Bo", "Orc"]


def test_effect_expires_at_skipped_turn_of_dead_fighter():
    table = create_table(5, extra_monsters=["name: Rat"])
    table.do("condition Ayla blinded until start of Orc's next turn")
    table.do("damage Orc 30")
    table.do("end")
    assert (table.acting, table["Ayla"].conditions) == (["Rat"], [])


def test_rests_restore_hp_and_wounds_only_after_fight():
    table = create_table(5, ayla_fields="class: hunter, level: 3, str: 1, wounds: 2")
    table.do("damage Ayla 25")
    assert "not over" in table.expect_refusal("rest safe")
    table.do("remove Orc")
    table.do("rest breath 2", 3, 4)
    table.do("rest camp")
    assert table["Ayla"].hp == 23
    assert "0 Hit Dice" in table.expect_refusal("rest camp")
    table.do("rest safe")
    assert (table["Ayla"].hp, table["Ayla"].budget["wounds"]) == (30, 1)
