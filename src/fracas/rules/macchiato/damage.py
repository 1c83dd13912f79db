"""Damage resolution: the shield, the armor pool, and morale checks after a powerful blow."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.d20_roll import dispatch_pending_hit
from fracas.engine.damage import hurt, roll_damage, roll_effect_damage, weigh_blow
from fracas.engine.effect import MELEE, RANGED
from fracas.engine.effects import defense_change
from fracas.engine.questions import NO, Question
from fracas.engine.rolls import consume_one_shot_effects, log_modifier
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_HIT
from fracas.engine.triggers import roll_joining_damage
from fracas.engine.using import after_hit
from fracas.rules.macchiato.combatant import UNROLLED_POOL, MacchiatoAbility, MacchiatoCombatant
from fracas.rules.macchiato.morale import roll_morale
from fracas.rules.macchiato.risk import AMMO_SUFFIX, ARMOR_DIE, roll_risk_die
from fracas.rules.macchiato.threats import resolve_miss

if TYPE_CHECKING:
    from fracas.rules.macchiato.game import Macchiato

SHIELD_OPTIONS: Final = ("shield", NO)


def resolve_weapon_hit(
    game: Macchiato,
    attacker: MacchiatoCombatant,
    weapon: MacchiatoAbility,
    target: MacchiatoCombatant,
    is_critical: bool,
) -> None:
    fight = game.fight
    outcome: i64 = OUTCOME_CRIT if is_critical else OUTCOME_HIT
    recipient = dispatch_pending_hit(fight, attacker, weapon, target, outcome)
    if recipient is None:
        resolve_miss(game, attacker, weapon, target)
        return
    if recipient is not target:
        target = game.fighters[recipient.id]
    if not target.is_in_fight():
        return
    if attacker.effects:
        consume_one_shot_effects(fight, attacker, MELEE if weapon.is_melee else RANGED, target)
    amount = roll_weapon_damage(game, attacker, weapon, target)
    extra_damage = roll_joining_damage(
        fight, attacker, weapon, target, is_critical, is_doubled=False
    )
    amount = weigh_blow(fight, target, amount, weapon.damage_type, extra_damage)
    amount += log_modifier(fight, amount, "doubled") if is_critical else i64(0)
    if fight.watched:
        text = f"{attacker.name} hits {target.name} with {weapon.name}"
        fight.log.tell(text if weapon.damage is None else f"{text} for {amount}", attacker, target)
    if weapon.damage is not None:
        apply_damage(game, attacker, weapon, target, amount, is_critical)
    after_hit(fight, attacker, weapon, target, is_critical)


def roll_weapon_damage(
    game: Macchiato,
    attacker: MacchiatoCombatant,
    weapon: MacchiatoAbility,
    target: MacchiatoCombatant,
) -> i64:
    damage = weapon.damage
    if damage is not None and damage.risk_die_sides:
        total = roll_risk_die(game, attacker, weapon.name, purpose="damage")
        dice, flat = roll_effect_damage(game.fight, attacker, target, is_doubled=False)
    else:
        total = 0
        dice, flat = roll_damage(game.fight, attacker, weapon, target, is_doubled=False)
    if weapon.adds_ammo:
        total += roll_risk_die(game, attacker, weapon.name + AMMO_SUFFIX)
    return total + dice + flat


def apply_damage(
    game: Macchiato,
    source: MacchiatoCombatant | None,
    weapon: MacchiatoAbility,
    target: MacchiatoCombatant,
    amount: i64,
    is_critical: bool,
) -> None:
    fight = game.fight
    if target.effects:
        amount += log_modifier(fight, -defense_change(target), "defense")
    if amount > 0 and target.has_shield and not weapon.unblockable:
        amount = offer_shield_sacrifice(game, target, amount)
    if amount > 0 and is_reduced_by_armor(game, weapon, target):
        amount -= absorb_damage_with_armor(game, target, amount)
    hurt(fight, source, target, amount, is_critical)
    can_roll_morale = not target.is_hero and target.last_morale_round != fight.round
    if can_roll_morale and game.is_powerful_blow(target, amount, is_critical):
        roll_morale(game, target)


def is_reduced_by_armor(
    game: Macchiato, weapon: MacchiatoAbility, target: MacchiatoCombatant
) -> bool:
    bypasses_armor = weapon.ignores_armor or (weapon.is_spell and not game.armor_stops_spells)
    return not bypasses_armor and (target.is_hero or game.monster_armor)


def offer_shield_sacrifice(game: Macchiato, target: MacchiatoCombatant, amount: i64) -> i64:
    fight = game.fight
    should_offer = fight.answerer.should_offer_reaction(target, is_resource_free=False)
    if not (should_offer and target.can_act()):
        return amount
    question = Question(target, "shield", SHIELD_OPTIONS, NO)
    question.damage = amount
    if fight.watched:
        question.text = f"Does {target.name} sacrifice its shield, to stop {amount} damage?"
    if fight.ask(question) == NO:
        return amount
    target.has_shield = False
    if fight.watched:
        fight.log.tell(f"{target.name}'s shield breaks", target)
    return 0


def absorb_damage_with_armor(game: Macchiato, target: MacchiatoCombatant, amount: i64) -> i64:
    """Return the part of `amount` that armor absorbs. The first damage rolls the pool, once."""
    if target.armor_pool == UNROLLED_POOL:
        game.fight.request_stat_if_missing(target, "armor")
        log = game.fight.log
        public_count = len(log.public_details) if game.fight.watched else 0
        target.armor_pool = roll_risk_die(game, target, ARMOR_DIE)
        if game.fight.watched and not target.get_controller():
            # The roll would tell the players how much armor is left.
            log.public_details = log.public_details[:public_count]
    absorbed = min(amount, target.armor_pool)
    target.armor_pool -= absorbed
    if absorbed and game.fight.watched:
        game.fight.log.add_detail(f"armor soaks {absorbed}")
        game.fight.log.add_detail(f"{target.armor_pool} armor left", is_secret=not target.is_hero)
    return absorbed
