"""The conditions, from the 5e SRD, and the effects of the built-in actions."""

from typing import Final

from fracas.dice.notation import parse_dice
from fracas.engine.effect import (
    ALL_DAMAGE_TYPES,
    ANCHOR_USER,
    ATTACK,
    ATTACK_AGAINST,
    BLIND,
    CANNOT_ACT,
    CANNOT_FLY,
    CANNOT_MOVE,
    CHARMED,
    CHECK,
    DAMAGE,
    FIRST_GAME_FLAG,
    GRANTED_FLIGHT_ONLY,
    HALF_SPEED,
    HELPLESS,
    HOVERS,
    IGNORES_SLOWING,
    INVISIBLE,
    MELEE_AGAINST,
    RANGED_AGAINST,
    SAVE,
    SILENCED,
    UNTIL_CURRENT_TURN_END,
    UNTIL_ESCAPED,
    UNTIL_TURN_START,
    UNTIL_USER_DOWN,
    Duration,
    Effect,
    Modifier,
)
from fracas.engine.formula import Constant

# Effect flags.
GRAPPLED_FLAG: Final = FIRST_GAME_FLAG
FAILS_PHYSICAL_SAVES: Final = FIRST_GAME_FLAG << 1
DODGING_FLAG: Final = FIRST_GAME_FLAG << 2
DISENGAGED_FLAG: Final = FIRST_GAME_FLAG << 3
SWALLOWED_FLAG: Final = FIRST_GAME_FLAG << 4
BURROWED_FLAG: Final = FIRST_GAME_FLAG << 5
ETHEREAL_FLAG: Final = FIRST_GAME_FLAG << 6
BANISHED_FLAG: Final = FIRST_GAME_FLAG << 12
SEPARATION_FLAGS: Final = BANISHED_FLAG | SWALLOWED_FLAG | BURROWED_FLAG | ETHEREAL_FLAG
# Adjustment bits.
CRIT_RANGE: Final = FIRST_GAME_FLAG
CRITICAL_DICE: Final = FIRST_GAME_FLAG << 1
CANNOT_MISS: Final = FIRST_GAME_FLAG << 2
EVASION: Final = FIRST_GAME_FLAG << 3
HALVED_SPEED: Final = FIRST_GAME_FLAG << 4
NO_REACTIONS: Final = FIRST_GAME_FLAG << 5
ACTION_OR_BONUS_ACTION: Final = FIRST_GAME_FLAG << 6
ENDED_BY_HELP: Final = FIRST_GAME_FLAG << 7
SPELL_IMMUNITY: Final = FIRST_GAME_FLAG << 8
SURVIVES_AT_ZERO: Final = FIRST_GAME_FLAG << 9
CROSSES_CREATURES: Final = FIRST_GAME_FLAG << 10
MINIMUM_AC: Final = FIRST_GAME_FLAG << 20
TRUESIGHT: Final = FIRST_GAME_FLAG << 21
SEES_INVISIBLE: Final = FIRST_GAME_FLAG << 22
SEES_IN_DARKNESS: Final = FIRST_GAME_FLAG << 23
REVEALED: Final = FIRST_GAME_FLAG << 24
BLIND_BEYOND_SENSES: Final = FIRST_GAME_FLAG << 30
NO_FLYING: Final = FIRST_GAME_FLAG << 31
CLIMBS: Final = FIRST_GAME_FLAG << 32
SWIMS: Final = FIRST_GAME_FLAG << 33
UNSLOWED: Final = FIRST_GAME_FLAG << 34
HOVERING: Final = FIRST_GAME_FLAG << 25
ONLY_FLIES: Final = FIRST_GAME_FLAG << 26
SERVES_SOURCE: Final = FIRST_GAME_FLAG << 27
SPELL_BARRIER: Final = FIRST_GAME_FLAG << 28
# The adjustments that set one of the engine's flags on their bearer.
FLAGS_BY_ADJUSTMENT: Final = (
    (HALVED_SPEED, HALF_SPEED),
    (NO_FLYING, CANNOT_FLY),
    (HOVERING, HOVERS),
    (ONLY_FLIES, GRANTED_FLIGHT_ONLY),
    (UNSLOWED, IGNORES_SLOWING),
)
FLAG_ADJUSTMENT_MASK: Final = HALVED_SPEED | NO_FLYING | HOVERING | ONLY_FLIES | UNSLOWED
# The roll mask of any check except initiative, to which Help does not apply.
SKILL_CHECK: Final = FIRST_GAME_FLAG

ATTACKER_ADVANTAGE: Final = Modifier(ATTACK_AGAINST, advantage=1)
STUNNED_FLAGS: Final = CANNOT_ACT | CANNOT_MOVE | FAILS_PHYSICAL_SAVES
UNTIL_NEXT_TURN: Final = Duration(UNTIL_TURN_START, ANCHOR_USER)

GRAPPLED: Final = Effect(
    "grappled", flags=CANNOT_MOVE | GRAPPLED_FLAG, duration=Duration(UNTIL_ESCAPED)
)
UNCONSCIOUS: Final = Effect("unconscious", ATTACKER_ADVANTAGE, flags=STUNNED_FLAGS | HELPLESS)
INCAPACITATED: Final = Effect("incapacitated", flags=CANNOT_ACT)
EXHAUSTION: Final = Effect("exhaustion", stacks=True)
PRONE: Final = Effect(
    "prone",
    Modifier(ATTACK | RANGED_AGAINST, advantage=-1),
    Modifier(MELEE_AGAINST, advantage=1),
)
RESTRAINED_MODIFIERS: Final = (
    ATTACKER_ADVANTAGE,
    Modifier(ATTACK, advantage=-1),
    Modifier(SAVE, advantage=-1, stat="dex"),
)
SRD_CONDITIONS: Final = (
    Effect("blinded", flags=BLIND),
    Effect("charmed", flags=CHARMED),
    Effect("deafened"),
    EXHAUSTION,
    Effect(
        "frightened", Modifier(ATTACK | CHECK, advantage=-1), duration=Duration(UNTIL_USER_DOWN)
    ),
    GRAPPLED,
    INCAPACITATED,
    Effect("invisible", flags=INVISIBLE),
    Effect("paralyzed", ATTACKER_ADVANTAGE, flags=STUNNED_FLAGS | HELPLESS),
    Effect(
        "petrified",
        ATTACKER_ADVANTAGE,
        flags=STUNNED_FLAGS,
        resist=(ALL_DAMAGE_TYPES,),
        immune=("poison", "poisoned"),
    ),
    Effect("poisoned", Modifier(ATTACK | CHECK, advantage=-1)),
    PRONE,
    Effect("restrained", *RESTRAINED_MODIFIERS, flags=CANNOT_MOVE),
    Effect("silenced", flags=SILENCED),
    Effect("stunned", ATTACKER_ADVANTAGE, flags=STUNNED_FLAGS),
    UNCONSCIOUS,
)
# Where a creature is. The first four separate it from others; only traits read the rest.
LOCATION_CONDITIONS: Final = (
    Effect("swallowed", flags=SWALLOWED_FLAG, duration=Duration(UNTIL_USER_DOWN)),
    Effect("banished", flags=BANISHED_FLAG | CANNOT_ACT | CANNOT_MOVE),
    Effect("burrowed", flags=BURROWED_FLAG),
    Effect("ethereal", flags=ETHEREAL_FLAG),
    Effect("in sunlight"),
    Effect("in bright light"),
    Effect("in darkness"),
    Effect("in running water"),
    Effect("underwater"),
    Effect("in home terrain"),
    Effect("in antimagic"),
    Effect("facing a mirror"),
    Effect("in lair"),
)
CONDITIONS: Final = (*SRD_CONDITIONS, *LOCATION_CONDITIONS)

DODGING: Final = Effect("dodging", flags=DODGING_FLAG, duration=UNTIL_NEXT_TURN)
DISENGAGED: Final = Effect(
    "disengaged", flags=DISENGAGED_FLAG, duration=Duration(UNTIL_CURRENT_TURN_END)
)
HELPED: Final = Effect(
    "helped", Modifier(SKILL_CHECK, advantage=1), once=True, duration=UNTIL_NEXT_TURN
)
HELPED_TO_ATTACK: Final = Effect(
    "helped to attack", Modifier(ATTACK, advantage=1), once=True, duration=UNTIL_NEXT_TURN
)
CORRODED_WEAPON: Final = Effect(
    "corroded weapon", Modifier(DAMAGE, add=parse_dice("-1")), stacks=True
)
# An effect's `weapon_name` is only checked along with its predicate.
CORRODED_WEAPON.predicate = Constant(1)
ACTION_EFFECTS: Final = (DODGING, DISENGAGED, HELPED, HELPED_TO_ATTACK, CORRODED_WEAPON)
