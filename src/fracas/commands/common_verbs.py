"""The creature verbs common to all games. A game may replace any of them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from fracas.commands.ability_parameters import (
    ADVANTAGE,
    AMOUNT_TO_SPEND,
    USE_PARAMETERS,
    create_attack_parameters,
    split_use_arguments,
)
from fracas.commands.ability_use import (
    AbilityUse,
    apply_temporary_advantage,
    build_attack_ability_use,
    build_named_ability_use,
    execute_ability_use,
)
from fracas.commands.ad_hoc_abilities import get_ad_hoc_ability
from fracas.commands.arguments import attribute_errors_to_field
from fracas.commands.command import Command, Verb
from fracas.commands.manual_results import MANUAL_RESULT
from fracas.commands.movement_verbs import MOVEMENT_VERBS
from fracas.commands.parameters import (
    AmountParameter,
    DiceParameter,
    IntegerParameter,
    Parameter,
    StatParameter,
    TextParameter,
)
from fracas.commands.references import SUBJECTS
from fracas.engine import violations
from fracas.engine.effects import break_concentration, release_grapples
from fracas.engine.steps import has_attack_or_grant
from fracas.errors import AgainstTheRules, BadInput
from fracas.sheets import fields

STAT = StatParameter("stat")
SAVE_STAT = StatParameter("stat", allows_skills=False)
DC = IntegerParameter(
    "dc", keyword="dc", label="DC", minimum=1, maximum=100, is_optional=True, default=0
)
WORDS = TextParameter("text", placeholder="WORDS", label="What", samples=("a short phrase",))
DEED = replace(WORDS, is_optional=True, is_prominent=True)
CHECK_PARAMETERS = (
    StatParameter("stat", keyword="check", label="Roll a check", is_optional=True),
    replace(DC, requires=("stat",)),
)
# The parameters that `resolve_freeform_action` reads.
FREEFORM_PARAMETERS = (DEED, *CHECK_PARAMETERS)
# Their text is split by `split_targets_and_amount`.
AMOUNT_PARAMETERS = (SUBJECTS, AmountParameter("amount"))


def run_attack_command(command: Command) -> None:
    with apply_temporary_advantage(command):
        execute_ability_use(command, build_attack_ability_use(command))


def run_use_command(command: Command) -> None:
    with apply_temporary_advantage(command):
        ability_use = build_named_ability_use(command)
        ability = ability_use.ability
        if command["advantage"] and not has_attack_or_grant(ability):
            action_text = f"use {ability.name} with {command['advantage'][0]}"
            command.enforce_rule("it has no attack roll", action_text, "advantage")
        execute_ability_use(command, ability_use)


def run_check_command(command: Command) -> None:
    with apply_temporary_advantage(command):
        command.rules.check(command.actor, command["stat"], command["dc"])


def run_save_command(command: Command) -> None:
    with apply_temporary_advantage(command):
        command.rules.saving_throw(command.actor, command["stat"], command["dc"], None, None)


@contextmanager
def resolve_freeform_action(command: Command, action_text: str) -> Iterator[None]:
    """Log an action that the GM adjudicates and roll its check, after the context pays for it."""
    actor = command.actor
    yield
    command.fight.log.tell(
        f"{actor.name} {action_text}: {command['text']}".removesuffix(": "), actor
    )
    if command["stat"]:
        command.rules.check(actor, command["stat"], command["dc"])


def run_spend_command(command: Command) -> None:
    """Pay for an action that is on no sheet, log its description, and make any roll."""
    fight, actor = command.fight, command.actor
    cost = re.sub(r"(?i)^(an?|the) | ?\bap$", "", command["cost"])
    description, stat, dice = (
        command["object"] or command["purpose"],
        command["stat"],
        command["dice"],
    )
    if not cost:
        raise command.create_input_error("the cost has no amount", "cost")
    action = None
    if cost.casefold().endswith("mana"):
        mana = command.call_field_parser(
            fields.parse_integer, cost[: -len("mana")], 1, field="cost"
        )
        command.enforce_rule(
            "there is not enough mana left" if mana > actor.mana else None, "spend that"
        )
        actor.mana = max(0, actor.mana - mana)
        cost_text = f"{mana} mana"
    else:
        with attribute_errors_to_field("cost"):
            name = description[: fields.MAX_NAME_LENGTH] or "a deed"
            action = get_ad_hoc_ability(fight, deed=name, cost=cost)
        if not action.is_reaction:
            command.rules.claim_turn(actor)
        command.enforce_rule(
            violations.find_use_violation(fight, actor, action), f"spend {command['cost']}"
        )
        cost_text = command.rules.format_cost(actor, action)
    purpose = f" {'on' if command['object'] else 'to'} {description}" if description else ""
    fight.log.tell(f"{actor.name} spends {cost_text}{purpose}", actor)
    if stat:
        command.rules.check(actor, stat, command["dc"])
    if dice is not None:
        fight.log.tell(f"{actor.name} rolls {fight.roll(actor, 'roll', dice)}", actor)
    if action is not None:
        command.rules.pay(actor, action, ())


def run_begin_command(command: Command) -> None:
    command.require_turn("begin a turn")


def run_end_command(command: Command) -> None:
    command.rules.claim_turn(command.actor)
    if command.actor not in command.rules.acting():
        raise AgainstTheRules(f"{command.actor.name} cannot end the turn: it is not its turn")
    command.rules.end_turn(command.actor)


def run_relax_command(command: Command) -> None:
    if command.actor.concentration_ability is None:
        raise BadInput(f"{command.actor.name} is not concentrating on anything")
    break_concentration(command.fight, command.actor)


def run_let_go_command(command: Command) -> None:
    command.fight.log.tell(f"{command.actor.name} lets go", command.actor)
    release_grapples(command.fight, command.actor)


def run_say_command(command: Command) -> None:
    command.fight.log.tell(f'{command.actor.name} says: "{command["text"]}"', command.actor)


def reject_nested_command(command: Command) -> None:
    raise AssertionError(f"the verb that nests '{command.verb.name}' must handle it")


def create_nested_verbs(
    attack_parameters: tuple[Parameter, ...], *other_parameters: Parameter
) -> tuple[Verb[Command], ...]:
    """Return "attack", "use" and "cast", for a `NestedActionParameter` that defers them."""
    use_verb = Verb(
        "use",
        "",
        reject_nested_command,
        (*USE_PARAMETERS, *other_parameters),
        split_text=split_use_arguments,
    )
    attack_verb = Verb("attack", "", reject_nested_command, (*attack_parameters, *other_parameters))
    return attack_verb, use_verb, replace(use_verb, phrase="cast")


def build_nested_ability_use(command: Command) -> AbilityUse:
    """Return what a command of one of the verbs from `create_nested_verbs` would use."""
    with attribute_errors_to_field("action"):
        return (
            build_attack_ability_use(command)
            if command.verb.name == "attack"
            else build_named_ability_use(command)
        )


def reject_unprompted_answer(command: Command) -> None:
    """Handle a verb that is valid only as the answer to a question."""
    description = command.verb.description[0].lower() + command.verb.description[1:]
    raise AgainstTheRules(f"nobody is asked to {command.verb.keyword}; it is {description}")


USE_VERB = Verb(
    "use",
    "Use an ability or cast a spell",
    run_use_command,
    (*USE_PARAMETERS, AMOUNT_TO_SPEND, ADVANTAGE),
    split_text=split_use_arguments,
)
CAST_VERB = replace(USE_VERB, phrase="cast", description="The same as use")
SPEND_VERB = Verb(
    "spend",
    "Pay for anything that is on no sheet; 'spend 2 mana' too",
    run_spend_command,
    (
        TextParameter("cost", hint="as on a sheet, or 2 mana", samples=("1", "2")),
        replace(WORDS, name="object", keyword="on", label="On what", is_optional=True),
        replace(WORDS, name="purpose", keyword="to", label="Or to do what", replaces="object"),
        *CHECK_PARAMETERS,
        DiceParameter("dice", keyword="roll", is_optional=True),
    ),
)
COMMON_VERBS: tuple[Verb[Command], ...] = (
    Verb(
        "attack",
        "Attack, with the first weapon unless named",
        run_attack_command,
        (*create_attack_parameters(), ADVANTAGE, MANUAL_RESULT),
    ),
    USE_VERB,
    CAST_VERB,
    Verb(
        "check",
        "Roll a check that the GM calls for; it costs nothing",
        run_check_command,
        (STAT, DC, ADVANTAGE),
        allows_multiple_actors=True,
    ),
    Verb(
        "save",
        "Roll a save that the GM calls for",
        run_save_command,
        (SAVE_STAT, DC, ADVANTAGE),
        allows_multiple_actors=True,
    ),
    SPEND_VERB,
    *MOVEMENT_VERBS,
    Verb("relax", "Stop concentrating", run_relax_command),
    Verb("let go", "Free whoever it is holding", run_let_go_command, title="Let go"),
    Verb(
        "say",
        "Speak, for the log",
        run_say_command,
        (WORDS,),
        is_allowed_after_fight=True,
        has_free_text=True,
    ),
    Verb("begin", "Go next, where the order is open; any action does so too", run_begin_command),
    Verb("end", "End the turn", run_end_command),
)
