"""Operations that change the event that triggered their ability."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.fighter import Fighter
from fracas.engine.formula import Formula
from fracas.engine.operation import Operation
from fracas.engine.questions import Question
from fracas.engine.trigger_event import TriggerEvent

MAX_REROLL_COUNT: Final = 100
FIRST_DIE_LABEL: Final = "first"


@mypyc_attr(allow_interpreted_subclasses=True)
class EventOperation(Operation):
    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        event, fight = context.event, context.fight
        if event is None:
            return
        previous_amount, previous_face = event.amount, event.face
        self.change_event(context, event, target)
        if fight.watched and (event.amount != previous_amount or event.face != previous_face):
            change_text = f"{previous_amount} into {event.amount}"
            if event.face != previous_face:
                change_text = f"the die's {previous_face} into {event.face}"
            text = f"{ability.name} turns {change_text}"
            fight.log.tell(text, context.user, event.actor, event.recipient)
        elif fight.watched and fight.log.pending_details:
            text = f"{ability.name} changes nothing"
            fight.log.tell(text, context.user, event.actor, event.recipient)

    def change_event(self, context: AbilityContext, event: TriggerEvent, target: Fighter) -> None:
        raise NotImplementedError


@final
class SetAmountOperation(EventOperation):
    def __init__(self, amount: Formula) -> None:
        self.amount = amount

    def change_event(self, context: AbilityContext, event: TriggerEvent, target: Fighter) -> None:
        event.set_amount(self.amount.evaluate(context))


@final
class CancelOperation(EventOperation):
    def change_event(self, context: AbilityContext, event: TriggerEvent, target: Fighter) -> None:
        event.is_cancelled = True


@final
class RedirectOperation(EventOperation):
    """Makes the ability's target the recipient of the event."""

    def change_event(self, context: AbilityContext, event: TriggerEvent, target: Fighter) -> None:
        event.recipient = target


@final
class RerollOperation(EventOperation):
    def __init__(self, keep: i64) -> None:
        self.keep = keep

    def change_event(self, context: AbilityContext, event: TriggerEvent, target: Fighter) -> None:
        event.reroll(self.keep)


@final
class RerollDiceOperation(EventOperation):
    """Rerolls `count` dice one at a time. The user chooses each, if they differ."""

    def __init__(self, count: Formula, keep: i64) -> None:
        self.count = count
        self.keep = keep

    def change_event(self, context: AbilityContext, event: TriggerEvent, target: Fighter) -> None:
        for _ in range(min(self.count.evaluate(context), MAX_REROLL_COUNT)):
            event.reroll_die(prompt_for_die_index(context, event.list_faces()), self.keep)


def prompt_for_die_index(context: AbilityContext, faces: list[int]) -> i64:
    if len(faces) == 1:
        return 0
    labels = [FIRST_DIE_LABEL, *[str(face) for face in faces[1:]]]
    options = tuple(dict.fromkeys(labels))
    question = Question(context.user, "die", options, labels[faces.index(min(faces))])
    if context.fight.watched:
        question.text = f"Which die of {faces} does {context.user.name} reroll?"
    return labels.index(context.fight.ask(question))


@final
class SetDieOperation(EventOperation):
    def __init__(self, face: Formula) -> None:
        self.face = face

    def change_event(self, context: AbilityContext, event: TriggerEvent, target: Fighter) -> None:
        event.set_face(max(1, min(event.sides, self.face.evaluate(context))))


@final
class SetOutcomeOperation(EventOperation):
    def __init__(self, outcome: i64) -> None:
        self.outcome = outcome

    def change_event(self, context: AbilityContext, event: TriggerEvent, target: Fighter) -> None:
        event.outcome = self.outcome
