"""Nouns, clauses and agreement. Every verb phrase is written in the third person singular."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

IRREGULAR_VERBS = {"is": "are", "has": "have", "does": "do", "was": "were", "dies": "die"}
IRREGULAR_PLURALS = {
    "die": "dice",
    "Die": "Dice",
    "HP": "HP",
    "AP": "AP",
    "hero": "heroes",
    "mana": "mana",
}
MINOR_WORDS = frozenset(
    {"a", "an", "and", "by", "for", "from", "in", "of", "on", "the", "to", "with"}
)
# A verb that follows "and" is recognized by its position right after the first verb.
LEADING_VERBS_PATTERN = re.compile(r"((?:also |now |never |no longer )?)(\w+)(?: and (\w+s)\b)?")
SHAREABLE_VERB_PATTERN = re.compile(
    r"(gain|lose)s? |(is|are) (?=[A-Z])|(has|have) (?=[-+]|twice |(dis)?advantage )"
    r"|it (involves|is) (?!not )"
)
PAST_PARTICIPLES = {
    **{"is": "been", "are": "been", "make": "made", "take": "taken", "deal": "dealt"},
    **{"spend": "spent", "hit": "hit", "crit": "crit", "drop": "dropped"},
}


@dataclass(frozen=True)
class Noun:
    """A party to an ability. "You" counts as plural, because its verbs do."""

    text: str
    is_plural: bool = False

    @property
    def possessive(self) -> str:
        if self.text in ("you", "it", "they"):
            return self.possessive_pronoun
        return f"{self.text}'" if self.text.endswith("s") else f"{self.text}'s"

    @property
    def pronoun(self) -> str:
        return "you" if self.text == "you" else "they" if self.is_plural else "it"

    @property
    def object_pronoun(self) -> str:
        return "them" if self.pronoun == "they" else self.pronoun

    @property
    def possessive_pronoun(self) -> str:
        return {"you": "your", "they": "their", "it": "its"}[self.pronoun]

    def format_attribute(self, attribute: str) -> str:
        """Return a phrase such as "the target's speed", or "the speed of an ally within 6"."""
        if self.text.count(" ") < 2:
            return f"{self.possessive} {attribute}"
        return f"the {attribute} of {self.text}"

    def format_object(self, subject: Noun) -> str:
        """Return this noun as the object of `subject`, as in "yourself or an ally"."""
        if subject.text in ("you", "it") and f"{self.text} ".startswith(f"{subject.text} "):
            reflexive = "yourself" if subject.text == "you" else "itself"
            return reflexive + self.text.removeprefix(subject.text)
        return self.text

    def conjugate_phrase(self, phrase: str) -> str:
        """Return `phrase` in agreement with this subject. <its> and <it> refer to the subject."""
        phrase = self.resolve_pronouns(phrase)
        return convert_to_base_form(phrase) if self.is_plural else phrase

    def format_infinitive(self, phrase: str) -> str:
        return re.sub("^are ", "be ", convert_to_base_form(self.resolve_pronouns(phrase)))

    def format_causative(self, phrases: Sequence[str]) -> str:
        """Return a phrase such as "have the target take 2 damage and become Prone"."""
        infinitives = (
            re.sub("^be (?=[A-Z])", "become ", self.format_infinitive(phrase))
            for phrase in merge_phrases(phrases, "and")
        )
        return f"have {self.text} {join_words(infinitives)}"

    def resolve_pronouns(self, phrase: str) -> str:
        return phrase.replace("<its>", self.possessive_pronoun).replace("<it>", self.object_pronoun)


YOU, IT, TARGET = Noun("you", is_plural=True), Noun("it"), Noun("the target")


@dataclass(frozen=True)
class Clause:
    """Without a `subject`, `phrase` is a complete clause."""

    subject: Noun | None
    phrase: str

    def append_text(self, text: str) -> Clause:
        return replace(self, phrase=join_parts(self.phrase, text))


def convert_verb(verb: str) -> str:
    if verb in IRREGULAR_VERBS:
        return IRREGULAR_VERBS[verb]
    if verb.endswith("ies"):
        return f"{verb[:-3]}y"
    return re.sub(r"(?<=ss|sh|ch)es$|(?<!s)s$", "", verb)


def convert_to_base_form(phrase: str) -> str:
    match = LEADING_VERBS_PATTERN.match(phrase)
    if match is None:
        return phrase
    verbs = " and ".join(convert_verb(verb) for verb in match.groups()[1:] if verb)
    return f"{match[1]}{verbs}{phrase[match.end() :]}"


def convert_to_perfect(phrase: str) -> str:
    """Return "has taken damage" for "takes damage"."""
    if phrase.startswith("has "):
        return phrase
    verb, _, rest = convert_to_base_form(phrase).partition(" ")
    return join_parts("has", PAST_PARTICIPLES.get(verb, f"{verb.removesuffix('e')}ed"), rest)


def insert_pronoun_placeholders(phrase: str) -> str:
    """Return `phrase` with "it" and "its" marked as references to its subject."""
    return re.sub(r"\b(its|it)\b", r"<\1>", phrase)


def negate_phrase(phrase: str) -> str:
    verb, _, rest = phrase.partition(" ")
    if verb == "is" or (verb == "has" and rest.partition(" ")[0].endswith("ed")):
        return join_parts(verb, "not", rest)
    if verb == "can":
        return f"cannot {rest}"
    return f"does not {convert_to_base_form(phrase)}"


def join_parts(*parts: str) -> str:
    return " ".join(filter(None, parts))


def join_words(words: Iterable[str], conjunction: str = "and") -> str:
    parts = list(dict.fromkeys(filter(None, words)))
    if len(parts) < 2:
        return "".join(parts)
    has_compound_part = any(re.search(r",| and | or ", part) for part in parts[:-1])
    return f"{', '.join(parts[:-1])}{',' * has_compound_part} {conjunction} {parts[-1]}"


def merge_phrases(phrases: Sequence[str], conjunction: str) -> list[str]:
    """State only once the verb that consecutive `phrases` share, as in "is Prone and Dazed"."""
    merged_phrases = []
    for verb, group in groupby(phrases, key=find_shareable_verb):
        texts = [phrase.removeprefix(verb) for phrase in group]
        merged_phrases += [verb + join_words(texts, conjunction)] if verb else texts
    return merged_phrases


def find_shareable_verb(phrase: str) -> str:
    match = SHAREABLE_VERB_PATTERN.match(phrase)
    return match[0] if match else ""


def join_clauses(clauses: Iterable[Clause], conjunction: str = "and") -> str:
    """Join `clauses`, and state a subject that consecutive ones share only once."""
    texts: list[str] = []
    for subject, group in groupby(clauses, key=lambda clause: clause.subject):
        phrases = [clause.phrase for clause in group]
        if subject is None:
            texts += merge_phrases(phrases, conjunction)
            continue
        phrases = [subject.conjugate_phrase(phrase) for phrase in phrases]
        texts.append(
            f"{subject.text} {join_words(merge_phrases(phrases, conjunction), conjunction)}"
        )
    return join_words(texts, conjunction)


def join_sentences(sentences: Sequence[str]) -> str:
    return " ".join(add_full_stop(capitalize_text(text)) for text in sentences if text)


def capitalize_text(text: str) -> str:
    return text if re.match(r"d[0-9]", text) else text[:1].upper() + text[1:]


def format_title(name: str) -> str:
    """Return `name` in title case, unless its author capitalized it."""
    if not name.islower():
        return name
    return " ".join(
        word if index and word in MINOR_WORDS else capitalize_text(word)
        for index, word in enumerate(name.split())
    )


def add_full_stop(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def add_article(noun: str) -> str:
    if noun.startswith("other "):
        return f"an{noun}"
    return f"{'an' if re.match(r'(?i)(?!use|uni|one)[aeiou]|8|1[18][^0-9]', noun) else 'a'} {noun}"


def pluralize_noun(noun: str) -> str:
    head, _, last_word = noun.rpartition(" ")
    if last_word in IRREGULAR_PLURALS:
        return join_parts(head, IRREGULAR_PLURALS[last_word])
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    if noun.endswith(("lf", "arf")):
        return f"{noun[:-1]}ves"
    if noun.endswith(("ch", "sh", "x", "ss")):
        return f"{noun}es"
    return noun if noun.endswith("s") else f"{noun}s"


def format_count(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else pluralize_noun(noun)}"


def format_frequency(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
