"""The library's spells in play. The expected numbers come from the SRD's text."""

import pytest

from fracas import loads
from fracas.encounters.encounter import Encounter
from fracas.encounters.sheet_descriptions import describe_sheet_data
from fracas.errors import BadInput
from fracas.rules import find_game
from fracas.testing.random_play import check_random_play
from fracas.testing.scripted import Scripted

GAME = find_game("passes")
ENCOUNTER = """
rules: passes
{map}
heroes:
  - {{name: Una, hp: 60, ac: 12, dex: 14, int: 18, level: {level}, spells: [{spells}] {una}}}
  - {{name: Bo, hp: 60, ac: 10 {bo}}}
monsters:
  - {{name: Orc, hp: {orc_hp}, ac: 10, dc: 13, level: 17, spells: [{orc_spells}] {orc},
     attacks: {{name: Axe, bonus: 0, damage: 1d12, type: slashing}}}}
  - {{name: Imp, hp: 10, ac: 10, tags: fiend {imp}}}
"""
INITIATIVE_DICE = (17, 5, 15, 3)


def format_encounter(spells, level, orc_hp, orc_spells, squares):
    placements = [f", at: {square}" for square in squares] or [""] * 4
    return ENCOUNTER.format(
        map="map: |\n" + f"  {'.' * 20}\n" * 3 if squares else "",
        spells=spells,
        level=level,
        orc_hp=orc_hp,
        orc_spells=orc_spells,
        **dict(zip(("una", "bo", "orc", "imp"), placements, strict=True)),
    )


def start_fight(spells, level=9, orc_hp=90, orc_spells="", squares=()):
    """Start a fight in the order Una, Orc, Bo, Imp. At level 9, Una has DC 16 and +8 to hit."""
    return Scripted(format_encounter(spells, level, orc_hp, orc_spells, squares), *INITIATIVE_DICE)


def list_effect_names(table, name):
    return {active_effect.effect.name for active_effect in table.get_fighter(name).effects}


def finish_round(table, turn_count):
    for _ in range(turn_count - 1):
        table.do("end")
    table.do("end", *INITIATIVE_DICE)


def build_caster(**sheet):
    hero = {"name": "Una", "hp": 9, "ac": 10, **sheet}
    return Encounter({"rules": "passes", "heroes": [hero], "monsters": [{"name": "Orc", "hp": 9}]})


def test_library_lists_every_srd_spell_with_a_status():
    spells = GAME.library.load_spells(1)
    assert len({spell.name for spell in spells}) == 319
    assert all(spell.abilities or spell.note or not spell.combat for spell in spells)


@pytest.mark.parametrize("school", GAME.library.list_schools())
def test_spells_load_at_every_slot_level_and_can_be_described(school):
    spells = [spell for spell in GAME.library.load_spells(1, [school]) if spell.abilities]
    sheet = {"level": 20, "dc": 15, "spells": [spell.name for spell in spells]}
    abilities = {
        ability.name: ability for ability in build_caster(**sheet).entries[0].template.abilities
    }
    for spell in (spell for spell in spells if spell.rank):
        ability = abilities[spell.name]
        levels = {variant.level for variant in (ability, *ability.variants.values())}
        assert levels == set(range(spell.rank, 10)), spell.name
    assert describe_sheet_data(GAME, sheet | {"name": "Una"}, is_hero=True)
    innate_names = [f"{spell.name} (1/day; level 9)" for spell in spells if 0 < spell.rank < 9]
    build_caster(dc=15, spells=innate_names)


@pytest.mark.parametrize(
    ("sheet", "expected_slots", "expected_dc"),
    [
        ({"level": 5, "int": 18}, (4, 3, 2), 15),
        ({"level": 20, "wis": 20}, (4, 3, 3, 3, 3, 2, 2, 1, 1), 19),
        ({"slots": [4, 3, 2], "cha": 16}, (4, 3, 2), 14),
        ({"slots": [0, 0, 2], "dc": 12}, (0, 0, 2), 12),
    ],
)
def test_caster_numbers_are_derived(sheet, expected_slots, expected_dc):
    caster = build_caster(spells=["fireball"], **sheet).entries[0].template
    assert (caster.max_slots, caster.abilities[0].dc) == (expected_slots, expected_dc)


@pytest.mark.parametrize(
    ("sheet", "expected_message"),
    [
        ({"level": 4, "dc": 13, "spells": ["Fireball"]}, "has slots up to level 2"),
        ({"dc": 13, "spells": ["Fireball"]}, "has no 'slots'"),
        ({"level": 5, "spells": ["Fireball"]}, "needs the caster's 'dc'"),
        ({"slots": [1], "spells": ["Sleep", "Sleep (1/day)"]}, "listed twice"),
        ({"spells": ["Firebal"]}, "did you mean 'Fireball'"),
        ({"dc": 13, "spells": ["Fireball (often)"]}, "unknown term 'often'"),
        ({"dc": 13, "spells": ["Fireball (1/day; level 2)"]}, "'level 2' needs"),
        ({"dc": 13, "spells": ["Fireball (1/day; precast)"]}, "not cast on oneself"),
        ({"abilities": {"name": "Zap", "innate": True}}, "'innate' needs a 'level'"),
        ({"abilities": {"name": "Zap", "retargets": True}}, "'retargets' needs"),
        ({"abilities": {"name": "Zap", "hp_budget": "1d8"}}, "'hp_budget' needs"),
    ],
)
def test_invalid_caster_is_rejected(sheet, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        build_caster(**sheet)


@pytest.mark.parametrize(("level", "die_count"), [(4, 1), (5, 2), (10, 2), (11, 3), (17, 4)])
def test_cantrip_scales_with_level(level, die_count):
    table = start_fight("Fire Bolt", level)
    table.do("cast Fire Bolt on Orc", 10, *[7] * die_count)
    assert table["Orc"].hp == 90 - 7 * die_count


def test_fireball_at_level_5_rolls_10d6_and_a_save_halves_it():
    table = start_fight("Fireball")
    table.do("cast Fireball on Orc, Bo at level 5", *[3] * 10, 15, 16)
    assert (table["Orc"].hp, table["Bo"].hp) == (60, 45)
    assert table.get_fighter("Una").slots == (4, 3, 3, 3, 0)


def test_innate_spell_has_its_stated_level_and_spends_no_slot():
    table = start_fight("Magic Missile (1/day, level 3)")
    table.do("cast Magic Missile on Orc", 1, 1, 2, 3, 4)
    assert (table["Orc"].hp, table.get_fighter("Una").slots) == (74, (4, 3, 3, 3, 1))
    finish_round(table, 4)
    assert "no uses left" in table.expect_refusal("cast Magic Missile on Orc")


def test_each_scorching_ray_deals_2d6():
    table = start_fight("Scorching Ray")
    table.do("cast Scorching Ray on Orc", 10, 1, 2)
    table.do("Una: Orc", 10, 3, 4)
    table.do("Una: Imp", 10, 2, 2)
    assert (table["Orc"].hp, table["Imp"].hp) == (80, 6)


def test_shield_turns_a_hit_into_a_miss():
    table = start_fight("Shield")
    table.do("end")
    table.do("attack Una", 16)
    table.do("Una: yes")
    assert (table["Una"].hp, table.get_fighter("Una").slots[0]) == (60, 3)


def test_shield_stops_magic_missile():
    table = start_fight("Shield", orc_spells="Magic Missile")
    table.do("end")
    table.do("cast Magic Missile on Una", 4, 4, 4)
    table.do("Una: yes")
    assert (table["Una"].hp, table.get_fighter("Una").slots[0]) == (60, 3)


@pytest.mark.parametrize(
    ("answer", "dice", "expected_hp"),
    [("yes", (11,), 60), ("yes", (10, *[1] * 8, 1), 52), ("at level 5", (), 60)],
)
def test_counterspell_needs_a_dc_15_check_against_a_level_5_spell(answer, dice, expected_hp):
    table = start_fight("Counterspell", orc_spells="Cone of Cold")
    table.do("end")
    table.do("cast Cone of Cold on Bo")
    table.do(f"Una: {answer}", *dice)
    assert (table["Bo"].hp, table.get_fighter("Orc").slots[4]) == (expected_hp, 1)


def test_hellish_rebuke_burns_the_attacker():
    table = start_fight("Hellish Rebuke")
    table.do("end")
    table.do("attack Una", 16, 5)
    table.do("Una: at level 2", 10, 10, 10, 15)
    assert table["Orc"].hp == 60


@pytest.mark.parametrize(("last_die", "is_orc_asleep"), [(5, False), (6, True)])
def test_sleep_affects_the_weakest_first(last_die, is_orc_asleep):
    table = start_fight("Sleep", orc_hp=20)
    table.do("cast Sleep on Orc, Imp", 6, 6, 6, 6, last_die)
    assert "unconscious" in list_effect_names(table, "Imp")
    assert ("unconscious" in list_effect_names(table, "Orc")) == is_orc_asleep
    table.do("damage Imp 1")
    assert list_effect_names(table, "Imp") == {"prone"}


def test_hold_person_paralyzes_a_humanoid_until_it_saves():
    table = start_fight("Hold Person")
    table.expect_refusal("cast Hold Person on Imp")
    table.do("cast Hold Person on Orc", 15)
    assert list_effect_names(table, "Orc") == {"paralyzed"}
    table.do("end")
    table.do("end", 16)
    assert not list_effect_names(table, "Orc")


@pytest.mark.parametrize(("orc_hp", "expected_hp"), [(100, 0), (101, 101)])
def test_power_word_kill_kills_at_100_hp_or_less(orc_hp, expected_hp):
    table = start_fight("Power Word Kill", 17, orc_hp)
    table.do("cast Power Word Kill on Orc")
    assert table["Orc"].hp == expected_hp


@pytest.mark.parametrize(("die", "expected_names"), [(9, {"stoneskin"}), (10, set())])
def test_dispel_magic_needs_a_dc_14_check_against_a_level_4_spell(die, expected_names):
    table = start_fight("Dispel Magic", orc_spells="Stoneskin (precast), Mage Armor (precast)")
    assert table.get_fighter("Orc").slots[:4] == (3, 3, 3, 2)
    table.do("cast Dispel Magic on Orc", die)
    assert list_effect_names(table, "Orc") == expected_names


@pytest.mark.parametrize(
    ("dice", "expected_hp", "duplicate_count"),
    [((12, 6), 60, 2), ((11, 6), 60, 3), ((12, 5, 4), 56, 3)],
)
def test_mirror_image_diverts_an_attack_on_6_or_more(dice, expected_hp, duplicate_count):
    table = start_fight("Mirror Image")
    table.do("cast Mirror Image")
    table.do("end")
    table.do("attack Una", *dice)
    assert table["Una"].hp == expected_hp
    assert {pool.name: pool.count for pool in table["Una"].pools}["duplicates"] == duplicate_count


def test_banished_creature_returns_when_concentration_breaks():
    table = start_fight("Banishment, Healing Word, Spiritual Weapon")
    table.do("cast Banishment on Imp", 15)
    assert "banished" in table.expect_refusal("cast Spiritual Weapon on Imp")
    table.do("damage Una 2", 9)
    assert table.get_fighter("Imp").can_act()


def test_banishment_of_a_full_minute_removes_only_a_creature_of_another_plane():
    table = start_fight("Banishment")
    table.do("cast Banishment on Orc, Imp at level 5", 15, 15)
    for _ in range(10):
        finish_round(table, 4)
    assert table.get_fighter("Orc").can_act()
    assert not table.get_fighter("Imp").is_in_fight()


def test_sanctuary_makes_the_attacker_choose_another_target():
    table = start_fight("Sanctuary")
    table.do("cast Sanctuary on Una")
    table.do("end")
    table.do("attack Una", 15, 12, 7)
    assert (table["Una"].hp, table["Bo"].hp) == (60, 53)


def test_barkskin_raises_ac_to_16():
    table = start_fight("Barkskin")
    table.do("cast Barkskin on Bo")
    table.do("end")
    assert "misses" in table.do("attack Bo", 15)


def test_invisibility_ends_after_an_attack():
    table = start_fight("Invisibility, Spiritual Weapon")
    table.do("cast Invisibility on Una")
    table.do("cast Spiritual Weapon on Orc", 1, 10, 5)
    assert table["Orc"].hp == 81
    assert "invisible" not in list_effect_names(table, "Una")


def test_acid_arrow_deals_2d4_more_after_the_targets_turn():
    table = start_fight("Acid Arrow")
    table.do("cast Acid Arrow on Orc", 10, 1, 2, 3, 4)
    table.do("end")
    table.do("end", 2, 3)
    assert table["Orc"].hp == 75


def test_acid_arrow_deals_half_on_a_miss():
    table = start_fight("Acid Arrow")
    table.do("cast Acid Arrow on Orc", 1, 1, 2, 4, 4)
    assert table["Orc"].hp == 85


def test_spirit_guardians_slow_and_damage_enemies_inside():
    table = start_fight("Spirit Guardians", squares=("A1", "A2", "C1", "T1"))
    table.do("cast Spirit Guardians")
    assert list_effect_names(table, "Orc") == {"slowed by spirits"}
    assert not list_effect_names(table, "Bo")
    table.do("end", 4, 4, 4, 15)
    table.do("move F1")
    assert (table["Orc"].hp, list_effect_names(table, "Orc")) == (78, set())


def test_fog_cloud_blocks_sight_through_it():
    table = start_fight("Fog Cloud", orc_spells="Hold Person", squares=("A1", "A2", "L1", "T1"))
    table.do("cast Fog Cloud at F1")
    table.do("end")
    assert "visible" in table.expect_refusal("cast Hold Person on Una")


def test_silence_prevents_casting_inside():
    table = start_fight("Silence", orc_spells="Fire Bolt", squares=("A1", "A2", "L1", "T1"))
    table.do("cast Silence at L1")
    table.do("end")
    assert "speech" in table.expect_refusal("cast Fire Bolt on Una")


def test_command_costs_the_target_its_turn():
    table = start_fight("Command")
    table.do("cast Command on Orc", 15)
    table.do("Una: Grovel")
    table.do("end")
    table.expect_refusal("attack Una")
    assert "prone" in list_effect_names(table, "Orc")


def test_death_ward_leaves_1_hp():
    table = start_fight("Death Ward")
    table.do("cast Death Ward on Bo")
    table.do("damage Bo 70")
    assert (table["Bo"].hp, list_effect_names(table, "Bo")) == (1, set())


def test_plane_shift_needs_a_hit_and_a_failed_save():
    table = start_fight("Plane Shift", 13)
    table.do("cast Plane Shift on Orc banishing", 10, 16)
    assert not table.get_fighter("Orc").is_in_fight()


def test_dominated_creature_attacks_its_ally():
    table = start_fight("Dominate Person")
    table.do("cast Dominate Person on Orc", 3, 15)
    table.do("end")
    table.do("attack Imp", 10, 6)
    assert table["Imp"].hp == 4


def test_faerie_fire_gives_advantage_against_an_invisible_creature():
    table = start_fight(
        "Faerie Fire, Spiritual Weapon", orc_spells="Greater Invisibility (precast)"
    )
    table.do("cast Faerie Fire on Orc", 15)
    table.do("cast Spiritual Weapon on Orc", 1, 10, 5, 20)
    assert table["Orc"].hp == 81


def test_haste_costs_a_turn_when_it_ends():
    table = start_fight("Haste")
    table.do("cast Haste on Bo")
    table.do("damage Una 2", 9)
    table.do("end")
    table.do("end")
    assert "no action left" in table.expect_refusal("dodge")


def test_zone_of_a_spell_does_not_harm_a_creature_that_is_immune_to_its_level():
    table = start_fight(
        "Moonbeam",
        orc_spells="Globe of Invulnerability (precast)",
        squares=("A1", "A2", "L1", "T1"),
    )
    table.do("cast Moonbeam at L1")
    table.do("end")
    assert table["Orc"].hp == 90


@pytest.mark.parametrize("squares", [(), ("A1", "A2", "C1", "F1")])
def test_random_play_with_spells_survives_saving_and_undo(squares, tmp_path):
    spells = "Silence, Darkness, Sleep, Mirror Image (precast), Banishment, Dispel Magic, Sanctuary"
    encounter = loads(format_encounter(spells, 9, 90, "Spirit Guardians, Counterspell", squares))
    assert check_random_play(encounter, 1, tmp_path / "random.fight", inputs=40)


def test_an_ally_eats_a_goodberry_for_1_hp():
    table = start_fight("Goodberry")
    table.do("damage Bo 5")
    table.do("cast Goodberry")
    table.do("end")
    table.do("end")
    table.do("use Eat a goodberry")
    assert table["Bo"].hp == 56
    assert {pool.name: pool.count for pool in table["Una"].pools}["goodberries"] == 9
