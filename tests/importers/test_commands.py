"""Tests of `fracas import` and `fracas export`, and of loading their output."""

import json

import pytest
from click.testing import CliRunner

import fracas
from fracas.cli.main import main


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner().invoke(
        main, list(map(str, arguments)), **options
    )


def test_import_writes_sheets_to_stdout_and_report_to_stderr(cli, fixture_directory):
    csv_bytes = (fixture_directory / "monsters.csv").read_bytes()
    result = cli("import", "-", "--rules", "nimble", "--json", input=csv_bytes)
    assert [sheet["hp"] for sheet in json.loads(result.stdout)] == [9, 1200, 46]
    assert result.stderr.startswith("Weir rat: imported whole\nŽabí král: left to the GM: note\n")
    failed_result = cli("import", fixture_directory / "monsters.csv")
    assert (failed_result.exit_code, failed_result.stdout) == (2, "")
    assert "--rules" in failed_result.stderr


def test_import_shows_stat_blocks_and_still_writes_the_bestiary(cli, fixture_directory, tmp_path):
    source, output_path = fixture_directory / "warden/database.json", tmp_path / "bestiary.json"
    result = cli("import", source, "--show", "--out", output_path)
    assert result.stdout.startswith("Weir Warden\nHP 85")
    assert "to hit" in result.stdout
    assert json.loads(output_path.read_text())[0]["hp"] == 85
    assert cli("import", source, "--show", "--json").exit_code == 2


def test_export_accepts_sample_name(cli):
    assert '"Slag troll","monster",60' in cli("export", "sample:cold-kiln").stdout


def test_imported_bestiary_can_be_played_and_exported(cli, fixture_directory, tmp_path):
    source = fixture_directory / "statblock.md"
    import_arguments = ("import", source, "--rules", "passes", "--out", "newts.yaml")
    assert cli(*import_arguments).exit_code == 0
    assert "--overwrite" in cli(*import_arguments).stderr
    assert cli(*import_arguments, "--overwrite").exit_code == 0
    (tmp_path / "kiln.yaml").write_text(
        "rules: passes\nbestiary: newts.yaml\nheroes: Wren\nmonsters: {use: kiln newt, count: 2}"
    )
    start_result = cli("start", "kiln.yaml", "kiln.fight", "--dice", "1,9,10")
    assert "Notes on Kiln Newt 2, which 'show' gives in full: Glow" in start_result.stdout
    assert cli("show", "kiln.fight").stdout.count("The newt sheds dim light") == 1
    assert "Glow" not in cli("show", "kiln.fight", "--as", "Wren").stdout
    rows = cli("export", "kiln.yaml").stdout.splitlines()
    assert rows[1].startswith('"Wren","hero"')
    assert rows[2].startswith('"Kiln Newt","monster",')
    assert "is being read" in cli("import", "kiln.yaml", "-o", "kiln.yaml", "--overwrite").stderr


@pytest.mark.parametrize("method_name", ["to_yaml", "to_json"])
@pytest.mark.parametrize("transform", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_large_bestiary_parses_only_used_sheets(importer, tmp_path, method_name, transform):
    names = ["No", 'Bo "the": #1', "鬼 🐉", *(f"Rat {number}" for number in range(60))]
    sheets = [
        {"name": name, "hp": 1000 + index, "about": "x\n- y" * 200}
        for index, name in enumerate(names)
    ]
    text = getattr(importer(sheets, "nimble"), method_name)()
    # The syntax error would fail the load if the whole file were parsed.
    text = text.replace("1030", "[[").replace("1040", "lots")
    (tmp_path / "big.yaml").write_bytes(transform(text).encode())

    def load_monsters(*monster_names):
        monsters = [{"use": name} for name in monster_names]
        data = {"rules": "nimble", "bestiary": "big.yaml", "heroes": "A", "monsters": monsters}
        (tmp_path / "a.json").write_text(json.dumps(data))
        return fracas.load(tmp_path / "a.json").entries[1:]

    entries = load_monsters(*names[:3], "rat 59")
    assert [entry.sheet.hp.constant for entry in entries] == [1000, 1001, 1002, 1062]
    line_number = text[: text.index("lots")].count("\n") + 1
    with pytest.raises(fracas.BadInput, match=f"big.yaml, line {line_number}: hp"):
        load_monsters("Rat 37")


def test_large_bestiary_supports_yaml_anchors(tmp_path):
    rats = (f"- name: Rat {number}\n  hp: *usual\n  note: {'x' * 999}\n" for number in range(60))
    (tmp_path / "big.yaml").write_text("- name: Rat\n  hp: &usual 7\n" + "".join(rats))
    (tmp_path / "a.yaml").write_text(
        "rules: nimble\nbestiary: big.yaml\nheroes: A\nmonsters: {use: Rat 9}"
    )
    assert fracas.load(tmp_path / "a.yaml").entries[1].sheet.hp.constant == 7


def test_import_expands_use_references(importer, tmp_path):
    sheets = [{"name": "Rat", "hp": 3}, {"name": "King rat", "use": "Rat", "size": "large"}]
    assert importer(sheets, "nimble").sheets[1] == {"name": "King rat", "hp": 3, "size": "large"}
    (tmp_path / "rats.json").write_text(json.dumps(sheets))
    (tmp_path / "a.yaml").write_text(
        "rules: nimble\nbestiary: rats.json\ndamage_types: cheese\nheroes: A\n"
        "monsters: {name: Rat, use: Rat, resist: cheese}"
    )
    rat = fracas.import_creatures(tmp_path / "a.yaml").sheets[1]
    assert rat == {"name": "Rat", "hp": 3, "resist": ["cheese"]}
