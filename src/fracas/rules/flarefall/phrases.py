"""Flare Fall's words for stat blocks."""

from typing import Any

from fracas.descriptions.grammar import format_count
from fracas.descriptions.phrasebook import Phrasebook
from fracas.rules.flarefall.checks import ATTRIBUTES


class FlareFallPhrasebook(Phrasebook):
    stat_labels = {
        "threshold": "Threshold",
        **{attribute: attribute.capitalize() for attribute in ATTRIBUTES},
        **{"initiative": "Initiative", "actions": "Actions", "move": "Move"},
        **Phrasebook.stat_labels,
        **{"hands": "Hands", "items": "Carries", "sidestep": "Sidesteps"},
    }
    signed_stats = ("initiative",)
    distance_stats = ("move", "fly", "swim", "climb")
    omitted_stats = ("holding", "wounds")
    ability_remarks = {"ammo": "{} to a load"}
    # `melee` shows as Vigor in the damage.
    described_ability_fields = ("ap", "reaction", "hands", "melee", "thrown", "needs")
    cost_fields = ("ap", "reaction")
    pool_units = {**Phrasebook.pool_units, "ap": ("AP", "AP"), "actions": ("action", "actions")}
    property_nouns = {**Phrasebook.property_nouns, "speed": "Speed"}
    change_units = {**Phrasebook.change_units, "ap": ("AP", "AP")}
    defense_noun = "threshold"

    def format_distance(self, distance: int | str) -> str:
        return f"{distance} m"

    def format_area_size(self, distance: int) -> str:
        return self.format_distance(distance)

    def format_action_cost(self, sheet: Any, is_default_stated: bool) -> str:
        has_cost = sheet.ap or (sheet.ap == 0 and not sheet.when)
        return ", ".join(["reaction"] * sheet.reaction + [f"{sheet.ap} AP"] * bool(has_cost))

    def list_attack_details(self, sheet: Any) -> list[str]:
        if sheet.thrown and sheet.melee:
            return [f"or thrown {self.format_distance(sheet.thrown)}"]
        return ["thrown"] * bool(sheet.thrown)

    def list_requirements(self, sheet: Any) -> list[str]:
        return [
            *([format_count(sheet.hands, "hand")] if sheet.hands else []),
            *(f"needs {name.capitalize()} {score}" for name, score in sheet.needs.items()),
        ]

    def format_action_change(self, amount: int) -> str:
        return f"has {amount:+} AP (or actions, for a monster)"
