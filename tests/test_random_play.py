"""The conformance suite for every game, run on the samples, examples and coverage encounters."""

import pytest
import yaml
from boundary_values import load_coverage_encounter
from helpers import COVERAGE_FILES, EXAMPLES_DIRECTORY

import fracas
from fracas.encounters.samples import index_sample_files_by_name
from fracas.rules import list_built_in_game_ids
from fracas.testing.random_play import check_random_play, check_simulator_agrees

ENCOUNTER_FILES = [
    *index_sample_files_by_name().values(),
    *sorted(EXAMPLES_DIRECTORY.glob("*.yaml")),
    *COVERAGE_FILES,
]
parametrize_files = pytest.mark.parametrize("file", ENCOUNTER_FILES, ids=lambda file: file.stem)


def test_encounter_files_cover_every_game():
    assert {fracas.load(file).game.id for file in ENCOUNTER_FILES} == set(list_built_in_game_ids())


@parametrize_files
@pytest.mark.parametrize("seed", range(3))
def test_random_commands_preserve_invariants(file, seed, tmp_path):
    accepted_commands = check_random_play(fracas.load(file), seed, tmp_path / "random.fight")
    assert len(accepted_commands) >= 5


@parametrize_files
@pytest.mark.parametrize("seed", range(2))
def test_live_fight_matches_simulator(file, seed):
    check_simulator_agrees(fracas.load(file), seed)


def load_map_encounter(file):
    """Load `file` on a map. If the game enforces it, add a flier, a swimmer and forced movement."""
    data = load_coverage_encounter(file.name.partition("-")[0], has_map=True)
    if distance := {"passes": 20, "nimble": 4, "flarefall": 4}.get(data["rules"]):
        data["heroes"][0]["fly"] = 2 * distance
        data["heroes"][0]["abilities"] += [
            {"name": "Blink", "teleport": distance},
            {"name": "Gale", "push": distance, "area": {"shape": "line", "size": distance}},
            {"name": "Hook", "pull": distance, "range": distance},
        ]
        data["monsters"][0] |= {"swim": distance, "size": "large"}
        data["monsters"][1] |= {"fly": 3 * distance, "height": distance}
    return fracas.loads(yaml.safe_dump(data))


@pytest.mark.parametrize("file", COVERAGE_FILES, ids=lambda file: file.stem)
@pytest.mark.parametrize("seed", range(3))
def test_random_commands_on_map_preserve_invariants(file, seed, tmp_path):
    fight_path = tmp_path / "random.fight"
    accepted_commands = check_random_play(load_map_encounter(file), seed, fight_path, inputs=200)
    assert len(accepted_commands) >= 5
    check_simulator_agrees(load_map_encounter(file), seed)
