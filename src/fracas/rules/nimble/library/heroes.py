"""`NimbleLibrary`, which derives the stats, HP and skills of a hero from a class and a level."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from fracas.features.library import Library, find_definition
from fracas.features.merging import get_definition_name_key
from fracas.rules.nimble import tables
from fracas.rules.nimble.checks import STATS, STATS_BY_SKILL

# The standard array: both key stats, then both secondary stats.
STANDARD_ARRAY = (2, 2, 0, -1)
MAX_STAT = 5
MAX_SKILL_BONUS = 12
KEY_INCREASE_LEVELS = (4, 8, 12, 16)
SECONDARY_INCREASE_LEVELS = (5, 9, 13, 17)
# DEX adds to armor and initiative, and STR to the save for attacking while Dying.
SECONDARY_STAT_PREFERENCE = ("dex", "str", "wil", "int")
# Besides one for each level.
STARTING_SKILL_POINTS = 3
FIRST_MANA_LEVEL = 2


def compute_mean_hp(hero_class: tables.HeroClass, level: int) -> int:
    """Return the mean HP at `level`. Each level above 1 adds a Hit Die rolled with advantage."""
    sides = hero_class.hit_die
    return hero_class.starting_hp + round((level - 1) * (sides + 1) * (4 * sides - 1) / (6 * sides))


def compute_skills(
    hero_class: tables.HeroClass, level: int, stats: Mapping[str, int]
) -> dict[str, int]:
    """Return skill bonuses, with the skill points spread evenly over the key stats' skills."""
    skills = [
        skill
        for stat in hero_class.key_stats
        for skill, skill_stat in STATS_BY_SKILL.items()
        if skill_stat == stat
    ]
    points = Counter(islice(cycle(skills), STARTING_SKILL_POINTS + level))
    return {
        skill: max(-MAX_SKILL_BONUS, min(MAX_SKILL_BONUS, stats[STATS_BY_SKILL[skill]] + count))
        for skill, count in points.items()
    }


def infer_weapon_stat(attack: Mapping[str, Any], stats: Mapping[str, int]) -> str:
    """Return the stat that the damage of `attack` names, or else the one that suits it."""
    damage = str(attack.get("damage")).casefold()
    named_stat = next((stat for stat in ("str", "dex") if stat in damage), "")
    return named_stat or ("dex" if attack.get("range") or stats["dex"] > stats["str"] else "str")


class NimbleLibrary(Library):
    spell_rank_field = "tier"
    max_rank_field = "tier"

    def create_stats(self, class_id: str, level: int) -> dict[str, int]:
        key_stats = tables.HERO_CLASSES[class_id].key_stats
        secondary_stats = [stat for stat in SECONDARY_STAT_PREFERENCE if stat not in key_stats]
        stats = dict(zip((*key_stats, *secondary_stats), STANDARD_ARRAY, strict=True))
        for increase_level in range(1, level + 1):
            if increase_level in KEY_INCREASE_LEVELS:
                stats[next(stat for stat in key_stats if stats[stat] < MAX_STAT)] += 1
            elif increase_level in SECONDARY_INCREASE_LEVELS:
                stats[secondary_stats[0]] += 1
        if level == self.max_level:
            for stat in [stat for stat in stats if stats[stat] < MAX_STAT][:2]:
                stats[stat] += 1
        return {stat: stats[stat] for stat in STATS}

    def get_constants(self, class_id: str, level: int, stats: Mapping[str, int]) -> dict[str, int]:
        key_stats = tables.HERO_CLASSES[class_id].key_stats if class_id else STATS
        key_value = max(stats[stat] for stat in key_stats)
        return super().get_constants(class_id, level, stats) | {"key": key_value}

    def derive_fields(self, class_id: str, level: int, stats: Mapping[str, int]) -> dict[str, Any]:
        hero_class = tables.HERO_CLASSES[class_id]
        return {
            "level": level,
            "hp": compute_mean_hp(hero_class, level),
            "hit_die": hero_class.hit_die,
            "armor": stats["dex"],
            "initiative": stats["dex"],
            "speed": tables.DEFAULT_SPEED,
            "max_wounds": tables.DEFAULT_MAX_WOUNDS,
            "mana": hero_class.compute_mana(level, stats) if level >= FIRST_MANA_LEVEL else 0,
            "saves": hero_class.get_saves(),
            "skills": compute_skills(hero_class, level, stats),
            "values": {"body_armor": 0, "shield": 0},
        }

    def derive_attack_fields(
        self, attack: Mapping[str, Any], level: int, stats: Mapping[str, int]
    ) -> dict[str, Any]:
        if attack.get("tier") is not None or attack.get("spell"):
            return {}
        weapon = find_definition(
            get_definition_name_key(attack), self.load_option_list("weapons", level)
        )
        if weapon is None:
            return {"tags": [infer_weapon_stat(attack, stats)]}
        weapon_fields = deepcopy(weapon.attacks[0])
        if attack.get("damage") is None:
            return weapon_fields
        return {key: weapon_fields[key] for key in ("type", "tags")}


LIBRARY = NimbleLibrary(Path(__file__).parent)
