"""Indexes a built fighter's abilities, so that a fight does no work for what no sheet uses."""

from collections.abc import Iterable, Iterator

from fracas.engine.ability import Ability
from fracas.engine.effect import Effect
from fracas.engine.fighter import Fighter
from fracas.engine.formula import get_formula_term
from fracas.engine.movement_variables import ClosedDistanceProperty, MovedDistanceProperty
from fracas.engine.pools import DeclaredPool, PoolCost
from fracas.engine.variables import PropertyVariable
from fracas.engine.zones import ZoneOperation
from fracas.sheets.ability_builder import create_passive_effects
from fracas.sheets.formula_parser import iter_formula_nodes


def iter_reachable_abilities(abilities: Iterable[Ability]) -> Iterator[Ability]:
    """Yield `abilities` with their variants and steps, and all that their effects grant."""
    for ability in abilities:
        for variant in (ability, *ability.variants.values()):
            for step in variant.list_nested_abilities() if variant.has_riders else [variant]:
                yield step
                for effect in list_applied_effects(step):
                    end_steps = effect.end_operation.list_steps() if effect.end_operation else ()
                    yield from iter_reachable_abilities(
                        (*effect.attacks, *effect.abilities, *end_steps)
                    )


def list_applied_effects(ability: Ability) -> list[Effect]:
    temporary_effects = [active.effect for active in ability.temporary_effects]
    effects = [*ability.effects, *temporary_effects]
    zone_effect = ability.zone_effect
    if zone_effect is not None and isinstance(zone_effect.zone_operation, ZoneOperation):
        effects += [zone_effect, *zone_effect.zone_operation.occupant_effects]
    return effects


def reads_movement(ability: Ability) -> bool:
    """Return whether `ability` needs the moves that melee attacks imply without a grid."""
    term = None if ability.damage is None else get_formula_term(ability.damage)
    formulas = (ability.predicate, ability.target_predicate, term.formula if term else None)
    return any(
        isinstance(node, PropertyVariable)
        and isinstance(node.creature_property, MovedDistanceProperty | ClosedDistanceProperty)
        for formula in filter(None, formulas)
        for node in iter_formula_nodes(formula)
    )


def index_abilities(fighter: Fighter) -> None:
    fighter.triggered_abilities = tuple(
        ability for ability in fighter.abilities if ability.when and not ability.is_passive
    )
    for ability in fighter.abilities:
        if ability.is_passive:
            fighter.passive_effects += create_passive_effects(ability.effects)
    for ability in fighter.triggered_abilities:
        fighter.trigger_mask |= ability.own_events
        fighter.observed_trigger_mask |= ability.observed_events
    for ability in iter_reachable_abilities((*fighter.attacks, *fighter.abilities)):
        fighter.effect_trigger_mask |= ability.ending_events
        fighter.needs_context = fighter.needs_context or reads_movement(ability)
        for effect in list_applied_effects(ability):
            fighter.adjustment_mask |= effect.adjustment_mask
            if effect.adjustments or effect.parent_name or not effect.is_portable:
                fighter.needs_context = True
            for granted_ability in effect.abilities:
                fighter.effect_trigger_mask |= granted_ability.when
                fighter.observed_trigger_mask |= granted_ability.observed_events
    if fighter.triggered_abilities or fighter.effect_trigger_mask:
        fighter.needs_context = True


def validate_own_costs(fighter: Fighter) -> None:
    for ability in (*fighter.attacks, *fighter.abilities):
        for variant in (ability, *ability.variants.values()):
            for cost in variant.costs:
                is_declared = isinstance(cost, PoolCost) and isinstance(cost.pool, DeclaredPool)
                if is_declared and cost.pool_name not in fighter.pools_by_name:
                    raise ValueError(
                        f"{ability.name} spends '{cost.pool_name}', which is not in this "
                        "creature's 'pools'"
                    )
