"""`MoveRange`: whether this turn's movement can bring a target into a bot's reach."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.movement import get_movement_costs
from fracas.engine.occupancy import compute_distance, get_square, rebuild_board_occupancy
from fracas.engine.reach import UNLIMITED_REACH, has_line_of_effect
from fracas.engine.sort_keys import ID_BITS
from fracas.grid.paths import STEP_COST, PathGoal, find_path
from fracas.grid.square_set import SquareSet
from fracas.grid.squares import NO_SQUARE
from fracas.grid.visibility import is_visible_from_any_square

NO_BUDGET: Final = -1
NO_GENERATION: Final = -1


@final
class MoveRange(PathGoal):
    """Collects the squares that its searches visit, so that one search answers for many targets.

    It is valid until a fighter or a door changes. An answer of False is exact, and one of True may
    be optimistic.
    """

    def __init__(self, fight: Fight, mover: Fighter, max_budget: i64) -> None:
        """It considers no move that costs more than `max_budget`."""
        layout = fight.get_board().layout
        super().__init__(left=0, top=0, right=0, bottom=0)
        self.fight: Final = fight
        self.mover: Final = mover
        self.max_budget = max_budget
        radius, size = max_budget // STEP_COST, mover.size_in_squares
        # The squares under `mover` in the positions at which it is known to be able to stop.
        self.squares: Final = SquareSet(
            max(0, mover.x - radius),
            max(0, mover.y - radius),
            min(layout.width - 1, mover.x + radius) + size - 1,
            min(layout.height - 1, mover.y + radius) + size - 1,
        )
        # The target, reach and budget of each other search that failed.
        self.failed_search_keys = vec[i64]()
        # The `Board.occupancy_generation` in which the board is marked for `mover`.
        self.occupancy_generation: i64 = NO_GENERATION
        # `squares` has every position that costs at most this.
        self.exhausted_budget: i64 = NO_BUDGET
        # The goal of the current search.
        self.target = mover
        self.reach: i64 = 0

    def can_reach_target(self, target: Fighter, reach: i64, budget: i64) -> bool:
        """Return whether a move within `budget` ends with `target` unobstructed within `reach`."""
        if self.has_square_in_reach(target, reach):
            return True
        budget = min(budget, self.max_budget)
        search_key = (
            budget * (UNLIMITED_REACH + 1) + min(reach, UNLIMITED_REACH) << ID_BITS
        ) + target.id
        if budget <= self.exhausted_budget or search_key in self.failed_search_keys:
            return False
        # The search for a target in range would visit most squares, so it is extended to all.
        is_exhaustive = compute_distance(self.mover, self.mover.x, self.mover.y, target) <= reach
        self.target, self.reach = target, reach
        self.surround_block(
            target.x,
            target.y,
            target.size_in_squares,
            self.mover.size_in_squares,
            i64(UNLIMITED_REACH) if is_exhaustive else reach,
        )
        if self.find_goal_square(budget) != NO_SQUARE:
            return True
        if is_exhaustive:
            self.exhausted_budget = budget
        else:
            self.failed_search_keys = append(self.failed_search_keys, search_key)
        return False

    def find_goal_square(self, budget: i64) -> i64:
        fight, mover = self.fight, self.mover
        board = fight.get_board()
        if board.occupancy_generation != self.occupancy_generation:
            rebuild_board_occupancy(fight, mover, budget=self.max_budget)
            self.occupancy_generation = board.occupancy_generation
        costs = get_movement_costs(fight, mover)
        return find_path(board, costs, get_square(board, mover), self, budget)

    def excludes_target(self, target: Fighter, reach: i64, budget: i64) -> bool:
        """Return whether the searches so far show that `can_reach_target` is False."""
        is_exhausted = min(budget, self.max_budget) <= self.exhausted_budget
        return is_exhausted and not self.has_square_in_reach(target, reach)

    def has_square_in_reach(self, target: Fighter, reach: i64) -> bool:
        if reach == UNLIMITED_REACH:
            return True
        board = self.fight.get_board()
        for y in range(target.y, target.y + target.size_in_squares):
            for x in range(target.x, target.x + target.size_in_squares):
                if is_visible_from_any_square(board, self.squares, x, y, reach):
                    return True
        return False

    def accepts_square(self, x: i64, y: i64) -> bool:
        mover, target = self.mover, self.target
        for row in range(y, y + mover.size_in_squares):
            for column in range(x, x + mover.size_in_squares):
                self.squares.add_square(column, row)
        is_near = compute_distance(mover, x, y, target) <= self.reach
        return is_near and has_line_of_effect(self.fight, mover, x, y, target)
