"""Spell slots, the once-per-round limit, and spells with a casting time of several rounds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fracas.engine.effects import start_concentration
from fracas.engine.fighter import Fighter
from fracas.engine.using import consume_and_resolve_ability
from fracas.engine.violations import find_target_violation
from fracas.rules.passes.combatant import PassesAbility, PassesCombatant

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes


def find_spell_violation(caster: PassesCombatant, spell: PassesAbility) -> str | None:
    if spell.name in caster.spells_cast_this_round:
        return "a spell of one name can be cast only once a round, at any level"
    if caster.pending_spell is spell:
        return "it is already casting that"
    level = spell.level
    if level and not spell.innate and (level > len(caster.slots) or caster.slots[level - 1] == 0):
        return "it has no spell slot of that level left"
    return None


def pay_spell_cost(caster: PassesCombatant, spell: PassesAbility) -> None:
    caster.spells_cast_this_round = (*caster.spells_cast_this_round, spell.name)
    slots = list(caster.slots)
    if 0 < spell.level <= len(slots) and not spell.innate:
        slots[spell.level - 1] = max(0, slots[spell.level - 1] - 1)
        caster.slots = tuple(slots)


def start_multi_round_spell(
    game: Passes, caster: PassesCombatant, spell: PassesAbility, targets: tuple[Fighter, ...]
) -> None:
    fight = game.fight
    start_concentration(fight, caster, spell)
    caster.pending_spell = spell
    caster.pending_spell_targets = targets
    caster.casting_end_round = fight.round + spell.casting_round_count - 1
    game.end_hiding(caster)
    if fight.watched:
        text = f"{caster.name} starts {spell.name}, to finish in round {caster.casting_end_round}"
        fight.log.tell(text, caster)


def resolve_pending_spell_if_due(game: Passes, caster: PassesCombatant) -> None:
    """Complete a pending spell with the first action of its last round, and spend its slot."""
    fight = game.fight
    spell = caster.pending_spell
    if spell is None or fight.round < caster.casting_end_round:
        return
    caster.pending_spell = None
    caster.concentration_ability = None
    caster.action_count = max(0, caster.action_count - 1)
    if spell.is_spell:
        pay_spell_cost(caster, spell)
    valid_targets = [
        target
        for target in caster.pending_spell_targets
        if find_target_violation(fight, caster, spell, target) is None
    ]
    consume_and_resolve_ability(fight, caster, spell, tuple(valid_targets))
    game.handle_ability_used(caster, spell)
