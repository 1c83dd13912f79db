"""An attack that has no `damage` and no other outcome lacks a field that a simulation requires."""

import pytest

import fracas
from fracas.rules import list_built_in_game_ids


def is_damage_reported(rules, attacks):
    encounter = fracas.loads(f"""rules: {rules}
heroes: {{name: Wren, hp: 20, attacks: {attacks}}}
monsters: {{name: Rat, hp: 20}}""")
    return any("'damage'" in error for error in encounter.list_simulation_errors())


@pytest.mark.parametrize("rules", list_built_in_game_ids())
@pytest.mark.parametrize(
    ("attacks", "is_expected"),
    [
        ("{name: Zap}", True),
        ("[{name: Jab, damage: 1d6}, {name: Zap}]", True),
        ("{name: Zap, damage: 1d6}", False),
        ("{name: Zap, damage: 0}", False),
        ("{name: Zap, effect: {defense: -1}}", False),
        ("[{name: Jab, damage: 1d6}, {name: Zap, note: The GM decides.}]", False),
    ],
)
def test_attack_without_outcome_needs_damage(rules, attacks, is_expected):
    assert is_damage_reported(rules, attacks) == is_expected


@pytest.mark.parametrize("rules", ["nimble", "passes"])
def test_common_weapon_has_default_damage(rules):
    assert not is_damage_reported(rules, "{name: Longsword}")
