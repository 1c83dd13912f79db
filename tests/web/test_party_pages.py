"""Browser tests of parties, overrides, deleted files and in-place saving."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from web.builder_driver import create_encounter, fill_fields
from web.library_client import MAP_ROWS, RAT_SHEET, LibraryClient, build_hero_sheet
from web.test_library_pages import SMALL_VIEWPORT_OPTIONS, click_button, short_simulations  # noqa: F401

RELEASED_OVERRIDES_FILE = Path(__file__).parents[1] / "data/library_overrides/cellar.yaml"


@pytest.fixture
def library(server):
    return LibraryClient(server)


@pytest.fixture
def open_path(server, open_page):
    def open_path(path="", **options):
        return open_page(
            server.gm_link.replace("/?", f"/{path}?"), **SMALL_VIEWPORT_OPTIONS | options
        )

    return open_path


def save_draft(page):
    with page.expect_response(re.compile("/api/drafts/")):
        click_button(page, "Save")
    expect(page.locator("#saved")).to_have_text("Saved")


def expand_hero_card(page, name):
    card = page.locator("#heroes .creature").filter(has_text=name)
    card.locator(".toggle").first.click()
    return card


def delete_library_item(page, title):
    page.get_by_label(f"More for {title}").click()
    click_button(page, "Delete")


def test_overridden_fields_are_indicated_and_can_be_reset(library, open_path):
    party_heroes = [build_hero_sheet("Ayla"), build_hero_sheet("Bo")]
    library.create_file("parties", title="Us", heroes=party_heroes, table={"dice": "faces"})
    heroes = [build_hero_sheet("Ayla"), build_hero_sheet("Bo", 9, ac="12")]
    name = library.create_file(
        "encounters", heroes=heroes, monsters=[RAT_SHEET], table={"dice": "totals"}
    )
    page = open_path(f"build/encounters/{name}")
    page.get_by_label("Saved party").select_option(label="Us")
    expect(page.get_by_label("Overrides of Bo").get_by_role("button")).to_have_count(3)
    card, overrides = expand_hero_card(page, "Ayla"), page.get_by_label("Overrides of Ayla")
    expect(overrides).to_be_hidden()
    fill_fields(card, hp=20)
    expect(overrides).to_contain_text("HP 20party: 14")
    expect(card.locator(".overridden")).to_have_attribute("data-key", "hp")
    card.locator(".folds .toggle").click()
    fill_fields(card, damage="2d6")
    expect(overrides).to_contain_text("Mace 2d6party: Mace 1d6")
    fill_fields(card, hp=14, damage="")
    fill_fields(card, damage="1d6")
    expect(overrides).to_be_hidden()
    click_button(page, "Reset HP to the party's 14")
    click_button(page, "Reset to the party's")
    save_draft(page)
    assert library.load_encounter(name).table.dice == "faces"
    text = (library.root_directory / "encounters" / name).read_text()
    assert "heroes:\n  - name: Bo\n    ac: 12\nmonsters:" in text


def test_encounter_reflects_party_edited_in_another_tab(server, library, open_path):
    name = library.create_encounter(
        "Cellar",
        library.create_party("Us", build_hero_sheet("Ayla", 500)),
        monsters=[build_hero_sheet("Ogre", 60)],
    )
    page = open_path(f"build/encounters/{name}")
    win_rate = page.locator("#odds .headline b")
    expect(win_rate).to_have_text(re.compile(r"(9\d|100)(\.\d+)?%"))
    party_page = page.context.new_page()
    party_page.goto(f"{server.url}/build/parties/us.yaml")
    fill_fields(expand_hero_card(party_page, "Ayla"), hp=1, name="Wren")
    save_draft(party_page)
    expect(page.locator("#heroes .creature")).to_have_text(re.compile("WrenHP 1 "))
    expect(win_rate).to_have_text(re.compile(r"^\D*\d(\.\d+)?%"))
    expect(page.locator("#saved")).to_have_text("Saved")


def test_new_party_hero_keeps_placement_when_renamed_without_reload(library, open_path):
    page = open_path(f"build/parties/{library.create_party('Us', 'Ayla')}")
    click_button(page, "New hero")
    card = page.locator("#heroes .creature").last
    fill_fields(card, name="Bo", hp=9)
    save_draft(page)
    heroes = [{"name": "Bo", "at": "B2"}]
    name = library.create_encounter("Cellar", "us.yaml", map=MAP_ROWS, heroes=heroes)
    fill_fields(card, name="Robin")
    save_draft(page)
    assert library.load_hero_summaries(name)[1:] == [("Robin", 9, [(1, 1)])]

    page = open_path(f"build/encounters/{name}")
    token = page.locator("#board .token.heroes").last
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowUp"):
        token.press(key)
    expect(token).to_have_class(re.compile("wrong"))
    expect(page.locator("#todo")).to_contain_text("Robin cannot stand on E1")


def test_deleting_party_in_use_warns_and_builder_restores_it(server, library, open_path):
    name = library.create_encounter("Cellar", library.create_party("Us", "Ayla"))
    page = open_path()
    delete_library_item(page, "Us")
    expect(page.get_by_role("dialog")).to_contain_text("Us is used by Cellar")
    click_button(page.get_by_role("dialog"), "Delete")
    page.get_by_text("Deleted Us.").wait_for()
    page.get_by_label("Find among your files").fill("zz")
    expect(page.locator("#filter-status")).to_have_text("Nothing matches “zz”.")
    library.create_party("Us", "Zed")
    page.goto(f"{server.url}/build/encounters/{name}")
    expect(page.locator("#party option:checked")).to_have_text("Us (deleted)")
    click_button(page, "Restore it")
    expect(page.locator("#heroes .creature")).to_contain_text("Ayla")
    expect(page.locator("#deleted-reference")).to_be_hidden()


@pytest.mark.parametrize("is_removed_externally", [False, True])
def test_new_encounter_ignores_draft_of_deleted_encounter(
    server, library, open_path, is_removed_externally
):
    name = library.create_file("encounters", title="Cellar")
    page = open_path(f"build/encounters/{name}")
    page.get_by_label("Notes").fill("old draft")
    page.goto(server.url)
    if is_removed_externally:
        (library.root_directory / "encounters" / name).unlink()
    else:
        library.send_request("DELETE", f"deleted/{library.delete_file('encounters', name)}")
    create_encounter(page, "passes", "Cellar")
    save_draft(page)
    page.reload()
    expect(page.get_by_label("Title")).to_have_value("Cellar")
    expect(page.get_by_label("Notes")).to_have_value("")
    page.goto(server.url)
    expect(page.locator("#unsaved .item")).to_have_count(1)


def test_saving_keeps_comments_and_order_of_hazards(library, open_path):
    text = (
        "# Session 4\nrules: passes\nnote: 'Room #4'\n"
        "map:\n  size: 9x3\n  dc:\n    H1:I3: 12  # scree\n"
        "heroes: {name: Ayla, hp: 14, at: A1}  # level 2\nmonsters: {name: Rat, at: C1}\n"
    )
    (file := library.root_directory / "encounters/cellar.yaml").write_text(text)
    page = open_path("build/encounters/cellar.yaml")
    save_draft(page)
    assert file.read_text() == text
    page.locator("#map .toggle").click()
    click_button(page, "Add to Squares that take a check")
    page.get_by_label("Squares that take a check: which").last.fill("H1")
    page.get_by_label("Squares that take a check: value").last.fill("18")
    save_draft(page)
    page.reload()
    fill_fields(expand_hero_card(page, "Ayla"), hp=15)
    save_draft(page)
    assert file.read_text() == text.replace("14", "15").replace("scree\n", "scree\n    H1: 18\n")
    assert library.load_encounter(file.name).layout.dc_by_square[7] == 18
    expect(page.locator(".notice:visible")).to_have_count(0)


def test_next_fight_lists_heroes_that_do_not_carry_over(library, open_path):
    fight_name = library.start_and_finish_fight(
        library.create_encounter("Cellar", library.create_party("Us", "Ayla", "Bo"))
    )
    library.edit_hero("parties", "us.yaml", "Bo", name="Robin")
    for title, hero_name in (("Duel", "Ayla"), ("Strangers", "Zed")):
        library.create_file(
            "encounters", title=title, heroes=[build_hero_sheet(hero_name)], monsters=[RAT_SHEET]
        )
    page = open_path()
    page.get_by_label("Next fight after Cellar").click()
    expect(page).to_have_url(re.compile(f"after={fight_name}"))
    expect(page.locator("optgroup[label='With this party'] option")).to_have_text(["Cellar"])
    page.locator("#next").select_option(label="Strangers: replaces the party")
    page.locator("#next").select_option(label="Duel: without Bo")
    expect(page.locator("#absent")).to_have_text("Not in this encounter, and so left behind: Bo.")
    page.locator("#next").select_option("")
    click_button(page, "Go on")
    expect(page.locator("#party option:checked")).to_have_text("Us")
    expect(page.locator("#heroes .toggle b")).to_have_text(["Ayla", "Robin"])


def test_legacy_copies_of_party_heroes_are_reset_together(library, open_path):
    library.create_party("Us", "Ayla", "Bo", {"use": "Maud"})
    # The released builder kept the heroes' whole sheets when their party was chosen.
    shutil.copy(RELEASED_OVERRIDES_FILE, library.root_directory / "encounters")
    page = open_path("build/encounters/cellar.yaml")
    expect(page.get_by_label("Overrides of Bo")).to_contain_text("HP 12party: 14")
    expect(page.locator("#hero-overrides")).to_contain_text("2 heroes")
    click_button(page, "Reset every hero")
    expect(page.locator(".overrides:visible, #hero-overrides:visible")).to_have_count(0)
    save_draft(page)
    library.edit_hero("parties", "us.yaml", "Ayla", hp="20")
    ayla, bo, _, guide = library.load_hero_summaries("cellar.yaml")
    assert (ayla, bo, guide[:2]) == (("Ayla", 20, [(0, 0)]), ("Bo", 14, [(1, 1)]), ("Guide", 9))


def test_renamed_non_party_hero_keeps_id_when_saved_as_party(library, open_path):
    fields = {"map": MAP_ROWS, "heroes": [build_hero_sheet("Guide", at="B2")]}
    name = library.create_encounter("Cellar", library.create_party("Us", "Ayla"), **fields)
    library.edit_hero("encounters", name, "Guide", name="Scout")
    page = open_path(f"build/encounters/{name}")
    click_button(page, "Copy its heroes in")
    click_button(page, "Save as a party")
    page.get_by_role("dialog").get_by_role("textbox").fill("Them")
    click_button(page, "Save the party")
    page.get_by_text("Saved the party").wait_for()
    save_draft(page)
    party_text = (library.root_directory / "parties/them.yaml").read_text()
    assert re.findall(r"(?m)^  - (.*)", party_text) == ["name: Ayla", "name: Scout"]
    assert "id: Guide" in party_text
    assert "guest:" not in (library.root_directory / "encounters" / name).read_text()
    assert library.load_hero_summaries(name)[1] == ("Scout", 14, [(1, 1)])
