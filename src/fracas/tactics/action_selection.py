"""Selection of the candidate action with the highest value per fraction of a turn."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine.ability import TARGET_SELF
from fracas.engine.effect import MANA_DISCOUNT
from fracas.engine.fighter import Fighter
from fracas.engine.reach import is_self_origin_area
from fracas.grid.paths import STEP_COST
from fracas.grid.squares import NO_SQUARE
from fracas.tactics.ability_evaluation import AbilityEvaluator
from fracas.tactics.area_targeting import AreaTargeter
from fracas.tactics.belief_state import STRENGTH_SCALE, BeliefState
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimates import TURN_SCALE, VALUE_SCALE, OutcomeEstimate
from fracas.tactics.evaluation import (
    discount_secondary_target_value,
    get_current_estimate,
    is_needless_healing,
)
from fracas.tactics.fighter_info import FighterInfo
from fracas.tactics.grid_targeting import GridTargeter
from fracas.tactics.positioning import should_hold_position
from fracas.tactics.score_memory import ScoreMemory
from fracas.tactics.target_priority import TargetRanker
from fracas.tactics.target_selection import (
    assign_target_values,
    evaluate_target,
    is_eligible_target,
    is_intended_target,
    select_top_targets,
)
from fracas.tactics.target_shortlist import MIN_CROWD_SIZE, TargetShortlist, is_ranked_equally
from fracas.tactics.valuation import evaluate_damage_dealt, evaluate_damage_to_ally

# The nominal cost of a candidate that displaces no attack, so that it ranks first.
MIN_TURN_COST: Final = TURN_SCALE // 8
MIN_SUPPORT_TURN_COST: Final = TURN_SCALE // 50
# Capped so that its product with a value cannot overflow.
MAX_TURN_COST: Final = 100 * TURN_SCALE
MAX_ACTION_VALUE: Final = 16 * STRENGTH_SCALE
NOT_COMPUTED: Final = -1


@final
class ActionSelector:
    """Selects a bot's best action. The result is stored in attributes, to avoid an allocation."""

    def __init__(self, belief: BeliefState) -> None:
        self.belief: Final = belief
        self.evaluator: Final = AbilityEvaluator(belief)
        self.area_targeter: Final = AreaTargeter(belief)
        self.ranker: Final = TargetRanker(belief)
        self.grid_targeter: Final = GridTargeter(self.evaluator, self.ranker)
        self.shortlist: Final = TargetShortlist(belief)
        self.best_candidate: CandidateAction | None = None
        self.best_target: FighterInfo | None = None
        self.target_square: i64 = NO_SQUARE
        self.requires_movement = False
        # The square to move to before using an area, and the last turn in which a bot tried that.
        self.origin_square: i64 = NO_SQUARE
        self.last_origin_turn: i64 = -1
        self.best_value: i64 = 0
        self.best_score: i64 = 0
        self.min_value: i64 = 0
        # The number of bot turns so far.
        self.turn_count: i64 = 0
        self.memory: Final = ScoreMemory(belief)
        # The best score of the latest candidate, or NOT_COMPUTED if that was not available.
        self.candidate_score: i64 = NOT_COMPUTED
        self.is_ranking_prepared = False

    def clear_selection(self) -> None:
        self.best_candidate, self.best_score, self.is_ranking_prepared = None, 0, False
        self.grid_targeter.begin_selection()
        self.evaluator.reset()

    def select_action(self, actor: FighterInfo) -> bool:
        fight, fighter = self.belief.fight, actor.fighter
        self.clear_selection()
        if actor.profile.has_many_candidates:
            self.evaluate_promising_candidates(actor)
        else:
            for candidate in actor.profile.candidates:
                self.evaluate_candidate(actor, candidate)
        if (
            fighter.effects is not fighter.passive_effects
            or fight.uses_grid
            or actor.profile.has_passive_grants
        ):
            for candidate in self.belief.list_granted_candidates(actor):
                self.evaluate_candidate(actor, candidate)
        return self.best_candidate is not None

    def begin_turn(self) -> None:
        self.turn_count += 1
        self.grid_targeter.is_square_final = False

    def evaluate_promising_candidates(self, actor: FighterInfo) -> None:
        """Evaluate each candidate that `memory` cannot rule out, the default attack first."""
        memory, default_attack = self.memory, actor.profile.default_attack
        are_keys_current = False
        if default_attack is not None:
            self.evaluate_candidate(actor, default_attack)
        for candidate in actor.profile.candidates:
            if candidate is default_attack or not self.is_candidate_feasible(actor, candidate):
                continue
            if not are_keys_current:
                are_keys_current = True
                self.belief.update_view(actor.fighter)
                memory.update_keys(actor, self.turn_count)
            if memory.can_beat_score(candidate, self.best_score):
                self.evaluate_feasible_candidate(actor, candidate)
                # On a grid, a failed route or a defeated enemy changes who is in reach.
                is_lasting = self.candidate_score > 0 or not self.belief.fight.uses_grid
                if self.candidate_score != NOT_COMPUTED and is_lasting:
                    memory.record_score(candidate, self.candidate_score)

    def evaluate_candidate(self, actor: FighterInfo, candidate: CandidateAction) -> None:
        if self.is_candidate_feasible(actor, candidate):
            self.evaluate_feasible_candidate(actor, candidate)

    def is_candidate_feasible(self, actor: FighterInfo, candidate: CandidateAction) -> bool:
        """Return False if a test that needs no belief update rules `candidate` out."""
        fight, fighter, ability = self.belief.fight, actor.fighter, candidate.ability
        if fighter.mana < ability.mana and not fight.adjustment_mask & MANA_DISCOUNT:
            return False
        if not self.belief.policy.can_afford_actions(fighter, ability):
            return False
        needs_enemy_in_range = fight.uses_grid and candidate.requires_enemy
        return not needs_enemy_in_range or self.grid_targeter.may_reach_any_enemy(
            fighter, candidate
        )

    def evaluate_feasible_candidate(self, actor: FighterInfo, candidate: CandidateAction) -> None:
        fight, fighter, ability = self.belief.fight, actor.fighter, candidate.ability
        policy = self.belief.policy
        self.candidate_score = NOT_COMPUTED
        if candidate.is_only_healing:
            self.belief.update_view(fighter)
            if is_needless_healing(self.belief, candidate):
                return
        outer_context = fight.context
        # A predicate must be tested in an estimate's context, where it rolls no dice.
        if candidate.needs_context or fight.needs_context or ability.predicate is not None:
            self.evaluator.enter_context(fighter, ability, parent=None)
        if self.has_matching_target(actor, candidate) and policy.is_ability_available(
            fighter, ability
        ):
            self.evaluate_available_candidate(actor, candidate)
        fight.context = outer_context
        self.evaluator.state.revert_to(None)

    def has_matching_target(self, actor: FighterInfo, candidate: CandidateAction) -> bool:
        """Return False if the `target_predicate` of `candidate` holds for no known fighter."""
        belief, predicate = self.belief, candidate.ability.target_predicate
        context = belief.fight.context
        is_aimed = candidate.ability.target_type != TARGET_SELF
        if predicate is None or context is None or not (is_aimed and candidate.needs_context):
            return True
        belief.update_view(actor.fighter)
        is_matched = False
        for target in belief.fighter_infos:
            if not is_matched and is_intended_target(candidate, target):
                context.target = target.fighter
                is_matched = predicate.evaluate(context) != 0
        context.target = None
        return is_matched

    def evaluate_available_candidate(self, actor: FighterInfo, candidate: CandidateAction) -> None:
        belief, fighter, ability = self.belief, actor.fighter, candidate.ability
        policy, fight = belief.policy, belief.fight
        turn_cost = min(MAX_TURN_COST, policy.get_turn_cost(fighter, ability))
        if not (turn_cost or ability.is_harmful) and candidate.last_used_turn == self.turn_count:
            return
        is_concentrating = fighter.concentration_ability is not None
        if (
            ability.concentration
            and is_concentrating
            and not fight.rules.has_pending_ability(fighter)
        ):
            return
        record_work(4 * len(fight.fighters))
        belief.update_view(fighter)
        if not self.is_ranking_prepared:
            self.is_ranking_prepared = True
            self.ranker.prepare_ranking(actor)
            self.shortlist.invalidate_lists()
            self.grid_targeter.is_holding_position = fight.uses_grid and should_hold_position(
                belief, actor
            )
        self.candidate_score = 0
        resource_cost = self.evaluator.compute_use_cost(actor, candidate)
        is_support = not (ability.is_harmful or candidate.preference_rank)
        self.min_value = 0
        if is_support and fight.uses_grid and not self.grid_targeter.is_holding_position:
            # The alternative is to move towards an attack, which has no value of its own.
            damage = actor.profile.threat * min(TURN_SCALE, turn_cost) // TURN_SCALE
            self.min_value = (
                evaluate_damage_dealt(belief, damage) // 100 * belief.weights.min_support_value
            )
        turn_cost = max(turn_cost, i64(MIN_SUPPORT_TURN_COST) if is_support else i64(MIN_TURN_COST))
        if ability.target_type == TARGET_SELF or not candidate.depends_on_target:
            estimate = get_current_estimate(belief, actor, candidate, actor)
            value = self.evaluator.evaluate_on_target(actor, candidate, actor, estimate)
            value += candidate.preference_rank - resource_cost
            self.update_best_candidate(actor, candidate, actor, value, estimate.chance, turn_cost)
        elif ability.is_area and fight.uses_grid:
            self.evaluate_area(actor, candidate, resource_cost, turn_cost)
        elif candidate.target_count > 1:
            self.evaluate_multi_target_action(actor, candidate, resource_cost, turn_cost)
        elif fight.uses_grid:
            self.evaluate_grid_targets(actor, candidate, resource_cost, turn_cost)
        else:
            self.evaluate_single_targets(
                actor,
                candidate,
                self.list_single_targets(actor, candidate),
                resource_cost,
                turn_cost,
            )

    def update_best_candidate(
        self,
        actor: FighterInfo,
        candidate: CandidateAction,
        target: FighterInfo,
        value: i64,
        chance: i64,
        turn_cost: i64,
        requires_movement: bool = False,
    ) -> bool:
        """Select `candidate` if it is the best so far. Return whether it was selected."""
        if value <= self.min_value:
            return False
        belief = self.belief
        value += belief.policy.estimate_side_effect_value(actor.fighter, candidate, chance, belief)
        if value <= 0:
            return False
        score = min(value, MAX_ACTION_VALUE) * TURN_SCALE // turn_cost
        self.candidate_score = max(self.candidate_score, score)
        if self.best_candidate is not None:
            rank, best_rank = candidate.preference_rank, self.best_candidate.preference_rank
            if rank < best_rank or (rank == best_rank and score <= self.best_score):
                return False
        self.best_candidate, self.best_target = candidate, target
        self.target_square, self.requires_movement = NO_SQUARE, requires_movement
        self.best_value, self.best_score, self.origin_square = value, score, NO_SQUARE
        return True

    def list_single_targets(
        self, actor: FighterInfo, candidate: CandidateAction
    ) -> vec[FighterInfo]:
        """Return a crowd's shortlist, unless the choice depends on more than it compares."""
        infos, fighter = self.belief.fighter_infos, actor.fighter
        if len(infos) < MIN_CROWD_SIZE or candidate.ability.target_predicate is not None:
            return infos
        if is_intended_target(candidate, actor):
            return self.shortlist.get_allies(actor)
        if actor.targeting.is_sampled or fighter.goes_for:
            return infos
        return self.shortlist.get_enemies()

    def evaluate_single_targets(
        self,
        actor: FighterInfo,
        candidate: CandidateAction,
        targets: vec[FighterInfo],
        resource_cost: i64,
        turn_cost: i64,
    ) -> None:
        belief, ranker = self.belief, self.ranker
        is_sampled = actor.targeting.is_sampled
        best_target: FighterInfo | None = None
        max_rank: i64 = 0
        best_value: i64 = 0
        previous: FighterInfo | None = None
        # A target is selected by the damage alone, and the rest is evaluated only on that one.
        defers_riders = candidate.can_defer_riders and not actor.fighter.goes_for
        best_estimate: OutcomeEstimate | None = None
        for target in targets:
            if not is_intended_target(candidate, target):
                continue
            if is_sampled:
                if ranker.compute_rank(actor, candidate, target, MAX_ACTION_VALUE) <= max_rank:
                    continue
            elif previous is not None and is_ranked_equally(belief, previous, target):
                continue
            if candidate.ability.target_predicate is not None and not is_eligible_target(
                belief, actor, candidate, target
            ):
                continue
            estimate = get_current_estimate(belief, actor, candidate, target)
            if defers_riders:
                value = self.evaluator.evaluate_damage(actor, candidate, target, estimate, 0)
            else:
                value = evaluate_target(self.evaluator, actor, candidate, target, estimate)
            rank = ranker.compute_rank(actor, candidate, target, value)
            is_rejected = rank > max_rank and not is_eligible_target(
                self.belief, actor, candidate, target
            )
            if is_rejected and len(targets) < len(belief.fighter_infos):
                # The fighters that it represents in a shortlist may be eligible.
                self.evaluate_single_targets(
                    actor, candidate, belief.fighter_infos, resource_cost, turn_cost
                )
                return
            previous = None if is_rejected or actor.fighter.goes_for else target
            if rank > max_rank and not is_rejected:
                best_target, max_rank, best_value, best_estimate = target, rank, value, estimate
        if best_target is not None and best_estimate is not None:
            if defers_riders:
                best_value = self.evaluator.evaluate_on_target(
                    actor, candidate, best_target, best_estimate
                )
            chance = best_estimate.chance
            net_value = best_value - resource_cost
            self.update_best_candidate(actor, candidate, best_target, net_value, chance, turn_cost)

    def evaluate_grid_targets(
        self, actor: FighterInfo, candidate: CandidateAction, resource_cost: i64, turn_cost: i64
    ) -> None:
        targeter = self.grid_targeter
        target = targeter.select_target(actor, candidate, resource_cost, turn_cost)
        if target is not None:
            value, chance, cost = targeter.best_value, targeter.best_chance, targeter.best_cost
            self.update_best_candidate(
                actor, candidate, target, value, chance, cost, requires_movement=cost > turn_cost
            )

    def evaluate_multi_target_action(
        self, actor: FighterInfo, candidate: CandidateAction, resource_cost: i64, turn_cost: i64
    ) -> None:
        chance = assign_target_values(self.evaluator, actor, candidate, includes_bystanders=False)
        targets = select_top_targets(self.ranker, actor, candidate)
        value: i64 = 0
        max_value: i64 = 0
        for target in targets:
            value, max_value = value + target.value, max(max_value, target.value)
        if targets:
            value = discount_secondary_target_value(self.belief, candidate, value, max_value)
            self.update_best_candidate(
                actor, candidate, targets[0], value - resource_cost, chance, turn_cost
            )

    def evaluate_area(
        self, actor: FighterInfo, candidate: CandidateAction, resource_cost: i64, turn_cost: i64
    ) -> None:
        chance = assign_target_values(self.evaluator, actor, candidate, includes_bystanders=True)
        value = self.area_targeter.select_square(actor.fighter, candidate)
        if self.update_best_candidate(
            actor, candidate, actor, value - resource_cost, chance, turn_cost
        ):
            self.target_square = self.area_targeter.best_square
        elif value == 0 and candidate is actor.profile.default_attack:
            self.evaluate_grid_targets(actor, candidate, resource_cost + VALUE_SCALE, turn_cost)
        belief, user, ability = self.belief, actor.fighter, candidate.ability
        can_move = self.last_origin_turn != self.turn_count and user.size_in_squares == 1
        if not (
            can_move
            and belief.enemy_count > 1
            and ability.is_harmful
            and is_self_origin_area(ability)
        ):
            return
        targeter = self.area_targeter
        moved_value = targeter.select_origin(
            user, candidate, self.grid_targeter.get_movement_budget(user, candidate)
        )
        if moved_value <= value:
            return
        width = belief.fight.get_board().layout.width
        origin = targeter.best_origin
        distance = max(abs(origin % width - user.x), abs(origin // width - user.y))
        move_cost = belief.policy.get_movement_turn_cost(user, distance * STEP_COST)
        exposure = belief.enemy_hit_damage * belief.weights.exposure // 100
        moved_value -= (
            resource_cost
            + self.grid_targeter.get_disengage_cost(actor)
            + evaluate_damage_to_ally(belief, actor, exposure)
        )
        if self.update_best_candidate(
            actor, candidate, actor, moved_value, chance, turn_cost + move_cost
        ):
            self.origin_square = origin

    def resolve_targets(
        self, actor: FighterInfo, candidate: CandidateAction, target: FighterInfo
    ) -> tuple[Fighter, ...]:
        """Return the fighters that the selected `candidate` is used on."""
        ability = candidate.ability
        if self.target_square != NO_SQUARE:
            return ()
        is_grid_area = ability.is_area and self.belief.fight.uses_grid
        if (
            candidate.target_count == 1
            or ability.target_type == TARGET_SELF
            or is_grid_area
            or not candidate.has_modeled_effect
        ):
            return target.fighter.alone
        fight = self.belief.fight
        outer_context = fight.context
        self.evaluator.enter_context(actor.fighter, ability, parent=None)
        self.evaluator.compute_use_cost(actor, candidate)
        assign_target_values(self.evaluator, actor, candidate, includes_bystanders=False)
        fight.context = outer_context
        self.evaluator.state.revert_to(None)
        top_targets = select_top_targets(self.ranker, actor, candidate)
        return tuple([top_target.fighter for top_target in top_targets]) or target.fighter.alone
