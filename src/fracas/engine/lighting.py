"""Light levels during a fight: the map's lighting, the GM's changes, and carried lights."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine.adjustments import get_max_adjustment
from fracas.engine.effect import SHEDS_DIM_LIGHT, SHEDS_LIGHT
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_GONE, Fighter
from fracas.engine.occupancy import compute_axis_gap, is_gap_within_distance
from fracas.grid.lighting import BRIGHT, DARK, DIM, DIM_RADIUS_FACTOR
from fracas.grid.visibility import has_line_of_sight


def compute_light_level(fight: Fight, x: i64, y: i64, excluded: Fighter | None = None) -> i64:
    """Return the light level of square (`x`, `y`), without the light that `excluded` carries."""
    level = compute_fixed_light_level(fight, x, y)
    if level == BRIGHT:
        return level
    record_work(len(fight.fighters))
    for carrier in fight.fighters:
        if carrier is not excluded and may_shed_light(fight, carrier):
            level = max(level, compute_carried_level(fight, carrier, carrier.x, carrier.y, x, y))
            if level == BRIGHT:
                break
    return level


def compute_fixed_light_level(fight: Fight, x: i64, y: i64) -> i64:
    lighting = fight.lighting
    assert lighting is not None, "compute_fixed_light_level requires a fight with a map"
    level = lighting.get_ambient_level(x, y)
    for changed_level, left, top, right, bottom in fight.lighting_changes:
        if left <= x <= right and top <= y <= bottom:
            level = changed_level
    if level == BRIGHT or not lighting.sources:
        return level
    square_size = fight.movement_rules.square_size
    for source in lighting.get_nearby_sources(x, y):
        bright, dim = source.bright_radius * square_size, source.dim_radius * square_size
        source_level = compute_level_at_gap(
            fight, abs(x - source.x), abs(y - source.y), bright, dim
        )
        if source_level > level and has_line_of_sight(
            fight.get_board(), source.x, source.y, x, y, ignores_fog=True
        ):
            level = source_level
    return level


def compute_level_at_gap(
    fight: Fight, gap_x: i64, gap_y: i64, bright_radius: i64, dim_radius: i64
) -> i64:
    """Return the level that a source gives at a gap in squares. The radii are in game units."""
    if bright_radius > 0 and is_gap_within_distance(fight, gap_x, gap_y, 0, bright_radius):
        return BRIGHT
    if dim_radius > 0 and is_gap_within_distance(fight, gap_x, gap_y, 0, dim_radius):
        return DIM
    return DARK


def may_shed_light(fight: Fight, fighter: Fighter) -> bool:
    """A fighter that the GM has hidden sheds no light, which would reveal its square."""
    has_source = fighter.torch_radius + fighter.light > 0 or (
        fight.adjustment_mask & (SHEDS_LIGHT | SHEDS_DIM_LIGHT) != 0 and len(fighter.effects) > 0
    )
    return has_source and fighter.status != STATUS_GONE and not fighter.is_hidden


def compute_carried_level(
    fight: Fight, carrier: Fighter, carrier_x: i64, carrier_y: i64, x: i64, y: i64
) -> i64:
    """Return the level that `carrier`, placed at (`carrier_x`, `carrier_y`), gives (`x`, `y`)."""
    bright_radius = max(
        max(carrier.light, carrier.torch_radius * fight.movement_rules.square_size),
        get_max_adjustment(fight, carrier, SHEDS_LIGHT),
    )
    dim_radius = max(
        bright_radius * DIM_RADIUS_FACTOR, get_max_adjustment(fight, carrier, SHEDS_DIM_LIGHT)
    )
    size = carrier.size_in_squares
    nearest_x = max(carrier_x, min(x, carrier_x + size - 1))
    nearest_y = max(carrier_y, min(y, carrier_y + size - 1))
    gap_x, gap_y = abs(x - nearest_x), abs(y - nearest_y)
    level = compute_level_at_gap(fight, gap_x, gap_y, bright_radius, dim_radius)
    if level == DARK or has_line_of_sight(
        fight.get_board(), nearest_x, nearest_y, x, y, ignores_fog=True
    ):
        return level
    return DARK


def compute_fighter_light_level(fight: Fight, fighter: Fighter) -> i64:
    """Return the highest light level among the squares of `fighter`."""
    level: i64 = DARK
    size = fighter.size_in_squares
    for index in range(size * size):
        x, y = fighter.x + index % size, fighter.y + index // size
        level = max(level, compute_light_level(fight, x, y))
    return level


def is_concealed_by_darkness(
    fight: Fight, viewer: Fighter, x: i64, y: i64, target: Fighter
) -> bool:
    """Return whether `target` is unlit, and beyond the senses of `viewer` placed at (`x`, `y`)."""
    if target is viewer or not fight.has_darkness():
        return False
    size, target_size = viewer.size_in_squares, target.size_in_squares
    distance = fight.movement_rules.get_darkvision_range(viewer, target)
    if distance > 0 and is_gap_within_distance(
        fight,
        compute_axis_gap(x, size, target.x, target_size),
        compute_axis_gap(y, size, target.y, target_size),
        compute_axis_gap(viewer.height, size, target.height, target_size),
        distance,
    ):
        return False
    has_light = may_shed_light(fight, viewer)
    for index in range(target_size * target_size):
        target_x, target_y = target.x + index % target_size, target.y + index // target_size
        if has_light and compute_carried_level(fight, viewer, x, y, target_x, target_y) != DARK:
            return False
        if compute_light_level(fight, target_x, target_y, excluded=viewer) != DARK:
            return False
    return True


def list_light_levels(fight: Fight) -> list[int] | None:
    """Return the light level of each square by index, or None if the whole map is bright."""
    if not fight.has_darkness():
        return None
    layout = fight.get_board().layout
    return [
        compute_light_level(fight, x, y) for y in range(layout.height) for x in range(layout.width)
    ]


def set_ambient_level(
    fight: Fight, level: i64, left: i64, top: i64, right: i64, bottom: i64
) -> None:
    """Set the ambient light of an inclusive rectangle, and drop the changes that it covers."""
    changes = [
        change
        for change in fight.lighting_changes
        if change[1] < left or change[2] < top or change[3] > right or change[4] > bottom
    ]
    changes.append((level, left, top, right, bottom))
    fight.lighting_changes = tuple(changes)
    fight.movement_rules.handle_door_toggled()
