"""Changes the party of an encounter draft, and creates the draft that follows a fight."""

from contextlib import suppress

from fracas.encounters.encounter import Encounter
from fracas.encounters.hero_matching import HeroIdentity, get_party_file_name, match_heroes
from fracas.encounters.party import (
    REFERENCE_FIELDS,
    get_declared_name,
    get_original_name,
    get_party_member_id,
)
from fracas.encounters.yaml_writer import normalize_sheet_data
from fracas.errors import BadInput
from fracas.web.data_directory import DataDirectory
from fracas.web.library.draft_validation import DraftValidator
from fracas.web.library.drafts import PER_FIGHT_FIELDS, Draft, normalize_draft
from fracas.web.library.hero_references import (
    HeroSheet,
    assign_non_party_hero_id,
    has_only_placement_fields,
    omit_fields,
)


def list_resolved_heroes(validator: DraftValidator) -> list[HeroSheet]:
    entries = validator.draft.get("heroes", [])
    heroes = [validator.sheets.get(("heroes", index), entry) for index, entry in enumerate(entries)]
    resolved_draft = normalize_draft({"rules": validator.draft["rules"], "heroes": heroes})
    return list(resolved_draft["heroes"])


def list_draft_hero_identities(validator: DraftValidator) -> list[HeroIdentity]:
    party_key = get_party_file_name(validator.draft)
    return [
        HeroIdentity(name := get_declared_name(hero), name, get_original_name(hero), party_key)
        for hero in list_resolved_heroes(validator)
    ]


def select_party(data_directory: DataDirectory, draft: Draft, party_path: str) -> Draft:
    """Return `draft` with the party at `party_path`, or with none if that is empty.

    A hero who is in both keeps only the fields that differ from the party's sheet. The other heroes
    of the previous party are removed.
    """
    previous = DraftValidator(data_directory, "encounters", draft)
    party_field = {"party": party_path} if party_path else {}
    context = {key: previous.draft[key] for key in ("rules", "bestiary") if key in previous.draft}
    selected = DraftValidator(data_directory, "encounters", context | party_field)
    if party_path and selected.party is None:
        raise BadInput(selected.format_errors())
    entries, party_heroes = list(selected.draft.get("heroes", [])), list_resolved_heroes(selected)
    matches = match_heroes(
        list_draft_hero_identities(previous), list_draft_hero_identities(selected)
    )
    for entry, hero, index in zip(
        previous.draft.get("heroes", []), list_resolved_heroes(previous), matches, strict=True
    ):
        if index is not None:
            entries[index] = entries[index] | {
                key: value
                for key, value in omit_fields(entry, (*REFERENCE_FIELDS, "use")).items()
                # Resolved sheets have normalized keys, which a typed entry may not.
                if hero.get(key, value) != party_heroes[index].get(key)
            }
        elif not is_party_hero_reference(previous, entry):
            entries.append(
                assign_non_party_hero_id(entry, bool(party_path)) if "id" in entry else entry
            )
    return omit_fields(previous.draft, ["party"]) | party_field | {"heroes": entries}


def is_party_hero_reference(validator: DraftValidator, entry: HeroSheet) -> bool:
    if not validator.draft.get("party"):
        return False
    # If the party cannot be read, an entry that refers to it by name is recognized by its fields.
    return bool(get_party_member_id(entry)) or (
        validator.party is None and has_only_placement_fields(entry)
    )


def create_next_encounter_draft(data_directory: DataDirectory, encounter: Encounter) -> Draft:
    """Return a draft with the heroes of `encounter`, linked to their party if it still exists."""
    data = normalize_sheet_data({**encounter.data, **encounter.source_rosters})
    draft = normalize_draft(
        {key: data[key] for key in ("rules", "options", "table", "heroes") if key in data}
    )
    heroes = [omit_fields(hero, PER_FIGHT_FIELDS) for hero in draft.get("heroes", [])]
    draft["heroes"] = [assign_non_party_hero_id(hero, is_guest=False) for hero in heroes]
    with suppress(BadInput):
        linked_draft = select_party(data_directory, draft, data.get("party", ""))
        party = DraftValidator(data_directory, "encounters", linked_draft).party
        guests = [entry for entry in linked_draft["heroes"] if not get_party_member_id(entry)]
        # An uploaded fight may name a file that is another party here.
        if party is not None and len(guests) < len(heroes):
            # The fight's copies of the party's sheets and settings may be outdated.
            linked_draft = omit_fields(
                linked_draft, ["table"] if party.has_table_settings() else []
            )
            return DraftValidator(
                data_directory, "encounters", linked_draft | {"heroes": guests}
            ).draft
    return draft
