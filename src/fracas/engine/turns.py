"""Turn and round boundary processing shared by all games. Each game decides when to call it."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import ROUND_START, TURN_END, TURN_START, Ability
from fracas.engine.context import AbilityContext
from fracas.engine.damage import apply_type_defenses, heal, hurt
from fracas.engine.effect import (
    CREATES_ZONE,
    UNTIL_ESCAPED,
    UNTIL_ROUND_END,
    UNTIL_ROUNDS_ELAPSED,
    UNTIL_SAVED,
    UNTIL_TURN_END,
    UNTIL_TURN_START,
    Effect,
)
from fracas.engine.effects import remove_effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import ActiveEffect, Fighter
from fracas.engine.limits import refresh_round_limits, roll_recharges
from fracas.engine.pool_definition import REFILL_TURN, refill_pools
from fracas.engine.zones import trigger_zones_at_turn_boundary


def start_round(fight: Fight) -> None:
    """Increment `fight.round` and log the round's heading."""
    fight.round += 1
    if fight.watched:
        fight.log.tell(f"Round {fight.round}", heading=True)
    if fight.trigger_mask & ROUND_START:
        for fighter in fight.fighters:
            fight.fire(ROUND_START, fighter, other=None)


def end_round(fight: Fight) -> None:
    """Remove the effects that expire at the end of this round."""
    if fight.watched:
        fight.log.add_turn_boundary()
    if not fight.has_effects:
        return
    for owner in fight.fighters:
        for active_effect in owner.effects:
            # A round count expires here only if its anchor's turn did not occur.
            until = active_effect.until
            is_overdue = until == UNTIL_ROUNDS_ELAPSED and active_effect.last_round <= fight.round
            if is_overdue or until == UNTIL_ROUND_END:
                remove_effect(fight, owner, active_effect, is_expired=True)


def start_turn(fight: Fight, fighter: Fighter) -> None:
    """Call `prepare_turn`, and fire the TURN_START triggers of `fighter`."""
    prepare_turn(fight, fighter)
    fight.fire(TURN_START, fighter, other=None)


def prepare_turn(fight: Fight, fighter: Fighter) -> None:
    """Increment `fight.turn`, and expire the effects that last until the turn of `fighter`.

    On its first turn of a round, also apply its periodic effects and roll its recharges.
    """
    fight.turn += 1
    if fight.has_turn_pools:
        for owner in fight.fighters:
            if owner.pool_definitions:
                refill_pools(owner, REFILL_TURN)
    apply_turn_start(fight, fighter)
    if fight.has_commanded_summons:
        for summon in list_commanded_summons(fight, fighter):
            refresh_round_limits(summon)
            apply_turn_start(fight, summon)
            fight.fire(TURN_START, summon, other=None)


def list_commanded_summons(fight: Fight, summoner: Fighter) -> list[Fighter]:
    """Return the summons that share the turn of `summoner`, with any that anchor a duration."""
    return [
        fighter
        for fighter in fight.fighters
        if fighter.is_commanded
        and fighter.summoner is summoner
        and (fighter.is_in_fight() or fighter.is_anchor)
    ]


def apply_turn_start(fight: Fight, fighter: Fighter) -> None:
    is_first_this_round = fighter.last_turn_start_round != fight.round
    fighter.last_turn_start_round = fight.round
    if fighter.is_anchor:
        expire_turn_start_effects(fight, fighter)
    if is_first_this_round and fighter.is_in_fight():
        if fighter.effects:
            fight.rules.apply_periodic_effects(fighter)
        if fighter.ability_usages:
            roll_recharges(fight, fighter)
        if fight.adjustment_mask & CREATES_ZONE:
            trigger_zones_at_turn_boundary(fight, fighter, is_turn_start=True)


def end_turn(fight: Fight, fighter: Fighter) -> None:
    """Fire the TURN_END triggers of `fighter`, and expire effects.

    On its first turn of a round, also roll its saves against lasting effects.
    """
    if fight.watched:
        fight.log.add_turn_boundary()
    is_first_this_round = fighter.last_turn_end_round != fight.round
    fighter.last_turn_end_round = fight.round
    fight.fire(TURN_END, fighter, other=None)
    if fight.adjustment_mask & CREATES_ZONE and is_first_this_round:
        trigger_zones_at_turn_boundary(fight, fighter, is_turn_start=False)
    if fight.has_commanded_summons:
        for summon in list_commanded_summons(fight, fighter):
            end_turn(fight, summon)
    if fighter.effects and is_first_this_round and fighter.is_in_fight():
        attempted: list[ActiveEffect] = []
        for active_effect in fighter.effects:
            if active_effect.until == UNTIL_SAVED and not any(
                have_same_save(active_effect, previous) for previous in attempted
            ):
                attempted.append(active_effect)
                if roll_repeated_save(fight, fighter, active_effect):
                    remove_effects_ended_by_save(fight, fighter, active_effect)
    if fighter.is_anchor:
        expire_turn_end_effects(fight, fighter)


def roll_repeated_save(fight: Fight, fighter: Fighter, active_effect: ActiveEffect) -> bool:
    """The save has no source or ability, but effects' predicates see the ability that caused it."""
    outer_context, source = fight.context, active_effect.source
    if fight.needs_context and source is not None:
        fight.context = AbilityContext(fight, source, find_applying_ability(source, active_effect))
    is_success = fight.rules.saving_throw(fighter, active_effect.save, active_effect.dc, None, None)
    fight.context = outer_context
    return is_success


def find_applying_ability(source: Fighter, active_effect: ActiveEffect) -> Ability | None:
    for ability in source.attacks + source.abilities:
        for step in ability.list_nested_abilities():
            if step.save == active_effect.save and active_effect.effect in step.effects:
                return step
    return None


def pass_empty_turn(fight: Fight, fighter: Fighter) -> None:
    """Skip the turn of `fighter`: only expire the effects that last until its start or end."""
    if fighter.is_anchor:
        expire_turn_start_effects(fight, fighter)
        expire_turn_end_effects(fight, fighter)


def find_escapable_effect(fighter: Fighter) -> ActiveEffect | None:
    """Return the effect that an escape attempt targets, preferring a grapple, or None."""
    for until in (UNTIL_ESCAPED, UNTIL_SAVED):
        for active_effect in fighter.effects:
            if active_effect.until == until:
                return active_effect
    return None


def have_same_save(first: ActiveEffect, second: ActiveEffect) -> bool:
    return (
        first.until == second.until
        and first.source is second.source
        and first.save == second.save
        and first.dc == second.dc
    )


def remove_effects_ended_by_save(
    fight: Fight, fighter: Fighter, saved_effect: ActiveEffect
) -> None:
    """Remove every effect on `fighter` that shares its save with `saved_effect`."""
    for active_effect in fighter.effects:
        if have_same_save(active_effect, saved_effect):
            remove_effect(fight, fighter, active_effect)


def expire_turn_start_effects(fight: Fight, anchor: Fighter) -> None:
    for owner in fight.fighters:
        for active_effect in owner.effects:
            if active_effect.anchor is anchor:
                until = active_effect.until
                if until == UNTIL_TURN_END:
                    active_effect.is_in_last_turn = active_effect.extra_turn_count == 0
                    active_effect.extra_turn_count = max(0, active_effect.extra_turn_count - 1)
                elif until == UNTIL_TURN_START or active_effect.last_round <= fight.round:
                    remove_effect(fight, owner, active_effect, is_expired=True)


def expire_turn_end_effects(fight: Fight, anchor: Fighter) -> None:
    anchor.is_anchor = False
    for owner in fight.fighters:
        for active_effect in owner.effects:
            if active_effect.anchor is anchor:
                if active_effect.is_in_last_turn:
                    remove_effect(fight, owner, active_effect, is_expired=True)
                else:
                    anchor.is_anchor = True


def roll_effect_tick_damage(
    fight: Fight, fighter: Fighter, effect: Effect, dice: DiceExpression
) -> i64:
    """Return one round's damage of `effect` to `fighter`, after its defenses."""
    total = fight.rules.roll_periodic_damage(fighter, effect, dice)
    if fight.watched and not (dice.has_dice or effect.is_hidden):
        # Without dice there is no roll detail to name the cause.
        fight.log.add_detail(f"{effect.name} {total}", fighter.is_secret())
    return apply_type_defenses(fight, fighter, total, effect.damage_type)


def apply_periodic_effects(fight: Fight, fighter: Fighter) -> None:
    for active_effect in fighter.effects:
        effect = active_effect.effect
        is_periodic = effect.damage_each_round is not None or effect.heal_each_round is not None
        if not (is_periodic and fighter.is_in_fight() and active_effect.applies(fighter)):
            continue
        if effect.damage_each_round is not None:
            amount = roll_effect_tick_damage(fight, fighter, effect, effect.damage_each_round)
            hurt(fight, active_effect.source, fighter, amount)
        if effect.heal_each_round is not None and 0 < fighter.hp < fighter.max_hp:
            heal(fight, fighter, fight.roll(fighter, effect.name, effect.heal_each_round))
