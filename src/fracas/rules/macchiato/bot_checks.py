"""The checks that a hero's bot makes in place of an attack: intimidating, and only evading."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.engine.fighter import Fighter
from fracas.rules.macchiato import actions, checks, risk
from fracas.rules.macchiato.combatant import MacchiatoCombatant
from fracas.rules.macchiato.game import Macchiato
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.fighter_info import ROLE_ENEMY, FighterInfo
from fracas.tactics.valuation import evaluate_damage_to_ally, evaluate_damage_to_enemy

# Morale dice are hidden from players, so bots assume this chance that a morale roll routs.
ROUT_PERCENT: Final = 33
# Evading only delays the foes' attacks, so this much of the avoided damage counts.
EVASION_PERCENT: Final = 70
MAX_SUCCESS_PERCENT: Final = 95


def try_better_check(
    game: Macchiato, hero: MacchiatoCombatant, incoming_damage: i64, value: i64, belief: BeliefState
) -> bool:
    """Intimidate or evade, if that is worth more than `value`. Return whether `hero` did."""
    hero_info, policy = belief.update_view(hero), belief.policy
    avoided_value = evaluate_damage_to_ally(belief, hero_info, incoming_damage)
    foe: Fighter | None = None
    rout_value: i64 = 0
    if not hero_info.profile.is_ability_forbidden(actions.INTIMIDATE.action_id):
        for info in belief.fighter_infos:
            if info.role == ROLE_ENEMY and can_be_routed(game, info, belief):
                foe_value = evaluate_damage_to_enemy(belief, info, info.effective_hp)
                if foe_value > rout_value:
                    foe, rout_value = info.fighter, foe_value
    intimidation_value: i64 = 0
    if foe is not None:
        success_value = avoided_value + rout_value // 100 * ROUT_PERCENT
        intimidation_value = (
            success_value // 100 * get_success_percent(hero, actions.INTIMIDATE.stat)
        )
    evasion_value, best_value = (
        avoided_value // 100 * EVASION_PERCENT,
        max(value, intimidation_value),
    )
    if evasion_value > best_value and not (hero.is_henchling or hero_info.preset.is_reckless):
        stat = find_best_stat(hero)
        is_better = evasion_value // 100 * get_success_percent(hero, stat) > best_value
        if is_better and policy.try_action(hero, actions.IMPROVISED_ACTIONS[stat], (), belief):
            return True
    if foe is None or intimidation_value <= value:
        return False
    return policy.try_action(hero, actions.INTIMIDATE, foe.alone, belief)


def can_be_routed(game: Macchiato, foe_info: FighterInfo, belief: BeliefState) -> bool:
    """Players learn whether a kind of foe is fearless once one of them has been hurt."""
    foe = game.fighters[foe_info.fighter.id]
    return (
        foe.is_in_fight()
        and not (foe.is_doubling_down or foe.is_retreating)
        and belief.are_defenses_known(foe_info)
        and risk.MORALE_DIE in foe.risk_dice
    )


def find_best_stat(hero: MacchiatoCombatant) -> str:
    best_stat = checks.STATS[0]
    for stat in checks.STATS:
        if get_success_percent(hero, stat) > get_success_percent(hero, best_stat):
            best_stat = stat
    return best_stat


def get_success_percent(hero: MacchiatoCombatant, stat: str) -> i64:
    """Return 0 for a `stat` that the sheet lacks, about which the table would be asked."""
    if hero.is_henchling:
        sides = max(1, risk.get_die_size(hero, risk.HENCHLING_DIE))
        return max(0, sides - checks.MAX_HENCHLING_FAILURE_ROLL) * 100 // sides
    score: i64 = hero.modifiers.get(stat, 0)
    return min(MAX_SUCCESS_PERCENT, 5 * score)
