"""Tests of the layout of imported YAML, and that it parses back to the same values."""

import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fracas.encounters.bestiary_index import find_sheet_spans
from fracas.importers.yaml_output import format_flow_value, serialize_yaml

TEXT_STRATEGY = st.text() | st.text("aU0 \n\t\\\"':#-,[{&*🐉\x85\u2028")


def test_each_field_and_attack_has_one_line():
    sheet = {"name": "Žába", "hp": 1, "hover": True, "str": "+3", "resist": ["cold", "no"]}
    sheet |= {"attacks": [{"name": "Bite 🐉", "damage": "1d6+2"}], "note": "Shy: hides.\nSlow"}
    assert serialize_yaml([sheet]).splitlines() == [
        "- name: Žába",
        "  hp: 1",
        "  hover: true",
        '  str: "+3"',
        '  resist: [cold, "no"]',
        "  attacks:",
        '  - {name: "Bite 🐉", damage: 1d6+2}',
        "  note: |-",
        "    Shy: hides.",
        "    Slow",
    ]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(TEXT_STRATEGY)
@example("null")
@example("a\n\\U0001F409 🐉")
@example("a\n\\U0001F409")
def test_any_text_round_trips(text):
    sheets = [{"name": text, "attacks": [{"note": text}], "saves": {text: [text, 1, None]}}]
    assert yaml.safe_load(serialize_yaml(sheets)) == sheets
    assert yaml.safe_load(format_flow_value(sheets)) == sheets


def test_quoted_names_are_indexed():
    names = ["No", "'Tis", 'Bo "the": #1', "🐉: 𠮷", "𠮷", "a\\b", "7", "Rat " * 30 + "king"]
    content = serialize_yaml({"name": name, "about": "x" * 9000} for name in names).encode()
    assert [name for name, _ in find_sheet_spans(content)] == names
