"""Nimble's published tables for building heroes and monsters."""

from collections.abc import Mapping
from typing import NamedTuple

DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic"),
    *("piercing", "poison", "psychic", "radiant", "slashing", "thunder"),
)
ARMOR_GRADES = ("none", "medium", "heavy")
# In spaces.
DEFAULT_SPEED = 6
DEFAULT_MAX_WOUNDS = 6


class HeroClass(NamedTuple):
    hit_die: int
    starting_hp: int
    key_stats: tuple[str, str]
    advantaged_save: str
    disadvantaged_save: str
    # (multiplier, stat): mana is multiplier * stat + level.
    mana_formula: tuple[int, str] | None = None

    def get_saves(self) -> dict[str, int]:
        return {self.advantaged_save: 1, self.disadvantaged_save: -1}

    def compute_mana(self, level: int, stats: Mapping[str, int]) -> int:
        if self.mana_formula is None:
            return 0
        multiplier, stat = self.mana_formula
        return max(0, multiplier * stats[stat] + level)


HERO_CLASSES = {
    "berserker": HeroClass(12, 20, ("str", "dex"), "str", "int"),
    "cheat": HeroClass(6, 10, ("dex", "int"), "dex", "wil"),
    "commander": HeroClass(10, 17, ("str", "int"), "str", "dex"),
    "hunter": HeroClass(8, 13, ("dex", "wil"), "dex", "int"),
    "mage": HeroClass(6, 10, ("int", "wil"), "int", "str", (3, "int")),
    "oathsworn": HeroClass(10, 17, ("str", "wil"), "str", "dex", (1, "wil")),
    "shadowmancer": HeroClass(8, 13, ("int", "dex"), "int", "wil"),
    "shepherd": HeroClass(10, 17, ("wil", "str"), "wil", "dex", (3, "wil")),
    "songweaver": HeroClass(8, 13, ("wil", "int"), "wil", "str", (3, "int")),
    "stormshifter": HeroClass(8, 13, ("wil", "dex"), "wil", "str", (3, "wil")),
    "zephyr": HeroClass(8, 13, ("dex", "str"), "dex", "int"),
}

# Weapon name: (damage dice, added stat, range in spaces).
WEAPONS = {
    "dagger": ("1d4", "dex", 0),
    "short sword": ("1d6", "dex", 0),
    "rapier": ("2d4", "dex", 0),
    "longsword": ("1d8", "str", 0),
    "battleaxe": ("1d10", "str", 0),
    "greataxe": ("2d6", "str", 0),
    "greatmaul": ("1d12", "str", 0),
    "greatsword": ("3d4", "str", 0),
    "shortbow": ("1d6", "dex", 12),
    "longbow": ("1d8", "dex", 16),
    "crossbow": ("4d4", "dex", 8),
}
# The tags of the library's weapons, which features can test although no sheet has such a weapon.
WEAPON_TAGS = (
    *("str", "dex", "blade", "light", "thrown", "two-handed", "unarmed"),
    *("dagger", "longbow", "crossbow"),
)
POTION_HEALING = {
    "healing potion": "2d4+4",
    "greater healing potion": "3d6+6",
    "supreme healing potion": "4d8+8",
}


class MonsterStats(NamedTuple):
    hp_by_armor: tuple[int, int, int]
    damage: str
    dc: int


# Keyed by level in twelfths, so that 1/4, 1/3 and 1/2 are integers.
MONSTER_STATS_BY_LEVEL = {
    3: MonsterStats((12, 9, 7), "1d4+1", 9),
    4: MonsterStats((15, 11, 8), "1d6+2", 9),
    6: MonsterStats((18, 15, 11), "1d6+3", 10),
    12: MonsterStats((26, 20, 16), "2d8+2", 10),
    24: MonsterStats((34, 27, 20), "2d8+4", 11),
    36: MonsterStats((41, 33, 25), "2d8+6", 11),
    48: MonsterStats((49, 39, 29), "2d8+9", 12),
    60: MonsterStats((58, 46, 35), "2d8+10", 12),
    72: MonsterStats((68, 54, 41), "2d8+12", 13),
    84: MonsterStats((79, 63, 47), "3d8+10", 13),
    96: MonsterStats((91, 73, 55), "3d8+12", 14),
    108: MonsterStats((104, 83, 62), "4d8+10", 14),
    120: MonsterStats((118, 94, 71), "4d8+12", 15),
    132: MonsterStats((133, 106, 80), "5d8+11", 15),
    144: MonsterStats((149, 119, 89), "5d8+13", 16),
    156: MonsterStats((166, 132, 100), "6d8+11", 16),
    168: MonsterStats((184, 147, 110), "6d8+13", 17),
    180: MonsterStats((203, 162, 122), "7d8+11", 17),
    192: MonsterStats((223, 178, 134), "7d8+13", 18),
    204: MonsterStats((244, 195, 146), "8d8+12", 18),
    216: MonsterStats((266, 213, 160), "8d8+14", 19),
    228: MonsterStats((289, 231, 173), "9d8+12", 19),
    240: MonsterStats((313, 250, 189), "9d8+13", 20),
}
# Keyed by the minimum party level.
MINION_DIE_SIDES_BY_LEVEL = {1: 4, 3: 6, 5: 8, 10: 10, 13: 12, 17: 20}
# The published bands have gaps, which these upper bounds close.
DIFFICULTY_BY_MAX_PERCENT = {60: "Easy", 80: "Medium", 100: "Hard", 125: "Deadly"}
MAX_DIFFICULTY = "Very Deadly"


def get_difficulty(level_percent: int) -> str:
    """Return the difficulty of monsters that have `level_percent` of the heroes' total level."""
    for max_percent, difficulty in DIFFICULTY_BY_MAX_PERCENT.items():
        if level_percent <= max_percent:
            return difficulty
    return MAX_DIFFICULTY
