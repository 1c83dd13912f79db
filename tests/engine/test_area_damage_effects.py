"""A target's own effects change its share of a roll that several targets share."""

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: passes
heroes:
  - {name: Una, hp: 9, abilities: {name: Blast, targets: 2, damage: 1d8, attack_roll: false}}
monsters:
  - {name: Imp, hp: 20}
  - name: Golem
    hp: 20
    abilities: {name: Plating, when: always, target: self, effect: {add: {damage taken: -2}}}
"""


def test_damage_taken_modifier_applies_to_an_ability_with_several_targets():
    table = Scripted(ENCOUNTER, 15, 10, 5)
    table.do("use Blast on Imp, Golem", 6)
    assert (table["Imp"].hp, table["Golem"].hp) == (20 - 6, 20 - 4)
