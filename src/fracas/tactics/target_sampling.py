"""Weighted random target selection, for the `gentle` and `natural` targeting styles.

Each enemy gets its weight divided by an exponential variate as its `sampling_key`. The highest key
of any subset is then a weighted sample of it, and a small change of a weight rarely changes it.
"""

from __future__ import annotations

from math import log
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.occupancy import compute_distance
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.fighter_info import ROLE_ENEMY, FighterInfo

HASH_MASK: Final = 0xFFFFFFFF
HASH_MULTIPLIER: Final = 0x45D9F3B
QUANTILE_COUNT: Final = 1024
# Quantiles of the reciprocal of an exponential variate, scaled by `QUANTILE_COUNT`.
RECIPROCAL_QUANTILES: Final = vec[i64](
    [
        round(-QUANTILE_COUNT / log((index + 0.5) / QUANTILE_COUNT))
        for index in range(QUANTILE_COUNT)
    ]
)
BASE_WEIGHT: Final = 10_000
# An enemy this many squares beyond the nearest one has a quarter of its weight.
DISTANCE_SCALE: Final = 3


def mix_hash(state: i64, value: i64) -> i64:
    """Return a 32-bit hash of `state` and `value`. No product overflows an i64."""
    state = (state + value + 1) & HASH_MASK
    state = ((state ^ (state >> 16)) * HASH_MULTIPLIER) & HASH_MASK
    state = ((state ^ (state >> 16)) * HASH_MULTIPLIER) & HASH_MASK
    return state ^ (state >> 16)


def compute_turn_hash(fight: Fight, actor: Fighter) -> i64:
    """Return a random number that depends only on the fight's seed, the turn and `actor`."""
    return mix_hash(mix_hash(mix_hash(0, fight.roller.choice_seed), fight.turn), actor.id)


def assign_sampling_keys(belief: BeliefState, actor: FighterInfo, min_distance: i64) -> None:
    """Set `sampling_key` on every enemy of `actor`, from what is visible without its sheet."""
    fight, user, style = belief.fight, actor.fighter, actor.targeting
    turn_hash = compute_turn_hash(fight, user)
    for target in belief.fighter_infos:
        if target.role != ROLE_ENEMY:
            continue
        enemy = target.fighter
        weight = BASE_WEIGHT * 100 // (100 + style.crowding_percent * target.attacker_count)
        if enemy.hp == 0:
            weight = weight * style.zero_hp_percent // 100
        else:
            lost_percent = 100 - min(100, enemy.hp * 100 // max(1, enemy.max_hp))
            weight -= weight * lost_percent * style.injury_percent // 10_000
        if enemy.id == user.last_target_id and enemy.hp:
            weight = weight * style.last_target_percent // 100
        if enemy.id == user.last_attacker_id:
            weight = weight * style.last_attacker_percent // 100
        if fight.uses_grid:
            distance = compute_distance(user, user.x, user.y, enemy)
            divisor = DISTANCE_SCALE + max(0, distance - min_distance)
            weight = weight * DISTANCE_SCALE * DISTANCE_SCALE // (divisor * divisor)
        quantile = RECIPROCAL_QUANTILES[mix_hash(turn_hash, enemy.id) % QUANTILE_COUNT]
        target.sampling_key = max(1, weight) * quantile
