"""`RecastOperation`, which resolves the spell in progress again."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import TARGET_SELF, Ability
from fracas.engine.context import AbilityContext
from fracas.engine.fighter import Fighter
from fracas.engine.operation import Operation
from fracas.engine.targeting import prompt_for_target
from fracas.engine.using import (
    add_temporary_effects,
    apply_final_operations,
    remove_temporary_effects,
    resolve_on_targets,
)
from fracas.engine.violations import find_target_violation

# Values of `RecastOperation.mode`.
RECAST_ON_ANOTHER: Final = 0
RECAST_AT_RANDOM: Final = 1
RECAST_ON_TARGET: Final = 2


@final
class RecastOperation(Operation):
    """The copy is free, has one target, and shares the concentration of the original."""

    def __init__(self, mode: i64) -> None:
        self.mode = mode

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, user = context.fight, context.user
        original = find_spell_context(context)
        spell = None if original is None else original.ability
        if original is None or spell is None:
            return
        new_target = self.select_target(original, spell, target)
        if new_target is None:
            return
        copy = fight.context = AbilityContext(fight, user, spell)
        copy.target = new_target
        # While the original is still resolving, the user has its temporary effects.
        effects = tuple([part for part in spell.temporary_effects if part not in user.effects])
        add_temporary_effects(fight, user, effects)
        resolve_on_targets(fight, user, spell, new_target.alone)
        apply_final_operations(copy, spell)
        remove_temporary_effects(user, effects)
        fight.context = copy.outer

    def select_target(
        self, original: AbilityContext, spell: Ability, target: Fighter
    ) -> Fighter | None:
        fight, user = original.fight, original.user
        if self.mode == RECAST_ON_TARGET:
            return target
        if spell.target_type == TARGET_SELF:
            return user
        candidates = [
            fighter
            for fighter in fight.fighters
            if fighter.is_in_fight() and find_target_violation(fight, user, spell, fighter) is None
        ]
        if self.mode == RECAST_AT_RANDOM and candidates:
            return candidates[fight.die(user, "target", len(candidates)) - 1]
        candidates = [
            fighter
            for fighter in candidates
            if fighter is not original.target and (fighter.side != user.side) == spell.is_harmful
        ]
        return prompt_for_target(fight, user, spell, candidates)


def find_spell_context(context: AbilityContext) -> AbilityContext | None:
    """Return the context of the innermost spell that the user is casting by command, or None."""
    outer = context.outer
    while outer is not None:
        spell = outer.ability
        if outer.user is context.user and spell is not None and spell.is_spell and not spell.when:
            return outer
        outer = outer.outer
    return None
