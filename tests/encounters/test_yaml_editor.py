"""Editing YAML and JSON documents in place."""

import codecs
import json
import random
from pathlib import Path

import pytest

from fracas.encounters.yaml_editor import (
    DocumentEditError,
    build_edited_document,
    parse_canonical_document,
)
from fracas.errors import BadInput
from fracas.web.library.drafts import normalize_draft

DATA_DIRECTORY = Path(__file__).parents[1] / "data"
MESSY_FILES = sorted((DATA_DIRECTORY / "messy").iterdir())
SCALARS = [
    *("7", "Orc", "a: b", "# x", "it's", "", "null", " padded ", "[x]", "-", "é🐉", "a, b", "true"),
    *("two\nlines\n", "a\nb", "blank\n\n", "tab\t", "\u2028", "\u00a0", r"\ud83d\ude00"),
]
ROSTER = """\
# Session 4
rules: passes
monsters:
  # the leader
  - name: Ogre  # slow
    hp: 59
    ac: 11

  # the scout
  - {name: Wolf, hp: 11, ac: 13}  # fast

  - Rat  # harmless
"""
OGRE, WOLF, RAT = (chunk.rstrip() + "\n" for chunk in ROSTER.split("monsters:\n")[1].split("\n\n"))


def parse_to_builtin_types(content):
    return json.loads(json.dumps(parse_canonical_document(content, Path("test.yaml"))))


def update_yaml_text(text, mutate, normalize=None):
    data = parse_to_builtin_types(text.encode())
    data = normalize(data) if normalize else data
    mutate(data)
    return build_edited_document(text.encode(), data, "test.yaml", normalize).decode()


def list_collections(value):
    if not isinstance(value, dict | list):
        return []
    children = value.values() if isinstance(value, dict) else value
    return [value, *(nested for child in children for nested in list_collections(child))]


def generate_random_value(generator, depth=0):
    if depth > 1 or generator.random() < 0.6:
        return generator.choice(SCALARS)
    children = [generate_random_value(generator, depth + 1) for _ in range(generator.randrange(3))]
    return generator.choice([children, dict(zip(("name", "a1:b2"), children, strict=False))])


def apply_random_edit(generator, data):
    collection = generator.choice(list_collections(data))
    keys = list(collection) if isinstance(collection, dict) else range(len(collection))
    operation = generator.choice(["delete", "replace", "shuffle", "insert"])
    if operation == "delete" and keys:
        del collection[generator.choice(keys)]
    elif operation == "replace" and keys:
        collection[generator.choice(keys)] = generate_random_value(generator)
    elif isinstance(collection, dict):
        collection[f"field{generator.randrange(9)}"] = generate_random_value(generator)
    elif operation == "shuffle":
        generator.shuffle(collection)
    else:
        collection.insert(generator.randint(0, len(keys)), generate_random_value(generator))


@pytest.mark.parametrize("file", MESSY_FILES, ids=lambda file: file.name)
def test_randomly_edited_document_parses_to_edited_data(file):
    for seed in range(150):
        generator = random.Random(seed)
        newline = generator.choice(["\n", "\r\n", "\r"])
        text = file.read_text("utf-8").removesuffix(generator.choice(["", "\n"]))
        content = text.replace("\n", newline).encode()
        for _ in range(2):
            data = parse_to_builtin_types(content)
            assert build_edited_document(content, data, file.name) == content
            for _ in range(generator.randint(1, 3)):
                apply_random_edit(generator, data)
            content = build_edited_document(content, data, file.name)
            assert parse_to_builtin_types(content) == data, seed
        assert not set(content.decode().replace(newline, "")) & {"\r", "\n"}, seed
        if file.suffix == ".json":
            json.loads(content)


@pytest.mark.parametrize("file", MESSY_FILES, ids=lambda file: file.name)
def test_editing_one_scalar_changes_one_line(file):
    # Editing an aliased value also expands its aliases, so give each alias a value of its own.
    text = file.read_text("utf-8").replace("<<: *", "copy: ").replace("*", "")
    text = text.replace("scalar\n      on", "scalar on").replace("|-\n ", "")
    edit_count = 0
    for index, collection in enumerate(list_collections(parse_to_builtin_types(text.encode()))):
        for key in collection if isinstance(collection, dict) else range(len(collection)):
            if isinstance(collection[key], dict | list) or "\n" in (collection[key] or ""):
                continue
            data = parse_to_builtin_types(text.encode())
            list_collections(data)[index][key] = "edited"
            edited_text = build_edited_document(text.encode(), data, file.name).decode()
            pairs = zip(text.splitlines(), edited_text.splitlines(), strict=True)
            ((old_line, new_line),) = [pair for pair in pairs if pair[0] != pair[1]]
            assert old_line.partition(" #")[2] == new_line.partition(" #")[2]
            edit_count += 1
    assert edit_count > 10


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_encoding_and_line_endings_are_kept(bom, encoding):
    text = "# Brín 🐉\r\nmonsters:\r\n\u00a0\u00a0- hp:  7 # low"
    data = {"monsters": [{"hp": 9, "ac": 12}]}
    text = text if encoding == "utf-8" else text.replace("\u00a0", " ")
    expected = text.replace("7", "9") + "\r\n    ac: 12"
    assert build_edited_document(bom + text.encode(encoding), data, "a.yaml") == (
        bom + expected.encode(encoding)
    )


@pytest.mark.parametrize(
    ("mutate", "expected_items"),
    [
        (lambda items: items.reverse(), [RAT, WOLF, OGRE]),
        (lambda items: items.pop(0), [WOLF, RAT]),
        (lambda items: items.pop(1), [OGRE, RAT]),
        (lambda items: items.insert(0, "Bat"), ["  - Bat\n", OGRE, WOLF, RAT]),
        (
            lambda items: (items[0].update(name="Troll"), items.reverse()),
            [RAT, WOLF, OGRE.replace("Ogre", "Troll")],
        ),
        (
            lambda items: items.__setitem__(0, {"name": "Imp", "hp": 3}),
            ["  - name: Imp\n    hp: 3\n", WOLF, RAT],
        ),
        (
            lambda items: items[0].pop("name"),
            ["  # the leader\n  - hp: 59\n    ac: 11\n", WOLF, RAT],
        ),
    ],
)
def test_comments_move_with_their_list_item(mutate, expected_items):
    expected = "# Session 4\nrules: passes\nmonsters:\n" + "\n".join(expected_items)
    assert update_yaml_text(ROSTER, lambda data: mutate(data["monsters"])) == expected


def test_comments_move_with_flow_sequence_items():
    text = "tags: [\n  a,  # first\n  # about b\n  b,\n  c  # last\n]\n"
    expected = "tags: [\n  c,  # last\n  # about b\n  b,\n  a  # first\n]\n"
    assert update_yaml_text(text, lambda data: data["tags"].reverse()) == expected


def test_equal_items_keep_their_own_comments():
    text = "a:\n- Rat # left\n- Rat # right\n"
    edited_text = update_yaml_text(text, lambda data: data.update(a=["Bat", "Rat"]))
    assert edited_text == "a:\n- Bat # left\n- Rat # right\n"


def test_section_comment_is_preserved_when_next_item_is_deleted():
    text = "a:\n- Rat\n\n# Second wave\n\n- Bat\n- Imp\n"
    assert update_yaml_text(text, lambda data: data["a"].remove("Bat")) == text.replace(
        "- Bat\n", ""
    )


@pytest.mark.parametrize(
    ("mutate", "expected"),
    [
        (lambda data: data["c"].update(hp=2), "a: &x {hp: 1}\nb: *x\nc: {<<: *x, ac: 9, hp: 2}\n"),
        (
            lambda data: data["a"].update(hp=2),
            "a: &x {hp: 2}\nb:\n  hp: 1\nc: {<<: *x, ac: 9, hp: 1}\n",
        ),
        (lambda data: data["c"].pop("hp"), "a: &x {hp: 1}\nb: *x\nc: {ac: 9}\n"),
        (lambda data: data.pop("a"), "b:\n  hp: 1\nc: {ac: 9, hp: 1}\n"),
    ],
)
def test_alias_is_expanded_only_if_its_anchor_differs(mutate, expected):
    assert update_yaml_text("a: &x {hp: 1}\nb: *x\nc: {<<: *x, ac: 9}\n", mutate) == expected


@pytest.mark.parametrize("normalize", [None, normalize_draft])
def test_hazards_are_written_in_the_order_of_the_data(normalize):
    text = "rules: passes\nmap:\n  dc:\n    H1: 18 # pit\n    H1:I3: 12 # mud\n"
    hazards = {"H1:I3": "12", "H1": "18"}
    edited_text = update_yaml_text(text, lambda data: data["map"].update(dc=hazards), normalize)
    assert edited_text == "rules: passes\nmap:\n  dc:\n    H1:I3: 12 # mud\n    H1: 18 # pit\n"


def test_json_numbers_keep_numeric_type():
    text = '{"hp": 1, "ac": "2"}'
    edited_text = update_yaml_text(
        text, lambda data: data.update(hp="3", ac="4", count="5", name="007")
    )
    assert edited_text == '{"hp": 3, "ac": "4", "count": 5, "name": "007"}'


SHORTHAND = """\
rules: Passes
map: |
  . . .
  . # .
heroes:
  - Wren  # from the party
monsters:
  name: Ogre
  HP: 59
  Notes: big
  attacks: {name: Club, damage: 2d8, Damage Type: bludgeoning}
"""


@pytest.mark.parametrize(
    ("mutate", "old_text", "new_text"),
    [
        (lambda draft: None, "", ""),
        (lambda draft: draft["monsters"][0].update(hp=60), "59", "60"),
        (lambda draft: draft["monsters"][0].update(note="huge"), "big", "huge"),
        (lambda draft: draft["monsters"][0]["attacks"][0].update(damage="3d8"), "2d8", "3d8"),
        (lambda draft: draft["heroes"][0].update(name="Tam"), "Wren", "Tam"),
        (lambda draft: draft["map"].update(squares="..\n.#\n"), ". . .\n  . # .", "..\n  .#"),
        (
            lambda draft: draft["heroes"][0].update(at="A1"),
            "Wren  # from the party",
            "name: Wren  # from the party\n    at: A1",
        ),
    ],
)
def test_unedited_shorthand_is_preserved(mutate, old_text, new_text):
    assert update_yaml_text(SHORTHAND, mutate, normalize_draft) == SHORTHAND.replace(
        old_text, new_text
    )


@pytest.mark.parametrize(
    "file", sorted(DATA_DIRECTORY.glob("*-menagerie.yaml")), ids=lambda file: file.name
)
def test_saving_a_draft_adds_only_the_edited_field(file):
    text = file.read_text("utf-8")
    edited_text = update_yaml_text(text, lambda draft: draft.update(seed="1"), normalize_draft)
    assert edited_text == text + "seed: 1\n"


def test_unsupported_syntax_is_rejected():
    with pytest.raises(DocumentEditError, match=r"cannot edit test\.yaml in place"):
        update_yaml_text("a: 1\u2028b: 2\n", lambda data: data.pop("a"))


def test_fields_with_equivalent_names_are_rejected():
    with pytest.raises(BadInput, match="duplicate field 'h1'"):
        build_edited_document(b"a: 1\n", {"H1": 1, "h1": 2}, "a.yaml")


@pytest.mark.parametrize(
    ("content", "expected_hint"),
    [(b"```yaml\na: 1\n```\n", "code fence"), (b'{\n// why\n"a": 1, "b": 2\n}', "start with //")],
)
def test_invalid_original_is_rejected_with_its_cause(content, expected_hint):
    with pytest.raises(BadInput, match=expected_hint):
        build_edited_document(content, {"a": 2}, "a.yaml")
