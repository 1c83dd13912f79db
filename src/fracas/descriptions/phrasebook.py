"""`Phrasebook`: the words of one game. A game subclasses it, and extends the tables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from fracas.descriptions.grammar import format_count, format_title

if TYPE_CHECKING:
    from fracas.descriptions.grammar import Clause, Noun
    from fracas.descriptions.narrator import Narrator
    from fracas.engine.variables import PropertyVariable


class Phrasebook:
    """A field, property or variable that has no phrase here is shown by its name and value."""

    # The label of each creature field, in stat block order.
    stat_labels: ClassVar[Mapping[str, str]] = {
        "size": "Size",
        "tags": "Type",
        "speed": "Speed",
        "fly": "Fly",
        "swim": "Swim",
        "climb": "Climb",
        "hover": "Hovers",
        "flyby": "Flyby",
        "darkvision": "Darkvision",
        "light": "Sheds light",
        "torch": "Carries a torch",
        "mana": "Mana",
        "temp_hp": "Temporary HP",
        "bloodied_at": "Bloodied at",
        "resist": "Resists",
        "vulnerable": "Vulnerable to",
        "immune": "Immune to",
        "absorb": "Healed by",
    }
    # Creature fields that are shown with a sign, and those that are distances.
    signed_stats: ClassVar[tuple[str, ...]] = ()
    distance_stats: ClassVar[tuple[str, ...]] = (
        *("speed", "fly", "swim", "climb"),
        *("darkvision", "light"),
    )
    # The game's creature fields that a stat block omits.
    omitted_stats: ClassVar[tuple[str, ...]] = ()
    # Remarks for the game's ability fields, used if the value is not the default. {} is the value.
    ability_remarks: ClassVar[Mapping[str, str]] = {}
    # The game's ability fields that this class's methods describe.
    described_ability_fields: ClassVar[tuple[str, ...]] = ()
    # The singular and plural of one unit of each built-in pool.
    pool_units: ClassVar[Mapping[str, tuple[str, str]]] = {
        "hp": ("HP", "HP"),
        "temp hp": ("temporary HP", "temporary HP"),
        "mana": ("mana", "mana"),
        "summons": ("summoned creature", "summoned creatures"),
    }
    # Numeric properties, as in "the target's speed".
    property_nouns: ClassVar[Mapping[str, str]] = {
        "size": "size",
        "speed": "speed",
        "distance": "distance",
        "distance moved": "distance moved this turn",
        "distance closed": "distance closed this turn",
    }
    # Properties that are true or false. {user} is the ability's user, and {users} its possessive.
    property_phrases: ClassVar[Mapping[str, str]] = {
        "hero": "is a hero",
        "ally": "is an ally",
        "enemy": "is an enemy",
        "adjacent": "is adjacent",
        "acting": "is taking <its> turn",
        "flying": "is flying",
        "standing": "is above 0 HP",
        "able to act": "can act",
        "concentrating": "is concentrating",
        "my summon": "is {users} summoned creature",
        "summoned": "is a summoned creature",
        "in sight": "is in sight",
    }
    variable_nouns: ClassVar[Mapping[str, str]] = {
        "amount": "the amount",
        "die": "the die",
        "sides": "the die's maximum",
        "margin": "the margin over the DC",
        "spent": "the number spent",
        "spent total": "the total spent",
        "dealt": "the damage dealt",
        "rolled": "the damage rolled",
        "highest die": "the highest die",
        "lowest die": "the lowest die",
        "exploded dice": "the number of exploded dice",
        "round": "the round number",
        "mana cost": "the mana cost",
        "spell level": "the spell's level",
    }
    # What `amount` is in the game's events, by a word in the event's name.
    amount_nouns: ClassVar[Mapping[str, str]] = {}
    # Variables that are true or false: the clause for each case.
    variable_clauses: ClassVar[Mapping[str, tuple[str, str]]] = {
        "hit": ("it is a hit", "it is not a hit"),
        "crit": ("it is a crit", "it is not a crit"),
        "miss": ("it is a miss", "it is not a miss"),
        "success": ("the roll succeeds", "the roll fails"),
        "failure": ("the roll fails", "the roll succeeds"),
        "on a map": ("the fight is on a map", "the fight has no map"),
    }
    # The keywords of `using` that are nouns. The others are adjectives, or names.
    keyword_nouns: ClassVar[Mapping[str, str]] = {
        "weapon": "weapon attack",
        "spell": "spell",
        "attack": "attack",
        "reaction": "reaction",
    }
    # The keywords that read differently in a sentence. A capitalized text is a name.
    keyword_texts: ClassVar[Mapping[str, str]] = {
        "single target": "single-target",
        "with range": "ranged",
        "forces save": "save-forcing",
    }
    # Adjectives that imply a noun, if no keyword gives one.
    implied_nouns: ClassVar[Mapping[str, str]] = {"melee": "attack", "ranged": "attack"}
    # The singular and plural that follow a change to a field, as in "+1 target".
    change_units: ClassVar[Mapping[str, tuple[str, str]]] = {
        "targets": ("target", "targets"),
        "heal": ("healing", "healing"),
        "temp_hp": ("temporary HP", "temporary HP"),
        "dc": ("DC", "DC"),
        "uses": ("use", "uses"),
        "per_turn": ("use per turn", "uses per turn"),
        "per_round": ("use per round", "uses per round"),
        "per_encounter": ("use per fight", "uses per fight"),
    }
    # The ability fields that `format_action_cost` reads.
    cost_fields: ClassVar[tuple[str, ...]] = ()
    # Events whose own phrase reads badly in a stat block.
    event_phrases: ClassVar[Mapping[str, str]] = {
        "used": "uses an ability",
        "attack": "makes an attack",
        "attack roll against": "is the target of an attack roll",
        "approached": "is approached by an enemy",
        "moved": "moves",
    }
    # A range or reach of at least this stands for "anywhere", and is left out.
    unlimited_distance: ClassVar[int] = 100
    defense_noun: ClassVar[str] = "defense"
    upcast_unit: ClassVar[str] = "level"
    action_noun: ClassVar[str] = "action"

    def format_distance(self, distance: int | str) -> str:
        """Return `distance`, a number or dice, with the game's unit."""
        return f"{distance} space{'' if str(distance) == '1' else 's'}"

    def format_area_size(self, distance: int) -> str:
        """Return `distance` as it comes before a noun, as in "a 3-space cone"."""
        return f"{distance}-space"

    def is_limit_implied(self, sheet: Any, field_name: str) -> bool:
        """Return whether the ability's cost already implies its limit in `field_name`."""
        return False

    def list_check_clauses(self, narrator: Narrator, sheet: Any, target: Noun) -> list[Clause]:
        """Return the game's own roll, if any, on whose success the rest of `sheet` depends."""
        return []

    def format_comparison(
        self, narrator: Narrator, variable: PropertyVariable, operator: int, value: int
    ) -> str:
        """Return a verb phrase for comparing a property with `value`, or "" for the usual one."""
        return ""

    def format_period(self, period: str) -> str:
        """Return the game's name for a value of a pool's `refill`."""
        return period

    def format_stat_name(self, stat: str) -> str:
        return stat.upper() if len(stat) == 3 else format_title(stat)

    def format_stat_value(self, sheet: Any, field_name: str) -> str | None:
        """Return the text of a creature's field, or None for the shared formatting."""
        return None

    def format_save(self, sheet: Any) -> str:
        dc_text = f"DC {sheet.dc} " if sheet.dc else ""
        return f"{dc_text}{self.format_stat_name(sheet.save)} save"

    def format_action_cost(self, sheet: Any, is_default_stated: bool) -> str:
        """Return a text such as "2 actions". Omit the usual cost unless `is_default_stated`."""
        return ""

    def format_spell_rank(self, sheet: Any) -> str:
        return "spell" if sheet.spell else ""

    def list_attack_details(self, sheet: Any) -> list[str]:
        """Return texts such as "+5 to hit" for an ability with an attack roll."""
        return []

    def list_requirements(self, sheet: Any) -> list[str]:
        """Return the game's costs and limits, other than actions, as in "2 HP"."""
        return []

    def list_outcome_clauses(self, narrator: Narrator, sheet: Any, target: Noun) -> list[Clause]:
        """Return what the game's own fields of the ability `sheet` do to `target`."""
        return []

    def count_extra_ranks(self, sheet: Any) -> int:
        """Return the number of levels by which the spell `sheet` is always upcast."""
        return 0

    def format_defense_change(self, amount: int, is_monster: bool) -> str:
        return f"has {amount:+} {self.defense_noun}"

    def format_action_change(self, amount: int) -> str:
        noun = f"{'extra' if amount > 0 else 'fewer'} {self.action_noun}"
        return f"has {format_count(abs(amount), noun)}"
