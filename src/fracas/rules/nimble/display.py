"""Nimble's gauges. The turn order shows action counts, because reactions spend actions too."""

from fracas.contract.display import BudgetGauge, Display
from fracas.rules.nimble.combatant import HERO_ACTION_COUNT

DISPLAY = Display(
    gauges={
        "actions": BudgetGauge(
            "Actions",
            lambda _, fighter: HERO_ACTION_COUNT if fighter.is_hero else 0,
            is_in_turn_order=True,
        ),
        "move": BudgetGauge("Move", lambda _, fighter: 1),
        "wounds": BudgetGauge("Wounds", is_in_turn_order=True),
        "last_stand": BudgetGauge("Last Stand", is_in_turn_order=True),
        "hit_dice": BudgetGauge("Hit Dice", is_visible_at_zero=True),
        "spaces": BudgetGauge("Spaces left"),
    },
    list_featured_verbs=lambda _, fighter: (
        ("continue",) if fighter.pending_ability is not None else ()
    ),
)
