"""Tests of Flare Fall's initiative, loadout, surprise and warnings against the published rules."""

import pytest
from helpers import create_scripted_table, get_validation_errors

GUN = "{name: Gun, damage: 1d6, ap: 4, range: 10}"
RIFLE = "{name: Rifle, damage: 1d8, ap: 5, hands: 2, range: 30}"
BOMB = "{name: Bomb, damage: 1d4, ap: 3, thrown: 8}"
BITE = "attacks: {name: Bite, damage: 1d4}"
HOUND = f"name: Hound, hp: 20, speed: 2, {BITE}"


def format_hero_sheet(name="Juno", speed=3, extra_fields="", attacks=GUN):
    return f"name: {name}, vigor: 2, speed: {speed}, attacks: [{attacks}], {extra_fields}"


def create_table(*heroes, monsters=(HOUND,), options=""):
    return create_scripted_table(
        "flarefall", heroes or [format_hero_sheet()], monsters, options=options
    )


def end_turns_and_list_actors(table, turn_count):
    """End `turn_count` turns, and return the name of the first acting fighter of each."""
    actor_names = []
    for _ in range(turn_count):
        actor_names.append(table.acting[0])
        table.do("end")
    return actor_names


def test_turn_order_descends_by_speed_in_every_round():
    table = create_table(format_hero_sheet("Slow", 1), format_hero_sheet("Quick", 4))
    assert end_turns_and_list_actors(table, 4) == ["Quick", "Hound", "Slow", "Quick"]
    assert table.view.round == 2


def test_initiative_bonus_changes_order_but_not_ap():
    table = create_table(format_hero_sheet(speed=1, extra_fields="initiative: 2"))
    assert (table.acting, table["Juno"].initiative, table["Juno"].budget["ap"]) == (["Juno"], 3, 11)


def test_initiative_change_applies_immediately_without_second_turn():
    spur_fields = "abilities: {name: Spur, ap: 1, targets: 2, effect: {initiative: 9}}"
    table = create_table(format_hero_sheet(extra_fields=spur_fields), format_hero_sheet("Slow", 0))
    table.do("use spur on Slow and Juno")
    assert end_turns_and_list_actors(table, 3) == ["Juno", "Slow", "Hound"]
    assert table.view.round == 2


def test_slowed_fighter_keeps_its_turn():
    table = create_table(
        format_hero_sheet(extra_fields="abilities: {name: Tar, ap: 1, effect: {speed: -2}}"),
        format_hero_sheet("Slow", 1),
    )
    table.do("use tar on hound")
    assert end_turns_and_list_actors(table, 3) == ["Juno", "Slow", "Hound"]


def test_tied_allies_choose_order_in_every_round():
    table = create_table(format_hero_sheet("Ash"), format_hero_sheet("Bo"))
    assert table.acting == ["Ash", "Bo"]
    table.do("Bo: attack hound", 2)
    assert table.acting == ["Bo"]
    assert "not its turn" in table.expect_refusal("Ash: attack hound")
    assert end_turns_and_list_actors(table, 3) == ["Bo", "Ash", "Hound"]
    assert table.acting == ["Ash", "Bo"]


def test_players_win_ties_against_gm_controlled_allies_and_enemies():
    table = create_table(
        format_hero_sheet(speed=2), monsters=("name: Guide, side: heroes, speed: 2", HOUND)
    )
    assert table.acting == ["Juno"]
    assert end_turns_and_list_actors(table, 3) == ["Juno", "Guide", "Hound"]


def test_summoned_creature_acts_in_arrival_round():
    summon_fields = "abilities: {name: Call, ap: 1, summons: {name: Drone, hp: 1, speed: 5}}"
    table = create_table(format_hero_sheet(extra_fields=summon_fields))
    table.do("use call")
    assert end_turns_and_list_actors(table, 3) == ["Juno", "Drone 1", "Hound"]


def test_effect_expires_at_skipped_turn_of_removed_fighter():
    table = create_table(format_hero_sheet(), monsters=(HOUND, "name: Pup, speed: 1, hp: 1"))
    table.do("condition Juno blinded until start of Hound's next turn")
    table.do("remove Hound")
    table.do("end")
    assert (table.acting, table["Juno"].conditions) == (["Pup"], [])


def test_command_is_accepted_when_actor_dies_at_turn_start():
    rot_fields = "abilities: {name: Rot, when: turn start, target: self, damage: 5}"
    table = create_table(
        format_hero_sheet(speed=0),
        monsters=(f"name: Rat, count: 2, hp: 1, speed: 1, {rot_fields}, {BITE}",),
    )
    table.do("Rat 2: attack Juno")
    assert table.view.winner == "heroes"


def test_loadout_locks_after_first_action_of_turn():
    table = create_table(format_hero_sheet(attacks=f"{RIFLE}, {GUN}"))
    assert table["Juno"].budget["holding"] == ["Rifle"]
    assert "not in hand" in table.expect_refusal("attack hound with gun")
    table.do("hold gun")
    table.do("attack hound", 2)
    assert "before the turn's first action" in table.expect_refusal("hold rifle")
    table.do("end")
    assert "not its turn" in table.expect_refusal("Juno: hold rifle")
    table.do("end")
    assert table["Juno"].budget["holding"] == ["Gun"]
    table.do("hold rifle")


def test_two_handed_weapon_blocks_other_items():
    salve_fields = "abilities: {name: Salve, heal: 1, hands: 1, uses: 1}"
    table = create_table(format_hero_sheet(attacks=f"{RIFLE}, {BOMB}", extra_fields=salve_fields))
    assert "only 2 hands" in table.expect_refusal("hold rifle and bomb")
    assert "not in hand" in table.expect_refusal("attack hound with bomb")
    assert "not in hand" in table.expect_refusal("use salve")
    assert "free hand" in table.expect_refusal("interact pull the lever")


def test_free_hand_allows_interaction():
    table = create_table()
    table.do("interact pull the lever")
    assert table["Juno"].budget["ap"] == 10


def test_thrown_item_leaves_hand_empty_until_next_turn():
    table = create_table(format_hero_sheet(attacks=BOMB))
    table.do("hold bomb, bomb")
    table.do("attack hound", 1)
    table.do("attack hound", 1)
    assert "not in hand" in table.expect_refusal("attack hound")
    end_turns_and_list_actors(table, 2)
    table.do("attack hound", 1)


def test_unlisted_item_name_requires_quotes():
    table = create_table()
    assert "in quotes" in table.expect_refusal("hold torch")
    table.do('hold gun and "torch"')
    table.do("drop torch")
    assert table["Juno"].budget["holding"] == ["Gun"]


def test_monster_loadout_applies_only_to_attacks_with_hands():
    raider = (
        f"name: Raider, speed: 5, holding: nothing, attacks: [{RIFLE}, {{name: Kick, damage: 1}}]"
    )
    table = create_table(monsters=(raider,))
    assert "not in hand" in table.expect_refusal("attack juno with rifle")
    assert "Kick" in table.do("attack juno")


def test_surprised_fighter_cannot_change_loadout_in_first_turn():
    table = create_table(format_hero_sheet(extra_fields="surprised: true"))
    assert (table["Juno"].budget["ap"], table["Juno"].conditions) == (13, ["surprised"])
    assert "surprised" in table.expect_refusal("hold gun")
    assert "not in hand" in table.expect_refusal("attack hound")
    table.do("attack hound with unarmed", 3)
    assert (table["Hound"].hp, table["Juno"].budget["ap"]) == (19, 10)
    end_turns_and_list_actors(table, 2)
    table.do("hold gun")


def test_surprised_fighter_can_use_held_weapon():
    table = create_table(format_hero_sheet(extra_fields="surprised: true, holding: gun"))
    table.do("attack hound", 5)
    assert table["Hound"].hp == 19


def test_option_makes_surprise_skip_first_turn():
    table = create_table(
        format_hero_sheet(extra_fields="surprised: true"), options="surprise_costs_the_turn: true"
    )
    assert end_turns_and_list_actors(table, 2) == ["Hound", "Juno"]


def test_speech_and_first_warning_cost_no_ap():
    table = create_table()
    table.do("say get down!")
    table.do("warn Juno")
    assert table["Juno"].budget["ap"] == 13
    table.do("warn Juno")
    assert table["Juno"].budget["ap"] == 8


def test_off_turn_warnings_reduce_next_turn_ap_to_minimum_of_zero():
    table = create_table()
    table.do("end")
    for _ in range(3):
        table.do("warn Juno")
    table.do("end")
    assert (table["Juno"].budget["ap"], table["Juno"].budget["bonus_ap"]) == (8, 0)
    for _ in range(3):
        table.do("warn Juno")
    table.do("end")
    assert table["Juno"].budget["ap"] == 13


def test_warnings_are_counted_per_player():
    table = create_table(
        format_hero_sheet("Ash", 4, "player: Sam"), format_hero_sheet("Bo", 1, "player: Sam")
    )
    table.do("warn Ash")
    table.do("warn Bo")
    assert table["Bo"].budget["ap"] == 6
    assert "only the GM" in table.expect_refusal("warn Ash", player="Sam")


def test_holding_field_rejects_excess_hands_and_unknown_items():
    assert "require 3 hands, but 'hands' is 2" in get_validation_errors(
        "flarefall",
        format_hero_sheet(attacks=f"{RIFLE}, {GUN}", extra_fields="holding: [rifle, gun]"),
    )
    assert "did you mean 'Rifle'" in get_validation_errors(
        "flarefall", format_hero_sheet(attacks=RIFLE, extra_fields="holding: rifel")
    )


@pytest.mark.parametrize(
    ("hero_fields", "expected_error"),
    [
        ("wounds: 3", "'wounds' must be less than 3 (3 + 'vigor'), got 3"),
        ("attacks: {name: Gun, damage: 1, hands: 3}", "at most the creature's 2, got 3"),
        ("attacks: {name: Gun, damage: 1, range: 5, thrown: 5}", "both 'range' and 'thrown'"),
    ],
)
def test_invalid_sheet_error_names_field(hero_fields, expected_error):
    assert expected_error in get_validation_errors("flarefall", f"name: Juno, {hero_fields}")
