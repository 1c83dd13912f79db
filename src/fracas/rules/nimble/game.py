"""The Nimble ruleset. House rules override the methods of `Nimble`."""

from __future__ import annotations

from typing import ClassVar, Final

from mypy_extensions import i64, mypyc_attr

from fracas.engine.ability import RESULT_CRITICAL, Ability
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.damage import TypedDamage
from fracas.engine.effect import BLIND, Effect
from fracas.engine.effects import break_concentration, remove_effects_by_name
from fracas.engine.fighter import Fighter
from fracas.engine.movement_rules import Footwork
from fracas.engine.reach import is_near_and_unobstructed
from fracas.engine.ruleset import Ruleset
from fracas.grid.paths import STEP_COST
from fracas.rules.nimble import (
    actions,
    attacks,
    checks,
    costs,
    damage,
    initiative,
    primary_die,
    turns,
    wounds,
)
from fracas.rules.nimble.attack_roll import PendingHit
from fracas.rules.nimble.combatant import HERO_ACTION_COUNT, NimbleAbility, NimbleCombatant
from fracas.rules.nimble.conditions import HAMPERED_FLAG, HIDING, MINOR_STATUSES
from fracas.rules.nimble.movement_rules import NimbleMovementRules
from fracas.rules.nimble.triggers import NO_EXERTION

CONCENTRATION_DC: Final = 10
DERIVED_CONDITIONS: Final = ("bloodied", "dying", "wounded", "hampered", "last stand")
# `target is "named rat"` tests for that word in the name on the target's sheet.
NAME_TEST_PREFIX: Final = "named "


@mypyc_attr(allow_interpreted_subclasses=True)
class Nimble(Ruleset[NimbleCombatant, NimbleAbility]):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "base_order": "table_order",
        "can_choose_first_hero": "first_is_open",
        "current_fighters": "current",
        "has_legendary_monsters": "has_legends",
        "is_legendary_turn_due": "legends_are_due",
        "joining_minions": "gang",
        "legendary_turn_count": "legend_turns",
        "opportunity_attacker": "opportunist",
        "round_order": "this_round",
        "turn_index": "place",
    }

    # Set by name from `NimbleOptions`.
    dying_heroes_hold_out: bool
    surprise: str
    legendary_teams: str
    minion_overkill: bool
    defend_against_areas: bool
    defend_against_psychic: bool

    def __init__(self) -> None:
        super().__init__()
        # The hit that Defend and Interpose apply to. It is set only while they are on offer.
        self.pending_hit: PendingHit | None = None

    def reset(self) -> None:
        self.heroes: tuple[NimbleCombatant, ...] = ()
        self.first_hero: NimbleCombatant | None = None
        self.can_choose_first_hero: bool = True
        self.base_order: tuple[NimbleCombatant, ...] = ()
        self.round_order: tuple[NimbleCombatant, ...] = ()
        self.turn_index: i64 = 0
        self.current_fighters: tuple[Fighter, ...] = ()
        self.has_legendary_monsters: bool = False
        self.is_legendary_turn_due: bool = False
        self.legendary_turn_count: i64 = 0
        # These two are set only for the duration of one attack.
        self.joining_minions: tuple[NimbleCombatant, ...] = ()
        self.opportunity_attacker: NimbleCombatant | None = None

    def footwork(self) -> Footwork[NimbleCombatant]:
        return NimbleMovementRules(self)

    # Turn order

    def begin(self) -> None:
        self.heroes = tuple([fighter for fighter in self.fighters if fighter.is_hero])
        self.has_legendary_monsters = any(fighter.legendary for fighter in self.fighters)
        for fighter in self.fighters:
            self.scale_hp_by_hero_count(fighter)
        for hero in self.heroes:
            initiative.roll_initiative(self, hero)
        self.base_order = initiative.build_turn_order(self)
        turns.advance_turn(self)

    def scale_hp_by_hero_count(self, fighter: NimbleCombatant) -> None:
        if fighter.hp_per_hero and self.heroes:
            fighter.max_hp *= len(self.heroes)
            self.fight.set_hp(fighter, fighter.hp * len(self.heroes))

    def actions_bought(self, natural: i64, total: i64) -> i64:
        return initiative.count_starting_actions(natural, total)

    def acting(self) -> tuple[Fighter, ...]:
        return self.current_fighters

    def is_turn_in_progress(self, fighter: NimbleCombatant) -> bool:
        return fighter.has_started_turn and (
            not fighter.is_hero or fighter in self.current_fighters
        )

    def claim_turn(self, fighter: NimbleCombatant) -> None:
        if turns.can_take_first_turn(self, fighter):
            turns.set_first_hero(self, fighter)
            self.can_choose_first_hero = False

    def end_turn(self, fighter: NimbleCombatant) -> None:
        turns.end_turn(self)
        turns.advance_turn(self)

    def advance_turn_if_done(self) -> None:
        if self.fight.over:
            for fighter in self.fighters:
                for status_name in MINOR_STATUSES:
                    remove_effects_by_name(self.fight, fighter, status_name)
        elif not turns.has_acting_fighter(self):
            turns.end_turn(self)
            turns.advance_turn(self)

    def arrive(self, fighter: NimbleCombatant) -> None:
        self.scale_hp_by_hero_count(fighter)
        turns.add_to_turn_order(self, fighter)

    def swap(self, first: NimbleCombatant, second: NimbleCombatant) -> str | None:
        return turns.swap_turns(self, first, second)

    # Actions

    def objection(self, user: NimbleCombatant, ability: NimbleAbility) -> str | None:
        return costs.find_use_violation(self, user, ability)

    def pay(
        self, user: NimbleCombatant, ability: NimbleAbility, targets: tuple[Fighter, ...]
    ) -> bool:
        is_paid = costs.pay_ability_cost(self, user, ability, targets)
        if is_paid and user.is_hidden and user.minion:
            attacks.reveal_minion_group(self, user, ability, targets)
        return is_paid

    def attack(
        self, attacker: NimbleCombatant, weapon: NimbleAbility, targets: tuple[Fighter, ...]
    ) -> None:
        if weapon.max_target_count > 1 or len(targets) != 1:
            attacks.resolve_multi_target_attack(self, attacker, weapon, targets)
        elif attacker.minion:
            attacks.resolve_minion_attack(self, attacker, weapon, self.fighters[targets[0].id])
        else:
            attacks.resolve_single_attack(self, attacker, weapon, self.fighters[targets[0].id])

    def combines_attacks(self, summon: NimbleCombatant) -> bool:
        return summon.minion

    def outcome(self, face: i64, sides: i64, misses_on: i64, can_crit: bool) -> i64:
        return primary_die.compute_primary_die_outcome(face, sides, misses_on, can_crit)

    def perform_action(
        self, user: NimbleCombatant, action: NimbleAbility, targets: tuple[Fighter, ...]
    ) -> None:
        if action.action_id == actions.DEFEND.action_id:
            damage.apply_defend(self, user)
        elif action.action_id == actions.INTERPOSE.action_id:
            damage.apply_interpose(self, user)
        else:
            actions.perform_action(self, user, action, targets)

    def list_grantable_actions(self, user: NimbleCombatant) -> tuple[Ability, ...]:
        return (
            actions.DEFEND,
            actions.INTERPOSE,
            actions.HIDE,
            actions.GRAPPLE,
            actions.ESCAPE,
            actions.ASSESS,
        )

    def handle_ability_used(self, user: NimbleCombatant, ability: NimbleAbility) -> None:
        counts_as_attack = is_counted_as_attack(ability)
        if counts_as_attack and self.is_turn_in_progress(user):
            user.turn_attack_count += 1
        if counts_as_attack and not ability.is_attack:
            remove_effects_by_name(self.fight, user, HIDING.name)

    def handle_use_at_zero_hp(self, user: NimbleCombatant, ability: NimbleAbility) -> None:
        is_exerted = (is_counted_as_attack(ability) or ability.is_spell) and user.is_dying()
        if is_exerted and sum_adjustments(self.fight, user, NO_EXERTION) <= 0:
            wounds.roll_exertion_save(self, user)

    # Rolls

    def net_edge(self, advantages: i64, disadvantages: i64) -> i64:
        return advantages - disadvantages

    def check(self, fighter: NimbleCombatant, stat: str, dc: i64) -> bool:
        return checks.roll_check(self, fighter, stat, dc)

    def saving_throw(
        self,
        fighter: NimbleCombatant,
        stat: str,
        dc: i64,
        source: Fighter | None,
        ability: Ability | None,
    ) -> bool:
        rush_count: i64 = 0
        if source is not None and ability is not None and not (ability.is_attack or ability.when):
            rush_count = attacks.compute_rush_penalty(self, self.fighters[source.id])
        return checks.roll_saving_throw(self, fighter, stat, dc, rush_count, source, ability)

    # Damage

    def deal_damage(
        self,
        user: NimbleCombatant,
        ability: NimbleAbility,
        target: NimbleCombatant,
        dice_total: i64,
        flat_total: i64,
        extra_damage: tuple[TypedDamage, ...],
        is_halved: bool,
    ) -> None:
        damage_dice = ability.damage
        if damage_dice is not None and not damage_dice.has_dice:
            # Ruling: armor treats flat damage as dice damage.
            dice_total += damage_dice.constant
            flat_total -= damage_dice.constant
        dice_total -= ability.manual_damage_modifier
        flat_total += ability.manual_damage_modifier
        is_critical = ability.manual_result == RESULT_CRITICAL
        hit = damage.create_pending_hit(user, ability, target, dice_total, flat_total, is_critical)
        hit.is_halved = is_halved
        damage.deal_damage(self, hit, extra_damage)

    def through_armor(self, dice: i64, flat: i64, armor: i64, halved: bool) -> i64:
        return damage.apply_armor(dice, flat, armor, halved)

    def resist(self, target: NimbleCombatant, amount: i64, damage_type: str) -> i64:
        return damage.scale_damage_by_type(target, amount, damage_type)

    def hp_lost(self, target: NimbleCombatant, damage: i64) -> i64:
        is_minion_killed = target.minion and damage > target.temp_hp
        return max(damage, target.hp + target.temp_hp) if is_minion_killed else damage

    def drop(self, fighter: NimbleCombatant, overflow: i64) -> None:
        wounds.handle_zero_hp(self, fighter)

    def handle_damage_at_zero_hp(
        self, fighter: NimbleCombatant, amount: i64, is_critical: bool
    ) -> None:
        wounds.apply_damage_at_zero_hp(self, fighter, amount, is_critical)

    def revive_fighter(self, fighter: NimbleCombatant) -> None:
        wounds.revive_fighter(self, fighter)

    # Effects

    def handle_effect_gained(self, owner: NimbleCombatant, effect: Effect) -> None:
        """Apply `effect.actions` to the action count at once if that count is already granted.

        An acting fighter only gains actions. Off turn, a hero already has its next turn's actions.
        """
        is_acting = self.is_turn_in_progress(owner)
        if effect.actions > 0 if is_acting else owner.is_hero:
            owner.actions = max(0, owner.actions + effect.actions)
            if owner.is_dying():
                wounds.limit_dying_actions(self, owner)

    def handle_damage_while_concentrating(
        self, fighter: NimbleCombatant, damage: i64, is_critical: bool
    ) -> None:
        if is_critical and not self.saving_throw(fighter, "str", CONCENTRATION_DC, None, None):
            break_concentration(self.fight, fighter)

    def handle_concentration_broken(self, fighter: NimbleCombatant) -> None:
        costs.clear_pending_ability(fighter)

    def end_hiding(self, fighter: NimbleCombatant) -> None:
        remove_effects_by_name(self.fight, fighter, HIDING.name)

    def handle_counter_set(self, fighter: NimbleCombatant, name: str) -> None:
        if name == "wounds" and fighter.is_hero:
            wounds.add_wounds(self, fighter, wound_count=0)

    def has_pending_ability(self, fighter: NimbleCombatant) -> bool:
        return fighter.pending_ability is not None

    def list_derived_conditions(self, fighter: NimbleCombatant) -> list[str]:
        return [name for name in DERIVED_CONDITIONS if self.has_derived_condition(fighter, name)]

    def has_derived_condition(self, fighter: NimbleCombatant, name: str) -> bool:
        if name == "bloodied":
            return fighter.is_bloodied() and not fighter.minion
        if name == "dying":
            return fighter.is_dying()
        if name == "wounded":
            return fighter.wounds > 0
        if name == "hampered":
            return fighter.flags & HAMPERED_FLAG != 0
        return name == "last stand" and fighter.is_in_last_stand

    def has_condition(self, fighter: NimbleCombatant, name: str) -> bool:
        if name == "distracted" and self.is_distracted(fighter):
            return True
        if name.startswith(NAME_TEST_PREFIX):
            words = fighter.creature_type.casefold().replace(",", " ").split()
            return f" {name[len(NAME_TEST_PREFIX) :]} " in f" {' '.join(words)} "
        if name == "bloodied":
            return fighter.is_bloodied()
        # Formulas test states often, so this builds no list.
        return self.has_derived_condition(fighter, name) or fighter.find_effect(name) is not None

    def is_distracted(self, fighter: NimbleCombatant) -> bool:
        """Return whether `fighter` is blind, taunted or, on a grid, next to an off-turn enemy."""
        if fighter.flags & BLIND or fighter.find_effect("taunted") is not None:
            return True
        return self.fight.uses_grid and any(
            enemy not in self.current_fighters
            and is_near_and_unobstructed(self.fight, enemy, fighter)
            for enemy in self.fight.list_enemies(fighter)
        )

    # Simulation results

    def get_measure_value(self, fighter: NimbleCombatant, measure_index: i64) -> i64:
        return fighter.wounds - fighter.starting_wounds

    # Display

    def budget(self, fighter: NimbleCombatant) -> dict[str, object]:
        budget: dict[str, object] = {"actions": fighter.actions}
        if fighter.is_hero:
            budget["wounds"] = fighter.wounds
            # No rule uses Hit Dice in a fight, so a full pool is shown only afterwards.
            if fighter.hit_die and (self.fight.over or fighter.hit_dice != fighter.max_hit_dice):
                budget["hit_dice"] = fighter.hit_dice
        else:
            budget["move"] = fighter.has_move
        if fighter.remaining_movement >= STEP_COST:
            budget["spaces"] = fighter.remaining_movement // STEP_COST
        if fighter.remaining_repeat_count:
            budget["attacks"] = fighter.remaining_repeat_count
        if fighter.pending_ability is not None:
            budget["actions_paid"] = fighter.paid_action_count
        if fighter.is_in_last_stand:
            budget["last_stand"] = fighter.last_stand_hp
        return budget

    def format_cost(self, user: NimbleCombatant, ability: NimbleAbility) -> str:
        if (
            costs.is_multiattack_repeat(user, ability)
            or costs.can_use_free_task(user, ability)
            or not ability.cost
        ):
            return "free"
        return "1 action" if ability.cost == 1 else f"{ability.cost} actions"

    def full_budget(self, fighter: NimbleCombatant) -> dict[str, int]:
        return {"actions": HERO_ACTION_COUNT} if fighter.is_hero else {}

    def order(self) -> list[NimbleCombatant]:
        return [
            fighter
            for leader in self.round_order
            for fighter in self.fighters
            if fighter is leader or (not fighter.is_hero and fighter.group == leader.group)
        ]


def is_counted_as_attack(ability: NimbleAbility) -> bool:
    """Marking or debuffing a creature with no roll and no damage is not an attack."""
    is_contested = ability.damage is not None or bool(ability.save or ability.action_id)
    is_offensive = ability.is_harmful and is_contested and not ability.when
    return (ability.is_attack and not ability.is_step) or is_offensive
