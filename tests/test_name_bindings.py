"""Bindings that are made by name at run time, which a type checker cannot verify."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import pytest
from helpers import EXAMPLES_DIRECTORY, REPOSITORY_ROOT

import fracas
from fracas.dice.notation import parse_dice
from fracas.engine.effect import Effect
from fracas.engine.introspection import (
    get_state_attributes,
    list_assigned_attributes,
    resolve_attribute_name,
)
from fracas.rules import find_game, list_built_in_game_ids
from fracas.sheets.effect import EffectSheet

# For each sheet model, the fields that `Sheet.copy_fields_to` must copy to the engine object.
COPIED_FIELDS_PATH = REPOSITORY_ROOT / "tests/data/copied-sheet-fields.json"
# One value of each type that `Sheet.copy_fields_to` handles.
PROBE_VALUES = (987, "probe", True, False, ("probe",), parse_dice("1d987"))
PLUG_IN_MODULE = "fracas_probe"


def build_sheet_bindings_by_label() -> dict[str, tuple[Any, Any]]:
    """Return each built-in sheet model with a factory of its engine object, by label."""
    targets: dict[str, tuple[Any, Any]] = {"effect": (EffectSheet, lambda: Effect(""))}
    for game in map(find_game, list_built_in_game_ids()):
        targets[f"{game.id} hero"] = (game.hero_sheet, game.hero_sheet.fighter_class)
        targets[f"{game.id} monster"] = (game.monster_sheet, game.monster_sheet.fighter_class)
        targets[f"{game.id} ability"] = (game.attack_sheet, game.attack_sheet.ability_class)
    return targets


def list_leaf_types(annotation: Any) -> list[Any]:
    """Return the outermost types that `annotation` allows, unwrapping unions and `Annotated`."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return list_leaf_types(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return [leaf for member in get_args(annotation) for leaf in list_leaf_types(member)]
    if origin is tuple:
        return [tuple] if list_leaf_types(get_args(annotation)[0]) == [str] else []
    return [annotation]


def is_field_copied(model: Any, field_name: str, target: object) -> bool:
    """Return whether `copy_fields_to` changes `target` when only `field_name` has a value."""
    initial_values = {name: getattr(target, name) for name in list_assigned_attributes(target)}
    field_types = list_leaf_types(model.model_fields[field_name].annotation)
    sheet = model.model_construct()
    for value in PROBE_VALUES:
        if any(isinstance(cls, type) and isinstance(value, cls) for cls in field_types):
            vars(sheet).clear()
            vars(sheet)[field_name] = value
            sheet.copy_fields_to(target)
            if any(getattr(target, name) != initial for name, initial in initial_values.items()):
                return True
    return False


def list_copied_fields(model: Any, create_target: Any) -> list[str]:
    return sorted(
        field.alias or name
        for name, field in model.model_fields.items()
        if is_field_copied(model, name, create_target())
    )


@pytest.mark.parametrize("label", build_sheet_bindings_by_label())
def test_sheet_fields_are_copied_to_engine_attributes(label: str) -> None:
    expected_fields = json.loads(COPIED_FIELDS_PATH.read_text())[label]
    assert list_copied_fields(*build_sheet_bindings_by_label()[label]) == expected_fields


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
def test_ruleset_declares_each_option(game_id: str) -> None:
    game = find_game(game_id)
    declared_names = {*dir(game.ruleset())}
    declared_names.update(*(getattr(cls, "__annotations__", ()) for cls in game.ruleset.__mro__))
    option_names = {
        resolve_attribute_name(game.ruleset, name) for name in game.options.model_fields
    }
    assert option_names - declared_names == set()


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
def test_carryover_and_settable_names_are_state_attributes(game_id: str) -> None:
    game = find_game(game_id)
    for cls in (game.hero_sheet.fighter_class, game.monster_sheet.fighter_class):
        names = {
            resolve_attribute_name(cls, name)
            for name in (*game.carried, *game.settable_attributes.values())
        }
        assert names - set(get_state_attributes(cls).values()) == set()


@pytest.fixture
def plug_in_path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """Register an entry point for the game `probe`, and yield the directory of its package."""
    metadata_directory = tmp_path / f"{PLUG_IN_MODULE}-1.0.dist-info"
    metadata_directory.mkdir()
    (metadata_directory / "METADATA").write_text(f"Name: {PLUG_IN_MODULE}\nVersion: 1.0\n")
    entry_points = f"[fracas.games]\nprobe = {PLUG_IN_MODULE}:GAME\n"
    (metadata_directory / "entry_points.txt").write_text(entry_points)
    (tmp_path / PLUG_IN_MODULE).mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / PLUG_IN_MODULE
    sys.modules.pop(PLUG_IN_MODULE, None)


def write_plug_in(directory: Path, method_body: str, other_module_source: str = "") -> None:
    """Write the example plug-in, with the added ruleset method `swop`."""
    source = (EXAMPLES_DIRECTORY / "plug-in/fracas_d20.py").read_text()
    added_method = f"    def swop(self):\n        {method_body}\n\n    def begin("
    (directory / "__init__.py").write_text(source.replace("    def begin(", added_method))
    (directory / "other.py").write_text(other_module_source)


@pytest.mark.parametrize("method_body", ["pass", "super().swop()"])
def test_plug_in_override_of_unknown_method_is_rejected(
    plug_in_path: Path, method_body: str
) -> None:
    write_plug_in(plug_in_path, method_body)
    with pytest.raises(fracas.BadInput, match=r"fracas_probe\.D20: .*'swop'; did you mean 'swap'"):
        find_game("probe")


@pytest.mark.parametrize("usage", ["rules.swop()", "getattr(rules, f'sw{suffix}')()"])
def test_plug_in_method_used_in_other_module_is_accepted(plug_in_path: Path, usage: str) -> None:
    write_plug_in(plug_in_path, "pass", usage)
    assert hasattr(find_game("probe").ruleset, "swop")
