"""Resolves the names in a formula to constants and variable nodes."""

from __future__ import annotations

from fracas.engine.formula import Constant, Formula
from fracas.engine.movement_events import MOVE_MODES
from fracas.engine.pools import BankedTotalProperty, DeclaredPool, Pool, PoolMaximumProperty
from fracas.engine.variables import CreatureProperty, IdentityTest, PropertyVariable, StateTest
from fracas.sheets.formula_scope import FormulaScope
from fracas.sheets.mechanics import ROLES

SIZE_NAMES = ("tiny", "small", "medium", "large", "huge", "gargantuan")


def find_pool(scope: FormulaScope, name: str) -> Pool | None:
    if name in scope.vocabulary.pools:
        return DeclaredPool(name)
    pool = scope.vocabulary.mechanics.properties.get(name)
    return pool if isinstance(pool, Pool) else None


def list_pool_names(scope: FormulaScope) -> list[str]:
    return [*scope.vocabulary.pools, *scope.vocabulary.mechanics.get_pools()]


def find_property(scope: FormulaScope, name: str) -> CreatureProperty | None:
    creature_property = find_pool(scope, name) or scope.vocabulary.mechanics.properties.get(name)
    if creature_property is not None:
        return creature_property
    pool = find_pool(scope, name.removeprefix("max "))
    if pool is not None:
        return PoolMaximumProperty(name, pool)
    pool = find_pool(scope, name.removesuffix(" total"))
    return BankedTotalProperty(name, pool) if isinstance(pool, DeclaredPool) else None


def is_state_name(scope: FormulaScope, name: str) -> bool:
    vocabulary = scope.vocabulary
    return (
        name in vocabulary.states
        or name in vocabulary.tags
        or name in vocabulary.mechanics.creature_tags
    )


def find_creature_formula(
    scope: FormulaScope, name: str, role: int, prefers_state: bool
) -> Formula | None:
    """Return the node for `name` as said of the creature in `role`, or None if it is unknown."""
    if prefers_state and name in scope.vocabulary.states:
        return StateTest(role, name, is_own=False)
    if name in ROLES:
        return IdentityTest(role, ROLES[name])
    creature_property = find_property(scope, name)
    if creature_property is not None:
        return PropertyVariable(role, creature_property)
    if is_state_name(scope, name):
        return StateTest(role, name, is_own=False)
    if name.startswith("my ") and name[3:] in scope.vocabulary.states:
        return StateTest(role, name[3:], is_own=True)
    return None


def find_value_formula(scope: FormulaScope, name: str) -> Formula | None:
    """Return the node for a name that belongs to no creature, or None."""
    if name in scope.constants:
        return Constant(scope.constants[name])
    if name in SIZE_NAMES:
        return Constant(SIZE_NAMES.index(name))
    return scope.vocabulary.mechanics.variables.get(name)


def list_ability_keywords(scope: FormulaScope) -> list[str]:
    vocabulary = scope.vocabulary
    return [
        *vocabulary.mechanics.ability_tags,
        *vocabulary.damage_types,
        *vocabulary.tags,
        *vocabulary.ability_names,
        *vocabulary.conditions,
    ]


def list_event_topics(scope: FormulaScope) -> list[str]:
    vocabulary = scope.vocabulary
    return [
        *vocabulary.damage_types,
        *vocabulary.states,
        *vocabulary.stats,
        *MOVE_MODES,
        *list_pool_names(scope),
    ]


def list_formula_names(scope: FormulaScope) -> list[str]:
    vocabulary, mechanics = scope.vocabulary, scope.vocabulary.mechanics
    return [
        *(*scope.constants, *vocabulary.pools, *vocabulary.states, *vocabulary.tags),
        *(*mechanics.properties, *mechanics.variables, *mechanics.creature_tags, *ROLES),
    ]
