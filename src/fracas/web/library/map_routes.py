"""API routes for maps: upload a file, get its image, and change a draft's map."""

from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from fracas.encounters.bestiary import resolve_relative_path
from fracas.encounters.loader import read_map_file
from fracas.encounters.vtt import VTT_SUFFIXES, has_vtt_suffix, parse_vtt_content
from fracas.errors import BadInput
from fracas.grid.squares import format_square
from fracas.pictures.decoding import decode_map_picture, encode_map_upload
from fracas.pictures.formats import (
    PICTURE_SUFFIXES,
    UPLOAD_LIMITS,
    detect_image_format,
    has_picture_suffix,
)
from fracas.pictures.grid_detection import estimate_grid
from fracas.sheets.map_segments import GridSheet
from fracas.web.api_docs import BINARY_REQUEST_BODY, build_file_response_spec
from fracas.web.app_state import AppStateDependency
from fracas.web.data_directory import DataDirectory
from fracas.web.library import files
from fracas.web.library.draft_validation import DraftValidator
from fracas.web.library.drafts import Draft
from fracas.web.library.placement import relocate_displaced_creatures
from fracas.web.templating import build_image_response

router = APIRouter(prefix="/api", tags=["Builder"])


class MapUploadResponse(BaseModel):
    """`file` is the path by which an encounter's map refers to the upload."""

    file: str
    width: int
    height: int
    # For a picture: an estimate of the map's `grid`, which is a default unless it was detected.
    grid: dict[str, str] | None = None
    is_grid_detected: bool = False
    # Less than 1 if the picture was scaled down.
    scale: float = 1


class MapChangeRequest(BaseModel):
    draft: Draft
    map: dict[str, Any]


class MapChangeResponse(BaseModel):
    """`moved` has the labels of the creatures whose squares are unusable on the new map."""

    draft: Draft
    moved: list[str]


@router.post("/maps/change")
def change_map(body: MapChangeRequest, app_state: AppStateDependency) -> MapChangeResponse:
    """Get `draft` with `map`. A creature that no longer fits moves to the nearest free square."""
    current = DraftValidator(app_state.data_directory, "encounters", body.draft)
    changed = DraftValidator(
        app_state.data_directory, "encounters", current.draft | {"map": body.map}
    )
    if changed.map_layout is None:
        errors = [changed.build_error_detail(*error) for error in changed.list_errors()]
        reasons = [error.message for error in errors if error.path[:1] == ["map"]]
        raise BadInput(f"cannot change the map: {'; '.join(reasons) or 'it is invalid'}")
    moved_labels = relocate_displaced_creatures(changed.map_layout, list(current.groups.values()))
    for (list_name, index), group in current.groups.items():
        changed_group = changed.groups.get((list_name, index))
        if group.squares and changed_group and group.squares != changed_group.squares:
            square_names = (format_square(*square) for square in group.squares)
            changed.draft[list_name][index]["at"] = ", ".join(square_names)
    return MapChangeResponse(draft=changed.draft, moved=moved_labels)


@router.post("/maps", status_code=201, openapi_extra=BINARY_REQUEST_BODY)
async def upload_map(
    name: str, request: Request, app_state: AppStateDependency
) -> MapUploadResponse:
    """Store the Universal VTT, PNG, JPEG or WebP file in the request body."""
    name, content = files.strip_directories(name).strip(), await request.body()
    store_upload = store_vtt_file if has_vtt_suffix(name) else store_map_picture
    if not (has_vtt_suffix(name) or has_picture_suffix(name) or detect_image_format(content)):
        suffixes = ", ".join((*PICTURE_SUFFIXES, *VTT_SUFFIXES))
        raise BadInput(f"a map file's name must end in one of {suffixes}, got '{name[:80]}'")
    return await run_in_threadpool(store_upload, app_state.data_directory, name, content)


def store_vtt_file(data_directory: DataDirectory, name: str, content: bytes) -> MapUploadResponse:
    geometry = parse_vtt_content(content, name)[0]
    file = files.store_asset(data_directory, data_directory.maps, name, content)
    return MapUploadResponse(file=file, width=geometry.width, height=geometry.height)


def store_map_picture(
    data_directory: DataDirectory, name: str, content: bytes
) -> MapUploadResponse:
    image, _, scale = decode_map_picture(content, name, UPLOAD_LIMITS)
    estimate = estimate_grid(image, name)
    grid = {key: f"{getattr(estimate, key):.6g}" for key in GridSheet.list_field_names()}
    width, height = GridSheet.model_validate(grid).count_squares(image.size)
    if min(width, height) < 1:
        raise BadInput(f"{name} is too narrow for a map: {image.width} by {image.height} pixels")
    content = encode_map_upload(image, content)
    name = PurePath(name).stem + (".png" if detect_image_format(content) == "png" else ".jpg")
    return MapUploadResponse(
        file=files.store_asset(data_directory, data_directory.maps, name, content),
        width=width,
        height=height,
        grid=grid,
        is_grid_detected=estimate.is_detected,
        scale=scale,
    )


@router.get("/maps/picture", response_class=Response, responses=build_file_response_spec("image/*"))
def get_map_file_image(file: str, app_state: AppStateDependency) -> Response:
    """Get the image in the map `file`, a path as written in an encounter."""
    map_file = resolve_relative_path(
        app_state.data_directory.get_draft_path("encounters"), file.strip()
    )
    return build_image_response(read_map_file(map_file)[1])
