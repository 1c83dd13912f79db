"""Runs both conformance checks on every class, with a subclass and choices drawn by seed.

FRACAS_CLASS_SEEDS=N runs N seeds for each class and level, with more inputs.
"""

import os
from random import Random

import pytest
import yaml

import fracas
from fracas.features.selection import FeatureSelection
from fracas.rules.nimble.library.heroes import LIBRARY
from fracas.testing.random_play import check_random_play, check_simulator_agrees

LEVELS = (1, 5, 10, 20)
LONG_RUN_SEED_COUNT = int(os.environ.get("FRACAS_CLASS_SEEDS", "0"))
INPUT_COUNT = 100 if LONG_RUN_SEED_COUNT else 20
MAP = "........\n...#....\n........\n........\n"


def sample_feature_names(random, class_id, level):
    """Return a random valid pick for each choice, including the choices that a pick adds."""
    names = []
    for _ in range(40):
        selection = FeatureSelection(LIBRARY, class_id, level, names, {})
        selection.select_class_features()
        if selection.errors:
            # The last pick removed the choice of an earlier one.
            names = [name for index, name in enumerate(names) if index not in selection.errors]
            continue
        open_options = (
            [option.name for option in slot.options if option.name not in names]
            for slot in selection.slots
            if slot.request_index is None
        )
        if (options := next(filter(None, open_options), None)) is None:
            break
        names.append(random.choice(options))
    return names


def load_class_encounter(class_id, level, seed, has_map):
    features = sample_feature_names(Random(f"{class_id} {level} {seed}"), class_id, level)
    hero = {"name": "Ada", "class": class_id, "level": level, "features": ["class", *features]}
    ally = {"name": "Bo", "hp": 10 + 3 * level, "attacks": {"name": "Club", "damage": "1d6"}}
    fist = {"name": "Fist", "damage": f"1d6+{2 * level}"}
    dart = {"name": "Dart", "damage": f"1d4+{level}", "range": 6}
    gas = {"name": "Gas", "damage": "2d6", "range": 6, "save": "dex", "condition": "poisoned"}
    monsters = [
        {"name": "Ogre", "hp": 20 + 15 * level, "armor": "medium", "attacks": fist},
        {"name": "Imp", "hp": 8 + 4 * level, "dc": 12, "attacks": dart, "abilities": gas},
    ]
    data = {"rules": "nimble", "heroes": [hero, ally], "monsters": monsters}
    if has_map:
        data["map"] = MAP
        for sheet, square in zip((hero, ally, *monsters), ("B2", "B3", "C2", "F3"), strict=True):
            sheet["at"] = square
    return fracas.loads(yaml.safe_dump(data))


@pytest.mark.parametrize("seed", range(LONG_RUN_SEED_COUNT or 1))
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("class_id", LIBRARY.list_class_ids())
def test_class_preserves_invariants_and_matches_simulator(class_id, level, seed, tmp_path):
    case_index = LIBRARY.list_class_ids().index(class_id) + LEVELS.index(level) + seed
    encounter = load_class_encounter(class_id, level, seed, has_map=case_index % 2 == 1)
    fight_seed = Random(f"{class_id} {level} {seed}").randrange(10**6)
    accepted_commands = check_random_play(
        encounter, fight_seed, tmp_path / "random.fight", INPUT_COUNT
    )
    assert len(accepted_commands) >= 3
    check_simulator_agrees(encounter, fight_seed)
