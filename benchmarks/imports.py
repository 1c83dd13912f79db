"""Measures the time to import 3,000 creatures, and the delay that they add to starting a fight.

The creatures are copies of the test fixtures, each with its own name, HP, dice, DCs and bonuses.
Each JSON array of real creatures that is given as an argument is varied and measured too. A figure
is the minimum CPU time of a whole `fracas` process over several runs.
"""

import csv
import json
import random
import sys
import tempfile
from pathlib import Path

import openpyxl
from import_variation import vary_numbers
from timing import FRACAS_COMMAND, format_maximum_warning, measure_process_ms

FIXTURE_DIRECTORY = Path(__file__).resolve().parent.parent / "tests/data/imports"
WARDEN_FIXTURES = {
    "Open5e": "open5e-v2.json",
    "5etools": "5etools.json",
    "Foundry dnd5e": "foundry.json",
    "5e text": "book-2024.txt",
}
CREATURE_COUNT = 3000
MAX_IMPORT_SECONDS = 4
MAX_START_DELAY_SECONDS = 0.1


def measure_command_seconds(*arguments: object, run_count: int = 1) -> float:
    return measure_process_ms(*FRACAS_COMMAND, *arguments, run_count=run_count) / 1000


def generate_stat_block_copies(fixture: str, name: str, hp: str) -> list[str]:
    text = (FIXTURE_DIRECTORY / fixture).read_text(encoding="utf-8")
    generator = random.Random(0)
    return [
        vary_numbers(text.replace(name, f"Beast {index}").replace(hp, str(50 + index)), generator)
        for index in range(CREATURE_COUNT)
    ]


def write_varied_bestiary(source: Path, directory: Path) -> Path:
    records, generator = json.loads(source.read_text(encoding="utf-8")), random.Random(0)
    copies = (records[index % len(records)] for index in range(CREATURE_COUNT))
    texts = [
        vary_numbers(json.dumps(record | {"name": f"{index} {record['name']}"}), generator)
        for index, record in enumerate(copies)
    ]
    path = directory / f"varied-{source.name}"
    path.write_text(f"[{','.join(texts)}]", encoding="utf-8")
    return path


def write_import_source_files(directory: Path) -> dict[str, tuple[Path, str]]:
    """Write one source per format, and return its path and game ID by format name."""

    def write_file(name: str, text: str) -> Path:
        (directory / name).write_text(text, encoding="utf-8")
        return directory / name

    def write_directory(name: str, suffix: str, texts: list[str]) -> Path:
        (directory / name).mkdir()
        for number, text in enumerate(texts):
            write_file(f"{name}/{number}{suffix}", text)
        return directory / name

    database = [
        json.loads(text)[0]
        for text in generate_stat_block_copies("database.json", "Kiln Newt", "85")
    ]
    library = [
        json.loads(text)[0]
        for text in generate_stat_block_copies("initiative.json", "Kiln Newt", "85")
    ]
    backup = {f"Creatures.{number}": entry for number, entry in enumerate(library)}
    nexus = [
        json.loads(text) for text in generate_stat_block_copies("nexus.json", "Toll Eel", "90")
    ]
    nexus_response = nexus[0] | {"data": [entry["data"][0] for entry in nexus]}
    tables = [
        text.splitlines() for text in generate_stat_block_copies("monsters.csv", "Lock troll", "46")
    ]
    rows = [tables[0][0], *(table[-1] for table in tables)]
    workbook = openpyxl.Workbook()
    for row in csv.reader(rows):
        workbook.active.append(row)
    workbook.save(directory / "rows.xlsx")
    lines = [
        text.splitlines()[-1]
        for text in generate_stat_block_copies("lines.txt", "Shelf golem", "18")
    ]
    notes = generate_stat_block_copies("statblock.md", "Kiln Newt", "85")
    warden_sources = {}
    for title, fixture in WARDEN_FIXTURES.items():
        texts = generate_stat_block_copies(f"warden/{fixture}", "Weir Warden", "85")
        text = f"[{','.join(texts)}]" if fixture.endswith(".json") else "".join(texts)
        warden_sources[title] = (write_file(f"warden-{fixture}", text), "passes")
    return warden_sources | {
        "5e-database": (write_file("database.json", json.dumps(database)), "passes"),
        "Improved Initiative": (write_file("backup.json", json.dumps(backup)), "passes"),
        "Fantasy Statblocks, a folder": (write_directory("vault", ".md", notes), "passes"),
        "Foundry, a folder": (
            write_directory(
                "pack", ".json", generate_stat_block_copies("foundry.json", "Toll Eel", "90")
            ),
            "nimble",
        ),
        "Nexus": (write_file("nexus.json", json.dumps(nexus_response)), "nimble"),
        "CSV": (write_file("rows.csv", "\n".join(rows)), "nimble"),
        "xlsx": (directory / "rows.xlsx", "nimble"),
        "stat lines": (write_file("lines.txt", "\n".join(lines)), "macchiato"),
    }


def measure_start_delay(directory: Path, bestiary: Path) -> float:
    """Return the extra seconds to start a fight that uses `bestiary` instead of an inline sheet."""
    sheet = json.loads((directory / "bestiary.json").read_text(encoding="utf-8"))[-1]
    base_encounter = {"rules": "passes", "heroes": [{"use": "Maud"}]}
    inline_encounter = base_encounter | {"monsters": [sheet]}
    bestiary_encounter = base_encounter | {
        "bestiary": bestiary.name,
        "monsters": [{"use": sheet["name"]}],
    }
    samples_by_variant: list[list[float]] = [[], []]
    for _ in range(7):
        for samples, encounter in zip(
            samples_by_variant, (inline_encounter, bestiary_encounter), strict=True
        ):
            (directory / "encounter.json").write_text(json.dumps(encounter))
            samples.append(
                measure_command_seconds(
                    "start", directory / "encounter.json", directory / "a.fight"
                )
            )
            (directory / "a.fight").unlink()
    return min(samples_by_variant[1]) - min(samples_by_variant[0])


def main() -> None:
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        sources = write_import_source_files(directory)
        for source in map(Path, sys.argv[1:]):
            sources[source.name] = (write_varied_bestiary(source, directory), "passes")
        for title, (path, rules) in sources.items():
            seconds = measure_command_seconds("import", path, "--rules", rules, run_count=2)
            warning = format_maximum_warning(seconds, MAX_IMPORT_SECONDS)
            print(f"importing {CREATURE_COUNT:,} from {title}: {seconds:.2f} s{warning}")
        for bestiary in (directory / "bestiary.json", directory / "bestiary.yaml"):
            measure_command_seconds(
                "import", sources["5e-database"][0], "--rules", "passes", "--out", bestiary
            )
            delay_seconds = measure_start_delay(directory, bestiary)
            size = f"{bestiary.stat().st_size / 1e6:.1f} MB"
            warning = format_maximum_warning(delay_seconds, MAX_START_DELAY_SECONDS)
            print(
                f"using one from {bestiary.name} ({size}): {delay_seconds * 1000:+.0f} ms{warning}"
            )


if __name__ == "__main__":
    main()
