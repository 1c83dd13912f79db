"""A change of level, at the table and between two fights of a party."""

import pytest

import fracas
from fracas.testing.scripted import Scripted

ENCOUNTER = "{{rules: nimble, heroes: [{{name: Ada, {}}}], monsters: {{name: Orc, hp: 50}}}}"


def format_class_encounter(class_id, level):
    return ENCOUNTER.format(f"class: {class_id}, level: {level}, features: class")


def start_next_fight(table, encounter_text, rest="none"):
    table.do("finish")
    next_table = fracas.start(fracas.loads(encounter_text), after=table.table, rest=rest, seed=1)
    return next_table.restore_fight(next_table.read_last_step()).fighters[0]


@pytest.mark.parametrize("assignment", ["level 6", "class mage"])
def test_set_refuses_a_field_that_selects_library_features(assignment):
    table = Scripted(format_class_encounter("berserker", 5), 20)
    assert "on its sheet" in table.expect_refusal(f"set Ada {assignment}")
    table.do("set Ada str 5")


def test_set_level_is_refused_for_a_hero_with_only_library_spells():
    table = Scripted(ENCOUNTER.format("level: 4, spells: Flame Dart"), 20)
    assert "depend on its level" in table.expect_refusal("set Ada level 5")


def test_level_set_on_a_plain_sheet_does_not_override_a_later_library_sheet():
    table = Scripted(ENCOUNTER.format("level: 1, hp: 20"), 20)
    table.do("set Ada level 2")
    assert start_next_fight(table, format_class_encounter("berserker", 5)).max_hit_dice == 5


@pytest.mark.parametrize(
    ("new_level", "rest", "expected_losses"),
    [(5, "none", (4, 3, 2, 1)), (3, "none", (4, 3, 2, 1)), (5, "safe", (0, 0, 0, 0))],
)
def test_new_level_keeps_only_what_was_lost(new_level, rest, expected_losses):
    text = ENCOUNTER.format(
        "class: shepherd, level: LEVEL, features: class, pools: {name: grace, max: 5*LVL}"
    )
    table = Scripted(text.replace("LEVEL", "4"), 20)
    table.do("damage Ada 4")
    table.do(f"set Ada mana {table.get_fighter('Ada').max_mana - 3}")
    table.do("set Ada grace 18")
    table.do("set Ada hit dice 3")
    hero = start_next_fight(table, text.replace("LEVEL", str(new_level)), rest)
    assert (
        hero.max_hp - hero.hp,
        hero.max_mana - hero.mana,
        5 * new_level - hero.pool_counts[0],
        new_level - hero.hit_dice,
    ) == expected_losses


def test_new_level_adds_features_and_keeps_wounds():
    table = Scripted(format_class_encounter("zephyr", 1), 20)
    table.do("set Ada wounds 2")
    hero = start_next_fight(table, format_class_encounter("zephyr", 2))
    assert (hero.wounds, hero.pool_definitions[0].name, hero.pool_counts[0]) == (2, "bursts", 2)
