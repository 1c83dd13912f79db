"""Nimble's words for stat blocks."""

from fractions import Fraction
from typing import Any

from fracas.descriptions.grammar import (
    YOU,
    Clause,
    Noun,
    add_article,
    format_count,
    format_title,
    join_parts,
    join_words,
)
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.phrasebook import Phrasebook
from fracas.descriptions.quantities import describe_number
from fracas.engine.formula import apply_operator
from fracas.engine.variables import PropertyVariable
from fracas.rules.nimble import tables
from fracas.rules.nimble.mechanics import SCHOOL_TAGS

BUILT_IN_ACTIONS = ("defend", "interpose", "hide", "assess", "grapple", "help", "escape")


class NimblePhrasebook(Phrasebook):
    stat_labels = {
        **{"class": "Class", "level": "Level", "armor": "Armor"},
        **{"str": "STR", "dex": "DEX", "int": "INT", "wil": "WIL"},
        **{"saves": "Saves", "skills": "Skills", "initiative": "Initiative"},
        **{"dc": "Save DC", "tier": "Spell tier", "actions": "Actions"},
        **Phrasebook.stat_labels,
        **{"hit_die": "Hit Die", "lost_hit_dice": "Hit Dice lost", "max_wounds": "Max Wounds"},
        **{"armor_proficient": "Proficient in armor", "dual_wield": "Dual wields"},
        **{"parry": "Parries", "minion": "Minion", "flunky": "Flunky", "legendary": "Legendary"},
        **{
            "hp_per_hero": "HP are for each hero",
            "last_stand": "Last Stand",
            "pack_tactics": "Pack tactics",
        },
    }
    signed_stats = ("str", "dex", "int", "wil", "skills", "initiative")
    distance_stats = ()
    omitted_stats = ("seat", "wounds", "group", "acts", "by_the_book")
    ability_remarks = {
        "times": "×{}",
        "vicious": "Vicious",
        "proficient": "not proficient",
        "ignores_armor": "ignores armor",
        "ignores_metal_armor": "ignores metal armor",
        "defendable": "cannot be Defended against",
        "interposable": "cannot be Interposed against",
    }
    described_ability_fields = (
        "cost",
        "tier",
        "cast_at",
        "copies_damage",
        "check",
        "check_dc",
        "flees",
        "mounts",
    )
    cost_fields = ("cost",)
    pool_units = {
        **Phrasebook.pool_units,
        "actions": ("action", "actions"),
        "wounds": ("Wound", "Wounds"),
        "hit dice": ("Hit Die", "Hit Dice"),
    }
    property_nouns = {**Phrasebook.property_nouns, "armor": "Armor"}
    property_phrases = {
        **Phrasebook.property_phrases,
        "minion": "is a minion",
        "legendary": "is legendary",
        "behind cover": "is behind cover",
        "carrier": "is carrying {user}",
        "reachable": "is still in range",
        "interposable": "is near enough to Interpose for",
        "able to defend": "can Defend",
        "able to hide": "can Hide",
    }
    variable_nouns = {
        **Phrasebook.variable_nouns,
        "die": "the Primary Die",
        "spell level": "the spell's tier",
    }
    amount_nouns = {"wound": "the Wounds", "defend": "the damage", "interpose": "the damage"}
    keyword_nouns = {
        **Phrasebook.keyword_nouns,
        **{name: name for name in ("cantrip", "dagger", "longbow", "crossbow")},
        "make an opportunity attack": "opportunity attack",
    }
    keyword_texts = {
        **Phrasebook.keyword_texts,
        **{name: format_title(name) for name in BUILT_IN_ACTIONS},
        **{tag: tag.removesuffix(" school") for tag in SCHOOL_TAGS},
        "multi action": "multi-action",
        "dual wielding": "dual-wielded",
        "blade": "bladed",
    }
    implied_nouns = {
        **Phrasebook.implied_nouns,
        **dict.fromkeys((*tables.WEAPON_TAGS, "dual wielding"), "attack"),
        **dict.fromkeys((*SCHOOL_TAGS, "tiered"), "spell"),
    }
    change_units = {**Phrasebook.change_units, "cost": ("action", "actions")}
    defense_noun = "Armor"
    upcast_unit = "tier"
    unlimited_distance = 99

    def format_comparison(
        self, narrator: Narrator, variable: PropertyVariable, operator: int, value: int
    ) -> str:
        # A hero's opponent is a monster, whose armor is a grade.
        is_opponent = narrator.user == YOU and narrator.get_noun(variable.role) != YOU
        if variable.creature_property.name != "armor" or not is_opponent:
            return ""
        if value >= len(tables.ARMOR_GRADES):
            return ""
        grades = [
            "no" if index == 0 else grade
            for index, grade in enumerate(tables.ARMOR_GRADES)
            if apply_operator(operator, index, value)
        ]
        return f"has {join_words(grades, 'or')} armor" if grades else ""

    def format_period(self, period: str) -> str:
        return {"short rest": "Field Rest", "long rest": "Safe Rest", "fight": "encounter"}.get(
            period, period
        )

    def format_stat_value(self, sheet: Any, field_name: str) -> str | None:
        if field_name == "level":
            return str(Fraction(sheet.level, 12))
        if field_name == "class":
            return format_title(sheet.hero_class)
        if field_name == "hit_die":
            return f"d{sheet.hit_die}"
        if field_name == "armor" and hasattr(sheet, "minion"):
            return tables.ARMOR_GRADES[sheet.armor].capitalize()
        if field_name == "saves":
            return ", ".join(
                stat.upper() + ("+" if count > 0 else "–") * abs(count)
                for stat, count in sheet.saves.items()
                if count
            )
        return None

    def format_action_cost(self, sheet: Any, is_default_stated: bool) -> str:
        count, is_reaction = sheet.cost or (0 if sheet.when else 1, False)
        if is_reaction:
            return "reaction" if count else "free reaction"
        if count == 0:
            return "" if sheet.when else "free action"
        return format_count(count, "action") if count > 1 or is_default_stated else ""

    def format_spell_rank(self, sheet: Any) -> str:
        cast_text = f"cast at tier {sheet.cast_at}" if sheet.cast_at else ""
        if sheet.tier is None:
            return join_parts(super().format_spell_rank(sheet), cast_text)
        return join_parts(f"tier {sheet.tier} spell", cast_text) if sheet.tier else "cantrip"

    def count_extra_ranks(self, sheet: Any) -> int:
        return max(0, int(sheet.cast_at - (sheet.tier or 0)))

    def list_outcome_clauses(self, narrator: Narrator, sheet: Any, target: Noun) -> list[Clause]:
        clauses = {
            "copies_damage": Clause(target, "takes the same damage"),
            "flees": Clause(target, "flees the fight"),
            "mounts": Clause(narrator.user, f"rides {target.text}"),
        }
        return [clause for field_name, clause in clauses.items() if getattr(sheet, field_name)]

    def list_check_clauses(self, narrator: Narrator, sheet: Any, target: Noun) -> list[Clause]:
        if not sheet.check:
            return []
        check = add_article(f"{self.format_stat_name(sheet.check)} check")
        if sheet.check_dc is None:
            return [Clause(narrator.user, f"makes {check}, contested by {target.text}")]
        dc_text = f"DC {describe_number(narrator, sheet.check_dc)}".replace("DC the", "DC: the")
        victim = "" if target == narrator.user else f"against {target.text}"
        return [Clause(narrator.user, join_parts("makes", check, f"({dc_text})", victim))]

    def is_limit_implied(self, sheet: Any, field_name: str) -> bool:
        is_reaction = sheet.cost is not None and sheet.cost[1]
        return is_reaction and field_name == "per_round" and sheet.per_round == 1

    def format_defense_change(self, amount: int, is_monster: bool) -> str:
        if not is_monster:
            return super().format_defense_change(amount, is_monster)
        direction = "heavier" if amount > 0 else "lighter"
        return f"has armor {format_count(abs(amount), 'grade')} {direction}"
