"""Forecasts a use in its context, and names the abilities and effects that the odds leave out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from fracas.contract.distributions import run_within_budget
from fracas.contract.forecast import Forecast, list_adjusting_effect_names
from fracas.contract.forecast_context import assume_ability_use
from fracas.contract.game import Game
from fracas.dice.expression import DiceExpression
from fracas.engine import ability as events
from fracas.engine.ability import TARGET_SELF, Ability
from fracas.engine.context import AbilityContext
from fracas.engine.effect import MAXIMUM_DAMAGE
from fracas.engine.event_operations import EventOperation
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.formula import Formula, get_formula_term
from fracas.engine.operation import Operation
from fracas.engine.pool_operations import MaximizeDiceOperation, PoolChangeOperation
from fracas.engine.pools import BankedTotalProperty
from fracas.engine.recasting import RecastOperation
from fracas.engine.steps import GrantUseOperation
from fracas.engine.targeting import find_event_target
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_HIT, OUTCOME_MISS, TriggerEvent
from fracas.engine.triggers import can_trigger_ability, observes_event
from fracas.engine.variables import PropertyVariable
from fracas.engine.violations import find_eligibility_violation
from fracas.sheets.formula_parser import iter_formula_nodes

# The events of one use, by subject.
USER_EVENTS = (events.ABOUT_TO_USE, events.USED, events.ABOUT_TO_DEAL_DAMAGE, events.DEALT_DAMAGE)
TARGET_EVENTS = (events.ABOUT_TO_TAKE_DAMAGE, events.DAMAGED)
ATTACKER_EVENTS = (events.ATTACKING, events.ATTACK_ROLLED, events.HIT, events.CRIT, events.MISS)
DEFENDER_EVENTS = (events.ATTACKED, events.ATTACK_ROLLED_AGAINST, events.ABOUT_TO_BE_HIT)
# An effect that is applied at one of these counts for the same use.
EVENTS_BEFORE_DAMAGE = (
    events.ABOUT_TO_USE
    | events.ATTACKING
    | events.ATTACKED
    | events.ATTACK_ROLLED
    | events.ATTACK_ROLLED_AGAINST
    | events.ABOUT_TO_BE_HIT
)
OWN_RULES_NAME = "its special rules"
SAMPLE_DIE_SIDES = 20
# A trigger counts as possible if it fires on any of these (outcome, die face, amount) samples.
EVENT_SAMPLES = tuple(
    product((OUTCOME_MISS, OUTCOME_HIT, OUTCOME_CRIT), (1, SAMPLE_DIE_SIDES), (1, 1000))
)


def forecast_ability_use(
    game: Game, fight: Fight, user: Fighter, ability: Ability, target: Fighter
) -> Forecast | None:
    """Return the game's forecast with pools, formulas and `during` effects, and its omissions."""
    with assume_ability_use(fight, user, ability, target) as context:
        forecast = run_within_budget(game.forecast, fight.rules, user, ability, target)
        if forecast is None:
            return None
        names = [*forecast.omitted, *iter_omitted_trigger_names(fight, user, ability, target)]
        names += list_adjusting_effect_names(user, MAXIMUM_DAMAGE, target)
        failure_predicate = ability.save_failure_predicate
        if failure_predicate is not None and failure_predicate.evaluate(context):
            names.append("the automatic failure of the save")
    if ability.costs and ability.costs[0].is_variable:
        names.append(f"more than the least {ability.costs[0].pool_name}")
    names += [step.name for step in ability.list_nested_abilities()[1:] if deals_damage(step)]
    # A step or an effect takes the name of its ability by default.
    names = [
        OWN_RULES_NAME if name.casefold() == ability.name.casefold() else name for name in names
    ]
    return replace(forecast, omitted=tuple(dict.fromkeys(names)))


def deals_damage(ability: Ability) -> bool:
    """Return whether `ability` deals damage to others, or starts a use that may."""
    is_harmful = ability.is_attack or ability.damage is not None
    return (
        (is_harmful and ability.target_type != TARGET_SELF)
        or has_operation(ability, GrantUseOperation)
        or has_operation(ability, RecastOperation)
    )


def fills_damaging_pool(owner: Fighter, ability: Ability) -> bool:
    """Return whether `ability` adds to a pool, and `owner` may deal damage when that happens."""
    return has_operation(ability, PoolChangeOperation) and any(
        deals_damage(step)
        for trigger in owner.triggered_abilities
        if trigger.own_events & events.POOL_GAINED
        for step in trigger.list_nested_abilities()
    )


def has_operation(ability: Ability, operation_class: type[Operation]) -> bool:
    return any(isinstance(operation, operation_class) for operation in ability.operations)


def can_change_result(owner: Fighter, ability: Ability, kind: int, is_on_user_side: bool) -> bool:
    """Return whether `ability`, triggered by `kind`, can change the roll or the damage."""
    is_included = ability.is_attack_addon and not ability.requires_confirmation
    return any(
        has_operation(step, EventOperation)
        or (step.effects and kind & EVENTS_BEFORE_DAMAGE and not step.is_quiet)
        or (is_on_user_side and deals_damage(step) and not (is_included and step is ability))
        or (is_on_user_side and fills_damaging_pool(owner, step))
        for step in ability.list_nested_abilities()
    )


def iter_omitted_trigger_names(
    fight: Fight, user: Fighter, ability: Ability, target: Fighter
) -> Iterator[str]:
    """Yield the triggers that may change the result. Others' optional reactions are left out."""
    user_kinds = USER_EVENTS + ATTACKER_EVENTS * ability.is_attack
    target_kinds = TARGET_EVENTS + DEFENDER_EVENTS * ability.is_attack
    target_kinds += (events.SAVE_ROLLED,) * bool(ability.save)
    stages = [*product(user_kinds, [user]), *product(target_kinds, [target])]
    stages = [(kind, subject) for kind, subject in stages if fight.has_listener(kind, subject)]
    for owner in fight.fighters if stages else ():
        for trigger in owner.list_abilities() if owner.is_in_fight() else ():
            if trigger.requires_confirmation and owner is not user:
                continue
            for kind, subject in stages:
                is_listening = (
                    trigger.own_events & kind
                    if owner is subject
                    else observes_event(fight, owner, trigger, kind, subject)
                )
                if not is_listening:
                    continue
                names = [trigger.name] * can_change_result(
                    owner, trigger, kind, owner.side == user.side
                )
                if kind & EVENTS_BEFORE_DAMAGE and owner is user:
                    names += list_pool_reader_names(user, ability, trigger)
                event = TriggerEvent(user, target, ability)
                if names and can_trigger_fire(
                    AbilityContext(fight, owner, trigger), trigger, event, subject
                ):
                    yield from names


def list_pool_reader_names(user: Fighter, ability: Ability, trigger: Ability) -> list[str]:
    """Name the parts of a use of `ability` that read a pool that `trigger` changes."""
    changed_names = {
        operation.pool.name
        for step in trigger.list_nested_abilities()
        for operation in step.operations
        if isinstance(operation, PoolChangeOperation | MaximizeDiceOperation)
    }
    if not changed_names:
        return []
    addons = [addon for addon in user.list_abilities() if addon.is_attack_addon]
    readers = [(part.name, part.predicate, part.damage) for part in addons * ability.is_attack]
    readers.append((ability.name, None, ability.damage))
    readers += [
        (active_effect.effect.name, active_effect.effect.predicate, modifier.add)
        for active_effect in user.effects
        for modifier in active_effect.effect.modifiers
    ]
    return [
        name
        for name, predicate, dice in readers
        if not changed_names.isdisjoint(iter_read_property_names(predicate, dice))
    ]


def iter_read_property_names(
    predicate: Formula | None, dice: DiceExpression | None
) -> Iterator[str]:
    term = None if dice is None else get_formula_term(dice)
    for formula in (predicate, None if term is None else term.formula):
        for node in () if formula is None else iter_formula_nodes(formula):
            if isinstance(node, PropertyVariable):
                source = node.creature_property
                yield source.pool.name if isinstance(source, BankedTotalProperty) else source.name


def can_trigger_fire(
    context: AbilityContext, trigger: Ability, event: TriggerEvent, subject: Fighter
) -> bool:
    fight, owner, cause = context.fight, context.user, event.ability
    context.event, context.subject = event, subject
    context.other = event.actor if subject is event.recipient else event.recipient
    is_on_self = trigger.target_type == TARGET_SELF
    context.target = target = context.other if is_on_self else find_event_target(context, trigger)
    event.topics = () if cause is None else (cause.damage_type, cause.save)
    event.sides = SAMPLE_DIE_SIDES
    fight.context = context
    try:
        for outcome, face, amount in EVENT_SAMPLES:
            event.outcome, event.face, event.amount = outcome, face, amount
            if can_trigger_ability(fight, owner, trigger) and (
                is_on_self
                or target is None
                or find_eligibility_violation(fight, owner, trigger, target) is None
            ):
                return True
        return False
    finally:
        fight.context = context.outer
