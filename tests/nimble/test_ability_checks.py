"""Validation of Nimble's `check` and `mounts` fields."""

import pytest

from fracas.encounters.encounter import Encounter
from fracas.errors import BadInput

STEP = {"if": "success", "flees": True}


@pytest.mark.parametrize(
    ("ability_fields", "message"),
    [
        ({"check_dc": 12, "do": STEP}, "'check_dc' needs a 'check'"),
        ({"check": "might"}, "'check' needs steps"),
        ({"check": "might", "save": "str", "do": STEP}, "cannot be combined"),
        ({"check": "mite", "do": STEP}, "unknown skill"),
        ({"mounts": True, "target": "self"}, "other than the user"),
    ],
)
def test_invalid_combinations_are_refused(ability_fields, message):
    hero = {"name": "Ada", "hp": 10, "abilities": [{"name": "Roar", **ability_fields}]}
    with pytest.raises(BadInput, match=message):
        Encounter({"rules": "nimble", "heroes": [hero], "monsters": [{"name": "Rat", "hp": 5}]})
