"""The library's weapons, with scripted dice."""

import pytest
from nimble.library.martial_scenarios import start_fight


@pytest.mark.parametrize(
    ("hero_class", "weapon", "weapon_count", "stat"),
    [("hunter", "Dagger", 1, 2), ("cheat", "Dagger", 2, 2), ("commander", "Hand Axe", 1, 3)],
)
def test_thrown_weapon_is_lost_for_the_fight(hero_class, weapon, weapon_count, stat):
    table = start_fight(hero_class, 1, squares="A1 E1 L5")
    for attack_index in range(weapon_count):
        table.do(f"attack Ogre with Thrown {weapon}", *[3] * (attack_index + 1))
    assert table["Ogre"].hp == 100 - weapon_count * (3 + stat)
    table.do("place Ada D1")
    table.expect_refusal(f"attack Ogre with {weapon}")
    table.expect_refusal(f"attack Ogre with Thrown {weapon}")


def test_greatsword_can_deal_piercing_damage():
    table = start_fight("commander", 6, "Greatsword", "Piercing", "Sweeping Strike", armor="medium")
    table.do("attack Ogre with Greatsword thrust", 2, 2, 2)
    assert table["Ogre"].hp == 100 - 6 - 3
