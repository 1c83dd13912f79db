"""The declarations on `Verb` and `Game` apply to any keyword, as a plug-in requires."""

from dataclasses import replace

import pytest

import fracas
from fracas.commands.ability_parameters import ADVANTAGE, create_attack_parameters
from fracas.commands.command import Verb
from fracas.commands.common_verbs import (
    FREEFORM_PARAMETERS,
    WORDS,
    run_attack_command,
    run_say_command,
)
from fracas.commands.manual_results import MANUAL_RESULT
from fracas.commands.parameters import ChoiceParameter
from fracas.commands.references import TARGET, CombatantParameter, list_allies
from fracas.live.commands.forms import build_form_fields
from fracas.live.commands.parser import create_command, get_game_verbs
from fracas.live.completion import CommandCompleter
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.rules import find_game
from fracas.web.table.labels import get_verb_title

ENCOUNTER_YAML = """
    rules: nimble
    heroes: [{name: Ada, hp: 9, attacks: []}, {name: Bo, hp: 9, attacks: []}]
    monsters: {name: Orc, hp: 40}
"""
RUNE = ChoiceParameter(
    "rune",
    keyword="using",
    label="Which rune",
    choices=lambda command: ["Ur", f"{command.actor.name}'s mark"],
    allows_custom=True,
)


def start_fight(**game_fields):
    """Start a fight in a variant of Nimble whose `Game` has `game_fields`."""
    table = fracas.start(fracas.loads(ENCOUNTER_YAML), dice=[20, 20])
    table.encounter.game = replace(table.encounter.game, **game_fields)
    return table


def test_manual_result_is_accepted_only_by_verb_that_declares_it():
    verb = Verb("smite", "Attack", run_attack_command, (*create_attack_parameters(), ADVANTAGE))
    with pytest.raises(fracas.BadInput, match="unknown combatant 'orc for 9'"):
        start_fight(verbs=[verb]).do("smite orc for 9")
    table = start_fight(verbs=[replace(verb, parameters=(*verb.parameters, MANUAL_RESULT))])
    table.do("smite orc for 9")
    assert table.show()["Orc"].hp == 31


def test_declared_clause_may_follow_manual_result():
    commands = []
    verb = Verb("smite", "Attack", commands.append, (TARGET, RUNE, MANUAL_RESULT))
    start_fight(verbs=[verb]).do("smite orc for 9 using ur")
    (command,) = commands
    assert (command["target"].name, command["rune"], command["result"].damage) == ("Orc", "Ur", 9)


@pytest.mark.parametrize(("has_free_text", "expected"), [(True, "I rolled 20"), (False, "I")])
def test_free_text_has_no_rolled_clause(has_free_text, expected):
    verb = Verb("boast", "Speak", run_say_command, (WORDS,), has_free_text=has_free_text)
    assert start_fight(verbs=[verb]).do("boast I rolled 20")[0].text == f'Ada says: "{expected}"'


def test_verb_is_listed_as_option_for_its_declared_action():
    improvise = get_game_verbs(find_game("nimble"))["improvise"]
    table = start_fight(
        verbs=[Verb("tinker", "", improvise.handler, FREEFORM_PARAMETERS, action_id="improvise")]
    )
    assert "Ada: tinker WORDS (1 action)" in map(str, table.options())


def test_declared_title_and_completions_are_used():
    verb = Verb("etch", "", run_say_command, (RUNE,), title="Etch a rune")
    table = start_fight(verbs=[verb])
    assert get_verb_title("etch", get_game_verbs(table.encounter.game)) == "Etch a rune"
    completions = CommandCompleter(table, player=None).list_completions("etch using u")
    assert [completion.text for completion in completions] == ["Ur"]


def test_parameters_determine_usage_line_and_form_fields():
    squire = CombatantParameter(
        "squire", keyword="on", placeholder="SQUIRE", list_candidates=list_allies, is_optional=True
    )
    verb = Verb("etch", "", run_say_command, (RUNE, squire))
    assert verb.usage == "etch using RUNE [on SQUIRE]"
    table = start_fight(verbs=[verb])
    live_fight = LiveFight(table.encounter, table.read_last_step().state)
    command = create_command(
        verb, live_fight.fight.fighters[0], live_fight, Participant(), table.ids
    )
    assert [
        (field.path, field.control, field.label, [option.text for option in field.options])
        for field in build_form_fields(command, verb.parameters, {})
    ] == [
        ("rune", "custom", "Which rune", ["Ur", "Ada's mark"]),
        ("squire", "select", "Who", ["Bo"]),
    ]


def test_tied_fighters_are_asked_for_roll_off_simultaneously():
    heroes = "[{name: A, dex: 10}, {name: B, dex: 10}]"
    monsters = "{name: Orc, initiative: -20}"
    text = f"{{rules: passes, table: {{dice: faces}}, heroes: {heroes}, monsters: {monsters}}}"
    table = fracas.start(fracas.loads(text), seed=1)
    table.do("A: 12")
    table.do("B: 12")
    prompts = [question.text.partition(":")[0] for question in table.show().questions]
    assert prompts == ["A rolls roll-off", "B rolls roll-off"]
