"""The `Ruleset` of `passes`. A house rule overrides its methods."""

from __future__ import annotations

from typing import ClassVar, cast

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from fracas.engine.ability import Ability
from fracas.engine.adjustments import get_effective_speed, sum_adjustments
from fracas.engine.damage import TypedDamage, hurt
from fracas.engine.effect import CANNOT_ACT, SILENCED, Effect
from fracas.engine.effects import break_concentration, remove_effects_by_name
from fracas.engine.fighter import STATUS_FALLEN, STATUS_UP, Fighter
from fracas.engine.lighting import compute_fighter_light_level
from fracas.engine.movement import get_max_speed
from fracas.engine.movement_rules import Footwork
from fracas.engine.ruleset import Ruleset
from fracas.grid.lighting import BRIGHT
from fracas.grid.paths import STEP_COST
from fracas.rules.passes import (
    actions,
    attacks,
    checks,
    costs,
    dying,
    initiative,
    ready_action,
    spells,
    turns,
)
from fracas.rules.passes.combatant import ACTION, COST_LABELS, PassesAbility, PassesCombatant
from fracas.rules.passes.conditions import (
    DODGING,
    DODGING_FLAG,
    EVASION,
    FLAG_ADJUSTMENT_MASK,
    FLAGS_BY_ADJUSTMENT,
    SEPARATION_FLAGS,
    SERVES_SOURCE,
    SPELL_BARRIER,
    SPELL_IMMUNITY,
)
from fracas.rules.passes.movement_rules import PassesMovementRules
from fracas.rules.passes.separation import find_separation_violation


@mypyc_attr(allow_interpreted_subclasses=True)
class Passes(Ruleset[PassesCombatant, PassesAbility]):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "current_fighter": "current",
        "has_anyone_hidden": "anyone_hid",
        "has_anyone_readied": "anyone_readied",
        "last_hit_margin": "margin",
        "turn_index": "place",
        "turn_order": "ranking",
    }

    # Options, set by name from the encounter file.
    death_saves: bool
    criticals: bool
    surprise: bool
    bonus_to_damage: bool
    off_hand_bonus_to_hit: bool
    grappled_may_act: bool
    dash_leaves_movement_turns: bool
    dodge_and_help_last_a_round: bool
    initiative_bonus_on_20: i64
    movement_per_turn: bool
    pass_through_allies: bool
    sphere_size_is_radius: bool

    def reset(self) -> None:
        self.turn_order: vec[PassesCombatant] = vec[PassesCombatant]()
        self.turn_index: i64 = 0
        self.pass_number: i64 = 0
        self.current_fighter: PassesCombatant | None = None
        self.has_anyone_readied: bool = False
        self.has_anyone_hidden: bool = False
        # The attack total minus the AC, for the last hit that offered a reaction.
        self.last_hit_margin: i64 = 0

    def footwork(self) -> Footwork[PassesCombatant]:
        return PassesMovementRules(self)

    # Turn order

    def begin(self) -> None:
        turns.advance_turn(self)

    def get_sole_actor(self) -> PassesCombatant | None:
        return self.current_fighter

    def acting(self) -> tuple[Fighter, ...]:
        current = self.current_fighter
        return () if current is None else current.alone

    def end_turn(self, fighter: PassesCombatant) -> None:
        turns.end_turn(self, fighter)
        turns.advance_turn(self)

    def advance_turn_if_done(self) -> None:
        current = self.current_fighter
        if current is None:
            turns.advance_turn(self)
        elif current.status != STATUS_UP and not self.fight.over:
            self.end_turn(current)

    def swap(self, first: PassesCombatant, second: PassesCombatant) -> str | None:
        return turns.swap_turns(self, first, second)

    def roll_initiative(self, fighter: PassesCombatant) -> i64:
        return initiative.roll_initiative(self, fighter)

    def pass_cost(self) -> i64:
        return 20 if self.pass_number == 1 else 10

    # Actions

    def objection(self, user: PassesCombatant, ability: PassesAbility) -> str | None:
        return costs.find_use_violation(self, user, ability)

    def find_effect_target_violation(
        self, user: PassesCombatant, ability: PassesAbility, target: PassesCombatant
    ) -> str | None:
        if target.effects and ability.is_harmful and ability.get_root().is_spell:
            max_level = sum_adjustments(self.fight, target, SPELL_IMMUNITY, user)
            if max_level > 0 and ability.get_root().level <= max_level:
                return "spells of that level do not affect the target"
        if self.fight.adjustment_mask & SPELL_BARRIER and user is not target:
            spell = ability.get_root()
            max_level = sum_adjustments(self.fight, target, SPELL_BARRIER, user)
            if (
                max_level > 0
                and isinstance(spell, PassesAbility)
                and spell.is_spell
                and spell.base_level <= max_level
            ):
                return "a barrier stops spells of that level"
        if (user.flags | target.flags) & SEPARATION_FLAGS:
            return find_separation_violation(user, ability, target)
        return None

    def filter_area_targets(
        self, user: PassesCombatant, ability: PassesAbility, targets: tuple[Fighter, ...]
    ) -> tuple[Fighter, ...]:
        return tuple(
            [
                target
                for target in targets
                if self.find_effect_target_violation(user, ability, self.fighters[target.id])
                is None
            ]
        )

    def pay(
        self, user: PassesCombatant, ability: PassesAbility, targets: tuple[Fighter, ...]
    ) -> bool:
        return costs.pay_ability_cost(self, user, ability, targets)

    def attack(
        self, attacker: PassesCombatant, weapon: PassesAbility, targets: tuple[Fighter, ...]
    ) -> None:
        if not targets and not weapon.is_area:
            attacks.attack_empty_square(self, attacker, weapon)
        for target in cast("tuple[PassesCombatant, ...]", targets):
            if target.is_in_fight() and attacker.is_in_fight():
                attacks.resolve_attack(self, attacker, weapon, target)

    def resolve_manual_attack(
        self, attacker: PassesCombatant, weapon: PassesAbility, targets: tuple[Fighter, ...]
    ) -> None:
        attacker.attack_advantage = attacker.extra_damage_dealt = 0
        if weapon.is_thrown:
            attacks.record_and_drop_thrown_weapon(
                self, attacker, weapon, self.fighters[targets[0].id] if targets else None
            )
        super().resolve_manual_attack(attacker, weapon, targets)

    def outcome(self, natural: i64, total: i64, ac: i64) -> i64:
        return attacks.compute_attack_outcome(natural, total, ac)

    def perform_action(
        self, user: PassesCombatant, action: PassesAbility, targets: tuple[Fighter, ...]
    ) -> None:
        actions.resolve_built_in_action(self, user, action.action_id, targets)

    def list_grantable_actions(self, user: PassesCombatant) -> tuple[Ability, ...]:
        return tuple([actions.ACTIONS[name] for name in actions.GRANTABLE_ACTION_IDS])

    def can_pay_granted_use(self, user: PassesCombatant, ability: PassesAbility) -> bool:
        if ability.action_id == "dash":
            return self.pass_number <= 1
        return not ability.is_spell or (
            not (ability.casting_round_count or user.flags & SILENCED)
            and spells.find_spell_violation(user, ability) is None
        )

    def pay_granted_use(self, user: PassesCombatant, ability: PassesAbility) -> None:
        if ability.is_spell:
            spells.pay_spell_cost(user, ability)

    def handle_ability_used(self, user: PassesCombatant, ability: PassesAbility) -> None:
        if ability.is_spell:
            self.end_hiding(user)
        if self.has_anyone_readied and not ability.when:
            trigger_keyword = (
                "casts" if ability.is_spell else "attacks" if ability.is_attack else "acts"
            )
            ready_action.offer_readied_actions(self, user, trigger_keyword)

    # Rolls

    def check(self, fighter: PassesCombatant, stat: str, dc: i64) -> bool:
        return checks.roll_check(self, fighter, stat, dc) >= dc

    def saving_throw(
        self,
        fighter: PassesCombatant,
        stat: str,
        dc: i64,
        source: Fighter | None,
        ability: Ability | None,
    ) -> bool:
        return checks.roll_saving_throw(self, fighter, stat, dc, source, ability)

    # Damage

    def deal_damage(
        self,
        user: PassesCombatant,
        ability: PassesAbility,
        target: PassesCombatant,
        dice_total: i64,
        flat_total: i64,
        extra_damage: tuple[TypedDamage, ...],
        is_halved: bool,
    ) -> None:
        is_evadable = ability.is_halved_on_save and ability.save == "dex"
        if is_evadable and sum_adjustments(self.fight, target, EVASION, user) > 0:
            if is_halved:
                hurt(self.fight, user, target, 0)
                return
            is_halved = True
        super().deal_damage(user, ability, target, dice_total, flat_total, extra_damage, is_halved)

    def drop(self, fighter: PassesCombatant, overflow: i64) -> None:
        dying.handle_zero_hp(self, fighter, overflow)

    def handle_damage_at_zero_hp(
        self, fighter: PassesCombatant, amount: i64, is_critical: bool
    ) -> None:
        dying.apply_damage_at_zero_hp(self, fighter, amount, is_critical)

    def revive_fighter(self, fighter: PassesCombatant) -> None:
        dying.revive_fighter(self, fighter)

    # Effects

    def handle_effect_gained(self, owner: PassesCombatant, effect: Effect) -> None:
        if owner is self.current_fighter:
            owner.action_count = max(0, owner.action_count + effect.actions)

    def handle_effects_changed(self, owner: PassesCombatant) -> None:
        dying.apply_exhaustion_level(self, owner)
        if self.fight.adjustment_mask & SERVES_SOURCE:
            owner.update_side(self.fight)
        if self.fight.adjustment_mask & FLAG_ADJUSTMENT_MASK:
            for adjustment_bit, flag in FLAGS_BY_ADJUSTMENT:
                if sum_adjustments(self.fight, owner, adjustment_bit) > 0:
                    owner.flags |= flag
        is_immobilized = owner.speed > 0 and get_effective_speed(owner, owner.speed) == 0
        if owner.flags & DODGING_FLAG and (owner.flags & CANNOT_ACT or is_immobilized):
            remove_effects_by_name(self.fight, owner, DODGING.name)

    def handle_damage_while_concentrating(
        self, fighter: PassesCombatant, damage: i64, is_critical: bool
    ) -> None:
        # The save is not against the ability that dealt the damage.
        context, self.fight.context = self.fight.context, None
        is_success = self.saving_throw(fighter, "con", max(10, damage // 2), None, None)
        self.fight.context = context
        if not is_success:
            break_concentration(self.fight, fighter)

    def handle_concentration_broken(self, fighter: PassesCombatant) -> None:
        fighter.pending_spell = None
        readied_ability = fighter.readied_ability
        if readied_ability is not None and readied_ability.is_spell:
            ready_action.clear_readied_action(fighter)

    def end_hiding(self, fighter: PassesCombatant) -> None:
        fighter.hidden_from = ()

    def handle_counter_set(self, fighter: PassesCombatant, name: str) -> None:
        if name == "score":
            turns.sort_remaining_turns(self)

    def has_pending_ability(self, fighter: PassesCombatant) -> bool:
        return fighter.pending_spell is not None

    def list_derived_conditions(self, fighter: PassesCombatant) -> list[str]:
        is_active_by_name = {
            "dying": fighter.status == STATUS_FALLEN and not fighter.is_stable,
            "stable": fighter.status == STATUS_FALLEN and fighter.is_stable,
            "hiding": len(fighter.hidden_from) > 0,
            "ready": fighter.ready_trigger_text != "",
            "casting": fighter.pending_spell is not None,
        }
        return [name for name, is_active in is_active_by_name.items() if is_active]

    def has_condition(self, fighter: PassesCombatant, name: str) -> bool:
        """On a map with dark or dim squares, the light level decides two conditions."""
        if self.fight.has_darkness() and name in ("in bright light", "in darkness"):
            is_bright = compute_fighter_light_level(self.fight, fighter) == BRIGHT
            if is_bright == (name == "in bright light"):
                return True
        return super().has_condition(fighter, name)

    # Display

    def budget(self, fighter: PassesCombatant) -> dict[str, object]:
        movement_rules = self.fight.movement_rules
        remaining_movement = movement_rules.get_movement_budget(
            fighter, get_max_speed(fighter), reserved_ability=None
        )
        budget: dict[str, object] = {
            "actions": fighter.action_count,
            "attacks": fighter.remaining_attack_count,
            "bonus_action": fighter.has_bonus_action,
            "interaction": fighter.has_interaction,
            "reaction": fighter.can_react(),
            "movement": remaining_movement * movement_rules.square_size // STEP_COST,
        }
        if fighter.slots:
            budget["slots"] = list(fighter.slots)
        if fighter.status == STATUS_FALLEN:
            budget["death_saves_passed"] = fighter.death_save_success_count
            budget["death_saves_failed"] = fighter.death_save_failure_count
        return budget

    def format_cost(self, user: PassesCombatant, ability: PassesAbility) -> str:
        is_paid = ability.cost == ACTION and costs.is_covered_by_current_action(user, ability)
        cost_text = "one of the action's attacks" if is_paid else COST_LABELS[ability.cost]
        spends_slot = ability.level > 0 and not ability.innate
        return f"{cost_text}, a slot of level {ability.level}" if spends_slot else cost_text

    def full_budget(self, fighter: PassesCombatant) -> dict[str, int]:
        return {"actions": 1, "death_saves_passed": 2, "death_saves_failed": 2}

    def list_declarations(self, fighter: PassesCombatant) -> list[str]:
        action_name = "act" if fighter.readied_ability is None else fighter.readied_ability.name
        trigger_text = fighter.ready_trigger_text
        return [f"{action_name} when {trigger_text}"] if trigger_text else []

    def initiative(self, fighter: PassesCombatant) -> int | None:
        return fighter.initiative

    def order(self) -> list[PassesCombatant]:
        return list(self.turn_order)

    def get_phase_name(self) -> str:
        return f"pass {self.pass_number}"
