"""Routes for the home page and the builder page."""

import json
from collections import Counter
from typing import Any

from fastapi import APIRouter, Request
from jinja2.utils import htmlsafe_json_dumps
from starlette.concurrency import run_in_threadpool
from starlette.responses import HTMLResponse

from fracas.encounters.hero_matching import match_heroes
from fracas.grid.layout import MAX_SIDE_LENGTH
from fracas.live.storage.save_file import SAVE_FILE_SUFFIX
from fracas.live.views.map_svg import BACKGROUND_COLOR, TERRAIN_COLORS
from fracas.rules import find_game, list_game_ids
from fracas.web.app_state import AppState, AppStateDependency
from fracas.web.library import draft_routes, listing
from fracas.web.library.bestiary_search import list_game_bestiaries
from fracas.web.library.draft_routes import DraftResponse
from fracas.web.library.draft_validation import DraftValidator
from fracas.web.library.drafts import PER_FIGHT_FIELDS, DraftCategory
from fracas.web.library.forms import get_form_registry
from fracas.web.library.validation_response import (
    build_validation_response,
)
from fracas.web.server_routes import can_control_server
from fracas.web.templating import render_page

TERRAIN_NAMES = {
    ".": "Open",
    "#": "Wall",
    "+": "Door",
    "/": "Open door",
    ":": "Difficult",
    "o": "Low cover",
    "~": "Water",
    "=": "Rough water",
    "^": "Climb",
    "%": "Hard climb",
    "*": "Fog",
}

router = APIRouter(include_in_schema=False)


def list_absent_heroes(fight: listing.LibraryItem, encounter: listing.LibraryItem) -> list[str]:
    """Return the heroes of `fight` who would not be carried into `encounter`."""
    matches = zip(fight.heroes, match_heroes(fight.heroes, encounter.heroes), strict=True)
    return [hero.label for hero, index in matches if index is None]


@router.get("/")
async def render_home_page(
    request: Request, app_state: AppStateDependency, after: str = ""
) -> HTMLResponse:
    from fracas.importers.files import IMPORT_SUFFIXES

    library = await listing.build_library_listing(app_state)
    sample_counts = Counter(sample.rules for sample in library.samples)
    game_ids = sorted(list_game_ids(), key=lambda game_id: -sample_counts[game_id])
    previous_file_name = after + SAVE_FILE_SUFFIX
    matching_fights = (
        fight for fight in library.fights if fight.name == previous_file_name and fight.rules
    )
    return await run_in_threadpool(
        render_page,
        "home.html",
        library=library,
        games={game_id: find_game(game_id) for game_id in game_ids},
        previous_fight=next(matching_fights, None),
        list_absent_heroes=list_absent_heroes,
        import_suffixes=",".join(IMPORT_SUFFIXES),
        data_directory=app_state.data_directory.root,
        can_control_server=can_control_server(request),
        is_shared=app_state.is_shared,
    )


@router.get("/build/{shelf}")
def render_new_draft_page(
    shelf: DraftCategory,
    app_state: AppStateDependency,
    rules: str = "",
    sample: str = "",
    after: str = "",
) -> HTMLResponse:
    return render_builder_page(
        app_state, shelf, draft_routes.create_draft(shelf, app_state, rules, sample, after)
    )


@router.get("/build/{shelf}/{name}")
def render_saved_draft_page(
    shelf: DraftCategory, name: str, app_state: AppStateDependency
) -> HTMLResponse:
    return render_builder_page(app_state, shelf, draft_routes.open_draft(shelf, name, app_state))


def render_builder_page(
    app_state: AppState, category: DraftCategory, opened_draft: DraftResponse
) -> HTMLResponse:
    from fracas.importers.files import IMPORT_SUFFIXES

    game_forms = get_form_registry(opened_draft.draft["rules"]).build_response()
    data_directory = app_state.data_directory
    parties = [
        party
        for party in listing.list_draft_items(data_directory, "parties")
        if party.rules == game_forms.id
    ]
    validator = DraftValidator(data_directory, category, opened_draft.draft)
    page_config: dict[str, Any] = {
        **opened_draft.model_dump(),
        "shelf": category,
        "game": game_forms.model_dump(),
        "checked": build_validation_response(validator).model_dump(),
        "parties": {f"../parties/{party.name}": party.title for party in parties},
        "bestiaries": {
            f"../bestiaries/{file.name}": listing.get_bestiary_title(data_directory, file)
            for file in list_game_bestiaries(data_directory.bestiaries, game_forms.id)
        },
        "deleted": {
            f"../{path.parent.name}/{path.name}": listing.summarize_deleted_file(
                data_directory, deleted
            ).model_dump(include={"name", "title"})
            for deleted in reversed(data_directory.list_deleted_files())
            if (path := deleted.original_path).parent
            in (data_directory.parties, data_directory.bestiaries)
            and not path.exists()
        },
        "per_fight_fields": PER_FIGHT_FIELDS,
        "longest_side": MAX_SIDE_LENGTH,
    }
    return render_page(
        "builder.html",
        page_config=page_config,
        # The `tojson` filter sorts keys, and their order matters in `map.dc`.
        page_config_json=htmlsafe_json_dumps(page_config, json.dumps),
        game=game_forms,
        games={game_forms.id: find_game(game_forms.id)},
        is_party=category == "parties",
        terrain_types=[
            (symbol, name, TERRAIN_COLORS.get(symbol, BACKGROUND_COLOR))
            for symbol, name in TERRAIN_NAMES.items()
        ],
        import_suffixes=",".join(IMPORT_SUFFIXES),
    )
