"""Requests to the Nimble Nexus API, which follows JSON:API."""

import re
from typing import Any

import httpx

from fracas.errors import BadInput
from fracas.importers.remote.client import (
    ResourceNotFoundError,
    ServiceClient,
    get_json_object,
    list_json_objects,
)
from fracas.importers.remote.results import FetchedDocument, SearchMatch
from fracas.importers.remote.service import SEARCH_PAGE_SIZE, MonsterService
from fracas.importers.values import extract_name

Resource = dict[str, Any]

# A page's slug is a name and an ID; the API accepts the slug, or redirects to the ID.
PATH_PATTERN = re.compile(
    r"(?:/api)?/(?P<type>monsters|collections|families|encounters|m|c|f)"
    r"/(?:[\w-]{0,200}-(?=\w{26}\b))?(?P<id>[\w-]{1,200})(?:/[a-z]{1,20})?/?"
)
TYPE_BY_ABBREVIATION = {"m": "monsters", "c": "collections", "f": "families"}
MONSTER_LIST_PATH = "/api/monsters"
LIST_PAGE_SIZE = 100


class NexusService(MonsterService):
    title = "Nimble Nexus"
    hosts = ("nimble.nexus", "www.nimble.nexus", "nimble.monster", "www.nimble.monster")
    search_path = MONSTER_LIST_PATH

    async def fetch_document(self, client: ServiceClient, address: httpx.URL) -> FetchedDocument:
        collector = MonsterCollector(client)
        if address.path.rstrip("/") == MONSTER_LIST_PATH:
            title = self.title
            await collector.fetch_list(address.params)
        elif match := PATH_PATTERN.fullmatch(address.path):
            resource_type = TYPE_BY_ABBREVIATION.get(match["type"], match["type"])
            title = await collector.fetch_resource_monsters(resource_type, match["id"])
        else:
            raise BadInput(
                f"{address} is not a monster, collection, family or encounter on {self.title}"
            )
        if not collector.monsters:
            raise BadInput(f"{self.title} has no public monsters at {address}")
        await collector.fetch_missing_families()
        body = {"data": collector.monsters, "included": list(collector.families_by_id.values())}
        return FetchedDocument(title, body, collector.remarks)

    def build_search_parameters(self, name: str) -> dict[str, str | int]:
        return {"search": name, "limit": SEARCH_PAGE_SIZE}

    def parse_search_matches(self, page: dict[str, Any]) -> list[SearchMatch]:
        return [
            SearchMatch(
                get_resource_name(monster),
                describe_monster(get_json_object(monster, "attributes")),
                f"https://{self.hosts[0]}/monsters/{monster.get('id')}",
            )
            for monster in list_json_objects(page.get("data"))
        ]


class MonsterCollector:
    """Collects complete monsters and their families, whose traits the monsters share."""

    def __init__(self, client: ServiceClient) -> None:
        self.client = client
        self.monsters: list[Resource] = []
        self.families_by_id: dict[str, Resource] = {}
        self.remarks: list[str] = []

    async def fetch_resource(
        self, resource_type: str, resource_id: str, include: str = ""
    ) -> tuple[Resource, list[Resource]]:
        """Return a resource and the resources included with it, and store the families."""
        url = self.client.build_url(
            f"/api/{resource_type}/{resource_id}", {"include": include} if include else None
        )
        document = await self.client.fetch_json(url)
        self.store_families(document)
        return get_json_object(document, "data"), list_json_objects(document.get("included"))

    def store_families(self, document: dict[str, Any]) -> None:
        for key in ("data", "included"):
            for resource in list_json_objects(document.get(key)):
                if resource.get("type") == "families":
                    self.families_by_id[str(resource.get("id"))] = resource

    async def fetch_resource_monsters(self, resource_type: str, resource_id: str) -> str:
        """Collect the monsters of one resource, and return its name."""
        if resource_type == "monsters":
            resource, _ = await self.fetch_resource(resource_type, resource_id, "families")
            self.monsters.append(resource)
        elif resource_type == "families":
            resource, _ = await self.fetch_resource(resource_type, resource_id)
            await self.fetch_family_members(resource)
        else:
            resource, included = await self.fetch_resource(resource_type, resource_id, "monsters")
            await self.fetch_related_monsters(resource, included)
        return get_resource_name(resource)

    async def fetch_list(self, filters: httpx.QueryParams) -> None:
        url = self.client.build_url(MONSTER_LIST_PATH, filters.set("include", "families"))
        async for page in self.client.fetch_pages(url):
            self.monsters += list_json_objects(page.get("data"))
            self.store_families(page)

    async def fetch_family_members(self, family: Resource) -> None:
        """Scan the monster list, since the API has no filter by family."""
        member_count = get_json_object(family, "attributes").get("monsterCount")
        url = self.client.build_url(MONSTER_LIST_PATH, {"limit": LIST_PAGE_SIZE})
        async for page in self.client.fetch_pages(url):
            self.monsters += [
                monster
                for monster in list_json_objects(page.get("data"))
                if family.get("id") in list_related_ids(monster, "families")
            ]
            if member_count and len(self.monsters) == member_count:
                break

    async def fetch_related_monsters(self, parent: Resource, included: list[Resource]) -> None:
        # An encounter includes only summaries, which have no actions.
        complete_monsters_by_id = {
            str(resource.get("id")): resource
            for resource in included
            if "actions" in get_json_object(resource, "attributes")
        }
        for monster_id in list_related_ids(parent, "monsters"):
            if monster_id in complete_monsters_by_id:
                self.monsters.append(complete_monsters_by_id[monster_id])
                continue
            try:
                await self.fetch_resource_monsters("monsters", monster_id)
            except ResourceNotFoundError:
                self.remarks.append(f"Monster {monster_id} is private or deleted, so is left out.")

    async def fetch_missing_families(self) -> None:
        family_ids = [
            family_id
            for monster in self.monsters
            for family_id in list_related_ids(monster, "families")
            if family_id not in self.families_by_id
        ]
        for family_id in dict.fromkeys(family_ids):
            try:
                await self.fetch_resource("families", family_id)
            except ResourceNotFoundError:
                self.remarks.append(f"Family {family_id} is private or deleted, so is left out.")


def list_related_ids(resource: Resource, relationship: str) -> list[str]:
    """Return the distinct IDs in `relationship` that are valid in a URL path."""
    linkage = get_json_object(get_json_object(resource, "relationships"), relationship)
    related_ids = (str(link.get("id")) for link in list_json_objects(linkage.get("data")))
    return list(dict.fromkeys(filter(re.compile(r"[\w-]{1,200}").fullmatch, related_ids)))


def get_resource_name(resource: Resource) -> str:
    return extract_name(resource.get("attributes"))


def describe_monster(attributes: dict[str, Any]) -> str:
    parts = [
        attributes.get("level") and f"Level {attributes['level']}",
        *(rank for rank in ("legendary", "minion", "hazard") if attributes.get(rank)),
        attributes.get("kind"),
        attributes.get("hp") and f"{attributes['hp']} HP",
    ]
    return ", ".join(str(part)[:60] for part in parts if part)
