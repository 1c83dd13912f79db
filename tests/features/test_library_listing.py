"""`fracas rules` with `--class` and `--spells`."""

import re

import pytest
from click.testing import CliRunner

from fracas.cli.info import show_rules
from fracas.errors import BadInput


def invoke_rules(*arguments):
    return CliRunner().invoke(show_rules, arguments, catch_exceptions=False).output


def test_class_listing_has_the_level_features_and_choices():
    output = invoke_rules("nimble", "--class", "berserker", "--level", "4", "--pick", "red mist")
    assert "Blood Frenzy" in output
    assert "Unstoppable Brutality" not in output
    assert re.search(r"Savage Arsenal +[\w !]+\(default\)", output)
    assert re.search(r"One with the Ancients +non-combat", output)


def test_spell_listing_has_schools_and_tiers():
    assert re.search(r"fire +4 +Pyroclasm", invoke_rules("nimble", "--spells"))


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (("nimble", "--class", "berzerker"), "did you mean 'berserker'"),
        (("nimble", "--class", "mage", "--level", "0"), "level: 0 is out of range"),
        (("nimble", "--level", "3"), "require --class"),
        (("dicemob", "--spells"), "dicemob has no library"),
    ],
)
def test_invalid_listing_options_are_refused(arguments, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        invoke_rules(*arguments)
