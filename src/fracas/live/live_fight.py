"""The in-memory state of a live fight: engine objects, sheet overrides and table settings."""

from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

from fracas.encounters.encounter import Encounter
from fracas.encounters.sheet_overrides import SheetOverrides
from fracas.engine import snapshot
from fracas.engine.events import EventLog
from fracas.engine.fighter import Fighter
from fracas.engine.questions import NO, NOT_ROLLED, Question
from fracas.live.fog.state import FOG_KEY, FogState
from fracas.live.fog.tracker import FogTracker
from fracas.live.standing_orders import is_frequent_reaction, is_selection_question
from fracas.live.waiting.settings import WAITING_KEY, WaitingSettings
from fracas.live.wall_edits import WALL_EDITS_KEY, WallEdits, get_edited_layout, map_door_indices
from fracas.sheets.table_settings import (
    ALL_REACTIONS,
    DICE_ROLLED,
    ORDER_ABOVE,
    ORDER_AFTERWARDS,
    ORDER_ALWAYS,
    ORDER_ASK,
    ORDER_NEVER,
)
from fracas.tactics.bots import BotController

BOT_FOR_ONE_TURN, BOT_PERMANENTLY = "a turn", "good"


@dataclass
class TableSettings:
    """Settings changed by commands. Fighters are identified by their id as a string."""

    ADDED_STORAGE_KEYS: ClassVar[tuple[str, ...]] = ("coach", WAITING_KEY, "former_players")

    dice_modes: dict[str, str] = field(default_factory=dict)
    standing_orders: dict[str, dict[str, str]] = field(default_factory=dict)
    bot_durations: dict[str, str] = field(default_factory=dict)
    # Fighters whose next turn is skipped.
    skipped_fighter_ids: list[str] = field(default_factory=list)
    health_display: str = ""
    has_player_commands: bool = False
    # Overrides the encounter's `table.coach`, unless it is None.
    is_coach_public: bool | None = None
    waiting: WaitingSettings = field(default_factory=WaitingSettings)
    # A hero with no `player` is its own player. These are the earlier names of each that was
    # renamed, by its current name. All are case-folded.
    former_player_names: dict[str, list[str]] = field(default_factory=dict)

    def list_former_names(self, player: str) -> list[str]:
        return self.former_player_names.get(player.casefold(), [])

    def rename_player(self, old_name: str, new_name: str) -> None:
        former_names = self.former_player_names.pop(old_name.casefold(), [])
        former_names += [old_name.casefold(), *self.list_former_names(new_name)]
        self.former_player_names[new_name.casefold()] = former_names

    def to_record(self) -> dict[str, Any]:
        """Return a deep copy of the settings, under their keys in a saved fight."""
        record = {
            "dice": dict(self.dice_modes),
            "orders": deepcopy(self.standing_orders),
            "bots": dict(self.bot_durations),
            "skips": list(self.skipped_fighter_ids),
            "health": self.health_display,
            "players_type": self.has_player_commands,
        } | ({} if self.is_coach_public is None else {"coach": self.is_coach_public})
        if self.waiting != WaitingSettings():
            record[WAITING_KEY] = self.waiting.to_record()
        if self.former_player_names:
            record["former_players"] = deepcopy(self.former_player_names)
        return record

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """Invert `to_record`. The result shares no mutable value with `record`."""
        expected_keys = ("dice", "orders", "bots", "skips", "health", "players_type")
        snapshot.validate_record_keys(cls, record, (*expected_keys, *cls.ADDED_STORAGE_KEYS))
        settings = cls()
        settings.dice_modes = dict(record["dice"])
        settings.standing_orders = deepcopy(record["orders"])
        settings.bot_durations = dict(record["bots"])
        settings.skipped_fighter_ids = list(record["skips"])
        settings.health_display = record["health"]
        settings.has_player_commands = record["players_type"]
        settings.is_coach_public = record.get("coach")
        settings.former_player_names = deepcopy(record.get("former_players", {}))
        if WAITING_KEY in record:
            settings.waiting = WaitingSettings.from_record(record[WAITING_KEY])
        return settings


class LiveFight:
    """A fight restored from `state`, or a new one that has not begun if `state` is None."""

    def __init__(self, encounter: Encounter, state: snapshot.State | None) -> None:
        self.encounter = encounter
        self.sheet_overrides = SheetOverrides(encounter, state)
        self.fight = self.sheet_overrides.fight
        self.settings = TableSettings.from_record(state["table"]) if state else TableSettings()
        # The fighters whose players had taken their seats when the running command began.
        self.seated_ids: list[int] = []
        # For the running command only: who missed a deadline ("" for the GM), and the fighters
        # whose current turn the bots play as a result, or as a queued turn's fallback.
        self.absent_controllers: set[str] = set()
        self.delegated_ids: set[int] = set()
        self.apply_health_display()
        self.wall_edits = WallEdits.from_record(state.get(WALL_EDITS_KEY) if state else None)
        self.saved_wall_edits = self.wall_edits
        if encounter.layout and any(self.wall_edits):
            layout = get_edited_layout(encounter.layout, self.wall_edits)
            self.fight.set_layout(layout, encounter.lighting)
        self.restore_state = (
            snapshot.create_state_restorer(
                self.fight, state, omits_house_rules=encounter.omits_house_rules
            )
            if state
            else lambda: None
        )
        self.restore_state()
        self.saved_state = state
        self.saved_names = [fighter.name for fighter in self.fight.fighters]
        board = self.fight.board
        self.fog = None if board is None else FogTracker(self.fight, board.layout, self.load_fog())

    def apply_wall_edits(self, edits: WallEdits) -> None:
        """Replace the layout. The doors that remain stay open or closed."""
        fight, fog, original_layout = self.fight, self.fog, self.encounter.layout
        if edits == self.wall_edits or original_layout is None or fog is None:
            return
        self.wall_edits, layout = edits, get_edited_layout(original_layout, edits)
        fight.toggled_doors = map_door_indices(fight.toggled_doors, fog.layout, layout)
        fight.set_layout(layout, self.encounter.lighting)
        fight.area_cache, fight.cached_square_count = {}, 0
        fog.replace_layout(layout)
        # The bots cache routes.
        vars(self).pop("bots", None)

    def load_fog(self) -> FogState:
        if self.saved_state is None:
            return FogState(is_enabled=self.encounter.table.fog)
        record = self.saved_state.get(FOG_KEY)
        return FogState() if record is None else FogState.from_record(record)

    def reset_state(self) -> None:
        """Restore the initial state, except sheet overrides. A new instance would be slower."""
        self.apply_wall_edits(self.saved_wall_edits)
        self.restore_state()
        self.fight.log = EventLog()
        if self.fog is not None and self.fog.is_tracking:
            self.fog.load_state(self.load_fog())
            for fighter, name in zip(self.fight.fighters, self.saved_names, strict=False):
                fighter.name = name

    @cached_property
    def bots(self) -> BotController:
        return self.encounter.create_bot_controller(self.fight)

    def serialize_state(self) -> snapshot.State:
        live_state = {
            "table": self.settings.to_record(),
            "sheets": self.sheet_overrides.to_record(),
        }
        if self.fog is not None and self.fog.state != FogState():
            live_state[FOG_KEY] = self.fog.state.to_record()
        if any(self.wall_edits):
            live_state[WALL_EDITS_KEY] = self.wall_edits.to_record()
        return snapshot.serialize_fight(self.fight) | live_state

    def apply_health_display(self) -> None:
        health_display = self.settings.health_display or self.encounter.table.health
        self.fight.is_monster_hp_public = health_display == "numbers"

    def is_handed_to_bots(self, fighter: Fighter) -> bool:
        """Return whether the 'bot' command applies to `fighter`. It overrides standing orders.

        A summon follows a summoner that the bots play for good, until it is taken back.
        """
        settings, fighter_key, summoner = self.settings, str(fighter.id), fighter.summoner
        return fighter_key in settings.bot_durations or (
            summoner is not None
            and fighter_key not in settings.waiting.manual_fighter_ids
            and settings.bot_durations.get(str(summoner.id)) != BOT_FOR_ONE_TURN
            and self.is_handed_to_bots(summoner)
        )

    def is_on_autopilot(self, fighter: Fighter) -> bool:
        waiting = self.settings.waiting
        is_enabled = "" in self.absent_controllers or (
            waiting.is_autopilot_on(self.encounter.table)
            and str(fighter.id) not in waiting.manual_fighter_ids
        )
        return is_enabled and not fighter.get_controller()

    def is_bot_controlled(self, fighter: Fighter) -> bool:
        return self.is_handed_to_bots(fighter) or self.is_on_autopilot(fighter)

    def mark_controller_absent(self, fighter: Fighter) -> None:
        self.absent_controllers.add(fighter.get_controller().casefold())

    def is_unattended(self, fighter: Fighter) -> bool:
        """Return whether nobody is there to answer the questions of `fighter`."""
        return (
            self.is_on_autopilot(fighter)
            or fighter.id in self.delegated_ids
            or fighter.get_controller().casefold() in self.absent_controllers
        )

    def get_dice_mode(self, fighter: Fighter) -> str:
        if self.is_handed_to_bots(fighter) or self.is_unattended(fighter):
            return DICE_ROLLED
        fighter_mode = (
            self.settings.dice_modes.get(str(fighter.id))
            or self.sheet_overrides.get_sheet(fighter).dice
        )
        if fighter_mode or fighter.master is None:
            return fighter_mode or (
                self.encounter.table.dice if fighter.get_controller() else DICE_ROLLED
            )
        return self.get_dice_mode(fighter.master)

    def can_coach_players(self) -> bool:
        """Return whether players may request suggestions and turning points."""
        override = self.settings.is_coach_public
        return self.encounter.table.coach if override is None else override

    def resolve_standing_order(self, question: Question) -> str:
        fighter, ability = question.respondent, question.ability
        names = [] if ability is None else [ability.name, ability.get_root().name]
        if is_selection_question(question):
            # These follow a decision to use the ability, so an order for all does not apply.
            order = self.find_standing_order(fighter, names or [question.topic])
            is_applicable = order == ORDER_ALWAYS or (
                order == ORDER_NEVER and NO in question.options
            )
            return order if is_applicable else ORDER_ASK
        if NO not in question.options:
            return ORDER_ASK
        names = [question.topic, *names] if question.topic in names else [question.topic]
        order = self.find_standing_order(fighter, [*names, ALL_REACTIONS])
        order = order or self.get_default_order(question)
        if order.startswith(ORDER_ABOVE):
            if question.damage == NOT_ROLLED:
                return ORDER_ASK
            order = ORDER_ALWAYS if question.damage > int(order.split()[1]) else ORDER_NEVER
        if order == ORDER_ALWAYS and self.fight.rules.has_pending_ability(question.respondent):
            return ORDER_ASK
        return order

    def list_standing_order_sources(self, fighter: Fighter) -> tuple[dict[str, str], ...]:
        """Return the mappings from reaction to order for `fighter`, by descending precedence."""
        return (
            self.settings.standing_orders.get(str(fighter.id), {}),
            self.sheet_overrides.get_sheet(fighter).reactions,
            self.encounter.table.reactions if fighter.get_controller() else {},
        )

    def find_standing_order(self, fighter: Fighter, names: list[str]) -> str:
        """Return the order of `fighter` for the first of `names` that has one, or ""."""
        for orders in self.list_standing_order_sources(fighter):
            for name in names:
                if order := orders.get(name.casefold()):
                    return order
        return ""

    def get_default_order(self, question: Question) -> str:
        fighter = question.respondent
        is_entered_by_gm = not (
            fighter.player or fighter.id in self.seated_ids or self.settings.has_player_commands
        )
        if question.topic.casefold() in self.encounter.game.retroactive_reactions:
            return ORDER_AFTERWARDS if is_entered_by_gm else ORDER_ASK
        # An offer lasts until the next input, which should come from the same person.
        can_amend = is_entered_by_gm or fighter in self.fight.rules.acting()
        return ORDER_AFTERWARDS if is_frequent_reaction(question, can_amend) else ORDER_ASK
