"""Observes what a fighter's bot would do, so that its play is among the candidates."""

from dataclasses import dataclass, field

from librt.random import Random
from mypy_extensions import i64

from fracas.dice.roller import FaceSource, Roller
from fracas.engine.fighter import Fighter
from fracas.grid.squares import NO_SQUARE
from fracas.lab.suggestions.rollouts import RolloutPosition
from fracas.sheets.map import Square


@dataclass
class BotObservation:
    event_texts: list[str] = field(default_factory=list)
    # The square of the actor at its first roll, and after its turn.
    squares: list[Square] = field(default_factory=list)
    # The first square at which it aims an area.
    aim_squares: list[Square] = field(default_factory=list)


class ObservingFaceSource(FaceSource):
    """Gives the same faces in every instance, and records where `actor` stands and aims."""

    def __init__(self, actor: Fighter, map_width: int) -> None:
        super().__init__()
        self.actor = actor
        self.map_width = map_width
        self.random = Random(0)
        self.observation = BotObservation()

    def get_next_face(self, sides: i64) -> i64:
        actor, observation = self.actor, self.observation
        if not observation.squares:
            observation.squares.append((actor.x, actor.y))
        if not observation.aim_squares and actor.target_square != NO_SQUARE:
            y, x = divmod(actor.target_square, self.map_width)
            observation.aim_squares.append((x, y))
        return self.random.randrange(sides) + 1


def begin_logged_trial(position: RolloutPosition, actor: Fighter) -> BotObservation:
    """Restore `position` with fixed dice, and claim the turn for `actor`."""
    fight = position.fight
    face_source = ObservingFaceSource(actor, fight.board.layout.width if fight.board else 1)
    position.restore_position(Roller(0, face_source))
    fight.rules.claim_turn(actor)
    fight.watched = True
    fight.log.events = []
    return face_source.observation


def end_logged_trial(position: RolloutPosition) -> list[str]:
    """Return the text of the events since `begin_logged_trial`."""
    position.fight.watched = False
    return [event.gm_text for event in position.fight.log.events]


def observe_bot(position: RolloutPosition, actor: Fighter) -> BotObservation:
    observation = begin_logged_trial(position, actor)
    position.live_fight.bots.take_actions(actor, position.fight.turn)
    observation.event_texts = end_logged_trial(position)
    observation.squares.append((actor.x, actor.y))
    return observation
