"""Conversion of the Bloodied and Last Stand phases: what happens at once, and what changes."""

import re
from collections.abc import Callable

from fracas.contract.import_helpers import format_conflict_warning
from fracas.rules.nimble.importer.ability_parser import AbilityParser
from fracas.rules.nimble.importer.actions import ACTION_GRAMMARS, has_outcome, remove_empty_saves
from fracas.rules.nimble.importer.builder import (
    MonsterBuilder,
    iter_nested_fields,
)
from fracas.rules.nimble.importer.passive_clauses import PASSIVE_GRAMMAR
from fracas.rules.nimble.importer.phrases import (
    MACROS,
    Grammar,
    Match,
    SheetFields,
    add_test,
    compile_phrase,
    normalize_dice,
    parse_count,
    require,
)
from fracas.rules.nimble.importer.special_rules import apply_special_rule
from fracas.rules.nimble.importer.traits import (
    SUBTITLE_PATTERN,
    parse_passive_rules,
    parse_triggered_rule,
    skip_connectors,
    skip_sentence,
)

CHANGE_GRAMMAR = Grammar[AbilityParser](is_irreversible=True)
clause = CHANGE_GRAMMAR.register_clause

# A battle cry or a title that precedes the rule.
HEADLINE_REGEX = r"(?:[\"“][^\"”]{1,80}[\"”] |(?-i:[A-Z][\w',!]*+(?: [A-Z][\w',!]*+){0,3})\.? )?"
THRESHOLD_PATTERN = compile_phrase(rf"{HEADLINE_REGEX}at ([0-9]{{1,5}}) ?hp\b[,:]?")
REDUCED_TO_PATTERN = compile_phrase(r"\b(?:at|reduced to) ([0-9]{1,5}) ?hp\b")
LAST_STAND_HP_PATTERN = compile_phrase(r"\b([0-9]{1,5}) (?:more|additional) damage")
DYING_PATTERN = compile_phrase(
    rf"(?:^{HEADLINE_REGEX}|(?<=then ))[\w' -]{{1,60}}? is dying[.!] (?:if \w+ takes )?[0-9]+"
    r" more damage,? "
    r"(?:and )?\w+(?: dies?|'s dead| is dead)[.!]?(?: until then,?)?"
)
TITLE_PATTERN = re.compile(MACROS["title"])


def reconcile_hp_value(
    builder: MonsterBuilder, label: str, match: Match | None, data_value: int
) -> int:
    """Return the number in `match`, else `data_value`, and add a remark if the two conflict."""
    if match and data_value not in (0, int(match[1])):
        builder.add_remark(format_conflict_warning(label, match[1], data_value))
    return int(match[1]) if match else data_value


def add_bloodied_phase(builder: MonsterBuilder, text: str, data_value: int) -> None:
    if threshold := reconcile_hp_value(
        builder, "Bloodied", REDUCED_TO_PATTERN.search(text), data_value
    ):
        builder.sheet["bloodied_at"] = threshold
    match = THRESHOLD_PATTERN.match(text)
    add_phase(builder, "bloodied", text, text[match.end() :] if match else text)


def add_last_stand_phase(builder: MonsterBuilder, text: str, data_value: int) -> None:
    if hp := reconcile_hp_value(
        builder, "Last Stand", LAST_STAND_HP_PATTERN.search(text), data_value
    ):
        builder.sheet["last_stand"] = hp
    add_phase(builder, "last stand", text, DYING_PATTERN.sub("", text, count=1))


def add_phase(builder: MonsterBuilder, phase: str, text: str, rule_text: str) -> None:
    """Add the rules in `rule_text`, and a trigger that announces `text` when `phase` begins."""
    if not (rule_text := skip_connectors(rule_text)):
        return
    title = phase.title()
    has_event = phase == "bloodied" or "last_stand" in builder.sheet
    trigger: SheetFields = {
        "name": title,
        "when": [phase if has_event else "down"],
        "announce": text,
    }
    builder.add_ability("", trigger)
    if apply_special_rule(builder, title, rule_text, trigger):
        return
    if not (has_event and parse_phase_text(builder, trigger, phase, rule_text)):
        builder.draft.note(title, text)


def parse_phase_text(builder: MonsterBuilder, trigger: SheetFields, phase: str, text: str) -> bool:
    is_whole, title = True, f"{phase.title()} rule"
    while text := skip_connectors(text):
        remainder = parse_passive_rules(
            builder, title, text, phase, [CHANGE_GRAMMAR, PASSIVE_GRAMMAR]
        )
        if remainder == text:
            remainder = parse_triggered_rule(builder, title, text, phase)
        if remainder == text:
            remainder = parse_opening_steps(builder, trigger, text)
        if remainder == text and (subtitle := SUBTITLE_PATTERN.match(text)):
            remainder = text[subtitle.end() :]
        if remainder == text:
            is_whole, remainder = False, skip_sentence(text)
        text = remainder
    return is_whole


def parse_opening_steps(builder: MonsterBuilder, trigger: SheetFields, text: str) -> str:
    """Add what happens once as the phase begins to `trigger`. Return the rest of `text`."""
    parser = AbilityParser(builder, trigger["name"], {})
    parser.default_target = "self"
    end = parser.parse_clauses(ACTION_GRAMMARS, text)
    step = parser.root
    is_complete = end == len(text) or parser.is_new_sentence or text[:end].endswith((", ", "and "))
    is_untargeted = step.keys() & {"damage", "save", "on_hit"} and "target" not in step
    is_valid = remove_empty_saves(step) and not (is_untargeted or parser.companions)
    if not (is_complete and is_valid and has_outcome(step)) or step.keys() & {
        "per_turn",
        "per_round",
        "recharge",
        "note",
    }:
        return text
    # The later steps are not nested, since they must run even if the first has no target.
    later_steps = step.pop("do", [])
    for fields in filter(None, (step, *later_steps)):
        parser.root = fields
        parser.build_ability()
        trigger.setdefault("do", []).append(fields)
    return text[end:]


def change_abilities(
    parser: AbilityParser, titles: str | None, change: Callable[[SheetFields], None]
) -> None:
    """Apply `change` during the phase to the features in `titles`, else to all the actions."""
    builder = parser.builder
    abilities = [
        ability
        for title in TITLE_PATTERN.findall(titles or "")
        for ability in builder.require_abilities(title)
    ]

    def change_nested_fields(ability: SheetFields) -> None:
        for fields in iter_nested_fields(ability):
            change(fields)

    builder.add_phase_variants(
        parser.phase, abilities or builder.list_actions(), change_nested_fields
    )


def scale_amount(amount: str | int, factor: int) -> str | int:
    """Multiply a number, or the number of dice and the bonus of a roll."""
    if isinstance(amount, int):
        return amount * factor
    amount = re.sub(r"(?<![0-9])d(?=[0-9])", "1d", amount)
    return re.sub(r"(?<![d0-9])[0-9]+", lambda match: str(int(match[0]) * factor), amount)


@clause(r"%own (?:(?P<title>%title) )?damage (?:increases to|becomes) (?P<dice>%dice)")
def parse_damage_change(parser: AbilityParser, match: Match) -> None:
    builder = parser.builder
    abilities = (
        builder.require_abilities(match["title"]) if match["title"] else builder.list_actions()
    )
    rolls = {step.get("damage") for ability in abilities for step in iter_nested_fields(ability)}
    require(len(rolls - {None}) == 1)
    change_abilities(
        parser,
        match["title"],
        lambda fields: fields.update(
            {"damage": normalize_dice(match["dice"])} if "damage" in fields else {}
        ),
    )


@clause(
    r"%own (?P<subjects>[\w, ]{1,60}?) (?:use|roll)s? d(?P<new>%number)s instead of d"
    r"(?P<old>%number)s"
)
def parse_die_change(parser: AbilityParser, match: Match) -> None:
    builder, old_pattern = parser.builder, re.compile(rf"d{match['old']}\b")
    require(int(match["new"]) > 1)
    abilities, minions = [], []
    for subject in re.split(r",? and |, ", match["subjects"]):
        if subject.lower() == "attacks":
            abilities += builder.list_actions()
        elif subject[:1].isupper():
            abilities += builder.require_abilities(subject)
        else:
            summons = [
                step["summons"][0]
                for ability in builder.list_abilities()
                for step in iter_nested_fields(ability)
                if "summons" in step
            ]
            minions += [
                minion for minion in summons if subject.removesuffix("s") in minion["name"].lower()
            ]
            require(minions)

    def change_die(ability: SheetFields) -> None:
        for fields in iter_nested_fields(ability):
            if isinstance(fields.get("damage"), str):
                fields["damage"] = old_pattern.sub(f"d{match['new']}", fields["damage"])

    if abilities:
        builder.add_phase_variants(parser.phase, abilities, change_die)
    for minion in minions:
        attack = minion["attacks"][0]
        variant = attack | {
            "name": f"Attack ({parser.phase})",
            "requires": f"summoner is {parser.phase}",
        }
        change_die(variant)
        attack["requires"] = f"summoner is not {parser.phase}"
        minion["attacks"].append(variant)


@clause(
    r"%own (?P<title>%title)(?<!range)(?<! dc) (?P<what>range and dc|dc and range|range|dc)"
    r" increases? by (?P<amount>%number)"
)
def parse_range_increase(parser: AbilityParser, match: Match) -> None:
    amount, what = int(match["amount"]), match["what"].lower()

    def increase_fields(fields: SheetFields) -> None:
        keys = ["dc"] * ("dc" in what) + ["range", "reach", "size", "radius", "within"] * (
            "range" in what
        )
        for holder in (fields, fields.get("area", {})):
            holder.update({key: holder[key] + amount for key in keys if key in holder})

    change_abilities(parser, match["title"], increase_fields)


@clause(r"%own (?:save )?dcs? increases? to (?P<dc>%number)")
def parse_dc_change(parser: AbilityParser, match: Match) -> None:
    change_abilities(
        parser,
        None,
        lambda fields: fields.update({"dc": int(match["dc"])} if "save" in fields else {}),
    )


@clause(
    r"the (?P<what>damage and range|damage|range) of (?:%own )?(?P<title>%title) (?:is|are) doubled"
)
def parse_doubling(parser: AbilityParser, match: Match) -> None:
    what = match["what"].lower()

    def double_fields(fields: SheetFields) -> None:
        keys = ["damage"] * ("damage" in what) + ["range", "reach", "size", "radius", "within"] * (
            "range" in what
        )
        for holder in (fields, fields.get("area", {})):
            holder.update({key: scale_amount(holder[key], 2) for key in keys if key in holder})

    change_abilities(parser, match["title"], double_fields)


@clause(r"(?P<titles>%title(?: and %title)?) (?:move|push)e?s? creatures twice as far")
def parse_doubled_push(parser: AbilityParser, match: Match) -> None:
    change_abilities(
        parser,
        match["titles"],
        lambda fields: fields.update(
            {
                "push": scale_amount(fields["push"], 2)
                if re.fullmatch(r"[0-9d+]+", str(fields["push"]))
                else f"2*({fields['push']})"
            }
            if "push" in fields
            else {}
        ),
    )


@clause(
    r"the area of %own attacks increases? to an? (?P<size>[1-9]) ?(?:[x×]|\?\?) ?(?P=size)(?:"
    r" square)?"
)
def parse_area_change(parser: AbilityParser, match: Match) -> None:
    area = {"shape": "cube", "size": int(match["size"])}
    change_abilities(
        parser, None, lambda fields: fields.update({"area": dict(area)} if "area" in fields else {})
    )


@clause(r"%self can use (?P<title>%title) (?P<count>twice|thrice|[2-9] times) (?:each|per) turn")
def parse_repeat_change(parser: AbilityParser, match: Match) -> None:
    actions = [
        action
        for action in parser.builder.require_abilities(match["title"])
        if "when" not in action
    ]
    count = parse_count(match["count"].split()[0])
    parser.builder.add_phase_variants(
        parser.phase, actions, lambda action: action.update(times=count)
    )


@clause(r"%self (?:chooses|acts) (?P<count>twice|thrice|[2-9] times) (?:each|per) turn")
def parse_action_count_change(parser: AbilityParser, match: Match) -> None:
    extra_count = parse_count(match["count"].split()[0]) - parser.builder.sheet.get("actions", 1)
    require(extra_count > 0)
    trigger = next(
        ability
        for ability in parser.builder.list_abilities()
        if ability.get("when") == [parser.phase] and "announce" in ability
    )
    effect = {"name": "extra actions", "actions": extra_count}
    trigger.setdefault("do", []).append(
        {"target": "self", "effect": effect, "until": "end of fight"}
    )


@clause(
    r"%pronoun(?:'ll| will)? (?:uses? )?(?P<title>%title) every time %pronoun(?:'s| is) hit"
    r"(?P<limit> \(1/turn\))?"
)
def parse_event_change(parser: AbilityParser, match: Match) -> None:
    abilities = parser.builder.require_abilities(match["title"])
    require(all(ability.get("when") == ["was crit"] for ability in abilities))
    changes = {"when": ["was hit"]} | ({"per_turn": 1} if match["limit"] else {})
    parser.builder.add_phase_variants(
        parser.phase, abilities, lambda ability: ability.update(changes)
    )


@clause(r"%self can (?:move 6(?: spaces)?,? and )?use (?P<title>%title) each turn")
def parse_extra_action(parser: AbilityParser, match: Match) -> None:
    fields = {
        "name": f"Extra {match['title']}",
        "cost": "free",
        "per_turn": 1,
        "requires": parser.phase,
    }
    action = [
        action
        for action in parser.builder.require_abilities(match["title"])
        if "when" not in action
    ][-1:]
    require(action)
    copy = {key: value for key, value in action[0].items() if key not in ("requires", "tags")}
    parser.builder.add_ability("", copy | fields)


@clause(
    r"each turn,? %self (?:moves 6, then )?uses (?P<title>%title)"
    r"(?P<unrestricted> \(ignoring the [a-z]{3,20} requirement\))?"
)
def parse_fixed_action(parser: AbilityParser, match: Match) -> None:
    builder = parser.builder
    actions = builder.require_abilities(match["title"])
    if match["unrestricted"]:
        builder.add_phase_variants(
            parser.phase, actions, lambda action: action.pop("if_target", None)
        )
    for action in builder.list_actions():
        is_other = all(action is not chosen for chosen in actions)
        if is_other and f"not {parser.phase}" not in action.get("requires", ""):
            add_test(action, "requires", f"not {parser.phase}")
