"""Groups fighters that no rule can distinguish, so that each group is forecast only once."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from fracas.engine import snapshot
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter

# With fewer fighters, grouping costs more time than it saves.
MIN_GROUPING_FIGHTER_COUNT = 20


def map_equivalent_fighters(
    fight: Fight, actor: Fighter, min_fighter_count: int = MIN_GROUPING_FIGHTER_COUNT
) -> dict[Fighter, Fighter]:
    """Map each fighter except `actor` to the first with the same sheet, state and references."""
    if len(fight.fighters) < min_fighter_count:
        return {}
    states = [
        snapshot.serialize_state(instance) for instance in (*fight.fighters, fight, fight.rules)
    ]
    references: dict[int, list[str]] = defaultdict(list)
    for index, state in enumerate(states):
        for name, value in state.items():
            if isinstance(value, list | dict):
                for fighter_id, path in iter_fighter_references(value, f"{index} {name}"):
                    references[fighter_id].append(path)
    representatives: dict[str, Fighter] = {}
    return {
        fighter: representatives.setdefault(
            repr((fighter.key, states[fighter.id], references[fighter.id])), fighter
        )
        for fighter in fight.fighters
        if fighter is not actor
        and snapshot.format_sheet_override_key(fighter.id) not in fight.registry
    }


def iter_fighter_references(value: Any, path: str) -> Iterator[tuple[int, str]]:
    """Yield (fighter id, path) for each reference in `value`. Items of one list share a path."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            is_fighter = isinstance(item, dict) and "fighter" in item
            yield from iter_fighter_references(item, path if is_fighter else f"{path} {index}")
    elif isinstance(value, dict):
        if "fighter" in value:
            yield value["fighter"], path
        for name, item in value.items():
            yield from iter_fighter_references(item, f"{path} {name}")
