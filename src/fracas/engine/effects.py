"""Applying and removing effects, and concentration."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.engine.ability import ABOUT_TO_GAIN_EFFECT, GAINED_EFFECT, Ability
from fracas.engine.context import AbilityContext
from fracas.engine.effect import (
    ANCHOR_TARGET,
    ANCHOR_USER,
    CANNOT_ACT,
    CANNOT_MOVE,
    CHANGES_SIZE,
    UNTIL_CURRENT_TURN_END,
    UNTIL_ESCAPED,
    UNTIL_REMOVED,
    UNTIL_ROUNDS_ELAPSED,
    UNTIL_ROUNDS_TICKED,
    UNTIL_TURN_END,
    UNTIL_TURN_START,
    UNTIL_USER_DOWN,
    Duration,
    Effect,
)
from fracas.engine.fight import Fight
from fracas.engine.fighter import (
    STATUS_DEAD,
    STATUS_FALLEN,
    STATUS_GONE,
    STATUS_UP,
    ActiveEffect,
    Fighter,
)
from fracas.engine.resizing import update_size
from fracas.engine.trigger_event import TriggerEvent

MAX_STACK_COUNT: Final = 100


def apply_effect(
    fight: Fight,
    owner: Fighter,
    effect: Effect,
    source: Fighter | None,
    duration: Duration | None = None,
    is_silent: bool = False,
) -> ActiveEffect | None:
    """Apply `effect` to `owner`, for `duration` if given and otherwise for its default duration.

    Return None if `owner` is immune or already has MAX_STACK_COUNT stacks.
    """
    if is_immune_to_effect(owner, effect.name):
        if fight.watched:
            fight.log.tell(f"{owner.name} cannot be {effect.name}", owner)
        return None
    event: TriggerEvent | None = None
    if fight.has_listener(ABOUT_TO_GAIN_EFFECT | GAINED_EFFECT, owner):
        event = TriggerEvent(
            source, owner, None if fight.context is None else fight.context.ability
        )
        event.topics = (effect.name, effect.group)
        fight.dispatch(event, ABOUT_TO_GAIN_EFFECT, owner)
        if event.is_cancelled:
            return None
    if (effect.group or effect.is_unique) and not effect.is_supplement:
        remove_conflicting_effects(fight, owner, effect, source)
    active_effect = ActiveEffect(effect, source)
    if effect.only_with_user:
        active_effect.limited_to = source
    initialize_effect_expiry(fight, owner, active_effect, duration or effect.duration)
    if effect.stacks:
        stack_count = len([existing for existing in owner.effects if existing.effect is effect])
        if stack_count >= MAX_STACK_COUNT:
            return None
        retained = owner.effects
    else:
        retained = ()
        for existing in owner.effects:
            if is_effect_superseded_by(existing, active_effect):
                active_effect.first_round = existing.first_round
            else:
                retained = (*retained, existing)
    is_new = effect.stacks or effect.is_supplement or owner.find_effect(effect.name) is None
    owner.effects = (*retained, active_effect)
    fight.has_effects = True
    if fight.watched and not (is_silent or effect.is_supplement or effect.is_hidden):
        verb = "gains" if effect.zone_operation is None else "creates the zone"
        fight.log.tell(f"{owner.name} {verb} {format_active_effect(active_effect)}", owner)
    recompute_effect_flags(fight, owner)
    if is_new:
        fight.rules.handle_effect_gained(owner, effect)
    if event is not None:
        fight.dispatch(event, GAINED_EFFECT, owner)
    return active_effect


def link_effect_to_ability(active_effect: ActiveEffect, root: Ability) -> None:
    """Make `active_effect` end with the concentration on `root`, or when that is dispelled."""
    active_effect.requires_concentration = root.concentration
    if root.is_spell and "instantaneous" not in root.keywords:
        active_effect.spell_name, active_effect.spell_level = root.name, root.level


def remove_conflicting_effects(
    fight: Fight, owner: Fighter, effect: Effect, source: Fighter | None
) -> None:
    """Remove the other effects of its group from `owner`, and a unique `effect` from others."""
    for active_effect in owner.effects:
        existing = active_effect.effect
        if effect.group and existing.group == effect.group and existing.name != effect.name:
            remove_effect(fight, owner, active_effect)
    if effect.is_unique:
        for other in fight.fighters:
            for active_effect in other.effects if other is not owner else ():
                if active_effect.source is source and active_effect.effect.name == effect.name:
                    remove_effect(fight, other, active_effect)


def is_immune_to_effect(owner: Fighter, effect_name: str) -> bool:
    for existing in owner.effects:
        immunities = existing.effect.immune
        is_listed = len(immunities) > 0 and effect_name in immunities
        if is_listed and (not existing.is_in_force or existing.applies(owner)):
            return True
    return len(owner.immune) > 0 and effect_name in owner.immune


def is_effect_superseded_by(existing: ActiveEffect, replacement: ActiveEffect) -> bool:
    return (
        existing.effect is replacement.effect
        and existing.source is replacement.source
        and existing.until == replacement.until
        and existing.anchor is replacement.anchor
        and existing.last_round <= replacement.last_round
    )


def initialize_effect_expiry(
    fight: Fight, owner: Fighter, active_effect: ActiveEffect, duration: Duration
) -> None:
    active_fighters = fight.rules.acting()
    current_fighter = active_fighters[0] if active_fighters else owner
    until = duration.until
    anchor: Fighter | None = None
    active_effect.first_round = fight.rules.landing_round(owner, active_effect.effect)
    if until == UNTIL_ROUNDS_TICKED:
        active_effect.last_round = active_effect.first_round + duration.rounds
    elif until == UNTIL_CURRENT_TURN_END:
        until = UNTIL_TURN_END
        anchor = current_fighter
        active_effect.is_in_last_turn = True
    elif until == UNTIL_ROUNDS_ELAPSED:
        anchor = active_effect.source or current_fighter
        active_effect.last_round = max(active_effect.first_round, 1) + duration.rounds
    elif until in (UNTIL_TURN_START, UNTIL_TURN_END):
        anchor = owner
        active_effect.extra_turn_count = max(0, duration.rounds - 1)
        if duration.anchor_name == ANCHOR_USER:
            anchor = active_effect.source or current_fighter
        elif duration.anchor_name != ANCHOR_TARGET:
            for fighter in fight.fighters:
                if fighter.name.casefold() == duration.anchor_name.casefold():
                    anchor = fighter
    active_effect.until = until
    active_effect.anchor = anchor
    if anchor is not None:
        anchor.is_anchor = True


def format_active_effect(active_effect: ActiveEffect) -> str:
    """Return the effect's name and duration, omitting a duration that names a secret fighter."""
    name = active_effect.effect.name
    anchor = active_effect.anchor
    if active_effect.until in (UNTIL_ROUNDS_ELAPSED, UNTIL_ROUNDS_TICKED):
        return f"{name} until round {active_effect.last_round}"
    if anchor is not None and not anchor.is_secret():
        if active_effect.extra_turn_count:
            return f"{name} for {anchor.name}'s next {active_effect.extra_turn_count + 1} turns"
        boundary = "start" if active_effect.until == UNTIL_TURN_START else "end"
        turn_text = "turn" if active_effect.is_in_last_turn else "next turn"
        return f"{name} until the {boundary} of {anchor.name}'s {turn_text}"
    return name


def remove_effect(
    fight: Fight,
    owner: Fighter,
    active_effect: ActiveEffect,
    is_silent: bool = False,
    is_expired: bool = False,
) -> None:
    """Remove `active_effect` and its dependents. `is_expired` means that its duration elapsed."""
    if active_effect not in owner.effects:
        return
    owner.effects = tuple([other for other in owner.effects if other is not active_effect])
    recompute_effect_flags(fight, owner)
    name = active_effect.effect.name
    is_logged = fight.watched and not (is_silent or active_effect.effect.is_hidden)
    if is_logged and owner.is_in_fight() and owner.find_effect(name) is None:
        is_zone = active_effect.effect.zone_operation is not None
        text = f"{owner.name}'s zone {name} ends" if is_zone else f"{owner.name} loses {name}"
        fight.log.tell(text, owner)
    source = active_effect.source
    if active_effect.requires_concentration and source is not None:
        end_unused_concentration(fight, source)
    if active_effect.effect.is_summon_lifetime:
        dismiss_summon(fight, owner)
    for dependent in owner.effects:
        if is_dependent_on(owner, dependent, active_effect):
            remove_effect(fight, owner, dependent, is_silent, is_expired)
    end_operation = active_effect.effect.end_operation
    if end_operation is None or (active_effect.effect.requires_expiry and not is_expired):
        return
    if owner.is_in_fight():
        context = AbilityContext(fight, owner, None)
        context.source, context.target, context.affected_targets = source, owner, owner.alone
        fight.context = context
        end_operation.apply(context, end_operation.list_steps()[0], owner)
        fight.context = context.outer


def is_dependent_on(owner: Fighter, dependent: ActiveEffect, removed: ActiveEffect) -> bool:
    """Return whether `dependent` ends with `removed`, which `owner` has just lost."""
    parent, parent_name = removed.effect, dependent.effect.parent_name or dependent.parent_name
    if not parent_name or parent_name not in (parent.name, parent.group):
        return False
    return dependent.source is removed.source or owner.find_effect(parent.name) is None


def remove_effects_by_name(
    fight: Fight, owner: Fighter, effect_name: str, is_silent: bool = False
) -> None:
    """Remove each effect on `owner` whose name or group is `effect_name`."""
    for active_effect in owner.effects:
        effect = active_effect.effect
        if not effect.is_passive and effect_name in (effect.name, effect.group):
            remove_effect(fight, owner, active_effect, is_silent)


def recompute_effect_flags(fight: Fight, owner: Fighter) -> None:
    """Recompute which effects on `owner` are in force, and the state flags that they set."""
    could_act = not owner.flags & CANNOT_ACT
    flags: i64 = 0
    seen_names: list[str] = []
    for active_effect in reversed(owner.effects):
        effect = active_effect.effect
        if effect.is_passive:
            continue
        active_effect.is_in_force = effect.stacks or effect.name not in seen_names
        if active_effect.is_in_force and not effect.is_supplement:
            seen_names.append(effect.name)
            flags |= effect.flags
    owner.flags = flags
    if fight.adjustment_mask & CHANGES_SIZE:
        update_size(fight, owner, can_relocate=True)
    fight.rules.handle_effects_changed(owner)
    if could_act and flags & CANNOT_ACT:
        end_sustained_effects(fight, owner)
    if owner.height:
        fight.movement_rules.apply_fall_if_unable_to_fly(owner)


def end_sustained_effects(fight: Fight, fighter: Fighter) -> None:
    """End the concentration, grapples and auras that require `fighter` to be able to act."""
    break_concentration(fight, fighter)
    release_grapples(fight, fighter)
    if fighter.status != STATUS_UP:
        remove_effects_by_source(fight, fighter, UNTIL_USER_DOWN)


def release_grapples(fight: Fight, grappler: Fighter) -> None:
    remove_effects_by_source(fight, grappler, UNTIL_ESCAPED)


def remove_effects_by_source(fight: Fight, source: Fighter, until: str) -> None:
    if fight.has_effects:
        for owner in fight.fighters:
            for active_effect in owner.effects:
                if active_effect.source is source and active_effect.until == until:
                    remove_effect(fight, owner, active_effect)


def start_concentration(fight: Fight, fighter: Fighter, ability: Ability) -> None:
    break_concentration(fight, fighter)
    fighter.concentration_ability = ability


def break_concentration(fight: Fight, fighter: Fighter) -> None:
    ability = fighter.concentration_ability
    if ability is None:
        return
    fighter.concentration_ability = None
    if fight.watched:
        fight.log.tell(f"{fighter.name} stops concentrating on {ability.name}", fighter)
    fight.rules.handle_concentration_broken(fighter)
    for other in fight.fighters:
        for active_effect in other.effects:
            if active_effect.requires_concentration and active_effect.source is fighter:
                remove_effect(fight, other, active_effect)
        if other.summoner is fighter and other.summoning_ability is ability:
            dismiss_summon(fight, other)


def dismiss_summon(fight: Fight, summon: Fighter) -> None:
    if summon.is_in_fight():
        if fight.watched:
            fight.log.tell(f"{summon.name} vanishes", summon)
        set_status(fight, summon, STATUS_GONE)


def end_unused_concentration(fight: Fight, fighter: Fighter) -> None:
    """End the concentration of `fighter` if no effect or summoned creature depends on it."""
    ability = fighter.concentration_ability
    if ability is None or not any(
        step.effects or step.summons or step.zone_effect for step in ability.list_nested_abilities()
    ):
        return
    for other in fight.fighters:
        if other.status >= STATUS_DEAD:
            continue
        if other.summoner is fighter and other.summoning_ability is ability:
            return
        for active_effect in other.effects:
            if active_effect.requires_concentration and active_effect.source is fighter:
                return
    fighter.concentration_ability = None


def end_concentration_on_target(fight: Fight, target: Fighter) -> None:
    """End each concentration that only `target`, which is dead or gone, depended on."""
    for active_effect in target.effects:
        if active_effect.requires_concentration:
            remove_effect(fight, target, active_effect)
    summoner = target.summoner
    if summoner is not None and summoner.concentration_ability is target.summoning_ability:
        end_unused_concentration(fight, summoner)


def set_status(fight: Fight, fighter: Fighter, status: i64) -> None:
    """Set `fighter.status` and update the winner. Every status change must use this function."""
    fighter.status = status
    if status >= STATUS_FALLEN:
        end_sustained_effects(fight, fighter)
    if status >= STATUS_DEAD:
        end_concentration_on_target(fight, fighter)
        for summon in fighter.list_summons() if fight.has_commanded_summons else []:
            if summon.is_commanded:
                dismiss_summon(fight, summon)
    fight.update_winner()
    if fighter.height:
        fight.movement_rules.apply_fall_if_unable_to_fly(fighter)


def clear_prone_without_grid(fight: Fight, fighter: Fighter) -> None:
    """Remove prone if `fighter` can stand and no grid is in use, where movement is free."""
    if not fight.uses_grid and not fighter.flags & (CANNOT_ACT | CANNOT_MOVE):
        for active_effect in fighter.effects:
            if active_effect.effect.name == "prone" and active_effect.until == UNTIL_REMOVED:
                remove_effect(fight, fighter, active_effect)


def defense_change(fighter: Fighter) -> i64:
    """Return the sum of `Effect.defense` over the effects in force on `fighter`."""
    total: i64 = 0
    for active_effect in fighter.effects:
        if active_effect.effect.defense and active_effect.applies(fighter):
            total += active_effect.effect.defense
    return total


def action_change(fighter: Fighter) -> i64:
    """Return the actions gained (negative if lost): the sum of `Effect.actions` in force."""
    total: i64 = 0
    for active_effect in fighter.effects:
        if active_effect.effect.actions and active_effect.applies(fighter):
            total += active_effect.effect.actions
    return total
