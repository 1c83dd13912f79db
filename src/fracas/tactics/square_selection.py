"""`SquareSelector`: how far a hero advances, and where it ends its turn."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine import movement
from fracas.engine.occupancy import get_square, rebuild_board_occupancy
from fracas.grid.board import EMPTY, Board
from fracas.grid.paths import IMPASSABLE, STEP_COST, MovementCosts, compute_step_cost
from fracas.grid.squares import get_direction_dx, get_direction_dy
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.estimates import TURN_SCALE
from fracas.tactics.exposure import ExposureEstimator
from fracas.tactics.fighter_info import FighterInfo
from fracas.tactics.retreat import (
    LAST_RETREAT_ROUND,
    estimate_opportunity_damage,
    is_grappling_enemy,
    try_walk_route,
)
from fracas.tactics.zone_avoidance import mark_harmful_zones

# After this round heroes advance whatever the exposure, since the estimate ignores walls.
LAST_CAUTIOUS_ROUND: Final = 3
# Both are percentages of the hero's attacks in a round: the least gain that justifies a move, and
# the cost of a whole turn of spare actions, which might have carried over.
MIN_GAIN_PERCENT: Final = 2
SPARE_TURN_PERCENT: Final = 40


@final
class SquareSelector:
    def __init__(self, belief: BeliefState) -> None:
        self.belief = belief
        self.estimator = ExposureEstimator(belief)
        # The best straight move so far: its cost, its direction, its steps and its half squares.
        self.best_cost: i64 = 0
        self.best_direction: i64 = 0
        self.best_step_count: i64 = 0
        self.best_distance: i64 = 0

    def is_enabled(self, actor: FighterInfo, last_round: i64) -> bool:
        """Monsters move as a GM moves them, without counting squares."""
        is_careful = actor.is_player_controlled and not actor.preset.is_reckless
        return is_careful and self.belief.fight.round <= last_round and not actor.fighter.height

    def prepare_estimator(self, actor: FighterInfo) -> None:
        record_work(16 * len(self.belief.fighter_infos))
        self.estimator.prepare_estimates(actor)

    def evaluate_square(self, actor: FighterInfo, square: i64) -> i64:
        width = self.belief.fight.get_board().layout.width
        return self.estimator.evaluate_square(actor, square % width, square // width)

    def evaluate_current_square(self, actor: FighterInfo) -> i64:
        return self.estimator.evaluate_square(actor, actor.fighter.x, actor.fighter.y)

    def is_charge_too_exposed(self, actor: FighterInfo, square: i64, attack_value: i64) -> bool:
        """Return whether a move to `square` costs more than the attack that it allows."""
        weight = actor.weights.charge_exposure
        if not (weight and self.is_enabled(actor, LAST_CAUTIOUS_ROUND)):
            return False
        self.prepare_estimator(actor)
        added_cost = self.evaluate_square(actor, square) - self.evaluate_current_square(actor)
        return added_cost // 100 * weight > attack_value

    def count_advance_steps(self, actor: FighterInfo, route: vec[i64], step_count: i64) -> i64:
        """Return how many of the first `step_count` steps of `route` are worth their exposure."""
        if not self.is_enabled(actor, LAST_CAUTIOUS_ROUND):
            return step_count
        self.prepare_estimator(actor)
        board = self.belief.fight.get_board()
        step_value = self.estimator.attack_value * actor.weights.advance
        best_cost, best_count = self.evaluate_current_square(actor), i64(0)
        for count in range(1, step_count + 1):
            square = route[count - 1]
            if count == step_count or board.get_occupancy(square) == EMPTY:
                cost = self.evaluate_square(actor, square) - count * step_value
                if cost <= best_cost:
                    best_cost, best_count = cost, count
        return best_count

    def try_reposition(self, actor: FighterInfo, spare_budget: i64, attack_value: i64) -> bool:
        """Walk in a straight line to a less exposed square. Return whether `actor` moved.

        A move beyond `spare_budget` forfeits an attack of `attack_value`. If that value is not 0,
        a shorter move is left until after the attack.
        """
        belief, user, estimator = self.belief, actor.fighter, self.estimator
        fight, max_budget = belief.fight, actor.weights.reposition * STEP_COST // 100
        if not (max_budget and self.is_enabled(actor, LAST_RETREAT_ROUND)):
            return False
        budget = min(max_budget, movement.get_remaining_budget(fight, user))
        if budget < STEP_COST or (attack_value and budget <= spare_budget):
            return False
        self.prepare_estimator(actor)
        min_gain = estimator.attack_value * MIN_GAIN_PERCENT
        if estimator.evaluate_avoidable_damage(actor) <= attack_value + min_gain:
            return False
        self.best_cost, self.best_step_count = self.evaluate_current_square(actor) - min_gain, 0
        if estimator.nearest_distance <= 1 and (
            estimate_opportunity_damage(belief, user) or is_grappling_enemy(belief, user)
        ):
            return False
        board = rebuild_board_occupancy(fight, user, skips_unknown=True)
        mark_harmful_zones(fight, user)
        costs = movement.get_movement_costs(fight, user)
        for direction in range(9):
            dx, dy = get_direction_dx(direction), get_direction_dy(direction)
            if (dx or dy) and dx * estimator.escape_x + dy * estimator.escape_y >= 0:
                self.evaluate_line(
                    actor, board, costs, direction, budget, spare_budget, attack_value
                )
        if not self.best_step_count or (attack_value and self.best_distance <= spare_budget):
            return False
        route, offset = vec[i64](), board.layout.direction_offsets[self.best_direction]
        for count in range(1, self.best_step_count + 1):
            route = append(route, get_square(board, user) + count * offset)
        return try_walk_route(fight, user, route)

    def evaluate_line(
        self,
        actor: FighterInfo,
        board: Board,
        costs: MovementCosts,
        direction: i64,
        budget: i64,
        spare_budget: i64,
        attack_value: i64,
    ) -> None:
        """Update the best move with the squares in `direction`."""
        policy, user, estimator = self.belief.policy, actor.fighter, self.estimator
        square, x, y = get_square(board, user), user.x, user.y
        free_budget = policy.get_free_movement(user)
        distance: i64 = 0
        for count in range(1, budget // STEP_COST + 1):
            step_cost = compute_step_cost(board, costs, square, direction)
            square, distance = (
                square + board.layout.direction_offsets[direction],
                distance + step_cost,
            )
            if step_cost == IMPASSABLE or distance > budget or board.get_occupancy(square) != EMPTY:
                return
            x, y = x + get_direction_dx(direction), y + get_direction_dy(direction)
            # The step count breaks ties in favor of the shorter move.
            cost = estimator.evaluate_square(actor, x, y) + count
            if distance > spare_budget:
                cost += attack_value
            if distance > free_budget:
                turn_cost = policy.get_movement_turn_cost(user, distance)
                cost += estimator.attack_value * SPARE_TURN_PERCENT * turn_cost // TURN_SCALE
            if cost < self.best_cost:
                self.best_cost, self.best_direction = cost, direction
                self.best_step_count, self.best_distance = count, distance
            # A further step would leave an enemy's reach.
            if (
                estimator.nearest_distance <= 1
                and self.belief.fight.movement_rules.has_opportunity_attacks
            ):
                return
