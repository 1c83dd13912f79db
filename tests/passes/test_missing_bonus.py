"""An attack roll with no `bonus` is a missing field."""

import pytest

import fracas


@pytest.mark.parametrize(
    ("fields", "is_reported"),
    [
        ("attacks: {name: Longsword}", True),
        ("attacks: [{name: Club, bonus: 3}, {name: Dagger}]", True),
        ("abilities: {name: Ray, damage: 1d8, attack_roll: true}", True),
        ("attacks: {name: Longsword, bonus: 0}", False),
        ("attacks: {name: Breath, damage: 1d8, save: dex, dc: 12, half: true}", False),
        ("abilities: {name: Cure, heal: 1d8}", False),
    ],
)
def test_attack_roll_without_bonus_is_reported(fields, is_reported):
    encounter = fracas.loads(f"""rules: passes
heroes: {{name: Wren, hp: 20, ac: 15, str: 18, {fields}}}
monsters: {{name: Rat, hp: 20, ac: 12, attacks: {{name: Club, bonus: 3}}}}""")
    assert encounter.list_simulation_errors() == ["line 2: Wren needs 'bonus'"] * is_reported
