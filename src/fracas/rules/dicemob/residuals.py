"""Step One: residual effects and regeneration.

An effect is active from its `first_round` until its `last_round` starts. It modifies action counts
in each active round, and ticks in Step One of the following round.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from fracas.engine.damage import heal, hurt
from fracas.engine.effect import UNTIL_ROUNDS_ELAPSED, UNTIL_ROUNDS_TICKED, Duration, Effect
from fracas.engine.effects import apply_effect, is_immune_to_effect, remove_effect
from fracas.engine.events import DetailLists
from fracas.engine.fighter import STATUS_DEAD, STATUS_OUT, ActiveEffect, Fighter
from fracas.engine.turns import roll_effect_tick_damage
from fracas.rules.dicemob.combatant import ACTION_COUNT_MASK, DiceMobCombatant

if TYPE_CHECKING:
    from fracas.rules.dicemob.game import DiceMob


def compute_start_round(game: DiceMob, target: DiceMobCombatant, effect: Effect) -> i64:
    """Return the round in which `effect` starts: the next one if `target` has had its turn."""
    round_number = game.fight.round
    is_delayed = target.last_turn_round == round_number and (
        game.effects_wait or any(list_action_changes(effect))
    )
    return round_number + 1 if is_delayed else round_number


def list_action_changes(effect: Effect) -> list[int]:
    """Return the change that `effect` makes to each action type that it names."""
    bonuses = [
        modifier.add for modifier in effect.modifiers if modifier.roll_mask == ACTION_COUNT_MASK
    ]
    return [effect.actions, *[bonus.constant for bonus in bonuses if bonus is not None]]


def apply_residual(
    game: DiceMob,
    target: DiceMobCombatant,
    effect: Effect,
    source: Fighter | None,
    round_count: i64,
) -> None:
    """Apply `effect`. Reapplying a non-stacking residual extends it, so that no tick is skipped."""
    fight = game.fight
    round_count = i64(1) if game.residuals_tick_once else round_count
    for active_effect in target.effects:
        is_same_residual = (
            active_effect.effect is effect and active_effect.until == UNTIL_ROUNDS_TICKED
        )
        if is_same_residual and not (effect.stacks or is_immune_to_effect(target, effect.name)):
            start_round = game.landing_round(target, effect)
            active_effect.last_round = max(active_effect.last_round, start_round + round_count)
            active_effect.source = source
            if fight.watched:
                text = f"{target.name} has {effect.name} until round {active_effect.last_round}"
                fight.log.tell(text, target)
            return
    apply_effect(fight, target, effect, source, Duration(UNTIL_ROUNDS_TICKED, rounds=round_count))


def has_round_duration(active_effect: ActiveEffect) -> bool:
    return active_effect.until == UNTIL_ROUNDS_TICKED or active_effect.until == UNTIL_ROUNDS_ELAPSED


def is_effect_active_in_round(active_effect: ActiveEffect, round_number: i64) -> bool:
    """Return whether the effect covers `round_number`.

    A starting residual, whose `first_round` is 0, gets its full duration.
    """
    end_round = active_effect.last_round + (1 if active_effect.first_round == 0 else 0)
    return active_effect.first_round <= round_number and (
        round_number < end_round or not has_round_duration(active_effect)
    )


def is_latest_active_effect(
    target: DiceMobCombatant, active_effect: ActiveEffect, round_number: i64
) -> bool:
    """Return whether the effect is the latest active one of its name in `round_number`."""
    if not is_effect_active_in_round(active_effect, round_number):
        return False
    if active_effect.is_in_force:
        return active_effect.applies(target)
    for later_effect in target.effects[target.effects.index(active_effect) + 1 :]:
        has_same_name = later_effect.effect.name == active_effect.effect.name
        if has_same_name and is_effect_active_in_round(later_effect, round_number):
            return False
    return active_effect.effect.predicate is None


@final
class PendingTick:
    """One fighter's damage and healing in Step One, rolled but not yet applied."""

    def __init__(self, fighter: DiceMobCombatant, damage: i64, healing: i64) -> None:
        self.fighter = fighter
        self.damage = damage
        self.healing = healing
        self.log_details: DetailLists | None = None


def run_residual_step(game: DiceMob) -> None:
    """Tick every residual at once: all are rolled before any applies, so no fall cancels one."""
    fight = game.fight
    ticks: tuple[PendingTick, ...] = ()
    for fighter in game.fighters:
        if (
            fighter.status < STATUS_DEAD
            and (new_tick := roll_residual_tick(game, fighter)) is not None
        ):
            new_tick.log_details = fight.log.pop_pending_details() if fight.watched else None
            ticks = (*ticks, new_tick)
    if ticks:
        # Knockouts come last, so that their triggers meet the same state in any listing order.
        knockouts = [tick for tick in ticks if is_knockout_tick(game, tick)]
        for tick in [tick for tick in ticks if not is_knockout_tick(game, tick)] + knockouts:
            if tick.log_details is not None:
                fight.log.restore_details(tick.log_details)
            apply_net_hp_change(game, tick.fighter, tick.damage, tick.healing)
    if fight.has_effects:
        remove_expired_residuals(game)


def is_knockout_tick(game: DiceMob, tick: PendingTick) -> bool:
    offset = tick.healing if game.regeneration_offsets_damage else i64(0)
    fighter = tick.fighter
    return fighter.has_tracked_hp() and tick.damage - offset >= max(1, fighter.hp + fighter.temp_hp)


def remove_expired_residuals(game: DiceMob) -> None:
    fight = game.fight
    for fighter in game.fighters:
        for active_effect in fighter.effects:
            is_residual = active_effect.until == UNTIL_ROUNDS_TICKED
            if is_residual and active_effect.last_round <= fight.round:
                remove_effect(fight, fighter, active_effect, is_expired=True)


def roll_residual_tick(game: DiceMob, fighter: DiceMobCombatant) -> PendingTick | None:
    """Roll the residuals and regeneration of `fighter`. Return None if both come to 0."""
    fight = game.fight
    damage: i64 = 0
    healing: i64 = 0
    is_conscious = fighter.is_in_fight()
    for active_effect in fighter.effects if is_conscious else ():
        effect = active_effect.effect
        if is_latest_active_effect(fighter, active_effect, fight.round - 1):
            if effect.damage_each_round is not None:
                amount = roll_effect_tick_damage(fight, fighter, effect, effect.damage_each_round)
                damage += amount
                source = active_effect.source
                if source is not None:
                    (source.summoner or source).damage_dealt += amount
            if effect.heal_each_round is not None:
                healing += max(0, fight.roll(fighter, effect.name, effect.heal_each_round))
    can_regenerate = is_conscious or (fighter.status == STATUS_OUT and game.regenerate_unconscious)
    if can_regenerate and (fight.round > 1 or game.follows_a_fight):
        healing += roll_hp_and_mana_regeneration(game, fighter, damage)
    return PendingTick(fighter, damage, healing) if damage or healing else None


def roll_hp_and_mana_regeneration(game: DiceMob, fighter: DiceMobCombatant, damage: i64) -> i64:
    """Restore mana, and return the regenerated HP without applying them."""
    fight = game.fight
    if fighter.mana_regeneration is not None and fighter.mana < fighter.max_mana:
        # The dice of the residuals belong to the line of their damage, which comes later.
        residual_details = fight.log.pop_pending_details() if fight.watched else None
        rolled_mana = fight.roll(fighter, "mana", fighter.mana_regeneration)
        gained_mana = max(0, min(rolled_mana, fighter.max_mana - fighter.mana))
        fighter.mana += gained_mana
        if residual_details is not None:
            text = f"{fighter.name} regains {gained_mana} mana"
            fight.log.tell(text, fighter, is_secret=not fighter.get_controller())
            fight.log.restore_details(residual_details)
    if fighter.regeneration is None or (fighter.hp == fighter.max_hp and not damage):
        return 0
    return max(0, fight.roll(fighter, "regeneration", fighter.regeneration))


def apply_net_hp_change(
    game: DiceMob, fighter: DiceMobCombatant, damage: i64, healing: i64
) -> None:
    """Apply `damage` and `healing`. Ruling: they are simultaneous, so they offset each other."""
    fight = game.fight
    if not game.regeneration_offsets_damage and damage:
        hurt(fight, None, fighter, damage)
        damage = 0
        healing = healing if fighter.is_in_fight() else i64(0)
    offset = min(damage, healing)
    fighter.damage_taken += offset
    if offset and fight.watched:
        fight.log.add_detail(f"{damage} damage against {healing} regained")
    if damage > healing or (damage and damage == healing):
        hurt(fight, None, fighter, damage - healing)
    elif healing:
        heal(fight, fighter, healing - damage)
