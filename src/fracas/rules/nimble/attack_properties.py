"""Formula properties that relate a creature to an attack or to a rider."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from fracas.engine.context import AbilityContext
from fracas.engine.fighter import Fighter
from fracas.engine.variables import CreatureProperty
from fracas.engine.violations import find_target_violation
from fracas.rules.nimble.conditions import RIDING


@final
class ReachableProperty(CreatureProperty):
    """Whether the ability that caused the trigger can still target the creature."""

    def read(self, context: AbilityContext, creature: Fighter) -> i64:
        event = context.event
        if event is None:
            return 1
        attacker, ability = event.actor, event.ability
        if attacker is None or ability is None:
            return 1
        return i64(find_target_violation(context.fight, attacker, ability, creature) is None)


@final
class CarrierProperty(CreatureProperty):
    """Whether the user is Riding the creature."""

    def read(self, context: AbilityContext, creature: Fighter) -> i64:
        riding_effect = context.user.find_effect(RIDING.name)
        return i64(riding_effect is not None and riding_effect.source is creature)
