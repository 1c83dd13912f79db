"""`set max hp` keeps the damage taken."""

import pytest
from helpers import create_scripted_table

import fracas


@pytest.mark.parametrize(
    ("damage", "maximums", "expected_hp"),
    [
        (10, [30, 40], 30),
        (10, [30], 20),
        (10, [50], 40),
        (0, [50], 50),
        (30, [5], 1),
        (40, [90], 0),
    ],
)
def test_set_max_hp_keeps_damage(damage, maximums, expected_hp):
    heroes = ["name: Una, hp: 40", "name: Bo, hp: 9"]
    table = create_scripted_table("passes", heroes, ["name: Orc"], 3, 9, 1)
    table.do(f"damage Una {damage}")
    for max_hp in maximums:
        table.do(f"set Una max hp {max_hp}")
    assert (table["Una"].hp, table["Una"].max_hp) == (expected_hp, maximums[-1])


def test_hp_remains_tracked_when_wounds_reduce_max_hp_to_zero():
    hero = "{name: Ada, hp: 1, threshold: 1, attacks: []}"
    text = f"{{rules: flarefall, heroes: [{hero}], monsters: Orc}}"
    table = fracas.start(fracas.loads(text), seed=1)
    for _ in range(2):
        table.do("lose Ada 1")
    assert (table.show()["Ada"].health, table.show()["Ada"].max_hp) == ("dead", 0)
