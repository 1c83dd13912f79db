"""Dice Mob's table verbs and their handlers."""

import re
from dataclasses import replace
from typing import Any

from fracas.commands.ability_parameters import ADVANTAGE, create_attack_parameters
from fracas.commands.ability_use import apply_temporary_advantage, validate_targets
from fracas.commands.arguments import (
    attribute_errors_to_field,
)
from fracas.commands.command import Command, Verb
from fracas.commands.common_verbs import (
    DC,
    DEED,
    STAT,
    build_nested_ability_use,
    create_nested_verbs,
    reject_unprompted_answer,
)
from fracas.commands.compound_parameters import (
    ActionTrigger,
    NestedActionParameter,
    TriggerParameter,
)
from fracas.commands.parameters import (
    ChoiceParameter,
    DiceParameter,
    IntegerParameter,
    TextParameter,
)
from fracas.commands.references import (
    SUBJECT,
    SUBJECTS,
)
from fracas.engine.effect import CHECK, UNTIL_ROUNDS_TICKED, Effect
from fracas.engine.limits import find_limit_violation
from fracas.engine.snapshot import get_or_create_custom_condition
from fracas.errors import BadInput
from fracas.name_matching import find_matching_names, resolve_name, tokenize_name
from fracas.rules.dicemob import costs, deferred_actions, residuals, rolls
from fracas.rules.dicemob.combatant import (
    ATTACK_INDEX,
    DEFENSE_INDEX,
    FREE_INDEX,
    DiceMobAbility,
    DiceMobCombatant,
)
from fracas.rules.dicemob.game import DiceMob
from fracas.rules.dicemob.sheet import parse_action_type
from fracas.sheets import fields

DiceMobCommand = Command[DiceMob, DiceMobCombatant]

MAX_RESIDUAL_ROUND_COUNT = 10_000
TRIGGER_KEYWORDS = ("when", "until", "if", "for")


def parse_action_type_argument(text: str) -> str:
    return parse_action_type(re.sub(r"(?i)^(an?|one|1) ", "", text))


def get_argument_action_type_index(command: DiceMobCommand, name: str) -> int:
    """Return the index of the action type that the argument `name` selects, by default attack."""
    return command.rules.action_type_names.index(command[name]) if command[name] else ATTACK_INDEX


def split_convert_arguments(command: DiceMobCommand, text: str) -> dict[str, Any]:
    type_names = [clause for _, clause in command.split_clauses(text, "to", "into")]
    type_names = type_names if len(type_names) > 1 else text.split()
    if len(type_names) != 2:
        raise command.create_usage_error()
    return {"from": type_names[0], "to": type_names[1]}


def run_convert_command(command: DiceMobCommand) -> None:
    actor, game = command.actor, command.rules
    source_index, target_index = (
        get_argument_action_type_index(command, "from"),
        get_argument_action_type_index(command, "to"),
    )
    game.claim_turn(actor)
    command.enforce_rule(
        costs.find_conversion_violation(game, actor, source_index, target_index),
        "convert an action",
    )
    costs.convert_action(game, actor, source_index, target_index)


def split_defer_arguments(command: DiceMobCommand, text: str) -> dict[str, Any]:
    (_, action_text), *clauses = command.split_clauses(text, *TRIGGER_KEYWORDS)
    if len(clauses) > 1 and clauses[0][0] == "for" and clauses[0][1].isdecimal():
        raise BadInput(f"leave out 'for {clauses[0][1]}': the amount is asked when it is released")
    trigger = (
        " ".join(f"{keyword} {clause}" for keyword, clause in clauses).partition(" ")[2].strip()
    )
    if not trigger:
        raise BadInput(
            f"the TRIGGER is missing; say what the action waits for: {command.verb.usage}"
        )
    has_arguments = not re.fullmatch(r"(?i)(actions?)?", action_text.partition(" ")[2])
    is_command = has_arguments and DEFERRED_ACTION.find_verb(action_text) is not None
    return {"action" if is_command else "action_type": action_text, "trigger": trigger}


def run_defer_command(command: DiceMobCommand) -> None:
    actor, game = command.actor, command.rules
    trigger: ActionTrigger = command["trigger"]
    ability_use = command["action"] and build_nested_ability_use(command["action"])
    ability = ability_use.ability if ability_use else None
    assert ability is None or isinstance(ability, DiceMobAbility)
    if ability:
        type_index = costs.get_action_type_index(game, ability)
    else:
        type_index = get_argument_action_type_index(command, "action_type")
    command.require_turn("defer")
    command.enforce_rule(
        find_deferral_violation(command, type_index, ability, trigger.text), "defer"
    )
    if ability_use:
        validate_targets(command, ability_use)
    # Without a named ability, the players decide when the trigger has occurred.
    deferred_action = (
        type_index,
        trigger.redact_hidden_names(command),
        trigger.fighter if ability else None,
        trigger.event,
        ability,
        ability_use.targets if ability_use else (),
    )
    deferred_actions.defer_action(game, actor, deferred_action)


def find_deferral_violation(
    command: DiceMobCommand, type_index: int, ability: DiceMobAbility | None, trigger: str
) -> str | None:
    actor, game = command.actor, command.rules
    if game.is_free_step:
        return "an action is deferred on its own turn, in Step Four"
    if type_index == DEFENSE_INDEX:
        return "defensive actions wait by themselves"
    if not actor.get_controller() and not any(
        tokenize_name(trigger) == tokenize_name(allowed_trigger) for allowed_trigger in actor.defers
    ):
        allowed_text = (
            " or ".join(f"'{allowed_trigger}'" for allowed_trigger in actor.defers) or "none"
        )
        return f"the GM's creatures defer only on a trigger under 'defers'; it has {allowed_text}"
    if ability is not None and (ability.when or not ability.cost):
        return "only what costs an action can be deferred"
    violation = None if ability is None else find_limit_violation(command.fight, actor, ability)
    return violation or costs.find_use_violation(
        game, actor, type_index, ability.cost if ability else 1, is_triggered=False
    )


def perform_generic_action(
    command: DiceMobCommand, type_index: int, log_phrase: str, event: str
) -> None:
    actor, game = command.actor, command.rules
    game.claim_turn(actor)
    violation = (
        costs.find_use_violation(game, actor, type_index, 1, is_triggered=False)
        if actor.can_act()
        else "it cannot act"
    )
    command.enforce_rule(violation, f"spend a {game.action_type_names[type_index]} action")
    costs.pay_action_cost(game, actor, type_index, 1, is_triggered=False)
    command.fight.log.tell(f"{actor.name} {log_phrase}".removesuffix(": "), actor)
    deferred_actions.offer_triggered_actions(game, actor, event)


def run_improvise_command(command: DiceMobCommand) -> None:
    type_index = get_argument_action_type_index(command, "action_type")
    perform_generic_action(command, type_index, f"improvises: {command['text']}", "acts")


def run_free_action_command(command: DiceMobCommand) -> None:
    perform_generic_action(command, FREE_INDEX, f"takes a free action: {command['text']}", "acts")


def run_check_command(command: DiceMobCommand) -> None:
    with apply_temporary_advantage(command):
        if command["dice"] is not None:
            rolls.roll_check(
                command.rules, command.actor, "check", command["dice"], command["dc"], CHECK
            )
        else:
            command.rules.check(command.actor, command["stat"], command["dc"])


def index_residuals_by_name(command: DiceMobCommand) -> dict[str, Effect]:
    effects = (entry for entry in command.fight.registry.values() if isinstance(entry, Effect))
    return {
        effect.name: effect for effect in effects if effect.duration.until == UNTIL_ROUNDS_TICKED
    }


def run_residual_command(command: DiceMobCommand) -> None:
    name, residuals_by_name = command["residual"], index_residuals_by_name(command)
    if command["dice"] is not None:
        effect = get_or_create_custom_condition(
            command.fight, name.casefold(), command["dice"].text
        )
    elif find_matching_names(name, residuals_by_name):
        with attribute_errors_to_field("residual"):
            effect = resolve_name(name, residuals_by_name, "residual")
    else:
        raise BadInput(
            f"no sheet has the residual '{name}'",
            syntax_hint="say what it is 'dealing'",
            field="dice",
        )
    round_count = command["rounds"] or max(1, effect.duration.rounds)
    for fighter in command["targets"]:
        residuals.apply_residual(
            command.rules, fighter, effect, source=None, round_count=round_count
        )


def run_cancel_command(command: DiceMobCommand) -> None:
    fighter = command["target"]
    if not fighter.deferred_actions:
        raise BadInput(f"{fighter.name} has deferred nothing", field="target")
    deferred_actions.clear_deferred_actions(command.rules, fighter)


ACTION_TYPE = ChoiceParameter(
    "action_type",
    placeholder="ACTION",
    noun="type of action",
    choices=lambda command: command.rules.action_types,
    convert=parse_action_type_argument,
)
DEFERRED_ACTION = NestedActionParameter(
    "action", verbs=create_nested_verbs(create_attack_parameters()), is_optional=True
)
VERBS: tuple[Verb[DiceMobCommand], ...] = (
    Verb(
        "defend",
        "Offered to one who is attacked and has a defensive action",
        reject_unprompted_answer,
    ),
    Verb(
        "convert",
        "Turn one action into another type",
        run_convert_command,
        (replace(ACTION_TYPE, name="from"), replace(ACTION_TYPE, name="to", keyword="to")),
        split_text=split_convert_arguments,
    ),
    Verb(
        "defer",
        "Keep an action for later in the round; when the time comes, just take it",
        run_defer_command,
        (
            DEFERRED_ACTION,
            replace(
                ACTION_TYPE, label="Or only a type of action", replaces="action", is_optional=True
            ),
            TriggerParameter("trigger"),
        ),
        split_text=split_defer_arguments,
    ),
    Verb("release", "Offered when a trigger such as 'Odo attacks' comes", reject_unprompted_answer),
    Verb("free", "Spend a free action", run_free_action_command, (DEED,)),
    Verb(
        "improvise",
        "Spend an action on anything else",
        run_improvise_command,
        (DEED, replace(ACTION_TYPE, keyword="as", is_optional=True)),
    ),
    Verb(
        "check",
        "Roll what the GM calls for, for free",
        run_check_command,
        (STAT, DiceParameter("dice", label="Or dice", replaces="stat"), DC, ADVANTAGE),
        allows_multiple_actors=True,
    ),
    Verb(
        "residual",
        "Add a residual effect: one from a sheet, or your own",
        run_residual_command,
        (
            TextParameter(
                "residual",
                hint="pick, or a new name",
                convert=fields.parse_name,
                list_suggestions=index_residuals_by_name,
                samples=("poison", "rot"),
            ),
            replace(SUBJECTS, keyword="on"),
            DiceParameter("dice", keyword="dealing", label="Dealing", is_optional=True),
            IntegerParameter(
                "rounds",
                keyword="for",
                placeholder="TIME",
                minimum=1,
                maximum=MAX_RESIDUAL_ROUND_COUNT,
                unit_pattern="rounds?",
                is_optional=True,
            ),
        ),
        is_gm_only=True,
    ),
    Verb(
        "cancel",
        "Take away what a creature has deferred",
        run_cancel_command,
        (SUBJECT,),
        is_gm_only=True,
    ),
)
