"""Pools, options and the questions of triggered abilities in a live fight."""

import json

import pytest
from ability_model_sheets import HERO_FIELDS, SECRET_MONSTER_FIELDS, load_encounter
from helpers import create_scripted_table

import fracas
from fracas.commands.action import UNKEYED_IDS
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.views.action_menu import build_action_menu
from fracas.rules import list_built_in_game_ids
from fracas.testing.random_play import check_random_play

AXE = "attacks: {name: Axe, damage: 1d6}"


def start_duel(table_settings="{reactions: {all: ask, defend: never}}", monster_fields=""):
    hero = f"name: Ada, hp: 30, {AXE}, {json.dumps(HERO_FIELDS)[1:-1]}"
    monster = f"name: Orc, hp: 50, {AXE}, {monster_fields}"
    return create_scripted_table(
        "nimble", [hero], [monster], 20, extra_yaml=f"table: {table_settings}"
    )


def get_pools(table, name="Ada"):
    return {pool.name: pool.faces if pool.die else pool.count for pool in table[name].pools}


def test_view_and_post_show_pools_but_no_hidden_pool_or_passive_effect():
    table = start_duel()
    table.do("use rage", 4, 2)
    assert get_pools(table) == {"fury": [2, 4], "grace": 12}
    assert table["Ada"].conditions == []
    assert "fury [2 4], grace 12/12" in fracas.post(table.table, preview=True)


def test_pools_of_a_monster_are_shown_only_to_the_gm():
    table = start_duel(monster_fields=json.dumps(SECRET_MONSTER_FIELDS)[1:-1])
    table.do("health numbers")
    assert get_pools(table, "Orc") == {"malice": 3, "omens": []}
    assert table.table.show("Ada")["Orc"].pools == []
    assert "Scales" in table.table.options()[0].omitted
    assert "Scales" not in table.table.options("Ada")[0].omitted


@pytest.mark.parametrize(
    ("value", "dice", "expected_faces"),
    [("4 1 3", (), [1, 3, 4]), ("[4]", (), [4]), ("faces 2", (), [2]), ("2", (3, 1), [1, 3])],
)
def test_gm_sets_banked_dice_by_faces_or_count(value, dice, expected_faces):
    table = start_duel()
    table.do(f"set Ada fury {value}", *dice)
    assert get_pools(table)["fury"] == expected_faces
    table.table.undo()
    assert get_pools(table)["fury"] == []


def test_set_refuses_a_face_that_the_die_lacks():
    assert "5" in start_duel().expect_refusal("set Ada fury 5 1")


def test_changed_stat_keeps_spent_points_and_banked_dice():
    pools = "pools: [{name: grace, max: 5*LVL}, {name: fury, max: STR, die: d4}]"
    table = create_scripted_table(
        "nimble", [f"name: Ada, level: 2, str: 3, {pools}"], ["name: Orc"], 20
    )
    table.do("set Ada grace 6")
    table.do("set Ada fury 1 2 4")
    table.do("set Ada level 3")
    table.do("set Ada str 2")
    assert get_pools(table) == {"grace": 11, "fury": [2, 4]}


@pytest.mark.parametrize(("rest", "expected_count"), [("none", 5), ("breath", 5), ("safe", 12)])
def test_pool_carries_over_until_its_rest(rest, expected_count):
    table = start_duel()
    table.do("set Ada grace 5")
    table.do("set Ada fury 1 2")
    table.do("finish")
    view = fracas.start(table.table.encounter, after=table.table, rest=rest).show()
    assert [(pool.name, pool.count) for pool in view["Ada"].pools] == [
        ("fury", 0),
        ("grace", expected_count),
    ]


def test_simulation_reports_pools_as_resources():
    ada = "{name: Ada, hp: 99, pools: {name: grace, max: 3}, attacks: {name: Axe, damage: 1}, "
    ada += "abilities: {name: Glow, when: fight start, lose: {grace: 2}}}"
    orc = f"{{name: Orc, hp: 2, {AXE}}}"
    encounter = fracas.loads(f"rules: nimble\nheroes: [{ada}]\nmonsters: [{orc}]")
    usages = fracas.simulate(encounter, fights=5, seed=1).combatants[0].resources
    assert [(usage.had, usage.spent) for usage in usages if usage.name == "grace"] == [(3, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "attack orc with axe mighty x2 and reckless",
        "attack orc with reckless and mighty x2",
        "attack orc reckless, mighty x2 with axe",
    ],
)
def test_options_are_typed_in_any_order(text):
    table = start_duel("{reactions: never}")
    table.do("set Ada fury [1]")
    table.do(text, 3)
    assert (table["Orc"].hp, get_pools(table)) == (44, {"fury": [], "grace": 10})


def test_incompatible_options_are_refused():
    assert "cannot be combined" in start_duel().expect_refusal("attack orc mighty and mighty x2")


def test_option_with_the_name_of_an_ability_does_not_hide_that_ability():
    abilities = "[{name: Surge, temp_hp: 3, target: self}, "
    abilities += "{name: Edge, modifies: weapon, options: {name: Surge, change: {damage: 9}}}]"
    table = create_scripted_table(
        "nimble", [f"name: Ada, hp: 9, {AXE}, abilities: {abilities}"], ["name: Orc, hp: 50"], 20
    )
    table.do("use surge")
    table.do("attack orc surge")
    assert (table["Ada"].temp_hp, table["Orc"].hp) == (3, 41)


def test_options_are_folded_into_one_line_with_costs():
    options = start_duel().table.options()
    (attack,) = (option for option in options if "Axe" in option.command)
    assert attack.variants == {"mighty": "1 grace", "mighty x2": "2 grace"}
    commands = " ".join(option.command for option in options)
    assert not any(name in commands for name in ("Mighty", "Fury", "Shrug", "Spit"))
    assert "1 to 12 grace" in next(option.cost for option in options if "Mend" in option.command)


def test_menu_toggles_one_option_and_keeps_the_others():
    table = start_duel().table
    live_fight = LiveFight(table.encounter, table.read_last_step().state)
    action_id = ""
    for label, expected_variant in [
        ("mighty", "mighty"),
        ("reckless", "mighty and reckless"),
        ("mighty x2", "mighty x2 and reckless"),
        ("mighty x2", "reckless"),
    ]:
        menu = build_action_menu(live_fight, 0, Participant(), action_id, "", "", UNKEYED_IDS)
        action_id = next(
            toggle.action_id for toggle in menu.option_toggles if toggle.label == label
        )
        variants = {action.id: action.variant for action in menu.actions}
        assert variants[action_id] == expected_variant


def test_variable_cost_is_given_with_the_command_or_asked():
    table = start_duel()
    table.do("set Ada hp 10")
    assert "1 to 12 grace" in table.expect_refusal("use mend on Ada for 13")
    assert "no variable cost" in table.expect_refusal("use rage for 2")
    table.do("use mend on Ada for 7")
    table.do("use mend on Ada")
    assert "(1 to 5)" in fracas.post(table.table, preview=True)
    table.do("2")
    assert (table["Ada"].hp, get_pools(table)["grace"]) == (19, 3)


def test_granted_abilities_are_usable_and_obey_orders():
    table = start_duel("{reactions: {all: never, scald: always}}")
    table.do("use stance")
    table.do("flame form")
    table.do("use spit on orc")
    table.do("end")
    table.do("attack ada", 3)
    assert table["Orc"].hp == 47


def test_order_for_a_named_ability_answers_its_choice():
    table = start_duel()
    table.do("order stance always")
    table.do("use stance")
    assert table["Ada"].temp_hp == 2


def test_question_states_its_cause_and_consequence():
    table = start_duel()
    table.do("set Ada fury 2 4")
    table.do("end")
    table.do("attack ada", 5)
    (question,) = table.view.questions
    assert question.cause.startswith("Ada ")
    assert question.cause.endswith(": Orc's Axe, 5 damage")
    assert "5 becomes 3 for 1" in question.consequence
    assert "1 to 2 fury" in question.consequence
    assert "Fury" in question.description
    table.do("use shrug for 1")
    table.do("no")
    assert (table["Ada"].hp, get_pools(table)["fury"]) == (27, [4])


def test_order_given_during_a_question_answers_it_with_the_least_amount():
    table = start_duel()
    table.do("end")
    table.do("attack ada", 5)
    table.do("Ada: order parry always")
    assert (table.view.questions, table["Ada"].hp, get_pools(table)["grace"]) == ([], 26, 11)


def test_many_reactions_are_offered_afterwards_and_amend_the_hit():
    table = start_duel("{}")
    table.do("set Ada fury 2 4")
    table.do("end")
    table.do("attack ada", 5)
    assert (table.view.questions, table["Ada"].hp) == ([], 25)
    assert "'Ada: Parry for N'" in fracas.post(table.table, preview=True)
    table.table.do("Ada: parry for 4")
    assert (table["Ada"].hp, get_pools(table)) == (29, {"fury": [2, 4], "grace": 8})


@pytest.mark.parametrize("mode", ["faces", "totals"])
def test_real_dice_are_banked(mode):
    table = start_duel("{dice: rolled, reactions: never}")
    table.do(f"dice Ada {mode}")
    table.do("use rage")
    table.do("3 1")
    assert (table.view.questions, get_pools(table)["fury"]) == ([], [1, 3])


@pytest.mark.parametrize(("mode", "roll", "reroll"), [("faces", 2, 18), ("totals", 6, 22)])
def test_real_dice_are_asked_for_a_reroll(mode, roll, reroll):
    ada = "name: Ada, attacks: {name: Axe, bonus: 4, damage: 3}, "
    ada += "abilities: {name: Luck, when: attack roll, if: miss, optional: true, reroll: new}"
    table = create_scripted_table("passes", [ada], ["name: Orc, hp: 50, ac: 15"], 15, 5)
    table.do(f"dice Ada {mode}")
    table.do("attack orc")
    table.do(str(roll))
    assert table.view.questions[0].cause.endswith("Axe on Orc, 2 on the d20, a miss")
    table.do("luck")
    table.do(str(reroll))
    assert table["Orc"].hp < 50


@pytest.mark.parametrize(("event", "damage"), [("bloodied", 25), ("last stand", 50)])
def test_note_of_a_trigger_is_told_only_to_the_gm(event, damage):
    fields = f"last_stand: 10, abilities: {{name: Phase, when: {event}, note: the roof falls}}"
    table = start_duel(monster_fields=fields)
    assert "the roof falls" in table.do(f"damage orc {damage}")
    assert not any("roof" in event.text for event in table.table.log("Ada"))


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
def test_random_commands_preserve_invariants(game_id, tmp_path):
    assert len(check_random_play(load_encounter(game_id), 0, tmp_path / "random.fight")) >= 5


def test_reaction_to_the_rolls_of_allies_is_offered_afterwards():
    bard = "name: Bo, player: Sam, abilities: {name: Cheer, when: attack roll, who: ally, "
    bard += "uses: 1, optional: true, set_die: 4}"
    heroes = [f"name: Ada, {AXE}", bard]
    table = create_scripted_table(
        "nimble", heroes, ["name: Orc, hp: 50"], 20, 20, extra_yaml="table: {}"
    )
    table.do("attack orc", 1)
    assert (table.view.questions, table["Orc"].hp) == ([], 50)
    table.table.do("cheer", player="Sam")
    assert table["Orc"].hp == 46


def test_dice_of_an_interrupted_roll_stay_on_its_log_line():
    ada = f"name: Ada, {AXE}, pools: {{name: luck, max: 1}}, abilities: "
    ada += "{name: Nudge, when: attack roll, spend: luck, optional: false, set_die: 5}"
    table = create_scripted_table("nimble", [ada], ["name: Orc, hp: 50"], 20)
    lines = table.do("attack orc", 2).splitlines()
    assert lines[0] == "Ada's luck: 0"
    assert any(line.startswith("Ada hits Orc with Axe for 5 (1d6 [2]") for line in lines)


def test_damaging_step_does_not_repeat_the_log_line_of_its_parent():
    ada = "name: Ada, abilities: {name: Hex, condition: prone, do: {damage: 3}}"
    table = create_scripted_table("nimble", [ada], ["name: Orc, hp: 50"], 20)
    assert table.do("use hex on orc").count("uses Hex") == 1
