"""The import dialog's search, paste box and report, against a mock of the online services."""

import re
from base64 import b64encode

import pytest
from mock_services import COLLECTION_ID, mock_service  # noqa: F401
from playwright.sync_api import expect

PASTED_BLOCKS = """Dab Lvl 1 9
Flat. It hides in sand.
Bite. 1d4.
Ling Lvl 2 M 20
Long. It fills a corridor.
Slick. It slides through bars.
Bite. 1d8.
"""


@pytest.fixture
def service(request):
    return request.getfixturevalue("mock_service")


def test_pasted_address_is_fetched_but_uploaded_address_is_not(server, service):
    address = f"https://nimble.nexus/collections/weir-{COLLECTION_ID}"
    upload = {"name": "a.txt", "content": b64encode(address.encode()).decode()}
    assert server.gm_client.post("/api/import", json={"files": [upload]}).status_code == 400
    assert service.request_paths == []
    report = server.gm_client.post("/api/import", json={"pasted": f"{address}\n"}).json()
    assert (report["bestiary"], len(report["creatures"])) == ("weir-folk.nimble.yaml", 2)


def test_dialog_imports_selected_matches_and_pasted_text(service, server, open_page):
    page = open_page(server.gm_link, is_phone=True, allowed_errors=["400"])
    page.get_by_role("button", name="Import creatures").first.click()
    page.get_by_label("Search online").select_option("nexus")
    page.get_by_label("Monster's name").fill("eel")
    assert service.request_paths == []
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Show more").click()
    page.get_by_label("Eel 24").check()

    service.overrides_by_path["/api/monsters"] = lambda handler: handler.send_reply(503)
    page.get_by_label("Monster's name").fill("gull 201")
    page.keyboard.press("Enter")
    expect(page.locator("#import [role=alert]")).to_contain_text("Nimble Nexus answered 503")
    service.overrides_by_path.clear()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Gull 201")).to_be_checked()

    page.get_by_label("Paste stat blocks").fill(PASTED_BLOCKS)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#import-report li b")).to_have_text(
        ["Ling", "Dab", "Eel 24", "Gull 201"], timeout=60_000
    )


def test_pasted_bestiary_is_named_after_its_first_creature(server):
    report = server.gm_client.post("/api/import", json={"pasted": PASTED_BLOCKS}).json()
    assert report["bestiary"] == "dab-and-others.nimble.yaml"


@pytest.mark.parametrize(("rules", "expected"), [("nimble", ["nexus"]), ("passes", [])])
def test_builder_preselects_online_service_of_its_game(server, rules, expected):
    html = server.gm_client.get(f"/build/encounters?rules={rules}").text
    assert re.findall(r'value="(open5e|nexus)" selected', html) == expected
