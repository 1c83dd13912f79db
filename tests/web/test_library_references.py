"""Tests that references to parties, heroes and bestiaries keep their targets."""

import json
import shutil
from pathlib import Path

import pytest
from web.builder_driver import VTT_JSON
from web.library_client import MAP_ROWS, RAT_SHEET, LibraryClient, build_hero_sheet, find_hero

import fracas

RELEASED_LIBRARY = Path(__file__).parent.parent / "data" / "library"
PLACED_RAT = RAT_SHEET | {"at": "H3"}


@pytest.fixture
def library(server):
    return LibraryClient(server)


@pytest.fixture(params=["builder", "handwritten", "released"])
def placed_party(request, library):
    """Create us.yaml with Ayla and Bo, and cellar.yaml, which places them on A1 and B2."""
    if request.param == "released":
        shutil.copytree(RELEASED_LIBRARY, library.root_directory, dirs_exist_ok=True)
        return
    library.create_party("Us", "Ayla", "Bo")
    heroes = [{"name": "Ayla", "at": "A1"}, {"name": "bo", "at": "B2"}]
    fields = {"map": MAP_ROWS, "heroes": heroes, "monsters": [PLACED_RAT]}
    if request.param == "builder":
        library.create_encounter("Cellar", "us.yaml", **fields)
    else:
        data = {"rules": "passes", "title": "Cellar", "party": "../parties/us.yaml", **fields}
        (library.root_directory / "encounters/cellar.yaml").write_text(json.dumps(data))


@pytest.mark.usefixtures("placed_party")
class TestPlacedPartyHero:
    def test_rename_preserves_placement_without_rewriting_encounter(self, library):
        content = (library.root_directory / "encounters/cellar.yaml").read_bytes()
        library.edit_hero("parties", "us.yaml", "Bo", name="Robin")
        library.edit_hero("parties", "us.yaml", "Robin", name="Wren")
        assert library.load_hero_summaries("cellar.yaml") == [
            ("Ayla", 14, [(0, 0)]),
            ("Wren", 14, [(1, 1)]),
        ]
        library.edit_file("encounters", "cellar.yaml")
        assert (library.root_directory / "encounters/cellar.yaml").read_bytes() == content

    def test_swapping_names_preserves_placements(self, library):
        def swap_names(draft):
            draft["heroes"][0]["name"], draft["heroes"][1]["name"] = "Bo", "Ayla"

        library.edit_file("parties", "us.yaml", swap_names)
        assert library.load_hero_summaries("cellar.yaml") == [
            ("Bo", 14, [(0, 0)]),
            ("Ayla", 14, [(1, 1)]),
        ]

    def test_removed_hero_is_also_removed_from_deleted_encounter(self, library):
        trash_name = library.delete_file("encounters", "cellar.yaml")
        library.remove_hero("us.yaml", "Bo")
        library.restore_file(trash_name)
        assert library.load_hero_summaries("cellar.yaml") == [("Ayla", 14, [(0, 0)])]
        assert (
            "no hero with the id 'Bo'" in library.load_encounter("cellar.yaml").list_warnings()[0]
        )
        assert len(library.open_draft("encounters", "cellar.yaml")["heroes"]) == 1

    def test_new_hero_with_former_name_has_same_placement_in_web_and_loader(self, library):
        library.edit_hero("parties", "us.yaml", "Bo", name="Robin")
        library.edit_file(
            "parties", "us.yaml", lambda draft: draft["heroes"].append(build_hero_sheet("Bo", 9))
        )
        heroes = library.load_hero_summaries("cellar.yaml")
        assert (heroes[1], heroes[2][:2]) == (("Robin", 14, [(1, 1)]), ("Bo", 9))
        rows = library.validate_draft(library.open_draft("encounters", "cellar.yaml"))["rows"]
        assert [tuple(row["squares"][0]) for row in rows["heroes"]] == [
            hero[2][0] for hero in heroes
        ]

    def test_hero_on_wall_is_reported_at_its_position_field(self, library):
        draft = library.open_draft("encounters", "cellar.yaml")
        find_hero(draft, "Bo")["at"] = "E1"
        (error,) = library.validate_draft(draft)["mistakes"]
        assert error["path"] == ["heroes", 1, "at"]
        assert error["message"].startswith("Bo cannot stand on E1")

    def test_renamed_hero_carries_over_to_next_fight(self, library):
        fight_name = library.start_and_finish_fight("cellar.yaml", "damage Bo 5")
        library.edit_hero("parties", "us.yaml", "Bo", name="Robin")
        library.edit_hero("parties", "us.yaml", "Ayla", name="Bo")
        name = library.send_request("POST", "fights", encounter="cellar.yaml", after=fight_name)[
            "name"
        ]
        view = library.resume_fight(name).show()
        assert (view["Robin"].hp, view["Bo"].hp) == (9, 14)


def test_renamed_hero_carries_over_from_legacy_fight(library):
    shutil.copytree(RELEASED_LIBRARY, library.root_directory, dirs_exist_ok=True)
    library.edit_hero("parties", "us.yaml", "Bo", name="Robin")
    name = library.send_request("POST", "fights", encounter="cellar.yaml", after="first")["name"]
    assert library.resume_fight(name).show()["Robin"].hp == 9


def test_hero_of_copied_party_is_distinct_from_source_hero(library):
    fight_name = library.start_and_finish_fight(
        library.create_encounter("One", library.create_party("Us", "Ayla")), "damage Ayla 5"
    )
    copy_name = library.send_request("POST", "library/parties/us.yaml/copy")["name"]
    library.edit_hero("parties", copy_name, "Ayla", name="Zed")
    encounter_name = library.create_encounter("Two", copy_name)
    name = library.send_request("POST", "fights", encounter=encounter_name, after=fight_name)[
        "name"
    ]
    assert library.resume_fight(name).show()["Zed"].hp == 14


def test_use_finds_renamed_party_hero(library):
    library.create_party("Us", "Ayla", "Bo")
    fields = {"bestiary": "../parties/us.yaml", "heroes": [{"use": "Bo"}], "monsters": [RAT_SHEET]}
    name = library.create_file("encounters", title="Duel", **fields)
    library.edit_hero("parties", "us.yaml", "Bo", name="Robin")
    assert library.load_hero_summaries(name) == [("Robin", 14, [])]


def test_opened_draft_keeps_id_inherited_through_use(library):
    library.create_party("Us", build_hero_sheet("Robin", id="Bo"))
    fields = {"bestiary": "../parties/us.yaml", "monsters": [RAT_SHEET | {"goes_for": "Bo"}]}
    name = library.create_file("encounters", heroes=[{"use": "Robin"}], **fields)
    assert library.validate_draft(library.open_draft("encounters", name))["mistakes"] == []


def test_non_party_hero_is_not_merged_with_party_hero_renamed_to_its_name(library):
    library.create_party("Us", "Ayla")
    name = library.create_encounter("Cellar", "us.yaml", heroes=[build_hero_sheet("Guide", 5)])
    library.edit_hero("parties", "us.yaml", "Ayla", name="Guide")
    assert library.load_hero_summaries(name) == [("Guide", 14, []), ("Guide", 5, [])]


def test_overrides_of_removed_hero_are_kept_without_effect(library):
    library.create_party("Us", "Ayla", "Bo")
    name = library.create_encounter("Cellar", "us.yaml", heroes=[{"name": "Bo", "hp": "3"}])
    library.remove_hero("us.yaml", "Bo")
    library.edit_file(
        "parties", "us.yaml", lambda draft: draft["heroes"].append(build_hero_sheet("Bo"))
    )
    assert library.load_hero_summaries(name) == [("Ayla", 14, []), ("Bo", 14, [])]
    rows = library.validate_draft(library.open_draft("encounters", name))["rows"]["heroes"]
    assert [row["is_orphaned"] for row in rows] == [False, False, True]


def test_duplicate_ids_are_reported(library):
    heroes = [build_hero_sheet("Ayla", id="x"), build_hero_sheet("Bo", id="X")]
    result = library.send_request(
        "POST", "check/parties", draft={"rules": "passes", "heroes": heroes}
    )
    assert [error["path"] for error in result["mistakes"]] == [["heroes", i, "id"] for i in (0, 1)]
    library.create_party("Us", "Ayla")
    draft = {
        "rules": "passes",
        "party": str(library.root_directory / "parties/us.yaml"),
        "monsters": "Rat",
    }
    with pytest.raises(fracas.BadInput, match="id: 'Ayla' is listed twice"):
        fracas.loads(json.dumps(draft | {"heroes": [{"id": "Ayla"}, {"id": "Ayla", "hp": 3}]}))


def test_selecting_party_keeps_only_differences_as_overrides(library):
    library.create_party("Us", "Ayla", "Bo", {"use": "Maud"})
    heroes = [
        build_hero_sheet("Bo", 20),
        build_hero_sheet("Guide", 5),
        build_hero_sheet("Ayla"),
        {"use": "Maud"},
    ]
    draft = {"rules": "passes", "title": "Cellar", "heroes": heroes, "monsters": [RAT_SHEET]}
    draft = library.send_request(
        "POST", "party-selection", draft=draft, party="../parties/us.yaml"
    )["draft"]
    rows = library.validate_draft(draft)["rows"]["heroes"]
    assert [row["overridden"] for row in rows] == [{}, {"hp": "14"}, {}, {}]
    name = library.create_file("encounters", **draft)
    for hero_name in ("Ayla", "Bo"):
        library.edit_hero("parties", "us.yaml", hero_name, hp="30")
    library.edit_file("parties", "us.yaml", lambda draft: draft["heroes"][2].update(hp="31"))
    hp_values = [hero[:2] for hero in library.load_hero_summaries(name)]
    assert hp_values == [("Ayla", 30), ("Bo", 20), ("Maud", 31), ("Guide", 5)]
    draft = library.send_request("POST", "party-selection", draft=draft, party="")["draft"]
    assert ("party" in draft, draft["heroes"]) == (False, [build_hero_sheet("Guide", 5)])


def test_draft_after_fight_reflects_party_edits(library):
    library.create_party("Us", "Ayla")
    name = library.create_encounter("One", "us.yaml", heroes=[build_hero_sheet("Guide", 5)])
    fight_name = library.start_and_finish_fight(name)
    library.edit_hero("parties", "us.yaml", "Ayla", hp="20", name="Wren")
    draft = library.send_request("GET", f"drafts/encounters?after={fight_name}")["draft"]
    name = library.create_file("encounters", **draft, monsters=[RAT_SHEET])
    library.edit_hero("parties", "us.yaml", "Wren", hp="25")
    assert library.load_hero_summaries(name) == [("Wren", 25, []), ("Guide", 5, [])]


def test_hero_renamed_in_draft_after_fight_carries_over(library):
    name = library.create_file(
        "encounters", heroes=[build_hero_sheet("Ayla")], monsters=[RAT_SHEET]
    )
    fight_name = library.start_and_finish_fight(name, "damage Ayla 5")
    draft = library.send_request("GET", f"drafts/encounters?after={fight_name}")["draft"]
    draft["heroes"][0]["name"], draft["monsters"] = "Wren", [RAT_SHEET]
    name = library.send_request("POST", "fights", draft=draft, after=fight_name)["name"]
    assert library.resume_fight(name).show()["Wren"].hp == 9


def test_bestiary_keeps_references_and_game_through_rename_delete_and_restore(library):
    (library.root_directory / "bestiaries/bog.passes.yaml").write_text("- {name: Newt, hp: 3}")
    fields = {"bestiary": "../bestiaries/bog.passes.yaml", "monsters": [{"use": "Newt"}]}
    name = library.create_encounter("Cellar", library.create_party("Us", "Ayla"), **fields)
    url = "library/bestiaries/bog.passes.yaml"
    library.send_request("POST", f"{url}/rename", title="The Fens")
    assert library.send_request("GET", f"{url}/dependents") == ["Cellar"]
    trash_name = library.delete_file("bestiaries", "bog.passes.yaml")
    assert library.get_items_by_name("deleted")[trash_name]["title"] == "The Fens"
    data_directory = library.server.data_directory
    new_path = data_directory.choose_unused_path(data_directory.bestiaries, "Bog", ".passes.yaml")
    assert new_path.name == "bog-2.passes.yaml"
    library.restore_file(trash_name)
    item = library.get_items_by_name("bestiaries")["bog.passes.yaml"]
    assert (item["title"], item["rules"]) == ("The Fens", "passes")
    assert library.load_encounter(name).entries[1].sheet.hp.constant == 3


def test_bestiary_restored_under_another_name_keeps_its_game(library):
    file = library.root_directory / "bestiaries/bog.passes.yaml"
    file.write_text("- {name: Newt}")
    trash_name = library.delete_file("bestiaries", file.name)
    file.write_text("- {name: Toad}")
    assert library.restore_file(trash_name) == "bog-2.passes.yaml"


@pytest.mark.parametrize("category", ["fights", "encounters", "parties", "bestiaries"])
@pytest.mark.parametrize("is_loop", [False, True])
def test_broken_symlink_is_listed_with_reason_and_can_be_deleted(library, category, is_loop):
    library.create_encounter("Cellar", library.create_party("Us", "Ayla"))
    name = "lost.fight" if category == "fights" else "lost.yaml"
    (library.root_directory / category / name).symlink_to(name if is_loop else "gone")
    (library.root_directory / "maps/lost.uvtt").symlink_to("x" * len(VTT_JSON))
    client = library.server.gm_client
    assert "which does not exist" in library.get_items_by_name(category)[name]["problem"]
    for url in ("/", "/build/encounters/cellar.yaml", "/api/games/passes/creatures"):
        assert client.get(url).status_code == 200, url
    assert client.post("/api/maps?name=a.uvtt", content=VTT_JSON).status_code == 201
    library.start_and_finish_fight("cellar.yaml", "add Rattler", "damage Rattler 99")
    library.edit_hero("parties", "us.yaml", "Ayla", name="Wren")
    assert library.send_request("GET", f"library/{category}/{name}/dependents") == []
    trash_name = library.delete_file(category, name)
    assert library.get_items_by_name("deleted")[trash_name]["title"] == "lost"
    library.send_request("DELETE", f"deleted/{trash_name}")


def test_deleted_files_are_listed_by_title(library):
    name = library.create_encounter("The Old Mill", library.create_party("Our Band", "Ayla"))
    library.delete_file("fights", library.start_and_finish_fight(name) + ".fight")
    library.send_request("POST", f"library/encounters/{name}/rename", title="???")
    library.delete_file("encounters", name)
    library.delete_file("parties", "our-band.yaml")
    titles = [item["title"] for item in library.get_items_by_name("deleted").values()]
    assert titles == ["Our Band", "???", "The Old Mill"]


def test_blank_title_is_rejected(library):
    url = f"/api/library/parties/{library.create_party('Us', 'Ayla')}/rename"
    response = library.server.gm_client.post(url, json={"title": " "})
    assert response.json()["error"] == "a title cannot be blank, got ' '"


@pytest.mark.parametrize("title", ["Con", "NUL", "com1", "Lpt²"])
def test_windows_device_name_is_not_used_as_file_name(library, title):
    name = library.create_encounter(title, library.create_party("Us", "Ayla"))
    assert (name, library.start_and_finish_fight(name)) == (
        f"{title.lower()}-2.yaml",
        f"{title.lower()}-2",
    )
    client = library.server.gm_client
    response = client.post(f"/api/library/parties?name={title}.yml", content="rules: passes")
    assert response.json()["name"] == f"{title.lower()}-2.yml"


def test_export_includes_creature_that_names_hero_from_bestiary():
    imported = fracas.import_creatures("sample:indexer")
    assert imported.failures == []
    assert [sheet["serves"] for sheet in imported.sheets if "serves" in sheet] == ["Lucan"]


def test_name_reference_resolves_after_repeated_renames_and_swap(library):
    def swap_names(draft):
        first, second = draft["heroes"]
        first["name"], second["name"] = second["name"], first["name"]

    def load_goes_for_names():
        return library.load_encounter(file.name).entries[-1].sheet.goes_for

    library.create_party("Us", "Ayla", "Bo")
    text = "rules: passes\nparty: ../parties/us.yaml\nmonsters:\n- name: Rat\n  goes_for: {}  # x\n"
    (file := library.root_directory / "encounters/cellar.yaml").write_text(
        text.format("Bo, weakest")
    )
    library.edit_hero("parties", "us.yaml", "Bo", name="Robin")
    assert (load_goes_for_names(), file.read_text()) == (
        ("robin", "weakest"),
        text.format("Bo, weakest"),
    )
    file.write_text(text.format("Robin"))
    library.edit_hero("parties", "us.yaml", "Robin", name="Wren")
    assert (load_goes_for_names(), file.read_text()) == (("wren",), text.format("Wren"))
    library.edit_file("parties", "us.yaml", swap_names)
    assert load_goes_for_names() == ("ayla",)


@pytest.mark.parametrize("is_guest", [False, True])
def test_renamed_hero_outside_party_carries_over(library, is_guest):
    fields = {"party": f"../parties/{library.create_party('Us', 'Ayla')}"} if is_guest else {}
    monsters = [RAT_SHEET | {"goes_for": "Guide"}]
    name = library.create_file(
        "encounters", heroes=[build_hero_sheet("Guide")], monsters=monsters, **fields
    )
    library.edit_hero("encounters", name, "Guide", ac="15")
    assert "id:" not in (library.root_directory / "encounters" / name).read_text()
    for old_name, new_name in (("Guide", "Scout"), ("Scout", "Wren")):
        fight_name = library.start_and_finish_fight(name, f"damage {old_name} 5")
        library.edit_hero("encounters", name, old_name, name=new_name)
        next_name = library.send_request("POST", "fights", encounter=name, after=fight_name)["name"]
        assert library.resume_fight(next_name).show()[new_name].hp == 9
    draft = library.send_request("GET", f"drafts/encounters?after={fight_name}")["draft"]
    draft["heroes"][-1]["name"], draft["monsters"] = "Zed", [RAT_SHEET]
    next_name = library.send_request("POST", "fights", draft=draft, after=fight_name)["name"]
    assert library.resume_fight(next_name).show()["Zed"].hp == 9


def test_names_take_precedence_over_ids_outside_party(library):
    names = [
        library.create_file("encounters", heroes=heroes, monsters=[RAT_SHEET])
        for heroes in (
            [build_hero_sheet("Ayla", id="Hero"), build_hero_sheet("Bo", id="Hero 2")],
            [build_hero_sheet("Bo", id="Hero"), build_hero_sheet("Ayla", id="Hero 2")],
        )
    ]
    fight_name = library.start_and_finish_fight(names[0], "damage Ayla 5")
    next_name = library.send_request("POST", "fights", encounter=names[1], after=fight_name)["name"]
    assert library.resume_fight(next_name).show()["Ayla"].hp == 9
