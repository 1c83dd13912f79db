"""The import pipeline: files to records, records to drafts, and drafts to validated sheets."""

from collections import Counter
from itertools import islice

from fracas.errors import BadInput
from fracas.formatting import pluralize
from fracas.importers.conversion import populate_imported_creatures
from fracas.importers.detection import FormatReader
from fracas.importers.files import ImportSource, SourceFile, read_sources
from fracas.importers.game_detection import detect_game_id
from fracas.importers.results import GameFormatter, Imported, ImportedCreature
from fracas.importers.values import SourceRecord
from fracas.rules import find_game
from fracas.sheets.fields import MAX_NAME_LENGTH, normalize_keyword

MAX_CREATURE_COUNT = 20_000


def import_creatures(*sources: ImportSource, rules: str | None = None) -> Imported:
    """Import creatures for a game. Each source is a file, a directory, or a (name, bytes) pair.

    An invalid record is reported without affecting the others. Raises `BadInput` if nothing can be
    imported. `rules` is optional if the sources name their game, or their format belongs to one.
    """
    files = read_sources(sources)
    return import_source_files(files, rules or detect_game_id(files))


def import_source_files(
    files: list[SourceFile], game_id: str, format_game: GameFormatter = str
) -> Imported:
    game = find_game(game_id)
    reader = FormatReader(game, format_game)
    creatures: list[ImportedCreature] = []
    records: list[tuple[ImportedCreature, SourceRecord]] = []
    for file in files:
        try:
            file_records = list(islice(reader.read_records(file), MAX_CREATURE_COUNT + 1))
        except BadInput as error:
            creatures.append(ImportedCreature(name="", source=file.name, problem=str(error)))
            continue
        for record in file_records:
            creatures.append(ImportedCreature(record.name, record.location))
            records.append((creatures[-1], record))
        if len(records) > MAX_CREATURE_COUNT:
            raise BadInput(f"one import takes at most {MAX_CREATURE_COUNT:,} creatures")
    populate_imported_creatures(records, game, reader.damage_types, format_game)
    if skipped_files := reader.skipped_files:
        file_list = ", ".join(skipped_files[:5]) + ", ..." * (len(skipped_files) > 5)
        reader.remarks.append(
            f"Passed over {pluralize(len(skipped_files), 'file')} with no creatures: {file_list}"
        )
    imported = Imported(game.id, creatures, reader.remarks)
    if not imported.sheets:
        raise BadInput(format_import_failure(imported))
    deduplicate_names(creatures)
    return imported


def deduplicate_names(creatures: list[ImportedCreature]) -> None:
    """Rename duplicates in `creatures`, because `use` looks up a sheet by name."""
    used_names = {normalize_keyword(creature.name) for creature in creatures if creature.sheet}
    name_counts: Counter[str] = Counter()
    for creature in creatures:
        if creature.sheet is None:
            continue
        original_name, key = creature.name, normalize_keyword(creature.name)
        name_counts[key] += 1
        if name_counts[key] > 1:
            stem = original_name[: MAX_NAME_LENGTH - 8].strip()
            while normalize_keyword(name := f"{stem} ({name_counts[key]})") in used_names:
                name_counts[key] += 1
            used_names.add(normalize_keyword(name))
            creature.name = creature.sheet["name"] = name
            creature.remarks.append(f"renamed, as another is called {original_name}")


def format_import_failure(imported: Imported) -> str:
    problems = {creature.problem for creature in imported.creatures}
    if not problems:
        return " ".join(["there are no creatures in it.", *imported.remarks])
    reported = imported.creatures[: 1 if len(problems) == 1 else 20]
    lines = [
        line.replace("not imported: ", "")
        for creature in reported
        for line in creature.format_report_lines()
    ]
    if omitted_count := len(imported.creatures) - len(reported):
        lines.append(f"and {omitted_count:,} more")
    return "\n  ".join(["nothing could be imported:", *lines])
