"""Triggered abilities: event dispatch, confirmation of reactions, and on-hit extra damage."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine.ability import (
    CRIT,
    HIT,
    INCOMING_DAMAGE_EVENTS,
    SUBJECT_ALLY,
    SUBJECT_ENEMY,
    SUBJECT_SUMMON,
    TARGET_SELF,
    Ability,
)
from fracas.engine.adjustments import find_forbidding_effect
from fracas.engine.context import AbilityContext
from fracas.engine.damage import TypedDamage, roll_extra_damage
from fracas.engine.effects import remove_effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.limits import consume_ability_use, find_limit_violation, list_payable_counts
from fracas.engine.questions import NO, YES_OR_NO, Question
from fracas.engine.reach import is_near_and_unobstructed
from fracas.engine.targeting import find_event_target, select_targets
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_HIT, TriggerEvent
from fracas.engine.using import apply_final_operations, apply_target_outcome, use_ability
from fracas.engine.violations import find_target_violation, find_use_violation

# Deep recursion crashes compiled code, and mutually triggering abilities grow exponentially.
MAX_TRIGGER_DEPTH: Final = 20
MAX_CHAINED_TRIGGER_COUNT: Final = 1000


def dispatch_event(fight: Fight, event: TriggerEvent, kind: i64, subject: Fighter) -> None:
    """Offer the stage `kind` of `event` to the abilities of `subject`, then to everyone else's."""
    other = event.actor if subject is event.recipient else event.recipient
    expiring_effects = subject.effects
    if subject.trigger_mask & kind:
        for ability in subject.triggered_abilities:
            if ability.own_events & kind:
                offer_trigger(fight, subject, ability, event, kind, subject, other, None)
    if fight.observed_trigger_mask & kind:
        record_work(len(fight.fighters))
        for owner in fight.fighters:
            if owner.observed_trigger_mask & kind and owner is not subject:
                for ability in owner.triggered_abilities:
                    if observes_event(fight, owner, ability, kind, subject):
                        offer_trigger(fight, owner, ability, event, kind, subject, other, None)
            if fight.effect_trigger_mask & kind:
                offer_granted_triggers(fight, owner, event, kind, subject, other)
    elif fight.effect_trigger_mask & kind:
        offer_granted_triggers(fight, subject, event, kind, subject, other)
    else:
        return
    for active_effect in expiring_effects:
        if active_effect.ending_events & kind:
            remove_effect(fight, subject, active_effect)


def offer_granted_triggers(
    fight: Fight,
    owner: Fighter,
    event: TriggerEvent,
    kind: i64,
    subject: Fighter,
    other: Fighter | None,
) -> None:
    for active_effect in owner.effects:
        if not active_effect.effect.trigger_mask & kind:
            continue
        for ability in active_effect.effect.abilities:
            is_listening = (
                ability.own_events & kind != 0
                if owner is subject
                else observes_event(fight, owner, ability, kind, subject)
            )
            if is_listening and active_effect in owner.effects and active_effect.applies(owner):
                source = active_effect.source
                offer_trigger(fight, owner, ability, event, kind, subject, other, source)


def observes_event(
    fight: Fight, owner: Fighter, ability: Ability, kind: i64, subject: Fighter
) -> bool:
    """Return whether `ability` of `owner` responds to `kind` when it happens to `subject`."""
    if not ability.observed_events & kind:
        return False
    relations: i64 = SUBJECT_ALLY if subject.side == owner.side else SUBJECT_ENEMY
    if subject.summoner is owner:
        relations |= SUBJECT_SUMMON
    if not ability.subject_mask & relations or (subject.is_hidden and subject.side != owner.side):
        return False
    max_squares = max(1, ability.max_subject_distance // fight.movement_rules.square_size)
    return not ability.max_subject_distance or is_near_and_unobstructed(
        fight, owner, subject, max_squares
    )


def offer_trigger(
    fight: Fight,
    owner: Fighter,
    ability: Ability,
    event: TriggerEvent,
    kind: i64,
    subject: Fighter,
    other: Fighter | None,
    source: Fighter | None,
) -> None:
    if ability.is_attack_addon or event.is_cancelled:
        return
    context = AbilityContext(fight, owner, ability)
    context.event, context.subject, context.other, context.source = event, subject, other, source
    context.event_kind = kind
    # In the predicate of an ability on its own user, `target` is the event's other party.
    is_on_self = ability.target_type == TARGET_SELF
    context.target = other if is_on_self else find_event_target(context, ability)
    fight.context = context
    damage = event.amount if kind & INCOMING_DAMAGE_EVENTS else i64(0)
    # The dice of the interrupted roll belong to its own log line, which comes later.
    outer_details = fight.log.pop_pending_details() if fight.watched else None
    previous_faces = event.list_faces() if fight.watched else None
    if ability.trigger_variants:
        offer_trigger_variants(context, ability, damage)
    elif can_trigger_ability(fight, owner, ability):
        targets = select_targets(context, ability, ())
        if targets and confirm_trigger(context, ability, targets, damage):
            outer_stack = fight.trigger_stack
            start_index = len(fight.log.events) if fight.watched else 0
            if push_trigger(fight, owner, ability):
                use_ability(fight, owner, ability, targets)
            fight.trigger_stack = outer_stack
            if fight.watched and ability.is_setup and owner.is_secret():
                fight.log.conceal_events(start_index)
    fight.context = context.outer
    if outer_details is not None:
        inner_details = fight.log.pop_pending_details()
        fight.log.restore_details(outer_details)
        faces = event.list_faces()
        if outer_details[0] and faces != previous_faces:
            roller = event.actor
            fight.log.add_detail(f"changed to {faces}", roller is not None and roller.is_secret())
        fight.log.restore_details(inner_details)


def list_usable_variants(context: AbilityContext, ability: Ability) -> dict[str, Ability]:
    """Return the variants of `ability` that can trigger now, by their answer to its question."""
    fight, owner = context.fight, context.user
    usable_variants: dict[str, Ability] = {}
    for label, variant in {YES_OR_NO[0]: ability, **ability.trigger_variants}.items():
        for user, running_ability in fight.trigger_stack:
            if user is owner and running_ability is variant:
                return {}
        context.ability = variant
        is_relevant = variant.is_distinct_variant or not usable_variants
        if is_relevant and can_trigger_ability(fight, owner, variant):
            usable_variants[label] = variant
    return usable_variants


def offer_trigger_variants(context: AbilityContext, ability: Ability, damage: i64) -> None:
    """Ask which variant of `ability` to use, such as a higher level of a spell, and use it."""
    fight, owner = context.fight, context.user
    usable_variants = list_usable_variants(context, ability)
    if not usable_variants:
        return
    labels = tuple(usable_variants)
    first_variant = context.ability = usable_variants[labels[0]]
    targets = select_targets(context, first_variant, ())
    if not targets:
        return
    question = create_trigger_question(context, first_variant, (*labels, NO), targets, damage)
    question.choices = tuple(usable_variants.values())
    variant = usable_variants.get(fight.ask(question))
    if variant is None:
        return
    context.ability = variant
    if variant.is_area or variant.max_target_count != first_variant.max_target_count:
        targets = select_targets(context, variant, ())
    outer_stack = fight.trigger_stack
    if can_trigger_ability(fight, owner, variant) and push_trigger(fight, owner, variant):
        use_ability(fight, owner, variant, targets)
    fight.trigger_stack = outer_stack


def push_trigger(fight: Fight, owner: Fighter, ability: Ability) -> bool:
    """Add `ability` to `fight.trigger_stack`, which the caller restores. False if past a limit."""
    outer_stack = fight.trigger_stack
    fight.chained_trigger_count = fight.chained_trigger_count + 1 if outer_stack else i64(1)
    is_too_deep = len(outer_stack) >= MAX_TRIGGER_DEPTH
    if is_too_deep or fight.chained_trigger_count > MAX_CHAINED_TRIGGER_COUNT:
        if fight.watched:
            fight.log.tell(f"The chain of triggers is cut off before {ability.name}", owner)
        return False
    fight.trigger_stack += ((owner, ability),)
    if fight.watched and ability.announcement:
        fight.log.tell(f"{owner.name}'s {ability.name} begins", owner)
        fight.log.log_standalone_event(f"For the GM: {ability.announcement}", is_secret=True)
    if fight.watched and ability.when and ability.note:
        text = f"For the GM, {owner.name}'s {ability.name}: {' '.join(ability.note.split())}"
        fight.log.log_standalone_event(text, is_secret=True)
    return True


def can_trigger_ability(fight: Fight, owner: Fighter, ability: Ability) -> bool:
    for user, running_ability in fight.trigger_stack:
        if user is owner and running_ability is ability:
            return False
    if ability.requires_confirmation or ability.is_attack:
        return find_use_violation(fight, owner, ability) is None
    # A passive trait triggers even if its owner cannot act, and a step even if it has fallen.
    is_present = owner.is_in_fight() or ability.is_step
    return (
        is_present
        and find_limit_violation(fight, owner, ability) is None
        and find_forbidding_effect(fight, owner, ability) is None
    )


def create_trigger_question(
    context: AbilityContext,
    ability: Ability,
    options: tuple[str, ...],
    targets: tuple[Fighter, ...],
    damage: i64,
) -> Question:
    owner = context.user
    default_answer = options[0] if ability.is_resource_free else NO
    question = Question(owner, ability.name, options, default_answer)
    question.ability, question.targets = ability, targets
    if damage:
        question.damage = damage
    if context.fight.watched:
        question.text = f"Does {owner.name} use {ability.name.rstrip('?!')}?"
    return question


def confirm_trigger(
    context: AbilityContext, ability: Ability, targets: tuple[Fighter, ...], damage: i64
) -> bool:
    """Ask whether to use `ability`. For a variable cost, the answer is the amount to spend."""
    if not ability.requires_confirmation:
        return True
    fight, owner = context.fight, context.user
    counts = list_payable_counts(context, ability)
    options: tuple[str, ...] = (*counts, NO) if len(counts) > 1 else YES_OR_NO
    question = create_trigger_question(context, ability, options, targets, damage)
    if fight.watched and len(counts) > 1:
        question.text += f" Say how much {ability.costs[0].pool_name} to spend."
    answer = fight.ask(question)
    if len(counts) > 1 and answer != NO:
        context.chosen_count = int(answer)
    return answer != NO and can_trigger_ability(fight, owner, ability)


def create_attack_addon_context(
    fight: Fight,
    attacker: Fighter,
    ability: Ability,
    weapon: Ability,
    target: Fighter,
    is_critical: bool,
) -> AbilityContext | None:
    """Return the context in which `ability` joins a hit of `weapon`, or None if it cannot."""
    event_mask: i64 = HIT | CRIT if is_critical else HIT
    if not (ability.is_attack_addon and ability.own_events & event_mask):
        return None
    event = TriggerEvent(attacker, target, weapon)
    event.outcome = OUTCOME_CRIT if is_critical else OUTCOME_HIT
    context = AbilityContext(fight, attacker, ability)
    context.event, context.subject, context.other, context.target = event, attacker, target, target
    context.event_kind = CRIT if is_critical else HIT
    fight.context = context
    is_allowed = (
        can_trigger_ability(fight, attacker, ability)
        and find_target_violation(fight, attacker, ability, target) is None
    )
    fight.context = context.outer
    return context if is_allowed else None


def roll_joining_damage(
    fight: Fight,
    attacker: Fighter,
    weapon: Ability,
    target: Fighter,
    is_critical: bool,
    is_doubled: bool,
) -> tuple[TypedDamage, ...]:
    """Roll and return the additional damage components of a hit on `target`.

    They are the `extra_damage` of `weapon`, and the on-hit abilities of `attacker` (such as a sneak
    attack), which this also pays for and whose riders it applies. Pass the result to `weigh_blow`
    with the main damage, so that defenses and saves apply once.
    """
    components = roll_extra_damage(fight, attacker, weapon, is_doubled)
    if not (attacker.trigger_mask | fight.effect_trigger_mask) & (HIT | CRIT):
        return components
    for ability in list_attack_addons(attacker):
        context = create_attack_addon_context(fight, attacker, ability, weapon, target, is_critical)
        if context is not None:
            fight.context = context
            # The weapon's dice belong to the line of its damage, which comes later.
            weapon_details = fight.log.pop_pending_details() if fight.watched else None
            components += resolve_attack_addon(context, ability, weapon, target, is_doubled)
            if weapon_details is not None:
                fight.log.restore_details(weapon_details)
            fight.context = context.outer
    return components


def list_attack_addons(attacker: Fighter) -> tuple[Ability, ...]:
    addons: tuple[Ability, ...] = ()
    for ability in attacker.triggered_abilities:
        if ability.is_attack_addon:
            addons = (*addons, ability)
    for active_effect in attacker.effects:
        if active_effect.effect.trigger_mask & (HIT | CRIT):
            for ability in active_effect.effect.abilities:
                if ability.is_attack_addon and active_effect.applies(attacker):
                    addons = (*addons, ability)
    return addons


def resolve_attack_addon(
    context: AbilityContext, ability: Ability, weapon: Ability, target: Fighter, is_doubled: bool
) -> tuple[TypedDamage, ...]:
    fight, attacker, damage = context.fight, context.user, ability.damage
    if (
        damage is None
        or not confirm_trigger(context, ability, target.alone, damage=0)
        or not fight.rules.pay(attacker, ability, target.alone)
    ):
        return ()
    consume_ability_use(fight, attacker, ability)
    total = fight.roll(attacker, "damage", damage, is_doubled)
    component = TypedDamage(damage, total, ability.damage_type or weapon.damage_type)
    extra_components = roll_extra_damage(fight, attacker, ability, is_doubled)
    context.rolled_damage = total
    if fight.watched:
        fight.log.tell(f"{attacker.name} adds {ability.name}", attacker)
    outer_stack = fight.trigger_stack
    if push_trigger(fight, attacker, ability):
        apply_target_outcome(fight, attacker, ability, target, is_affected=True)
        apply_final_operations(context, ability)
    fight.trigger_stack = outer_stack
    return (component, *extra_components)
