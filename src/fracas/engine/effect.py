"""Effect, modifier and duration definitions, from a sheet or a game's condition table."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final, final

from mypy_extensions import i64

from fracas.dice.expression import DiceExpression

if TYPE_CHECKING:
    from fracas.engine.ability import Ability
    from fracas.engine.formula import Formula
    from fracas.engine.operation import Operation

# Roll type bits. *_AGAINST rolls are made by others against the effect's owner. Game-specific bits
# start at FIRST_GAME_FLAG.
MELEE: Final = 1
RANGED: Final = 2
DAMAGE: Final = 4
SAVE: Final = 8
CHECK: Final = 16
INITIATIVE: Final = 32
MELEE_AGAINST: Final = 64
RANGED_AGAINST: Final = 128
DAMAGE_AGAINST: Final = 256
ATTACK: Final = MELEE | RANGED
ATTACK_AGAINST: Final = MELEE_AGAINST | RANGED_AGAINST

# State flags that an effect sets on its owner. Game-specific bits start at FIRST_GAME_FLAG.
CANNOT_ACT: Final = 1
CANNOT_MOVE: Final = 2
HALF_SPEED: Final = 4
BLIND: Final = 8
INVISIBLE: Final = 16
HELPLESS: Final = 32
CHARMED: Final = 64
SILENCED: Final = 128
UNTARGETABLE: Final = 256
CANNOT_FLY: Final = 512
# Spells do not lower its speed.
IGNORES_SLOWING: Final = 1024
HOVERS: Final = 2048
# No speed of its own exceeds the fly speed that an effect grants.
GRANTED_FLIGHT_ONLY: Final = 4096
FIRST_GAME_FLAG: Final = 1 << 16

# End conditions for `Duration.until`. The strings are stored in saved fights.
UNTIL_REMOVED: Final = "removed"
UNTIL_TURN_START: Final = "turn starts"
UNTIL_TURN_END: Final = "turn ends"
UNTIL_CURRENT_TURN_END: Final = "this turn ends"
UNTIL_ROUND_END: Final = "round ends"
UNTIL_ROUNDS_ELAPSED: Final = "rounds pass"
# A round count that the game itself expires, at the start of the last round.
UNTIL_ROUNDS_TICKED: Final = "rounds tick"
UNTIL_SAVED: Final = "saved"
UNTIL_ESCAPED: Final = "escaped"
UNTIL_USER_DOWN: Final = "user falls"
UNTIL_FIGHT_END: Final = "fight ends"

# Values of `Duration.anchor_name` other than a fighter's name.
ANCHOR_TARGET: Final = ""
ANCHOR_USER: Final = "*"

# Adjustment bits that the engine reads. Game-specific bits start at FIRST_GAME_FLAG.
IMMOVABLE: Final = 1
# These three are distances, of which the greatest counts.
DARKVISION: Final = 1 << 1
SHEDS_LIGHT: Final = 1 << 2
SHEDS_DIM_LIGHT: Final = 1 << 3
LIGHT_ADJUSTMENT_MASK: Final = DARKVISION | SHEDS_LIGHT | SHEDS_DIM_LIGHT
NO_TEMPORARY_HP: Final = 1 << 6
NO_HEALING: Final = 1 << 7
IGNORES_DIFFICULT_TERRAIN: Final = 1 << 8
# These two have no amount. They let a fight skip work that none of its sheets needs.
CHANGES_SIZE: Final = 1 << 9
CREATES_ZONE: Final = 1 << 10
MAXIMUM_DAMAGE: Final = 1 << 11
MAXIMUM_HEALING: Final = 1 << 12
CANNOT_BE_TARGETED: Final = 1 << 13
# Set for an effect that has a `forbidden_filter`.
FORBIDS_ABILITIES: Final = 1 << 14
MANA_DISCOUNT: Final = 1 << 15

ALL_DAMAGE_TYPES: Final = "all"
NO_SIZE: Final = -1
# The `Effect.fly_speed` that equals its bearer's walking speed.
WALKING_SPEED: Final = -1


@final
class Duration:
    """An end condition, with the fighter whose turn it refers to and its length in rounds."""

    STORAGE_KEYS: ClassVar[dict[str, str]] = {"anchor_name": "whose"}

    def __init__(self, until: str, anchor_name: str = ANCHOR_TARGET, rounds: i64 = 0) -> None:
        self.until = until
        self.anchor_name = anchor_name
        self.rounds = rounds


@final
class Modifier:
    """A modifier to the roll types in `roll_mask`. Negative `advantage` is disadvantage."""

    STORAGE_KEYS: ClassVar[dict[str, str]] = {"roll_mask": "rolls"}

    def __init__(
        self,
        roll_mask: i64,
        *,
        advantage: i64 = 0,
        add: DiceExpression | None = None,
        stat: str = "",
        except_against_source: bool = False,
    ) -> None:
        self.roll_mask = roll_mask
        self.advantage = advantage
        self.add = add
        self.stat = stat
        self.except_against_source = except_against_source


@final
class Adjustment:
    """A change to one number or switch of the rules, which `adjustments.sum_adjustments` reads."""

    def __init__(self, name: str, bit: i64, amount: Formula) -> None:
        self.name = name
        self.bit = bit
        self.amount = amount


@final
class Effect:
    """An effect definition. It is immutable once built, so fighters can share it.

    Saved fights refer to it by `key`.
    """

    STORAGE_KEYS: ClassVar[dict[str, str]] = {"duration": "lasts"}

    def __init__(
        self,
        name: str,
        *modifiers: Modifier,
        flags: i64 = 0,
        duration: Duration | None = None,
        once: bool = False,
        stacks: bool = False,
        defense: i64 = 0,
        actions: i64 = 0,
        resist: tuple[str, ...] = (),
        immune: tuple[str, ...] = (),
    ) -> None:
        self.key = "rule/" + name
        self.name = name
        self.modifiers = modifiers
        self.flags = flags
        self.duration = duration or Duration(UNTIL_REMOVED)
        self.once = once
        self.stacks = stacks
        self.only_with_user = False
        self.defense = defense
        self.speed: i64 = 0
        self.speed_multiplier: i64 = 1
        self.fly_speed: i64 = 0
        self.size_index: i64 = NO_SIZE
        # The definition of the zone that it represents.
        self.zone_operation: Operation | None = None
        # If True, its bearer is a summon that is dismissed when it ends.
        self.is_summon_lifetime = False
        self.actions = actions
        self.extra_attacks: i64 = 0
        self.attacks: tuple[Ability, ...] = ()
        self.resist = resist
        self.immune = immune
        self.vulnerable: tuple[str, ...] = ()
        self.damage_each_round: DiceExpression | None = None
        self.damage_type = ""
        self.heal_each_round: DiceExpression | None = None
        # It counts only while this holds.
        self.predicate: Formula | None = None
        self.adjustments: tuple[Adjustment, ...] = ()
        self.adjustment_mask: i64 = 0
        # Abilities that its bearer gains, and the steps that the bearer runs when it ends.
        self.abilities: tuple[Ability, ...] = ()
        self.end_operation: Operation | None = None
        # If True, `end_operation` runs only when the duration elapses.
        self.requires_expiry = False
        # The union of `Ability.when` over `abilities`.
        self.trigger_mask: i64 = 0
        # A creature has at most one effect of a group, such as one form.
        self.group = ""
        # It ends when its bearer loses the effect, or the effect of the group, with this name.
        self.parent_name = ""
        # Matches the abilities that its bearer cannot use.
        self.forbidden_filter: Formula | None = None
        # If True, its source keeps it on one creature at a time.
        self.is_unique = False
        # If True, its source binds it to one weapon of its bearer. It then has a `predicate`.
        self.binds_weapon = False
        # True for the second and later effects of one name that one ability applies together.
        self.is_supplement = False
        # A passive effect is part of a sheet or of one use. It is not shown, and never expires.
        self.is_passive = False
        # A hidden effect is bookkeeping, and is neither shown nor logged.
        self.is_hidden = False
        # If True, an ability with `is_setup` applies it to creatures other than its user.
        self.is_aura = False
        # The test of its `within` distance, which is also part of `predicate`.
        self.range_predicate: Formula | None = None
        # False if it refers to formulas or abilities, and so cannot leave its fight.
        self.is_portable = True

    def is_harmful(self) -> bool:
        """Return whether it limits its bearer, damages it, or worsens the bearer's own rolls."""
        for modifier in self.modifiers:
            if modifier.advantage < 0 and modifier.roll_mask & (ATTACK | SAVE | CHECK):
                return True
        limiting_flags = CANNOT_ACT | CANNOT_MOVE | HALF_SPEED | BLIND | CHARMED | SILENCED
        return (
            self.flags & limiting_flags != 0
            or self.actions < 0
            or self.damage_each_round is not None
        )
