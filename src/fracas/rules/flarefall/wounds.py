"""The damage threshold, cover, and the rules for 0 HP."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.effects import break_concentration, defense_change, set_status
from fracas.engine.fighter import STATUS_DEAD, STATUS_FALLEN
from fracas.grid.sight import COVER_NONE, COVER_WALL
from fracas.rules.flarefall.combatant import FlareFallCombatant
from fracas.rules.flarefall.conditions import HEAVY_COVER_FLAG, LIGHT_COVER_FLAG

if TYPE_CHECKING:
    from fracas.rules.flarefall.game import FlareFall

# The damage that cover absorbs in one damage period.
LIGHT_COVER_CAPACITY: Final = 2
HEAVY_COVER_CAPACITY: Final = 5


def get_damage_threshold(fighter: FlareFallCombatant) -> i64:
    return max(1, fighter.threshold + defense_change(fighter))


def get_damage_period(game: FlareFall) -> i64:
    """Return the number of the turn or round in which damage accumulates.

    Ruling: by default it is the current turn, regardless of who is acting.
    """
    return game.fight.round if game.damage_adds_up_all_round else game.fight.turn


def reset_stale_damage_counters(game: FlareFall, target: FlareFallCombatant) -> None:
    if target.damage_period != get_damage_period(game):
        target.damage_period = get_damage_period(game)
        target.accumulated_damage = 0
        target.cover_absorbed = 0


def get_remaining_cover_capacity(
    game: FlareFall, target: FlareFallCombatant, grid_cover: i64
) -> i64:
    """Return the damage that cover can still absorb.

    On a grid, a wall corner is heavy cover and a low obstacle is light cover.
    """
    if grid_cover == COVER_NONE and not target.flags & (LIGHT_COVER_FLAG | HEAVY_COVER_FLAG):
        return 0
    is_heavy = target.flags & HEAVY_COVER_FLAG != 0 or grid_cover == COVER_WALL
    capacity: i64 = HEAVY_COVER_CAPACITY if is_heavy else LIGHT_COVER_CAPACITY
    if target.damage_period != get_damage_period(game):
        return capacity
    return max(0, capacity - target.cover_absorbed)


def absorb_damage_with_cover(
    game: FlareFall, target: FlareFallCombatant, damage: i64, grid_cover: i64
) -> i64:
    absorbed_damage = min(damage, get_remaining_cover_capacity(game, target, grid_cover))
    if absorbed_damage <= 0:
        return damage
    reset_stale_damage_counters(game, target)
    target.cover_absorbed += absorbed_damage
    if game.fight.watched:
        game.fight.log.add_detail(f"cover stops {absorbed_damage}")
    return damage - absorbed_damage


def convert_damage_to_hp_loss(game: FlareFall, target: FlareFallCombatant, damage: i64) -> i64:
    """Return one HP per full threshold. The remainder accumulates within the damage period."""
    reset_stale_damage_counters(game, target)
    threshold = get_damage_threshold(target)
    total = target.accumulated_damage + damage
    lost_hp = total // threshold
    target.accumulated_damage = total - lost_hp * threshold
    if game.fight.watched:
        is_secret = not target.is_hero
        game.fight.log.add_detail(f"{total} against threshold {threshold}", is_secret)
        game.fight.log.add_detail(f"loses {lost_hp} HP", is_secret)
    return lost_hp


def handle_zero_hp(game: FlareFall, fighter: FlareFallCombatant, overflow: i64) -> None:
    fight = game.fight
    if not fighter.is_hero:
        game.kill_fighter(fighter)
        return
    if fight.watched:
        fight.log.tell(f"{fighter.name} is downed", fighter)
    break_concentration(fight, fighter)
    if not game.downed_heroes_hold_out:
        set_status(fight, fighter, STATUS_FALLEN)
    if overflow:
        add_wounds(game, fighter, overflow)


def add_wounds(game: FlareFall, hero: FlareFallCombatant, wound_count: i64) -> None:
    fight = game.fight
    wound_count = min(wound_count, hero.max_hp)
    hero.wounds += wound_count
    hero.max_hp -= wound_count
    if fight.watched:
        fight.log.add_detail(f"maximum HP {hero.max_hp}")
        fight.log.tell(f"{hero.name} has {hero.wounds} wound{'s' * (hero.wounds > 1)}", hero)
    if hero.max_hp == 0:
        if fight.watched:
            fight.log.tell(f"{hero.name} leaves play; its player says how, with 'fate'", hero)
        set_status(fight, hero, STATUS_DEAD)
