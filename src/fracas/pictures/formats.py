"""The accepted picture formats and limits. This module does not import Pillow."""

from typing import NamedTuple

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp")
IMAGE_FORMATS_BY_SIGNATURE = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"RIFF": "webp"}
MAX_PICTURE_BYTES = 60_000_000
# A larger map picture is scaled down to this.
MAX_MAP_PIXEL_COUNT = 24_000_000
TOKEN_SIDE_PIXELS = 256


class PictureLimits(NamedTuple):
    max_pixel_count: int
    # For an interlaced PNG or a progressive JPEG, which cannot be decoded row by row.
    max_interlaced_pixel_count: int
    max_side_pixels: int


UPLOAD_LIMITS = PictureLimits(150_000_000, 150_000_000, 30_000)
# A Universal VTT file, and so a saved fight, holds a picture at the resolution of its export.
STORED_MAP_LIMITS = PictureLimits(3_000_000_000, 600_000_000, 65_535)


def has_picture_suffix(name: str) -> bool:
    return name.strip().casefold().endswith(PICTURE_SUFFIXES)


def detect_image_format(image: bytes) -> str | None:
    """Return the bitmap format of `image`, or None. SVG is excluded: it can contain scripts."""
    formats = (
        image_format
        for signature, image_format in IMAGE_FORMATS_BY_SIGNATURE.items()
        if image.startswith(signature)
    )
    return next(formats, None)
