"""Spellcasting features of 5e stat blocks, imported into `passes` and played."""

import json

import fracas
from fracas.testing.scripted import Scripted

SLOT_CASTING = (
    "The seer is a 5th-level spellcaster. Its spellcasting ability is Intelligence (spell save DC "
    "14, +6 to hit with spell attacks). It has these spells prepared:\n"
    "Cantrips (at will): fire bolt, light\n"
    "1st level (2 slots): mage armor*, magic missile, glitter storm\n"
    "* The seer casts this on itself before combat."
)
ACTION_CASTING = (
    "The seer casts one of the following spells, using Intelligence as the spellcasting ability "
    "(spell save DC 14):\nAt Will: Scorching Ray\n"
    "2/Day Each: Fireball (level 4 version), Invisibility (self only)"
)


def import_seer(**sections):
    record = {"name": "Seer", "armor_class": 10, "hit_points": 40, "intelligence": 16}
    record |= {"size": "Medium", "type": "humanoid", "challenge_rating": 5, "dexterity": 10}
    for section, features in sections.items():
        record[section] = [{"name": name, "desc": text} for name, text in features.items()]
    [creature] = fracas.import_creatures(
        ("seer.json", json.dumps([record]).encode()), rules="passes"
    ).creatures
    return creature


def start_fight(creature):
    """Start a fight in which the seer acts first."""
    heroes = [{"name": "Una", "hp": 90, "ac": 10, "attacks": {"name": "Club", "bonus": 0}}]
    encounter = {"rules": "passes", "heroes": heroes, "monsters": [creature.sheet]}
    return Scripted(json.dumps(encounter), 5, 15)


def test_slots_precast_spells_and_unknown_spells_are_imported():
    seer = import_seer(special_abilities={"Spellcasting": SLOT_CASTING})
    assert seer.sheet["spells"] == ["Fire Bolt", "Light", "Mage Armor (precast)", "Magic Missile"]
    assert seer.combat_notes == ["Glitter Storm"]
    table = start_fight(seer)
    assert table.get_fighter("Seer").slots == (1,)
    table.do("cast Fire Bolt on Una", 4, 5, 6)
    table.do("end")
    assert table["Una"].hp == 79
    assert "misses" in table.do("attack Seer", 12)


def test_spellcasting_action_casts_at_the_stated_level():
    seer = import_seer(actions={"Spellcasting": ACTION_CASTING})
    assert seer.combat_notes == []
    assert "Invisibility (2/day; self only)" in seer.sheet["spells"]
    table = start_fight(seer)
    table.do("cast Fireball on Una", *[2] * 9, 13)
    assert table["Una"].hp == 72


def test_reaction_spells_share_their_daily_uses():
    text = "The seer casts Counterspell or Shield in response to its trigger, using Spellcasting."
    seer = import_seer(reactions={"Protective Magic (3/Day)": text})
    table = start_fight(seer)
    table.do("end")
    table.do("attack Seer", 14)
    assert "misses" in table.do("Seer: yes")
    assert {pool.name: pool.count for pool in table["Seer"].pools}["protective magic uses"] == 2


def test_legendary_action_casts_a_named_spell():
    seer = import_seer(
        actions={"Spellcasting": ACTION_CASTING},
        legendary_actions={"Rays": "The seer uses Spellcasting to cast Scorching Ray."},
    )
    table = start_fight(seer)
    table.do("end")
    table.do("end")
    table.do("Seer: yes", *[10, 1, 1] * 3, 5, 15)
    assert (table["Una"].hp, seer.combat_notes) == (84, [])


def test_legendary_action_that_casts_a_prepared_spell_spends_its_slot():
    text = "The seer casts a spell from its list of prepared spells, using a spell slot as normal."
    seer = import_seer(
        special_abilities={"Spellcasting": SLOT_CASTING}, legendary_actions={"Cast a Spell": text}
    )
    table = start_fight(seer)
    table.do("end")
    table.do("end")
    table.do("Seer: yes")
    table.do("Seer: Magic Missile", 1, 1, 1, 5, 15)
    assert (table["Una"].hp, table.get_fighter("Seer").slots) == (84, (0,))


def test_further_rule_in_a_casting_feature_stays_a_note():
    text = "The seer uses Spellcasting to cast Fog Cloud. It then moves up to its speed."
    assert import_seer(actions={"Vanish": text}).combat_notes == ["Vanish (action)"]


def test_spell_with_a_wizards_name_is_recognized():
    text = ACTION_CASTING.replace("Scorching Ray", "Orvane's Acid Arrow")
    assert import_seer(actions={"Spellcasting": text}).sheet["spells"][0] == "Acid Arrow (at will)"


def test_multiattack_that_names_a_spell_does_not_list_it_again():
    actions = {
        "Multiattack": "The seer makes two Staff attacks. It can replace one attack with a use of "
        "Spellcasting to cast Scorching Ray.",
        "Staff": "Melee Attack Roll: +4, reach 5 ft. Hit: 4 (1d6 + 1) Bludgeoning damage.",
        "Spellcasting": ACTION_CASTING,
    }
    assert len(import_seer(actions=actions).sheet["spells"]) == 3
