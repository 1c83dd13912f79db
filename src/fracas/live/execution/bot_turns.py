"""Plays the turns that need no input: those of bot-controlled and skipped fighters."""

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.live.fog.scouting import take_bot_actions
from fracas.live.live_fight import BOT_FOR_ONE_TURN, LiveFight
from fracas.live.waiting.dormancy import is_skipped_as_unaware, try_stay_dormant
from fracas.live.waiting.queues import find_queued_turn

MAX_BOT_ROUND_COUNT = 100
TurnKey = tuple[int, int, str]


def run_automatic_turns(live_fight: LiveFight) -> None:
    """Play automatic turns until a participant has a decision to make."""
    fight = live_fight.fight
    fight.rules.advance_turn_if_done()
    last_round = fight.round + MAX_BOT_ROUND_COUNT
    completed_turns: set[tuple[int, TurnKey]] = set()
    while not fight.over:
        live_fight.delegated_ids &= {fighter.id for fighter in fight.rules.acting()}
        due_fighters = [
            fighter
            for fighter in list_acting_fighters(live_fight)
            if has_automatic_turn(live_fight, fighter)
            and (fighter.id, get_turn_key(fight)) not in completed_turns
        ]
        if not due_fighters:
            return
        if fight.round > last_round:
            fight.log.tell(
                f"The bots stop after {MAX_BOT_ROUND_COUNT} rounds; 'bot NAME off' takes one back"
            )
            return
        fight.rules.claim_turn(due_fighters[0])
        completed_turns |= {
            (fighter.id, get_turn_key(fight)) for fighter in list_acting_fighters(live_fight)
        }
        run_automatic_turn(live_fight)
        fight.rules.advance_turn_if_done()


def get_turn_key(fight: Fight) -> TurnKey:
    """Include the phase, because a game may let a fighter act without starting a new turn."""
    return fight.turn, fight.round, fight.rules.get_phase_name()


def list_acting_fighters(live_fight: LiveFight) -> list[Fighter]:
    return [fighter for fighter in live_fight.fight.rules.acting() if fighter.is_in_fight()]


def has_automatic_turn(live_fight: LiveFight, fighter: Fighter) -> bool:
    """A queued turn takes precedence over the bots, unless they were handed this very turn."""
    return (
        (live_fight.is_bot_controlled(fighter) and not find_queued_turn(live_fight, fighter))
        or live_fight.settings.bot_durations.get(str(fighter.id)) == BOT_FOR_ONE_TURN
        or fighter.id in live_fight.delegated_ids
        or is_skipped_as_unaware(live_fight, fighter)
        or str(fighter.id) in live_fight.settings.skipped_fighter_ids
    )


def has_turn_started(fight: Fight, fighter: Fighter) -> bool:
    """A game may let a fighter act, such as to declare, before its turn starts."""
    return fighter.last_turn_start_round == fight.round


def try_skip_turn(live_fight: LiveFight, fighter: Fighter) -> bool:
    """Return whether the acting `fighter` is skipped. The skip expires once its turn starts."""
    skipped_ids = live_fight.settings.skipped_fighter_ids
    if str(fighter.id) not in skipped_ids:
        return False
    if has_turn_started(live_fight.fight, fighter):
        skipped_ids.remove(str(fighter.id))
        live_fight.fight.log.tell(f"{fighter.name} loses this turn", fighter)
    return True


def run_automatic_turn(live_fight: LiveFight) -> None:
    """Play the current turn, and end it unless a human-controlled fighter shares it."""
    fight, settings = live_fight.fight, live_fight.settings
    turn, acting_fighters = fight.turn, list_acting_fighters(live_fight)
    automatic_fighters = [
        fighter for fighter in acting_fighters if has_automatic_turn(live_fight, fighter)
    ]
    live_fight.bots.set_human_controlled_ids(
        {other.id for other in fight.fighters if not live_fight.is_bot_controlled(other)}
        - live_fight.delegated_ids
    )
    for fighter in automatic_fighters:
        if try_skip_turn(live_fight, fighter):
            continue
        fighter_key, is_own_turn = str(fighter.id), has_turn_started(fight, fighter)
        if is_own_turn:
            settings.waiting.queued_turns.pop(fighter_key, None)
        if try_stay_dormant(live_fight, fighter):
            if is_own_turn:
                fight.log.log_standalone_event(f"{fighter.name} waits to be found", is_secret=True)
            continue
        fight.enforces_hiding = True
        try:
            take_bot_actions(live_fight.bots, fighter, turn)
        finally:
            fight.enforces_hiding = False
        if is_own_turn and settings.bot_durations.get(fighter_key) == BOT_FOR_ONE_TURN:
            del settings.bot_durations[fighter_key]
    live_fight.delegated_ids -= {fighter.id for fighter in automatic_fighters}
    if (
        acting_fighters
        and automatic_fighters == acting_fighters
        and fight.turn == turn
        and not fight.over
    ):
        fight.rules.end_turn(acting_fighters[0])
