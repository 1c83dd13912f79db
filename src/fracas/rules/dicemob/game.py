"""The Dice Mob ruleset. House rules override the methods of `DiceMob`."""

from __future__ import annotations

from typing import ClassVar

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from fracas.engine.ability import Ability
from fracas.engine.effect import CHECK, SAVE, Effect
from fracas.engine.effects import set_status
from fracas.engine.fighter import STATUS_OUT, Fighter
from fracas.engine.ruleset import Ruleset
from fracas.rules.dicemob import (
    attacks,
    costs,
    deferred_actions,
    initiative,
    residuals,
    rolls,
    turns,
)
from fracas.rules.dicemob.combatant import DiceMobAbility, DiceMobCombatant


@mypyc_attr(allow_interpreted_subclasses=True)
class DiceMob(Ruleset[DiceMobCombatant, DiceMobAbility]):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "action_type_names": "kinds",
        "current_fighter": "current",
        "has_deferred_actions": "anyone_deferred",
        "phase_end_index": "wave_end",
        "phase_start_index": "wave_start",
        "tied_fighters": "tied",
        "turn_index": "place",
        "turn_order": "ranking",
    }
    ADDED_STORAGE_KEYS: ClassVar[tuple[str, ...]] = ("is_before_begin",)

    # Set by name from `DiceMobOptions`.
    action_types: dict[str, int]
    conversions: dict[str, tuple[str, ...]]
    attack_action: str
    defense_action: str
    free_action: str
    follows_a_fight: bool
    residuals_tick_once: bool
    regeneration_offsets_damage: bool
    regenerate_unconscious: bool
    ambush_is_a_free_round: bool
    ambushed_wait_for_turns: bool
    defend_before_turn: bool
    effects_wait: bool
    changes_hit_deferred: bool

    def reset(self) -> None:
        self.action_type_names: tuple[str, ...] = ()
        self.turn_order: vec[DiceMobCombatant] = vec[DiceMobCombatant]()
        self.turn_index: i64 = 0
        self.phase_start_index: i64 = 0
        self.phase_end_index: i64 = 0
        self.is_free_step: bool = False
        self.current_fighter: DiceMobCombatant | None = None
        self.tied_fighters: tuple[Fighter, ...] = ()
        self.has_deferred_actions: bool = False
        self.is_before_begin: bool = False

    # Turn order

    def initialize_action_type_names(self) -> None:
        role_types = (self.attack_action, self.defense_action, self.free_action)
        other_types = [name for name in self.action_types if name not in role_types]
        self.action_type_names = (*role_types, *other_types)

    def handle_before_begin(self) -> None:
        self.is_before_begin = True
        self.initialize_action_type_names()
        for fighter in self.fighters:
            self.arrive(fighter)

    def begin(self) -> None:
        self.is_before_begin = False
        self.initialize_action_type_names()
        initiative.set_ambusher_flags(self)
        for fighter in self.fighters:
            self.initialize_fighter(fighter)
        turns.advance_turn(self)

    def arrive(self, fighter: DiceMobCombatant) -> None:
        if self.is_before_begin:
            # `fight start` abilities can spend actions, and `begin` then initializes everyone.
            costs.initialize_action_counts(self, fighter)
            costs.refresh_actions(self, fighter)
        else:
            self.initialize_fighter(fighter)

    def initialize_fighter(self, fighter: DiceMobCombatant) -> None:
        """Initialize `fighter`. It enters the turn order and gets actions in the next round."""
        self.fight.request_stat_if_missing(fighter, "initiative")
        costs.initialize_action_counts(self, fighter)
        initiative.assign_roll_leader(self, fighter)
        for effect in fighter.starting_residuals:
            residuals.apply_residual(self, fighter, effect, None, effect.duration.rounds)

    def roll_initiative(self, fighter: DiceMobCombatant) -> i64:
        return initiative.roll_initiative(self, fighter)

    def swap(self, first: DiceMobCombatant, second: DiceMobCombatant) -> str | None:
        return turns.swap_turns(self, first, second)

    def get_sole_actor(self) -> DiceMobCombatant | None:
        return self.current_fighter

    def acting(self) -> tuple[Fighter, ...]:
        current_fighter = self.current_fighter
        return self.tied_fighters if current_fighter is None else current_fighter.alone

    def claim_turn(self, fighter: DiceMobCombatant) -> None:
        if self.current_fighter is None and fighter in self.tied_fighters:
            turns.claim_tied_turn(self, fighter)

    def end_turn(self, fighter: DiceMobCombatant) -> None:
        turns.end_turn(self, fighter)
        turns.advance_turn(self)

    def advance_turn_if_done(self) -> None:
        current_fighter = self.current_fighter
        if self.fight.over:
            return
        if current_fighter is None:
            turns.advance_turn(self)
        elif not current_fighter.is_in_fight():
            self.end_turn(current_fighter)

    # Actions

    def objection(self, user: DiceMobCombatant, ability: DiceMobAbility) -> str | None:
        if ability.when and not ability.cost:
            return None
        type_index = costs.get_action_type_index(self, ability)
        return costs.find_use_violation(self, user, type_index, ability.cost, ability.when != 0)

    def pay(
        self, user: DiceMobCombatant, ability: DiceMobAbility, targets: tuple[Fighter, ...]
    ) -> bool:
        if ability.cost:
            type_index = costs.get_action_type_index(self, ability)
            costs.pay_action_cost(
                self, user, type_index, ability.cost, is_triggered=ability.when != 0
            )
        return True

    def attack(
        self, attacker: DiceMobCombatant, weapon: DiceMobAbility, targets: tuple[Fighter, ...]
    ) -> None:
        for target in targets:
            if target.is_in_fight():
                attacks.resolve_attack(self, attacker, weapon, self.fighters[target.id])

    def stops(self, defense: i64, to_hit: i64) -> bool:
        return defense >= to_hit

    def apply_riders(
        self, user: DiceMobCombatant, ability: DiceMobAbility, target: DiceMobCombatant
    ) -> None:
        for effect in ability.residuals:
            residuals.apply_residual(self, target, effect, user, effect.duration.rounds)

    def handle_ability_used(self, user: DiceMobCombatant, ability: DiceMobAbility) -> None:
        if self.has_deferred_actions and not ability.when:
            event = "casts" if ability.is_spell else "attacks" if ability.is_attack else "acts"
            deferred_actions.offer_triggered_actions(self, user, event)

    # Rolls

    def check(self, fighter: DiceMobCombatant, stat: str, dc: i64) -> bool:
        self.fight.request_stat_if_missing(fighter, stat)
        dice = fighter.defense if stat == "defense" else fighter.initiative
        return rolls.roll_check(self, fighter, stat, dice, dc, CHECK)

    def saving_throw(
        self,
        fighter: DiceMobCombatant,
        stat: str,
        dc: i64,
        source: Fighter | None,
        ability: Ability | None,
    ) -> bool:
        self.fight.request_stat_if_missing(fighter, stat)
        dice = fighter.defense if stat == "defense" else fighter.initiative
        return rolls.roll_check(self, fighter, stat, dice, dc, SAVE, source, ability)

    # Damage

    def drop(self, fighter: DiceMobCombatant, overflow: i64) -> None:
        fighter.knockout_round = self.fight.round
        costs.clear_remaining_actions(fighter, keeps_defense=False)
        if self.fight.watched:
            self.fight.log.tell(f"{fighter.name} falls unconscious", fighter)
        deferred_actions.clear_deferred_actions(self, fighter)
        set_status(self.fight, fighter, STATUS_OUT)

    # Effects

    def landing_round(self, owner: DiceMobCombatant, effect: Effect) -> i64:
        return residuals.compute_start_round(self, owner, effect)

    def handle_effect_gained(self, owner: DiceMobCombatant, effect: Effect) -> None:
        if not (effect.actions or effect.modifiers) or len(owner.remaining_actions) == 0:
            return
        if owner.last_turn_round != self.fight.round:
            if owner.knockout_round != self.fight.round:
                costs.apply_action_modifiers(self, owner, effect)
                costs.clamp_action_counts(owner)
        elif self.changes_hit_deferred and min(residuals.list_action_changes(effect)) < 0:
            deferred_actions.clear_deferred_actions(self, owner)

    def apply_periodic_effects(self, fighter: DiceMobCombatant) -> None:
        """Do nothing: recurring effects tick in Step One, not at the start of a turn."""

    def list_derived_conditions(self, fighter: DiceMobCombatant) -> list[str]:
        is_active_by_state = {
            "unconscious": fighter.status == STATUS_OUT,
            "deferring": len(fighter.deferred_actions) > 0,
        }
        return [name for name, is_active in is_active_by_state.items() if is_active]

    # Display

    def budget(self, fighter: DiceMobCombatant) -> dict[str, object]:
        remaining_by_type = dict(
            zip(self.action_type_names, fighter.remaining_actions, strict=False)
        )
        return {
            action_type: remaining_by_type.get(action_type, 0) for action_type in self.action_types
        }

    def list_declarations(self, fighter: DiceMobCombatant) -> list[str]:
        return [
            f"{self.action_type_names[deferred_action[0]]} when {deferred_action[1]}"
            for deferred_action in fighter.deferred_actions
        ]

    def format_cost(self, user: DiceMobCombatant, ability: DiceMobAbility) -> str:
        action_type = self.action_type_names[costs.get_action_type_index(self, ability)]
        return f"{ability.cost} {action_type}" if ability.cost else "free"

    def full_budget(self, fighter: DiceMobCombatant) -> dict[str, int]:
        """Bound each type by the total action count, since all actions may convert to one type."""
        effects = [entry for entry in self.fight.registry.values() if isinstance(entry, Effect)]
        gains = [
            max(0, change) for effect in effects for change in residuals.list_action_changes(effect)
        ]
        if any(gains):
            return {}
        return dict.fromkeys(self.action_type_names, sum(fighter.actions_per_round))

    def initiative(self, fighter: DiceMobCombatant) -> int | None:
        return None if initiative.is_ambushing(self, fighter) else fighter.initiative_score

    def order(self) -> list[DiceMobCombatant]:
        return list(self.turn_order)

    def get_phase_name(self) -> str:
        return "Step Three, free actions" if self.is_free_step else "Step Four, act"
