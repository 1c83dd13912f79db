"""A hero's turn: one roll resolves both the hero's action and the attacks declared on the hero."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine import using, violations
from fracas.engine.effect import CHECK, MELEE, RANGED
from fracas.engine.fighter import Fighter
from fracas.engine.limits import consume_ability_use
from fracas.engine.rolls import log_advantage
from fracas.engine.use_logging import format_targets
from fracas.engine.using import after_miss, resolve_ability
from fracas.rules.macchiato import checks, threats, turns
from fracas.rules.macchiato.checks import STATS
from fracas.rules.macchiato.combatant import (
    CRITICAL,
    DEFERRED,
    FAILURE,
    FUMBLE,
    SUCCESS,
    UNROLLED,
    UNROLLED_POOL,
    UNSPECIFIED_HP_COST,
    MacchiatoAbility,
    MacchiatoCombatant,
)
from fracas.rules.macchiato.conditions import FLEE_CHECK, RESTRAINED_FLAG
from fracas.rules.macchiato.damage import resolve_weapon_hit
from fracas.rules.macchiato.morale import remove_fleeing_fighter, roll_morale
from fracas.rules.macchiato.risk import AMMO_SUFFIX, REAGENT_DIE, get_die_size, roll_risk_die

if TYPE_CHECKING:
    from fracas.rules.macchiato.game import Macchiato

# Indexed by the engine's outcome code of a manually rolled attack.
OUTCOMES_BY_MANUAL_RESULT: Final = (UNROLLED, FAILURE, FUMBLE, SUCCESS, CRITICAL)
COMMITTED_VIOLATION: Final = "one who is named in a gang must attack its target in melee"


def create_action_ability(action_id: str, stat: str) -> MacchiatoAbility:
    ability = MacchiatoAbility()
    ability.configure_as_action(action_id, cost=1)
    ability.key += "/" + stat
    ability.stat = stat
    return ability


FLEE: Final = create_action_ability("flee", "dex")
INTIMIDATE: Final = create_action_ability("intimidate", "cha")
IMPROVISED_ACTIONS: Final = {stat: create_action_ability("act", stat) for stat in STATS}
# The source of damage from the GM's `hit` verb, to which shield and armor apply.
HAZARD: Final = create_action_ability("hazard", stat="")
ACTIONS: Final = (FLEE, INTIMIDATE, *IMPROVISED_ACTIONS.values())


def get_hp_cost(game: Macchiato, ability: MacchiatoAbility) -> i64:
    if ability.hp_cost != UNSPECIFIED_HP_COST:
        return ability.hp_cost
    return game.spell_cost if ability.is_spell else i64(0)


def find_use_violation(
    game: Macchiato, user: MacchiatoCombatant, ability: MacchiatoAbility
) -> str | None:
    if ability.is_spell and user.flags & RESTRAINED_FLAG:
        return "nobody can cast while restrained"
    if user.resized_dice and (violation := find_exhausted_die_violation(user, ability)) is not None:
        return violation
    if ability.uses_reagent and user.reagent_pool != UNROLLED_POOL:
        return "a reagent is rolled only at the first casting of a fight"
    if user.is_hero and user.has_tracked_hp():
        # An unrolled reagent die contributes at least 1.
        pool: i64 = i64(1) if ability.uses_reagent else max(0, user.reagent_pool)
        if get_hp_cost(game, ability) >= user.hp + pool:
            return "its cost may not take the caster to 0 HP"
    if ability.when:
        return None
    if ability.cost and user.has_pending_gang_attack() and not ability.is_melee_weapon_attack():
        return COMMITTED_VIOLATION
    return turns.find_turn_violation(game, user, ability)


def find_exhausted_die_violation(user: MacchiatoCombatant, ability: MacchiatoAbility) -> str | None:
    for name, sides in user.resized_dice:
        if sides == 0 and name == ability.name:
            return "its risk die is gone"
        if sides == 0 and name == ability.name + AMMO_SUFFIX:
            return "its ammunition is gone"
        if sides == 0 and name == REAGENT_DIE and ability.uses_reagent:
            return "its reagent is gone"
    return None


def pay_and_resolve_ability(
    game: Macchiato,
    user: MacchiatoCombatant,
    ability: MacchiatoAbility,
    targets: tuple[Fighter, ...],
) -> bool:
    """Return True only if `ability` is free. A monster's is declared; a hero's is resolved here."""
    if user.is_hero:
        pay_hp_cost(game, user, ability)
        if (
            not ability.is_melee
            and ability.name not in user.fired_weapon_names
            and get_die_size(user, ability.name + AMMO_SUFFIX)
        ):
            user.fired_weapon_names = (*user.fired_weapon_names, ability.name)
    if not ability.cost:
        return True
    fight = game.fight
    outer_context = fight.context
    if ability.costs:
        # The payment and the resolution share one context.
        using.enter_context(fight, user, ability, targets)
    consume_ability_use(fight, user, ability)
    if not user.is_hero:
        threats.declare_ability(game, user, ability, targets)
        fight.context = outer_context
        return False
    has_events = ability.uses_context or fight.needs_context
    if has_events and ability.is_attack and not (ability.manual_result or ability.concentration):
        outcome = resolve_with_deferred_check(game, user, ability, targets)
    else:
        outcome = resolve_after_check(game, user, ability, targets)
    fight.context = outer_context
    if outcome != UNROLLED:
        threats.resolve_threats(game, user, outcome)
    turns.end_hero_turn(game, user)
    return False


def resolve_with_deferred_check(
    game: Macchiato,
    hero: MacchiatoCombatant,
    weapon: MacchiatoAbility,
    targets: tuple[Fighter, ...],
) -> i64:
    """Resolve an attack whose triggers and steps surround its check. Return the outcome."""
    hero.pending_outcome = hero.deferred_outcome = DEFERRED
    resolve_ability(game.fight, hero, weapon, targets)
    hero.pending_outcome = UNROLLED
    outcome, hero.deferred_outcome = hero.deferred_outcome, UNROLLED
    if outcome == DEFERRED:
        # A trigger cancelled the attack, but the check still decides the threats.
        return roll_action_check(game, hero, weapon, ())
    if outcome >= SUCCESS:
        game.handle_ability_used(hero, weapon)
    return outcome


def resolve_after_check(
    game: Macchiato,
    hero: MacchiatoCombatant,
    ability: MacchiatoAbility,
    targets: tuple[Fighter, ...],
) -> i64:
    """Roll the check, and resolve `ability` if it succeeds. Return the outcome."""
    fight = game.fight
    using.add_temporary_effects(fight, hero, ability.temporary_effects)
    outcome = roll_action_check(game, hero, ability, targets)
    using.remove_temporary_effects(hero, ability.temporary_effects)
    if outcome >= SUCCESS or outcome == UNROLLED or ability.manual_result:
        hero.pending_outcome = outcome if ability.is_attack else i64(UNROLLED)
        resolve_ability(fight, hero, ability, targets)
        game.handle_ability_used(hero, ability)
    elif ability.is_attack:
        fight.attack_count += 1
        resolve_failed_attack(game, hero, ability, targets)
    elif fight.watched and not ability.action_id:
        target_text = format_targets(hero, targets)
        fight.log.tell(f"{hero.name}'s {ability.name}{target_text} fails", hero)
    return outcome


def resolve_failed_attack(
    game: Macchiato,
    hero: MacchiatoCombatant,
    weapon: MacchiatoAbility,
    targets: tuple[Fighter, ...],
) -> None:
    fight = game.fight
    for target in targets:
        if fight.watched:
            fight.log.tell(f"{hero.name} misses {target.name} with {weapon.name}", hero, target)
        after_miss(fight, hero, weapon, target)


def pay_hp_cost(game: Macchiato, caster: MacchiatoCombatant, spell: MacchiatoAbility) -> None:
    """Ruling: a spell is paid for before its roll, and armor does not absorb the cost."""
    fight = game.fight
    cost = get_hp_cost(game, spell)
    if not cost:
        return
    if caster.reagent_pool == UNROLLED_POOL and spell.is_spell:
        caster.reagent_pool = (
            roll_risk_die(game, caster, REAGENT_DIE) if spell.uses_reagent else i64(0)
        )
    reagent_amount = min(cost, max(0, caster.reagent_pool)) if spell.is_spell else i64(0)
    caster.reagent_pool -= reagent_amount
    if caster.has_tracked_hp():
        fight.set_hp(caster, max(min(1, caster.hp), caster.hp - (cost - reagent_amount)))
    if fight.watched:
        if reagent_amount:
            fight.log.add_detail(
                f"the reagent pays {reagent_amount}, with {caster.reagent_pool} left"
            )
        fight.log.tell(f"{caster.name} pays {cost - reagent_amount} HP for {spell.name}", caster)


def assign_ally_to_gang(
    game: Macchiato, ally: MacchiatoCombatant, target: MacchiatoCombatant
) -> None:
    ally.melee_target = target
    if game.fight.watched:
        game.fight.log.tell(f"{ally.name} gangs up on {target.name}", ally, target)


def find_gang_weapon(
    game: Macchiato, ally: MacchiatoCombatant, target: MacchiatoCombatant
) -> MacchiatoAbility | None:
    """Return the first melee weapon with which `ally` can attack `target` as its turn, or None."""
    for weapon in ally.list_weapons():
        if (
            isinstance(weapon, MacchiatoAbility)
            and weapon.cost
            and weapon.is_melee_weapon_attack()
            and violations.find_use_violation(game.fight, ally, weapon) is None
            and violations.find_target_violation(game.fight, ally, weapon, target) is None
        ):
            return weapon
    return None


def find_gang_violation(
    game: Macchiato, ally: MacchiatoCombatant, target: MacchiatoCombatant
) -> str | None:
    """Return why `ally` cannot gang up. One whose sheet lists no attacks rolls at the table."""
    if ally.list_weapons() and find_gang_weapon(game, ally, target) is None:
        return "that ally has no melee weapon that it can use on the target"
    return None


def try_pending_gang_attack(game: Macchiato, hero: MacchiatoCombatant) -> bool:
    """Make the attack for which the HD of `hero` were counted. Return False if it cannot."""
    target = hero.melee_target
    if target is None or not hero.has_pending_gang_attack():
        return False
    weapon = find_gang_weapon(game, hero, target)
    if weapon is None:
        return False
    if game.fight.watched:
        game.fight.log.tell(f"{hero.name} was named in the gang, so it attacks", hero, target)
    using.use_ability(game.fight, hero, weapon, target.alone)
    return True


def roll_action_check(
    game: Macchiato,
    hero: MacchiatoCombatant,
    ability: MacchiatoAbility,
    targets: tuple[Fighter, ...],
) -> i64:
    if ability.manual_result or ability.action_id == "spend":
        return OUTCOMES_BY_MANUAL_RESULT[ability.manual_result]
    if hero.is_henchling and not (ability.is_harmful or ability.action_id):
        # A henchling rolls only for the first use of a harmless ability.
        if ability.name in hero.used_ability_names:
            return UNROLLED
        hero.used_ability_names = (*hero.used_ability_names, ability.name)
    advantages, disadvantages = checks.count_threat_advantages(game, hero)
    if game.has_trait_advantage:
        advantages += log_advantage(game.fight, 1, "a trait")
    roll_mask: i64 = CHECK | FLEE_CHECK if ability is FLEE else CHECK
    target: MacchiatoCombatant | None = None
    if ability.is_attack and targets:
        roll_mask = MELEE if ability.is_melee else RANGED
        target = game.fighters[targets[0].id]
        if ability.is_melee_weapon_attack():
            hero.melee_target = target
        added_advantages, added_disadvantages = checks.count_attack_advantages(
            game, hero, ability, target
        )
        advantages += added_advantages
        disadvantages += added_disadvantages
    return checks.roll_check(
        game, hero, ability.stat, roll_mask, target, advantages, disadvantages, ability
    )


def resolve_attack(
    game: Macchiato,
    attacker: MacchiatoCombatant,
    weapon: MacchiatoAbility,
    targets: tuple[Fighter, ...],
) -> None:
    """Resolve an attack by its pending outcome. A granted or triggered attack is rolled here."""
    pending_outcome = attacker.pending_outcome
    if pending_outcome == DEFERRED and weapon.when:
        pending_outcome = UNROLLED
    else:
        attacker.pending_outcome = UNROLLED
    if pending_outcome == DEFERRED:
        pending_outcome = roll_action_check(game, attacker, weapon, targets)
        attacker.deferred_outcome = pending_outcome
        if pending_outcome < SUCCESS:
            resolve_failed_attack(game, attacker, weapon, targets)
            return
    is_turn_action = pending_outcome != UNROLLED and attacker.is_hero and not weapon.is_spell
    for fighter in targets:
        target = game.fighters[fighter.id]
        attack_count = turns.count_attacks_per_round(attacker) if is_turn_action else i64(1)
        for attack_index in range(attack_count):
            if (
                not target.is_in_fight()
                or find_exhausted_die_violation(attacker, weapon) is not None
            ):
                break
            outcome = pending_outcome
            if pending_outcome == UNROLLED or (attack_index and game.roll_for_each_attack):
                outcome = roll_attack_outcome(game, attacker, weapon, target)
            if outcome >= SUCCESS:
                resolve_weapon_hit(game, attacker, weapon, target, outcome == CRITICAL)
            else:
                threats.resolve_miss(game, attacker, weapon, target)


def roll_attack_outcome(
    game: Macchiato,
    attacker: MacchiatoCombatant,
    weapon: MacchiatoAbility,
    target: MacchiatoCombatant,
) -> i64:
    if not attacker.is_hero:
        return threats.roll_monster_attack(game, attacker, weapon, target)
    advantages, disadvantages = checks.count_attack_advantages(game, attacker, weapon, target)
    roll_mask: i64 = MELEE if weapon.is_melee else RANGED
    return checks.roll_check(
        game, attacker, weapon.stat, roll_mask, target, advantages, disadvantages, weapon
    )


def resolve_built_in_action(
    game: Macchiato,
    hero: MacchiatoCombatant,
    action: MacchiatoAbility,
    targets: tuple[Fighter, ...],
) -> None:
    if action is FLEE:
        threats.resolve_threats(game, hero, SUCCESS)
        remove_fleeing_fighter(game, hero, "gets away, and may end up lost")
    elif action is INTIMIDATE:
        for target in targets:
            roll_morale(game, game.fighters[target.id])


def trigger_morale_if_flashy(
    game: Macchiato, user: MacchiatoCombatant, ability: MacchiatoAbility
) -> None:
    """Roll morale for each foe that has not rolled this turn, as after a powerful blow."""
    if ability.flashy:
        for foe in game.fighters:
            if foe.side != user.side and foe.last_morale_turn != game.fight.turn:
                roll_morale(game, foe)
