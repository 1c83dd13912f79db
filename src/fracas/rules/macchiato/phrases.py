"""The words of Macchiato Monsters for stat blocks."""

from typing import Any

from fracas.descriptions.phrasebook import Phrasebook
from fracas.rules.macchiato.checks import STATS
from fracas.sheets.fields import TRUE_KEYWORDS, normalize_keyword

RISK_DIE_FIELDS = ("armor", "reagent", "food", "henchling", "morale")


class MacchiatoPhrasebook(Phrasebook):
    stat_labels = {
        **{"level": "Level", "hd": "HD", "armor": "Armour", "shield": "Shield", "morale": "Morale"},
        **{stat: stat.upper() for stat in STATS},
        **{"attacks_per_round": "Attacks a round", **Phrasebook.stat_labels},
        **{"casts_with": "Casts with", "reagent": "Reagent", "food": "Food", "traits": "Traits"},
        **{"henchling": "Henchling", "serves": "Serves", "formation": "Formation"},
    }
    omitted_stats = ("encumbered",)
    ability_remarks = {
        "flashy": "flashy",
        "unblockable": "no shield stops it",
        "ignores_armor": "ignores armour",
        "ammo": "ammunition Δ{}",
    }
    described_ability_fields = ("cost", "stat", "hp_cost")
    cost_fields = ("cost",)
    pool_units = {
        **Phrasebook.pool_units,
        "declarations": ("declaration", "declarations"),
        "armor pool": ("armour point", "armour points"),
        "reagent pool": ("reagent point", "reagent points"),
        "shield": ("shield", "shields"),
    }

    def format_stat_value(self, sheet: Any, field_name: str) -> str | None:
        if field_name == "formation" and normalize_keyword(sheet.formation) in TRUE_KEYWORDS:
            return "yes"
        if field_name == "casts_with":
            return str(sheet.casts_with).upper()
        return f"Δ{getattr(sheet, field_name)}" if field_name in RISK_DIE_FIELDS else None

    def format_save(self, sheet: Any) -> str:
        return f"{sheet.save.upper()} save"

    def format_action_cost(self, sheet: Any, is_default_stated: bool) -> str:
        if sheet.when:
            return ""
        return "free action" if sheet.cost == 0 else "action" * is_default_stated

    def list_attack_details(self, sheet: Any) -> list[str]:
        return [f"rolled under {sheet.stat.upper()}"] if sheet.stat else []

    def list_requirements(self, sheet: Any) -> list[str]:
        return [] if sheet.hp_cost is None else [f"{sheet.hp_cost} HP"]

    def format_defense_change(self, amount: int, is_monster: bool) -> str:
        return f"takes {abs(amount)} {'less' if amount > 0 else 'more'} damage from each blow"
