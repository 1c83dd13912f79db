"""Atomic file writes that survive a full disk or a killed process."""

import os
from contextlib import suppress
from errno import EACCES
from functools import partial
from pathlib import Path

from fracas.errors import BadInput


def write_file_atomically(path: Path, content: bytes, *, replace: bool, mode: int = 0o666) -> None:
    """Write `content` to `path` completely or not at all, raising `BadInput` on failure.

    An existing file is overwritten only if `replace` is true, and keeps its permissions. `mode`
    applies to a new file.
    """
    temporary_path = path.parent / f".fracas-{os.urandom(6).hex()}.part"
    try:
        if replace and path.exists():
            mode = path.stat().st_mode & 0o777
            if not os.access(path, os.W_OK):
                raise PermissionError(EACCES, "it is read-only")
        with open(temporary_path, "xb", opener=partial(os.open, mode=mode)) as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if replace:
            temporary_path.replace(path)
        else:
            move_without_overwrite(temporary_path, path)
    except FileExistsError:
        raise BadInput(f"{path} exists, and will not be overwritten") from None
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}; nothing changed") from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def move_without_overwrite(source: Path, destination: Path) -> None:
    """Give `source` the path `destination`, raising `FileExistsError` if that exists.

    A hard link is atomic and never overwrites. File systems without links (FAT) use a rename.
    """
    try:
        destination.hardlink_to(source)
    except OSError:
        if os.path.lexists(destination):
            raise FileExistsError from None
        source.rename(destination)
