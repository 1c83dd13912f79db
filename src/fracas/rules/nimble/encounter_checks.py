"""What `fracas check` reports about a whole Nimble encounter: its errors and its difficulty."""

from __future__ import annotations

from typing import Any

from fracas.rules.nimble import tables
from fracas.rules.nimble.combatant import (
    ACTS_FIRST,
    ACTS_LAST,
)


def find_encounter_errors(game: Any) -> list[tuple[str, str]]:
    hero_names = {fighter.name for fighter in game.fighters if fighter.is_hero}
    return [
        (fighter.name, f"acts: 'after' must name a hero, got '{fighter.acts_after}'")
        for fighter in game.fighters
        if fighter.acts_after not in (ACTS_FIRST, ACTS_LAST, *hero_names)
    ]


def describe_difficulty(game: Any) -> list[str]:
    """Rate the encounter by the ratio of monster levels to hero levels.

    A legendary monster counts once per hero, and minions are excluded.
    """
    heroes = [fighter for fighter in game.fighters if fighter.is_hero]
    hero_sides = {hero.starting_side for hero in heroes}
    foes = [
        fighter
        for fighter in game.fighters
        if fighter.starting_side not in hero_sides and not fighter.minion
    ]
    if not (heroes and foes and all(fighter.level_in_twelfths for fighter in heroes + foes)):
        return []
    total_foe_level = sum(
        foe.level_in_twelfths * (len(heroes) if foe.legendary else 1) for foe in foes
    )
    percent = round(100 * total_foe_level / sum(hero.level_in_twelfths for hero in heroes))
    difficulty = tables.get_difficulty(percent)
    return [
        f"By the book this is {difficulty}: the monsters have {percent}% of the heroes' levels."
    ]
