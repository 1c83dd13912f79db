"""The interface of an online monster service."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import httpx

from fracas.importers.remote.client import ServiceClient, ServiceEndpoint
from fracas.importers.remote.results import FetchedDocument, SearchMatch

SEARCH_PAGE_SIZE = 20


class MonsterService(ABC):
    """A service's addresses and reply shapes. Requests go to `api_url`, whatever host was typed."""

    title: ClassVar[str]
    hosts: ClassVar[tuple[str, ...]]
    search_path: ClassVar[str]

    def __init__(self, api_url: str) -> None:
        self.endpoint = ServiceEndpoint(self.title, httpx.URL(api_url), self.hosts)

    @abstractmethod
    async def fetch_document(self, client: ServiceClient, address: httpx.URL) -> FetchedDocument:
        """Fetch the monsters at `address`, which is a page of the site or an API address."""

    @abstractmethod
    def build_search_parameters(self, name: str) -> dict[str, str | int]:
        """Return the query parameters of the first page of a search for `name`."""

    @abstractmethod
    def parse_search_matches(self, page: dict[str, Any]) -> list[SearchMatch]:
        """Return the monsters on one `page` of a search."""
