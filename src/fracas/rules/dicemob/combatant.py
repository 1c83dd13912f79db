"""Dice Mob's subclasses of `Fighter` and `Ability`."""

from __future__ import annotations

from typing import ClassVar, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability
from fracas.engine.effect import FIRST_GAME_FLAG, Effect
from fracas.engine.fighter import Fighter

# Indices into `DiceMob.action_type_names`. All other action types follow these three.
ATTACK_INDEX: Final = 0
DEFENSE_INDEX: Final = 1
FREE_INDEX: Final = 2

# A `Modifier` with this roll mask changes the count of the action type named by its `stat`.
ACTION_COUNT_MASK: Final = FIRST_GAME_FLAG


@final
class DiceMobAbility(Ability):
    """An attack or a skill. `cost` is in actions of `action_type`."""

    def __init__(self) -> None:
        super().__init__()
        # Empty means the `attack_action` option.
        self.action_type = ""
        self.to_hit: DiceExpression | None = None
        self.residuals: tuple[Effect, ...] = ()


# A deferred action: (action type index, trigger text, observed fighter, trigger event, ability,
# targets). The observed fighter is None unless Fracas can detect the trigger, and the ability is
# None unless the command named one.
DeferredAction = tuple[int, str, Fighter | None, str, DiceMobAbility | None, tuple[Fighter, ...]]


@final
class DiceMobCombatant(Fighter):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "actions_per_round": "full",
        "converted_actions": "converted",
        "deferred_actions": "deferred",
        "initiative_roll": "rolled",
        "initiative_score": "score",
        "knockout_round": "round_of_fall",
        "last_turn_round": "round_of_turn",
        "remaining_actions": "left",
        "roll_leader_id": "rolls_with",
    }

    def __init__(self) -> None:
        super().__init__()
        self.initiative: DiceExpression | None = None
        # Normalized text of `initiative`, equal for equivalent dice expressions.
        self.initiative_pool_key = ""
        self.defense: DiceExpression | None = None
        self.action_count_overrides: dict[str, int] = {}
        self.regeneration: DiceExpression | None = None
        self.mana_regeneration: DiceExpression | None = None
        self.starting_residuals: tuple[Effect, ...] = ()
        self.defers: tuple[str, ...] = ()

    def reset(self) -> None:
        super().reset()
        # Counts by action type index.
        self.actions_per_round: vec[i64] = vec[i64]()
        self.remaining_actions: vec[i64] = vec[i64]()
        # The action type index of each unspent converted action.
        self.converted_actions: tuple[int, ...] = ()
        self.deferred_actions: tuple[DeferredAction, ...] = ()

        self.roll_leader_id: i64 = 0
        self.has_rolled: bool = False
        self.initiative_roll: i64 = 0
        self.initiative_score: i64 = 0
        self.is_ambusher: bool = False
        self.knockout_round: i64 = -1
        self.last_turn_round: i64 = -1
