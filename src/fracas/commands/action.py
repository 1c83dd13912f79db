"""`Action`, an input to a fight as plain JSON data, and the ids by which it names things."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2s
from typing import Any, Self

from fracas.engine.ability import Ability
from fracas.engine.fight import MAX_COMBATANT_COUNT
from fracas.engine.fighter import Fighter
from fracas.errors import BadInput, format_suggestion

# The verb of an answer to an open question, or to an offer of a late reaction.
ANSWER_VERB = "answer"
# Maps each key of an action to its valid types and their description.
TYPES_BY_KEY: dict[str, tuple[tuple[type, ...], str]] = {
    "verb": ((str,), "a string"),
    "actor": ((str, list, type(None)), "an id, a list of ids or null"),
    "arguments": ((dict,), "an object"),
    "forced": ((bool,), "true or false"),
    "rolled": ((str,), "a string"),
}
MAX_NESTING_DEPTH = 8
MAX_ITEM_COUNT = 2 * MAX_COMBATANT_COUNT
MAX_INTEGER_BIT_COUNT = 64


def reject_unknown_keys(keys: Iterable[Any], valid_keys: Collection[str], noun: str) -> None:
    for key in keys:
        if key not in valid_keys:
            hint = format_suggestion(str(key), valid_keys)
            raise BadInput(f"unknown {noun} {key!r:.40}{hint}", field=str(key)[:40])


def require_bounded_json(value: Any, field_name: str) -> None:
    """Raise `BadInput` unless `value` is JSON data that is small enough to quote and to store."""
    items = [value]
    for _ in range(MAX_NESTING_DEPTH):
        children: list[Any] = []
        for item in items:
            if isinstance(item, (list, dict)):
                children += item.values() if isinstance(item, dict) else item
            elif not isinstance(item, (str, int, float, type(None))):
                raise BadInput(f"expected JSON data, got a {type(item).__name__}", field=field_name)
            elif isinstance(item, int) and item.bit_length() > MAX_INTEGER_BIT_COUNT:
                message = f"expected an integer of at most {MAX_INTEGER_BIT_COUNT} bits"
                raise BadInput(message, field=field_name)
            if len(children) > MAX_ITEM_COUNT:
                raise BadInput(f"expected at most {MAX_ITEM_COUNT} items", field=field_name)
        items = children
    if items:
        raise BadInput(f"expected at most {MAX_NESTING_DEPTH} levels of nesting", field=field_name)


@dataclass(frozen=True)
class Action:
    verb: str
    # A combatant id, or several if the verb allows it. None means whoever is acting.
    actor: str | list[str] | None = None
    arguments: dict[str, Any] = field(default_factory=dict)
    forced: bool = False
    # The results of physical dice, such as "15 4" or "attack 17, damage 9".
    rolled: str = ""

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in TYPES_BY_KEY}

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Validate the keys and types of `data`. Its verb validates the arguments."""
        if not isinstance(data, Mapping) or "verb" not in data:
            raise BadInput("an action must be an object with a 'verb'", field="verb")
        reject_unknown_keys(data, TYPES_BY_KEY, "action key")
        for key, value in data.items():
            has_arguments = key == "arguments" and isinstance(value, dict)
            for name, part in value.items() if has_arguments else [(key, value)]:
                require_bounded_json(part, str(name)[:40])
            valid_types, description = TYPES_BY_KEY[key]
            if not isinstance(value, valid_types):
                raise BadInput(f"'{key}' must be {description}, got {value!r:.40}", field=key)
        return cls(**data)


@dataclass(frozen=True)
class FightIds:
    """Derives ids that survive renaming and undo.

    They are keyed hashes, since the gaps between indices would reveal hidden creatures.
    """

    key: str = ""

    @classmethod
    def from_seed(cls, seed: int) -> Self:
        return cls(blake2s(f"ids {seed}".encode()).hexdigest())

    def get_combatant_id(self, fighter: Fighter) -> str:
        return compute_id("c", self.key, fighter.id)

    def get_ability_id(self, ability: Ability) -> str:
        return compute_id("a", self.key, ability.key)

    def get_question_id(self, *identity: str | int) -> str:
        return compute_id("q", self.key, *identity)


# For an action that is built and consumed within one call.
UNKEYED_IDS = FightIds()


@lru_cache(maxsize=8192)
def compute_id(prefix: str, *parts: str | int) -> str:
    return prefix + blake2s(ascii((prefix, parts)).encode(), digest_size=6).hexdigest()
