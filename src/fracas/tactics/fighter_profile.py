"""`FighterProfile`: the candidates and baseline estimates of one sheet, reused across fights."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from fracas.engine.ability import ABOUT_TO_USE, USED, Ability
from fracas.engine.effect import Effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.formula import Constant
from fracas.engine.pools import PoolCost
from fracas.engine.steps import GrantUseOperation
from fracas.tactics.bonus_damage import adds_damage
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.dependencies import find_ability_dependencies, find_effect_dependencies
from fracas.tactics.estimates import (
    MAX_ESTIMATE,
    PROBABILITY_SCALE,
    TURN_SCALE,
    VALUE_SCALE,
    Estimator,
    OutcomeEstimate,
    clamp_estimate,
)

if TYPE_CHECKING:
    from fracas.tactics.bot_policy import Advice

# On a grid, a ranged attack is the default unless a melee one deals this percentage of its damage.
RANGED_PREFERENCE_PERCENT: Final = 130
# A pool that is spent in any amount is assumed to last for this many uses.
VARIABLE_USE_COUNT: Final = 3


@final
class FighterProfile:
    """The candidate actions and baseline estimates for one sheet."""

    def __init__(
        self,
        fight: Fight,
        fighter: Fighter,
        index: i64,
        policy: Advice[Any, Any],
        estimator: Estimator,
    ) -> None:
        self.index = index
        self.can_react_on_own_turn = policy.can_react_on_own_turn
        self.rested_copy = rested_copy = estimator.create_rested_copy(fighter)
        self.candidates: Final[list[CandidateAction]] = []
        self.triggers: list[CandidateAction] = []
        # Also holds the abilities that effects grant, and steps, once a question concerns them.
        self.candidates_by_ability: dict[Ability, CandidateAction] = {}
        self.grantable_candidates: dict[GrantUseOperation, list[CandidateAction]] = {}
        abilities = (*fighter.attacks, *fighter.abilities)
        self.min_mana: i64 = min(
            [int(ability.mana) for ability in abilities if ability.mana], default=1
        )
        for ability in abilities:
            variants = [ability] if ability.when else policy.list_variants(rested_copy, ability)
            for variant in variants:
                self.add_candidate(self.get_candidate(fight, variant, policy, estimator))
        # The automatic triggers that respond to its own use of an ability.
        self.use_triggers = [
            trigger
            for trigger in self.triggers
            if trigger.ability.own_events & (ABOUT_TO_USE | USED)
            and not trigger.ability.requires_confirmation
        ]
        # By the name of an effect or a pool: the abilities that read it.
        self.dependents: Final[dict[str, list[CandidateAction]]] = {}
        # The names of the effects that add damage, and of the effects and pools that those read.
        self.damage_bonus_dependencies: set[str] = set()
        self.index_dependencies()
        # Indexed like `Fighter.pool_definitions`. It is 0 for a pool that nothing spends.
        self.pool_points_per_use = [
            self.count_points_per_use(pool.name, pool.max_count)
            for pool in fighter.pool_definitions
        ]
        # Its best attack that spends no resource, with the mean damage per use and per hit.
        self.default_attack: CandidateAction | None = None
        self.damage_per_use: i64 = 0
        self.damage_per_hit: i64 = VALUE_SCALE
        # Its mean damage per round.
        self.threat: i64 = 0
        # The uses of `default_attack` in a round, in hundredths.
        self.attacks_per_round: i64 = VALUE_SCALE
        self.initialize_threat_estimates(policy, estimator)
        for ability in policy.list_built_in_abilities(rested_copy):
            self.add_candidate(self.get_candidate(fight, ability, policy, estimator))
        self.hp = max(VALUE_SCALE, estimator.estimate_dice_mean(fighter.hp_dice))
        self.approximate_hp = round_to_log2_scale(self.hp)
        # The closer estimate of its HP, once a fighter with this sheet has taken damage.
        self.tested_hp = round_to_log2_scale(self.hp, steps_per_doubling=4)
        self.approximate_threat = round_to_log2_scale(self.threat)
        self.approximate_hit_damage = round_to_log2_scale(self.damage_per_hit)
        self.has_passive_grants = any(
            passive.effect.attacks or passive.effect.abilities
            for passive in fighter.passive_effects
        )
        self.has_many_candidates = len(self.candidates) > 2
        self.is_caster = any(candidate.ability.is_spell for candidate in self.candidates)
        self.is_healer = any(candidate.is_healing for candidate in self.candidates)
        self.has_harmful_area = any(
            candidate.ability.is_area and candidate.ability.is_harmful
            for candidate in self.candidates
        )
        self.is_back_line = is_in_back_line(fighter)
        # The last `BeliefState.update_count` at which a fighter with this sheet had taken damage.
        self.last_damaged_update: i64 = -1

    def is_ability_forbidden(self, name: str) -> bool:
        forbidden_names = self.rested_copy.never_uses
        return len(forbidden_names) > 0 and name.lower() in forbidden_names

    def is_variant_forbidden(self, ability: Ability) -> bool:
        if not self.rested_copy.never_uses:
            return False
        labels = (ability.name, *ability.option_labels)
        return any(self.is_ability_forbidden(label) for label in labels)

    def get_candidate(
        self, fight: Fight, ability: Ability, policy: Advice[Any, Any], estimator: Estimator
    ) -> CandidateAction:
        candidate = self.candidates_by_ability.get(ability)
        if candidate is None:
            candidate = CandidateAction(fight, ability, policy, estimator, self.min_mana)
            self.candidates_by_ability[ability] = candidate
            name, preferred_names = ability.name.lower(), self.rested_copy.prefers
            if name in preferred_names and not ability.is_step:
                candidate.preference_rank = len(preferred_names) - preferred_names.index(name)
        return candidate

    def is_selectable(self, candidate: CandidateAction) -> bool:
        ability = candidate.ability
        if ability.is_reaction and not self.can_react_on_own_turn:
            return False
        is_preferred_use = candidate.preference_rank > 0 and ability.is_limited
        return (candidate.has_modeled_effect or is_preferred_use) and not (
            ability.when or ability.teleport or self.is_variant_forbidden(ability)
        )

    def add_candidate(self, candidate: CandidateAction) -> None:
        if self.is_selectable(candidate):
            self.candidates.append(candidate)
        elif candidate.ability.when and not candidate.ability.is_passive:
            self.triggers.append(candidate)

    def index_dependencies(self) -> None:
        for active_effect in self.rested_copy.passive_effects:
            self.index_effect(active_effect.effect)
        for candidate in (*self.candidates, *self.triggers):
            ability = candidate.ability
            if ability.requires_confirmation and self.is_variant_forbidden(ability):
                continue
            for name in find_ability_dependencies(ability):
                dependents = self.dependents.setdefault(name, [])
                if not any(is_represented_by(ability, other.ability) for other in dependents):
                    dependents.append(candidate)
            for step in ability.list_nested_abilities():
                for effect in step.effects:
                    self.index_effect(effect)

    def index_effect(self, effect: Effect) -> None:
        if adds_damage(effect):
            self.damage_bonus_dependencies |= find_effect_dependencies(effect)

    def count_points_per_use(self, pool_name: str, max_count: i64) -> int:
        counts: list[int] = []
        for candidate in (*self.candidates, *self.triggers):
            for step in candidate.ability.list_nested_abilities():
                for cost in step.costs:
                    if isinstance(cost, PoolCost) and cost.pool_name == pool_name:
                        count = cost.min_count.value if isinstance(cost.min_count, Constant) else 1
                        share = max_count // VARIABLE_USE_COUNT if cost.is_variable else 0
                        counts.append(max(1, max(count, share)))
        return min(counts, default=0)

    def initialize_threat_estimates(self, policy: Advice[Any, Any], estimator: Estimator) -> None:
        """Set `default_attack` and `threat`. Limited uses and healing add half of their gain."""
        user = self.rested_copy
        free_rate: i64 = 0
        default_score: i64 = 0
        limited_rate: i64 = 0
        bonus_amount: i64 = 0
        for candidate in self.candidates:
            ability = candidate.ability
            estimate = estimator.estimate_outcome(
                user, ability, target=None, net_advantage=0, uses_type_defenses=False
            )
            damage: i64 = 0
            if ability.is_harmful:
                if ability.damage is not None:
                    bonus = estimator.estimate_bonus_damage(user, ability)
                    bonus = bonus * estimate.chance // PROBABILITY_SCALE
                    total = max(0, clamp_estimate(estimate.damage + bonus))
                    estimate = OutcomeEstimate(estimate.chance, total, estimate.rider_chance)
                damage = policy.estimate_hp_loss(user, ability, None, estimate)
            direct_damage = damage
            for effect_profile in candidate.effect_profiles:
                rounds = min(effect_profile.expected_rounds, 2 * VALUE_SCALE)
                periodic_damage = effect_profile.damage_per_round * rounds // VALUE_SCALE
                weighted_damage = periodic_damage * policy.weights.periodic_threat // 100
                damage += weighted_damage * estimate.rider_chance // PROBABILITY_SCALE
                if direct_damage and not periodic_damage:
                    # A condition adds to the threat in proportion to how long it lasts.
                    chance = min(
                        VALUE_SCALE, estimate.rider_chance * VALUE_SCALE // max(1, estimate.chance)
                    )
                    damage += direct_damage * rounds // VALUE_SCALE * chance // (2 * VALUE_SCALE)
            target_count = min(candidate.target_count, 3)
            amount = min(MAX_ESTIMATE, (damage + candidate.healing) * target_count)
            turn_cost = policy.get_turn_cost(user, ability)
            is_free = damage > 0 and not (
                candidate.resource_units
                or ability.recharge
                or ability.costs
                or ability.predicate is not None
            )
            if not turn_cost:
                bonus_amount = max(bonus_amount, amount if is_free else amount // 4)
            elif not is_free or ability.per_round or ability.target_predicate is not None:
                limited_rate = max(limited_rate, amount * TURN_SCALE // turn_cost)
            else:
                rate = amount * TURN_SCALE // turn_cost
                free_rate = max(free_rate, rate)
                is_preferred = policy.fight.uses_grid and not ability.is_melee
                score = rate * RANGED_PREFERENCE_PERCENT // 100 if is_preferred else rate
                if score <= default_score or policy.is_weapon_lost_on_use(ability):
                    continue
                default_score = score
                self.default_attack = candidate
                self.attacks_per_round = (
                    policy.estimate_turns_per_round(user) * TURN_SCALE // turn_cost
                )
                self.damage_per_use = min(MAX_ESTIMATE, amount)
                self.damage_per_hit = max(
                    VALUE_SCALE // 2, damage * estimate.damage_on_hit // max(1, estimate.damage)
                )
        damage_per_turn = min(
            MAX_ESTIMATE, free_rate + max(0, limited_rate - free_rate) // 2 + bonus_amount
        )
        self.threat = min(
            MAX_ESTIMATE, damage_per_turn * policy.estimate_turns_per_round(user) // VALUE_SCALE
        )
        self.damage_per_hit = min(MAX_ESTIMATE, self.damage_per_hit)
        if self.default_attack is None:
            self.default_attack = next(
                (candidate for candidate in self.candidates if candidate.ability.is_harmful), None
            )


def is_represented_by(ability: Ability, earlier: Ability) -> bool:
    """Return whether a lookahead that evaluates `earlier` can omit the command `ability`.

    It omits further options and upcasts of one ability, and the same options on another weapon.
    """
    if ability.when or earlier.when or not set(earlier.option_labels) <= set(ability.option_labels):
        return False
    is_other_weapon = ability.is_attack and earlier.is_attack and len(earlier.option_labels) > 0
    return ability.name == earlier.name or is_other_weapon


def is_in_back_line(fighter: Fighter) -> bool:
    """Return its sheet's `line`, or else whether its first attack or a spell attack is ranged."""
    if fighter.line:
        return fighter.line == "back"
    attacks = fighter.attacks
    if not attacks or not attacks[0].is_melee:
        return True
    return any(attack.is_spell and not attack.is_melee for attack in attacks)


def round_to_log2_scale(amount: i64, steps_per_doubling: i64 = 1) -> i64:
    """Round `amount` to a doubling of 0.25, or a step between two: the observable precision."""
    magnitude: i64 = VALUE_SCALE // 4
    if steps_per_doubling > 1:
        while magnitude * 2 <= amount:
            magnitude *= 2
        step = magnitude // steps_per_doubling
        return (amount + step // 2) // step * step
    while magnitude * 7 < amount * 5:
        magnitude *= 2
    return magnitude if amount else i64(0)
