"""Searches the supported services, and fetches the monsters at their addresses."""

from collections.abc import Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress

import anyio
import httpx
from pydantic_core import to_json

from fracas.errors import BadInput, format_suggestion
from fracas.importers.remote.addresses import is_web_address
from fracas.importers.remote.client import ServiceClient, ServiceError, TransferUsage
from fracas.importers.remote.nexus import NexusService
from fracas.importers.remote.open5e import Open5eService
from fracas.importers.remote.results import FetchResult, SearchMatch, SearchPage
from fracas.importers.remote.service import MonsterService

TOTAL_TIMEOUT_SECONDS = 180
# The only origins that are ever contacted. Tests replace the entries.
SERVICES_BY_ID: dict[str, MonsterService] = {
    "open5e": Open5eService("https://api.open5e.com"),
    "nexus": NexusService("https://nimble.nexus"),
}


def find_address_service(address: str) -> tuple[MonsterService, httpx.URL]:
    """Return the service of `address` and the parsed address, without any connection."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(address.strip())
        for service in SERVICES_BY_ID.values():
            if service.endpoint.is_service_url(url):
                return service, url
    names = " and ".join(
        f"{service.title} ({service.hosts[0]})" for service in SERVICES_BY_ID.values()
    )
    raise BadInput(
        f"cannot import from {address[:200]!r}: Fracas fetches only from {names}. "
        "Download the file, or paste the stat block"
    )


@contextmanager
def enforce_total_timeout() -> Iterator[None]:
    with anyio.move_on_after(TOTAL_TIMEOUT_SECONDS) as scope:
        yield
    if scope.cancelled_caught:
        raise ServiceError(
            f"the download took more than {TOTAL_TIMEOUT_SECONDS} seconds; try again later, "
            "or ask for fewer monsters"
        )


async def fetch_addresses(addresses: Sequence[str]) -> FetchResult:
    """Fetch the monsters at `addresses`. Nothing is requested if any host is unsupported."""
    urls_by_service: dict[MonsterService, list[httpx.URL]] = {}
    for service, url in map(find_address_service, dict.fromkeys(addresses)):
        urls_by_service.setdefault(service, []).append(url)
    result, usage = FetchResult(), TransferUsage()
    with enforce_total_timeout():
        for service, urls in urls_by_service.items():
            async with aclosing(ServiceClient(service.endpoint, usage)) as client:
                for url in urls:
                    document = await service.fetch_document(client, url)
                    result.title = result.title or document.title
                    result.sources.append((service.title, to_json(document.body)))
                    result.remarks += document.remarks
    return result


async def search_service(service_id: str, name: str, cursor: str = "") -> SearchPage:
    """Return one page of the monsters that match `name`. `cursor` is from the previous page."""
    if (service := SERVICES_BY_ID.get(service_id)) is None:
        suggestion = format_suggestion(service_id, SERVICES_BY_ID)
        raise BadInput(f"unknown service {service_id[:40]!r}{suggestion}")
    if not (name := name.strip()):
        raise BadInput("enter a monster's name to search for")
    if is_web_address(name):
        return SearchPage([SearchMatch(name, find_address_service(name)[0].title, name)])
    with enforce_total_timeout():
        async with aclosing(ServiceClient(service.endpoint, TransferUsage())) as client:
            parameters = cursor or service.build_search_parameters(name)
            url = client.build_url(service.search_path, parameters)
            page = await client.fetch_json(url)
            next_url = client.find_next_url(url, page)
    return SearchPage(service.parse_search_matches(page), str(next_url.params) if next_url else "")
