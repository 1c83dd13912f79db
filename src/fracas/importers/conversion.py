"""Converts source records to drafts, and drafts to validated sheets."""

from typing import Any

from fracas.contract.game import Game
from fracas.contract.outside import Block, D20Block, Draft
from fracas.encounters.fighter_labels import parse_name_and_count
from fracas.encounters.validation import build_vocabulary
from fracas.errors import Refusal
from fracas.importers.d20.normalization import normalize_block
from fracas.importers.results import GameFormatter, ImportedCreature
from fracas.importers.unread_fields import add_description
from fracas.importers.validation import AbilityCache, normalize_sheet, populate_creature_from_draft
from fracas.importers.values import SourceRecord, strip_name_markup
from fracas.rules import find_game, list_game_ids


def populate_imported_creatures(
    records: list[tuple[ImportedCreature, SourceRecord]],
    game: Game,
    custom_damage_types: list[Any],
    format_game: GameFormatter = str,
) -> None:
    drafts: list[tuple[ImportedCreature, Draft]] = []
    handwritten_sheets = []
    for creature, record in records:
        try:
            parsed = record.parse()
            if isinstance(parsed, Block):
                parsed = convert_block_to_draft(parsed, record, game, format_game)
            else:
                parsed.sheet = normalize_sheet(parsed.sheet, game)
                handwritten_sheets.append(parsed.sheet)
            drafts.append((creature, parsed))
        except (ValueError, Refusal) as error:
            creature.problem = str(error)
    # Handwritten sheets can refer to each other and to each other's effects.
    names = [creature.name for creature, _ in drafts]
    # A sheet with `use` has its name, and so its labels, only after it is parsed.
    for name, count in map(parse_name_and_count, handwritten_sheets):
        names += [name, *(f"{name} {number}" for number in range(1, count + 1) if count > 1)]
    vocabulary = build_vocabulary(
        game, {"monsters": handwritten_sheets, "damage_types": custom_damage_types}, names
    )
    ability_cache: AbilityCache = {}
    for creature, draft in drafts:
        populate_creature_from_draft(creature, draft, game, vocabulary, ability_cache)
        for fallback in draft.iter_fallbacks() if creature.problem else ():
            populate_creature_from_draft(creature, fallback, game, vocabulary, ability_cache)
            if creature.sheet is not None:
                creature.problem = ""
                break


def list_supporting_game_ids(block_type: type[Block]) -> list[str]:
    games = map(find_game, list_game_ids())
    return [game.id for game in games if game.mappings and block_type in game.mappings().blocks]


def convert_block_to_draft(
    block: Block, record: SourceRecord, game: Game, format_game: GameFormatter
) -> Draft:
    if game.mappings is None or type(block) not in game.mappings().blocks:
        labels = " or ".join(map(format_game, list_supporting_game_ids(type(block))))
        raise ValueError(f"{record.format_name} is for {labels}, not {format_game(game.id)}")
    block.name = strip_name_markup(block.name)
    if isinstance(block, D20Block):
        normalize_block(block)
    draft = game.mappings().blocks[type(block)](block)
    iter_fallbacks = draft.iter_fallbacks
    draft.iter_fallbacks = lambda: (add_block_texts(other, block) for other in iter_fallbacks())
    return add_block_texts(draft, block)


def add_block_texts(draft: Draft, block: Block) -> Draft:
    draft.remarks[:0] = block.remarks
    add_description(draft, block.about)
    return draft
