"""A bot's belief state: the fight as estimated from the information available to its side.

A side's strength is its HP times its damage per round. Every action is valued by the fraction of a
side's strength that it removes or preserves, where `STRENGTH_SCALE` is the whole.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability
from fracas.engine.effect import Effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, STATUS_FALLEN, STATUS_UP, Fighter
from fracas.engine.movement import compute_nearest_enemy_distance
from fracas.engine.occupancy import compute_distance, is_unknown_to_mover
from fracas.engine.snapshot import format_sheet_override_key
from fracas.engine.steps import GrantUseOperation
from fracas.tactics.candidate_actions import CandidateAction, EffectProfile
from fracas.tactics.estimates import (
    MAX_ESTIMATE,
    VALUE_SCALE,
    Estimator,
)
from fracas.tactics.fighter_info import (
    ROLE_ABSENT,
    ROLE_ALLY,
    ROLE_ENEMY,
    FighterInfo,
    estimate_unknown_hp,
    have_same_view,
)
from fracas.tactics.fighter_profile import FighterProfile
from fracas.tactics.presets import (
    TACTICS_PRESETS,
    get_preset,
    get_targeting_style,
)

if TYPE_CHECKING:
    from fracas.tactics.bot_policy import Advice

STRENGTH_SCALE: Final = 1 << 36
# In a simulation, a bot that knows of no enemy from this round on ignores hiding.
REVEAL_ROUND: Final = 3
# The range of `survival_ratio` over which a fight goes from close to safe.
CLOSE_SURVIVAL_RATIO: Final = 130
SAFE_SURVIVAL_RATIO: Final = 300
NO_KEY: Final = -1
# Greater than any coordinate.
KEY_BASE: Final = 1 << 16


@final
class BeliefState:
    """Estimates of both sides from one viewer's perspective, with caches shared across fights."""

    def __init__(
        self, fight: Fight, policy: Advice[Any, Any], estimator: Estimator, default_targeting: str
    ) -> None:
        self.fight: Final = fight
        self.policy: Final = policy
        self.estimator: Final = estimator
        # The targeting style of the sides that have no hero.
        self.default_targeting = default_targeting
        self.profiles: dict[str, FighterProfile] = {}
        self.effect_profiles: Final[dict[Effect, EffectProfile]] = {}
        self.applied_effect_profiles: dict[tuple[Effect, Ability], EffectProfile] = {}
        self.mean_cache: dict[DiceExpression, int] = {}
        self.fighter_infos = vec[FighterInfo]()
        self.viewer: FighterInfo | None = None
        # The cache of `get_enemy_distance`: the fighter's id and position, and the distance.
        self.enemy_distance_key: i64 = NO_KEY
        self.enemy_distance: i64 = 0
        self.preset = TACTICS_PRESETS[0]
        self.weights = policy.weights
        self.update_count: i64 = 0
        # The number of further fights that the heroes expect before a long rest.
        self.remaining_fight_count: i64 = 0
        self.ally_count: i64 = 0
        self.ally_hp: i64 = 0
        self.ally_threat: i64 = 0
        self.enemy_count: i64 = 0
        self.enemy_hp: i64 = 0
        self.enemy_threat: i64 = 0
        # Without a grid: whether an enemy in the front line is able to shield the back line.
        self.has_enemy_front_line = False
        # The mean damage of one enemy hit.
        self.enemy_hit_damage: i64 = 0
        # The value of one enemy HP, and of one point of enemy damage per round.
        self.value_per_hp: i64 = 0
        self.value_per_threat: i64 = 0
        # In hundredths of a round.
        self.rounds_to_win: i64 = 0
        self.remaining_rounds: i64 = 0
        # The side's rounds to lose, as a percentage of its rounds to win.
        self.survival_ratio: i64 = 0
        self.ignores_hiding = False
        # The enemy with the highest threat per HP, against which allies' effects are valued.
        self.primary_enemy: FighterInfo | None = None
        # The value of the viewer's side's HP relative to the enemy's, in percent.
        self.ally_hp_weight: i64 = 100
        # From 0 in a close fight to 100 in one that the viewer's party is sure to win.
        self.safety_percent: i64 = 0

    def get_profile(self, fighter: Fighter) -> FighterProfile:
        """Return the cached profile for the sheet of `fighter`. An overridden sheet has its own."""
        key = fighter.key
        if fighter.name and format_sheet_override_key(fighter.id) in self.fight.registry:
            key = format_sheet_override_key(fighter.id)
        profile = self.profiles.get(key)
        if profile is None:
            index = len(self.profiles)
            profile = FighterProfile(self.fight, fighter, index, self.policy, self.estimator)
            self.profiles[key] = profile
        return profile

    def get_fighter_info(self, fighter: Fighter) -> FighterInfo:
        if (
            fighter.id >= len(self.fighter_infos)
            or self.fighter_infos[fighter.id].fighter is not fighter
        ):
            self.sync_fighter_infos()
        return self.fighter_infos[fighter.id]

    def sync_fighter_infos(self) -> None:
        """Match `fighter_infos` to the roster, in which summoned fighters are new in each fight."""
        fight = self.fight
        last_index = min(len(self.fighter_infos), len(fight.fighters)) - 1
        while (
            last_index >= 0
            and self.fighter_infos[last_index].fighter is not fight.fighters[last_index]
        ):
            last_index -= 1
        self.fighter_infos = self.fighter_infos[: last_index + 1]
        hero_sides = {fighter.starting_side for fighter in fight.fighters if fighter.is_hero}
        for index in range(last_index + 1, len(fight.fighters)):
            fighter = fight.fighters[index]
            is_with_heroes = (fighter.master or fighter).starting_side in hero_sides
            default_name = "ruthless" if is_with_heroes else self.default_targeting
            style = get_targeting_style(fighter, default_name)
            profile, preset = self.get_profile(fighter), get_preset(fight, fighter)
            self.fighter_infos = append(
                self.fighter_infos,
                FighterInfo(fighter, profile, preset, style, self.policy.weights),
            )

    def invalidate_view(self) -> None:
        """Force the next `update_view` to recompute, because the fight has changed."""
        self.viewer, self.enemy_distance_key = None, NO_KEY

    def get_enemy_distance(self, fighter: Fighter) -> i64:
        """Return a lower bound on the squares to each enemy, known or not. It needs no view."""
        key = (
            (fighter.id * KEY_BASE + fighter.x) * KEY_BASE + fighter.y
        ) * KEY_BASE + fighter.height
        if key != self.enemy_distance_key:
            self.enemy_distance_key = key
            self.enemy_distance = compute_nearest_enemy_distance(self.fight, fighter)
        return self.enemy_distance

    def update_view(self, fighter: Fighter) -> FighterInfo:
        """Update the estimates for `fighter` as the viewer, unless they are current."""
        viewer = self.viewer
        if viewer is not None and viewer.fighter is fighter:
            return viewer
        fight = self.fight
        last_index = len(fight.fighters) - 1
        if (
            len(self.fighter_infos) != last_index + 1
            or self.fighter_infos[last_index].fighter is not fight.fighters[last_index]
        ):
            self.sync_fighter_infos()
        previous_viewer, viewer = viewer, self.fighter_infos[fighter.id]
        self.viewer, self.preset, self.weights = viewer, viewer.preset, viewer.weights
        is_same_view = previous_viewer is not None and have_same_view(previous_viewer, viewer)
        if is_same_view and not fight.uses_grid:
            self.update_ally_hp_weight(viewer)
            return viewer
        self.ignores_hiding = self.should_ignore_hiding(fighter)
        self.recompute_estimates(viewer)
        self.update_ally_hp_weight(viewer)
        return viewer

    def should_ignore_hiding(self, viewer: Fighter) -> bool:
        """Return whether a simulation reveals the enemies, because `viewer` knows of none."""
        fight = self.fight
        if fight.round < REVEAL_ROUND or fight.is_live:
            return False
        # The sides are listed in turn, so an enemy is likeliest at the other end of the list.
        last_index = len(fight.fighters) - 1
        is_reversed = 2 * viewer.id < last_index
        for index in range(last_index + 1):
            other = fight.fighters[last_index - index if is_reversed else index]
            if other.status == STATUS_UP and other.side != viewer.side:
                can_be_unknown = other.is_hidden or fight.uses_grid
                if not (can_be_unknown and is_unknown_to_mover(viewer, other, fight)):
                    return False
        return True

    def update_ally_hp_weight(self, viewer: FighterInfo) -> None:
        """A party that is sure to win plays to avoid deaths, and so values its HP more."""
        self.ally_hp_weight, self.safety_percent = viewer.preset.ally_hp_weight, 0
        if viewer.is_player_controlled and not viewer.preset.is_reckless:
            excess_ratio = max(0, self.survival_ratio - CLOSE_SURVIVAL_RATIO)
            self.safety_percent = min(
                100, excess_ratio * 100 // (SAFE_SURVIVAL_RATIO - CLOSE_SURVIVAL_RATIO)
            )
            weight = self.weights.ally_hp + self.weights.safe_ally_hp * self.safety_percent // 100
            self.ally_hp_weight = self.ally_hp_weight * weight // 100

    def recompute_estimates(self, viewer: FighterInfo) -> None:
        fight, actor = self.fight, viewer.fighter
        self.update_count += 1
        self.policy.handle_belief_update(self)
        knows_all_sheets = not viewer.is_player_controlled
        hit_damage = viewer.profile.damage_per_hit
        ally_count: i64 = 0
        ally_hp: i64 = 0
        ally_threat: i64 = 0
        enemy_count: i64 = 0
        enemy_hp: i64 = 0
        enemy_threat: i64 = 0
        total_hit_damage: i64 = 0
        has_front_line = False
        primary_enemy: FighterInfo | None = None
        overkill = hit_damage * viewer.weights.overkill // 100
        total_useful_threat: i64 = 0
        side_hp: i64 = 0
        side_count: i64 = 0
        # Read once, since compiled code would reload each attribute for every fighter.
        side, uses_grid, respects_hiding = actor.side, fight.uses_grid, not self.ignores_hiding
        has_effective_hp, disabling_flags = (
            self.policy.has_effective_hp,
            self.policy.disabling_flags,
        )
        enemy_overkill, fog = viewer.weights.enemy_overkill, fight.fog
        is_limited_by_fog = fog is not None and fog.limited_side == side
        for fighter_info in self.fighter_infos:
            if fighter_info.fighter.side == side:
                side_hp, side_count = side_hp + fighter_info.profile.hp, side_count + 1
            if not knows_all_sheets and fighter_info.fighter.damage_taken:
                fighter_info.profile.last_damaged_update = self.update_count
        mean_hp = side_hp // side_count
        for fighter_info in self.fighter_infos:
            other = fighter_info.fighter
            is_ally, status = other.side == side, other.status
            if (
                status >= STATUS_DEAD
                or (status > STATUS_FALLEN and not is_ally)
                or (is_limited_by_fog and other.is_out_of_sight())
                or (
                    (uses_grid or other.is_hidden)
                    and respects_hiding
                    and is_unknown_to_mover(actor, other, fight)
                )
            ):
                fighter_info.role = ROLE_ABSENT
                continue
            profile = fighter_info.profile
            fighter_info.is_sheet_known = knows_all_sheets or fighter_info.is_player_controlled
            hp = (other.hp + other.temp_hp) * VALUE_SCALE
            threat = profile.threat
            if not fighter_info.is_sheet_known:
                if not fight.is_monster_hp_public:
                    is_tested = profile.last_damaged_update == self.update_count
                    max_hp = profile.tested_hp if is_tested else profile.approximate_hp
                    hp = estimate_unknown_hp(other, max_hp)
                threat = threat if other.last_turn_start_round else profile.approximate_threat
            if other.hp == 0 or has_effective_hp:
                hp = self.policy.estimate_effective_hp(other, hp, self)
            if other.hp == 0:
                # A monster that acts at 0 HP loses none of its actions.
                threat = threat // (3 if other.is_hero else 1) if other.can_act() else i64(0)
            elif other.flags & disabling_flags:
                threat //= 2
            fighter_info.threat, fighter_info.apparent_hp = threat, hp
            is_up: i64 = 1 if status == STATUS_UP else 0
            if is_ally:
                fighter_info.role, fighter_info.effective_hp = ROLE_ALLY, hp
                ally_count += is_up
                ally_hp += hp * is_up
                ally_threat += threat
            else:
                fighter_info.role = ROLE_ENEMY
                fighter_info.effective_hp = max(hp + overkill, hit_damage + hp // 8)
                if is_up and (
                    primary_enemy is None
                    or threat * min(MAX_ESTIMATE, primary_enemy.effective_hp)
                    > primary_enemy.threat * min(MAX_ESTIMATE, fighter_info.effective_hp)
                ):
                    primary_enemy = fighter_info
                enemy_count += is_up
                enemy_hp += fighter_info.effective_hp * is_up
                enemy_threat += threat
                if not (has_front_line or profile.is_back_line):
                    has_front_line = other.hp > 0 and other.can_act()
                has_acted = other.last_turn_start_round != 0
                total_hit_damage += (profile.damage_per_hit if has_acted else hit_damage) * is_up
                enemy_hit = profile.damage_per_hit if has_acted else profile.approximate_hit_damage
                wasted_damage = enemy_hit * enemy_overkill // 100
                fighter_info.useful_threat = threat * mean_hp // (mean_hp + wasted_damage)
                total_useful_threat += fighter_info.useful_threat
        self.primary_enemy = primary_enemy
        self.has_enemy_front_line = has_front_line and not fight.uses_grid
        self.ally_count, self.enemy_count = ally_count, enemy_count
        self.enemy_hit_damage = max(1, total_hit_damage // max(1, enemy_count))
        self.ally_hp = max(VALUE_SCALE, ally_hp + ally_count * self.enemy_hit_damage // 2)
        self.ally_threat = max(1, ally_threat)
        self.enemy_hp, self.enemy_threat = max(VALUE_SCALE, enemy_hp), max(1, enemy_threat)
        self.value_per_hp = STRENGTH_SCALE // self.enemy_hp
        self.value_per_threat = STRENGTH_SCALE // max(1, total_useful_threat)
        self.rounds_to_win = min(MAX_ESTIMATE, self.enemy_hp * VALUE_SCALE // self.ally_threat)
        rounds_to_lose = min(MAX_ESTIMATE, self.ally_hp * VALUE_SCALE // self.enemy_threat)
        self.remaining_rounds = min(20 * VALUE_SCALE, min(self.rounds_to_win, rounds_to_lose))
        self.survival_ratio = rounds_to_lose * 100 // max(1, self.rounds_to_win)

    def find_nearest_enemy(self, user: Fighter) -> Fighter | None:
        """Return the nearest known enemy that is up. The fight must use a grid."""
        nearest: Fighter | None = None
        min_distance: i64 = 0
        for info in self.fighter_infos:
            if info.role == ROLE_ENEMY and info.fighter.status == STATUS_UP:
                distance = compute_distance(user, user.x, user.y, info.fighter)
                if nearest is None or distance < min_distance:
                    nearest, min_distance = info.fighter, distance
        return nearest

    def are_interchangeable(self, first: FighterInfo, second: FighterInfo) -> bool:
        """Return whether any ability has the same value on `first` as on `second`."""
        first_fighter, second_fighter = first.fighter, second.fighter
        return (
            first.profile is second.profile
            and first.effective_hp == second.effective_hp
            and first.threat == second.threat
            and first.role == second.role == ROLE_ENEMY
            and first_fighter.status == second_fighter.status
            and len(first_fighter.effects) == len(first_fighter.passive_effects)
            and len(second_fighter.effects) == len(second_fighter.passive_effects)
            and not self.fight.uses_grid
            and self.policy.are_equivalent_targets(first_fighter, second_fighter)
        )

    # Knowledge of sheets, and their profiles

    def are_defenses_known(self, target: FighterInfo) -> bool:
        """Return whether the sheet of `target` is known, or one of its fighters was damaged."""
        return target.is_sheet_known or target.profile.last_damaged_update == self.update_count

    def get_effect_profile(self, effect: Effect, ability: Ability | None = None) -> EffectProfile:
        """`ability`, if given, is the one that applies `effect` and sets its duration."""
        if ability is not None:
            return self.get_applied_effect_profile(effect, ability)
        effect_profile = self.effect_profiles.get(effect)
        if effect_profile is None:
            effect_profile = EffectProfile(effect, ability=None, estimator=self.estimator)
            self.effect_profiles[effect] = effect_profile
        return effect_profile

    def get_dice_mean(self, dice: DiceExpression) -> i64:
        if dice not in self.mean_cache:
            self.mean_cache[dice] = self.estimator.estimate_dice_mean(dice)
        return self.mean_cache[dice]

    def get_applied_effect_profile(self, effect: Effect, ability: Ability) -> EffectProfile:
        key = (effect, ability)
        if key not in self.applied_effect_profiles:
            self.applied_effect_profiles[key] = EffectProfile(effect, ability, self.estimator)
        return self.applied_effect_profiles[key]

    def get_candidate(self, user: FighterInfo, ability: Ability) -> CandidateAction:
        return user.profile.get_candidate(self.fight, ability, self.policy, self.estimator)

    def list_granted_candidates(self, user: FighterInfo) -> list[CandidateAction]:
        """Return the candidates that `user` has now and its sheet does not list."""
        fighter, profile = user.fighter, user.profile
        candidates: list[CandidateAction] = []
        weapons, abilities = fighter.list_weapons(), fighter.list_abilities()
        if weapons is fighter.attacks and abilities is fighter.abilities:
            return candidates
        for ability in weapons[len(fighter.attacks) :] + abilities[len(fighter.abilities) :]:
            for variant in [] if ability.when else self.policy.list_variants(fighter, ability):
                candidate = self.get_candidate(user, variant)
                if profile.is_selectable(candidate):
                    candidates.append(candidate)
        return candidates

    def list_grantable_candidates(
        self, user: FighterInfo, operation: GrantUseOperation
    ) -> list[CandidateAction]:
        """Return the abilities on the sheet of `user`, and the actions, that `operation` allows."""
        candidates = user.profile.grantable_candidates.get(operation)
        if candidates is not None:
            return candidates
        copy, ability_filter = user.profile.rested_copy, operation.ability_filter
        abilities = list(copy.attacks[:1])
        if ability_filter is not None:
            abilities = []
            actions: tuple[Ability, ...] = self.fight.rules.list_grantable_actions(copy)
            for ability in copy.attacks + copy.abilities + actions:
                for variant in () if ability.when else (ability, *ability.variants.values()):
                    if self.estimator.matches_filter(copy, variant, ability_filter):
                        abilities.append(variant)
                        break
        candidates = [self.get_candidate(user, ability) for ability in abilities]
        user.profile.grantable_candidates[operation] = candidates
        return candidates
