"""Two fights that differ only in hidden information give a player identical output."""

from random import Random

import pytest
import yaml
from ability_model_sheets import GAME_FIELDS, HERO_FIELDS, SECRET_MONSTER_FIELDS, WEAPON_FIELDS
from twin_fights import (
    analyze_or_capture_refusal,
    end_hidden_turns,
    install_per_fighter_dice,
    run_command_or_capture_refusal,
)

import fracas
from fracas.lab.suggestions.turning_points import (
    build_turning_point_request,
    estimate_win_chance_line,
)
from fracas.live.completion import CommandCompleter
from fracas.posts.markups import MARKUPS
from fracas.rules import list_built_in_game_ids
from fracas.testing.commands import generate_random_command


@pytest.fixture(autouse=True)
def use_per_fighter_dice(monkeypatch):
    install_per_fighter_dice(monkeypatch)


def build_encounter(rules, has_secrets, has_map, hero_hp=60, has_pools=False):
    hero, monster = GAME_FIELDS[rules]
    club = {"attacks": {"name": "Club", "damage": "1d4", **WEAPON_FIELDS.get(rules, {})}}
    heroes = [
        {"name": name, "player": name[0], "hp": hero_hp, **club, **hero} for name in ("Ayla", "Bo")
    ]
    monsters = [{"name": "Orc", "count": 2, "hp": 5000, **club, **monster}]
    if has_pools:
        heroes = [sheet | HERO_FIELDS for sheet in heroes]
        monsters[0] |= SECRET_MONSTER_FIELDS if has_secrets else {}
    if has_secrets:
        monsters[0] |= {"hp": 7777, "note": "a coward"} | ({"ac": 12} if "ac" in monster else {})
        lurker = {"name": "Oracle", "hidden": True, "hp": 9, **club, **monster}
        monsters = [lurker, *monsters, lurker | {"name": "Ayla's double", "side": "cult"}]
    # Other styles sample targets by fighter id, so the twins would agree only in distribution.
    data = {"rules": rules, "targeting": "ruthless", "heroes": heroes, "monsters": monsters}
    if has_map:
        data["map"] = "....#.\n....#.\n....#."
        squares = {"Ayla": "A1", "Bo": "A2", "Orc": "B1", "Oracle": "F1", "Ayla's double": "F3"}
        for sheet in heroes + monsters:
            sheet["at"] = squares[sheet["name"]]
    return fracas.loads(yaml.safe_dump(data))


def collect_player_output(table):
    return {
        "view": table.show("A"),
        "map": table.map("A"),
        "log": table.log("A"),
        "options": table.options("A"),
        "completions": CommandCompleter(table, "A").list_completions("attack "),
        "errors": [
            run_command_or_capture_refusal(table, command, "A")
            for command in ("attack oracel", "attack o", "Oracle: end", "order or never")
        ],
        "posts": [fracas.post(table, markup, preview=True) for markup in MARKUPS],
    }


@pytest.mark.parametrize("rules", list_built_in_game_ids())
@pytest.mark.parametrize("has_map", [False, True])
def test_hidden_information_does_not_affect_coaching_of_players(rules, has_map):
    tables = [
        fracas.start(build_encounter(rules, has_secrets, has_map, hero_hp=12), seed=1)
        for has_secrets in (False, True)
    ]
    for table in tables:
        table.do("coach on")
    tables[1].do("secret the orcs are bluffing")
    suggestion_count = 0
    for _ in range(20):
        end_hidden_turns(tables[1])
        view = tables[0].show()
        name = view.questions[0].who if view.questions else view.acting[0]
        command = f"{name}: {view.questions[0].options[-1] if view.questions else 'end'}"
        if name in ("Ayla", "Bo"):
            plain_result, secret_result = (
                analyze_or_capture_refusal(fracas.suggest, table, name) for table in tables
            )
            assert plain_result == secret_result
            if not view.questions:
                command = plain_result[0].command
                suggestion_count += 1
        for table in tables:
            table.do(command)
        if suggestion_count == 3:
            break
    assert suggestion_count == 3
    requests = []
    for table in tables:
        while questions := table.show().questions:
            table.do(f"{questions[0].who}: {questions[0].options[-1]}")
        end_hidden_turns(table)
        table.do("finish monsters")
        requests.append(build_turning_point_request(table, "A", rollout_count=12, seed=1))
    plain_line, secret_line = (
        [point[1:] for point in estimate_win_chance_line(request)] for request in requests
    )
    assert plain_line == secret_line


@pytest.mark.parametrize("rules", list_built_in_game_ids())
@pytest.mark.parametrize(("has_map", "has_pools"), [(False, False), (True, False), (False, True)])
def test_hidden_information_does_not_affect_player_output(rules, has_map, has_pools):
    random = Random(f"{rules}{has_map}")
    plain_table, secret_table = (
        fracas.start(build_encounter(rules, has_secrets, has_map, has_pools=has_pools), seed=1)
        for has_secrets in (False, True)
    )
    secret_table.do("secret the orcs are bluffing")
    accepted_count = 0
    for _ in range(150):
        end_hidden_turns(secret_table)
        command = generate_random_command(random, plain_table)
        name, _, command_text = command.removeprefix("force ").partition(": ")
        player = name[0] if name in ("Ayla", "Bo") else None
        # A GM verb could make the hidden information affect the fight.
        if player is None and command_text.split()[0] not in ("attack", "end", "defend", "no"):
            continue
        results = [
            run_command_or_capture_refusal(table, f"{name}: {command_text}", player)
            for table in (plain_table, secret_table)
        ]
        if isinstance(results[0], str):
            assert player is None or results[0] == results[1], command
            continue
        if player is None and isinstance(results[1], str):
            # The GM sees the hidden creatures, which can make an omitted target ambiguous.
            plain_table.undo()
            continue
        accepted_count += 1
        step_number = secret_table.read_last_step().number
        end_hidden_turns(secret_table)
        if secret_table.read_last_step().number != step_number:
            # Any input of the GM, such as the end of a hidden turn, withdraws the late reactions.
            while offers := plain_table.show().afterwards:
                plain_table.do(f"{offers[0].who}: no")
        plain_output = collect_player_output(plain_table)
        secret_output = collect_player_output(secret_table)
        for output_name in plain_output:
            assert plain_output[output_name] == secret_output[output_name], (
                f"{output_name}, after {command}"
            )
        if plain_table.show().over:
            break
    assert accepted_count >= 10


@pytest.mark.parametrize(
    ("count", "expected_labels"),
    [(1, ["Orc 2", "Orc 3", "Orc"]), (2, ["Orc 3", "Orc 4", "Orc 1", "Orc 2"])],
)
def test_visible_labels_do_not_reveal_hidden_fighters(count, expected_labels):
    monsters = f"[{{name: Orc, count: 2, hidden: yes}}, {{name: Orc, count: {count}}}]"
    encounter = fracas.loads(f"{{rules: nimble, heroes: A, monsters: {monsters}}}")
    assert [label for entry in encounter.entries[1:] for label in entry.labels] == expected_labels
