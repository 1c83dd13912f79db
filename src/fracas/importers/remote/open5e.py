"""Requests to the Open5e API, versions 1 and 2."""

import re
from fractions import Fraction
from typing import Any

import httpx

from fracas.errors import BadInput
from fracas.importers.remote.client import ServiceClient, get_json_object, list_json_objects
from fracas.importers.remote.results import FetchedDocument, SearchMatch
from fracas.importers.remote.service import SEARCH_PAGE_SIZE, MonsterService
from fracas.importers.values import extract_name

PATH_PATTERN = re.compile(
    r"/(?P<collection>v2/creatures|v1/monsters|monsters)(?:/compact)?(?:/(?P<key>[\w-]{1,200}))?/?"
)
LIST_PAGE_SIZE = 100
SITE_HOSTS = ("open5e.com", "www.open5e.com", "beta.open5e.com")
# Versions of the API differ in the name of this field.
CHALLENGE_KEYS = ("challenge_rating", "challenge_rating_decimal")


class Open5eService(MonsterService):
    title = "Open5e"
    hosts = ("api.open5e.com", *SITE_HOSTS)
    search_path = "/v2/creatures/"

    async def fetch_document(self, client: ServiceClient, address: httpx.URL) -> FetchedDocument:
        match = PATH_PATTERN.fullmatch(address.path)
        if match is None or (address.host in SITE_HOSTS and not match["key"]):
            raise BadInput(
                f"{address} is not a monster's page on {self.title}, nor an API address under "
                "/v2/creatures/ or /v1/monsters/"
            )
        collection, key = match["collection"], match["key"] or ""
        if collection == "monsters":
            # A version 2 key is "document_slug"; older pages use the version 1 slug.
            collection = "v2/creatures" if "_" in key else "v1/monsters"
        if key:
            monster = await client.fetch_json(client.build_url(f"/{collection}/{key}/"))
            return FetchedDocument(extract_name(monster), monster)
        # These parameters would omit fields, or select the HTML rendering.
        filters = {
            name: value
            for name, value in address.params.items()
            if not name.endswith(("fields", "exclude", "format", "depth"))
        }
        # A page number depends on the page size, so the user's page keeps the default size.
        page_size = {} if "page" in filters else {"limit": LIST_PAGE_SIZE}
        url = client.build_url(f"/{collection}/", page_size | filters)
        monsters = [
            monster
            async for page in client.fetch_pages(url)
            for monster in list_json_objects(page.get("results"))
        ]
        if not monsters:
            raise BadInput(f"{self.title} has no monsters at {address}")
        return FetchedDocument(self.title, {"results": monsters})

    def build_search_parameters(self, name: str) -> dict[str, str | int]:
        return {
            "name__icontains": name,
            "limit": SEARCH_PAGE_SIZE,
            "fields": ",".join(["key", "name", "document", *CHALLENGE_KEYS]),
        }

    def parse_search_matches(self, page: dict[str, Any]) -> list[SearchMatch]:
        return [
            SearchMatch(
                extract_name(monster),
                describe_monster(monster),
                f"https://{SITE_HOSTS[0]}/monsters/{monster.get('key')}",
            )
            for monster in list_json_objects(page.get("results"))
        ]


def describe_monster(monster: dict[str, Any]) -> str:
    rating = str(next((monster[key] for key in CHALLENGE_KEYS if key in monster), ""))[:9]
    challenge = f"CR {Fraction(rating)}" if re.fullmatch(r"[0-9]+(\.[0-9]+)?", rating) else ""
    return ", ".join(filter(None, [challenge, extract_name(get_json_object(monster, "document"))]))
