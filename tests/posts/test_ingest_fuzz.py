"""Fuzz tests: any paste is read without an exception, and plays nothing when it is repeated."""

import json

import pytest
from fuzz_settings import create_fuzz_settings, fuzz_text_tokens, random_generators
from hypothesis import given
from posts.ingest_helpers import (
    POSTS_DIRECTORY,
    list_played_commands,
    list_statuses,
    start_stacks_fight,
)

import fracas

PASTES = [path.read_text(encoding="utf-8") for path in sorted(POSTS_DIRECTORY.glob("*.txt"))]


@create_fuzz_settings(25)
@given(random_generators)
def test_fuzzed_paste_is_played_at_most_once(random):
    lines = random.choice(PASTES).splitlines()
    lines.insert(random.randrange(len(lines)), random.choice(random.choice(PASTES).splitlines()))
    text, table = fuzz_text_tokens(random, "\n".join(lines)), start_stacks_fight()
    report = fracas.ingest(table, text)
    json.dumps(report.to_json(), ensure_ascii=False).encode()
    if "stopped" not in list_statuses(report):
        expected_step = table.read_last_step()
        fracas.ingest(table, text)
        assert table.read_last_step() == expected_step


@pytest.mark.parametrize("template", ["{} \t", "  {}"])
def test_whitespace_around_lines_changes_no_command(template):
    for text in PASTES:
        padded_text = "\n".join(map(template.format, text.splitlines()))
        expected_commands = list_played_commands(fracas.ingest(start_stacks_fight(), text))
        report = fracas.ingest(start_stacks_fight(), padded_text)
        assert list_played_commands(report) == expected_commands
