"""The words of `passes` for stat blocks."""

from typing import Any

from fracas.descriptions.grammar import Clause, Noun, format_count
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.phrasebook import Phrasebook
from fracas.descriptions.positioning import describe_anchor
from fracas.rules.passes.checks import STATS
from fracas.rules.passes.sheet import COSTS_BY_NAME, MAX_SPELL_LEVEL, ROUNDS_PER_UNIT

COST_NAMES = {cost: name for name, cost in COSTS_BY_NAME.items()}
SENSES = ("blindsight", "tremorsense", "truesight")
SLOT_LEVELS = range(1, MAX_SPELL_LEVEL + 1)


class PassesPhrasebook(Phrasebook):
    stat_labels = {
        **{"level": "Level", "ac": "AC", "initiative": "Initiative"},
        **{stat: stat.upper() for stat in STATS},
        **{"saves": "Saves", "skills": "Skills", "proficiency": "Proficiency"},
        **Phrasebook.stat_labels,
        **{"dc": "Save DC", "spell_attack": "Spell attack", "slots": "Spell slots"},
        **{"extra_attacks": "Extra attacks", "bonus_actions": "Bonus actions"},
        **{sense: sense.capitalize() for sense in (*SENSES, "echolocation")},
        "multiattack": "Multiattack",
        "death_saves": "Death saves",
    }
    signed_stats = (*STATS, "saves", "skills", "initiative", "proficiency", "spell_attack")
    distance_stats = (*Phrasebook.distance_stats, *SENSES)
    ability_remarks = {
        "alone": "takes the whole action",
        "innate": "spends no slot",
        "corrodes": "the target's weapon corrodes",
        "flings": "the target is thrown {} feet in a random direction",
        "fling_dc": "a creature that it strikes makes a DC {} DEX save",
        "stumbles": "the target moves in a random direction",
        "save_as": "the save is a {} check",
        "save_or": "the target can save with {} instead",
        "contested": "the save is a contest",
        "light": "light",
        "heavy": "heavy",
        "shares_limits_with": "shares its uses with {}",
        "count": "{} carried",
    }
    described_ability_fields = (
        *("removes", "removes_from", "removes_count", "elevates", "lands", "moves_zone"),
        *("disarms", "disarm_distance", "repels_zone", "base_level"),
        "dispels",
        "expels",
        "retargets",
        "cost",
        "bonus",
        "adds_bonus",
        "level",
        "throwable",
    )
    cost_fields = ("cost",)
    pool_units = {
        **Phrasebook.pool_units,
        "max hp": ("maximum HP", "maximum HP"),
        "movement": ("foot of movement", "feet of movement"),
        "stability": ("stability", "stability"),
        **{f"{n}s": (n, f"{n}s") for n in ("action", "attack", "bonus action", "reaction")},
        **{f"level {n} slots": (f"level {n} slot", f"level {n} slots") for n in SLOT_LEVELS},
    }
    property_nouns = {
        **Phrasebook.property_nouns,
        **{"ac": "AC", "spell dc": "spell save DC", "fly speed": "fly speed"},
        **{"advantage": "net advantage", "extra damage": "extra damage on this attack"},
        **{"extra attacks": "number of extra attacks", "swim speed": "swim speed"},
        **{"zone distance": "distance from the zone", "drained hp": "lost maximum HP"},
        "turns started": "number of turns so far",
        **{f"{stat} modifier": f"{stat.upper()} modifier" for stat in STATS},
    }
    property_phrases = {
        **Phrasebook.property_phrases,
        "surprised": "is surprised",
        "observing": "can see {user}",
        "armored": "wears armor",
        "in metal armor": "wears metal armor",
        "behind illusion": "is behind an illusion",
        "holding a weapon": "holds a weapon",
        "holding metal": "holds a metal weapon",
        "dead": "is dead",
        "person": "is a humanoid",
        "visible": "is visible to {user}",
        "charm immune": "is immune to charm",
        "poison immune": "is immune to poison",
        "illusion immune": "is undeceived by illusions",
    }
    defense_noun = "AC"
    unlimited_distance = 5280

    def format_distance(self, distance: int | str) -> str:
        return f"{distance} feet"

    def format_area_size(self, distance: int) -> str:
        return f"{distance}-foot"

    def format_stat_value(self, sheet: Any, field_name: str) -> str | None:
        if field_name == "multiattack":
            return "; or ".join(sheet.multiattack)
        if field_name != "slots":
            return None
        return ", ".join(f"{count} at level {n}" for n, count in enumerate(sheet.slots, 1) if count)

    def format_action_cost(self, sheet: Any, is_default_stated: bool) -> str:
        if sheet.cost is None:
            return "action" if is_default_stated and not sheet.when else ""
        cost, round_count = sheet.cost
        for unit, unit_length in reversed(ROUNDS_PER_UNIT.items()):
            if round_count and round_count % unit_length == 0:
                return format_count(round_count // unit_length, unit)
        name = COST_NAMES[cost]
        return name if name != "free" else "" if sheet.when else "free action"

    def list_outcome_clauses(self, narrator: Narrator, sheet: Any, target: Noun) -> list[Clause]:
        higher_text = "and each higher one on a spellcasting check against 10 plus its level"
        removed_text = f"{sheet.removes_count or 'each'} {' or '.join(sheet.removes)} effect"
        if sheet.removes_from:
            removed_text += f" from {describe_anchor(narrator, sheet.removes_from)}"
        weapon_text = "a metal weapon" if sheet.disarms == "metal" else "a weapon"
        if sheet.disarm_distance:
            weapon_text += f", which is pulled {sheet.disarm_distance} feet"
        clauses = {
            "removes": Clause(target, f"loses {removed_text}"),
            "elevates": Clause(target, f"is raised or lowered up to {sheet.elevates} feet"),
            "lands": Clause(target, "floats to the ground"),
            "moves_zone": Clause(target, f"moves the zone up to {sheet.moves_zone} feet"),
            "repels_zone": Clause(target, f"moves the zone {sheet.repels_zone} feet further away"),
            "disarms": Clause(target, f"drops {weapon_text}"),
            "dispels": Clause(
                target, f"loses each spell up to level {sheet.dispels}, {higher_text}"
            ),
            "expels": Clause(target, "leaves the fight"),
            "retargets": Clause(target, "has to choose another target"),
        }
        return [clause for field_name, clause in clauses.items() if getattr(sheet, field_name)]

    def format_spell_rank(self, sheet: Any) -> str:
        if sheet.level is None:
            return super().format_spell_rank(sheet)
        return f"level {sheet.level} spell" if sheet.level else "cantrip"

    def list_attack_details(self, sheet: Any) -> list[str]:
        details = [] if sheet.bonus is None else [f"{sheet.bonus:+} to hit"]
        return details + ["can be thrown"] * bool(sheet.throwable)
