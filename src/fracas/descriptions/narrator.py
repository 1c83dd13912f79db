"""`Narrator`: what the names in an ability refer to, at one point of its description."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from fracas.descriptions.grammar import (
    TARGET,
    YOU,
    Clause,
    Noun,
    add_article,
    format_title,
    insert_pronoun_placeholders,
    pluralize_noun,
)
from fracas.descriptions.phrasebook import Phrasebook
from fracas.engine.formula import Formula
from fracas.engine.variables import CreatureCount, EventTopicTest, StateTest
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.ability_changes import OptionSheet
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.effect import EffectSheet
from fracas.sheets.fields import Sheet, normalize_keyword
from fracas.sheets.formula_fields import iter_formulas
from fracas.sheets.formula_parser import iter_formula_nodes
from fracas.sheets.formula_scope import FormulaScope
from fracas.sheets.mechanics import ROLES, Mechanics
from fracas.sheets.pool import PoolSheet
from fracas.sheets.vocabulary import SheetVocabulary, iter_declared_names

if TYPE_CHECKING:
    from fracas.descriptions.abilities import AbilityDescriber

ROLE_NAMES = {role: name for name, role in ROLES.items()}
# The creature that a `count` tests. It is compared by identity, since a user can be "it" too.
COUNTED_NOUN = Noun("it")
# The events whose subject acts on the other party. In all others, it is acted on.
ACTIVE_EVENTS = frozenset(
    {
        *("about to use", "used", "attack", "attack roll", "hit", "crit", "miss", "kill"),
        *("about to deal damage", "dealt damage", "about to heal"),
    }
)
# Words that make the name of an effect an adjective, as in "is Raging".
ADJECTIVE_SUFFIXES = (
    "ed",
    "ing",
    "ble",
    "ous",
    "less",
    "ful",
    "dden",
    "ken",
    "ute",
    "sleep",
    "loft",
    "lty",
    "dead",
    "ive",
    "tant",
)
# Names that say what a creature is to another, as in "is your Quarry".
RELATION_NOUNS = ("quarry", "prey", "target", "foe", "nemesis", "rival", "victim", "charge")
CREATURE_NOUN_PATTERN = re.compile(r"(ion|beast|...[^e]al|uct|gon|fiend|ant|oid|ity|ooze)$")


def index_abilities_by_keyword(owner: CombatantSheet) -> dict[str, list[AbilitySheet]]:
    abilities_by_keyword: dict[str, list[AbilitySheet]] = {}
    for sheet in (*owner.attacks, *owner.abilities):
        for keyword in () if sheet.modifies else {normalize_keyword(sheet.name), *sheet.tags}:
            abilities_by_keyword.setdefault(keyword, []).append(sheet)
    return abilities_by_keyword


@dataclass(frozen=True)
class Narrator(ABC):
    """The abstract methods are the grammar's recursive cases, which `CreatureNarrator` binds."""

    phrasebook: Phrasebook
    # The creature's sheet, with its defaults filled in.
    owner: CombatantSheet
    scope: FormulaScope
    # The spelling on the sheet of each effect, pool, tag and ability, by keyword.
    display_names: Mapping[str, str]
    pools: Mapping[str, PoolSheet]
    # The conditions and effects that the sheet's tests and cures name.
    tested_states: frozenset[str]
    # The keywords of the sheet's effect groups, and of its options.
    effect_groups: frozenset[str]
    option_keywords: frozenset[str]
    # The owner's abilities, by name and by each of their own tags.
    abilities_by_keyword: Mapping[str, list[AbilitySheet]]
    # The names in the owner's `abilities`, as keywords.
    ability_names: frozenset[str]
    # The flat damage that the rules add to each ability, by name.
    damage_bonuses: Mapping[str, int] = field(default_factory=dict)
    user: Noun = YOU
    target: Noun = TARGET
    # Whom a step applies to, unless it selects others.
    step_target: Noun = TARGET
    # Whoever applied the effect that is being described.
    source: Noun | None = None
    # Whom the trigger happens to, if not the user.
    subject: Noun | None = None
    event_names: tuple[str, ...] = ()
    # The pool that `spent` refers to.
    spent_pool: str = ""
    # The name that an unnamed step or effect takes.
    ability_name: str = ""
    # Whether the text is about an effect, whose `other` is its `target`.
    is_in_effect: bool = False
    # A die size that stands for the value of a pool, and that pool's name.
    variable_die: tuple[int, str] | None = None
    # The paragraphs that follow the ability's text, by heading. Copies of a narrator share it.
    subsections: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_sheet(
        cls, phrasebook: Phrasebook, sheet: CombatantSheet, vocabulary: SheetVocabulary, **rest: Any
    ) -> Narrator:
        data = sheet.get_source_fields()
        names = [
            str(name)
            for _, name in iter_declared_names(data, vocabulary.effect_fields, owner_name=None)
            if isinstance(name, str | int)
        ]
        # Of several spellings, a capitalized one wins.
        names.sort(key=lambda name: not name.islower())
        nested_sheets, owner = list(iter_sheets(sheet)), sheet.fill_defaults()
        return cls(
            phrasebook,
            owner,
            FormulaScope(vocabulary, data, partial(sheet.compute_constants, data, vocabulary)),
            {normalize_keyword(name): name.strip() for name in names},
            {normalize_keyword(pool.name): pool for pool in sheet.pools},
            frozenset(state for nested in nested_sheets for state in iter_tested_states(nested)),
            frozenset(
                normalize_keyword(nested.group)
                for nested in nested_sheets
                if isinstance(nested, EffectSheet) and nested.group
            ),
            frozenset(
                normalize_keyword(nested.name)
                for nested in nested_sheets
                if isinstance(nested, OptionSheet)
            ),
            index_abilities_by_keyword(owner),
            frozenset(normalize_keyword(ability.name) for ability in owner.abilities),
            **rest,
        )

    @abstractmethod
    def is_predicate(self, formula: Formula) -> bool: ...

    @abstractmethod
    def describe_predicates(self, predicates: Sequence[Formula | None]) -> str: ...

    @abstractmethod
    def describe_counted_creatures(self, count: CreatureCount, is_plural: bool) -> str: ...

    @abstractmethod
    def describe_counter_test(self, name: str, operator: int, value: int) -> Clause | None: ...

    @abstractmethod
    def describe_steps(self, steps: Sequence[AbilitySheet]) -> str: ...

    @abstractmethod
    def describe_nested_ability(self, sheet: AbilitySheet, is_attack: bool) -> str: ...

    @abstractmethod
    def describe_summoned_creature(self, sheet: CombatantSheet) -> str: ...

    @abstractmethod
    def create_ability_describer(
        self, sheet: AbilitySheet, default_side: str = ""
    ) -> AbilityDescriber: ...

    @property
    def vocabulary(self) -> SheetVocabulary:
        return self.scope.vocabulary

    @property
    def mechanics(self) -> Mechanics:
        return self.vocabulary.mechanics

    def copy_with(self, **changes: Any) -> Narrator:
        return replace(self, **changes)

    def add_subsection(self, heading: str, describe: Callable[[], str]) -> str:
        """Add the paragraph that `describe` returns, and return the words that refer to it."""
        # Reserving the key keeps it ahead of the paragraphs that `describe` adds.
        old_text = self.subsections.setdefault(heading, "")
        text = describe()
        if old_text and old_text != text:
            return f"{heading} ({text.removesuffix('.')})" if text else ""
        if nested_text := self.subsections[heading].removeprefix(old_text):
            text = f"{text} {heading}: {nested_text}"
        self.subsections[heading] = text
        return heading if text else ""

    def has_active_event(self) -> bool:
        return not ACTIVE_EVENTS.isdisjoint(self.event_names)

    def get_noun(self, role: int | str) -> Noun:
        name = role if isinstance(role, str) else ROLE_NAMES[role]
        subject, attacker = (
            self.subject or self.user,
            Noun("the healer" if self.event_names == ("healed",) else "the attacker"),
        )
        is_active, opponent = self.has_active_event(), self.target if self.is_in_effect else TARGET
        is_timed = all(name.endswith(("start", "end", "always")) for name in self.event_names)
        nouns = {
            "self": self.user,
            "target": self.target,
            "subject": subject,
            "other": opponent if is_active or is_timed else attacker,
            "attacker": subject if is_active else attacker,
            "defender": TARGET if is_active or is_timed else subject,
            "source": self.source or self.user,
            "summoner": Noun(f"{self.user.possessive} summoner"),
            "it": COUNTED_NOUN,
        }
        return nouns.get(name) or Noun(f"the {name}")

    def get_event_phrase(self, event_name: str) -> str:
        phrase = self.phrasebook.event_phrases.get(event_name)
        phrase = phrase or self.mechanics.events[event_name].phrase
        return insert_pronoun_placeholders(phrase)

    def format_name(self, keyword: str) -> str:
        return format_title(self.display_names.get(normalize_keyword(keyword), keyword))

    def format_distance(self, distance: int | str) -> str:
        return self.phrasebook.format_distance(distance)

    def is_adjective(self, state: str) -> bool:
        """Return whether one says "is `state`" rather than "has `state`"."""
        is_declared = state in self.display_names and state not in self.vocabulary.conditions
        is_shared = state in self.vocabulary.states and not is_declared
        head = state.partition(" by ")[0]
        is_participle = " " not in head and head.endswith(ADJECTIVE_SUFFIXES)
        return is_shared or is_participle or state.startswith(("in ", "on ", "under "))

    def format_state_phrase(self, state: str) -> str:
        """Return a phrase such as "is Prone", "is a beast" or "has Rage"."""
        is_tag = state in (*self.mechanics.creature_tags, *self.vocabulary.tags)
        if is_tag and state not in self.vocabulary.states:
            return f"is {add_article(state) if CREATURE_NOUN_PATTERN.search(state) else state}"
        if state in self.effect_groups:
            return f"has {add_article(self.format_name(state))}"
        return f"{'is' if self.is_adjective(state) else 'has'} {self.format_name(state)}"

    def get_pool_units(self, pool_name: str) -> tuple[str, str]:
        """Return the singular and the plural of one unit of a pool."""
        if units := self.phrasebook.pool_units.get(pool_name):
            return units
        name, pool = self.format_name(pool_name), self.pools.get(pool_name)
        if pool is not None and pool.die:
            stem = name.removesuffix(" Dice").removesuffix(" Die").removesuffix(" dice")
            return f"{stem} Die", f"{stem} Dice"
        if name.endswith((" Die", " Dice")):
            return f"{name.rpartition(' ')[0]} Die", f"{name.rpartition(' ')[0]} Dice"
        if pool_name in self.ability_names:
            return f"use of {name}", f"uses of {name}"
        if name.endswith("s") and not name.endswith(("ss", "us", "is")):
            return name[:-1], name
        is_count_noun = name.casefold().endswith(("charge", "point", "use", "token"))
        return name, pluralize_noun(name) if is_count_noun else name

    def list_tagged_abilities(self, keyword: str) -> list[AbilitySheet]:
        """Return the owner's abilities that have `keyword` as a name, or as a tag of its own."""
        if keyword in self.mechanics.ability_tags:
            return []
        return self.abilities_by_keyword.get(keyword, [])

    def is_hidden_pool(self, pool_name: str) -> bool:
        return pool_name in self.pools and self.pools[pool_name].hidden

    def is_die_size_pool(self, pool_name: str) -> bool:
        """Return whether the pool's count is a number of sides, as its name says."""
        pool = self.pools.get(pool_name)
        return pool is not None and pool.hidden and not pool.die and pool_name.endswith(" die")

    def find_signal_listener(self, pool_name: str) -> AbilitySheet | None:
        """Return the first ability that a gain in a hidden pool triggers."""
        listeners = (
            sheet
            for sheet in self.owner.abilities
            if sheet.when == ("pool gained",) and pool_name in iter_tested_states(sheet)
        )
        return next(listeners, None) if self.is_hidden_pool(pool_name) else None


def iter_sheets(value: Any) -> Iterator[Sheet]:
    """Yield the sheets in `value`, at any depth."""
    if isinstance(value, Sheet):
        yield value
        value = tuple(getattr(value, name) for name in sorted(value.model_fields_set))
    if isinstance(value, tuple):
        for element in value:
            yield from iter_sheets(element)


def iter_tested_states(sheet: Sheet) -> Iterator[str]:
    """Yield the states and topics that the own fields of `sheet` name."""
    yield from getattr(sheet, "cures", ())
    yield from filter(None, [normalize_keyword(getattr(sheet, "ends_with", ""))])
    for name in sheet.model_fields_set:
        for formula in iter_formulas(getattr(sheet, name)):
            for node in iter_formula_nodes(formula):
                if isinstance(node, StateTest | EventTopicTest):
                    yield node.state if isinstance(node, StateTest) else node.topic
