"""The descriptions of a draft's sheets, for the builder's cards and forms."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from pydantic import BaseModel

from fracas.contract.game import Game
from fracas.descriptions.creatures import CreatureDescription
from fracas.encounters.encounter import Encounter
from fracas.encounters.sheet_cache import compute_sheet_digest
from fracas.encounters.sheet_descriptions import (
    describe_fighter_template,
    describe_library_features,
    describe_sheet_data,
)
from fracas.sheets.vocabulary import SheetVocabulary
from fracas.web.library.formula_options import FormulaOptions, build_declared_options

MAX_CACHED_SHEET_COUNT = 100


class SheetTexts(BaseModel):
    # The text of each valid pool, attack and ability: by the sheet's list, then by lowercase name.
    entries: dict[str, dict[str, str]] = {}
    # The text of each feature and spell from the library.
    features: dict[str, str] = {}
    # What the sheet's formulas and pool fields can name, besides what the game defines.
    options: FormulaOptions | None = None
    pool_names: list[str] = []


@cached(LRUCache(MAX_CACHED_SHEET_COUNT), key=lambda key, _: key, lock=Lock())
def load_cached_texts(key: object, build_texts: Callable[[], SheetTexts]) -> SheetTexts:
    return build_texts()


class SheetTextBuilder:
    """`encounter` is None if the draft is invalid, and each sheet must be validated alone."""

    def __init__(
        self, game: Game, base: SheetVocabulary, data: Any, encounter: Encounter | None
    ) -> None:
        self.game, self.base_vocabulary, self.encounter = game, base, encounter
        self.vocabulary = (
            encounter.vocabulary if encounter else base.extend_with_declared_names(data)
        )
        entries = encounter.entries if encounter else []
        self.entries_by_label = {entry.labels[0]: entry for entry in entries}
        self.rules = encounter.create_empty_fight().rules if encounter else None

    def describe_creature(
        self, sheet: Mapping[str, Any], label: str, is_hero: bool
    ) -> tuple[CreatureDescription | None, Mapping[str, Any]]:
        """Return the description, and the fields with those that the library adds, if known."""
        entry = self.entries_by_label.get(label)
        if entry is None or self.rules is None:
            return describe_sheet_data(self.game, sheet, is_hero, self.vocabulary), sheet
        creature = describe_fighter_template(
            self.game, self.rules, entry.template, entry.sheet, self.vocabulary
        )
        return creature, entry.sheet.get_source_fields()

    def load_texts(self, sheet: Mapping[str, Any], label: str, is_hero: bool) -> SheetTexts:
        """Like `build_texts`, but cached, since an edit leaves most sheets unchanged."""
        encounter, entry = self.encounter, self.entries_by_label.get(label)
        if not (encounter and entry and encounter.uses_shared_caches):
            return self.build_texts(sheet, label, is_hero)
        sheet_json = json.dumps([sheet, entry.sheet.get_source_fields()], ensure_ascii=False)
        key = encounter.rules_key, is_hero, compute_sheet_digest(sheet_json, self.vocabulary)
        return load_cached_texts(key, partial(self.build_texts, sheet, label, is_hero))

    def build_texts(self, sheet: Mapping[str, Any], label: str, is_hero: bool) -> SheetTexts:
        creature, expanded_sheet = self.describe_creature(sheet, label, is_hero)
        vocabulary = self.base_vocabulary.extend_with_declared_names(expanded_sheet)
        return SheetTexts(
            entries={
                key: {part.name.lower(): part.format_text() for part in getattr(creature, key)}
                for key in (("pools", "attacks", "abilities") if creature else ())
            },
            features=describe_library_features(self.game, sheet, is_hero, creature),
            options=build_declared_options(vocabulary, self.base_vocabulary),
            pool_names=list(vocabulary.pools),
        )
