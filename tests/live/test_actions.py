"""Typed actions: ids, validation, answers, and the verbs whose arguments text used to lose."""

import shutil
from functools import reduce

import pytest
from helpers import REPOSITORY_ROOT, create_scripted_table

import fracas
from fracas.commands.action import Action
from fracas.errors import StaleCommandError
from fracas.live.completion import CommandCompleter
from fracas.live.views.prompts import list_queued_actor_ids

FAULTS_DIRECTORY = REPOSITORY_ROOT / "tests/data/faults"
NIMBLE_YAML = """
rules: nimble
heroes:
  - {name: Ada, hp: 40, armor: 2, attacks: [{name: Axe, damage: 1d6}]}
  - {name: Bo, hp: 40, attacks: [{name: Bow, damage: 1d6}]}
monsters:
  - {name: Thief, count: 3, hp: 9, attacks: [{name: Hook, damage: 1d8}]}
  - {name: Zed, hp: 9, hidden: yes}
"""
MACCHIATO_YAML = """
rules: macchiato
heroes:
  - {name: Ada, player: Ann, hd: 2, hp: 12, str: 13, wis: 15, int: 3, casts_with: wis,
     attacks: [{name: Axe, damage: d6}], abilities: [{name: Bolt, spell: yes, damage: d6}]}
  - {name: Bo, player: Ben, hd: 2, hp: 12, str: 13, attacks: [{name: Club, damage: d6}]}
monsters: [{name: Orc, hd: 2, hp: 30, attacks: [{name: Spear, damage: d6}]}]
"""


def start_nimble_fight():
    return fracas.start(fracas.loads(NIMBLE_YAML), seed=1, dice=[20, 20])


def start_macchiato_fight(*commands, settings=""):
    table = fracas.start(fracas.loads(MACCHIATO_YAML + settings), seed=1)
    for command in commands:
        table.do(command)
    return table


def get_combatant_id(table, name):
    return table.list_ids().combatants[name]


def get_log_text(table, player=None):
    return "\n".join(map(str, table.log(player)))


def capture_action_refusal(table, action, **options):
    step = table.read_last_step()
    with pytest.raises(fracas.Refusal) as refusal:
        table.perform(action, **options)
    assert table.read_last_step() == step
    return refusal.value


def test_id_is_stable_across_rename_reveal_and_undo():
    table = start_nimble_fight()
    expected = get_combatant_id(table, "Zed")
    assert expected not in table.list_ids("Ada").combatants.values()
    table.do("rename Zed to Yan")
    table.do("reveal Yan")
    assert table.list_ids("Ada").combatants["Yan"] == expected
    table.undo()
    table.undo()
    assert get_combatant_id(table, "Zed") == expected


def test_ids_differ_between_seeds():
    tables = [fracas.start(fracas.loads(NIMBLE_YAML), seed=seed) for seed in (1, 2)]
    first, second = (set(table.list_ids().combatants.values()) for table in tables)
    assert not first & second


def test_hidden_combatant_id_raises_same_error_as_unknown_id():
    table = start_nimble_fight()
    messages = {
        str(
            capture_action_refusal(
                table, Action("attack", None, {"targets": [target]}), player="Ada"
            )
        )
        for target in (get_combatant_id(table, "Zed"), "c000000000000")
    }
    assert messages == {"that combatant is not in the fight"}


def test_player_cannot_act_for_others_or_as_the_gm():
    table = start_nimble_fight()
    bo = get_combatant_id(table, "Bo")
    actions_by_field = {
        "actor": Action("end", bo),
        "forced": Action("end", forced=True),
        "verb": Action("conceal", None, {"targets": [bo]}),
        "targets": Action("dice", None, {"targets": [bo], "mode": "faces"}),
    }
    for field, action in actions_by_field.items():
        refusal = capture_action_refusal(table, action, player="Ada")
        assert (type(refusal), refusal.field) == (fracas.AgainstTheRules, field)


@pytest.mark.parametrize(
    ("verb", "arguments", "expected_field"),
    [
        ("damage", {}, "amount"),
        ("damage", {"amount": -3}, "amount"),
        ("damage", {"amount": "2-5"}, "amount"),
        ("damage", {"amount": 3, "colour": "red"}, "colour"),
        ("condition", {"condition": "pron"}, "condition"),
        (
            "condition",
            {"condition": "prone", "duration": "2 rounds", "stat": "str", "dc": 9},
            "stat",
        ),
        ("condition", {"condition": "prone", "stat": "str"}, "dc"),
        ("attack", {"result": {"outcome": "miss", "damage": 4}}, "result.damage"),
        ("attack", {"result": {"outcome": "crit"}}, "result.damage"),
        ("attack", {"weapon": {"custom": "Chair"}}, "weapon"),
        ("attack", {"variant": "thrown"}, "variant"),
        ("grant", {"boon": "+2", "rolls": "jumping"}, "rolls"),
        ("set", {"field": "hp", "value": "lots"}, "value"),
    ],
)
def test_invalid_argument_is_refused_by_field(verb, arguments, expected_field):
    table = start_nimble_fight()
    refusal = capture_action_refusal(
        table, Action(verb, None, arguments | {"targets": [get_combatant_id(table, "Thief 1")]})
    )
    assert (refusal.field, refusal.can_force) == (expected_field, False)
    assert "say" not in str(refusal)


@pytest.mark.parametrize(
    ("create_value", "expected_message"),
    [
        (lambda valid_id: [valid_id] * 2001, "at most 2000 items"),
        (lambda _: reduce(lambda inner, _: [inner], range(5000), []), "at most 8 levels"),
        (lambda _: [10**5000], "at most 64 bits"),
        (lambda valid_id: (valid_id,), "JSON data, got a tuple"),
    ],
    ids=["long", "deep", "integer", "tuple"],
)
def test_oversized_or_non_json_value_is_refused_by_field(create_value, expected_message):
    table = start_nimble_fight()
    value = create_value(get_combatant_id(table, "Ada"))
    actions_by_field = {
        "targets": Action("heal", None, {"targets": value, "amount": 1}),
        "actor": Action("save", value, {"stat": "str"}),
        "verb": {"verb": value},
    }
    for field, action in actions_by_field.items():
        refusal = capture_action_refusal(table, action)
        assert (refusal.field, expected_message in str(refusal)) == (field, True)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"dice": 15}, "dice must be a list"),
        ({"dice": None}, "dice must be a list"),
        ({"dice": [10**5000]}, "at most 64 bits"),
        ({"player": 5}, "player must be a name"),
    ],
)
def test_invalid_dice_or_player_is_refused(options, expected_message):
    assert expected_message in str(
        capture_action_refusal(start_nimble_fight(), Action("end"), **options)
    )


def test_only_a_waivable_rule_can_be_forced():
    table = start_nimble_fight()
    thief = get_combatant_id(table, "Thief 1")
    assert capture_action_refusal(
        table, Action("attack", thief, {"targets": [get_combatant_id(table, "Ada")]})
    ).can_force
    assert not capture_action_refusal(table, Action("end", thief)).can_force


def test_step_stores_the_action_and_displays_it_as_text():
    table = start_nimble_fight()
    action = Action(
        "damage", None, {"targets": [get_combatant_id(table, "Thief 2")], "amount": "5+3"}
    )
    table.perform(action.to_json())
    assert table.show()["Thief 2"].hp == 1
    assert table.read_last_step().action == action.to_json()
    assert table.undo() == "damage Thief 2 8"


def test_text_amount_may_be_a_sum():
    table = start_nimble_fight()
    table.do("damage Thief 2 5+3")
    assert table.show()["Thief 2"].hp == 1


@pytest.mark.parametrize(
    "name", ["Man at arms", "Guard with torch", "Hidden horror", "Rat, giant", "Dark side cultist"]
)
def test_added_creature_keeps_a_name_with_keywords(name):
    table = start_nimble_fight()
    table.perform(Action("add", None, {"creature": name, "hp": "9"}))
    table.do(f"damage {name} 2")
    creature = table.show()[name]
    assert (creature.hp, creature.side, creature.hidden) == (7, "monsters", False)


def test_condition_with_only_a_save_ends_by_that_save():
    table = start_nimble_fight()
    arguments = {"condition": {"custom": "marked for death"}, "stat": "str", "dc": 12}
    table.perform(
        Action("condition", None, arguments | {"targets": [get_combatant_id(table, "Ada")]})
    )
    assert table.show()["Ada"].conditions == ["marked for death"]
    table.do("Ada: end", dice=[19])
    assert table.show()["Ada"].conditions == []


@pytest.mark.parametrize("name", ["marked for death", "cut off from help, with no rope"])
@pytest.mark.parametrize("quotes", ['""', "“”", "''"])
def test_quoted_condition_may_contain_keywords(name, quotes):
    table = start_nimble_fight()
    table.do(f"condition Ada {quotes[0]}{name}{quotes[1]} from Bo for 2 rounds")
    assert table.show()["Ada"].conditions == [name]
    assert table.read_last_step().action["arguments"]["duration"] == "2 rounds"


def test_condition_text_with_only_a_save_ends_by_that_save():
    table = start_nimble_fight()
    table.do("condition Ada blinded with str dc 13")
    table.do("Ada: end", dice=[13])
    assert table.show()["Ada"].conditions == []


@pytest.mark.parametrize(
    ("clauses", "expected_message"),
    [
        ("for 2 rounds with str dc 12", "by a save or after a duration, not both"),
        ("with str", "needs a stat and a dc"),
        ("dc 12", "needs a stat and a dc"),
    ],
)
def test_condition_text_with_an_unusable_save_is_refused(clauses, expected_message):
    with pytest.raises(fracas.BadInput, match=expected_message):
        start_nimble_fight().do(f"condition Ada blinded {clauses}")


def test_manual_result_without_damage_is_a_miss():
    table = start_nimble_fight()
    table.perform(
        Action("attack", None, {"targets": [get_combatant_id(table, "Thief 1")], "result": {}})
    )
    assert table.read_last_step().rolled_dice == []
    assert table.read_last_step().command == "attack Thief 1 miss"
    assert table.show()["Thief 1"].hp == 9


def start_fight_with_three_hits_on_ada():
    table = start_nimble_fight()
    for command in ("remove Zed", "Ada: end", "remove Bo"):
        table.do(command)
    table.do("bot", dice=[3, 7, 5])
    return table


@pytest.mark.parametrize("index", range(3))
def test_reaction_offer_identifies_and_amends_its_hit(index):
    table = start_fight_with_three_hits_on_ada()
    offers = table.list_ids().questions
    assert [offer.hit_text for offer in offers] == [
        f"Thief {number} hits Ada with Hook for {damage}"
        for number, damage in enumerate((3, 7, 5), start=1)
    ]
    events = [str(event) for event in table.perform(offers[index].answers[0].action)]
    defend_index = next(i for i, text in enumerate(events) if "Defend" in text or "defend" in text)
    assert events[defend_index - 1].startswith(f"Thief {index + 1} hits Ada")
    assert table.show()["Ada"].hp == 40 - 15 + 2


def test_answer_to_a_closed_question_is_stale():
    table = start_fight_with_three_hits_on_ada()
    defend = table.list_ids().questions[0].answers[0].action
    table.do("damage Ada 1")
    assert isinstance(capture_action_refusal(table, defend), StaleCommandError)


def test_single_bot_turn_plays_one_group_member_without_announcement():
    table = start_nimble_fight()
    table.do("Ada: end")
    table.do("Bo: end")
    table.perform(Action("bot", None, {"targets": [get_combatant_id(table, "Thief 2")]}), dice=[4])
    log_text = get_log_text(table)
    assert (log_text.count(" hits "), "Thief 2 hits" in log_text) == (1, True)
    assert "handed to the bots" not in log_text


def test_question_about_missing_armor_class_has_hit_and_miss_answers():
    hero = "name: Ada, hp: 9, initiative: 30, attacks: [{name: Axe, bonus: 3, damage: 1d6}]"
    table = create_scripted_table("passes", [hero], ["name: Orc, hp: 9"], 5, 5).table
    table.do("attack Orc", dice=[10])
    (prompt,) = table.list_ids().questions
    assert [answer.label for answer in prompt.answers] == ["Hit", "Miss"]
    table.perform(prompt.answers[0].action, dice=[4])
    assert table.show()["Orc"].hp == 9 - (4 + 3)


def test_paused_text_command_in_legacy_save_resumes_with_its_dice(tmp_path):
    path = shutil.copy(FAULTS_DIRECTORY / "paused-bot-turn.fight", tmp_path)
    table = fracas.resume(path)
    event_texts = [
        str(event) for event in table.perform(table.list_ids().questions[0].answers[0].action)
    ]
    assert not any("starts again" in text or " hits " in text for text in event_texts)
    assert (table.show()["Ada"].hp, table.show()["Grum"].hp) == (10, 30)


def test_several_actors_roll_one_save_each():
    table = start_nimble_fight()
    events = table.do("Ada, Bo: save str dc 14", dice=[15, 3])
    assert [str(event).split()[0] for event in events] == ["Ada's", "Bo's"]
    with pytest.raises(fracas.BadInput, match="'end' takes one actor, got 2"):
        table.do("Ada and Bo: end")


def start_fight_with_abilities(abilities):
    return create_scripted_table(
        "nimble", [f"name: Corvin, hp: 9, abilities: [{abilities}]"], ["name: Orc, hp: 9"], 20
    ).table


def test_set_restores_uses_of_an_ability():
    table = start_fight_with_abilities("{name: Second Wind, heal: 1, uses: 2, cost: 0}")
    for command in ("set Corvin uses 0", "set Corvin second wind uses 1", "use second wind"):
        table.do(command)
    with pytest.raises(fracas.AgainstTheRules, match="no uses left"):
        table.do("use second wind")
    table.do("set Corvin uses 2")
    table.do("use second wind")
    with pytest.raises(fracas.BadInput, match="from 0 to 2"):
        table.do("set Corvin uses 3")


def test_group_keyword_precedes_prefix_of_a_reaction():
    table = start_fight_with_abilities("{name: All Day, heal: 1, when: turn start}")
    assert str(table.do("order all ask")[0]) == "Corvin's order for every reaction is now: ask"
    assert str(table.do("order all day never")[0]) == "Corvin's order for all day is now: never"


def test_readied_dash_doubles_movement_on_release():
    table = fracas.start(fracas.load(FAULTS_DIRECTORY / "ready-dash.yaml"), seed=1, dice=[10, 1])
    for command in ("ready dash when x moves", "W: end", "X: move S1", "W: release", "W: move M1"):
        table.do(command)
    assert table.show()["W"].at == "M1"


@pytest.mark.parametrize(
    ("rules", "command"),
    [
        ("dicemob", "Ada: defer attack Orc when Zed attacks"),
        ("dicemob", "Ada: defer attack Orc when ze attacks"),
        ("passes", "Ada: ready attack Orc when zed comes near"),
    ],
)
def test_trigger_does_not_name_a_hidden_creature(rules, command):
    hero = "{name: Ada, hp: 9, initiative: 40, attacks: [{name: Axe, damage: 1d6}]}"
    monsters = "[{name: Orc, hp: 9}, {name: Zed, hp: 9, hidden: yes}]"
    sheets = f"heroes: [{hero}], monsters: {monsters}"
    text = f"{{rules: {rules}, table: {{missing_stats: usual}}, {sheets}}}"
    table = fracas.start(fracas.loads(text), seed=1)
    table.do("jump Ada")
    table.do(f"force {command}")
    public_text = get_log_text(table, "Ada") + str(table.show("Ada"))
    assert "someone unseen" in public_text
    assert "ze" not in public_text.casefold().replace("size", "")
    assert command.partition(" when ")[2] in get_log_text(table)


def test_hero_can_cast_ad_hoc_spell():
    table = start_macchiato_fight("declare nothing", "next")
    with pytest.raises(fracas.BadInput, match="did you mean 'Bolt'"):
        table.do("Ada: cast bolr")
    table.do("Ada: cast wall of bones", dice=[14])
    assert table.show()["Ada"].hp == 9
    assert "Ada uses wall of bones" in get_log_text(table).replace("casts", "uses")


def test_advantage_on_a_declaration_applies_to_the_heros_roll():
    table = start_macchiato_fight("Orc: attack Ada with advantage")
    if table.show().acting == ["Orc"]:
        table.do("next")
    # With disadvantage Ada keeps the 18, fails, and takes the 4.
    table.do("Ada: attack Orc", dice=[2, 18, 4])
    assert (table.show()["Ada"].hp, table.show()["Orc"].hp) == (8, 30)


@pytest.mark.parametrize(
    ("answer", "expected_text"), [("yes", "Bo gangs up"), ("no", "Bo does not gang up")]
)
def test_alongside_clause_prompts_player_of_ally(answer, expected_text):
    table = start_macchiato_fight("declare nothing", "next")
    table.do("attack Orc alongside Bo", player="Ann")
    (prompt,) = table.list_ids("Ben").questions
    assert (
        capture_action_refusal(table, prompt.answers[0].action, player="Ann").field == "questions"
    )
    table.do(answer, player="Ben")
    assert expected_text in get_log_text(table)


def test_queued_command_is_shown_only_to_its_author():
    table = start_macchiato_fight("declare nothing", "next", settings="table: {dice: faces}")
    table.do("attack Orc", player="Ann")
    table.do("check str MY PLAN", player="Ben")
    step = table.read_last_step()
    assert list_queued_actor_ids(step, table.restore_fight(step), table.ids) == [
        get_combatant_id(table, "Bo")
    ]
    assert "'check str MY PLAN' will be played" in get_log_text(table, "Ben")
    assert "MY PLAN" not in get_log_text(table, "Ann") + str(
        fracas.post(table, "text", preview=True)
    )


@pytest.mark.parametrize(
    ("rules", "expected_commands"),
    [("flarefall", {"lucky shot", "interact"}), ("passes", {"object WORDS"})],
)
def test_options_include_actions_whose_names_differ_from_their_verbs(rules, expected_commands):
    text = f"{{rules: {rules}, table: {{missing_stats: usual}}, heroes: Ada, monsters: Orc}}"
    table = fracas.start(fracas.loads(text), seed=1)
    table.do("jump Ada")
    assert expected_commands <= {option.command for option in table.options()}


def test_hold_command_autocompletes_item_names():
    hero = "{name: Ada, items: [Torch], attacks: [{name: Teeth, damage: 1d4, hands: 0}]}"
    text = f"{{rules: flarefall, table: {{missing_stats: usual}}, heroes: [{hero}], monsters: Orc}}"
    completer = CommandCompleter(fracas.start(fracas.loads(text), seed=1), player=None)
    assert [completion.text for completion in completer.list_completions("Ada: hold t")] == [
        "Torch"
    ]


def test_unused_roll_is_logged_before_the_next_turn():
    table = start_macchiato_fight("declare nothing", "next", "Bo: end")
    events = table.do("Ada: check str rolled 2 3")
    index = next(index for index, event in enumerate(events) if "not needed" in event.text)
    assert (events[index - 1].is_heading, events[index + 1].is_heading) == (False, True)
