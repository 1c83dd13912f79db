"""Tests of pathfinding, line of sight and areas against brute-force reference implementations."""

from fractions import Fraction
from itertools import pairwise, product
from math import hypot, inf
from random import Random

import pytest
import shapely

from fracas.grid import areas, paths, visibility
from fracas.grid.board import BLOCKED, CROWDED, EMPTY, SHARED, Board
from fracas.grid.layout import MapLayout, Segment
from fracas.grid.squares import NO_SQUARE, UNITS_PER_SQUARE, format_square, parse_square

WIDTH, HEIGHT = 8, 7
SQUARES = list(product(range(WIDTH), range(HEIGHT)))
parametrize_seeds = pytest.mark.parametrize("seed", range(12))


def build_board(rows, walls=(), doors=()):
    thin_doors = [(Segment(*endpoints), False) for endpoints in doors]
    thin_walls = [Segment(*endpoints) for endpoints in walls]
    return Board(MapLayout(rows, thin_walls, thin_doors, dc_by_square={}))


def generate_map_rows(random, symbols):
    return ["".join(random.choices(symbols, k=WIDTH)) for _ in range(HEIGHT)]


def generate_walls(random, count, step):
    """Return `count` short thin walls. A large `step` aligns many with grid lines and corners."""
    walls = []
    while len(walls) < count:
        x, y = (
            random.randrange(0, side_length * UNITS_PER_SQUARE + 1, step)
            for side_length in (WIDTH, HEIGHT)
        )
        dx, dy = (
            random.randrange(-3 * UNITS_PER_SQUARE, 3 * UNITS_PER_SQUARE + 1, step) for _ in "xy"
        )
        if (
            (dx or dy)
            and 0 <= x + dx <= WIDTH * UNITS_PER_SQUARE
            and 0 <= y + dy <= HEIGHT * UNITS_PER_SQUARE
        ):
            walls.append((x, y, x + dx, y + dy))
    return walls


def build_wall_geometry(walls):
    return shapely.MultiLineString([(wall[:2], wall[2:]) for wall in walls])


def get_square_center(x, y):
    return (x + 0.5) * UNITS_PER_SQUARE, (y + 0.5) * UNITS_PER_SQUARE


def test_square_names_use_a1_notation():
    names = [format_square(x, 9) for x in (0, 25, 26, 51, 52, 499)]
    assert names == ["A10", "Z10", "AA10", "AZ10", "BA10", "SF10"]
    assert [parse_square(name.lower())[0] for name in names] == [0, 25, 26, 51, 52, 499]
    assert [parse_square(text) for text in ("A0", "1A", "A", "")] == [None] * 4


def compute_reference_costs(rows, walls, occupancy, movement_costs, start):
    """Return the path costs from `start` by Bellman-Ford relaxation, and the cost of each step."""
    wall_geometry = build_wall_geometry(walls)

    def list_occupied_squares(x, y):
        return list(product(range(x, x + movement_costs.size), range(y, y + movement_costs.size)))

    def is_step_legal(source, target):
        corners = (source, target, (source[0], target[1]), (target[0], source[1]))
        is_open = all((x, y) in SQUARES and rows[y][x] not in "#+" for x, y in corners)
        line = shapely.LineString([get_square_center(*source), get_square_center(*target)])
        return is_open and not wall_geometry.intersects(line)

    step_costs = {}
    for (x, y), dx, dy in product(SQUARES, (-1, 0, 1), (-1, 0, 1)):
        end = (x + dx, y + dy)
        base_cost = movement_costs.diagonal_cost if dx and dy else 2 * bool(dx or dy)
        footprint = list_occupied_squares(*end)
        interior_steps = [
            step for step in product(footprint, repeat=2) if hypot(*subtract_points(*step)) == 1
        ]
        steps = [*zip(list_occupied_squares(x, y), footprint, strict=True), *interior_steps]
        if (
            base_cost
            and occupancy.get(end) != BLOCKED
            and all(is_step_legal(*step) for step in steps)
        ):
            terrain_symbols = {rows[row][column] for column, row in footprint}
            surcharge = (
                bool(terrain_symbols & set(":="))
                + bool(terrain_symbols & set("~=^"))
                + (occupancy.get(end) == CROWDED)
            )
            step_costs[(x, y), end] = base_cost * (1 + surcharge)
    costs = {start: 0}
    while improved_costs := {
        target: costs[source] + cost
        for (source, target), cost in step_costs.items()
        if costs.get(source, inf) + cost < costs.get(target, inf)
    }:
        costs |= improved_costs
    return costs, step_costs


def subtract_points(point, origin):
    return point[0] - origin[0], point[1] - origin[1]


@parametrize_seeds
@pytest.mark.parametrize(("size", "diagonal"), [(1, 0), (1, 2), (1, 3), (2, 0), (2, 3)])
def test_path_is_legal_and_has_minimum_cost(seed, size, diagonal):
    random = Random(seed)
    rows = generate_map_rows(random, "." * 12 * size * size + "##+/::~=^")
    walls = generate_walls(random, count=4 // size, step=500)
    board = build_board(rows, walls)
    movement_costs = paths.MovementCosts()
    movement_costs.size, movement_costs.diagonal_cost = size, diagonal
    movement_costs.difficult_surcharge = movement_costs.water_surcharge = 1
    movement_costs.climb_surcharge = movement_costs.crowd_surcharge = 1
    start = random.choice([square for square in SQUARES if board.can_fit_footprint(*square, size)])
    occupancy = {
        square: random.choice((SHARED, CROWDED, BLOCKED)) for square in random.sample(SQUARES, 5)
    }
    occupancy.pop(start, None)
    board.clear_occupancy()
    for square, level in occupancy.items():
        board.add_footprint_occupancy(*square, size=1, mover_size=1, level=level)
    costs, step_costs = compute_reference_costs(rows, walls, occupancy, movement_costs, start)
    for x, y in SQUARES:
        goal = paths.PathGoal(x, y, x, y)
        end = paths.find_path(board, movement_costs, start[1] * WIDTH + start[0], goal)
        assert (end != NO_SQUARE) == ((x, y) in costs and occupancy.get((x, y), EMPTY) == EMPTY)
        if end != NO_SQUARE:
            indices = paths.reconstruct_path(board, end)
            path = [start, *((index % WIDTH, index // WIDTH) for index in indices)]
            assert sum(step_costs[step] for step in pairwise(path)) == costs[x, y]
            under_budget_end = paths.find_path(
                board, movement_costs, start[1] * WIDTH + start[0], goal, costs[x, y] - 1
            )
            assert under_budget_end == NO_SQUARE


def clip_ray_to_square(start, direction, x, y):
    """Return the interval of t for which `start + t * direction` is inside square (`x`, `y`)."""
    entry_time, exit_time = -inf, inf
    for coordinate, velocity, edge in zip(start, direction, (x, y), strict=True):
        if velocity:
            near_time, far_time = sorted(
                ((edge - coordinate) / velocity, (edge + 1 - coordinate) / velocity)
            )
            entry_time, exit_time = max(entry_time, near_time), min(exit_time, far_time)
        elif not edge < coordinate < edge + 1:
            return inf, -inf
    return entry_time, exit_time


def has_reference_line_of_sight(solid_squares, viewer, target):
    """Test each corner's ray with exact fractions: if any line is clear, one of these is."""
    start = tuple(Fraction(2 * coordinate + 1, 2) for coordinate in target)
    corners = {
        (x + dx, y + dy) for x, y in (*solid_squares, viewer) for dx in (0, 1) for dy in (0, 1)
    }
    for corner in corners:
        direction = subtract_points(corner, start)
        viewer_entry, viewer_exit = clip_ray_to_square(start, direction, *viewer)
        intervals = (clip_ray_to_square(start, direction, *square) for square in solid_squares)
        if 0 <= viewer_entry <= viewer_exit and not any(
            max(entry_time, 0) < min(exit_time, viewer_entry) for entry_time, exit_time in intervals
        ):
            return True
    return False


@parametrize_seeds
def test_sight_with_wall_squares_matches_reference(seed):
    random = Random(seed)
    rows = generate_map_rows(random, "." * 14 + "##+*/")
    board = build_board(rows)
    solid_squares = [(x, y) for x, y in SQUARES if rows[y][x] in "#+*"]
    pairs = [
        random.sample([square for square in SQUARES if square not in solid_squares], 2)
        for _ in range(50)
    ]
    actual = [visibility.has_line_of_sight(board, *viewer, *target) for viewer, target in pairs]
    assert actual == [
        has_reference_line_of_sight(solid_squares, viewer, target) for viewer, target in pairs
    ]
    assert len(set(actual)) == 2


def build_shadow_geometry(point, walls):
    def project_point(vertex):
        dx, dy = subtract_points(vertex, point)
        scale = 1e9 / hypot(dx, dy)
        return point[0] + dx * scale, point[1] + dy * scale

    shapes = []
    for wall in walls:
        start, end = wall[:2], wall[2:]
        midpoint = tuple(
            (start_coordinate + end_coordinate) / 2
            for start_coordinate, end_coordinate in zip(
                project_point(start), project_point(end), strict=True
            )
        )
        shapes.append(
            shapely.MultiPoint(
                [start, end, project_point(start), project_point(end), project_point(midpoint)]
            ).convex_hull
        )
    return shapely.union_all([shape.buffer(1e-3) for shape in shapes])


@parametrize_seeds
@pytest.mark.parametrize("step", [1, 250, 1000])
def test_sight_with_thin_walls_matches_reference(seed, step):
    random = Random(seed)
    walls = generate_walls(random, count=7, step=step)
    board = build_board(["." * WIDTH] * HEIGHT, walls)
    free_squares = [square for square in SQUARES if board.can_fit_footprint(*square, size=1)]
    observed_results = set()
    for (x, y), target in (random.sample(free_squares, 2) for _ in range(25)):
        viewer_box = shapely.box(
            x * UNITS_PER_SQUARE,
            y * UNITS_PER_SQUARE,
            (x + 1) * UNITS_PER_SQUARE,
            (y + 1) * UNITS_PER_SQUARE,
        )
        unshadowed_boundary = viewer_box.exterior - build_shadow_geometry(
            get_square_center(x, y), walls
        )
        visible_boundary = unshadowed_boundary - build_shadow_geometry(
            get_square_center(*target), [*walls, *list_diagonals(x, y)]
        )
        is_visible = visibility.has_line_of_sight(board, x, y, *target)
        assert is_visible == (visible_boundary.length > 0.1), (x, y, target)
        observed_results.add(is_visible)
    assert observed_results == {True, False}


def list_diagonals(x, y):
    """Return the diagonals of a square, which shadow the edges that face away from an observer."""
    left, top, right, bottom = (
        x * UNITS_PER_SQUARE,
        y * UNITS_PER_SQUARE,
        (x + 1) * UNITS_PER_SQUARE,
        (y + 1) * UNITS_PER_SQUARE,
    )
    return [(left, top, right, bottom), (left, bottom, right, top)]


def test_sight_is_asymmetric_and_passes_touched_corners():
    board = build_board(["....", ".#..", "...."])
    assert visibility.has_line_of_sight(board, 0, 0, 2, 1)
    assert not visibility.has_line_of_sight(board, 0, 1, 2, 1)
    board = build_board([".#..", "....", "...."])
    assert visibility.has_line_of_sight(board, 0, 0, 3, 1)
    assert not visibility.has_line_of_sight(board, 3, 1, 0, 0)


def test_joint_of_two_thin_walls_blocks_sight():
    board = build_board([".."] * 2, [(1000, 0, 1000, 1000), (1000, 1000, 0, 1000)])
    assert not visibility.has_line_of_sight(board, 0, 0, 1, 1)
    assert not visibility.has_line_of_sight(board, 1, 1, 0, 0)


def test_door_blocks_sight_only_while_closed():
    for board in (build_board([".+."]), build_board(["..."], doors=[(1000, 0, 1000, 1000)])):
        assert not visibility.has_line_of_sight(board, 0, 0, 2, 0)
        board.set_toggled_doors((0,))
        assert visibility.has_line_of_sight(board, 0, 0, 2, 0)


EMPTY_MAP_ROWS = ["." * 30] * 30


@pytest.mark.parametrize(
    ("shape", "feet", "expected_count"),
    [
        ("sphere", 30, 32),
        ("sphere", 25, 21),
        ("cube", 20, 16),
        ("sphere", 20, 12),
        ("sphere", 40, 52),
        ("sphere", 50, 80),
        ("sphere", 60, 112),
    ],
)
def test_burst_has_expected_square_count(shape, feet, expected_count):
    squares = areas.list_burst_squares(build_board(EMPTY_MAP_ROWS), shape, feet / 5, x=15, y=15)
    assert len(squares) == expected_count


def assert_coverage_matches(actual_squares, geometry):
    for x, y in product(range(30), repeat=2):
        coverage = geometry.intersection(shapely.box(x, y, x + 1, y + 1)).area
        if abs(coverage - 0.5) > 1e-4:
            assert (y * 30 + x in actual_squares) == (coverage > 0.5), (x, y, coverage)


@pytest.mark.parametrize("feet", range(3, 100, 8))
def test_sphere_includes_half_covered_squares(feet):
    center = 3.5 if round(feet / 5) % 2 else 3
    circle = shapely.Point(center, center).buffer(feet / 10, quad_segs=256)
    assert_coverage_matches(
        areas.list_burst_squares(build_board(EMPTY_MAP_ROWS), "sphere", feet / 5, 3, 3), circle
    )


@parametrize_seeds
@pytest.mark.parametrize("shape", ["cone", "line"])
def test_cone_and_line_include_half_covered_squares(seed, shape):
    random = Random(seed)
    length, size, target = random.randint(2, 12), random.randint(1, 3), random.choice(SQUARES)
    center = shapely.Point(10 + size / 2, 10 + size / 2)
    axis = shapely.LineString([center, (target[0] + 0.5, target[1] + 0.5)])
    start = axis.intersection(shapely.box(10, 10, 10 + size, 10 + size).exterior)
    dx, dy = (
        component * length / axis.length
        for component in subtract_points(axis.coords[1], axis.coords[0])
    )
    x, y = start.x + dx, start.y + dy
    geometry = shapely.Polygon([start, (x + dy / 2, y - dx / 2), (x - dy / 2, y + dx / 2)])
    if shape == "line":
        geometry = shapely.LineString([start, (x, y)]).buffer(0.5, cap_style="flat")
    board = build_board(EMPTY_MAP_ROWS)
    squares = areas.list_directed_squares(
        board, shape, length, 10, 10, size, *target, is_euclidean=True
    )
    assert_coverage_matches(squares, geometry)


def test_area_includes_exactly_half_covered_square():
    board = build_board(EMPTY_MAP_ROWS)
    cone = areas.list_directed_squares(
        board, "cone", length=3, x=0, y=1, size=1, target_x=9, target_y=1, is_euclidean=True
    )
    square_names = [format_square(square % 30, square // 30) for square in cone]
    assert square_names == ["D1", "B2", "C2", "D2", "D3"]


@parametrize_seeds
def test_walls_exclude_squares_from_area(seed):
    random = Random(seed)
    rows, walls = (
        generate_map_rows(random, "." * 9 + "#"),
        generate_walls(random, count=3, step=250),
    )
    board = build_board(rows, walls)
    wall_corners = [
        (x * UNITS_PER_SQUARE, y * UNITS_PER_SQUARE) for x, y in SQUARES if rows[y][x] == "#"
    ]
    solid_geometry = shapely.union_all(
        [shapely.box(x, y, x + UNITS_PER_SQUARE, y + UNITS_PER_SQUARE) for x, y in wall_corners]
    )
    origin = random.choice(
        [square for square in SQUARES if board.can_fit_footprint(*square, size=1)]
    )
    actual_squares = areas.list_burst_squares(board, "cube", 99, *origin)
    for square in set(SQUARES) - {origin}:
        line = shapely.LineString([get_square_center(*origin), get_square_center(*square)])
        is_blocked = line.relate_pattern(solid_geometry, "T********") or line.intersects(
            build_wall_geometry(walls)
        )
        assert (square[1] * WIDTH + square[0] in actual_squares) != is_blocked, square
