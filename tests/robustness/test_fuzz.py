"""Fuzz tests: any dice expression, command, encounter or map is accepted or raises `Refusal`."""

import json
import re
from contextlib import suppress

import pytest
import yaml
from boundary_values import (
    GAME_IDS,
    OVERFLOW_NUMBERS,
    generate_boundary_command,
    load_coverage_encounter,
)
from fuzz_settings import (
    create_fuzz_settings,
    fuzz_and_serialize_json,
    fuzz_text_tokens,
    random_generators,
)
from helpers import REPOSITORY_ROOT
from hypothesis import given
from hypothesis import strategies as st

import fracas
from fracas.dice.notation import parse_dice
from fracas.dice.roller import Roller
from fracas.encounters.vtt import parse_vtt_content
from fracas.live.commands.parser import get_game_verbs

DATA_DIRECTORY = REPOSITORY_ROOT / "tests/data"
MAP_TEXT = (DATA_DIRECTORY / "map.yaml").read_text(encoding="utf-8")
DICE_EXPRESSIONS = [
    "4d6kh3+2",
    "{2d6!>5,d8r1}kl1*(3-1d4)/2",
    "1d20 adv # to hit",
    "8d10ro<2min2cs>7[fire]",
]
VTT_DATA = {
    "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 6, "y": 5}},
    "line_of_sight": [[{"x": 3, "y": 0}, {"x": 3, "y": 2.5}, {"x": 4.2, "y": 3}]],
    "portals": [{"bounds": [{"x": 3, "y": 3}, {"x": 3, "y": 4}], "closed": True}],
    "image": "",
}


def assert_plays_or_is_refused(load, source):
    with suppress(fracas.Refusal):
        table = fracas.start(load(source), seed=1)
        json.dumps(
            [table.show().to_json(), table.map() and table.svg()], ensure_ascii=False
        ).encode()
        table.do("bot")


@create_fuzz_settings(100)
@given(random_generators)
def test_fuzzed_dice_roll_in_range_or_are_refused(random):
    with suppress(fracas.Refusal):
        expression = parse_dice(
            fuzz_text_tokens(random, random.choice(DICE_EXPRESSIONS), "".join(DICE_EXPRESSIONS))
        )
        assert expression.min_total <= expression.roll_total(Roller(1)) <= expression.max_total


@create_fuzz_settings(10)
@given(random_generators, st.sampled_from(GAME_IDS), st.booleans())
def test_refused_fuzzed_commands_change_nothing(random, game, has_map):
    table = fracas.start(
        fracas.Encounter(load_coverage_encounter(game, has_map)), seed=random.randrange(100)
    )
    verbs = get_game_verbs(table.encounter.game).values()
    keywords = [keyword for verb in verbs for keyword in re.findall("[a-z]+", verb.usage)]
    for _ in range(20):
        command, step_before = generate_boundary_command(random, table), table.read_last_step()
        command = fuzz_text_tokens(random, command, keywords) if random.random() < 0.7 else command
        faces = [random.choice([0, 1, 4, 20, *OVERFLOW_NUMBERS])] * (random.random() < 0.1)
        try:
            table.do(command, faces)
        except fracas.Refusal:
            assert table.read_last_step() == step_before, command
    fracas.post(table, "discord")
    table.options()


@create_fuzz_settings(40)
@given(random_generators, st.sampled_from(GAME_IDS), st.booleans())
def test_fuzzed_encounters_play_or_are_refused(random, game, has_map):
    data = load_coverage_encounter(game, has_map)
    text = yaml.dump(data, Dumper=yaml.CSafeDumper, default_flow_style=None)
    text = (
        fuzz_text_tokens(random, text)
        if random.random() < 0.5
        else fuzz_and_serialize_json(random, data)
    )
    assert_plays_or_is_refused(fracas.loads, text)


@pytest.fixture(scope="module")
def map_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("maps")


@create_fuzz_settings(30)
@given(random=random_generators)
def test_fuzzed_maps_play_or_are_refused(map_directory, random):
    sides_yaml = (
        "heroes: {name: A, hp: 9, at: A1, attacks: {name: Dagger}}\nmonsters: {name: B, at: F5}"
    )
    if random.random() < 0.5:
        map_yaml = "\n" + re.sub(r"(?m)^", "  ", fuzz_text_tokens(random, MAP_TEXT, ".#+/:o~=^%*"))
    else:
        (map_directory / "a.uvtt").write_text(
            fuzz_and_serialize_json(random, json.loads(json.dumps(VTT_DATA)))
        )
        map_yaml = "{file: a.uvtt}"
    text = f"rules: nimble\n{sides_yaml}\nmap: {map_yaml}"
    (map_directory / "a.yaml").write_bytes(text.encode(errors="surrogatepass"))
    assert_plays_or_is_refused(fracas.load, map_directory / "a.yaml")


def test_vtt_wall_almost_parallel_to_an_edge_is_clipped():
    wall = [{"x": 1, "y": 1e-320}, {"x": 2, "y": 0}]
    resolution = {"map_origin": {"x": 0, "y": 4}, "map_size": {"x": 3, "y": 3}}
    content = json.dumps({"resolution": resolution, "line_of_sight": [wall]}).encode()
    assert parse_vtt_content(content, "a.uvtt")[0].walls == []
