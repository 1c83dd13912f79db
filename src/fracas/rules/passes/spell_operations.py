"""The operations of `dispels`, `expels`, `retargets` and `removes`."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.effect import CHECK
from fracas.engine.effects import dismiss_summon, remove_effect
from fracas.engine.fighter import ActiveEffect, Fighter
from fracas.engine.formula import Formula
from fracas.engine.operation import Operation
from fracas.engine.rolls import d20, edges, log_modifier, roll_additions, tell_result
from fracas.engine.targeting import filter_valid_targets, prompt_for_target
from fracas.engine.zones import update_occupant_effects

DISPEL_BASE_DC: Final = 10


@final
class DispelOperation(Operation):
    """Ends the spells on the target. One above `max_level` takes a check with `modifier`."""

    def __init__(self, max_level: i64, modifier: i64) -> None:
        self.max_level = max_level
        self.modifier = modifier

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight = context.fight
        results: dict[tuple[Fighter | None, str], bool] = {}
        for active_effect in target.effects:
            if active_effect.spell_name:
                key = (active_effect.source, active_effect.spell_name)
                if key not in results:
                    results[key] = self.overcomes_level(context, active_effect.spell_level)
                if results[key]:
                    remove_effect(fight, target, active_effect)
        spell = target.summoning_ability
        is_conjured = spell is not None and spell.is_spell and "instantaneous" not in spell.keywords
        if spell is not None and is_conjured and self.overcomes_level(context, spell.level):
            dismiss_summon(fight, target)
        update_occupant_effects(fight)

    def overcomes_level(self, context: AbilityContext, level: i64) -> bool:
        if level <= self.max_level:
            return True
        fight, user, dc = context.fight, context.user, DISPEL_BASE_DC + level
        advantages, disadvantages = edges(fight, user, CHECK)
        net_advantage = fight.rules.net_edge(advantages, disadvantages)
        natural = d20(fight, user, "check", net_advantage, self.modifier)
        dice, flat = roll_additions(fight, user, CHECK)
        total = natural + dice + flat + log_modifier(fight, self.modifier, "spellcasting")
        return tell_result(fight, user, "spellcasting", "check", total, dc, total >= dc)


@final
class ExpelOperation(Operation):
    """Removes the target from the fight, alive."""

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        dismiss_summon(context.fight, target)


@final
class RetargetOperation(Operation):
    """Makes the event's actor choose another target. Without one, the event is cancelled."""

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, event = context.fight, context.event
        if event is None:
            return
        actor, cause = event.actor, event.ability
        if actor is None or cause is None:
            return
        enemies = filter_valid_targets(fight, actor, cause, fight.list_enemies(actor))
        candidates = [enemy for enemy in enemies if enemy is not event.recipient]
        new_target = prompt_for_target(fight, actor, cause, candidates)
        if new_target is None:
            event.is_cancelled = True
        else:
            event.recipient = new_target


@final
class RemoveEffectsOperation(Operation):
    """Removes up to `max_count` effects whose names start with one of `prefixes`, newest first."""

    def __init__(
        self, prefixes: tuple[str, ...], source_predicate: Formula | None, max_count: i64
    ) -> None:
        self.prefixes = prefixes
        self.source_predicate = source_predicate
        self.max_count = max_count

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        for active_effect in self.list_matches(context, target):
            remove_effect(context.fight, target, active_effect)

    def list_matches(self, context: AbilityContext, target: Fighter) -> list[ActiveEffect]:
        matches = [
            active_effect
            for active_effect in reversed(target.effects)
            if active_effect.effect.name.startswith(self.prefixes)
            and not active_effect.effect.is_passive
            and self.accepts_source(context, active_effect.source)
        ]
        return matches[: int(self.max_count)] if self.max_count else matches

    def accepts_source(self, context: AbilityContext, source: Fighter | None) -> bool:
        predicate = self.source_predicate
        if predicate is None or source is None:
            return predicate is None
        context.counted = source
        is_accepted = predicate.evaluate(context) != 0
        context.counted = None
        return is_accepted
