"""The results of fetching and searching."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class FetchedDocument:
    """The merged pages of one address, in a JSON shape that the file importers read."""

    title: str
    body: dict[str, Any]
    remarks: list[str] = field(default_factory=list)


@dataclass
class SearchMatch:
    name: str
    description: str
    address: str


@dataclass
class SearchPage:
    matches: list[SearchMatch]
    # The query string of the next page, or "" on the last page.
    next_cursor: str = ""


@dataclass
class FetchResult:
    # The name of the first address's monster, collection or family.
    title: str = ""
    # A (name, content) pair for each address, as `import_creatures` takes.
    sources: list[tuple[str, bytes]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
