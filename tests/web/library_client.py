"""A client for the library's HTTP API, and sheets for its tests."""

import json
from base64 import b64encode

import fracas


def build_hero_sheet(name, hp=14, **fields):
    attack = {"name": "Mace", "bonus": "4", "damage": "1d6"}
    return {"name": name, "hp": str(hp), "ac": "14", "attacks": [attack], **fields}


RAT_SHEET = build_hero_sheet("Rat", 6)
MAP_ROWS = "....#...\n........\n........\n"


class LibraryClient:
    def __init__(self, server):
        self.server = server

    @property
    def root_directory(self):
        return self.server.data_directory.root

    def send_request(self, method, url, **body):
        response = self.server.gm_client.request(method, f"/api/{url}", json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def download_text(self, url):
        return self.server.gm_client.get(f"/api/{url}").raise_for_status().text

    def upload_file(self, category, name, data):
        url = f"/api/library/{category}?name={name}"
        return self.server.gm_client.post(url, content=json.dumps(data)).json()["name"]

    def import_bestiary(self, title, csv_text):
        files = [{"name": "a.csv", "content": b64encode(csv_text.encode()).decode()}]
        return self.send_request("POST", "import", rules="passes", title=title, files=files)[
            "bestiary"
        ]

    def create_file(self, category, **fields):
        return self.send_request("POST", f"drafts/{category}", draft={"rules": "passes", **fields})[
            "name"
        ]

    def create_party(self, title, *heroes):
        """Return the party's file name. Each of `heroes` is a name or a sheet."""
        sheets = [build_hero_sheet(hero) if isinstance(hero, str) else hero for hero in heroes]
        return self.create_file("parties", title=title, heroes=sheets)

    def create_encounter(self, title, party_name, **fields):
        fields = {"party": f"../parties/{party_name}", "monsters": [RAT_SHEET]} | fields
        return self.create_file("encounters", title=title, **fields)

    def open_draft(self, category, name):
        return self.send_request("GET", f"drafts/{category}/{name}")["draft"]

    def edit_file(self, category, name, edit_draft=lambda draft: None):
        """Open a file, let `edit_draft` mutate its draft, and save it."""
        opened = self.send_request("GET", f"drafts/{category}/{name}")
        edit_draft(opened["draft"])
        url = f"drafts/{category}/{name}"
        return self.send_request("PUT", url, draft=opened["draft"], version=opened["version"])

    def edit_hero(self, category, file_name, hero_name, **fields):
        self.edit_file(
            category, file_name, lambda draft: find_hero(draft, hero_name).update(fields)
        )

    def remove_hero(self, party_name, hero_name):
        self.edit_file(
            "parties", party_name, lambda draft: draft["heroes"].remove(find_hero(draft, hero_name))
        )

    def validate_draft(self, draft):
        return self.send_request("POST", "check/encounters", draft=draft)

    def delete_file(self, category, name):
        return self.send_request("DELETE", f"library/{category}/{name}")["name"]

    def restore_file(self, trash_name):
        return self.send_request("POST", f"deleted/{trash_name}/restore")["name"]

    def get_items_by_name(self, category):
        return {item["name"]: item for item in self.send_request("GET", "library")[category]}

    def load_encounter(self, name):
        """Load an encounter as the command line does."""
        return fracas.load(self.root_directory / "encounters" / name)

    def load_hero_summaries(self, name):
        """Return (name, HP, starting squares) for each hero, as the command line reads them."""
        return [
            (entry.sheet.name, entry.sheet.hp and entry.sheet.hp.constant, entry.squares)
            for entry in self.load_encounter(name).entries
            if entry.template.is_hero
        ]

    def start_and_finish_fight(self, encounter_name, *commands):
        """Start a fight, run `commands`, and defeat the rat. Return the name of the fight."""
        name = self.send_request("POST", "fights", encounter=encounter_name, seed=1)["name"]
        table = self.resume_fight(name)
        for command in (*commands, "damage Rat 99"):
            table.do(command)
        return name

    def resume_fight(self, name):
        return fracas.resume(self.server.data_directory.find_fight_file(name))


def find_hero(draft, name):
    return next(hero for hero in draft["heroes"] if hero["name"] == name)
