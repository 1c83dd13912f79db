"""Shared options, terminal output and file output. User text is never parsed as markup."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from fracas.atomic_write import write_file_atomically
from fracas.errors import BadInput

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
player_option = click.option(
    "--as", "player", metavar="NAME", help="A player or a hero. Without it, you are the GM."
)
house_rules_option = click.option(
    "--house-rules", metavar="FILE.py", help="Run a Python file that subclasses the game."
)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], numeric_columns: Sequence[int] = ()
) -> None:
    """Print a table, with the columns at the indices `numeric_columns` right-aligned."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column_index, heading in enumerate(headings):
        table.add_column(
            heading, justify="right" if column_index in numeric_columns else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)


def validate_file_writable(file: Path, suffix: str) -> None:
    """Check that `file` is writable, without changing it.

    An existing file must end in `suffix`, so that a typo cannot overwrite a fight or an encounter.
    """
    with translate_write_errors(file):
        is_new = not (file.exists() or file.is_symlink())
        if not is_new and file.suffix.casefold() != suffix:
            raise BadInput(f"{file} exists, and only a file ending in {suffix} can be overwritten")
        file.open("ab").close()
        if is_new:
            file.unlink()


def validate_and_write_file(file: Path, content: bytes, suffix: str) -> None:
    validate_file_writable(file, suffix)
    replace_file(file, content)


def replace_file(file: Path, content: bytes) -> None:
    """Write `content` atomically. If `file` is a symlink, replace its target."""
    write_file_atomically(file.resolve() if file.is_symlink() else file, content, replace=True)


@contextmanager
def translate_write_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from None


def wrap_text(text: str, indent: str = "") -> str:
    from shutil import get_terminal_size
    from textwrap import fill

    width = get_terminal_size().columns - 1
    return fill(text, width, initial_indent=indent, subsequent_indent=f"{indent}    ")
