"""The conditions that the game's text mentions, and two more that are commonly used."""

from typing import Final

from fracas.engine.effect import (
    ATTACK,
    ATTACK_AGAINST,
    BLIND,
    CANNOT_ACT,
    CANNOT_MOVE,
    FIRST_GAME_FLAG,
    RANGED,
    SILENCED,
    Effect,
    Modifier,
)

# An effect flag.
RESTRAINED_FLAG: Final = FIRST_GAME_FLAG
# A roll mask.
FLEE_CHECK: Final = FIRST_GAME_FLAG

ENCUMBERED: Final = Effect("encumbered", Modifier(FLEE_CHECK, advantage=-1))
CONDITIONS: Final = (
    Effect(
        "blinded",
        Modifier(ATTACK, advantage=-1),
        Modifier(ATTACK_AGAINST, advantage=1),
        flags=BLIND,
    ),
    Effect("cover", Modifier(RANGED, advantage=1)),
    ENCUMBERED,
    Effect("restrained", flags=CANNOT_MOVE | RESTRAINED_FLAG),
    Effect("silenced", flags=SILENCED),
    Effect("stunned", flags=CANNOT_ACT),
)
