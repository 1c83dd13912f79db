"""Attack, spell and trait definitions. A game subclasses `Ability` to add its own fields."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from fracas.dice.expression import DiceExpression
from fracas.engine.effect import Duration, Effect

if TYPE_CHECKING:
    from fracas.engine.context import AbilityContext
    from fracas.engine.fighter import ActiveEffect, Fighter
    from fracas.engine.formula import Formula
    from fracas.engine.operation import Operation

# Trigger event bits for `Ability.when`. Each happens to one creature, its subject.
HIT: Final = 1
CRIT: Final = 1 << 1
MISS: Final = 1 << 2
ABOUT_TO_BE_HIT: Final = 1 << 3
WAS_HIT: Final = 1 << 4
WAS_MISSED: Final = 1 << 5
DAMAGED: Final = 1 << 6
BLOODIED: Final = 1 << 7
DOWN: Final = 1 << 8
KILL: Final = 1 << 9
DROPPED: Final = 1 << 10
TURN_START: Final = 1 << 11
TURN_END: Final = 1 << 12
FIGHT_START: Final = 1 << 13
WAS_CRIT: Final = 1 << 14
ATTACKING: Final = 1 << 15
ATTACKED: Final = 1 << 16
ATTACK_ROLLED: Final = 1 << 17
ATTACK_ROLLED_AGAINST: Final = 1 << 18
SAVE_ROLLED: Final = 1 << 19
INITIATIVE_ROLLED: Final = 1 << 20
ABOUT_TO_DEAL_DAMAGE: Final = 1 << 21
ABOUT_TO_TAKE_DAMAGE: Final = 1 << 22
DEALT_DAMAGE: Final = 1 << 23
ABOUT_TO_HEAL: Final = 1 << 24
HEALED: Final = 1 << 25
ABOUT_TO_GAIN_EFFECT: Final = 1 << 26
GAINED_EFFECT: Final = 1 << 27
ABOUT_TO_USE: Final = 1 << 28
USED: Final = 1 << 29
POOL_GAINED: Final = 1 << 30
POOL_SPENT: Final = 1 << 31
DIED: Final = 1 << 32
ROUND_START: Final = 1 << 33
MOVED: Final = 1 << 44
APPROACHED: Final = 1 << 45
MOVED_WITHIN: Final = 1 << 46
# No rule dispatches this. It marks a step, which games treat as any other triggered ability.
STEP: Final = 1 << 47
# A game's own bits run from here to bit 61.
FIRST_GAME_EVENT: Final = 1 << 48

# The events whose subject is the recipient. In the others it is the actor.
RECEIVED_EVENTS: Final = (
    ABOUT_TO_BE_HIT
    | WAS_HIT
    | WAS_CRIT
    | WAS_MISSED
    | DAMAGED
    | BLOODIED
    | DOWN
    | DROPPED
    | DIED
    | APPROACHED
)
INCOMING_DAMAGE_EVENTS: Final = ABOUT_TO_BE_HIT | ABOUT_TO_TAKE_DAMAGE
PENDING_DAMAGE_EVENTS: Final = ABOUT_TO_DEAL_DAMAGE | ABOUT_TO_TAKE_DAMAGE
DAMAGE_EVENTS: Final = PENDING_DAMAGE_EVENTS | DEALT_DAMAGE | DAMAGED | BLOODIED | DOWN | KILL

# Bits of `Ability.subject_mask`.
SUBJECT_ALLY: Final = 1
SUBJECT_ENEMY: Final = 2
SUBJECT_SUMMON: Final = 4

# Values of `Ability.target_pick`. With PICK_BY_EVENT, the event or the roster order decides.
PICK_BY_EVENT: Final = 0
PICK_ASK: Final = 1
PICK_NEAREST: Final = 2
PICK_RANDOM: Final = 3
PICK_FARTHEST: Final = 4

# Values of `Ability.target_type`.
TARGET_ENEMY: Final = 0
TARGET_ALLY: Final = 1
TARGET_SELF: Final = 2
TARGET_ANY: Final = 3

# Values of `Ability.manual_result`: the outcome of an attack that a player resolved manually.
RESULT_MISS: Final = 1
RESULT_FUMBLE: Final = 2
RESULT_HIT: Final = 3
RESULT_CRITICAL: Final = 4

UNLIMITED_TARGETS: Final = 1_000_000


@final
class DamageComponent:
    """An additional damage expression with its own damage type."""

    def __init__(self, dice: DiceExpression, damage_type: str) -> None:
        self.dice = dice
        self.damage_type = damage_type


@final
class SummonDefinition:
    """A creature template and the dice for the number of copies to summon."""

    def __init__(self, creature: Fighter, count_dice: DiceExpression) -> None:
        self.creature = creature
        self.count_dice = count_dice
        # The most of its creature type that the summoner can have at once.
        self.max_count: Formula | None = None
        # The ROLE_* of the creature that it appears beside, or 0 for the summoner.
        self.neighbor_role: i64 = 0
        # It is dismissed when this effect on it ends.
        self.lifetime_effect: Effect | None = None


class Cost:
    """What an ability spends from one pool. `engine.pools` implements it."""

    def __init__(self, pool_name: str, is_variable: bool) -> None:
        self.pool_name = pool_name
        self.is_variable = is_variable

    def compute_payable_range(self, context: AbilityContext) -> tuple[i64, i64]:
        """Return (least, most) that the user can pay. If least > most, it cannot pay."""
        raise NotImplementedError

    def pay(self, context: AbilityContext, count: i64) -> i64:
        """Spend `count`. Return the sum of the banked dice that were spent, or else `count`."""
        raise NotImplementedError


@mypyc_attr(allow_interpreted_subclasses=True)
class Ability:
    """An ability definition. It is immutable once built, so fighters can share it.

    Saved fights refer to it by `key`.
    """

    def __init__(self) -> None:
        self.key = ""
        self.name = ""
        self.note = ""
        self.announcement = ""
        # Variants by label ("at level 3", "thrown"). They share this ability's usage limits.
        self.variants: dict[str, Ability] = {}
        # For a trigger: the variants that its question offers, which are its options and upcasts.
        self.trigger_variants: dict[str, Ability] = {}
        # False for an upcast that gains nothing. It is offered only if no lower level is possible.
        self.is_distinct_variant = True
        # For a variant: the labels of its options, and the game's own label, such as "thrown".
        self.option_labels: tuple[str, ...] = ()
        self.game_label = ""
        # What `using` matches: its name, tags, damage types, variant, and words such as "melee".
        self.keywords: set[str] = set()
        # True if resolving it needs an `AbilityContext`.
        self.uses_context = False
        # If True, its use is not announced in the log.
        self.is_quiet = False
        # If True, it only sets up a standing trait, such as an aura, and so reveals nothing.
        self.is_setup = False

        self.cost: i64 = 0
        self.is_reaction = False
        self.is_spell = False
        self.level: i64 = 0
        self.concentration = False

        self.is_limited = False
        # Abilities with the same key, such as variants, share their usage counters.
        self.usage_key = ""
        self.mana: i64 = 0
        self.uses: i64 = 0
        # True if `uses` resets with each encounter; False if it resets with a rest.
        self.is_per_encounter = False
        self.per_turn: i64 = 0
        self.per_round: i64 = 0
        self.recharge: i64 = 0
        self.costs: tuple[Cost, ...] = ()
        # What must hold for it to be used, and what must hold of each target.
        self.predicate: Formula | None = None
        self.target_predicate: Formula | None = None

        # The mask of trigger event bits that fire this ability; 0 if it is used by command.
        self.when: i64 = 0
        # The bits of `when` whose subject is its user, and those whose subject is someone else, who
        # must match `subject_mask` and be within `max_subject_distance`, unless that is 0.
        self.own_events: i64 = 0
        self.observed_events: i64 = 0
        self.subject_mask: i64 = 0
        self.max_subject_distance: i64 = 0
        # A step is an ability that `parent` runs.
        self.is_step = False
        self.parent: Ability | None = None
        self.repeat_count: Formula | None = None
        # A passive ability is never used: its effects are on its owner from the start.
        self.is_passive = False
        # A modifier is never used either: it changed other abilities when they were built.
        self.is_modifier = False
        self.requires_confirmation = False
        self.is_resource_free = True
        self.is_attack_addon = False

        self.target_type: i64 = TARGET_ENEMY
        self.max_target_count: i64 = 1
        # For a trigger or step: the ROLE_* of its target, and of the creature that its reach is
        # measured from. With 0, `target_type` and the user decide.
        self.target_role: i64 = 0
        self.center_role: i64 = 0
        self.target_pick: i64 = PICK_BY_EVENT
        self.ignores_distance = False
        self.ignores_obstacles = False
        # If True, a selection among anyone can pick the user.
        self.includes_user = False
        self.is_area = False
        self.area_shape = ""
        # Width or length in game units. `is_area_size_ambiguous` is True if the sheet gave `size`
        # rather than `radius` or `diameter`.
        self.area_size: i64 = 0
        self.is_area_size_ambiguous = False
        # In game units, or 0 for one square.
        self.line_width: i64 = 0
        self.has_area_radius = False
        self.excludes_allies = False
        self.is_melee = True
        self.reach: i64 = 0
        self.range: i64 = 0
        self.long_range: i64 = 0

        # Identifies a built-in action, such as Dash, which `Ruleset.perform_action` executes.
        self.action_id = ""
        self.is_attack = False
        self.is_harmful = False
        self.damage: DiceExpression | None = None
        self.damage_type = ""
        self.extra_damage: tuple[DamageComponent, ...] = ()
        self.save = ""
        self.dc: i64 = 0
        self.is_halved_on_save = False
        # Tested on each target: whether it fails without a roll, and its modifiers for this save.
        self.save_failure_predicate: Formula | None = None
        self.save_modifiers: tuple[tuple[Formula, ActiveEffect], ...] = ()
        # The number of its targets that the user can choose to leave unaffected.
        self.spared_count: Formula | None = None
        self.target_limit: Formula | None = None
        # The total HP of the targets that it can affect, weakest first.
        self.hp_budget: DiceExpression | None = None
        # For a manually resolved attack: its RESULT_* value, and the part of its flat damage that
        # is a modifier rather than dice.
        self.manual_result: i64 = 0
        self.manual_damage_modifier: i64 = 0

        # True if it does anything to a target besides damage.
        self.has_riders = False
        # Applied to each living target that it hits or that fails its save.
        self.operations: tuple[Operation, ...] = ()
        # The steps for each target that it affects, alive or not, and for each that avoids it.
        self.hit_operation: Operation | None = None
        self.miss_operation: Operation | None = None
        # Applied once, after all targets.
        self.final_operations: tuple[Operation, ...] = ()
        # The effects and summons of its operations, and how long the effects last.
        self.effects: tuple[Effect, ...] = ()
        self.summons: tuple[SummonDefinition, ...] = ()
        self.duration: Duration | None = None
        self.ending_events: i64 = 0
        # Its other effects need the condition or effect of this name, and end with it.
        self.parent_effect_name = ""
        # If True, one of its effects is a grapple.
        self.applies_grapple = False
        # On its user only while it resolves.
        self.temporary_effects: tuple[ActiveEffect, ...] = ()
        self.teleport: i64 = 0
        # The effect that it puts on its user to represent a zone.
        self.zone_effect: Effect | None = None
        self.commands_summons = False
        # An aura also applies `effects` to the creatures that join the fight later.
        self.is_aura = False

    @final
    def get_root(self) -> Ability:
        """Return the outermost ability of which this is a step, or itself."""
        parent = self.parent
        return self if parent is None else parent.get_root()

    @final
    def list_operations(self) -> list[Operation]:
        """Return all of its operations, without those of its steps."""
        operations = list(self.operations)
        for operation in (self.hit_operation, self.miss_operation):
            if operation is not None:
                operations.append(operation)
        return operations + list(self.final_operations)

    @final
    def list_nested_abilities(self) -> list[Ability]:
        """Return this ability and its steps, at any depth."""
        abilities = [self]
        for operation in self.list_operations():
            for step in operation.list_steps():
                abilities += step.list_nested_abilities()
        return abilities

    def configure_as_action(self, action_id: str, cost: i64) -> None:
        """Configure this ability as the built-in action `action_id`."""
        self.key = "action/" + action_id
        self.name = self.usage_key = action_id
        self.action_id = action_id
        self.keywords = {action_id}
        self.cost = cost
