"""`Ruleset`: the interface between the engine and a game."""

from __future__ import annotations

from typing import Generic, TypeVar

from mypy_extensions import i64, mypyc_attr

from fracas.dice.expression import DiceExpression
from fracas.engine import triggers, turns, using
from fracas.engine.ability import DIED, RESULT_CRITICAL, Ability
from fracas.engine.damage import TypedDamage, get_type_defenses, hurt, weigh_blow
from fracas.engine.effect import Effect
from fracas.engine.effects import set_status
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, STATUS_UP, Fighter
from fracas.engine.movement_rules import Footwork
from fracas.engine.trigger_event import TriggerEvent

FighterT = TypeVar("FighterT", bound=Fighter)
AbilityT = TypeVar("AbilityT", bound=Ability)


@mypyc_attr(allow_interpreted_subclasses=True)
class Ruleset(Generic[FighterT, AbilityT]):
    """One game's rules for one fight. The attributes that `reset` assigns are the saved state.

    A game stores its turn position in that state, never in a loop variable, so that play can resume
    from any save.
    """

    fight: Fight

    def __init__(self) -> None:
        # The same objects as `fight.fighters`, typed as the game's subclass.
        self.fighters: list[FighterT] = []

    def reset(self) -> None:
        """Assign the initial value of each state attribute. Called before each fight or restore."""

    def footwork(self) -> Footwork[FighterT]:
        """Create the game's movement rules. By default a map only displays positions."""
        return Footwork()

    # Turn order

    def handle_before_begin(self) -> None:
        """Initialize what triggers need, if there are any: `fight start` precedes `begin`."""

    def begin(self) -> None:
        """Start the fight and run it to the first decision."""
        raise NotImplementedError

    def acting(self) -> tuple[Fighter, ...]:
        """Return the active fighters: those whose turn it is, or who may claim the next turn."""
        raise NotImplementedError

    def get_sole_actor(self) -> FighterT | None:
        """Return the fighter whose exclusive turn has begun, or None. A fast path for bots."""
        return None

    def claim_turn(self, fighter: FighterT) -> None:
        """Called before `fighter` acts voluntarily. In an open turn order, assign it the turn."""

    def end_turn(self, fighter: FighterT) -> None:
        """End the turn of `fighter` and run to the next decision."""
        raise NotImplementedError

    def advance_turn_if_done(self) -> None:
        """Called after every command. End the turn if the active fighters have no decision left."""
        active_fighters = self.acting()
        if not active_fighters or self.fight.over:
            return
        if not any(fighter.is_in_fight() for fighter in active_fighters):
            self.end_turn(self.fighters[active_fighters[0].id])

    def arrive(self, fighter: FighterT) -> None:
        """Called when `fighter` joins a fight in progress. Add it to the turn order here."""

    def can_queue_command(self, fighter: FighterT) -> bool:
        """Return whether a command of `fighter` may be queued while another's question is open."""
        return False

    def swap(self, first: FighterT, second: FighterT) -> str | None:
        """Swap the turns of two fighters that have not acted this round.

        Return None on success, or a message for the rule that prevents it.
        """
        return "this game's order cannot be changed; try 'skip' or 'jump'"

    # Actions

    def objection(self, user: FighterT, ability: AbilityT) -> str | None:
        """Return the rule violation that prevents `user` from using `ability` now, or None.

        The result is a message such as "it is not its turn". Check only the game's turn order and
        budgets: the engine checks usage limits and targets.
        """
        raise NotImplementedError

    def find_target_violation(
        self, user: FighterT, ability: AbilityT, target: FighterT
    ) -> str | None:
        """Return a message for the game's rule against using `ability` on `target`, or None."""
        return None

    def filter_area_targets(
        self, user: FighterT, ability: AbilityT, targets: tuple[Fighter, ...]
    ) -> tuple[Fighter, ...]:
        """Return those of `targets`, which are in an area on the map, that `ability` affects."""
        return targets

    def find_effect_target_violation(
        self, user: FighterT, ability: AbilityT, target: FighterT
    ) -> str | None:
        """As `find_target_violation`, for the rules that need an effect. Most fights skip it."""
        return None

    def pay(self, user: FighterT, ability: AbilityT, targets: tuple[Fighter, ...]) -> bool:
        """Deduct the cost of `ability` from the budgets of `user`, never below zero.

        Return True to resolve `ability` now, or False if the game defers it.
        """
        raise NotImplementedError

    def attack(self, attacker: FighterT, weapon: AbilityT, targets: tuple[Fighter, ...]) -> None:
        """Roll a paid attack. Call `after_hit` or `after_miss` for each of `targets`."""
        raise NotImplementedError

    def resolve_manual_attack(
        self, attacker: FighterT, weapon: AbilityT, targets: tuple[Fighter, ...]
    ) -> None:
        """Resolve a paid attack whose outcome is given by `weapon.manual_result`."""
        for target in targets:
            using.resolve_manual_attack(self.fight, attacker, weapon, target)
        self.end_hiding(attacker)

    def perform_action(
        self, user: FighterT, action: AbilityT, targets: tuple[Fighter, ...]
    ) -> None:
        """Execute the paid built-in `action`."""
        raise NotImplementedError

    def prepare_ability(self, user: FighterT, ability: AbilityT) -> str:
        """Make any free choice that a bot needs to use `ability`. Return it as a command, or ""."""
        return ""

    def assign_joint_attackers(
        self, user: FighterT, ability: AbilityT, target: FighterT
    ) -> tuple[Fighter, ...]:
        """Before a bot attacks, enlist and return the allies that a player names `alongside`."""
        return ()

    def combines_attacks(self, summon: FighterT) -> bool:
        """Return whether `attack` resolves all of `fight.joint_attackers` when `summon` leads."""
        return False

    def apply_riders(self, user: FighterT, ability: AbilityT, target: FighterT) -> None:
        """Apply game-specific riders to `target`, other than healing, conditions and effects."""

    def handle_ability_used(self, user: FighterT, ability: AbilityT) -> None:
        """Called after `ability` has resolved."""

    def handle_use_at_zero_hp(self, user: FighterT, ability: AbilityT) -> None:
        """Called after `handle_ability_used` if `user` had 0 HP before it paid for `ability`."""

    def list_grantable_actions(self, user: FighterT) -> tuple[Ability, ...]:
        """Return the built-in actions that an ability's `grants` can give `user`."""
        return ()

    def dispatch_event(self, event: TriggerEvent, kind: i64, subject: Fighter) -> None:
        triggers.dispatch_event(self.fight, event, kind, subject)

    # Rolls

    def net_edge(self, advantages: i64, disadvantages: i64) -> i64:
        """Return the net advantage for the counts from `edges`; negative for disadvantage.

        By default any mix of the two cancels, and the result is -1, 0 or 1.
        """
        return min(advantages, 1) - min(disadvantages, 1)

    def check(self, fighter: FighterT, stat: str, dc: i64) -> bool:
        """Roll a check, log it and return whether it succeeded. If `dc` is 0, the GM judges it."""
        raise NotImplementedError

    def saving_throw(
        self, fighter: FighterT, stat: str, dc: i64, source: Fighter | None, ability: Ability | None
    ) -> bool:
        """Roll a save against `ability` of `source`, log it and return whether it succeeded.

        Both are None for a save that ends an effect. By default a save is a `check`.
        """
        return self.check(fighter, stat, dc)

    # Damage

    def reroll_damage_dice(
        self, user: FighterT, ability: AbilityT, target: FighterT, dice_total: i64
    ) -> i64:
        """Return the dice total that `target` takes from an ability that makes no attack roll.

        `dice_total` is the roll of `ability.damage`, without its constant or effects' additions.
        """
        return dice_total

    def deal_damage(
        self,
        user: FighterT,
        ability: AbilityT,
        target: FighterT,
        dice_total: i64,
        flat_total: i64,
        extra_damage: tuple[TypedDamage, ...],
        is_halved: bool,
    ) -> None:
        """Deal the rolled damage of an ability that makes no attack roll."""
        fight, amount = self.fight, dice_total + flat_total
        total = weigh_blow(fight, target, amount, ability.damage_type, extra_damage, is_halved)
        hurt(fight, user, target, total, is_critical=ability.manual_result == RESULT_CRITICAL)

    def resist(self, target: FighterT, amount: i64, damage_type: str) -> i64:
        """Return `amount` after the immunity, resistance or vulnerability of `target`.

        By default resistance halves it, rounding down, and then vulnerability doubles it.
        """
        is_immune, is_resistant, is_vulnerable = get_type_defenses(target, damage_type)
        if is_immune:
            return 0
        if is_resistant:
            amount //= 2
        return amount * 2 if is_vulnerable else amount

    def hp_lost(self, target: FighterT, damage: i64) -> i64:
        """Convert `damage`, after all defenses, to the HP that `target` loses."""
        return damage

    def drop(self, fighter: FighterT, overflow: i64) -> None:
        """Called when `fighter` reaches 0 HP, with `overflow` damage left. By default it dies."""
        self.kill_fighter(fighter)

    def handle_damage_at_zero_hp(self, fighter: FighterT, amount: i64, is_critical: bool) -> None:
        """Called when `fighter`, already at 0 HP, takes `amount` damage."""

    def kill_fighter(self, fighter: FighterT) -> None:
        self.fight.set_hp(fighter, 0)
        self.fight.record_fighter_downed(fighter)
        if self.fight.watched:
            self.fight.log.tell(f"{fighter.name} dies", fighter)
        set_status(self.fight, fighter, STATUS_DEAD)
        self.fight.fire(DIED, fighter, other=None)

    def can_pay_granted_use(self, user: FighterT, ability: AbilityT) -> bool:
        """Return whether `user` has what `pay_granted_use` spends."""
        return True

    def pay_granted_use(self, user: FighterT, ability: AbilityT) -> None:
        """Spend the game's resources, other than actions, on a use that `grants` gives."""

    def revive_fighter(self, fighter: FighterT) -> None:
        """Called when `fighter` is healed from 0 HP."""
        set_status(self.fight, fighter, STATUS_UP)

    # Effects

    def landing_round(self, owner: FighterT, effect: Effect) -> i64:
        """Return the first round of the duration of `effect`, if it is applied to `owner` now."""
        return self.fight.round

    def handle_effect_gained(self, owner: FighterT, effect: Effect) -> None:
        """Called after `owner` gains `effect`, unless that only renews one of the same name."""

    def handle_effects_changed(self, owner: FighterT) -> None:
        """Called after an effect is applied to `owner` or removed from it."""

    def apply_periodic_effects(self, fighter: FighterT) -> None:
        """Apply per-round damage and healing, at the start of a fighter's first turn in a round."""
        turns.apply_periodic_effects(self.fight, fighter)

    def roll_periodic_damage(self, owner: FighterT, effect: Effect, dice: DiceExpression) -> i64:
        return self.fight.roll(owner, effect.name, dice)

    def handle_damage_while_concentrating(
        self, fighter: FighterT, damage: i64, is_critical: bool
    ) -> None:
        """Called after `fighter` takes `damage` while it concentrates."""

    def handle_concentration_broken(self, fighter: FighterT) -> None:
        """Called when the concentration of `fighter` ends, before its effects are removed."""

    def end_hiding(self, fighter: FighterT) -> None:
        """End any game-specific hiding of `fighter`, for example when the GM reveals it."""

    def handle_counter_set(self, fighter: FighterT, name: str) -> None:
        """Called after the GM sets `name`, one of the game's editable counters, on `fighter`."""

    def has_pending_ability(self, fighter: FighterT) -> bool:
        """Return whether `fighter` is in a multi-turn activity that a reaction could interrupt."""
        return False

    def list_derived_conditions(self, fighter: FighterT) -> list[str]:
        """Return the conditions that follow from the attributes of `fighter`, not from effects."""
        return []

    def has_condition(self, fighter: FighterT, name: str) -> bool:
        if name == "bloodied":
            return fighter.is_bloodied()
        has_effect = fighter.find_effect(name) is not None
        return has_effect or name in self.list_derived_conditions(fighter)

    # Simulation metrics

    def get_measure_value(self, fighter: FighterT, measure_index: i64) -> i64:
        """Return the value of `Game.measures[measure_index]` for `fighter` after a fight."""
        return 0

    def get_ending_index(self) -> i64:
        """Return the index in `Game.endings` of the way the fight was won, or -1."""
        return -1

    # Display

    def budget(self, fighter: FighterT) -> dict[str, object]:
        """Return the remaining resources of `fighter`, such as actions and movement, by name."""
        return {}

    def format_cost(self, user: FighterT, ability: AbilityT) -> str:
        """Return the cost of `ability` in the game's budgets, as display text."""
        return "free" if ability.when else "an action"

    def full_budget(self, fighter: FighterT) -> dict[str, int]:
        """Return the maximum of each number in `budget`, before effects."""
        return {}

    def list_declarations(self, fighter: FighterT) -> list[str]:
        """Return the intentions that `fighter` has publicly declared."""
        return []

    def initiative(self, fighter: FighterT) -> int | None:
        """Return the initiative score of `fighter`, or None if the game has none."""
        return None

    def order(self) -> list[FighterT]:
        """Return the fighters in turn order, for display."""
        return self.fighters

    def get_phase_name(self) -> str:
        """Return the name of the current phase of the round, or "" if the game has no phases."""
        return ""
