"""The names that Macchiato Monsters adds to triggers and formulas. It rolls no initiative."""

from fracas.engine.pools import AttributePool
from fracas.sheets.mechanics import (
    ATTACK_ROLL_EVENTS,
    COMMON_MECHANICS,
    PENDING_HIT_EVENT,
    SAVE_ROLL_EVENT,
)

ROLL_EVENTS = (*ATTACK_ROLL_EVENTS, SAVE_ROLL_EVENT)
MECHANICS = COMMON_MECHANICS.extend(
    # A check compares the die with a stat, so it has no total.
    events=(*(event.exclude_changes("set_amount") for event in ROLL_EVENTS), PENDING_HIT_EVENT),
    properties=[
        AttributePool("declarations", "remaining_declaration_count"),
        AttributePool("armor pool", "armor_pool"),
        AttributePool("reagent pool", "reagent_pool"),
        AttributePool("shield", "has_shield", max_count=1),
    ],
    ability_tags=("flee", "intimidate"),
)
