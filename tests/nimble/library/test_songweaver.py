"""The Songweaver's features, with scripted dice."""

from functools import partial

from nimble.library.support_scenarios import (
    advance_to,
    get_pool_count,
    list_effect_names,
    start_class_fight,
)

from fracas.lab.unplayed_rules import generate_unplayed_texts

start_fight = partial(start_class_fight, "songweaver")


def test_inspiration_keeps_the_better_face():
    table = start_fight(1)
    advance_to(table, "Bo")
    table.do("attack Ogre", 4)
    table.do("Ada: yes", 2)
    assert (table["Ogre"].hp, get_pool_count(table, "inspiration")) == (96, 5)


def test_inspiration_rerolls_a_failed_save_and_gives_temp_hp():
    table = start_fight(3, "Courage")
    advance_to(table, "Ogre")
    table.do("Ogre: use Venom on Bo", 2)
    table.do("Ada: yes", 15)
    assert (list_effect_names(table, "Bo"), table.get_fighter("Bo").temp_hp) == (set(), 3)


def test_heroic_ballad_adds_uses_and_damage():
    table = start_fight(4, "Heroic Ballad")
    advance_to(table, "Bo")
    table.do("attack Ogre", 1)
    table.do("Ada: yes", 4)
    assert (table["Ogre"].hp, get_pool_count(table, "inspiration")) == (93, 7)


def test_famous_inspiration_turns_a_second_miss_into_a_hit():
    table = start_fight(20, "Snark")
    advance_to(table, "Ogre")
    table.do("Ogre: use Venom on Bo", 2)
    table.do("Ada: yes", 3)
    assert not list_effect_names(table, "Bo")


def test_opportunistic_snark_doubles_vicious_mockery():
    table = start_fight(3, "Snark")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Bo", 1)
    table.do("Ada: yes", 3)
    assert (table["Ogre"].hp, table.get_fighter("Ada").actions) == (92, 2)


def test_fight_picker_makes_an_ally_the_taunter():
    table = start_fight(7, "Snark")
    table.do("cast Vicious Mockery on Ogre", 3)
    table.do("Ada: yes")
    assert [active.source.name for active in table.get_fighter("Ogre").effects] == ["Bo"]


def test_inspiring_anthem_gives_the_dying_one_hp_and_an_action():
    table = start_fight(4, "Inspiring Anthem")
    table.do("set Bo hp 0")
    table.do("use Inspiring Anthem")
    assert (table["Bo"].hp, table.get_fighter("Bo").actions) == (1, 2)


def test_beautiful_face_turns_the_attack_on_an_attacker_that_fails_by_five():
    table = start_fight(4, "Not My Beautiful Faaace!")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Ada", 9)
    table.do("Ada: defend")
    table.do("Ada: yes", 8)
    assert (table["Ada"].hp, table["Ogre"].hp) == (30, 91)


def test_rhapsody_leaves_only_a_villager_attack():
    table = start_fight(4, "Rhapsody of the Normal")
    table.do("cast Vicious Mockery on Ogre", 4, 2)
    table.do("Ada: yes")
    advance_to(table, "Ogre")
    assert "forbids" in table.expect_refusal("Ogre: attack Ada with Fist")
    table.do("Ogre: attack Ada with Villager Strike", 1)


def test_song_of_domination_immobilizes_the_enemies_that_fail():
    table = start_fight(4, "Song of Domination")
    table.do("use Song of Domination on Ogre, Ghoul", 2, 19)
    assert [list_effect_names(table, name) for name in ("Ogre", "Ghoul")] == [{"dominated"}, set()]


def test_chorus_of_champions_gives_actions_on_another_turn():
    table = start_fight(15, "Courage")
    advance_to(table, "Bo")
    table.do("Ada: use Chorus of Champions")
    assert [table.get_fighter(name).actions for name in ("Ada", "Bo")] == [4, 4]


def test_stompy_deals_level_plus_the_check_along_a_line_or_to_its_summoner():
    table = start_fight(5, "Stompy", squares="A1 A4 C1 F1")
    influence = table.get_fighter("Ada").modifiers["influence"]
    table.do("use Stompy on Ogre", 12)
    assert table["Ogre"].hp == table["Ghoul"].hp == 100 - (5 + 12 + influence)
    table = start_fight(5, "Stompy")
    table.do("use Stompy on Ogre", 12)
    assert (table["Ogre"].hp, table["Ghoul"].hp) == (100 - (5 + 12 + influence), 100)
    table = start_fight(5, "Stompy")
    table.do("use Stompy on Ogre", 1)
    assert (table["Ada"].hp, table["Ogre"].hp) == (30 - (5 + 1 + influence), 100)


def test_only_features_with_a_note_are_reported_as_unplayed():
    fighter = start_fight(5, "Courage", "Heroic Ballad", "Stompy").get_fighter("Ada")
    titles = {title for _, title, _ in generate_unplayed_texts(fighter)}
    assert titles & {"Stompy", "Inspiring Presence", "Heroic Ballad"} == {"Stompy"}
