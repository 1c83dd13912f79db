"""Fixtures that seat a `FightPageDriver` at a sample fight."""

from importlib.resources import files
from pathlib import Path

import pytest
import yaml
from ability_model_sheets import build_encounter_yaml
from web.acceptance.page_user import FightPageDriver
from web.table_driver import open_table, wait_for_connection

from fracas.web.table import websocket
from fracas.web.table.channel import Subscriber

YARD_MAP = "........\n...#....\n...+....\n...#....\n........\n........\n"


@pytest.fixture
def start_sample(server):
    """A function that starts a sample in which `player` has every hero, and returns its name."""

    def start_sample(game_id, sample_name, seed, player, adds_map=False, monster_hp=None):
        sample_path = files(f"fracas.rules.{game_id}") / "samples" / f"{sample_name}.yaml"
        document = yaml.safe_load(
            build_encounter_yaml(game_id)
            if sample_name == "ability-model"
            else sample_path.read_text(encoding="utf-8")
        )
        document["heroes"] = [
            hero if isinstance(hero, dict) else {"use": hero} for hero in document["heroes"]
        ]
        for hero in document["heroes"] if player else ():
            hero["player"] = player
        for monster in document["monsters"] if monster_hp else ():
            monster["hp"] = monster_hp
        if adds_map:
            document["map"] = YARD_MAP
            document["heroes"][0]["at"] = "B3"
            for monster in document["monsters"]:
                monster["at"] = "F3" if monster is document["monsters"][0] else "H6"
        return server.start_fight(yaml.safe_dump(document), seed)

    return start_sample


@pytest.fixture
def seat_user(server, open_gm_page, open_player_page, monkeypatch):
    """A function that opens a fight as the GM with a mouse, or as `player` on a touch screen."""
    # Acknowledge every selection update, so that a page can tell when it is up to date.
    update_selection, queue_update = websocket.update_selection, Subscriber.queue_update

    def count_update(subscriber, *arguments):
        subscriber.update_count = getattr(subscriber, "update_count", 0) + 1
        update_selection(subscriber, *arguments)

    def queue_acknowledged_update(subscriber, regions, step_digest):
        acknowledgement = {"acknowledged": str(getattr(subscriber, "update_count", 0))}
        queue_update(subscriber, regions | acknowledgement, step_digest)

    monkeypatch.setattr(websocket, "update_selection", count_update)
    monkeypatch.setattr(Subscriber, "queue_update", queue_acknowledged_update)

    def seat_user(fight_name, player=""):
        # `FightPageDriver` checks the status of each response itself.
        options = {"allowed_errors": ["status of 4"], "reduced_motion": "reduce"}
        page = (
            open_player_page(fight_name, player, **options)
            if player
            else open_gm_page(fight_name, **options)
        )
        page.add_init_script(path=Path(__file__).with_name("page_reader.js"))
        page.reload()
        return FightPageDriver(wait_for_connection(page), open_table(server, fight_name), player)

    return seat_user
