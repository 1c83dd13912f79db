"""Grouping of per-combatant results, and the statistics of a group."""

from collections import defaultdict
from statistics import fmean

from fracas.lab.results import CombatantResult, FoeDamage, Results

# A smaller mean change in a resource is not reported.
MIN_REPORTED_AMOUNT = 0.05

CombatantGroup = list[CombatantResult]


def group_by_creature_type(combatants: list[CombatantResult]) -> list[CombatantGroup]:
    groups: dict[tuple[str, str], CombatantGroup] = defaultdict(list)
    for combatant in combatants:
        groups[combatant.kind, combatant.side].append(combatant)
    return list(groups.values())


def group_party_members(results: Results, max_individual_count: int) -> list[CombatantGroup]:
    """Return one group per member, or per kind if there are more than `max_individual_count`."""
    party = [combatant for combatant in results.combatants if combatant.in_party]
    return (
        [[combatant] for combatant in party]
        if len(party) <= max_individual_count
        else group_by_creature_type(party)
    )


def list_foe_groups_with_damage(results: Results) -> list[tuple[FoeDamage, CombatantGroup]]:
    """Return each kind of foe with its damage, in descending order of damage."""
    groups_by_kind = {
        (group[0].kind, group[0].side): group
        for group in group_by_creature_type(results.combatants)
    }
    return [
        (foe_damage, groups_by_kind[foe_damage.kind, foe_damage.side])
        for foe_damage in results.harm
    ]


def format_group_name(group: CombatantGroup) -> str:
    return group[0].name if len(group) == 1 else f"{group[0].kind} ×{len(group)}"


def compute_group_mean(group: CombatantGroup, field_name: str) -> float:
    return fmean(getattr(combatant, field_name) for combatant in group)


def compute_first_down_rate(group: CombatantGroup) -> float:
    return min(1, sum(combatant.falls_first for combatant in group))


def compute_measure_columns(
    groups: list[CombatantGroup], field_name: str
) -> dict[str, list[float]]:
    """Return the nonzero columns of `field_name` ("shares" or "means"), with a value per group."""
    columns = {
        name.capitalize(): [
            fmean(getattr(combatant, field_name)[name] for combatant in group) for group in groups
        ]
        for name in (getattr(groups[0][0], field_name) if groups else ())
    }
    return {heading: values for heading, values in columns.items() if any(values)}


def list_resource_usage(group: CombatantGroup) -> list[tuple[str, float, float]]:
    """Return the name, mean amount spent and mean initial amount of each resource in use."""
    usages_by_name = defaultdict(list)
    for resource in (resource for combatant in group for resource in combatant.resources):
        usages_by_name[resource.name].append(resource)
    means = [
        (name, fmean(usage.spent for usage in usages), fmean(usage.had for usage in usages))
        for name, usages in usages_by_name.items()
    ]
    return [
        (name, spent_amount, initial_amount)
        for name, spent_amount, initial_amount in means
        if spent_amount >= MIN_REPORTED_AMOUNT
    ]
