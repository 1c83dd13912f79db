"""Tests of region rendering, verb forms and previews of the fight page."""

import json
import random
import re
from html import unescape

import pytest
from helpers import create_map_table, create_scripted_table

import fracas
from fracas.encounters.samples import index_sample_files_by_name
from fracas.live.participants import SPECTATOR, Participant
from fracas.live.views.previews import build_preview, list_move_destinations
from fracas.web.table.renderer import RegionRenderer, render_template
from fracas.web.table.selection import PageSelection
from fracas.web.table.view_cache import GM_PARTICIPANT, ViewCache
from fracas.web.table.win_probability import WinEstimate, WinProbabilityTracker


def build_view_cache(table, previous_cache=None):
    with table.save_file.open_transaction() as transaction:
        return ViewCache(table, transaction, previous_cache)


def render_regions(view_cache, participant=GM_PARTICIPANT, **selection):
    win_tracker = WinProbabilityTracker(worker_pool=None, semaphore=None)
    renderer = RegionRenderer(view_cache, "duel", win_tracker)
    return renderer.render_regions(participant, PageSelection(**selection))


def get_combatant_id(view_cache, name):
    return view_cache.table.ids.get_combatant_id(view_cache.resolve_fighter(GM_PARTICIPANT, name))


def find_data_attributes(attribute, html):
    return [unescape(value) for value in re.findall(rf' data-{attribute}="([^"]*)"', html)]


@pytest.mark.parametrize("sample", index_sample_files_by_name())
def test_rendered_button_actions_are_accepted(sample):
    table = fracas.start(fracas.load(f"sample:{sample}"), seed=1)
    view_cache = None
    rng = random.Random(1)
    for _ in range(25):
        view_cache = build_view_cache(table, view_cache)
        if view_cache.fight.over:
            break
        players = list(view_cache.group_fighter_names_by_player(GM_PARTICIPANT))
        rendered_regions = render_regions(view_cache)
        # Fragments that are cached for the GM or for an earlier step must not reach a player.
        for player in (SPECTATOR, Participant(rng.choice(players))):
            assert render_regions(view_cache, player) == render_regions(
                build_view_cache(table), player
            )
        html = "".join(rendered_regions[name] for name in ("prompts", "offers", "turn"))
        # The action of a form's button lacks the fields.
        html = re.sub(r"(?s)<form.*?</form>|<section[^>]*>", "", html)
        action = json.loads(rng.choice(find_data_attributes("action", html)))
        table.perform(action)
        assert table.read_last_step().action["verb"] == action["verb"]
    assert build_view_cache(table, view_cache).get_events(Participant()) == table.log()


def test_button_odds_reflect_advantage():
    ada = "name: Ada, attacks: {name: Axe, bonus: 0, damage: 1d6}"
    view_cache = build_view_cache(
        create_scripted_table("passes", [ada], ["name: Orc, ac: 11"], 15, 5).table
    )
    odds = [
        re.search(r"<b>(\d+)%", render_regions(view_cache, edge=advantage_mode)["turn"])[1]
        for advantage_mode in ("", "advantage", "disadvantage")
    ]
    assert odds == ["50", "75", "25"]


def test_creature_notes_are_rendered_only_for_gm():
    newt = "name: Newt, note: 'Glow: It sheds dim light.'"
    view_cache = build_view_cache(
        create_scripted_table("passes", ["name: Ada"], [newt], 5, 15).table
    )
    for region in ("turn", "sheet"):
        assert "Glow</summary><p>Glow: It sheds dim light." in render_regions(view_cache)[region]
    assert "Glow" not in str(
        render_regions(view_cache, Participant("Ada"), sheet=get_combatant_id(view_cache, "Newt"))
    )


def test_player_odds_omit_hit_chance_when_defense_is_hidden():
    ada = "name: Ada, initiative: 1d6, attacks: {name: Axe, to_hit: 1d6, damage: 1d6}"
    view_cache = build_view_cache(
        create_scripted_table(
            "dicemob", [ada], ["name: Orc, initiative: 1d6, defense: 1d6"], 6, 1
        ).table
    )
    assert "to land" in render_regions(view_cache)["turn"]
    player_html = render_regions(view_cache, Participant("Ada"))["turn"]
    assert "3.5 avg" in player_html
    assert "to land" not in player_html


@pytest.mark.parametrize(("win", "margin", "expected_text"), [(1, 0.02, "&gt;99%"), (1, 0, "100%")])
def test_win_probability_shows_100_percent_only_when_exact(win, margin, expected_text):
    estimates = [WinEstimate(step=0, round=1, side="heroes", win=win, margin=margin, fights=90)]
    assert f'"figure">{expected_text}<' in render_template(
        "win_probability", estimates=estimates, current_step_number=0
    )


def test_turn_order_shows_extra_passes_for_initiative():
    view_cache = build_view_cache(
        create_scripted_table("passes", ["name: Ada, initiative: 11"], ["name: Orc"], 20, 20).table
    )
    assert re.findall(r'again">(.*?)<', render_regions(view_cache)["order"]) == ["also pass 2, 3"]


def test_target_list_is_truncated_but_includes_selection():
    ada = "name: Ada, attacks: {name: Axe, damage: 1d6}"
    view_cache = build_view_cache(
        create_scripted_table("nimble", [ada], ["name: Rat, count: 30"], 9).table
    )
    assert find_data_attributes("target", render_regions(view_cache)["turn"]) == [
        f"Rat {number}" for number in range(1, 10)
    ]
    assert "Rat 30" in find_data_attributes(
        "target", render_regions(view_cache, target=get_combatant_id(view_cache, "Rat 30"))["turn"]
    )


def test_reachable_squares_match_accepted_moves():
    heroes = ["name: Ada, at: A1, speed: 20, swim: 10", "name: Bo, at: B2"]
    table = create_map_table(
        "passes", "..~~.. .:#... ...+..", heroes, ["name: Orc, at: F3"], 20, 5, 1
    )
    table.do("fog off")
    view_cache, reached_squares = build_view_cache(table.table), []
    for y, x in ((y, x) for y in range(3) for x in range(6)):
        command = f"Ada: move {'ABCDEF'[x]}{y + 1}"
        preview = build_preview(view_cache.scratch_fight, GM_PARTICIPANT, command)
        if not preview.problem:
            table.table.do(command)
            assert preview.cost in table.table.log()[-1].text
            table.table.undo()
            reached_squares.append((x, y))
    assert len(reached_squares) > 3
    assert (
        list_move_destinations(view_cache.scratch_fight, GM_PARTICIPANT, "Ada") == reached_squares
    )


def test_preview_lists_provoked_enemies_and_area_targets():
    burst = "{name: Burst, damage: 1, range: 60, area: {shape: cube, size: 15}}"
    orcs = ["name: Orc, count: 2, at: [B1, E1], attacks: {name: Axe, damage: 1}"]
    table = create_map_table(
        "passes", "..... ..... .....", [f"name: Ada, at: A1, abilities: {burst}"], orcs, 20, 2, 1
    )
    # Creatures have no reaction before their first turn.
    table.do("end")
    table.do("end")
    table.do("end", 20, 2, 1)
    scratch_fight = build_view_cache(table.table).scratch_fight
    assert build_preview(scratch_fight, GM_PARTICIPANT, "move A2").provokes == []
    move_preview = build_preview(scratch_fight, GM_PARTICIPANT, "move A3")
    assert (move_preview.provokes, move_preview.cost, move_preview.leaves) == (
        ["Orc 1"],
        "10 ft",
        {"movement": 20},
    )
    area_preview = build_preview(scratch_fight, GM_PARTICIPANT, "use Burst at D2")
    assert (len(area_preview.area), area_preview.caught) == (9, ["Orc 2"])
