"""Pools, options and the questions of abilities on the fight pages."""

from ability_model_sheets import build_encounter_yaml
from web.table_driver import (
    click_and_wait_for_response,
    get_button,
    get_roster_row,
    get_target_button,
    start_table,
)


def start_ayla_turn(server, *commands):
    encounter_yaml = build_encounter_yaml("nimble").replace(
        "name: Ayla", "name: Ayla\n  player: Sam"
    )
    return start_table(server, encounter_yaml, "set Ayla actions 3", *commands)


def get_pool(table, name):
    return next(pool for pool in table.show()["Ayla"].pools if pool.name == name)


def test_gm_sets_pools_and_combines_options_by_clicking(server, open_gm_page):
    fight_name, table = start_ayla_turn(server, "order heroes never")
    page = open_gm_page(fight_name)
    get_roster_row(page, "Ayla").locator("button.name").click()
    page.locator(".pools form", has_text="Fury").locator("input").fill("4 2")
    click_and_wait_for_response(page, get_button(page, "Set fury"))
    click_and_wait_for_response(page, get_button(page, "1 less grace"))
    get_roster_row(page, "Ayla").locator(".faces", has_text="2 4").wait_for()
    for label in ("Mighty x2 (2 grace)", "Reckless (1 fury)"):
        get_button(page, label).click()
        page.get_by_role("button", name=label, exact=True, pressed=True).wait_for()
    click_and_wait_for_response(page, get_target_button(page, "Orc 1"))
    assert (get_pool(table, "fury").faces, get_pool(table, "grace").count) == ([4], 9)


def test_player_enters_an_amount_and_gives_an_order_from_a_question(server, open_player_page):
    fight_name, table = start_ayla_turn(server, "order defend never", "use mend on bo")
    page = open_player_page(fight_name)
    page.get_by_label("Amount, from 1 to 12").fill("5")
    click_and_wait_for_response(page, get_button(page, "Spend"))
    assert get_pool(table, "grace").count == 7
    assert "Malice" not in page.content()
    for command in ("end", "end", "order bo never"):
        table.do(command)
    table.do("attack ayla", [5])
    page.locator(".prompt", has_text="5 becomes 4 for 1").wait_for()
    page.get_by_text("Stop asking").click()
    click_and_wait_for_response(page, get_button(page, "Always use it"))
    assert (table.show().questions, table.show()["Ayla"].hp) == ([], 36)
