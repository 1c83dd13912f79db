"""Names match without their accents, and an unknown word gets a useful suggestion."""

import pytest
from helpers import create_scripted_table, get_validation_errors

from fracas.name_matching import find_matching_names


@pytest.mark.parametrize(
    ("query", "names", "expected"),
    [
        ("elodie", ["Élodie", "Eel"], ["Élodie"]),
        ("bjorn 2", ["Bjørn 1", "Bjørn 2"], ["Bjørn 2"]),
        ("zoe", ["Zoë", "Zoe"], ["Zoe"]),
        ("zoë", ["Zoë", "Zoe"], ["Zoë"]),
        ("zoe", ["Zoë", "Zoé"], ["Zoë", "Zoé"]),
        ("zoë", ["Zoé"], []),
    ],
)
def test_accents_are_ignored_only_if_no_name_matches(query, names, expected):
    assert find_matching_names(query, dict.fromkeys(names)) == expected


def test_command_accepts_actor_and_target_without_accents():
    hero = "name: Élodie, hp: 9, attacks: {name: Épée, damage: 1d8}"
    table = create_scripted_table("nimble", [hero], ["name: Bête, hp: 20"], 15)
    table.do("Elodie: attack bete with epee", 5)
    assert table["Bête"].hp == 15


@pytest.mark.parametrize(("field", "expected"), [("hit points", "hp"), ("Armor Class", "ac")])
def test_unknown_field_suggests_its_abbreviation(field, expected):
    errors = get_validation_errors("passes", f"name: Bob, {field}: 12")
    assert f"did you mean '{expected}'?" in errors
