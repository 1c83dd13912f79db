"""The creatures' verbs in Macchiato Monsters."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from fracas.commands import common_verbs
from fracas.commands.ability_parameters import (
    ABILITY,
    ADVANTAGE,
    AMOUNT_TO_SPEND,
    USE_PARAMETERS,
    create_attack_parameters,
    split_use_arguments,
)
from fracas.commands.ability_use import (
    ADVANTAGE_EFFECTS,
    AbilityUse,
    apply_temporary_advantage,
    build_ability_use,
    build_attack_ability_use,
    build_named_ability_use,
    execute_ability_use,
    execute_built_in_action,
    validate_targets,
)
from fracas.commands.ad_hoc_abilities import get_ad_hoc_ability
from fracas.commands.command import Command, Verb
from fracas.commands.common_verbs import (
    DC,
    DEED,
    SAVE_STAT,
    SPEND_VERB,
    STAT,
    reject_unprompted_answer,
    run_save_command,
)
from fracas.commands.manual_results import MANUAL_RESULT
from fracas.commands.parameters import (
    CustomName,
    KeywordChoiceParameter,
    TextParameter,
    define_parameter_class,
    normalize_text,
)
from fracas.commands.references import (
    TARGETS,
    AbilityParameter,
    CombatantListParameter,
    list_allies,
)
from fracas.engine import effects, violations
from fracas.engine.damage import heal
from fracas.engine.effect import CANNOT_MOVE, UNTIL_ROUND_END, Duration
from fracas.engine.fighter import STATUS_DEAD
from fracas.engine.questions import NO, YES_OR_NO, Question
from fracas.engine.reach import UNLIMITED_REACH
from fracas.errors import AgainstTheRules, BadInput
from fracas.name_matching import extract_quoted_text, find_matching_names, resolve_name
from fracas.rules.macchiato import actions, risk
from fracas.rules.macchiato.combatant import MacchiatoAbility, MacchiatoCombatant
from fracas.rules.macchiato.conditions import ENCUMBERED
from fracas.rules.macchiato.game import Macchiato
from fracas.rules.macchiato.sheet import MacchiatoHeroSheet

MacchiatoCommand = Command[Macchiato, MacchiatoCombatant]


@define_parameter_class
class TraitParameter(TextParameter):
    """One of the actor's traits, or any text if its sheet lists none."""

    def parse_argument(self, command: Command, text: str) -> Any:
        return self.validate_argument(command, text) or "unnamed"

    def validate_argument(self, command: Command, value: Any) -> Any:
        traits = {trait: trait for trait in self.list_suggestions(command)}
        text = normalize_text(value)
        return resolve_name(text, traits, "trait") if traits else text or None


@define_parameter_class
class SpellParameter(AbilityParameter):
    """Heroes invent their spells, so a name that resembles nothing on the sheet is a new one."""

    def parse_argument(self, command: Command, text: str) -> Any:
        names = [ability.name.casefold() for ability in self.list_candidates(command)]
        is_listed = find_matching_names(text, dict.fromkeys(names)) or get_close_matches(
            text.casefold(), names
        )
        if custom_name := extract_quoted_text(text):
            return {"custom": custom_name}
        is_new = text and command.actor.is_hero and not is_listed
        return {"custom": text} if is_new else super().parse_argument(command, text)

    def format_argument(self, command: Command, value: Any) -> str:
        return f'"{value}"' if isinstance(value, CustomName) else str(value.name)


@contextmanager
def apply_roll_modifiers(command: MacchiatoCommand) -> Iterator[None]:
    """Apply the arguments `advantage` and `trait` within the context."""
    actor, game = command.actor, command.rules
    declaration_count = len(actor.declared_abilities)
    with apply_temporary_advantage(command):
        if command.arguments.get("trait"):
            if not actor.is_henchling:
                command.enforce_rule(
                    "traits give no advantage on combat rolls", "use a trait", "trait"
                )
            game.has_trait_advantage = True
        yield
        game.has_trait_advantage = False
    if any(ability.is_attack for ability in actor.declared_abilities[declaration_count:]):
        # The target rolls for a declared attack later in the round.
        for mode in command["advantage"]:
            effect = ADVANTAGE_EFFECTS[mode]
            effects.apply_effect(command.fight, actor, effect, None, Duration(UNTIL_ROUND_END))


def run_attack_command(command: MacchiatoCommand) -> None:
    actor, game = command.actor, command.rules
    with apply_roll_modifiers(command):
        ability_use = build_attack_ability_use(command)
        if command["alongside"]:
            game.claim_turn(actor)
            assert isinstance(ability_use.ability, MacchiatoAbility)
            if not (actor.is_hero and ability_use.ability.is_melee_weapon_attack()):
                raise AgainstTheRules(
                    "ganging up is for heroes in melee",
                    syntax_hint="monsters use 'formation'",
                    field="alongside",
                )
            if not command.is_forced:
                # Nobody is asked to join an attack that will be refused.
                violation = violations.find_use_violation(command.fight, actor, ability_use.ability)
                command.enforce_rule(violation, f"attack with {ability_use.ability.name}")
                validate_targets(command, ability_use)
            for ally in command["alongside"]:
                validate_and_assign_gang_ally(
                    command, ally, game.fighters[ability_use.targets[0].id]
                )
        execute_ability_use(command, ability_use)


def validate_and_assign_gang_ally(
    command: MacchiatoCommand, ally: MacchiatoCombatant, target: MacchiatoCombatant
) -> None:
    if ally.melee_target is target or ally is command.actor:
        return
    violation = None
    if not command.rules.heroes_gang_up_at_once:
        violation = "at this table only those who have already attacked count"
    elif not (ally.is_hero and ally.side == command.actor.side and ally.can_act()):
        violation = "only a hero or henchling on its side, able to act, can join"
    elif ally.has_acted or ally.has_pending_gang_attack():
        violation = "that ally is already busy with something else this round"
    else:
        violation = actions.find_gang_violation(command.rules, ally, target)
    command.enforce_rule(violation, f"gang up with {ally.name}", "alongside")
    if not command.is_controlled(ally):
        question = Question(ally, "gang up", YES_OR_NO, default_answer="yes")
        question.text = f"Does {ally.name} attack {target.name} alongside {command.actor.name}?"
        if command.fight.ask(question) == NO:
            command.fight.log.tell(f"{ally.name} does not gang up on {target.name}", ally, target)
            return
    actions.assign_ally_to_gang(command.rules, ally, target)


def require_gang_attack(command: MacchiatoCommand) -> None:
    """Enforce an attack that was counted in a gang, if `end_turn` has no weapon to make it with."""
    hero, target = command.actor, command.actor.melee_target
    if target is None or target not in command.visible_fighters:
        return
    if hero.has_pending_gang_attack() and hero.can_act() and not hero.list_weapons():
        command.enforce_rule(
            f"it was named in the gang, so it must attack {target.name} with real dice",
            "end the turn",
            syntax_hint=f"say '{hero.name}: attack {target.name} for 9', or 'miss' for a miss",
        )


def run_end_command(command: MacchiatoCommand) -> None:
    require_gang_attack(command)
    common_verbs.run_end_command(command)


def run_use_command(command: MacchiatoCommand) -> None:
    with apply_roll_modifiers(command):
        is_new_spell = isinstance(command["ability"], CustomName)
        ability_use = (
            build_ad_hoc_spell_use(command) if is_new_spell else build_named_ability_use(command)
        )
        execute_ability_use(command, ability_use)


def build_ad_hoc_spell_use(command: MacchiatoCommand) -> AbilityUse:
    """Return a spell that has the usual cost and roll, and whose effect the GM resolves."""
    sheet = command.get_sheet(command.actor)
    if not isinstance(sheet, MacchiatoHeroSheet):
        raise BadInput("only a hero casts a spell that is on no sheet", field="ability")
    targets = command["targets"] or command.actor.alone
    spell = get_ad_hoc_ability(
        command.fight,
        ability={
            "name": command["ability"],
            "spell": True,
            "stat": sheet.casts_with,
            "target": "anyone",
            "targets": len(targets),
            "range": UNLIMITED_REACH,
        },
        cost="",
    )
    return build_ability_use(command, spell)


def run_check_command(command: MacchiatoCommand) -> None:
    """A hero's check is its turn's roll. Any other check is free, and outside the turn order."""
    actor, game = command.actor, command.rules
    with apply_roll_modifiers(command):
        stat, argument_text = command["stat"], command["text"]
        if re.match(r"(?i)dc\b", argument_text):
            raise BadInput("a check here has no dc: it succeeds at or under the stat", field="text")
        is_free = command.fight.over or not actor.is_hero or actor.has_acted
        if not is_free:
            game.claim_turn(actor)
        if argument_text:
            command.fight.log.tell(f"{actor.name} tries {argument_text}", actor)
        if is_free:
            game.check(actor, stat, 0)
        else:
            execute_built_in_action(command, actions.IMPROVISED_ACTIONS[stat])


def require_hero(command: MacchiatoCommand) -> None:
    if not command.actor.is_hero:
        raise BadInput(
            "only heroes roll", syntax_hint="for a monster, the GM says 'morale' or 'remove'"
        )


def run_intimidate_command(command: MacchiatoCommand) -> None:
    require_hero(command)
    with apply_roll_modifiers(command):
        execute_built_in_action(command, actions.INTIMIDATE, *command["targets"])


def run_flee_command(command: MacchiatoCommand) -> None:
    require_hero(command)
    with apply_roll_modifiers(command):
        command.enforce_rule(
            "it cannot move" if command.actor.flags & CANNOT_MOVE else None, "flee"
        )
        execute_built_in_action(command, actions.FLEE)


def run_drop_command(command: MacchiatoCommand) -> None:
    if command.actor.find_effect(ENCUMBERED.name) is None:
        raise BadInput(f"{command.actor.name} carries nothing heavy")
    effects.remove_effects_by_name(command.fight, command.actor, ENCUMBERED.name)


def create_pursuit_handler(
    success_text: str, failure_text: str
) -> Callable[[MacchiatoCommand], None]:
    def run_pursuit_command(command: MacchiatoCommand) -> None:
        require_hero(command)
        actor = command.actor
        is_outside_fight = actor.has_fled or (command.fight.over and actor.can_act())
        command.enforce_rule(
            None if is_outside_fight else "that is for outside the fight", command.verb.keyword
        )
        with apply_temporary_advantage(command):
            result_text = success_text if command.rules.check(actor, "con", 0) else failure_text
        command.fight.log.tell(f"{actor.name} {result_text}", actor)

    return run_pursuit_command


def run_eat_command(command: MacchiatoCommand) -> None:
    actor = command.actor
    if not risk.get_die_size(actor, risk.FOOD_DIE) or actor.status >= STATUS_DEAD:
        raise BadInput(f"{actor.name} has no food")
    command.enforce_rule(None if command.fight.over else "the fight is not over", "eat")
    command.enforce_rule(
        "food heals once every couple of hours" if actor.has_eaten else None, "eat"
    )
    actor.has_eaten = True
    heal(command.fight, actor, risk.roll_risk_die(command.rules, actor, risk.FOOD_DIE))


ROLL_PARAMETERS = (
    TraitParameter(
        "trait",
        keyword="with trait",
        list_suggestions=lambda command: command.actor.traits,
        is_optional=True,
        is_offered=lambda command: command.actor.is_henchling,
    ),
    ADVANTAGE,
)
SPELL = SpellParameter(
    "ability",
    placeholder="SPELL",
    label="Spell",
    hint="pick, or a new one",
    list_candidates=ABILITY.list_candidates,
    allows_custom=True,
)
# Text may add words that have no effect, as in "chase the thief".
IGNORED_WORDS = replace(DEED, is_listed=False)
VERBS: tuple[Verb[MacchiatoCommand], ...] = (
    Verb(
        "attack",
        "Attack, as the turn's roll; for a monster, declare it",
        run_attack_command,
        (
            *create_attack_parameters(variant_usage="with extra ammo"),
            CombatantListParameter(
                "alongside",
                keyword="alongside",
                placeholder="ALLY",
                label="Alongside",
                list_candidates=list_allies,
                is_optional=True,
                is_offered=lambda command: command.actor.is_hero,
            ),
            *ROLL_PARAMETERS,
            MANUAL_RESULT,
        ),
    ),
    Verb(
        "use",
        "Use an ability, or declare a monster's",
        run_use_command,
        (*USE_PARAMETERS, AMOUNT_TO_SPEND, *ROLL_PARAMETERS),
        split_text=split_use_arguments,
    ),
    Verb(
        "cast",
        "Cast a spell, even one that is on no sheet",
        run_use_command,
        (
            SPELL,
            *USE_PARAMETERS[1:-1],
            KeywordChoiceParameter(
                "variant",
                placeholder="with reagent",
                label="How",
                choices=("with reagent", "with extra ammo"),
            ),
            *ROLL_PARAMETERS,
        ),
        split_text=split_use_arguments,
    ),
    Verb(
        "check",
        "Any other deed, as the turn's roll",
        run_check_command,
        (STAT, replace(DEED, is_prominent=False), *ROLL_PARAMETERS),
        action_id="act",
    ),
    Verb(
        "save",
        "Roll out of sequence; it settles no attack",
        run_save_command,
        (SAVE_STAT, replace(DC, is_listed=False), ADVANTAGE),
        allows_multiple_actors=True,
    ),
    # A check is rolled under its stat, so no form asks for a DC.
    replace(
        SPEND_VERB,
        parameters=tuple(
            replace(parameter, is_listed=False) if parameter.name == DC.name else parameter
            for parameter in SPEND_VERB.parameters
        ),
    ),
    Verb(
        "intimidate",
        "Roll cha, to test their morale",
        run_intimidate_command,
        (TARGETS, *ROLL_PARAMETERS),
    ),
    Verb("end", "End the turn", run_end_command),
    Verb("flee", "Roll dex, to get out of the fight", run_flee_command, ROLL_PARAMETERS),
    Verb("drop", "Drop what is heavy, for free", run_drop_command, (IGNORED_WORDS,)),
    Verb(
        "shield",
        "Offered to one with a shield who is about to take damage",
        reject_unprompted_answer,
    ),
    *(
        Verb(
            keyword,
            description,
            create_pursuit_handler(success_text, failure_text),
            (IGNORED_WORDS, ADVANTAGE),
            is_allowed_after_fight=True,
        )
        for keyword, description, success_text, failure_text in (
            ("chase", "Roll con to run someone down", "catches up", "loses the trail"),
            ("evade", "Roll con to shake off pursuit", "shakes off the pursuit", "is caught"),
        )
    ),
    Verb(
        "eat", "After the fight, heal by the food die", run_eat_command, is_allowed_after_fight=True
    ),
)
