"""Numbers, waits and a bot's route are the same in fights that differ only in what is unseen."""

import re
from itertools import takewhile
from random import Random

import pytest
import yaml
from ability_model_sheets import GAME_FIELDS, WEAPON_FIELDS
from twin_fights import end_hidden_turns, install_per_fighter_dice

import fracas
from fracas.rules import list_built_in_game_ids

# Three closed rooms surround the hall in columns E to K.
MAP = """\
...#.......#....
...+.......+....
...#.......#....
#######+########
................
"""
GRID_GAME_IDS = ["passes", "nimble", "flarefall"]
WEST_SQUARES, EAST_SQUARES = ["A1", "A2", "B1", "B3"], ["N2", "O2", "P2"]


@pytest.fixture(autouse=True)
def use_per_fighter_dice(monkeypatch):
    install_per_fighter_dice(monkeypatch)


def start_fight(rules, goblin_squares, hero_square="K2", **hero_sheet):
    hero_fields, monster_fields = GAME_FIELDS[rules]
    sheet = {"hp": 500, "attacks": [{"name": "Club", "damage": 1, **WEAPON_FIELDS.get(rules, {})}]}
    hero = {"name": "Ayla", "player": "Sam", "at": hero_square, **sheet, **hero_fields}
    goblins = [{"name": "Goblin", "at": at, **sheet, **monster_fields} for at in goblin_squares]
    encounter = {"rules": rules, "map": MAP, "heroes": [hero | hero_sheet], "monsters": goblins}
    return fracas.start(fracas.loads(yaml.safe_dump(encounter)), seed=1)


def map_squares_to_names(table, player=None):
    return {combatant.at: combatant.name for combatant in table.show(player).combatants}


@pytest.mark.parametrize("seed", range(6))
def test_numbers_do_not_depend_on_undiscovered_creatures(seed):
    random, outputs = Random(seed), []
    for unseen_count in (1, 4):
        squares = ["F1", *EAST_SQUARES]
        for square in WEST_SQUARES[:unseen_count]:
            squares.insert(random.randrange(len(squares) + 1), square)
        table = start_fight("nimble", squares)
        commands = ("door L2", "add goblin at G3", "add goblin at A5", "door H4")
        events = [str(table.do(command) and table.log("Sam")[-4:]) for command in commands]
        outputs.append((events[1:], map_squares_to_names(table, "Sam")))
        names = [combatant.name for combatant in table.show().combatants]
        assert len(set(names)) == len(names)
    assert outputs[0][1] == outputs[1][1]
    assert sorted(outputs[0][1].values()) == ["Ayla", *(f"Goblin {n}" for n in range(1, 6))]
    assert "Goblin 5 joins the fight" in outputs[0][0][0]
    assert "Goblin 5 joins the fight" in outputs[1][0][0]


def test_renumbering_is_told_to_the_gm_and_undone():
    table = start_fight("passes", ["A1", "N2"])
    events = list(map(str, table.do("door L2")))
    assert (
        "Numbered in order of discovery: Goblin 2 is now Goblin 1, Goblin 1 is now Goblin 2"
        in events
    )
    assert "Goblin 2" not in str(table.log("Sam"))
    table.undo()
    assert map_squares_to_names(table)["N2"] == "Goblin 2"


@pytest.mark.parametrize("hero_sheet", [{}, {"goes_for": "Goblin 2"}])
def test_label_stays_if_players_have_seen_it_or_a_sheet_names_it(hero_sheet):
    table = start_fight("passes", ["A1", "N2"], **hero_sheet)
    for command in ("door L2",) if hero_sheet else ("fog off", "fog on", "door L2"):
        table.do(command)
    assert map_squares_to_names(table, "Sam")["N2"] == "Goblin 2"


def test_number_that_is_written_in_the_name_stays():
    monsters = [{"name": "Goblin 1", "at": "A1"}, {"name": "Goblin 2", "at": "F1"}]
    heroes = {"name": "Ayla", "at": "K2"}
    encounter = {"rules": "nimble", "map": MAP, "heroes": heroes, "monsters": monsters}
    table = fracas.start(fracas.loads(yaml.safe_dump(encounter)), seed=1)
    assert map_squares_to_names(table, "Ayla") == {"K2": "Ayla", "F1": "Goblin 2"}


@pytest.mark.parametrize("rules", list_built_in_game_ids())
def test_fog_skip_leaves_no_wait_for_unaware_creatures(rules):
    histories = []
    for unseen_squares in (["A1"], ["A1", "B3", "N2"]):
        table = start_fight(rules, ["F1", *unseen_squares])
        table.do("fog skip")
        histories.append([])
        for _ in range(8):
            view, gm_view = table.show("Sam"), table.show()
            assert view.acting == [name for name in gm_view.acting if name in ("Ayla", "Goblin 1")]
            histories[-1].append((view.round, view.acting, view.awaited))
            table.do(view.questions[0].options[-1] if view.questions else f"{view.acting[0]}: end")
    assert histories[0] == histories[1]
    assert "waits to be found" in str(table.log()) or len(gm_view.acting) > 1


def play_bot_turn(table):
    end_hidden_turns(table)
    if "Ayla" not in table.show().acting:
        table.do("jump Ayla")
    event_count = len(table.log("Sam"))
    table.do("bot Ayla")
    return [event for event in table.log("Sam")[event_count:] if not event.is_heading]


@pytest.mark.parametrize("rules", GRID_GAME_IDS)
@pytest.mark.parametrize(("visible_squares", "hero_square"), [([], "G1"), (["E1"], "K3")])
def test_bot_route_does_not_depend_on_unseen_enemies(rules, visible_squares, hero_square):
    logs = []
    for unseen_squares in (["G5", "I5"], ["M1", "M3"]):
        table = start_fight(rules, [*visible_squares, *unseen_squares], hero_square)
        texts = map(str, play_bot_turn(table) + play_bot_turn(table))
        # A search begins with the western room, which is empty.
        logs.append(list(takewhile(lambda text: not re.search("door at (H4|L2)", text), texts)))
    assert logs[0] == logs[1]
    assert "Ayla moves" in str(logs[0])


@pytest.mark.parametrize("rules", GRID_GAME_IDS)
def test_bot_searches_every_room_until_it_finds_the_enemy(rules):
    table = start_fight(rules, ["P1"], "E1")
    table.do("set Goblin speed 0")
    for _ in range(20):
        if "Goblin" in map_squares_to_names(table, "Sam").values():
            return
        play_bot_turn(table)
        assert not table.show().over
    pytest.fail("the goblin was not found in 20 turns")
