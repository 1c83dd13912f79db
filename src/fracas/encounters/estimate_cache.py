"""`CachingForecaster`, which shares the bots' estimates among all encounters of this process.

An estimate depends only on the sheets involved, so a variant of an encounter recomputes only those
of the sheets that it changes.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable
from functools import cache, partial
from operator import attrgetter
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

from cachetools import LRUCache
from mypy_extensions import i64

from fracas.contract.bot_forecaster import BotForecaster, Exchange
from fracas.dice.expression import DiceExpression
from fracas.encounters.sheet_cache import compute_sheet_digest
from fracas.engine.ability import Ability
from fracas.engine.effect import NO_SIZE, Effect, Modifier
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.introspection import get_sheet_attributes, list_assigned_attributes
from fracas.tactics.estimates import OutcomeEstimate

if TYPE_CHECKING:
    from fracas.encounters.encounter import Encounter

T = TypeVar("T")
MAX_CACHED_ESTIMATE_COUNT = 10_000
# The sheet fields that no estimate reads.
IGNORED_FIELDS = frozenset(
    {"at", "count", "tactics", "targeting", "line", "goes_for", "prefers", "never_uses"}
)
# The sheet attributes in which a fighter differs from its template.
INSTANCE_ATTRIBUTES = frozenset({"id", "name", "alone", "fight", "starting_x", "starting_y"})
# An effect can change these, and a rested copy has them restored.
SIZE_ATTRIBUTES = frozenset({"size", "size_in_squares", "natural_size"})
# The attributes of an effect that no exchange reads.
IGNORED_EFFECT_ATTRIBUTES = frozenset({"key", "duration", "end_operation", "zone_operation"})
# Rules recognize a game's own effects by identity. Their keys have this prefix.
GAME_KEY_PREFIX = "rule/"

SHARED_ESTIMATES: LRUCache[Hashable, Any] = LRUCache(MAX_CACHED_ESTIMATE_COUNT)
CACHE_LOCK = Lock()


class CachingForecaster(BotForecaster):
    def __init__(self, encounter: Encounter, fight: Fight) -> None:
        super().__init__(encounter.game, fight, encounter.create_empty_fight)
        self.encounter = encounter
        self.estimates = (
            SHARED_ESTIMATES
            if encounter.uses_shared_caches
            else LRUCache(MAX_CACHED_ESTIMATE_COUNT)
        )
        self.sheet_digests: dict[str, bytes] = {}
        self.get_effect_key = cache(build_effect_key)

    def estimate_outcome(
        self,
        user: Fighter,
        ability: Ability,
        target: Fighter | None,
        net_advantage: i64,
        uses_type_defenses: bool,
    ) -> OutcomeEstimate:
        settings = net_advantage, uses_type_defenses
        compute_estimate = partial(super().estimate_outcome, user, ability, target, *settings)
        return self.load_estimate(compute_estimate, (user, ability, target), settings)

    def compute_exchange(
        self, owner: Fighter | None, effect: Effect | None, opponent: Fighter | None
    ) -> Exchange:
        compute_estimate = partial(super().compute_exchange, owner, effect, opponent)
        effect_key = effect and self.get_effect_key(effect)
        return self.load_estimate(compute_estimate, (owner, opponent), effect_key)

    def load_estimate(
        self,
        compute_estimate: Callable[[], T],
        definitions: tuple[Fighter | Ability | None, ...],
        settings: Hashable,
    ) -> T:
        """Return the cached estimate, or else the result of `compute_estimate`."""
        keys = [
            self.find_content_key(definition or self.default_target) for definition in definitions
        ]
        if None in keys:
            return compute_estimate()
        cache_key = self.encounter.rules_key, settings, *keys
        with CACHE_LOCK:
            estimate: T | None = self.estimates.get(cache_key)
        if estimate is None:
            estimate = compute_estimate()
            with CACHE_LOCK:
                self.estimates[cache_key] = estimate
        return estimate

    def find_content_key(self, definition: Fighter | Ability) -> Hashable | None:
        """Return what identifies `definition` in any encounter.

        Return None if it was added or changed during the fight.
        """
        registry = self.encounter.registry
        original = registry.definitions.get(definition.key)
        if original is not definition and not is_unchanged_copy(definition, original):
            return None
        sheet_key, _, path = definition.key.partition("/")
        if not self.encounter.uses_shared_caches or sheet_key not in registry.sheets:
            return original
        return self.get_sheet_digest(sheet_key), path

    def get_sheet_digest(self, sheet_key: str) -> bytes:
        if sheet_key not in self.sheet_digests:
            sheet = self.encounter.registry.sheets[sheet_key]
            data, roster_name = sheet.get_source_fields(), sheet_key.split()[0]
            relevant_data = {name: data[name] for name in data if name not in IGNORED_FIELDS}
            sheet_json = json.dumps([roster_name, relevant_data], ensure_ascii=False)
            digest = compute_sheet_digest(sheet_json, self.encounter.vocabulary)
            self.sheet_digests[sheet_key] = digest
        return self.sheet_digests[sheet_key]


def is_unchanged_copy(fighter: object, template: object) -> bool:
    if not (isinstance(fighter, Fighter) and isinstance(template, type(fighter))):
        return False
    natural_size = fighter.size if fighter.natural_size == NO_SIZE else fighter.natural_size
    fighter_class: type = type(fighter)
    get_values = create_sheet_value_getter(fighter_class)
    return natural_size == template.size and get_values(fighter) == get_values(template)


@cache
def create_sheet_value_getter(fighter_class: type) -> Callable[[Any], object]:
    names = set(get_sheet_attributes(fighter_class)) - INSTANCE_ATTRIBUTES - SIZE_ATTRIBUTES
    return attrgetter(*names)


def build_effect_key(effect: Effect) -> Hashable:
    """Return a key that is equal for equal effects, such as one spell on several sheets."""
    if effect.key.startswith(GAME_KEY_PREFIX):
        return effect
    return tuple(build_value_key(getattr(effect, name)) for name in EFFECT_ATTRIBUTES)


def build_value_key(value: Any) -> Hashable:
    """Formulas and abilities compare by identity."""
    if isinstance(value, Modifier):
        value = tuple(getattr(value, name) for name in MODIFIER_ATTRIBUTES)
    if isinstance(value, tuple):
        return tuple(map(build_value_key, value))
    is_fixed_dice = isinstance(value, DiceExpression) and value.variable_term is None
    key: Hashable = (value.text, value.min_total, value.max_total) if is_fixed_dice else value
    return key


EFFECT_ATTRIBUTES = sorted(set(list_assigned_attributes(Effect(""))) - IGNORED_EFFECT_ATTRIBUTES)
MODIFIER_ATTRIBUTES = list_assigned_attributes(Modifier(0))
