"""A field of view equals the line-of-sight test applied to every square."""

import random

import pytest

from fracas.grid.board import Board
from fracas.grid.field_of_view import get_field_of_view, list_opaque_neighbors
from fracas.grid.layout import MapLayout, Segment
from fracas.grid.visibility import has_line_of_sight

WIDTH, HEIGHT = 11, 9


def create_random_segment(generator: random.Random) -> Segment:
    unit = generator.choice([1000, 1000, 500, 137])
    x, y = (generator.randrange(length * 1000 // unit) * unit for length in (WIDTH, HEIGHT))
    dx, dy = generator.choice([(4000, 0), (0, 3000), (2000, 2000), (1300, 700)])
    return Segment(x, y, min(WIDTH * 1000, x + dx), min(HEIGHT * 1000, y + dy))


@pytest.mark.parametrize("seed", range(12))
def test_field_of_view_matches_line_of_sight(seed):
    generator = random.Random(seed)
    rows = ["".join(generator.choices(".#*+/", [30, 4, 1, 1, 1], k=WIDTH)) for _ in range(HEIGHT)]
    walls, windows = ([create_random_segment(generator) for _ in range(n)] for n in (seed % 6, 1))
    board = Board(MapLayout(rows, walls, [(create_random_segment(generator), False)], {}, windows))
    for _ in range(8):
        board.set_toggled_doors(generator.choice([(), (len(board.layout.doors) - 1,), (0,)]))
        x, y = generator.randrange(WIDTH), generator.randrange(HEIGHT)
        ignores_fog = generator.random() < 0.3
        expected_squares = {
            square
            for square in range(WIDTH * HEIGHT)
            if has_line_of_sight(board, x, y, square % WIDTH, square // WIDTH, ignores_fog)
        }
        assert get_field_of_view(board, x, y, ignores_fog) == expected_squares


def test_opaque_neighbors_exclude_the_second_layer_of_a_wall():
    board = Board(MapLayout(["..##.", "..+#."], [], [], {}))
    assert set(list_opaque_neighbors(board, get_field_of_view(board, 0, 0))) == {2, 7}
