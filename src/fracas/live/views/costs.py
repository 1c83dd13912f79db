"""Formats what an ability costs: the game's budget, mana and pools."""

from fracas.engine.ability import Ability, Cost
from fracas.engine.context import AbilityContext
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.limits import compute_mana_cost


def list_ability_costs(fight: Fight, actor: Fighter, ability: Ability) -> list[str]:
    mana = compute_mana_cost(fight, actor, ability)
    context = AbilityContext(fight, actor, ability)
    hidden_names = [pool.name for pool in actor.pool_definitions if pool.is_hidden]
    return [
        *([] if ability.is_step else fight.rules.format_cost(actor, ability).split(", ")),
        *([f"{mana} mana"] if mana else []),
        *(
            format_pool_cost(context, cost)
            for cost in ability.costs
            if cost.pool_name not in hidden_names
        ),
    ]


def format_ability_cost(fight: Fight, actor: Fighter, ability: Ability) -> str:
    return ", ".join(list_ability_costs(fight, actor, ability)) or "free"


def format_pool_cost(context: AbilityContext, cost: Cost) -> str:
    min_count, max_count = cost.compute_payable_range(context)
    range_text = f"{min_count} to {max_count}" if max_count > min_count else str(min_count)
    return f"{range_text} {cost.pool_name}"


def format_extra_cost(fight: Fight, actor: Fighter, ability: Ability, variant: Ability) -> str:
    """Return the costs of `variant` that differ from those of `ability`."""
    base_costs = list_ability_costs(fight, actor, ability)
    costs = list_ability_costs(fight, actor, variant)
    return ", ".join(cost for cost in costs if cost not in base_costs)
