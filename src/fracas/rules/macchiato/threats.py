"""Monsters' declared actions and their resolution. Monsters do not roll to hit a hero."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from fracas.engine.effect import MELEE, RANGED, SAVE
from fracas.engine.fighter import Fighter
from fracas.engine.rolls import consume_one_shot_effects, tell_result
from fracas.engine.use_logging import format_targets
from fracas.engine.using import after_miss
from fracas.engine.violations import find_target_violation
from fracas.rules.macchiato import checks, open_uses
from fracas.rules.macchiato.combatant import (
    CRITICAL,
    FAILURE,
    FUMBLE,
    SUCCESS,
    UNROLLED,
    MacchiatoAbility,
    MacchiatoCombatant,
)

if TYPE_CHECKING:
    from fracas.rules.macchiato.game import Macchiato


@final
class DeclaredAbilityUse:
    def __init__(
        self, user: MacchiatoCombatant, ability: MacchiatoAbility, targets: tuple[Fighter, ...]
    ) -> None:
        self.user = user
        self.ability = ability
        self.targets = targets


def declare_ability(
    game: Macchiato,
    foe: MacchiatoCombatant,
    ability: MacchiatoAbility,
    targets: tuple[Fighter, ...],
) -> None:
    foe.remaining_declaration_count = max(0, foe.remaining_declaration_count - 1)
    targets = open_uses.open_use(game.fight, foe, ability, targets)
    for target in targets:
        foe.declared_abilities = (*foe.declared_abilities, ability)
        foe.declared_targets = foe.declared_targets + target.alone
    if game.fight.watched:
        text = f"{foe.name} will use {ability.name}{format_targets(foe, targets)}"
        game.fight.log.tell(text, foe)


def clear_declarations(foe: MacchiatoCombatant) -> None:
    foe.declared_abilities = ()
    foe.declared_targets = ()
    foe.intent = ""


def pop_threat(foe: MacchiatoCombatant, target: Fighter) -> MacchiatoAbility | None:
    """Remove and return the next harmful ability that `foe` declared on `target`, if any."""
    for index in range(len(foe.declared_abilities)):
        if foe.declared_targets[index] is target and foe.declared_abilities[index].is_harmful:
            return pop_declaration(foe, index)
    return None


def pop_declaration(foe: MacchiatoCombatant, index: i64) -> MacchiatoAbility:
    ability = foe.declared_abilities[index]
    if len(foe.declared_abilities) == 1:
        clear_declarations(foe)
    else:
        foe.remove_declaration(index)
    return ability


def can_resolve_declarations(game: Macchiato, foe: MacchiatoCombatant) -> bool:
    """Ruling: a monster that falls or flees before its target's roll does not attack."""
    strikes_after_falling = game.fallen_monsters_still_strike and foe.was_downed
    return (foe.can_act() or strikes_after_falling) and not game.fight.over


def resolve_threats(game: Macchiato, hero: MacchiatoCombatant, outcome: i64) -> None:
    """Resolve the attacks declared on `hero`: all miss if `outcome` is a success, else all hit."""
    fight = game.fight
    is_hit = outcome < SUCCESS
    for foe in game.fighters:
        while foe.declared_abilities:
            ability = pop_threat(foe, hero)
            if ability is None:
                break
            if not can_resolve_declarations(game, foe) or not hero.is_in_fight():
                continue
            if is_hit:
                resolve_declared_hit(game, foe, ability, hero, outcome == FUMBLE)
                is_hit = game.failure_takes_every_attack
            else:
                fight.attack_count += 1 if ability.is_attack else 0
                resolve_miss(game, foe, ability, hero)
                open_uses.resolve_avoided_target(fight, foe, ability, hero)


def resolve_declared_hit(
    game: Macchiato,
    foe: MacchiatoCombatant,
    ability: MacchiatoAbility,
    target: MacchiatoCombatant,
    is_critical: bool,
) -> None:
    if ability.is_attack:
        foe.pending_outcome = CRITICAL if is_critical else SUCCESS
    open_uses.resolve_targets(game.fight, foe, ability, target.alone)
    foe.pending_outcome = UNROLLED


def resolve_miss(
    game: Macchiato, foe: MacchiatoCombatant, ability: MacchiatoAbility, target: MacchiatoCombatant
) -> None:
    fight = game.fight
    if fight.watched:
        fight.log.tell(f"{target.name} avoids {foe.name}'s {ability.name}", foe, target)
    if ability.is_attack:
        if foe.effects:
            consume_one_shot_effects(fight, foe, MELEE if ability.is_melee else RANGED, target)
        after_miss(fight, foe, ability, target)


def get_defense_stat(ability: MacchiatoAbility) -> str:
    if ability.stat:
        return ability.stat
    return "str" if ability.is_melee and not ability.is_spell else ability.save or "dex"


def resolve_defense_check(game: Macchiato, hero: MacchiatoCombatant) -> None:
    """Step 4: roll one check, outside the turn order, against all remaining threats to `hero`."""
    stat = ""
    for foe in game.fighters:
        for index in range(len(foe.declared_abilities)):
            ability = foe.declared_abilities[index]
            targets_hero = foe.declared_targets[index] is hero and ability.is_harmful
            if targets_hero and can_resolve_declarations(game, foe) and stat != "str":
                stat = get_defense_stat(ability)
    if not stat:
        return
    outcome: i64 = FAILURE
    if hero.can_act():
        advantages, disadvantages = checks.count_threat_advantages(game, hero)
        outcome = checks.roll_check(
            game, hero, stat, SAVE, advantages=advantages, disadvantages=disadvantages
        )
    resolve_threats(game, hero, outcome)


def roll_monster_attack(
    game: Macchiato, foe: MacchiatoCombatant, ability: MacchiatoAbility, target: MacchiatoCombatant
) -> i64:
    """Roll an attack that no hero's turn resolves, and return the outcome for the attacker."""
    fight = game.fight
    if not target.can_act():
        return SUCCESS
    if target.is_hero:
        advantages, disadvantages = checks.count_defense_advantages(game, target, foe, ability)
        stat = get_defense_stat(ability)
        outcome = checks.roll_check(
            game, target, stat, SAVE, advantages=advantages, disadvantages=disadvantages
        )
        return FAILURE if outcome >= SUCCESS else CRITICAL if outcome == FUMBLE else SUCCESS
    # Ruling: between monsters, the HD difference modifies a 50% chance.
    face = fight.die(foe, "attack", sides=20)
    is_hit = face <= checks.AVERAGE_STAT + foe.hd - target.hd
    tell_result(fight, foe, "attack", "roll", face, dc=0, is_success=is_hit)
    return SUCCESS if is_hit else FAILURE


def resolve_remaining_declarations(game: Macchiato) -> None:
    """Step 4: resolve what the monsters declared on themselves, their allies or other monsters.

    Ruling: these are simultaneous. Aid comes first, and a monster that falls still strikes.
    """
    fight = game.fight
    uses: tuple[DeclaredAbilityUse, ...] = ()
    for foe in game.fighters:
        while foe.declared_abilities and can_resolve_declarations(game, foe):
            uses = (*uses, pop_declared_ability_use(foe))
        clear_declarations(foe)
    for is_harmful in (False, True):
        for use in uses:
            if use.ability.is_harmful != is_harmful:
                continue
            valid_targets = [
                target
                for target in use.targets
                if find_target_violation(fight, use.user, use.ability, target) is None
            ]
            if valid_targets:
                open_uses.resolve_targets(fight, use.user, use.ability, tuple(valid_targets))
    for foe in game.fighters:
        if foe.open_uses:
            open_uses.close_remaining_uses(fight, foe)


def pop_declared_ability_use(foe: MacchiatoCombatant) -> DeclaredAbilityUse:
    """Remove and return the first declaration, with all of its targets if it is harmless."""
    targets = foe.declared_targets[0].alone
    ability = pop_declaration(foe, index=0)
    while (
        not ability.is_harmful
        and foe.declared_abilities
        and foe.declared_abilities[0] is ability
        and foe.declared_targets[0] not in targets
    ):
        targets = targets + foe.declared_targets[0].alone
        pop_declaration(foe, index=0)
    return DeclaredAbilityUse(foe, ability, targets)


def remove_threats_on_absent_targets(foe: MacchiatoCombatant) -> i64:
    """Remove attacks on targets that left the fight, and return how many may be retargeted."""
    index: i64 = 0
    retarget_count: i64 = 0
    while index < len(foe.declared_abilities):
        if (
            foe.declared_abilities[index].is_harmful
            and not foe.declared_targets[index].is_in_fight()
        ):
            ability = pop_declaration(foe, index)
            retarget_count += 1 if ability.max_target_count == 1 else 0
        else:
            index += 1
    return retarget_count
