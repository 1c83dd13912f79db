"""The definitions of forms, as the builder page receives them."""

from typing import Literal

from pydantic import BaseModel

from fracas.web.library.ability_templates import AbilityTemplate
from fracas.web.library.form_conditions import FieldCondition
from fracas.web.library.formula_options import FormulaOptions

ControlKind = Literal[
    "text",
    "prose",
    "number",
    "flag",
    "choice",
    "words",
    "table",
    "sheet",
    "sheets",
    "features",
    "spells",
]
HelperKind = Literal["", "number", "test", "target test", "filter"]
LARGE_CONTROL_KINDS = ("words", "flag", "table", "features", "spells", "sheet", "sheets", "prose")


class FormControl(BaseModel):
    key: str = ""
    kind: ControlKind = "text"
    label: str = ""
    help: str = ""
    is_required: bool = False
    # The default value, if the model declares one.
    usual: str = ""
    # The allowed values of a choice; for other kinds, suggestions.
    choices: list[str] = []
    # Whether a comma separates the values of a list of words.
    splits_at_commas: bool = True
    # The suggested keys of a table.
    keys: list[str] = []
    # The values of a list of words, by heading, if no others are allowed.
    groups: dict[str, list[str]] = {}
    least: int | None = None
    most: int | None = None
    # The form name of a nested sheet.
    form: str = ""
    # The text to show for a value in `groups`, if it is not the value itself.
    value_labels: dict[str, str] = {}
    # The choices that only a step or a triggered ability can have.
    triggered_choices: list[str] = []
    # Whether the keys of this table are pools, so that the sheet's own are suggested too.
    has_pool_keys: bool = False
    # What the field's helper composes, if it has one.
    helper: HelperKind = ""
    condition: FieldCondition | None = None


class FormSection(BaseModel):
    title: str
    controls: list[FormControl]


class HeroClassOption(BaseModel):
    id: str
    name: str


class GameFormsResponse(BaseModel):
    """The first section of each form is always expanded."""

    id: str
    title: str
    stats: list[str]
    classes: list[HeroClassOption]
    forms: dict[str, list[FormSection]]
    formulas: FormulaOptions
    # The starting points for an ability, for the forms "hero" and "monster".
    templates: dict[str, list[AbilityTemplate]]
