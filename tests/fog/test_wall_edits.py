"""The GM changes thin walls, doors and windows during a fight."""

import pytest

import fracas

# A wall runs down the left of column E, with a door in row 1.
ENCOUNTER = """
rules: passes
map: {size: 8x4, walls: E1 E5, doors: E1 E2}
heroes: {name: Ayla, player: Sam, at: D3, hp: 30, ac: 15,
  attacks: {name: Bow, bonus: 5, damage: 1d4, range: 60}}
monsters: {name: Ogre, size: large, at: G3, hp: 9, ac: 9,
  attacks: {name: Club, bonus: 0, damage: 1}}
"""


@pytest.fixture
def table(tmp_path):
    table = fracas.start(fracas.loads(ENCOUNTER), tmp_path / "walls.fight", seed=1)
    table.do("jump Ayla")
    return table


def list_known_names(table):
    return [combatant.name for combatant in table.show("Sam").combatants]


def test_erased_wall_admits_sight_and_movement_until_undone(table):
    old_maps = table.map(), table.map("Sam")
    table.do("walls erase E3 E4")
    assert table.map().walls == [(4, 1, 4, 2), (4, 4, 4, 3)]
    assert list_known_names(table) == ["Ayla", "Ogre"]
    assert fracas.resume(table.save_file.path).map() == table.map()
    table.do("move E3", player="Sam")
    table.undo()
    table.undo()
    assert (table.map(), table.map("Sam")) == old_maps
    with pytest.raises(fracas.Refusal, match="cannot move"):
        table.do("Ayla: move E3")


def test_window_admits_sight_but_not_movement(table):
    table.do("walls window E3 E4")
    assert list_known_names(table) == ["Ayla", "Ogre"]
    with pytest.raises(fracas.Refusal, match="cannot move"):
        table.do("Ayla: move E3")


def test_doors_keep_their_state_when_another_is_added_or_replaced(table):
    table.do("walls door E3 E4")
    table.do("open E3", player="Sam")
    assert [door.is_open for door in table.map().doors] == [False, True]
    table.do("walls add E1 E2")
    for player in (None, "Sam"):
        assert [(door.ends, door.is_open) for door in table.map(player).doors] == [
            ((4, 2, 4, 3), True)
        ]


def test_erasing_across_a_wall_removes_all_of_it(table):
    table.do("walls erase 3.5,2.5 4.5,2.5")
    assert (table.map().walls, len(table.map().doors)) == ([], 1)


def test_edit_in_unexplored_ground_is_invisible_to_players(table):
    old_output = table.map("Sam"), table.log("Sam"), table.svg("Sam")
    table.do("walls door G1 G2")
    assert (table.map("Sam"), table.log("Sam"), table.svg("Sam")) == old_output


def test_simulation_uses_the_edited_map(table):
    table.do("walls add E1 E2")
    assert fracas.simulate(table, fights=20, seed=1, jobs=1).wins["heroes"] == 0
    table.do("walls erase E1 E5")
    assert fracas.simulate(table, fights=20, seed=1, jobs=1).wins["heroes"] > 0.9


@pytest.mark.parametrize(
    ("command", "player", "expected_message"),
    [
        ("walls add H3 H5", None, "would pass through Ogre"),
        ("walls add A1 Z1", None, "off the map"),
        ("walls add A1", None, "at least two points"),
        ("walls erase A1 B1", None, "no thin wall, door or window"),
        ("walls erase E3 E4", "Sam", "GM"),
    ],
)
def test_invalid_edit_is_refused(table, command, player, expected_message):
    old_map = table.map()
    with pytest.raises(fracas.Refusal, match=expected_message):
        table.do(command, player=player)
    assert table.map() == old_map
