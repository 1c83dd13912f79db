"""Flare Fall's conditions. The game publishes the effects, and Fracas supplies the names."""

from typing import Final

from fracas.engine.effect import (
    ATTACK,
    ATTACK_AGAINST,
    BLIND,
    CANNOT_ACT,
    CANNOT_MOVE,
    CHECK,
    FIRST_GAME_FLAG,
    SAVE,
    UNTIL_TURN_END,
    UNTIL_USER_DOWN,
    Duration,
    Effect,
    Modifier,
)

# Bits of `Effect.flags`.
HALF_AP_FLAG: Final = FIRST_GAME_FLAG
NO_AP_FLAG: Final = FIRST_GAME_FLAG << 1
LIGHT_COVER_FLAG: Final = FIRST_GAME_FLAG << 2
HEAVY_COVER_FLAG: Final = FIRST_GAME_FLAG << 3
LEG_WOUND_FLAG: Final = FIRST_GAME_FLAG << 4

ATTACK_DISADVANTAGE: Final = Modifier(ATTACK, advantage=-1)
ATTACKER_ADVANTAGE: Final = Modifier(ATTACK_AGAINST, advantage=1)
UNTIL_NEXT_TURN_ENDS: Final = Duration(UNTIL_TURN_END)

LEG_WOUND: Final = Effect("hit in the legs", flags=LEG_WOUND_FLAG, duration=UNTIL_NEXT_TURN_ENDS)
ARM_WOUND: Final = Effect("hit in the arms", ATTACK_DISADVANTAGE, duration=UNTIL_NEXT_TURN_ENDS)
CONDITIONS: Final = (
    Effect("blinded", ATTACK_DISADVANTAGE, ATTACKER_ADVANTAGE, flags=BLIND),
    Effect("dazed", flags=HALF_AP_FLAG),
    Effect(
        "frightened",
        Modifier(ATTACK | CHECK | SAVE, advantage=-1),
        duration=Duration(UNTIL_USER_DOWN),
    ),
    Effect("heavy cover", flags=HEAVY_COVER_FLAG),
    ARM_WOUND,
    LEG_WOUND,
    Effect("light cover", flags=LIGHT_COVER_FLAG),
    Effect("prone"),
    Effect("restrained", ATTACK_DISADVANTAGE, ATTACKER_ADVANTAGE, flags=CANNOT_MOVE),
    Effect("stunned", flags=NO_AP_FLAG | CANNOT_ACT),
)

AIMING: Final = Effect("aiming", Modifier(ATTACK, advantage=1))
ACTION_EFFECTS: Final = (AIMING,)
