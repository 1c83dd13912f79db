"""Refusals and library features read as prose, not as the formulas behind them."""

import re

import pytest

import fracas
from fracas.encounters.library_expansion import create_expansion
from fracas.encounters.sheet_descriptions import (
    describe_choice_options,
    describe_library_features,
    describe_sheet_data,
)
from fracas.rules import find_game

NIMBLE = find_game("nimble")
CODE_PATTERN = re.compile(
    r"\dro\d|[-+]100 speed|-50 Armor|drops? at 0|and never|\b[Nn]o change\b|!\."
    r"|(makes a|regains HP|is Aloft)\.$"
    r"|makes a;|^[A-Z][a-z ]+ \+1\.$|Last (Die|Roll|Crit)|at least 1 (Insist|Afflict)|\bHp\b"
)


@pytest.mark.parametrize(
    ("fields", "expected_text"),
    [
        ("if: is prone and hp < 5", "only if Ayla is Prone and has less than 5 HP"),
        ("if: is prone and hp < 50", "only if Ayla is Prone"),
        ("if_target: prone and self hp < 50", "only if the target is Prone"),
        ("if: prone or bloodied", "only if Ayla is Prone or Bloodied"),
        ("if: not standing", "only if Ayla is not above 0 HP"),
        ("if_target: prone and hp <= 3", "only if the target is Prone and has at most 3 HP"),
        ("if: prone", "only while prone"),
    ],
)
def test_failed_test_is_refused_in_words(fields: str, expected_text: str) -> None:
    encounter = fracas.loads(
        "rules: nimble\nmonsters: {name: Orc, hp: 9}\n"
        f"heroes: {{name: Ayla, hp: 9, abilities: {{name: Stomp, damage: 1d6, {fields}}}}}"
    )
    with pytest.raises(fracas.AgainstTheRules) as error:
        fracas.start(encounter, seed=1).do("use Stomp on Orc")
    assert str(error.value).partition(";")[0].endswith(expected_text)


@pytest.mark.parametrize("class_id", NIMBLE.library.list_class_ids())
def test_level_20_features_of_each_subclass_read_as_prose(class_id: str) -> None:
    sheet = {"name": "Una", "class": class_id, "level": "20", "features": ["class"]}
    texts = describe_library_features(NIMBLE, sheet, True, describe_sheet_data(NIMBLE, sheet, True))
    slots = create_expansion(NIMBLE, sheet, is_hero=True).selection.slots
    subclass_index = next(i for i, slot in enumerate(slots) if slot.choice.name == "Subclass")
    lines = [*texts.values()]
    for text in describe_choice_options(NIMBLE, sheet, subclass_index).values():
        lines += text.splitlines()
    assert not [line for line in lines if CODE_PATTERN.search(line)]


def test_text_field_replaces_generated_text() -> None:
    abilities = [
        {"name": "Echo", "when": "hit", "damage": "2", "text": "Your hits echo."},
        {"name": "Helper", "when": "miss", "damage": "2", "text": "none"},
    ]
    creature = describe_sheet_data(NIMBLE, {"name": "Una", "abilities": abilities}, is_hero=True)
    assert [part.text for part in creature.abilities if part.is_shown()] == ["Your hits echo."]


@pytest.mark.parametrize(
    ("ability_name", "expected_text", "unexpected_text"),
    [
        ("Final Takedown", "a target that survives crits you", "Exposed"),
        ("Roll & Strike", "if you have no Thrill", "either"),
        ("Frost Shield", "when you are about to be hit", "When this ends"),
        ("Seething Storm", "At the end of your turn, up to 4 enemies", "Struck"),
        ("Sacrifice", "healing equal to your maximum HP", "Life Force"),
    ],
)
def test_description_omits_internal_state(
    ability_name: str, expected_text: str, unexpected_text: str
) -> None:
    sheet: dict[str, object] = {"name": "Una", "class": "hunter", "level": 18, "features": "class"}
    sheet["spells"] = ["Frost Shield", "Seething Storm", "Sacrifice"]
    parts = describe_sheet_data(NIMBLE, sheet, is_hero=True).abilities
    part = next(part for part in parts if part.name == ability_name)
    text = " ".join([part.text, *(option.text for option in part.options)])
    assert expected_text in text
    assert unexpected_text not in text
