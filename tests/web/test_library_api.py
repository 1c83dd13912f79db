"""Tests of the API of the home page and the builder."""

import json
from base64 import b64encode

from web.builder_driver import VTT_JSON

import fracas

HERO_SHEET = {"name": "Ayla", "hp": "30", "ac": "14", "attacks": [{"name": "Mace", "bonus": "4"}]}
RAT_SHEET = {"name": "Rat", "hp": "6", "ac": "10", "attacks": [{"name": "Bite", "damage": "1d4"}]}
BASE_DRAFT = {"rules": "passes", "title": "Rats", "tactics": "plain"}
BASE_DRAFT |= {"heroes": [HERO_SHEET], "monsters": [RAT_SHEET]}


def request_json(server, method, url, **body):
    response = server.gm_client.request(method, f"/api/{url}", json=body or None)
    assert response.is_success, response.text
    return response.json() if response.content else None


def validate_draft(server, category="encounters", **changes):
    return request_json(server, "POST", f"check/{category}", draft=BASE_DRAFT | changes)


def upload_file(server, category, name, content):
    return server.gm_client.post(f"/api/library/{category}", params={"name": name}, content=content)


def get_library_items(server, category):
    return {item["name"]: item for item in request_json(server, "GET", "library")[category]}


def test_library_routes_require_gm_key(server):
    player_client = server.create_client(
        server.app_state.key_store.get_or_create_key("player", "any", "Sam").secret
    )
    paths = server.gm_client.get("/api/openapi.json").json()["paths"]
    routes = [
        (method, path)
        for path in paths
        for method, route in paths[path].items()
        if {"Library", "Builder"} & set(route.get("tags", ()))
    ]
    assert len(routes) > 15
    for method, path in [*routes, ("get", "/"), ("get", "/build/parties"), ("get", "/reports/x")]:
        assert player_client.request(method, path).status_code == 403, path
    assert server.create_client().get("/api/library").status_code == 401


def test_validation_errors_include_field_paths(server):
    bite = {"name": "Bite", "damage": "1d", "effect": [{"add": {"attack": "x"}}, {"speed": "y"}]}
    monsters = [
        RAT_SHEET,
        {"hp": "5"},
        RAT_SHEET | {"name": "Bat", "attacks": [bite], "hitpoints": "3"},
    ]
    result = validate_draft(server, monsters=monsters, options={"criticals": "maybe"})
    assert sorted("/".join(map(str, error["path"])) for error in result["mistakes"]) == [
        "monsters/1/name",
        "monsters/2/attacks/0/damage",
        "monsters/2/attacks/0/effect/0/add/attack",
        "monsters/2/attacks/0/effect/1/speed",
        "monsters/2/hitpoints",
        "options/criticals",
    ]
    assert not result["can_start"]
    incomplete_result = validate_draft(server, monsters=[])
    assert (incomplete_result["mistakes"], incomplete_result["can_start"]) == ([], False)
    name_only_result = validate_draft(server, monsters=[{"name": "Ghost"}])
    assert (name_only_result["can_start"], name_only_result["can_simulate"]) == (True, False)
    assert name_only_result["rows"]["monsters"][0]["lacks"] == ["hp", "attacks", "ac"]


MALFORMED_OVERRIDES = [
    {"heroes": "Ayla", "monsters": {"name": ["a"], "count": "9999"}},
    {"heroes": [None, 3, [], [HERO_SHEET], {"use": 4}], "monsters": None},
    {"map": {"squares": 7, "dc": "x"}, "options": [1], "table": "x", "party": {}},
    {"map": [], "bestiary": {"a": "b"}, "party": ["x"], "title": {"a": 1}},
    {"map": "#", "monsters": [RAT_SHEET | {"at": "Z99", "size": [], "height": "x"}]},
    {"map": "...", "monsters": [RAT_SHEET | {"count": "900"}, RAT_SHEET | {"count": "900"}]},
    {"heroes": [HERO_SHEET | {"Name": "twice", "<<": "x", "": "\ud800"}]},
]


def test_malformed_drafts_are_reported_without_server_error(server):
    for overrides in MALFORMED_OVERRIDES:
        response = server.gm_client.post(
            "/api/check/encounters",
            content=json.dumps({"draft": BASE_DRAFT | overrides}),
            headers={"content-type": "application/json"},
        )
        assert response.status_code == 400 or response.json()["mistakes"]
        (server.data_directory.encounters / "malformed.json").write_text(
            json.dumps(BASE_DRAFT | overrides)
        )
        assert not get_library_items(server, "encounters")["malformed.json"]["is_ready"]
        assert server.gm_client.get("/build/encounters/malformed.json").status_code in (200, 400)


def test_unplaced_creatures_get_free_squares_near_allies(server):
    rats = RAT_SHEET | {"count": "3", "at": "F1, F2"}
    ogre = RAT_SHEET | {"name": "Ogre", "size": "large"}
    result = validate_draft(server, map="...#....\n" * 4, monsters=[rats, ogre])
    assert result["mistakes"] == []
    entries = fracas.loads(json.dumps(result["draft"])).entries
    assert [row["squares"] for rows in result["rows"].values() for row in rows] == [
        list(map(list, entry.squares)) for entry in entries
    ]
    assert entries[1].squares[:2] == [(5, 0), (5, 1)]
    assert [{x > 3 for x, _ in entry.squares} for entry in entries] == [{False}, {True}, {True}]


def test_save_with_stale_version_is_rejected(server):
    saved = request_json(server, "POST", "drafts/encounters", draft=BASE_DRAFT)
    file = server.data_directory.encounters / saved["name"]
    url = f"drafts/encounters/{saved['name']}"
    assert (
        request_json(server, "POST", "drafts/encounters", draft=BASE_DRAFT)["name"] != saved["name"]
    )
    external_content = file.read_text() + "note: by hand\n"
    file.write_text(external_content)
    edited_draft = BASE_DRAFT | {"title": "Mine"}
    response = server.gm_client.put(
        f"/api/{url}", json={"draft": edited_draft, "version": saved["version"]}
    )
    assert (response.json()["kind"], file.read_text()) == ("ChangedMeanwhile", external_content)
    request_json(server, "PUT", url, draft=edited_draft, version=None)
    assert fracas.load(file).title == "Mine"
    (trash_name,) = get_library_items(server, "deleted")
    restored_name = request_json(server, "POST", f"deleted/{trash_name}/restore")["name"]
    assert (server.data_directory.encounters / restored_name).read_text() == external_content


def test_party_is_referenced_and_not_copied_into_encounter(server):
    party = {"rules": "passes", "title": "Us", "heroes": [HERO_SHEET, HERO_SHEET | {"name": "Bo"}]}
    assert request_json(server, "POST", "check/parties", draft=party)["mistakes"] == []
    party_path = f"../parties/{request_json(server, 'POST', 'drafts/parties', draft=party)['name']}"
    result = validate_draft(server, party=party_path, heroes=[{"name": "Bo", "hp": "9"}])
    assert [hero["name"] for hero in result["draft"]["heroes"]] == ["Ayla", "Bo"]
    assert [row["in_party"] for row in result["rows"]["heroes"]] == [True, True]
    name = request_json(server, "POST", "drafts/encounters", draft=result["draft"])["name"]
    assert "Ayla" not in (server.data_directory.encounters / name).read_text()
    for query, source in (("search=ayla&heroes=true", "Us"), ("search=rat&most=1", "Rats")):
        (match,) = request_json(server, "GET", f"games/passes/creatures?{query}")["creatures"]
        assert (match["source"], match["sheet"]["hp"]) == (source, "30" if source == "Us" else "6")
    inlined_yaml = server.gm_client.get(f"/api/library/encounters/{name}?whole=true").text
    for encounter in (
        fracas.load(server.data_directory.encounters / name),
        fracas.loads(inlined_yaml),
    ):
        assert [entry.sheet.hp.text for entry in encounter.entries] == ["30", "9", "6"]


def test_heroes_defined_in_draft_are_not_linked_to_party(server):
    (server.data_directory.bestiaries / "ayla.yaml").write_text(json.dumps(HERO_SHEET))
    result = validate_draft(server, heroes=[{"use": "../bestiaries/ayla.yaml"}])
    assert [row["labels"] for row in result["rows"]["heroes"]] == [["Ayla"]]
    result = validate_draft(server, heroes=[{"hp": "5"}])
    assert len(result["rows"]["heroes"]) == 1


def test_routes_reject_files_outside_data_directory(server, tmp_path):
    (tmp_path / "secret.yaml").write_text("rules: passes\nheroes: {name: Hush, note: swordfish}")
    (tmp_path / "secret.uvtt").write_text(VTT_JSON)
    (server.data_directory.maps / "link").symlink_to(tmp_path)
    (server.data_directory.parties / "middle.yaml").write_text("heroes: {use: ../../secret.yaml}")
    override_cases = [{"party": "../parties/middle.yaml"}, {"house_rules": "x.py"}]
    for directory in ("../..", "..\\..", str(tmp_path), "../maps/link"):
        sheet_path, map_path = f"{directory}/secret.yaml", f"{directory}/secret.uvtt"
        summoner = HERO_SHEET | {"abilities": {"name": "Call", "summons": {"use": sheet_path}}}
        override_cases += [
            {"heroes": {"use": sheet_path}},
            {"heroes": summoner},
            {"party": sheet_path},
        ]
        override_cases += [{"bestiary": sheet_path}, {"map": map_path}, {"map": {"file": map_path}}]
        assert (
            server.gm_client.get("/api/maps/picture", params={"file": map_path}).status_code == 400
        )
    for overrides in override_cases:
        name = upload_file(
            server, "encounters", "reference.json", json.dumps(BASE_DRAFT | overrides)
        ).json()["name"]
        response = server.gm_client.post("/api/fights", json={"encounter": name})
        assert (
            "unknown field" if "house_rules" in overrides else "outside the data"
        ) in response.text
        assert "swordfish" not in json.dumps(validate_draft(server, **overrides))
    fracas.start(fracas.loads(json.dumps(BASE_DRAFT)), tmp_path / "secret.fight")
    for category in ("encounters", "parties", "bestiaries", "fights"):
        name = "secret.fight" if category == "fights" else "secret.yaml"
        (server.data_directory.root / category / name).symlink_to(tmp_path / name)
        assert "outside the data" in get_library_items(server, category)[name]["problem"]
        assert server.gm_client.get(f"/api/library/{category}/{name}").status_code == 400
        assert server.gm_client.post(f"/api/library/{category}/{name}/copy").status_code == 400
    assert (
        upload_file(server, "encounters", "../../up.yaml", "rules: passes").json()["name"]
        == "up.yaml"
    )
    assert server.gm_client.get("/api/library/encounters/..%2Fkeys.json").status_code == 404


def test_corrupt_file_is_reported_without_affecting_others(server):
    valid_fight_name = request_json(server, "POST", "fights", draft=BASE_DRAFT)["name"]
    valid_content = (server.data_directory.fights / f"{valid_fight_name}.fight").read_bytes()
    (server.data_directory.fights / "cut.fight").write_bytes(valid_content[:5000])
    (server.data_directory.encounters / "tabs.yaml").write_text("rules: passes\nheroes:\n\t- a")
    (server.data_directory.encounters / "chess.yaml").write_text("rules: chess")
    (server.data_directory.bestiaries / "empty.yaml").write_text("")
    fights = get_library_items(server, "fights")
    encounters = get_library_items(server, "encounters")
    assert "damaged" in fights["cut.fight"]["problem"]
    assert fights[f"{valid_fight_name}.fight"]["standing"].startswith("Round 1: ")
    assert "line 3" in encounters["tabs.yaml"]["problem"]
    assert "unknown game 'chess'" in encounters["chess.yaml"]["problem"]
    assert "is empty" in server.gm_client.get("/").text
    assert (
        "damaged"
        in upload_file(server, "fights", "cut.fight", valid_content[:5000]).json()["error"]
    )
    assert "limit" in upload_file(server, "parties", "big.yaml", b"#" * 5_000_001).json()["error"]
    assert server.gm_client.get("/api/library/fights/cut.fight").content == valid_content[:5000]


def test_fight_supports_copy_rename_upload_delete_and_carryover(server):
    name = request_json(server, "POST", "fights", draft=BASE_DRAFT)["name"]
    table = fracas.resume(server.data_directory.find_fight_file(name))
    table.do("damage Ayla 7")
    url = f"library/fights/{name}.fight"
    request_json(server, "POST", f"{url}/copy")
    request_json(server, "POST", f"{url}/rename", title="Cellar")
    upload_file(server, "fights", "Sent / over.fight", server.gm_client.get(f"/api/{url}").content)
    titles = sorted(item["title"] for item in request_json(server, "GET", "fights"))
    assert titles == ["Cellar", "Cellar", "Rats (copy)"]
    trash_name = request_json(server, "DELETE", url)["name"]
    assert f"{name}.fight" not in get_library_items(server, "fights")
    request_json(server, "POST", f"deleted/{trash_name}/restore")
    table.do("damage Rat 99")
    assert get_library_items(server, "fights")[f"{name}.fight"]["standing"] == "Won by the heroes"
    draft = server.gm_client.get("/api/drafts/encounters", params={"after": name}).json()["draft"]
    for rest, expected_hp in (("none", 23), ("long", 30)):
        next_fight = request_json(
            server, "POST", "fights", draft=BASE_DRAFT | draft, after=name, rest=rest
        )
        next_table = fracas.resume(server.data_directory.find_fight_file(next_fight["name"]))
        assert next_table.show()["Ayla"].hp == expected_hp


def test_import_simulation_and_tuning_run_in_workers(server):
    csv_text = "name,hp,ac,attack,bonus,damage\nBog rat,6,10,Bite,0,1d4\n"
    csv_text += "=Rat king,20,12,Gnaw,0,1d6\n,5,9,,,\n"
    files = [{"name": "Bog.csv", "content": b64encode(csv_text.encode()).decode()}]
    report = request_json(server, "POST", "import", rules="passes", files=files)
    assert [bool(creature["problem"]) for creature in report["creatures"]] == [False, False, True]
    matches = request_json(server, "GET", "games/passes/creatures?search=RAT")["creatures"]
    assert {"Bog rat", "=Rat king"} < {creature["name"] for creature in matches}
    assert request_json(server, "GET", "games/nimble/creatures?search=bog+rat")["total"] == 0
    assert (
        "'=Rat king"
        in server.gm_client.get(f"/api/library/bestiaries/{report['bestiary']}/csv").text
    )
    fight_name = request_json(server, "POST", "fights", draft=BASE_DRAFT)["name"]
    table = fracas.resume(server.data_directory.find_fight_file(fight_name))
    table.do("add Bog rat")
    assert table.show()["Bog rat"].max_hp == 6

    bestiary_fields = {
        "bestiary": f"../bestiaries/{report['bestiary']}",
        "monsters": [{"use": "Bog rat"}],
    }
    draft = BASE_DRAFT | bestiary_fields | {"heroes": [HERO_SHEET | {"hp": "8"}]}
    initial_odds = request_json(server, "POST", "odds", draft=draft, quick=True)
    assert initial_odds["win"] > 0.7
    report_response = server.gm_client.get(initial_odds["report"])
    assert "Rats" in report_response.text
    assert "sandbox" in report_response.headers["content-security-policy"]
    tuning = request_json(
        server, "POST", "tune", draft=draft, vary="Bog rat.count", win="30%", fights=100
    )
    (rats,) = tuning["draft"]["monsters"]
    assert set(rats) == {"use", "count"}
    assert int(rats["count"]) > 1
    assert (
        request_json(server, "POST", "odds", draft=tuning["draft"], quick=True)["win"]
        < initial_odds["win"]
    )
