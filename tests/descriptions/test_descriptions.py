"""The English that is generated for abilities, formulas and creatures."""

import re
from dataclasses import replace

import pytest
import yaml
from helpers import REPOSITORY_ROOT

import fracas
from fracas.cli.render.stat_block import print_requested_stat_blocks
from fracas.descriptions import abilities, changes, costs, creatures, effects, positioning
from fracas.descriptions.phrasebook import Phrasebook
from fracas.descriptions.predicates import TEST_DESCRIBERS
from fracas.descriptions.quantities import NUMBER_DESCRIBERS
from fracas.encounters.sheet_descriptions import describe_choice_options, describe_sheet_data
from fracas.engine.formula import Formula
from fracas.live.live_fight import LiveFight
from fracas.live.views.stat_block import describe_live_fighter
from fracas.rules import find_game, list_built_in_game_ids
from fracas.sheets.ability_changes import OptionSheet
from fracas.sheets.ability_fields import SummoningSheet
from fracas.sheets.effect import EffectSheet
from fracas.sheets.movement import MoveSheet
from fracas.sheets.pool import PoolSheet
from fracas.sheets.zone import ZoneSheet

NIMBLE = find_game("nimble")
POOLS = "[{name: Fury, max: 3, die: d4}, {name: Seen, max: 1, refill: turn, hidden: true}]"
# Signs of a template that was not filled in, or of a model's value that was not put into words.
ARTIFACT_PATTERN = re.compile(
    r"[{}<>_\[\]]|\b(None|OLD|True|False)\b|  |\(\)|,,| [,.;]|while never"
)


def describe_ability(fields, game=NIMBLE, is_hero=True):
    stats = "level: 5, str: 3," if game is NIMBLE else ""
    text = f"{{name: Una, {stats} pools: {POOLS}, abilities: {{name: Knack, {fields}}}}}"
    [ability] = describe_sheet_data(game, yaml.load(text, yaml.CBaseLoader), is_hero).abilities
    return ability


@pytest.mark.parametrize(
    ("fields", "expected_text"),
    [
        (
            "cost: free, targets: all, effect: {add: {attack: 2}}, until: end of round",
            "Free action: all allies add 2 to attacks until the end of the round.",
        ),
        (
            "range: 8, damage: (LVL/2)d6+STR, type: fire, condition: prone",
            "1 action: ranged attack, range 8 spaces, 2d6+3 fire damage. "
            "On a hit, the target is Prone.",
        ),
        (
            "when: about to take damage, spend: {fury: any}, set_amount: amount - spent * STR",
            "When you would take damage, you may spend 1 or more Fury Dice to reduce the damage "
            "by 3 per Fury Die spent.",
        ),
        (
            "when: hit, if: using melee and not (target is undead or target size > large), "
            "damage: 1d6 + wounds, spend: seen",
            "Once per turn: when you hit with a melee attack, if the target is not undead and "
            "Large or smaller, you may deal 1d6 extra damage plus 1 per Wound you have.",
        ),
        (
            "when: always, effect: {if: count(enemy and adjacent) >= 2, add: {damage taken: -1}}",
            "You take 1 less damage while there are at least 2 adjacent enemies.",
        ),
        (
            "when: was hit, target: self, do: {temp_hp: fury total}",
            "When you are hit, you gain temporary HP equal to the total of your Fury Dice.",
        ),
        (
            "area: {shape: cone, size: 3}, save: dex, half: true, damage: 2d6, push: 1",
            "1 action: each creature in a 3-space cone makes a DC 13 DEX save. On a failure, the "
            "target takes 2d6 damage and is pushed 1 space. On a success, half damage.",
        ),
        (
            "modifies: melee and weapon, options: {name: Sweep, change: {damage: OLD - 2, "
            "targets: all}}",
            "An option for melee weapon attacks. Sweep: -2 damage; targets all enemies in reach.",
        ),
        (
            "when: hit, do: {target: enemy, around: target, reach: 2, if: target is prone, "
            "if_target: undead, damage: 1}",
            "When you hit, if the target is Prone, an undead enemy within 2 spaces of the target "
            "takes 1 damage.",
        ),
        (
            "summons: {name: Wolf, count: 1d3, hp: 9}",
            "1 action: you summon 1d3 Wolves. Wolf: 9 HP.",
        ),
        (
            "tier: 1, heal: (1 + UPCAST)d6",
            "1 action, tier 1 spell, 1 mana: an ally regains 1d6 HP. Upcast by 1 tier: 2d6 HP.",
        ),
        (
            "move: {distance: speed/2, away_from: enemy, provokes: false}",
            "1 action: you move up to half your speed away from an enemy without provoking.",
        ),
        (
            "target: self, effect: {attacks: {name: Gore, damage: 1d6}}, if: self is not knack",
            "1 action: you gain Gore. Gore: Melee attack, 1d6 damage.",
        ),
        (
            "when: save roll, if: failure and about str, optional: true, target: attacker, "
            "condition: prone",
            "When you fail a STR save, you may have the attacker become Prone.",
        ),
        (
            "when: about to take damage, if: hp > 0 and amount >= hp + temp hp, cancel: true",
            "When you would take damage, if it would drop you to 0 HP, you negate the damage.",
        ),
        (
            "when: hit, if: target armor = 2 and (target is prone or not on a map), damage: 2",
            "When you hit, if the target has heavy armor and is Prone, you deal 2 extra damage.",
        ),
        (
            "target: self, spend: fury, do: [{if: spent total = 1, heal: 1}, "
            "{if: spent total = 2, heal: 2}, {if: spent total = 3, heal: 3}, "
            "{name: Ward, if: spent total = 4, temp_hp: 4}]",
            "1 action, 1 Fury Die: the total of the dice spent decides what happens. "
            "1: You regain 1 HP. 2: You regain 2 HP. 3: You regain 3 HP. "
            "4 (Ward): You gain 4 temporary HP.",
        ),
    ],
)
def test_ability_text(fields, expected_text):
    assert describe_ability(fields).format_text() == expected_text


@pytest.mark.parametrize(
    ("game_id", "fields", "expected_text"),
    [
        (
            "passes",
            "cost: bonus action, bonus: 4, damage: 1d6, range: 20/60",
            "Bonus action: ranged attack, +4 to hit, range 20/60 feet, 1d6+4 damage.",
        ),
        ("flarefall", "ap: 2, teleport: 3", "2 AP: it teleports up to 3 m."),
        (
            "macchiato",
            "save: wis, condition: silenced",
            "Action: an enemy makes a WIS save. On a failure, the target is Silenced.",
        ),
        (
            "dicemob",
            "cost: 2 move, residual: {name: Mend, heal: 2, rounds: 3}",
            "2 move actions: an ally gains Mend (2 healing each round for 3 rounds).",
        ),
    ],
)
def test_each_game_supplies_its_own_words(game_id, fields, expected_text):
    assert describe_ability(fields, find_game(game_id), is_hero=False).text == expected_text


def test_field_without_a_phrase_is_shown_by_name():
    game = replace(NIMBLE, phrasebook=Phrasebook())
    text = describe_ability("damage: 1d6, vicious: true, times: 2", game).text
    assert text == "Melee attack, 1d6 damage. Times: 2. Vicious."


@pytest.mark.parametrize(
    ("test", "expected_text"),
    [
        ("tally = 0", "you have not Defended this round"),
        ("tally", "you have Defended this round"),
        ("tally >= 2", "you have Defended at least twice this round"),
    ],
)
def test_hidden_pool_is_described_by_the_event_that_it_counts(test, expected_text):
    sheet = {
        "name": "Una",
        "pools": {"name": "tally", "max": "9", "start": "0", "refill": "round", "hidden": "true"},
        "abilities": [
            {"name": "Knack", "when": "hit", "if": test, "damage": "2"},
            {"name": "Count", "when": "defend", "quiet": "true", "gain": {"tally": "1"}},
        ],
    }
    text = describe_sheet_data(NIMBLE, sheet, is_hero=True).abilities[0].text
    assert text == f"When you hit, if {expected_text}, you deal 2 extra damage."


@pytest.mark.parametrize(
    ("class_id", "name", "expected_text"),
    [
        (
            "shepherd",
            "Spirit",
            "Spirit Attack: 1 action: melee attack, reach 4 spaces, 1 Spirit Die + 2",
        ),
        ("mage", "Deny Fate", "When you miss with a spell, you trigger Demand Control."),
    ],
)
def test_hidden_pool_is_described_by_its_purpose(class_id, name, expected_text):
    sheet = {"name": "Una", "class": class_id, "level": "3", "features": ["class"]}
    parts = describe_sheet_data(NIMBLE, sheet, is_hero=True).abilities
    assert expected_text in next(part for part in parts if part.name == name).format_text()


def test_bookkeeping_is_not_shown():
    assert not describe_ability("when: hit, gain: {seen: 1}").is_shown()
    assert not describe_ability("when: miss, quiet: true, lose: {fury: all}").is_shown()
    assert describe_ability("when: miss, lose: {fury: all}").is_shown()


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
def test_every_field_and_formula_name_has_a_phrase(game_id):
    game = find_game(game_id)
    book, mechanics = game.phrasebook, game.mechanics
    assert set(game.attack_sheet.model_fields) == {
        *abilities.DESCRIBED_ABILITY_FIELDS,
        *book.ability_remarks,
        *book.described_ability_fields,
    }
    stats = {*game.hero_sheet.list_field_names(), *game.monster_sheet.list_field_names()}
    assert not stats - {*book.stat_labels, *book.omitted_stats, *creatures.OMITTED_STATS}
    property_names = {*book.pool_units, *book.property_nouns, *book.property_phrases}
    assert not set(mechanics.properties) - property_names
    assert not set(mechanics.variables) - {*book.variable_nouns, *book.variable_clauses}


@pytest.mark.parametrize(
    ("model", "described_fields"),
    [
        (EffectSheet, effects.DESCRIBED_EFFECT_FIELDS),
        (PoolSheet, costs.DESCRIBED_POOL_FIELDS),
        (OptionSheet, changes.DESCRIBED_OPTION_FIELDS),
        (MoveSheet, positioning.DESCRIBED_MOVE_FIELDS),
        (ZoneSheet, positioning.DESCRIBED_ZONE_FIELDS),
        (SummoningSheet, positioning.DESCRIBED_SUMMONING_FIELDS),
    ],
)
def test_every_field_of_a_nested_sheet_has_a_phrase(model, described_fields):
    assert set(model.model_fields) == described_fields


def test_every_formula_node_has_a_phrase():
    games = map(find_game, list_built_in_game_ids())
    named_nodes = {type(node) for game in games for node in game.mechanics.variables.values()}
    nodes = {cls for cls in Formula.__subclasses__() if cls.__module__.startswith("fracas.")}
    missing_nodes = nodes - {*NUMBER_DESCRIBERS, *TEST_DESCRIBERS, *named_nodes}
    assert missing_nodes == set()


def assert_no_artifacts(creature):
    parts = (*creature.pools, *creature.attacks, *creature.abilities)
    assert any(part.text for part in parts)
    assert not [part for part in parts if ARTIFACT_PATTERN.search(part.format_text())]


@pytest.mark.parametrize("class_id", NIMBLE.library.list_class_ids())
def test_class_text_has_no_artifacts(class_id):
    sheet = {"name": "Una", "class": class_id, "level": "20", "features": ["class"]}
    assert_no_artifacts(describe_sheet_data(NIMBLE, sheet, is_hero=True))


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
def test_menagerie_text_has_no_artifacts(game_id):
    encounter = fracas.load(REPOSITORY_ROOT / f"tests/data/{game_id}-menagerie.yaml")
    live_fight = LiveFight(encounter, fracas.start(encounter, seed=1).read_last_step().state)
    for fighter in live_fight.fight.fighters:
        if fighter.attacks:
            assert_no_artifacts(describe_live_fighter(live_fight, fighter))


def test_choice_options_are_described_with_the_heros_numbers():
    sheet = {"name": "Una", "class": "berserker", "level": "4", "dex": "3", "features": ["class"]}
    texts = describe_choice_options(NIMBLE, sheet, slot_index=1)
    assert texts["Mighty Endurance"] == "Max Wounds +4."
    assert "move up to 3 spaces" in texts["Swift Fury"]


def test_terminal_shows_a_stat_block_only_to_its_controller(capsys):
    text = (
        "{rules: nimble, heroes: {name: Una, player: Al, attacks: {name: Dagger}}, monsters: Rat}"
    )
    table = fracas.start(fracas.loads(text), seed=1)
    print_requested_stat_blocks(table, "Al", "Una")
    assert "Dagger. Melee attack, 1d4" in capsys.readouterr().out
    with pytest.raises(fracas.Refusal, match="does not run Rat"):
        print_requested_stat_blocks(table, "Al", "Rat")
