"""The Hunter's features, with scripted dice."""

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


def test_mark_adds_level_or_advantage():
    table = start_fight("hunter", 1)
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Shortbow", 3)
    assert table["Ogre"].hp == 94
    table.do("attack Ogre with Shortbow advantage", 4)
    assert table["Ogre"].hp == 88


def test_thrill_is_gained_from_a_melee_hit_and_a_kill():
    table = start_fight("hunter", 2)
    table.do("use Hunter's Mark on Rat")
    table.do("set Rat hp 1")
    table.do("attack Rat with Dagger", 2)
    assert get_pool_count(table, "thrill") == 2


def test_incendiary_shot_cannot_miss():
    table = start_fight("hunter", 2, "Incendiary Shot")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    table.do("attack Ogre with Shortbow incendiary shot", 1, 1, 3, 4)
    assert (table["Ogre"].hp, get_pool_count(table, "thrill")) == (100 - 6 - (1 + 2 + 2 + 7), 0)


def test_sharpshooter_doubles_damage():
    table = start_fight("hunter", 2, "Sharpshooter")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    advance_to_ada(table)
    table.do("attack Ogre with Shortbow sharpshooter", 3)
    assert table["Ogre"].hp == 94 - 14


def test_multishot_copies_damage():
    table = start_fight("hunter", 2, "Multishot")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    table.do("attack Ogre with Shortbow multishot", 3, 3)
    assert (table["Ogre"].hp, table["Rat"].hp) == (87, 3)


def test_addling_arrow_redirects_the_next_attack():
    table = start_fight("hunter", 2, "Addling Arrow", squares="A2 B2 E2")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    table.do("attack Ogre with Shortbow addling arrow", 3, 3, 3)
    advance_to_monsters(table)
    table.do("Ogre: move D2")
    decline_questions(table)
    table.do("force Ogre: attack Ada", 2)
    assert (table["Ada"].hp, table["Rat"].hp) == (40, 4)


def test_decoy_turns_a_hit_into_a_miss():
    table = start_fight("hunter", 2, "Decoy")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 11)
    table.do("Ada: defend")
    table.do("Ada: yes")
    assert table["Ada"].hp == 40


def test_snare_trap_moves_and_restrains():
    table = start_fight("hunter", 2, "Snare Trap", squares="A2 B2 E3")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    advance_to_monsters(table)
    table.do("end")
    table.do("Rat: move B3")
    table.do("Ada: yes")
    table.do("C3")
    assert (get_column(table, "Rat"), has_effect(table, "Rat", "restrained")) == ("C", True)


def test_roll_and_strike_moves_and_attacks():
    table = start_fight("hunter", 2, squares="A2 F2 L5")
    table.do("use Hunter's Mark on Ogre")
    table.do("use Roll & Strike")
    table.do("E2")
    table.do("Ada: no", 3)
    assert (table["Ogre"].hp, get_action_count(table)) == (93, 1)


def test_wild_instinct_assesses_for_free():
    table = start_fight("hunter", 2, "Wild Instinct")
    table.do("use Wild Instinct")
    table.do("Ada: perception")
    table.do("Ada: anticipate", 1, 10)
    assert (get_action_count(table), has_effect(table, "Ada", "anticipating")) == (3, True)


def test_final_takedown_crits_and_is_crit_back():
    table = start_fight("hunter", 5, "Wild Heart")
    table.do("attack Ogre with Dagger", 2)
    assert table["Ogre"].hp == 100 - (2 + 2 + 5)
    table.do("set Ogre hp 50")
    table.do("attack Ogre with Dagger final takedown", 2, 2, 3, 5, 1)
    decline_questions(table)
    assert (table["Ogre"].hp, table["Ada"].hp) == (50 - (2 + 3 + 2 + 10), 30)


def test_ambusher_marks_and_has_advantage():
    table = start_fight("hunter", 3, dice=[])
    table.do("Ada: Ogre", 20)
    table.do("attack Ogre with Shortbow", 1, 4)
    assert table["Ogre"].hp == 91


def test_companion_attacks_ignoring_armor():
    table = start_fight("hunter", 3, "Beastmaster", "Medium", armor="heavy")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    table.do("use Go for the Throat! on Ogre", 5)
    assert table["Ogre"].hp == 99 - 14


def test_alpha_protector_halves_the_first_attack():
    table = start_fight("hunter", 3, "Beastmaster", "Large")
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 8)
    decline_questions(table)
    table.do("end")
    table.do("Rat: attack Ada", 3)
    decline_questions(table)
    assert table["Ada"].hp == 40 - 6 - 3


def test_a_kill_with_a_charge_gains_no_charge():
    table = start_fight("hunter", 2, "Incendiary Shot")
    table.do("use Hunter's Mark on Rat")
    table.do("attack Rat with Dagger", 2)
    table.do("attack Rat with Shortbow incendiary shot", 2, 2, 3, 4)
    assert get_pool_count(table, "thrill") == 0


def test_heavy_shot_pushes_a_medium_creature():
    table = start_fight("hunter", 2, "Heavy Shot", squares="A2 B2 L5")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    table.do("attack Ogre with Shortbow heavy shot", 3, 3, 3)
    assert get_column(table, "Ogre") == "D"


def test_hail_of_arrows_slows_an_area():
    table = start_fight("hunter", 2, "Hail of Arrows", squares="A2 B2 L5")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    advance_to_ada(table)
    table.do("set Ogre speed 6")
    table.do("move A5")
    table.do("attack Ogre with Shortbow hail of arrows", 1)
    assert has_effect(table, "Ogre", "slowed")
    assert get_action_count(table) == 0


def test_pinning_shot_restrains():
    table = start_fight("hunter", 2, "Pinning Shot")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    advance_to_ada(table)
    table.do("attack Ogre with Shortbow pinning shot", 3)
    assert (has_effect(table, "Ogre", "restrained"), get_action_count(table)) == (True, 0)


def test_vital_shot_doubles_the_mark_without_armor():
    table = start_fight("hunter", 2, "Vital Shot")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    advance_to_ada(table)
    table.expect_refusal("attack Ogre with Shortbow vital shot")
    table.do("condition Ogre slowed")
    table.do("attack Ogre with Shortbow vital shot", 3)
    assert table["Ogre"].hp == 94 - (3 + 2 + 4)


def test_come_get_some_taunts():
    table = start_fight("hunter", 2, "Come Get Some!")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    table.do("attack Ogre with Dagger come get some!", 2, 2)
    assert has_effect(table, "Ogre", "taunted")


def test_grease_trap_makes_the_target_prone():
    table = start_fight("hunter", 2, "Grease Trap", squares="A2 B2 E3")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Dagger", 2)
    advance_to_monsters(table)
    table.do("end")
    table.do("Rat: move B3")
    table.do("Ada: yes")
    assert (
        has_effect(table, "Rat", "prone")
        and has_effect(table, "Rat", "smoldering")
        and has_effect(table, "Rat", "greased")
    )


def test_ferocious_adds_an_attack_to_a_crit():
    table = start_fight("hunter", 3, "Beastmaster", "Medium")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Shortbow", 6, 1)
    assert table["Ogre"].hp == 100 - (7 + 2 + 3) - 3


def test_medium_companion_attacks_on_defend():
    table = start_fight("hunter", 3, "Beastmaster", "Medium")
    advance_to_monsters(table)
    table.do("Ogre: attack Ada", 8)
    table.do("Ada: defend", 2)
    assert table["Ogre"].hp == 95


def test_small_companion_marks_for_free():
    table = start_fight("hunter", 2, "Beastmaster", "Small")
    table.do("use Keen Eyes")
    table.do("Ada: Ogre")
    assert (has_effect(table, "Ogre", "quarry"), get_action_count(table)) == (True, 3)


def test_pack_hunter_marks_a_second_creature():
    table = start_fight("hunter", 11, dice=[])
    table.do("Ada: Ogre", 20)
    assert has_effect(table, "Ogre", "quarry") and has_effect(table, "Rat", "second quarry")


def test_hail_of_arrows_adds_the_mark_damage_only_for_the_quarry():
    table = start_fight("hunter", 2, "Hail of Arrows", squares="A2 E2 E3")
    table.do("set Ada thrill 1")
    table.do("use Hunter's Mark on Ogre")
    table.do("attack Ogre with Shortbow hail of arrows", 3)
    assert (table["Ogre"].hp, table["Rat"].hp) == (100 - 5 - 2, 10 - 5)


def test_granted_attack_offers_advantage_instead_of_the_mark_damage():
    table = start_fight("hunter", 2)
    table.do("use Hunter's Mark on Ogre")
    table.do("use Roll & Strike")
    table.do("Ada: yes", 1, 3)
    assert table["Ogre"].hp == 100 - 5


def test_hiding_gives_the_quarry_no_advantage_against_the_hunter():
    table = start_fight("hunter", 1)
    table.do("use Hunter's Mark on Ogre")
    advance_to_monsters(table)
    table.do("force Ogre: hide", 20)
    assert "advantage: hiding" in table.do("force Ogre: attack Ada", 1)


def test_resolve_applies_to_an_opportunity_attack():
    table = start_fight("hunter", 5, "Beastmaster", squares="A1 B1 L5")
    advance_to_monsters(table)
    table.do("Ogre: move E1")
    table.do("Ada: attack")
    table.do("Ada: no", 3, 3)
    assert table["Ogre"].hp == 100 - 3 - 2 - 5


def test_no_escape_uses_up_the_opportunity_attack_of_the_round():
    table = start_fight("hunter", 9, "Beastmaster", has_ally=True, squares="A1 E1 B1 D1")
    advance_to_monsters(table)
    table.do("Ogre: move H1")
    table.do("Bo: attack")
    table.do("Ada: yes")
    table.do("Ada: Longbow", 1, 1, 1, 1, 1)
    table.do("Ogre: end")
    table.do("Rat: move B5")
    assert not table.open_questions


def test_ability_name_with_a_keyword_is_parsed_without_its_punctuation():
    table = start_fight("hunter", 2, "Beastmaster", "Small Companion")
    table.do("set Ada thrill 1")
    table.do("use Hunter's Mark on Ogre")
    table.do("use Go for the Throat on Ogre", 1)
    assert table["Ogre"].hp == 100 - 3
