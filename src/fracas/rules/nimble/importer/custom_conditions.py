"""Conditions that a stat block defines for itself, in a trait or in an action's text."""

import re
from dataclasses import dataclass, field, replace

from fracas.contract.outside import Feature
from fracas.rules.nimble.importer.ability_parser import CONNECTOR_PATTERN
from fracas.rules.nimble.importer.builder import MonsterBuilder, normalize_title
from fracas.rules.nimble.importer.phrases import (
    CONDITION_NAMES,
    Grammar,
    Match,
    SheetFields,
    compile_phrase,
    normalize_dice,
    parse_count,
    require,
)
from fracas.rules.nimble.importer.special_rules import has_special_rule

# "(Name. Definition)", "(Name: Definition)" or "Name (Definition)", then "Name: Definition".
DEFINITION_PATTERNS = (
    compile_phrase(r" ?\((?P<name>%title)[.:] (?P<text>(?:[^()]|\([^()]*+\)){1,300}+)\)"),
    compile_phrase(r"\b(?P<kept>(?P<name>%title)):? \((?P<text>[^()]{1,300}+)\)"),
    compile_phrase(r"(?<=\.) (?P<name>%title)[.:] (?P<text>.{1,300})$"),
)


@dataclass
class ConditionDraft:
    # The fields of the step that inflicts the condition, and those of its effect.
    step: SheetFields = field(default_factory=dict)
    effect: SheetFields = field(default_factory=dict)

    def extend_effect(self, key: str, *values: object) -> None:
        self.effect.setdefault(key, []).extend(values)


DEFINITION_GRAMMAR = Grammar[ConditionDraft]()
clause = DEFINITION_GRAMMAR.register_clause


@clause(
    r"disadvantage on (?:the|your|their) next attack(?: (?:you|they) make)?(?: this encounter)?"
)
def parse_next_attack_penalty(condition: ConditionDraft, match: Match) -> None:
    condition.effect.update(disadvantage=["attack"], once=True)


@clause(r"(?:all )?rolls are made with disadvantage|disadvantage on (?:all )?(rolls|attacks|saves)")
def parse_roll_penalty(condition: ConditionDraft, match: Match) -> None:
    rolls = (match[1] or "rolls").lower()
    condition.extend_effect(
        "disadvantage", *(["attack", "save", "check"] if rolls == "rolls" else [rolls[:-1]])
    )


@clause(
    r"(?:you )?(?:takes?|suffers?) (%amount)(?: (%type))? damage at the start of "
    r"(?:your|their|each) turns?"
)
def parse_periodic_damage(condition: ConditionDraft, match: Match) -> None:
    condition.effect["damage_each_round"] = normalize_dice(match[1])
    condition.effect.update({"type": match[2].lower()} if match[2] else {})


@clause(r"(?:you )?(?:take|suffer) (%number) damage for each space (?:you|they) are forcibly moved")
def parse_forced_move_damage(condition: ConditionDraft, match: Match) -> None:
    trigger = {"name": "Forced move", "when": ["moved"], "if": "about forced", "target": "self"}
    condition.extend_effect(
        "abilities", trigger | {"damage": f"{match[1]}*amount", "defendable": False}
    )


@clause(r"healing is halved")
def parse_halved_healing(condition: ConditionDraft, match: Match) -> None:
    trigger = {"name": "Halved healing", "when": ["about to heal"], "who": ["self", "ally"]}
    condition.extend_effect(
        "abilities", trigger | {"if": "defender is self", "set_amount": "amount/2"}
    )


@clause(r"vulnerable to (%type)(?: damage)?")
def parse_vulnerability(condition: ConditionDraft, match: Match) -> None:
    condition.extend_effect("vulnerable", match[1].lower())


@clause(r"your attacks %cannot miss( and ignore armor)?")
def parse_certain_hits(condition: ConditionDraft, match: Match) -> None:
    condition.effect["adjust"] = {"cannot miss": 1} | ({"armor piercing": 2} if match[1] else {})


@clause(r"%cannot (defend|take reactions)( or allow anyone to interpose for you)?")
def parse_forbidden_reactions(condition: ConditionDraft, match: Match) -> None:
    condition.effect["forbids"] = "defend" if match[1].lower() == "defend" else "reaction"
    condition.effect.update({"adjust": {"no interpose": 1}} if match[2] else {})


@clause(
    r"%cannot cast spells(?: or use other abilities that require speaking)?(?: \(e\.g\.[^()]*\))?"
)
def parse_silence(condition: ConditionDraft, match: Match) -> None:
    condition.step.setdefault("condition", []).append("silenced")


@clause(r"(?:you are )?(%condition)")
def parse_included_condition(condition: ConditionDraft, match: Match) -> None:
    condition.step.setdefault("condition", []).append(match[1].lower())


@clause(r"(?:(?:magical )?(healing)|damage) ends(?: this(?: effect)?| it)?")
def parse_ending_event(condition: ConditionDraft, match: Match) -> None:
    condition.step["ends_on"] = ["healed" if match[1] else "damaged"]


@clause(r"(?:the )?gm spends (?:your next|(%count) of your) actions?")
def parse_compulsion(condition: ConditionDraft, match: Match) -> None:
    require(not condition.step)
    count = parse_count(match[1] or "1")
    condition.step.update(
        {"repeat": count} if count > 1 else {},
        if_target="target actions > 0",
        lose={"actions": 1},
        one_of=[
            {"name": "Attack an ally", "grants": "weapon or cantrip", "compelled": True},
            {
                "name": "Move",
                "target": "target",
                "move": {"distance": "target speed", "steered": True},
            },
        ],
    )


def define_condition(builder: MonsterBuilder, title: str, text: str) -> bool:
    """Register the condition `title` if all of `text` is a definition. Return whether it is."""
    condition, name = ConditionDraft(), normalize_title(title)
    index: int | None = 0
    while index is not None:
        connector = CONNECTOR_PATTERN.match(text, index)
        if connector is None or connector.end() == len(text):
            break
        index = DEFINITION_GRAMMAR.parse_clause(condition, text, connector.end(), ())
    step, effect = condition.step, condition.effect
    if index is None or not (effect or step.keys() - {"ends_on"}) or ("one_of" in step and effect):
        return False
    if name in CONDITION_NAMES:
        return not effect and step == {"condition": [name]}
    if "one_of" not in step:
        step |= {"effect": {"name": name, **effect}, "until": "end of fight"}
    builder.custom_conditions[name] = step
    return True


def extract_conditions(builder: MonsterBuilder, features: list[Feature]) -> list[Feature]:
    """Register the conditions that `features` define. Return them without the definitions."""
    remaining_features = []
    for feature in features:
        is_referenced = feature.section == "trait" and any(
            feature.name in other.text for other in features if other is not feature
        )
        if is_referenced and define_condition(builder, feature.name, feature.text):
            continue
        text = feature.text
        has_definition = re.search(
            r"\w:? \(\w.{12}|\. \(?[\w' ]+[.:] ", text
        ) and not has_special_rule(text)
        for pattern in DEFINITION_PATTERNS if has_definition else ():
            text = pattern.sub(lambda match: remove_definition(builder, match), text)
        remaining_features.append(replace(feature, text=text))
    return remaining_features


def remove_definition(builder: MonsterBuilder, match: Match) -> str:
    kept_text = match.groupdict().get("kept") or ""
    is_named = kept_text or match["name"].casefold() in match.string[: match.start()].casefold()
    return (
        kept_text
        if is_named and define_condition(builder, match["name"], match["text"])
        else match[0]
    )
