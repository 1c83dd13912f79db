"""The Cheat's features, with scripted dice."""

from nimble.library.martial_scenarios import (
    advance_to_ada,
    advance_to_monsters,
    decline_questions,
    get_action_count,
    get_column,
    get_pool_count,
    has_effect,
    start_fight,
)


def test_sneak_attack_is_added_once_a_turn():
    table = start_fight("cheat", 1)
    table.do("attack Ogre with Dagger", 4, 5, 2)
    assert table["Ogre"].hp == 100 - (6 + 2 + 5)
    table.do("attack Ogre with Dagger", 4, 4, 1)
    assert table["Ogre"].hp == 87 - 7


def test_vicious_opportunist_makes_a_crit():
    table = start_fight("cheat", 1, has_ally=True, squares="A2 B2 L5 C2")
    table.do("attack Ogre with Dagger", 2)
    table.do("Ada: yes", 5, 1)
    assert table["Ogre"].hp == 100 - (5 + 2 + 5)


def test_initiative_is_at_least_ten():
    table = start_fight("cheat", 2, dice=[1])
    assert get_action_count(table) == 2


def test_a_check_can_become_ten_plus_int():
    table = start_fight("cheat", 2)
    table.do("assess lore on self", 1)
    table.do("Ada: yes")
    assert has_effect(table, "Ada", "anticipating")


def test_twist_the_blade_maximizes_a_die():
    table = start_fight("cheat", 5)
    table.do("attack Ogre with Dagger", 4, 1)
    table.do("Ada: yes", 1)
    assert (table["Ogre"].hp, get_action_count(table)) == (100 - (5 + 2 + 8), 1)


def test_a_sneak_attack_kill_gives_invisibility():
    table = start_fight("cheat", 3)
    table.do("attack Rat with Dagger", 4, 8, 1)
    assert has_effect(table, "Ada", "invisible")


def test_low_blow_incapacitates_and_taunts():
    table = start_fight("cheat", 3, "Scoundrel")
    table.do("attack Ogre with Dagger", 4, 1, 1)
    table.do("Ada: yes", 11)
    assert has_effect(table, "Ogre", "incapacitated") and has_effect(table, "Ogre", "taunted")
    assert get_action_count(table) == 0


def test_misdirection_halves_instead_of_armor():
    table = start_fight("cheat", 4, "Misdirection")
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 12, 8)
    table.do("Ada: defend")
    assert table["Ada"].hp == 28
    assert not has_effect(table, "Ada", "armor unused")


def test_feinting_attack_changes_the_second_miss():
    table = start_fight("cheat", 4, "Feinting Attack")
    table.do("attack Ogre with Dagger", 1)
    table.do("attack Ogre with Dagger", 1, 1, 3, 2)
    assert table["Ogre"].hp == 100 - (6 + 2 + 3)


def test_steal_tempo_follows_the_second_crit():
    table = start_fight("cheat", 4, "Steal Tempo")
    table.do("attack Ogre with Dagger", 4, 1, 1)
    table.do("attack Ogre with Dagger", 4, 4, 1)
    assert get_action_count(table) == 2
    advance_to_monsters(table)
    assert get_action_count(table, "Ogre") == 0


def test_sunder_armor_applies_to_melee_only():
    table = start_fight("cheat", 4, "Sunder Armor (Medium)", armor="medium", has_ally=True)
    table.do("attack Ogre with Dagger", 4, 1, 1)
    table.do("Ada: yes")
    table.do("attack Ogre with Sling", 2, 2)
    assert table["Ogre"].hp == 92 - 2
    table.do("set Ada actions 1")
    table.do("attack Ogre with Dagger", 2, 2, 2)
    decline_questions(table)
    assert table["Ogre"].hp == 90 - 4


def test_exploit_weakness_is_contested():
    table = start_fight("cheat", 4, "Exploit Weakness")
    table.do("use Exploit Weakness on Ogre", 12, 10)
    assert not has_effect(table, "Ogre", "exploited")
    table.do("use Exploit Weakness on Ogre", 12, 11)
    table.do("attack Ogre with Dagger", 2)
    assert "Ada" in table.open_questions


def test_teleport_attack_reaches_a_distracted_target():
    table = start_fight("cheat", 4, "How'd YOU get here?!", has_ally=True, squares="A2 F2 L5 G2")
    table.do("use How'd YOU get here?! on Ogre")
    table.do("E2", 2)
    table.do("Ada: yes", 1, 1)
    table.do("A2")
    assert (table["Ogre"].hp, get_column(table, "Ada"), get_action_count(table)) == (92, "A", 1)


def test_trickshot_ricochets_for_half():
    table = start_fight("cheat", 4, "Trickshot")
    table.do("attack Ogre with Thrown Dagger", 2)
    assert (table["Ogre"].hp, table["Rat"].hp) == (96, 8)


def test_creative_accounting_borrows_actions():
    table = start_fight("cheat", 4, "Creative Accounting")
    table.do("use Creative Accounting")
    table.do("Ada: 2")
    assert get_action_count(table) == 5
    advance_to_ada(table)
    assert get_action_count(table) == 1
    table.expect_refusal("use Creative Accounting")
    advance_to_ada(table)
    assert get_action_count(table) == 3


def test_quick_read_assesses_with_advantage():
    table = start_fight("cheat", 5)
    table.do("use Quick Read")
    table.do("Ada: lore")
    table.do("Ada: an opening on Ogre", 1, 15)
    assert has_effect(table, "Ada", "an opening")
    table.expect_refusal("use Quick Read")


def test_im_outta_here_gives_invisibility():
    table = start_fight("cheat", 4, "I'm Outta Here!", has_ally=True)
    advance_to_monsters(table)
    table.do("Ogre: attack Bo", 12, 1)
    assert has_effect(table, "Ada", "invisible")


def test_trickshot_returns_thrown_daggers_when_the_turn_ends():
    table = start_fight("cheat", 4, "Trickshot")
    table.do("attack Ogre with Thrown Dagger", 1)
    assert get_pool_count(table, "daggers") == 1
    table.do("end")
    assert get_pool_count(table, "daggers") == 2


def test_free_hide_requires_cover():
    table = start_fight("cheat", 2)
    table.expect_refusal("use Cheat!")
    table.do("condition Ada cover")
    table.do("use Cheat!", 20)
    assert has_effect(table, "Ada", "hiding")
