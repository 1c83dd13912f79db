"""Assigns map squares to the creatures of a draft that have none."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from fracas.encounters.placement import FighterPlacer
from fracas.engine.fighter import Fighter
from fracas.errors import BadInput
from fracas.grid.layout import MapLayout
from fracas.sheets import fields
from fracas.sheets.combatant import SQUARES_BY_SIZE
from fracas.sheets.map import Square, parse_squares


@dataclass
class PlacementGroup:
    """The creatures of one sheet, built from unvalidated fields."""

    is_hero: bool
    labels: list[str]
    creature: Fighter
    # None if the sheet's `at` is invalid.
    declared_squares: list[Square] | None
    squares: list[Square]

    @classmethod
    def from_sheet(
        cls, sheet: dict[str, Any], labels: list[str], is_hero: bool
    ) -> "PlacementGroup":
        creature, declared_squares = Fighter(), None
        with suppress(ValueError):
            creature.size_in_squares = SQUARES_BY_SIZE.get(
                fields.normalize_keyword(sheet.get("size") or ""), 1
            )
        with suppress(ValueError):
            creature.starting_height = min(1, fields.parse_integer(sheet.get("height") or 0)) * 100
        with suppress(ValueError):
            declared_squares = list(parse_squares(sheet["at"])) if sheet.get("at") else []
        return cls(
            is_hero, labels, creature, declared_squares, (declared_squares or [])[: len(labels)]
        )

    def needs_sheet_update(self) -> bool:
        """Return whether `at` must be rewritten. One square is a valid anchor for a group."""
        if self.declared_squares is None or len(self.squares) != len(self.labels):
            return False
        return len(self.declared_squares) not in (1, len(self.labels))


def assign_group_squares(layout: MapLayout, groups: list[PlacementGroup]) -> None:
    """Place unplaced creatures next to their allies, or else near their side's end of the map."""
    placer = FighterPlacer(layout)
    for group in groups:
        for label, square in zip(group.labels, group.squares, strict=False):
            with suppress(ValueError):
                placer.reserve_fighter_footprint(group.creature, label, *square)
    # Groups with a single anchor square are placed first, as the loader does.
    for group in sorted(groups, key=lambda group: len(group.declared_squares or ()) != 1):
        unplaced_labels = group.labels[len(group.squares) :]
        if group.declared_squares is None or not unplaced_labels:
            continue
        allies = (other_group for other_group in groups if other_group.is_hero == group.is_hero)
        allied_squares = (
            square for other_group in (group, *allies) for square in other_group.squares
        )
        size = group.creature.size_in_squares
        fitting_squares = (
            square for square in allied_squares if placer.board.can_fit_footprint(*square, size)
        )
        with suppress(ValueError):
            anchor_square = next(fitting_squares, None) or find_start_square(
                placer, size, is_left=group.is_hero
            )
            group.squares += placer.place_fighters_near_origin(
                group.creature, unplaced_labels, anchor_square
            )


def relocate_displaced_creatures(layout: MapLayout, groups: list[PlacementGroup]) -> list[str]:
    """Move each creature whose square is unusable in `layout`, and return their labels."""
    placer, displaced_creatures = FighterPlacer(layout), []
    for group in groups:
        for index, square in enumerate(group.squares):
            try:
                placer.reserve_fighter_footprint(group.creature, group.labels[index], *square)
            except ValueError:
                displaced_creatures.append((group, index))
    for group, index in displaced_creatures:
        label, size = group.labels[index], group.creature.size_in_squares
        for square in iter_squares_by_distance(layout, group.squares[index]):
            # A failed `reserve_fighter_footprint` can leave cells marked, so check them first.
            if placer.board.can_fit_footprint(*square, size) and not is_square_occupied(
                placer, group, square
            ):
                placer.reserve_fighter_footprint(group.creature, label, *square)
                group.squares[index] = square
                break
        else:
            raise BadInput(f"cannot change the map: it has no room for {label}")
    return [group.labels[index] for group, index in displaced_creatures]


def is_square_occupied(placer: FighterPlacer, group: PlacementGroup, square: Square) -> bool:
    origin = (*square, group.creature.starting_height)
    ranges = (range(start, start + group.creature.size_in_squares) for start in origin)
    return any(cell in placer.labels_by_cell for cell in product(*ranges))


def iter_squares_by_distance(layout: MapLayout, origin: Square) -> Iterator[Square]:
    """Yield the squares of `layout` in rings around the one that is nearest to `origin`."""
    center_x, center_y = min(origin[0], layout.width - 1), min(origin[1], layout.height - 1)
    for distance in range(layout.width + layout.height):
        for y in range(max(0, center_y - distance), min(layout.height, center_y + distance + 1)):
            offset = distance - abs(y - center_y)
            for x in dict.fromkeys((center_x - offset, center_x + offset)):
                if 0 <= x < layout.width:
                    yield x, y


def find_start_square(placer: FighterPlacer, size: int, is_left: bool) -> Square:
    layout = placer.board.layout
    target_x, target_y = layout.width // 4, layout.height // 2
    target_x = target_x if is_left else layout.width - 1 - target_x
    all_squares = iter_squares_by_distance(layout, (target_x, target_y))
    return next(
        (square for square in all_squares if placer.board.can_fit_footprint(*square, size)), (0, 0)
    )
