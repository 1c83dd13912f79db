"""The table language, questions, undo and player views."""

import json

import pytest
from helpers import EXAMPLES_DIRECTORY

import fracas
from fracas.testing.scripted import Scripted

ENCOUNTER_YAML = """
    rules: nimble
    heroes:
      - {name: Ayla, player: Kim, hp: 20, armor: 3, attacks: {name: Sword, damage: 1d8}}
      - {name: "Bo: the Bold", player: Lee, hp: 20, armor: 2, attacks: {name: Axe, damage: 1d8}}
    monsters:
      - {name: Goblin, count: 12, hp: 17, attacks: {name: Shiv, damage: 1d6}}
      - {name: Will with the Wisp, hp: 9}
      - {name: Lurker, hidden: true, hp: 33, attacks: {name: Claw, damage: 1d6}}
"""


@pytest.fixture
def table():
    return Scripted(ENCOUNTER_YAML, 20, 20)


@pytest.fixture
def paused_table(table):
    table.do("end")
    table.do("end")
    table.do("Goblin 1: attack Ayla", 5)
    return table


@pytest.mark.parametrize(
    ("command", "target"),
    [
        ("attack Goblin 1", "Goblin 1"),
        ("  AYLA :ATT  gob 1 WITH sw ", "Goblin 1"),
        ("attack goblin 12", "Goblin 12"),
        ("attack will with the wisp with sword", "Will with the Wisp"),
        ("attack wisp", "Will with the Wisp"),
        ("Bo: the Bold: attack wisp", "Will with the Wisp"),
        ("bo: attack wisp", "Will with the Wisp"),
    ],
)
def test_abbreviated_names_and_verbs_are_resolved(table, command, target):
    table.do(command, 4)
    assert [
        combatant.name for combatant in table.view.combatants if combatant.hp < combatant.max_hp
    ] == [target]


@pytest.mark.parametrize(
    ("command", "error_class", "expected"),
    [
        ("attack gob", fracas.Ambiguous, "Goblin 1 or Goblin 2"),
        ("atack wisp", fracas.BadInput, "did you mean 'attack'?"),
        ("attack Lurkr", fracas.BadInput, "did you mean 'Lurker'?"),
        ("", fracas.BadInput, "name the command"),
        ("end now", fracas.BadInput, "say: end"),
        ("damage Goblin 1", fracas.BadInput, "say: damage"),
        ("damage Ayla -3", fracas.BadInput, "out of range"),
        ("damage Ayla 3 fier", fracas.BadInput, "did you mean 'fire'?"),
        ("heal Ayla 99999999999999999999", fracas.BadInput, "not an integer"),
        ("condition Ayla pronee", fracas.BadInput, "did you mean 'prone'?"),
        ("Goblin 1: attack Ayla", fracas.AgainstTheRules, "not its turn"),
        ("move B2", fracas.BadInput, "no map"),
        ("say " + "a" * 2000, fracas.BadInput, "at most 1000 characters, got 2004"),
    ],
)
def test_invalid_command_raises_specific_refusal(table, command, error_class, expected):
    with pytest.raises(error_class) as refusal:
        table.table.do(command)
    assert expected in str(refusal.value)


def test_gm_can_force_illegal_command(table):
    assert "waives" in table.do("force Goblin 2: attack wisp", 3)
    assert table["Will with the Wisp"].hp == 6


def test_damage_heal_and_temp_apply_to_named_fighters(table):
    table.do("damage Goblin 1, Goblin 2 and Ayla 2d4 + 1", 2, 4)
    table.do("heal Goblin 2 3")
    table.do("temp Ayla 5")
    assert [table[name].hp for name in ("Goblin 1", "Goblin 2", "Ayla")] == [10, 13, 13]
    assert table["Ayla"].temp_hp == 5


def test_custom_condition_is_applied_and_cured(table):
    table.do('condition Goblin 1 "Very cross" for 2 rounds')
    assert table["Goblin 1"].durations == ["very cross until round 3"]
    table.do("cure goblin 1 very")
    assert table["Goblin 1"].conditions == []


def test_removing_actor_advances_one_turn(table):
    table.do("remove Ayla")
    assert table.acting == ["Bo: the Bold"]


def test_healing_defeated_fighter_resumes_fight():
    table = Scripted((EXAMPLES_DIRECTORY / "nimble-duel.yaml").read_text(), 20)
    table.do("damage knight 46")
    assert (table.view.over, table.view.winner, table.acting) == (True, "heroes", [])
    assert "over" in table.expect_refusal("end")
    table.do("heal knight 1")
    assert (table.view.over, table.acting) == (False, ["Ayla"])


@pytest.mark.parametrize(
    ("dice", "expected"), [((9,), "no face 9"), ((0,), "no face 0"), ((4, 2), "left over")]
)
def test_invalid_or_unused_face_is_rejected(table, dice, expected):
    assert expected in table.expect_refusal("attack wisp", *dice)


def test_hp_is_rolled_before_initiative():
    text = "{rules: passes, heroes: {name: A, hp: 1d4}, monsters: {name: B, count: 2, hp: 1d6}}"
    table = Scripted(text, 3, 5, 6, 7, 20, 9)
    assert ([combatant.hp for combatant in table.view.combatants], table.view.order) == (
        [3, 5, 6],
        ["B 1", "B 2", "A"],
    )


def test_open_question_blocks_other_commands(paused_table):
    assert "Defend" in paused_table.expect_refusal("end")
    assert "Defend" in paused_table.expect_refusal("Goblin 2: defend")


def test_single_negative_gm_answer_declines_all_questions(paused_table):
    paused_table.do("no")
    assert (paused_table.open_questions, paused_table["Ayla"].hp) == ({}, 15)


def test_players_answer_own_questions_in_any_order(paused_table):
    assert "does not run" in paused_table.expect_refusal("Ayla: defend", player="Lee")
    paused_table.do("no", player="Lee")
    assert list(paused_table.open_questions) == ["Ayla"]
    paused_table.do("def", player="Ayla")
    assert paused_table["Ayla"].hp == 18


def test_override_during_question_is_replayed_at_that_question(paused_table):
    paused_table.do("temp Ayla 1d4", 2)
    assert "Ayla" in paused_table.open_questions
    paused_table.do("no")
    assert (paused_table["Ayla"].hp, paused_table["Ayla"].temp_hp) == (17, 0)
    assert sum("hits Ayla" in event.text for event in paused_table.table.log()) == 1


def test_question_is_discarded_when_its_fighter_is_removed(paused_table):
    paused_table.do("remove bo")
    assert list(paused_table.open_questions) == ["Ayla"]


def test_undo_reverts_one_input_and_new_command_clears_redo(paused_table):
    open_questions = paused_table.open_questions
    paused_table.do("defend")
    assert paused_table.table.undo() == "defend"
    assert paused_table.open_questions == open_questions
    paused_table.do("no")
    with pytest.raises(fracas.BadInput, match="nothing to redo"):
        paused_table.table.redo()
    for _ in range(4):
        paused_table.table.undo()
    with pytest.raises(fracas.BadInput, match="nothing to undo"):
        paused_table.table.undo()


def test_undo_does_not_reroll_dice():
    table = fracas.start(fracas.loads(ENCOUNTER_YAML))
    first_events = table.do("damage Lurker 1d1000")
    table.undo()
    table.do("say let me try that again")
    assert table.do("damage Lurker 1d1000") == first_events


def test_paused_step_restarts_when_replay_diverges(paused_table):
    with paused_table.table.save_file.open_transaction(write=True) as transaction:
        step = transaction.read_step(transaction.read_head_step_number())
        step.pending["faces"] = [[12, 5]]
        transaction.append_step(step)
    events = paused_table.table.do("defend")
    assert "starts again" in events[0].text
    assert paused_table["Ayla"].budget["actions"] == 3


@pytest.mark.parametrize(
    "command", ["damage Ayla 1", "force attack wisp", "Bo: end", "reveal Ayla"]
)
def test_player_cannot_run_gm_commands(table, command):
    assert table.expect_refusal(command, player="Kim").startswith(
        ("only the GM", "Kim does not run")
    )


def collect_player_output(table):
    error_messages = [
        table.expect_refusal(command, player="Kim")
        for command in ("attack Lurkr", "attack l", "attack")
    ]
    log = [event.text for event in table.table.log("Kim")]
    return json.dumps([table.table.show("Kim").to_json(), log, error_messages])


def test_player_output_omits_hidden_fighter_and_monster_hp(table):
    table.do("damage Goblin 1 and Lurker 4")
    for _ in range(4):
        table.do("end")
    assert table.acting == ["Lurker"]
    assert table.table.show("Kim").acting == ["Will with the Wisp"]
    player_output = collect_player_output(table)
    assert not any(secret in player_output for secret in ("Lurker", "17", "13/", "33"))
    assert table.table.show("Kim")["Goblin 1"].health == "hurt"


def test_attacking_reveals_hidden_fighter(table):
    table.do("force Lurker: attack Ayla", 1)
    assert table.table.show("Kim")["Lurker"].health == "unhurt"
