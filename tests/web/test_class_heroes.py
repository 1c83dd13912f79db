"""Building heroes from the game's library, through the builder's API and its page."""

import re

from playwright.sync_api import expect

import fracas

CLASS_NAMES = ("Berserker", "Mage", "Shepherd", "The Cheat")


def open_party_builder(server, open_page, **options):
    page = open_page(server.gm_link, **options)
    page.goto(f"{server.url.rstrip('/')}/build/parties?rules=nimble")
    return page


def expand_hero_card(page, name):
    card = page.locator("#heroes .creature").filter(has=page.get_by_label(f"Remove {name}"))
    card.locator(".toggle").first.click()
    return card


def save_party(page, server):
    with page.expect_response(re.compile("/api/drafts/")):
        page.get_by_role("button", name="Save", exact=True).click()
    return next(server.data_directory.parties.glob("*.yaml"))


def test_party_is_built_from_classes_and_saved_in_short_form(server, open_page, tmp_path):
    page = open_party_builder(server, open_page, is_phone=True)
    page.get_by_label("Party level").fill("5")
    for name in CLASS_NAMES:
        page.get_by_label("Add a hero of a class").select_option(label=name)
    expect(page.locator("#heroes .creature").first).to_contain_text("HP 54")

    berserker = expand_hero_card(page, "Berserker")
    expect(berserker.get_by_label("Savage Arsenal")).to_have_value("Death Blow")
    expect(berserker.get_by_label("STR", exact=True)).to_have_attribute("placeholder", "3")
    berserker.get_by_label("Subclass").select_option("Path of the Red Mist")
    berserker.get_by_label("Savage Arsenal").select_option("Whirlwind")
    expect(berserker.locator(".granted")).to_contain_text("Blood Frenzy")
    expect(berserker.locator(".granted")).to_contain_text("Whirlwind")
    expect(berserker.locator(".granted")).not_to_contain_text("Stone's Resilience")

    mage = expand_hero_card(page, "Mage")
    mage.get_by_role("button", name="Magic").click()
    mage.get_by_label("Spells from the library").select_option("Heal")
    expect(mage.locator(".granted")).to_contain_text("Heal")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.get_by_label("Party level").fill("6")
    expect(berserker.get_by_label("Savage Arsenal 2")).to_have_value("Death Blow")
    party_file = save_party(page, server)
    encounter_file = tmp_path / "encounter.yaml"
    encounter_file.write_text(f"rules: nimble\nparty: {party_file}\nmonsters: [Ogre]")
    heroes = fracas.load(encounter_file).data["heroes"]
    assert heroes[0] == {
        "name": "Berserker",
        "class": "berserker",
        "level": "6",
        "features": ["class", "Path of the Red Mist", "Whirlwind"],
    }
    assert (heroes[1]["spells"], heroes[3]["level"]) == (["Heal"], "6")


def test_picks_above_a_lowered_level_are_reported_and_can_be_removed(server, open_page):
    page = open_party_builder(server, open_page)
    page.get_by_label("Party level").fill("5")
    page.get_by_label("Add a hero of a class").select_option(label="Berserker")
    card = expand_hero_card(page, "Berserker")
    card.get_by_label("Savage Arsenal").select_option("Whirlwind")
    expect(card.locator(".granted")).to_contain_text("Whirlwind")
    card.get_by_label("Level", exact=True).fill("3")
    expect(card.locator("[data-key=features] .mistake")).to_contain_text("requires level 4")
    card.get_by_role("button", name="Remove the picks that no longer fit").click()
    expect(page.locator("#todo")).to_be_hidden()


def test_spells_of_a_monster_are_picked_from_a_list(server, open_page):
    page = open_page(server.gm_link)
    page.goto(f"{server.url}/build/encounters?rules=nimble")
    page.get_by_role("button", name="New monster").click()
    page.get_by_role("button", name="Magic").click()
    page.get_by_label("Spells from the library").select_option("Zap")
    expect(page.locator("#monsters .granted")).to_contain_text("Zap")


def test_passes_spell_is_picked_and_its_missing_slots_are_reported(server, open_page):
    page = open_page(server.gm_link)
    page.goto(f"{server.url}/build/encounters?rules=passes")
    page.get_by_role("button", name="New monster").click()
    page.get_by_role("button", name="Magic").click()
    page.get_by_label("Spells from the library").select_option("Fireball")
    expect(page.locator("#monsters")).to_contain_text("the caster has no 'slots'")
    page.get_by_label("Spell slots").fill("4, 3, 2")
    page.get_by_label("Save DC").fill("15")
    page.get_by_label("Save DC").blur()
    expect(page.locator("#monsters .granted")).to_contain_text("DC 15 DEX save")
