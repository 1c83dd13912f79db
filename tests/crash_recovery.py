"""Kills the CLI and the server at random times, and checks the saved fights afterwards.

`python tests/crash_recovery.py 500` kills each of them 500 times.
"""

import re
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Timer

import httpx

import fracas
from fracas.cli.main import main

HERO_HP = 1_000_000
ENCOUNTER_YAML = (
    f"{{rules: nimble, heroes: {{name: A, hp: {HERO_HP}}}, "
    "monsters: {name: B, count: 40, hp: 9}}"
)
FIGHT_FILE_NAME = "main.fight"

# Forking from a process with these modules preloaded saves a second per kill.
PROCESS_CONTEXT = get_context("spawn" if sys.platform == "win32" else "forkserver")
PROCESS_CONTEXT.set_forkserver_preload(["fracas.cli.main", "fracas.web.server", "httpx"])


def run_commands(commands, output_path):
    with output_path.open("a", encoding="utf-8", buffering=1) as sys.stdout:
        for arguments in commands:
            main(list(map(str, arguments)), standalone_mode=False)
            print(f"acknowledged {arguments[0]} {arguments[-1]}")


@contextmanager
def run_in_child_process(commands, output_path, ready_text):
    """Run all `commands` in one process, so that no kill occurs during interpreter startup."""
    output_path.write_text("")
    child = PROCESS_CONTEXT.Process(target=run_commands, args=(commands, output_path))
    child.start()
    try:
        while ready_text not in output_path.read_text(encoding="utf-8"):
            assert child.is_alive()
            time.sleep(0.005)
        yield child
    finally:
        child.kill()
        child.join()


def read_damage_taken(path):
    return HERO_HP - fracas.resume(path).show()["A"].hp


def verify_and_clean_up_saves(directory, previous_damage, acknowledged, statistics):
    """Check that every acknowledged command was saved. The interrupted one may or may not be."""
    statistics["kills"] += 1
    statistics["acknowledged"] += len(acknowledged)
    partial_files = [*directory.glob("*-journal"), *directory.glob(".*.part")]
    statistics["interrupted_writes"] += bool(partial_files)
    current_damage = read_damage_taken(directory / FIGHT_FILE_NAME)
    assert current_damage - previous_damage - acknowledged.count("damage") in (0, 1)
    events = fracas.resume(directory / FIGHT_FILE_NAME).log()
    assert sum("takes 1" in event.text for event in events) == current_damage
    created_files = list(directory.glob("new*.fight"))
    assert set(acknowledged) - {"damage"} <= {file.name for file in created_files}
    assert [read_damage_taken(file) for file in created_files] == [0] * len(created_files)
    for file in (*created_files, *directory.glob(".*.part")):
        file.unlink()
    return current_damage


def run_cli_crash_trials(directory, kill_count):
    random, statistics, previous_damage = Random(1), Counter(), 0
    encounter_path, fight_path = directory / "main.yaml", directory / FIGHT_FILE_NAME
    output_path = directory / "output.txt"
    encounter_path.write_text(ENCOUNTER_YAML)
    fracas.start(fracas.loads(ENCOUNTER_YAML), fight_path)
    commands = [
        ["do", fight_path, "damage A 1"]
        if index % 3 < 2
        else ["start", encounter_path, directory / f"new-{index}.fight"]
        for index in range(300)
    ]
    for _ in range(kill_count):
        with run_in_child_process(commands, output_path, "acknowledged") as child:
            time.sleep(random.random() / 10)
            assert child.is_alive()
        output = output_path.read_text(encoding="utf-8")
        acknowledgements = re.findall(r"acknowledged (\w+) (.+)\n", output)
        acknowledged = [
            "damage" if verb == "do" else Path(last_argument).name
            for verb, last_argument in acknowledgements
        ]
        previous_damage = verify_and_clean_up_saves(
            directory, previous_damage, acknowledged, statistics
        )
    return statistics


def build_serve_arguments(data_directory):
    return ["serve", "--port", "0", "--data", data_directory, "--no-browser"]


def create_client(server_output):
    url, key = re.search(r"(http://\S+)/\?key=(\S+)", server_output).groups()
    headers = {"authorization": f"Bearer {key}"}
    return httpx.Client(base_url=url, headers=headers, trust_env=False, verify=False, timeout=60)


def run_server_crash_trials(data_directory, kill_count):
    """Resend each unanswered request, as the web page does, and check that it is applied once."""
    random, statistics, directory = Random(2), Counter(), data_directory / "fights"
    serve_commands = [build_serve_arguments(data_directory)]
    directory.mkdir()
    (data_directory / "encounters").mkdir()
    (data_directory / "encounters/new.yaml").write_text(
        ENCOUNTER_YAML.replace("{", "{title: new, ", 1)
    )
    fracas.start(fracas.loads(ENCOUNTER_YAML), directory / FIGHT_FILE_NAME)
    sent_count, keys, output_path = 0, set(), data_directory / "output.txt"

    def post_damage(gm_client):
        body = {"command": "damage A 1", "id": str(sent_count)}
        return gm_client.post("/api/fights/main/commands", json=body).raise_for_status()

    for _ in range(kill_count):
        with (
            run_in_child_process(serve_commands, output_path, "Ctrl-C") as child,
            create_client(output_path.read_text(encoding="utf-8")) as gm_client,
        ):
            keys.add(gm_client.headers["authorization"])
            post_damage(gm_client)
            previous_damage = sent_count = sent_count + 1
            assert read_damage_taken(directory / FIGHT_FILE_NAME) == sent_count
            Timer(random.random() / 5, child.kill).start()
            acknowledged = []
            with suppress(httpx.TransportError):
                while True:
                    post_damage(gm_client)
                    acknowledged.append("damage")
                    sent_count += 1
                    if sent_count % 3 == 0:
                        response = gm_client.post("/api/fights", json={"encounter": "new.yaml"})
                        acknowledged.append(f"{response.raise_for_status().json()['name']}.fight")
        verify_and_clean_up_saves(directory, previous_damage, acknowledged, statistics)
    assert len(keys) == 1
    return statistics


if __name__ == "__main__":
    for kill_repeatedly in (run_cli_crash_trials, run_server_crash_trials):
        with TemporaryDirectory() as temporary_directory:
            kill_statistics = kill_repeatedly(Path(temporary_directory), int(sys.argv[1]))
            print(kill_repeatedly.__name__, dict(kill_statistics))
