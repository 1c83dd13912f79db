"""Fuzz tests: any damaged picture is decoded, or raises `BadInput`."""

from contextlib import suppress

import pytest
from fuzz_settings import create_fuzz_settings, random_generators
from hypothesis import given
from picture_fixtures import create_noise_image, encode_picture
from PIL import Image, PngImagePlugin

from fracas.errors import BadInput
from fracas.pictures.decoding import decode_map_picture, encode_token_picture, verify_and_read_size


def assert_decodes_or_is_refused(content):
    for decode in (decode_map_picture, encode_token_picture, verify_and_read_size):
        with suppress(BadInput):
            decode(content, "a.png")


@create_fuzz_settings(60)
@given(random_generators)
def test_mutated_picture_decodes_or_is_refused(random):
    exif = Image.Exif()
    exif[0x0112] = random.randrange(10)
    image = create_noise_image(random.choice([(1, 1), (40, 1), (16, 12)]))
    content = bytearray(encode_picture(image, random.choice(["PNG", "JPEG", "WEBP"]), exif=exif))
    for _ in range(random.randint(1, 3)):
        index = random.randrange(len(content))
        content[index : index + random.randint(0, 2)] = random.randbytes(1)
    assert_decodes_or_is_refused(bytes(content))


@pytest.mark.parametrize("key", ["exif", "icc_profile", "transparency"])
def test_png_text_with_a_metadata_key_decodes_or_is_refused(key):
    png_info = PngImagePlugin.PngInfo()
    png_info.add_text(key, "text", zip=True)
    assert_decodes_or_is_refused(encode_picture(Image.new("L", (9, 9)), pnginfo=png_info))
