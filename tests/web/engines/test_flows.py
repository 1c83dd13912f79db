"""The main user flows in Firefox and WebKit. The other browser tests cover Chromium.

Each test leaves a screenshot of its last state in its temporary directory.
"""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from web.engines.drivers import FirefoxDriver, MissingProgramError, WebKitDriver, wait_until
from web.engines.page import ENTER_KEY, ESCAPE_KEY, PageDriver
from web.table_client import TableClient

import fracas

DRIVER_CLASSES = {"firefox": FirefoxDriver, "webkit": WebKitDriver}
LAPTOP_VIEWPORT, PHONE_VIEWPORT = (1366, 768), (360, 740)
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
  - {name: Ada, player: Sam, at: B2, hp: 50, armor: 3, dex: 20, attacks: {name: Axe, damage: 1d6+4}}
monsters: {name: Orc, at: A1, hp: 25, attacks: {name: Club, damage: 1d8}}
"""


@pytest.fixture(scope="module", params=DRIVER_CLASSES)
def driver(request, tmp_path_factory):
    with ExitStack() as exit_stack:
        try:
            driver = DRIVER_CLASSES[request.param](exit_stack, tmp_path_factory.mktemp("profile"))
        except MissingProgramError as error:
            abort_test = pytest.fail if os.environ.get("FRACAS_NEEDS_BROWSER") else pytest.skip
            abort_test(str(error))
        yield driver


@pytest.fixture(autouse=True)
def inject_error_recorder(monkeypatch):
    """Prepend the recorder to the first script of every page: WebKit's driver reports no errors."""
    create_response = StaticFiles.file_response

    def create_patched_response(self, path, *arguments):
        if Path(path).name != "theme.js":
            return create_response(self, path, *arguments)
        script = (
            Path(__file__).with_name("error_recorder.js").read_bytes() + Path(path).read_bytes()
        )
        return Response(script, media_type="text/javascript")

    monkeypatch.setattr(StaticFiles, "file_response", create_patched_response)


@pytest.fixture
def page(driver, server, tmp_path):
    """A page that fails its test on any script or console error."""
    page = PageDriver(driver)
    yield page
    errors = page.pop_errors()
    (tmp_path / "screenshot.png").write_bytes(driver.capture_screenshot())
    driver.delete_cookies()
    driver.navigate_to_url("about:blank")
    assert errors == []


def open_link(page, link, is_phone=False):
    width, height = PHONE_VIEWPORT if is_phone else LAPTOP_VIEWPORT
    page.pointer_type = "touch" if is_phone and page.driver.supports_touch else "mouse"
    page.driver.set_viewport(width, height)
    page.driver.navigate_to_url(link)
    page.wait_for_expression(f"innerWidth === {width}")


def wait_for_connection(page):
    page.wait_for_expression("'live' in document.body.dataset")


def open_gm_page(page, server, fight_name):
    open_link(page, server.gm_link.replace("/?", f"/fights/{fight_name}?"))
    wait_for_connection(page)


def open_player_page(page, server, fight_name):
    open_link(
        page, f"{server.url}/join/{TableClient(server, fight_name, 'Sam').key}", is_phone=True
    )
    wait_for_connection(page)


def resume_fight(server, fight_name):
    return fracas.resume(server.data_directory.find_fight_file(fight_name))


def test_script_errors_are_detected(page, server):
    open_link(page, server.gm_link)
    page.driver.evaluate_expression("void setTimeout(() => null.deliberate)")
    assert len(wait_until(page.pop_errors, "the error")) == 1


def test_encounter_is_built_and_saved(page, server):
    open_link(page, server.gm_link)
    page.click_element("^Build an encounter")
    page.click_element("^Nimble", role="link")
    page.wait_for_element("button", "^Find a hero")
    page.fill_input("^Title$", "Night raid")
    for noun in ("hero", "monster"):
        page.click_element(f"^Find a {noun}")
        page.click_element(f"^Search for a {noun}", role="textbox")
        page.press_keys(ENTER_KEY)
        page.wait_for_element("text", "^Added ")
        page.press_keys(ESCAPE_KEY)
    page.click_element("^Draw a map")
    page.click_element("^Save$")
    [path] = wait_until(
        lambda: list(server.data_directory.root.glob("encounters/*.yaml")), "the saved file"
    )
    encounter = fracas.load(path)
    assert (encounter.title, len(encounter.entries)) == ("Night raid", 2)
    assert encounter.layout is not None


def test_gm_completes_fight_with_buttons_and_form(page, server):
    fight_name = server.start_fight(HALL_YAML)
    table = resume_fight(server, fight_name)
    open_gm_page(page, server, fight_name)
    page.click_element("^Add a creature")
    page.fill_input("^(Name|What|New name|Creature)", "Grub")
    page.fill_input("(?:HP|Hit points)", "3")
    page.press_keys(ENTER_KEY)
    page.wait_for_text("Grub joins the fight")
    assert table.show()["Grub"].hp == 3
    table.do("remove Grub")
    while not (view := table.show()).over:
        last_event_selector = f"#log [data-id='{len(table.log()) - 1}']"
        page.wait_for_expression(f'!!document.querySelector("{last_event_selector}")')
        if view.questions:
            button_name = "^No$"
        elif any(option.targets for option in table.options()):
            button_name = "to land"
        else:
            button_name = "^End turn"
        click_and_wait_for_step(page, table, button_name)
    page.wait_for_element("heading", "Victory for the heroes")
    assert any("with Club" in event.text for event in table.log())


def click_and_wait_for_step(page, table, button_name):
    step_number = table.read_last_step().number
    page.click_element(button_name)
    wait_until(lambda: table.read_last_step().number > step_number, f"the step of {button_name!r}")
    assert table.read_last_step().number == step_number + 1


def test_player_joins_on_phone_attacks_and_defends(page, server):
    fight_name = server.start_fight(HALL_YAML)
    table = resume_fight(server, fight_name)
    open_gm_page(page, server, fight_name)
    page.click_element("^Invite players")
    link = page.wait_for_expression("document.querySelector('dialog a[href*=\"/join/\"]')?.href")
    page.driver.delete_cookies()
    open_link(page, link, is_phone=True)
    page.click_element("^Sam")
    wait_for_connection(page)
    click_and_wait_for_step(page, table, "Orc.* to land")
    page.wait_for_text("Orc with Axe")
    assert table.read_last_step().player == "Sam"
    click_and_wait_for_step(page, table, "^End turn")
    TableClient(server, fight_name).run_commands("Orc: attack Ada", dice=[7])
    page.wait_for_element("button", "^Defend")
    assert not page.has_horizontal_overflow()
    click_and_wait_for_step(page, table, "^Defend")
    page.wait_for_text("Ada takes 4")
    assert table.show()["Ada"].hp == 46


@pytest.mark.parametrize("open_fight_page", [open_gm_page, open_player_page])
def test_dragging_token_moves_combatant(page, server, open_fight_page):
    fight_name = server.start_fight(HALL_YAML)
    open_fight_page(page, server, fight_name)
    page.drag_pointer(*map(page.get_square_center, ("B2", "C2", "D2")))
    page.wait_for_text("Ada moves from B2 to D2")


def test_page_reconnects_and_shows_missed_events(page, server):
    fight_name = server.start_fight(HALL_YAML)
    open_player_page(page, server, fight_name)
    server.stop_server()
    page.wait_for_element("text", "Reconnecting")
    table = resume_fight(server, fight_name)
    table.do("damage Ada 9")
    server.restart_server()
    page.wait_for_text("Ada takes 9")
    click_and_wait_for_step(page, table, "^End turn")
    assert page.find_element_center("text", "Reconnecting") is None
