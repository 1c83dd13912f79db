"""Dice Mob's words for stat blocks."""

from typing import Any

from fracas.descriptions.grammar import (
    Clause,
    Noun,
    format_count,
    format_title,
    join_parts,
    join_words,
)
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.phrasebook import Phrasebook
from fracas.rules.dicemob.sheet import ResidualSheet


def describe_residual(residual: ResidualSheet) -> str:
    parts = [
        join_parts(residual.damage.text, residual.type, "damage") if residual.damage else "",
        f"{residual.heal.text} healing" if residual.heal else "",
        *(
            ("+" if change > 0 else "-")
            + format_count(abs(change), f"{action_type.replace('*', 'attack')} action")
            for action_type, change in residual.actions.items()
        ),
    ]
    duration = f"for {format_count(residual.rounds, 'round')}" + "; stacks" * residual.stacks
    effects = join_words(parts) + " each round" * (residual.rounds > 1 and any(parts))
    return f"{format_title(residual.name)} ({join_parts(effects, duration)})"


class DiceMobPhrasebook(Phrasebook):
    stat_labels = {
        **{"initiative": "Initiative", "defense": "Defence", "actions": "Actions"},
        **Phrasebook.stat_labels,
        **{"regeneration": "Regeneration", "mana_regeneration": "Mana each round"},
    }
    omitted_stats = ("residuals", "defers")
    described_ability_fields = ("cost", "to_hit", "residual")
    cost_fields = ("cost",)
    pool_units = {
        **Phrasebook.pool_units,
        **{f"{n} actions": (f"{n} action", f"{n} actions") for n in ("defense", "free", "move")},
        "actions": ("attack action", "attack actions"),
    }
    defense_noun = "to defence rolls"
    action_noun = "attack action"

    def format_action_cost(self, sheet: Any, is_default_stated: bool) -> str:
        if sheet.cost is None:
            return "1 action" if is_default_stated and not sheet.when else ""
        count, action_type = sheet.cost
        if count == 0:
            return "" if sheet.when else "no action"
        return format_count(count, join_parts(action_type, "action"))

    def list_attack_details(self, sheet: Any) -> list[str]:
        return [f"{sheet.to_hit.text} to hit"] if sheet.to_hit else []

    def list_outcome_clauses(self, narrator: Narrator, sheet: Any, target: Noun) -> list[Clause]:
        return [Clause(target, f"gains {describe_residual(part)}") for part in sheet.residual]
