"""Import and export jobs for creatures, which run in a worker process."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from fracas.descriptions.creatures import format_stats_line
from fracas.descriptions.grammar import add_full_stop
from fracas.encounters.sheet_descriptions import describe_sheet_data
from fracas.errors import BadInput
from fracas.importers.files import SourceFile, read_sources
from fracas.rules import find_game

MAX_PREVIEW_COUNT = 300


class CreatureImportStatus(BaseModel):
    """`problem` is the error that prevented the import.

    `notes` list what is not automated. Of those, only `combat_notes` can change a fight.
    """

    name: str
    source: str
    problem: str
    notes: list[str]
    combat_notes: list[str]
    minor_notes: list[str]
    remarks: list[str]
    # The lines of its stat block. Only the first creatures of a large import have them.
    preview: list[str] = []


class ImportReport(BaseModel):
    bestiary: str = ""
    rules: str
    summary: str
    remarks: list[str]
    creatures: list[CreatureImportStatus]


def quote_game_title(game_id: str) -> str:
    return f"“{find_game(game_id).title}”"


def select_game_id(files: list[SourceFile]) -> str:
    from fracas.importers import game_detection

    with suppress(game_detection.GameDetectionError):
        return game_detection.detect_game_id(files)
    match = game_detection.find_best_matching_games(files)
    if match.has_sheets and len(match.game_ids) > 1:
        candidates = " or ".join(map(quote_game_title, match.game_ids))
        raise BadInput(
            f"cannot detect the game: it could be for {candidates}. "
            "Choose one under “For the game”."
        )
    # If no game can import the files, this game's import reports the cause.
    return match.game_ids[0]


def list_preview_lines(game_id: str, sheet: dict[str, Any] | None, is_hero: bool) -> list[str]:
    creature = sheet and describe_sheet_data(find_game(game_id), sheet, is_hero)
    if not (sheet and creature):
        return []
    stats = ({"HP": sheet["hp"]} if "hp" in sheet else {}) | creature.stats
    parts = (*creature.pools, *creature.attacks, *creature.abilities)
    return [
        format_stats_line(stats),
        *(f"{add_full_stop(part.name)} {part.format_text()}" for part in parts if part.text),
    ]


def run_import(sources: list[tuple[str, bytes]], game_id: str) -> tuple[ImportReport, bytes]:
    """Import `sources` for `game_id`, or for the detected game if that is empty."""
    from fracas.importers.pipeline import import_source_files

    files = read_sources(sources)
    result = import_source_files(files, game_id or select_game_id(files), quote_game_title)
    statuses = [
        CreatureImportStatus.model_validate(creature, from_attributes=True)
        for creature in result.creatures
    ]
    for status, creature in zip(statuses[:MAX_PREVIEW_COUNT], result.creatures, strict=False):
        status.preview = list_preview_lines(result.rules, creature.sheet, creature.is_hero)
    report = ImportReport(
        rules=result.rules,
        summary=result.summary(quote_game_title),
        remarks=result.remarks,
        creatures=statuses,
    )
    return report, result.to_yaml().encode()


def export_csv(file: Path, game_id: str | None) -> bytes:
    from fracas.importers.pipeline import import_creatures

    result = import_creatures(file, rules=game_id)
    if result.failures:
        lines = [
            line for creature in result.failures[:10] for line in creature.format_report_lines()
        ]
        raise BadInput("\n".join(["cannot export until these creatures are fixed:", *lines]))
    return result.to_csv().encode()
