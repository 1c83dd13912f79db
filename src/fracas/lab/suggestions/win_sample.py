"""`WinSample`, which estimates a win chance from rollouts with the control variates of `luck`."""

from fracas.lab.luck.adjustment import compute_luck_adjustment
from fracas.lab.luck.table import WON, LuckTable
from fracas.lab.suggestions.rollouts import RolloutOutcome


class WinSample:
    def __init__(self) -> None:
        self.luck_table = LuckTable()
        self.rollout_count = 0

    def add_outcome(self, outcome: RolloutOutcome, seed: int) -> None:
        """The parity of `seed` selects the fold, so consecutive seeds balance the two folds."""
        self.luck_table.record_fight(outcome.recorder, seed, WON if outcome.is_win else 0)
        self.rollout_count += 1

    def estimate_win_chance(self) -> tuple[float, float]:
        """Return the chance, and how many unadjusted rollouts would give the same precision."""
        estimate = compute_luck_adjustment(self.luck_table.get_rows()).estimates[WON]
        return estimate.count / self.rollout_count, estimate.effective_count
