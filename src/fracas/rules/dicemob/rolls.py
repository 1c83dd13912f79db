"""Dice pool rolls and checks, including the modifiers of active effects."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import SAVE_ROLLED, Ability
from fracas.engine.d20_roll import D20Roll
from fracas.engine.effect import SAVE
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.rolls import edges, reroll_with_advantage, roll_additions, tell_result
from fracas.engine.trigger_event import KEEP_NEW, OUTCOME_MISS
from fracas.rules.dicemob.combatant import DiceMobCombatant

if TYPE_CHECKING:
    from fracas.rules.dicemob.game import DiceMob


@final
class PoolRoll(D20Roll):
    """A roll of `dice`. `face` is their sum, before the modifiers of effects."""

    def __init__(
        self,
        fight: Fight,
        roller: Fighter,
        opponent: Fighter | None,
        ability: Ability | None,
        dice: DiceExpression | None,
    ) -> None:
        super().__init__(fight, roller, opponent, ability)
        self.dice = dice
        self.sides = 0 if dice is None else dice.max_total

    def reroll(self, keep: i64) -> None:
        dice = self.dice
        face = i64(0) if dice is None else self.fight.roll(self.roller, "reroll", dice)
        if keep == KEEP_NEW or (face - self.face) * keep > 0:
            self.set_face(face)


def roll_pool_with_effects(
    game: DiceMob, fighter: DiceMobCombatant, roll_name: str, dice: DiceExpression, roll_mask: i64
) -> tuple[i64, i64]:
    """Return (the sum of the dice, that sum with the additions of effects)."""
    fight = game.fight
    total = fight.roll(fighter, roll_name, dice)
    if not fighter.effects:
        return total, total
    advantage_count, disadvantage_count = edges(fight, fighter, roll_mask, stat=roll_name)
    net_advantage = game.net_edge(advantage_count, disadvantage_count)
    total = reroll_with_advantage(fight, fighter, roll_name, dice, total, net_advantage)
    dice_bonus, flat_bonus = roll_additions(fight, fighter, roll_mask, stat=roll_name)
    return total, total + dice_bonus + flat_bonus


def roll_check(
    game: DiceMob,
    fighter: DiceMobCombatant,
    roll_name: str,
    dice: DiceExpression | None,
    dc: i64,
    roll_mask: i64,
    source: Fighter | None = None,
    ability: Ability | None = None,
) -> bool:
    """Roll `dice` against `dc`. The total is 0 if `dice` is None."""
    dice_total, total = (
        (i64(0), i64(0))
        if dice is None
        else roll_pool_with_effects(game, fighter, roll_name, dice, roll_mask)
    )
    is_success = total >= dc
    if roll_mask == SAVE and game.fight.has_listener(SAVE_ROLLED, fighter):
        roll = PoolRoll(game.fight, fighter, source, ability, dice)
        roll.topics = (roll_name,)
        roll.set_result(dice_total, total, dc)
        roll.dispatch(SAVE_ROLLED)
        total, is_success = roll.amount, roll.outcome != OUTCOME_MISS
    return tell_result(game.fight, fighter, roll_name, "roll", total, dc, is_success)
