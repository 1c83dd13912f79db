"""Browser tests of a player's page, on a 360x640 touch screen, and of the TV's."""

import pytest
from web.table_client import DUEL_YAML, MACCHIATO_YAML, TableClient
from web.table_driver import (
    click_and_wait_for_response,
    get_button,
    get_element_center,
    get_log_text,
    get_square_center,
    get_target_button,
    is_element_unobstructed,
    start_table,
    wait_for_connection,
    wait_for_log_text,
    wait_until_idle,
)

import fracas

RANGE_YAML = """
rules: nimble
title: Range
map: |
  .+......
  ........
  ........
  ........
  ........
heroes:
  - name: Ada
    player: Sam
    at: A1
    hp: 50
    dex: 20
    attacks: [{name: Sling, damage: 1d4, range: 12}, {name: Shortbow, damage: 1d6, range: 12}]
monsters: {name: Orc, count: 4, at: [E5, F5, G5, H5], hp: 40, attacks: {name: Club, damage: 1d4}}
"""


def test_one_tap_on_the_map_only_previews_an_attack(server, open_player_page):
    fight_name, table = start_table(server, RANGE_YAML)
    page = open_player_page(fight_name)
    for number, square in enumerate(("E5", "F5", "G5", "H5"), 1):
        page.touchscreen.tap(*get_square_center(page, square))
        page.locator("#aiming", has_text=f"Orc {number} · ").wait_for()
        assert "% to land" in page.locator("#aiming").inner_text()
        assert is_element_unobstructed(page.locator("#confirm"))
        bar_bounds = page.locator("#aiming").bounding_box()
        assert bar_bounds["y"] + bar_bounds["height"] <= page.locator("#map").bounding_box()["y"]
    assert table.read_last_step().number == 0
    click_and_wait_for_response(page, page.locator("#confirm"))
    assert "Orc 4 with Sling" in get_log_text(table)


@pytest.mark.parametrize(("control", "interval_ms"), [(".door", 200), (".target", 450)])
def test_double_tap_submits_one_action(server, open_player_page, control, interval_ms):
    fight_name, table = start_table(server, RANGE_YAML)
    page = open_player_page(fight_name)
    page.locator(control).first.evaluate("node => node.scrollIntoView({block: 'center'})")
    position = get_element_center(page.locator(control).first)
    # With the page's clock paused, the interval is exact on a slow machine too.
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.touchscreen.tap(*position)
    page.wait_for_selector("body:not([aria-busy])")
    page.clock.run_for(interval_ms)
    # The browser counts consecutive taps by real time.
    page.wait_for_timeout(interval_ms)
    page.touchscreen.tap(*position)
    page.clock.resume()
    wait_until_idle(page)
    assert table.read_last_step().number == 1


def test_question_for_other_player_preserves_button_layout_and_selection(server, open_player_page):
    fight_name, table = start_table(server, MACCHIATO_YAML, "dice Sam faces", "declare")
    page = open_player_page(fight_name, "Kim")
    page.get_by_role("button", name="Sling").tap()
    page.get_by_role("button", name="Sling", pressed=True).wait_for()
    initial_bounds = get_target_button(page, "Shelver").bounding_box()
    table.do("attack Shelver", player="Sam")
    page.get_by_text("Waiting for the answer").wait_for()
    assert get_target_button(page, "Shelver").bounding_box() == initial_bounds
    assert page.get_by_role("button", name="Sling", pressed=True).count() == 1

    click_and_wait_for_response(page, get_target_button(page, "Shelver"))
    page.get_by_text("Your action is queued").wait_for()
    assert page.locator(".target").count() == 0
    while table.show().questions:
        table.do("roll")
    wait_for_log_text(page, "Shelver with Sling")


def test_question_suspends_an_open_dialog(server, open_player_page):
    fight_name, table = start_table(server, DUEL_YAML, "jump Orc")
    page = open_player_page(fight_name)
    get_button(page, "More").tap()
    page.wait_for_selector("#dialog[open]")
    table.do("attack Ada", dice=[7])
    get_button(page.locator("#prompts"), "Defend").wait_for()
    assert is_element_unobstructed(get_button(page.locator("#prompts"), "Defend"))
    assert "Orc hits Ada with Club for 7" in page.locator("#prompts").inner_text()
    click_and_wait_for_response(page, get_button(page.locator("#prompts"), "Defend"))
    assert table.show()["Ada"].hp == 50 - (7 - 3)
    page.wait_for_selector("#dialog[open]")


def test_sheet_tab_shows_the_players_own_hero(server, open_player_page):
    page = open_player_page(server.start_fight(RANGE_YAML))
    page.locator("#order").get_by_role("button", name="Orc 2").tap()
    page.locator("#sheet h2", has_text="Orc 2").wait_for()
    get_button(page, "Fight").tap()
    page.touchscreen.tap(*get_square_center(page, "E5"))
    get_button(page, "Sheet").tap()
    page.locator("#sheet h2", has_text="Ada").wait_for()


def test_player_page_shows_notice_for_dead_hero(server, open_player_page):
    fight_name, table = start_table(server, DUEL_YAML)
    page = open_player_page(fight_name)
    table.do("set Ada wounds 6")
    page.get_by_text("Ada is dead. You can still watch.").wait_for()
    table.do("finish")
    next_path = server.data_directory.fights / "next.fight"
    fracas.start(fracas.loads(DUEL_YAML), next_path, seed=1, after=table)
    server.gm_client.post("/api/fights/next/links", json={"fight": fight_name})
    page.get_by_text("Ada is out of this fight. You can still watch.").wait_for()


def test_small_tv_viewport_uses_tv_layout(server, open_page):
    key = TableClient(server, server.start_fight(RANGE_YAML), role="screen").key
    page = open_page(f"{server.url}/join/{key}", viewport={"width": 960, "height": 540})
    wait_for_connection(page)
    for selector in ("#map", "#whose", "#order li:last-child", ".story"):
        assert is_element_unobstructed(page.locator(selector)), selector
    assert page.locator("#map").bounding_box()["height"] > 540 / 2


def test_weapon_and_advantage_persist_while_page_is_hidden(server, open_player_page):
    fight_name, table = start_table(server, RANGE_YAML)
    page = open_player_page(fight_name)
    for name in ("Shortbow", "Advantage"):
        page.get_by_role("button", name=name).first.tap()
        page.get_by_role("button", name=name, pressed=True).wait_for()
    page.evaluate("""() => {
      delete document.body.dataset.live;
      document.dispatchEvent(new Event("visibilitychange"));
    }""")
    click_and_wait_for_response(page, get_target_button(wait_for_connection(page), "Orc 1"))
    assert "Orc 1 with Shortbow" in get_log_text(table)
    assert table.read_last_step().action["arguments"]["advantage"] == ["advantage"]


def test_threats_name_only_visible_enemies(server, open_player_page):
    commands = ("Shelver: attack Pell", "Lurker: attack Pell", "hide Lurker", "end")
    page = open_player_page(start_table(server, MACCHIATO_YAML, *commands)[0])
    assert page.locator(".threats").inner_text() == "Threatened by Shelver (Ladder)"
    assert is_element_unobstructed(page.locator(".threats"))


def test_area_ability_with_manual_roll_is_confirmed_on_map(server, open_player_page):
    burst = "abilities: {name: Burst, damage: 1d6, range: 12, area: {shape: cube, size: 1}}"
    fight_name, table = start_table(server, RANGE_YAML.replace("dex: 20", f"dex: 20\n    {burst}"))
    page = open_player_page(fight_name)
    page.get_by_role("button", name="Burst").tap()
    page.get_by_text("Pick a square for Burst").wait_for()
    page.locator("#rolled").fill("5")
    page.touchscreen.tap(*get_square_center(page, "F5"))
    page.locator("#confirm").wait_for()
    assert table.read_last_step().number == 0
    click_and_wait_for_response(page, page.locator("#confirm"))
    assert table.show()["Orc 2"].hp == 40 - 5


def test_macchiato_player_page_shows_same_odds_as_gm_page(server, open_gm_page, open_player_page):
    fight_name, _ = start_table(server, MACCHIATO_YAML, "remove Lurker", "declare")
    for page in (open_gm_page(fight_name), open_player_page(fight_name)):
        assert "65% to land" in get_target_button(page, "Shelver").inner_text()


def test_player_is_asked_before_joining_a_gang(server, open_player_page):
    fight_name, table = start_table(server, MACCHIATO_YAML, "declare")
    leader_page, ally_page = (open_player_page(fight_name, player) for player in ("Sam", "Kim"))
    get_button(leader_page, "More").tap()
    leader_page.locator("[data-form=attack]").tap()
    dialog = leader_page.locator("#dialog")
    dialog.get_by_label("Target").select_option("Shelver")
    dialog.get_by_label("Moth", exact=True).check()
    click_and_wait_for_response(leader_page, get_button(dialog, "Do it"))
    click_and_wait_for_response(ally_page, get_button(ally_page.locator("#prompts"), "No"))
    assert "Moth does not gang up on Shelver" in get_log_text(table)
    assert table.show()["Moth"].plans == []


def test_seat_controls_hero_after_rename(server, open_player_page):
    fight_name, table = start_table(server, DUEL_YAML.replace("player: Sam, ", ""))
    page = open_player_page(fight_name, "Ada")
    table.do("rename Ada to Adele")
    page.locator("#whose", has_text="Adele").wait_for()
    click_and_wait_for_response(page, get_target_button(page, "Orc"))
    assert "Orc with Axe" in get_log_text(table)


def test_preview_requires_one_valid_action_or_command(server):
    sam = TableClient(server, server.start_fight(RANGE_YAML), "Sam")
    move = '{"verb": "move", "arguments": {"path": ["A2"]}}'
    assert (
        sam.send_get_request("/preview", action=move).json()
        == sam.send_get_request("/preview", command="move A2").json()
    )
    for query in ({"action": "{"}, {"action": "[]"}, {"action": move, "command": "move A2"}):
        assert sam.send_get_request("/preview", **query).status_code == 400


def test_result_and_end_turn_are_in_view_after_an_attack(server, open_player_page):
    page = open_player_page(server.start_fight(RANGE_YAML))
    click_and_wait_for_response(page, get_target_button(page, "Orc 4"))
    page.locator("#latest", has_text="Orc 4").wait_for()
    assert is_element_unobstructed(page.locator("#latest"))
    assert is_element_unobstructed(get_button(page, "End turn"))
