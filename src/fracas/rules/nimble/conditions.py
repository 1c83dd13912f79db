"""Nimble's conditions, and the effects of its built-in actions."""

from typing import Final

from fracas.engine.effect import (
    ALL_DAMAGE_TYPES,
    ATTACK,
    ATTACK_AGAINST,
    BLIND,
    CANNOT_ACT,
    CANNOT_MOVE,
    CHARMED,
    CHECK,
    FIRST_GAME_FLAG,
    HALF_SPEED,
    HELPLESS,
    INITIATIVE,
    INVISIBLE,
    MELEE_AGAINST,
    RANGED_AGAINST,
    SAVE,
    SILENCED,
    UNTARGETABLE,
    UNTIL_CURRENT_TURN_END,
    UNTIL_ESCAPED,
    UNTIL_ROUND_END,
    UNTIL_TURN_END,
    UNTIL_USER_DOWN,
    Duration,
    Effect,
    Modifier,
)

# Bits of `Effect.flags`.
HAMPERED_FLAG: Final = FIRST_GAME_FLAG
COVER_FLAG: Final = FIRST_GAME_FLAG << 1
DAZED_FLAG: Final = FIRST_GAME_FLAG << 2

ATTACKER_ADVANTAGE: Final = Modifier(ATTACK_AGAINST, advantage=1)
ALL_ROLLS_DISADVANTAGE: Final = Modifier(ATTACK | SAVE | CHECK | INITIATIVE, advantage=-1)
INCAPACITATED_FLAGS: Final = CANNOT_ACT | CANNOT_MOVE | HELPLESS
UNTIL_NEXT_TURN_ENDS: Final = Duration(UNTIL_TURN_END)
MINOR_STATUSES: Final = ("smoldering", "charged", "distracted")

GRAPPLED: Final = Effect(
    "grappled",
    ATTACKER_ADVANTAGE,
    flags=CANNOT_MOVE | HAMPERED_FLAG,
    duration=Duration(UNTIL_ESCAPED),
)
RIDING: Final = Effect("riding", duration=Duration(UNTIL_USER_DOWN))
CONDITIONS: Final = (
    Effect("blinded", ATTACKER_ADVANTAGE, Modifier(ATTACK, advantage=-1), flags=BLIND),
    Effect("charmed", flags=CHARMED),
    Effect("cover", Modifier(ATTACK_AGAINST, advantage=-1), flags=COVER_FLAG),
    Effect("dazed", flags=HAMPERED_FLAG | DAZED_FLAG, actions=-1, duration=UNTIL_NEXT_TURN_ENDS),
    Effect("frightened", ALL_ROLLS_DISADVANTAGE, duration=Duration(UNTIL_USER_DOWN)),
    Effect("full cover", flags=COVER_FLAG | UNTARGETABLE),
    GRAPPLED,
    Effect("incapacitated", ATTACKER_ADVANTAGE, flags=INCAPACITATED_FLAGS),
    Effect(
        "invisible",
        Modifier(ATTACK, advantage=1),
        Modifier(ATTACK_AGAINST, advantage=-1),
        flags=INVISIBLE,
    ),
    Effect("paralyzed", ATTACKER_ADVANTAGE, flags=INCAPACITATED_FLAGS),
    Effect("petrified", ATTACKER_ADVANTAGE, flags=INCAPACITATED_FLAGS, immune=(ALL_DAMAGE_TYPES,)),
    Effect("poisoned", ALL_ROLLS_DISADVANTAGE),
    Effect(
        "prone",
        Modifier(ATTACK | RANGED_AGAINST, advantage=-1),
        Modifier(MELEE_AGAINST, advantage=1),
        flags=HAMPERED_FLAG,
    ),
    Effect("restrained", ATTACKER_ADVANTAGE, flags=CANNOT_MOVE | HAMPERED_FLAG),
    RIDING,
    Effect("silenced", flags=SILENCED),
    Effect("slowed", flags=HALF_SPEED | HAMPERED_FLAG, duration=UNTIL_NEXT_TURN_ENDS),
    Effect("stunned", ATTACKER_ADVANTAGE, flags=INCAPACITATED_FLAGS),
    Effect("taunted", Modifier(ATTACK, advantage=-1, except_against_source=True)),
    Effect("unconscious", ATTACKER_ADVANTAGE, flags=INCAPACITATED_FLAGS),
    *[Effect(status_name) for status_name in MINOR_STATUSES],
)

HELPED: Final = Effect(
    "helped",
    Modifier(ATTACK | SAVE | CHECK, advantage=1),
    once=True,
    duration=Duration(UNTIL_CURRENT_TURN_END),
)
HIDING: Final = Effect("hiding", Modifier(ATTACK, advantage=1))
OPENING: Final = Effect("an opening", duration=Duration(UNTIL_ROUND_END), stacks=True)
ANTICIPATING: Final = Effect("anticipating", duration=Duration(UNTIL_ROUND_END), stacks=True)
YIELDING: Final = Effect("yielding")
ACTION_EFFECTS: Final = (HELPED, HIDING, OPENING, ANTICIPATING, YIELDING)
