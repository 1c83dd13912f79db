"""Effects that need a condition and end with it, and holds that end with distance."""

import pytest

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: passes
map: {size: 12x2}
heroes:
  - {name: Ada, at: A1, hp: 30, ac: 10, immune: [%s]}
monsters:
  - name: Horror
    at: B1
    hp: 30
    ac: 10
    extra_attacks: 1
    attacks:
      - {name: Coil, bonus: 20, condition: [restrained, grappled], dc: 12, until: escape}
      - {name: Sting, bonus: 20, condition: [paralyzed, poisoned], ends_with: poisoned}
      - {name: Spit, bonus: 20, range: 30, condition: restrained, dc: 12, until: escape}
      - {name: Pin, bonus: 20, condition: restrained, dc: 12, until: escape}
    abilities:
      - {name: Vines, range: 30, condition: restrained, dc: 12, until: escape}
      - {name: Lasso, range: 15, condition: grappled, dc: 12}
      - name: Rot
        effect: [{adjust: no healing}, {damage_each_round: 1}]
"""


def start_fight(immunity=""):
    return Scripted(ENCOUNTER % immunity, 5, 15)


@pytest.mark.parametrize(("weapon", "condition"), [("Coil", "grappled"), ("Sting", "poisoned")])
class TestDependentCondition:
    def test_it_ends_when_its_parent_is_cured(self, weapon, condition):
        table = start_fight()
        table.do(f"attack Ada with {weapon}", 10)
        assert len(table["Ada"].conditions) == 2
        table.do(f"cure Ada {condition}")
        assert table["Ada"].conditions == []

    def test_it_does_not_apply_to_a_target_immune_to_its_parent(self, weapon, condition):
        table = start_fight(immunity=condition)
        table.do(f"attack Ada with {weapon}", 10)
        assert table["Ada"].conditions == []


def test_dependent_condition_outlasts_the_same_parent_from_another_source():
    table = start_fight()
    table.do("attack Ada with Sting", 10)
    table.do("condition Ada poisoned until end of turn")
    table.do("end")
    assert sorted(table["Ada"].conditions) == ["paralyzed", "poisoned"]


def test_curing_a_dependent_condition_keeps_its_parent():
    table = start_fight()
    table.do("attack Ada with Sting", 10)
    table.do("cure Ada paralyzed")
    assert table["Ada"].conditions == ["poisoned"]


def test_effects_that_share_a_name_are_listed_once():
    table = start_fight()
    table.do("use Rot on Ada")
    assert table["Ada"].conditions == ["rot"]


@pytest.mark.parametrize(
    ("command", "dice", "expected_conditions"),
    [
        ("attack Ada with Coil", (10,), []),
        ("attack Ada with Pin", (10,), []),
        ("attack Ada with Spit", (10,), ["restrained"]),
        ("use Vines on Ada", (), ["restrained"]),
    ],
)
def test_moving_out_of_reach_ends_only_a_physical_hold(command, dice, expected_conditions):
    table = start_fight()
    table.do(command, *dice)
    table.do("move F1")
    assert table["Ada"].conditions == expected_conditions


def test_grapple_made_at_range_holds_within_that_range():
    table = start_fight()
    table.do("use Lasso on Ada")
    table.do("move D1")
    assert table["Ada"].conditions == ["grappled"]
    table.do("move E1")
    assert table["Ada"].conditions == []
