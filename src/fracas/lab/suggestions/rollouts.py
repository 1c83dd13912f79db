"""Rollouts: one play from a live position, and then the rest of the fight by bots."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from fracas.commands.command import Command
from fracas.dice.roll_recorder import RollRecorder
from fracas.dice.roller import Roller
from fracas.encounters.encounter import Encounter
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, STATUS_GONE
from fracas.engine.snapshot import State
from fracas.errors import BadInput, Refusal
from fracas.lab.luck.buckets import compute_bucket
from fracas.lab.simulating import list_missing_field_errors
from fracas.lab.suggestions.player_model import install_player_model
from fracas.lab.suggestions.playout import TurnSeeder, play_remaining_turns
from fracas.live.continuation import create_answerer, play_or_skip_turn
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.positions import PausedCommand
from fracas.live.views.redaction import is_sheet_visible
from fracas.tactics.bots import BotController

# In a score, a win counts 1. These terms reduce its noise, and order plays that always win or lose.
HP_MARGIN_WEIGHT, HERO_DEATH_PENALTY, ROUND_PENALTY = 0.25, 0.05, 0.002


class RolloutOutcome(NamedTuple):
    is_win: bool
    score: float
    # Its dice, for the control variates.
    recorder: RollRecorder


# seed -> the outcome of one rollout.
Rollout = Callable[[int], RolloutOutcome]


class RolloutPosition:
    """A position without an open question, as `participant` knows it."""

    def __init__(self, encounter: Encounter, state: State, participant: Participant) -> None:
        self.live_fight = live_fight = LiveFight(encounter, state)
        self.fight = live_fight.fight
        self.participant = participant
        if not participant.is_gm:
            install_player_model(live_fight, participant)
        require_complete_sheets(live_fight, participant)
        self.answerer = create_answerer(live_fight, live_fight.bots)
        self.skipped_ids = tuple(live_fight.settings.skipped_fighter_ids)
        self.roller = Roller(0)

    def restore_position(self, roller: Roller) -> None:
        self.live_fight.reset_state()
        self.live_fight.settings.skipped_fighter_ids = list(self.skipped_ids)
        self.fight.roller, self.fight.answerer = roller, self.answerer

    def run_commands(self, commands: Sequence[Command]) -> None:
        for command in commands:
            if not self.fight.over:
                command.verb.handler(command)
                self.fight.rules.advance_turn_if_done()

    def run_rollout(self, commands: Sequence[Command], side: int, seed: int) -> RolloutOutcome:
        self.roller.reseed(seed)
        self.restore_position(self.roller)
        recorder, first_turn = attach_recorder(self.fight, side), self.fight.turn
        # The dice can make a later command illegal, as when a move provokes a fatal attack.
        with suppress(Refusal):
            self.run_commands(commands)
        is_turn_seeded = self.fight.turn == first_turn
        return finish_rollout(self.live_fight, self.live_fight.bots, recorder, seed, is_turn_seeded)


def run_paused_rollout(paused_command: PausedCommand, side: int, seed: int) -> RolloutOutcome:
    recorder = attach_recorder(paused_command.complete_paused_command(seed), side)
    return finish_rollout(
        paused_command.live_fight, paused_command.bots, recorder, seed, is_turn_seeded=False
    )


def attach_recorder(fight: Fight, side: int) -> RollRecorder:
    recorder = fight.roller.recorder = RollRecorder(side)
    recorder.bucket = compute_bucket(fight, side)
    return recorder


def require_complete_sheets(live_fight: LiveFight, participant: Participant) -> None:
    """Raise `BadInput` if bots cannot play a sheet that is visible to `participant`."""
    fight = live_fight.fight
    for fighter in fight.fighters:
        if not is_sheet_visible(fight, fighter, participant):
            fighter.status = STATUS_GONE
    errors = list_missing_field_errors(live_fight)
    live_fight.reset_state()
    if errors:
        raise BadInput("\n  ".join(["the sheets lack fields that suggestions require:", *errors]))


def finish_rollout(
    live_fight: LiveFight,
    bots: BotController,
    recorder: RollRecorder,
    seed: int,
    is_turn_seeded: bool,
) -> RolloutOutcome:
    """Play to the end, and score the result for the side of `recorder`.

    With `is_turn_seeded`, the current turn keeps its dice, so a command rolls what the same play
    by a bot would.
    """
    fight, side = live_fight.fight, recorder.party_side
    first_round, seeder = fight.round, TurnSeeder(fight, recorder, seed)
    if is_turn_seeded and not fight.over:
        play_or_skip_turn(live_fight, bots)
    while live_fight.settings.skipped_fighter_ids and seeder.try_seed_turn():
        play_or_skip_turn(live_fight, bots)
    play_remaining_turns(seeder, bots)
    is_win = fight.over and fight.winner == side
    round_penalty = ROUND_PENALTY * int(fight.round - first_round) if is_win else 0
    return RolloutOutcome(is_win, is_win + score_survivors(fight, side) - round_penalty, recorder)


def score_survivors(fight: Fight, side: int) -> float:
    """Compare the fractions of HP left to `side` and its enemies, and count its dead heroes."""
    hp_totals, max_hp_totals, death_count = [0, 0], [1, 1], 0
    for fighter in fight.fighters:
        if fighter.status != STATUS_GONE:
            is_ally = fighter.side == side
            hp_totals[is_ally] += fighter.hp
            max_hp_totals[is_ally] += fighter.max_hp
            death_count += is_ally and fighter.is_hero and fighter.status == STATUS_DEAD
    hp_margin = hp_totals[1] / max_hp_totals[1] - hp_totals[0] / max_hp_totals[0]
    return HP_MARGIN_WEIGHT * hp_margin - HERO_DEATH_PENALTY * death_count
