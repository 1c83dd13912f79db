"""A* pathfinding on a `Board`. Costs are in half squares, so that a diagonal can cost 1.5."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.grid.board import BLOCKED, CROWDED, EMPTY, PERMANENTLY_BLOCKED, Board
from fracas.grid.layout import NO_DOOR, TERRAIN_CLIMB, TERRAIN_DIFFICULT, TERRAIN_WATER
from fracas.grid.squares import (
    ALL_EXITS,
    NO_SQUARE,
    ORTHOGONAL_EXITS,
    encode_direction,
    get_exit_dx,
    get_exit_dy,
)

STEP_COST: Final = 2
IMPASSABLE: Final = -1
UNLIMITED_BUDGET: Final = 1 << 27
# With `can_wait`, the longest detour preferred to waiting for a door or an occupant.
DOOR_PENALTY: Final = 2 * STEP_COST
CREATURE_PENALTY: Final = 20 * STEP_COST
PERMANENT_BLOCK_PENALTY: Final = 2000 * STEP_COST
COSTLY_TERRAIN: Final = TERRAIN_DIFFICULT | TERRAIN_WATER | TERRAIN_CLIMB

# A heap entry packs, from the high bits down: estimated total cost, heuristic, square.
SQUARE_BITS: Final = 18
HEURISTIC_BITS: Final = 14


@final
class MovementCosts:
    """One mover's step costs. Each surcharge adds that multiple of the step's base cost."""

    def __init__(self) -> None:
        self.size: i64 = 1
        # 0 disallows diagonal steps.
        self.diagonal_cost: i64 = STEP_COST
        self.difficult_surcharge: i64 = 0
        # The squares that are difficult terrain in addition to those of the layout.
        self.difficult_squares: set[int] | None = None
        self.water_surcharge: i64 = 0
        self.climb_surcharge: i64 = 0
        self.crowd_surcharge: i64 = 0
        # Whether the terrain and crowd surcharges are capped at 1 in total.
        self.is_surcharge_capped = False
        self.constant_surcharge: i64 = 0
        self.multiplier: i64 = 1
        # A step towards this square costs `fear_multiplier` times as much; 0 disallows it.
        self.feared_square: i64 = NO_SQUARE
        self.fear_multiplier: i64 = 1
        # Whether closed doors and blocked squares add a penalty instead of being impassable.
        self.can_wait = False

    def has_base_costs(self) -> bool:
        """Return whether only terrain, doors and occupants raise a step above its base cost."""
        is_unrestricted = self.feared_square == NO_SQUARE and self.difficult_squares is None
        is_full_speed = self.constant_surcharge == 0 and self.multiplier == 1
        return self.size == 1 and is_unrestricted and is_full_speed


class PathGoal:
    """An inclusive rectangle of squares in which the mover's top-left square must end."""

    def __init__(self, left: i64, top: i64, right: i64, bottom: i64) -> None:
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom
        # Whether the move continues from the goal, which may therefore be occupied.
        self.is_waypoint = False
        self.creature_penalty: i64 = CREATURE_PENALTY

    def accepts_square(self, x: i64, y: i64) -> bool:
        return True

    def estimate_remaining_cost(self, x: i64, y: i64, lower_bound: i64) -> i64:
        """Return the heuristic that orders the search. `lower_bound` is that of the rectangle."""
        return lower_bound

    @final
    def surround_block(self, x: i64, y: i64, size: i64, mover_size: i64, reach: i64) -> None:
        """Set the rectangle to where the mover is within `reach` of the block at (`x`, `y`)."""
        self.left, self.top = x - reach - mover_size + 1, y - reach - mover_size + 1
        self.right, self.bottom = x + size - 1 + reach, y + size - 1 + reach

    @final
    def include_rectangle(self, other: PathGoal, is_first: bool) -> None:
        """Extend the rectangle to contain that of `other`, or replace it if `is_first`."""
        self.left = other.left if is_first else min(self.left, other.left)
        self.top = other.top if is_first else min(self.top, other.top)
        self.right = other.right if is_first else max(self.right, other.right)
        self.bottom = other.bottom if is_first else max(self.bottom, other.bottom)


def compute_step_cost(
    board: Board, movement_costs: MovementCosts, square: i64, direction: i64
) -> i64:
    """Return the cost of one step, or `IMPASSABLE`. The caller handles blocking creatures."""
    layout = board.layout
    is_orthogonal = direction & 1 != 0
    if not layout.exit_masks[square] & (1 << direction) or not (
        is_orthogonal or movement_costs.diagonal_cost
    ):
        return IMPASSABLE
    offset = layout.direction_offsets[direction]
    terrain = layout.terrain[square + offset]
    may_cross_door = layout.door_exit_masks[square] != 0 and not movement_costs.can_wait
    if movement_costs.size > 1:
        terrain = compute_footprint_terrain(board, movement_costs, square, direction, offset)
        if terrain == IMPASSABLE:
            return IMPASSABLE
    elif may_cross_door and board.find_closed_door(square, direction) != NO_DOOR:
        return IMPASSABLE
    difficult_squares = movement_costs.difficult_squares
    if difficult_squares is not None and square + offset in difficult_squares:
        terrain |= TERRAIN_DIFFICULT
    surcharge: i64 = (
        movement_costs.crowd_surcharge
        if movement_costs.crowd_surcharge and board.get_occupancy(square + offset) == CROWDED
        else i64(0)
    )
    if terrain & COSTLY_TERRAIN:
        surcharge += movement_costs.difficult_surcharge if terrain & TERRAIN_DIFFICULT else i64(0)
        surcharge += max(
            movement_costs.water_surcharge if terrain & TERRAIN_WATER else i64(0),
            movement_costs.climb_surcharge if terrain & TERRAIN_CLIMB else i64(0),
        )
        surcharge = min(surcharge, 1) if movement_costs.is_surcharge_capped else surcharge
    cost = (
        (i64(STEP_COST) if is_orthogonal else movement_costs.diagonal_cost)
        * (1 + surcharge + movement_costs.constant_surcharge)
        * movement_costs.multiplier
    )
    if movement_costs.feared_square != NO_SQUARE and is_step_towards_target(
        layout.width, square, square + offset, movement_costs.feared_square
    ):
        return (
            cost * movement_costs.fear_multiplier
            if movement_costs.fear_multiplier
            else i64(IMPASSABLE)
        )
    return cost


def compute_footprint_terrain(
    board: Board, movement_costs: MovementCosts, square: i64, direction: i64, offset: i64
) -> i64:
    """Return the terrain flags under a large mover after a step, or `IMPASSABLE`."""
    layout = board.layout
    destination = square + offset
    if not board.can_fit_footprint(
        destination % layout.width,
        destination // layout.width,
        movement_costs.size,
        movement_costs.can_wait,
    ):
        return IMPASSABLE
    if (
        not movement_costs.can_wait
        and find_blocking_door(board, movement_costs.size, square, direction) != NO_DOOR
    ):
        return IMPASSABLE
    terrain: i64 = 0
    for dy in range(movement_costs.size):
        for dx in range(movement_costs.size):
            footprint_square = square + dy * layout.width + dx
            if not layout.exit_masks[footprint_square] & (1 << direction):
                return IMPASSABLE
            terrain |= layout.terrain[footprint_square + offset]
    return terrain


def find_blocking_door(board: Board, size: i64, square: i64, direction: i64) -> i64:
    for dy in range(size):
        for dx in range(size):
            door = board.find_closed_door(square + dy * board.layout.width + dx, direction)
            if door != NO_DOOR:
                return door
    return NO_DOOR


def is_step_towards_target(width: i64, origin: i64, destination: i64, target: i64) -> bool:
    new_distance = compute_squared_distance(width, destination, target)
    return new_distance < compute_squared_distance(width, origin, target)


def compute_squared_distance(width: i64, first_square: i64, second_square: i64) -> i64:
    dx = first_square % width - second_square % width
    dy = first_square // width - second_square // width
    return dx * dx + dy * dy


def compute_heuristic(movement_costs: MovementCosts, goal: PathGoal, x: i64, y: i64) -> i64:
    dx = max(0, max(goal.left - x, x - goal.right))
    dy = max(0, max(goal.top - y, y - goal.bottom))
    return compute_open_ground_cost(movement_costs.diagonal_cost, dx, dy)


def compute_open_ground_cost(diagonal_cost: i64, gap_x: i64, gap_y: i64) -> i64:
    if not diagonal_cost:
        return STEP_COST * (gap_x + gap_y)
    return STEP_COST * max(gap_x, gap_y) + (diagonal_cost - STEP_COST) * min(gap_x, gap_y)


def find_path(
    board: Board,
    movement_costs: MovementCosts,
    start: i64,
    goal: PathGoal,
    budget: i64 = UNLIMITED_BUDGET,
) -> i64:
    """Return the last square of the cheapest path within `budget`, or `NO_SQUARE`.

    `reconstruct_path` then returns the path.
    """
    layout = board.layout
    width = layout.width
    heuristic = compute_heuristic(movement_costs, goal, start % width, start // width)
    if heuristic > budget:
        return NO_SQUARE
    initialize_search(board, start, heuristic)
    # Compiled code keeps these in registers, and would reload an attribute at each step.
    visit_states, path_costs, generation = (
        board.visit_states,
        board.path_costs,
        board.visit_generation,
    )
    predecessors, terrain = board.predecessors, layout.terrain
    occupancy, empty_mark = board.occupancy, board.occupancy_generation
    left, top, right, bottom = goal.left, goal.top, goal.right, goal.bottom
    diagonal_cost, can_wait = movement_costs.diagonal_cost, movement_costs.can_wait
    allowed_exits: i64 = ALL_EXITS if diagonal_cost else ORTHOGONAL_EXITS
    irregular_exits: i64 = 0 if movement_costs.has_base_costs() else ALL_EXITS
    while board.heap_size:
        record_work(16)
        entry = pop_heap(board)
        square = entry & ((1 << SQUARE_BITS) - 1)
        if visit_states[square] > generation:
            continue
        visit_states[square] = generation + 1
        y = square // width
        x = square - y * width
        if (entry >> SQUARE_BITS) & ((1 << HEURISTIC_BITS) - 1) == 0:
            can_share = can_wait or goal.is_waypoint or square == start
            if (can_share or occupancy[square] <= empty_mark) and goal.accepts_square(x, y):
                return square
        path_cost = path_costs[square]
        remaining_exits = layout.exit_masks[square] & allowed_exits
        special_exits = layout.door_exit_masks[square] | irregular_exits
        while remaining_exits:
            exit_bit = remaining_exits & -remaining_exits
            remaining_exits ^= exit_bit
            dx, dy = get_exit_dx(exit_bit), get_exit_dy(exit_bit)
            neighbor = square + dy * width + dx
            visit_state = visit_states[neighbor] - generation
            cost = path_cost + (i64(STEP_COST) if exit_bit & ORTHOGONAL_EXITS else diagonal_cost)
            if visit_state > 0 or (visit_state == 0 and cost >= path_costs[neighbor]):
                continue
            gap_x = max(0, max(left - x - dx, x + dx - right))
            gap_y = max(0, max(top - y - dy, y + dy - bottom))
            heuristic = compute_open_ground_cost(diagonal_cost, gap_x, gap_y)
            if cost + heuristic > budget:
                continue
            is_occupied = occupancy[neighbor] > empty_mark
            if is_occupied or special_exits & exit_bit or terrain[neighbor] & COSTLY_TERRAIN:
                direction = encode_direction(dx, dy)
                cost = compute_search_cost(
                    board, movement_costs, goal, square, direction, heuristic
                )
                if cost == IMPASSABLE:
                    continue
                cost += path_cost
                if cost + heuristic > budget or (visit_state == 0 and cost >= path_costs[neighbor]):
                    continue
            visit_states[neighbor], path_costs[neighbor] = generation, cost
            predecessors[neighbor] = square
            total_cost = cost + goal.estimate_remaining_cost(x + dx, y + dy, heuristic)
            push_heap(board, ((total_cost << HEURISTIC_BITS | heuristic) << SQUARE_BITS) | neighbor)
    return NO_SQUARE


def compute_search_cost(
    board: Board,
    movement_costs: MovementCosts,
    goal: PathGoal,
    square: i64,
    direction: i64,
    goal_distance: i64,
) -> i64:
    """Return `compute_step_cost`, with the penalties for occupants and closed doors."""
    occupancy = board.get_occupancy(square + board.layout.direction_offsets[direction])
    if occupancy >= BLOCKED and not movement_costs.can_wait:
        return IMPASSABLE
    cost = compute_step_cost(board, movement_costs, square, direction)
    if cost == IMPASSABLE or not movement_costs.can_wait:
        return cost
    if occupancy >= BLOCKED or (occupancy != EMPTY and goal_distance == 0):
        is_permanent = occupancy == PERMANENTLY_BLOCKED
        cost += i64(PERMANENT_BLOCK_PENALTY) if is_permanent else goal.creature_penalty
    if find_blocking_door(board, movement_costs.size, square, direction) != NO_DOOR:
        cost += DOOR_PENALTY
    return cost


def initialize_search(board: Board, start: i64, heuristic: i64) -> None:
    if len(board.visit_states) == 0:
        board.visit_states = vec[i64]([0] * len(board.layout.terrain))
        board.path_costs = board.visit_states[:]
        board.predecessors = board.visit_states[:]
    # A visit state equal to the generation is in the open set; a greater one is closed.
    board.visit_generation += 2
    board.visit_states[start] = board.visit_generation
    board.path_costs[start] = 0
    board.predecessors[start] = NO_SQUARE
    board.heap_size = 0
    push_heap(board, (heuristic << SQUARE_BITS) | start)


def reconstruct_path(board: Board, end: i64) -> vec[i64]:
    """Return the squares of the last search's path to `end`, excluding the start."""
    path = vec[i64](capacity=8)
    while board.predecessors[end] != NO_SQUARE:
        path = append(path, end)
        end = board.predecessors[end]
    last_index = len(path) - 1
    for index in range(len(path) // 2):
        path[index], path[last_index - index] = path[last_index - index], path[index]
    return path


def push_heap(board: Board, entry: i64) -> None:
    """Push `entry` on the board's binary heap. `heapq` would box every entry."""
    index = board.heap_size
    board.heap_size += 1
    if index == len(board.heap):
        board.heap = append(board.heap, entry)
    heap = board.heap
    while index > 0 and heap[(index - 1) >> 1] > entry:
        heap[index] = heap[(index - 1) >> 1]
        index = (index - 1) >> 1
    heap[index] = entry


def pop_heap(board: Board) -> i64:
    heap = board.heap
    board.heap_size -= 1
    size = board.heap_size
    min_entry, last_entry = heap[0], heap[size]
    index: i64 = 0
    while 2 * index + 1 < size:
        child = 2 * index + 1
        if child + 1 < size and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= last_entry:
            break
        heap[index] = heap[child]
        index = child
    heap[index] = last_entry
    return min_entry


@final
class FreeSpaceGoal(PathGoal):
    def __init__(self, board: Board, size: i64) -> None:
        super().__init__(0, 0, board.layout.width, board.layout.height)
        self.board = board
        self.size = size

    def accepts_square(self, x: i64, y: i64) -> bool:
        is_empty = self.board.get_occupancy(y * self.board.layout.width + x) == EMPTY
        return is_empty and self.board.can_fit_footprint(x, y, self.size)


def find_nearest_free_square(board: Board, start: i64, size: i64) -> i64:
    """Return the nearest reachable empty square that fits a block of `size`.

    Occupied squares must be marked `SHARED`, so that the search can pass through them.
    """
    movement_costs = MovementCosts()
    movement_costs.diagonal_cost = STEP_COST + 1
    return find_path(board, movement_costs, start, FreeSpaceGoal(board, size))


@final
class SquareCollectorGoal(PathGoal):
    """Makes a search visit every square within its budget, and lists them."""

    def __init__(self, board: Board) -> None:
        super().__init__(0, 0, board.layout.width, board.layout.height)
        self.is_waypoint = True
        self.map_width = board.layout.width
        self.squares: list[int] = []

    def accepts_square(self, x: i64, y: i64) -> bool:
        self.squares.append(y * self.map_width + x)
        return False


def list_reachable_squares(
    board: Board, movement_costs: MovementCosts, start: i64, budget: i64
) -> list[int]:
    """Return the squares reachable within `budget`. `reconstruct_path` then works for each."""
    goal = SquareCollectorGoal(board)
    find_path(board, movement_costs, start, goal, budget)
    return sorted(goal.squares)
