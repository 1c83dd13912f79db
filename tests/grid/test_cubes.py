"""A cube with no range lies beside its user, in the aimed direction."""

from itertools import product

import pytest

import fracas
from fracas.grid.areas import list_adjacent_cube_squares
from fracas.grid.board import Board
from fracas.grid.layout import MapLayout
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.views.previews import build_preview

SIDE_LENGTH = 21
ORIGIN = 9
BOARD = Board(MapLayout(["." * SIDE_LENGTH] * SIDE_LENGTH, [], [], {}))


def list_cube_offsets(width, size, dx, dy):
    squares = list_adjacent_cube_squares(
        BOARD, float(width), ORIGIN, ORIGIN, size, ORIGIN + dx, ORIGIN + dy
    )
    return {(square % SIDE_LENGTH - ORIGIN, square // SIDE_LENGTH - ORIGIN) for square in squares}


@pytest.mark.parametrize(("width", "size"), list(product(range(1, 6), range(1, 4))))
def test_cube_touches_user_and_covers_aimed_square_within_reach(width, size):
    footprint = set(product(range(size), repeat=2))
    for aim in set(product(range(-width, size + width), repeat=2)) - footprint:
        offsets = list_cube_offsets(width, size, *aim)
        assert len(offsets) == width**2 and aim in offsets, aim
        assert not offsets & footprint, aim
        assert offsets & set(product(range(-1, size + 1), repeat=2)), aim


@pytest.mark.parametrize(
    ("aim", "columns", "rows"),
    [((2, 0), (1, 2, 3), (-1, 0, 1)), ((-7, -7), (-1, -2, -3), (-1, -2, -3))],
)
def test_cube_extends_in_aimed_direction(aim, columns, rows):
    assert list_cube_offsets(3, 1, *aim) == set(product(columns, rows))


def load_wave_encounter(game_id):
    """Return W at D4, amid four monsters. Only East and Far fit in one cube."""
    size, hero_fields, monster_fields = {
        "passes": (15, "ac: 10, initiative: 50, speed: 0", "ac: 10, speed: 0"),
        "nimble": (3, "speed: 0", "speed: 0"),
    }[game_id]
    wave = f"name: Wave, damage: 1, attack_roll: false, area: {{shape: cube, size: {size}}}"
    monsters = ", ".join(
        f"{{name: {name}, hp: 9, at: {square}, attacks: [], {monster_fields}}}"
        for name, square in {"West": "B4", "North": "D2", "East": "F4", "Far": "G5"}.items()
    )
    return fracas.loads(f"""
        rules: {game_id}
        map: {{size: 7x7}}
        heroes: {{name: W, hp: 9, at: D4, {hero_fields}, abilities: {{{wave}}},
                 attacks: {{name: Dagger, damage: 0}}}}
        monsters: [{monsters}]
    """)


def list_damaged_names(table):
    return [combatant.name for combatant in table.show().combatants if combatant.hp < 9]


@pytest.mark.parametrize("game_id", ["passes", "nimble"])
def test_bot_aims_cube_to_maximize_enemy_count(game_id):
    table = fracas.start(load_wave_encounter(game_id), seed=1)
    table.do("bot W")
    assert sorted(list_damaged_names(table)) == ["East", "Far"]


@pytest.mark.parametrize("game_id", ["passes", "nimble"])
@pytest.mark.parametrize(
    ("aim_text", "expected_names"), [("at F4", ["East", "Far"]), ("on West", ["West"])]
)
def test_cube_affects_previewed_squares_in_aimed_direction(game_id, aim_text, expected_names):
    table = fracas.start(load_wave_encounter(game_id), seed=1)
    command = f"W: use wave {aim_text}"
    scratch_fight = LiveFight(table.encounter, table.read_last_step().state)
    assert len(build_preview(scratch_fight, Participant(), command).area) == 9
    table.do(command)
    assert sorted(list_damaged_names(table)) == expected_names
