"""`DiceExpression`, the parsed form of dice notation, and the risk die rule."""

from typing import Final, final

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.dice.bounds import BoundsCalculator
from fracas.dice.roll_trace import RollTrace
from fracas.dice.roller import Roller
from fracas.dice.tree import ExpressionNode, PoolNode, list_pools, list_terms

RISK_DIE_SIZES: Final = (12, 10, 8, 6, 4)

# The work that an attack records already covers this many dice.
MAX_UNRECORDED_DIE_COUNT: Final = 32


class VariableTerm:
    """A term whose value depends on a fight. `Fight.roll` evaluates it; this package ignores it."""


@final
class DiceExpression:
    """An immutable expression, created by `notation.parse_dice`.

    If explosions make the total unbounded, `min_total` and `max_total` are the bounds at the
    maximum explosion depth.
    """

    def __init__(
        self,
        text: str,
        root: ExpressionNode,
        comment: str = "",
        variable_term: VariableTerm | None = None,
    ) -> None:
        self.text: Final = text
        self.root: Final = root
        self.comment: Final = comment
        self.variable_term: Final = variable_term

        pool_nodes = list_pools(root)
        calculator = BoundsCalculator()
        low, high = calculator.compute_bounds(root)
        calculator.compute_doubled_bounds(root)
        self.min_total: Final[i64] = low
        self.max_total: Final[i64] = high
        self.has_dice: Final = any(pool.count > 0 for pool in pool_nodes)

        constant = 0
        is_plain_sum = True
        pools: list[tuple[int, int]] = []
        terms = list_terms(root)
        for term, is_negative in terms:
            if not list_pools(term):
                value = calculator.compute_bounds(term)[0]
                constant += -value if is_negative else value
            elif isinstance(term, PoolNode) and term.is_unmodified and term.die_spec.min_face == 1:
                is_plain_sum = is_plain_sum and not is_negative
                if term.count > 0:
                    pools.append((term.count, term.die_spec.sides))
            else:
                is_plain_sum = False
        self.constant: Final[i64] = constant
        self.is_plain_sum: Final = is_plain_sum
        self.pools: Final[tuple[tuple[int, int], ...]] = tuple(pools) if is_plain_sum else ()
        is_risk_die = (
            is_plain_sum and len(terms) == 1 and len(pools) == 1 and pool_nodes[0].is_risk_die
        )
        self.risk_die_sides: Final[i64] = pools[0][1] if is_risk_die else 0

        # Fast path: nearly every roll in a fight is NdS+K, which needs no tree traversal.
        is_simple = is_plain_sum and len(pools) <= 1
        self._is_simple: Final = is_simple
        self._die_count: Final[i64] = pools[0][0] if is_simple and pools else 0
        self._sides: Final[i64] = pools[0][1] if is_simple and pools else 0

    def __repr__(self) -> str:
        return f"Dice({self.text!r})"

    def roll_total(self, roller: Roller, is_doubled: bool = False) -> i64:
        """Return the total. If `is_doubled`, each pool is rolled twice and constants count once."""
        if not self._is_simple:
            return self.root.roll_total(roller, is_doubled, trace=None)
        total = self.constant
        remaining_count = self._die_count * 2 if is_doubled else self._die_count
        if remaining_count > MAX_UNRECORDED_DIE_COUNT:
            record_work(remaining_count)
        while remaining_count > 0:
            total += roller.roll_die(self._sides)
            remaining_count -= 1
        return total

    def roll_with_text(self, roller: Roller, is_doubled: bool = False) -> tuple[i64, str]:
        """Return the total that `roll_total` would give, and a trace such as `2d6 [3, 5] + 2`."""
        total, trace = self.roll_with_trace(roller, is_doubled)
        return total, trace.to_text()

    def roll_with_trace(self, roller: Roller, is_doubled: bool = False) -> tuple[i64, RollTrace]:
        """Return the total that `roll_total` would give, and a trace with the state of each die."""
        trace = RollTrace()
        return self.root.roll_total(roller, is_doubled, trace), trace


def step_down_risk_die(sides: i64, face: i64, threshold: i64 = 3) -> i64:
    """Return the sides of a risk die after it rolls `face`, or 0 if it is depleted."""
    if face > threshold:
        return sides
    return sides - 2 if sides > 4 else 0
