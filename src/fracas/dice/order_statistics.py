"""Order statistics: the distribution of a pool that keeps its highest, lowest or middle dice."""

from math import comb

from fracas.dice.distribution import OperationBudget, accumulate_weights
from fracas.dice.modifiers import PoolScoring

# Identical dice: the weight of each value, and the die count.
DieGroup = tuple[dict[int, int], int]
# Maps the unassigned die count of each group to the weight of each partial score.
_StateTable = dict[tuple[int, ...], dict[int, int]]


def compute_ranked_weights(
    die_groups: list[DieGroup], scoring: PoolScoring, budget: OperationBudget
) -> dict[int, int]:
    """Return the weight of each total, on the scale of the product of the dice's weights.

    Values are assigned to dice in sorted order. Once the kept ranks are assigned, the other dice
    only scale a weight, so the cost depends on the kept count and not on the rolled count.
    """
    die_groups = _merge_die_groups(die_groups)
    die_count = sum([count for _, count in die_groups])
    start, stop = scoring.compute_keep_range(die_count)
    is_descending = die_count - start < stop
    if is_descending:
        start, stop = die_count - stop, die_count - start
    values = sorted(
        {value for weights, _ in die_groups for value in weights}, reverse=is_descending
    )
    # For one die of each group, the total weight of the values not yet assigned.
    unassigned_weights = [sum(weights.values()) for weights, _ in die_groups]
    bit_length = sum(
        [
            unassigned_weights[index].bit_length() * die_group[1]
            for index, die_group in enumerate(die_groups)
        ]
    )
    budget.charge_operations(len(values) * (len(die_groups) + stop * stop), bit_length)
    if start == 0 and stop == 1:
        budget.charge_operations(
            2 * len(values) * len(die_groups), bit_length // 2, bit_length // 2
        )
        return _compute_single_kept_die_weights(die_groups, values, unassigned_weights, scoring)
    states: _StateTable = {tuple([count for _, count in die_groups]): {0: 1}}
    totals: dict[int, int] = {} if die_count else {0: 1}
    for value in values:
        score: int = scoring.compute_score(value)
        for index, die_group in enumerate(die_groups):
            weight = die_group[0].get(value, 0)
            if weight == 0:
                continue
            unassigned_weights[index] -= weight
            next_states: _StateTable = {}
            for unassigned_counts, scores in states.items():
                assigned_count = die_count - sum(unassigned_counts)
                available_count = unassigned_counts[index]
                step_count = min(available_count + 1, stop - assigned_count)
                budget.charge_operations(
                    (step_count + 1) * (len(scores) + len(die_groups) + 8),
                    bit_length,
                    bit_length // 8,
                )
                # After the loop: the weight of the outcomes in which `value` fills all kept ranks.
                completion_weight: int = (weight + unassigned_weights[index]) ** available_count
                for chosen_count in range(step_count):
                    choice_weight: int = comb(available_count, chosen_count) * weight**chosen_count
                    completion_weight -= choice_weight * unassigned_weights[index] ** (
                        available_count - chosen_count
                    )
                    if unassigned_weights[index] or chosen_count == available_count:
                        next_counts = (
                            *unassigned_counts[:index],
                            available_count - chosen_count,
                            *unassigned_counts[index + 1 :],
                        )
                        kept_count = max(
                            0, assigned_count + chosen_count - max(assigned_count, start)
                        )
                        accumulate_weights(
                            next_states.setdefault(next_counts, {}),
                            scores,
                            shift=kept_count * score,
                            scale=choice_weight,
                        )
                for other_index, count in enumerate(unassigned_counts):
                    if other_index != index:
                        completion_weight *= unassigned_weights[other_index] ** count
                if completion_weight:
                    shift = (stop - max(assigned_count, start)) * score
                    accumulate_weights(totals, scores, shift, scale=completion_weight)
            states = next_states
    return totals


def _compute_single_kept_die_weights(
    die_groups: list[DieGroup],
    values: list[int],
    unassigned_weights: list[int],
    scoring: PoolScoring,
) -> dict[int, int]:
    """Return the weights for one kept die, as differences of the cumulative weight."""
    totals: dict[int, int] = {}
    weight_before = _compute_joint_weight(die_groups, unassigned_weights)
    for value in values:
        for index, die_group in enumerate(die_groups):
            unassigned_weights[index] -= die_group[0].get(value, 0)
        weight_after = _compute_joint_weight(die_groups, unassigned_weights)
        if weight_before > weight_after:
            score: int = scoring.compute_score(value)
            totals[score] = totals.get(score, 0) + weight_before - weight_after
        weight_before = weight_after
    return totals


def _compute_joint_weight(die_groups: list[DieGroup], weights: list[int]) -> int:
    joint_weight = 1
    for index, die_group in enumerate(die_groups):
        joint_weight *= weights[index] ** die_group[1]
    return joint_weight


def _merge_die_groups(die_groups: list[DieGroup]) -> list[DieGroup]:
    """Merge groups of identical dice, because the state count multiplies with each group."""
    merged_groups: list[DieGroup] = []
    for weights, count in die_groups:
        for index, merged_group in enumerate(merged_groups):
            if merged_group[0] == weights:
                merged_groups[index] = (weights, merged_group[1] + count)
                break
        else:
            if count:
                merged_groups.append((weights, count))
    return merged_groups
