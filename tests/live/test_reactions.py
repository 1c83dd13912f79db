"""Standing orders, step amendments, queued commands and bot turns."""

import pytest
from helpers import create_scripted_table

CLAW_ATTACK = "attacks: {name: Claw, damage: 1d8}"


def start_at_orc_turn(hero_fields="", table_yaml="table: {}"):
    heroes = [
        f"name: Ayla, hp: 20, armor: 3, {CLAW_ATTACK}, {hero_fields}",
        f"name: Bo, hp: 20, {CLAW_ATTACK}",
    ]
    table = create_scripted_table(
        "nimble",
        heroes,
        [f"name: Orc, hp: 30, actions: 2, goes_for: Ayla, {CLAW_ATTACK}"],
        20,
        20,
        extra_yaml=table_yaml,
    )
    table.do("end")
    table.do("end")
    return table


def test_retroactive_defend_amends_applied_hit():
    table = start_at_orc_turn()
    table.do("attack ayla", 7)
    assert (table.open_questions, table["Ayla"].hp) == ({}, 13)
    table.do("Ayla: defend")
    assert (table["Ayla"].hp, table["Ayla"].budget["actions"]) == (16, 2)
    assert [event.text[:13] for event in table.table.log() if "takes" in event.text] == [
        "Ayla takes 4 "
    ]
    table.table.undo()
    assert table["Ayla"].hp == 13
    assert [event.text[:13] for event in table.table.log() if "takes" in event.text] == [
        "Ayla takes 7 "
    ]
    table.do("Bo: interpose")
    assert (table["Ayla"].hp, table["Bo"].hp) == (20, 13)


def test_amendment_does_not_reroll_dice():
    table = start_at_orc_turn().table
    while not table.show().afterwards:
        table.do("force attack ayla")
    hit = next(event for event in reversed(table.log()) if "Claw" in event.text)
    assert hit in table.do("defend")


def test_next_command_closes_reaction_offer():
    table = start_at_orc_turn()
    table.do("attack ayla", 7)
    table.do("end")
    assert "nobody is asked" in table.expect_refusal("Ayla: defend")


def test_note_keeps_reaction_offer_open():
    table = start_at_orc_turn()
    table.do("attack ayla", 7)
    table.do("note ouch")
    table.do("Ayla: defend")
    assert table["Ayla"].hp == 16
    assert sum("ouch" in event.text for event in table.table.log()) == 1


def test_attack_that_ended_fight_can_be_amended():
    table = start_at_orc_turn()
    for command in ("remove bo", "set ayla hp 5", "set ayla wounds 5"):
        table.do(command)
    table.do("attack ayla", 7)
    assert table.view.over
    table.do("defend")
    assert (table.view.over, table["Ayla"].hp) == (False, 1)


def test_reactions_are_requested_for_player_hero_or_after_player_command():
    table = start_at_orc_turn("player: Kim")
    table.do("attack ayla", 7)
    assert list(table.open_questions) == ["Ayla"]
    table = start_at_orc_turn()
    table.do("note here", player="Bo")
    table.do("attack ayla", 7)
    assert list(table.open_questions) == ["Ayla", "Bo"]


@pytest.mark.parametrize(
    ("order", "expected_hp"), [("always", 16), ("never", 13), ("above 6", 16), ("above 7", 13)]
)
def test_standing_order_from_command_or_sheet_decides_reaction(order, expected_hp):
    command_table, sheet_table = (
        start_at_orc_turn(),
        start_at_orc_turn(f"reactions: {{defend: {order}}}"),
    )
    command_table.do(f"order Ayla defend {order}")
    for table in (command_table, sheet_table):
        table.do("attack ayla", 7)
        assert (table.open_questions, table["Ayla"].hp) == ({}, expected_hp)


def test_standing_order_answers_open_question():
    table = start_at_orc_turn(table_yaml="table: {reactions: ask}")
    table.do("attack ayla", 7)
    table.do("order always", player="Ayla")
    assert (table.open_questions, table["Ayla"].hp) == ({}, 16)


def test_standing_order_asks_before_interrupting_cast():
    ayla = f"name: Ayla, hp: 20, armor: 3, reactions: always, {CLAW_ATTACK}"
    ayla += ", abilities: {name: Storm, cost: 5, damage: 4d6}"
    table = create_scripted_table("nimble", [ayla], [f"name: Orc, hp: 30, {CLAW_ATTACK}"], 20)
    table.do("use storm")
    table.do("end")
    table.do("attack ayla", 7)
    assert "would break Storm" in table.view.questions[0].text


def start_at_shield_question():
    stats = f"hp: 20, str: 10, {CLAW_ATTACK}"
    heroes = [f"name: Pell, shield: true, {stats}", f"name: Moth, {stats}"]
    table = create_scripted_table(
        "macchiato", heroes, [f"name: Golem, hp: 9, {CLAW_ATTACK}", "name: Imp, hp: 9"]
    )
    table.do("Golem: attack Pell")
    table.do("end")
    table.do("Pell: attack golem", 15, 5)
    assert list(table.open_questions) == ["Pell"]
    return table


def test_other_hero_command_is_queued_during_question():
    table = start_at_shield_question()
    assert "did you mean" in table.expect_refusal("attack golm", player="Moth")
    assert "will be played" in table.do("attack golem rolled 5 4", player="Moth")
    assert table["Golem"].hp == 9
    table.do("no", player="Pell")
    assert (table["Pell"].hp, table["Golem"].hp) == (15, 5)


def test_queued_command_is_revalidated_when_dequeued():
    table = start_at_shield_question()
    table.do("attack imp", 5, 4, player="Moth")
    table.do("remove imp")
    assert "'attack imp' cannot be played now" in table.do("shield")
    assert (table["Pell"].hp, table.acting) == (20, ["Moth"])


def test_bot_plays_one_turn_or_every_turn():
    table = start_at_orc_turn(table_yaml="table: {reactions: never}")
    table.do("bot", 3, 4)
    assert (table["Ayla"].hp, table.acting) == (13, ["Ayla"])
    table.do("bot orc always")
    table.do("end")
    table.do("end", 2, 2)
    assert (table["Ayla"].hp, table.acting) == (9, ["Ayla"])
    table.do("bot orc off")
    table.do("end")
    table.do("end")
    assert table.acting == ["Orc"]


def test_bot_turn_pauses_for_player_reaction():
    table = start_at_orc_turn("player: Kim", "table: {}")
    table.do("bot orc", 7)
    table.do("defend", 1)
    assert (table["Ayla"].hp, table.acting) == (16, ["Ayla"])


def test_bots_finish_fight_and_ignore_hidden_fighters():
    monsters = [f"name: Orc, hp: 9, {CLAW_ATTACK}", "name: Lurker, hp: 1, hidden: true"]
    table = create_scripted_table(
        "nimble", [f"name: Ayla, hp: 90, {CLAW_ATTACK}"], monsters, 20
    ).table
    table.do("bot ayla, orc always")
    while table.show()["Orc"].hp:
        table.do("end")
    assert table.show()["Lurker"].hp == 1
    table.do("reveal lurker")
    table.do("end")
    assert table.show().winner == "heroes"
