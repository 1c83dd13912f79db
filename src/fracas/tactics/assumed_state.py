"""Changes that a bot makes to fighters in order to evaluate them, and then reverts."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from fracas.engine.fight import Fight
from fracas.engine.fighter import ActiveEffect, Fighter
from fracas.engine.pool_definition import store_pool_count, store_pool_faces
from fracas.engine.pools import MAX_BANKED_DIE_COUNT


@final
@mypyc_attr(free_list_len=1)
class FighterSnapshot:
    """The attributes that `AssumedState` can change. The snapshots form a stack."""

    def __init__(self, fight: Fight, fighter: Fighter, previous: FighterSnapshot | None) -> None:
        self.fighter: Final = fighter
        self.previous = previous
        self.effects = fighter.effects
        self.pool_counts = fighter.pool_counts
        self.pool_faces = fighter.pool_faces
        self.hp = fighter.hp
        self.max_hp = fighter.max_hp
        self.has_effects = fight.has_effects


@final
class AssumedState:
    """It fires no event, rolls no dice and logs nothing. Pass an earlier `top` to `revert_to`."""

    def __init__(self, fight: Fight) -> None:
        self.fight: Final = fight
        self.top: FighterSnapshot | None = None

    def push_snapshot(self, fighter: Fighter) -> None:
        self.top = FighterSnapshot(self.fight, fighter, self.top)

    def revert_to(self, checkpoint: FighterSnapshot | None) -> None:
        snapshot = self.top
        while snapshot is not None and snapshot is not checkpoint:
            fighter = snapshot.fighter
            fighter.effects, fighter.pool_counts = snapshot.effects, snapshot.pool_counts
            fighter.pool_faces = snapshot.pool_faces
            fighter.hp, fighter.max_hp = snapshot.hp, snapshot.max_hp
            self.fight.has_effects = snapshot.has_effects
            snapshot = snapshot.previous
        self.top = snapshot

    def add_effects(self, owner: Fighter, effects: tuple[ActiveEffect, ...]) -> None:
        self.push_snapshot(owner)
        owner.effects += effects
        self.fight.has_effects = True

    def remove_effect(self, owner: Fighter, removed: ActiveEffect) -> None:
        self.push_snapshot(owner)
        owner.effects = tuple([effect for effect in owner.effects if effect is not removed])

    def set_current_hp(self, owner: Fighter, hp: i64) -> None:
        """Set `hp`, and keep the damage that `owner` has taken."""
        self.push_snapshot(owner)
        owner.max_hp += hp - owner.hp
        owner.hp = hp

    def set_pool_count(self, owner: Fighter, index: i64, count: i64) -> None:
        """A pool of dice loses its lowest, and gains dice that show their mean."""
        self.push_snapshot(owner)
        sides = owner.pool_definitions[index].die_sides
        if not sides:
            store_pool_count(owner, index, count)
            return
        faces = list(owner.pool_faces[index])
        while len(faces) < min(count, MAX_BANKED_DIE_COUNT):
            faces.append((sides + 1 + len(faces) % 2) // 2)
        store_pool_faces(owner, index, faces[max(0, len(faces) - count) :])
