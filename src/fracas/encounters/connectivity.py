"""Detects sides that the map keeps apart."""

from functools import partial
from itertools import product

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.occupancy import compute_distance, get_square
from fracas.grid.board import Board
from fracas.grid.paths import MovementCosts, PathGoal, find_path
from fracas.grid.squares import NO_SQUARE


def list_unreachable_side_warnings(fight: Fight) -> list[str]:
    """Return a warning if some sides of `fight`, which has not begun, can meet no enemy."""
    if not fight.uses_grid:
        return []
    fight.reset()
    for fighter in fight.fighters:
        fighter.reset()
    isolated_sides = set(range(len(fight.sides)))
    for side in range(len(fight.sides)):
        if side in isolated_sides and (enemy := find_reachable_enemy(fight, side)):
            isolated_sides -= {side, enemy.side}
    if not isolated_sides or len(fight.sides) < 2:
        return []
    names = " and ".join(fight.sides[side] for side in sorted(isolated_sides))
    enemy_text = "" if len(isolated_sides) == len(fight.sides) else " any enemy"
    return [
        f"On this map, {names} cannot meet{enemy_text}: walls, windows or narrow gaps block "
        "every route, even with all doors open."
    ]


def find_reachable_enemy(fight: Fight, side: int) -> Fighter | None:
    """Return an enemy that a fighter of `side` can walk to, ignoring doors and occupants."""
    board = fight.get_board()
    board.clear_occupancy()
    movers = [fighter for fighter in fight.fighters if fighter.side == side]
    enemies = [fighter for fighter in fight.fighters if fighter.side != side]
    costs = MovementCosts()
    costs.diagonal_cost, costs.can_wait = fight.movement_rules.diagonal_cost, True
    while movers and enemies:
        mover = movers[0]
        costs.size = mover.size_in_squares
        nearest_enemy = min(enemies, key=partial(compute_distance, mover, mover.x, mover.y))
        goal = create_overlap_goal(mover, nearest_enemy)
        if find_path(board, costs, get_square(board, mover), goal) != NO_SQUARE:
            return nearest_enemy
        # A failed search has visited the whole region, so it answers for all who are in it.
        for enemy in enemies:
            if is_goal_visited(board, create_overlap_goal(mover, enemy)):
                return enemy
        movers = [
            other
            for other in movers[1:]
            if other.size_in_squares < costs.size or not is_square_visited(board, other.x, other.y)
        ]
    return None


def create_overlap_goal(mover: Fighter, enemy: Fighter) -> PathGoal:
    """Return the squares where `mover` overlaps `enemy`. Adjacency could be across a window."""
    mover_extent, enemy_extent = mover.size_in_squares - 1, enemy.size_in_squares - 1
    x, y = enemy.x, enemy.y
    return PathGoal(x - mover_extent, y - mover_extent, x + enemy_extent, y + enemy_extent)


def is_goal_visited(board: Board, goal: PathGoal) -> bool:
    squares = product(range(goal.left, goal.right + 1), range(goal.top, goal.bottom + 1))
    return any(is_square_visited(board, x, y) for x, y in squares)


def is_square_visited(board: Board, x: int, y: int) -> bool:
    """Return whether the last search on `board` reached the square (`x`, `y`)."""
    layout = board.layout
    return layout.is_in_bounds(x, y) and (
        board.visit_states[y * layout.width + x] > board.visit_generation
    )
