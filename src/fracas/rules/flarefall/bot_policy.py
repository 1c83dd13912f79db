"""Flare Fall's bot policy: AP, the loadout, the damage threshold, reloading and aiming."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.effect import Effect
from fracas.engine.fight import Fight
from fracas.engine.limits import find_limit_violation
from fracas.engine.questions import NO, Question
from fracas.engine.reach import has_line_of_sight
from fracas.engine.using import use_ability
from fracas.engine.violations import find_use_violation
from fracas.grid.paths import STEP_COST
from fracas.rules.flarefall import attacks, costs, wounds
from fracas.rules.flarefall.actions import AIM, RELOAD, SIDESTEP, reload_weapon
from fracas.rules.flarefall.combatant import (
    DEFAULT_THRESHOLD,
    MAX_BONUS_AP,
    FlareFallAbility,
    FlareFallCombatant,
)
from fracas.rules.flarefall.conditions import HALF_AP_FLAG
from fracas.rules.flarefall.game import FlareFall
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.bot_policy import NO_ANSWER, Advice
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimates import TURN_SCALE, VALUE_SCALE, OutcomeEstimate
from fracas.tactics.positioning import (
    is_every_enemy_out_of_vertical_reach,
    try_approach_dropped_weapon,
    try_pick_up_weapon,
)
from fracas.tactics.valuation import evaluate_damage_dealt, evaluate_damage_to_ally
from fracas.tactics.weights import EvaluationWeights

# Approximate change in the mean of exploding dice from one advantage or disadvantage.
ADVANTAGE_PERCENT: Final = 35


def create_weights() -> EvaluationWeights:
    weights = EvaluationWeights()
    weights.ally_hp = 75
    weights.charge_exposure = 0
    weights.debuff = 35
    weights.enemy_threat = 90
    weights.heal_threshold = 150
    weights.healing = 80
    weights.hold_duration = 0
    weights.overkill = 25
    weights.setup = 180
    weights.spacing = 14
    weights.temp_hp = 75
    weights.vulnerability = 0
    return weights


@final
class FlareFallBotPolicy(Advice[FlareFallCombatant, FlareFallAbility]):
    def __init__(self, fight: Fight) -> None:
        super().__init__(fight)
        game = fight.rules
        assert isinstance(game, FlareFall)
        self.game = game
        self.weights = create_weights()

    def list_variants(self, user: FlareFallCombatant, ability: FlareFallAbility) -> list[Ability]:
        """Consider throwing on a grid, and the called shot at the head with enough Technique."""
        is_skilled = user.get_attribute_score("technique") >= attacks.MIN_CALLED_SHOT_TECHNIQUE
        variants: list[Ability] = [ability]
        for label, variant in ability.variants.items():
            if (label == "at head" and is_skilled) or (label == "thrown" and self.fight.uses_grid):
                variants.append(variant)
        return variants

    def is_weapon_lost_on_use(self, ability: FlareFallAbility) -> bool:
        return ability.is_retrievable

    def estimate_death_risk(self, fighter: FlareFallCombatant) -> i64:
        return 600 // max(1, fighter.max_hp)

    def estimate_turn_gain(
        self, owner: FlareFallCombatant, weapon: FlareFallAbility, effect: Effect
    ) -> i64:
        turn_fraction = effect.actions * self.compute_turn_fraction(owner, ap=1)
        return turn_fraction - TURN_SCALE // 2 if effect.flags & HALF_AP_FLAG else turn_fraction

    def compute_turn_fraction(self, user: FlareFallCombatant, ap: i64) -> i64:
        if user.is_hero:
            return ap * TURN_SCALE // (costs.BASE_AP + user.speed)
        return TURN_SCALE // max(1, user.actions_per_turn) if ap else i64(0)

    def is_out_of_ammo(self, user: FlareFallCombatant, weapon: FlareFallAbility) -> bool:
        return weapon.ammo > 0 and user.fired_shots.count(weapon.name) >= weapon.ammo

    def is_ability_available(self, user: FlareFallCombatant, ability: FlareFallAbility) -> bool:
        """Treat every carried item as held while the loadout can change, and allow for a reload."""
        cost = costs.get_ap_cost(self.game, ability)
        if cost > (user.ap + user.bonus_ap if user.is_hero else user.actions * cost):
            return False
        if ability.is_retrievable and not is_every_enemy_out_of_vertical_reach(
            self.fight, user, reach=1
        ):
            return False
        if not (ability.hands and user.can_change_loadout) and not ability.ammo:
            return find_use_violation(self.fight, user, ability) is None
        saved_holding, saved_shots = user.holding, user.fired_shots
        if user.can_change_loadout:
            user.holding = (ability.name,)
        if (
            self.is_out_of_ammo(user, ability)
            and find_use_violation(self.fight, user, RELOAD) is None
        ):
            user.fired_shots = ()
        is_usable = find_use_violation(self.fight, user, ability) is None
        user.holding, user.fired_shots = saved_holding, saved_shots
        return is_usable

    def get_turn_cost(self, user: FlareFallCombatant, ability: FlareFallAbility) -> i64:
        cost = self.compute_turn_fraction(user, costs.get_ap_cost(self.game, ability))
        if cost and user.is_downed():
            return TURN_SCALE
        if ability.ammo and (self.is_out_of_ammo(user, ability) or not user.turn_count):
            cost += self.compute_turn_fraction(user, RELOAD.cost) // ability.ammo
        is_single_use = ability.is_released_on_use or (ability.hands > 0 and not ability.is_harmful)
        if is_single_use and user.can_change_loadout and self.blocks_other_weapons(user, ability):
            return max(cost, TURN_SCALE * 9 // 10)
        return cost

    def blocks_other_weapons(self, user: FlareFallCombatant, item: FlareFallAbility) -> bool:
        """Return whether holding `item` leaves too few hands for every other weapon."""
        for weapon in user.attacks:
            is_other_weapon = isinstance(weapon, FlareFallAbility) and weapon.name != item.name
            if is_other_weapon and user.items.get(weapon.name, 0) + item.hands <= user.hands:
                return False
        return True

    def get_movement_turn_cost(self, user: FlareFallCombatant, distance: i64) -> i64:
        distance_per_payment = STEP_COST * (i64(1) if user.is_hero else max(1, user.move_distance))
        unpaid_distance = max(0, distance - user.remaining_movement)
        payment_count = (unpaid_distance + distance_per_payment - 1) // distance_per_payment
        return payment_count * self.compute_turn_fraction(user, ap=1)

    def get_free_movement(self, user: FlareFallCombatant) -> i64:
        """Count the AP that would not carry over: all bonus AP, and any above `MAX_BONUS_AP`."""
        if not user.is_hero:
            return user.remaining_movement + user.actions * user.move_distance * STEP_COST
        expiring_ap = user.bonus_ap + max(0, user.ap - MAX_BONUS_AP)
        return user.remaining_movement + expiring_ap * STEP_COST

    def get_turn_mobility(self, fighter: FlareFallCombatant) -> tuple[i64, i64, i64]:
        if fighter.is_hero:
            return 0, 1, costs.BASE_AP + fighter.speed
        return 0, fighter.move_distance, fighter.actions_per_turn

    def estimate_advantage(
        self, user: FlareFallCombatant, weapon: FlareFallAbility, target: FlareFallCombatant
    ) -> i64:
        net_advantage = attacks.compute_attack_advantage(
            self.game, user, weapon, target, is_sidestepped=False
        )
        if target.has_type_defenses:
            net_advantage -= attacks.compute_damage_type_advantage(
                self.game, target, weapon.damage_type
            )
        return net_advantage

    def estimate_hp_loss(
        self,
        user: FlareFallCombatant,
        ability: FlareFallAbility,
        target: FlareFallCombatant | None,
        estimate: OutcomeEstimate,
    ) -> i64:
        """Convert damage to HP, assuming that half a threshold per target and turn is wasted."""
        threshold = (
            i64(DEFAULT_THRESHOLD) if target is None else wounds.get_damage_threshold(target)
        )
        damage = estimate.damage
        if target is not None and target.damage_period == wounds.get_damage_period(self.game):
            damage += target.accumulated_damage * estimate.chance // 20
        turn_fraction: i64 = TURN_SCALE
        if ability.max_target_count == 1 and not ability.is_limited:
            cost = costs.get_ap_cost(self.game, ability)
            turn_fraction = min(TURN_SCALE, self.compute_turn_fraction(user, cost))
        wasted_per_turn = (threshold - 1) * VALUE_SCALE // 2
        wasted_damage = wasted_per_turn * turn_fraction // TURN_SCALE * estimate.chance // 1000
        return max(damage // 4, damage - wasted_damage) // threshold

    def estimate_effective_hp(
        self, fighter: FlareFallCombatant, hp: i64, belief: BeliefState
    ) -> i64:
        return fighter.max_hp * VALUE_SCALE

    def prepare_action(
        self,
        user: FlareFallCombatant,
        ability: FlareFallAbility,
        target: FlareFallCombatant,
        belief: BeliefState,
    ) -> None:
        if user.can_change_loadout and user.items:
            self.equip_loadout_for_ability(user, ability, belief)

    def equip_loadout_for_ability(
        self, user: FlareFallCombatant, ability: FlareFallAbility, belief: BeliefState
    ) -> None:
        """Hold the item for `ability`, then the default weapon, then any other items that fit."""
        profile = belief.get_fighter_info(user).profile
        default_candidate = profile.default_attack
        held_items: tuple[str, ...] = (ability.name,) if ability.hands else ()
        free_hand_count = user.hands - ability.hands
        if default_candidate is not None and free_hand_count:
            for candidate in (default_candidate, *profile.candidates):
                item = candidate.ability
                required_hand_count = user.items.get(item.name, 0)
                if (
                    0 < required_hand_count <= free_hand_count
                    and item.name not in held_items
                    and self.is_item_available(user, item)
                ):
                    held_items += (item.name,)
                    free_hand_count -= required_hand_count
        if held_items != user.holding and (
            len(held_items) != len(user.holding) or has_unheld_item(held_items, user.holding)
        ):
            costs.set_loadout(self.game, user, held_items)

    def is_item_available(self, user: FlareFallCombatant, item: Ability) -> bool:
        is_exhausted = item.uses > 0 and find_limit_violation(self.fight, user, item) is not None
        return not is_exhausted and item.name not in user.thrown_weapons

    def try_alternative_action(
        self,
        user: FlareFallCombatant,
        candidate: CandidateAction,
        target: FlareFallCombatant,
        value: i64,
        belief: BeliefState,
    ) -> bool:
        weapon = candidate.ability
        assert isinstance(weapon, FlareFallAbility)
        if weapon.ammo and self.is_out_of_ammo(user, weapon):
            self.prepare_action(user, weapon, target, belief)
            belief.invalidate_view()
            use_ability(self.fight, user, RELOAD, ())
            reload_weapon(self.game, user, weapon.name)
            return True
        if not (user.is_hero and weapon.is_attack):
            return False
        if candidate.resource_units or weapon.is_area:
            return False
        belief.update_view(user)
        if user.concentration_ability is not None or user.hp == 0 or weapon.vigor_bonus:
            return False
        # Aim persists, so it is worth its cost against a target that survives many more shots.
        remaining_rounds = min(
            belief.remaining_rounds,
            belief.get_fighter_info(target).effective_hp * VALUE_SCALE // belief.ally_threat,
        )
        aim_cost = self.get_turn_cost(user, AIM)
        aimed_turns = remaining_rounds * TURN_SCALE // VALUE_SCALE - aim_cost
        gain = aimed_turns * ADVANTAGE_PERCENT * belief.weights.setup // 10_000
        if gain <= aim_cost or not has_line_of_sight(self.fight, user, target):
            return False
        self.prepare_action(user, weapon, target, belief)
        return self.try_action(user, AIM, target.alone, belief)

    def try_retrieve_weapon(self, user: FlareFallCombatant) -> bool:
        for attack in user.attacks if user.thrown_weapons else ():
            weapon = attack.variants.get("thrown")
            if weapon is None or weapon.name not in user.thrown_weapons:
                continue
            if try_pick_up_weapon(self.fight, user, weapon):
                user.thrown_weapons = tuple(
                    [name for name in user.thrown_weapons if name != weapon.name]
                )
                return True
            if try_approach_dropped_weapon(self.fight, user, weapon):
                return True
        return False

    def answer_question(self, question: Question, belief: BeliefState) -> str:
        hero = self.game.fighters[question.respondent.id]
        if question.topic == "luck":
            # The GM decides the cost of a fumble, so the risk is not taken in a safe fight.
            preset = belief.update_view(hero).preset
            return NO if preset.is_cautious or belief.safety_percent == 100 else "push"
        if question.topic != "sidestep" or question.ability is not None:
            return NO_ANSWER
        hero_info = belief.update_view(hero)
        success_percent: i64 = 35 if hero.is_below_required_score(SIDESTEP) else 70
        prevented_damage = belief.enemy_hit_damage * ADVANTAGE_PERCENT // VALUE_SCALE
        benefit = evaluate_damage_to_ally(
            belief, hero_info, prevented_damage * success_percent // VALUE_SCALE
        )
        cost = evaluate_damage_dealt(
            belief, hero_info.profile.threat * self.get_turn_cost(hero, SIDESTEP) // TURN_SCALE
        )
        return "sidestep" if benefit * belief.weights.defense > cost * 100 else NO


def has_unheld_item(item_names: tuple[str, ...], held_items: tuple[str, ...]) -> bool:
    return any(name not in held_items for name in item_names)
