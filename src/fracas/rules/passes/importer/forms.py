"""Shapechanging between forms that share their statistics, as effects of one group."""

import re
from copy import deepcopy

from fracas.rules.passes.importer.clause_rules import CAPTURE_REGEXES, Fields

FORM_GROUP = "form"
FORM_QUALIFIER_PATTERN = re.compile(r"([\w ,]{1,60}) forms? only", re.IGNORECASE)
SIZE_PATTERN = re.compile(rf"\b(?:{CAPTURE_REGEXES['size']})\b")
SPEED_PATTERN = re.compile(r"(?:(fly|climb|swim) )?([0-9]{1,3}) ft")
# The effects of each form, by its name. The first is the one in FORM_GROUP.
FormEffects = dict[str, list[Fields]]


def build_shapechange_fields(forms_text: str) -> Fields:
    """Return an ability that chooses one of the forms in "a wolf or into a Large hybrid"."""
    steps: dict[str, Fields] = {}
    forms_text = re.sub(r"^an? \w+ form that resembles ", "", forms_text)
    for phrase in re.split(r",? or (?:into )?(?=an? )|, (?:into )?(?=an? )", forms_text):
        phrase, _, speed_text = phrase.partition(" (")
        noun = "hybrid" if "hybrid" in phrase else phrase.removesuffix(" it has seen").split()[-1]
        effect: Fields = {"name": f"{noun} form".replace("@", "beast"), "group": FORM_GROUP}
        effect |= {"size": sizes[-1]} if (sizes := SIZE_PATTERN.findall(phrase)) else {}
        if speeds := SPEED_PATTERN.findall(speed_text):
            effect["speeds"] = {mode or "walk": int(feet) for mode, feet in speeds}
        steps[noun] = {"name": effect["name"].capitalize(), "target": "self", "effect": [effect]}
    true_form = {"name": "True form", "target": "self", "cures": FORM_GROUP}
    return {"target": "self", "one_of": [*steps.values(), true_form]}


def try_extend_forms(ability: Fields, additions: Fields) -> bool:
    """Apply a rule's `form` operation to `ability`. Return False if it has no such form."""
    effect_lists = [
        effects
        for name, effects in list_form_effects([ability]).items()
        if "noun" not in additions or name == f"{additions['noun']} form"
    ]
    for effects in effect_lists:
        effects[0] |= additions["effect"]
        effects += additions.get("further_effects", ())
    return bool(effect_lists)


def list_form_effects(abilities: list[Fields]) -> FormEffects:
    return {
        step["effect"][0]["name"]: step["effect"]
        for ability in abilities
        for step in ability.get("one_of", ())
        if "effect" in step and step["effect"][0].get("group") == FORM_GROUP
    }


def convert_form_speeds(effect: Fields, sheet: Fields) -> None:
    """Replace the `speeds` of the form `effect` with changes to those of `sheet`."""
    if (speeds := effect.pop("speeds", None)) is None:
        return
    # An effect's `speed` changes every mode, so the fly speed compensates for it.
    change = speeds.get("walk", sheet["speed"]) - sheet["speed"]
    effect |= {"speed": change} if change else {}
    effect |= {"fly": max(1, speeds["fly"] - change)} if "fly" in speeds else {}
    adjustments = [f"{mode}s" for mode in ("climb", "swim") if mode in speeds]
    adjustments += ["no flying"] * ("fly" in sheet and "fly" not in speeds)
    if adjustments:
        effect["adjust"] = [*effect.get("adjust", ()), *adjustments]


def build_form_predicate(qualifier: str, form_effects: FormEffects) -> str | None:
    """Convert "Wolf or Hybrid Form Only". A form that is not an effect is the true form."""
    match = FORM_QUALIFIER_PATTERN.fullmatch(qualifier)
    if match is None or not form_effects:
        return None
    names = [f"{noun} form" for noun in re.split(r",? or |, ", match[1].lower())]
    tests = (name if name in form_effects else f"not {FORM_GROUP}" for name in names)
    return " or ".join(dict.fromkeys(tests))


def build_starting_form(creature_name: str, form_effects: FormEffects) -> Fields | None:
    """Start in the form that `creature_name` gives, or else in the one that is best for a fight."""
    name = creature_name.lower()
    candidates = list(form_effects) if name.endswith(" form") else []
    candidates = [form for form in candidates if name.endswith(form.split()[0] + " form")]
    if not name.endswith(" form"):
        candidates = [form for form in ("hybrid form", "object form") if form in form_effects]
    if not candidates:
        return None
    trigger = {"name": "Starting form", "when": "fight start", "quiet": True, "target": "self"}
    return trigger | {"effect": deepcopy(form_effects[candidates[0]])}
