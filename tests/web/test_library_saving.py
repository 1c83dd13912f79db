"""Tests that the library edits files in place."""

import pytest
from web.library_client import LibraryClient

from fracas.encounters.samples import index_sample_files_by_name

COMMENTED_PARTY = """\
# Tuesday group
rules: passes
heroes:
  # Sam's
  - {name: Ayla, hp: 14}  # level 2
  - Bo
"""
COMMENTED_ENCOUNTER = """\
# Session 4
monsters:
  - Name: Rat   # from the sewer
    hp: 6
    at: D1
    attacks: {name: Bite, damage: 1d4}
    mood: grim
title: Cellar  # working title
rules: Passes
note: "Room #4"
party: ../parties/us.yaml
heroes:
  - {name: bo, at: A1}  # at the door
map: |
  ....
  ....
"""


@pytest.fixture
def library(server):
    (server.data_directory.parties / "us.yaml").write_text(COMMENTED_PARTY)
    return LibraryClient(server)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_save_rename_and_copy_change_only_the_edited_value(library, encoding):
    text = COMMENTED_ENCOUNTER.replace("heroes:\n", "heroes:\n  - {name: Ayla, at: B1}\n")
    file = library.root_directory / "encounters/cellar.yaml"
    file.write_bytes(text.encode(encoding))
    library.edit_file("encounters", file.name, lambda draft: draft["monsters"][0].update(hp="7"))
    text = text.replace("hp: 6", "hp: 7")
    assert file.read_bytes() == text.encode(encoding)
    library.send_request("POST", f"library/encounters/{file.name}/rename", title="Attic")
    assert file.read_bytes() == text.replace("Cellar", "Attic").encode(encoding)
    copy_name = library.send_request("POST", f"library/encounters/{file.name}/copy")["name"]
    expected_content = text.replace("Cellar", "Attic (copy)").encode(encoding)
    assert file.with_name(copy_name).read_bytes() == expected_content
    assert library.get_items_by_name("deleted") == {}


def test_party_edits_add_only_the_required_ids(library):
    party_file, file = (
        library.root_directory / "parties/us.yaml",
        library.root_directory / "encounters/cellar.yaml",
    )
    file.write_text(COMMENTED_ENCOUNTER)
    library.edit_hero("parties", "us.yaml", "Ayla", hp="20")
    assert party_file.read_text() == COMMENTED_PARTY.replace("14", "20")
    library.edit_hero("parties", "us.yaml", "Ayla", name="Wren")
    expected_text = COMMENTED_PARTY.replace("Ayla, hp: 14", "Wren, id: Ayla, hp: 20")
    assert (party_file.read_text(), file.read_text()) == (expected_text, COMMENTED_ENCOUNTER)
    library.remove_hero("us.yaml", "Bo")
    assert file.read_text() == COMMENTED_ENCOUNTER.replace("name: bo", "id: Bo")


def test_saving_without_change_preserves_bytes(library):
    contents = [file.read_bytes() for file in index_sample_files_by_name().values()]
    files = {library.root_directory / "parties/us.yaml": COMMENTED_PARTY.encode()}
    # Opening this encounter assigns a square to the hero that it does not list.
    for index, content in enumerate([COMMENTED_ENCOUNTER.encode(), *contents]):
        files[library.root_directory / f"encounters/{index}.yaml"] = content
    assert len(files) > 10
    for file, content in files.items():
        file.write_bytes(content)
        library.edit_file(file.parent.name, file.name)
        assert file.read_bytes() == content


def test_replacing_invalid_file_keeps_backup(library):
    file = library.root_directory / "parties/us.yaml"
    draft = library.open_draft("parties", file.name)
    file.write_text("rules: [")
    library.send_request("PUT", f"drafts/parties/{file.name}", draft=draft, version=None)
    assert library.open_draft("parties", file.name) == draft
    assert [backup.read_text() for backup in (library.root_directory / "deleted").iterdir()] == [
        "rules: ["
    ]
