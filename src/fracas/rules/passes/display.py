"""Display settings. Each initiative score is shown with the later passes that it grants."""

from fracas.contract.display import BudgetGauge, Display
from fracas.rules.passes.game import Passes

MAX_PASS_LABEL_COUNT = 6


def list_later_pass_labels(game: Passes, phase: str, score: int) -> list[str]:
    saved_pass_number = game.pass_number
    game.pass_number = int(phase.split()[-1])
    labels: list[str] = []
    while (score := score - game.pass_cost()) > 0 and len(labels) < MAX_PASS_LABEL_COUNT:
        game.pass_number += 1
        labels.append(f"also pass {game.pass_number}" if not labels else str(game.pass_number))
    game.pass_number = saved_pass_number
    return labels


DISPLAY = Display(
    gauges={
        "actions": BudgetGauge("Action", lambda *_: 1),
        "attacks": BudgetGauge("Attacks left"),
        "bonus_action": BudgetGauge("Bonus", lambda *_: 1),
        "interaction": BudgetGauge("Interaction", lambda *_: 1),
        "reaction": BudgetGauge("Reaction", lambda *_: 1),
        "movement": BudgetGauge("Feet", is_visible_at_zero=True),
        "death_saves_passed": BudgetGauge("Saves passed", lambda *_: 3, is_in_turn_order=True),
        "death_saves_failed": BudgetGauge("Saves failed", lambda *_: 3, is_in_turn_order=True),
    },
    list_later_turn_labels=list_later_pass_labels,
)
