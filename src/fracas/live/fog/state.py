"""The saved state of the fog. It holds results, so that displaying a step computes no sight."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from fracas.engine import snapshot
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.live.fighter_status import format_health, list_condition_names

# The key of the record in a step's state. Saves from before fog of war have none.
FOG_KEY = "fog"
MASK_FIELDS = ("visible_mask", "explored_mask", "revealed_mask", "covered_mask")
NO_FIGHTER = -1


@dataclass(frozen=True)
class Sighting:
    """A fighter as the players last saw it."""

    id: int
    name: str
    side: int
    x: int
    y: int
    size: int
    height: int
    is_in_fight: bool
    health: str
    conditions: list[str]
    hp: int | None
    max_hp: int | None
    initiative: int | None
    # Its index in the players' turn order, and the id of the fighter before it there.
    order_index: int
    predecessor_id: int


def create_sighting(
    fight: Fight, fighter: Fighter, position: tuple[int, int, int], known_ids: list[int]
) -> Sighting:
    """Describe `fighter` at `position`: x, y and height. `known_ids` is the players' turn order."""
    order_index = known_ids.index(fighter.id) if fighter.id in known_ids else len(known_ids)
    has_numbers = fight.is_hp_public(fighter) and fighter.has_tracked_hp()
    return Sighting(
        id=fighter.id,
        name=fighter.name,
        side=fighter.side,
        x=position[0],
        y=position[1],
        size=fighter.size_in_squares,
        height=position[2],
        is_in_fight=fighter.is_in_fight(),
        health=format_health(fighter),
        conditions=list_condition_names(fight, fighter),
        hp=fighter.hp if has_numbers else None,
        max_hp=fighter.max_hp if has_numbers else None,
        initiative=fight.rules.initiative(fighter) if fighter.is_in_fight() else None,
        order_index=order_index,
        predecessor_id=known_ids[order_index - 1] if order_index else NO_FIGHTER,
    )


def insert_sightings(visible_ids: list[int], sightings: Iterable[Sighting]) -> list[int]:
    """Return the turn order `visible_ids`, with each of `sightings` where it last was.

    Its true position could reveal that it has since fallen, or rolled a new initiative.
    """
    known_ids = list(visible_ids)
    for sighting in sorted(sightings, key=lambda seen: (seen.order_index, seen.id)):
        if sighting.is_in_fight:
            index = sighting.order_index
            if sighting.predecessor_id in known_ids:
                index = known_ids.index(sighting.predecessor_id) + 1
            known_ids.insert(index, sighting.id)
    return known_ids


@dataclass
class FogState:
    """The masks are as in `masks`. All players, the TV and posts share one state."""

    is_enabled: bool = False
    # The ground in sight, and all that has been.
    visible_mask: int = 0
    explored_mask: int = 0
    # The regions that the GM keeps in sight, and out of it.
    revealed_mask: int = 0
    covered_mask: int = 0
    # `Fight.toggled_doors`, with each door as it was last seen.
    toggled_doors: tuple[int, ...] = ()
    unseen_ids: set[int] = field(default_factory=set)
    # The unseen fighters that were once seen, by id.
    sightings: dict[int, Sighting] = field(default_factory=dict)
    # The fighters whose names players have ever been shown.
    known_ids: set[int] = field(default_factory=set)
    # Whether the turns of unseen creatures that have not noticed the fight are passed.
    skips_unaware: bool = False

    def to_record(self) -> dict[str, Any]:
        return {name: f"{getattr(self, name):x}" for name in MASK_FIELDS} | {
            "is_enabled": self.is_enabled,
            "toggled_doors": list(self.toggled_doors),
            "unseen_ids": sorted(self.unseen_ids),
            "known_ids": sorted(self.known_ids),
            "skips_unaware": self.skips_unaware,
            "sightings": [asdict(sighting) for _, sighting in sorted(self.sightings.items())],
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        snapshot.validate_record_keys(cls, record, [member.name for member in fields(cls)])
        masks: dict[str, Any] = {name: int(record[name], 16) for name in MASK_FIELDS}
        return cls(
            is_enabled=record["is_enabled"],
            toggled_doors=tuple(record["toggled_doors"]),
            unseen_ids=set(record["unseen_ids"]),
            known_ids=set(record["known_ids"]),
            skips_unaware=record["skips_unaware"],
            sightings={values["id"]: Sighting(**values) for values in record["sightings"]},
            **masks,
        )
