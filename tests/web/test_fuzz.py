"""Fuzz tests: no malformed request causes a server error."""

import json
from urllib.parse import quote

from boundary_values import GAME_IDS, generate_boundary_command, load_coverage_encounter
from fuzz_settings import (
    FUZZ_TOKENS,
    create_fuzz_settings,
    fuzz_and_serialize_json,
    fuzz_text_tokens,
    random_generators,
)
from hypothesis import given
from hypothesis import strategies as st

import fracas


def send_request(server, method, url, body=None):
    # Send ASCII-escaped JSON, since UTF-8 cannot encode a lone surrogate.
    content, headers = json.dumps(body), {"content-type": "application/json"}
    response = server.gm_client.request(method, url, content=content, headers=headers)
    assert response.status_code < 500, f"{url}: {content[:200]}"
    return response


def test_lone_surrogate_in_draft_causes_no_server_error(server):
    for key in ("rules", "title", "party", "bestiary", "map", "\ud800"):
        draft = {"rules": "nimble", "heroes": ["A"], "monsters": ["B"], key: "\ud800"}
        for url in ("/api/check/encounters", "/api/drafts/encounters", "/api/fights"):
            send_request(server, "POST", url, {"draft": draft})


@create_fuzz_settings(6)
@given(random=random_generators, game=st.sampled_from(GAME_IDS), has_map=st.booleans())
def test_fuzzed_drafts_cause_no_server_error(server, random, game, has_map):
    data = load_coverage_encounter(game, has_map)
    data |= {
        random.choice(["title", "party", "bestiary", "table"]): random.choice(["", *FUZZ_TOKENS])
    }
    body = {"draft": json.loads(fuzz_and_serialize_json(random, data))}
    send_request(server, "POST", "/api/check/encounters", body)
    send_request(server, "POST", "/api/fights", body)
    if name := send_request(server, "POST", "/api/drafts/encounters", body).json().get("name"):
        for url in ("/build/encounters/{}", "/api/library/encounters/{}/csv", "/"):
            send_request(server, "GET", url.format(quote(name)))
        send_request(server, "DELETE", f"/api/library/encounters/{quote(name)}")


@create_fuzz_settings(3)
@given(random=random_generators, game=st.sampled_from(GAME_IDS), has_map=st.booleans())
def test_fuzzed_commands_cause_no_server_error(server, random, game, has_map):
    fight_name = server.data_directory.start_fight(
        fracas.Encounter(load_coverage_encounter(game, has_map)), 1
    )
    table = fracas.resume(server.data_directory.find_fight_file(fight_name))
    api_url = f"/api/fights/{fight_name}"
    for _ in range(8):
        command = generate_boundary_command(random, table)
        command = fuzz_text_tokens(random, command) if random.random() < 0.5 else command
        quoted_command = quote(command, errors="replace")
        send_request(server, "GET", f"{api_url}/preview?command={quoted_command}")
        send_request(
            server, "GET", f"{api_url}/completions?typed={quoted_command[: random.randrange(60)]}"
        )
        send_request(server, "POST", f"{api_url}/commands", {"command": command})
    combatant_name = quote(random.choice(table.show().combatants).name)
    for url in (
        f"/fights/{fight_name}",
        *(f"{api_url}/{endpoint}?name={combatant_name}" for endpoint in ("sheet", "reach")),
    ):
        send_request(server, "GET", url)


def test_party_with_map_reports_validation_error(server):
    draft = {"rules": "nimble", "heroes": ["Ada"], "monsters": [], "map": {"size": "4x4"}}
    result = send_request(server, "POST", "/api/check/parties", {"draft": draft}).json()
    assert "field 'map' is not allowed in a party" in [
        error["message"] for error in result["mistakes"]
    ]


def test_openapi_schema_matches_server_behavior(server):
    schema = server.gm_client.get("/api/openapi.json").json()
    assert schema["components"]["securitySchemes"][next(iter(schema["security"][0]))]
    csv_response = schema["paths"]["/api/library/{shelf}/{name}/csv"]["get"]["responses"]["200"]
    assert list(csv_response["content"]) == ["text/csv"]
    assert server.gm_client.put("/api/odds").headers["allow"] == "POST"
    body = {"sample": "ferry-raid", "seed": True}
    assert send_request(server, "POST", "/api/fights", body).status_code == 422


def test_lone_surrogate_in_form_arguments_is_refused(server):
    fight_name = server.data_directory.start_fight(fracas.load("sample:ferry-raid"), 1)
    arguments = quote(json.dumps({"text": "\ud800"}))
    url = f"/fights/{fight_name}/form?verb=say&arguments={arguments}"
    assert send_request(server, "GET", url).status_code == 400
