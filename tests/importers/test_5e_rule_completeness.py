"""Each part of a rule is played, or else is reported as left out."""

import json

import pytest
from imported_eel import EEL_FIRST, JAB_TEXT, import_eel, list_effect_names, start_fight

import fracas

SPELLCASTING_TEXT = (
    "The eel casts one of the following spells, using Charisma as the spellcasting ability "
    "(spell save DC 13):"
)


def format_breath(width):
    return (
        f"The eel exhales acid in a 30-foot line that is {width} feet wide. Each creature in that "
        "line must succeed on a DC 12 Dexterity saving throw or take 3 (1d6) acid damage."
    )


@pytest.mark.parametrize(("width", "expected_width"), [(5, None), (10, 10)])
def test_line_wider_than_a_square_keeps_its_width(width, expected_width):
    creature = import_eel({"Spit (Recharge 6)": format_breath(width)})
    assert creature.combat_notes == []
    assert creature.sheet["abilities"][0]["area"].get("width") == expected_width
    assert creature.sheet["abilities"][0]["damage"] == "1d6"


@pytest.mark.parametrize(("name", "is_reported"), [("Spit", True), ("Spit (1/Day)", False)])
def test_breath_without_a_limit_is_reported(name, is_reported):
    remarks = import_eel({name: format_breath(5)}).remarks
    assert any("gives it no limit" in remark for remark in remarks) == is_reported


def test_ability_that_needs_sight_refuses_an_invisible_target():
    text = (
        "The eel targets one creature it can see within 30 feet of it. The target must succeed on "
        "a DC 12 Wisdom saving throw or be frightened for 1 minute."
    )
    table = start_fight(EEL_FIRST, {"Glare": text})
    table.do("condition Ada invisible")
    table.expect_refusal("use Glare on Ada")
    table.do("use Glare on Bo", 2)
    assert list_effect_names(table, "Bo") == {"frightened"}


def test_healing_touch_ends_a_curse():
    actions = {
        "Nip": f"{JAB_TEXT}. If the target is a creature, it must succeed on a DC 12 Constitution "
        "saving throw or be cursed with eel lycanthropy.",
        "Touch": "The eel touches another creature. The target magically regains 3 (1d6) hit "
        "points and is freed from any curse, disease, poison, blindness, or deafness.",
    }
    table = start_fight(EEL_FIRST, actions)
    table.do("attack Crab with Nip", 15, 3, 2)
    assert list_effect_names(table, "Crab") == {"cursed by nip"}
    table.do("set Eel actions 1")
    table.do("use Touch on Crab", 3)
    assert list_effect_names(table, "Crab") == set()


def test_darkvision_and_shed_light_are_imported():
    text = "The eel sheds bright light in a 10-foot radius and dim light for an additional 10 feet."
    creature = import_eel(traits={"Glow": text}, senses="darkvision 60 ft.")
    assert (creature.sheet["darkvision"], creature.sheet["light"], creature.notes) == (60, 10, [])


@pytest.mark.parametrize(
    ("replacement", "expected_routines"),
    [
        ("Spellcasting", ["Bite + Bite or spell"]),
        ("Spellcasting to cast Shatter (level 3 version)", ["Bite + Bite or Shatter"]),
        ("(A) Tail or (B) Spellcasting to cast Shatter", ["Bite + Bite or Tail or Shatter"]),
        ("(A) Tail or (B) Spellcasting", ["Bite + Bite or Tail or spell"]),
        ("Spellcasting to cast Shatter (level 5 version)", None),
        ("Spellcasting to cast Fireball", None),
    ],
)
def test_multiattack_replaces_an_attack_with_a_listed_spell(replacement, expected_routines):
    creature = import_eel(
        {
            "Multiattack": "The eel makes two Bite attacks. It can replace one attack with a use "
            f"of {replacement}.",
            "Tail": f"{JAB_TEXT}.",
            "Spellcasting": f"{SPELLCASTING_TEXT}\nAt will: Shatter (level 3 version)",
        }
    )
    routines = creature.sheet.get("multiattack")
    assert (routines and [" + ".join(sorted(routines[0].split(" + ")))]) == expected_routines
    assert creature.combat_notes == ([] if expected_routines else ["Multiattack"])


def test_spells_listed_only_as_data_are_imported():
    spells = [
        {"name": "Shatter", "level": 3, "usage": {"type": "at will"}},
        {"name": "Sleep", "level": 1, "usage": {"type": "per day", "times": 2}},
    ]
    feature = {"name": "Spellcasting", "desc": SPELLCASTING_TEXT}
    creature = import_eel(bonus_actions=[feature | {"spellcasting": {"spells": spells}}])
    assert creature.sheet["spells"] == [
        "Shatter (at will; bonus action; level 3)",
        "Sleep (2/day; bonus action)",
    ]


def test_foundry_automation_note_is_not_a_rule(fixture_directory):
    actor = json.loads((fixture_directory / "warden/foundry.json").read_bytes())
    expected_sheets = fracas.import_creatures(("a.json", json.dumps(actor).encode())).sheets
    for description in (
        item["system"]["description"] for item in actor["items"] if "description" in item["system"]
    ):
        description["value"] += (
            '<section id="secret-1" class="secret"><p><strong>Foundry Note</strong></p>'
            "<p>Switch its effect on by hand.</p></section>"
        )
    assert fracas.import_creatures(("a.json", json.dumps(actor).encode())).sheets == expected_sheets
