"""A stateful property test: the library, driven through its HTTP API, behaves as a simple model.

In the model, a reference is a Python object reference, which no rename or deletion can redirect.
"""

import asyncio
from dataclasses import dataclass, field, replace
from itertools import count

import pytest
from fuzz_settings import create_fuzz_settings
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from web.library_client import LibraryClient, build_hero_sheet

import fracas

# The pools are small, so that names collide.
TITLES = st.sampled_from(["Us", "us", "Con", "???"])
HERO_NAMES = ["Ayla", "Bo", "Bo 2", "Brín"]
HP_VALUES = st.sampled_from([14, 20, 30])
# Selects one of the current candidates, modulo their count.
CHOICES = st.integers(0, 11)


@dataclass(eq=False)
class HeroModel:
    name: str
    hp: int = 14


@dataclass(eq=False)
class LibraryFileModel:
    category: str
    name: str
    title: str
    trash_name: str = ""
    is_purged: bool = False
    heroes: list = field(default_factory=list)
    # The HP of a bestiary's monster, which is unique to that bestiary.
    monster_hp: int = 0
    party: "LibraryFileModel | None" = None
    bestiary: "LibraryFileModel | None" = None
    hp_overrides: dict = field(default_factory=dict)


def select_item(items, choice):
    return items[choice % len(items)]


class LibraryStateMachine(RuleBasedStateMachine):
    def __init__(self, server, directories):
        super().__init__()
        self.server, self.directories = server, directories
        self.library = LibraryClient(server)
        self.files = []
        server.stop_server()
        server.__init__(next(directories))

    def list_files(self, *categories):
        return [
            file
            for file in self.files
            if not file.trash_name and file.category in (categories or [file.category])
        ]

    def list_deleted_files(self):
        return [file for file in self.files if file.trash_name and not file.is_purged]

    def list_editable_encounters(self):
        return [file for file in self.list_files("encounters") if not file.party.trash_name]

    @initialize()
    def create_initial_files(self):
        self.create_party("Us")
        self.import_bestiary("Us")
        for is_handwritten in (False, True):
            self.create_encounter("Us", 0, is_handwritten)

    @rule(title=TITLES)
    def create_party(self, title):
        name = self.library.create_party(title, "Ayla", "Bo")
        self.files.append(
            LibraryFileModel("parties", name, title, heroes=[HeroModel("Ayla"), HeroModel("Bo")])
        )

    @rule(title=TITLES)
    def import_bestiary(self, title):
        hp = 100 + len(self.files)
        name = self.library.import_bestiary(title, f"name,hp\nRat,{hp}\n")
        self.files.append(
            LibraryFileModel("bestiaries", name, name.partition(".")[0], monster_hp=hp)
        )

    @precondition(lambda self: self.list_files("parties") and self.list_files("bestiaries"))
    @rule(title=TITLES, choice=CHOICES, is_handwritten=st.booleans())
    def create_encounter(self, title, choice, is_handwritten):
        party = select_item(self.list_files("parties"), choice)
        bestiary = select_item(self.list_files("bestiaries"), choice)
        fields = {"bestiary": f"../bestiaries/{bestiary.name}", "monsters": [{"use": "Rat"}]}
        overrides = {party.heroes[-1]: 7}
        fields["heroes"] = [{"name": hero.name, "hp": str(hp)} for hero, hp in overrides.items()]
        if is_handwritten:
            fields |= {"rules": "passes", "title": title, "party": f"../parties/{party.name}"}
            name = self.library.upload_file("encounters", "mine.yaml", fields)
        else:
            name = self.library.create_encounter(title, party.name, **fields)
        self.files.append(
            LibraryFileModel(
                "encounters", name, title, party=party, bestiary=bestiary, hp_overrides=overrides
            )
        )

    @precondition(lambda self: self.list_files())
    @rule(choice=CHOICES, title=TITLES)
    def rename_file(self, choice, title):
        file = select_item(self.list_files(), choice)
        self.library.send_request(
            "POST", f"library/{file.category}/{file.name}/rename", title=title
        )
        file.title = title

    @precondition(lambda self: self.list_files("encounters", "parties"))
    @rule(choice=CHOICES)
    def copy_file(self, choice):
        file = select_item(self.list_files("encounters", "parties"), choice)
        name = self.library.send_request("POST", f"library/{file.category}/{file.name}/copy")[
            "name"
        ]
        self.files.append(
            replace(
                file,
                name=name,
                title=f"{file.title} (copy)",
                heroes=list(map(replace, file.heroes)),
                hp_overrides=dict(file.hp_overrides),
            )
        )

    @precondition(lambda self: self.list_files())
    @rule(choice=CHOICES, creates_namesake=st.booleans())
    def delete_file(self, choice, creates_namesake):
        file = select_item(self.list_files(), choice)
        dependents = self.library.send_request(
            "GET", f"library/{file.category}/{file.name}/dependents"
        )
        assert sorted(dependents) == sorted(
            other.title for other in self.list_files() if file in (other.party, other.bestiary)
        )
        file.trash_name = self.library.delete_file(file.category, file.name)
        if creates_namesake and file.category != "encounters":
            create_file = self.create_party if file.category == "parties" else self.import_bestiary
            create_file(file.title)

    @precondition(lambda self: self.list_deleted_files())
    @rule(choice=CHOICES)
    def restore_file(self, choice):
        file = select_item(self.list_deleted_files(), choice)
        file.name, file.trash_name = self.library.restore_file(file.trash_name), ""

    @precondition(lambda self: self.list_deleted_files())
    @rule(choice=CHOICES)
    def purge_file(self, choice):
        file = select_item(self.list_deleted_files(), choice)
        self.library.send_request("DELETE", f"deleted/{file.trash_name}")
        file.is_purged = True

    @precondition(lambda self: self.list_files("parties"))
    @rule(choice=CHOICES, hero_choice=CHOICES, name=st.sampled_from(HERO_NAMES), hp=HP_VALUES)
    def edit_party_hero(self, choice, hero_choice, name, hp):
        """Rename a hero and set its HP. If another hero has `name`, they exchange names."""
        party = select_item(self.list_files("parties"), choice)
        hero = select_item(party.heroes, hero_choice)
        for namesake in (other for other in party.heroes if other.name == name):
            namesake.name = hero.name
        hero.name, hero.hp = name, hp

        def edit_draft(draft):
            for sheet, model in zip(draft["heroes"], party.heroes, strict=True):
                sheet.update(name=model.name, hp=str(model.hp))

        self.library.edit_file("parties", party.name, edit_draft)

    @precondition(lambda self: self.list_files("parties"))
    @rule(choice=CHOICES, name=st.sampled_from(HERO_NAMES))
    def add_or_remove_party_hero(self, choice, name):
        party = select_item(self.list_files("parties"), choice)
        other_heroes = [hero for hero in party.heroes if hero.name != name]
        if other_heroes == party.heroes:
            self.library.edit_file(
                "parties",
                party.name,
                lambda draft: draft["heroes"].insert(0, build_hero_sheet(name)),
            )
            party.heroes.insert(0, HeroModel(name))
        elif other_heroes:
            self.library.remove_hero(party.name, name)
            party.heroes = other_heroes

    @precondition(lambda self: self.list_editable_encounters())
    @rule(choice=CHOICES, hero_choice=CHOICES, hp=st.none() | HP_VALUES)
    def override_or_reset_hp(self, choice, hero_choice, hp):
        encounter = select_item(self.list_editable_encounters(), choice)
        hero = select_item(encounter.party.heroes, hero_choice)

        def edit_draft(draft):
            rows = self.library.validate_draft(draft)["rows"]["heroes"]
            entry, row = next(
                (entry, row)
                for entry, row in zip(draft["heroes"], rows, strict=True)
                if entry["name"] == hero.name and not row["is_orphaned"]
            )
            is_overridden = encounter.hp_overrides.get(hero) is not None
            assert row["overridden"] == ({"hp": str(hero.hp)} if is_overridden else {})
            entry.pop("hp", None)
            entry.update({"hp": str(hp)} if hp else {})

        self.library.edit_file("encounters", encounter.name, edit_draft)
        encounter.hp_overrides[hero] = hp

    @precondition(lambda self: self.list_files("encounters", "parties"))
    @rule(choice=CHOICES)
    def save_unchanged_file(self, choice):
        file = select_item(self.list_files("encounters", "parties"), choice)
        content = (path := self.library.root_directory / file.category / file.name).read_bytes()
        self.library.edit_file(file.category, file.name)
        assert path.read_bytes() == content

    @rule()
    def move_data_directory(self):
        self.server.stop_server()
        self.server.__init__(self.library.root_directory.rename(next(self.directories)))

    @invariant()
    def assert_library_matches_model(self):
        listing = self.library.send_request("GET", "library")
        for category in ("encounters", "parties", "bestiaries"):
            titles = {item["name"]: item["title"] for item in listing[category]}
            assert titles == {file.name: file.title for file in self.list_files(category)}
        deleted_titles = {item["name"]: item["title"] for item in listing["deleted"]}
        assert deleted_titles == {file.trash_name: file.title for file in self.list_deleted_files()}
        ready_names = {item["name"] for item in listing["encounters"] if item["is_ready"]}
        for file in self.list_files("encounters"):
            if file.party.trash_name or file.bestiary.trash_name:
                assert file.name not in ready_names
                with pytest.raises(fracas.BadInput, match="cannot read"):
                    self.library.load_encounter(file.name)
                continue
            expected_creatures = [
                *(
                    (hero.name, file.hp_overrides.get(hero) or hero.hp)
                    for hero in file.party.heroes
                ),
                ("Rat", file.bestiary.monster_hp),
            ]
            web_text = self.library.download_text(f"library/encounters/{file.name}?whole=true")
            for encounter in (self.library.load_encounter(file.name), fracas.loads(web_text)):
                sheets = [entry.sheet for entry in encounter.entries]
                assert [(sheet.name, sheet.hp.constant) for sheet in sheets] == expected_creatures


@pytest.fixture
def create_machine(server, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "fracas.web.worker_pool.BackgroundWorkerPool.run_job", staticmethod(asyncio.to_thread)
    )
    # Listing the samples after each restart would dominate the run time.
    monkeypatch.setattr("fracas.web.library.listing.list_sample_items", lambda _: [])
    directories = (tmp_path / f"data-{number}" for number in count())
    return lambda: LibraryStateMachine(server, directories)


@pytest.mark.parametrize("file_index", [0, 1], ids=["party", "bestiary"])
@pytest.mark.parametrize("is_purged", [False, True])
def test_new_file_with_same_name_does_not_inherit_references_to_deleted_file(
    create_machine, file_index, is_purged
):
    machine = create_machine()
    machine.create_initial_files()
    machine.delete_file(file_index, creates_namesake=False)
    if is_purged:
        machine.purge_file(0)
    machine.move_data_directory()
    machine.create_party("Us")
    machine.import_bestiary("Us")
    machine.assert_library_matches_model()
    if not is_purged:
        machine.restore_file(0)
        machine.assert_library_matches_model()


def test_library_matches_model_under_fuzz(create_machine):
    run_state_machine_as_test(
        create_machine,
        # Shrinking restarts the server hundreds of times.
        settings=settings(create_fuzz_settings(8), stateful_step_count=20, phases=[Phase.generate]),
    )
