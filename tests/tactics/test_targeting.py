"""Monsters' targeting styles and the front line, checked by counting first attacks."""

from collections import Counter

import pytest

import fracas
from fracas.dice.roller import Roller
from fracas.engine.roster import reset_and_start_fight

SWORD = {"name": "Sword", "bonus": 0, "damage": "1d4"}
BOW = {"name": "Bow", "bonus": 0, "damage": "1d4", "range": 80}
SEED_COUNT = 300


def build_hero(name, attack=SWORD, **fields):
    return {"name": name, "hp": 50, "ac": 10, "initiative": -40, "attacks": attack} | fields


def create_fight(heroes, top_level_fields=(), **monster_fields):
    monster = {"name": "Ogre", "hp": 50, "ac": 10, "initiative": 19, "attacks": SWORD}
    data = {"rules": "passes", "heroes": heroes, "monsters": monster | monster_fields}
    encounter = fracas.Encounter(data | dict(top_level_fields))
    fight = encounter.create_fight()
    fight.answerer = encounter.create_bot_controller(fight)
    return fight


def list_first_targets(fight, prepare=lambda *fighters: None):
    """Return the name of the monster's first target for each seed, after `prepare` has run."""
    names, monster = [], fight.rules.fighters[-1]
    for seed in range(SEED_COUNT):
        fight.roller = Roller(seed)
        reset_and_start_fight(fight)
        prepare(*fight.fighters)
        fight.answerer.play_turn(fight)
        names.append(fight.fighters[monster.last_target_id].name)
    return names


def compute_share(name, fight, prepare=lambda *fighters: None):
    return Counter(list_first_targets(fight, prepare))[name] / SEED_COUNT


def test_default_targets_do_not_depend_on_hero_sheets():
    targets = list_first_targets(create_fight([build_hero("Ada"), build_hero("Bo")]))
    fragile_hero = build_hero("Bo", SWORD | {"damage": "6d6"}, hp=9, ac=5)
    assert targets == list_first_targets(create_fight([build_hero("Ada"), fragile_hero]))
    assert targets.count("Ada") / SEED_COUNT == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    ("attribute", "expected_share"), [("last_target_id", 4 / 5), ("last_attacker_id", 2 / 3)]
)
def test_default_targeting_favors_last_target_and_last_attacker(attribute, expected_share):
    fight = create_fight([build_hero("Ada"), build_hero("Bo")])
    share = compute_share("Bo", fight, lambda ada, bo, ogre: setattr(ogre, attribute, bo.id))
    assert share == pytest.approx(expected_share, abs=0.08)


def test_default_targeting_favors_nearer_enemy():
    heroes = [build_hero("Ada", at="D1"), build_hero("Bo", at="J1")]
    fight = create_fight(heroes, {"map": {"size": "12x2"}}, at="A1", attacks=BOW)
    assert compute_share("Ada", fight) == pytest.approx(0.9, abs=0.06)


@pytest.mark.parametrize(
    ("encounter_style", "sheet_style", "min_share", "max_share"),
    [
        ("gentle", None, 0.05, 0.25),
        ("natural", None, 0.4, 0.6),
        ("ruthless", None, 1, 1),
        ("gentle", "ruthless", 1, 1),
    ],
)
def test_style_sets_share_of_injured_target(encounter_style, sheet_style, min_share, max_share):
    heroes = [build_hero("Ada"), build_hero("Bo")]
    fight = create_fight(heroes, {"targeting": encounter_style}, targeting=sheet_style)
    share = compute_share("Bo", fight, lambda ada, bo, ogre: fight.set_hp(bo, 5))
    assert min_share <= share <= max_share


@pytest.mark.parametrize(
    ("hero_fields", "monster_fields", "min_share", "max_share"),
    [
        ({"attacks": BOW}, {}, 0.03, 0.15),
        ({"attacks": BOW, "line": "front"}, {}, 0.4, 0.6),
        ({"line": "back"}, {}, 0, 0),
        ({"line": "back", "hp": 2}, {"targeting": "ruthless"}, 0, 0),
        ({"line": "back"}, {"attacks": BOW}, 0.4, 0.6),
        ({"line": "back"}, {"goes_for": "Bo"}, 1, 1),
    ],
)
def test_front_line_shields_back_line_from_melee(hero_fields, monster_fields, min_share, max_share):
    fight = create_fight([build_hero("Ada"), build_hero("Bo", **hero_fields)], **monster_fields)
    assert min_share <= compute_share("Bo", fight) <= max_share


def test_incapacitated_front_line_shields_nobody():
    heroes = [build_hero("Ada", conditions="stunned"), build_hero("Bo", line="back")]
    assert compute_share("Bo", create_fight(heroes)) > 0.4


@pytest.mark.parametrize("monster_fields", [{}, {"goes_for": "random"}])
def test_target_selection_consumes_no_dice(monster_fields):
    def roll_after_first_turn(**fields):
        fight = create_fight([build_hero("Ada"), build_hero("Bo")], **fields)
        fight.roller = Roller(7)
        reset_and_start_fight(fight)
        fight.answerer.play_turn(fight)
        return fight.roller.roll_die(1_000_000)

    assert roll_after_first_turn(**monster_fields) == roll_after_first_turn(tactics="plain")


def test_unknown_targeting_style_is_rejected():
    with pytest.raises(fracas.BadInput, match="ruthless"):
        create_fight([build_hero("Ada")], {"targeting": "ruthles"})


@pytest.mark.parametrize("seed", range(8))
def test_paused_bot_turn_keeps_its_target_when_replayed(seed):
    text = """
        rules: nimble
        table: {reactions: {defend: ask, interpose: never}}
        heroes: {name: Ada, count: 4, hp: 20, armor: 2, attacks: {name: Axe, damage: 1d6}}
        monsters: {name: Ogre, hp: 90, attacks: {name: Fist, damage: 1d100+3}}
    """
    table = fracas.start(fracas.loads(text), seed=seed)
    while table.show().acting != ["Ogre"]:
        table.do("end")
    table.do("bot Ogre")
    (question,) = table.show().questions
    table.do(f"{question.who}: no")
    assert table.show()[question.who].hp < 20
