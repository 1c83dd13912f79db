"""Flare Fall's subclasses of `Fighter` and `Ability`."""

from __future__ import annotations

from typing import ClassVar, Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.effect import INITIATIVE
from fracas.engine.fighter import Fighter

# Marks a cost that is unpublished or omitted from the sheet. The options supply its value.
UNSPECIFIED_COST: Final = -1
MAX_BONUS_AP: Final = 5
DEFAULT_THRESHOLD: Final = 5


@final
class FlareFallAbility(Ability):
    """An attack or other ability. `cost` is in AP."""

    def __init__(self) -> None:
        super().__init__()
        self.hands: i64 = 0
        self.requires_free_hand = False
        self.is_released_on_use = False
        self.is_thrown = False
        # Whether it stays on the ground after a throw: true for a knife, false for a grenade.
        self.is_retrievable = False
        self.is_long_shot = False
        self.ammo: i64 = 0
        self.vigor_bonus: i64 = 0
        # The prerequisite: an attribute and its minimum score.
        self.required_attribute = ""
        self.required_score: i64 = 0
        self.has_roll = False
        self.called_shot_location = ""
        self.max_die_sides: i64 = 0


@final
class FlareFallCombatant(Fighter):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "accumulated_damage": "damage_counted",
        "can_change_loadout": "loadout_is_open",
        "cover_absorbed": "cover_used",
        "damage_period": "counted_in",
        "fired_shots": "fired",
        "last_action_turn": "turn_last_acted",
        "last_turn_round": "round_of_turn",
        "rank_offset": "rank_traded",
        "remaining_movement": "move_left",
        "thrown_weapons": "thrown_away",
        "turn_count": "turns_taken",
        "warning_count": "warnings",
    }

    def __init__(self) -> None:
        super().__init__()
        self.threshold: i64 = 0
        self.initiative_bonus: i64 = 0
        self.actions_per_turn: i64 = 0
        self.move_distance: i64 = 0
        self.starting_wounds: i64 = 0
        self.hands: i64 = 0
        # The number of hands that each carried item requires.
        self.items: dict[str, int] = {}
        self.starting_loadout: tuple[str, ...] = ()
        self.can_sidestep = False
        self.unarmed_attacks: tuple[Ability, ...] = ()

    def reset(self) -> None:
        super().reset()
        self.ap: i64 = 0
        self.bonus_ap: i64 = 0
        self.actions: i64 = 0
        # Movement that is paid for and unused this turn, in half metres.
        self.remaining_movement: i64 = 0
        self.last_turn_round: i64 = 0
        self.last_action_turn: i64 = -1
        self.turn_count: i64 = 0
        # Added to its rank by a turn swap, until the round ends.
        self.rank_offset: i64 = 0
        self.warning_count: i64 = 0

        # `loadout` is the chosen items, and `holding` is those that are still in hand.
        self.loadout: tuple[str, ...] = self.starting_loadout
        self.holding: tuple[str, ...] = self.starting_loadout
        self.can_change_loadout: bool = False
        self.thrown_weapons: tuple[str, ...] = ()
        # The weapon's name, once per shot since its last reload.
        self.fired_shots: tuple[str, ...] = ()

        # The turn or round number to which `accumulated_damage` and `cover_absorbed` apply.
        self.damage_period: i64 = -1
        self.accumulated_damage: i64 = 0
        self.cover_absorbed: i64 = 0
        self.wounds: i64 = self.starting_wounds
        self.has_chosen_fate: bool = False

    def is_downed(self) -> bool:
        return self.is_hero and self.hp == 0 and self.has_tracked_hp() and self.is_in_fight()

    def compute_speed(self) -> i64:
        speed = self.speed
        for active_effect in self.effects:
            if active_effect.effect.speed and active_effect.applies(self):
                speed += active_effect.effect.speed
        return max(0, speed)

    def get_attribute_score(self, name: str) -> i64:
        return self.compute_speed() if name == "speed" else i64(self.modifiers[name])

    def compute_initiative(self) -> i64:
        score = self.compute_speed() + self.initiative_bonus
        for active_effect in self.effects:
            for modifier in active_effect.effect.modifiers:
                bonus = modifier.add
                if (
                    active_effect.applies(self)
                    and bonus is not None
                    and modifier.roll_mask & INITIATIVE
                ):
                    score += bonus.constant
        return score

    def count_free_hands(self) -> i64:
        return self.hands - sum([self.items.get(name, 1) for name in self.holding])

    def is_below_required_score(self, ability: FlareFallAbility) -> bool:
        min_score = ability.required_score
        return min_score > 0 and self.get_attribute_score(ability.required_attribute) < min_score
