"""Resource limits for one dice expression. Each is far above normal use."""

from typing import Final

MAX_EXPRESSION_LENGTH: Final = 1_000
MAX_NESTING_DEPTH: Final = 20
MAX_MODIFIER_COUNT: Final = 20
MAX_DIE_COUNT: Final = 10_000
MAX_SIDES: Final = 1_000_000
# Rerolls and explosions are checked face by face.
MAX_REROLL_SIDES: Final = 1_000
# Mean number of dice rolled, including rerolls and explosions.
MAX_MEAN_ROLL_COUNT: Final = 100_000
# The product of two totals still fits in 64 bits.
MAX_TOTAL: Final = 1_000_000_000
# A die stops exploding when the probability of a longer chain is below exp(-this value).
EXPLOSION_CUTOFF_EXPONENT: Final = 70

MAX_OUTCOME_COUNT: Final = 200_000
# Approximate number of small-integer multiplications allowed for one distribution.
MAX_OPERATION_COUNT: Final = 6_000_000
# Distributions follow explosions until the remaining probability is below 1 / this value.
TAIL_CUTOFF_DENOMINATOR: Final = 1_000_000_000_000_000
