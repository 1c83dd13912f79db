"""Fight initialization, and fighters joining a fight in progress."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.engine.ability import FIGHT_START, Ability, SummonDefinition
from fracas.engine.context import AbilityContext, find_other_creature
from fracas.engine.effect import UNTIL_USER_DOWN
from fracas.engine.effects import apply_effect
from fracas.engine.fight import MAX_COMBATANT_COUNT, Fight
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.introspection import copy_sheet_attributes
from fracas.engine.occupancy import move_to_free_square
from fracas.engine.targeting import matches_target_type
from fracas.engine.violations import find_target_violation

MAX_CACHED_SUMMON_COUNT: Final = 4096


def reset_and_start_fight(fight: Fight) -> None:
    """Reset `fight` and run it to the first decision. HP dice are rolled before the game's dice."""
    initialize_fight(fight)
    start_combat(fight)


def initialize_fight(fight: Fight) -> None:
    fight.reset()
    fight.rules.reset()
    for fighter in fight.fighters:
        fighter.reset()
    for fighter in fight.fighters:
        roll_hp(fight, fighter)


def start_combat(fight: Fight) -> None:
    if fight.trigger_mask:
        fight.rules.handle_before_begin()
    for fighter in fight.fighters:
        apply_fight_start_effects(fight, fighter)
    fight.rules.begin()


def roll_hp(fight: Fight, fighter: Fighter) -> None:
    dice = fighter.hp_dice
    if dice is None:
        return
    hp = dice.constant
    if dice.has_dice:
        hp = max(1, fight.roll(fighter, "HP", dice))
        if fight.watched:
            if not fighter.is_hero:
                fight.log.hide_pending_details()
            fight.log.tell(f"{fighter.name}'s HP are rolled", fighter)
    fighter.max_hp = hp
    fight.set_hp(fighter, hp)


def apply_fight_start_effects(fight: Fight, fighter: Fighter) -> None:
    if fighter.passive_effects:
        fight.has_effects = True
    for condition in fighter.starting_conditions:
        apply_effect(fight, fighter, condition, source=None)
    fight.fire(FIGHT_START, fighter, other=None)


def summon_creatures(
    context: AbilityContext, ability: Ability, summons: tuple[SummonDefinition, ...]
) -> None:
    fight, user = context.fight, context.user
    for summon in summons:
        summon_count = fight.roll(user, "number summoned", summon.count_dice)
        max_count = summon.max_count
        if max_count is not None:
            creature_type = summon.creature.creature_type
            peers = [peer for peer in user.list_summons() if peer.creature_type == creature_type]
            allowed_count = max_count.evaluate(context) - len(peers)
            if summon_count > allowed_count and fight.watched:
                fight.log.tell(f"{user.name} is at the limit for {creature_type}", user)
            summon_count = min(summon_count, allowed_count)
        free_slot_count: i64 = MAX_COMBATANT_COUNT - len(fight.fighters)
        if summon_count > free_slot_count and fight.watched:
            fight.log.tell(f"A fight holds at most {MAX_COMBATANT_COUNT} combatants", user)
        neighbor = find_other_creature(context, summon.neighbor_role, user) or user
        for _ in range(min(summon_count, free_slot_count)):
            if len(fight.fighters) < MAX_COMBATANT_COUNT:
                add_summoned_fighter(fight, summon, user, ability, neighbor)


def create_summon(fight: Fight, creature: Fighter, summoner: Fighter) -> Fighter:
    """Return a copy of `creature`. Copying is slow, so a simulation reuses earlier copies.

    The key includes the last fighter of the roster, so that a reused summon implies that the roster
    before it is unchanged. Bots rely on that.
    """
    if fight.is_live:
        return copy_sheet_attributes(creature)
    key = (creature, summoner, fight.fighters[len(fight.fighters) - 1])
    fighter = fight.summon_cache.get(key)
    if fighter is None:
        if len(fight.summon_cache) >= MAX_CACHED_SUMMON_COUNT:
            fight.summon_cache.clear()
        fighter = fight.summon_cache[key] = copy_sheet_attributes(creature)
    return fighter


def add_summoned_fighter(
    fight: Fight, summon: SummonDefinition, summoner: Fighter, ability: Ability, neighbor: Fighter
) -> None:
    fighter = create_summon(fight, summon.creature, summoner)
    fighter.name = generate_unique_label(fight, fighter.creature_type)
    fighter.reset()
    fighter.side = summoner.side
    fighter.master = summoner.master or summoner
    fighter.summoner = summoner
    fighter.summoning_ability = ability
    fighter.is_hidden = fighter.is_hidden or summoner.is_hidden
    if fight.board is not None:
        fighter.x, fighter.y = neighbor.x, neighbor.y
        move_to_free_square(fight, fighter)
    add_fighter_mid_fight(fight, fighter)
    lifetime_effect = summon.lifetime_effect
    if lifetime_effect is not None:
        apply_effect(fight, fighter, lifetime_effect, summoner)


def add_fighter_mid_fight(fight: Fight, fighter: Fighter) -> None:
    """Add `fighter`, already reset and positioned, to a fight in progress."""
    fight.add_fighter(fighter)
    if fight.watched:
        fight.log.tell(f"{fighter.name} joins the fight", fighter)
    roll_hp(fight, fighter)
    fight.rules.arrive(fighter)
    fight.update_winner()
    if fight.trigger_mask & FIGHT_START:
        apply_existing_auras(fight, fighter)
    apply_fight_start_effects(fight, fighter)


def apply_existing_auras(fight: Fight, newcomer: Fighter) -> None:
    for owner in fight.fighters:
        for ability in owner.triggered_abilities:
            if ability.is_aura and owner is not newcomer:
                apply_aura(fight, owner, ability, newcomer)


def apply_aura(fight: Fight, owner: Fighter, aura: Ability, newcomer: Fighter) -> None:
    duration = aura.duration
    ends_on_fall = duration is not None and duration.until == UNTIL_USER_DOWN
    has_ended = ends_on_fall and (owner.was_downed or owner.status != STATUS_UP)
    if has_ended or not matches_target_type(owner, aura, newcomer):
        return
    if find_target_violation(fight, owner, aura, newcomer) is None:
        for effect in aura.effects:
            apply_effect(
                fight, newcomer, effect, owner, duration, fight.watched and owner.is_secret()
            )


def generate_unique_label(fight: Fight, creature_type: str) -> str:
    """Return a numbered label. Departed fighters stay on the roster, so labels are never reused."""
    used_labels = {fighter.name.casefold() for fighter in fight.fighters}
    used_labels.update(fight.retired_labels)
    number = 2 if creature_type.casefold() in used_labels else 1
    while f"{creature_type} {number}".casefold() in used_labels:
        number += 1
    return f"{creature_type} {number}"
