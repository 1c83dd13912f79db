"""Bare links in posts, and characters that XML forbids in maps and reports."""

import json
import re
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import fracas
from fracas.cli.main import main
from fracas.formatting import replace_invalid_xml_characters
from fracas.posts.markups import MARKUPS, ZERO_WIDTH_SPACE
from fracas.reports.renderer import to_html

# Names exclude control characters and surrogates, which leaves these two.
NONCHARACTERS = "\ufffe\uffff"


@pytest.mark.parametrize("markup", MARKUPS)
@pytest.mark.parametrize(
    "link",
    [
        "discord.gg/abc",
        "DISCORD.GG/abc",
        "discord.com/invite/abc",
        "t.me/abc",
        "a.b.example",
        "пример.рф",
        "x.xn--p1ai",
        "192.0.2.1/abc",
        "steam://run/1",
        "mailto:a@b.example",
    ],
)
def test_links_are_escaped_with_zero_width_characters(markup, link):
    escaped_text = MARKUPS[markup].escape_text(f"see {link}")
    assert not re.search(r"\w\.[^\W\d]{2}|://|@\w|\d+(\.\d+){3}", escaped_text)
    assert link in escaped_text.replace(ZERO_WIDTH_SPACE, "")


def test_prose_and_numbers_are_unchanged():
    text = "St. Ives moves 1.5 m, e.g. to B2. It has 3/4 HP."
    assert MARKUPS["text"].escape_text(text) == text


def test_exactly_the_characters_that_xml_forbids_are_replaced():
    for code_point in (*range(0x21), *range(0xD7FE, 0xE002, 3), *range(0xFFFC, 0x10001), 0x10FFFF):
        try:
            ElementTree.fromstring(f"<a>&#{code_point};</a>")
            expected_text = chr(code_point)
        except ElementTree.ParseError:
            expected_text = "\ufffd"
        assert replace_invalid_xml_characters(chr(code_point)) == expected_text


@pytest.fixture
def encounter_path(tmp_path):
    weapon = {"name": f"Dagger{NONCHARACTERS}", "bonus": 1, "damage": "1d4"}
    sheet = {"hp": 9, "ac": 10, "attacks": [weapon]}
    data = {
        "rules": "passes",
        "title": f"Title{NONCHARACTERS}",
        "map": "....",
        "heroes": [{"name": f"Ada{NONCHARACTERS}", "at": "A1", **sheet}],
        "monsters": [{"name": f"Orc{NONCHARACTERS}", "at": "D1", **sheet}],
    }
    (tmp_path / "e.yaml").write_text(json.dumps(data))
    return tmp_path / "e.yaml"


def assert_cli_succeeds(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_map_with_forbidden_characters_is_well_formed(encounter_path, tmp_path):
    table = fracas.start(fracas.load(encounter_path), tmp_path / "f", seed=1)
    table.do("force Ada: throw Orc with Dagger")
    assert table.map().items
    svg_text = "".join(ElementTree.fromstring(table.svg()).itertext())
    assert "Ada\ufffd\ufffd" in svg_text and "Dagger\ufffd\ufffd" in svg_text
    assert_cli_succeeds("post", tmp_path / "f", "--png", tmp_path / "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_report_has_no_forbidden_characters(encounter_path):
    results = fracas.simulate(fracas.load(encounter_path), 5, seed=1)
    html = to_html(results, command="fracas simulate \x01\udc80.yaml")
    assert "Ada\ufffd\ufffd" in html and "simulate \ufffd\ufffd.yaml" in html
    assert not re.search(f"[{NONCHARACTERS}]", html)
