"""Tests of inline maps, Universal VTT files, and their text and SVG rendering."""

import json
from base64 import b64encode
from xml.etree import ElementTree

import pytest
from helpers import create_map_table, run_fracas

import fracas
from fracas.live.views.map import create_token_tags
from fracas.live.views.map_text import (
    compute_focused_viewport,
    render_map_lines,
    split_into_viewports,
)

IMAGE_BYTES = b"\x89PNG\r\n\x1a\n" + bytes(range(200))
SIDES_YAML = "heroes: {name: Ada, at: A1, attacks: []}\nmonsters: {name: Orc, at: D1}\n"


def build_points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


# Cropped to 4 by 3 from (10, 20). A vertical wall bisects the map and extends beyond the crop, with
# a door in the second row.
VTT_EXPORT = {
    "format": 0.3,
    "resolution": {"map_origin": {"x": 10, "y": 20}, "map_size": {"x": 4, "y": 3}},
    "line_of_sight": [build_points((12, 0), (12, 21)), build_points((12, 22), (12, 90), (70, 90))],
    "portals": [{"bounds": build_points((12, 21), (12, 22)), "closed": True}],
    "image": b64encode(IMAGE_BYTES).decode(),
}


def write_vtt_encounter(directory, export=VTT_EXPORT):
    (directory / "hall.dd2vtt").write_text(json.dumps(export))
    (directory / "e.yaml").write_text(f"rules: nimble\nmap: hall.dd2vtt\n{SIDES_YAML}")
    return directory / "e.yaml"


def render_map_as_strings(view, viewport):
    return [
        "".join(span.text for span in line).rstrip() for line in render_map_lines(view, viewport)
    ]


def test_cropped_vtt_export_aligns_with_image(tmp_path):
    view = fracas.start(fracas.load(write_vtt_encounter(tmp_path))).map()
    assert view.walls == [(2, 0, 2, 1), (2, 2, 2, 3)]
    assert render_map_as_strings(view, *split_into_viewports(view, 80)) == [
        "    A  B  C  D",
        "  1 Ad . |.  Or",
        "",
        "  2 .  . +.  .",
        "",
        "  3 .  . |.  .",
    ]


def test_thin_door_opens_after_resume_without_map_file(tmp_path):
    fracas.start(fracas.load(write_vtt_encounter(tmp_path)), tmp_path / "f", dice=[20])
    (tmp_path / "hall.dd2vtt").unlink()
    table = fracas.resume(tmp_path / "f")
    with pytest.raises(fracas.AgainstTheRules, match="door at B2 is closed"):
        table.do("move D3")
    for command in ("move B2", "open", "move D3"):
        table.do(command)
    assert table.map().doors[0].is_open
    assert table.read_map_image() == IMAGE_BYTES
    assert b64encode(IMAGE_BYTES).decode() in table.svg()
    table.undo()
    table.undo()
    assert not table.map().doors[0].is_open


@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [
        ({"resolution": {}}, "resolution.map_size"),
        ({"resolution": {"map_size": {"x": 9000, "y": 2}}}, "from 1 to 500"),
        ({"line_of_sight": [build_points((1e300, 0))]}, "line_of_sight.0.0.x"),
        ({"image": "A"}, "corrupt"),
    ],
)
def test_invalid_vtt_export_error_names_cause(tmp_path, overrides, expected_message):
    with pytest.raises(fracas.BadInput, match=expected_message):
        fracas.load(write_vtt_encounter(tmp_path, VTT_EXPORT | overrides))


@pytest.mark.parametrize(
    ("rows", "hero_fields", "expected_message"),
    [
        (".... ...", "at: A1", "row 2 has 3 squares, but row 1 has 4"),
        ("..?.", "at: A1", "C1 is '?'"),
        ("#...", "at: A1", "Ada cannot stand on A1"),
        ("....", "at: A9", "A9 is off the map, which ends at D1"),
        ("....", "at: 1A", "'1A' is not a square"),
        ("....", "at: D1", "both on D1"),
        ("....", "", "Ada needs a square"),
        ("....", "at: [A1, B1]", "names 2 squares, but the count is 1"),
        ("....", "at: A1, count: 4", "no room for Ada 4"),
        ("....", "at: A1, size: large", "2 by 2 squares from A1"),
        ("{size: 900x2}", "at: A1", "500"),
        ("{size: 4x1, dc: {Z9: 10}}", "at: A1", "Z9 is off the map"),
    ],
)
def test_invalid_map_error_names_cause(rows, hero_fields, expected_message):
    with pytest.raises(fracas.BadInput) as error:
        create_map_table("nimble", rows, [f"name: Ada, {hero_fields}"], ["name: Orc, at: D1"])
    assert expected_message in str(error.value)


@pytest.mark.parametrize("placement", ["a2:a4", "[A2, A3, A4]", "A2 A3 A4", "A3"])
def test_copies_are_placed_by_list_range_or_single_square(placement):
    table = create_map_table(
        "nimble",
        ".# .# .# .# .#",
        ["name: Ada, at: A1"],
        [f"name: Rat, count: 3, at: {placement}"],
        9,
    )
    assert {table[f"Rat {number}"].at for number in (1, 2, 3)} == {"A2", "A3", "A4"}


@pytest.mark.parametrize("rules", ["dicemob", "macchiato"])
def test_display_only_map_allows_move_to_any_open_square(rules):
    table = fracas.start(fracas.loads(f"rules: {rules}\nmap: '..#.....'\n{SIDES_YAML}"), seed=1)
    table.do("Ada: move H1")
    assert table.show()["Ada"].at == "H1"
    with pytest.raises(fracas.BadInput, match="a wall"):
        table.do("Ada: move C1")


def test_hidden_creature_does_not_affect_player_svg():
    def render_player_svg(*hidden_monsters):
        monsters = [*hidden_monsters, "name: Orc, at: D1"]
        table = create_map_table("nimble", "....", ["name: Ada, at: A1"], monsters, 9)
        return table.table.svg("Ada")

    assert (
        render_player_svg("name: Oracle, at: B1, hidden: true, side: cult") == render_player_svg()
    )


def test_svg_escapes_creature_name():
    name = "<script>&\"'</script>"
    table = create_map_table(
        "nimble", "....", [f"name: {json.dumps(name)}, at: A1"], ["name: Orc, at: D1"], 9
    )
    tree = ElementTree.fromstring(table.table.svg())
    token_names = [element.get("data-name") for element in tree if element.get("data-name")]
    assert token_names == [name, "Orc"]
    assert not [element for element in tree.iter() if element.tag.endswith("script")]


def test_map_tags_are_short_and_unique():
    names = [
        "Ayla",
        "Ayn",
        "Goblin 1",
        "Guard 1",
        "Ж",
        "X",
        *(f"Rat {number}" for number in range(1, 990)),
    ]
    tags = create_token_tags(names)
    assert tags[:4] == ["Ay", "An", "G1", "U1"]
    assert len(set(tags)) == len(names) and max(map(len, tags)) == 3
    assert create_token_tags(["The Weir Mother", "Theo"]) == ["We", "Th"]


def test_large_map_is_cropped_to_fighters():
    table = create_map_table(
        "nimble", "{size: 200x200}", ["name: Ada, at: CA90"], ["name: Orc, at: CH99"], 9
    )
    view = table.table.map()
    lines = render_map_as_strings(view, compute_focused_viewport(view, 80, 20))
    assert len(lines) == 21 and max(map(len, lines)) <= 80
    assert "Ad" in "".join(lines) and "Or" in "".join(lines)
    columns = [x for viewport in split_into_viewports(view, 80) for x in viewport.columns]
    assert columns == list(range(200))


def test_cli_renders_map_as_text_json_and_svg(tmp_path):
    encounter = write_vtt_encounter(tmp_path)
    assert "Or  Orc, at D1" in run_fracas("map", encounter).stdout
    assert "2 .  . +.  ." in run_fracas("map", tmp_path / "hall.dd2vtt").stdout
    run_fracas("start", encounter, tmp_path / "f")
    assert "1 Ad . |.  Or" in run_fracas("show", tmp_path / "f").stdout
    view_json = json.loads(run_fracas("show", tmp_path / "f", "--json").stdout)
    assert [combatant["at"] for combatant in view_json["combatants"]] == ["A1", "D1"]
    assert view_json["map"]["width"] == 4
    assert run_fracas("map", tmp_path / "f", "--svg", tmp_path / "f").returncode == 2
    run_fracas("map", tmp_path / "f", "--svg", tmp_path / "f.svg")
    assert ElementTree.parse(tmp_path / "f.svg").getroot().tag.endswith("svg")
