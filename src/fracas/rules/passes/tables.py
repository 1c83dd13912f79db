"""Weapons and damage types, from the 5e SRD."""

import re

DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic"),
    *("piercing", "poison", "psychic", "radiant", "slashing", "thunder"),
)

# Name -> (damage, damage type, weight class, (normal range, long range) in feet).
WEAPONS: dict[str, tuple[str, str, str, tuple[int, int] | None]] = {
    "club": ("1d4", "bludgeoning", "light", None),
    "dagger": ("1d4", "piercing", "light", None),
    "light hammer": ("1d4", "bludgeoning", "light", None),
    "sickle": ("1d4", "slashing", "light", None),
    "handaxe": ("1d6", "slashing", "light", None),
    "scimitar": ("1d6", "slashing", "light", None),
    "shortsword": ("1d6", "piercing", "light", None),
    "mace": ("1d6", "bludgeoning", "", None),
    "spear": ("1d6", "piercing", "", None),
    "quarterstaff": ("1d6", "bludgeoning", "", None),
    "longsword": ("1d8", "slashing", "", None),
    "battleaxe": ("1d8", "slashing", "", None),
    "warhammer": ("1d8", "bludgeoning", "", None),
    "rapier": ("1d8", "piercing", "", None),
    "glaive": ("1d10", "slashing", "heavy", None),
    "halberd": ("1d10", "slashing", "heavy", None),
    "pike": ("1d10", "piercing", "heavy", None),
    "greataxe": ("1d12", "slashing", "heavy", None),
    "greatsword": ("2d6", "slashing", "heavy", None),
    "maul": ("2d6", "bludgeoning", "heavy", None),
    "sling": ("1d4", "bludgeoning", "", (30, 120)),
    "shortbow": ("1d6", "piercing", "", (80, 320)),
    "light crossbow": ("1d8", "piercing", "", (80, 320)),
    "longbow": ("1d8", "piercing", "", (150, 600)),
    "heavy crossbow": ("1d10", "piercing", "", (100, 400)),
}


METAL_WEAPON_PATTERN = re.compile(
    "sword|axe|hammer|dagger|spear|mace|scimitar|rapier|javelin|trident|pick|sickle|star|flail"
    "|maul|knife|blade|glaive|halberd|pike|lance|dart"
)
WOODEN_WEAPON_PATTERN = re.compile("club|staff|cudgel|bow")


def infer_weapon_material(name: str) -> tuple[str, ...]:
    """Return the keyword for the material of the weapon `name`, if it is a manufactured one."""
    if METAL_WEAPON_PATTERN.search(name.casefold()):
        return ("metal",)
    return ("wooden",) if WOODEN_WEAPON_PATTERN.search(name.casefold()) else ()
