"""Converts heroes between a file's form and a draft's form.

In an opened draft, every hero has an `id`, so that a rename can be told from a replacement. A
file has an `id` only where a name would not select the same hero.
"""

from collections.abc import Sequence
from typing import Any

from fracas.encounters.party import (
    GUEST_ID_PREFIX,
    REFERENCE_FIELDS,
    Party,
    get_declared_name,
    get_original_name,
    get_party_member_id,
    list_hero_ids,
)
from fracas.sheets.fields import normalize_keyword
from fracas.web.library.drafts import PER_FIGHT_FIELDS

HeroSheet = dict[str, Any]


def omit_fields(sheet: HeroSheet, keys: Sequence[str]) -> HeroSheet:
    return {key: value for key, value in sheet.items() if key not in keys}


def has_only_placement_fields(entry: HeroSheet) -> bool:
    return not omit_fields(entry, (*REFERENCE_FIELDS, *PER_FIGHT_FIELDS))


def assign_hero_ids(
    heroes: list[HeroSheet], saved_party: Party | None = None, reserved_ids: Sequence[str] = ()
) -> list[HeroSheet]:
    """Give each of `heroes` an id: its own, that of its namesake in `saved_party`, or a new one."""
    if saved_party is not None:
        heroes = [
            hero if index is None else hero | {"id": saved_party.ids[index]}
            for hero, index in zip(heroes, saved_party.match_sheets_to_heroes(heroes), strict=True)
        ]
    hero_ids = list_hero_ids(heroes, reserved_ids)
    return [hero | {"id": hero_id} for hero, hero_id in zip(heroes, hero_ids, strict=True)]


def assign_non_party_hero_id(hero: HeroSheet, is_guest: bool) -> HeroSheet:
    """Return `hero`, who is in no party, with an `id` that records its original name."""
    name = get_original_name(hero) or get_declared_name(hero)
    return hero | {"id": (GUEST_ID_PREFIX if is_guest else "") + name} if name else hero


def omit_default_ids(heroes: list[HeroSheet], saved_heroes: list[HeroSheet]) -> list[HeroSheet]:
    """Remove each id that equals its hero's name, unless `saved_heroes` declares it so."""

    def get_normalized_names(hero: HeroSheet) -> tuple[str, str]:
        names = get_original_name(hero), get_declared_name(hero)
        return normalize_keyword(names[0]), normalize_keyword(names[1])

    saved_keys = set(map(get_normalized_names, saved_heroes))
    return [
        omit_fields(hero, ["id"])
        if keys[0] == keys[1] and keys not in saved_keys
        # The id follows the name.
        else {key: hero[key] for key in ("name", "id") if key in hero and "id" in hero} | hero
        for hero, keys in zip(heroes, map(get_normalized_names, heroes), strict=True)
    ]


def map_outdated_names(saved_party: Party, party: Party) -> dict[str, str]:
    """Map each name that selects a hero in `saved_party`, but not in `party`, to its new name."""
    new_names = {}
    for name in (*saved_party.names, *saved_party.ids):
        if (saved_index := saved_party.match_sheets_to_heroes([{"name": name}])[0]) is None:
            continue
        (index,) = party.match_sheets_to_heroes([{"id": saved_party.ids[saved_index]}])
        if index is not None and party.match_sheets_to_heroes([{"name": name}]) != [index]:
            new_names[name] = party.names[index]
    return new_names


def expand_party_references(party: Party, entries: list[HeroSheet]) -> list[HeroSheet]:
    """Return `entries` with one entry, selected by id, for each hero of `party`."""
    matches = party.match_sheets_to_heroes(entries)
    expanded_entries: list[tuple[int | None, HeroSheet]] = []
    for entry, index in zip(entries, matches, strict=True):
        if index is not None:
            reference = {"id": party.ids[index], "name": party.names[index]}
            entry = reference | omit_fields(entry, REFERENCE_FIELDS)
        elif get_party_member_id(entry) and has_only_placement_fields(entry):
            # The hero has left the party.
            continue
        expanded_entries.append((index, entry))
    position = 0
    for index, hero in enumerate(party.heroes):
        if index in matches:
            position = 1 + [listed_index for listed_index, _ in expanded_entries].index(index)
        elif isinstance(hero, dict):
            reference = {"id": party.ids[index], "name": party.names[index]}
            expanded_entries.insert(position, (index, reference))
            position += 1
    return [entry for _, entry in expanded_entries]


def compact_party_references(
    party: Party, entries: list[HeroSheet], saved_entries: list[HeroSheet], saved_party: Party
) -> list[HeroSheet]:
    """Return `entries` as a file stores them, such that each selects the same hero of `party`.

    An entry keeps its form in `saved_entries`, which refer to `saved_party`. A new entry without
    overrides is omitted.
    """
    saved_entries_by_id = {
        get_party_member_id(entry) if index is None else saved_party.ids[index]: entry
        for entry, index in zip(
            saved_entries, saved_party.match_sheets_to_heroes(saved_entries), strict=True
        )
    }
    expected_matches = party.match_sheets_to_heroes(entries)
    # A party entry keeps its id until the loop has verified a shorter form.
    compact_entries = [
        entry if get_party_member_id(entry) else short_entry
        for entry, short_entry in zip(
            entries, omit_default_ids(entries, saved_entries), strict=True
        )
    ]
    for position, entry in enumerate(entries):
        if not (hero_id := get_party_member_id(entry)):
            continue
        overrides, hero_index = omit_fields(entry, REFERENCE_FIELDS), expected_matches[position]
        saved_entry = saved_entries_by_id.get(hero_id)
        saved_overrides = omit_fields(saved_entry or {}, REFERENCE_FIELDS)
        if not overrides and (saved_entry is None or saved_overrides):
            shortest_entry, hero_index = {}, None
        elif saved_entry is not None:
            # A guest who has joined the party loses its guest id.
            outdated_keys = [
                *saved_overrides,
                *([] if get_party_member_id(saved_entry) else ["id"]),
            ]
            shortest_entry = omit_fields(saved_entry, outdated_keys) | overrides
        else:
            shortest_entry = {"id": hero_id} | overrides
        compact_entries[position] = shortest_entry
        matches = [*expected_matches[:position], hero_index, *expected_matches[position + 1 :]]
        # Without its id, the entry of a hero who left the party would be a hero of its own.
        is_own_hero = shortest_entry and hero_index is None and "id" not in shortest_entry
        if party.match_sheets_to_heroes(compact_entries) == matches and not is_own_hero:
            expected_matches = matches
        else:
            compact_entries[position] = {"id": hero_id} | overrides
    return [
        entry for entry, full in zip(compact_entries, entries, strict=True) if entry or not full
    ]
