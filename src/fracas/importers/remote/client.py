"""An HTTP client that requests JSON from one service's origin only, within size limits."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

import httpx
from pydantic_core import from_json

from fracas.errors import BadInput
from fracas.importers.files import MAX_IMPORT_BYTES
from fracas.version import VERSION

CONNECT_TIMEOUT_SECONDS = 10
READ_TIMEOUT_SECONDS = 30
MAX_REDIRECT_COUNT = 5
MAX_REQUEST_COUNT = 500
# Other or stacked encodings could expand one network chunk without bound.
ACCEPTED_CONTENT_ENCODINGS = ("identity", "gzip")
REQUEST_HEADERS = {
    "Accept": "application/json, application/vnd.api+json",
    "Accept-Encoding": "gzip",
    "User-Agent": f"Fracas/{VERSION}",
}


class ServiceError(BadInput):
    """A service could not be reached, or its reply cannot be used."""


class ResourceNotFoundError(ServiceError):
    """The resource does not exist, or is private."""


@dataclass(frozen=True)
class ServiceEndpoint:
    title: str
    api_url: httpx.URL
    # The host names of the site and its API.
    hosts: tuple[str, ...]

    def is_service_url(self, url: httpx.URL) -> bool:
        is_public_url = url.scheme in ("http", "https") and url.netloc.decode() in self.hosts
        is_api_url = (url.scheme, url.netloc) == (self.api_url.scheme, self.api_url.netloc)
        return (is_public_url or is_api_url) and not url.userinfo

    def resolve_link(self, base_url: httpx.URL, link: str) -> httpx.URL:
        """Return `link` on the origin of `api_url`. Raises `ServiceError` if it leads elsewhere."""
        try:
            url = base_url.join(link)
            if self.is_service_url(url):
                return self.api_url.copy_with(raw_path=url.raw_path)
        except (httpx.InvalidURL, ValueError):
            pass
        raise ServiceError(
            f"{self.title} referred to {link[:200]!r}, which is outside that service "
            "and was not fetched"
        )


@dataclass
class TransferUsage:
    """The totals of one import, across its services."""

    request_count: int = 0
    byte_count: int = 0


class ServiceClient:
    def __init__(self, endpoint: ServiceEndpoint, usage: TransferUsage) -> None:
        self.endpoint = endpoint
        self.usage = usage
        self.http_client = httpx.AsyncClient(
            headers=REQUEST_HEADERS,
            timeout=httpx.Timeout(READ_TIMEOUT_SECONDS, connect=CONNECT_TIMEOUT_SECONDS),
            # The user's proxy applies to the public services, and not to a local server.
            trust_env=endpoint.api_url.scheme == "https",
        )

    async def aclose(self) -> None:
        await self.http_client.aclose()

    def build_url(self, path: str, parameters: Any = None) -> httpx.URL:
        return self.endpoint.api_url.copy_with(path=path, params=parameters or {})

    async def fetch_pages(self, url: httpx.URL) -> AsyncIterator[dict[str, Any]]:
        """Yield the JSON object at `url`, and then each page that follows it."""
        visited_urls: set[httpx.URL] = set()
        next_url: httpx.URL | None = url
        while next_url is not None:
            if next_url in visited_urls:
                raise ServiceError(f"{self.endpoint.title} sent pages that link in a loop")
            visited_urls.add(next_url)
            page = await self.fetch_json(next_url)
            yield page
            next_url = self.find_next_url(next_url, page)

    def find_next_url(self, url: httpx.URL, page: dict[str, Any]) -> httpx.URL | None:
        # JSON:API nests the link under `links`; Django REST framework does not.
        link = (page["links"] if isinstance(page.get("links"), dict) else page).get("next")
        return self.endpoint.resolve_link(url, str(link)) if link else None

    async def fetch_json(self, url: httpx.URL) -> dict[str, Any]:
        title = self.endpoint.title
        try:
            content = await self.fetch_content(url)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise ServiceError(
                f"cannot reach {title} ({str(error) or 'the connection timed out'}). Check that "
                "this computer is online; files and pasted text can be imported offline"
            ) from None
        except httpx.TimeoutException:
            raise ServiceError(
                f"{title} sent nothing for {READ_TIMEOUT_SECONDS} seconds; try again later"
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ServiceError(f"the reply from {title} is damaged or cut short: {error}") from None
        try:
            document = from_json(content)
        except ValueError:
            document = None
        if not isinstance(document, dict):
            raise ServiceError(
                f"the reply from {title} is not a JSON object; the service may be down, or this "
                "network may need a sign-in"
            )
        return document

    async def fetch_content(self, url: httpx.URL) -> bytearray:
        for _ in range(MAX_REDIRECT_COUNT + 1):
            self.usage.request_count += 1
            if self.usage.request_count > MAX_REQUEST_COUNT:
                raise ServiceError(
                    f"one import makes at most {MAX_REQUEST_COUNT} requests; ask for fewer monsters"
                )
            async with self.http_client.stream("GET", url) as response:
                if not response.has_redirect_location:
                    self.validate_response(response)
                    return await self.read_limited_body(response)
                url = self.endpoint.resolve_link(url, response.headers["location"])
        raise ServiceError(f"{self.endpoint.title} redirected more than {MAX_REDIRECT_COUNT} times")

    def validate_response(self, response: httpx.Response) -> None:
        title, status = self.endpoint.title, response.status_code
        if status == httpx.codes.NOT_FOUND:
            raise ResourceNotFoundError(
                f"{title} has nothing public at {response.url.path}; check the address"
            )
        if not response.is_success:
            is_temporary = response.is_server_error or status == httpx.codes.TOO_MANY_REQUESTS
            raise ServiceError(
                f"{title} answered {status} {httpx.codes.get_reason_phrase(status)}"
                + "; try again later" * is_temporary
            )
        encoding = response.headers.get("content-encoding", "identity").lower()
        if encoding not in ACCEPTED_CONTENT_ENCODINGS:
            raise ServiceError(f"{title} used the unsupported content encoding {encoding[:40]!r}")

    async def read_limited_body(self, response: httpx.Response) -> bytearray:
        body = bytearray()
        async for decompressed_chunk in response.aiter_bytes():
            self.usage.byte_count += len(decompressed_chunk)
            if self.usage.byte_count > MAX_IMPORT_BYTES:
                raise ServiceError(
                    f"{self.endpoint.title} sent more than the limit of "
                    f"{MAX_IMPORT_BYTES // 1_000_000} MB; ask for fewer monsters"
                )
            body += decompressed_chunk
        return body


def list_json_objects(value: Any) -> list[dict[str, Any]]:
    """Return the objects in `value`, which is an object, a list or any other JSON value."""
    return [
        element
        for element in (value if isinstance(value, list) else [value])
        if isinstance(element, dict)
    ]


def get_json_object(parent: dict[str, Any], key: str) -> dict[str, Any]:
    """Return the object at `key`, or {} if there is none."""
    return child if isinstance(child := parent.get(key), dict) else {}
