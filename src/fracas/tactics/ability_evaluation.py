"""`AbilityEvaluator`: the value of a use, as the sum of its damage, operations and steps.

It walks an ability as the executor does, with mean dice, and weights each part by its chance. The
effects and pools that it changes stay changed for the later parts, and are reverted at the end.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine.ability import (
    ABOUT_TO_USE,
    HIT,
    PICK_ASK,
    PICK_RANDOM,
    TARGET_SELF,
    USED,
    Ability,
)
from fracas.engine.context import ROLE_NONE, ROLE_TARGET, AbilityContext
from fracas.engine.fighter import Fighter
from fracas.engine.limits import find_limit_violation
from fracas.engine.sort_keys import shellsort_keys
from fracas.engine.targeting import list_valid_targets, pick_targets, select_targets
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_HIT, OUTCOME_MISS, TriggerEvent
from fracas.tactics.assumed_state import AssumedState
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.bonus_damage import estimate_effect_damage, estimate_variable_damage
from fracas.tactics.candidate_actions import CandidateAction, OperationProfile
from fracas.tactics.effect_evaluation import evaluate_effects
from fracas.tactics.estimate_lookup import get_unknown_target_estimate
from fracas.tactics.estimates import (
    PROBABILITY_SCALE,
    VALUE_SCALE,
    OutcomeEstimate,
    clamp_estimate,
)
from fracas.tactics.evaluation import (
    clamp_value,
    compute_resource_cost,
    estimate_granted_damage,
    evaluate_direct_damage,
    get_current_estimate,
    is_needless_healing,
)
from fracas.tactics.fighter_info import ROLE_ABSENT, ROLE_ENEMY, FighterInfo
from fracas.tactics.operation_evaluation import evaluate_operation
from fracas.tactics.pool_evaluation import assume_payment, compute_pool_price

MAX_EVALUATION_DEPTH: Final = 6
MAX_EVALUATED_REPEAT_COUNT: Final = 20
# The share of hits that are crits, in percent.
CRIT_PERCENT: Final = 12
# The number of intervals at whose ends a variable cost is evaluated while selecting an action.
COARSE_INTERVAL_COUNT: Final = 3


@final
class AbilityEvaluator:
    """Every value is for the side of the belief's viewer."""

    def __init__(self, belief: BeliefState) -> None:
        self.belief: Final = belief
        self.fight: Final = belief.fight
        self.state: Final = AssumedState(belief.fight)
        self.depth: i64 = 0
        # Increases with each selection and each question, and so limits the life of cached values.
        self.epoch: i64 = 0
        # The stage of the event that the evaluated trigger responds to.
        self.event_kind: i64 = 0
        # While True, effects and pools are valued without the abilities that they enable.
        self.is_lookahead_disabled = False
        # True after a move in the evaluated use, from where reach is not known.
        self.has_moved = False

    def reset(self, event_kind: i64 = 0) -> None:
        self.depth, self.event_kind, self.is_lookahead_disabled = 0, event_kind, False
        self.state.top, self.has_moved = None, False
        self.epoch += 1

    def enter_context(
        self, user: Fighter, ability: Ability, parent: AbilityContext | None
    ) -> AbilityContext:
        """Make a new context the current one. The caller restores `fight.context` and `state`."""
        if parent is None:
            context = AbilityContext(self.fight, user, ability)
        else:
            context = parent.create_step_context(ability)
        context.is_estimate = True
        self.fight.context = context
        if ability.temporary_effects:
            self.state.add_effects(user, ability.temporary_effects)
        return context

    def evaluate_on_target(
        self,
        user: FighterInfo,
        candidate: CandidateAction,
        target: FighterInfo,
        estimate: OutcomeEstimate,
    ) -> i64:
        """Return the value of `candidate` on `target`, less any payment above its least.

        If `candidate.needs_context`, `enter_context` must have been called for it.
        """
        context = self.fight.context
        if context is None or not candidate.needs_context:
            return self.evaluate_damage(user, candidate, target, estimate, variable_damage=0)
        if candidate.has_variable_cost and not context.chosen_count:
            return self.evaluate_best_payment(context, user, candidate, target, estimate)
        return self.evaluate_outcomes(context, user, candidate, target, estimate)

    def evaluate_best_payment(
        self,
        context: AbilityContext,
        user: FighterInfo,
        candidate: CandidateAction,
        target: FighterInfo,
        estimate: OutcomeEstimate,
    ) -> i64:
        cost = candidate.ability.costs[0]
        min_count, max_count = cost.compute_payable_range(context)
        interval_count = max(1, min(COARSE_INTERVAL_COUNT, max_count - min_count))
        best_value: i64 = 0
        for index in range(interval_count + 1):
            count = min_count + max(0, max_count - min_count) * index // interval_count
            assume_payment(context, cost, count)
            value = self.evaluate_outcomes(context, user, candidate, target, estimate)
            if value > 0 and count > min_count:
                price = compute_pool_price(self, user, candidate, cost, count - min_count)
                value -= price // min(3, candidate.target_count)
            if index and value <= best_value:
                break
            best_value = value
        return best_value

    def evaluate_damage(
        self,
        user: FighterInfo,
        candidate: CandidateAction,
        target: FighterInfo,
        estimate: OutcomeEstimate,
        variable_damage: i64,
    ) -> i64:
        belief, ability, bonus = self.belief, candidate.ability, variable_damage
        if ability.damage is None:
            return 0
        has_effects = len(user.fighter.effects) + len(target.fighter.effects) > 0
        if has_effects and (ability.is_attack or not ability.is_step):
            bonus += estimate_effect_damage(self.fight, user.fighter, target.fighter)
        if ability.is_attack and self.fight.effect_trigger_mask & HIT:
            bonus += estimate_granted_damage(belief, user.fighter, ability, target.fighter)
        if bonus:
            estimate = self.add_damage(user, candidate, estimate, clamp_estimate(bonus))
        return evaluate_direct_damage(belief, user, ability, target, estimate)

    def add_damage(
        self, user: FighterInfo, candidate: CandidateAction, estimate: OutcomeEstimate, bonus: i64
    ) -> OutcomeEstimate:
        """Return `estimate` with `bonus` on each hit, reduced as the target reduces the rest."""
        chance = estimate.chance
        if candidate.ability.is_halved_on_save:
            chance = (chance + PROBABILITY_SCALE) // 2
        baseline = get_unknown_target_estimate(self.belief, user, candidate).damage_on_hit
        if estimate.damage_on_hit < baseline:
            bonus = bonus * estimate.damage_on_hit // baseline
        damage = max(0, clamp_estimate(estimate.damage + bonus * chance // PROBABILITY_SCALE))
        return OutcomeEstimate(estimate.chance, damage, estimate.rider_chance)

    def evaluate_outcomes(
        self,
        context: AbilityContext,
        user: FighterInfo,
        candidate: CandidateAction,
        target: FighterInfo,
        estimate: OutcomeEstimate,
    ) -> i64:
        ability, state = candidate.ability, self.state
        checkpoint = state.top
        context.target = target.fighter
        if not ability.when:
            self.has_moved = False
        if candidate.reads_hp and not target.is_sheet_known:
            state.set_current_hp(target.fighter, max(1, target.apparent_hp // VALUE_SCALE))
        variable_damage: i64 = 0
        if candidate.has_variable_damage:
            variable_damage = estimate_variable_damage(context, ability)
        value = self.evaluate_damage(user, candidate, target, estimate, variable_damage)
        if ability.damage is not None:
            context.rolled_damage = (estimate.damage_on_hit + variable_damage) // VALUE_SCALE
            context.total_damage = context.rolled_damage
        chance, is_rolled = estimate.rider_chance, ability.is_attack or len(ability.save) > 0
        if candidate.miss_operations and chance < PROBABILITY_SCALE:
            context.outcome, miss_checkpoint = OUTCOME_MISS, state.top
            miss_value = self.sum_operations(context, user, candidate, target, is_miss=True)
            value += miss_value // PROBABILITY_SCALE * (PROBABILITY_SCALE - chance)
            state.revert_to(miss_checkpoint)
        if is_rolled:
            context.outcome = OUTCOME_HIT
        if candidate.has_riders:
            hit_value = self.sum_operations(context, user, candidate, target, is_miss=False)
            if candidate.effect_profiles:
                hit_value += evaluate_effects(self, user, candidate, target)
            value += hit_value // PROBABILITY_SCALE * chance
        if candidate.target_count == 1:
            value += self.evaluate_final_operations(context, user, candidate, target)
        if not (ability.is_step and candidate.target_count == 1):
            state.revert_to(checkpoint)
        return clamp_value(value)

    def sum_operations(
        self,
        context: AbilityContext,
        user: FighterInfo,
        candidate: CandidateAction,
        target: FighterInfo,
        is_miss: bool,
    ) -> i64:
        value: i64 = 0
        for profile in candidate.miss_operations if is_miss else candidate.hit_operations:
            value += evaluate_operation(self, context, user, candidate, profile, target)
        return clamp_value(value)

    def evaluate_final_operations(
        self,
        context: AbilityContext,
        user: FighterInfo,
        candidate: CandidateAction,
        target: FighterInfo,
    ) -> i64:
        """Return the value of what happens once in a use, whatever its rolls."""
        value: i64 = 0
        for profile in candidate.final_operations:
            value += evaluate_operation(self, context, user, candidate, profile, target)
        return clamp_value(value)

    def compute_use_cost(self, user: FighterInfo, candidate: CandidateAction) -> i64:
        """Return the least cost of `candidate`, less the value that belongs to no one target."""
        belief, context = self.belief, self.fight.context
        cost: i64 = 0
        if candidate.resource_units:
            cost = compute_resource_cost(belief, user, candidate)
        if context is None or context.ability is not candidate.ability:
            return cost
        for index, pool_cost in enumerate(candidate.ability.costs):
            count, _ = pool_cost.compute_payable_range(context)
            if index == 0:
                count = context.chosen_count or count
                assume_payment(context, pool_cost, count)
            cost += compute_pool_price(self, user, candidate, pool_cost, count)
        if candidate.target_count > 1 and candidate.final_operations:
            checkpoint = self.state.top
            target = belief.primary_enemy if candidate.ability.is_harmful else None
            context.target = (target or user).fighter
            cost -= self.evaluate_final_operations(context, user, candidate, target or user)
            self.state.revert_to(checkpoint)
        if user.profile.use_triggers and not (candidate.ability.when or self.is_lookahead_disabled):
            cost -= self.evaluate_use_triggers(user, candidate)
        return clamp_value(cost)

    def evaluate_use_triggers(self, user: FighterInfo, candidate: CandidateAction) -> i64:
        """Return the value of the automatic triggers that a use of `candidate` sets off."""
        value: i64 = 0
        for trigger in user.profile.use_triggers:
            event = TriggerEvent(user.fighter, None, candidate.ability)
            value += self.evaluate_trigger(user, trigger, event, ABOUT_TO_USE | USED)
        return value

    def evaluate_trigger(
        self, user: FighterInfo, trigger: CandidateAction, event: TriggerEvent, kind: i64
    ) -> i64:
        """Return the value of `trigger` of `user` if `event` happened to it."""
        fight, checkpoint = self.fight, self.state.top
        outer_kind, self.event_kind = self.event_kind, kind
        was_disabled, self.is_lookahead_disabled = self.is_lookahead_disabled, True
        parent = AbilityContext(fight, user.fighter, None)
        parent.event, parent.subject = event, user.fighter
        parent.other = event.recipient if event.actor is user.fighter else event.actor
        parent.target = parent.other
        value = self.evaluate_step(parent, user, trigger, user)
        self.event_kind, self.is_lookahead_disabled = outer_kind, was_disabled
        self.state.revert_to(checkpoint)
        return value

    def evaluate_steps(
        self,
        parent: AbilityContext,
        user: FighterInfo,
        profile: OperationProfile,
        inherited_target: FighterInfo,
    ) -> i64:
        value: i64 = 0
        for step in profile.steps:
            value += self.evaluate_step(parent, user, step, inherited_target)
        return clamp_value(value)

    def evaluate_step(
        self,
        parent: AbilityContext,
        user: FighterInfo,
        step: CandidateAction,
        inherited_target: FighterInfo,
    ) -> i64:
        """Return the net value of a step or a trigger: 0 if it is impossible, or is declined."""
        fight, ability = self.fight, step.ability
        if self.depth >= MAX_EVALUATION_DEPTH or not step.has_modeled_effect:
            return 0
        record_work(len(fight.fighters))
        outer_context, was_disabled = fight.context, self.is_lookahead_disabled
        context = self.enter_context(user.fighter, ability, parent)
        percent: i64 = 100
        if find_limit_violation(fight, user.fighter, ability) is not None:
            percent = 0
            if context.outcome == OUTCOME_HIT and ability.predicate is not None:
                context.outcome, self.is_lookahead_disabled = OUTCOME_CRIT, True
                is_allowed = find_limit_violation(fight, user.fighter, ability) is None
                percent = CRIT_PERCENT if is_allowed else 0
        if ability.repeat_count is not None:
            percent *= max(
                0, min(MAX_EVALUATED_REPEAT_COUNT, ability.repeat_count.evaluate(parent))
            )
        value: i64 = 0
        if percent:
            self.depth += 1
            value = -self.compute_use_cost(user, step)
            value += self.evaluate_step_targets(context, user, step, inherited_target)
            self.depth -= 1
        fight.context, self.is_lookahead_disabled = outer_context, was_disabled
        if value < 0 and ability.requires_confirmation:
            return 0
        return clamp_value(value // 100 * percent)

    def evaluate_step_targets(
        self,
        context: AbilityContext,
        user: FighterInfo,
        step: CandidateAction,
        inherited_target: FighterInfo,
    ) -> i64:
        fight, ability = self.fight, step.ability
        if ability.is_area and fight.uses_grid:
            return self.sum_over_targets(user, step, select_targets(context, ability, ()))
        if ability.target_role == ROLE_TARGET and ability.is_step:
            return self.evaluate_if_valid(context, user, step, inherited_target.fighter)
        if ability.target_role != ROLE_NONE:
            target = context.find_creature(ability.target_role)
            return self.evaluate_if_valid(context, user, step, target)
        if ability.target_type == TARGET_SELF:
            return self.evaluate_on_fighter(user, step, user.fighter)
        if not (ability.target_pick or ability.max_target_count > 1):
            target = context.other if ability.is_harmful else user.fighter
            return self.evaluate_if_valid(context, user, step, target)
        targets = list_valid_targets(context, ability)
        count = ability.max_target_count
        if count >= len(targets) or ability.target_pick not in (PICK_ASK, PICK_RANDOM):
            return self.sum_over_targets(user, step, pick_targets(context, ability, targets))
        if ability.target_pick == PICK_RANDOM:
            return self.sum_over_targets(user, step, tuple(targets)) // len(targets) * count
        negated_values = vec[i64](capacity=len(targets))
        previous: FighterInfo | None = None
        value: i64 = 0
        for fighter in targets:
            target_info = self.belief.get_fighter_info(fighter)
            if previous is None or not self.belief.are_interchangeable(previous, target_info):
                value = max(0, self.sum_over_targets(user, step, fighter.alone))
            previous = target_info
            negated_values = append(negated_values, -value)
        shellsort_keys(negated_values, 0, len(negated_values))
        total: i64 = 0
        for index in range(count):
            total -= negated_values[index]
        return clamp_value(total)

    def evaluate_if_valid(
        self,
        context: AbilityContext,
        user: FighterInfo,
        step: CandidateAction,
        target: Fighter | None,
    ) -> i64:
        context.target, predicate = target, step.ability.target_predicate
        if target is None or (predicate is not None and not predicate.evaluate(context)):
            return 0
        return self.evaluate_on_fighter(user, step, target)

    def sum_over_targets(
        self, user: FighterInfo, candidate: CandidateAction, targets: tuple[Fighter, ...]
    ) -> i64:
        total: i64 = 0
        value: i64 = 0
        previous: FighterInfo | None = None
        checkpoint = self.state.top
        for target in targets:
            target_info = self.belief.get_fighter_info(target)
            if previous is None or not self.belief.are_interchangeable(previous, target_info):
                value = self.evaluate_on_fighter(user, candidate, target)
                self.state.revert_to(checkpoint)
            previous, total = target_info, clamp_value(total + value)
        return total

    def evaluate_on_fighter(
        self, user: FighterInfo, candidate: CandidateAction, fighter: Fighter
    ) -> i64:
        target = self.belief.get_fighter_info(fighter)
        if target.role == ROLE_ABSENT:
            return 0
        estimate = get_current_estimate(self.belief, user, candidate, target)
        return self.evaluate_on_target(user, candidate, target, estimate)

    def evaluate_free_use(
        self, user: FighterInfo, candidate: CandidateAction, enemy: FighterInfo | None
    ) -> i64:
        """Return the net value of a use that takes no action, on `enemy` or on the best ally."""
        fight, ability, checkpoint = self.fight, candidate.ability, self.state.top
        if self.depth >= MAX_EVALUATION_DEPTH or is_needless_healing(self.belief, candidate):
            return 0
        outer_context, has_moved = fight.context, self.has_moved
        context = self.enter_context(user.fighter, ability, None)
        value: i64 = 0
        if find_limit_violation(fight, user.fighter, ability) is None:
            self.depth += 2
            cost = self.compute_use_cost(user, candidate)
            if ability.target_type == TARGET_SELF:
                value = self.evaluate_on_fighter(user, candidate, user.fighter)
            elif ability.is_harmful:
                target = None if enemy is None else enemy.fighter
                value = self.evaluate_if_valid(context, user, candidate, target)
                value *= max(1, min(candidate.target_count, self.belief.enemy_count * 2 // 3))
            else:
                for ally in self.belief.fighter_infos:
                    if ally.role != ROLE_ENEMY:
                        ally_value = self.evaluate_if_valid(context, user, candidate, ally.fighter)
                        value = max(value, ally_value)
            value -= cost
            self.depth -= 2
        fight.context, self.has_moved = outer_context, has_moved
        self.state.revert_to(checkpoint)
        return clamp_value(value)
