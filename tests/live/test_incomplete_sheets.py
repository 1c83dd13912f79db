"""Heroes with incomplete sheets: manual attack results, improvised actions and missing stats."""

import pytest
from helpers import create_scripted_table

import fracas
from fracas.rules import list_built_in_game_ids

ASK_REACTIONS_YAML = "table: {reactions: ask}"


def start_duel(rules, monster_fields, *dice, hero_fields="name: Ada"):
    return create_scripted_table(
        rules, [hero_fields], [f"name: Orc, hp: 40, {monster_fields}"], *dice
    )


@pytest.mark.parametrize(
    ("monster_fields", "result_text", "expected_damage"),
    [
        ("", "for 9", 9),
        ("armor: medium", "for 6+3", 6),
        ("armor: heavy", "for 6+3", 3),
        ("armor: heavy", "crit for 9", 9),
        ("resist: fire", "with Torch for 9 fire", 5),
        ("", "miss", 0),
    ],
)
def test_manual_attack_spends_action_and_applies_defenses(
    monster_fields, result_text, expected_damage
):
    table = start_duel("nimble", monster_fields, 20)
    table.do(f"Ada: attack orc {result_text}")
    assert (40 - table["Orc"].hp, table["Ada"].budget["actions"]) == (expected_damage, 2)


def test_manual_attack_uses_sheet_weapon_modifier_and_riders():
    ada = "name: Ada, attacks: {name: Flail, damage: 1d8+3, condition: dazed}"
    table = start_duel("nimble", "armor: medium", 20, hero_fields=ada)
    table.do("attack orc for 9")
    assert (table["Orc"].hp, table["Orc"].conditions) == (34, ["dazed", "hampered"])


@pytest.mark.parametrize("result_text", ["for", "for nine", "crit", "miss for 3", "for 3 fier", ""])
def test_incomplete_manual_result_is_rejected(result_text):
    assert start_duel("nimble", "", 20).expect_refusal(f"attack orc {result_text}")


def test_manual_actions_spend_game_specific_budget():
    table = start_duel("passes", "", 15, 5)
    table.do("attack orc for 4")
    assert "no action left" in table.expect_refusal("attack orc for 4")
    table.do("offhand orc for 2")
    assert "no bonus action" in table.expect_refusal("spend bonus action")
    table = start_duel("flarefall", "")
    table.do("attack orc for 11 spending 4")
    table.do("spend 5 AP on a jump")
    assert (table["Orc"].hp, table["Ada"].budget["ap"]) == (38, 1)
    table = start_duel("dicemob", "", 6, 6, 1, 1)
    table.do("spend move to climb")
    assert table["Ada"].budget["move"] == 0


def test_macchiato_manual_miss_applies_declared_damage():
    table = start_duel("macchiato", "", hero_fields="name: Ada, hp: 20")
    table.do("Orc: attack Ada for 6")
    table.do("Ada: attack orc miss")
    assert (table["Ada"].hp, table["Orc"].hp) == (14, 40)


def test_improvised_action_pays_cost_and_rolls():
    table = start_duel("nimble", "", 20, hero_fields="name: Ada, mana: 3, str: 2")
    assert "success" in table.do("spend 2 on toppling the shelf check str dc 12", 10)
    assert "rolls 7" in table.do("spend 2 mana roll 2d6", 3, 4)
    assert (table["Ada"].budget["actions"], table["Ada"].budget["mana"]) == (1, 1)


def test_missing_stat_is_requested_once(tmp_path):
    text = "{rules: passes, heroes: Ada, monsters: {name: Orc, attacks: {name: Axe, damage: 4}}}"
    table = fracas.start(fracas.loads(text), tmp_path / "f")
    assert "no initiative" in table.show().questions[0].text
    with pytest.raises(fracas.BadInput, match="not an integer"):
        table.do("2x")
    table.do("+3", [2, 19])
    table.do("attack ada", [13])
    table.do("14")
    table = fracas.resume(tmp_path / "f")
    table.do("force attack ada", [14])
    table.do("end")
    table.do("end", [10, 12])
    view = table.show()
    assert (view.questions, view.acting, view["Ada"].budget["damage_taken"]) == ([], ["Ada"], 4)


def test_missing_stat_can_amend_command_with_queued_faces():
    table = create_scripted_table(
        "nimble", ["name: Ada"], ["name: Orc"], 8, extra_yaml=ASK_REACTIONS_YAML
    )
    assert (table.open_questions, table["Ada"].budget["actions"]) == ({}, 1)
    table.do("Ada: +2")
    assert table["Ada"].budget["actions"] == 2


def test_armor_is_requested_only_when_used():
    orc = "name: Orc, attacks: {name: Claw, damage: 1d8}"
    table = create_scripted_table(
        "nimble", ["name: Ada, hp: 20"], [orc], 20, extra_yaml=ASK_REACTIONS_YAML
    )
    table.do("end")
    table.do("attack ada", 7)
    table.do("defend")
    table.do("5")
    assert table["Ada"].hp == 18


def test_hp_can_be_set_during_fight():
    table = start_duel("nimble", "", 20)
    table.do("damage ada 5")
    table.do("heal ada 2")
    assert (table["Ada"].hp, table["Ada"].budget["damage_taken"]) == (None, 3)
    table.do("set Ada hp 12")
    table.do("damage ada 5")
    assert (table["Ada"].hp, table["Ada"].max_hp) == (7, 12)


@pytest.mark.parametrize("rules", list_built_in_game_ids())
def test_name_only_heroes_complete_fight(rules):
    monsters = "{name: Orc, count: 2, hp: 24, attacks: {name: Club, damage: 1d4}}"
    table = fracas.start(
        fracas.loads(f"{{rules: {rules}, heroes: [Ada, Bo], monsters: {monsters}}}"), seed=1
    )
    for _ in range(400):
        view = table.show()
        if view.over:
            break
        if view.questions:
            table.do(f"{view.questions[0].who}: {view.questions[0].options[-1]}")
            continue
        name = view.acting[0]
        orc = next(
            combatant.name
            for combatant in view.combatants
            if combatant.side == "monsters" and combatant.hp
        )
        if not any(option.command.startswith("attack") for option in table.options(name=name)):
            table.do(f"{name}: end")
        elif view[name].side == "monsters":
            table.do(f"{name}: attack Ada")
        else:
            table.do(f"{name}: attack {orc} for 5")
    assert (view.winner, view["Ada"].hp) == ("heroes", None)
    assert any("Orc 1" in event.text and "Club" in event.text for event in table.log())


def test_added_heroes_are_asked_for_missing_stats():
    table = create_scripted_table(
        "nimble", ["name: Ada, dex: 0"], ["name: Orc"], 20, extra_yaml=ASK_REACTIONS_YAML
    )
    table.do("add 2 hero Scout")
    assert list(table.open_questions) == ["Scout 1"]
    table.do("+1", 10)
    assert list(table.open_questions) == ["Scout 2"]


def test_unknown_cost_is_rejected():
    assert "did you mean 'move'" in start_duel("dicemob", "", 6, 6, 1, 1).expect_refusal(
        "force spend 1 mvoe"
    )
