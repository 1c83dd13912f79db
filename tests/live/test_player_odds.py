"""A player's odds equal the GM's unless a secret bears on them, and never depend on a secret."""

from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest
import yaml
from helpers import create_scripted_table

import fracas
from fracas.commands.action import UNKEYED_IDS
from fracas.engine.fighter import STATUS_GONE
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.views import action_options
from fracas.live.views.action_menu import build_action_menu
from fracas.live.views.redaction import list_unseen_fighters
from fracas.live.views.stat_block import build_stat_block
from fracas.rules import list_built_in_game_ids
from fracas.testing.commands import generate_random_command

GM, PLAYER = Participant(), Participant("Sam")
# By game: the heroes' fields, the fields of every weapon, a saving throw, and a monster's secrets.
GAME_FIELDS = {
    "nimble": ({"armor": 2}, {}, "dex", {"armor": "heavy", "parry": True, "saves": {"dex": "+"}}),
    "passes": ({"ac": 12}, {"bonus": 3}, "dex", {"ac": 17, "dex": 18}),
    "flarefall": ({"speed": 3, "vigor": 2}, {}, "speed", {"speed": 5}),
    "dicemob": ({"defense": "1d6"}, {"to_hit": "2d4"}, "defense", {"defense": "1d12"}),
    "macchiato": ({"str": 13, "dex": 11, "shield": True}, {}, "", {"hd": 6, "armor": "d10"}),
}
# These would give a monster a secret, or change the sheets that a state refers to.
EXCLUDED_VERBS = {"set", "add", "health", "finish", "bot", "remove", "kill"}


def build_encounter(rules, has_map, has_secrets):
    hero_fields, weapon_fields, save, secret_fields = GAME_FIELDS[rules]
    attacks = [
        {"name": "Club", "damage": "1d4", "type": "fire", **weapon_fields},
        {"name": "Sling", "damage": "1d3", "range": 30, **weapon_fields},
    ]
    abilities = [{"name": "Finisher", "when": "hit", "if_target": "bloodied", "damage": 3}]
    abilities += [{"name": "Zap", "damage": "1d4", "range": 30, "save": save, "dc": 9}] * bool(save)
    hero = {"player": "Sam", "hp": 200, "attacks": attacks, "abilities": abilities, **hero_fields}
    monster = {"hp": 60, "attacks": attacks}
    monster |= (secret_fields | {"resist": "fire"}) if has_secrets else {}
    data = {
        "rules": rules,
        "table": {"missing_stats": "usual"},
        "heroes": [hero | {"name": "Ayla", "at": "B2"}, hero | {"name": "Bo", "at": "C3"}],
        "monsters": [
            monster | {"name": "Orc", "count": 2, "at": ["C2", "B3"]},
            monster | {"name": "Rat", "at": "E1", "surprised": rules != "passes"},
            monster | {"name": "Lurker", "at": "A1", "hidden": True},
        ],
    }
    if has_map:
        data["map"] = "...o..\n......\n...#..\n......"
    else:
        for sheet in data["heroes"] + data["monsters"]:
            del sheet["at"]
    return fracas.loads(yaml.safe_dump(data))


def compute_odds(encounter, state, participant):
    """Return the odds of each hero's abilities on each enemy that the player can see."""
    live_fight, odds = LiveFight(encounter, state), {}
    fight = live_fight.fight
    unseen_fighters = list_unseen_fighters(fight, PLAYER)
    for hero in (fighter for fighter in fight.fighters if fighter.is_hero):
        targets = [enemy for enemy in fight.list_enemies(hero) if enemy not in unseen_fighters]
        for variant in action_options.iter_ability_variants(hero):
            for option in action_options.iter_variant_options(
                live_fight, hero, variant, targets, participant
            ):
                for name in option.targets:
                    key = hero.name, variant.name, variant.variant_name, name
                    odds[key] = option.chance, option.critical, option.damage
    return odds


def remove_unseen_fighters(encounter, state):
    state = deepcopy(state)
    for fighter in list_unseen_fighters(LiveFight(encounter, state).fight, PLAYER):
        state["fighters"][fighter.id]["state"]["status"] = STATUS_GONE
    return state


def iter_random_states(encounter, seed, state_count):
    random, table = Random(seed), fracas.start(encounter, seed=seed)
    table.do("damage Orc 2 35")
    for _ in range(state_count):
        for _ in range(4):
            command = generate_random_command(random, table)
            first_word = command.partition(": ")[2].split()[0]
            # A number could answer a question about a monster's missing stat.
            if first_word not in EXCLUDED_VERBS and not first_word.isdigit():
                with suppress(fracas.Refusal):
                    table.do(command)
        yield table.read_last_step().state


@pytest.mark.parametrize("rules", list_built_in_game_ids())
@pytest.mark.parametrize("has_map", [False, True])
def test_player_odds_equal_gm_odds_without_hidden_information(rules, has_map):
    plain_encounter = build_encounter(rules, has_map, has_secrets=False)
    secret_encounter = build_encounter(rules, has_map, has_secrets=True)
    distinct_odds, secret_difference_count = set(), 0
    for state in iter_random_states(plain_encounter, seed=1 + has_map, state_count=20):
        public_state = remove_unseen_fighters(plain_encounter, state)
        expected_odds = compute_odds(plain_encounter, public_state, GM)
        assert compute_odds(plain_encounter, state, PLAYER) == expected_odds
        assert compute_odds(secret_encounter, state, PLAYER) == expected_odds

        disclosed_state = state | {"table": state["table"] | {"health": "numbers"}}
        exact_odds = compute_odds(secret_encounter, public_state, GM)
        assert compute_odds(secret_encounter, disclosed_state, PLAYER) == exact_odds
        distinct_odds |= set(expected_odds.values())
        secret_difference_count += exact_odds != expected_odds
    assert len(distinct_odds) > 1 and secret_difference_count > 10


def get_attack_odds(table, player=None):
    option = next(option for option in table.table.options(player) if "Axe" in option.command)
    return round(option.chance, 4), round(option.damage, 4)


def create_macchiato_table(*monsters):
    hero = "name: Ada, hp: 30, hd: 2, str: 13, attacks: {name: Axe, damage: 1d6}"
    sheets = [f"{sheet}, hp: 90, attacks: {{name: Claw, damage: 1d4}}" for sheet in monsters]
    return create_scripted_table("macchiato", [hero], sheets)


@pytest.mark.parametrize(
    ("monster", "names", "expected_chance"),
    [
        ("name: Orc, hd: 2", ["Orc"], 0.65),
        ("name: Orc, count: 3", ["Orc 1", "Orc 2", "Orc 3"], 0.4225),
    ],
)
def test_each_threatening_foe_is_counted_once(monster, names, expected_chance):
    table = create_macchiato_table(monster)
    for name in names:
        table.do(f"{name}: attack Ada")
    table.do("end")
    assert get_attack_odds(table, "Ada") == get_attack_odds(table)
    assert get_attack_odds(table, "Ada")[0] == expected_chance


def test_hit_dice_of_another_foe_do_not_affect_player_odds():
    table = create_macchiato_table("name: Orc", "name: Troll, hd: 6")
    table.do("Troll: attack Ada")
    table.do("end")
    assert (get_attack_odds(table, "Ada")[0], get_attack_odds(table)[0]) == (0.65, 0.4225)


def test_resistance_is_revealed_after_its_damage_type_is_dealt():
    hero = "name: Ada, attacks: {name: Axe, damage: 1d6+2, type: fire}"
    table = create_scripted_table("nimble", [hero], ["name: Orc, hp: 90, resist: fire"], 20)
    assert get_attack_odds(table, "Ada") != get_attack_odds(table)
    table.do("attack orc", 4)
    assert get_attack_odds(table, "Ada") == get_attack_odds(table)


def test_damage_to_hidden_creature_does_not_reveal_resistance_of_its_type():
    hero = "name: Ada, attacks: {name: Axe, damage: 1d6+2, type: fire}"
    table = create_scripted_table(
        "nimble", [hero], ["name: Orc, count: 2, hp: 9, resist: fire"], 20
    )
    table.do("hide Orc 2")
    expected_odds = get_attack_odds(table, "Ada")
    table.do("damage Orc 2 4 fire")
    assert get_attack_odds(table, "Ada") == expected_odds


@pytest.mark.parametrize(
    ("rules", "hero_fields", "weapon_fields", "expected_damage"),
    [
        ("passes", "", "bonus: 3, damage: 1d6", "1d6+3"),
        ("passes", "", "bonus: -1, damage: 1d6", "1d6-1"),
        ("passes", "", "bonus: 3, damage: 2d6+1, adds_bonus: true", "2d6+4"),
        ("passes", "", "bonus: 1, damage: 1d6-1, adds_bonus: true", "1d6"),
        ("passes", "", "bonus: 3, damage: 2, adds_bonus: true", "5"),
        ("passes", "", "bonus: 3, damage: 1d6, adds_bonus: false", "1d6"),
        ("flarefall", "vigor: 2", "damage: 1d6, melee: true", "1d6!+2"),
        ("flarefall", "vigor: 2", "damage: 1d6, range: 5", "1d6!"),
        ("nimble", "str: 3", "damage: 1d6+2", "1d6+2"),
        ("dicemob", "", "damage: 1d6+1", "1d6+1"),
        ("macchiato", "str: 15", "damage: Δ6", "Δ6"),
    ],
)
def test_displayed_damage_includes_bonus(rules, hero_fields, weapon_fields, expected_damage):
    hero = f"{{name: Ada, attacks: {{name: Arm, {weapon_fields}}}, {hero_fields}}}"
    encounter = fracas.loads(f"{{rules: {rules}, heroes: {hero}, monsters: Grub}}")
    live_fight = LiveFight(encounter, fracas.start(encounter, seed=1).read_last_step().state)
    [weapon] = build_stat_block(live_fight, live_fight.fight.fighters[0], GM).attacks
    assert f", {expected_damage} damage" in weapon.details
    menu = build_action_menu(live_fight, 0, GM, "", "", "", UNKEYED_IDS)
    assert menu.actions[0].summary == expected_damage
