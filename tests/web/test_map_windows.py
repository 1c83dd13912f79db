"""A map file's windows on the fight page."""

from helpers import REPOSITORY_ROOT

MAP_PATH = REPOSITORY_ROOT / "tests/data/faults/01.dd2vtt"


def test_window_is_drawn_and_has_no_door_button(server, open_gm_page):
    fight_name = server.start_fight(f"""
        rules: passes
        map: {{file: '{MAP_PATH}'}}
        heroes: {{name: Wren, hp: 20, ac: 10, initiative: 30, at: B2}}
        monsters: {{name: Rat, hp: 5, ac: 10, at: D2}}
    """)
    page = open_gm_page(fight_name)
    assert page.locator("#map .windows").get_attribute("d") == "M80 40L80 80"
    assert page.locator("#map .door").count() == 0
