"""The log shows formulas as numbers and names, and omits hidden effects."""

import pytest

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: nimble
heroes:
  - name: Ada
    hp: 30
    str: 3
    pools: [{{name: focus, max: 6}}]
    abilities: [{abilities}]
monsters: {{name: Ogre, hp: 90}}
"""


def start_fight(abilities):
    return Scripted(ENCOUNTER.format(abilities=abilities), 20)


@pytest.mark.parametrize(
    ("fields", "dice", "expected_text"),
    [
        ("damage: 1d8 + focus", (2,), "; +6 focus)"),
        ("damage: 1d8 + STR*focus", (2,), "+18 from 3 × 6 focus"),
        ("damage: 1d8 + 2*(focus - 1)", (2,), "+10 from 2 × (6 focus - 1)"),
        ("damage: 1d8 + 2*spent, spend: {focus: 3}", (2,), "+6 from 2 × 3 spent"),
        ("damage: 1d8 + target hp/10", (2,), "; +9 Jab)"),
        ("damage: 1d8, extra_damage: {damage: 5, type: fire}", (2,), "+5 fire"),
        ("target: enemy, heal: 1d(focus) + STR", (4,), "(Jab d6 [4], typed in; +3 modifier;"),
    ],
)
def test_log_shows_current_values(fields, dice, expected_text):
    table = start_fight(f"{{name: Jab, {fields}}}")
    assert expected_text in table.do("use Jab on Ogre", *dice)


def test_hidden_effect_applies_but_is_neither_logged_nor_shown():
    table = start_fight(
        "{name: Study, target: enemy, effect: {name: studied, hidden: true}},"
        "{name: Jab, if_target: studied, damage: 1d8, cures: studied}"
    )
    assert "studied" not in table.do("use Study on Ogre")
    assert table["Ogre"].conditions == []
    assert "studied" not in table.do("use Jab on Ogre", 2)
    assert (table["Ogre"].hp, table.get_fighter("Ogre").effects) == (88, ())


@pytest.mark.parametrize(
    ("change", "dice", "expected_text"),
    [
        ("reroll: new", (1, 2, 5, 3), "for 8 (2d8 [1, 2]; changed to [5, 3])"),
        ("reroll: higher", (5, 3, 2, 2), "for 8 (2d8 [5, 3])"),
        ("set_die: 7", (1, 2), "for 9 (2d8 [1, 2]; changed to [7, 2])"),
    ],
)
def test_hit_line_shows_the_dice_after_a_trigger_changes_them(change, dice, expected_text):
    table = start_fight(
        f"{{name: Jab, damage: 2d8}}, {{name: Luck, when: attack roll, optional: false, {change}}}"
    )
    events = table.do("use Jab on Ogre", *dice).replace(", typed in", "")
    assert f"Ada hits Ogre with Jab {expected_text}" in events


@pytest.mark.parametrize(
    ("armor", "detail"), [("medium", "armor: dice only"), ("heavy", "heavy armor: half the dice")]
)
def test_armor_is_logged_once_for_each_hit_with_several_damage_types(armor, detail):
    jab = "{name: Jab, damage: 1d8 + 2, type: piercing, extra_damage: {damage: 1d4, type: fire}}"
    encounter = ENCOUNTER.format(abilities=jab).replace("hp: 90", f"hp: 90, armor: {armor}")
    table = Scripted(encounter, 20)
    assert table.do("use Jab on Ogre", 4, 2).count(detail) == 1
    assert table.do("use Jab on Ogre", 4, 4, 2).count(detail) == 1


def test_saved_event_follows_the_logged_result_of_a_successful_save():
    table = start_fight(
        "{name: Hex, save: wil, dc: 10, condition: slowed},"
        "{name: Curse, when: save roll, who: enemy, if: die = 15, optional: false, set_die: 2},"
        "{name: Spite, when: saved, who: enemy, if: other is self, target: self, temp_hp: 3}"
    )
    assert "Spite" not in table.do("use Hex on Ogre", 15)
    events = table.do("force use Hex on Ogre", 19, 19)
    assert events.index("save is 19: success") < events.index("Spite")
