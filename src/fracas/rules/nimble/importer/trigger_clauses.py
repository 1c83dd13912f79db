"""Clauses that name the event of a triggered trait, and those that only such a trait has."""

import re

from fracas.rules.nimble.importer.ability_parser import AbilityParser
from fracas.rules.nimble.importer.actions import convert_action_to_step
from fracas.rules.nimble.importer.builder import normalize_title
from fracas.rules.nimble.importer.phrases import (
    Grammar,
    Match,
    SheetFields,
    add_test,
    compile_phrase,
    format_type_test,
    normalize_noun,
    quote_name,
    require,
)

EVENT_GRAMMAR = Grammar[AbilityParser]()
RESPONSE_GRAMMAR = Grammar[AbilityParser]()
event_clause = EVENT_GRAMMAR.register_clause
response_clause = RESPONSE_GRAMMAR.register_clause

EVENTS_BY_PARTICIPLE = {
    **{"crit": "was crit", "hit": "was hit", "missed": "was missed", "attacked": "attacked"},
    **{"damaged": "damaged", "bloodied": "bloodied", "killed": "down", "healed": "healed"},
}
PARTICIPLE_REGEX = "|".join(EVENTS_BY_PARTICIPLE)
# An event that follows its outcome, or interrupts it.
TRAILING_EVENT_PATTERN = compile_phrase(
    r" (at the (?:start|beginning|end) of (?:each of )?(?:their|his|her|its|each) (?:turn|round)s?"
    rf"|(?:when(?:ever)?|every time) %pronoun(?:'s| is| are) (?:{PARTICIPLE_REGEX})"
    r"|after each of (?:his|her|its) turns)\b"
)


def set_event(parser: AbilityParser, event: str, target: str, test: str = "") -> None:
    parser.root["when"], parser.default_target = [event], target
    if test:
        add_test(parser.root, "if", test)


@event_clause(
    r"%when (?P<crit>crit or )?(?:dealt|taking|%self takes?) (?:any )?(?P<types>%types) damage"
)
def parse_typed_damage_event(parser: AbilityParser, match: Match) -> None:
    test = "crit or " * bool(match["crit"]) + format_type_test(match["types"])
    set_event(parser, "damaged", "attacker", test)


@event_clause(r"(?:%when|(?P<first>the first time each turn)) %self takes? damage")
def parse_damage_event(parser: AbilityParser, match: Match) -> None:
    set_event(parser, "damaged", "attacker")
    parser.root.update({"per_turn": 1} if match["first"] else {})


@event_clause(
    rf"(?:\(?reaction:? )?%when (?:%self(?:'s| is| are) )?(?P<events>(?:{PARTICIPLE_REGEX})"
    rf"(?:,? or (?:{PARTICIPLE_REGEX}))?)(?: (?:by an? |in )(?P<kind>melee|ranged)(?: attack)?)?"
)
def parse_passive_event(parser: AbilityParser, match: Match) -> None:
    events = [
        EVENTS_BY_PARTICIPLE[word] for word in re.findall(PARTICIPLE_REGEX, match["events"].lower())
    ]
    set_event(
        parser, events[0], "attacker", f"using {match['kind'].lower()}" if match["kind"] else ""
    )
    parser.root["when"] = events


@event_clause(r"%when an attack misses %self")
def parse_missed_event(parser: AbilityParser, match: Match) -> None:
    set_event(parser, "was missed", "attacker")


@event_clause(r"(?:(melee|ranged) )?attackers(?= take| suffer| are)")
def parse_attacker_subject(parser: AbilityParser, match: Match) -> None:
    set_event(parser, "attacked", "attacker", f"using {match[1].lower()}" if match[1] else "")
    parser.root["when"] = ["was hit", "was missed"]


@event_clause(
    r"on (?:an? )?(?:(?P<kind>melee|ranged) )?(?P<event>hit|crit|miss)(?=[:,])"
    r"|%when %self (?P<verb>hit|crit)s?(?=[:,])"
)
def parse_own_attack_event(parser: AbilityParser, match: Match) -> None:
    test = f"using {match['kind'].lower()}" if match["kind"] else ""
    set_event(parser, (match["event"] or match["verb"]).lower(), "enemy", test)


@event_clause(r"(?:%own|[a-z]{3,20}) (?P<event>hit|crit)s (?=also )")
def parse_attack_subject(parser: AbilityParser, match: Match) -> None:
    set_event(parser, match["event"].lower(), "enemy")


@event_clause(r"creatures %pronoun hits? (?:are [a-z ]{1,40}\((?=%condition\)))?")
def parse_hit_creature_subject(parser: AbilityParser, match: Match) -> None:
    set_event(parser, "hit", "enemy")


@event_clause(r"on death|%when %self dies?")
def parse_death_event(parser: AbilityParser, match: Match) -> None:
    set_event(parser, "down", "attacker")


@event_clause(r"%when an ally(?: %within)? dies")
def parse_ally_death_event(parser: AbilityParser, match: Match) -> None:
    set_event(parser, "ally down", "attacker")
    parser.root.update({"within": int(match["distance"])} if match["distance"] else {})


@event_clause(r"%when an enemy moves adjacent(?: to %pronoun(?P<ally> or an ally)?)?")
def parse_approach_event(parser: AbilityParser, match: Match) -> None:
    set_event(parser, "approached", "attacker")
    parser.root.update({"who": ["self", "ally"]} if match["ally"] else {})


@event_clause(
    r"at the (?P<edge>start|beginning|end) of (?:each of )?their turns?,? (?P<adjacent>adjacent )?"
    r"(?P<noun>heroes|enemies|creatures)(?: %within)?"
)
def parse_other_turn_event(parser: AbilityParser, match: Match) -> None:
    set_event(parser, "turn end" if match["edge"].lower() == "end" else "turn start", "subject")
    parser.root["who"] = ["ally", "enemy"] if match["noun"].lower() == "creatures" else ["enemy"]
    if distance := 1 if match["adjacent"] else match["distance"]:
        parser.root["within"] = int(distance)


@event_clause(
    r"(?:at the )?(?P<edge>start|beginning|end) of (?:each of )?(?:(?:his|her|its|your|each) )?"
    r"(?P<period>turn|round)s?|(?P<after>after each of (?:his|her|its) turns)"
)
def parse_own_turn_event(parser: AbilityParser, match: Match) -> None:
    is_end = bool(match["after"]) or match["edge"].lower() == "end"
    period = (match["period"] or "turn").lower()
    require(not (is_end and period == "round"))
    set_event(parser, f"{period} {'end' if is_end else 'start'}", "self")


@event_clause(r"(?:actions?: ?)?after each hero(?:'s)? turn")
def parse_legendary_turn_event(parser: AbilityParser, match: Match) -> None:
    set_event(parser, "turn start", "self")


@response_clause(r"(?:%self )?chooses? (?:1|one)(?: action)?")
def parse_single_choice(parser: AbilityParser, match: Match) -> None:
    require(parser.root.get("when") == ["turn start"])


@response_clause(r"before using %own (?P<title>%title)(?: ability)?")
def parse_precedence(parser: AbilityParser, match: Match) -> None:
    abilities = parser.builder.require_abilities(match["title"])
    require(abilities[0].get("when") == parser.root["when"])
    # Triggers fire in the order of the sheet.
    parser.followers = abilities
    for step in parser.root.get("do", ()):
        if isinstance(step.get("move"), int):
            step["move"] = {"distance": step["move"], "toward": "enemy"}


@response_clause(r"gain advantage(?: 1)?(?: on the save)? for each failure this encounter")
def parse_growing_advantage(parser: AbilityParser, match: Match) -> None:
    save = parser.latest_save or {}
    require("save" in save)
    effect: SheetFields = {
        "name": f"{parser.title[:50]} resolve",
        "advantage": [f"{save['save']} save"],
    }
    effect |= {"if": f"using {quote_name(parser.title)}", "stacks": True}
    parser.add_step("on_hit", {"effect": effect}, save)


@response_clause(r"this turn")
def parse_current_turn(parser: AbilityParser, match: Match) -> None:
    steps = parser.scope.get("on_hit", [])
    require(steps and steps[-1].keys() & {"one_of", "condition", "effect"})
    steps[-1].update({} if "one_of" in steps[-1] else {"until": "end of turn"})


@response_clause(
    r"they trigger one of %own (?P<noun>[a-z]{3,20})!? \((?P<uses>[1-9])/encounter each\)"
)
def parse_triggered_actions(parser: AbilityParser, match: Match) -> None:
    """Move the actions whose title has `noun` into this trigger, as its choices."""
    builder, noun = parser.builder, normalize_noun(match["noun"])
    actions = [
        action for action in builder.list_actions() if noun in normalize_title(action["name"])
    ]
    require(actions)
    parser.root.update(
        target="attacker", per_encounter=len(actions) * int(match["uses"]), optional=False
    )
    parser.root["one_of"] = [
        convert_action_to_step(builder, action) | {"per_encounter": int(match["uses"])}
        for action in actions
    ]
