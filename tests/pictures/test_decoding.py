"""Decoding of uploads in the forms that people have them, and estimation of their grid."""

import struct
import zlib
from io import BytesIO

import pytest
from picture_fixtures import (
    BLUE,
    GREEN,
    RED,
    create_noise_image,
    create_split_image,
    encode_picture,
    is_color_close,
)
from PIL import Image, ImageCms, ImageDraw, ImageFilter, ImageOps

from fracas.errors import BadInput
from fracas.pictures.decoding import (
    decode_map_picture,
    encode_map_upload,
    encode_token_picture,
    verify_and_read_size,
)
from fracas.pictures.formats import UPLOAD_LIMITS
from fracas.pictures.grid_detection import estimate_grid

FORMATS = ("PNG", "JPEG", "WEBP")
SRGB_PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.mark.parametrize("image_format", FORMATS)
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(image_format, orientation):
    image, exif = create_split_image((60, 40), 20), Image.Exif()
    image.paste(BLUE, (0, 0, 20, 20))
    exif[0x0112] = orientation
    content = encode_picture(image, image_format, exif=exif)
    expected_image = ImageOps.exif_transpose(Image.open(BytesIO(content))).convert("RGB")
    assert verify_and_read_size(content, "a") == expected_image.size
    assert decode_map_picture(content).image.tobytes() == expected_image.tobytes()


def create_transparent_palette_picture():
    return encode_picture(Image.new("RGB", (8, 8), RED).quantize(), transparency=0)


def create_animation(image_format):
    first_frame, second_frame = (Image.new("RGB", (8, 8), color) for color in (GREEN, RED))
    return encode_picture(first_frame, image_format, save_all=True, append_images=[second_frame])


@pytest.mark.parametrize(
    ("content", "expected_color"),
    [
        (encode_picture(Image.new("RGBA", (8, 8), (*RED, 0))), (244, 239, 228)),
        (encode_picture(Image.new("LA", (8, 8), (0, 128))), (122, 119, 114)),
        (create_transparent_palette_picture(), (244, 239, 228)),
        (encode_picture(Image.new("1", (8, 8), 1)), (255, 255, 255)),
        (encode_picture(Image.new("I;16", (8, 8), 0x8000)), (128, 128, 128)),
        (encode_picture(Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG"), (255, 0, 0)),
        (
            encode_picture(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), "JPEG", icc_profile=b"bad"),
            (0, 255, 255),
        ),
        (encode_picture(Image.new("L", (8, 8), 90), icc_profile=SRGB_PROFILE), (90, 90, 90)),
        (encode_picture(Image.new("RGB", (8, 8), BLUE), "JPEG", exif=b"Exif\0\0bad"), BLUE),
        *((create_animation(image_format), GREEN) for image_format in ("PNG", "WEBP", "MPO")),
    ],
    ids=lambda value: str(len(value)),
)
@pytest.mark.parametrize("max_pixel_count", [64, 36])
def test_any_color_mode_decodes_to_rgb(monkeypatch, content, expected_color, max_pixel_count):
    monkeypatch.setattr("fracas.pictures.decoding.MAX_MAP_PIXEL_COUNT", max_pixel_count)
    image = decode_map_picture(content).image
    assert image.mode == "RGB"
    # Without a profile, libvips assumes printing inks and Pillow pure ones.
    if max_pixel_count == 64 or Image.open(BytesIO(content)).mode != "CMYK":
        assert is_color_close(image.getpixel((4, 4)), expected_color)
    assert Image.open(BytesIO(encode_token_picture(content, "a"))).format == "WEBP"


@pytest.mark.parametrize("image_format", FORMATS)
@pytest.mark.parametrize("fraction", [0.002, 0.5, 0.95])
def test_truncated_file_is_refused(image_format, fraction):
    content = encode_picture(create_noise_image((100, 100)), image_format)
    for read_picture in (verify_and_read_size, decode_map_picture, encode_token_picture):
        with pytest.raises(BadInput, match=r"cave\.x is truncated or corrupt"):
            read_picture(content[: int(len(content) * fraction)], "cave.x")


@pytest.mark.parametrize("content", [b"", b"<svg/>", encode_picture(Image.new("L", (2, 2)), "GIF")])
def test_other_format_is_refused(content):
    with pytest.raises(BadInput, match="is not a PNG, JPEG or WebP"):
        decode_map_picture(content)


@pytest.mark.parametrize("size", [(13_000, 12_000), (25_000, 25_000), (40_000, 1)])
def test_pixel_limit_is_checked_from_the_header(size):
    content = bytearray(encode_picture(Image.new("L", (1, 1))))
    content[16:24] = struct.pack(">II", *size)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(BadInput, match="the limit is 150 million pixels"):
        decode_map_picture(bytes(content), limits=UPLOAD_LIMITS)


def test_stored_map_may_exceed_the_upload_limit():
    image = Image.new("1", (31_000, 800))
    image.paste(1, (0, 0, 15_500, 800))
    picture = decode_map_picture(encode_picture(image, compress_level=1)).image
    assert 23_900_000 < picture.width * picture.height <= 24_000_000
    assert [picture.getpixel((x, 9)) for x in (9, 30_000)] == [(255, 255, 255), (0, 0, 0)]


@pytest.mark.parametrize("image_format", FORMATS)
def test_truncated_large_map_is_refused(monkeypatch, image_format):
    monkeypatch.setattr("fracas.pictures.decoding.MAX_MAP_PIXEL_COUNT", 5000)
    content = encode_picture(create_noise_image((200, 200)), image_format)
    with pytest.raises(BadInput, match="truncated or corrupt"):
        decode_map_picture(content[: len(content) // 2])


@pytest.mark.parametrize("image_format", FORMATS)
def test_large_map_is_scaled_down(monkeypatch, image_format):
    monkeypatch.setattr("fracas.pictures.decoding.MAX_MAP_PIXEL_COUNT", 5000)
    content = encode_picture(create_split_image((400, 200), 100), image_format)
    image = decode_map_picture(content).image
    assert image.size == (100, 50)
    assert is_color_close(image.getpixel((20, 25)), GREEN)
    assert is_color_close(image.getpixel((30, 25)), RED)


@pytest.mark.parametrize("image_format", FORMATS)
def test_reencoding_drops_metadata(image_format):
    exif = Image.Exif()
    exif[0x010E] = "private text"
    content = encode_picture(Image.new("RGB", (30, 30)), image_format, exif=exif)
    assert b"private text" in content
    assert b"private text" not in encode_map_upload(decode_map_picture(content).image, content)
    assert b"private text" not in encode_token_picture(content, "a")


def test_token_is_cropped_to_its_opaque_part_and_bounded():
    image = Image.new("RGBA", (1200, 900))
    image.paste((*BLUE, 255), (100, 100, 800, 800))
    token = Image.open(BytesIO(encode_token_picture(encode_picture(image), "a"))).convert("RGBA")
    assert token.size == (256, 256)
    assert is_color_close(token.getpixel((4, 4)), (*BLUE, 255))


def create_terrain_image(size):
    return create_noise_image(size).filter(ImageFilter.GaussianBlur(1))


@pytest.mark.parametrize(("square", "left", "top"), [(50, 0, 0), (37.4, 12, -9)])
def test_grid_lines_are_detected(square, left, top):
    image = create_terrain_image((700, 500))
    draw = ImageDraw.Draw(image, "RGBA")
    for index in range(25):
        x, y = left + index * square, top + index * square
        draw.line((x, 0, x, 500), (0, 0, 0, 50))
        draw.line((0, y, 700, y), (0, 0, 0, 50))
    estimate = estimate_grid(image, "cave.png")
    assert estimate.is_detected
    assert estimate.square == pytest.approx(square, abs=0.15)
    assert (estimate.left, estimate.top) == pytest.approx((left, top), abs=2)


@pytest.mark.parametrize(
    ("name", "expected_square"),
    [("Cave [12x8].jpg", 50), ("cave_8x12_day.png", 50), ("cave 600x400.png", None), ("9x9", None)],
)
def test_size_in_file_name_is_used_if_it_fits(name, expected_square):
    estimate = estimate_grid(create_terrain_image((600, 400)), name)
    assert (estimate.square if estimate.is_detected else None) == expected_square
