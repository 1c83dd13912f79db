"""The aura of a hidden or unseen creature does not reveal it."""

import pytest

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: flarefall
map: |
  ......#...
  ......#...
heroes: {name: Una, at: A1, speed: 3, vigor: 1, attacks: {name: Mace, damage: 1d6}}
monsters:
  - {name: Rat, at: B1, hp: 5}
  - name: Shade
    at: %s
    hidden: %s
    hp: 5
    abilities:
      - name: Dread
        when: always
        target: enemy
        targets: all
        range: 100
        ignores_obstacles: true
        effect: {within: 2, add: {damage: -1}}
"""


def get_player_log_text(table):
    return "\n".join(map(str, table.table.log("Una"))).lower()


@pytest.mark.parametrize(("square", "is_hidden"), [("A2", True), ("J1", True), ("J1", False)])
def test_players_learn_nothing_from_the_aura_of_a_secret_creature(square, is_hidden):
    table = Scripted(ENCOUNTER % (square, is_hidden))
    table.do("add hero Bo hp 4 at B2, speed 1")
    player_view = table.table.show("Una")
    assert table["Shade"].hidden == is_hidden
    assert "dread" not in get_player_log_text(table)
    assert [combatant.conditions for combatant in player_view.combatants] == [[], [], []]


def test_aura_of_a_hidden_creature_still_applies():
    table = Scripted(ENCOUNTER % ("A2", True))
    assert "with Mace for 3" in table.do("attack Rat", 4)


def test_aura_is_listed_only_within_its_range():
    table = Scripted(ENCOUNTER % ("F2", False))
    assert table["Una"].conditions == []
    table.do("place Shade A2")
    assert table["Una"].conditions == ["dread"]
