"""Display settings: the steps of a round. Declared attacks are shown as each creature's plans."""

from fracas.contract.display import BudgetGauge, Display
from fracas.rules.macchiato.combatant import MacchiatoAbility, MacchiatoCombatant
from fracas.rules.macchiato.game import Macchiato
from fracas.rules.macchiato.turns import CLEANUP_PHASE, DECLARATION_PHASE, HERO_PHASE


def list_threats(
    game: Macchiato, hero: MacchiatoCombatant
) -> list[tuple[MacchiatoCombatant, MacchiatoAbility]]:
    return [
        (foe, ability)
        for foe in game.fighters
        for ability, target in zip(foe.declared_abilities, foe.declared_targets, strict=True)
        if target is hero and ability.is_harmful
    ]


DISPLAY = Display(
    round_steps={
        "Declare": DECLARATION_PHASE,
        "Heroes act": HERO_PHASE,
        "What is left": CLEANUP_PHASE,
    },
    gauges={
        "action": BudgetGauge("Roll", lambda *_: 1, is_in_turn_order=True),
        "declarations": BudgetGauge("To declare", is_in_turn_order=True),
        "armor": BudgetGauge("Armor", is_in_turn_order=True),
        "morale": BudgetGauge("Morale", is_in_turn_order=True),
        "shield": BudgetGauge("Shield", is_in_turn_order=True),
    },
    list_featured_verbs=lambda _, fighter: (
        ("intimidate", "flee") if fighter.is_hero else ("declare",)
    ),
    list_threats=list_threats,
    end_labels={DECLARATION_PHASE: "Done declaring", CLEANUP_PHASE: "End the round"},
    shortcuts={
        DECLARATION_PHASE: {"Declare the rest for me": "declare"},
        HERO_PHASE: {"End every hero's turn": "next"},
        CLEANUP_PHASE: {"Attack for me": "declare"},
    },
)
