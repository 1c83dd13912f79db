"""Routes that import creatures into a bestiary and export them as CSV."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, BaseModel, Field
from starlette.concurrency import run_in_threadpool

from fracas.errors import BadInput
from fracas.importers.remote.addresses import split_address_list
from fracas.importers.remote.results import FetchResult, SearchPage
from fracas.rules import find_game
from fracas.web.api_docs import build_file_response_spec
from fracas.web.app_state import AppStateDependency
from fracas.web.library import files
from fracas.web.library.bestiary_search import parse_bestiary_filename
from fracas.web.library.file_routes import build_attachment_response
from fracas.web.library.import_jobs import ImportReport, export_csv, run_import

PASTED_SOURCE_NAME = "pasted"

router = APIRouter(prefix="/api", tags=["Library"])


class UploadedFile(BaseModel):
    name: str
    content: Base64Bytes


class ImportRequest(BaseModel):
    """If `rules` is empty, the game is detected from the sources.

    `addresses` are on Open5e or Nimble Nexus. `pasted` is a file's text, or a list of addresses.
    """

    rules: str = ""
    title: str = ""
    files: list[UploadedFile] = []
    pasted: str = ""
    addresses: list[str] = []


class SearchRequest(BaseModel):
    """`service` is "open5e" or "nexus". `cursor` is the previous page's `next_cursor`."""

    service: str
    name: str = Field(max_length=500)
    cursor: str = Field("", max_length=2000)


@router.post("/import/search")
async def search_online_service(body: SearchRequest) -> SearchPage:
    """Search an online service for monsters by name. Pass a match's `address` to `/api/import`."""
    from fracas.importers.remote.fetching import search_service

    return await search_service(body.service, body.name, body.cursor)


async def collect_sources(body: ImportRequest) -> FetchResult:
    """Return all sources, titled after the first file or address, if there is one."""
    sources = [(upload.name, upload.content) for upload in body.files]
    pasted_addresses = split_address_list(body.pasted)
    if body.pasted.strip() and not pasted_addresses:
        sources.append((PASTED_SOURCE_NAME, body.pasted.encode(errors="replace")))
    fetched = FetchResult()
    if addresses := body.addresses + pasted_addresses:
        from fracas.importers.remote.fetching import fetch_addresses

        fetched = await fetch_addresses(addresses)
    elif not sources:
        raise BadInput("no input to import: choose a file, paste a stat block, or select a monster")
    title = body.files[0].name.partition(".")[0] if body.files else fetched.title
    return FetchResult(title, sources + fetched.sources, fetched.remarks)


@router.post("/import", status_code=201)
async def import_files(body: ImportRequest, app_state: AppStateDependency) -> ImportReport:
    """Import creatures into a new bestiary, as `fracas import` does."""
    data_directory, game_id = app_state.data_directory, body.rules and find_game(body.rules).id
    collected = await collect_sources(body)
    report, content = await app_state.worker_pool.run_job(run_import, collected.sources, game_id)
    report.remarks += collected.remarks

    names = [creature.name for creature in report.creatures if not creature.problem]
    title = body.title or collected.title or names[0] + " and others" * (len(names) > 1)
    directory, suffix = data_directory.bestiaries, f".{report.rules}.yaml"
    file = await run_in_threadpool(
        files.create_file, data_directory, directory, title, suffix, content
    )
    return report.model_copy(update={"bestiary": file.name})


@router.get(
    "/library/{shelf}/{name}/csv",
    response_class=Response,
    responses=build_file_response_spec("text/csv"),
)
async def export_creatures(
    shelf: Literal["encounters", "parties", "bestiaries"],
    name: str,
    app_state: AppStateDependency,
    rules: str = "",
) -> Response:
    """Export a file's creatures as CSV. `rules` is for a bestiary that declares no game."""
    file = files.find_library_file(app_state.data_directory, shelf, name)
    stem, filename_game_id = parse_bestiary_filename(file)
    content = await app_state.worker_pool.run_job(
        export_csv, file, filename_game_id or rules or None
    )
    return build_attachment_response(f"{stem}.csv", content, "text/csv")
