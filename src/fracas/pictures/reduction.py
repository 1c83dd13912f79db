"""Scales a large picture down while it is decoded, so that memory does not grow with its size."""

import pyvips
from PIL import Image

# The cache would keep each picture and its file.
pyvips.cache_set_max(0)


def decode_reduced_image(content: bytes, size: tuple[int, int]) -> Image.Image:
    """Return the first frame of `content` at `size`, in RGB or RGBA. Raise `OSError` if corrupt."""
    try:
        image = pyvips.Image.thumbnail_buffer(
            content,
            size[0],
            height=size[1],
            size="force",
            no_rotate=True,
            option_string="fail_on=truncated",
        ).colourspace("srgb")
        mode = "RGBA" if image.hasalpha() else "RGB"
        return Image.frombytes(mode, (image.width, image.height), image.write_to_memory())
    except pyvips.Error as error:
        raise OSError(error.message) from None
