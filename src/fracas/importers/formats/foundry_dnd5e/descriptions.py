"""Converts a Foundry item's description to printed text, by expanding its enrichers."""

import re
from dataclasses import dataclass
from html import unescape

from fracas.importers.formats.foundry_dnd5e.activities import (
    SHAPE_BY_TEMPLATE,
    ActivityFormatter,
    format_damage_formula,
)
from fracas.importers.formats.foundry_dnd5e.formulas import get_text
from fracas.importers.values import convert_to_text, strip_markup
from fracas.sheets.fields import FULL_STAT_NAMES

ENRICHER_PATTERN = re.compile(r"\[\[(/\w++|lookup) ?([^\[\]]{0,300}+)\]\](?:\{([^{}]*+)\})?")
REFERENCE_PATTERN = re.compile(r"&(?:amp;)?reference\[([^\[\]]{0,200}+)\](?:\{([^{}]*+)\})?", re.I)
# A reference's key can join its words, as in "OpportunityAttacks".
WORD_BOUNDARY_PATTERN = re.compile("(?<=[a-z])(?=[A-Z])")
DIGIT_PATTERN = re.compile("[0-9]")
OPTION_PATTERN = re.compile(r"(?<!\S)(\w++)=(\S*+)")
SECRET_SECTION_PATTERN = re.compile(r'<section [^<>]{0,99}?class="secret"[^<>]*+>')
# The 2024 compendium explains Foundry's own automation in these sections.
AUTOMATION_NOTE_PATTERN = re.compile(
    r"<section [^<>]{0,200}+>\s*+<p><strong>Foundry Note</strong>.{0,2000}?</section>", re.S
)
# The 2014 compendium prints "+6 to hit,, 5 ft.," without the word "reach" or "range".
UNLABELED_DISTANCE_PATTERN = re.compile(r"(Melee|Ranged)([\w ]{0,30}: ?[+-]\d+ to hit)[, ]++(?=\d)")
# An expanded enricher does not always fit the words around it. Each pattern starts with a
# literal, which lets `re` skip to each candidate.
WORDING_CORRECTIONS = (
    (re.compile(r"ft(?<!\wft)\.\."), "ft."),
    (re.compile(r"Attack:(?=[+-])"), "Attack: "),
    (re.compile(r"-feet(?<=[0-9]-feet)\b"), "-foot"),
    (re.compile(r"feet(?<!\wfeet)\.(?= [a-z])"), "feet"),
    (re.compile(r"[Hh](?i:it Points (?=(?:temporary )?hit points))"), ""),
)
# The values that Foundry derives when a field is blank.
DEFAULT_VALUES = {"range.reach": "5", "target.template.width": "5"}
DAMAGE_FLAGS = ("average", "extended", "temp")
UNIT_NAMES = {"ft": "feet", "mi": "mile"}


@dataclass
class DescriptionFormatter:
    actor_name: str
    item_name: str
    item_names_by_id: dict[str, str]
    # Never empty: an item without activities has one blank activity.
    activities: list[ActivityFormatter]

    def format_description(self, html: object) -> str:
        text = AUTOMATION_NOTE_PATTERN.sub("", convert_to_text(html))
        _, *secret_parts = SECRET_SECTION_PATTERN.split(text, maxsplit=1)
        if secret_parts:
            # What follows the secret section is usually a summary for the players' chat.
            rules, _, summary = secret_parts[0].partition("</section>")
            if not DIGIT_PATTERN.search(strip_markup(summary)):
                text = text.removesuffix(secret_parts[0]) + rules
        text = ENRICHER_PATTERN.sub(
            self.expand_enricher, REFERENCE_PATTERN.sub(expand_reference, text)
        )
        text = strip_markup(text)
        has_numbers = DIGIT_PATTERN.search(text)
        for pattern, replacement in WORDING_CORRECTIONS if has_numbers else ():
            text = pattern.sub(replacement, text)
        if "to hit" not in text:
            return text
        return UNLABELED_DISTANCE_PATTERN.sub(
            lambda match: f"{match[1]}{match[2]}, {'reach' if match[1] == 'Melee' else 'range'} ",
            text,
        )

    def find_activity(self, activity_id: str, *types: str) -> ActivityFormatter:
        """Return the activity with `activity_id`, or else the first of one of `types`."""
        if len(self.activities) == 1:
            return self.activities[0]
        return min(
            self.activities,
            key=lambda formatter: (
                formatter.activity.get("_id") != activity_id,
                formatter.activity.get("type") not in types,
                "damage" in types and not formatter.format_damage(),
            ),
        )

    def expand_enricher(self, match: re.Match[str]) -> str:
        command, arguments, label = match[1], unescape(match[2]), match[3] or ""
        options = dict(OPTION_PATTERN.findall(arguments)) if "=" in arguments else {}
        words = (OPTION_PATTERN.sub("", arguments) if options else arguments).split()
        activity_id = options.get("activity", "")
        if command == "lookup":
            text = self.format_lookup(words, self.find_activity(activity_id))
            return text or label or " ".join(words)
        if label:
            return label
        if command == "/item":
            item_id = " ".join(words).removeprefix(".").partition(".Activity")[0]
            return self.item_names_by_id.get(item_id, item_id) or self.item_name
        if command == "/attack":
            formatter = self.find_activity(activity_id, "attack")
            if bonus := next((word for word in words if re.fullmatch(r"[+-]?\d{1,2}", word)), ""):
                return f"{int(bonus):+} to hit"
            if "extended" in arguments:
                return formatter.format_attack()
            return f"{formatter.compute_attack_bonus():+}"
        if command in ("/damage", "/healing", "/heal"):
            return self.format_damage_enricher(command, words, options)
        if command in ("/save", "/check", "/skill"):
            return self.format_roll_request(command, words, options)
        return " ".join(words).partition("#")[0]

    def format_lookup(self, words: list[str], formatter: ActivityFormatter) -> str:
        path = next((word[1:] for word in words if word.startswith("@")), "")
        path = path.removeprefix("item.")
        if path == "name":
            text = self.actor_name
        elif path in ("save.dc.value", "check.dc.value"):
            text = str(formatter.compute_dc(path.partition(".")[0]))
        elif path == "target.affects.labels.statblock":
            is_area = get_text(formatter.activity, "target.template.type")
            text = (
                "each creature" if is_area else formatter.format_targets().partition(" within")[0]
            )
        elif path == "healing.formula":
            text = format_damage_formula(formatter.activity.get("healing"))
        elif path in formatter.evaluator.values:
            text = str(formatter.evaluator.values[path])
        else:
            text = get_text(formatter.activity, path) or get_text(formatter.item_system, path)
            text = text or DEFAULT_VALUES.get(path, "")
            if path.endswith(("units", "template.type")):
                text = (UNIT_NAMES | SHAPE_BY_TEMPLATE).get(text, text)
        return (
            text.lower()
            if "lowercase" in words
            else text.capitalize()
            if "capitalize" in words
            else text
        )

    def format_damage_enricher(
        self, command: str, words: list[str], options: dict[str, str]
    ) -> str:
        types = ("attack", "save", "damage") if command == "/damage" else ("heal",)
        formatter = self.find_activity(options.get("activity", ""), *types)
        values = [word for word in words if word not in DAMAGE_FLAGS]
        if formula := options.get("formula") or " ".join(
            word for word in values if not word.isalpha()
        ):
            damage_type = options.get("type") or " or ".join(filter(str.isalpha, values))
            text = f"{formatter.format_roll(formula)} {damage_type}".strip()
        else:
            text = formatter.format_damage() if command == "/damage" else formatter.format_healing()
        if command != "/damage":
            return f"{text} {'Temporary ' * ('temp' in words)}Hit Points"
        is_extended = "extended" in words or options.get("format") == "extended"
        return f"Hit: {text} damage" if is_extended else text

    def format_roll_request(self, command: str, words: list[str], options: dict[str, str]) -> str:
        is_save = command == "/save"
        formatter = self.find_activity(options.get("activity", ""), command[1:])
        dc = options.get("dc") or next(filter(str.isdecimal, words), "")
        if result := formatter.evaluator.simplify_formula(dc):
            dc = result[0]
        name = (
            options.get("ability") or options.get("skill") or " ".join(filter(str.isalpha, words))
        )
        if is_save and not name:
            dc, name = str(formatter.compute_dc("save")), formatter.get_save_name()
        elif not name:
            dc, name = (
                get_text(formatter.activity, f"check.{key}") for key in ("dc.formula", "ability")
            )
        suffix = ("saving throw" if is_save else "check") * (options.get("format") == "long")
        name = FULL_STAT_NAMES.get(name, name).capitalize()
        return f"{f'DC {dc}' * bool(dc)} {name} {suffix}".strip()


def expand_reference(match: re.Match[str]) -> str:
    """Return the label of a rule reference, such as '&Reference[Prone apply=false]'."""
    name = OPTION_PATTERN.sub("", match[1]).strip() or match[1].partition("=")[2].partition(" ")[0]
    return match[2] or WORD_BOUNDARY_PATTERN.sub(" ", name)
