"""The Shepherd's features and Lifebinding Spirit, with scripted dice."""

from functools import partial

from nimble.library.support_scenarios import (
    advance_to,
    get_pool_count,
    list_effect_names,
    start_class_fight,
)

start_fight = partial(start_class_fight, "shepherd")


def test_searing_light_harms_only_undead_or_bloodied_and_soul_reaper_repeats_it():
    table = start_fight(3, "Malice", armor="heavy")
    table.expect_refusal("use Searing Light on Ogre")
    table.do("use Searing Light on Ghoul", 2, 3, 4)
    assert (table["Ghoul"].hp, table["Ogre"].hp) == (91, 91)
    assert get_pool_count(table, "searing light") == 2


def test_merciful_healing_doubles_healing_for_the_dying():
    table = start_fight(3, "Mercy")
    table.expect_refusal("use Healing Light on Bo")
    table.do("set Bo hp 0")
    table.do("use Healing Light on Bo", 2, 3, 4)
    assert table["Bo"].hp == 18


def test_spirit_ignores_armor_and_ends_with_its_last_healing_use():
    table = start_fight(2, armor="heavy")
    table.do("set Bo hp 3")
    table.do("cast Lifebinding Spirit")
    table.do("use Spirit Attack on Ogre", 5)
    table.do("use Spirit Heal on Bo", 2)
    assert (table["Ogre"].hp, table["Bo"].hp) == (92, 8)
    table.do("end")
    advance_to(table, "Ada")
    table.expect_refusal("use Spirit Attack on Ogre")


def test_empowered_companion_adds_a_die_size_and_a_use():
    table = start_fight(8, "Empowered Companion", "Light Bearer")
    table.do("cast Lifebinding Spirit at tier 4")
    assert (get_pool_count(table, "spirit"), get_pool_count(table, "spirit die")) == (5, 20)


def test_hasty_spirit_attacks_when_summoned_and_guides_the_next_attack():
    table = start_fight(5, "Mercy", "Hasty Companion", "Guiding Spirit", squares="A1 A4 I1 N4")
    table.do("cast Lifebinding Spirit at tier 2")
    table.do("Ada: Spirit Attack", 6)
    assert (table["Ogre"].hp, list_effect_names(table, "Ogre")) == (91, {"glowing"})


def test_assist_me_adds_the_spirit_to_the_first_melee_attack_only():
    table = start_fight(5, "Assist Me, My Friend!", "Light Bearer")
    table.do("cast Lifebinding Spirit")
    table.do("attack Ogre", 4, 5)
    table.do("attack Ogre", 4, 4)
    assert table["Ogre"].hp == 100 - (4 + 8) - 4


def test_vengeful_spirit_lasts_one_round_for_each_healing_use():
    table = start_fight(5, "Vengeful Spirit", "Light Bearer", squares="A1 A4 D1 E1")
    table.do("cast Lifebinding Spirit")
    table.do("use Vengeful Spirit")
    table.do("end", 4)
    advance_to(table, "Ada")
    table.do("end")
    assert (table["Ogre"].hp, table["Ghoul"].hp, get_pool_count(table, "spirit")) == (93, 100, 0)


def test_illuminate_soul_gives_advantage_against_its_target():
    table = start_fight(5, "Illuminate Soul", "Light Bearer")
    table.do("use Illuminate Soul on Ogre")
    table.do("attack Ogre", 1, 5)
    assert table["Ogre"].hp == 95


def test_merciful_spirit_acts_for_free_while_dying():
    table = start_fight(3, "Mercy")
    table.do("cast Lifebinding Spirit")
    table.do("set Ada hp 0")
    table.do("use Merciful Spirit")
    table.do("Ada: Spirit Heal")
    table.do("Ada: Ada", 2)
    assert (table["Ada"].hp, table.get_fighter("Ada").actions) == (10, 1)


def test_powerful_healer_gives_the_maximum_as_temp_hp():
    table = start_fight(11, "Mercy", "Light Bearer", "Guiding Spirit", "Illuminate Soul")
    table.do("cast Lifebinding Spirit")
    table.do("use Spirit Heal as temp hp on Bo")
    assert table.get_fighter("Bo").temp_hp == 6 + 3


def test_veilwalker_stays_at_one_hp_and_bloodies_an_enemy():
    table = start_fight(7, "Malice")
    advance_to(table, "Ogre")
    table.do("damage Ada 40")
    table.do("Ada: yes")
    table.do("Ada: Ogre", 2)
    assert (table["Ada"].hp, table["Ogre"].hp) == (1, 50)


def test_harbinger_of_decay_makes_the_spirit_necrotic():
    table = start_fight(5, "Malice", "Assist Me, My Friend!", "Light Bearer")
    table.do("cast Lifebinding Spirit")
    table.do("attack Ogre", 4)
    table.do("Ada: Necrotic Assist", 5)
    assert table["Ogre"].hp == 100 - 4 - 8
    abilities = {ability.name: ability for ability in table.get_fighter("Ada").list_abilities()}
    assert abilities["Spirit Attack"].variants["deathly"].damage_type == "necrotic"
