"""`CharacterBlock`: a player character from another tool, with a class and a list of items."""

from dataclasses import dataclass, field

from fracas.contract.outside import Block


@dataclass
class CharacterItem:
    """A feature, spell or object that a character has. Formulas are in a sheet's syntax."""

    name: str
    # "feature", "subclass", "spell", "weapon", "armor", "shield", "object", "ancestry" and so on.
    kind: str
    text: str = ""
    quantity: int = 1
    is_equipped: bool = True
    damage: str = ""
    damage_type: str = ""
    healing: str = ""
    range: int = 0
    reach: int = 0
    # Lower case, such as "light" and "two-handed".
    properties: list[str] = field(default_factory=list)
    # (sheet field, stat or skill; formula) for each bonus that always applies.
    bonuses: list[tuple[str, str]] = field(default_factory=list)
    # The rolls on which it always gives advantage, as an effect names them.
    advantages: list[str] = field(default_factory=list)
    immunities: list[str] = field(default_factory=list)
    # The movement modes that it gives at the walking speed.
    movement_modes: list[str] = field(default_factory=list)
    # True if the source automates something for it, in `bonuses` or otherwise.
    has_rules: bool = False


@dataclass
class CharacterBlock(Block):
    """Its numbers exclude the `bonuses` of its items."""

    class_name: str = ""
    level: int = 1
    hit_die: int | None = None
    # The HP gained at each level above the first.
    hp_gains: list[int] = field(default_factory=list)
    stats: dict[str, int] = field(default_factory=dict)
    # What each skill adds to its stat.
    skill_points: dict[str, int] = field(default_factory=dict)
    wounds: int = 0
    # Adjustments that the player entered, by sheet field.
    manual_bonuses: dict[str, int] = field(default_factory=dict)
    items: list[CharacterItem] = field(default_factory=list)
