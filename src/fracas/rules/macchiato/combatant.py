"""The Macchiato Monsters subclasses of `Fighter` and `Ability`."""

from __future__ import annotations

from typing import ClassVar, Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.fighter import Fighter

# Roll outcomes.
# The check of a hero's turn, which is rolled once its attack has been announced.
DEFERRED: Final = -1
UNROLLED: Final = 0
FUMBLE: Final = 1
FAILURE: Final = 2
SUCCESS: Final = 3
CRITICAL: Final = 4

# A pool whose die has not been rolled yet.
UNROLLED_POOL: Final = -1
UNSPECIFIED_HP_COST: Final = -1


@final
class MacchiatoAbility(Ability):
    """An attack, a spell or another ability. A `cost` of 1 is the turn's action."""

    def __init__(self) -> None:
        super().__init__()
        self.stat = ""
        self.hp_cost: i64 = UNSPECIFIED_HP_COST
        self.flashy = False
        self.unblockable = False
        self.ignores_armor = False
        self.adds_ammo = False
        self.uses_reagent = False

    def is_melee_weapon_attack(self) -> bool:
        """Only these attacks count toward ganging up, or have disadvantage against more HD."""
        return self.is_attack and self.is_melee and not self.is_spell


# A declared use that spans several rolls: (ability, pending targets, targets that it landed on,
# affected targets, spent count, spent total, damage dealt). See open_uses.py.
OpenUse = tuple[
    MacchiatoAbility, tuple[Fighter, ...], tuple[Fighter, ...], tuple[Fighter, ...], int, int, int
]


@final
class MacchiatoCombatant(Fighter):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "declared_abilities": "threats",
        "declared_targets": "threatened",
        "fired_weapon_names": "fired",
        "has_started_turn": "turn_begun",
        "is_doubling_down": "doubles_down",
        "last_morale_round": "round_of_morale",
        "melee_target": "engaged_with",
        "pending_outcome": "outcome",
        "remaining_declaration_count": "declarations_left",
        "resized_dice": "worn",
        "used_ability_names": "abilities_tried",
    }
    ADDED_STORAGE_KEYS: ClassVar[tuple[str, ...]] = ("last_morale_turn", "open_uses")

    def __init__(self) -> None:
        super().__init__()
        self.hd: i64 = 1
        self.attacks_per_round: i64 = 1
        self.starts_with_shield = False
        self.starting_formation = ""
        self.traits: tuple[str, ...] = ()
        # Initial side counts by die name: armor, morale, a weapon's name and so on.
        self.risk_dice: dict[str, int] = {}
        # The armor die in `risk_dice`, which bots read for every hero in each belief update.
        self.starting_armor_die: i64 = 0
        self.is_henchling = False
        self.serves = ""
        # The outcome of its latest DEFERRED check. It is read within the same command.
        self.deferred_outcome: i64 = UNROLLED

    def reset(self) -> None:
        super().reset()
        self.has_acted: bool = False
        self.has_started_turn: bool = False
        self.melee_target: MacchiatoCombatant | None = None
        # The outcome already rolled for the attack being resolved.
        self.pending_outcome: i64 = UNROLLED

        # Unresolved declarations, as parallel tuples.
        self.declared_abilities: tuple[MacchiatoAbility, ...] = ()
        self.declared_targets: tuple[Fighter, ...] = ()
        self.open_uses: tuple[OpenUse, ...] = ()
        self.remaining_declaration_count: i64 = 0
        self.intent: str = ""
        self.formation: str = self.starting_formation

        self.resized_dice: tuple[tuple[str, int], ...] = ()
        self.armor_pool: i64 = UNROLLED_POOL
        self.reagent_pool: i64 = UNROLLED_POOL
        self.has_shield: bool = self.starts_with_shield
        self.fired_weapon_names: tuple[str, ...] = ()
        self.used_ability_names: tuple[str, ...] = ()

        self.last_morale_round: i64 = 0
        self.last_morale_turn: i64 = -1
        self.is_retreating: bool = False
        self.is_doubling_down: bool = False
        self.has_fled: bool = False
        self.has_eaten: bool = False

    def has_pending_gang_attack(self) -> bool:
        """Return whether it was named as ganging up, and has not made that attack yet."""
        target = self.melee_target
        return target is not None and target.is_in_fight() and not self.has_acted

    def remove_declaration(self, index: i64) -> None:
        abilities, targets = self.declared_abilities, self.declared_targets
        self.declared_abilities = abilities[:index] + abilities[index + 1 :]
        self.declared_targets = targets[:index] + targets[index + 1 :]

    def is_player_character(self) -> bool:
        return self.is_hero and not self.is_henchling
