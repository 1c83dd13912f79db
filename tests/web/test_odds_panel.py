"""Browser test of the builder's odds panel."""

import asyncio

from playwright.sync_api import expect

import fracas

ENCOUNTER_YAML = """
rules: nimble
heroes: {name: Ayla, count: 2, hp: 5, attacks: {name: Sword, damage: 1}}
monsters: {name: Ogre, hp: 90, note: "Spellcasting: fire", attacks: {name: Club, damage: 9}}
"""


def test_panel_qualifies_odds_and_selects_targeting_style(server, open_page, monkeypatch):
    monkeypatch.setattr(server.app_state.worker_pool, "run_job", asyncio.to_thread)
    monkeypatch.setattr(
        "fracas.web.library.simulation_jobs.simulate",
        lambda encounter, **options: fracas.simulate(
            encounter, 20, jobs=1, by_tactics=options.get("by_tactics", True)
        ),
    )
    path = server.data_directory.encounters / "ogre.yaml"
    path.write_text(ENCOUNTER_YAML)
    page = open_page(server.gm_link.replace("/?", "/build/encounters/ogre.yaml?"))
    panel = page.locator("#odds")
    expect(panel.get_by_label("Natural")).to_be_checked(timeout=30_000)
    expect(panel.locator(".answer")).to_contain_text("Defeat is likely")
    expect(panel.locator(".answer")).to_contain_text("Ogre's Spellcasting")
    panel.get_by_label("Ruthless").check()
    page.keyboard.press("Control+s")
    page.get_by_text("Saved", exact=True).wait_for()
    assert fracas.load(path).targeting == "ruthless"
    expect(panel.get_by_label("Ruthless")).to_be_focused()
