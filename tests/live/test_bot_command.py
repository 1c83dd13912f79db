"""Which creatures the `bot` command hands to the bots."""

import pytest

import fracas

ENCOUNTER_TEMPLATE = """
rules: passes
heroes: {{name: Una, level: 5, hp: 32, ac: 12, int: 18, initiative: 30, spells: [{spell}]}}
monsters: {{name: Orc, hp: 90, ac: 10, attacks: {{name: Axe, bonus: 2, damage: 1d6}}}}
"""


def start_fight(spell):
    return fracas.start(fracas.loads(ENCOUNTER_TEMPLATE.format(spell=spell)), seed=1)


def test_bot_plays_caster_without_weapon():
    events = start_fight("Fire Bolt").do("bot Una")
    assert any("Fire Bolt" in event.text for event in events)


@pytest.mark.parametrize("spell", ["Shield", "Cure Wounds"])
def test_bot_refuses_creature_without_harmful_action(spell):
    with pytest.raises(fracas.BadInput, match="a bot cannot play it"):
        start_fight(spell).do("bot Una")
