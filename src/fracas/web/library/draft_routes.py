"""API routes of the encounter builder: forms, drafts and creature search."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel

from fracas.encounters.samples import find_sample_file
from fracas.encounters.sheet_descriptions import describe_choice_options
from fracas.errors import BadInput
from fracas.features.summary import change_pick
from fracas.rules import find_game
from fracas.web.app_state import AppStateDependency
from fracas.web.library import bestiary_search, draft_files, drafts, files, party_selection
from fracas.web.library.bestiary_search import CreatureSearchResponse
from fracas.web.library.draft_validation import DraftValidator
from fracas.web.library.drafts import Draft, DraftCategory
from fracas.web.library.file_routes import open_table
from fracas.web.library.form_models import GameFormsResponse
from fracas.web.library.forms import get_form_registry
from fracas.web.library.validation_response import (
    DraftValidationResponse,
    build_validation_response,
)

router = APIRouter(prefix="/api", tags=["Builder"])


class DraftResponse(BaseModel):
    """`draft` has the fields of an encounter or party file. `name` is empty if it is unsaved."""

    draft: Draft
    name: str = ""
    version: str = ""


class DraftRequest(BaseModel):
    draft: Draft


class DraftUpdateRequest(DraftRequest):
    """`version` is the version that was opened; null overwrites the file unconditionally."""

    version: str | None


class PartySelectionRequest(DraftRequest):
    """`party` is a path as written in an encounter, or empty for no party."""

    party: str


class SlotRequest(BaseModel):
    """`slot` is an index in the hero's `library.slots`."""

    sheet: dict[str, Any]
    slot: int


class PickRequest(SlotRequest):
    """An empty `option` selects the default."""

    option: str = ""


class PickResponse(BaseModel):
    features: list[str]


class SavedDraftResponse(BaseModel):
    """`hero_ids` has the `id` of each hero of a party. Send it with a hero that is renamed."""

    name: str
    version: str
    hero_ids: list[str]

    @classmethod
    def from_saved_draft(cls, saved: draft_files.SavedDraft) -> "SavedDraftResponse":
        version = files.hash_content(saved.content)
        return cls(name=saved.file.name, version=version, hero_ids=saved.hero_ids)


@router.get("/games/{rules}/forms")
def get_game_forms(rules: str) -> GameFormsResponse:
    """Get the form definitions for a game's sheets and options."""
    return get_form_registry(find_game(rules).id).build_response()


@router.get("/games/{rules}/creatures")
async def search_creatures(
    rules: str,
    app_state: AppStateDependency,
    search: str = "",
    heroes: bool = False,
    most: Annotated[int, Query(ge=1, le=500)] = 40,
) -> CreatureSearchResponse:
    """Search your files and the game's bestiary for monsters, or for heroes if `heroes` is true."""
    return await bestiary_search.search_creatures(app_state, rules, search[:200], heroes, most)


@router.get("/drafts/{shelf}")
def create_draft(
    shelf: DraftCategory,
    app_state: AppStateDependency,
    rules: str = "",
    sample: str = "",
    after: str = "",
) -> DraftResponse:
    """Get an unsaved draft.

    It is a copy of `sample`, or has the heroes of the fight named by `after`, or else is an empty
    draft for the game `rules`.
    """
    if sample:
        data: Draft = drafts.parse_draft_fields(find_sample_file(sample).read_bytes(), sample)
    elif after:
        encounter = open_table(app_state.data_directory, after).encounter
        data = party_selection.create_next_encounter_draft(app_state.data_directory, encounter)
    else:
        data = {"rules": find_game(rules).id}
    return DraftResponse(draft=drafts.normalize_draft(data))


@router.get("/drafts/{shelf}/{name}")
def open_draft(shelf: DraftCategory, name: str, app_state: AppStateDependency) -> DraftResponse:
    """Open a file as a draft."""
    content = files.read_file_content(
        files.find_library_file(app_state.data_directory, shelf, name)
    )
    draft = draft_files.parse_draft(app_state.data_directory, shelf, content, name)
    return DraftResponse(draft=draft, name=name, version=files.hash_content(content))


@router.post("/party-selection")
def select_party(body: PartySelectionRequest, app_state: AppStateDependency) -> DraftResponse:
    """Get an encounter draft with another party. Its heroes keep only the fields that differ."""
    draft = party_selection.select_party(app_state.data_directory, body.draft, body.party)
    return DraftResponse(draft=draft)


@router.post("/games/{rules}/picks")
def select_option(rules: str, body: PickRequest) -> PickResponse:
    """Get a hero's `features` with one pick changed."""
    game = find_game(rules)
    if game.library is None:
        raise BadInput(f"{game.id} has no library of classes")
    return PickResponse(features=change_pick(game.library, body.sheet, body.slot, body.option))


@router.post("/games/{rules}/choices")
def describe_options(rules: str, body: SlotRequest) -> dict[str, str]:
    """Get what each option of one choice would give a hero, by the option's name."""
    return describe_choice_options(find_game(rules), body.sheet, body.slot)


@router.post("/check/{shelf}")
def validate_draft(
    shelf: DraftCategory, body: DraftRequest, app_state: AppStateDependency
) -> DraftValidationResponse:
    """Validate a draft, and list its errors, its combatants and their squares."""
    return build_validation_response(DraftValidator(app_state.data_directory, shelf, body.draft))


@router.post("/drafts/{shelf}", status_code=201)
def save_new_draft(
    shelf: DraftCategory, body: DraftRequest, app_state: AppStateDependency
) -> SavedDraftResponse:
    """Save a draft to a new file, even if it has validation errors."""
    saved = draft_files.create_draft_file(app_state.data_directory, shelf, body.draft)
    return SavedDraftResponse.from_saved_draft(saved)


@router.put("/drafts/{shelf}/{name}")
def update_draft(
    shelf: DraftCategory, name: str, body: DraftUpdateRequest, app_state: AppStateDependency
) -> SavedDraftResponse:
    """Edit a file to hold a draft. The error kind is "ChangedMeanwhile" if `version` is stale."""
    file = files.find_library_file(app_state.data_directory, shelf, name)
    saved = draft_files.update_draft_file(
        app_state.data_directory, shelf, file, body.draft, body.version
    )
    return SavedDraftResponse.from_saved_draft(saved)
