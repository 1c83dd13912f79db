"""Detects which game a set of import sources is for, from a sample of their records."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from fracas.contract.game import Game
from fracas.contract.outside import Block
from fracas.errors import BadInput, Refusal, format_suggestion
from fracas.importers.conversion import list_supporting_game_ids, populate_imported_creatures
from fracas.importers.detection import FormatReader
from fracas.importers.files import SourceFile
from fracas.importers.results import ImportedCreature
from fracas.rules import find_game, list_game_ids

MAX_SAMPLE_FILE_COUNT = 50
MAX_SAMPLE_RECORD_COUNT = 20


class GameDetectionError(BadInput):
    """The sources neither name their game nor have a format that belongs to one."""


@dataclass(frozen=True)
class GameMatch:
    game_ids: list[str]
    # False if no game can import any of the sample.
    has_sheets: bool
    # False if the files are unreadable whatever the game, as an empty file is.
    has_records: bool


def detect_game_id(files: list[SourceFile]) -> str:
    """Return the game that `files` name, or else the one that most of their stat blocks are for."""
    reader = FormatReader(find_game(list_game_ids()[0]))
    block_types: Counter[type[Block]] = Counter()
    problems = []
    record_count = 0
    record_problems = []
    for file in files[:MAX_SAMPLE_FILE_COUNT]:
        records = []
        try:
            records = list(islice(reader.read_records(file), MAX_SAMPLE_RECORD_COUNT))
        except BadInput as error:
            problems.append(f"{file.name}: {error}")
        if reader.declared_game_id:
            return reader.declared_game_id
        record_count += len(records)
        for record in records:
            try:
                if isinstance(parsed := record.parse(), Block):
                    block_types[type(parsed)] += 1
            except (ValueError, Refusal) as error:
                record_problems.append(f"{record.location}: {error}")
    for block_type, _ in block_types.most_common(1):
        if len(game_ids := list_supporting_game_ids(block_type)) == 1:
            return game_ids[0]
    problems = record_problems + problems
    # Naming a game would not help if no record can be parsed.
    is_every_record_invalid = 0 < record_count == len(record_problems)
    if is_every_record_invalid or (problems and not find_best_matching_games(files).has_records):
        raise BadInput(f"nothing could be imported:\n  {problems[0]}")
    raise GameDetectionError(
        "--rules is required, because the file does not name its game"
        + format_suggestion("", list_game_ids())
        + "".join(f"\n  {problem}" for problem in problems[:1])
    )


def find_best_matching_games(files: list[SourceFile]) -> GameMatch:
    """Return the games that read `files` best, for a format that belongs to no single game."""
    scores = {
        game_id: score_sample_import(files[:MAX_SAMPLE_FILE_COUNT], find_game(game_id))
        for game_id in list_game_ids()
    }
    best_score = max(scores.values())
    game_ids = [game_id for game_id, score in scores.items() if score == best_score]
    return GameMatch(game_ids, has_sheets=best_score[0] > 0, has_records=best_score[1] > 0)


def score_sample_import(files: list[SourceFile], game: Game) -> tuple[int, int]:
    """Return the counts of recognized fields and of records.

    Fields are counted, since any game can import a row as a name and notes.
    """
    reader, records = FormatReader(game), []
    for file in files:
        with suppress(BadInput):
            records += [
                (ImportedCreature(record.name, record.location), record)
                for record in islice(reader.read_records(file), MAX_SAMPLE_RECORD_COUNT)
            ]
    populate_imported_creatures(records, game, reader.damage_types)
    sheets = [creature.sheet for creature, _ in records if creature.sheet]
    return sum(len(sheet.keys() - {"note", "about"}) for sheet in sheets), len(records)
