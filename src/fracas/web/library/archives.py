"""ZIP archives of an encounter or a party together with its map file and token pictures."""

import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from fracas.encounters.bestiary import SHEET_FILE_SUFFIXES, resolve_relative_path
from fracas.encounters.pictures import iter_sheets_with_pictures
from fracas.encounters.vtt import MAX_VTT_BYTES, has_vtt_suffix, parse_vtt_content
from fracas.encounters.yaml_reader import MAX_FILE_BYTES, read_limited_bytes, validate_content_size
from fracas.encounters.yaml_writer import normalize_sheet_data, serialize_encounter
from fracas.errors import BadInput
from fracas.importers.zip_archives import compute_unpacked_size
from fracas.pictures.decoding import verify_and_read_size
from fracas.pictures.formats import has_picture_suffix
from fracas.web.data_directory import DataDirectory
from fracas.web.library import drafts, files
from fracas.web.library.draft_validation import DraftValidator
from fracas.web.library.drafts import Draft, DraftCategory

ARCHIVE_SUFFIX = ".zip"
MAX_UNPACKED_BYTES = MAX_VTT_BYTES
# RuntimeError covers an encrypted member, and an unsupported ZIP version.
ARCHIVE_ERRORS = (BadZipFile, RuntimeError, EOFError, OSError, ValueError, zlib.error)


def inline_references(data_directory: DataDirectory, category: DraftCategory, draft: Draft) -> Any:
    """Return `draft` with its party and each `use` filled in, so that it needs neither file."""
    validator = DraftValidator(data_directory, category, draft)
    data = validator.data if validator.is_party else validator.require_encounter().data
    if data is None:
        raise BadInput(validator.format_errors())
    omitted_keys = ("party", "bestiary", *(["monsters"] if validator.is_party else []))
    return normalize_sheet_data({key: data[key] for key in data if key not in omitted_keys})


def iter_asset_fields(data: Draft) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield (mapping, key) for each path of a map file or a token picture in `data`."""
    if isinstance(data.get("map"), dict) and isinstance(data["map"].get("file"), str):
        yield data["map"], "file"
    for sheet in iter_sheets_with_pictures(data):
        yield sheet, "picture"


def build_archive(
    data_directory: DataDirectory, category: DraftCategory, name: str, draft: Draft
) -> bytes:
    """Return an archive of the file `name`. Once unpacked, the command line can read it too."""
    data, buffer = inline_references(data_directory, category, draft), BytesIO()
    member_names: dict[Path, str] = {}
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for mapping, key in iter_asset_fields(data):
            path = resolve_relative_path(
                data_directory.get_draft_path(category), mapping[key].strip()
            )
            if path not in member_names:
                member_name = f"{'maps' if key == 'file' else 'pictures'}/{path.name}"
                if member_name.casefold() in map(str.casefold, member_names.values()):
                    member_name = f"{len(member_names)}/{member_name}"
                compression = ZIP_STORED if has_picture_suffix(path.name) else ZIP_DEFLATED
                archive.writestr(member_name, read_limited_bytes(path, MAX_VTT_BYTES), compression)
                member_names[path] = member_name
            mapping[key] = member_names[path]
        archive.writestr(name, serialize_encounter(data, Path(name).suffix))
    return buffer.getvalue()


def read_archive_members(name: str, content: bytes) -> dict[PurePosixPath, bytes]:
    try:
        with ZipFile(BytesIO(content)) as archive:
            if (byte_count := compute_unpacked_size(archive, name)) > MAX_UNPACKED_BYTES:
                raise BadInput(
                    f"{name} unpacks to {byte_count:,} bytes, but the limit is "
                    f"{MAX_UNPACKED_BYTES // 10**6} MB"
                )
            # A bounded read, since the declared size may be false.
            return {
                PurePosixPath(member.filename): archive.open(member).read(member.file_size)
                for member in archive.infolist()
                if not PurePosixPath(member.filename).name.startswith(".")
            }
    except ARCHIVE_ERRORS:
        raise BadInput(f"{name} is not a ZIP archive, or is corrupt or encrypted") from None


def unpack_archive(data_directory: DataDirectory, name: str, content: bytes) -> tuple[str, bytes]:
    """Store the assets in the archive, and return the name and content of the file that uses them.

    A member's name is never used as a path.
    """
    members = read_archive_members(name, content)
    sheet_paths = [path for path in members if path.suffix.casefold() in SHEET_FILE_SUFFIXES]
    if len(sheet_paths) != 1:
        raise BadInput(f"{name} must have one YAML or JSON file, got {len(sheet_paths)}")
    sheet_path = sheet_paths[0]
    validate_content_size(members[sheet_path], Path(sheet_path.name), MAX_FILE_BYTES)
    data = drafts.normalize_draft(drafts.parse_draft_fields(members[sheet_path], sheet_path.name))
    stored_paths: dict[PurePosixPath, str] = {}
    for mapping, key in iter_asset_fields(data):
        path = sheet_path.parent / mapping[key].strip()
        if path not in members:
            raise BadInput(f"{name} lacks the file '{mapping[key][:80]}'")
        if path not in stored_paths:
            # Not re-encoded, which would lose quality on each round trip, and could move the grid.
            if key == "file" and has_vtt_suffix(path.name):
                parse_vtt_content(members[path], path.name)
            else:
                verify_and_read_size(members[path], path.name)
            directory = data_directory.maps if key == "file" else data_directory.pictures
            stored_paths[path] = files.store_asset(
                data_directory, directory, path.name, members[path]
            )
        mapping[key] = stored_paths[path]
    return sheet_path.name, drafts.serialize_draft(data, sheet_path.suffix)
