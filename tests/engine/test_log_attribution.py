"""Each log line names its cause, and shows its own dice."""

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: dicemob
heroes:
  - name: Isa
    hp: 20
    mana: 4
    mana_regeneration: 1
    initiative: 20
    actions: {attack: 3}
    pools: {name: heat, max: 2}
    residuals: [{name: poison, damage: 1d4, rounds: 2}, {name: acid, damage: 2, rounds: 2}]
    attacks: {name: Staff, damage: 1d8}
    abilities:
      - {name: Smite, when: hit, spend: heat, damage: 1d6, optional: false}
      - name: Flames
        mana: 2
        range: 10
        area: {shape: sphere, radius: 2}
        zone: {until: 1 round, on_turn_start: {damage: 1d6}}
monsters:
  - {name: Ogre, hp: 40, initiative: 1, mana: 3, mana_regeneration: 1}
"""


def test_weapon_dice_stay_with_the_damage_when_a_trigger_adds_to_it():
    table = Scripted(ENCOUNTER, 1)
    assert table.do("attack Ogre", 5, 3).splitlines()[1:] == [
        "Isa's heat: 1",
        "Isa adds Smite (damage 1d6 [3], typed in)",
        "Ogre takes 8 damage (damage 1d8 [5], typed in; 32/40 HP)",
    ]


def test_zone_is_logged_as_a_zone_and_named_as_the_cause_of_its_damage():
    table = Scripted(ENCOUNTER, 1)
    assert "Isa creates the zone flames until round 2" in table.do("use Flames on Ogre")
    assert "Isa uses Flames on Ogre (damage 1d6 [4]" in table.do("end", 4)
    assert "Isa's zone flames ends" in table.do("end", 1)


def test_residuals_are_named_on_the_damage_line_and_not_on_the_mana_line():
    table = Scripted(ENCOUNTER, 1)
    table.do("set Isa mana 1")
    table.do("end")
    lines = table.do("end", 3).splitlines()
    assert "Isa regains 1 mana" in lines
    assert "Isa takes 5 damage (poison 1d4 [3], typed in; acid 2; 12/20 HP)" in lines


def test_players_do_not_see_the_mana_that_a_monster_regains():
    table = Scripted(ENCOUNTER, 1)
    table.do("set Ogre mana 1")
    table.do("end")
    assert "Ogre regains 1 mana" in table.do("end", 3)
    assert not any("mana" in str(event) for event in table.table.log("Isa"))
