"""A field that cannot affect an action is refused, or is not in its form."""

import pytest
from helpers import create_scripted_table

import fracas
from fracas.live.commands.parser import get_game_verbs


@pytest.mark.parametrize("game_id", ["dicemob", "flarefall", "nimble", "passes"])
def test_advantage_is_refused_for_an_ability_without_an_attack_roll(game_id):
    encounter_yaml = f"""
    rules: {game_id}
    heroes: {{name: Ada, hp: 9, abilities: {{name: Rally, target: self, temp_hp: 2}}}}
    monsters: {{name: Imp, hp: 9}}
    """
    table = fracas.start(fracas.loads(encounter_yaml), seed=1)
    with pytest.raises(fracas.AgainstTheRules, match="no attack roll") as refusal:
        table.do("Ada: use Rally with advantage")
    assert refusal.value.field == "advantage"


def test_free_macchiato_check_logs_its_description():
    table = create_scripted_table("macchiato", ["name: Pell, hp: 9"], ["name: Imp, hp: 5, hd: 1"])
    assert "Imp tries to climb" in table.do("Imp: check dex to climb", 4)


def test_macchiato_forms_have_no_check_dc_field():
    verbs = get_game_verbs(fracas.load("sample:reading-room").game)
    listed_names = {
        parameter.name
        for keyword in ("check", "save", "spend")
        for parameter in verbs[keyword].parameters
        if parameter.is_listed
    }
    assert "stat" in listed_names and "dc" not in listed_names
