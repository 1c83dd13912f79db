"""Tests that each game's forms match its sheet models, and that drafts round-trip."""

import json

import pytest
from helpers import EXAMPLES_DIRECTORY, REPOSITORY_ROOT

import fracas
from fracas.encounters.samples import index_sample_files_by_name
from fracas.encounters.source_locations import ValidationErrors
from fracas.encounters.validation import validate_sheet
from fracas.rules import list_built_in_game_ids
from fracas.web.library.drafts import normalize_draft, parse_draft_fields, serialize_draft
from fracas.web.library.forms import get_form_registry

COVERAGE_ENCOUNTER_FILES = sorted((REPOSITORY_ROOT / "tests/data").glob("*-menagerie.yaml"))
ENCOUNTER_FILES = [
    *index_sample_files_by_name().values(),
    *sorted(EXAMPLES_DIRECTORY.glob("*.yaml")),
    *COVERAGE_ENCOUNTER_FILES,
]


def get_form_controls(forms, form_name):
    return {
        control.key: control
        for section in forms.sections[form_name]
        for control in section.controls
    }


@pytest.mark.parametrize("game", list_built_in_game_ids())
def test_form_yaml_labels_exactly_the_model_fields(game):
    forms = get_form_registry(game)
    for name, model in forms.models.items():
        labeled_fields = set(forms.collect_labels(name)[1])
        described_fields = {key for key, field in model.model_fields.items() if field.description}
        assert labeled_fields | described_fields == set(model.list_field_names()), (
            f"{name}: see form.yaml"
        )


@pytest.mark.parametrize("game", list_built_in_game_ids())
def test_suggested_values_pass_field_validation(game):
    forms, checked_count = get_form_registry(game), 0
    for name, model in forms.models.items():
        for key, control in get_form_controls(forms, name).items():
            for value in control.choices if control.kind in ("text", "choice", "words") else ():
                errors = ValidationErrors()
                validate_sheet(
                    model,
                    {"name": "X", key: value},
                    forms.vocabulary,
                    errors,
                    default_location=None,
                )
                for _, message in errors.entries:
                    assert not message.startswith(f"{key}: unknown")
                    assert f"'{value}' is not" not in message
                checked_count += 1
    assert checked_count > 100


def test_form_controls_match_model_types_and_limits():
    forms = get_form_registry("flarefall")
    hero_controls = get_form_controls(forms, "hero")
    assert (hero_controls["vigor"].kind, hero_controls["vigor"].most) == ("number", 5)
    assert (hero_controls["hidden"].usual, hero_controls["sidestep"].usual) == ("no", "")
    assert "radiation" in hero_controls["resist"].choices
    effect_controls = get_form_controls(
        forms, get_form_controls(forms, hero_controls["attacks"].form)["effect"].form
    )
    assert effect_controls["attacks"].form == hero_controls["attacks"].form
    assert "vigor save" in effect_controls["advantage"].keys


@pytest.mark.parametrize("file", ENCOUNTER_FILES, ids=lambda file: file.stem)
def test_draft_round_trip_preserves_simulation_results(file):
    saved_yaml = serialize_draft(
        normalize_draft(parse_draft_fields(file.read_bytes(), file.name)), ".yaml"
    ).decode()
    original_results, saved_results = (
        fracas.simulate(encounter, fights=1, seed=1, jobs=1, tactics="plain")
        for encounter in (fracas.load(file), fracas.loads(saved_yaml))
    )
    assert saved_results.combatants == original_results.combatants


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_special_characters_round_trip_through_serialization(suffix):
    texts = [
        "No",
        "null",
        "~",
        "!x",
        "a: b",
        "# c",
        "*d",
        "'",
        "😀 龍",
        " e\n\nf \n",
        "\\ud83d\\ude00",
    ]
    draft = {"rules": "nimble", "heroes": [{"name": text, "note": text} for text in texts]}
    assert json.loads(json.dumps(parse_draft_fields(serialize_draft(draft, suffix), "x"))) == draft


def test_shorthand_is_expanded_for_form():
    sheet = {"resist": "fire, cold", "attacks": {"name": "Bite"}, "abilities": 7}
    assert get_form_registry("passes").expand_shorthand("monster", sheet) == {
        "resist": ["fire", "cold"],
        "attacks": [{"name": "Bite"}],
        "abilities": [7],
    }
