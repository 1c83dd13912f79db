"""The builder caches the text of each sheet, which must follow every edit."""


def request_attack_text(server, dex, **draft_fields):
    hero = {"name": "Ayla", "hp": 9, "dex": dex, "attacks": [{"name": "Bow", "damage": "1d6+DEX"}]}
    draft = {"rules": "nimble", "heroes": [hero], "monsters": [{"name": "Orc"}], **draft_fields}
    response = server.gm_client.post("/api/check/encounters", json={"draft": draft})
    return response.json()["rows"]["heroes"][0]["texts"]["entries"]["attacks"]["bow"]


def test_text_is_reused_until_its_sheet_changes(server, monkeypatch):
    first_text, second_text = (request_attack_text(server, dex) for dex in (2, 3))
    assert first_text != second_text
    monkeypatch.delattr("fracas.web.library.sheet_texts.SheetTextBuilder.describe_creature")
    assert request_attack_text(server, 2, title="Another title") == first_text
