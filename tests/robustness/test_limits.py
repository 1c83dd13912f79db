"""Tests that input over each documented limit is refused by name, in bounded memory and time."""

import io
import json
import re
import sys
import zipfile

import pytest
from boundary_values import OVERFLOW_NUMBERS
from helpers import REPOSITORY_ROOT, run_cli_commands

import fracas

MAX_MEMORY_BYTES, MAX_CPU_SECONDS = 1_500_000_000, 60
DUEL_YAML = """rules: nimble
monsters: {name: B, hp: 9, attacks: {name: Dagger}}
heroes: {name: A, hp: 9, attacks: {name: Dagger}}
"""
MONSTER_ONLY_YAML = "rules: nimble\nmonsters: B\n"
# Each character sorts before the previous one, which is the worst case of normalization.
COMBINING_CHARACTERS = "\u0301\u0316" * 400_000


def build_xlsx(byte_count, compression):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(byte_count))
    return content.getvalue()


def build_anchor_chain(value_template, anchor_count):
    return "a0: &a0 x\n" + "".join(
        f"a{index + 1}: &a{index + 1} {value_template.format(index)}\n"
        for index in range(anchor_count)
    )


def build_nested_summoners(depth):
    nested_sheet = build_nested_summoners(depth - 1) if depth else "{name: Z}"
    return f"{{name: W, tier: 9, abilities: {{name: S, tier: 1, summons: {nested_sheet}}}}}"


def build_ability_yaml(*ability_fields):
    abilities = (f"{{name: Z{index}, {fields}}}" for index, fields in enumerate(ability_fields))
    return MONSTER_ONLY_YAML + f"heroes: {{name: A, abilities: [{', '.join(abilities)}]}}"


def build_walled_vtt(side_length, wall_count):
    size = {"map_size": {"x": side_length, "y": side_length}}
    wall = [{"x": 0, "y": 1}, {"x": side_length, "y": 1}]
    return json.dumps({"resolution": size, "line_of_sight": [wall] * wall_count})


def build_monster_json(**fields):
    return json.dumps([{"name": "Rat", "hit_points": 3, "armor_class": 9, **fields}])


def iter_limit_cases():
    """Yield a command, its expected error text, and the content or size of its file `input.*`."""
    for dice, expected_message in {
        "1+" * 500 + "1": "1,000 characters",
        "(" * 21 + "1" + ")" * 21: "20",
        "1d6" + "ro1" * 21: "modifiers exceeds the limit of 20",
        "10001d6": "10,000",
        "1000d1000rr<1000": "100,000 dice",
        "1d1000001": "1,000,000",
        "1d1001!": "1,000 sides",
        "1000000000+1": "1,000,000,000",
    }.items():
        yield f"roll {dice}", expected_message, None
    yield "odds 1d1000000", "200,000", None
    yield "odds 10000d100kh5000", "calculation exceeds the limit", None
    for content, expected_message in (
        (10**10, "5 MB"),
        ("a: " + "[" * 5000, "30 deep"),
        (build_anchor_chain("[[[*a{}]]]", 2000), "30 deep"),
        (build_anchor_chain("[*a{0}, *a{0}, *a{0}]", 25), "500,000 values"),
        (f"a: &a {'x' * 10**6}\nb: [{'*a, ' * 10**5}]", "500,000 values"),
        (
            MONSTER_ONLY_YAML + "heroes: [{name: A, count: 900}, {name: C, count: 900}]",
            "1000 combatants",
        ),
        (MONSTER_ONLY_YAML + f"heroes: {{name: {'A' * 81}}}", "80 characters"),
        (MONSTER_ONLY_YAML + "heroes: {name: A, hp: 1000001}", "1000000"),
        (MONSTER_ONLY_YAML + f"heroes: {{name: A, resist: '{'fyre,' * 10**5}'}}", "1,000 entries"),
        (MONSTER_ONLY_YAML + f"heroes: {build_nested_summoners(10)}", "20,000"),
        (build_ability_yaml(f"if: {'hp or ' * 90} hp"), "500 characters"),
        (build_ability_yaml(f"if: {'not ' * 21} hp"), "20 levels"),
        (build_ability_yaml(f"damage: {'hp+' * 51}hp"), "50 operators"),
        (build_ability_yaml("options: {name: B, up_to: 61, change: {heal: N}}"), "60 options"),
        (
            build_ability_yaml("heal: 1", *["modifies: healing, change: {heal: 2}"] * 31),
            "30 abilities",
        ),
        (MONSTER_ONLY_YAML + "heroes: A\nmap: {size: 501x1}", "500"),
        (MONSTER_ONLY_YAML + "heroes:\n" + "- {name: A, at: 'A1:SF500'}\n" * 900, "1,000 squares"),
        (
            MONSTER_ONLY_YAML + "heroes: A\nmap: {size: 9x9, dc: {'A1:SF499': 5, 'A1:SF9': 6}}",
            "squares in total",
        ),
    ):
        yield "check input.yaml", expected_message, content
    yield "check uses.yaml", "100 MB", ("bestiary.yaml", 10**10)
    for content, expected_message in (
        (10**10, "200 MB"),
        (f"[{'0,' * 1_000_001}0]", "1,000,000 JSON values"),
        (build_walled_vtt(501, 1), "500 rows"),
        (build_walled_vtt(500, 401), "200,000 squares"),
    ):
        yield "map input.uvtt", expected_message, content
    yield "day input.yaml", "100 encounters", "day: [" + "short rest, " * 101 + "]"
    for suffix, content, expected_message in (
        ("csv", 10**10, "50 MB"),
        ("xlsx", build_xlsx(50_000_001, zipfile.ZIP_DEFLATED), "50 MB"),
        ("xlsx", build_xlsx(1, zipfile.ZIP_BZIP2), "compress it with Deflate"),
        ("csv", "name\n" + "\n" * 100_001, "100,000 rows"),
        ("csv", "name" + ",a" * 1000 + "\nRat", "1,000 columns"),
        ("csv", "name\n" + "a\n" * 20_001, "20,000 creatures"),
        ("json", "[" * 100_000, "200 deep"),
        ("json", build_monster_json(actions=[{"name": "Bite"}] * 201), "200 entries"),
        (
            "json",
            build_monster_json(actions=[{"name": "Bite", "desc": "a" * 20_001}]),
            "20,000 characters",
        ),
    ):
        yield f"import input.{suffix} --rules passes", expected_message, content
    yield f"do duel.fight say {'a' * 1000}", "1000 characters", None
    yield f"do duel.fight end --dice {'1,' * 1001}", "1000 die faces", None
    yield "do duel.fight add 999 B", "1000 combatants", None
    yield "simulate duel.yaml -n 1000000001", "1,000,000,000", None
    yield "simulate duel.yaml --seconds inf", "1,000,000", None
    yield "compare duel.yaml --set B.hp=1..9999999", "250 rows", None


def write_input_file(file, content):
    with file.open("wb") as stream:
        if isinstance(content, int):
            stream.truncate(content)
        else:
            stream.write(content.encode() if isinstance(content, str) else content)


def apply_resource_limits():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))


@pytest.fixture
def run_limited_commands(tmp_path):
    if sys.platform != "linux":
        pytest.skip("requires Linux resource limits and sparse files")
    write_input_file(tmp_path / "duel.yaml", DUEL_YAML)
    fracas.start(fracas.loads(DUEL_YAML), tmp_path / "duel.fight", seed=1)
    return lambda commands: run_cli_commands(
        commands, cwd=tmp_path, preexec_fn=apply_resource_limits
    )


def test_each_limit_is_enforced_and_documented(run_limited_commands, tmp_path):
    write_input_file(tmp_path / "uses.yaml", DUEL_YAML + "bestiary: bestiary.yaml")
    commands, expected_messages = [], []
    for index, (command, expected_message, content) in enumerate(iter_limit_cases()):
        arguments = command.replace(" input.", f" {index}.").split()
        if content is not None:
            name, content = content if isinstance(content, tuple) else (arguments[1], content)
            write_input_file(tmp_path / name, content)
        commands.append(arguments)
        expected_messages.append(expected_message)
    limits_text = (REPOSITORY_ROOT / "docs/limits.md").read_text(encoding="utf-8")
    documented_numbers = {
        number.replace(",", "") for number in re.findall(r"\d[\d,]*", limits_text)
    }
    for arguments, expected_message, (exit_code, error) in zip(
        commands, expected_messages, run_limited_commands(commands), strict=True
    ):
        assert (exit_code, expected_message in error) == (2, True), (
            f"{arguments[:2]}: {error[:300]}"
        )
        assert set(re.findall(r"\d+", expected_message.replace(",", ""))) <= documented_numbers


def test_long_repetitive_values_are_refused_within_cpu_limit(run_limited_commands, tmp_path):
    """A quadratic parser would exceed `MAX_CPU_SECONDS` on each."""
    spaced_text = f"1{' ' * 500_000}x"
    contents = [
        build_ability_yaml(f"range: {spaced_text}"),
        build_ability_yaml(f"recharge: {spaced_text}"),
        MONSTER_ONLY_YAML + f"heroes: {{name: A, at: {spaced_text}}}",
        MONSTER_ONLY_YAML + f"heroes: A\nmap: {'a' * 500_000}",
        MONSTER_ONLY_YAML + f"heroes: {{name: A{COMBINING_CHARACTERS}}}",
    ]
    for index, content in enumerate(contents):
        write_input_file(tmp_path / f"{index}.yaml", content)
    results = run_limited_commands([["check", f"{index}.yaml"] for index in range(len(contents))])
    assert [exit_code for exit_code, _ in results] == [2] * len(contents)


def test_numeric_flags_reject_oversized_values(run_limited_commands):
    templates = [
        "simulate duel.yaml -n {}",
        "simulate duel.yaml -n 1 --seed {}",
        "simulate duel.yaml --seconds {}",
        "tune duel.yaml --vary B.hp --win 0.5 --between 1..{}",
        "compare duel.yaml --set B.hp=1,{}",
        "replay duel.yaml {} new.fight --seed 1",
        "start duel.yaml new.fight --seed {}",
        "do duel.fight attack B --dice {}",
        "do duel.fight damage B {}",
        "roll 1d6 --seed {}",
    ]
    numbers = [*OVERFLOW_NUMBERS[-2:], "9" * 5000, "nan", "inf"]
    commands = [template.format(number).split() for template in templates for number in numbers]
    assert [exit_code for exit_code, _ in run_limited_commands(commands)] == [2] * len(commands)
