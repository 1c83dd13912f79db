"""The bot policy of Macchiato Monsters: the single roll, ganging up, shields and fleeing."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.effect import CANNOT_MOVE, MELEE, RANGED, Effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.questions import NO, Question
from fracas.engine.rolls import edges
from fracas.rules.macchiato import actions, checks, risk
from fracas.rules.macchiato.bot_checks import try_better_check
from fracas.rules.macchiato.combatant import UNROLLED_POOL, MacchiatoAbility, MacchiatoCombatant
from fracas.rules.macchiato.game import Macchiato
from fracas.tactics.belief_state import STRENGTH_SCALE, BeliefState
from fracas.tactics.bot_policy import NO_ANSWER, Advice
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimates import (
    MAX_ESTIMATE,
    PROBABILITY_SCALE,
    TURN_SCALE,
    VALUE_SCALE,
    OutcomeEstimate,
)
from fracas.tactics.fighter_info import ROLE_ENEMY, FighterInfo
from fracas.tactics.valuation import evaluate_damage_dealt, evaluate_damage_to_ally
from fracas.tactics.weights import EvaluationWeights

# Morale dice are hidden from players, so bots assume that a flashy spell routs 1 foe in 6.
FOES_PER_ROUT: Final = 6
# In thousandths: what a free effect adds to the hero's roll, which also avoids declared attacks.
FREE_EFFECT_AVOIDANCE_CHANCE: Final = 100


def create_weights() -> EvaluationWeights:
    weights = EvaluationWeights()
    weights.ally_threat = 45
    weights.defense = 60
    weights.enemy_threat = 45
    weights.heal_threshold = 200
    weights.overkill = 90
    weights.revival = 225
    return weights


@final
class MacchiatoBotPolicy(Advice[MacchiatoCombatant, MacchiatoAbility]):
    def __init__(self, fight: Fight) -> None:
        super().__init__(fight)
        game = fight.rules
        assert isinstance(game, Macchiato)
        self.game = game
        self.weights = create_weights()
        self.has_custom_advantage = True
        self.has_effective_hp = True
        self.can_repeat_attack = False
        # Indexed by fighter id: the total damage declared on it, and its melee attacker count.
        self.incoming_damage = vec[i64]()
        self.attacker_counts = vec[i64]()
        # The one-entry cache of `compute_hd_deficit`.
        self.cached_hero: MacchiatoCombatant | None = None
        self.cached_target: MacchiatoCombatant | None = None
        self.cached_group_hd: i64 = 0

    def list_variants(self, user: MacchiatoCombatant, ability: MacchiatoAbility) -> list[Ability]:
        """List the variants first, because rolling a reagent is always beneficial."""
        return [*ability.variants.values(), ability]

    def estimate_turn_gain(
        self, owner: MacchiatoCombatant, weapon: MacchiatoAbility, effect: Effect
    ) -> i64:
        return (effect.actions + effect.extra_attacks) * TURN_SCALE // owner.attacks_per_round

    def configure_baseline(self, fighter: MacchiatoCombatant) -> None:
        """Neutralize armor and HD, which are modeled separately as HP and as advantage."""
        fighter.armor_pool = 0
        fighter.hd = 1

    def get_turn_cost(self, user: MacchiatoCombatant, ability: MacchiatoAbility) -> i64:
        return ability.cost * TURN_SCALE // (i64(1) if user.is_hero else user.attacks_per_round)

    def estimate_advantage(
        self, user: MacchiatoCombatant, weapon: MacchiatoAbility, target: MacchiatoCombatant
    ) -> i64:
        game = self.game
        if not user.is_hero:
            advantages, disadvantages = checks.count_defense_advantages(game, target, user, weapon)
            return game.net_edge(disadvantages, advantages)
        advantages, disadvantages = checks.count_target_advantages(game, user, weapon, target)
        hd_deficit = (
            self.compute_hd_deficit(user, target)
            if checks.uses_hd_comparison(user, weapon)
            else i64(0)
        )
        if hd_deficit > 0 and not self.select_gang_allies(user, target, hd_deficit):
            disadvantages += 1
        if user.effects:
            effect_advantages, effect_disadvantages = edges(
                self.fight, user, MELEE if weapon.is_melee else RANGED, target
            )
            advantages += effect_advantages
            disadvantages += effect_disadvantages
        return game.net_edge(advantages, disadvantages)

    def compute_hd_deficit(self, hero: MacchiatoCombatant, target: MacchiatoCombatant) -> i64:
        """Return the opposing HD minus the allied HD. Cached per target side and formation."""
        game, cached_target = self.game, self.cached_target
        # Estimates also run on reset copies, for which `attacker_counts` is empty.
        has_counts = len(self.attacker_counts) > 0
        is_new_group = (
            cached_target is None
            or cached_target.side != target.side
            or cached_target.formation != target.formation
        )
        if is_new_group or hero is not self.cached_hero or not has_counts:
            self.cached_hero, self.cached_target = hero, target
            self.cached_group_hd = checks.sum_group_hd(game, hero, target)
        is_sole_attacker = has_counts and not self.attacker_counts[target.id]
        allied_hd = hero.hd if is_sole_attacker else checks.sum_allied_hd(game, hero, target)
        return checks.sum_opposing_hd(game, hero, target, self.cached_group_hd) - allied_hd

    def select_gang_allies(
        self, hero: MacchiatoCombatant, target: MacchiatoCombatant, hd_deficit: i64
    ) -> tuple[MacchiatoCombatant, ...]:
        """Return enough allies to cover `hd_deficit`, or () if all of them together cannot."""
        game = self.game
        allies: tuple[MacchiatoCombatant, ...] = ()
        for fighter in game.pending_fighters if game.heroes_gang_up_at_once else ():
            if hd_deficit <= 0:
                break
            ally = game.fighters[fighter.id]
            is_available = (
                ally is not hero and ally.side == hero.side and not ally.has_pending_gang_attack()
            )
            if (
                is_available
                and ally.id not in self.human_controlled_ids
                and game.can_gang_up(ally, target)
            ):
                allies += (ally,)
                hd_deficit -= ally.hd
        return () if hd_deficit > 0 else allies

    def estimate_effective_hp(
        self, fighter: MacchiatoCombatant, hp: i64, belief: BeliefState
    ) -> i64:
        if fighter.is_retreating:
            return hp * 100
        return hp + estimate_armor_pool(fighter) if fighter.is_hero and fighter.hp else hp

    def estimate_hp_loss(
        self,
        user: MacchiatoCombatant,
        ability: MacchiatoAbility,
        target: MacchiatoCombatant | None,
        estimate: OutcomeEstimate,
    ) -> i64:
        """Discount damage to a hero by that already declared, since one roll settles all of it."""
        if target is None or user.is_hero or target.id >= len(self.incoming_damage):
            return estimate.damage
        hp = min(MAX_ESTIMATE, target.hp * VALUE_SCALE + estimate_armor_pool(target) + 1)
        # The chance that the declared damage falls short, which is a half if its mean equals `hp`.
        percent = min(1000, self.get_incoming_damage(target) * 100 // hp)
        return estimate.damage * 1_000_000 // (1_000_000 + percent * percent * percent)

    def should_consider_target(
        self,
        user: MacchiatoCombatant,
        ability: MacchiatoAbility,
        target: FighterInfo,
        belief: BeliefState,
    ) -> bool:
        """Do not declare a condition twice on one hero, since one roll settles both."""
        for foe in self.game.fighters:
            for index in range(len(foe.declared_targets)):
                is_same_ability = foe.declared_abilities[index].name == ability.name
                if is_same_ability and foe.declared_targets[index] is target.fighter:
                    return not ability.is_harmful
        return True

    def are_equivalent_targets(self, first: MacchiatoCombatant, second: MacchiatoCombatant) -> bool:
        if (
            self.attacker_counts[first.id]
            or self.attacker_counts[second.id]
            or first.formation != second.formation
        ):
            return False
        return len(first.formation) > 0 or first.declared_targets == second.declared_targets

    def handle_belief_update(self, belief: BeliefState) -> None:
        self.cached_target = None
        self.incoming_damage = vec[i64]([0] * len(self.game.fighters))
        self.attacker_counts = self.incoming_damage[:]
        for foe in self.game.fighters:
            if foe.melee_target is not None:
                self.attacker_counts[foe.melee_target.id] += 1
            if foe.declared_abilities and foe.can_act() and not foe.is_hidden:
                hit_damage = belief.get_fighter_info(foe).profile.damage_per_hit
                for index in range(len(foe.declared_targets)):
                    if foe.declared_abilities[index].damage is not None:
                        self.incoming_damage[foe.declared_targets[index].id] += hit_damage

    def get_incoming_damage(self, hero: Fighter) -> i64:
        return min(MAX_ESTIMATE, self.incoming_damage[hero.id])

    def estimate_side_effect_value(
        self, user: MacchiatoCombatant, candidate: CandidateAction, chance: i64, belief: BeliefState
    ) -> i64:
        """Add the declared damage that a hero's success avoids, and subtract a spell's HP cost."""
        ability = candidate.ability
        if not (user.is_hero and isinstance(ability, MacchiatoAbility)):
            return 0
        user_info = belief.get_fighter_info(user)
        value: i64 = 0
        incoming_damage = self.get_incoming_damage(user)
        if incoming_damage and (ability.cost or ability.effects):
            avoided_value = evaluate_damage_to_ally(belief, user_info, incoming_damage)
            avoidance_chance = chance if ability.cost else i64(FREE_EFFECT_AVOIDANCE_CHANCE)
            value = avoided_value // PROBABILITY_SCALE * avoidance_chance
        hp_cost = actions.get_hp_cost(self.game, ability) * VALUE_SCALE
        if ability.uses_reagent:
            hp_cost -= risk.get_die_size(user, risk.REAGENT_DIE) * VALUE_SCALE // 2
        elif ability.is_spell:
            hp_cost -= max(0, user.reagent_pool) * VALUE_SCALE
        if hp_cost > 0:
            value -= (
                evaluate_damage_to_ally(belief, user_info, hp_cost) * belief.weights.defense // 150
            )
        if ability.adds_ammo:
            ammo_sides = risk.get_die_size(user, ability.name + risk.AMMO_SUFFIX)
            is_ammo_low = ammo_sides <= (6 if belief.remaining_fight_count else 4)
            use_value = evaluate_damage_dealt(belief, user_info.profile.damage_per_use)
            value -= use_value // (2 if is_ammo_low else 8)
        if self.can_trigger_morale_roll(ability, belief):
            value += STRENGTH_SCALE // FOES_PER_ROUT // PROBABILITY_SCALE * chance
        return value

    def can_trigger_morale_roll(self, ability: MacchiatoAbility, belief: BeliefState) -> bool:
        if ability.flashy:
            for fighter_info in belief.fighter_infos:
                if fighter_info.role == ROLE_ENEMY and not fighter_info.is_player_controlled:
                    return True
        return False

    def select_first_actor(
        self, active_fighters: tuple[Fighter, ...], belief: BeliefState
    ) -> Fighter:
        """Select the least threatened hero: a foe that it drops does not attack the others."""
        first = active_fighters[0]
        if not first.is_hero:
            return first
        self.handle_belief_update(belief)
        min_damage = self.get_incoming_damage(first)
        for hero in active_fighters if min_damage else ():
            incoming_damage = self.get_incoming_damage(hero)
            if incoming_damage < min_damage and hero.side == first.side:
                first, min_damage = hero, incoming_damage
        return first

    def prepare_action(
        self,
        user: MacchiatoCombatant,
        ability: MacchiatoAbility,
        target: MacchiatoCombatant,
        belief: BeliefState,
    ) -> None:
        if user.is_hero and checks.uses_hd_comparison(user, ability):
            hd_deficit = self.compute_hd_deficit(user, target)
            for ally in self.select_gang_allies(user, target, hd_deficit):
                actions.assign_ally_to_gang(self.game, ally, target)

    def try_alternative_action(
        self,
        user: MacchiatoCombatant,
        candidate: CandidateAction,
        target: MacchiatoCombatant,
        value: i64,
        belief: BeliefState,
    ) -> bool:
        if not user.is_hero:
            return False
        can_flee = user.is_bloodied() and not user.flags & CANNOT_MOVE
        is_losing = belief.survival_ratio < belief.preset.flee_threshold
        if can_flee and is_losing and self.try_action(user, actions.FLEE, (), belief):
            return True
        if (
            not candidate.ability.cost
            or candidate.preference_rank
            or user.has_pending_gang_attack()
        ):
            return False
        return try_better_check(self.game, user, self.get_incoming_damage(user), value, belief)

    def answer_question(self, question: Question, belief: BeliefState) -> str:
        """Sacrifice the shield to damage that is lethal, or a large fraction of remaining HP."""
        if question.topic != "shield" or question.ability is not None:
            return NO_ANSWER
        fighter = self.game.fighters[question.respondent.id]
        preset = belief.get_fighter_info(fighter).preset
        hp = fighter.hp + fighter.temp_hp + max(0, fighter.armor_pool)
        is_needed_later = fighter.is_hero and belief.remaining_fight_count > 0
        threshold_percent: i64 = (
            i64(100) if preset.is_reckless or is_needed_later else 5000 // preset.ally_hp_weight
        )
        return "shield" if question.damage * 100 >= hp * threshold_percent else NO


def estimate_armor_pool(fighter: MacchiatoCombatant) -> i64:
    if fighter.armor_pool == UNROLLED_POOL:
        return risk.get_die_size(fighter, risk.ARMOR_DIE) * VALUE_SCALE // 2
    return fighter.armor_pool * VALUE_SCALE
