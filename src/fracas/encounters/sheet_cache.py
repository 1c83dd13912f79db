"""Caches built sheets by their content, since most variants of an encounter change few of them."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from threading import Lock
from typing import Any

from cachetools import LRUCache

from fracas.contract.game import Game
from fracas.engine.fighter import Fighter
from fracas.engine.introspection import copy_sheet_attributes
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.registry import DefinitionRegistry
from fracas.sheets.vocabulary import SheetVocabulary
from fracas.unicode_normalization import normalize_unicode

# A level 20 caster has about 1,500 definitions.
MAX_CACHED_DEFINITION_COUNT = 8_000
# A sheet's models take about as much memory as this many definitions.
SHEET_WEIGHT = 20
# Each sheet is searched for each name. The limit is in characters, and takes about 0.2 seconds.
MAX_SEARCHED_LENGTH, SEARCH_OVERHEAD_LENGTH = 300_000_000, 200
# The attributes of `SheetVocabulary` that depend on the encounter.
DECLARED_CATEGORIES = ("damage_types", "states", "names", "pools", "tags", "ability_names")
SEPARATOR_PATTERN = re.compile(r"[\W_]+")
JSON_ESCAPE_PATTERN = re.compile(r"\\(?:u.{4}|.)")


@dataclass(frozen=True)
class BuiltSheet:
    # Keeps the `id` in the cache key from being reused.
    game: Game
    sheet: CombatantSheet
    template: Fighter
    registry: DefinitionRegistry

    def compute_weight(self) -> int:
        return SHEET_WEIGHT + len(self.registry.definitions)

    def register_template_copy(self, registry: DefinitionRegistry) -> Fighter:
        """Add the definitions to `registry`, with a copy of `template` that may be modified."""
        template = copy_sheet_attributes(self.template)
        registry.merge_registry(self.registry)
        registry.register_definition(template.key, template)
        return template


BUILT_SHEETS: LRUCache[object, BuiltSheet] = LRUCache(
    MAX_CACHED_DEFINITION_COUNT, getsizeof=BuiltSheet.compute_weight
)
CACHE_LOCK = Lock()


def is_cacheable_roster(sheets: list[Any], vocabulary: SheetVocabulary) -> bool:
    """Return whether `sheets` are JSON, and small enough to be hashed quickly."""
    try:
        length = len(json.dumps(sheets)) + SEARCH_OVERHEAD_LENGTH * len(sheets)
    except (TypeError, ValueError):
        return False
    name_count = sum(len(getattr(vocabulary, category)) for category in DECLARED_CATEGORIES)
    return length * name_count <= MAX_SEARCHED_LENGTH


def load_built_sheet(
    game: Game, data: Any, vocabulary: SheetVocabulary, key: str, is_hero: bool
) -> BuiltSheet | None:
    """Return the sheet `data`, built under the registry key `key`, or None if it is invalid."""
    sheet_json = json.dumps(data, ensure_ascii=False)
    cache_key = id(game), key, compute_sheet_digest(sheet_json, vocabulary)
    with CACHE_LOCK:
        if built_sheet := BUILT_SHEETS.get(cache_key):
            return built_sheet
    model = game.hero_sheet if is_hero else game.monster_sheet
    registry = DefinitionRegistry(game.conditions, ())
    try:
        # A sheet keeps its source data, so it gets a copy that the caller cannot modify.
        sheet = model.model_validate(json.loads(sheet_json), context=vocabulary)
        template = sheet.build_fighter(registry, key, is_hero)
    except ValueError:
        return None
    built_sheet = BuiltSheet(game, sheet, template, registry)
    if built_sheet.compute_weight() <= MAX_CACHED_DEFINITION_COUNT:
        with CACHE_LOCK:
            BUILT_SHEETS[cache_key] = built_sheet
    return built_sheet


def compute_sheet_digest(sheet_json: str, vocabulary: SheetVocabulary) -> bytes:
    """Hash `sheet_json`, with the names of `vocabulary` that can affect its meaning."""
    letters = extract_letters(JSON_ESCAPE_PATTERN.sub("", sheet_json))
    mentioned_names = [
        sorted(
            name for name in getattr(vocabulary, category) if extract_name_letters(name) in letters
        )
        for category in DECLARED_CATEGORIES
    ]
    return blake2b(json.dumps([sheet_json, mentioned_names]).encode(), digest_size=16).digest()


def extract_letters(text: str) -> str:
    """Return the letters and digits of `text`, which every spelling of a keyword shares."""
    return SEPARATOR_PATTERN.sub("", normalize_unicode("NFKC", text).casefold())


@lru_cache(maxsize=4096)
def extract_name_letters(name: str) -> str:
    # A duration may omit the article of a creature's name.
    return extract_letters(name).removeprefix("the")
