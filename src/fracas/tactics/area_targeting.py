"""Selection of the target square for an area ability."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.forced_movement import compute_rounded_quotient
from fracas.engine.occupancy import compute_distance, find_occupant, get_square
from fracas.engine.reach import (
    find_square_violation,
    get_area_squares,
    get_area_width,
    is_area_target,
    is_centered_area,
    is_self_origin_area,
    is_unlocated_in_darkness,
)
from fracas.grid.paths import STEP_COST, compute_open_ground_cost
from fracas.grid.squares import NO_SQUARE
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.evaluation import discount_secondary_target_value
from fracas.tactics.fighter_info import ROLE_ABSENT, FighterInfo

MAX_TRIED_SQUARE_COUNT: Final = 24


@final
class AreaTargeter:
    """Selects the target square of an area. The result is stored in `best_square`."""

    def __init__(self, belief: BeliefState) -> None:
        self.belief = belief
        self.best_square: i64 = NO_SQUARE
        self.best_value: i64 = 0
        self.best_origin: i64 = NO_SQUARE
        self.tried_squares = vec[i64]()

    def select_square(self, user: Fighter, candidate: CandidateAction) -> i64:
        """Set `best_square` to maximize the summed `FighterInfo.value`, and return that value.

        The squares tried are each target's, the midpoint of two targets, and the square behind a
        target, which avoids the allies in melee with it.
        """
        belief, ability = self.belief, candidate.ability
        fight = belief.fight
        self.best_square, self.best_value = NO_SQUARE, 0
        self.tried_squares = vec[i64]()
        is_self_origin = is_self_origin_area(ability)
        width = max(1, get_area_width(fight, ability) // fight.movement_rules.square_size)
        if fight.has_darkness():
            self.clear_unlocated_targets(user)
        previous: Fighter | None = None
        for fighter_info in belief.fighter_infos:
            target = fighter_info.fighter
            if (
                fighter_info.role == ROLE_ABSENT
                or fighter_info.value <= 0
                or len(self.tried_squares) >= MAX_TRIED_SQUARE_COUNT
            ):
                continue
            if compute_distance(user, user.x, user.y, target) > candidate.max_reach + width // 2:
                continue
            self.evaluate_square(user, candidate, target.x, target.y)
            if is_centered_area(ability):
                break
            if (
                previous is not None
                and compute_distance(previous, previous.x, previous.y, target) <= width
            ):
                x, y = (previous.x + target.x + 1) // 2, (previous.y + target.y + 1) // 2
                self.evaluate_square(user, candidate, x, y)
            if not is_self_origin and ability.is_harmful and not ability.excludes_allies:
                delta_x, delta_y = target.x - user.x, target.y - user.y
                offset, length = width // 2, max(1, max(abs(delta_x), abs(delta_y)))
                x = target.x + compute_rounded_quotient(delta_x * offset, length)
                y = target.y + compute_rounded_quotient(delta_y * offset, length)
                self.evaluate_square(user, candidate, x, y)
            previous = target if target.status == STATUS_UP else previous
        return self.best_value

    def clear_unlocated_targets(self, user: Fighter) -> None:
        """Give no value to the enemies whose squares the side of `user` does not know."""
        for fighter_info in self.belief.fighter_infos:
            if fighter_info.value > 0 and is_unlocated_in_darkness(
                self.belief.fight, user, user.x, user.y, fighter_info.fighter
            ):
                fighter_info.value = 0

    def select_origin(self, user: Fighter, candidate: CandidateAction, budget: i64) -> i64:
        """Set `best_origin` to the best square for a self-origin area, and return its value.

        The squares tried are just short of the nearest enemy, and within `budget` on open ground.
        """
        fight, start_x, start_y = self.belief.fight, user.x, user.y
        board, enemy = fight.get_board(), self.belief.find_nearest_enemy(user)
        self.best_origin = NO_SQUARE
        max_value: i64 = 0
        if (
            enemy is None
            or compute_distance(user, start_x, start_y, enemy) > budget // STEP_COST + 1
        ):
            return 0
        step_x, step_y = max(-1, min(1, start_x - enemy.x)), max(-1, min(1, start_y - enemy.y))
        for index in range(1, 4):
            x = enemy.x + step_x * (index & 1)
            y = enemy.y + step_y * (index >> 1)
            square = y * board.layout.width + x
            diagonal_cost = fight.movement_rules.diagonal_cost
            cost = compute_open_ground_cost(diagonal_cost, abs(x - start_x), abs(y - start_y))
            if (
                not 0 < cost <= budget
                or board.is_square_solid(square)
                or find_occupant(fight, user, x, y) is not None
            ):
                continue
            user.x, user.y = x, y
            value = self.select_square(user, candidate)
            user.x, user.y = start_x, start_y
            if value > max_value:
                self.best_origin, max_value = square, value
        return max_value

    def evaluate_square(self, user: Fighter, candidate: CandidateAction, x: i64, y: i64) -> None:
        fight, ability = self.belief.fight, candidate.ability
        board = fight.get_board()
        square = y * board.layout.width + x
        is_on_map = 0 <= x < board.layout.width and 0 <= y < board.layout.height
        if not is_on_map or square in self.tried_squares:
            return
        self.tried_squares = append(self.tried_squares, square)
        is_self_origin = is_self_origin_area(ability)
        if board.is_square_solid(square):
            return
        if is_self_origin:
            if not is_centered_area(ability) and square == get_square(board, user):
                return
        elif find_square_violation(fight, user, x, y, ability.range, is_ranged=True) is not None:
            return
        squares = get_area_squares(fight, user, user.x, user.y, ability, square)
        height = user.height if is_self_origin else i64(0)
        value: i64 = 0
        max_value: i64 = 0
        for fighter_info in self.belief.fighter_infos:
            if has_target_value(fighter_info) and is_area_target(
                fight, user, ability, fighter_info.fighter, squares, height
            ):
                value, max_value = value + fighter_info.value, max(max_value, fighter_info.value)
        value = discount_secondary_target_value(self.belief, candidate, value, max_value)
        if value > self.best_value:
            self.best_square, self.best_value = square, value


def has_target_value(fighter_info: FighterInfo) -> bool:
    return fighter_info.role != ROLE_ABSENT and fighter_info.value != 0
