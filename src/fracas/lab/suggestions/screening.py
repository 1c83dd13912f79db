"""Reduces the generated plays of the acting fighters to the legal ones, the bot's own first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fracas.commands.action import UNKEYED_IDS
from fracas.commands.command import Command
from fracas.engine import snapshot, violations
from fracas.engine.fighter import Fighter
from fracas.errors import Refusal
from fracas.lab.suggestions.bot_observation import begin_logged_trial, end_logged_trial, observe_bot
from fracas.lab.suggestions.candidates import Play, PlayGenerator
from fracas.lab.suggestions.rollouts import RolloutPosition
from fracas.live.commands import parser
from fracas.live.commands.validator import build_validated_commands

MAX_ACTOR_COUNT = 4


@dataclass(frozen=True)
class LegalPlay:
    texts: Play
    commands: list[Command]
    # How many of its first events the bot's turn also begins with; 0 if the two diverge.
    bot_agreement: int


def list_legal_plays(
    position: RolloutPosition, actors: Sequence[Fighter], is_timed_out: Callable[[], bool]
) -> list[LegalPlay]:
    """Return the plays of one of `actors` per creature type, and the end of the turn."""
    plays: list[LegalPlay] = []
    covered_types: set[str | int] = set()
    position.live_fight.reset_state()
    for actor in sorted(actors, key=lambda actor: not has_usable_ability(position, actor)):
        creature_type = actor.id if actor.is_hero else actor.key
        if len(covered_types) == MAX_ACTOR_COUNT or (plays and is_timed_out()):
            break
        if creature_type not in covered_types and (
            actor_plays := list_actor_plays(position, actor, is_timed_out)
        ):
            covered_types.add(creature_type)
            plays += actor_plays
    ending = try_play(position, actors[0], (f"{actors[0].name}: end",), bot_event_texts=[])
    # With no agreement, the bot does nothing more, or something that no command here does.
    return sorted([*filter(None, [ending]), *plays], key=lambda play: -play.bot_agreement)


def has_usable_ability(position: RolloutPosition, actor: Fighter) -> bool:
    return any(
        violations.find_use_violation(position.fight, actor, ability) is None
        for ability in (*actor.list_weapons(), *actor.abilities)
        if not ability.when
    )


def list_actor_plays(
    position: RolloutPosition, actor: Fighter, is_timed_out: Callable[[], bool]
) -> list[LegalPlay]:
    observation = observe_bot(position, actor)
    generator = PlayGenerator(position, actor, observation)
    plays: list[LegalPlay] = []
    for texts in generator.list_plays():
        if plays and is_timed_out():
            return plays
        if play := try_play(position, actor, texts, observation.event_texts):
            plays.append(play)
    if not any(play.bot_agreement for play in plays) and observation.event_texts:
        # The bot does something that the menu does not list, such as converting an action.
        for texts in generator.list_unlisted_plays():
            play = try_play(position, actor, texts, observation.event_texts)
            if play and play.bot_agreement:
                return [*plays, play]
    return plays


def try_play(
    position: RolloutPosition, actor: Fighter, texts: Play, bot_event_texts: list[str]
) -> LegalPlay | None:
    """Parse and run `texts`. Return None if they are refused, or if they change nothing."""
    fight, context = position.fight, (position.live_fight, position.participant, UNKEYED_IDS)
    begin_logged_trial(position, actor)
    initial_state = snapshot.serialize_fight(fight)
    commands: list[Command] = []
    try:
        for text in texts:
            commands += build_validated_commands(parser.parse_action(text, *context), *context)
        position.run_commands(commands)
    except Refusal:
        return None
    finally:
        event_texts = end_logged_trial(position)
    if snapshot.serialize_fight(fight) == initial_state:
        return None
    # The last action of a turn is followed by the events that begin the next turn.
    shared_count = min(len(event_texts), len(bot_event_texts))
    is_agreed = event_texts[:shared_count] == bot_event_texts[:shared_count]
    return LegalPlay(texts, commands, shared_count if is_agreed else 0)
