"""Range, line of sight, cover and area-of-effect queries between fighters."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import (
    CRIT,
    HIT,
    KILL,
    MISS,
    TARGET_ALLY,
    TARGET_SELF,
    UNLIMITED_TARGETS,
    Ability,
)
from fracas.engine.effect import BLIND
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, STATUS_OUT, Fighter
from fracas.engine.lighting import is_concealed_by_darkness
from fracas.engine.occupancy import (
    compute_axis_gap,
    compute_axis_gaps,
    compute_distance,
    get_square,
    is_gap_within_distance,
)
from fracas.grid import areas, sight, visibility
from fracas.grid.barriers import BARRIER_HEIGHT_IN_SQUARES, BARRIER_SHAPES, list_barrier_squares
from fracas.grid.paths import PathGoal
from fracas.grid.squares import NO_SQUARE

# Greater than the width of any map.
UNLIMITED_REACH: Final = 100_000
MAX_SIZE_IN_SQUARES: Final = 8
MAX_CACHED_SQUARE_COUNT: Final = 500_000
OUT_OF_REACH_MESSAGE: Final = "the target is out of reach"
OUT_OF_RANGE_MESSAGE: Final = "the target is out of range"
OBSTRUCTED_MESSAGE: Final = "a wall or a door is in the way"
UNLOCATED_MESSAGE: Final = "the target is neither seen nor heard in the dark"
# Ruling: within this distance, sound gives away the square of a creature that is not hiding.
HEARING_RANGE_IN_SQUARES: Final = 6


def is_in_range(fight: Fight, user: Fighter, target: Fighter, distance: i64) -> bool:
    gap_x, gap_y, gap_z = compute_axis_gaps(user, user.x, user.y, target)
    return is_gap_within_distance(fight, gap_x, gap_y, gap_z, distance)


def has_line_of_effect(
    fight: Fight, viewer: Fighter, x: i64, y: i64, target: Fighter, ignores_fog: bool = True
) -> bool:
    """Return whether any square of `viewer`, placed at (`x`, `y`), has a clear line to `target`."""
    if fight.is_unobstructed:
        return True
    board = fight.get_board()
    size, target_size = viewer.size_in_squares, target.size_in_squares
    if size + target_size == 2:
        return visibility.has_line_of_sight(board, x, y, target.x, target.y, ignores_fog)
    for source_index in range(size * size):
        from_x, from_y = x + source_index % size, y + source_index // size
        for target_index in range(target_size * target_size):
            to_x = target.x + target_index % target_size
            to_y = target.y + target_index // target_size
            if visibility.has_line_of_sight(board, from_x, from_y, to_x, to_y, ignores_fog):
                return True
    return False


def has_line_of_sight(fight: Fight, viewer: Fighter, target: Fighter) -> bool:
    """Return whether walls, fog and darkness let `viewer` see `target`. True without a grid."""
    if not fight.uses_grid:
        return True
    return is_visible_on_map(fight, viewer, target)


def is_visible_on_map(fight: Fight, viewer: Fighter, target: Fighter) -> bool:
    """As `has_line_of_sight`, also on a map that the game does not enforce."""
    x, y = viewer.x, viewer.y
    is_line_clear = has_line_of_effect(fight, viewer, x, y, target, ignores_fog=False)
    return is_line_clear and not is_concealed_by_darkness(fight, viewer, x, y, target)


def is_blinded_by_darkness(fight: Fight, viewer: Fighter, target: Fighter) -> bool:
    """Return whether darkness conceals `target` from a `viewer` that is not blind already."""
    return not viewer.flags & BLIND and is_concealed_by_darkness(
        fight, viewer, viewer.x, viewer.y, target
    )


def is_within_hearing(fight: Fight, listener: Fighter, x: i64, y: i64, target: Fighter) -> bool:
    is_near = compute_distance(listener, x, y, target) <= HEARING_RANGE_IN_SQUARES
    return is_near and has_line_of_effect(fight, listener, x, y, target)


def is_unlocated_in_darkness(fight: Fight, user: Fighter, x: i64, y: i64, target: Fighter) -> bool:
    """Return whether neither `user` at (`x`, `y`) nor an ally sees or hears the unlit `target`."""
    if (
        target.side == user.side
        or is_within_hearing(fight, user, x, y, target)
        or not is_concealed_by_darkness(fight, user, x, y, target)
    ):
        return False
    for ally in fight.fighters:
        is_observer = ally.side == user.side and ally is not user and ally.is_in_fight()
        if is_observer and (
            is_within_hearing(fight, ally, ally.x, ally.y, target)
            or (not ally.flags & BLIND and is_visible_on_map(fight, ally, target))
        ):
            return False
    return True


def is_visible_from_target_square(fight: Fight, user: Fighter) -> bool:
    board = fight.get_board()
    x, y = user.target_square % board.layout.width, user.target_square // board.layout.width
    return user.target_square == NO_SQUARE or visibility.has_line_of_sight(
        board, x, y, user.x, user.y
    )


def is_near_and_unobstructed(
    fight: Fight, fighter: Fighter, other: Fighter, max_squares: i64 = 1
) -> bool:
    """Return whether `other` is within `max_squares` with no wall between. True without a grid."""
    if not fight.uses_grid:
        return True
    is_within_distance = compute_distance(fighter, fighter.x, fighter.y, other) <= max_squares
    return is_within_distance and has_line_of_effect(fight, fighter, fighter.x, fighter.y, other)


@final
class AdjacencyGoal(PathGoal):
    """A pathfinding goal: the squares where `mover` is adjacent to `other` with no wall between."""

    def __init__(self, fight: Fight, mover: Fighter, other: Fighter) -> None:
        x, y = other.x, other.y
        size, other_size = mover.size_in_squares, other.size_in_squares
        super().__init__(x - size, y - size, x + other_size, y + other_size)
        self.fight = fight
        self.mover = mover
        self.other = other

    def accepts_square(self, x: i64, y: i64) -> bool:
        return has_line_of_effect(self.fight, self.mover, x, y, self.other)


def compute_cover(fight: Fight, attacker: Fighter, target: Fighter) -> i64:
    """Return the lowest `grid.sight` cover level over all squares of `attacker` and `target`."""
    if not fight.uses_grid or fight.is_unobstructed:
        return sight.COVER_NONE
    min_cover: i64 = sight.COVER_WALL
    size, target_size = attacker.size_in_squares, target.size_in_squares
    for source_index in range(size * size):
        from_x, from_y = attacker.x + source_index % size, attacker.y + source_index // size
        for target_index in range(target_size * target_size):
            to_x = target.x + target_index % target_size
            to_y = target.y + target_index // target_size
            cover = sight.compute_cover(fight.get_board(), from_x, from_y, to_x, to_y)
            min_cover = min(min_cover, cover)
    ignores_low_cover = attacker.height > 0 or target.height > 0 or target_size > 1
    if ignores_low_cover and min_cover == sight.COVER_LOW:
        return sight.COVER_NONE
    return min_cover


def is_self_origin_area(ability: Ability) -> bool:
    return ability.is_area and (ability.range == 0 or ability.area_shape in ("cone", "line"))


def is_centered_area(ability: Ability) -> bool:
    """Return whether `ability` surrounds its user. Every other area is aimed."""
    return ability.range == 0 and (ability.has_area_radius or ability.area_shape == "sphere")


def compute_reach_in_squares(fight: Fight, ability: Ability) -> i64:
    """Return the maximum distance in squares from user to target, at normal range."""
    square_size = fight.movement_rules.square_size
    if ability.is_area and is_self_origin_area(ability):
        return max(1, (get_area_width(fight, ability) + square_size - 1) // square_size)
    if ability.commands_summons and not ability.range:
        return UNLIMITED_REACH
    if ability.range:
        return max(1, ability.range // square_size)
    is_attack_triggered = ability.when & (HIT | CRIT | MISS | KILL) != 0 and not ability.is_attack
    if not ability.reach and (is_attack_triggered or ability.max_target_count == UNLIMITED_TARGETS):
        return UNLIMITED_REACH
    return max(1, ability.reach // square_size)


def find_reach_violation(
    fight: Fight, user: Fighter, ability: Ability, target: Fighter
) -> str | None:
    max_range = fight.movement_rules.get_max_range(ability) if ability.range else i64(0)
    return find_reach_violation_at_square(fight, user, user.x, user.y, ability, target, max_range)


def find_reach_violation_at_square(
    fight: Fight, user: Fighter, x: i64, y: i64, ability: Ability, target: Fighter, distance: i64
) -> str | None:
    """Return why `user` at (`x`, `y`) cannot reach `target` with range `distance`, or None."""
    if target is user or ability.target_type == TARGET_SELF:
        return None
    gap_x, gap_y, gap_z = compute_axis_gaps(user, x, y, target)
    if ability.range and not is_self_origin_area(ability):
        if not is_gap_within_distance(fight, gap_x, gap_y, gap_z, distance):
            return OUT_OF_RANGE_MESSAGE
    else:
        reach = compute_reach_in_squares(fight, ability)
        if reach == UNLIMITED_REACH:
            return None
        if max(gap_x, max(gap_y, gap_z)) > reach:
            return OUT_OF_REACH_MESSAGE
    if not has_line_of_effect(fight, user, x, y, target):
        return OBSTRUCTED_MESSAGE
    if ability.is_area and is_self_origin_area(ability):
        aim_square = select_aim_square(fight, user, x, y, ability, target)
        squares = get_area_squares(fight, user, x, y, ability, aim_square)
        is_covered = occupies_any_square(fight, target, squares)
        if not (is_covered and is_within_area_height(fight, ability, user.height, target)):
            return OUT_OF_REACH_MESSAGE
    if fight.has_darkness():
        # An attack on a square is a guess, and an ability that affects everyone selects nobody.
        selects_target = user.target_square == NO_SQUARE and (
            ability.is_area or ability.max_target_count != UNLIMITED_TARGETS
        )
        if selects_target and is_unlocated_in_darkness(fight, user, x, y, target):
            return UNLOCATED_MESSAGE
    return None


def find_square_violation(
    fight: Fight, user: Fighter, x: i64, y: i64, distance: i64, is_ranged: bool
) -> str | None:
    """Return why `user` cannot target the square (`x`, `y`), or None. Reach is never Euclidean."""
    size = user.size_in_squares
    gap_x = compute_axis_gap(user.x, size, x, other_size=1)
    gap_y = compute_axis_gap(user.y, size, y, other_size=1)
    gap_z = user.height
    if not is_ranged:
        gap_x, gap_y, gap_z = max(gap_x, gap_y), 0, 0
    if not is_gap_within_distance(fight, gap_x, gap_y, gap_z, distance):
        return "that square is out of range"
    for source_index in range(size * size):
        from_x, from_y = user.x + source_index % size, user.y + source_index // size
        if visibility.has_line_of_sight(fight.get_board(), from_x, from_y, x, y, ignores_fog=True):
            return None
    return OBSTRUCTED_MESSAGE


def get_area_width(fight: Fight, ability: Ability) -> i64:
    is_radius = ability.is_area_size_ambiguous and fight.movement_rules.sphere_size_is_radius
    return ability.area_size * (2 if is_radius and ability.area_shape == "sphere" else 1)


def compute_area_squares(
    fight: Fight, user: Fighter, x: i64, y: i64, ability: Ability, aim_square: i64
) -> list[int]:
    """Return the squares that `ability` covers when aimed at `aim_square` from (`x`, `y`)."""
    board = fight.get_board()
    shape = ability.area_shape
    width = int(get_area_width(fight, ability)) / int(fight.movement_rules.square_size)
    is_adjacent_cube = shape == "cube" and is_self_origin_area(ability)
    # A cube has no aim if a trigger that involves no other fighter fires it.
    if is_centered_area(ability) or (is_adjacent_cube and aim_square == NO_SQUARE):
        return areas.list_burst_squares(board, shape, width, x, y, user.size_in_squares)
    if aim_square == NO_SQUARE:
        return []
    if shape in BARRIER_SHAPES:
        size = ability.area_size // fight.movement_rules.square_size
        return list_barrier_squares(board, shape, size, x, y, aim_square)
    aim_x, aim_y = aim_square % board.layout.width, aim_square // board.layout.width
    if is_adjacent_cube:
        return areas.list_adjacent_cube_squares(
            board, width, x, y, user.size_in_squares, aim_x, aim_y
        )
    if shape in ("sphere", "cube"):
        return areas.list_burst_squares(board, shape, width, aim_x, aim_y)
    is_euclidean = fight.movement_rules.uses_euclidean_range
    line_width = max(1, ability.line_width // fight.movement_rules.square_size)
    return areas.list_directed_squares(
        board, shape, width, x, y, user.size_in_squares, aim_x, aim_y, is_euclidean, line_width
    )


def get_area_squares(
    fight: Fight, user: Fighter, x: i64, y: i64, ability: Ability, aim_square: i64
) -> set[int]:
    """Return `compute_area_squares` from a cache, since bots evaluate the same areas repeatedly."""
    board = fight.get_board()
    origin_key: i64 = 0
    if is_self_origin_area(ability) or ability.area_shape == "wall":
        origin_key = (y * board.layout.width + x) * MAX_SIZE_IN_SQUARES + user.size_in_squares
    aim_key = 0 if is_centered_area(ability) else int(aim_square)
    cache_key = (ability, int(origin_key), aim_key, fight.toggled_doors)
    squares = fight.area_cache.get(cache_key)
    if squares is None:
        squares = set(compute_area_squares(fight, user, x, y, ability, aim_square))
        fight.cached_square_count += len(squares) + 1
        if fight.cached_square_count > MAX_CACHED_SQUARE_COUNT:
            fight.area_cache.clear()
            fight.cached_square_count = 0
        fight.area_cache[cache_key] = squares
    return squares


def select_aim_square(
    fight: Fight, user: Fighter, x: i64, y: i64, ability: Ability, target: Fighter
) -> i64:
    """Return the square of `target` at which `user`, from (`x`, `y`), aims the area `ability`.

    That is its top left one, unless only an aim at its nearest one would catch it.
    """
    board, size = fight.get_board(), target.size_in_squares
    square = get_square(board, target)
    if size == 1 or not is_self_origin_area(ability):
        return square
    if occupies_any_square(fight, target, get_area_squares(fight, user, x, y, ability, square)):
        return square
    center_offset = user.size_in_squares // 2
    nearest_x = min(max(x + center_offset, target.x), target.x + size - 1)
    nearest_y = min(max(y + center_offset, target.y), target.y + size - 1)
    return nearest_y * board.layout.width + nearest_x


def occupies_any_square(fight: Fight, fighter: Fighter, squares: set[int]) -> bool:
    width = fight.get_board().layout.width
    size = fighter.size_in_squares
    for y in range(fighter.y, fighter.y + size):
        for x in range(fighter.x, fighter.x + size):
            if y * width + x in squares:
                return True
    return False


def is_within_area_height(fight: Fight, ability: Ability, height: i64, fighter: Fighter) -> bool:
    """Return whether an area with its origin at `height` reaches `fighter` vertically.

    An area extends as far vertically as it does horizontally.
    """
    width = get_area_width(fight, ability)
    vertical_extent = width if ability.area_shape in ("cone", "line") else width // 2
    if (
        ability.area_shape == "cube"
        and is_self_origin_area(ability)
        and not ability.has_area_radius
    ):
        vertical_extent = max(0, width - fight.movement_rules.square_size)
    if ability.area_shape in BARRIER_SHAPES:
        vertical_extent = (BARRIER_HEIGHT_IN_SQUARES - 1) * fight.movement_rules.square_size
    height_gap = compute_axis_gap(fighter.height, fighter.size_in_squares, height, other_size=1)
    return height_gap * fight.movement_rules.square_size <= vertical_extent


def list_area_targets(
    fight: Fight, user: Fighter, ability: Ability, named_targets: tuple[Fighter, ...]
) -> tuple[Fighter, ...]:
    """Return the fighters in an area aimed at `named_targets[0]`, or else `user.target_square`."""
    aim_square = (
        select_aim_square(fight, user, user.x, user.y, ability, named_targets[0])
        if named_targets
        else user.target_square
    )
    if not ability.when:
        user.target_square = NO_SQUARE
    squares = get_area_squares(fight, user, user.x, user.y, ability, aim_square)
    height: i64 = 0
    if is_self_origin_area(ability):
        height = user.height
    elif named_targets:
        height = named_targets[0].height
    return tuple(
        [
            fighter
            for fighter in fight.fighters
            if is_area_target(fight, user, ability, fighter, squares, height)
        ]
    )


def is_area_target(
    fight: Fight, user: Fighter, ability: Ability, fighter: Fighter, squares: set[int], height: i64
) -> bool:
    is_ally = fighter.side == user.side
    is_excluded = (
        not is_ally if ability.target_type == TARGET_ALLY else is_ally and ability.excludes_allies
    )
    if is_excluded or (fighter is user and ability.is_harmful and is_self_origin_area(ability)):
        return False
    if fighter.status >= (STATUS_OUT if ability.is_harmful else STATUS_DEAD):
        return False
    is_covered = occupies_any_square(fight, fighter, squares)
    return is_covered and is_within_area_height(fight, ability, height, fighter)
