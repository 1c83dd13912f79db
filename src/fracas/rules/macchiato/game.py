"""The `Ruleset` of Macchiato Monsters. A house rule overrides its methods."""

from __future__ import annotations

from typing import ClassVar

from mypy_extensions import i64, mypyc_attr

from fracas.engine.ability import RESULT_CRITICAL, Ability
from fracas.engine.damage import TypedDamage, weigh_blow
from fracas.engine.effect import CHECK, SAVE
from fracas.engine.effects import set_status
from fracas.engine.fighter import STATUS_OUT, STATUS_UP, Fighter
from fracas.engine.ruleset import Ruleset
from fracas.engine.violations import find_target_violation, find_use_violation
from fracas.rules.macchiato import actions, checks, risk, turns
from fracas.rules.macchiato.combatant import (
    SUCCESS,
    UNROLLED,
    UNROLLED_POOL,
    MacchiatoAbility,
    MacchiatoCombatant,
)
from fracas.rules.macchiato.damage import apply_damage
from fracas.rules.macchiato.turns import CLEANUP_STEP, DECLARATION_STEP, HERO_STEP


@mypyc_attr(allow_interpreted_subclasses=True)
class Macchiato(Ruleset[MacchiatoCombatant, MacchiatoAbility]):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "current_fighter": "current",
        "has_trait_advantage": "trait_applies",
        "pending_fighters": "waiting",
        "round_step": "step",
    }

    # Options, set by name from the encounter file.
    criticals: bool
    failure_takes_every_attack: bool
    roll_for_each_attack: bool
    fallen_monsters_still_strike: bool
    idle_monsters_act: bool
    monster_armor: bool
    armor_stops_spells: bool
    heroes_gang_up_at_once: bool
    monsters_gang_up: bool
    powerful_blow: i64
    retreats_on: i64
    shared_morale: bool
    steps_down_on: i64
    spell_cost: i64
    death_at_zero: bool

    def reset(self) -> None:
        self.round_step: i64 = CLEANUP_STEP
        self.pending_fighters: tuple[Fighter, ...] = ()
        self.current_fighter: MacchiatoCombatant | None = None
        # Set for the duration of one command.
        self.has_trait_advantage: bool = False

    # Turn order

    def begin(self) -> None:
        for henchling in self.fighters:
            if henchling.serves:
                henchling.master = next(
                    fighter for fighter in self.fighters if fighter.name == henchling.serves
                )
        turns.start_round(self)
        turns.advance_turn(self)

    def arrive(self, fighter: MacchiatoCombatant) -> None:
        """A monster added during the declaration step may also declare."""
        if self.round_step == DECLARATION_STEP and not fighter.is_hero and fighter.summoner is None:
            self.pending_fighters = self.pending_fighters + fighter.alone
            turns.start_foe_turn(self, fighter)

    def can_queue_command(self, fighter: MacchiatoCombatant) -> bool:
        has_turn_left = fighter.is_hero and fighter.is_in_fight() and not fighter.has_acted
        return (
            self.round_step == HERO_STEP and has_turn_left and fighter is not self.current_fighter
        )

    def swap(self, first: MacchiatoCombatant, second: MacchiatoCombatant) -> str | None:
        return "there is no order to change, since the heroes act as they like"

    def acting(self) -> tuple[Fighter, ...]:
        current = self.current_fighter
        return self.pending_fighters if current is None else current.alone

    def claim_turn(self, fighter: MacchiatoCombatant) -> None:
        if fighter.is_hero and fighter.is_in_fight() and not self.fight.over:
            if self.round_step == DECLARATION_STEP and turns.have_all_foes_declared(self):
                turns.end_round_step(self)
            if self.round_step == HERO_STEP and not fighter.has_acted:
                turns.start_hero_turn(self, fighter)

    def end_turn(self, fighter: MacchiatoCombatant) -> None:
        if not fighter.is_hero:
            turns.end_round_step(self)
        elif not actions.try_pending_gang_attack(self, fighter):
            fighter.melee_target = None
            turns.end_hero_turn(self, fighter)

    def advance_turn_if_done(self) -> None:
        """Reopen the turn order, so that a hero's free actions do not block the other heroes."""
        self.current_fighter = None
        if self.fight.over:
            self.roll_ammunition_dice()
        elif self.round_step == HERO_STEP:
            self.pending_fighters = turns.list_pending_heroes(self)
        if not self.fight.over and not any(
            fighter.is_in_fight() for fighter in self.pending_fighters
        ):
            turns.advance_turn(self)

    def roll_ammunition_dice(self) -> None:
        for hero in self.fighters:
            for weapon_name in hero.fired_weapon_names:
                risk.roll_risk_die(self, hero, weapon_name + risk.AMMO_SUFFIX)
                if self.fight.watched:
                    self.fight.log.tell(
                        f"{hero.name} counts the ammunition for {weapon_name}", hero
                    )
            hero.fired_weapon_names = ()

    # Actions

    def objection(self, user: MacchiatoCombatant, ability: MacchiatoAbility) -> str | None:
        return actions.find_use_violation(self, user, ability)

    def find_target_violation(
        self, user: MacchiatoCombatant, ability: MacchiatoAbility, target: MacchiatoCombatant
    ) -> str | None:
        if target.has_fled:
            return "the target has fled"
        is_wrong_target = user.has_pending_gang_attack() and target is not user.melee_target
        return actions.COMMITTED_VIOLATION if is_wrong_target and ability.cost else None

    def pay(
        self, user: MacchiatoCombatant, ability: MacchiatoAbility, targets: tuple[Fighter, ...]
    ) -> bool:
        return actions.pay_and_resolve_ability(self, user, ability, targets)

    def assign_joint_attackers(
        self, user: MacchiatoCombatant, ability: MacchiatoAbility, target: MacchiatoCombatant
    ) -> tuple[Fighter, ...]:
        allies: tuple[Fighter, ...] = ()
        if user.is_hero and ability.is_melee_weapon_attack() and self.heroes_gang_up_at_once:
            for fighter in self.pending_fighters:
                ally = self.fighters[fighter.id]
                is_available = ally is not user and ally.melee_target is not target
                if is_available and ally.side == user.side and self.can_gang_up(ally, target):
                    ally.melee_target = target
                    allies = allies + ally.alone
        return allies

    def can_gang_up(self, ally: MacchiatoCombatant, target: MacchiatoCombatant) -> bool:
        weapons = ally.list_weapons()
        weapon = weapons[0] if weapons else None
        return (
            isinstance(weapon, MacchiatoAbility)
            and weapon.is_melee_weapon_attack()
            and find_use_violation(self.fight, ally, weapon) is None
            and find_target_violation(self.fight, ally, weapon, target) is None
        )

    def attack(
        self, attacker: MacchiatoCombatant, weapon: MacchiatoAbility, targets: tuple[Fighter, ...]
    ) -> None:
        actions.resolve_attack(self, attacker, weapon, targets)

    def resolve_manual_attack(
        self, attacker: MacchiatoCombatant, weapon: MacchiatoAbility, targets: tuple[Fighter, ...]
    ) -> None:
        """A monster's manual result gives only the damage: the hero's roll decides the hit."""
        if not attacker.is_hero:
            self.attack(attacker, weapon, targets)
            return
        attacker.pending_outcome = UNROLLED
        if weapon.is_melee_weapon_attack() and targets:
            attacker.melee_target = self.fighters[targets[0].id]
        super().resolve_manual_attack(attacker, weapon, targets)

    def perform_action(
        self, user: MacchiatoCombatant, action: MacchiatoAbility, targets: tuple[Fighter, ...]
    ) -> None:
        actions.resolve_built_in_action(self, user, action, targets)

    def handle_ability_used(self, user: MacchiatoCombatant, ability: MacchiatoAbility) -> None:
        actions.trigger_morale_if_flashy(self, user, ability)

    # Rolls

    def outcome(self, face: i64, stat: i64) -> i64:
        return checks.compute_check_outcome(face, stat, self.criticals)

    def check(self, fighter: MacchiatoCombatant, stat: str, dc: i64) -> bool:
        return checks.roll_check(self, fighter, stat, CHECK) >= SUCCESS

    def saving_throw(
        self,
        fighter: MacchiatoCombatant,
        stat: str,
        dc: i64,
        source: Fighter | None,
        ability: Ability | None,
    ) -> bool:
        """A monster gets no save against a hero, whose roll has already decided the outcome."""
        if not fighter.is_hero and source is not None and source.is_hero:
            return False
        return checks.roll_check(self, fighter, stat, SAVE, source, 0, 0, ability) >= SUCCESS

    # Damage

    def deal_damage(
        self,
        user: MacchiatoCombatant,
        ability: MacchiatoAbility,
        target: MacchiatoCombatant,
        dice_total: i64,
        flat_total: i64,
        extra_damage: tuple[TypedDamage, ...],
        is_halved: bool,
    ) -> None:
        amount = dice_total + flat_total
        amount = weigh_blow(
            self.fight, target, amount, ability.damage_type, extra_damage, is_halved
        )
        is_critical = ability.manual_result == RESULT_CRITICAL
        apply_damage(self, user, ability, target, amount, is_critical)

    def is_powerful_blow(self, target: MacchiatoCombatant, damage: i64, critical: bool) -> bool:
        meets_threshold = (
            target.has_tracked_hp() and damage * 100 >= target.max_hp * self.powerful_blow
        )
        return critical or meets_threshold

    def drop(self, fighter: MacchiatoCombatant, overflow: i64) -> None:
        if self.death_at_zero:
            self.kill_fighter(fighter)
            return
        if self.fight.watched:
            self.fight.log.tell(f"{fighter.name} is down", fighter)
        set_status(self.fight, fighter, STATUS_OUT)

    def revive_fighter(self, fighter: MacchiatoCombatant) -> None:
        set_status(self.fight, fighter, STATUS_OUT if fighter.has_fled else STATUS_UP)

    def list_derived_conditions(self, fighter: MacchiatoCombatant) -> list[str]:
        is_active_by_name = {
            "down": fighter.status == STATUS_OUT and not fighter.has_fled,
            "fled": fighter.has_fled,
            "retreating": fighter.is_retreating,
            "doubling down": fighter.is_doubling_down,
            "in formation": fighter.formation != "" and fighter.is_in_fight(),
        }
        return [name for name, is_active in is_active_by_name.items() if is_active]

    # Simulation results

    def get_measure_value(self, fighter: MacchiatoCombatant, measure_index: i64) -> i64:
        return 1 if fighter.has_fled else 0

    def get_ending_index(self) -> i64:
        for fighter in self.fighters:
            if fighter.has_fled and fighter.side != self.fight.winner:
                return 0
        return -1

    # Display

    def budget(self, fighter: MacchiatoCombatant) -> dict[str, object]:
        budget: dict[str, object] = {"declarations": fighter.remaining_declaration_count}
        if fighter.is_hero:
            budget = {"action": not fighter.has_acted and fighter.is_in_fight()}
        for name in fighter.risk_dice:
            sides = risk.get_die_size(fighter, name)
            budget[name] = f"Δ{sides}" if sides else "gone"
        if fighter.armor_pool != UNROLLED_POOL:
            budget["armor_pool"] = fighter.armor_pool
        if fighter.reagent_pool > 0:
            budget["reagent_pool"] = fighter.reagent_pool
        budget["shield"] = fighter.has_shield
        return budget

    def format_cost(self, user: MacchiatoCombatant, ability: MacchiatoAbility) -> str:
        cost_text = "free" if not ability.cost else "the turn" if user.is_hero else "a declaration"
        hp = actions.get_hp_cost(self, ability) if user.is_hero else i64(0)
        return f"{cost_text}, {hp} HP" if hp else cost_text

    def list_declarations(self, fighter: MacchiatoCombatant) -> list[str]:
        declarations = zip(fighter.declared_abilities, fighter.declared_targets, strict=True)
        descriptions = [
            f"{ability.name} on {target.name}"
            for ability, target in declarations
            if not target.is_secret()
        ]
        melee_target = fighter.melee_target
        if (
            melee_target is not None
            and fighter.has_pending_gang_attack()
            and not melee_target.is_secret()
        ):
            descriptions.append(f"ganging up on {melee_target.name}")
        return [*descriptions, fighter.intent] if fighter.intent else descriptions

    def get_phase_name(self) -> str:
        if self.round_step == HERO_STEP:
            return turns.HERO_PHASE
        return (
            turns.DECLARATION_PHASE if self.round_step == DECLARATION_STEP else turns.CLEANUP_PHASE
        )
