"""The bits of Nimble's own trigger events and adjustments. `mechanics` gives them their names."""

from typing import Final

DEFENDING: Final = 1 << 48
DEFENDED: Final = 1 << 49
INTERPOSING: Final = 1 << 50
ABOUT_TO_BE_WOUNDED: Final = 1 << 51
WOUNDED: Final = 1 << 52
LAST_STAND: Final = 1 << 53
SAVED: Final = 1 << 54
CHECK_ROLLED: Final = 1 << 55

ARMOR_PIERCING: Final = 1 << 16
UNRUSHED: Final = 1 << 17
IGNORES_DISADVANTAGE: Final = 1 << 18
IGNORES_COVER: Final = 1 << 19
CANNOT_MISS: Final = 1 << 20
CRIT_RANGE: Final = 1 << 21
OPPORTUNITY_ADVANTAGE: Final = 1 << 22
DEFEND_DISCOUNT: Final = 1 << 23
INTERPOSE_DISCOUNT: Final = 1 << 24
INTERPOSE_RANGE_BONUS: Final = 1 << 25
DYING_ACTIONS: Final = 1 << 26
NO_EXERTION: Final = 1 << 27
TREATS_WOUNDS: Final = 1 << 28

# Spellcasting and single dice.
AREA_ROLLED: Final = 1 << 60
ANY_DIE_CRITS: Final = 1 << 50
DIE_INCREASE: Final = 1 << 51
CRIT_DAMAGE: Final = 1 << 52
ACTION_DISCOUNT: Final = 1 << 53
COLLISION_DAMAGE: Final = 1 << 54

UNSTOPPABLE_INTERPOSE: Final = 1 << 45

HIGHEST_DIE_PRIMARY: Final = 1 << 56
EVERY_DIE_EXPLODES: Final = 1 << 57
EXTRA_DICE: Final = 1 << 58
NO_INTERPOSE: Final = 1 << 59
