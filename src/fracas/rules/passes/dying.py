"""Dropping to 0 HP, death saves and exhaustion, all from the 5e SRD."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from fracas.engine.adjustments import sum_adjustments
from fracas.engine.damage import heal
from fracas.engine.effect import CANNOT_MOVE, HALF_SPEED, SAVE
from fracas.engine.effects import apply_effect, remove_effects_by_name, set_status
from fracas.engine.fighter import STATUS_FALLEN, STATUS_UP
from fracas.rules.passes.checks import roll_d20_with_effects
from fracas.rules.passes.combatant import PassesCombatant
from fracas.rules.passes.conditions import EXHAUSTION, PRONE, SURVIVES_AT_ZERO, UNCONSCIOUS

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes


def handle_zero_hp(game: Passes, fighter: PassesCombatant, overflow: i64) -> None:
    fight = game.fight
    survives = survives_at_zero_hp(game, fighter)
    is_dying = fighter.makes_death_saves and game.death_saves and overflow < fighter.max_hp
    if not (survives or is_dying):
        game.kill_fighter(fighter)
        return
    reset_death_saves(fighter)
    fighter.is_stable = survives
    if fight.watched:
        fight.log.tell(f"{fighter.name} falls unconscious{'' if survives else ', dying'}", fighter)
    set_status(fight, fighter, STATUS_FALLEN)
    apply_effect(fight, fighter, UNCONSCIOUS, source=None, is_silent=True)
    apply_effect(fight, fighter, PRONE, source=None, is_silent=True)


def survives_at_zero_hp(game: Passes, fighter: PassesCombatant) -> bool:
    return sum_adjustments(game.fight, fighter, SURVIVES_AT_ZERO) > 0


def set_max_hp(game: Passes, fighter: PassesCombatant, max_hp: i64) -> None:
    """Change the maximum until a long rest. A maximum of 0 kills, and is not stored."""
    fight = game.fight
    if max_hp == 0:
        game.kill_fighter(fighter)
        return
    fighter.drained_hp += fighter.max_hp - max_hp
    fighter.max_hp = max_hp
    fight.set_hp(fighter, min(fighter.hp, max_hp))
    if fight.watched:
        text = f"{fighter.name}'s HP maximum is {max_hp}"
        fight.log.tell(text, fighter, is_secret=not fight.is_hp_public(fighter))


def reset_death_saves(fighter: PassesCombatant) -> None:
    fighter.death_save_success_count = 0
    fighter.death_save_failure_count = 0
    fighter.is_stable = False


def apply_damage_at_zero_hp(
    game: Passes, fighter: PassesCombatant, amount: i64, is_critical: bool
) -> None:
    if survives_at_zero_hp(game, fighter):
        return
    fighter.is_stable = False
    if amount >= fighter.max_hp:
        game.kill_fighter(fighter)
    else:
        add_death_save_failures(game, fighter, 2 if is_critical else 1)


def roll_death_save(game: Passes, fighter: PassesCombatant) -> None:
    fight = game.fight
    # Ruling: once per round, so that extra passes do not cause extra death saves.
    if fighter.is_stable or fighter.last_death_save_round == fight.round:
        return
    fighter.last_death_save_round = fight.round
    natural, addition = roll_d20_with_effects(
        game, fighter, "death save", SAVE, stat="", net_advantage=0, bonus=0
    )
    if natural == 20:
        heal(fight, fighter, 1)
    elif natural == 1 or natural + addition < 10:
        add_death_save_failures(game, fighter, 2 if natural == 1 else 1)
    else:
        fighter.death_save_success_count += 1
        if fight.watched:
            fight.log.tell(
                f"{fighter.name} passes death save {fighter.death_save_success_count} of 3", fighter
            )
        if fighter.death_save_success_count == 3:
            stabilise_fighter(game, fighter)


def add_death_save_failures(game: Passes, fighter: PassesCombatant, failure_count: i64) -> None:
    fighter.death_save_failure_count = min(3, fighter.death_save_failure_count + failure_count)
    if game.fight.watched:
        game.fight.log.tell(
            f"{fighter.name} has failed {fighter.death_save_failure_count} of 3 death saves",
            fighter,
        )
    if fighter.death_save_failure_count == 3:
        game.kill_fighter(fighter)


def stabilise_fighter(game: Passes, fighter: PassesCombatant) -> None:
    reset_death_saves(fighter)
    fighter.is_stable = True
    if game.fight.watched:
        game.fight.log.tell(f"{fighter.name} is stable", fighter)


def revive_fighter(game: Passes, fighter: PassesCombatant) -> None:
    reset_death_saves(fighter)
    set_status(game.fight, fighter, STATUS_UP)
    remove_effects_by_name(game.fight, fighter, UNCONSCIOUS.name)


def apply_exhaustion_level(game: Passes, fighter: PassesCombatant) -> None:
    """Apply the exhaustion level: one per stacked effect. The rolls apply levels 1 and 3."""
    level: i64 = len(
        [active_effect for active_effect in fighter.effects if active_effect.effect is EXHAUSTION]
    )
    fighter.exhaustion_level = level
    if level >= 2:
        fighter.flags |= CANNOT_MOVE if level >= 5 else HALF_SPEED
    full_hp = fighter.max_hp + fighter.hp_lost_to_exhaustion
    fighter.hp_lost_to_exhaustion = (
        full_hp - max(1, full_hp // 2) if level >= 4 and full_hp else i64(0)
    )
    fighter.max_hp = full_hp - fighter.hp_lost_to_exhaustion
    game.fight.set_hp(fighter, min(fighter.hp, fighter.max_hp))
    if level >= 6 and fighter.is_in_fight():
        game.kill_fighter(fighter)
