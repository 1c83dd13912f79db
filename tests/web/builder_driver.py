"""Playwright helpers that build an encounter through the builder page."""

import json
import re

ONE_PIXEL_PNG_BASE64 = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="  # noqa: E501
VTT_WALL = [{"x": 4, "y": 0}, {"x": 4, "y": 3}]
VTT_JSON = json.dumps(
    {
        "resolution": {"map_size": {"x": 8, "y": 5}},
        "line_of_sight": [VTT_WALL],
        "image": ONE_PIXEL_PNG_BASE64,
    }
)


def create_encounter(page, game, title):
    """Open a new draft for `game`. `page` must be on the home page."""
    page.get_by_role("button", name="Build an encounter").click()
    page.locator(f"#new-encounters a[href$='rules={game}']").click()
    page.get_by_label("Title").fill(title)


def add_creature_from_bestiary(page, side, name=""):
    """Add the first search result to `side` ("heroes" or "monsters"), and return its card."""
    section = page.locator(f"#{side}")
    section.locator("button.find").click()
    section.get_by_role("searchbox").fill(name)
    section.get_by_role("searchbox").press("Enter")
    section.get_by_text(re.compile("^Added ")).wait_for()
    section.get_by_role("searchbox").press("Escape")
    return section.locator(".creature").last


def fill_fields(container, **values):
    """Fill the first visible input for each key of `values`."""
    for key, value in values.items():
        container.locator(f"[data-key={key}] :is(input, textarea):visible").first.fill(str(value))


def build_and_start_fight(page, game, hero, player, monster, monster_hp=None, has_map=False):
    """Build an encounter from the home page, start it, and return the name of the fight.

    The hero and the monster are the first entries in the game's bestiary, renamed.
    """
    create_encounter(page, game, f"{hero} and the {monster}")
    values_by_side = {
        "heroes": {"name": hero, "player": player},
        "monsters": {"name": monster} | ({"hp": monster_hp} if monster_hp else {}),
    }
    for side, values in values_by_side.items():
        card = add_creature_from_bestiary(page, side)
        card.locator(".toggle").first.click()
        fill_fields(card, **values)
    if has_map:
        page.get_by_role("button", name="Draw a map").click()
        page.locator("#board .token").nth(1).wait_for()
    page.get_by_role("button", name="Start the fight").click()
    page.wait_for_url("**/fights/*")
    return page.url.rpartition("/")[2]
