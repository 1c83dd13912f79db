"""Assigns a starting square to each fighter of an encounter."""

from fracas.engine.fighter import Fighter
from fracas.grid.board import EMPTY, SHARED, Board
from fracas.grid.layout import MapLayout
from fracas.grid.paths import find_nearest_free_square
from fracas.grid.squares import NO_SQUARE, format_square
from fracas.sheets.map import Square


class FighterPlacer:
    """Tracks occupied squares. Place explicit squares first, so that no cluster takes one."""

    def __init__(self, layout: MapLayout) -> None:
        self.board = Board(layout)
        self.labels_by_cell: dict[tuple[int, int, int], str] = {}

    def place_fighters_at_squares(
        self, template: Fighter, labels: list[str], squares: tuple[Square, ...]
    ) -> list[Square]:
        """Occupy `squares`: one per label, or a single one for the first of `labels`."""
        if not squares:
            raise ValueError(f"on a map, {template.creature_type} needs a square, as in 'at: C5'")
        if len(squares) not in (1, len(labels)):
            raise ValueError(f"it names {len(squares)} squares, but the count is {len(labels)}")
        for label, (x, y) in zip(labels, squares, strict=False):
            self.reserve_fighter_footprint(template, label, x, y)
        return list(squares)

    def place_fighters_near_origin(
        self, template: Fighter, labels: list[str], origin: Square
    ) -> list[Square]:
        board, size, width = self.board, template.size_in_squares, self.board.layout.width
        board.clear_occupancy()
        for x, y, height in self.labels_by_cell:
            if template.starting_height <= height < template.starting_height + size:
                board.add_footprint_occupancy(x, y, 1, size, SHARED)
        squares = []
        for label in labels:
            square = find_nearest_free_square(board, origin[1] * width + origin[0], size)
            if square == NO_SQUARE or board.get_occupancy(square) != EMPTY:
                raise ValueError(f"there is no room for {label} around {format_square(*origin)}")
            y, x = divmod(int(square), int(width))
            self.reserve_fighter_footprint(template, label, x, y)
            board.add_footprint_occupancy(x, y, size, size, SHARED)
            squares.append((x, y))
        return squares

    def reserve_fighter_footprint(self, template: Fighter, label: str, x: int, y: int) -> None:
        layout, size = self.board.layout, template.size_in_squares
        if not layout.is_in_bounds(x, y):
            raise ValueError(layout.format_bounds_error(x, y))
        if not self.board.can_fit_footprint(x, y, size):
            area_text = format_square(x, y)
            if size > 1:
                area_text = f"{size} by {size} squares from {area_text}"
            raise ValueError(
                f"{label} cannot stand on {area_text}: blocked by a wall, a door or the map's edge"
            )
        for cell_index in range(size**3):
            cell = (
                x + cell_index % size,
                y + cell_index // size % size,
                template.starting_height + cell_index // size**2,
            )
            occupant = self.labels_by_cell.setdefault(cell, label)
            if occupant != label:
                raise ValueError(f"{label} and {occupant} are both on {format_square(*cell[:2])}")
