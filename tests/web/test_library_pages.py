"""Browser tests of the home page and the builder."""

import asyncio
import json
import re

import pytest
from playwright.sync_api import expect
from web.builder_driver import VTT_JSON, add_creature_from_bestiary, create_encounter, fill_fields

import fracas
from fracas.rules import list_built_in_game_ids

# The fields, besides HP and an attack, that each game requires for a simulation.
REQUIRED_FIELDS_BY_GAME = {
    "passes": {"ac": 12},
    "dicemob": {"initiative": "2d6"},
    "macchiato": {"str": 14},
}
HTML_NAME = '<img src=x onerror="alert(1)"></script>'
MINIMAL_DRAFT = {"rules": "passes", "title": "Cellar", "heroes": "Ayla", "monsters": "Rat"}
# Rendering dominates the run time of these tests.
SMALL_VIEWPORT_OPTIONS = {"viewport": {"width": 960, "height": 560}, "reduced_motion": "reduce"}

expect.set_options(timeout=30_000)


@pytest.fixture(autouse=True)
def short_simulations(server, monkeypatch):
    """Run short simulations in threads, since process startup would dominate these tests."""
    monkeypatch.setattr(server.app_state.worker_pool, "run_job", asyncio.to_thread)
    for name, value in {
        "simulation_routes.QUICK_SIMULATION_SECONDS": 0.01,
        "simulation_jobs.THROUGHPUT_SAMPLE_SECONDS": 0.01,
        "simulation_jobs.FULL_SIMULATION_SECONDS": 0.05,
        "quick_odds.MIN_FIGHT_COUNT": 0,
    }.items():
        monkeypatch.setattr(f"fracas.web.library.{name}", value)
    monkeypatch.setattr("fracas.web.library.simulation_jobs.TARGET_TUNING_SECONDS", 0)
    monkeypatch.setattr("fracas.web.library.simulation_jobs.MIN_AUTO_TUNING_FIGHT_COUNT", 30)


def click_button(container, name):
    container.get_by_role("button", name=name, exact=True).first.click()


def save_and_load_encounter(page, server, file_name):
    page.keyboard.press("Control+s")
    page.get_by_text("Saved", exact=True).wait_for()
    return fracas.load(server.data_directory.encounters / file_name)


def open_builder(server, open_page, data=MINIMAL_DRAFT, **options):
    (server.data_directory.encounters / "cellar.yaml").write_text(json.dumps(data))
    options = options if options.get("is_phone") else SMALL_VIEWPORT_OPTIONS | options
    return open_page(server.gm_link.replace("/?", "/build/encounters/cellar.yaml?"), **options)


def test_builder_creates_encounter_for_each_game(server, open_page):
    page = open_page(server.gm_link, **SMALL_VIEWPORT_OPTIONS)
    for game in list_built_in_game_ids():
        if game == list_built_in_game_ids()[0]:
            create_encounter(page, game, game)
        else:
            page.goto(f"{server.url}/build/encounters?rules={game}")
            page.get_by_label("Title").fill(game)
        click_button(page, "New hero")
        hero_card = page.locator("#heroes .creature")
        fill_fields(hero_card, name=HTML_NAME, hp=9, **REQUIRED_FIELDS_BY_GAME.get(game, {}))
        click_button(hero_card, "Add attack")
        fill_fields(hero_card.locator(".folds"), name="Poker", damage="1d6")
        if game == "passes":
            fill_fields(hero_card.locator(".folds"), bonus=0)
        add_creature_from_bestiary(page, "monsters").get_by_label("One more").click()
        page.locator("#odds .answer", has_text="the heroes").wait_for()
        hero_entry, monster_entry = save_and_load_encounter(page, server, f"{game}.yaml").entries
        assert (hero_entry.labels, hero_entry.sheet.attacks[0].damage.text) == ([HTML_NAME], "1d6")
        assert len(monster_entry.labels) == 2
    page.goto(server.url)
    expect(page.locator("[data-shelf=encounters] .cast").first).to_contain_text(HTML_NAME)


def test_builder_saves_nested_fields_options_party_and_tuning(server, open_page):
    monster = {
        "name": "Rat",
        "hp": 9,
        "ac": 9,
        "attacks": {"name": "Bite", "bonus": 0, "damage": "1d8"},
    }
    data = MINIMAL_DRAFT | {
        "tactics": "plain",
        "heroes": {"use": "Maud", "hp": 9},
        "monsters": monster,
    }
    page = open_builder(server, open_page, data)
    page.locator("#heroes .toggle").click()
    page.locator("#heroes .folds .toggle").first.click()
    click_button(page, "Effects")
    click_button(page, "Add effect")
    click_button(page, "Add to Adds to rolls")
    page.get_by_label("Adds to rolls: which").fill("dex save")
    page.get_by_label("Adds to rolls: value").fill("1d")
    page.locator("[data-key=add] .mistake").wait_for()
    page.get_by_label("Adds to rolls: value").fill("-1d4")
    page.get_by_label("Conditions", exact=True).fill("prone")
    page.get_by_role("button", name="The game's options").click()
    page.get_by_label("Criticals").uncheck()
    click_button(page, "Save as a party")
    page.get_by_role("textbox", name="Name of the party").fill("Us")
    click_button(page, "Save the party")
    expect(page.locator("#party")).to_have_value("../parties/us.yaml")
    page.get_by_label("What to change").select_option("Rat.count")
    page.get_by_label("Percent").fill("20")
    click_button(page, "Tune")
    page.get_by_role("button", name="Apply").click()
    encounter = save_and_load_encounter(page, server, "cellar.yaml")
    attack = encounter.entries[0].sheet.attacks[0]
    assert (attack.condition, len(attack.effect[0].add)) == (("prone",), 1)
    assert encounter.get_changed_options() == {"criticals": False}
    assert len(encounter.entries[1].labels) > 1
    assert "Maud" not in (server.data_directory.encounters / "cellar.yaml").read_text()


def get_square_center(page, square):
    board = page.locator("#board")
    board.scroll_into_view_if_needed()
    box, x, y = board.bounding_box(), ord(square[0]) - ord("A"), int(square[1]) - 1
    return box["x"] + (x + 0.5) * box["width"] / 6, box["y"] + (y + 0.5) * box["height"] / 4


def test_map_editor_accepts_mouse_keyboard_and_touch_input(server, open_page):
    placed_sheets = {
        "heroes": {"name": "Ayla", "at": "A1"},
        "monsters": {"name": "Rat", "at": "F4"},
    }
    page = open_builder(
        server, open_page, MINIMAL_DRAFT | placed_sheets | {"map": "......\n" * 4}, has_touch=True
    )

    def drag_mouse(start, end):
        page.mouse.move(*get_square_center(page, start))
        page.mouse.down()
        page.mouse.move(*get_square_center(page, end))
        page.mouse.up()

    drag_mouse("A1", "B2")
    page.get_by_label("Ayla, on B2").press("ArrowDown")
    page.touchscreen.tap(*get_square_center(page, "F4"))
    page.touchscreen.tap(*get_square_center(page, "F1"))
    page.get_by_label("Wall", exact=True).check()
    drag_mouse("D1", "D4")
    drag_mouse("A4", "C4")
    click_button(page, "Undo")
    page.get_by_label("Door", exact=True).check()
    page.touchscreen.tap(*get_square_center(page, "D2"))
    page.get_by_label("Water", exact=True).check()
    page.get_by_label("Block", exact=True).check()
    for key in ("ArrowRight", "Space", "ArrowRight", "ArrowDown", "Space"):
        page.locator("#board").press(key)
    encounter = save_and_load_encounter(page, server, "cellar.yaml")
    assert encounter.layout.rows == ["...#..", "...+~~", "...#~~", "...#.."]
    assert [entry.squares for entry in encounter.entries] == [[(1, 2)], [(5, 0)]]

    with page.expect_file_chooser() as chooser:
        click_button(page, "Upload a picture or VTT file")
    chooser.value.set_files({"name": "Hall.uvtt", "mimeType": "", "buffer": VTT_JSON.encode()})
    click_button(page, "Replace the map")
    expect(page.locator("#board image")).to_have_attribute("href", re.compile("Hall"))
    encounter = save_and_load_encounter(page, server, "cellar.yaml")
    assert (encounter.layout.width, len(encounter.layout.walls)) == (8, 1)


def test_unsaved_draft_persists_across_reload_and_edit_conflict(server, open_page):
    page = open_builder(server, open_page, is_phone=True, allowed_errors=["400"])
    page.get_by_label("Title").fill("Mine")
    file = server.data_directory.encounters / "cellar.yaml"
    file.write_text(json.dumps(MINIMAL_DRAFT | {"title": "Theirs"}))
    page.reload()
    expect(page.get_by_label("Title")).to_have_value("Mine")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.goto(server.url)
    page.locator("#unsaved").get_by_role("link", name="Mine").click()
    click_button(page, "Save")
    page.get_by_role("button", name="Save mine as a new file").click()
    expect(page).to_have_url(re.compile("/mine.yaml$"))
    assert fracas.load(file).title == "Theirs"
    page.goto(server.url)
    expect(page.locator("#unsaved")).to_be_hidden()


@pytest.mark.parametrize(
    ("script", "path", "button_name"),
    [("builder.js", "build/encounters/cellar.yaml", "Save"), ("home.js", "", "Import creatures")],
)
def test_buttons_are_hidden_until_script_loads(server, open_page, script, path, button_name):
    page, pending_routes = open_builder(server, open_page), []
    page.route(f"**/{script}", lambda route: pending_routes.append(route))
    with page.expect_request(f"**/{script}"):
        page.goto(f"{server.url.rstrip('/')}/{path}", wait_until="commit")
    locator = page.get_by_role("button", name=button_name, exact=True, include_hidden=True).first
    expect(locator).to_be_attached()
    expect(locator).to_be_hidden()
    pending_routes[0].continue_()
    expect(locator).to_be_visible()


def test_home_page_manages_and_imports_files(server, open_page):
    page = open_page(server.gm_link, **SMALL_VIEWPORT_OPTIONS)
    with page.expect_file_chooser() as chooser:
        click_button(page, "Upload to encounters")
    content = json.dumps(MINIMAL_DRAFT).encode()
    chooser.value.set_files({"name": "a.json", "mimeType": "", "buffer": content})
    page.get_by_label("More for Cellar").click()
    with page.expect_download() as download:
        click_button(page, "Download")
    assert download.value.path().read_bytes() == content
    page.get_by_label("More for Cellar").click()
    click_button(page, "Rename")
    page.get_by_role("textbox", name="New name").fill("Attic")
    page.keyboard.press("Enter")
    page.get_by_label("More for Attic").click()
    click_button(page, "Delete")
    click_button(page, "Undo")
    expect(page.get_by_role("link", name="Attic")).to_be_visible()

    click_button(page, "Import creatures")
    page.get_by_label("For the game").select_option("passes")
    csv_content = f"name,hp,note\nNewt,3,Slimy: it slips away\n,4,\n{HTML_NAME},5,\n".encode()
    page.get_by_label("Files", exact=True).set_input_files(
        {"name": "pond.csv", "mimeType": "", "buffer": csv_content}
    )
    click_button(page, "Import")
    for expected_text in ("Not imported 1", "Left to the GM: Slimy", HTML_NAME):
        expect(page.locator("#import-report")).to_contain_text(expected_text)
    click_button(page, "Done")
    expect(page.locator("[data-shelf=bestiaries]")).to_contain_text("2 creatures")

    page.locator("[data-start=sample]").first.click()
    page.wait_for_url("**/fights/*")
    assert len(server.data_directory.list_fight_files()) == 1
