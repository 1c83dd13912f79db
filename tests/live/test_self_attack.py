"""An attack that names its own attacker is refused, unless the GM forces it."""

import pytest

import fracas
from fracas.rules import list_built_in_game_ids


@pytest.mark.parametrize("rules", list_built_in_game_ids())
def test_attack_on_attacker_requires_force(rules):
    fields = "hp: 50, attacks: {name: Club, damage: 1d4}"
    text = f"rules: {rules}\nheroes: {{name: Ayla, {fields}}}\nmonsters: {{name: Orc, {fields}}}"
    table = fracas.start(fracas.loads(text), seed=1)
    actor = table.show().acting[0]
    with pytest.raises(fracas.AgainstTheRules, match=f"{actor} cannot attack itself"):
        table.do(f"attack {actor}")
    table.do(f"force attack {actor}")
