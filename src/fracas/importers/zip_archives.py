"""Bounds the memory that reading a ZIP archive takes."""

from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from fracas.errors import BadInput


def compute_unpacked_size(archive: ZipFile, name: str) -> int:
    """Return the bytes that the members of `archive` unpack to. `name` is used in the error.

    `zipfile` stops Deflate at a member's declared size, but not bzip2 or LZMA, which are refused.
    """
    members = archive.infolist()
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise BadInput(f"{name} has an unsupported compression method; compress it with Deflate")
    return sum(member.file_size for member in members)
