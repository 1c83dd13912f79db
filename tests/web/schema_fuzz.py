"""Schemathesis against a temporary server, with the GM's key and then a player's.

    python tests/web/schema_fuzz.py PATH/TO/schemathesis [ITS OPTIONS]

Schemathesis also loads this file, for the hook that substitutes valid values in most requests.
"""

import base64
import json
import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

CREATURE_CSV = b"name,hp,attack,damage\nNewt,7,Bite,1d4\n"
SCHEMATHESIS_CONFIG = """
request-timeout = 60
max-redirects = 0
continue-on-failure = true
suppress-health-check = ["all"]
generation = {max-examples = 60, no-shrink = true, database = "none"}

[checks]
# A draft or a command can match the schema and still be refused.
positive_data_acceptance.enabled = false
# The name of a deleted file can be reused.
use_after_free.enabled = false
# Starlette's Allow names the method of only one of a path's routes.
allow_header_conformance.enabled = false

# It would revoke the key that is in use.
[[operations]]
include-path = "/api/keys/gm"
enabled = false

# These are not in the published schema, so they declare no responses.
[[operations]]
include-path-regex = "^/(?!api/)|/(docs|tiles/.*|token-pictures/.*|discord)$"
checks.enabled = false
checks.not_a_server_error.enabled = true

# Schemathesis 4.32 cannot read their lists of pairs, though the schema is valid.
[[operations]]
include-path-regex = "/(preview|reach)$"
checks.response_schema_conformance.enabled = false
"""


def generate_action(game):
    """Return an action with the argument names of a verb, and values of any type."""
    verb, argument_names = random.choice(list(game["argument_names"].items()))
    values = [
        *game["ids"],
        game["ids"],
        game["ids"][:1],
        "C3",
        ["C3"],
        "1d6",
        "prone",
        2,
        -1,
        10**30,
    ]
    values += [True, "hp", {"a": 1}, [[]], [{"a": None}], "x" * 999]
    names = random.sample(argument_names, random.randint(0, len(argument_names)))
    arguments = {name: random.choice(values) for name in names}
    return {
        "verb": verb,
        "actor": random.choice(game["ids"]),
        "arguments": arguments,
        "forced": True,
    }


def build_valid_parameter_values(case, fixtures):
    """Return a value for each parameter and field that passes the initial validation."""
    # DELETE requests target copies, so that the originals remain.
    copy_suffix = "-copy" * (case.method == "DELETE")
    game = random.choice(fixtures["games"])
    category, path = case.path_parameters.get("shelf"), case.path
    files_by_category = {
        "fights": f"{game['fight']}{copy_suffix}.fight",
        "bestiaries": f"newts{copy_suffix}.nimble.yaml",
    }
    file = files_by_category.get(str(category), f"{game['fight']}{copy_suffix}.yaml")
    names_by_prefix = {
        "/api/fights": random.choice(game["names"]),
        "/fights": random.choice(game["names"]),
        "/api/deleted": random.choice(fixtures["deleted"]),
    }
    action = generate_action(game)
    return {
        "action": json.dumps(action) if case.method == "GET" else action,
        "verb": action["verb"],
        "actor": random.choice(game["names"]),
        "arguments": json.dumps(action["arguments"]),
        "names": "\n".join(game["names"][:2]),
        "text": f"GM: {random.choice(game['commands'])}",
        "commands": random.sample(game["commands"], 2),
        "suggested_at": game["seen"],
        **dict.fromkeys(("start", "square"), "B2"),
        "end": "C3",
        "map": game["draft"].get("map") or {"size": "9x9"},
        "sheet": {"name": "Ada", "class": "mage", "level": 5, "features": ["class"]},
        "slot": random.randrange(4),
        "party": f"{game['fight']}.yaml",
        "addresses": [],
        "secret": game["player_key"],
        "fight": game["fight"] + copy_suffix,
        "name": next(
            (name for prefix, name in names_by_prefix.items() if path.startswith(prefix)), file
        ),
        "file": "../maps/cave.dd2vtt",
        "rules": game["draft"]["rules"],
        "draft": game["draft"],
        "command": random.choice(game["commands"]),
        "seen": "",
        "format": "markdown",
        "since": "start",
        "sample": game["sample"],
        "vary": f"{game['draft']['monsters'][0].get('name') or game['names'][-1]}.hp",
        "win": "70%",
        "death": None,
        "fights": 300,
        "files": [{"name": "newts.csv", "content": base64.b64encode(CREATURE_CSV).decode()}],
    }


def before_call(context, case, kwargs):
    fixtures = json.loads(Path(os.environ["FRACAS_FUZZ_FIXTURES"]).read_text())
    values = build_valid_parameter_values(case, fixtures)
    if isinstance(case.body, dict) and isinstance(generated_draft := case.body.get("draft"), dict):
        draft = values["draft"]
        for value in list(generated_draft.values())[:1]:
            container = random.choice([draft, *draft["heroes"], *draft["monsters"]])
            container[random.choice(list(container))] = value
    if case.path.endswith(("/maps", "/token-pictures", "/token-picture")) and case.body:
        content = base64.b64decode(fixtures["picture"])
        case.body = content[: random.choice((None, 30, -20))] + random.choice((b"", b"x"))
    for parameters in (case.path_parameters, case.query, case.body):
        for name in set(parameters) & set(values) if isinstance(parameters, dict) else ():
            if random.random() < (0.9 if parameters is case.path_parameters else 0.6):
                parameters[name] = values[name]


def create_fixtures(client, sample):
    """Start a fight from the sample, and save it as an encounter and as a party."""
    from fracas.live.commands.validator import index_verbs_by_name
    from fracas.rules import find_game

    fight_name = client.post("/api/fights", json={"sample": sample}).json()["name"]
    draft = client.get("/api/drafts/encounters", params={"sample": sample}).json()["draft"]
    client.post("/api/drafts/encounters", json={"draft": draft})
    client.post("/api/drafts/parties", json={"draft": draft | {"monsters": []}})
    for file in (
        f"fights/{fight_name}.fight",
        f"encounters/{fight_name}.yaml",
        f"parties/{fight_name}.yaml",
    ):
        client.post(f"/api/library/{file}/copy").raise_for_status()
    api_url = f"/api/fights/{fight_name}"
    state = client.get(api_url).json()
    names = [combatant["name"] for combatant in state["view"]["combatants"]]
    verbs = [verb["usage"].split()[0] for verb in client.get(f"{api_url}/verbs").json()]
    commands = [
        f"{verb} {argument}" for verb in verbs for argument in ("", "C3", random.choice(names))
    ]
    return {
        "sample": sample,
        "fight": fight_name,
        "draft": draft,
        "names": names,
        "commands": commands,
        "seen": state["seen"],
        "ids": list(client.get(f"{api_url}/ids").json()["combatants"].values()),
        "player_key": client.get(f"{api_url}/links").json()[-1]["key"],
        "argument_names": {
            name: [parameter.name for parameter in verb.parameters]
            for name, verb in index_verbs_by_name(find_game(draft["rules"])).items()
        },
    }


def add_page_routes_to_schema():
    """Include the routes of pages and dialogs, but not those that share or stop the server."""
    for name, module in sys.modules.items():
        is_included = name.startswith("fracas.web.") and name != "fracas.web.server_routes"
        if is_included and (router := getattr(module, "router", None)):
            for router_or_route in (router, *router.routes):
                router_or_route.include_in_schema = True


def main(executable, *options):
    import httpx
    from builder_driver import VTT_JSON
    from picture_fixtures import create_solid_picture

    from fracas.encounters.samples import index_sample_files_by_name
    from fracas.importers.remote.fetching import SERVICES_BY_ID
    from fracas.web import middleware
    from fracas.web.server import WebServer

    # Raise the rate limit, or most player requests would get 429.
    middleware.MAX_BURST_REQUEST_COUNT = middleware.MAX_REQUESTS_PER_SECOND = 10_000
    # No generated request may reach an online service.
    SERVICES_BY_ID.clear()
    add_page_routes_to_schema()
    picture = base64.b64encode(create_solid_picture("red")).decode()
    failure_count = 0
    for role in ("gm", "player"):
        with TemporaryDirectory() as temporary_directory:
            server = WebServer(Path(temporary_directory, "data"), port=0)
            (thread := Thread(target=server.serve_requests, daemon=True)).start()
            key = server.app_state.key_store.get_or_create_key("gm").secret
            headers = {"authorization": f"Bearer {key}"}
            with httpx.Client(base_url=server.url, headers=headers, trust_env=False) as client:
                games = [create_fixtures(client, name) for name in index_sample_files_by_name()]
                bestiary_file = server.app_state.data_directory.bestiaries / "newts.nimble.yaml"
                bestiary_file.write_text("- {name: Newt}")
                client.post("/api/maps?name=cave.dd2vtt", content=VTT_JSON).raise_for_status()
                copy_urls = (f"/api/library/fights/{game['fight']}.fight/copy" for game in games)
                copy_names = (client.post(url).json()["name"] for url in copy_urls)
                deleted_names = [
                    client.delete(f"/api/library/fights/{name}").json()["name"]
                    for name in copy_names
                ]
                if role == "player":
                    games = [game for game in games if "map" in game["draft"]][:1]
                    key = client.get(f"/api/fights/{games[0]['fight']}/links").json()[2]["key"]
            Path(temporary_directory, "schemathesis.toml").write_text(SCHEMATHESIS_CONFIG)
            (fixtures_file := Path(temporary_directory, "fixtures.json")).write_text(
                json.dumps({"games": games, "deleted": deleted_names, "picture": picture})
            )
            command = [executable, "run", f"{server.url}/api/openapi.json"]
            command += ["--header", f"Authorization: Bearer {key}", *options]
            hook_environment = {
                "SCHEMATHESIS_HOOKS": str(Path(__file__).resolve()),
                "FRACAS_FUZZ_FIXTURES": str(fixtures_file),
            }
            failure_count += subprocess.call(
                command, cwd=temporary_directory, env=os.environ | hook_environment
            )
            server.request_shutdown()
            thread.join()
    return failure_count


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
elif "FRACAS_FUZZ_FIXTURES" in os.environ:
    import schemathesis

    schemathesis.hook(before_call)
