"""Writing a tuned encounter."""

import json
import ntpath
import os

import pytest
from click.testing import CliRunner

import fracas
from fracas.cli.tune import tune_encounter
from fracas.encounters.yaml_writer import write_encounter

ENCOUNTER_YAML = """\
# The cellar
rules: passes
map: room.dd2vtt  # from Ana
bestiary: beasts.yaml
heroes: {name: Ayla, HP: 20, ac: 12, at: A1, attacks: {name: Axe, bonus: 3, damage: 1d6}}
monsters:
    # They swarm.
    - name: Rat
      count: 2   # tune this
      at: C3
      hp: 4
      ac: 10
      attacks: {name: Bite, bonus: 1, damage: 1d4}
"""


@pytest.fixture
def source_file(tmp_path):
    map_data = {"resolution": {"map_size": {"x": 6, "y": 6}}, "line_of_sight": []}
    (tmp_path / "room.dd2vtt").write_text(json.dumps(map_data))
    (tmp_path / "beasts.yaml").write_text("- {name: Emu, hp: 4}")
    (tmp_path / "cellar.yaml").write_text(ENCOUNTER_YAML)
    return tmp_path / "cellar.yaml"


def test_tune_output_differs_only_by_the_tuned_value(source_file):
    output_file = source_file.with_name("harder.yaml")
    arguments = [
        "--vary",
        "Rat.count",
        "--win",
        "50%",
        "--between",
        "4..5",
        "-n",
        "100",
        "--jobs",
        "1",
    ]
    result = CliRunner().invoke(
        tune_encounter, [str(source_file), *arguments, "-o", str(output_file)]
    )
    assert result.exit_code == 0, result.output
    expected_texts = [ENCOUNTER_YAML.replace("count: 2", f"count: {count}") for count in (4, 5)]
    assert output_file.read_text() in expected_texts


def test_inlined_reference_preserves_its_comment(source_file):
    source_file.write_text(ENCOUNTER_YAML + "    # A surprise.\n    - use: Emu\n      at: E5\n")
    output_file = source_file.with_name("harder.yaml")
    write_encounter(fracas.load(source_file), output_file, source_file)
    assert output_file.read_text().startswith(
        ENCOUNTER_YAML + "    # A surprise.\n    - name: Emu\n"
    )


@pytest.mark.parametrize("output_name", ["harder.json", "harder.yaml"])
def test_output_is_written_when_the_source_cannot_be_reused(source_file, output_name):
    encounter, output_file = fracas.load(source_file), source_file.with_name(output_name)
    if output_name.endswith(".yaml"):
        source_file.unlink()
    write_encounter(encounter, output_file, source_file)
    assert "#" not in output_file.read_text()
    assert fracas.load(output_file).entries[1].labels == ["Rat 1", "Rat 2"]


def test_paths_are_absolute_on_another_drive(source_file, tmp_path, monkeypatch):
    encounter, output_file = fracas.load(source_file), tmp_path / "other" / "harder.yaml"
    output_file.parent.mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", lambda *_, relpath=ntpath.relpath: relpath("C:/a", "D:/"))
        write_encounter(encounter, output_file, source_file)
    assert f"{tmp_path.resolve().as_posix()}/room.dd2vtt" in output_file.read_text()
    assert fracas.load(output_file).bestiary_files == [tmp_path.resolve() / "beasts.yaml"]
