"""Clauses of the 2024 stat block wording, played with scripted dice."""

import pytest
from imported_eel import EEL_FIRST, HEROES_FIRST, import_eel, list_effect_names, start_fight

HIT_TEXT = "Melee Attack Roll: +0, reach 5 ft. Hit: 3 (1d6) Piercing damage"
GRAPPLE_TEXT = f"{HIT_TEXT}, and the target has the Grappled condition (escape DC 12)"
OPEN_MAP = {"size": "16x6"}


def format_save_text(failure_text, targets="one creature the eel can see within 30 feet"):
    return f"Dexterity Saving Throw: DC 12, {targets}. Failure: {failure_text}"


@pytest.mark.parametrize(("waypoint", "expected_hp"), [("K2", 40 - 3 - 4), ("G2", 40 - 3)])
def test_charge_needs_the_printed_distance(waypoint, expected_hp):
    text = (
        f"{HIT_TEXT}. If the target is a Large or smaller creature and the eel moved 20+ feet "
        "straight toward it immediately before the hit, the target takes an extra 3 (1d6) "
        "Piercing damage and has the Prone condition."
    )
    table = start_fight(EEL_FIRST, {"Ram": text}, battle_map=OPEN_MAP)
    table.do("place Bo F5")
    table.do(f"place Eel {waypoint}")
    table.do("place Ada E2")
    table.do("move F2")
    is_charge = expected_hp < 37
    table.do("attack Ada with Ram", 15, 3, *[4] * is_charge)
    assert (table["Ada"].hp, table["Ada"].conditions) == (expected_hp, ["prone"] * is_charge)


def test_hit_pushes_the_target():
    text = f"{HIT_TEXT}, and the eel pushes the target up to 10 feet straight away from itself."
    table = start_fight(EEL_FIRST, {"Shove": text}, battle_map=OPEN_MAP)
    table.do("attack Ada with Shove", 15, 3)
    assert table["Ada"].at == "E2"


def test_death_burst_reads_its_area():
    text = "The eel explodes when it dies. " + format_save_text(
        "3 (1d6) Fire damage. Success: Half damage.",
        targets="each creature in a 5-foot Emanation originating from the eel",
    )
    table = start_fight(HEROES_FIRST, traits={"Burst": text}, battle_map=OPEN_MAP)
    table.do("damage Eel 30", 6, 2)
    assert (table["Ada"].hp, table["Bo"].hp) == (34, 40)


def test_aura_of_its_choice_spares_allies():
    text = (
        "At the end of each of the eel's turns, each creature of the eel's choice in a 15-foot "
        "Emanation originating from the eel takes 3 (1d6) Fire damage unless the eel has the "
        "Incapacitated condition."
    )
    table = start_fight(EEL_FIRST, traits={"Heat": text}, battle_map=OPEN_MAP)
    table.do("end", 5)
    assert [table[name].hp for name in ("Ada", "Bo", "Crab")] == [35, 40, 9]


def test_swallow_replaces_the_grapple_and_digests():
    text = format_save_text(
        "The target is swallowed by the eel, and the Grappled condition ends. A swallowed creature "
        "has the Blinded and Restrained conditions, has Total Cover against attacks and other "
        "effects outside the eel, and takes 3 (1d6) Acid damage plus 2 (1d4) Fire damage at the "
        "start of each of the eel's turns. If the eel dies, any swallowed creature no longer has "
        "the Restrained condition and can escape from the corpse using 5 feet of movement, exiting "
        "Prone.",
        targets="one Large or smaller creature Grappled by the eel (it can have up to two "
        "creatures swallowed at a time)",
    )
    table = start_fight(EEL_FIRST, {"Bite": f"{GRAPPLE_TEXT}.", "Gulp": text})
    table.do("attack Ada", 15, 1)
    table.do("force use Gulp on Ada", 2)
    assert table["Ada"].conditions == ["swallowed", "blinded", "restrained", "held by gulp"]
    table.do("jump Crab")
    table.do("end", *EEL_FIRST, 1, 4, 3)
    assert table["Ada"].hp == 40 - 1 - 7
    assert "Ada gains prone" in table.do("damage Eel 30")
    assert "swallowed" not in table["Ada"].conditions


def test_grappled_target_cannot_be_targeted_by_the_named_attack():
    text = (
        f"{GRAPPLE_TEXT}. While Grappled, the target has the Restrained condition and can't be "
        "targeted by the eel's Tail."
    )
    table = start_fight(EEL_FIRST, {"Bite": text, "Tail": f"{HIT_TEXT}."})
    table.do("attack Ada", 15, 1)
    table.do("set Eel actions 1")
    assert "grappled" in table.expect_refusal("attack Ada with Tail").lower()
    table.do("attack Bo with Tail", 2)


def test_web_restrains_until_it_is_destroyed():
    text = format_save_text(
        "The target has the Restrained condition until the web is destroyed (AC 10; HP 5; "
        "Vulnerability to Fire damage; Immunity to Poison and Psychic damage)."
    )
    table = start_fight(EEL_FIRST, {"Web": text})
    table.do("use Web on Ada", 2)
    assert table["Ada"].conditions == ["restrained", "webbed"]
    table.do("damage Webbing 3 fire")
    assert table["Ada"].conditions == []


def test_weakening_breath_subtracts_from_damage():
    text = format_save_text(
        "The target has Disadvantage on Strength-based D20 Tests and subtracts 2 (1d4) from its "
        "damage rolls. It repeats the save at the end of each of its turns, ending the effect on "
        "itself on a success. After 1 minute, it succeeds automatically.",
        targets="each creature that isn't currently affected by this breath in a 15-foot Cone",
    )
    table = start_fight(EEL_FIRST, {"Sap": text})
    table.do("use Sap on Ada", 2)
    table.do("end")
    table.do("attack Eel", 15, 16, 10, 3)
    assert table["Eel"].hp == 30 - (10 - 3)


def test_reaction_swaps_places_with_an_ally_that_takes_the_attack():
    text = (
        "Trigger: A creature the eel can see makes an attack roll against it. Response: The eel "
        "chooses a Small or Medium ally within 5 feet of itself. The eel and that ally swap "
        "places, and the ally becomes the target of the attack instead."
    )
    table = start_fight(EEL_FIRST, reactions={"Duck": text}, battle_map=OPEN_MAP)
    table.do("place Crab A2")
    table.do("end")
    table.do("attack Eel")
    table.do("Eel: yes", 15, 4)
    assert [(table[name].at, table[name].hp) for name in ("Eel", "Crab")] == [("A2", 30), ("B2", 5)]


def test_aura_gives_allies_in_range_advantage():
    text = (
        "While in a 10-foot Emanation originating from the eel, the eel and its allies have "
        "Advantage on attack rolls and saving throws, provided the eel doesn't have the "
        "Incapacitated condition."
    )
    table = start_fight(EEL_FIRST, traits={"Command": text}, battle_map=OPEN_MAP)
    assert "hits Ada" in table.do("attack Ada", 2, 15, 1)
    table.do("place Crab A2")
    table.do("Crab: save dex dc 10", 2, 15)
    table.do("place Crab P6")
    table.do("Crab: save dex dc 10", 2)


def test_hit_grants_one_more_attack_on_the_same_target():
    text = f"{HIT_TEXT}, and the eel can make one Bite attack against it."
    table = start_fight(EEL_FIRST, {"Claws": text})
    table.do("attack Bo with Claws", 15, 2, 15, 3)
    assert table["Bo"].hp == 40 - 2 - 3


def test_fatal_attack_kills_at_0_hp():
    text = f"{HIT_TEXT}. The target dies if it is reduced to 0 Hit Points by this attack."
    table = start_fight(EEL_FIRST, {"Bite": text})
    table.do("set Ada hp 2")
    table.do("attack Ada", 15, 3)
    assert table["Ada"].conditions == ["dead"]


@pytest.mark.parametrize(
    ("failure_text", "expected_name"),
    [
        ("The target's Speed is halved until the end of its next turn.", "hex"),
        ("The target gains 1 Exhaustion level.", "exhaustion"),
    ],
)
def test_failed_save_applies_the_effect(failure_text, expected_name):
    table = start_fight(EEL_FIRST, {"Hex": format_save_text(failure_text)})
    table.do("use Hex on Ada", 2)
    assert list_effect_names(table, "Ada") == {expected_name}


def test_move_uses_the_speed_that_the_text_names():
    creature = import_eel({"Swoop": "The eel flies up to half its Fly Speed."})
    assert creature.sheet["abilities"][0]["move"] == {"distance": "fly speed / 2"}
