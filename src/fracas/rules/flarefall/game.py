"""The Flare Fall ruleset. House rules override the methods of `FlareFall`."""

from __future__ import annotations

from typing import ClassVar

from mypy_extensions import i64, mypyc_attr

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability
from fracas.engine.damage import TypedDamage, get_type_defenses
from fracas.engine.effect import SAVE, Effect
from fracas.engine.fighter import Fighter
from fracas.engine.movement_rules import Footwork
from fracas.engine.rolls import reroll_with_advantage
from fracas.engine.ruleset import Ruleset
from fracas.rules.flarefall import actions, attacks, checks, costs, turns, wounds
from fracas.rules.flarefall.combatant import MAX_BONUS_AP, FlareFallAbility, FlareFallCombatant
from fracas.rules.flarefall.conditions import NO_AP_FLAG
from fracas.rules.flarefall.movement_rules import FlareFallMovementRules


@mypyc_attr(allow_interpreted_subclasses=True)
class FlareFall(Ruleset[FlareFallCombatant, FlareFallAbility]):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "announced_ability_name": "announced",
        "announcement_turn_count": "announced_on_turn",
        "current_fighter": "current",
        "tied_fighters": "tied",
    }

    # Set by name from `FlareFallOptions`.
    downed_heroes_hold_out: bool
    damage_adds_up_all_round: bool
    surprise_costs_the_turn: bool
    usual_cost: i64
    costs: dict[str, int]

    def reset(self) -> None:
        self.current_fighter: FlareFallCombatant | None = None
        self.tied_fighters: tuple[Fighter, ...] = ()
        self.announcer: FlareFallCombatant | None = None
        self.announced_ability_name: str = ""
        self.announcement_turn_count: i64 = 0

    def footwork(self) -> Footwork[FlareFallCombatant]:
        return FlareFallMovementRules(self)

    # Turn order

    def begin(self) -> None:
        for fighter in self.fighters:
            self.arrive(fighter)
        turns.advance_turn(self)

    def arrive(self, fighter: FlareFallCombatant) -> None:
        if fighter.is_hero:
            self.fight.request_stat_if_missing(fighter, "speed")
            fighter.ap = self.max_ap(fighter)

    def swap(self, first: FlareFallCombatant, second: FlareFallCombatant) -> str | None:
        return turns.swap_turns(self, first, second)

    def get_sole_actor(self) -> FlareFallCombatant | None:
        return self.current_fighter

    def acting(self) -> tuple[Fighter, ...]:
        current_fighter = self.current_fighter
        return self.tied_fighters if current_fighter is None else current_fighter.alone

    def claim_turn(self, fighter: FlareFallCombatant) -> None:
        if self.current_fighter is None and fighter in self.tied_fighters:
            turns.start_turn(self, fighter)

    def end_turn(self, fighter: FlareFallCombatant) -> None:
        turns.end_turn(self, fighter)
        turns.advance_turn(self)

    def advance_turn_if_done(self) -> None:
        current_fighter = self.current_fighter
        if current_fighter is None:
            turns.advance_turn(self)
        elif not current_fighter.is_in_fight() and not self.fight.over:
            self.end_turn(current_fighter)

    # Actions

    def max_ap(self, hero: FlareFallCombatant) -> i64:
        return costs.compute_max_ap(hero)

    def objection(self, user: FlareFallCombatant, ability: FlareFallAbility) -> str | None:
        return costs.find_use_violation(self, user, ability)

    def pay(
        self, user: FlareFallCombatant, ability: FlareFallAbility, targets: tuple[Fighter, ...]
    ) -> bool:
        return costs.pay_ability_cost(self, user, ability)

    def prepare_ability(self, user: FlareFallCombatant, ability: FlareFallAbility) -> str:
        if not ability.hands or not user.can_change_loadout or ability.name in user.holding:
            return ""
        if ability.name in user.thrown_weapons:
            return ""
        costs.set_loadout(self, user, (ability.name,))
        return f'hold "{ability.name}"'

    def attack(
        self, attacker: FlareFallCombatant, weapon: FlareFallAbility, targets: tuple[Fighter, ...]
    ) -> None:
        attacks.resolve_attack(self, attacker, weapon, targets)

    def resolve_manual_attack(
        self, attacker: FlareFallCombatant, weapon: FlareFallAbility, targets: tuple[Fighter, ...]
    ) -> None:
        if weapon.is_retrievable:
            attacks.drop_and_unequip_thrown_weapon(self, attacker, weapon, targets)
        super().resolve_manual_attack(attacker, weapon, targets)

    def perform_action(
        self, user: FlareFallCombatant, action: FlareFallAbility, targets: tuple[Fighter, ...]
    ) -> None:
        actions.perform_action(self, user, action, targets)

    # Rolls

    def net_edge(self, advantages: i64, disadvantages: i64) -> i64:
        return max(-2, min(2, advantages - disadvantages))

    def check(self, fighter: FlareFallCombatant, stat: str, dc: i64) -> bool:
        return checks.roll_check(self, fighter, stat, dc)

    def saving_throw(
        self,
        fighter: FlareFallCombatant,
        stat: str,
        dc: i64,
        source: Fighter | None,
        ability: Ability | None,
    ) -> bool:
        return checks.roll_check(self, fighter, stat, dc, SAVE, 0, source, ability)

    # Damage

    def reroll_damage_dice(
        self,
        user: FlareFallCombatant,
        ability: FlareFallAbility,
        target: FlareFallCombatant,
        dice_total: i64,
    ) -> i64:
        damage = ability.damage
        assert damage is not None
        net_advantage = attacks.compute_damage_type_advantage(self, target, ability.damage_type)
        kept_total = reroll_with_advantage(
            self.fight, user, "damage", damage, dice_total + damage.constant, net_advantage
        )
        return kept_total - damage.constant

    def deal_damage(
        self,
        user: FlareFallCombatant,
        ability: FlareFallAbility,
        target: FlareFallCombatant,
        dice_total: i64,
        flat_total: i64,
        extra_damage: tuple[TypedDamage, ...],
        is_halved: bool,
    ) -> None:
        amount = dice_total + flat_total
        attacks.deal_damage(self, user, ability, target, amount, extra_damage, is_halved)

    def roll_periodic_damage(
        self, owner: FlareFallCombatant, effect: Effect, dice: DiceExpression
    ) -> i64:
        net_advantage = attacks.compute_damage_type_advantage(self, owner, effect.damage_type)
        first_total = self.fight.roll(owner, effect.name, dice)
        return reroll_with_advantage(
            self.fight, owner, effect.name, dice, first_total, net_advantage
        )

    def resist(self, target: FlareFallCombatant, amount: i64, damage_type: str) -> i64:
        """Apply only immunity: resistance and vulnerability have already modified the roll."""
        is_immune, _, _ = get_type_defenses(target, damage_type)
        return i64(0) if is_immune else amount

    def hp_lost(self, target: FlareFallCombatant, damage: i64) -> i64:
        return wounds.convert_damage_to_hp_loss(self, target, damage)

    def drop(self, fighter: FlareFallCombatant, overflow: i64) -> None:
        wounds.handle_zero_hp(self, fighter, overflow)

    def handle_damage_at_zero_hp(
        self, fighter: FlareFallCombatant, amount: i64, is_critical: bool
    ) -> None:
        wounds.add_wounds(self, fighter, amount)

    # Effects

    def handle_effect_gained(self, owner: FlareFallCombatant, effect: Effect) -> None:
        if not owner.is_hero:
            if owner is self.current_fighter:
                owner.actions = max(0, owner.actions + effect.actions)
        elif effect.actions > 0:
            costs.add_bonus_ap(owner, effect.actions)

    def handle_effects_changed(self, owner: FlareFallCombatant) -> None:
        if owner.is_hero:
            owner.ap = min(owner.ap, self.max_ap(owner))
            if owner.flags & NO_AP_FLAG:
                owner.bonus_ap = 0

    def handle_counter_set(self, fighter: FlareFallCombatant, name: str) -> None:
        if name == "ap":
            fighter.bonus_ap = max(0, fighter.ap - self.max_ap(fighter))
            fighter.ap -= fighter.bonus_ap

    def list_derived_conditions(self, fighter: FlareFallCombatant) -> list[str]:
        is_active_by_state = {
            "downed": fighter.is_downed(),
            "wounded": fighter.wounds > 0,
            "surprised": fighter.surprised and fighter.turn_count == 0,
        }
        return [name for name, is_active in is_active_by_state.items() if is_active]

    # Simulation results

    def get_measure_value(self, fighter: FlareFallCombatant, measure_index: i64) -> i64:
        return fighter.wounds - fighter.starting_wounds

    # Display

    def budget(self, fighter: FlareFallCombatant) -> dict[str, object]:
        budget: dict[str, object] = {"actions": fighter.actions}
        if fighter.is_hero:
            budget = {"ap": fighter.ap + fighter.bonus_ap, "bonus_ap": fighter.bonus_ap}
            budget["wounds"] = fighter.wounds
            budget["warnings"] = fighter.warning_count
        budget["holding"] = list(fighter.holding)
        is_current_period = fighter.damage_period == wounds.get_damage_period(self)
        budget["damage_counted"] = fighter.accumulated_damage if is_current_period else i64(0)
        return budget

    def format_cost(self, user: FlareFallCombatant, ability: FlareFallAbility) -> str:
        cost = costs.get_ap_cost(self, ability)
        return "free" if not cost else f"{cost} AP" if user.is_hero else "an action"

    def full_budget(self, fighter: FlareFallCombatant) -> dict[str, int]:
        if not fighter.is_hero:
            return {"actions": fighter.actions_per_turn}
        return {"ap": self.max_ap(fighter) + MAX_BONUS_AP, "bonus_ap": MAX_BONUS_AP}

    def list_declarations(self, fighter: FlareFallCombatant) -> list[str]:
        if self.announcer is not fighter:
            return []
        return [f"{self.announced_ability_name}, on its next turn"]

    def initiative(self, fighter: FlareFallCombatant) -> int | None:
        return fighter.compute_initiative()

    def order(self) -> list[FlareFallCombatant]:
        return sorted(self.fighters, key=lambda fighter: -turns.compute_turn_rank(fighter))
