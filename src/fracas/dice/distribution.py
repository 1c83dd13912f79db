"""Exact arithmetic on discrete distributions, with integer weights."""

from typing import Final, final

from fracas.checkpoints import record_work
from fracas.dice.limits import MAX_OPERATION_COUNT, MAX_OUTCOME_COUNT, TAIL_CUTOFF_DENOMINATOR
from fracas.dice.packed_convolution import (
    compute_slot_bytes,
    estimate_packed_cost,
    pack_weights,
    unpack_weights,
)
from fracas.dice.tree import apply_operator
from fracas.errors import BadInput

# Up to this many outcomes, direct convolution is faster than packing.
_MAX_UNPACKED_OUTCOME_COUNT: Final = 8


@final
class OperationBudget:
    """Charges for work in advance, so that an expensive distribution is rejected early."""

    def __init__(self) -> None:
        self.remaining = MAX_OPERATION_COUNT

    def charge_operations(
        self, operation_count: int, bit_length: int = 0, other_bit_length: int = 0
    ) -> None:
        """Charge for `operation_count` multiplications of operands with the given bit lengths."""
        self.remaining -= _estimate_multiplication_cost(
            operation_count, bit_length, other_bit_length
        )
        if self.remaining < 0:
            raise BadInput(
                f"the calculation exceeds the limit of {MAX_OPERATION_COUNT:,} operations"
            )
        record_work(operation_count)


def _estimate_multiplication_cost(
    operation_count: int, bit_length: int, other_bit_length: int
) -> int:
    return operation_count * (
        1 + (bit_length + other_bit_length) // 2_000 + bit_length * other_bit_length // 150_000
    )


@final
class Distribution:
    """The weight of each total, over `denominator`. The weights sum to less if truncated."""

    def __init__(self, weights: dict[int, int], denominator: int) -> None:
        _validate_outcome_count(len(weights))
        self.weights: Final = weights
        self.denominator: Final = denominator

    def sum_weights(self) -> int:
        return sum(self.weights.values())

    def is_truncated(self) -> bool:
        return self.sum_weights() != self.denominator

    def get_denominator_bit_length(self) -> int:
        return self.denominator.bit_length()


def _validate_outcome_count(count: int) -> None:
    if count > MAX_OUTCOME_COUNT:
        raise BadInput(f"the number of distinct totals exceeds the limit of {MAX_OUTCOME_COUNT:,}")


def build_constant_distribution(total: int) -> Distribution:
    return Distribution({total: 1}, 1)


def build_distribution(weights: dict[int, int]) -> Distribution:
    return Distribution(weights, sum(weights.values()))


def accumulate_weights(
    accumulator: dict[int, int], weights: dict[int, int], shift: int, scale: int
) -> None:
    """Add `weights` to `accumulator`, with totals moved by `shift` and weights times `scale`."""
    record_work(4 * len(weights))
    for total, weight in weights.items():
        accumulator[total + shift] = accumulator.get(total + shift, 0) + weight * scale


def negate_distribution(distribution: Distribution) -> Distribution:
    return Distribution(
        {-total: weight for total, weight in distribution.weights.items()}, distribution.denominator
    )


def convolve_weights(
    left: dict[int, int], right: dict[int, int], budget: OperationBudget
) -> dict[int, int]:
    if not left or not right:
        return {}
    if len(left) < len(right):
        left, right = right, left
    masses: tuple[int, int] = sum(left.values()), sum(right.values())
    direct_cost = _estimate_multiplication_cost(
        len(left) * len(right), masses[0].bit_length(), masses[1].bit_length()
    )
    if len(right) > _MAX_UNPACKED_OUTCOME_COUNT:
        slot_bytes = compute_slot_bytes(masses[0] * masses[1])
        packed_cost = estimate_packed_cost(_count_slots(left), _count_slots(right), slot_bytes)
        if packed_cost < direct_cost:
            budget.charge_operations(packed_cost)
            coefficients = unpack_weights(
                pack_weights(left, slot_bytes) * pack_weights(right, slot_bytes), slot_bytes
            )
            return _map_coefficients_to_totals(min(left) + min(right), coefficients)
    budget.charge_operations(direct_cost)
    result: dict[int, int] = {}
    for total, weight in right.items():
        accumulate_weights(result, left, shift=total, scale=weight)
    return result


def _count_slots(weights: dict[int, int]) -> int:
    return max(weights) - min(weights) + 1


def _map_coefficients_to_totals(min_total: int, coefficients: list[int]) -> dict[int, int]:
    return {min_total + index: weight for index, weight in enumerate(coefficients) if weight}


def add_distributions(
    left: Distribution, right: Distribution, budget: OperationBudget
) -> Distribution:
    return Distribution(
        convolve_weights(left.weights, right.weights, budget), left.denominator * right.denominator
    )


def apply_operator_to_distributions(
    operator: str, left: Distribution, right: Distribution, budget: OperationBudget
) -> Distribution:
    budget.charge_operations(
        2 * len(left.weights) * len(right.weights),
        left.get_denominator_bit_length(),
        right.get_denominator_bit_length(),
    )
    weights: dict[int, int] = {}
    for left_total, left_weight in left.weights.items():
        record_work(4 * len(right.weights))
        for right_total, right_weight in right.weights.items():
            result = apply_operator(operator, left_total, right_total)
            weights[result] = weights.get(result, 0) + left_weight * right_weight
        _validate_outcome_count(len(weights))
    return Distribution(weights, left.denominator * right.denominator)


def sum_independent_copies(
    distribution: Distribution, count: int, budget: OperationBudget
) -> Distribution:
    """Return the distribution of the sum of `count` independent copies of `distribution`."""
    if count == 0 or not distribution.weights:
        return build_constant_distribution(0) if count == 0 else distribution
    if count == 1:
        return distribution
    bit_length = distribution.get_denominator_bit_length() * count
    min_total = min(distribution.weights)
    span = _count_slots(distribution.weights) - 1
    if span > 8 * len(distribution.weights):
        # Sparse support: most coefficients of the recurrence would be zero.
        total = distribution
        for _ in range(count - 1):
            total = add_distributions(total, distribution, budget)
        return total
    _validate_outcome_count(0 if distribution.is_truncated() else span * count + 1)
    budget.charge_operations(1, bit_length, bit_length)
    if len(distribution.weights) == span + 1 == distribution.denominator:
        budget.charge_operations(3 * span * count, bit_length)
        coefficients = _compute_uniform_power(span + 1, count)
    else:
        coefficients = _compute_polynomial_power(distribution, count, budget)
    return Distribution(
        _map_coefficients_to_totals(min_total * count, coefficients),
        distribution.denominator**count,
    )


def _compute_uniform_power(sides: int, count: int) -> list[int]:
    """Return the coefficients of ((1 - x^sides) / (1 - x))^count, by a three-term recurrence."""
    length = (sides - 1) * count + 1
    coefficients = [1]
    for index in range(1, (length + 1) // 2):
        record_work(32)
        value = (index - 1 + count) * coefficients[index - 1]
        lagged_index = index - sides
        if lagged_index >= 0:
            value += (lagged_index - count * sides) * coefficients[lagged_index]
        if lagged_index > 0:
            value += (count * (sides - 1) - lagged_index + 1) * coefficients[lagged_index - 1]
        coefficients.append(value // index)
    return coefficients + coefficients[: length // 2][::-1]


def _compute_polynomial_power(
    distribution: Distribution, count: int, budget: OperationBudget
) -> list[int]:
    """Return the coefficients of P^count, from the identity P (P^n)' = n P' P^n."""
    min_total = min(distribution.weights)
    terms = sorted(
        [
            (total - min_total, weight)
            for total, weight in distribution.weights.items()
            if total > min_total
        ]
    )
    constant_term = distribution.weights[min_total]
    bit_length = distribution.get_denominator_bit_length()
    coefficients: list[int] = [constant_term**count]
    mass: int = distribution.sum_weights() ** count
    # If the input is truncated, truncate the negligible tail of the result too.
    max_tail_weight = mass // TAIL_CUTOFF_DENOMINATOR if distribution.is_truncated() else 0
    remaining_weight = mass - coefficients[0]
    mean = (
        sum([exponent * weight for exponent, weight in terms]) * count // distribution.sum_weights()
    )
    # The series extends at least to its mean, so charge for that length in advance.
    charged_length = mean if max_tail_weight else (max(distribution.weights) - min_total) * count
    recurrence_cost = _estimate_multiplication_cost(
        charged_length * len(terms), bit_length * count, bit_length
    )
    half_slot_count = _count_slots(distribution.weights) * count // 2
    slot_bytes = compute_slot_bytes(mass)
    packed_cost = estimate_packed_cost(half_slot_count, half_slot_count, slot_bytes)
    # A truncated series extends to several times its mean.
    if (
        packed_cost < recurrence_cost * (6 if max_tail_weight else 1)
        and packed_cost < budget.remaining
    ):
        budget.charge_operations(packed_cost)
        return _truncate_tail(
            unpack_weights(pack_weights(distribution.weights, slot_bytes) ** count, slot_bytes),
            max_tail_weight,
        )
    budget.charge_operations(recurrence_cost)
    while remaining_weight > max_tail_weight:
        index = len(coefficients)
        if index > charged_length:
            budget.charge_operations(len(terms), bit_length * count, bit_length)
        record_work(16 * len(terms))
        value = 0
        for exponent, weight in terms:
            if exponent > index:
                break
            value += ((count + 1) * exponent - index) * weight * coefficients[index - exponent]
        value //= index * constant_term
        coefficients.append(value)
        remaining_weight -= value
    return coefficients


def _truncate_tail(coefficients: list[int], max_tail_weight: int) -> list[int]:
    while coefficients[-1] <= max_tail_weight:
        max_tail_weight -= coefficients.pop()
    return coefficients
