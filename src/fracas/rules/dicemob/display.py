"""Dice Mob's display: the four steps, and a gauge per action type."""

from fracas.contract.display import BudgetGauge, Display

FREE_STEP_LABEL, ACTING_STEP_LABEL = "Step Three, free actions", "Step Four, act"

DISPLAY = Display(
    round_steps={
        "Residuals": "",
        "Initiative": "",
        "Free actions": FREE_STEP_LABEL,
        "Act": ACTING_STEP_LABEL,
    },
    gauges={
        "attack": BudgetGauge("Attack", is_in_turn_order=True, is_visible_at_zero=True),
        "defense": BudgetGauge("Defense", is_in_turn_order=True, is_visible_at_zero=True),
        "move": BudgetGauge("Move", is_visible_at_zero=True),
    },
    list_featured_verbs=lambda game, _: (
        ("free",) if game.is_free_step else ("convert", "defer", "improvise")
    ),
    end_labels={FREE_STEP_LABEL: "Done with free actions"},
)
