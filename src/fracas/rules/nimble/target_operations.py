"""Operations of Nimble's own ability fields: `check`, `flees` and `mounts`."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.effects import apply_effect, set_status
from fracas.engine.fighter import STATUS_GONE, Fighter
from fracas.engine.formula import Formula
from fracas.engine.operation import Operation
from fracas.engine.trigger_event import OUTCOME_HIT, OUTCOME_MISS
from fracas.rules.nimble.checks import roll_check, roll_contest_dc
from fracas.rules.nimble.combatant import NimbleCombatant
from fracas.rules.nimble.conditions import RIDING
from fracas.rules.nimble.game import Nimble

# As a skill: each side rolls the better of the two.
BEST_PHYSICAL_STAT: Final = "str or dex"


@final
class CheckOperation(Operation):
    """The user rolls `skill`, which sets the outcome. With no `dc`, the target contests it."""

    def __init__(self, skill: str, dc: Formula | None) -> None:
        self.skill = skill
        self.dc = dc

    def get_skill(self, fighter: NimbleCombatant) -> str:
        return fighter.get_best_physical_stat() if self.skill == BEST_PHYSICAL_STAT else self.skill

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        game, dc_formula = context.fight.rules, self.dc
        assert isinstance(game, Nimble)
        if dc_formula is None:
            opponent = game.fighters[target.id]
            dc: i64 = roll_contest_dc(game, opponent, self.get_skill(opponent))
        else:
            dc = dc_formula.evaluate(context)
        user = game.fighters[context.user.id]
        is_success = roll_check(
            game, user, self.get_skill(user), dc, is_dc_secret=dc_formula is not None
        )
        context.margin = context.fight.last_margin
        context.outcome = OUTCOME_HIT if is_success else OUTCOME_MISS


@final
class FleeOperation(Operation):
    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight = context.fight
        if target.is_in_fight():
            if fight.watched:
                fight.log.tell(f"{target.name} flees", target)
            set_status(fight, target, STATUS_GONE)


@final
class MountOperation(Operation):
    """The user becomes Riding, with the target as its carrier."""

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        apply_effect(context.fight, context.user, RIDING, target)
