"""Browser tests of the fight page, on a GM's laptop and a player's phone."""

import pytest
from web.builder_driver import build_and_start_fight
from web.table_client import DUEL_YAML, TableClient
from web.table_driver import (
    click_and_wait_for_response,
    get_square_center,
    get_square_width,
    wait_for_connection,
    wait_for_log_text,
)

import fracas
from fracas.rules import list_built_in_game_ids

HALL_YAML = """
rules: nimble
title: Hall
table: {reactions: ask}
map: |
  ....#...
  ....+...
  ....#...
  ........
heroes:
  - name: Ada
    player: Sam
    at: B2
    hp: 50
    dex: 20
    attacks: {name: Axe, damage: 1d6}
    abilities: {name: Burst, damage: 2, range: 6, area: {shape: cube, size: 3}}
monsters: {name: Orc, count: 2, at: [A1, B4], hp: 40, attacks: {name: Club, damage: 1d4}}
"""


@pytest.mark.parametrize("game", list_built_in_game_ids())
def test_encounter_can_be_built_and_played_to_completion(game, server, open_page, monkeypatch):
    monkeypatch.setattr("fracas.live.table.resolve_seed", lambda seed, bit_count: 1)
    gm_page = open_page(server.gm_link)
    # Leave odds requests pending to save time; other tests cover them.
    gm_page.route("**/api/odds", lambda route: None)
    fight_name = build_and_start_fight(gm_page, game, "Ada", "Sam", "Grub", monster_hp=1)
    wait_for_connection(gm_page).get_by_role("button", name="Invite players").click()
    player_page = open_page(gm_page.get_attribute("[data-link=invitation]", "href"), is_phone=True)
    gm_page.keyboard.press("Escape")
    player_page.get_by_role("button", name="Sam").click()
    wait_for_connection(player_page)
    table = fracas.resume(server.data_directory.find_fight_file(fight_name))
    assert player_page.evaluate("document.documentElement.scrollWidth") == 360
    command_history = ""
    for _ in range(80):
        view = table.show()
        if view.over:
            break
        command_history += table.read_last_step().command
        page = player_page if view.awaited == ["Ada"] else gm_page
        last_event_index = len(table.log("Sam" if page is player_page else None)) - 1
        page.wait_for_selector(f"#log li[data-id='{last_event_index}']", state="attached")
        if view.questions:
            page.get_by_text(view.questions[0].text).wait_for()
            click_and_wait_for_response(page, page.locator(".prompt:not(.optional) button").first)
        else:
            page.wait_for_selector(f"[data-actor={view.acting[0]}]")
            attack_buttons = page.locator(".picked[data-action*=attack]:not(:has(.notice)) .target")
            # Ada does not attack until Grub has attacked.
            should_attack = attack_buttons.count() and (
                page is gm_page or "Grub: attack" in command_history
            )
            click_and_wait_for_response(
                page, attack_buttons.first if should_attack else page.locator("[data-shortcut=n]")
            )
    for page in (gm_page, player_page):
        page.get_by_role("heading", name=f"Victory for the {view.winner}").wait_for()
    with table.save_file.open_transaction() as transaction:
        assert {
            transaction.read_step(step_number).player
            for step_number in range(1, transaction.read_head_step_number() + 1)
        } >= {"Sam"}


def test_map_accepts_mouse_and_keyboard_input(server, open_gm_page):
    gm_page = open_gm_page(server.start_fight(HALL_YAML), allowed_errors=["400"])
    gm_page.mouse.move(*get_square_center(gm_page, "B2"))
    gm_page.mouse.down()
    gm_page.mouse.move(*get_square_center(gm_page, "D2"), steps=2)
    gm_page.get_by_text("D2 · 2 spaces · actions left: 2").wait_for()
    gm_page.wait_for_selector("#reach[d^=M]")
    gm_page.mouse.up()
    wait_for_log_text(gm_page, "Ada moves from B2 to D2")
    gm_page.click("[data-door=E2]")
    wait_for_log_text(gm_page, "The door at E2 opens")

    gm_page.get_by_role("button", name="Burst").click()
    gm_page.get_by_text("Pick a square for Burst").wait_for()
    gm_page.mouse.move(*get_square_center(gm_page, "B3"))
    gm_page.get_by_text("B3 · catches Orc 2").wait_for()
    gm_page.mouse.click(*get_square_center(gm_page, "B3"))
    wait_for_log_text(gm_page, "Orc 2 takes 2 damage")

    gm_page.wait_for_selector("body:not([aria-busy]) .picked:not([data-armed])")
    for key in ("m", "ArrowUp", "Enter"):
        gm_page.keyboard.press(key)
    wait_for_log_text(gm_page, "Ada moves from D2 to D1")

    gm_page.wait_for_selector("body:not([aria-busy])")
    gm_page.mouse.move(*get_square_center(gm_page, "B4"))
    gm_page.mouse.down()
    gm_page.mouse.move(*get_square_center(gm_page, "C1"), steps=2)
    gm_page.mouse.up()
    wait_for_log_text(gm_page, "Orc 2 is put on C1")

    gm_page.wait_for_selector("body:not([aria-busy]) [data-target='Orc 2']")
    gm_page.evaluate("Promise.all(document.getAnimations().map(({finished}) => finished))")
    gm_page.mouse.click(*get_square_center(gm_page, "C1"))
    gm_page.locator("#aiming", has_text="Orc 2 · 69% to land").wait_for()
    gm_page.locator("#sheet", has_text="Orc 2").wait_for()
    gm_page.mouse.click(*get_square_center(gm_page, "C1"))
    wait_for_log_text(gm_page, "Orc 2 with Axe")

    initial_center = get_square_center(gm_page, "G4")
    gm_page.mouse.move(*initial_center)
    gm_page.mouse.down()
    gm_page.mouse.move(initial_center[0] - 50, initial_center[1], steps=2)
    gm_page.mouse.up()
    assert get_square_center(gm_page, "G4") == pytest.approx(
        [initial_center[0] - 50, initial_center[1]], abs=2
    )
    square_width = get_square_width(gm_page)
    gm_page.get_by_role("button", name="Zoom in").click()
    assert get_square_width(gm_page) == pytest.approx(square_width * 1.4, abs=1)


def test_player_page_supports_touch_and_reactions_after_reconnect(server, open_player_page):
    fight_name = server.start_fight(HALL_YAML)
    player_page = open_player_page(fight_name, allowed_errors=["ERR_CONNECTION", "WebSocket"])
    player_page.touchscreen.tap(*get_square_center(player_page, "B2"))
    player_page.touchscreen.tap(*get_square_center(player_page, "B3"))
    player_page.locator("#aiming").get_by_role("button", name="Move").tap()
    wait_for_log_text(player_page, "Ada moves from B2 to B3")

    cdp_session = player_page.context.new_cdp_session(player_page)
    (x, y) = get_square_center(player_page, "G3")
    square_width = get_square_width(player_page)
    for event_type, offset in (
        ("touchStart", 20),
        ("touchMove", 30),
        ("touchMove", 40),
        ("touchEnd", 0),
    ):
        points = [
            {"x": x + direction * offset, "y": y, "id": direction + 1}
            for direction in (-1, 1)
            if offset
        ]
        cdp_session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
    assert get_square_width(player_page) == pytest.approx(square_width * 2, abs=2)

    server.stop_server()
    player_page.get_by_text("Reconnecting").wait_for()
    table = fracas.resume(server.data_directory.find_fight_file(fight_name))
    table.do("end")
    table.do("Orc 2: move F4")
    server.restart_server()
    player_page.locator(".prompt", has_text="opportunity attack").get_by_role(
        "button", name="Attack"
    ).tap()
    wait_for_log_text(player_page, "Orc 2 moves from B4")


def test_gm_tools_execute_commands_from_forms(server, open_gm_page):
    html_name = "<img src=x onerror=alert(1)> 'Imp\" & co"
    gm_page = open_gm_page(server.start_fight(DUEL_YAML), allowed_errors=["400"])
    dialog = gm_page.locator("#dialog")

    gm_page.get_by_role("button", name="End turn").dblclick()
    gm_page.wait_for_selector("body:not([aria-busy]) [data-actor=Bo]")
    gm_page.get_by_label("Select Ada").check()
    gm_page.locator("[data-hurt=Orc]").click(modifiers=["Shift"])
    gm_page.keyboard.type("7\n")
    wait_for_log_text(gm_page, "Orc takes 7 damage")
    combatants = TableClient(server, "duel").get_state()["view"]["combatants"]
    assert [combatant["hp"] for combatant in combatants] == [43, 50, 83]
    gm_page.wait_for_selector("body:not([aria-busy])")
    gm_page.keyboard.press("z")
    gm_page.locator("[data-hurt=Orc]", has_text="90/90").wait_for()

    gm_page.locator("#order .name", has_text="Orc").click()
    gm_page.locator("#sheet", has_text="Club").get_by_role("button", name="Condition").click()
    dialog.get_by_label("Condition").fill("on fire")
    dialog.get_by_label("Lasts").fill("2 rounds")
    click_and_wait_for_response(gm_page, dialog.get_by_role("button", name="Do it", exact=True))
    gm_page.locator("#order").get_by_text("on fire until round").wait_for()
    click_and_wait_for_response(gm_page, gm_page.get_by_role("button", name="End on fire"))
    wait_for_log_text(gm_page, "Orc loses on fire")

    gm_page.locator("#sheet").get_by_role("button", name="Rename").click()
    dialog.get_by_label("New name").fill(html_name)
    click_and_wait_for_response(gm_page, dialog.get_by_role("button", name="Do it", exact=True))
    gm_page.locator("#rolled").fill("4")
    click_and_wait_for_response(gm_page, gm_page.locator(".target", has_text=html_name))
    wait_for_log_text(gm_page, f"{html_name} takes 4 damage")
    assert gm_page.locator("main img").count() == 0

    gm_page.keyboard.press("/")
    gm_page.keyboard.type("Ada: att")
    gm_page.wait_for_selector("#completions option[value='Ada: attack']", state="attached")
    gm_page.keyboard.press("Tab")
    gm_page.keyboard.type("<img\n")
    gm_page.get_by_role("button", name="Do it anyway").click()
    wait_for_log_text(gm_page, "The GM waives a rule for Ada")

    gm_page.get_by_role("button", name="Copy as a forum post").click()
    gm_page.wait_for_selector("#post[open]")
    assert "[b]Duel" in gm_page.get_by_label("The post").input_value()


def test_revoked_player_page_is_disconnected_immediately(server, open_gm_page, open_player_page):
    fight_name = server.start_fight(DUEL_YAML)
    gm_page, player_page = (
        open_gm_page(fight_name),
        open_player_page(fight_name, allowed_errors=["401"]),
    )
    gm_page.get_by_role("button", name="Invite players").click()
    gm_page.locator(".seats li", has_text="Sam").get_by_role("button", name="Revoke").click()
    player_page.get_by_text("ask the GM for a new one").wait_for()
