"""The Stormshifter's features, with scripted dice."""

from functools import partial

from nimble.library.support_scenarios import (
    advance_to,
    get_pool_count,
    list_effect_names,
    start_class_fight,
)

start_fight = partial(start_class_fight, "stormshifter")


def start_swiftshift_fight(level, answer, *features, **options):
    table = start_fight(level, "Fang & Claw", *features, dice=(), **options)
    table.do(f"Ada: {answer}", 20, 20)
    return table


def test_fearsome_beast_replaces_weapons_and_its_temp_hp_end_with_it():
    table = start_fight(2)
    table.do("use Fearsome Beast")
    assert (table.get_fighter("Ada").temp_hp, get_pool_count(table, "beastshift")) == (4, 1)
    assert "forbids" in table.expect_refusal("attack Ogre with Cudgel")
    table.do("attack Ogre", 4)
    table.do("use End Beastshift")
    assert (table["Ogre"].hp, table.get_fighter("Ada").temp_hp) == (94, 0)


def test_fearsome_forces_a_reroll_when_defending():
    table = start_fight(2)
    table.do("use Fearsome Beast")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Ada", 11)
    table.do("Ada: defend")
    table.do("Ada: yes", 3)
    assert table.get_fighter("Ada").temp_hp == 4 - (3 - 2)


def test_casting_ends_a_form_except_for_a_creature_of_the_fey():
    for level, expected_names in ((2, set()), (3, {"harmless beast"})):
        table = start_fight(level)
        table.do("use Harmless Beast")
        table.do("cast Razor Wind on Ogre", 2)
        assert list_effect_names(table, "Ada") == expected_names


def test_thunderfang_grows_after_a_crit():
    table = start_fight(3)
    table.do("use Beast of the Pack")
    table.do("attack Ogre with Thunderfang", 4, 1)
    table.do("attack Ogre with Thunderfang", 2, 3, 4)
    assert table["Ogre"].hp == 100 - (5 + 3) - (2 + 3 + 4)


def test_supercharge_damages_its_user_on_a_miss():
    table = start_fight(3)
    table.do("use Beast of the Pack")
    table.do("attack Ogre with Thunderfang supercharge x2", 1, 5, 6)
    assert (table["Ada"].hp, table.get_fighter("Ada").mana) == (19, 12 - 2)


def test_beast_of_nightmares_stings_once_a_round_and_cannot_defend():
    table = start_fight(5, armor="heavy")
    table.do("use Beast of Nightmares")
    table.do("attack Ogre with Sting", 4, 1)
    assert table["Ogre"].hp == 100 - (5 + 4 * 5)
    table.expect_refusal("attack Ogre with Sting")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Ada", 5)
    assert "defend" not in table.open_questions.get("Ada", [])


def test_an_unseen_beast_of_nightmares_cannot_be_targeted():
    table = start_fight(5)
    table.do("condition Ada invisible")
    table.do("use Beast of Nightmares")
    advance_to(table, "Ogre")
    assert "singled out" in table.expect_refusal("Ogre: attack Ada")


def test_a_chimeric_boon_ends_with_its_form():
    table = start_fight(6, "Earthwalker", "Fleet Footed")
    table.do("use Beast of the Pack")
    table.do("Ada: Earthwalker")
    assert list_effect_names(table, "Ada") == {"beast of the pack", "earthwalker"}
    table.do("use End Beastshift")
    assert not list_effect_names(table, "Ada")


def test_swiftshift_is_free_and_gives_no_temp_hp():
    table = start_swiftshift_fight(3, "Beast of the Pack")
    table.do("use Fearsome Beast swift")
    ada = table.get_fighter("Ada")
    assert (ada.temp_hp, ada.actions, get_pool_count(table, "beastshift")) == (0, 3, 2)
    assert list_effect_names(table, "Ada") == {"fearsome beast"}


def test_windborne_protector_shifts_interposes_and_defends_for_one_action():
    table = start_swiftshift_fight(3, "no", squares="A1 K2 L2 N4")
    advance_to(table, "Ogre")
    table.do("Ogre: attack Bo", 11)
    for answer in ("yes", "yes", "no", "yes", "no"):
        table.do(f"Ada: {answer}")
    ada = table.get_fighter("Ada")
    assert (table["Bo"].hp, ada.hp, ada.actions, ada.mana) == (20, 30 - (11 - 2 - 5), 2, 10)


def test_stormborn_maximizes_a_wind_spell_for_a_charge():
    table = start_fight(13)
    table.do("cast Razor Wind maximized on Ogre")
    assert get_pool_count(table, "beastshift") == 4
    assert table["Ogre"].hp == 100 - (4 + 4)
