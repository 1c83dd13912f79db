"""Lists the abilities that a standing order can name."""

from collections.abc import Iterable

from fracas.engine.ability import Ability
from fracas.engine.fighter import Fighter
from fracas.engine.steps import GrantUseOperation
from fracas.sheets.ability_index import iter_reachable_abilities


def list_standing_order_names(fighters: Iterable[Fighter]) -> list[str]:
    """Return the names of the abilities of `fighters` that a question can be about.

    These include steps, and the abilities that their effects grant to anyone.
    """
    return [
        ability.name.casefold()
        for fighter in fighters
        for ability in iter_reachable_abilities((*fighter.attacks, *fighter.abilities))
        if not ability.is_passive and (ability.when or can_raise_question(ability))
    ]


def can_raise_question(ability: Ability) -> bool:
    return any(cost.is_variable for cost in ability.costs) or any(
        operation.list_steps() or isinstance(operation, GrantUseOperation)
        for operation in ability.list_operations()
    )


def list_granted_ability_names(fighters: Iterable[Fighter]) -> list[str]:
    """Return the names of the abilities that `fighters` can give to others through effects."""
    return [
        granted_ability.name.casefold()
        for fighter in fighters
        for ability in iter_reachable_abilities((*fighter.attacks, *fighter.abilities))
        for effect in ability.effects
        for granted_ability in effect.abilities
    ]
