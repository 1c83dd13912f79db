"""Numbers creatures of one kind in the order in which players discover them, so no gap shows."""

import re
from collections import defaultdict
from collections.abc import Collection

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter


def parse_label_number(fighter: Fighter) -> int | None:
    """Return the number in a generated label: 0 for the bare kind, and None for any other name."""
    match = re.fullmatch(rf"{re.escape(fighter.creature_type)}(?: ([0-9]{{1,9}}))?", fighter.name)
    return int(match[1] or 0) if match else None


def renumber_discovered_fighters(
    fight: Fight, discovered: Collection[Fighter], known_ids: set[int]
) -> dict[Fighter, str]:
    """Give `discovered` the lowest labels of the fighters outside `known_ids`, by exchange.

    Return the former name of each that changed. A label that a `goes_for` names does not move.
    """
    kinds = {fighter.creature_type for fighter in discovered}
    referenced_names = {name for fighter in fight.fighters for name in fighter.goes_for}
    groups: dict[str, list[Fighter]] = defaultdict(list)
    for fighter in fight.fighters:
        if (
            fighter.creature_type in kinds
            and fighter.id not in known_ids
            and not fighter.is_hero
            and (number := parse_label_number(fighter)) is not None
            and not (number and fighter.name.lower() in referenced_names)
        ):
            groups[fighter.creature_type].append(fighter)
    new_names: dict[Fighter, str] = {}
    for group in groups.values():
        group.sort(key=lambda fighter: parse_label_number(fighter) or 0)
        seen = [fighter for fighter in group if fighter in discovered]
        lowest = group[: len(seen)]
        displaced = [fighter for fighter in lowest if fighter not in discovered]
        vacated = [fighter for fighter in seen if fighter not in lowest]
        new_names |= {
            fighter: holder.name
            for fighter, holder in zip(seen + displaced, lowest + vacated, strict=True)
            if fighter is not holder
        }
    former_names = {fighter: fighter.name for fighter in new_names}
    for fighter, name in new_names.items():
        fighter.name = name
    return former_names
