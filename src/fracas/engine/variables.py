"""Formula nodes that read the fight: creatures, the triggering event and the current use."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from fracas.checkpoints import record_work
from fracas.engine.adjustments import get_effective_speed
from fracas.engine.context import AbilityContext
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.formula import Formula
from fracas.engine.occupancy import compute_distance
from fracas.engine.reach import has_line_of_sight, is_near_and_unobstructed
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_HIT, OUTCOME_MISS

# Values of `CommonProperty.property_id`.
SIZE: Final = 1
SPEED: Final = 2
DISTANCE: Final = 4
IS_HERO: Final = 5
IS_ALLY: Final = 6
IS_ENEMY: Final = 7
IS_ADJACENT: Final = 8
IS_ACTING: Final = 9
IS_FLYING: Final = 10
IS_STANDING: Final = 11
IS_ABLE_TO_ACT: Final = 12
IS_CONCENTRATING: Final = 13
IS_OWN_SUMMON: Final = 14
IS_SUMMONED: Final = 15
IS_IN_SIGHT: Final = 16

# Values of `ContextVariable.variable_id`.
AMOUNT: Final = 0
DIE_FACE: Final = 1
DIE_SIDES: Final = 2
MARGIN: Final = 3
IS_HIT: Final = 4
IS_CRIT: Final = 5
IS_MISS: Final = 6
SPENT_COUNT: Final = 7
SPENT_TOTAL: Final = 8
TOTAL_DAMAGE: Final = 9
ROLLED_DAMAGE: Final = 10
ROUND: Final = 11
IS_ON_MAP: Final = 12
CAUSE_MANA: Final = 13
CAUSE_LEVEL: Final = 14


@mypyc_attr(allow_interpreted_subclasses=True)
class CreatureProperty:
    """A number that formulas can read from any creature. A game registers its own."""

    def __init__(self, name: str) -> None:
        self.name = name

    def read(self, context: AbilityContext, creature: Fighter) -> i64:
        raise NotImplementedError


@final
class CommonProperty(CreatureProperty):
    def __init__(self, name: str, property_id: i64) -> None:
        super().__init__(name)
        self.property_id = property_id

    def read(self, context: AbilityContext, creature: Fighter) -> i64:
        property_id = self.property_id
        if property_id == SIZE:
            return creature.size
        if property_id == SPEED:
            return get_effective_speed(creature, creature.speed)
        if property_id == DISTANCE:
            return measure_distance(context, context.user, creature)
        return i64(self.is_true_of(context, creature))

    def is_true_of(self, context: AbilityContext, creature: Fighter) -> bool:
        property_id, fight, user = self.property_id, context.fight, context.user
        if property_id == IS_HERO:
            return creature.is_hero
        if property_id == IS_ALLY:
            return creature.side == user.side and creature is not user
        if property_id == IS_ENEMY:
            return creature.side != user.side
        if property_id == IS_ADJACENT:
            if not fight.uses_grid:
                return measure_distance(context, user, creature) <= fight.movement_rules.square_size
            return is_near_and_unobstructed(fight, user, creature)
        if property_id == IS_ACTING:
            return creature in fight.rules.acting()
        if property_id == IS_FLYING:
            return creature.height > 0 if fight.uses_grid else creature.get_fly_speed() > 0
        if property_id == IS_STANDING:
            return creature.status == STATUS_UP and (creature.hp > 0 or creature.max_hp == 0)
        if property_id == IS_ABLE_TO_ACT:
            return creature.can_act()
        if property_id == IS_CONCENTRATING:
            return creature.concentration_ability is not None
        if property_id == IS_OWN_SUMMON:
            return creature.summoner is user
        if property_id == IS_SUMMONED:
            return creature.summoner is not None
        return not fight.uses_grid or has_line_of_sight(fight, user, creature)


def measure_distance(context: AbilityContext, first: Fighter, second: Fighter) -> i64:
    """Return the distance in the game's units.

    Without a grid, the two parties to a ranged ability are at its range, and all others adjacent.
    """
    if first is second:
        return 0
    fight = context.fight
    square_size = fight.movement_rules.square_size
    if fight.uses_grid:
        return compute_distance(first, first.x, first.y, second) * square_size
    cause, opponent = context.get_cause(), context.other or context.target
    is_party = (first is context.user and second is opponent) or (
        second is context.user and first is opponent
    )
    if is_party and cause is not None and cause.range and first.side != second.side:
        return cause.range
    return square_size


@final
class PropertyVariable(Formula):
    """A property of the creature in `role`, or 0 if no creature has that role."""

    def __init__(self, role: i64, creature_property: CreatureProperty) -> None:
        super().__init__()
        self.role = role
        self.creature_property: Final = creature_property

    def evaluate(self, context: AbilityContext) -> i64:
        creature = context.find_creature(self.role)
        return i64(0) if creature is None else self.creature_property.read(context, creature)

    def format_working(self, context: AbilityContext) -> str:
        # The numbers of other creatures may be secret.
        if context.find_creature(self.role) is not context.user:
            return ""
        return f"{self.evaluate(context)} {self.creature_property.name}"


@final
class StateTest(Formula):
    """Whether the creature in `role` has a tag, a condition or an effect.

    With `is_own`, only an effect that the user applied counts.
    """

    def __init__(self, role: i64, state: str, is_own: bool) -> None:
        super().__init__()
        self.role = role
        self.state: Final = state
        self.is_own = is_own

    def evaluate(self, context: AbilityContext) -> i64:
        creature = context.find_creature(self.role)
        if creature is None:
            return 0
        state = self.state
        for active_effect in creature.effects:
            effect = active_effect.effect
            is_match = effect.name == state or effect.group == state
            if is_match and (not self.is_own or active_effect.source is context.user):
                return 1
        if self.is_own:
            return 0
        is_tag = len(creature.tags) > 0 and state in creature.tags
        return i64(is_tag or context.fight.rules.has_condition(creature, state))


@final
class IdentityTest(Formula):
    def __init__(self, role: i64, other_role: i64) -> None:
        super().__init__()
        self.role = role
        self.other_role = other_role

    def evaluate(self, context: AbilityContext) -> i64:
        creature = context.find_creature(self.role)
        return i64(creature is not None and creature is context.find_creature(self.other_role))


@final
class DistanceVariable(Formula):
    def __init__(self, role: i64, other_role: i64) -> None:
        super().__init__()
        self.role = role
        self.other_role = other_role

    def evaluate(self, context: AbilityContext) -> i64:
        first, second = context.find_creature(self.role), context.find_creature(self.other_role)
        if first is None or second is None:
            return 0
        return measure_distance(context, first, second)


@final
class CreatureCount(Formula):
    """The number of creatures in the fight for which `predicate` holds."""

    def __init__(self, predicate: Formula) -> None:
        super().__init__()
        self.predicate = predicate

    def evaluate(self, context: AbilityContext) -> i64:
        count: i64 = 0
        record_work(len(context.fight.fighters))
        for fighter in context.fight.fighters:
            if fighter.is_in_fight():
                context.counted = fighter
                count += i64(self.predicate.evaluate(context) != 0)
        context.counted = None
        return count

    def list_operands(self) -> tuple[Formula, ...]:
        return (self.predicate,)


@final
class AbilityKeywordTest(Formula):
    """Whether the ability in use has `keyword`: see `Ability.keywords`."""

    def __init__(self, keyword: str) -> None:
        super().__init__()
        self.keyword: Final = keyword

    def evaluate(self, context: AbilityContext) -> i64:
        cause = context.get_cause()
        return i64(cause is not None and self.keyword in cause.keywords)


@final
class EventTopicTest(Formula):
    def __init__(self, topic: str) -> None:
        super().__init__()
        self.topic = topic

    def evaluate(self, context: AbilityContext) -> i64:
        event = context.event
        return i64(event is not None and self.topic in event.topics)


@final
class ExtremeFaceVariable(Formula):
    """The highest or the lowest face of the triggering roll."""

    def __init__(self, is_highest: bool) -> None:
        super().__init__()
        self.is_highest = is_highest

    def evaluate(self, context: AbilityContext) -> i64:
        event = context.event
        if event is None:
            return 0
        faces = event.list_faces()
        return max(faces) if self.is_highest else min(faces)


@final
class ExplodedDiceVariable(Formula):
    """The number of dice that explosions added to the current use's latest roll."""

    def evaluate(self, context: AbilityContext) -> i64:
        return context.exploded_die_count


@final
class ContextVariable(Formula):
    """A value of the triggering event or of the current use."""

    def __init__(self, name: str, variable_id: i64) -> None:
        super().__init__()
        self.name = name
        self.variable_id = variable_id

    def format_working(self, context: AbilityContext) -> str:
        # The other variables can describe a secret roll.
        if self.variable_id == SPENT_COUNT:
            return f"{self.evaluate(context)} spent"
        is_public = self.variable_id in (SPENT_TOTAL, ROLLED_DAMAGE, ROUND)
        return str(self.evaluate(context)) if is_public else ""

    def evaluate(self, context: AbilityContext) -> i64:
        variable_id, event = self.variable_id, context.event
        if variable_id == IS_HIT:
            return i64(context.get_outcome() >= OUTCOME_HIT)
        if variable_id == IS_CRIT:
            return i64(context.get_outcome() == OUTCOME_CRIT)
        if variable_id == IS_MISS:
            return i64(context.get_outcome() == OUTCOME_MISS)
        if variable_id == SPENT_COUNT:
            return context.spent_count
        if variable_id == SPENT_TOTAL:
            return context.spent_total
        if variable_id == TOTAL_DAMAGE:
            return context.total_damage
        if variable_id == ROLLED_DAMAGE:
            return context.rolled_damage
        if variable_id == ROUND:
            return context.fight.round
        if variable_id == IS_ON_MAP:
            return i64(context.fight.uses_grid)
        if variable_id >= CAUSE_MANA:
            cause = context.get_cause()
            if cause is None:
                return 0
            return cause.mana if variable_id == CAUSE_MANA else cause.level
        if variable_id == MARGIN and (context.outcome or event is None):
            return context.margin
        if event is None:
            return 0
        if variable_id == MARGIN:
            return event.amount - event.dc
        if variable_id == AMOUNT:
            return event.amount
        return event.face if variable_id == DIE_FACE else event.sides
