"""Imported charms, corrosion, splitting, forms, throws and senses, played with scripted dice."""

import json

import pytest
from imported_eel import (
    EEL_FIRST,
    GRAPPLE_TEXT,
    HEROES,
    HEROES_FIRST,
    JAB_TEXT,
    import_eel,
    list_effect_names,
    start_fight,
)

import fracas
from fracas.engine.adjustments import get_effective_speed
from fracas.importers.validation import create_cache_key
from fracas.testing.scripted import Scripted

OPEN_MAP = "\n".join(["." * 8] * 4)
WALLED_MAP = "\n".join(["...#...."] * 4)
SPLIT_TEXT = (
    "When an eel that is Medium or larger is subjected to cold or slashing damage, it splits into "
    "two new eels if it has at least 6 hit points. Each new eel has hit points equal to half the "
    "original eel's, rounded down. New eels are one size smaller than the original eel."
)
FLING_TEXT = (
    "One Large or smaller object held or creature grappled by the eel is thrown up to 30 feet in a "
    "random direction and knocked prone. If a thrown target strikes a solid surface, the target "
    "takes 3 (1d6) bludgeoning damage for every 10 feet it was thrown. If the target is thrown at "
    "another creature, that creature must succeed on a DC 12 Dexterity saving throw or take the "
    "same damage and be knocked prone."
)


def get_position(table, name):
    return table.get_fighter(name).x, table.get_fighter(name).y


def test_a_dominated_creature_attacks_its_ally_and_saves_again_when_damaged():
    text = (
        "One humanoid the eel can see within 20 feet of it must succeed on a DC 12 Wisdom saving "
        "throw or be charmed until the eel dies. The charmed target is under the eel's control. "
        "Whenever the charmed target takes damage, the target can repeat the saving throw. On a "
        "success, the effect ends."
    )
    table = start_fight((5, 10, 15), {"Rule": text})
    table.do("use Rule on Ada", 2)
    table.do("end")
    table.do("end")
    table.do("Eel: yes")
    table.do("Eel: Attack an ally")
    for _ in range(4):
        table.do("Eel: Axe", 15, 2)
    assert (table["Bo"].hp, table.get_fighter("Ada").action_count) == (32, 0)
    table.do("damage Ada 1", 12)
    assert list_effect_names(table, "Ada") == set()


@pytest.mark.parametrize(("face", "expected_hp"), [(3, 40), (4, 37)])
def test_a_berserk_creature_attacks_the_nearest_creature_by_itself(face, expected_hp):
    text = (
        "Whenever the eel starts its turn with 30 hit points or fewer, roll a d4. On a 4, the eel "
        "goes berserk. On each of its turns while berserk, the eel attacks the nearest creature it "
        "can see. If no creature is near enough to move to and attack, the eel attacks an object. "
        "Once the eel goes berserk, it continues to do so until it is destroyed or regains all its "
        "hit points."
    )
    table = start_fight((15, 5, 10), traits={"Berserk": text})
    table.do("end", face, *[15, 3] * (face == 4))
    assert (table["Ada"].hp, table.get_fighter("Eel").action_count) == (expected_hp, face != 4)


def test_splitting_halves_hp_and_size_even_for_a_type_that_it_is_immune_to():
    fields = {"size": "Large", "damage_immunities": ["slashing"]}
    table = start_fight(EEL_FIRST, reactions={"Split": SPLIT_TEXT}, **fields)
    table.do("end")
    table.do("attack Eel with Torch", 15, 3)
    assert table["Eel"].hp == 27
    table.do("attack Eel with Axe", 15, 3)
    halves = [table.get_fighter(view.name) for view in table.view.combatants if "Eel" in view.name]
    assert [(half.hp, half.max_hp, half.size_in_squares) for half in halves] == [(13, 13, 1)] * 2


@pytest.mark.parametrize("size", ["Tiny", "Small", "Medium", "Huge", "Gargantuan"])
def test_a_splitting_creature_of_any_size_loads(size):
    start_fight(EEL_FIRST, reactions={"Split": SPLIT_TEXT}, size=size)


def test_corrosion_weakens_and_then_destroys_only_the_plain_metal_weapon_that_hit():
    text = (
        "Any nonmagical weapon made of metal that hits the eel corrodes. After dealing damage, the "
        "weapon takes a permanent and cumulative -1 penalty to damage rolls. If its penalty drops "
        "to -5, the weapon is destroyed. Nonmagical ammunition made of metal that hits the eel is "
        "destroyed after dealing damage."
    )
    table = start_fight(HEROES_FIRST, traits={"Brine": text})
    for _ in range(4):
        table.do("attack Eel with Axe", 15, 5)
    assert table["Eel"].hp == 30 - 5 - 4 - 3 - 2
    for _ in range(3):
        table.do("end")
    table.do("end", *HEROES_FIRST, 1)
    table.do("attack Eel with Axe", 15, 5)
    assert "destroyed" in table.expect_refusal("attack Eel with Axe")
    table.do("attack Eel with Torch", 15, 5)
    assert table["Eel"].hp == 10


def test_a_flung_creature_takes_damage_for_the_distance_and_can_strike_another():
    actions = {"Bite": GRAPPLE_TEXT, "Fling": FLING_TEXT}
    multiattack = {"Multiattack": "The eel makes one bite attack and uses Fling."}
    table = start_fight(EEL_FIRST, actions | multiattack, battle_map=OPEN_MAP)
    table.do("attack Ada with Bite", 15, 1)
    # The direction is east, where Bo stops her after 10 feet.
    table.do("use Fling on Ada", 3, 4, 2)
    assert (table["Ada"].hp, table["Bo"].hp, get_position(table, "Ada")) == (35, 36, (4, 1))
    assert list_effect_names(table, "Ada") == list_effect_names(table, "Bo") == {"prone"}


@pytest.mark.parametrize(("face", "expected_effects"), [(11, {"prone"}), (12, set())])
def test_a_contest_is_against_the_users_check(face, expected_effects):
    text = f"{JAB_TEXT}. It must succeed on a Strength contest against the eel or be knocked prone."
    table = start_fight(EEL_FIRST, {"Bite": text})
    table.do("attack Ada", 15, 1, 12, face)
    assert list_effect_names(table, "Ada") == expected_effects


def test_incorporeal_movement_crosses_a_wall_at_half_speed():
    text = (
        "The eel can move through other creatures and objects as if they were difficult terrain. "
        "It takes 2 (1d4) force damage if it ends its turn inside an object."
    )
    table = start_fight(EEL_FIRST, traits={"Drift": text}, battle_map=WALLED_MAP)
    table.do("use Drift")
    table.expect_refusal("H2")
    table.do("E2")
    assert get_position(table, "Eel") == (4, 1)
    table.expect_refusal("move E1")


def test_a_form_replaces_the_walking_and_flying_speeds():
    text = (
        "The eel can use its action to polymorph into a beast form that resembles a toad (speed 10 "
        "ft., swim 10 ft.) or a gull (5 ft., fly 50 ft.), or back into its true form."
    )
    speeds = []
    for form in ("Toad form", "Gull form"):
        table = start_fight(EEL_FIRST, traits={"Shift": text}, speed="30 ft., fly 20 ft.")
        table.do("use Shift")
        table.do(form)
        eel = table.get_fighter("Eel")
        speeds.append([get_effective_speed(eel, feet) for feet in (eel.speed, eel.get_fly_speed())])
    assert speeds == [[10, 0], [5, 50]]


def test_a_keen_sense_gives_advantage_against_hiding():
    text = "The eel has advantage on Wisdom (Perception) checks that rely on hearing or smell."
    table = start_fight(HEROES_FIRST, traits={"Keen Senses": text})
    table.do("hide", 10, 2, 15, 2)
    assert [observer.name for observer in table.get_fighter("Ada").hidden_from] == ["Crab"]


@pytest.mark.parametrize(("feet", "dice"), [(5, (15, 2)), (60, (2,))])
def test_an_eyeless_creature_cannot_see_an_attacker_beyond_its_blindsight(feet, dice):
    sheet = import_eel(senses=f"blindsight {feet} ft. (blind beyond this radius)").sheet
    archer = HEROES[1] | {"attacks": [{"name": "Bow", "bonus": 0, "range": 80, "damage": 1}]}
    encounter = {"rules": "passes", "map": OPEN_MAP, "heroes": [archer | {"at": "G1"}]}
    table = Scripted(json.dumps(encounter | {"monsters": [sheet | {"at": "A1"}]}), 15, 5)
    table.do("attack Eel", *dice)
    assert table["Eel"].hp == (29 if feet == 5 else 30)


@pytest.mark.parametrize(
    ("changes", "is_shared"),
    [
        ({"dc": 21, "damage": "12d8+3"}, True),
        ({"dc": 0}, False),
        ({"dc": 1200}, False),
        ({"damage": "1000d6"}, False),
        ({"damage": "1d6+STR"}, False),
    ],
)
def test_only_abilities_with_safe_numbers_share_a_validation(changes, is_shared):
    ability = {"name": "Jab", "dc": 12, "damage": "1d6"}
    assert (create_cache_key(ability) == create_cache_key(ability | changes)) == is_shared


@pytest.mark.parametrize(
    "fields",
    [
        {"save_or": "dex"},
        {"contested": True},
        {"save": "str", "dc": 9, "save_or": "dex", "save_as": "athletics"},
        {"fling_dc": 9},
        {"move": {"distance": 5, "ignores_walls": True}},
    ],
)
def test_a_field_that_would_be_ignored_is_refused(fields):
    hero = HEROES[1] | {"abilities": [{"name": "Shove", "damage": 1, **fields}]}
    with pytest.raises(fracas.BadInput, match=r"need|combined"):
        fracas.loads(json.dumps({"rules": "passes", "heroes": [hero], "monsters": "Orc"}))


def test_triggered_legendary_action_is_imported_as_note():
    text = "The eel adds 2 to its AC against one melee attack."
    sheet = import_eel(legendary={"Parry": text}).sheet
    fracas.Encounter({"rules": "passes", "heroes": HEROES, "monsters": [sheet]})
    parry = next(ability for ability in sheet["abilities"] if ability["name"] == "Parry")
    assert (parry["cost"], parry["note"]) == ("legendary action", text)
