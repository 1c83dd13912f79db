"""Times the builder's odds for class-built parties, and its requests with a large bestiary."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter

import httpx
from fixtures import generate_dungeon
from interface_scenarios import (
    EncounterData,
    add_dungeon,
    generate_class_party,
    select_bestiary_monsters,
)
from timing import format_maximum_warning, print_row

from fracas.web.server import WebServer

CREATURE_TYPES = ("rat", "hound", "wight", "drake", "ooze", "brigand")
EDIT_COUNT = 5
MAX_QUICK_ODDS_MS, MAX_QUICK_MARGIN_POINTS = 300, 2


def build_base64_csv() -> str:
    rows = [
        "name,hp,ac,str,dex,attack 1,attack 1 bonus,attack 1 damage,"
        "attack 2,attack 2 bonus,attack 2 damage,note"
    ]
    for index in range(3000):
        note = f"Stubborn: {'It holds its ground until its leader falls. ' * 8}"
        name = f"Bog {CREATURE_TYPES[index % 6]} {index}"
        rows.append(f"{name},{8 + index % 20},12,12,14,Bite,3,1d6,Claw,0,1d4,{note}")
    return b64encode("\n".join(rows).encode()).decode()


def benchmark_builder_requests(client: httpx.Client) -> None:
    def measure_request(
        label: str, method: str, url: str, repeat_count: int = 9, **body: object
    ) -> httpx.Response:
        durations = []
        for _ in range(repeat_count):
            start_time = perf_counter()
            response = client.request(method, url, json=body or None).raise_for_status()
            durations.append(perf_counter() - start_time)
        print(f"{label:<58}{median(durations) * 1000:>7,.0f} ms")
        return response

    files = [{"name": "bog.csv", "content": build_base64_csv()}]
    report = measure_request(
        "importing",
        "POST",
        "/api/import",
        repeat_count=1,
        rules="passes",
        files=files,
    )
    search_url = "/api/games/passes/creatures?search="
    measure_request("the first search", "GET", search_url, repeat_count=1)
    creatures = measure_request("a later search", "GET", f"{search_url}bog+hound").json()[
        "creatures"
    ]
    heroes = client.get(f"{search_url}&heroes=true&most=4").json()["creatures"]
    base_draft = {"rules": "passes", "heroes": [creature["sheet"] for creature in heroes]}
    base_draft["monsters"] = [creature["sheet"] | {"count": 2} for creature in creatures[:3]]
    measure_request("checking 4 against 6", "POST", "/api/check/encounters", draft=base_draft)
    unplaced_draft = base_draft | {"map": "\n".join(generate_dungeon(60, seed=1)).replace("+", ".")}
    map_draft = client.post("/api/check/encounters", json={"draft": unplaced_draft}).json()["draft"]
    measure_request("the same on the map", "POST", "/api/check/encounters", draft=map_draft)
    bestiary_draft = base_draft | {"bestiary": f"../bestiaries/{report.json()['bestiary']}"}
    bestiary_draft["monsters"] = [{"use": "Bog rat 2400", "count": 6}]
    measure_request(
        "the same with 'use' of the bestiary", "POST", "/api/check/encounters", draft=bestiary_draft
    )
    for map_label, draft in (("", base_draft), (" on the map", map_draft)):
        for precision_label, is_quick in (("quick", True), ("full", False)):
            odds = measure_request(
                f"{precision_label} odds{map_label}",
                "POST",
                "/api/odds",
                repeat_count=3,
                draft=draft,
                quick=is_quick,
            )
            print(f"    from {odds.json()['fights']:,} fights")
        measure_request(
            f"tuning{map_label}",
            "POST",
            "/api/tune",
            repeat_count=1,
            draft=draft,
            vary="monsters.hp",
            win="70%",
        )
    for _ in range(100):
        name = client.post("/api/drafts/encounters", json={"draft": map_draft}).json()["name"]
    measure_request("opening the builder on the map", "GET", f"/build/encounters/{name}")
    measure_request("the home page with 100 such encounters, at first", "GET", "/", repeat_count=1)
    measure_request("the same later", "GET", "/")
    measure_request("a search beside them, at first", "GET", search_url, repeat_count=1)
    measure_request("the same later", "GET", search_url)


def benchmark_quick_odds(client: httpx.Client, label: str, draft: EncounterData) -> None:
    """Edit `draft` as a GM would, and print the time and the margin of the odds after each edit."""

    def request_odds() -> tuple[float, float, float, int]:
        checked_draft = client.post("/api/check/encounters", json={"draft": draft}).json()["draft"]
        start_time = perf_counter()
        response = client.post("/api/odds", json={"draft": checked_draft, "quick": True})
        duration_ms = 1000 * (perf_counter() - start_time)
        odds = response.raise_for_status().json()
        low, high = odds["win_interval"]
        return duration_ms, odds["win"], 100 * (high - low) / 2, odds["fights"]

    def print_odds(title: str, duration_ms: float, win: float, margin: float, count: float) -> None:
        warning = format_maximum_warning(duration_ms, MAX_QUICK_ODDS_MS)
        warning += format_maximum_warning(margin, MAX_QUICK_MARGIN_POINTS)
        cells = f"{duration_ms:,.0f} ms", f"{win:.0%}", f"±{margin:.1f}", f"{count:,.0f} fights"
        print_row(f"{label}, {title}", *cells, warning=warning)

    print_odds("at first", *request_odds())
    rows = []
    for edit_index in range(EDIT_COUNT):
        monster = draft["monsters"][edit_index % len(draft["monsters"])]
        monster["temp_hp" if edit_index % 2 else "count"] = monster["count"] + 1
        rows.append(request_odds())
    print_odds("after an edit", *map(median, zip(*rows, strict=True)))


def benchmark_class_parties(client: httpx.Client) -> None:
    """Use random level 5 parties in a dungeon of 30 by 30, against more and more monsters."""
    for party_number, count_per_kind in enumerate((1, 2, 3, 4), 1):
        random = Random(party_number)
        draft = generate_class_party(random, scale=1)
        draft["monsters"] = select_bestiary_monsters(random, count_per_kind)
        benchmark_quick_odds(client, f"party {party_number}", add_dungeon(draft, random, 30))


@contextmanager
def open_gm_client(data_directory: Path) -> Iterator[httpx.Client]:
    """Run a server in a thread, and yield a client that has the GM's key."""
    server = WebServer(data_directory, 0)
    thread = Thread(target=server.serve_requests)
    thread.start()
    gm_key = server.app_state.key_store.get_or_create_key("gm")
    headers = {"authorization": f"Bearer {gm_key.secret}"}
    try:
        with httpx.Client(
            base_url=server.url, headers=headers, trust_env=False, timeout=120
        ) as client:
            yield client
    finally:
        server.request_shutdown()
        thread.join()


if __name__ == "__main__":
    with TemporaryDirectory() as directory_name, open_gm_client(Path(directory_name)) as gm_client:
        benchmark_class_parties(gm_client)
        print()
        benchmark_builder_requests(gm_client)
