"""Describes a validated draft to the builder page: its errors, combatants and map."""

import json
from typing import Any

from pydantic import BaseModel

from fracas.encounters.encounter import (
    ROSTER_FIELDS,
    assign_options,
)
from fracas.encounters.library_expansion import create_expansion
from fracas.encounters.party import (
    REFERENCE_FIELDS,
)
from fracas.features.summary import ExpansionSummary, summarize_expansion
from fracas.grid.layout import MapLayout, Segment
from fracas.live.views.map import Endpoints, compute_segment_endpoints, create_token_tags
from fracas.pictures.formats import detect_image_format
from fracas.sheets.map import WALL, Square, format_square_range
from fracas.sheets.map_segments import SegmentEndpoints
from fracas.web.library.draft_validation import DraftValidator, FieldErrorDetail
from fracas.web.library.drafts import (
    FORM_NAME_BY_LIST,
    PER_FIGHT_FIELDS,
    Draft,
    resolve_draft_game,
)
from fracas.web.library.files import hash_content
from fracas.web.library.forms import get_form_registry
from fracas.web.library.hero_references import omit_fields
from fracas.web.library.sheet_texts import SheetTextBuilder, SheetTexts


class SheetSummary(BaseModel):
    """Values derived from one sheet of the draft."""

    # The fields inherited from the party file or through `use`.
    inherited: dict[str, Any] = {}
    # For each field that overrides an inherited sheet, that sheet's value, or null if it has none.
    overridden: dict[str, Any] = {}
    in_party: bool = False
    # True for the overrides of a hero who is no longer in the party. They have no effect.
    is_orphaned: bool = False
    labels: list[str] = []
    tags: list[str] = []
    squares: list[Square] = []
    across: int = 1
    # The missing fields that a simulation requires.
    lacks: list[str] = []
    # What `features` and `spells` give, if the sheet has either.
    library: ExpansionSummary | None = None
    texts: SheetTexts | None = None


class SegmentView(BaseModel):
    """A wall, door or window of the map file. A portal's `at` is its key in `portals`."""

    ends: Endpoints
    kind: str
    at: str = ""


class MapGeometry(BaseModel):
    width: int
    height: int
    # Includes the erased segments, and not those that the draft draws.
    file_segments: list[SegmentView]
    dcs: list[tuple[int, int, int]]
    # The side of a square in game units.
    square_size: int
    has_picture: bool
    # In pixels, if the file is a picture and not a Universal VTT file.
    picture_size: tuple[int, int] | None


class DraftValidationResponse(BaseModel):
    """`draft` is null unless validation changed it, for example by assigning squares."""

    draft: Draft | None
    mistakes: list[FieldErrorDetail]
    rows: dict[str, list[SheetSummary]]
    map: MapGeometry | None
    # The assessment of the encounter by the game's rulebook.
    remarks: list[str]
    can_start: bool
    can_simulate: bool
    # True if the draft's `table` replaces that of its party.
    overrides_party_table: bool
    # Changes when a file that the draft refers to changes the fight.
    fingerprint: str


def get_overridden_values(validator: DraftValidator, key: str, index: int) -> dict[str, Any]:
    sheet, entry = validator.sheets[key, index], validator.draft[key][index]
    is_party_hero = validator.party is not None and validator.is_party_hero_reference(key, index)
    return {
        name: sheet.overridden_values.get(name)
        for name in omit_fields(entry, REFERENCE_FIELDS)
        if name in sheet.overridden_values or (is_party_hero and name not in PER_FIGHT_FIELDS)
    }


def build_sheet_summaries(validator: DraftValidator) -> dict[str, list[SheetSummary]]:
    forms = get_form_registry(validator.draft["rules"])
    summaries = {
        key: [
            SheetSummary(
                is_orphaned=validator.is_party_hero_reference(key, index)
                and (key, index) not in validator.sheets
            )
            for index in range(len(validator.draft.get(key, [])))
        ]
        for key in ROSTER_FIELDS
    }
    tags = iter(
        create_token_tags([label for group in validator.groups.values() for label in group.labels])
    )
    entries = validator.encounter.entries if validator.encounter else []
    missing_fields = {
        entry.labels[0]: entry.sheet.list_missing_fields(entry.template) for entry in entries
    }
    text_builder = SheetTextBuilder(
        forms.game, forms.vocabulary, validator.data, validator.encounter
    )
    for (key, index), group in validator.groups.items():
        sheet, explicit_fields = validator.sheets[key, index], validator.draft[key][index]
        inherited_fields = {name: sheet[name] for name in sheet if name not in explicit_fields}
        expansion = create_expansion(forms.game, sheet, is_hero=key == "heroes")
        summaries[key][index] = SheetSummary(
            inherited=forms.expand_shorthand(FORM_NAME_BY_LIST[key], inherited_fields),
            overridden=forms.expand_shorthand(
                FORM_NAME_BY_LIST[key], get_overridden_values(validator, key, index)
            ),
            in_party=validator.is_party_hero_reference(key, index),
            labels=group.labels,
            tags=[next(tags) for _ in group.labels],
            squares=group.squares,
            across=group.creature.size_in_squares,
            lacks=missing_fields.get(group.labels[0], []),
            library=summarize_expansion(expansion) if expansion else None,
            texts=text_builder.load_texts(sheet, group.labels[0], is_hero=key == "heroes"),
        )
    return summaries


def build_segment_view(layout: MapLayout, endpoints: SegmentEndpoints, kind: str) -> SegmentView:
    segment = Segment(*endpoints)
    sides = [] if kind == WALL else segment.list_side_squares(layout.width, layout.height)
    return SegmentView(
        ends=compute_segment_endpoints(segment), kind=kind, at=format_square_range(sides)
    )


def build_map_geometry(validator: DraftValidator) -> MapGeometry | None:
    sheet, layout = validator.map_sheet, validator.map_layout
    if sheet is None or layout is None:
        return None
    game = resolve_draft_game(validator.draft)
    rules, width = game.ruleset(), layout.width
    assign_options(rules, game.options.model_construct())
    return MapGeometry(
        width=width,
        height=layout.height,
        file_segments=[build_segment_view(layout, *pair) for pair in sheet.list_file_segments()],
        dcs=[(square % width, square // width, dc) for square, dc in layout.dc_by_square.items()],
        square_size=rules.footwork().square_size,
        has_picture=bool(detect_image_format(validator.pictures.map_image)),
        picture_size=sheet.get_picture_size(),
    )


def build_validation_response(validator: DraftValidator) -> DraftValidationResponse:
    encounter = None if validator.is_party else validator.encounter
    return DraftValidationResponse(
        draft=None if validator.draft == validator.original_draft else validator.draft,
        mistakes=[validator.build_error_detail(*error) for error in validator.list_errors()[:100]],
        rows=build_sheet_summaries(validator),
        map=build_map_geometry(validator),
        remarks=encounter.list_warnings() if encounter else [],
        can_start=encounter is not None,
        can_simulate=encounter is not None and not encounter.list_simulation_errors(),
        overrides_party_table="table" in validator.draft
        and bool(validator.party and validator.party.has_table_settings()),
        fingerprint=hash_content(
            json.dumps(omit_fields(validator.data or {}, ["title", "note"])).encode()
        ),
    )
