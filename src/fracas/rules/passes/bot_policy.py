"""The bot policy of `passes`: action costs, Dodge, Dash, off-hand attacks and first aid."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import ABOUT_TO_BE_HIT, Ability
from fracas.engine.context import AbilityContext
from fracas.engine.effect import Effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_FALLEN, Fighter
from fracas.engine.movement import get_max_speed
from fracas.engine.operation import Operation
from fracas.engine.pools import AttributePool, Pool
from fracas.engine.questions import NO, Question
from fracas.engine.reach import is_near_and_unobstructed
from fracas.engine.turns import find_escapable_effect
from fracas.engine.violations import find_use_violation
from fracas.rules.passes import attacks
from fracas.rules.passes.actions import ACTIONS, AS_BONUS_ACTION
from fracas.rules.passes.combatant import ACTION, BONUS_ACTION, PassesAbility, PassesCombatant
from fracas.rules.passes.conditions import (
    DISENGAGED_FLAG,
    DODGING_FLAG,
    GRAPPLED,
    GRAPPLED_FLAG,
    INCAPACITATED,
    SERVES_SOURCE,
)
from fracas.rules.passes.game import Passes
from fracas.rules.passes.mechanics import MaxHitPointPool, SlotPool
from fracas.rules.passes.placement_operations import (
    ElevateOperation,
    LandOperation,
    MoveZoneOperation,
)
from fracas.rules.passes.spell_operations import (
    DispelOperation,
    ExpelOperation,
    RemoveEffectsOperation,
)
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.bot_policy import NO_ANSWER, Advice
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimate_lookup import get_unknown_target_estimate
from fracas.tactics.estimates import PROBABILITY_SCALE, TURN_SCALE, VALUE_SCALE
from fracas.tactics.evaluation import (
    compute_resource_cost,
    compute_unit_price,
    evaluate_default_benefit,
    evaluate_effect,
    evaluate_hp_change,
)
from fracas.tactics.fighter_info import ROLE_ALLY, FighterInfo
from fracas.tactics.fighter_profile import is_in_back_line
from fracas.tactics.positioning import (
    is_every_enemy_out_of_vertical_reach,
    try_approach_dropped_weapon,
    try_pick_up_weapon,
)
from fracas.tactics.retreat import MIN_RANGED_REACH, estimate_opportunity_damage
from fracas.tactics.valuation import (
    estimate_incoming_damage,
    evaluate_damage_dealt,
    evaluate_damage_to_ally,
    evaluate_death_risk,
)
from fracas.tactics.weights import EvaluationWeights

DASH: Final = ACTIONS["dash"]
DISENGAGE: Final = ACTIONS["disengage"]
DODGE: Final = ACTIONS["dodge"]
ESCAPE: Final = ACTIONS["escape"]
HIDE: Final = ACTIONS["hide"]
STABILISE: Final = ACTIONS["stabilise"]


def create_weights() -> EvaluationWeights:
    weights = EvaluationWeights()
    weights.ally_threat = 45
    weights.charge_exposure = 150
    weights.concentration = 60
    weights.death = 25
    weights.debuff = 67
    weights.defense = 67
    weights.exposure = 10
    weights.heal_threshold = 150
    weights.hero_retreat = 200
    weights.isolation = 150
    weights.overkill = 35
    weights.setup = 225
    return weights


@final
class PassesBotPolicy(Advice[PassesCombatant, PassesAbility]):
    def __init__(self, fight: Fight) -> None:
        super().__init__(fight)
        game = fight.rules
        assert isinstance(game, Passes)
        self.game = game
        self.weights = create_weights()
        if not game.grappled_may_act:
            self.disabling_flags |= GRAPPLED_FLAG

    def list_variants(self, user: PassesCombatant, ability: PassesAbility) -> list[Ability]:
        """Include the thrown variant only on a grid."""
        variants: list[Ability] = [ability]
        for variant in ability.variants.values():
            if (
                isinstance(variant, PassesAbility)
                and not variant.is_long_range
                and (self.fight.uses_grid or not variant.is_thrown)
            ):
                variants.append(variant)
        return variants

    def list_built_in_abilities(self, user: PassesCombatant) -> list[Ability]:
        """Front-line heroes grapple. Monsters keep to their sheets, as a GM plays them."""
        return list(user.unarmed_attacks[1:]) if user.is_hero and not is_in_back_line(user) else []

    def should_consider_target(
        self,
        user: PassesCombatant,
        ability: PassesAbility,
        target: FighterInfo,
        belief: BeliefState,
    ) -> bool:
        """Grapple only with an ally to use the time gained, and only a foe of comparable power.

        The rules set no limit, but few GMs allow holding a creature that is two sizes larger, or
        that deals the grappler's HP in a round.
        """
        if not ability.is_grapple:
            return True
        is_too_large = target.fighter.size > user.size + 1
        is_too_strong = target.threat > user.max_hp * VALUE_SCALE
        return belief.ally_count > 1 and not (is_too_large or is_too_strong)

    def is_weapon_lost_on_use(self, ability: PassesAbility) -> bool:
        return ability.is_thrown

    def get_slot_level(self, ability: PassesAbility) -> i64:
        return i64(0) if ability.innate else ability.level

    def get_effects(self, ability: PassesAbility) -> tuple[Effect, ...]:
        for effect in ability.effects:
            if effect.adjustment_mask & SERVES_SOURCE:
                # A change of sides is worth at least the turns that the target's side loses.
                return (*ability.effects, INCAPACITATED)
        return (GRAPPLED,) if ability.is_grapple else ability.effects

    def estimate_death_risk(self, fighter: PassesCombatant) -> i64:
        if fighter.is_stable:
            return 0
        return 400 + 200 * fighter.death_save_failure_count - 130 * fighter.death_save_success_count

    def estimate_turns_per_round(self, user: PassesCombatant) -> i64:
        """Each point of initiative bonus adds a 5% chance to exceed 20 and gain a second pass."""
        return VALUE_SCALE + 5 * max(0, min(40, user.initiative_bonus))

    def estimate_turn_gain(
        self, owner: PassesCombatant, weapon: PassesAbility, effect: Effect
    ) -> i64:
        if effect.flags & GRAPPLED_FLAG and not self.game.grappled_may_act:
            return -TURN_SCALE
        attack_cost = self.get_turn_cost(owner, weapon)
        return effect.actions * TURN_SCALE + effect.extra_attacks * attack_cost

    def can_afford_actions(self, user: PassesCombatant, ability: PassesAbility) -> bool:
        """Exclude actions during a multi-round casting, which they would interrupt."""
        if ability.cost == ACTION and (user.pending_spell is not None or not user.action_count):
            has_attack = (
                user.remaining_attack_count > 0
                and user.pending_spell is None
                and ability.allows_extra_attacks()
            )
            if not has_attack:
                return False
        return not ability.is_off_hand or (
            user.main_hand_weapon is not None and user.has_bonus_action
        )

    def is_ability_available(self, user: PassesCombatant, ability: PassesAbility) -> bool:
        if not self.can_afford_actions(user, ability):
            return False
        is_last_weapon = ability.is_thrown and user.count_carried_weapons(ability.name) < 2
        if is_last_weapon and not is_every_enemy_out_of_vertical_reach(self.fight, user, reach=1):
            return False
        return find_use_violation(self.fight, user, ability) is None

    def get_turn_cost(self, user: PassesCombatant, ability: PassesAbility) -> i64:
        if ability.cost != ACTION:
            return 0
        if ability.allows_extra_attacks():
            return TURN_SCALE // (1 + user.extra_attacks)
        return TURN_SCALE * max(1, ability.casting_round_count * ability.casting_round_count // 2)

    def get_free_movement(self, user: PassesCombatant) -> i64:
        movement_rules = self.fight.movement_rules
        return movement_rules.get_movement_budget(user, get_max_speed(user), reserved_ability=None)

    def can_make_opportunity_attack(self, enemy: PassesCombatant, mover: PassesCombatant) -> bool:
        return enemy.can_react() and not mover.flags & DISENGAGED_FLAG

    def estimate_advantage(
        self, user: PassesCombatant, weapon: PassesAbility, target: PassesCombatant
    ) -> i64:
        return attacks.compute_attack_advantage(self.game, user, weapon, target)

    def estimate_side_effect_value(
        self, user: PassesCombatant, candidate: CandidateAction, chance: i64, belief: BeliefState
    ) -> i64:
        """Return the value of the off-hand attack that a light weapon enables in melee.

        That attack adds about a third more damage.
        """
        weapon = candidate.ability
        if not isinstance(weapon, PassesAbility) or weapon.is_off_hand or weapon.is_thrown:
            return 0
        if not (weapon.light and user.has_bonus_action and user.main_hand_weapon is None):
            return 0
        user_info = belief.get_fighter_info(user)
        for other_candidate in user_info.profile.candidates:
            second_weapon = other_candidate.ability
            assert isinstance(second_weapon, PassesAbility)
            if second_weapon.is_off_hand and (
                second_weapon.name != weapon.name or second_weapon.count > 1
            ):
                damage = get_unknown_target_estimate(belief, user_info, other_candidate).damage
                return evaluate_damage_dealt(belief, damage) // (1 + user.extra_attacks)
        return 0

    def get_remaining_resource_fraction(self, user: PassesCombatant, ability: PassesAbility) -> i64:
        if not self.get_slot_level(ability):
            return super().get_remaining_resource_fraction(user, ability)
        remaining_levels, max_levels = -ability.level, 0
        for index in range(len(user.slots)):
            remaining_levels += (index + 1) * user.slots[index]
            max_levels += (index + 1) * user.max_slots[index]
        return remaining_levels * PROBABILITY_SCALE // max(1, max_levels)

    def evaluate_game_operation(
        self,
        context: AbilityContext,
        operation: Operation,
        target: FighterInfo,
        belief: BeliefState,
    ) -> i64:
        if isinstance(operation, ExpelOperation):
            return evaluate_hp_change(belief, target, -target.effective_hp)
        if isinstance(operation, (ElevateOperation, LandOperation, MoveZoneOperation)):
            return 0
        value: i64 = 0
        if isinstance(operation, RemoveEffectsOperation):
            for match in operation.list_matches(context, target.fighter):
                value -= evaluate_effect(belief, belief.get_effect_profile(match.effect), target)
            return value
        if not isinstance(operation, DispelOperation):
            return evaluate_default_benefit(belief)
        for active_effect in target.fighter.effects:
            if active_effect.spell_name:
                profile = belief.get_effect_profile(active_effect.effect)
                # The check against a higher level succeeds about half of the time.
                divisor: i64 = 1 if active_effect.spell_level <= operation.max_level else 2
                value -= evaluate_effect(belief, profile, target) // divisor
        return value

    def evaluate_pool_change(
        self, owner: FighterInfo, pool: Pool, change: i64, is_payment: bool, belief: BeliefState
    ) -> i64:
        if isinstance(pool, SlotPool):
            level: i64 = pool.level
            return compute_unit_price(belief, owner, False, PROBABILITY_SCALE) * level * change
        if isinstance(pool, MaxHitPointPool) and change < 0:
            loss = evaluate_hp_change(belief, owner, change * VALUE_SCALE)
            return loss if owner.role == ROLE_ALLY else -loss
        attribute_name = pool.attribute_name if isinstance(pool, AttributePool) else ""
        if attribute_name == "action_count":
            return evaluate_damage_dealt(belief, owner.threat * change)
        if attribute_name == "remaining_attack_count":
            return evaluate_damage_dealt(belief, owner.profile.damage_per_use * change)
        return evaluate_default_benefit(belief) * max(-4, min(4, change))

    def try_alternative_action(
        self,
        user: PassesCombatant,
        candidate: CandidateAction,
        target: PassesCombatant,
        value: i64,
        belief: BeliefState,
    ) -> bool:
        if candidate.preference_rank:
            return False
        if candidate.ability.cost == BONUS_ACTION and user.bonus_actions and not user.action_count:
            # Hiding succeeds 2 times in 3, and then adds a third to its next hit and defense.
            user_info = belief.update_view(user)
            incoming_damage = estimate_incoming_damage(belief, user_info)
            hide_value = evaluate_damage_dealt(belief, user_info.profile.damage_per_use)
            hide_value += evaluate_damage_to_ally(belief, user_info, incoming_damage)
            return hide_value // 450 * belief.weights.setup > value and self.try_hide(user, belief)
        if candidate.ability.cost != ACTION or not user.action_count:
            return False
        user_info = belief.update_view(user)
        if belief.ally_count > 1 and user.is_bloodied() and not user.flags & DODGING_FLAG:
            # Disadvantage prevents about 2 hits in 5, but half of those are only delayed.
            damage = min(user_info.effective_hp, estimate_incoming_damage(belief, user_info))
            dodge_value = evaluate_damage_to_ally(
                belief, user_info, damage * belief.weights.defense // 500
            )
            is_dodge_better = dodge_value > value * (1 + user.extra_attacks)
            if is_dodge_better and self.try_action(user, DODGE, (), belief):
                return True
        action_value = value * (1 + user.extra_attacks)
        return not candidate.is_healing and self.try_first_aid(user, belief, action_value)

    def try_retrieve_weapon(self, user: PassesCombatant) -> bool:
        for index in range(len(user.thrown_weapons)):
            weapon = user.thrown_weapons[index]
            if user.count_carried_weapons(weapon.name) > 0:
                continue
            if try_pick_up_weapon(self.fight, user, weapon):
                user.thrown_weapons = user.thrown_weapons[:index] + user.thrown_weapons[index + 1 :]
                return True
            if try_approach_dropped_weapon(self.fight, user, weapon):
                return True
        return False

    def try_hide(self, user: PassesCombatant, belief: BeliefState) -> bool:
        """Hide as a bonus action, from the enemies that have no view of `user`.

        Without a grid, only a fighter with a ranged attack is assumed to have cover.
        """
        fight = self.fight
        if user.hidden_from or HIDE.action_id not in user.bonus_actions:
            return False
        if not fight.uses_grid and all(weapon.is_melee for weapon in user.attacks):
            return False
        observers: list[Fighter] = []
        for enemy in self.game.fighters:
            if enemy.side != user.side and enemy.is_in_fight():
                if fight.uses_grid and enemy.has_unobstructed_view(fight, user):
                    continue
                observers.append(enemy)
        hide = select_bonus_action_variant(user, HIDE)
        return len(observers) > 0 and self.try_action(user, hide, tuple(observers), belief)

    def try_fallback_action(
        self, user: PassesCombatant, is_out_of_range: bool, belief: BeliefState
    ) -> bool:
        uses_grid = self.fight.uses_grid
        if user.has_bonus_action and user.bonus_actions and uses_grid:
            if is_out_of_range and self.try_dash(
                user, select_bonus_action_variant(user, DASH), belief
            ):
                return True
            default_candidate = belief.get_fighter_info(user).profile.default_attack
            is_mobile_shooter = (
                default_candidate is not None
                and default_candidate.reach >= MIN_RANGED_REACH
                and self.get_free_movement(user) > 0
            )
            if is_mobile_shooter:
                belief.update_view(user)
                if estimate_opportunity_damage(belief, user) > 0 and self.try_action(
                    user, select_bonus_action_variant(user, DISENGAGE), (), belief
                ):
                    return True
        if user.has_bonus_action and user.bonus_actions and self.try_hide(user, belief):
            return True
        if not user.action_count or user.pending_spell is not None:
            return False
        if (
            user.effects
            and find_escapable_effect(user) is not None
            and self.try_action(user, ESCAPE, (), belief)
        ):
            return True
        if self.try_first_aid(user, belief, action_value=0):
            return True
        if is_out_of_range and self.try_dash(user, DASH, belief):
            return True
        should_dodge = not (
            belief.get_fighter_info(user).preset.is_reckless or user.flags & DODGING_FLAG
        )
        return should_dodge and self.try_action(user, DODGE, (), belief)

    def try_dash(self, user: PassesCombatant, dash: PassesAbility, belief: BeliefState) -> bool:
        """Dash, unless that would forfeit the actions of a later pass."""
        is_dash_free = (
            user.initiative <= self.game.pass_cost() and user.last_dash_round != self.fight.round
        )
        return is_dash_free and self.try_action(user, dash, (), belief)

    def try_first_aid(self, user: PassesCombatant, belief: BeliefState, action_value: i64) -> bool:
        """Stabilise an adjacent ally, if the risk that this removes outweighs `action_value`."""
        if belief.get_fighter_info(user).preset.is_reckless:
            return False
        for other in self.fight.fighters:
            if other.status != STATUS_FALLEN or other.side != user.side:
                continue
            ally = self.game.fighters[other.id]
            if ally.is_stable or not is_near_and_unobstructed(self.fight, user, ally):
                continue
            belief.update_view(user)
            # The check succeeds about half of the time.
            is_worthwhile = not action_value or evaluate_death_risk(belief, ally) > 2 * action_value
            if is_worthwhile and belief.get_fighter_info(ally).role == ROLE_ALLY:
                return self.try_action(user, STABILISE, ally.alone, belief)
        return False

    def answer_question(self, question: Question, belief: BeliefState) -> str:
        """Accept a defensive reaction only if its bonus would turn the hit into a miss."""
        ability = question.ability
        if ability is None or not ability.when & ABOUT_TO_BE_HIT or question.default_answer != NO:
            return NO_ANSWER
        defense = sum([int(effect.defense) for effect in ability.effects])
        if not defense:
            return NO_ANSWER
        if defense <= self.game.last_hit_margin:
            return NO
        defender_info = belief.update_view(question.respondent)
        cost = compute_resource_cost(
            belief, defender_info, belief.get_candidate(defender_info, ability)
        )
        value = evaluate_damage_to_ally(belief, defender_info, belief.enemy_hit_damage)
        return question.options[0] if value > cost else NO


def select_bonus_action_variant(user: PassesCombatant, action: PassesAbility) -> PassesAbility:
    variant = action.variants[AS_BONUS_ACTION]
    if action.action_id in user.bonus_actions and isinstance(variant, PassesAbility):
        return variant
    return action
