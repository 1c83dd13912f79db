"""Selection of a single target on a grid, where a bot can move before it acts."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.fighter import Fighter
from fracas.engine.movement import get_remaining_budget
from fracas.engine.occupancy import compute_axis_gaps, compute_distance
from fracas.engine.reach import find_reach_violation
from fracas.grid.paths import STEP_COST, compute_open_ground_cost
from fracas.tactics.ability_evaluation import AbilityEvaluator
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimate_lookup import get_outcome_estimate
from fracas.tactics.estimates import OutcomeEstimate
from fracas.tactics.evaluation import get_current_estimate
from fracas.tactics.fighter_info import FighterInfo
from fracas.tactics.move_range import MoveRange
from fracas.tactics.retreat import estimate_opportunity_damage
from fracas.tactics.target_priority import RANK_TIER_SIZE, TargetRanker
from fracas.tactics.target_selection import evaluate_target, is_eligible_target, is_intended_target
from fracas.tactics.valuation import evaluate_damage_to_ally

NOT_COMPUTED: Final = -1


@final
class GridTargeter:
    """Selects a candidate's target, and keeps what limits the bot's movement."""

    def __init__(self, evaluator: AbilityEvaluator, ranker: TargetRanker) -> None:
        self.belief: Final = evaluator.belief
        self.evaluator: Final = evaluator
        self.ranker: Final = ranker
        # For the selected target. The cost is a fraction of a turn, and includes any move.
        self.best_value: i64 = 0
        self.best_chance: i64 = 0
        self.best_cost: i64 = 0
        self.is_holding_position = False
        # True once the bot has selected the square on which it ends this turn.
        self.is_square_final = False
        # True from a call of `record_failed_route` until the bot acts.
        self.has_failed_route = False
        # Each is computed on demand, once for all the candidates of a selection.
        self.move_range: MoveRange | None = None
        self.max_budget: i64 = NOT_COMPUTED
        self.disengage_cost: i64 = NOT_COMPUTED

    def begin_selection(self) -> None:
        self.max_budget = self.disengage_cost = NOT_COMPUTED
        if not self.has_failed_route:
            self.move_range = None

    def record_failed_route(self, candidate: CandidateAction, target: FighterInfo) -> None:
        """Exclude each move towards `target` for a candidate that has at most this reach."""
        if not self.has_failed_route:
            self.has_failed_route = True
            for fighter_info in self.belief.fighter_infos:
                fighter_info.failed_route_reach = 0
        target.failed_route_reach = candidate.reach

    def may_reach_any_enemy(self, user: Fighter, candidate: CandidateAction) -> bool:
        """Return False if every enemy is too far away for `candidate`, even after a move."""
        distance = self.belief.get_enemy_distance(user) - candidate.area_width
        return (
            distance <= candidate.max_reach
            or distance <= candidate.reach + self.get_max_budget(user) // STEP_COST
        )

    def select_target(
        self, actor: FighterInfo, candidate: CandidateAction, resource_cost: i64, turn_cost: i64
    ) -> FighterInfo | None:
        """Return the best target that is in reach now or after a move, and set `best_*`."""
        belief, user, ability = self.belief, actor.fighter, candidate.ability
        fight = belief.fight
        is_sampled = actor.targeting.is_sampled and ability.is_harmful
        can_have_advantage = fight.has_effects or fight.has_darkness()
        budget = self.get_movement_budget(user, candidate)
        best_target: FighterInfo | None = None
        max_rank: i64 = 0
        for target in belief.fighter_infos:
            if not is_intended_target(candidate, target):
                continue
            distance = compute_distance(user, user.x, user.y, target.fighter)
            if distance > max(candidate.max_reach, candidate.reach + budget // STEP_COST):
                continue
            move_range = self.move_range
            if move_range is not None and move_range.excludes_target(
                target.fighter, candidate.max_reach, budget
            ):
                continue
            estimate = get_outcome_estimate(belief, actor, candidate, target, net_advantage=0)
            base_value = evaluate_target(self.evaluator, actor, candidate, target, estimate)
            # Prune before the expensive line-of-sight test: advantage rarely adds more than 50%.
            max_value = base_value + base_value // 2 if can_have_advantage else base_value
            if (
                base_value <= resource_cost
                or self.ranker.compute_rank(actor, candidate, target, max_value) <= max_rank
                or not is_eligible_target(self.belief, actor, candidate, target)
            ):
                continue
            value: i64 = 0
            chance, cost = estimate.chance, turn_cost
            is_in_reach = (
                distance <= candidate.max_reach
                and find_reach_violation(fight, user, ability, target.fighter) is None
            )
            if is_in_reach:
                current_estimate = get_current_estimate(belief, actor, candidate, target)
                value, chance = base_value, current_estimate.chance
                if can_scale_by_damage(current_estimate, estimate):
                    value = max(1, base_value * current_estimate.damage // estimate.damage)
                value -= resource_cost
            move_distance = max(1, distance - candidate.reach) * STEP_COST
            if (not is_in_reach or distance > candidate.reach) and move_distance <= budget:
                moved_value = base_value - resource_cost - self.get_disengage_cost(actor)
                move_cost = belief.policy.get_movement_turn_cost(user, move_distance)
                total_cost = turn_cost + move_cost * belief.weights.movement_cost // 100 + 1
                is_move_better = moved_value * turn_cost > value * total_cost
                if is_move_better and self.may_have_route(user, candidate, target, budget):
                    value, chance, cost = moved_value, estimate.chance, total_cost
            rank = self.ranker.compute_rank(actor, candidate, target, value * turn_cost // cost)
            is_costly_move = cost > turn_cost + 1 or (cost > turn_cost and self.disengage_cost > 0)
            if is_sampled and is_costly_move and rank > 0 and not user.goes_for:
                # A sampled target does not justify a move that provokes or costs an action.
                rank -= RANK_TIER_SIZE
            if rank > max_rank:
                best_target, max_rank = target, rank
                self.best_value, self.best_chance, self.best_cost = value, chance, cost
        return best_target

    def may_have_route(
        self, user: Fighter, candidate: CandidateAction, target: FighterInfo, budget: i64
    ) -> bool:
        """Return False if no move within `budget` brings `target` into reach.

        Across open ground, a route is assumed without a search until one has failed.
        """
        fight, other, reach = self.belief.fight, target.fighter, candidate.reach
        gap_x, gap_y, _ = compute_axis_gaps(user, user.x, user.y, other)
        min_cost = compute_open_ground_cost(
            fight.movement_rules.diagonal_cost, max(0, gap_x - reach), max(0, gap_y - reach)
        )
        if min_cost > budget or (self.has_failed_route and reach <= target.failed_route_reach):
            return False
        if not self.has_failed_route and fight.get_board().layout.is_rectangle_obstacle_free(
            user.x, user.y, other.x, other.y
        ):
            return True
        move_range = self.move_range
        if move_range is None:
            move_range = self.move_range = MoveRange(fight, user, self.get_max_budget(user))
        return move_range.can_reach_target(other, reach, budget)

    def get_max_budget(self, user: Fighter) -> i64:
        if self.max_budget == NOT_COMPUTED:
            self.max_budget = get_remaining_budget(self.belief.fight, user)
        return self.max_budget

    def get_movement_budget(self, user: Fighter, candidate: CandidateAction) -> i64:
        if self.is_square_final:
            return 0
        budget = get_remaining_budget(self.belief.fight, user, candidate.ability)
        if self.is_holding_position and candidate.ability.is_harmful:
            return budget * self.belief.weights.hold_movement // 100
        return budget

    def get_disengage_cost(self, actor: FighterInfo) -> i64:
        if self.disengage_cost == NOT_COMPUTED:
            belief = self.belief
            self.disengage_cost = 0
            if belief.fight.movement_rules.has_opportunity_attacks:
                damage = estimate_opportunity_damage(belief, actor.fighter)
                if damage:
                    self.disengage_cost = evaluate_damage_to_ally(belief, actor, damage)
        return self.disengage_cost


def can_scale_by_damage(current_estimate: OutcomeEstimate, base_estimate: OutcomeEstimate) -> bool:
    """Return whether a value can be scaled by the ratio of the two damages without overflow."""
    return (
        current_estimate is not base_estimate
        and 0 < base_estimate.damage < 1 << 20
        and current_estimate.damage < 1 << 20
    )
