"""`CopyDamageOperation`, which passes an ability's rolled damage on to another creature."""

from __future__ import annotations

from typing import final

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.fighter import Fighter
from fracas.engine.operation import Operation
from fracas.engine.trigger_event import OUTCOME_CRIT
from fracas.rules.nimble.combatant import NimbleAbility
from fracas.rules.nimble.damage import create_pending_hit, deal_damage
from fracas.rules.nimble.game import Nimble


@final
class CopyDamageOperation(Operation):
    """The copy keeps the type, the crit, and the split into dice and modifier that armor needs."""

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        game, root = context.fight.rules, ability.get_root()
        assert isinstance(game, Nimble) and isinstance(root, NimbleAbility)
        if not target.is_in_fight():
            return
        if context.fight.watched:
            text = f"{root.name} strikes {target.name} for {context.rolled_damage}"
            context.fight.log.tell(text, context.user, target)
        modifier = context.rolled_modifier
        hit = create_pending_hit(
            game.fighters[context.user.id],
            root,
            game.fighters[target.id],
            context.rolled_damage - modifier,
            modifier,
            context.outcome == OUTCOME_CRIT,
        )
        deal_damage(game, hit, ())
