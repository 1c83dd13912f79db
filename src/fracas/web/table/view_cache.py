"""A cache of the views of a fight at one step, shared by all its subscribers."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from fracas.engine.fighter import Fighter
from fracas.errors import AgainstTheRules
from fracas.live.commands.waiting_verbs import is_whisper
from fracas.live.fog.tracker import get_explored_mask
from fracas.live.live_fight import LiveFight
from fracas.live.participants import SPECTATOR, Participant
from fracas.live.pictures import find_token_key
from fracas.live.storage.records import NO_STEP, EventRecord
from fracas.live.storage.save_file import SaveTransaction
from fracas.live.table import Table
from fracas.live.views.action_options import (
    ActionOption,
    filter_executable_options,
    list_affordable_built_in_options,
    reset_fight_for_actor,
)
from fracas.live.views.fight import (
    Event,
    View,
    build_fight_view,
    filter_visible_events,
)
from fracas.live.views.map import MapView, build_map_view
from fracas.live.waiting.timers import read_timers
from fracas.live.waiting.view import WaitingView, build_waiting_view
from fracas.name_matching import resolve_name
from fracas.web.table.fragment_cache import FragmentCache
from fracas.web.table.rows import CombatantRow, build_combatant_rows

GM_PARTICIPANT = Participant()


class FightVersion(NamedTuple):
    seed: str
    step_digest: str
    serial: int
    can_redo: bool


def read_fight_version(transaction: SaveTransaction) -> FightVersion:
    query = "SELECT seed, serial, head FROM fight JOIN steps ON number = head"
    seed, serial, head_number = transaction.fetch_row(query)
    return FightVersion(
        seed, transaction.hash_step(head_number), serial, transaction.has_step(head_number + 1)
    )


class ViewCache:
    def __init__(
        self, table: Table, transaction: SaveTransaction, previous_cache: "ViewCache | None"
    ) -> None:
        self.table = table
        self.fight_id = transaction.read_fight_id()
        self.picture_id: str = (
            previous_cache.picture_id if previous_cache else transaction.read_map_image_id()
        )
        self.token_digests = transaction.read_token_digests()
        self.version = read_fight_version(transaction)
        self.history_checksums = transaction.read_history_checksums()
        self.step = step = transaction.read_step(transaction.read_head_step_number())
        self.live_fight = LiveFight(table.encounter, step.state)
        self.fight = self.live_fight.fight
        self.views: dict[Participant, View] = {}
        self.rows_by_audience: dict[Participant, dict[str, CombatantRow]] = {}
        self.visible_fighters: dict[Participant, dict[str, Fighter]] = {}
        self.owned_fighters: dict[Participant, dict[str, Fighter]] = {}
        self.secret_fighters = [
            fighter
            for fighter in self.fight.fighters
            if fighter.is_secret() and fighter.get_controller()
        ]
        self.cached_actions: dict[tuple[int, int], list[ActionOption]] = {}
        self.timers = read_timers(transaction)
        self.events_by_participant: dict[Participant, list[Event]] = {}
        self.event_records: list[EventRecord]
        if (
            previous_cache is not None
            and previous_cache.history_checksums == self.history_checksums[:-1]
            and step.first_amended_number == NO_STEP
        ):
            self.event_records = previous_cache.event_records + step.events
            self.events_by_participant = {
                participant: events + filter_visible_events(participant, step.events)
                for participant, events in previous_cache.events_by_participant.items()
            }
        else:
            self.event_records = [
                event for _, step_events in transaction.read_step_events() for event in step_events
            ]
        self.map_views: dict[Participant, MapView] = {}
        # The last terrain that was rendered for the GM and for the players, and its HTML.
        self.terrain_by_is_gm: dict[bool, tuple[MapView, str]] = (
            {} if previous_cache is None else previous_cache.terrain_by_is_gm
        )
        self.fragments: FragmentCache = (
            FragmentCache() if previous_cache is None else previous_cache.fragments
        )

    def has_diverged_from(self, other: "ViewCache") -> bool:
        """Return whether a serial denotes different steps, as in two copies of a file."""
        checksums = dict(self.history_checksums)
        return (
            self.version.serial == other.version.serial
            and self.version.step_digest != other.version.step_digest
        ) or any(
            checksums.get(serial, checksum) != checksum
            for serial, checksum in other.history_checksums
        )

    @cached_property
    def scratch_fight(self) -> LiveFight:
        """A mutable copy of the fight, for previews and odds."""
        return LiveFight(self.table.encounter, self.step.state)

    def filter_events(
        self, participant: Participant, records: Iterable[EventRecord]
    ) -> list[Event]:
        former_names = self.live_fight.settings.list_former_names(participant.player)
        return filter_visible_events(participant, records, former_names)

    def get_events(self, participant: Participant) -> list[Event]:
        if participant not in self.events_by_participant:
            events = self.filter_events(participant, self.event_records)
            self.events_by_participant[participant] = events
        return self.events_by_participant[participant]

    @cached_property
    def whisper_records(self) -> list[EventRecord]:
        return list(filter(is_whisper, self.event_records))

    def build_waiting_view(self, participant: Participant) -> WaitingView:
        return build_waiting_view(self.live_fight, self.step, self.timers, participant)

    def get_view(self, participant: Participant) -> View:
        audience = self.get_audience(participant)
        if audience not in self.views:
            self.views[audience] = build_fight_view(self.live_fight, self.step, audience)
        return self.views[audience]

    def get_audience(self, participant: Participant) -> Participant:
        """Return `SPECTATOR` for a player who sees the same creatures, so that they share views."""
        has_secrets = participant.is_gm or any(
            map(participant.can_control_fighter, self.secret_fighters)
        )
        return participant if has_secrets else SPECTATOR

    def get_rows(self, participant: Participant) -> dict[str, CombatantRow]:
        audience = self.get_audience(participant)
        if audience not in self.rows_by_audience:
            self.rows_by_audience[audience] = build_combatant_rows(
                self.live_fight,
                self.get_view(audience),
                audience,
                self.table.ids,
                self.get_token_digest,
            )
        return self.rows_by_audience[audience]

    def get_map_view(self, participant: Participant) -> MapView | None:
        audience = self.get_audience(participant)
        if audience not in self.map_views and self.fight.board is not None:
            acting_names = self.get_view(audience).acting
            self.map_views[audience] = build_map_view(self.fight, audience, acting_names)
        return self.map_views.get(audience)

    def get_picture_mask(self, participant: Participant) -> int | None:
        """Return the squares of the map's picture that `participant` may get, or None for all."""
        return None if participant.is_gm else get_explored_mask(self.fight)

    def get_token_digest(self, fighter: Fighter) -> str:
        """Return the digest of the picture of `fighter`, or "" if it has none."""
        digests = self.token_digests
        return digests.get(find_token_key(self.live_fight, fighter, digests), "") if digests else ""

    def get_visible_fighters(self, participant: Participant) -> dict[str, Fighter]:
        audience = self.get_audience(participant)
        if audience not in self.visible_fighters:
            fighters = audience.list_present_fighters(self.fight)
            self.visible_fighters[audience] = {fighter.name: fighter for fighter in fighters}
        return self.visible_fighters[audience]

    def get_owned_fighters(self, participant: Participant) -> dict[str, Fighter]:
        """Return the fighters that `participant` controls and that have not left, by name."""
        if participant not in self.owned_fighters:
            self.owned_fighters[participant] = {
                name: fighter
                for name, fighter in self.get_visible_fighters(participant).items()
                if participant.can_control_fighter(fighter)
            }
        return self.owned_fighters[participant]

    def resolve_fighter(self, participant: Participant, name: str) -> Fighter:
        return resolve_name(name, self.get_visible_fighters(participant), "combatant")

    def resolve_owned_fighter(self, participant: Participant, name: str) -> Fighter:
        fighter = self.resolve_fighter(participant, name)
        if not participant.can_control_fighter(fighter):
            raise AgainstTheRules(f"you do not run {fighter.name}")
        return fighter

    def list_built_in_actions(self, actor: Fighter, participant: Participant) -> list[ActionOption]:
        """Return the actions of `actor`, cached for participants who see the same creatures."""
        cache_key = (actor.id, len(self.get_visible_fighters(participant)))
        if cache_key not in self.cached_actions:
            # Only an acting fighter needs the scratch fight, in which to claim its turn.
            is_acting = actor in self.fight.rules.acting()
            live_fight = self.scratch_fight if is_acting else self.live_fight
            actor = reset_fight_for_actor(live_fight, actor.id) if is_acting else actor
            options = list_affordable_built_in_options(live_fight, actor)
            self.cached_actions[cache_key] = filter_executable_options(
                self.scratch_fight, actor.id, participant, options
            )
        return self.cached_actions[cache_key]

    def group_fighter_names_by_player(self, participant: Participant) -> dict[str, list[str]]:
        """Return the names of the creatures that each player controls, by player name."""
        seats: dict[str, list[str]] = {}
        spellings: dict[str, str] = {}
        for fighter in self.get_visible_fighters(participant).values():
            if player := fighter.get_controller():
                player = spellings.setdefault(player.casefold(), player)
                seats.setdefault(player, []).append(fighter.name)
        return seats
