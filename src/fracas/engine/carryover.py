"""Hero state that persists between fights, in live play and in a simulated day."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, final

from mypy_extensions import i64

from fracas.engine.ability import FIGHT_START
from fracas.engine.effect import (
    UNTIL_REMOVED,
    UNTIL_ROUNDS_ELAPSED,
    UNTIL_ROUNDS_TICKED,
    UNTIL_SAVED,
    Duration,
    Effect,
)
from fracas.engine.effects import apply_effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import (
    STATUS_DEAD,
    STATUS_GONE,
    STATUS_UP,
    AbilityUsage,
    ActiveEffect,
    Fighter,
)
from fracas.engine.pool_definition import (
    NO_POOL,
    REFILL_FIGHT,
    find_pool_index,
    store_pool_count,
    store_pool_faces,
)

# (effect, end condition, remaining rounds, save stat, save DC, parent effect name)
CarriedEffect = tuple[Effect, str, int, str, int, str]


@final
class Carryover:
    """One hero's state between two fights. It holds no reference to a fight and is reusable."""

    def __init__(
        self, field_names: tuple[str, ...], transient_effect_names: tuple[str, ...]
    ) -> None:
        # Names of the game-specific attributes to carry over, and of the effects to discard.
        self.field_names = field_names
        self.transient_effect_names = transient_effect_names
        self.field_values: list[Any] = [None] * len(field_names)
        # The sheet's HP expression, used to detect a changed sheet.
        self.hp_expression = ""
        self.hp: i64 = 0
        self.max_hp: i64 = 0
        self.temp_hp: i64 = 0
        self.mana: i64 = 0
        self.status: i64 = STATUS_UP
        # Used only if the hero's HP are not tracked.
        self.damage_taken: i64 = 0
        self.use_counts: dict[str, int] = {}
        # For each declared pool that outlasts a fight: (count, banked dice), by name.
        self.pool_contents: dict[str, tuple[int, tuple[int, ...]]] = {}
        self.effects: tuple[CarriedEffect, ...] = ()

    def capture_state(self, fight: Fight, hero: Fighter) -> None:
        """Overwrite this carryover with the current state of `hero`."""
        remove_expiring_points(fight, hero)
        self.pool_contents.clear()
        for index, definition in enumerate(hero.pool_definitions):
            if definition.refill_period > REFILL_FIGHT:
                contents = (hero.pool_counts[index], hero.pool_faces[index])
                self.pool_contents[definition.name] = contents
        self.hp_expression = get_hp_expression(hero)
        self.hp = hero.hp
        self.max_hp = hero.max_hp
        self.temp_hp = hero.temp_hp
        self.mana = hero.mana
        # A hero who fled or was removed returns, unless dead or at 0 HP.
        can_return = hero.status != STATUS_DEAD and (hero.hp > 0 or not hero.has_tracked_hp())
        self.status = STATUS_UP if can_return else hero.status
        self.damage_taken = 0 if hero.has_tracked_hp() else hero.damage_taken
        for index in range(len(self.field_names)):
            self.field_values[index] = getattr(hero, self.field_names[index])
        self.use_counts.clear()
        for usage in hero.ability_usages:
            if not usage.ability.is_per_encounter:
                self.use_counts[usage.ability.name] = usage.use_count
        self.effects = ()
        for active_effect in hero.effects:
            effect, last_round = active_effect.effect, active_effect.last_round
            if effect.name in self.transient_effect_names or not should_carry_over_effect(
                active_effect, hero
            ):
                continue
            remaining_rounds = max(1, last_round - fight.round) if last_round else 0
            until, save, dc = active_effect.until, active_effect.save, active_effect.dc
            parent_name = effect.parent_name or active_effect.parent_name
            carried_effect: CarriedEffect = (effect, until, remaining_rounds, save, dc, parent_name)
            self.effects = (*self.effects, carried_effect)

    def apply_state(
        self, fight: Fight, hero: Fighter, rests: tuple[Callable[[Any, Any], None], ...]
    ) -> None:
        """Apply the captured state to `hero`, followed by each of `rests`.

        Call this after the fighters are reset and before `Ruleset.begin`.
        """
        if self.effects:
            self.restore_effects(fight, hero, has_rested=len(rests) > 0)
        self.restore_health(hero)
        hero.mana = min(self.mana, hero.max_mana)
        for index in range(len(self.field_names)):
            setattr(hero, self.field_names[index], self.field_values[index])
        for name, (count, faces) in self.pool_contents.items():
            restore_pool(hero, name, count, faces)
        if self.use_counts:
            for ability in hero.attacks + hero.abilities:
                if ability.name in self.use_counts:
                    usage = AbilityUsage(ability)
                    usage.use_count = self.use_counts[ability.name]
                    hero.ability_usages = (*hero.ability_usages, usage)
        for apply_rest in rests:
            if hero.status < STATUS_DEAD:
                apply_rest(fight.rules, hero)
        # A dead hero with untracked HP stays DEAD: GONE would be read as having fled.
        if hero.status == STATUS_DEAD and hero.has_tracked_hp():
            hero.status = STATUS_GONE

    def restore_effects(self, fight: Fight, hero: Fighter, has_rested: bool) -> None:
        lasting_effects = [
            carried for carried in self.effects if carried[1] == UNTIL_REMOVED or not has_rested
        ]
        for effect, until, rounds, save, dc, parent_name in exclude_orphaned_effects(
            lasting_effects
        ):
            fight.index_effect(effect)
            duration = Duration(until, rounds=rounds)
            active_effect = apply_effect(fight, hero, effect, source=None, duration=duration)
            if active_effect is not None:
                active_effect.save = save
                active_effect.dc = dc
                active_effect.parent_name = parent_name

    def restore_health(self, hero: Fighter) -> None:
        if get_hp_expression(hero) == self.hp_expression:
            hero.hp = self.hp
            hero.max_hp = self.max_hp
        else:
            # The sheet's HP changed (for example on a level-up), so carry over only the damage.
            lost_hp = self.max_hp - self.hp
            is_conscious = self.hp > 0 or lost_hp == 0
            hero.hp = min(hero.max_hp, max(1, hero.max_hp - lost_hp)) if is_conscious else 0
        hero.temp_hp = self.temp_hp
        hero.status = self.status
        hero.damage_taken = self.damage_taken


def exclude_orphaned_effects(effects: list[CarriedEffect]) -> list[CarriedEffect]:
    """Return `effects` without those that depend, even indirectly, on an effect not among them."""
    previous_count = -1
    while len(effects) != previous_count:
        previous_count = len(effects)
        names = {carried[0].name for carried in effects}
        effects = [carried for carried in effects if carried[5] == "" or carried[5] in names]
    return effects


def remove_expiring_points(fight: Fight, hero: Fighter) -> None:
    """Take back the points that `hero` gained only for this fight and did not spend."""
    was_logging, fight.watched = fight.watched, False
    for name, cap in hero.post_fight_caps:
        pool = hero.pools_by_name.get(name)
        if pool is not None and pool.get_count(hero) > cap:
            pool.set_count(fight, hero, cap)
    hero.post_fight_caps = ()
    fight.watched = was_logging


def restore_pool(hero: Fighter, name: str, count: i64, faces: tuple[int, ...]) -> None:
    """Set the pool `name`, within the limits of the hero's sheet, which may have changed."""
    index = find_pool_index(hero, name)
    if index == NO_POOL:
        return
    definition = hero.pool_definitions[index]
    if definition.die_sides:
        store_pool_faces(hero, index, list(faces[: definition.max_count]))
    else:
        store_pool_count(hero, index, min(count, definition.max_count))


def get_hp_expression(hero: Fighter) -> str:
    dice = hero.hp_dice
    return "" if dice is None else dice.text


def should_carry_over_effect(active_effect: ActiveEffect, hero: Fighter) -> bool:
    """Return whether `active_effect` persists into the next fight.

    Effects that a sheet applies at the start of every fight are reapplied, not carried over.
    """
    effect, source = active_effect.effect, active_effect.source
    if effect.name == "prone" or effect in hero.starting_conditions or effect.attacks:
        return False
    if effect.is_passive or not effect.is_portable or active_effect.ending_events:
        return False
    if active_effect.is_from_zone:
        return False
    if source is not None:
        for ability in source.triggered_abilities:
            if ability.when & FIGHT_START and any(
                effect in step.effects for step in ability.list_nested_abilities()
            ):
                return False
    is_persistent = active_effect.until in (
        UNTIL_REMOVED,
        UNTIL_SAVED,
        UNTIL_ROUNDS_ELAPSED,
        UNTIL_ROUNDS_TICKED,
    )
    return is_persistent and not active_effect.requires_concentration
