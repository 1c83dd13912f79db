"""Decodes an untrusted PNG, JPEG or WebP file to upright 8-bit sRGB, and encodes it again."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from math import sqrt
from typing import Any, NamedTuple

from PIL import ExifTags, Image, ImageCms, ImageOps, JpegImagePlugin

from fracas.errors import BadInput
from fracas.pictures.formats import (
    MAX_MAP_PIXEL_COUNT,
    STORED_MAP_LIMITS,
    TOKEN_SIDE_PIXELS,
    UPLOAD_LIMITS,
    PictureLimits,
    detect_image_format,
)

# `open_picture` applies the limits. Pillow's own is below maps exported at a common resolution.
Image.MAX_IMAGE_PIXELS = None
# Damaged metadata is ignored, and would otherwise print a warning.
warnings.filterwarnings("ignore", module=r"PIL\.")

DECODER_ERRORS = (OSError, ValueError, SyntaxError, EOFError, IndexError, TypeError, struct.error)
TRANSPOSITIONS_BY_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# Transparent maps are usually dark lines, which need a light background.
MAP_BACKGROUND_COLOR = "#f4efe4"
# Up to this size a PNG upload stays lossless, which preserves line art and pixel art.
MAX_LOSSLESS_PIXEL_COUNT = 2_000_000
# The distances over which chroma upsampling, and scaling down, mix pixels.
UPSAMPLING_PIXELS, REDUCTION_PIXELS = 2, 4


class DecodedMap(NamedTuple):
    image: Image.Image
    # The distance over which lossy compression and scaling can have mixed the pixels.
    bleed_pixels: float
    # The size of `image` relative to the file's.
    scale: float


@contextmanager
def open_picture(
    content: bytes, name: str, limits: PictureLimits = UPLOAD_LIMITS
) -> Iterator[Image.Image]:
    """Open the first frame of `content`. Any decoder error becomes a `BadInput` about `name`."""
    if detect_image_format(content) is None:
        raise BadInput(f"{name} is not a PNG, JPEG or WebP picture; convert it to one of those")
    try:
        image = Image.open(BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
        is_interlaced = image.info.get("interlace") or image.info.get("progressive")
        max_count = limits.max_interlaced_pixel_count if is_interlaced else limits.max_pixel_count
        if image.width * image.height > max_count or max(image.size) > limits.max_side_pixels:
            raise BadInput(
                f"{name} has {image.width:,} by {image.height:,} pixels, but the limit is "
                f"{max_count // 10**6:,} million pixels, and {limits.max_side_pixels:,} on a side; "
                "export it at a lower resolution"
            )
        yield image
    except BadInput:
        raise
    except DECODER_ERRORS:
        raise BadInput(f"{name} is truncated or corrupt; download or export it again") from None


def read_orientation(image: Image.Image) -> int:
    """Return the EXIF orientation. `Image.getexif` would decode all the pixels of a PNG."""
    with suppress(*DECODER_ERRORS):
        exif = Image.Exif()
        exif.load(image.info.get("exif", b""))
        orientation = exif.get(ExifTags.Base.Orientation)
        if isinstance(orientation, int) and orientation in TRANSPOSITIONS_BY_ORIENTATION:
            return orientation
    return 1


def verify_and_read_size(content: bytes, name: str) -> tuple[int, int]:
    """Return the upright size of `content`. Detect truncation without a full decode."""
    with open_picture(content, name) as image:
        (width, height), is_sideways = image.size, read_orientation(image) >= 5
        if isinstance(image, JpegImagePlugin.JpegImageFile):
            image.draft(None, (1, 1))
            image.load()
        else:
            image.verify()
    return (height, width) if is_sideways else (width, height)


def convert_to_srgb(image: Image.Image) -> Image.Image:
    """Return `image` in mode RGB, or in RGBA if it has transparency."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        # `convert` would clip 16-bit samples instead of scaling them.
        image = image.point(lambda sample: sample / 257).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in (mode, "CMYK"):
        image = image.convert(mode)
    if profile:
        # Browsers also ignore a profile that is invalid, or is for another color space.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = (
                ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode=mode) or image
            )
    return image if image.mode == mode else image.convert(mode)


def decode_upright_image(source: Image.Image, content: bytes, scale: float) -> Image.Image:
    """Return `source`, which was opened from `content`, scaled, in sRGB and without metadata."""
    orientation = read_orientation(source)
    size = (max(1, int(source.width * scale)), max(1, int(source.height * scale)))
    if source.width * source.height > MAX_MAP_PIXEL_COUNT:
        # libvips is slow to load, and few pictures need it.
        from fracas.pictures.reduction import decode_reduced_image

        image = decode_reduced_image(content, size)
        image.info["icc_profile"] = source.info.get("icc_profile")
        image = convert_to_srgb(image)
    else:
        draft = source.draft(None, size)
        source.load()
        image = convert_to_srgb(source)
        if image.size != size:
            image = image.resize(size, Image.Resampling.HAMMING, draft[1] if draft else None)
    if orientation in TRANSPOSITIONS_BY_ORIENTATION:
        image = image.transpose(TRANSPOSITIONS_BY_ORIENTATION[orientation])
    # `source` needs its `info`, and keeps the encoded file in memory.
    image = image.copy() if image is source else image
    image.info = {}
    return image


def get_compression_block_pixels(source: Image.Image) -> int:
    """Return the side of the blocks within which the format mixes pixels, or 0 if it is PNG."""
    if source.format == "PNG":
        return 0
    is_jpeg = isinstance(source, JpegImagePlugin.JpegImageFile)
    return 8 if is_jpeg and JpegImagePlugin.get_sampling(source) == 0 else 16


def decode_map_picture(
    content: bytes, name: str = "the map's picture", limits: PictureLimits = STORED_MAP_LIMITS
) -> DecodedMap:
    """Return the opaque RGB image in `content`, with at most `MAX_MAP_PIXEL_COUNT` pixels."""
    with open_picture(content, name, limits) as source:
        scale = min(1, sqrt(MAX_MAP_PIXEL_COUNT / (source.width * source.height)))
        bleed_pixels = get_compression_block_pixels(source) * scale
        image = decode_upright_image(source, content, scale)
    if image.mode == "RGBA":
        background = Image.new("RGB", image.size, MAP_BACKGROUND_COLOR)
        background.paste(image, mask=image)
        image = background
    bleed_pixels += REDUCTION_PIXELS if scale < 1 else UPSAMPLING_PIXELS if bleed_pixels else 0
    return DecodedMap(image, bleed_pixels, scale)


def encode_image(image: Image.Image, image_format: str, **options: Any) -> bytes:
    buffer = BytesIO()
    image.save(buffer, image_format, **options)
    return buffer.getvalue()


def encode_map_upload(image: Image.Image, source_content: bytes) -> bytes:
    """Encode `image`, which was decoded from `source_content`, for storage."""
    is_small = image.width * image.height <= MAX_LOSSLESS_PIXEL_COUNT
    if is_small and detect_image_format(source_content) == "png":
        return encode_image(image, "PNG")
    return encode_image(image, "JPEG", quality=90, subsampling=0)


def encode_token_picture(content: bytes, name: str) -> bytes:
    """Return `content` as a square WebP. A tall picture is cropped near its top, for the face."""
    with open_picture(content, name) as source:
        image = decode_upright_image(
            source, content, min(1, 2 * TOKEN_SIDE_PIXELS / min(source.size))
        )
    # Tokens made for other tabletops have a transparent border.
    if image.mode == "RGBA":
        image = image.crop(image.getbbox())
    side = min(TOKEN_SIDE_PIXELS, *image.size)
    image = ImageOps.fit(image, (side, side), Image.Resampling.LANCZOS, centering=(0.5, 0.2))
    return encode_image(image, "WEBP", quality=88)
