"""The import interface: parsed stat blocks, sheet drafts, and a game's `Mappings` between them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from fracas.formatting import NON_COMBAT_SUFFIX
from fracas.sheets.fields import MAX_NAME_LENGTH


@dataclass
class Spell:
    # Lower case.
    name: str
    # The text in parentheses after the name, such as "self only".
    qualifier: str = ""
    # From "level 5 version"; None for the spell's own level.
    cast_level: int | None = None
    # True for a name with an asterisk, which usually means that it is cast before combat.
    has_footnote: bool = False


@dataclass
class SpellGroup:
    """Spells with one usage limit. With neither `slots` nor `uses`, they are cast at will."""

    spells: list[Spell]
    # The slot level; 0 for cantrips.
    level: int | None = None
    slots: int | None = None
    uses: int | None = None
    # When `uses` are restored: "day", "short rest" and so on.
    period: str = ""
    # True if several spells draw on the same `uses`.
    shares_uses: bool = False


@dataclass
class Spellcasting:
    """The spells that a feature casts. The feature's `usage` applies to all of them."""

    groups: list[SpellGroup]
    # Three letters, such as "int".
    ability: str = ""
    dc: int | None = None
    attack_bonus: int | None = None
    caster_level: int | None = None
    is_innate: bool = False


@dataclass
class WeaponDefense:
    """A resistance or immunity that applies only to nonmagical attacks."""

    # "resist", "immune" or "vulnerable".
    kind: str
    damage_types: list[str]
    # "silvered" or "adamantine": weapons that bypass it although they are nonmagical.
    bypassing_materials: list[str] = field(default_factory=list)
    # When or why it applies, such as "from stoneskin" or "while in dim light".
    qualifier: str = ""


@dataclass
class Feature:
    """A trait or an action. `text` takes precedence over a conflicting structured field."""

    name: str
    text: str
    # "trait", "action", "bonus action", "reaction", "legendary action" and so on.
    section: str = "trait"
    # As printed after a name: "Recharge 5-6", "3/Day", "1 use".
    usage: str = ""
    bonus: int | None = None
    roll: str = ""
    damage_type: str = ""
    range: int = 0
    reach: int = 0
    # The source's remaining fields as text, used when `text` is empty.
    gloss: str = ""
    # The number of legendary actions that it spends.
    cost: int = 1
    spellcasting: Spellcasting | None = None


@dataclass
class Block:
    """The fields common to all stat blocks. `about` holds metadata that does not affect combat."""

    name: str
    hp: int | None = None
    size: str = ""
    # Keyed by movement mode, such as "walk".
    speeds: dict[str, int] = field(default_factory=dict)
    saves: dict[str, int] = field(default_factory=dict)
    # Keyed by "resist", "immune" or "vulnerable": a printed line of damage types and conditions.
    defenses: dict[str, str] = field(default_factory=dict)
    features: list[Feature] = field(default_factory=list)
    about: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


@dataclass
class D20Block(Block):
    """A 5e stat block, in the same form whichever format it was read from.

    Features are in section order, with limits in `usage` and `cost` rather than in their names.
    `saves` and `initiative` are set only where they differ from the ability modifier.
    """

    ac: int | None = None
    scores: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int] = field(default_factory=dict)
    initiative: int | None = None
    hovers: bool = False
    is_hero: bool = False
    # Lower case and singular, such as "undead". For a swarm, the type of its members.
    creature_type: str = ""
    type_tags: list[str] = field(default_factory=list)
    is_swarm: bool = False
    # As printed, such as "1/4".
    challenge: str = ""
    # Range in feet, keyed by sense, such as "blindsight".
    senses: dict[str, int] = field(default_factory=dict)
    # These are not repeated in `defenses`.
    weapon_defenses: list[WeaponDefense] = field(default_factory=list)
    # Per round. The lair count is 0 unless the source gives one.
    legendary_action_count: int = 0
    lair_legendary_action_count: int = 0
    # Per day. The trait itself remains in `features`.
    legendary_resistance_count: int = 0


@dataclass
class GradedBlock(Block):
    """A monster with a level and an armor grade. The values of `saves` are advantage counts."""

    armor: str = ""
    level: str = ""
    # Any of "minion", "flunky" and "legendary".
    ranks: list[str] = field(default_factory=list)
    # The names of the families whose traits it has.
    families: list[str] = field(default_factory=list)
    # The rule for selecting actions, such as "Choose twice:".
    instructions: str = ""
    takes_every_action: bool = False
    # HP thresholds from the source, keyed by section: "bloodied" or "last stand".
    thresholds: dict[str, int] = field(default_factory=dict)


@dataclass
class Draft:
    """A sheet under construction, with the data for its import report."""

    sheet: dict[str, Any]
    # None if the source does not specify it.
    is_hero: bool | None = False
    # Warnings about assumed or chosen values.
    remarks: list[str] = field(default_factory=list)
    has_attack: bool = False
    # True if converted from a stat block; False if written by hand as a sheet.
    is_mapped: bool = False
    # Yields drafts that leave more to notes, which are tried in order if this one is invalid.
    iter_fallbacks: Callable[[], Iterable["Draft"]] = tuple
    _ability_names: set[str] = field(default_factory=set)

    def note(self, title: str, text: str, *, affects_combat: bool = True) -> None:
        """Append a line to the sheet's `note`, for a rule that the GM must apply manually."""
        title, text = " ".join(title.replace(":", " ").split()), " ".join(text.split())
        line = f"{title}{'' if affects_combat else NON_COMBAT_SUFFIX}: {text or 'left to the GM'}"
        self.sheet["note"] = f"{self.sheet['note']}\n{line}" if "note" in self.sheet else line

    def add(self, key: str, ability: dict[str, Any]) -> dict[str, Any]:
        """Append `ability` to the list at `key` ("attacks" or "abilities"), with a unique name."""
        name = base_name = ability["name"][: MAX_NAME_LENGTH - 4].strip() or "Action"
        suffix = 1
        while name.casefold() in self._ability_names:
            suffix += 1
            name = f"{base_name} {suffix}"
        self._ability_names.add(name.casefold())
        ability["name"] = name
        self.sheet.setdefault(key, []).append(ability)
        return ability


@dataclass(frozen=True)
class Mappings:
    """A game's converters for sources other than spreadsheets.

    Each converter raises ValueError for an invalid record.
    """

    blocks: Mapping[type[Block], Callable[[Any], Draft]] = field(default_factory=dict)
    # Parses a one-line stat block. `carries_on` tests whether a line continues the previous one.
    stat_line: Callable[[str], Draft] | None = None
    carries_on: Callable[[str], bool] = lambda _: False
    # Attack fields that disable the game's damage bonuses, so that printed damage is exact.
    as_printed: Mapping[str, Any] = field(default_factory=dict)
