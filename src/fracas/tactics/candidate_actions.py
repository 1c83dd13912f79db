"""Candidate actions and effect profiles, computed once per sheet and reused across fights."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from fracas.engine.ability import TARGET_ENEMY, UNLIMITED_TARGETS, Ability
from fracas.engine.context import ROLE_TARGET
from fracas.engine.creature_operations import (
    ApplyEffectsOperation,
    HealOperation,
    PushOperation,
    TemporaryHitPointOperation,
)
from fracas.engine.effect import (
    LIGHT_ADJUSTMENT_MASK,
    SAVE,
    UNTIL_CURRENT_TURN_END,
    UNTIL_ESCAPED,
    UNTIL_FIGHT_END,
    UNTIL_REMOVED,
    UNTIL_ROUNDS_ELAPSED,
    UNTIL_ROUNDS_TICKED,
    UNTIL_SAVED,
    UNTIL_USER_DOWN,
    Effect,
)
from fracas.engine.fight import Fight
from fracas.engine.movement_operations import MoveOperation, SwapOperation
from fracas.engine.operation import Operation
from fracas.engine.reach import compute_reach_in_squares, get_area_width, is_self_origin_area
from fracas.engine.steps import RunStepsOperation
from fracas.engine.zones import ZoneOperation
from fracas.tactics.dependencies import find_ability_dependencies, reads_state
from fracas.tactics.estimates import (
    VALUE_SCALE,
    EffectImpact,
    Estimator,
    OutcomeEstimate,
)

if TYPE_CHECKING:
    from fracas.tactics.bot_policy import Advice

MAX_EFFECT_ROUNDS: Final = 100 * VALUE_SCALE
# In hundredths of a round: a save or an escape succeeds about half of the time.
EXPECTED_ROUNDS_UNTIL_SAVE: Final = 180
# A restraint without a DC takes it from its attack's total, which is high since it hit.
EXPECTED_ROUNDS_UNTIL_ESCAPE: Final = 280


@final
class EffectProfile:
    """The expected duration and per-round damage and healing of an effect."""

    def __init__(self, effect: Effect, ability: Ability | None, estimator: Estimator) -> None:
        self.effect: Final = effect
        self.expected_rounds = estimate_effect_rounds(effect, ability)
        self.damage_per_round = estimator.estimate_dice_mean(effect.damage_each_round)
        self.healing_per_round = estimator.estimate_dice_mean(effect.heal_each_round)
        self.adds_variable_damage = any(
            modifier.add is not None and modifier.add.variable_term is not None
            for modifier in effect.modifiers
        )
        # True if its impact omits part of its value, even when nothing else reads it.
        self.needs_lookahead = self.adds_variable_damage or len(effect.abilities) > 0
        # True if it has a part that no forecast of damage reflects.
        self.has_unforecast_part = bool(
            any(not adjustment.bit & LIGHT_ADJUSTMENT_MASK for adjustment in effect.adjustments)
            or effect.fly_speed
            or effect.speed_multiplier > 1
            or any(modifier.roll_mask & SAVE for modifier in effect.modifiers)
            or (effect.forbidden_filter is not None and ability is not None and ability.is_harmful)
        )
        # The value per round of what it enables, while `AbilityEvaluator.epoch` has this value.
        self.lookahead_value: i64 = 0
        self.lookahead_epoch: i64 = -1
        self.ends_with_turn = (
            ability is not None
            and (ability.duration or effect.duration).until == UNTIL_CURRENT_TURN_END
        )
        # A prone fighter stands up before it attacks.
        self.expires_before_acting = effect.name == "prone" or (
            self.ends_with_turn and ability is not None and ability.is_harmful
        )
        # Keyed by the `FighterInfo.get_cache_index` of the owner and of its opponent.
        self.impact_cache: dict[int, EffectImpact] = {}
        self.latest_slot: i64 = 0
        self.latest_impact: EffectImpact | None = None


def estimate_effect_rounds(effect: Effect, ability: Ability | None) -> i64:
    duration = effect.duration if ability is None or ability.duration is None else ability.duration
    until = duration.until
    if effect.once or effect.name == "prone" or until == UNTIL_CURRENT_TURN_END:
        return VALUE_SCALE * 2 // 3
    if ability is not None and ability.ending_events:
        return VALUE_SCALE
    if until in (UNTIL_ROUNDS_ELAPSED, UNTIL_ROUNDS_TICKED):
        return min(MAX_EFFECT_ROUNDS, duration.rounds * VALUE_SCALE)
    if until == UNTIL_ESCAPED and (ability is None or not ability.dc):
        return EXPECTED_ROUNDS_UNTIL_ESCAPE
    if until in (UNTIL_SAVED, UNTIL_ESCAPED):
        return EXPECTED_ROUNDS_UNTIL_SAVE
    is_lasting = until in (UNTIL_REMOVED, UNTIL_USER_DOWN, UNTIL_FIGHT_END)
    return MAX_EFFECT_ROUNDS if is_lasting else VALUE_SCALE


@final
class OperationProfile:
    """An operation, with the mean of its fixed dice and the candidates for its `steps`."""

    def __init__(
        self, operation: Operation, steps: list[CandidateAction], estimator: Estimator
    ) -> None:
        self.operation: Final = operation
        self.steps = steps
        self.mean_amount: i64 = 0
        if isinstance(operation, (HealOperation, TemporaryHitPointOperation)):
            self.mean_amount = estimator.estimate_dice_mean(operation.dice)
        elif isinstance(operation, PushOperation):
            self.mean_amount = estimator.estimate_dice_mean(operation.distance)


@final
class CandidateAction:
    """One variant of an attack or ability, or one step, with precomputed estimates."""

    def __init__(
        self,
        fight: Fight,
        ability: Ability,
        policy: Advice[Any, Any],
        estimator: Estimator,
        min_mana: i64,
    ) -> None:
        """`min_mana` is the cost of the cheapest ability on the sheet that spends mana."""
        self.ability: Final = ability
        # What happens to each target that it affects or misses, and what happens once in a use.
        self.hit_operations: Final[list[OperationProfile]] = []
        self.miss_operations: Final[list[OperationProfile]] = []
        self.final_operations: Final[list[OperationProfile]] = []
        self.healing: i64 = 0
        self.is_healing = False
        for operation in ability.list_operations():
            steps = [
                CandidateAction(fight, step, policy, estimator, min_mana)
                for step in operation.list_steps()
            ]
            if fight.uses_grid or not needs_grid(operation):
                steps = [step for step in steps if step.has_modeled_effect]
                self.add_operation(operation, steps, estimator)
        self.effect_profiles: Final = [
            EffectProfile(effect, ability, estimator) for effect in policy.get_effects(ability)
        ]
        self.has_riders = bool(self.effect_profiles or self.hit_operations)
        has_operations = bool(self.has_riders or self.miss_operations or self.final_operations)
        self.has_modeled_effect: bool = has_operations or ability.damage is not None
        # False if its value is the same whatever its target.
        self.depends_on_target = (
            self.has_riders
            or ability.damage is not None
            or ability.commands_summons
            or (ability.max_target_count == 1 and has_operations and not ability.summons)
        )
        # True if it has no value on a target that needs no healing.
        self.is_only_healing = (
            self.is_healing
            and len(self.hit_operations) == 1
            and not (self.effect_profiles or self.final_operations or ability.damage)
        )
        damage_dice = [ability.damage, *[part.dice for part in ability.extra_damage]]
        self.has_variable_damage = any(
            dice is not None and dice.variable_term is not None for dice in damage_dice
        )
        self.has_variable_cost = len(ability.costs) > 0 and ability.costs[0].is_variable
        self.needs_context = has_operations or ability.uses_context
        # True if its fixed damage is a fair guide to its best target.
        self.can_defer_riders = (
            self.needs_context
            and ability.damage is not None
            and ability.damage.max_total > 0
            and not (self.has_variable_damage or self.effect_profiles)
        )
        self.reads_hp = self.needs_context and bool(
            find_ability_dependencies(ability) & {"hp", "max hp"}
        )
        # True if its value, and not only whether it can be used, depends on effects, pools or HP.
        self.reads_state = self.needs_context and reads_state(ability)
        self.reach = compute_reach_in_squares(fight, ability)
        self.max_reach = self.reach
        if ability.range and not is_self_origin_area(ability):
            max_range = fight.movement_rules.get_max_range(ability)
            self.max_reach = max(self.reach, max_range // fight.movement_rules.square_size)
        # In squares; 0 if it has no area.
        self.area_width: i64 = 0
        if ability.is_area:
            self.area_width = get_area_width(fight, ability) // fight.movement_rules.square_size + 1
        # True if it has no value without an enemy to affect.
        self.requires_enemy = (
            ability.target_type == TARGET_ENEMY and self.depends_on_target and ability.is_harmful
        )
        self.target_count = estimate_target_count(fight, ability)
        # Its resource cost, in hundredths of its user's cheapest limited use.
        self.resource_units = compute_resource_units(
            ability, policy.get_slot_level(ability), min_mana
        )
        # Higher for abilities earlier in the sheet's `prefers`; 0 if not listed.
        self.preference_rank: i64 = 0
        # The `ActionSelector.turn_count` at its last use.
        self.last_used_turn: i64 = -1
        # Its latest score, and when that holds: see `ScoreMemory`.
        self.score_ratio: i64 = 0
        self.score_key: i64 = 0
        self.score_turn: i64 = -1
        # Indexed by the target's `FighterInfo.get_cache_index`, then by net advantage.
        self.estimate_cache: Final[list[OutcomeEstimate | None]] = []

    def add_operation(
        self, operation: Operation, steps: list[CandidateAction], estimator: Estimator
    ) -> None:
        ability = self.ability
        profile = OperationProfile(operation, steps, estimator)
        if isinstance(operation, HealOperation):
            self.healing, self.is_healing = profile.mean_amount, True
        if isinstance(operation, ApplyEffectsOperation):
            return
        if isinstance(operation, RunStepsOperation) and not operation.is_per_target:
            # Steps on the inherited targets happen only to those that it affects.
            inherited_steps = [step for step in steps if step.ability.target_role == ROLE_TARGET]
            profile.steps = [step for step in steps if step.ability.target_role != ROLE_TARGET]
            if inherited_steps:
                self.hit_operations.append(OperationProfile(operation, inherited_steps, estimator))
        if isinstance(operation, RunStepsOperation) and not profile.steps:
            return
        if operation is ability.miss_operation:
            self.miss_operations.append(profile)
        elif operation in ability.final_operations and not isinstance(operation, ZoneOperation):
            self.final_operations.append(profile)
        else:
            self.hit_operations.append(profile)


def needs_grid(operation: Operation) -> bool:
    return isinstance(operation, (MoveOperation, SwapOperation, PushOperation))


def compute_resource_units(ability: Ability, slot_level: i64, min_mana: i64) -> i64:
    units = slot_level * VALUE_SCALE + ability.mana * VALUE_SCALE // min_mana
    if ability.uses:
        units += i64(VALUE_SCALE // 2) if ability.is_per_encounter else i64(VALUE_SCALE)
    return min(10 * VALUE_SCALE, units)


def estimate_target_count(fight: Fight, ability: Ability) -> i64:
    """Return the number of targets of `ability`, estimated from its size if it is an area."""
    if ability.commands_summons:
        # Further targets would only divide the same attacks.
        return 1
    if not ability.is_area or ability.max_target_count != UNLIMITED_TARGETS:
        return ability.max_target_count
    width_in_squares = get_area_width(fight, ability) // fight.movement_rules.square_size
    if ability.area_shape in ("line", "wall", "ring"):
        return max(2, (width_in_squares + 5) // 6)
    return max(2, (width_in_squares + 1) // 2)
