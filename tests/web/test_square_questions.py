"""A free move's question and a zone on the fight page."""

from playwright.sync_api import expect
from web.table_driver import get_square_center, start_table, wait_for_log_text

ENCOUNTER = """
rules: nimble
heroes:
  - name: Ada
    player: Sam
    hp: 30
    dex: 2
    at: B2
    attacks: {name: Axe, damage: 1d8}
    abilities:
      - {name: Dart, cost: 0, move: 2}
      - {name: Thorns, range: 9, area: {shape: cube, size: 3}, zone: {difficult: true}}
monsters: {name: Ogre, hp: 60, at: H2}
table: {dice: auto}
map: |
  ..........
  ..........
  ..........
  ..........
  ..........
"""


def test_click_on_the_map_answers_a_square_question(server, open_gm_page):
    fight_name, _ = start_table(server, ENCOUNTER, "use Thorns at F4", "use Dart")
    page = open_gm_page(fight_name)
    expect(page.locator("#zones text")).to_have_text("Thorns")
    assert page.locator("#reach").get_attribute("d").count("M") == 15
    page.mouse.click(*get_square_center(page, "C4"))
    wait_for_log_text(page, "Ada moves from B2 to C4")
    expect(page.locator(".prompt")).to_have_count(0)


def test_phone_tap_selects_a_square_and_a_second_tap_confirms_it(server, open_player_page):
    fight_name, _ = start_table(server, ENCOUNTER, "use Dart")
    page = open_player_page(fight_name)
    page.locator("#map").scroll_into_view_if_needed()
    page.touchscreen.tap(*get_square_center(page, "C3"))
    expect(page.locator("#confirm")).to_have_text("Move")
    page.touchscreen.tap(*get_square_center(page, "C3"))
    expect(page.locator(".prompt")).to_have_count(0)
    expect(page.locator('.token[data-name="Ada"]')).to_have_attribute("data-x", "2")
