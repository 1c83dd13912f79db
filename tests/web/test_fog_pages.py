"""The GM's fog controls, and the fog on a player's page."""

from playwright.sync_api import expect
from web.builder_driver import add_creature_from_bestiary, create_encounter
from web.table_client import TableClient
from web.table_driver import get_button, open_table, start_table, wait_for_connection

ROOMS_YAML = """
rules: nimble
map: "..#...\\n..+...\\n..#..."
heroes: {name: Ada, player: Sam, at: A1, hp: 20}
monsters: {name: Orc, at: E2, hp: 20}
"""


def get_square_center(page, x, y):
    box = page.locator("#map .floor").bounding_box()
    return box["x"] + (x + 0.5) * box["width"] / 6, box["y"] + (y + 0.5) * box["height"] / 3


def test_gm_reveals_a_dragged_region_and_views_the_table_as_a_player(
    server, open_gm_page, open_player_page
):
    fight_name, table = start_table(server, ROOMS_YAML)
    gm_page, player_page = open_gm_page(fight_name), open_player_page(fight_name)
    expect(gm_page.locator(".fog.unexplored")).to_be_visible()
    expect(player_page.locator(".token")).to_have_count(1)
    get_button(gm_page, "Fog of war").click()
    gm_page.locator('[data-fog-tool="reveal"]').click()
    gm_page.mouse.move(*get_square_center(gm_page, 4, 1))
    gm_page.mouse.down()
    gm_page.mouse.move(*get_square_center(gm_page, 3, 0))
    gm_page.mouse.up()
    expect(player_page.locator(".token")).to_have_count(2)
    assert table.map("Sam").fog.rows == [".....?", ".....?", "...???"]
    assert table.show()["Orc"].at == "E2"

    get_button(gm_page, "Fog of war").click()
    gm_page.get_by_role("link", name="Sam").click()
    gm_page.wait_for_selector("body.player")
    wait_for_connection(gm_page)
    table.undo()
    expect(gm_page.locator(".token")).to_have_count(1)
    assert "Orc" not in gm_page.content()


def test_gm_draws_a_wall_and_opens_a_window_in_it(server, open_gm_page, open_player_page):
    fight_name, table = start_table(server, ROOMS_YAML.replace("#", ".").replace("+", "."))
    table.do("Ada: no")
    gm_page, player_page = open_gm_page(fight_name), open_player_page(fight_name)
    get_button(gm_page, "Change walls").click()
    gm_page.locator('#wall-tools [data-wall-tool="add"]').click()
    gm_page.mouse.move(*get_square_center(gm_page, 2.6, -0.4))
    gm_page.mouse.down()
    gm_page.mouse.move(*get_square_center(gm_page, 2.4, 2.4))
    gm_page.mouse.up()
    expect(player_page.locator(".token")).to_have_count(1)
    expect(gm_page.locator("#ground .walls")).to_have_count(1)
    gm_page.locator('#wall-tools [data-wall-tool="window"]').click()
    gm_page.mouse.click(*get_square_center(gm_page, 2.4, 1))
    expect(player_page.locator(".token")).to_have_count(2)
    assert table.map().windows == [(3, 1, 3, 2)]
    gm_page.keyboard.press("Escape")
    expect(gm_page.locator("#wall-tools")).to_be_hidden()


def test_viewing_as_a_player_is_read_only_and_for_the_gm_alone(server):
    fight_name, _ = start_table(server, ROOMS_YAML)
    gm, sam = TableClient(server, fight_name), TableClient(server, fight_name, "Sam")
    assert gm.send_get_request("", as_player="Sam").json()["map"] == sam.get_state()["map"]
    response = gm.client.post(f"{gm.api_url}/commands?as_player=Sam", json={"command": "end"})
    assert response.status_code == 403
    assert sam.client.get(f"/fights/{fight_name}?as_player=Sam").status_code == 403


def test_builder_turns_the_fog_off(server, open_page):
    page = open_page(server.gm_link)
    create_encounter(page, "nimble", "Open ground")
    for side in ("heroes", "monsters"):
        add_creature_from_bestiary(page, side)
    page.get_by_text("Table and tactics").click()
    get_button(page, "Set How the table starts out").click()
    checkbox = page.get_by_label("Fog of war")
    expect(checkbox).to_be_checked()
    checkbox.uncheck()
    get_button(page, "Start the fight").click()
    page.wait_for_url("**/fights/*")
    assert not open_table(server, page.url.rpartition("/")[2]).encounter.table.fog
