"""What the players' log omits about a monster's resources."""

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: macchiato
heroes: {name: Pell, hp: 20, str: 13, hd: 4, attacks: {name: Axe, damage: 1d8}}
monsters:
  - name: Golem
    hp: 30
    armor: d8
    abilities: {name: Steam, damage: 2, recharge: 5}
"""


def get_player_log_text(table):
    return "\n".join(map(str, table.table.log("Pell")))


def test_players_see_what_armor_soaks_but_not_the_armor_roll():
    table = Scripted(ENCOUNTER)
    table.do("end")
    assert "armor d8 [7]" in table.do("attack Golem", 5, 2, 7)
    assert "Golem takes no damage (armor soaks 2)" in get_player_log_text(table)


def test_players_do_not_see_whether_an_ability_of_a_monster_recharges():
    table = Scripted(ENCOUNTER)
    table.do("Golem: use Steam on Pell")
    assert "Steam recharges" in table.do("Pell: check str", 5, 6)
    assert "recharge" not in get_player_log_text(table)
