"""Nimble's table verbs and their handlers."""

from dataclasses import replace
from typing import Any

from fracas.commands.ability_parameters import ADVANTAGE, create_attack_parameters
from fracas.commands.ability_use import (
    AbilityUse,
    apply_temporary_advantage,
    build_attack_ability_use,
    execute_ability_use,
    execute_built_in_action,
    validate_targets,
)
from fracas.commands.command import Command, Verb
from fracas.commands.common_verbs import (
    FREEFORM_PARAMETERS,
    reject_unprompted_answer,
    resolve_freeform_action,
)
from fracas.commands.grid_verbs import GRID_VERBS
from fracas.commands.manual_results import MANUAL_RESULT
from fracas.commands.parameters import (
    ChoiceParameter,
    FlagParameter,
    IntegerParameter,
    define_parameter_class,
)
from fracas.commands.references import (
    TARGET,
    TARGETS,
    CombatantListParameter,
    CombatantParameter,
    list_allies,
    list_enemies,
    list_heroes,
)
from fracas.engine import effects
from fracas.engine.turns import find_escapable_effect
from fracas.errors import AgainstTheRules, BadInput
from fracas.rules.nimble import actions, rests, turns
from fracas.rules.nimble.checks import STATS_BY_SKILL
from fracas.rules.nimble.combatant import NimbleCombatant
from fracas.rules.nimble.conditions import HELPED, YIELDING
from fracas.rules.nimble.game import Nimble

NimbleCommand = Command[Nimble, NimbleCombatant]


def run_attack_command(command: NimbleCommand) -> None:
    actor, game, minions = command.actor, command.rules, command["alongside"]
    with apply_temporary_advantage(command):
        if minions or command["alone"]:
            if not actor.minion:
                raise BadInput(
                    "only minions attack alongside each other",
                    field="alongside" if minions else "alone",
                )
            for minion in minions:
                if not (minion.minion and minion.key == actor.key and minion.actions):
                    raise BadInput(
                        f"{minion.name} is not a minion of its kind with an action left",
                        field="alongside",
                    )
            game.joining_minions = (actor, *minions)
        execute_ability_use(command, build_attack_ability_use(command))
        game.joining_minions = ()


def is_actor_minion(command: NimbleCommand) -> bool:
    return bool(command.actor.minion)


def run_continue_command(command: NimbleCommand) -> None:
    actor = command.actor
    if actor.pending_ability is None:
        raise BadInput(f"{actor.name} has nothing under way")
    targets = command["targets"] or actor.pending_targets
    execute_ability_use(command, AbilityUse(actor.pending_ability, targets))


def run_grapple_command(command: NimbleCommand) -> None:
    ability_use = AbilityUse(actions.GRAPPLE, command["target"].alone)
    if ability_use.targets == command.actor.alone:
        raise BadInput("a creature cannot grapple itself", field="target")
    validate_targets(command, ability_use)
    execute_ability_use(command, ability_use)


def run_escape_command(command: NimbleCommand) -> None:
    if find_escapable_effect(command.actor) is None:
        raise BadInput(f"{command.actor.name} has nothing to break free of")
    execute_built_in_action(command, actions.ESCAPE)


def run_help_command(command: NimbleCommand) -> None:
    ally = command["target"]
    if ally is command.actor:
        command.enforce_rule("Help is for an ally", "help")
    if ally.find_effect(HELPED.name) is not None:
        command.enforce_rule("a roll gets only one Help", "help")
    execute_built_in_action(command, actions.HELP, ally)


def require_hero(command: NimbleCommand, action_text: str) -> None:
    command.enforce_rule(
        None if command.actor.is_hero else "monsters have no heroic actions", action_text
    )


@define_parameter_class
class EnemyOrSelfParameter(CombatantParameter):
    def parse_argument(self, command: Command, text: str) -> Any:
        return (
            self.encode_fighter(command, command.actor)
            if text.casefold() == "self"
            else super().parse_argument(command, text)
        )


def run_assess_command(command: NimbleCommand) -> None:
    actor, skill, subject = command.actor, command["skill"], command["target"]
    require_hero(command, "assess")
    if skill in actor.used_assess_skills:
        command.enforce_rule("each skill can Assess only once an encounter", "assess")
    execute_built_in_action(command, actions.ASSESS)
    actions.resolve_assess(command.rules, actor, skill, subject)


def run_hide_command(command: NimbleCommand) -> None:
    actor = command.actor
    if not actions.has_cover(command.rules, actor):
        command.enforce_rule(
            "it needs cover", "hide", syntax_hint=f"the GM can say 'condition {actor.name} cover'"
        )
    execute_built_in_action(command, actions.HIDE)


def run_improvise_command(command: NimbleCommand) -> None:
    with resolve_freeform_action(command, "improvises"):
        execute_built_in_action(command, actions.IMPROVISE)


def run_interact_command(command: NimbleCommand) -> None:
    with resolve_freeform_action(command, "interacts"):
        execute_built_in_action(command, actions.INTERACT)


def run_equip_command(command: NimbleCommand) -> None:
    actor = command.actor
    with resolve_freeform_action(command, "swaps gear"):
        if not actor.has_gear_swap:
            execute_built_in_action(command, actions.IMPROVISE)
        actor.has_gear_swap = False


def run_yield_command(command: NimbleCommand) -> None:
    effects.apply_effect(command.fight, command.actor, YIELDING, source=None)


def run_first_hero_command(command: NimbleCommand) -> None:
    hero = command["target"]
    if not turns.can_take_first_turn(command.rules, hero):
        raise AgainstTheRules(
            "the first hero is named before any hero has acted", syntax_hint="try 'swap'"
        )
    turns.set_first_hero(command.rules, hero)


def run_rest_command(command: NimbleCommand) -> None:
    fight, hero = command.fight, command.actor
    if command["rest"] == "safe" and "dice_count" in command.arguments:
        raise command.create_input_error("a safe rest spends no Hit Dice", "dice_count")
    if not hero.is_hero or not hero.is_in_fight():
        raise BadInput("only a living hero rests")
    command.enforce_rule(None if fight.over else "the fight is not over", "rest")
    if command["rest"] == "safe":
        rests.take_safe_rest(command.rules, hero)
        return
    dice_count = command["dice_count"]
    if not hero.hit_die:
        raise BadInput(f"{hero.name}'s sheet needs a 'class' or a 'hit_die'")
    command.enforce_rule(
        None if dice_count <= hero.hit_dice else f"it has {hero.hit_dice} Hit Dice", "rest"
    )
    rests.heal_with_hit_dice(command.rules, hero, dice_count, is_rolled=command["rest"] == "breath")


VERBS: tuple[Verb[NimbleCommand], ...] = (
    Verb(
        "attack",
        "Attack; a minion brings its fellows unless told otherwise",
        run_attack_command,
        (
            *create_attack_parameters(variant_usage="dual wielding", is_usually_single=False),
            FlagParameter("alone", keyword="alone", is_offered=is_actor_minion),
            CombatantListParameter(
                "alongside",
                keyword="alongside",
                placeholder="MINION",
                label="Alongside",
                list_candidates=list_allies,
                replaces="alone",
                is_offered=is_actor_minion,
            ),
            ADVANTAGE,
            MANUAL_RESULT,
        ),
    ),
    Verb(
        "continue",
        "Pay more actions towards what is under way",
        run_continue_command,
        (replace(TARGETS, keyword="on", is_optional=True, is_usually_single=True),),
    ),
    Verb("grapple", "Grapple it, or ride it if it is larger", run_grapple_command, (TARGET,)),
    Verb("escape", "Retry the save against a hold or an effect", run_escape_command),
    Verb(
        "assess",
        "Ask, find an opening, or anticipate",
        run_assess_command,
        (
            ChoiceParameter("skill", placeholder="SKILL", choices=tuple(STATS_BY_SKILL)),
            EnemyOrSelfParameter(
                "target",
                keyword="on",
                placeholder="ENEMY|on self",
                label="On",
                list_candidates=lambda command: (*list_enemies(command), command.actor),
                is_optional=True,
            ),
        ),
    ),
    Verb("hide", "Hide, in cover", run_hide_command),
    Verb(
        "help",
        "As a reaction, give advantage on the next roll this turn",
        run_help_command,
        (
            CombatantParameter(
                "target", placeholder="ALLY", label="Ally", list_candidates=list_allies
            ),
        ),
    ),
    Verb(
        "defend",
        "Offered once a round to a hero with Armor and an action, when hit",
        reject_unprompted_answer,
    ),
    Verb(
        "interpose",
        "Offered once a round to a hero with an action, when an ally is hit",
        reject_unprompted_answer,
    ),
    Verb("yield", "Fail the next save on purpose", run_yield_command),
    Verb(
        "interact",
        "A simple task; the turn's first is free",
        run_interact_command,
        FREEFORM_PARAMETERS,
    ),
    Verb("equip", "Swap gear; the round's first is free", run_equip_command, FREEFORM_PARAMETERS),
    Verb("improvise", "Any other action", run_improvise_command, FREEFORM_PARAMETERS),
    Verb(
        "rest",
        "Rest after the fight",
        run_rest_command,
        (
            ChoiceParameter("rest", choices=("safe", "breath", "camp")),
            IntegerParameter(
                "dice_count",
                placeholder="DICE",
                label="Hit Dice",
                hint="1",
                minimum=1,
                maximum=100,
                is_optional=True,
                default=1,
            ),
        ),
        is_allowed_after_fight=True,
    ),
    Verb(
        "first",
        "Name who goes first",
        run_first_hero_command,
        (CombatantParameter("target", placeholder="HERO", list_candidates=list_heroes),),
        is_gm_only=True,
        changes_turn=True,
    ),
    *GRID_VERBS,
)
