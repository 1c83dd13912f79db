"""Step Two: one initiative roll per controller and dice pool."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.engine.ability import INITIATIVE_ROLLED
from fracas.engine.effect import INITIATIVE
from fracas.engine.fighter import STATUS_DEAD, Fighter
from fracas.engine.rolls import edges, reroll_with_advantage, roll_additions
from fracas.engine.sort_keys import (
    ID_BITS,
    MAX_SORT_KEY,
    build_sort_key,
    extract_fighter_id,
    shellsort_keys,
)
from fracas.rules.dicemob.combatant import DiceMobCombatant
from fracas.rules.dicemob.rolls import PoolRoll

if TYPE_CHECKING:
    from fracas.rules.dicemob.game import DiceMob

# A sort key packs a score and two ids into 64 bits. Ambushers precede every score.
MAX_INITIATIVE_SCORE: Final = 1 << 40
AMBUSHER_PRECEDENCE: Final = MAX_SORT_KEY >> ID_BITS


def assign_roll_leader(game: DiceMob, fighter: DiceMobCombatant) -> None:
    """Set `roll_leader_id` to the first fighter with the same controller and initiative dice."""
    fighter.roll_leader_id = fighter.id
    for other in () if fighter.is_hero and not fighter.player else game.fighters:
        if is_initiative_roll_shared(fighter, other):
            fighter.roll_leader_id = other.id
            return


def is_initiative_roll_shared(fighter: DiceMobCombatant, other: DiceMobCombatant) -> bool:
    if other.roll_leader_id != other.id or fighter.initiative_pool_key != other.initiative_pool_key:
        return False
    if is_gm_controlled(fighter) or is_gm_controlled(other):
        return is_gm_controlled(fighter) and is_gm_controlled(other)
    return fighter.get_controller().casefold() == other.get_controller().casefold()


def set_ambusher_flags(game: DiceMob) -> None:
    """Mark the unsurprised sides if another side is surprised. Mutual surprise cancels."""
    surprised_sides = [fighter.side for fighter in game.fighters if fighter.surprised]
    if surprised_sides:
        unique_sides = set(surprised_sides)
        for fighter in game.fighters:
            fighter.is_ambusher = fighter.side not in unique_sides


def is_ambushing(game: DiceMob, fighter: DiceMobCombatant) -> bool:
    return fighter.is_ambusher and game.fight.round == 1


def roll_turn_order(game: DiceMob) -> vec[DiceMobCombatant]:
    """Roll the round's order. It includes unconscious fighters, which may be revived in time."""
    fight = game.fight
    sort_keys = vec[i64](capacity=len(game.fighters))
    for fighter in game.fighters:
        fighter.has_rolled = False
    for fighter in game.fighters:
        if fighter.is_commanded:
            continue
        if fighter.status < STATUS_DEAD and not is_ambushing(game, fighter):
            fighter.initiative_score = game.roll_initiative(fighter)
            if fight.watched:
                fight.log.tell(f"{fighter.name} has initiative {fighter.initiative_score}", fighter)
        elif fighter.status >= STATUS_DEAD and not fighter.is_anchor:
            continue
        sort_keys = append(
            sort_keys, build_sort_key(fighter, compute_turn_precedence(game, fighter))
        )
    shellsort_keys(sort_keys, 0, len(sort_keys))
    order = vec[DiceMobCombatant](capacity=len(sort_keys))
    for sort_key in sort_keys:
        order = append(order, game.fighters[extract_fighter_id(sort_key)])
    return order


def roll_initiative(game: DiceMob, fighter: DiceMobCombatant) -> i64:
    fight = game.fight
    dice = fighter.initiative
    assert dice is not None
    roll_leader = game.fighters[fighter.roll_leader_id]
    if not roll_leader.has_rolled:
        roll_leader.has_rolled = True
        roll_leader.initiative_roll = fight.roll(fighter, "initiative", dice)
        # Hide the roll trace, which would reveal which GM-controlled fighter rolled first.
        if fight.watched and is_gm_controlled(fighter):
            fight.log.hide_pending_details()
    dice_total = score = roll_leader.initiative_roll
    if fighter.effects:
        advantage_count, disadvantage_count = edges(fight, fighter, INITIATIVE)
        net_advantage = game.net_edge(advantage_count, disadvantage_count)
        dice_total = reroll_with_advantage(fight, fighter, "initiative", dice, score, net_advantage)
        dice_bonus, flat_bonus = roll_additions(fight, fighter, INITIATIVE)
        score = dice_total + dice_bonus + flat_bonus
    if not fight.has_listener(INITIATIVE_ROLLED, fighter):
        return score
    roll = PoolRoll(fight, fighter, None, None, dice)
    roll.set_result(dice_total, score, dc=0)
    roll.dispatch(INITIATIVE_ROLLED)
    return roll.amount


def compute_turn_precedence(game: DiceMob, fighter: DiceMobCombatant) -> i64:
    """Return a higher value for an earlier turn. The GM wins ties; roll groups stay together."""
    if is_ambushing(game, fighter):
        return AMBUSHER_PRECEDENCE
    score = max(-MAX_INITIATIVE_SCORE, min(fighter.initiative_score, MAX_INITIATIVE_SCORE))
    score = score * 2 + (1 if is_gm_controlled(fighter) else 0)
    return (score << ID_BITS) - fighter.roll_leader_id


def is_gm_controlled(fighter: Fighter) -> bool:
    return not fighter.is_hero and not fighter.get_controller()


def is_player_initiative_tie(
    game: DiceMob, fighter: DiceMobCombatant, other: DiceMobCombatant
) -> bool:
    """Return whether two player-controlled fighters tie, so that the players choose the order."""
    return (
        fighter.initiative_score == other.initiative_score
        and not (is_gm_controlled(fighter) or is_gm_controlled(other))
        and not (is_ambushing(game, fighter) or is_ambushing(game, other))
    )
