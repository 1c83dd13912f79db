"""A cone or a line catches any creature that it is aimed at, within its length."""

from itertools import product

import pytest

import fracas
from fracas.engine.occupancy import compute_distance
from fracas.engine.reach import compute_area_squares, find_reach_violation, list_area_targets


@pytest.mark.parametrize("target_size", ["medium", "huge"])
@pytest.mark.parametrize("user_size", ["medium", "large", "huge"])
@pytest.mark.parametrize("shape", ["cone", "line"])
# In `passes` the length is Euclidean, so the corners at distance 3 are beyond it.
@pytest.mark.parametrize(("rules", "length", "max_distance"), [("nimble", 3, 3), ("passes", 15, 2)])
def test_aimed_creature_is_in_area(rules, length, max_distance, shape, user_size, target_size):
    breath = (
        f"{{name: Breath, area: {{shape: {shape}, size: {length}}}, damage: 1, save: dex, dc: 10}}"
    )
    encounter = fracas.loads(
        f"rules: {rules}\nmap: {{size: 20x20}}\n"
        f"heroes: {{name: Ayla, hp: 9, size: {target_size}, at: A1}}\n"
        f"monsters: {{name: Drake, hp: 9, size: {user_size}, at: I9, abilities: {breath}}}"
    )
    table = fracas.start(encounter, seed=1)
    fight = table.restore_fight(table.read_last_step())
    target, user = fight.fighters
    ability = user.abilities[0]
    for target.x, target.y in product(range(17), repeat=2):
        if 1 <= compute_distance(user, user.x, user.y, target) <= max_distance:
            assert find_reach_violation(fight, user, ability, target) is None
            assert target in list_area_targets(fight, user, ability, (target,))


@pytest.mark.parametrize(("width", "expected_rows"), [(5, [4]), (10, [4, 5]), (15, [3, 4, 5])])
def test_line_covers_as_many_rows_as_its_width(width, expected_rows):
    area = f"{{shape: line, size: 30, width: {width}}}"
    encounter = fracas.loads(
        "rules: passes\nmap: {size: 10x10}\nheroes: {name: Ayla, hp: 9, at: E5}\nmonsters: "
        f"{{name: Drake, hp: 9, at: A5, abilities: {{name: Breath, area: {area}, damage: 1}}}}"
    )
    table = fracas.start(encounter, seed=1)
    fight = table.restore_fight(table.read_last_step())
    user = fight.fighters[1]
    squares = compute_area_squares(fight, user, user.x, user.y, user.abilities[0], 44)
    assert sorted(squares) == [row * 10 + column for row in expected_rows for column in range(1, 7)]
