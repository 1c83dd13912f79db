"""Nimble's bot policy: rushed attacks, multi-turn casts, Dying, Defend and Interpose."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.context import AbilityContext
from fracas.engine.effect import Effect
from fracas.engine.fight import Fight
from fracas.engine.movement import get_max_speed
from fracas.engine.operation import Operation
from fracas.engine.pools import Pool
from fracas.engine.questions import NO, Question
from fracas.engine.trigger_event import OUTCOME_HIT, OUTCOME_MISS, TriggerEvent
from fracas.engine.turns import find_escapable_effect
from fracas.engine.violations import find_target_violation, find_use_violation
from fracas.grid.paths import STEP_COST
from fracas.rules.nimble import actions, attacks, costs, damage
from fracas.rules.nimble.combatant import HERO_ACTION_COUNT, NimbleAbility, NimbleCombatant
from fracas.rules.nimble.conditions import GRAPPLED, HIDING
from fracas.rules.nimble.copied_damage import CopyDamageOperation
from fracas.rules.nimble.game import Nimble
from fracas.rules.nimble.pools import ActionPool, WoundPool
from fracas.rules.nimble.target_operations import CheckOperation, FleeOperation
from fracas.rules.nimble.triggers import ABOUT_TO_BE_WOUNDED
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.bot_policy import NO_ANSWER, Advice
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimates import MAX_ESTIMATE, TURN_SCALE, VALUE_SCALE
from fracas.tactics.evaluation import (
    evaluate_default_benefit,
    evaluate_effect,
    evaluate_hp_change,
    has_effect_immunity,
    should_consider_protecting,
)
from fracas.tactics.fighter_info import ROLE_ENEMY, FighterInfo
from fracas.tactics.fighter_profile import round_to_log2_scale
from fracas.tactics.valuation import (
    evaluate_damage_avoided,
    evaluate_damage_dealt,
    evaluate_damage_to_ally,
    evaluate_damage_to_enemy,
    evaluate_death_risk,
)
from fracas.tactics.weights import EvaluationWeights

# Approximate damage of a hero's three successive attacks, and of the third alone, as a percentage
# of the same attacks without the rush penalty.
RUSHED_TURN_PERCENT: Final = 78
THIRD_ATTACK_PERCENT: Final = 62
# A check with a higher DC is assumed to fail.
MAX_LIKELY_DC: Final = 16


def create_weights() -> EvaluationWeights:
    weights = EvaluationWeights()
    weights.advance = 3
    weights.ally_hp = 70
    weights.ally_threat = 90
    weights.debuff = 67
    weights.distance = 2
    weights.enemy_overkill = 110
    weights.enemy_threat = 100
    weights.exposure = 20
    weights.heal_threshold = 112
    weights.healing = 67
    # A hero that moves away from its allies is out of the range of Interpose.
    weights.hero_retreat = weights.reposition = 0
    weights.hold_movement = 47
    weights.melee_hold_threshold = 60
    weights.movement_cost = 100
    weights.overkill = 30
    weights.retreat = 45
    weights.safe_ally_hp = 280
    weights.vulnerability = 60
    return weights


@final
class NimbleBotPolicy(Advice[NimbleCombatant, NimbleAbility]):
    def __init__(self, fight: Fight) -> None:
        super().__init__(fight)
        game = fight.rules
        assert isinstance(game, Nimble)
        self.game: Final = game
        self.weights = create_weights()
        self.has_custom_advantage = True
        self.has_effective_hp = True
        self.can_react_on_own_turn = False

    def estimate_turns_per_round(self, user: NimbleCombatant) -> i64:
        if user.legendary:
            hero_count = len([fighter for fighter in self.game.fighters if fighter.is_hero])
            return VALUE_SCALE * max(1, hero_count)
        return RUSHED_TURN_PERCENT if user.is_hero else VALUE_SCALE

    def estimate_turn_gain(
        self, owner: NimbleCombatant, weapon: NimbleAbility, effect: Effect
    ) -> i64:
        # A dazed legendary monster forfeits its move instead of an action.
        turn_fraction = (
            i64(0) if owner.legendary else effect.actions * compute_turn_fraction_per_action(owner)
        )
        return turn_fraction + effect.extra_attacks * TURN_SCALE // weapon.times

    def can_afford_actions(self, user: NimbleCombatant, ability: NimbleAbility) -> bool:
        return not ability.cost or user.actions > 0 or user.remaining_repeat_count > 0

    def is_ability_available(self, user: NimbleCombatant, ability: NimbleAbility) -> bool:
        return (
            self.can_afford_actions(user, ability)
            and find_use_violation(self.fight, user, ability) is None
        )

    def get_turn_cost(self, user: NimbleCombatant, ability: NimbleAbility) -> i64:
        """Add 25% for a multi-turn cast, which can be interrupted and excludes reactions."""
        if user.remaining_repeat_count and costs.is_multiattack_repeat(user, ability):
            return 0
        owed_action_count = ability.cost
        if user.pending_ability is ability:
            owed_action_count -= user.paid_action_count
        elif user.pending_ability is not None and owed_action_count:
            owed_action_count += user.paid_action_count
        cost = owed_action_count * compute_turn_fraction_per_action(user) // ability.times
        if user.is_hero and ability.is_attack and 1 < owed_action_count <= user.actions:
            # Each action after the first displaces only a rushed attack.
            first_cost = cost // owed_action_count
            cost = first_cost + (cost - first_cost) * THIRD_ATTACK_PERCENT // 100
        return cost * 5 // 4 if user.has_started_turn and owed_action_count > user.actions else cost

    def get_movement_turn_cost(self, user: NimbleCombatant, distance: i64) -> i64:
        distance_per_move = max(STEP_COST, get_max_speed(user) * STEP_COST)
        unpaid_distance = max(0, distance - self.get_free_movement(user))
        move_count = (unpaid_distance + distance_per_move - 1) // distance_per_move
        return move_count * compute_turn_fraction_per_action(user)

    def get_free_movement(self, user: NimbleCombatant) -> i64:
        has_move = user.has_move and not user.must_forfeit_move_or_action
        return user.remaining_movement + (get_max_speed(user) * STEP_COST if has_move else i64(0))

    def get_turn_mobility(self, fighter: NimbleCombatant) -> tuple[i64, i64, i64]:
        speed = get_max_speed(fighter)
        if fighter.is_hero:
            return 0, speed, HERO_ACTION_COUNT
        return speed, speed, fighter.actions_per_turn

    def can_make_opportunity_attack(self, enemy: NimbleCombatant, mover: NimbleCombatant) -> bool:
        return enemy.is_hero and enemy.actions > 0

    def estimate_advantage(
        self, user: NimbleCombatant, weapon: NimbleAbility, target: NimbleCombatant
    ) -> i64:
        single_target = target if weapon.max_target_count == 1 else None
        return attacks.compute_attack_advantage(self.game, user, weapon, single_target)

    def estimate_effective_hp(self, fighter: NimbleCombatant, hp: i64, belief: BeliefState) -> i64:
        """Include a Last Stand, or the remaining Wounds of a hero: two per hit at 0 HP."""
        if not fighter.is_hero:
            return hp + estimate_last_stand_hp(fighter) if fighter.last_stand else hp
        if fighter.hp > 0 and not self.game.dying_heroes_hold_out:
            return hp
        return hp + estimate_wound_hp(fighter) * (fighter.max_wounds - fighter.wounds)

    def estimate_side_effect_value(
        self, user: NimbleCombatant, candidate: CandidateAction, chance: i64, belief: BeliefState
    ) -> i64:
        ability = candidate.ability
        user_info = belief.get_fighter_info(user)
        if ability.when:
            return -ability.cost * self.estimate_reaction_cost(user_info, belief)
        if user.hp > 0 or not user.is_dying() or not (ability.is_harmful or ability.is_spell):
            return 0
        if belief.ally_count == 1:
            return 0
        # A Dying hero fails about half of its exertion saves, and each failure adds a Wound.
        is_wound_fatal = user.wounds + 1 >= user.max_wounds
        wound_hp = user_info.effective_hp * 2 if is_wound_fatal else estimate_wound_hp(user) // 2
        death_cost = evaluate_death_risk(belief, user) if is_wound_fatal else i64(0)
        return -(evaluate_damage_to_ally(belief, user_info, wound_hp) + death_cost) // 2

    def estimate_death_risk(self, fighter: NimbleCombatant) -> i64:
        return 700 * (fighter.wounds + 2) // (fighter.max_wounds + 1)

    def try_alternative_action(
        self,
        user: NimbleCombatant,
        candidate: CandidateAction,
        target: NimbleCombatant,
        value: i64,
        belief: BeliefState,
    ) -> bool:
        """Grapple instead of a melee attack, if the advantage for the party is worth more."""
        weapon = candidate.ability
        is_plain_attack = weapon.is_attack and weapon.is_melee and weapon.cost == 1
        if not (user.is_hero and user.hp and is_plain_attack) or candidate.preference_rank:
            return False
        if target.size > user.size or target.find_effect(GRAPPLED.name) is not None:
            return False
        belief.update_view(user)
        target_info = belief.get_fighter_info(target)
        if belief.ally_count < 2 or target_info.effective_hp < belief.ally_threat:
            return False
        if belief.are_defenses_known(target_info) and has_effect_immunity(target, GRAPPLED.name):
            return False
        grapple_value = evaluate_effect(belief, belief.get_effect_profile(GRAPPLED), target_info)
        # The save fails about half of the time.
        return (
            grapple_value // 200 * belief.weights.setup > value
            and user.pending_ability is None
            and find_target_violation(self.fight, user, actions.GRAPPLE, target) is None
            and self.try_action(user, actions.GRAPPLE, target.alone, belief)
        )

    def try_fallback_action(
        self, user: NimbleCombatant, is_out_of_range: bool, belief: BeliefState
    ) -> bool:
        can_escape = (
            len(user.effects) > 0
            and find_escapable_effect(user) is not None
            and user.pending_ability is None
        )
        if can_escape:
            return self.try_action(user, actions.ESCAPE, (), belief)
        can_hide = (
            user.is_hero
            and user.actions > 0
            and user.pending_ability is None
            and user.find_effect(HIDING.name) is None
            and actions.has_cover(self.game, user)
        )
        return can_hide and self.try_action(user, actions.HIDE, (), belief)

    def should_consider_reaction(self, fighter: NimbleCombatant, belief: BeliefState) -> bool:
        return fighter.is_hero and fighter.actions > 0

    def estimate_reaction_cost(self, hero_info: FighterInfo, belief: BeliefState) -> i64:
        """Return the value of the next turn's last, most rushed action, which a reaction spends."""
        fighter = self.game.fighters[hero_info.fighter.id]
        lost_percent: i64 = THIRD_ATTACK_PERCENT
        if fighter.actions <= 1:
            lost_percent = VALUE_SCALE
        elif fighter.actions == 2:
            lost_percent = RUSHED_TURN_PERCENT
        lost_percent += VALUE_SCALE * fighter.paid_action_count
        lost_damage = (
            hero_info.profile.threat // HERO_ACTION_COUNT * lost_percent // RUSHED_TURN_PERCENT
        )
        return evaluate_damage_dealt(belief, lost_damage) * 100 // max(1, belief.weights.defense)

    def estimate_damage_cost(self, ally: FighterInfo, damage: i64, belief: BeliefState) -> i64:
        return self.estimate_hit_cost(ally, damage // VALUE_SCALE, belief)

    def evaluate_pending_harm(
        self, victim: FighterInfo, event_kind: i64, amount: i64, belief: BeliefState
    ) -> i64:
        if not event_kind & ABOUT_TO_BE_WOUNDED:
            return evaluate_hp_change(belief, victim, -amount)
        cost = self.estimate_wound_cost(victim, amount // VALUE_SCALE, belief)
        return cost if victim.role == ROLE_ENEMY else -cost

    def estimate_wound_cost(self, hero_info: FighterInfo, count: i64, belief: BeliefState) -> i64:
        """A Wound costs more with each that the hero has. A negative `count` heals them."""
        hero = self.game.fighters[hero_info.fighter.id]
        if count < 0:
            return -evaluate_damage_avoided(
                belief, estimate_wound_hp(hero) * min(-count, hero.wounds)
            )
        count = min(count, hero.max_wounds)
        hp = estimate_wound_hp(hero) * count * (3 + hero.wounds + count) // 3
        cost = evaluate_damage_avoided(belief, hp)
        # One hit at 0 HP adds two Wounds.
        margin = hero.max_wounds - hero.wounds - count
        if margin <= 2:
            cost += (
                evaluate_death_risk(belief, hero)
                * (2 if margin <= 0 else 1)
                // (1 + max(0, margin))
            )
        return cost

    def evaluate_game_operation(
        self,
        context: AbilityContext,
        operation: Operation,
        target: FighterInfo,
        belief: BeliefState,
    ) -> i64:
        if isinstance(operation, CopyDamageOperation):
            amount = min(MAX_ESTIMATE, context.rolled_damage * VALUE_SCALE)
            return evaluate_hp_change(belief, target, -amount)
        if isinstance(operation, CheckOperation):
            dc = operation.dc
            is_likely = dc is None or dc.evaluate(context) <= MAX_LIKELY_DC
            context.outcome = OUTCOME_HIT if is_likely else OUTCOME_MISS
            return 0
        if isinstance(operation, FleeOperation):
            # It usually follows a check, which succeeds about half of the time.
            return evaluate_hp_change(belief, target, -target.effective_hp) // 2
        return evaluate_default_benefit(belief)

    def evaluate_pool_change(
        self, owner: FighterInfo, pool: Pool, change: i64, is_payment: bool, belief: BeliefState
    ) -> i64:
        if isinstance(pool, WoundPool):
            return -self.estimate_wound_cost(owner, -change if is_payment else change, belief)
        if not isinstance(pool, ActionPool):
            return evaluate_default_benefit(belief) * max(-4, min(4, change))
        if not owner.fighter.can_act():
            return 0
        action_damage = owner.profile.threat // HERO_ACTION_COUNT * THIRD_ATTACK_PERCENT // 100
        return evaluate_damage_dealt(belief, action_damage * change)

    def evaluate_granted_action(
        self,
        user: FighterInfo,
        action: NimbleAbility,
        event: TriggerEvent | None,
        belief: BeliefState,
    ) -> i64:
        """A free Defend saves its Armor, or else the action that a paid one would take."""
        if action.action_id != actions.DEFEND.action_id:
            return evaluate_default_benefit(belief)
        if event is None:
            return 0
        hero = self.game.fighters[user.fighter.id]
        value = self.estimate_hit_cost(user, event.amount, belief)
        value -= self.estimate_hit_cost(user, event.amount - damage.get_defend_armor(hero), belief)
        return min(value, self.estimate_reaction_cost(user, belief)) if hero.actions else value

    def estimate_hit_cost(self, fighter_info: FighterInfo, amount: i64, belief: BeliefState) -> i64:
        """Return the cost of taking `amount`. At 0 HP a hero also loses 2 of its 3 actions."""
        fighter = self.game.fighters[fighter_info.fighter.id]
        hp = fighter.hp + fighter.temp_hp
        if amount <= 0 or not fighter.is_hero or amount < hp:
            scaled_amount = min(MAX_ESTIMATE, max(0, amount) * VALUE_SCALE)
            return evaluate_damage_to_ally(belief, fighter_info, scaled_amount)
        wound_hp = estimate_wound_hp(fighter)
        if fighter.hp == 0:
            is_fatal = fighter.wounds + 2 >= fighter.max_wounds
            wound_cost = evaluate_damage_to_ally(belief, fighter_info, wound_hp * 2)
            return 2 * wound_cost + evaluate_death_risk(belief, fighter) if is_fatal else wound_cost
        round_fraction = min(VALUE_SCALE, belief.remaining_rounds)
        lost_damage = fighter_info.profile.threat * round_fraction // VALUE_SCALE * 2 // 3
        lost_action_value = evaluate_damage_dealt(belief, lost_damage)
        hp_cost = evaluate_damage_to_ally(belief, fighter_info, hp * VALUE_SCALE + wound_hp)
        return hp_cost + lost_action_value

    def answer_question(self, question: Question, belief: BeliefState) -> str:
        topic = question.topic
        if not question.targets or question.ability is not None:
            return NO_ANSWER
        hero = self.game.fighters[question.respondent.id]
        if topic == "interpose" and not should_consider_protecting(
            hero, question.targets[0], question.damage
        ):
            return NO
        hero_info = belief.update_view(hero)
        target_info = belief.get_fighter_info(question.targets[0])
        action_value = self.estimate_reaction_cost(hero_info, belief)
        if topic == "opportunity attack":
            if target_info.role != ROLE_ENEMY:
                return NO
            expected_damage = hero_info.profile.damage_per_use * RUSHED_TURN_PERCENT // VALUE_SCALE
            attack_value = evaluate_damage_to_enemy(belief, target_info, expected_damage)
            return "attack" if attack_value > action_value else NO
        incoming_damage = question.damage
        defended_damage = incoming_damage - damage.get_defend_armor(hero)
        defended_cost = self.estimate_hit_cost(hero_info, defended_damage, belief)
        defended_cost += damage.get_defend_reaction(self.game, hero).cost * action_value
        undefended_cost = self.estimate_hit_cost(hero_info, incoming_damage, belief)
        if topic == "defend":
            return topic if defended_cost < undefended_cost else NO
        # Discount the benefit: the protected ally remains the weakest target for the next attack.
        ally_cost = self.estimate_hit_cost(target_info, incoming_damage, belief)
        interpose_value = ally_cost * (4 if hero_info.preset.is_cautious else 3) // 5 - action_value
        can_also_defend = damage.INTERPOSE_AND_DEFEND in question.options
        if can_also_defend and defended_cost < min(undefended_cost, interpose_value):
            return damage.INTERPOSE_AND_DEFEND
        return topic if undefended_cost < interpose_value else NO


def compute_turn_fraction_per_action(user: NimbleCombatant) -> i64:
    """Return the fraction of a turn that one action of `user` represents."""
    return TURN_SCALE // (i64(HERO_ACTION_COUNT) if user.is_hero else max(1, user.actions_per_turn))


def estimate_last_stand_hp(monster: NimbleCombatant) -> i64:
    """Return the HP left in a Last Stand, from a guess at its size and the damage dealt to it."""
    guess = round_to_log2_scale(monster.last_stand * VALUE_SCALE)
    return max(guess // 4, guess - (monster.last_stand - monster.last_stand_hp) * VALUE_SCALE)


def estimate_wound_hp(hero: NimbleCombatant) -> i64:
    """Return the HP equivalent of one Wound, in the bots' fixed-point scale."""
    return hero.max_hp * VALUE_SCALE // 12 + VALUE_SCALE
