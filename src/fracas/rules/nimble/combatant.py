"""Nimble's subclasses of `Fighter` and `Ability`."""

from __future__ import annotations

from typing import ClassVar, Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.fighter import Fighter

# Armor grades of a monster. Medium armor is 1.
UNARMORED: Final = 0
HEAVY_ARMOR: Final = 2

HERO_ACTION_COUNT: Final = 3
# Sorts heroes without a `seat` after those with one, in listed order.
NO_SEAT: Final = 1_000_000
ACTS_LAST: Final = ""
ACTS_FIRST: Final = "*"


@final
class NimbleAbility(Ability):
    """An attack, spell or other ability. `cost` is in actions."""

    def __init__(self) -> None:
        super().__init__()
        # The first pool of an attack, which contains the Primary Die. Both are 0 for flat damage.
        self.dice_count: i64 = 0
        self.dice_sides: i64 = 0
        self.is_tens_and_ones = False
        self.bonus_dice: tuple[tuple[int, int], ...] = ()
        self.times: i64 = 1
        self.vicious = False
        self.proficient = True
        self.ignores_armor = False
        self.ignores_metal_armor = False
        self.defendable = True
        self.interposable = True
        self.is_dual_wielding = False
        self.is_simple_task = False


@final
class NimbleCombatant(Fighter):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "has_started_turn": "turn_begun",
        "is_in_last_stand": "in_last_stand",
        "last_stand_hp": "last_stand_left",
        "must_forfeit_move_or_action": "must_choose",
        "paid_action_count": "actions_paid",
        "pending_ability": "activity",
        "pending_targets": "activity_at",
        "remaining_movement": "move_left",
        "remaining_repeat_count": "repeats_left",
        "repeated_ability": "repeating",
        "turn_attack_count": "attacks_this_turn",
        "used_assess_skills": "assessed_with",
    }

    def __init__(self) -> None:
        super().__init__()
        self.level_in_twelfths: i64 = 0
        # For a hero, the Armor that Defend subtracts. For a monster, the armor grade.
        self.armor: i64 = 0

        self.initiative_bonus: i64 = 0
        self.seat: i64 = NO_SEAT
        self.armor_proficient = True
        self.starting_wounds: i64 = 0
        self.max_wounds: i64 = 0
        self.max_hit_dice: i64 = 0
        self.hit_die: i64 = 0

        self.group = ""
        self.acts_after = ACTS_LAST
        self.actions_per_turn: i64 = 1
        self.minion = False
        self.flunky = False
        self.legendary = False
        self.last_stand: i64 = 0
        self.hp_per_hero = False
        self.parry = False
        self.pack_tactics = False

    def reset(self) -> None:
        super().reset()
        self.actions: i64 = 0
        self.has_move: bool = False
        # Movement that is paid for and unused this turn, in half spaces.
        self.remaining_movement: i64 = 0
        # A dazed legendary monster forfeits its move or its last action, whichever remains.
        self.must_forfeit_move_or_action: bool = False
        self.has_free_task: bool = True
        self.has_gear_swap: bool = True
        self.has_dual_wielded: bool = False
        self.turn_attack_count: i64 = 0
        self.repeated_ability: NimbleAbility | None = None
        self.remaining_repeat_count: i64 = 0
        # True from the start to the end of its turn, even while a reordering suspends that turn.
        self.has_started_turn: bool = False
        self.has_acted: bool = False

        self.pending_ability: NimbleAbility | None = None
        self.pending_targets: tuple[Fighter, ...] = ()
        self.paid_action_count: i64 = 0

        self.wounds: i64 = self.starting_wounds
        self.hit_dice: i64 = self.max_hit_dice
        self.used_assess_skills: tuple[str, ...] = ()
        self.is_in_last_stand: bool = False
        self.last_stand_hp: i64 = self.last_stand

    def is_dying(self) -> bool:
        return self.is_hero and self.hp == 0 and self.has_tracked_hp() and self.is_in_fight()

    def get_best_physical_stat(self) -> str:
        """Return "str" or "dex": a hero's higher modifier, else the better save, else "str"."""
        if self.is_hero and self.modifiers["str"] != self.modifiers["dex"]:
            return "str" if self.modifiers["str"] > self.modifiers["dex"] else "dex"
        return "str" if self.saves.get("str", 0) >= self.saves.get("dex", 0) else "dex"
