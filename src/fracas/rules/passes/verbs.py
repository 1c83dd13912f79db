"""The table verbs of `passes`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fracas.commands.ability_parameters import (
    ADVANTAGE,
    WeaponParameter,
    create_attack_parameters,
    list_attack_abilities,
)
from fracas.commands.ability_use import (
    AbilityUse,
    apply_temporary_advantage,
    build_attack_ability_use,
    execute_ability_use,
    execute_built_in_action,
    validate_targets,
)
from fracas.commands.arguments import (
    split_keyword_clauses,
)
from fracas.commands.command import Command, Verb
from fracas.commands.common_verbs import (
    DEED,
    FREEFORM_PARAMETERS,
    build_nested_ability_use,
    create_nested_verbs,
    resolve_freeform_action,
    run_attack_command,
)
from fracas.commands.compound_parameters import (
    ActionTrigger,
    NestedActionParameter,
    TriggerParameter,
)
from fracas.commands.grid_verbs import GRID_VERBS
from fracas.commands.manual_results import MANUAL_RESULT
from fracas.commands.map_interactions import create_dropped_weapon_parameter, pick_up_thrown_weapon
from fracas.commands.parameters import (
    FlagParameter,
    Parameter,
)
from fracas.commands.references import (
    SUBJECT,
    TARGET,
    TARGETS,
    CombatantListParameter,
    CombatantParameter,
    list_allies,
    list_enemies,
    list_other_fighters,
)
from fracas.engine import violations
from fracas.engine.fighter import STATUS_FALLEN, Fighter
from fracas.engine.reach import is_near_and_unobstructed
from fracas.engine.turns import find_escapable_effect
from fracas.errors import BadInput
from fracas.rules.passes import ready_action
from fracas.rules.passes.actions import ACTIONS, AS_BONUS_ACTION
from fracas.rules.passes.combatant import ACTION, PassesAbility, PassesCombatant
from fracas.rules.passes.costs import find_reaction_violation
from fracas.rules.passes.game import Passes

PassesCommand = Command[Passes, PassesCombatant]


def create_variant_attack_handler(variant_name: str) -> Callable[[PassesCommand], None]:
    def run_variant_attack_command(command: PassesCommand) -> None:
        with apply_temporary_advantage(command):
            if command["result"] is not None and not command.actor.list_weapons():
                cost = "bonus action" if variant_name == "off hand" else ""
                command.arguments["result"] = replace(
                    command["result"], is_ranged=not cost, cost=cost
                )
                execute_ability_use(command, build_attack_ability_use(command))
                return
            ability_use = build_attack_ability_use(command)
            weapons = [ability_use.ability] if command["weapon"] else command.actor.list_weapons()
            variants = [
                weapon.variants[variant_name]
                for weapon in weapons
                if variant_name in weapon.variants
            ]
            if not variants:
                required_weapon = (
                    "light melee weapon" if variant_name == "off hand" else "melee weapon"
                )
                raise BadInput(
                    f"{command.actor.name} needs a {required_weapon} for that", field="weapon"
                )
            usable_variants = [
                variant
                for variant in variants
                if violations.find_use_violation(command.fight, command.actor, variant) is None
            ]
            variant = (usable_variants or variants)[0]
            execute_ability_use(command, replace(ability_use, ability=variant))

    return run_variant_attack_command


def run_grapple_command(command: PassesCommand) -> None:
    with apply_temporary_advantage(command):
        grapple = command.actor.unarmed_attacks[1]
        execute_built_in_action(command, grapple, command["target"])


def select_action_variant(command: PassesCommand, action_id: str) -> PassesAbility:
    if not command.arguments.get("bonus_action"):
        return ACTIONS[action_id]
    if action_id not in command.actor.bonus_actions:
        command.enforce_rule("only a feature can make that a bonus action", action_id)
    bonus_action_variant = ACTIONS[action_id].variants[AS_BONUS_ACTION]
    assert isinstance(bonus_action_variant, PassesAbility)
    return bonus_action_variant


def build_action_use(command: PassesCommand, action_id: str) -> AbilityUse:
    action = select_action_variant(command, action_id)
    actor = command.actor
    targets: tuple[Fighter, ...] = ()
    if action_id == "help":
        targets = tuple(filter(None, (command["target"], command["enemy"])))
        if targets[0] is actor:
            command.enforce_rule("Help is for another creature", "help")
        if len(targets) > 1 and not is_near_and_unobstructed(command.fight, actor, targets[1]):
            command.enforce_rule("the enemy must be within Close range of the helper", "help")
    elif action_id == "hide":
        targets = command["observers"] or command.fight.list_enemies(actor)
        if command.fight.uses_grid:
            targets = filter_observers_without_view(
                command, targets, requires_all=bool(command["observers"])
            )
    elif action_id == "stabilise":
        targets = command["target"].alone
        if targets[0].status != STATUS_FALLEN:
            raise BadInput(f"{targets[0].name} is not dying", field="target")
        if not is_near_and_unobstructed(command.fight, actor, targets[0]):
            command.enforce_rule("the patient is out of reach", "give first aid")
    elif action_id == "escape" and find_escapable_effect(actor) is None:
        raise BadInput(f"{actor.name} has nothing to break free of")
    return AbilityUse(action, targets)


def filter_observers_without_view(
    command: PassesCommand, observers: tuple[Fighter, ...], requires_all: bool
) -> tuple[Fighter, ...]:
    """Return the observers to hide from. Those unknown to the players cannot cause a refusal."""
    fighters = command.rules.fighters
    unseeing_observers = tuple(
        observer
        for observer in observers
        if not fighters[observer.id].has_unobstructed_view(command.fight, command.actor)
    )
    known_observers = [
        observer
        for observer in observers
        if observer in command.visible_fighters and not observer.is_hidden
    ]
    seeing_observers = [
        observer for observer in known_observers if observer not in unseeing_observers
    ]
    if seeing_observers and (requires_all or seeing_observers == known_observers):
        command.enforce_rule(
            f"nobody can hide from one who sees them, as {seeing_observers[0].name} does", "hide"
        )
        return observers
    return unseeing_observers


def create_action_handler(action_id: str) -> Callable[[PassesCommand], None]:
    return lambda command: execute_ability_use(command, build_action_use(command, action_id))


def create_freeform_action_handler(
    action_id: str, action_text: str
) -> Callable[[PassesCommand], None]:
    def run_freeform_action_command(command: PassesCommand) -> None:
        action = select_action_variant(command, action_id)
        with resolve_freeform_action(command, action_text):
            execute_built_in_action(command, action)

    return run_freeform_action_command


def split_ready_arguments(command: PassesCommand, text: str) -> dict[str, Any]:
    """Treat text that starts with no verb as an action that the GM adjudicates."""
    action_text, texts = split_keyword_clauses(command, text)
    return texts | {"action" if READIED_ACTION.find_verb(action_text) else "text": action_text}


def run_ready_command(command: PassesCommand) -> None:
    actor, game = command.actor, command.rules
    trigger: ActionTrigger = command["trigger"]
    ability_use = command["action"] and build_readied_ability_use(command["action"])
    execute_built_in_action(command, ACTIONS["ready"])
    if actor.ready_trigger_text:
        ready_action.expire_readied_action(game, actor)
    ability = ability_use.ability if ability_use else None
    assert ability is None or isinstance(ability, PassesAbility)
    ready_action.set_readied_action(
        game, actor, ability, ability_use.targets if ability_use else ()
    )
    actor.ready_trigger_text = trigger.redact_hidden_names(command)
    actor.ready_trigger_fighter, actor.ready_trigger_keyword = trigger.fighter, trigger.event
    game.has_anyone_readied = True
    action_name = ability.name if ability else command["text"] or "an action"
    command.fight.log.tell(
        f"{actor.name} readies {action_name} for when {actor.ready_trigger_text}", actor
    )


def build_readied_ability_use(command: PassesCommand) -> AbilityUse:
    action_id = command.verb.name
    if action_id in ACTIONS:
        if action_id == "dash":
            violation = violations.find_use_violation(command.fight, command.actor, ACTIONS["dash"])
            command.enforce_rule(violation, "ready dash")
        return build_action_use(command, action_id)
    ability_use = build_nested_ability_use(command)
    ability = ability_use.ability
    action_text = f"ready {ability.name}"
    if ability.cost != ACTION or (
        isinstance(ability, PassesAbility) and ability.casting_round_count
    ):
        command.enforce_rule("only what takes 1 action can be readied", action_text)
    command.enforce_rule(
        violations.find_use_violation(command.fight, command.actor, ability), action_text
    )
    validate_targets(command, ability_use, is_deferred=True)
    return ability_use


def run_release_command(command: PassesCommand) -> None:
    actor = command.actor
    if not actor.ready_trigger_text:
        raise BadInput(f"{actor.name} has readied nothing")
    command.enforce_rule(find_reaction_violation(command.rules, actor), "take the readied action")
    ability = actor.readied_ability
    if ability is not None and not ability.action_id:
        actor.readied_targets = command["targets"] or actor.readied_targets
        validate_targets(command, AbilityUse(ability, actor.readied_targets))
    ready_action.release_readied_action(command.rules, actor)


def has_targeted_readied_ability(command: PassesCommand) -> bool:
    ability = command.actor.readied_ability
    return ability is not None and not ability.action_id


def run_pick_up_command(command: PassesCommand) -> None:
    actor = command.actor
    thrown_weapon = pick_up_thrown_weapon(command)
    assert isinstance(thrown_weapon, PassesAbility)
    if thrown_weapon in actor.thrown_weapons:
        actor.thrown_weapons = copy_without_weapon(actor.thrown_weapons, thrown_weapon)
    else:
        weapon = command.fight.registry[thrown_weapon.key.removesuffix("/thrown")]
        assert isinstance(weapon, PassesAbility)
        actor.picked_up_weapons += (weapon,)


def copy_without_weapon(
    weapons: tuple[PassesAbility, ...], weapon: PassesAbility
) -> tuple[PassesAbility, ...]:
    index = weapons.index(weapon)
    return weapons[:index] + weapons[index + 1 :]


def list_dying_fighters(command: PassesCommand) -> list[PassesCombatant]:
    return [fighter for fighter in command.visible_fighters if fighter.status == STATUS_FALLEN]


def create_action_verb(
    action_id: str, description: str, *parameters: Parameter
) -> Verb[PassesCommand]:
    return Verb(action_id, description, create_action_handler(action_id), parameters)


def create_weapon_parameter(unarmed_count: int) -> WeaponParameter:
    return WeaponParameter(
        "weapon",
        placeholder="WEAPON|unarmed",
        list_candidates=lambda command: (
            *list_attack_abilities(command),
            *command.actor.unarmed_attacks[:unarmed_count],
        ),
    )


BONUS_FLAG = FlagParameter(
    "bonus_action", keyword=AS_BONUS_ACTION, aliases=("as bonus action", "bonus action")
)
RARE_BONUS_FLAG = replace(BONUS_FLAG, is_listed=False)
SECONDARY_ATTACK_PARAMETERS = (
    *(
        replace(parameter, is_listed=parameter.name != "variant")
        for parameter in create_attack_parameters()
    ),
    ADVANTAGE,
    MANUAL_RESULT,
)
ACTION_VERBS = (
    create_action_verb("escape", "Try to break free", RARE_BONUS_FLAG),
    create_action_verb("dash", "Double the round's movement; first pass only", BONUS_FLAG),
    create_action_verb("disengage", "Provoke no opportunity attacks this turn", BONUS_FLAG),
    create_action_verb("dodge", "Be harder to hit until the next turn", BONUS_FLAG),
    create_action_verb(
        "help",
        "Give advantage on a check, or an attack",
        CombatantParameter("target", placeholder="ALLY", label="Ally", list_candidates=list_allies),
        CombatantParameter(
            "enemy",
            keyword="against",
            placeholder="ENEMY",
            label="Against",
            list_candidates=list_enemies,
            is_optional=True,
        ),
        RARE_BONUS_FLAG,
    ),
    create_action_verb(
        "hide",
        "Hide from those who cannot see it",
        CombatantListParameter(
            "observers",
            keyword="from",
            label="From",
            list_candidates=list_other_fighters,
            is_optional=True,
        ),
        BONUS_FLAG,
    ),
    create_action_verb("search", "Look for what is hidden", RARE_BONUS_FLAG),
    create_action_verb(
        "stabilise",
        "Give first aid to the dying",
        replace(SUBJECT, list_candidates=list_dying_fighters),
        RARE_BONUS_FLAG,
    ),
)
READIED_ACTION = NestedActionParameter(
    "action",
    verbs=(
        *create_nested_verbs(create_attack_parameters(create_weapon_parameter(unarmed_count=2))),
        *(verb for verb in ACTION_VERBS if verb.name != "disengage"),
    ),
    is_optional=True,
)
VERBS: tuple[Verb[PassesCommand], ...] = (
    Verb(
        "attack",
        "Make one attack of the Attack action",
        run_attack_command,
        (
            *create_attack_parameters(
                create_weapon_parameter(unarmed_count=1), variant_usage="at long range"
            ),
            ADVANTAGE,
            MANUAL_RESULT,
        ),
    ),
    Verb(
        "offhand",
        "Attack with a second light weapon",
        create_variant_attack_handler("off hand"),
        SECONDARY_ATTACK_PARAMETERS,
    ),
    Verb(
        "throw",
        "Throw a melee weapon",
        create_variant_attack_handler("thrown"),
        SECONDARY_ATTACK_PARAMETERS,
    ),
    Verb("grapple", "Grapple, in place of one attack", run_grapple_command, (TARGET, ADVANTAGE)),
    *ACTION_VERBS,
    Verb(
        "ready",
        "Hold an action for later in the round",
        run_ready_command,
        (
            READIED_ACTION,
            replace(
                DEED, label="Or something else", hint="which the GM resolves", replaces="action"
            ),
            TriggerParameter(
                "trigger", is_optional=True, default=ActionTrigger("the moment comes")
            ),
        ),
        split_text=split_ready_arguments,
    ),
    Verb(
        "release",
        "Take the readied action, as a reaction",
        run_release_command,
        (
            replace(
                TARGETS,
                keyword="on",
                label="Another target",
                is_optional=True,
                is_usually_single=True,
                is_offered=has_targeted_readied_ability,
            ),
        ),
        is_urgent=lambda actor: bool(actor.ready_trigger_text),
    ),
    Verb(
        "interact",
        "Handle an object; the turn's first is free",
        create_freeform_action_handler("interact", "interacts"),
        FREEFORM_PARAMETERS,
    ),
    Verb(
        "object",
        "The Use an Object action",
        create_freeform_action_handler("use an object", "uses an object"),
        (*FREEFORM_PARAMETERS, RARE_BONUS_FLAG),
        action_id="use an object",
    ),
    Verb(
        "improvise",
        "Any other action",
        create_freeform_action_handler("improvise", "improvises"),
        (*FREEFORM_PARAMETERS, RARE_BONUS_FLAG),
    ),
    Verb(
        "pick up",
        "Take a thrown weapon, as an interaction",
        run_pick_up_command,
        (create_dropped_weapon_parameter(lambda actor, weapon: True),),
        title="Pick up",
    ),
    *GRID_VERBS,
)
