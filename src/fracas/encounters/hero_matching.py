"""Recognizes the heroes of one encounter or fight in another, by id and by name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from fracas.encounters.encounter import Encounter
from fracas.encounters.party import GUEST_ID_PREFIX
from fracas.name_matching import tokenize_name


@dataclass(frozen=True)
class HeroIdentity:
    """`name` is that of the sheet. `id` is empty unless the sheet declares one."""

    label: str
    name: str
    id: str = ""
    party_key: str = ""


def get_party_file_name(data: Mapping[str, Any]) -> str:
    """Return the file name of the party of the encounter `data`, or an empty string."""
    # A Windows path accepts both separators.
    return PureWindowsPath(str(data.get("party") or "").strip()).name.casefold()


def list_hero_identities(encounter: Encounter) -> list[HeroIdentity]:
    party_key = get_party_file_name(encounter.data)
    return [
        HeroIdentity(label, entry.sheet.name, entry.sheet.id, party_key)
        for entry in encounter.entries
        if entry.template.is_hero
        for label in entry.labels
    ]


def match_heroes(
    previous_heroes: Sequence[HeroIdentity], heroes: Sequence[HeroIdentity]
) -> list[int | None]:
    """Return the index in `heroes` of each of `previous_heroes`, or None if it is absent."""
    matches: list[int | None] = [None] * len(previous_heroes)
    unmatched_heroes = dict(enumerate(heroes))
    tokens = {
        text: tokenize_name(text.removeprefix(GUEST_ID_PREFIX))
        for hero in (*previous_heroes, *heroes)
        for text in (hero.label, hero.name, hero.id)
    }

    def has_same_id(old: HeroIdentity, new: HeroIdentity) -> bool:
        # Ids are unique only within a party: a copy of a party may rename every hero.
        is_same_party = old.party_key == new.party_key or not (old.party_key and new.party_key)
        is_comparable = is_same_party and bool(old.id or new.id)
        return is_comparable and tokens[old.id or old.name] == tokens[new.id or new.name]

    predicates: tuple[Callable[[HeroIdentity, HeroIdentity], bool], ...] = (
        lambda old, new: bool(old.party_key and new.party_key) and has_same_id(old, new),
        lambda old, new: tokens[old.label] == tokens[new.label],
        lambda old, new: tokens[old.name] == tokens[new.label],
        # Without a party, heroes of unrelated files may share an id, so names take precedence.
        has_same_id,
    )
    for is_match in predicates:
        for previous_index, old in enumerate(previous_heroes):
            indices = (index for index, new in unmatched_heroes.items() if is_match(old, new))
            if matches[previous_index] is None and (index := next(indices, None)) is not None:
                matches[previous_index] = index
                del unmatched_heroes[index]
    return matches
