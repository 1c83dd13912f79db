"""`Fighter` and its per-fight records. A game subclasses `Fighter` to add its own fields."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final, final

from mypy_extensions import i64, mypyc_attr

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability
from fracas.engine.context import create_effect_context
from fracas.engine.effect import (
    CANNOT_ACT,
    CANNOT_FLY,
    NO_SIZE,
    UNTIL_REMOVED,
    WALKING_SPEED,
    Effect,
)
from fracas.engine.pool_definition import PoolDefinition
from fracas.grid.squares import NO_SQUARE

if TYPE_CHECKING:
    from fracas.engine.fight import Fight
    from fracas.engine.pools import Pool

# Values of `Fighter.status`. Only UP fighters keep their side in the fight. FALLEN fighters can be
# attacked, and take turns if the game allows. OUT fighters do not take part until healed.
STATUS_UP: Final = 0
STATUS_FALLEN: Final = 1
STATUS_OUT: Final = 2
STATUS_DEAD: Final = 3
STATUS_GONE: Final = 4

TORCH_RADIUS_IN_SQUARES: Final = 4


@final
class ActiveEffect:
    """An effect applied to a fighter, with its source and expiry state."""

    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "is_in_force": "counts",
        "is_in_last_turn": "in_last_turn",
        "limited_to": "against",
        "requires_concentration": "needs_concentration",
    }
    ADDED_STORAGE_KEYS: ClassVar[tuple[str, ...]] = (
        "ending_events",
        "weapon_name",
        "zone_squares",
        "zone_aim_square",
        "zone_fringe_squares",
        "zone_members",
        "zone_entry_turn",
        "extra_turn_count",
        "spell_name",
        "spell_level",
        "is_from_zone",
        "parent_name",
        "is_detached",
    )

    def __init__(self, effect: Effect, source: Fighter | None) -> None:
        self.effect = effect
        self.source = source
        self.limited_to: Fighter | None = None
        # The spell that sustains it, if any.
        self.spell_name = ""
        self.spell_level: i64 = 0
        # If True, it lasts while its bearer is in a zone of `source`.
        self.is_from_zone = False
        self.until = UNTIL_REMOVED
        self.anchor: Fighter | None = None
        self.first_round: i64 = 0
        self.last_round: i64 = 0
        self.is_in_last_turn = False
        # The turns of `anchor` that it lasts before its last one.
        self.extra_turn_count: i64 = 0
        # If set, it counts only while its owner uses the weapon of this name.
        self.weapon_name = ""
        self.save = ""
        self.dc: i64 = 0
        self.requires_concentration = False
        # Of non-stacking effects with the same name only the latest is in force, but each keeps its
        # own duration.
        self.is_in_force = True
        # The mask of trigger events that end it when they happen to its owner.
        self.ending_events: i64 = 0
        # It ends with the effect of this name from the same source.
        self.parent_name = ""
        # If True, it lasts until an escape at any distance from `source`, as a web does.
        self.is_detached = False
        # For a zone. Without a grid, `zone_members` are in it. With one, they entered it during
        # turn `zone_entry_turn`.
        self.zone_squares: tuple[int, ...] = ()
        self.zone_aim_square: i64 = NO_SQUARE
        self.zone_fringe_squares: tuple[int, ...] = ()
        self.zone_members: tuple[Fighter, ...] = ()
        self.zone_entry_turn: i64 = 0

    def applies(self, owner: Fighter, other: Fighter | None = None) -> bool:
        """Return whether it is in force and its predicate holds. `other` is the opposing party."""
        predicate, fight = self.effect.predicate, owner.fight
        if predicate is None or not self.is_in_force:
            return self.is_in_force
        if fight is None:
            return False
        context = create_effect_context(fight, owner, self.source, other)
        ability = context.ability
        if self.weapon_name and (ability is None or ability.name != self.weapon_name):
            return False
        return predicate.evaluate(context) != 0


@final
class AbilityUsage:
    """One fighter's usage counters for one limited ability."""

    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "last_used_turn": "turn",
        "round_use_count": "this_round",
        "turn_use_count": "this_turn",
        "use_count": "used",
    }

    def __init__(self, ability: Ability) -> None:
        self.ability = ability
        self.use_count: i64 = 0
        self.round_use_count: i64 = 0
        self.turn_use_count: i64 = 0
        self.last_used_turn: i64 = 0
        self.needs_recharge = False


@mypyc_attr(allow_interpreted_subclasses=True)
class Fighter:
    """One creature in a fight. `__init__` declares sheet data; `reset` declares mutable state.

    Every attribute that `reset` assigns is saved, undone, and restored between simulated fights. It
    must hold a number, string, bool, None, fighter, ability or effect, or a tuple of those.
    """

    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "ability_usages": "tallies",
        "concentration_ability": "concentrating",
        "is_dropping": "is_falling",
        "is_hidden": "hidden",
        "last_turn_end_round": "round_last_ended",
        "last_turn_start_round": "round_last_started",
        "summoning_ability": "summoned_by",
        "target_square": "aimed_at",
        "tested_damage_types": "types_met",
        "was_downed": "went_down",
    }
    ADDED_STORAGE_KEYS: ClassVar[tuple[str, ...]] = (
        "pool_counts",
        "pool_faces",
        "post_fight_caps",
        "last_attacker_id",
        "last_target_id",
        "last_move_turn",
        "moved_distance",
        "move_origin_x",
        "move_origin_y",
        "melee_opponent_id",
        "torch_radius",
    )

    def __init__(self) -> None:
        self.key = ""
        self.id: i64 = 0
        self.name = ""
        self.creature_type = ""
        self.note = ""
        self.about = ""
        self.is_hero = False
        self.player = ""
        self.surprised = False
        self.starts_hidden = False
        self.starting_side: i64 = 0
        self.hp_dice: DiceExpression | None = None
        self.bloodied_at: i64 = 0
        self.starting_temp_hp: i64 = 0
        self.starting_conditions: tuple[Effect, ...] = ()
        self.max_mana: i64 = 0
        self.speed: i64 = 0
        self.fly: i64 = 0
        self.swim: i64 = 0
        self.climb: i64 = 0
        self.hover = False
        self.flyby = False
        self.darkvision: i64 = 0
        # The radius of the bright light that it always sheds, and whether its torch starts lit.
        self.light: i64 = 0
        self.torch = False
        # The index of its size category, and its width in squares.
        self.size: i64 = 0
        self.size_in_squares: i64 = 1
        # The sheet's `size` while an effect overrides it: see `resizing`.
        self.natural_size: i64 = NO_SIZE
        # A commanded summon takes no turns, and does not keep its side in the fight.
        self.is_commanded = False
        self.starting_x: i64 = NO_SQUARE
        self.starting_y: i64 = NO_SQUARE
        self.starting_height: i64 = 0
        # Values by stat or skill name, and save adjustments by stat name. The game interprets both.
        self.modifiers: dict[str, int] = {}
        self.saves: dict[str, int] = {}
        self.has_type_defenses = False
        self.resist: tuple[str, ...] = ()
        self.immune: tuple[str, ...] = ()
        self.vulnerable: tuple[str, ...] = ()
        self.absorb: tuple[str, ...] = ()
        self.attacks: tuple[Ability, ...] = ()
        self.abilities: tuple[Ability, ...] = ()
        self.tags: tuple[str, ...] = ()
        self.triggered_abilities: tuple[Ability, ...] = ()
        # The events that its abilities respond to when they happen to it, those that they or its
        # effects respond to when they happen to others, and all that its effects respond to.
        self.trigger_mask: i64 = 0
        self.observed_trigger_mask: i64 = 0
        self.effect_trigger_mask: i64 = 0
        # True if its sheet has a trigger or an effect that depends on the ability in use.
        self.needs_context = False
        # The union of `Effect.adjustment_mask` over the effects that it can apply.
        self.adjustment_mask: i64 = 0
        self.passive_effects: tuple[ActiveEffect, ...] = ()
        self.pool_definitions: tuple[PoolDefinition, ...] = ()
        self.starting_pool_counts: tuple[int, ...] = ()
        self.starting_pool_faces: tuple[tuple[int, ...], ...] = ()
        # All of its pools by name: those that it declares, the game's and the engine's.
        self.pools_by_name: dict[str, Pool] = {}
        # None for a template.
        self.fight: Fight | None = None
        # Bot settings; see `tactics.presets`. The names are lowercase.
        self.tactics: i64 = 0
        self.targeting = ""
        self.line = ""
        self.goes_for: tuple[str, ...] = ()
        self.prefers: tuple[str, ...] = ()
        self.never_uses: tuple[str, ...] = ()
        # The tuple `(self,)`, to pass as `targets` when this fighter is the only target. It is
        # preallocated, so that a simulated attack allocates nothing.
        self.alone: tuple[Fighter, ...] = (self,)

    def reset(self) -> None:
        self.restore_natural_size()
        self.side: i64 = self.starting_side
        self.status: i64 = STATUS_UP
        self.is_hidden: bool = self.starts_hidden
        self.max_hp: i64 = 0
        self.hp: i64 = 0
        self.temp_hp: i64 = self.starting_temp_hp
        self.mana: i64 = self.max_mana
        # Its top-left square, and its altitude in squares.
        self.x: i64 = self.starting_x
        self.y: i64 = self.starting_y
        self.height: i64 = self.starting_height
        # How far it moved during turn `last_move_turn`, in game units, and from which square.
        self.last_move_turn: i64 = -1
        self.moved_distance: i64 = 0
        self.move_origin_x: i64 = 0
        self.move_origin_y: i64 = 0
        # Without a grid: the id of the target of its latest melee attack.
        self.melee_opponent_id: i64 = -1
        # The target square of its next area ability or teleport, unless that targets a fighter.
        self.target_square: i64 = NO_SQUARE
        # The radius in squares of the bright light of its torch, or 0 if that is not lit.
        self.torch_radius: i64 = i64(TORCH_RADIUS_IN_SQUARES) if self.torch else i64(0)
        # Indexed like `pool_definitions`.
        self.pool_counts: tuple[int, ...] = self.starting_pool_counts
        self.pool_faces: tuple[tuple[int, ...], ...] = self.starting_pool_faces
        # For each pool that gained expiring points: the most that it keeps after this fight.
        self.post_fight_caps: tuple[tuple[str, int], ...] = ()
        self.effects: tuple[ActiveEffect, ...] = self.passive_effects
        self.flags: i64 = 0
        self.is_anchor: bool = False
        self.ability_usages: tuple[AbilityUsage, ...] = ()
        self.concentration_ability: Ability | None = None
        # The controller of `master` also controls this fighter.
        self.master: Fighter | None = None
        self.summoner: Fighter | None = None
        self.summoning_ability: Ability | None = None
        self.last_turn_start_round: i64 = 0
        self.last_turn_end_round: i64 = 0
        self.is_dropping: bool = False
        self.was_bloodied: bool = False
        self.was_downed: bool = False
        self.damage_dealt: i64 = 0
        self.damage_taken: i64 = 0
        # The ids of the last fighter that damaged it, and of the last enemy that its bot targeted.
        self.last_attacker_id: i64 = -1
        self.last_target_id: i64 = -1
        # Damage types already used on its creature type, so enemies know its defenses to them.
        self.tested_damage_types: tuple[str, ...] = ()

    @final
    def is_in_fight(self) -> bool:
        """Return whether `status` is STATUS_UP or STATUS_FALLEN."""
        return self.status <= STATUS_FALLEN

    @final
    def can_act(self) -> bool:
        return self.status <= STATUS_FALLEN and not self.flags & CANNOT_ACT

    @final
    def takes_turns(self) -> bool:
        return self.status <= STATUS_FALLEN and not self.is_commanded

    @final
    def set_size(self, size: i64) -> None:
        self.size, self.size_in_squares = size, max(1, size - 1)

    @final
    def restore_natural_size(self) -> None:
        if self.natural_size != NO_SIZE:
            self.set_size(self.natural_size)
            self.natural_size = NO_SIZE

    @final
    def get_fly_speed(self) -> i64:
        """Return the highest fly speed from its sheet and its effects, before speed modifiers."""
        if self.flags & CANNOT_FLY:
            return 0
        speed = self.fly
        for active_effect in self.effects:
            granted_speed = active_effect.effect.fly_speed
            if granted_speed and active_effect.applies(self):
                speed = max(speed, self.speed if granted_speed == WALKING_SPEED else granted_speed)
        return speed

    @final
    def list_summons(self) -> list[Fighter]:
        """Return its summons that are in the fight, oldest first."""
        fight = self.fight
        if fight is None:
            return []
        return [other for other in fight.fighters if other.summoner is self and other.is_in_fight()]

    @final
    def get_controller(self) -> str:
        """Return the name of the controlling player, or "" if the GM controls this fighter."""
        master = self.master
        if master is not None:
            return master.get_controller()
        return self.player or (self.name if self.is_hero else "")

    @final
    def is_out_of_sight(self) -> bool:
        """Return whether the fog of war covers it."""
        fight = self.fight
        fog = None if fight is None else fight.fog
        return fog is not None and self.id in fog.unseen_ids

    @final
    def is_secret(self) -> bool:
        """Return whether a text for the players must omit it."""
        return self.is_hidden or self.is_out_of_sight()

    @final
    def has_tracked_hp(self) -> bool:
        return self.hp_dice is not None

    @final
    def is_bloodied(self) -> bool:
        if self.bloodied_at:
            return self.hp <= self.bloodied_at
        return self.has_tracked_hp() and self.hp * 2 <= self.max_hp

    @final
    def find_effect(self, name: str) -> ActiveEffect | None:
        """Return the effect called `name` that is in force, or None."""
        for active_effect in self.effects:
            if active_effect.is_in_force and active_effect.effect.name == name:
                return active_effect
        return None

    def list_weapons(self) -> tuple[Ability, ...]:
        """Return the sheet's attacks, followed by those that effects grant."""
        attacks = self.attacks
        for active_effect in self.effects:
            if active_effect.effect.attacks and active_effect.applies(self):
                attacks += active_effect.effect.attacks
        return attacks

    @final
    def list_abilities(self) -> tuple[Ability, ...]:
        """Return the sheet's abilities, followed by those that effects grant."""
        abilities = self.abilities
        for active_effect in self.effects:
            if active_effect.effect.abilities and active_effect.applies(self):
                abilities += active_effect.effect.abilities
        return abilities
