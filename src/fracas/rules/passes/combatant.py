"""The `passes` subclasses of `Fighter` and `Ability`."""

from __future__ import annotations

from typing import ClassVar, Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.effect import BLIND, CREATES_ZONE, INVISIBLE
from fracas.engine.effects import defense_change
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.reach import has_line_of_sight, is_near_and_unobstructed
from fracas.engine.zones import (
    OBSCURED_BY_DARKNESS,
    OBSCURED_BY_FOG,
    OBSCURED_BY_ILLUSION,
    compute_obscurement,
)
from fracas.rules.passes.conditions import (
    BLIND_BEYOND_SENSES,
    MINIMUM_AC,
    REVEALED,
    SEES_IN_DARKNESS,
    SEES_INVISIBLE,
    SERVES_SOURCE,
    TRUESIGHT,
)

# Values of `Ability.cost`.
FREE: Final = 0
ACTION: Final = 1
BONUS_ACTION: Final = 2
REACTION: Final = 3
INTERACTION: Final = 4
LEGENDARY_ACTION: Final = 5
LAIR_ACTION: Final = 6
COST_LABELS: Final = (
    "free",
    "the action",
    "the bonus action",
    "the reaction",
    "an interaction",
    "a legendary action",
    "a lair action",
)

UNKNOWN_AC: Final = -1


@final
class PassesAbility(Ability):
    """An attack, a spell or any other ability in `passes`."""

    def __init__(self) -> None:
        super().__init__()
        self.bonus: i64 = 0
        self.adds_bonus = False
        self.is_weapon = False
        self.alone = False
        self.light = False
        self.heavy = False
        self.count: i64 = 1
        self.is_off_hand = False
        self.is_thrown = False
        self.is_long_range = False
        self.is_grapple = False
        self.casting_round_count: i64 = 0
        self.is_in_routine = False
        # Its spell level without upcasting.
        self.base_level: i64 = 0
        self.innate = False
        self.save_as = ""
        self.save_or = ""
        self.contested = False

    def allows_extra_attacks(self) -> bool:
        """Return whether it can be one of the attacks that `extra_attacks` grants per action."""
        return (self.is_weapon and not self.alone) or self.is_in_routine


@final
class PassesCombatant(Fighter):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "action_count": "actions",
        "casting_end_round": "casting_ends",
        "death_save_failure_count": "failures",
        "death_save_success_count": "successes",
        "exhaustion_level": "exhaustion",
        "last_dash_round": "round_dashed",
        "last_death_save_round": "round_of_death_save",
        "main_hand_weapon": "main_hand",
        "movement_used": "moved",
        "pending_spell": "casting",
        "pending_spell_targets": "casting_at",
        "picked_up_weapons": "picked_up",
        "readied_ability": "readied",
        "readied_move_turn": "turn_of_readied_move",
        "readied_targets": "readied_at",
        "ready_trigger_fighter": "watching",
        "ready_trigger_keyword": "watching_for",
        "ready_trigger_text": "readied_for",
        "remaining_attack_count": "attacks_left",
        "rolled_initiative": "rolled",
        "spells_cast_this_round": "cast_this_round",
        "started_turn_count": "turns_started",
        "stealth_total": "stealth",
        "thrown_weapons": "thrown",
    }
    ADDED_STORAGE_KEYS: ClassVar[tuple[str, ...]] = (
        "attack_advantage",
        "drained_hp",
        "extra_damage_dealt",
        "original_side",
        "readied_spent_count",
        "readied_spent_total",
        "routine_uses",
    )

    def __init__(self) -> None:
        super().__init__()
        self.ac: i64 = UNKNOWN_AC
        self.initiative_bonus: i64 = 0
        self.extra_attacks: i64 = 0
        self.makes_death_saves = False
        self.max_slots: tuple[int, ...] = ()
        self.bonus_actions: tuple[str, ...] = ()
        self.melee_bonus: i64 = 0
        # The unarmed strike, then the grapple.
        self.unarmed_attacks: tuple[Ability, ...] = ()
        # Each routine is a tuple of slots, each with the ability keywords that it accepts.
        self.routines: tuple[tuple[tuple[str, ...], ...], ...] = ()
        self.dc: i64 = 0
        self.blindsight: i64 = 0
        self.echolocation = False
        self.tremorsense: i64 = 0
        self.truesight: i64 = 0

    def reset(self) -> None:
        super().reset()
        self.rolled_initiative: i64 = 0
        self.initiative: i64 = 0
        self.started_turn_count: i64 = 0
        self.action_count: i64 = 0
        self.remaining_attack_count: i64 = 0
        self.routine_uses: tuple[Ability, ...] = ()
        # Of its latest attack: the net advantage, and the first `extra_damage` after defenses.
        self.attack_advantage: i64 = 0
        self.extra_damage_dealt: i64 = 0
        self.has_bonus_action: bool = False
        self.has_interaction: bool = False
        self.has_reaction: bool = False
        self.last_dash_round: i64 = 0
        # In half squares, this round.
        self.movement_used: i64 = 0
        self.readied_move_turn: i64 = -1

        self.main_hand_weapon: PassesAbility | None = None
        self.thrown_weapons: tuple[PassesAbility, ...] = ()
        self.picked_up_weapons: tuple[PassesAbility, ...] = ()

        self.slots: tuple[int, ...] = self.max_slots
        self.spells_cast_this_round: tuple[str, ...] = ()
        self.pending_spell: PassesAbility | None = None
        self.pending_spell_targets: tuple[Fighter, ...] = ()
        self.casting_end_round: i64 = 0

        # The trigger as the player typed it; empty if no action is readied.
        self.ready_trigger_text: str = ""
        self.readied_ability: PassesAbility | None = None
        self.readied_targets: tuple[Fighter, ...] = ()
        # The payment for the latest readied spell, which its formulas read on release.
        self.readied_spent_count: i64 = 0
        self.readied_spent_total: i64 = 0
        self.ready_trigger_fighter: Fighter | None = None
        self.ready_trigger_keyword: str = ""

        self.stealth_total: i64 = 0
        self.hidden_from: tuple[Fighter, ...] = ()

        self.death_save_success_count: i64 = 0
        self.death_save_failure_count: i64 = 0
        self.is_stable: bool = False
        self.last_death_save_round: i64 = 0
        self.exhaustion_level: i64 = 0
        self.hp_lost_to_exhaustion: i64 = 0
        # The reduction of its maximum HP that a long rest restores.
        self.drained_hp: i64 = 0
        # Its side before an effect changed it, or -1.
        self.original_side: i64 = -1

    def list_weapons(self) -> tuple[Ability, ...]:
        weapons = super().list_weapons()
        return weapons + self.picked_up_weapons if self.picked_up_weapons else weapons

    def count_carried_weapons(self, name: str) -> i64:
        """Return the number of weapons called `name` that it carries, excluding thrown ones."""
        count: i64 = 0
        for weapon in super().list_weapons():
            if weapon.name == name and isinstance(weapon, PassesAbility):
                count += weapon.count
        count += len([weapon for weapon in self.picked_up_weapons if weapon.name == name])
        return count - len([weapon for weapon in self.thrown_weapons if weapon.name == name])

    def has_unobstructed_view(self, fight: Fight, other: PassesCombatant) -> bool:
        """Return whether it can see `other`, ignoring the Hide action."""
        mask: i64 = 0
        if fight.adjustment_mask & CREATES_ZONE:
            mask = compute_obscurement(fight, self, other)
        if self.is_blind(fight) or mask & OBSCURED_BY_FOG:
            return self.can_detect_creature(fight, other, False)
        is_invisible = other.flags & INVISIBLE != 0 and not (
            sum_adjustments(fight, self, SEES_INVISIBLE) or sum_adjustments(fight, other, REVEALED)
        )
        if (
            is_invisible
            or mask & OBSCURED_BY_ILLUSION
            or (mask & OBSCURED_BY_DARKNESS and not sum_adjustments(fight, self, SEES_IN_DARKNESS))
        ):
            return self.can_detect_creature(fight, other, True)
        return has_line_of_sight(fight, self, other)

    def is_blind(self, fight: Fight) -> bool:
        return self.flags & BLIND != 0 or sum_adjustments(fight, self, BLIND_BEYOND_SENSES) != 0

    def get_truesight(self, fight: Fight) -> i64:
        return max(self.truesight, sum_adjustments(fight, self, TRUESIGHT))

    def compute_ac_change(self, fight: Fight) -> i64:
        change = defense_change(self)
        if fight.adjustment_mask & MINIMUM_AC and self.ac != UNKNOWN_AC:
            return max(change, sum_adjustments(fight, self, MINIMUM_AC) - self.ac)
        return change

    def get_sense_range(
        self, fight: Fight, other: PassesCombatant | None, can_use_eyes: bool
    ) -> i64:
        """Return the feet at which its special senses detect `other`, or the ground if None."""
        feet = self.blindsight
        if self.echolocation and self.find_effect("deafened") is not None:
            feet = 0
        if can_use_eyes:
            feet = max(feet, self.get_truesight(fight))
        if other is not None and other.height == 0 and not other.hover:
            feet = max(feet, self.tremorsense)
        return feet

    def can_detect_creature(self, fight: Fight, other: PassesCombatant, can_use_eyes: bool) -> bool:
        feet = self.get_sense_range(fight, other, can_use_eyes)
        max_squares = feet // fight.movement_rules.square_size
        return feet > 0 and is_near_and_unobstructed(fight, self, other, max_squares)

    def update_side(self, fight: Fight) -> None:
        """Join the source of its newest `changes sides` effect, or return to `original_side`."""
        controller: Fighter | None = None
        for active_effect in self.effects:
            if active_effect.effect.adjustment_mask & SERVES_SOURCE:
                controller = active_effect.source or controller
        own_side = self.side if self.original_side < 0 else self.original_side
        self.original_side = i64(-1) if controller is None else own_side
        side = own_side if controller is None else controller.side
        if side != self.side:
            self.side = side
            if fight.watched:
                fight.log.tell(f"{self.name} joins the side {fight.sides[side]}", self)
            # Effects that end with the fight must not change its result.
            if not fight.over:
                fight.update_winner()

    def can_see(self, fight: Fight, other: PassesCombatant) -> bool:
        return self not in other.hidden_from and self.has_unobstructed_view(fight, other)

    def can_react(self) -> bool:
        # Ruling: "has yet to take a turn" ends as the first turn begins.
        return self.has_reaction and self.started_turn_count > 0
