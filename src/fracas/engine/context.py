"""`AbilityContext`: what one use of an ability knows, and what its formulas can refer to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from fracas.engine.trigger_event import OUTCOME_NONE, TriggerEvent
from fracas.grid.squares import NO_SQUARE

if TYPE_CHECKING:
    from fracas.engine.ability import Ability
    from fracas.engine.fight import Fight
    from fracas.engine.fighter import Fighter

# The creatures that a formula or a target field can name.
ROLE_NONE: Final = 0
ROLE_SELF: Final = 1
ROLE_TARGET: Final = 2
ROLE_SUBJECT: Final = 3
ROLE_OTHER: Final = 4
ROLE_ATTACKER: Final = 5
ROLE_DEFENDER: Final = 6
ROLE_SOURCE: Final = 7
ROLE_SUMMONER: Final = 8
# The creature that `count(...)` is examining.
ROLE_COUNTED: Final = 9


@final
@mypyc_attr(free_list_len=1)
class AbilityContext:
    """It lasts for one use, trigger check or effect check, and is never saved."""

    def __init__(self, fight: Fight, user: Fighter, ability: Ability | None) -> None:
        self.fight: Final = fight
        self.user: Final = user
        self.ability = ability
        self.target: Fighter | None = None
        # The triggering event, whom it happened to, and its other party.
        self.event: TriggerEvent | None = None
        self.event_kind: i64 = 0
        self.subject: Fighter | None = None
        self.other: Fighter | None = None
        # Whoever applied the effect that grants `ability`, or that is being checked.
        self.source: Fighter | None = None
        self.counted: Fighter | None = None
        # The context in which this one began.
        self.outer: AbilityContext | None = fight.context
        # For a variable cost: the amount that the user chose, or 0 if it was not asked yet.
        self.chosen_count: i64 = 0
        self.spent_count: i64 = 0
        self.spent_total: i64 = 0
        # The results so far. `outcome`, `margin` and the last two amounts are the latest target's.
        self.affected_targets: tuple[Fighter, ...] = ()
        self.outcome: i64 = OUTCOME_NONE
        self.margin: i64 = 0
        self.total_damage: i64 = 0
        self.rolled_damage: i64 = 0
        # The part of `rolled_damage` that is a modifier rather than dice.
        self.rolled_modifier: i64 = 0
        self.exploded_die_count: i64 = 0
        self.last_damage: i64 = 0
        # For a zone: the square that its area is aimed at, and its targets, saved or not.
        self.aim_square: i64 = NO_SQUARE
        self.area_targets: tuple[Fighter, ...] = ()
        # If True, dice give their mean and are not rolled.
        self.is_estimate = False
        self.is_doubled = False
        # If True, dice count as their highest faces.
        self.is_maximized = False

    def create_step_context(self, step: Ability) -> AbilityContext:
        """Return the context of `step`, which sees this use's event, payment and results."""
        context = AbilityContext(self.fight, self.user, step)
        context.target = self.target
        context.event = self.event
        context.subject = self.subject
        context.other = self.other
        context.source = self.source
        context.spent_count = self.spent_count
        context.spent_total = self.spent_total
        context.outcome = self.outcome
        context.margin = self.margin
        context.total_damage = self.total_damage
        context.rolled_damage = self.rolled_damage
        context.rolled_modifier = self.rolled_modifier
        context.is_estimate = self.is_estimate
        return context

    def get_label(self) -> str:
        ability = self.ability
        return "roll" if ability is None else ability.name

    def get_cause(self) -> Ability | None:
        """Return the ability that `using` refers to: the event's if there is one."""
        event = self.event
        return self.ability if event is None else event.ability

    def get_outcome(self) -> i64:
        event = self.event
        return self.outcome if self.outcome or event is None else event.outcome

    def find_creature(self, role: i64) -> Fighter | None:
        if role == ROLE_SELF:
            return self.user
        if role == ROLE_TARGET:
            return self.target
        if role == ROLE_SUBJECT:
            return self.subject
        if role == ROLE_OTHER:
            return self.other
        if role == ROLE_SOURCE:
            return self.source or self.user
        if role == ROLE_SUMMONER:
            return self.user.summoner
        if role == ROLE_COUNTED:
            return self.counted
        event = self.event
        if event is not None:
            return event.actor if role == ROLE_ATTACKER else event.recipient
        # An effect is checked inside the use of an ability, which is the outer context.
        outer = self.outer
        if outer is None:
            return None
        return outer.user if role == ROLE_ATTACKER else outer.target


def get_context(fight: Fight, user: Fighter, ability: Ability) -> AbilityContext:
    """Return the current context if it is that of `user` and `ability`, else a new one."""
    context = fight.context
    if context is not None and context.ability is ability and context.user is user:
        return context
    return AbilityContext(fight, user, ability)


def create_effect_context(
    fight: Fight, owner: Fighter, source: Fighter | None, other: Fighter | None
) -> AbilityContext:
    """Return the context of an effect on `owner`, within the ability that is being resolved.

    If `other`, the opposing fighter, is None, it is the other party to that ability.
    """
    current = fight.context
    context = AbilityContext(fight, owner, None if current is None else current.ability)
    if current is not None:
        context.is_estimate = current.is_estimate
        if other is None:
            other = current.target if current.user is owner else current.user
    context.subject = owner
    context.target = other
    context.other = other
    context.source = source
    return context


def find_other_creature(context: AbilityContext, role: i64, excluded: Fighter) -> Fighter | None:
    """Return the creature in `role` unless it is `excluded`, which is the current target.

    ROLE_TARGET therefore means the target of an outer use, or else the event's other party.
    """
    if role != ROLE_TARGET:
        creature = context.find_creature(role)
        return None if creature is excluded else creature
    outer: AbilityContext | None = context
    while outer is not None and outer.user is context.user:
        if outer.target is not None and outer.target is not excluded:
            return outer.target
        ability = outer.ability
        outer = outer.outer if ability is not None and ability.is_step else None
    return None if context.other is excluded else context.other
