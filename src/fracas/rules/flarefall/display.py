"""Flare Fall's gauges: AP, held items, wounds and accumulated damage."""

from fracas.contract.display import BudgetGauge, Display
from fracas.rules.flarefall.combatant import FlareFallCombatant
from fracas.rules.flarefall.game import FlareFall


def list_featured_verbs(game: FlareFall, fighter: FlareFallCombatant) -> list[str]:
    can_change_loadout = fighter.can_change_loadout or fighter in game.tied_fighters
    return ["hold"] if can_change_loadout and fighter.items else []


DISPLAY = Display(
    gauges={
        "ap": BudgetGauge("AP", lambda game, hero: game.max_ap(hero), is_in_turn_order=True),
        "bonus_ap": BudgetGauge("Bonus AP"),
        "holding": BudgetGauge("In hand", is_in_turn_order=True),
        "wounds": BudgetGauge("Wounds", is_in_turn_order=True),
        "damage_counted": BudgetGauge("Damage counted", is_in_turn_order=True),
    },
    initiative_label="Speed",
    list_featured_verbs=list_featured_verbs,
)
