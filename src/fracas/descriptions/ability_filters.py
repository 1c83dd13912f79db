"""Describes a test on an ability's keywords as a noun phrase, such as "a melee weapon"."""

from __future__ import annotations

from itertools import pairwise

from fracas.descriptions.formula_terms import iter_operands, list_conjuncts, simplify_formula
from fracas.descriptions.grammar import add_article, join_parts, join_words, pluralize_noun
from fracas.descriptions.narrator import Narrator
from fracas.engine import formula as nodes
from fracas.engine.formula import Formula, Negation
from fracas.engine.variables import AbilityKeywordTest
from fracas.sheets.fields import normalize_keyword

# A tag that more abilities than this have is named itself.
MAX_LISTED_NAME_COUNT = 3


def is_ability_name(narrator: Narrator, keyword: str) -> bool:
    vocabulary = narrator.vocabulary
    if keyword in narrator.phrasebook.keyword_texts:
        return narrator.phrasebook.keyword_texts[keyword][0].isupper()
    if 0 < len(narrator.list_tagged_abilities(keyword)) <= MAX_LISTED_NAME_COUNT:
        return True
    common_keywords = (*narrator.mechanics.ability_tags, *vocabulary.damage_types)
    return keyword not in common_keywords and (
        keyword in vocabulary.ability_names or keyword not in vocabulary.tags
    )


def format_option(narrator: Narrator, formula: Formula) -> str:
    """Return "the X option" if `formula` tests only for an option, or else an empty text."""
    keyword = formula.keyword if isinstance(formula, AbilityKeywordTest) else ""
    is_option = (
        keyword in narrator.option_keywords
        and keyword not in (*narrator.mechanics.ability_tags, *narrator.vocabulary.damage_types)
        and all(normalize_keyword(sheet.name) != keyword for sheet in narrator.owner.abilities)
    )
    return f"the {narrator.format_name(keyword)} option" if is_option else ""


def list_alternative_keywords(formula: Formula) -> list[str]:
    """Return the keywords of `a or b`, or an empty list if `formula` has any other form."""
    operands = list(iter_operands(formula, nodes.OR))
    keywords = [node.keyword for node in operands if isinstance(node, AbilityKeywordTest)]
    return keywords if len(keywords) == len(operands) else []


def format_keyword(narrator: Narrator, keyword: str) -> str:
    if keyword in narrator.phrasebook.keyword_texts:
        return narrator.phrasebook.keyword_texts[keyword]
    if keyword in narrator.vocabulary.stats:
        return narrator.phrasebook.format_stat_name(keyword)
    if not is_ability_name(narrator, keyword):
        return keyword
    names = [sheet.name for sheet in narrator.list_tagged_abilities(keyword)]
    return join_words(names, "or") or narrator.format_name(keyword)


def describe_filter(
    narrator: Narrator, formula: Formula, is_plural: bool = False, default_noun: str = "ability"
) -> str:
    """Return the abilities that pass `formula`. `default_noun` is used if no keyword is a noun."""
    alternatives = list(iter_operands(formula, nodes.OR))
    if len(alternatives) > 1:
        texts = [describe_filter(narrator, node, is_plural, default_noun) for node in alternatives]
        return join_words(texts, "and" if is_plural else "or")
    phrasebook = narrator.phrasebook
    names, adjectives, nouns, exceptions, options = (list[str]() for _ in range(5))
    tests: list[Formula] = []
    for conjunct in list_conjuncts(formula):
        keywords = list_alternative_keywords(conjunct)
        operand = simplify_formula(conjunct.operand) if isinstance(conjunct, Negation) else conjunct
        if option := format_option(narrator, operand):
            options.append(f"{'with' if operand is conjunct else 'without'} {option}")
        elif operand is not conjunct:
            exceptions.append(describe_filter(narrator, operand, is_plural, default_noun))
        elif not keywords:
            tests.append(conjunct)
        elif all(keyword in phrasebook.keyword_nouns for keyword in keywords):
            choices = [phrasebook.keyword_nouns[word] for word in keywords]
            nouns.append(join_words(choices, "or"))
        else:
            text = join_words((format_keyword(narrator, word) for word in keywords), "or")
            is_name = all(is_ability_name(narrator, keyword) for keyword in keywords)
            (names if is_name else adjectives).append(text)
            default_noun = phrasebook.implied_nouns.get(keywords[0], default_noun)
    if len(names) == 1 and not (adjectives or nouns):
        text = names[0]
    else:
        nouns.sort(key=lambda noun: noun.endswith("attack"))
        words = join_parts(*names, *adjectives, *nouns).split()
        words += [default_noun] * (not nouns and "attack" not in words)
        # Several keywords can each supply the word "attack", which belongs last.
        kept_words = (word for word, after in pairwise(words) if word != "attack" or after == "or")
        text = join_parts(*kept_words, words[-1])
        text = pluralize_noun(text) if is_plural else add_article(text)
    return join_parts(
        text,
        f"other than {join_words(exceptions, 'or')}" if exceptions else "",
        join_words(options),
        f"(if {narrator.describe_predicates(tests)})" if tests else "",
    )
