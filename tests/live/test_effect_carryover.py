"""Effects with `adjust` or `ends_with`, in the next fight."""

import pytest

import fracas

ENCOUNTER = """
rules: dicemob
tactics: plain
heroes: {name: Ada, hp: 20, initiative: 1, attacks: {name: Axe, damage: 50}}
monsters: {name: Mummy, hp: 1, initiative: 9, attacks: {name: Touch, damage: 5, %s}}
"""
CURSE_FIELDS = "effect: [{name: rot, speed: -5, resist: fire}, {name: rot, adjust: no healing}]"


def start_next_fight(attack_fields, rest="none"):
    """Hit Ada with `attack_fields`, and start a second fight whose sheets have no effect."""
    table = fracas.start(fracas.loads(ENCOUNTER % attack_fields), seed=1)
    table.do("attack Ada")
    table.do("finish heroes")
    return fracas.start(fracas.loads(ENCOUNTER % ""), after=table, rest=rest)


def list_effect_names(table):
    hero = table.restore_fight(table.read_last_step()).fighters[0]
    return sorted({active_effect.effect.name for active_effect in hero.effects})


@pytest.mark.parametrize("rest", ["none", "long"])
def test_no_healing_lasts_until_it_is_cured(rest):
    table = start_next_fight(CURSE_FIELDS, rest)
    table.do("heal Ada 3")
    assert table.show()["Ada"].hp == 15
    table.do("cure Ada rot")
    table.do("heal Ada 3")
    assert table.show()["Ada"].hp == 18


def test_all_parts_of_an_effect_apply_after_two_carryovers():
    table = start_next_fight(CURSE_FIELDS)
    table.do("finish heroes")
    table = fracas.start(fracas.loads(ENCOUNTER % ""), after=table)
    table.do("damage Ada 4 fire")
    table.do("heal Ada 3")
    assert table.show()["Ada"].hp == 15 - 2


@pytest.mark.parametrize(
    "attack_fields",
    [
        "effect: [{name: venom}, {name: numb}], ends_with: venom",
        "effect: [{name: venom}, {name: numb, ends_with: venom}]",
    ],
)
def test_dependent_effect_ends_with_its_carried_parent(attack_fields):
    table = start_next_fight(attack_fields)
    assert list_effect_names(table) == ["numb", "venom"]
    table.do("cure Ada venom")
    assert list_effect_names(table) == []


@pytest.mark.parametrize(("rest", "expected_names"), [("none", ["a", "b", "c"]), ("short", [])])
def test_rest_that_ends_a_parent_ends_its_chain_of_dependents(rest, expected_names):
    dependents = "[{name: c, ends_with: b}, {name: b, ends_with: a}]"
    attack_fields = f"effect: {{name: a}}, until: 9 rounds, on_hit: {{effect: {dependents}}}"
    assert list_effect_names(start_next_fight(attack_fields, rest)) == expected_names


@pytest.mark.parametrize(
    "attack_fields",
    [
        "effect: [{name: wolf, group: form}, {name: swift, ends_with: form}]",
        "effect: {name: rot, adjust: {no healing: hp}}",
    ],
)
def test_effect_that_depends_on_the_fight_is_not_carried(attack_fields):
    assert list_effect_names(start_next_fight(attack_fields)) == []


def test_no_healing_applies_throughout_a_simulated_day():
    cursing_fight, plain_fight = (fracas.loads(ENCOUNTER % fields) for fields in (CURSE_FIELDS, ""))
    results = fracas.day([cursing_fight, "long", plain_fight, "long", plain_fight], days=2)
    assert [stage.entering.heroes[0].hp for stage in results.encounters] == [20, 15, 10]
