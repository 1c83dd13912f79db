"""Creatures that cannot affect each other: one is swallowed, burrowed or on another plane."""

from __future__ import annotations

from fracas.engine.ability import Ability
from fracas.engine.fighter import Fighter
from fracas.rules.passes.conditions import (
    BANISHED_FLAG,
    BURROWED_FLAG,
    ETHEREAL_FLAG,
    SWALLOWED_FLAG,
)


def find_swallower(fighter: Fighter) -> Fighter | None:
    for active_effect in fighter.effects:
        if active_effect.effect.flags & SWALLOWED_FLAG:
            return active_effect.source
    return None


def find_separation_violation(user: Fighter, ability: Ability, target: Fighter) -> str | None:
    user_swallower, target_swallower = find_swallower(user), find_swallower(target)
    # A swallower's traits reach what is inside it, but its attacks and actions do not.
    is_digesting = target_swallower is user and ability.when != 0
    if user is target or user_swallower is target or is_digesting:
        return None
    if target.flags & BANISHED_FLAG and not (ability.is_step and ability.damage is None):
        return "the target is banished"
    if user_swallower is not target_swallower:
        return "a swallowed creature has total cover from all that is outside"
    different_flags = user.flags ^ target.flags
    if different_flags & ETHEREAL_FLAG:
        return "only one of the two is ethereal"
    return "only one of the two is burrowed" if different_flags & BURROWED_FLAG else None
