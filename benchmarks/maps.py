"""Times single path, sight and area queries on a 200 by 200 map."""

import time
from random import Random
from statistics import median

from fixtures import generate_dungeon, generate_maze, list_open_squares

from fracas.grid import areas, paths, visibility
from fracas.grid.board import Board
from fracas.grid.layout import MapLayout

QUERY_COUNT = 200


def benchmark_queries(rows: list[str], title: str) -> None:
    side_length, random = len(rows), Random(2)
    open_door_rows = [row.replace("+", "/") for row in rows]
    board = Board(MapLayout(open_door_rows, walls=[], thin_doors=[], dc_by_square={}))
    board.clear_occupancy()
    free_squares = list_open_squares(rows)
    queries = {
        "a path": lambda x, y, target_x, target_y: paths.find_path(
            board,
            paths.MovementCosts(),
            y * side_length + x,
            paths.PathGoal(target_x, target_y, target_x, target_y),
        ),
        "sight": lambda x, y, target_x, target_y: visibility.has_line_of_sight(
            board, x, y, target_x, target_y
        ),
        "a sphere 24 squares across": lambda x, y, target_x, target_y: areas.list_burst_squares(
            board, "sphere", 24.0, x, y
        ),
        "a cone 20 squares long": lambda x, y, target_x, target_y: areas.list_directed_squares(
            board,
            "cone",
            20.0,
            x,
            y,
            size=1,
            target_x=target_x,
            target_y=target_y,
            is_euclidean=True,
        ),
    }
    pairs = [
        (*random.choice(free_squares), *random.choice(free_squares)) for _ in range(QUERY_COUNT - 1)
    ]
    pairs.append((*free_squares[0], *free_squares[-1]))
    for name, query in queries.items():
        durations = []
        for pair in pairs:
            start_time = time.perf_counter()
            query(*pair)
            durations.append((time.perf_counter() - start_time) * 1000)
        print(f"{title}, {name}: {median(durations):.3f} ms, at worst {max(durations):.2f} ms")


if __name__ == "__main__":
    benchmark_queries(generate_dungeon(200, seed=1), "200x200 rooms")
    benchmark_queries(generate_maze(200), "200x200 maze")
