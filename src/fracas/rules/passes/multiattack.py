"""Multiattack routines: the combinations of abilities that one action allows."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.adjustments import sum_extra_attacks
from fracas.rules.passes.combatant import PassesCombatant

MAX_ROUTINE_LENGTH: Final = 20
UNASSIGNED: Final = -1


def count_remaining_uses(user: PassesCombatant, uses: tuple[Ability, ...]) -> i64:
    """Return how many uses can follow `uses` in one action, or -1 if no routine allows `uses`."""
    extra_count = sum_extra_attacks(user)
    remaining_count: i64 = -1
    for routine in user.routines:
        if count_unassigned_uses(routine, uses) <= max(0, extra_count):
            max_count = max(1, len(routine) + extra_count)
            remaining_count = max(remaining_count, max_count - len(uses))
    return remaining_count


def count_unassigned_uses(routine: tuple[tuple[str, ...], ...], uses: tuple[Ability, ...]) -> i64:
    """Return how many of `uses` a maximum bipartite matching leaves without a slot in `routine`."""
    use_indexes: list[int] = [UNASSIGNED] * len(routine)
    unassigned_count: i64 = 0
    for use_index in range(len(uses)):
        if not try_assign_slot(routine, uses, use_index, use_indexes, set()):
            unassigned_count += 1
    return unassigned_count


def try_assign_slot(
    routine: tuple[tuple[str, ...], ...],
    uses: tuple[Ability, ...],
    use_index: int,
    use_indexes: list[int],
    visited_slots: set[int],
) -> bool:
    for slot, keywords in enumerate(routine):
        if slot in visited_slots or uses[use_index].keywords.isdisjoint(keywords):
            continue
        visited_slots.add(slot)
        previous_index = use_indexes[slot]
        if previous_index == UNASSIGNED or try_assign_slot(
            routine, uses, previous_index, use_indexes, visited_slots
        ):
            use_indexes[slot] = use_index
            return True
    return False
