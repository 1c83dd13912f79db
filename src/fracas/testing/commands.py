"""Generates random inputs for any game from the parameters of its verbs."""

from dataclasses import replace
from random import Random
from typing import Any

from fracas.commands.action import ANSWER_VERB, Action
from fracas.commands.command import Command, Verb
from fracas.commands.compound_parameters import NestedActionParameter
from fracas.commands.parameters import Parameter, ParameterOption
from fracas.engine.fight import Fight
from fracas.errors import Refusal
from fracas.live.commands.parser import create_command, get_game_verbs
from fracas.live.execution.answers import get_question_id
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.storage.records import CHOICE_QUESTION
from fracas.live.table import Table

# Weighted so that fights make progress and end.
FREQUENT_VERBS = ("attack",) * 5 + ("use",) * 4 + ("end",) * 4
FREQUENT_MAP_VERBS = ("move",) * 3 + ("approach",) * 4
SAMPLE_ROLLS = ("2 3", "hit 9, damage 4")


def generate_random_command(random: Random, table: Table) -> str:
    return generate_random_input(random, table)[1]


def generate_random_input(random: Random, table: Table) -> tuple[Action, str]:
    """Return a plausible input for the GM, both as an action and as text. It may be refused."""
    step = table.read_last_step()
    live_fight = LiveFight(table.encounter, step.state)
    fight = live_fight.fight
    questions = step.questions or step.pending["offers"]
    if questions and random.random() < (0.8 if step.questions else 0.3):
        question = random.choice(questions)
        values = ["2", "3", "12"] if question["kind"] != CHOICE_QUESTION else []
        answer = random.choice(question["options"] + values)
        arguments = {
            "questions": [get_question_id(step, question, table.ids)],
            "value" if answer in values else "option": answer,
        }
        return Action(
            ANSWER_VERB, None, arguments
        ), f"{fight.fighters[question['who']].name}: {answer}"
    verb = choose_verb(random, get_game_verbs(table.encounter.game), fight)
    actor = random.choice((random.random() < 0.9 and fight.rules.acting()) or list(fight.fighters))
    command = create_command(verb, actor, live_fight, Participant(), table.ids)
    arguments, text = sample_verb_arguments(random, command)
    rolled = (
        random.choice(SAMPLE_ROLLS) if verb.keyword == "attack" and random.random() < 0.08 else ""
    )
    is_forced = random.random() < 0.04
    action = Action(verb.name, table.ids.get_combatant_id(actor), arguments, is_forced, rolled)
    return action, f"{'force ' * is_forced}{actor.name}: {text}{rolled and ' rolled '}{rolled}"


def choose_verb(random: Random, verbs: dict[str, Verb], fight: Fight) -> Verb:
    frequent_verbs = FREQUENT_VERBS if fight.board is None else FREQUENT_VERBS + FREQUENT_MAP_VERBS
    verb = verbs[random.choice(frequent_verbs if random.random() < 0.55 else list(verbs))]
    can_end_fight = verb.keyword in ("finish", "bot") or (
        verb.keyword == "remove" and len(fight.fighters) < 4
    )
    if fight.over and random.random() < 0.2:
        return verbs[random.choice(("resume", "add", "heal"))]
    return verbs["attack"] if can_end_fight and random.random() < 0.7 else verb


def sample_verb_arguments(random: Random, command: Command) -> tuple[dict[str, Any], str]:
    """Return random JSON arguments for `command.verb`, and the text of the verb with them."""
    verb = command.verb
    arguments, clauses = {}, [verb.phrase]
    for slot in verb.parameters:
        members = [
            member for member in (slot, *verb.list_alternatives(slot)) if member.is_offered(command)
        ]
        is_expected = not slot.is_optional or (slot.is_prominent and random.random() < 0.95)
        is_required = any(
            slot.name in other.requires for other in verb.parameters if other.name in arguments
        )
        if (
            slot.replaces
            or not members
            or not (is_expected or is_required or random.random() < 0.25)
        ):
            continue
        parameter = members[0] if random.random() < 0.6 else random.choice(members)
        if option := sample_parameter_value(random, command, parameter):
            arguments[parameter.name] = option.json
            clauses.append(parameter.format_clause(option.text))
    return arguments, " ".join(clauses)


def sample_parameter_value(
    random: Random, command: Command, parameter: Parameter
) -> ParameterOption | None:
    if isinstance(parameter, NestedActionParameter):
        verb = random.choice(parameter.verbs)
        arguments, text = sample_verb_arguments(random, replace(command, verb=verb, arguments={}))
        return ParameterOption({"verb": verb.name, "arguments": arguments}, text)
    try:
        options = parameter.list_samples(command)
    except Refusal:
        return None
    # The first options are the most plausible, as enemies are for an attack.
    return options[min(random.randrange(len(options)) for _ in range(2))] if options else None
