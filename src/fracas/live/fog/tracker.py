"""`FogTracker` keeps the fog's state current while a command runs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from mypy_extensions import i64

from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_GONE, Fighter
from fracas.engine.fog_hooks import FogHooks
from fracas.engine.movement import is_hidden_from_players
from fracas.grid.board import Board
from fracas.grid.layout import MapLayout
from fracas.live.attribute_overrides import Assignments, override_attributes
from fracas.live.fog.known_map import build_known_layout, get_door_facing_squares
from fracas.live.fog.masks import (
    create_mask,
    get_full_mask,
    list_footprint_squares,
)
from fracas.live.fog.narrator import FogNarrator, update_names
from fracas.live.fog.numbering import renumber_discovered_fighters
from fracas.live.fog.sight import PartySight, get_vision_key
from fracas.live.fog.state import FogState, create_sighting, insert_sightings
from fracas.live.wall_edits import map_door_indices


class FogTracker(FogHooks):
    """The fog of a fight that has a map. It is `Fight.fog` while it is enabled."""

    def __init__(self, fight: Fight, layout: MapLayout, state: FogState) -> None:
        super().__init__()
        self.fight = fight
        self.layout = layout
        self.load_state(state)

    def load_state(self, state: FogState) -> None:
        self.state = state
        self.unseen_ids = state.unseen_ids
        self.fight.fog = self if state.is_enabled else None
        self.narrator = FogNarrator(self.fight, state)
        self.is_tracking = False
        # The last computation of sight, and its inputs.
        self.sight: PartySight | None = None
        self.sight_key: object = None
        # (x, y, height) by id, of the fighters in sight.
        self.seen_positions: dict[int, tuple[int, int, int]] = {}
        # The mover that `stop_on_new_enemy` applies to, and the enemies that it has come upon.
        self.cautious_mover: Fighter | None = None
        self.new_enemies: list[Fighter] = []

    def start_tracking(self) -> None:
        """Follow the command that is about to run on the fight, which holds the saved state."""
        self.is_tracking, self.fight.log.fog = True, self.fight.fog
        self.seen_positions = {
            fighter.id: (fighter.x, fighter.y, fighter.height)
            for fighter in self.fight.fighters
            if fighter.id not in self.unseen_ids
        }

    def restart_tracking(self) -> None:
        """Forget all fighters and compute the sight silently, as at the start of a fight."""
        self.unseen_ids.clear()
        self.state.sightings.clear()
        self.load_state(self.state)
        self.is_tracking, self.fight.log.fog = True, self.fight.fog
        self.refresh_sight()

    def replace_layout(self, layout: MapLayout) -> None:
        self.state.toggled_doors = map_door_indices(self.state.toggled_doors, self.layout, layout)
        self.layout, self.sight, self.sight_key = layout, None, None

    def finish_command(self) -> None:
        """Account for the changes that no event accompanied."""
        if self.state.is_enabled:
            self.refresh_sight()
            self.refresh_fighters(self.fight.fighters)
            self.narrator.announce_changes()

    def refresh_sight(self) -> None:
        fight, state = self.fight, self.state
        if not state.is_enabled:
            return
        key = get_vision_key(fight), state.revealed_mask, state.covered_mask
        if key != self.sight_key:
            self.sight, self.sight_key = PartySight(fight, self.sight), key
            self.refresh_squares(self.sight)
            self.refresh_fighters(fight.fighters)

    def refresh_squares(self, sight: PartySight) -> None:
        state = self.state
        state.visible_mask = sight.compute_visible_mask() | state.revealed_mask
        if state.covered_mask:
            own_mask = create_mask(self.layout, sight.observer_squares)
            state.visible_mask &= ~state.covered_mask | own_mask
        state.explored_mask |= state.visible_mask
        outdated_doors = set(state.toggled_doors) ^ set(self.fight.toggled_doors)
        seen_doors = set(filter(self.is_door_visible, outdated_doors))
        state.toggled_doors = tuple(sorted(set(state.toggled_doors) ^ seen_doors))

    def refresh_fighters(self, fighters: Iterable[Fighter]) -> None:
        lost_fighters, new_fighters = [], []
        for fighter in fighters:
            if fighter.is_hidden:
                self.state.sightings.pop(fighter.id, None)
            if self.is_fighter_in_sight(fighter):
                if fighter.id in self.unseen_ids:
                    self.discover_fighter(fighter)
                self.seen_positions[fighter.id] = fighter.x, fighter.y, fighter.height
                if not (fighter.is_hidden or fighter.id in self.state.known_ids):
                    new_fighters.append(fighter)
            elif fighter.id in self.seen_positions:
                lost_fighters.append(fighter)
            else:
                self.unseen_ids.add(fighter.id)
        if lost_fighters:
            self.remember_fighters(lost_fighters)
        # A preview's fight is not tracked, and its names must stay as they are displayed.
        if new_fighters and self.is_tracking:
            self.register_known_fighters(new_fighters)

    def register_known_fighters(self, fighters: list[Fighter]) -> None:
        if self.unseen_ids:
            former_names = renumber_discovered_fighters(self.fight, fighters, self.state.known_ids)
            self.narrator.former_names = former_names | self.narrator.former_names
        self.state.known_ids.update(fighter.id for fighter in fighters)

    def is_fighter_in_sight(self, fighter: Fighter) -> bool:
        sight, state = self.sight, self.state
        assert sight is not None
        if (sight.is_unlimited and not state.covered_mask) or fighter.get_controller():
            return True
        if fighter.status == STATUS_GONE:
            return fighter.id in self.seen_positions
        squares = list_footprint_squares(self.layout, fighter)
        if state.covered_mask:
            squares = [square for square in squares if not state.covered_mask >> square & 1]
        if state.revealed_mask and any(state.revealed_mask >> square & 1 for square in squares):
            return not is_hidden_from_players(self.fight, fighter)
        return bool(squares) and sight.can_locate_fighter(fighter, squares)

    def discover_fighter(self, fighter: Fighter) -> None:
        self.unseen_ids.remove(fighter.id)
        sighting = self.state.sightings.pop(fighter.id, None)
        if fighter.is_hidden:
            return
        self.narrator.queue_appearance(fighter, is_first=sighting is None)
        is_expected = sighting is not None and (sighting.x, sighting.y) == (fighter.x, fighter.y)
        mover = self.cautious_mover
        if mover and fighter.side != mover.side and fighter.is_in_fight() and not is_expected:
            self.new_enemies.append(fighter)

    def remember_fighters(self, fighters: list[Fighter]) -> None:
        visible_ids = [
            other.id
            for other in self.fight.rules.order()
            if other.is_in_fight() and not other.is_secret()
        ]
        known_ids = insert_sightings(visible_ids, self.state.sightings.values())
        for fighter in fighters:
            position = self.seen_positions.pop(fighter.id)
            if not fighter.is_hidden:
                sighting = create_sighting(self.fight, fighter, position, known_ids)
                self.state.sightings[fighter.id] = sighting
                self.narrator.queue_disappearance(fighter)
        self.unseen_ids.update(fighter.id for fighter in fighters)

    def forget_region(self, mask: int) -> None:
        """Make the squares of `mask` unexplored, and forget whoever was last seen on them."""
        self.refresh_sight()
        state, width = self.state, self.layout.width
        state.explored_mask &= ~mask | state.visible_mask
        for sighting in list(state.sightings.values()):
            if mask >> (sighting.y * width + sighting.x) & 1:
                del state.sightings[sighting.id]

    @contextmanager
    def stop_on_new_enemy(self, mover: Fighter) -> Iterator[list[Fighter]]:
        self.cautious_mover, self.new_enemies = mover, []
        try:
            yield self.new_enemies
        finally:
            self.cautious_mover = None

    def handle_step(self, mover: Fighter) -> bool:
        self.refresh_sight()
        return mover is self.cautious_mover and bool(self.new_enemies)

    def log_event(
        self, text: str, subjects: list[Fighter], is_heading: bool, is_secret: bool
    ) -> None:
        old_names = {subject.name: subject for subject in subjects}
        self.refresh_sight()
        # A game's own state, such as who hides from whom, is not in the vision key.
        self.refresh_fighters(dict.fromkeys(subjects))
        self.narrator.log_event(update_names(text, old_names), subjects, is_heading, is_secret)

    def log_position(self, mover: Fighter, text: str, is_secret: bool) -> None:
        old_names = {mover.name: mover}
        self.refresh_sight()
        self.narrator.log_position(mover, update_names(text, old_names), is_secret)

    def is_square_explored(self, square: i64) -> bool:
        return bool(self.state.explored_mask >> int(square) & 1)

    def is_square_visible(self, square: i64) -> bool:
        return bool(self.state.visible_mask >> int(square) & 1)

    def is_door_visible(self, door_index: i64) -> bool:
        return any(map(self.is_square_visible, get_door_facing_squares(self.layout, door_index)))

    def is_map_fully_known(self) -> bool:
        is_explored = self.state.explored_mask == get_full_mask(self.layout)
        return is_explored and self.state.toggled_doors == self.fight.toggled_doors

    def get_known_layout(self) -> MapLayout:
        return build_known_layout(self.layout, self.state.explored_mask, self.state.toggled_doors)

    def list_known_map_assignments(self) -> Assignments:
        """Return the attribute values that leave the fight only the map that players know."""
        fight, width = self.fight, self.layout.width
        values: dict[str, Any] = {
            "dropped_weapons": tuple(
                (weapon, x, y)
                for weapon, x, y in fight.dropped_weapons
                if self.is_square_visible(y * width + x)
            )
        }
        if not self.is_map_fully_known():
            layout = self.get_known_layout()
            values |= {"board": Board(layout), "toggled_doors": (), "area_cache": {}}
            values["is_unobstructed"] = layout.is_obstacle_free
        assignments: Assignments = [(fight, values)]
        for fighter in fight.fighters:
            if fighter.id in self.unseen_ids:
                assignments.append((fighter, {"status": STATUS_GONE}))
            assignments += [
                (effect, {"zone_squares": self.filter_zone_squares(fighter, effect.zone_squares)})
                for effect in fighter.effects
                if effect.zone_squares
            ]
        return assignments

    def filter_zone_squares(self, owner: Fighter, squares: Iterable[int]) -> tuple[int, ...]:
        """Return the `squares` of a zone that are in sight, or explored if it is a player's."""
        is_known = self.is_square_explored if owner.get_controller() else self.is_square_visible
        return tuple(filter(is_known, squares))

    @contextmanager
    def restrict_to_known_map(self) -> Iterator[None]:
        assignments = [*self.list_known_map_assignments(), (self.fight.log, {"fog": None})]
        with override_attributes(assignments):
            yield


def get_fog(fight: Fight) -> FogTracker | None:
    """Return the fog of `fight`, or None if it is off."""
    return fight.fog if isinstance(fight.fog, FogTracker) else None


def get_explored_mask(fight: Fight) -> int | None:
    """Return the squares that players may be shown, or None if that is the whole map."""
    fog = get_fog(fight)
    if fog is None or fog.state.explored_mask == get_full_mask(fog.layout):
        return None
    return fog.state.explored_mask
