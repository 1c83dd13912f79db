"""The names that the builder's helper for tests and formulas offers."""

from collections.abc import Iterable

from pydantic import BaseModel

from fracas.contract.game import Game
from fracas.descriptions.grammar import capitalize_text
from fracas.sheets.formula_names import SIZE_NAMES
from fracas.sheets.vocabulary import SheetVocabulary

ROLE_LABELS = {
    "self": "The user",
    "target": "The target",
    "attacker": "The attacker",
    "defender": "The one attacked",
    "subject": "Whom the trigger happened to",
    "source": "Whoever applied the effect",
    "summoner": "The user's summoner",
}


class FormulaOption(BaseModel):
    """`text` goes into the formula. If `is_number`, a test compares it with a value."""

    text: str
    label: str
    is_number: bool = False
    # Suggested values to compare it with.
    values: list[str] = []


# The options of one menu, by heading.
OptionGroups = dict[str, list[FormulaOption]]


class FormulaOptions(BaseModel):
    roles: dict[str, str]
    # What can be said of a creature, of the ability in use, and of neither.
    creature: OptionGroups
    ability: OptionGroups
    fight: OptionGroups


def create_number_option(text: str, label: str) -> FormulaOption:
    values = list(SIZE_NAMES) if text == "size" else []
    return FormulaOption(text=text, label=capitalize_text(label), is_number=True, values=values)


def list_state_options(states: Iterable[str]) -> list[FormulaOption]:
    return [FormulaOption(text=f"is {state}", label=f"Is {state}") for state in states]


def list_keyword_options(keywords: Iterable[str]) -> list[FormulaOption]:
    return [FormulaOption(text=keyword, label=capitalize_text(keyword)) for keyword in keywords]


def build_formula_options(game: Game, vocabulary: SheetVocabulary) -> FormulaOptions:
    phrasebook, mechanics = game.phrasebook, game.mechanics
    phrases, clauses = phrasebook.property_phrases, phrasebook.variable_clauses
    numbers = [
        create_number_option(
            name,
            phrasebook.pool_units.get(name, ("", phrasebook.property_nouns.get(name, name)))[1],
        )
        for name in mechanics.properties
        if name not in phrases
    ]
    relations = [
        FormulaOption(
            text=f"is {name}",
            label=capitalize_text(
                phrases[name].replace("<its>", "its").format(user="the user", users="the user's")
            ),
        )
        for name in mechanics.properties
        if name in phrases
    ]
    constants = game.hero_sheet.compute_constants({}, vocabulary)
    return FormulaOptions(
        roles=ROLE_LABELS,
        creature={
            "Conditions": list_state_options(vocabulary.states),
            "Numbers": [*numbers, create_number_option("max hp", "maximum HP")],
            "Situation": relations,
            "Types": list_state_options(mechanics.creature_tags),
        },
        ability={
            "Kinds": list_keyword_options(dict.fromkeys(mechanics.ability_tags)),
            "Damage types": list_keyword_options(vocabulary.damage_types),
        },
        fight={
            "The user's stats": [
                create_number_option(name.upper(), name.upper()) for name in constants
            ],
            "This use or trigger": [
                FormulaOption(text=name, label=capitalize_text(clauses[name][0]))
                if name in clauses
                else create_number_option(name, phrasebook.variable_nouns.get(name, name))
                for name in mechanics.variables
            ],
        },
    )


def build_declared_options(vocabulary: SheetVocabulary, base: SheetVocabulary) -> FormulaOptions:
    """Return the options for the names that `vocabulary` adds to `base`."""
    pools = [
        create_number_option(name + suffix, name + suffix)
        for name in vocabulary.pools
        for suffix in ("", " total")
    ]
    states = [state for state in (*vocabulary.states, *vocabulary.tags) if state not in base.states]
    return FormulaOptions(
        roles={},
        creature={"Pools": pools, "Effects and tags": list_state_options(states)},
        ability={"By name": list_keyword_options(vocabulary.ability_names)},
        fight={},
    )
