"""`Game`, the descriptor through which the rest of Fracas uses a game, and its component types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fracas.commands.command import Verb
from fracas.contract.display import Display
from fracas.contract.forecast import Forecast
from fracas.descriptions.phrasebook import Phrasebook
from fracas.engine.ability import Ability
from fracas.engine.aftermath import AftermathResolver
from fracas.engine.damage import heal
from fracas.engine.effect import Effect
from fracas.engine.fighter import Fighter
from fracas.engine.pool_definition import REFILL_LONG_REST, REFILL_SHORT_REST, refill_pools
from fracas.engine.ruleset import Ruleset
from fracas.features.library import Library
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.fields import Sheet
from fracas.sheets.mechanics import COMMON_MECHANICS, Mechanics
from fracas.tactics.bot_policy import Advice

if TYPE_CHECKING:
    from fracas.contract.outside import Mappings


def create_empty_list(_: Any) -> list[Any]:
    return []


def get_no_damage_bonus(*_: Any) -> int:
    return 0


@dataclass(frozen=True)
class MeasureDefinition:
    """A column that a game adds to simulation results: a mean, or a fraction of the fights."""

    name: str
    is_rate: bool = False


@dataclass(frozen=True)
class ResourceDefinition:
    """A consumable. `get_remaining` takes its owner and returns the remaining amount."""

    name: str
    get_remaining: Callable[[Any], int]


@dataclass(frozen=True)
class RestDefinition:
    """A type of rest. `apply` takes the ruleset and a living hero.

    `alias` is "short" or "long" if the rest is the game's equivalent of one.
    """

    name: str
    description: str
    apply: Callable[[Any, Any], None]
    alias: str = ""
    # hero -> the resources that this rest consumes.
    list_consumed_resources: Callable[[Any], list[ResourceDefinition]] = create_empty_list
    refills_pools: bool = True

    def apply_with_refill(self, ruleset: Ruleset[Any, Any], hero: Fighter) -> None:
        """Call `apply`, and refill the pools of `hero` that a rest of this length refills."""
        self.apply(ruleset, hero)
        if self.refills_pools:
            is_long = "long" in (self.name, self.alias)
            refill_pools(hero, REFILL_LONG_REST if is_long else REFILL_SHORT_REST)


def apply_full_recovery(ruleset: Ruleset[Any, Any], hero: Fighter) -> None:
    """Restore the HP, mana, pools and limited uses of `hero`, and clear temporary HP."""
    hero.mana, hero.temp_hp, hero.ability_usages = hero.max_mana, 0, ()
    refill_pools(hero, REFILL_LONG_REST)
    if hero.has_tracked_hp():
        heal(ruleset.fight, hero, hero.max_hp)
    hero.damage_taken = 0


def revive_at_one_hp(ruleset: Ruleset[Any, Any], hero: Fighter) -> None:
    if hero.has_tracked_hp() and hero.hp == 0:
        heal(ruleset.fight, hero, 1)


DEFAULT_RESTS = (
    RestDefinition("short", "those at 0 HP regain 1", revive_at_one_hp),
    RestDefinition("long", "all HP, mana and uses return", apply_full_recovery),
)


@dataclass(frozen=True, kw_only=True)
class Game:
    id: str
    title: str
    turns: str
    ruleset: type[Ruleset[Any, Any]]
    # Each option becomes an attribute of the ruleset.
    options: type[Sheet] = Sheet
    hero_sheet: type[CombatantSheet]
    monster_sheet: type[CombatantSheet]
    attack_sheet: type[AbilitySheet]
    stats: Sequence[str] = ()
    skills: Sequence[str] = ()
    damage_types: Sequence[str] = ()
    conditions: Mapping[str, Effect] = field(default_factory=dict)
    # Effects, besides prone, that are removed when a fight ends although they have no duration.
    passing: Sequence[str] = ()
    # The names of all conditions that the ruleset derives from a fighter's state.
    derived_conditions: Sequence[str] = ()
    # The events, pools, properties and adjustments that sheets can name.
    mechanics: Mechanics = COMMON_MECHANICS
    # Sheet fields that define a named effect, which other sheets may reference.
    effect_fields: Sequence[str] = ("effect",)
    # Other effects and actions that a saved fight may reference.
    built_in_entries: Sequence[Ability | Effect] = ()
    verbs: Sequence[Verb] = ()
    # The question topics of the game's reactions, and the subset that by default is declared after
    # the event while the GM enters all commands.
    reaction_topics: Sequence[str] = ()
    retroactive_reactions: Sequence[str] = ()
    # Ability variants that follow from the map or the target, and so are not listed as options.
    implicit_variants: Sequence[str] = ()
    # The rolls and stats, besides initiative and saves, that several fighters are asked for at
    # once, because the results are independent. Each is the last word of a question topic.
    simultaneous_topics: Sequence[str] = ()
    # Values of `RollRequest.purpose` that replace the roll's name when a player is asked for it.
    prompted_roll_purposes: Sequence[str] = ()
    # Maps each name that `set` accepts, besides HP and mana, to a fighter attribute. `set` treats
    # any other name as a sheet field.
    settable_attributes: Mapping[str, str] = field(default_factory=dict)
    # The input format of each stat that is not a plain number.
    stat_format_hints: Mapping[str, str] = field(default_factory=dict)
    # The ability field that holds the cost, and the extra fields that an ad hoc attack requires.
    cost_field: str = "cost"
    ad_hoc_attack_fields: Mapping[str, Any] = field(default_factory=dict)
    # Hero attributes that carry over to the next fight, besides HP, mana, uses and effects.
    carried: Sequence[str] = ()
    # Resolves the heroes at 0 HP after a simulated victory. With None, they stay as they are.
    aftermath: type[AftermathResolver] | None = None
    rests: Sequence[RestDefinition] = DEFAULT_RESTS
    # (ruleset, user, ability, target) -> the `Forecast`, or None if it cannot be computed.
    forecast: Callable[[Any, Any, Any, Any], Forecast | None] = lambda *_: None
    # The attributes that the game adds to a monster and that players can observe. In a player's
    # forecast, all others have their default values.
    public_attributes: Sequence[str] = ()
    # (ruleset, user, ability) -> the flat damage that the rules add to `ability.damage`.
    get_damage_bonus: Callable[[Any, Any, Any], int] = get_no_damage_bonus
    # The game's bot policy.
    advice: type[Advice[Any, Any]] = Advice
    # Bot behaviors, besides actions and reactions, that a sheet's `never_uses` may name.
    extra_bot_behaviors: Sequence[str] = ()
    display: Display = field(default_factory=Display)
    # The words of its stat blocks.
    phrasebook: Phrasebook = field(default_factory=Phrasebook)
    measures: Sequence[MeasureDefinition] = ()
    # hero -> its consumables, besides mana and limited uses.
    resources: Callable[[Any], list[ResourceDefinition]] = create_empty_list
    # Victory types that a simulation counts separately, such as "by a rout".
    endings: Sequence[str] = ()
    # Returns the game's import converters. A callable, so that they load only for an import.
    mappings: Callable[[], Mappings] | None = None
    # The id of the online service that the builder's import dialog searches by default.
    online_service_id: str = ""
    # The classes and spells that a sheet's `features` and `spells` name.
    library: Library | None = None
    # The directory of bestiary.yaml, form.yaml and samples/, if the game ships them.
    folder: Path | None = None
    # Each takes the ruleset of a fight that has not started. Errors are conflicts between sheets,
    # each with the name of the creature at fault. Warnings are the rulebook's notes on the
    # encounter.
    find_encounter_errors: Callable[[Any], list[tuple[str, str]]] = create_empty_list
    list_encounter_warnings: Callable[[Any], list[str]] = create_empty_list
    # Caveats are the results' dependencies on Fracas's defaults rather than on the rulebook.
    list_caveats: Callable[[Any], list[str]] = create_empty_list

    def has_damage_bonus(self) -> bool:
        return self.get_damage_bonus is not get_no_damage_bonus

    def list_bestiary_files(self) -> list[Path]:
        return list(self.folder.glob("bestiary.yaml")) if self.folder else []
