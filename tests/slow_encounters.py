"""An encounter that tests must cancel, and a wait for the outcome."""

from time import monotonic, sleep

import psutil

CROWD_SHEET = {"count": 500, "hp": 1_000_000, "ac": 10, "extra_attacks": 20}
CROWD_SHEET |= {"attacks": [{"name": "Club", "bonus": 0, "damage": "5000d2-7400"}]}
# One fight rolls billions of dice, so it outlasts every time limit in the tests.
ENDLESS_ENCOUNTER_DATA = {
    "rules": "passes",
    "title": "Endless",
    "heroes": [{"name": "Guard", **CROWD_SHEET}],
    "monsters": [{"name": "Raider", **CROWD_SHEET}],
}


def wait_until(is_satisfied, timeout=60):
    deadline = monotonic() + timeout
    while not is_satisfied():
        assert monotonic() < deadline, f"the condition was not met within {timeout} seconds"
        sleep(0.02)


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
