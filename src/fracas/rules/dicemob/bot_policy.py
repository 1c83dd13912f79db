"""Dice Mob's bot policy: spent defense actions, and converting and deferring actions."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.effect import MELEE, MELEE_AGAINST, RANGED, RANGED_AGAINST, Effect
from fracas.engine.fight import Fight
from fracas.engine.violations import find_use_violation
from fracas.rules.dicemob import attacks, costs, deferred_actions
from fracas.rules.dicemob.combatant import (
    ACTION_COUNT_MASK,
    ATTACK_INDEX,
    DEFENSE_INDEX,
    DiceMobAbility,
    DiceMobCombatant,
)
from fracas.rules.dicemob.game import DiceMob
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.bot_policy import Advice
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimate_lookup import get_outcome_estimate
from fracas.tactics.estimates import TURN_SCALE, OutcomeEstimate
from fracas.tactics.fighter_info import ROLE_ENEMY
from fracas.tactics.valuation import evaluate_damage_to_ally
from fracas.tactics.weights import EvaluationWeights

NO_ACTION_TYPE: Final = -1
# In thousandths. An attack that is more likely to hit than this gains too little from a deferral.
MAX_DEFERRED_HIT_CHANCE: Final = 750


def create_weights() -> EvaluationWeights:
    weights = EvaluationWeights()
    weights.ally_hp = 130
    weights.buff = 55
    weights.enemy_threat = 100
    weights.pending_turn = 80
    weights.periodic_defeat = 190
    # A residual does not stack, and its later ticks often come after the fight is decided.
    weights.periodic_threat = 50
    return weights


@final
class DiceMobBotPolicy(Advice[DiceMobCombatant, DiceMobAbility]):
    def __init__(self, fight: Fight) -> None:
        super().__init__(fight)
        game = fight.rules
        assert isinstance(game, DiceMob)
        self.game = game
        self.weights = create_weights()
        self.can_repeat_attack = False
        # By action type index: whether an otherwise unused type converts to it. Filled lazily.
        self.is_conversion_target: list[bool] = []

    def get_effects(self, ability: DiceMobAbility) -> tuple[Effect, ...]:
        return ability.effects + ability.residuals

    def estimate_turn_gain(
        self, owner: DiceMobCombatant, weapon: DiceMobAbility, effect: Effect
    ) -> i64:
        action_count = effect.actions
        for modifier in effect.modifiers:
            bonus = modifier.add
            if (
                modifier.roll_mask == ACTION_COUNT_MASK
                and bonus
                and modifier.stat == self.game.attack_action
            ):
                action_count += bonus.constant
        return action_count * TURN_SCALE // max(1, owner.actions_per_round[ATTACK_INDEX])

    def configure_baseline(self, fighter: DiceMobCombatant) -> None:
        self.game.initialize_action_type_names()
        costs.initialize_action_counts(self.game, fighter)
        costs.refresh_actions(self.game, fighter)
        fighter.last_turn_start_round = 1

    def find_convertible_type_index(self, user: DiceMobCombatant, target_index: i64) -> i64:
        """Return the index of an unused action type that converts to `target_index`, if any."""
        for source_index in range(DEFENSE_INDEX + 1, len(user.remaining_actions)):
            if (
                user.remaining_actions[source_index]
                and costs.find_conversion_violation(self.game, user, source_index, target_index)
                is None
            ):
                return source_index
        return NO_ACTION_TYPE

    def is_ability_available(self, user: DiceMobCombatant, ability: DiceMobAbility) -> bool:
        type_index = costs.get_action_type_index(self.game, ability)
        remaining_count = user.remaining_actions[type_index]
        if type_index == DEFENSE_INDEX and ability.cost and remaining_count <= ability.cost:
            return False
        if remaining_count >= ability.cost:
            return find_use_violation(self.fight, user, ability) is None
        if remaining_count + 1 < ability.cost or not self.can_convert_to_action_type(type_index):
            return False
        if self.find_convertible_type_index(user, type_index) == NO_ACTION_TYPE:
            return False
        user.remaining_actions[type_index] += 1
        is_usable = find_use_violation(self.fight, user, ability) is None
        user.remaining_actions[type_index] -= 1
        return is_usable

    def can_convert_to_action_type(self, type_index: i64) -> bool:
        if not self.is_conversion_target:
            game = self.game
            conversions = [
                game.conversions.get(name, ())
                for name in game.action_type_names[DEFENSE_INDEX + 1 :]
            ]
            self.is_conversion_target = [
                any(name in target_types for target_types in conversions)
                for name in game.action_type_names
            ]
        return self.is_conversion_target[type_index]

    def get_turn_cost(self, user: DiceMobCombatant, ability: DiceMobAbility) -> i64:
        if ability.action_type and ability.action_type != self.game.attack_action:
            return 0
        return ability.cost * TURN_SCALE // max(1, user.actions_per_round[ATTACK_INDEX])

    def estimate_advantage(
        self, user: DiceMobCombatant, weapon: DiceMobAbility, target: DiceMobCombatant
    ) -> i64:
        if not (user.effects or target.effects):
            return 0
        attacker_mask: i64 = MELEE if weapon.is_melee else RANGED
        target_mask: i64 = MELEE_AGAINST if weapon.is_melee else RANGED_AGAINST
        return attacks.compute_attack_advantage(self.game, user, attacker_mask, target, target_mask)

    def estimate_hp_loss(
        self,
        user: DiceMobCombatant,
        ability: DiceMobAbility,
        target: DiceMobCombatant | None,
        estimate: OutcomeEstimate,
    ) -> i64:
        """Credit a blocked attack in part, because it spends a defense action of the target."""
        if not ability.is_attack:
            return estimate.damage
        if target is not None and (
            not target.remaining_actions[DEFENSE_INDEX] or not target.can_act()
        ):
            return estimate.damage_on_hit
        return (estimate.damage * 3 + estimate.damage_on_hit) // 4

    def are_equivalent_targets(self, first: DiceMobCombatant, second: DiceMobCombatant) -> bool:
        return first.remaining_actions[DEFENSE_INDEX] == second.remaining_actions[DEFENSE_INDEX]

    def prepare_action(
        self,
        user: DiceMobCombatant,
        ability: DiceMobAbility,
        target: DiceMobCombatant,
        belief: BeliefState,
    ) -> None:
        type_index = costs.get_action_type_index(self.game, ability)
        if user.remaining_actions[type_index] < ability.cost:
            source_index = self.find_convertible_type_index(user, type_index)
            costs.convert_action(self.game, user, source_index, type_index)

    def try_alternative_action(
        self,
        user: DiceMobCombatant,
        candidate: CandidateAction,
        target: DiceMobCombatant,
        value: i64,
        belief: BeliefState,
    ) -> bool:
        weapon = candidate.ability
        assert isinstance(weapon, DiceMobAbility)
        if self.game.is_free_step or not weapon.is_attack or weapon.action_type or weapon.cost != 1:
            return False
        if user.remaining_actions[ATTACK_INDEX] == 0 or candidate.preference_rank:
            return False
        user_info = belief.update_view(user)
        if (
            belief.ally_count > 1
            and user.remaining_actions[DEFENSE_INDEX] == 0
            and user.defense is not None
        ):
            # A defense blocks about half of the attacks, and only if one comes in this round.
            incoming_damage = min(belief.enemy_hit_damage, self.estimate_pending_damage(belief))
            defense_value = evaluate_damage_to_ally(
                belief, user_info, incoming_damage * belief.weights.defense // 400
            )
            if defense_value > value and self.try_convert_to_defense(user, belief):
                return True
        if candidate.target_count != 1:
            return False
        return self.try_defer_attack(user, candidate, target, belief)

    def estimate_pending_damage(self, belief: BeliefState) -> i64:
        """Return the expected damage per ally from the enemies that have not acted this round."""
        damage: i64 = 0
        for index in range(self.game.turn_index, len(self.game.turn_order)):
            fighter_info = belief.get_fighter_info(self.game.turn_order[index])
            damage += fighter_info.threat if fighter_info.role == ROLE_ENEMY else i64(0)
        return damage // max(1, belief.ally_count)

    def try_convert_to_defense(self, user: DiceMobCombatant, belief: BeliefState) -> bool:
        if belief.get_fighter_info(user).profile.is_ability_forbidden("convert"):
            return False
        violation = costs.find_conversion_violation(self.game, user, ATTACK_INDEX, DEFENSE_INDEX)
        if violation is not None:
            return False
        costs.convert_action(self.game, user, ATTACK_INDEX, DEFENSE_INDEX)
        return True

    def try_defer_attack(
        self,
        user: DiceMobCombatant,
        candidate: CandidateAction,
        target: DiceMobCombatant,
        belief: BeliefState,
    ) -> bool:
        """Defer a strong attack until the next ally's weak one uses up `target`'s last defense."""
        game, user_info, weapon = self.game, belief.get_fighter_info(user), candidate.ability
        if (
            not user_info.is_player_controlled
            or user.deferred_actions
            or user.remaining_actions[ATTACK_INDEX] > 1
            or game.turn_index >= game.phase_end_index
        ):
            return False
        if (
            target.remaining_actions[DEFENSE_INDEX] != 1
            or target.defense is None
            or user_info.profile.is_ability_forbidden("defer")
        ):
            return False
        ally = game.turn_order[game.turn_index]
        if (
            ally.side != user.side
            or not ally.can_act()
            or ally.remaining_actions[ATTACK_INDEX] == 0
        ):
            return False
        if ally.id in self.human_controlled_ids or ally.is_hidden or target.hp == target.max_hp:
            return False
        target_info = belief.get_fighter_info(target)
        estimate = get_outcome_estimate(belief, user_info, candidate, target_info, net_advantage=0)
        if (
            estimate.damage_on_hit * 2 < belief.get_fighter_info(ally).profile.damage_per_hit * 3
            or estimate.chance > MAX_DEFERRED_HIT_CHANCE
        ):
            return False
        assert isinstance(weapon, DiceMobAbility)
        trigger = ally.name + " attacks"
        deferred_actions.defer_action(
            game, user, (ATTACK_INDEX, trigger, ally, "attacks", weapon, target.alone)
        )
        return True

    def try_fallback_action(
        self, user: DiceMobCombatant, is_out_of_range: bool, belief: BeliefState
    ) -> bool:
        """Convert an unusable attack action to a defense action."""
        if (
            self.game.is_free_step
            or not user.remaining_actions[ATTACK_INDEX]
            or user.defense is None
        ):
            return False
        return self.try_convert_to_defense(user, belief)
