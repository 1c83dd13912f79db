"""The pathfinding goal of a bot that advances on the nearest enemies over several turns."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.occupancy import compute_distance, get_square
from fracas.engine.sort_keys import (
    ID_BITS,
    MAX_SORT_KEY,
    build_sort_key,
    extract_fighter_id,
    insert_sort_key,
)
from fracas.grid.distance_fields import (
    EMPTY_FIELD,
    MAX_FIELD_DISTANCE,
    DistanceField,
    get_distance_field,
    uses_distance_fields,
)
from fracas.grid.paths import CREATURE_PENALTY, STEP_COST, PathGoal, compute_open_ground_cost
from fracas.tactics.reach_goal import WeaponReachGoal

MAX_TARGET_COUNT: Final = 4
# With an enemy fewer steps away than this, the heuristic is not weighted.
MIN_WEIGHTED_DISTANCE: Final = 8
# The weight of the heuristic, in halves. Above 1, A* expands far fewer squares, and may return a
# route that costs up to that many times the minimum.
HEURISTIC_WEIGHT_IN_HALVES: Final = 6


@final
class PursuitGoal(PathGoal):
    """The squares from which the weapon of `reach_goal` reaches one of the nearest few enemies."""

    def __init__(self, reach_goal: WeaponReachGoal) -> None:
        super().__init__(left=0, top=0, right=0, bottom=0)
        self.reach_goal = reach_goal
        self.diagonal_cost: i64 = 0
        # The first `target_count` elements of each are in use. `sort_keys` is ascending.
        self.target_count: i64 = 0
        self.sort_keys = vec[i64]([0] * MAX_TARGET_COUNT)
        self.targets = vec[Fighter]([reach_goal.user] * MAX_TARGET_COUNT)
        self.distance_fields = vec[DistanceField]([EMPTY_FIELD] * MAX_TARGET_COUNT)
        self.uses_fields = False
        self.map_width: i64 = 0
        self.weight_in_halves: i64 = 0
        # What the heuristic subtracts, since a route ends short of its target.
        self.reach_cost: i64 = 0

    def select_targets(self) -> bool:
        """Target the nearest valid enemies. Return False if the exact search should be used."""
        goal = self.reach_goal
        fight, user = goal.fight, goal.user
        board = fight.get_board()
        self.diagonal_cost = fight.movement_rules.diagonal_cost
        self.uses_fields, self.map_width = uses_distance_fields(board.layout), board.layout.width
        self.target_count = 0
        for index in range(i64(MAX_TARGET_COUNT)):
            self.sort_keys[index] = MAX_SORT_KEY
        own_field = self.get_field(user) if self.uses_fields else EMPTY_FIELD
        for enemy in fight.fighters:
            if enemy.side == user.side or enemy.status != STATUS_UP:
                continue
            if not self.uses_fields:
                self.insert_target(enemy, compute_distance(user, user.x, user.y, enemy))
            elif own_field.distances[get_square(board, enemy)] != MAX_FIELD_DISTANCE:
                self.insert_target(enemy, i64(own_field.distances[get_square(board, enemy)]))
            elif goal.reach > 1:
                # It may be reachable through a window.
                return False
        if self.target_count == 0:
            return False
        self.weight_in_halves, self.reach_cost = HEURISTIC_WEIGHT_IN_HALVES, 0
        if self.sort_keys[0] >> ID_BITS < MIN_WEIGHTED_DISTANCE:
            reach = goal.reach + user.size_in_squares - 1
            self.weight_in_halves = 2
            self.reach_cost = compute_open_ground_cost(self.diagonal_cost, reach, reach)
        # The weight raises the estimate of a detour, half of which leads away from the target.
        self.creature_penalty = CREATURE_PENALTY * (2 + self.weight_in_halves) // 4
        for index in range(self.target_count):
            target = self.targets[index] = fight.fighters[extract_fighter_id(self.sort_keys[index])]
            if self.uses_fields:
                self.distance_fields[index] = self.get_field(target)
            goal.set_target(target)
            self.include_rectangle(goal, is_first=index == 0)
        return True

    def get_field(self, fighter: Fighter) -> DistanceField:
        board = self.reach_goal.fight.get_board()
        return get_distance_field(board.layout, get_square(board, fighter), self.diagonal_cost != 0)

    def insert_target(self, enemy: Fighter, distance: i64) -> None:
        """Insert the key of `enemy` in `sort_keys`, if it is valid and among the nearest."""
        goal, sort_key = self.reach_goal, build_sort_key(enemy, -distance)
        if sort_key > self.sort_keys[MAX_TARGET_COUNT - 1]:
            return
        if goal.is_within_vertical_reach(enemy) and goal.is_valid_target(enemy):
            insert_sort_key(self.sort_keys, sort_key)
            self.target_count = min(self.target_count + 1, MAX_TARGET_COUNT)

    def estimate_remaining_cost(self, x: i64, y: i64, lower_bound: i64) -> i64:
        min_cost: i64 = MAX_SORT_KEY
        for index in range(self.target_count):
            if self.uses_fields:
                cost = STEP_COST * i64(
                    self.distance_fields[index].distances[y * self.map_width + x]
                )
            else:
                target = self.targets[index]
                gap_x, gap_y = max(x - target.x, target.x - x), max(y - target.y, target.y - y)
                cost = compute_open_ground_cost(self.diagonal_cost, gap_x, gap_y)
            min_cost = min(min_cost, cost)
        return max(0, min_cost - self.reach_cost) * self.weight_in_halves >> 1

    def accepts_square(self, x: i64, y: i64) -> bool:
        for index in range(self.target_count):
            if self.reach_goal.can_reach_enemy_from(x, y, self.targets[index]):
                return True
        return False
