"""Clauses that inflict conditions, and say how they end."""

from copy import deepcopy

from fracas.rules.nimble.importer.ability_parser import AbilityParser
from fracas.rules.nimble.importer.builder import normalize_title
from fracas.rules.nimble.importer.phrases import (
    CONDITION_NAMES,
    SUBJECT_REGEX,
    UNLIMITED_REACH,
    Grammar,
    Match,
    SheetFields,
    format_type_test,
    require,
)

CONDITION_GRAMMAR = Grammar[AbilityParser]()
clause = CONDITION_GRAMMAR.register_clause

INFLICTION_REGEX = (
    rf"{SUBJECT_REGEX}(?:(?:is|are|be|becomes?|gains?|suffers?|falls?|inflicts?) )?"
    r"(?:also )?(?:knock(?:ed|s)? (?:them )?|inflicted with )?"
)
CONDITIONS_BY_VERB = {"daze": "dazed", "grapple": "grappled", "blind": "blinded", "slow": "slowed"}
CONDITIONS_BY_VERB |= {"frighten": "frightened", "restrain": "restrained", "knock": "prone"}
HOLDS = ("grappled", "restrained")
# The mean total that beats a d20 with no modifier.
CONTEST_DC = 11


def require_lasting_step(parser: AbilityParser) -> SheetFields:
    require(parser.latest_lasting)
    return parser.latest_lasting or {}


def set_duration(parser: AbilityParser, fields: SheetFields) -> None:
    """Set `fields` on the latest condition, and on those listed just before it, except Prone."""
    latest = require_lasting_step(parser)
    latest.update(fields)
    for step in reversed(parser.scope.get("on_hit", [])):
        if step is not latest and step.keys() != {"condition"}:
            break
        if step.get("condition") != ["prone"] and step.get("condition", [""])[0] not in HOLDS:
            step.update(fields)


@clause(r"(?:%self )?(?:immediately )?(?:becomes?|turns?) invisible")
def parse_own_invisibility(parser: AbilityParser, match: Match) -> None:
    parser.add_own_outcome({"condition": ["invisible"]})


@clause(
    rf"{INFLICTION_REGEX}(%condition)(?: by [a-z]{{3,12}}(?: [a-z]{{3,12}})?(?= ?[(.]))?(?: as"
    r" well)?"
)
def parse_condition(parser: AbilityParser, match: Match) -> None:
    require(
        match[1].lower() != "invisible" and not match.string.startswith(" creature", match.end())
    )
    # "When crit, become Dazed" has no subject but the monster.
    has_other_subject = (
        parser.scope.keys() & {"save", "target"} or parser.default_target == "subject"
    )
    is_own = (
        parser.default_target
        and not has_other_subject
        and match[0].lower().startswith(("become", "fall"))
    )
    (parser.add_own_outcome if is_own else parser.add_outcome)({"condition": [match[1].lower()]})


@clause(r"knock (?:an?|1|one) %creature(?: %within)? prone")
def parse_knockdown(parser: AbilityParser, match: Match) -> None:
    targeting = {} if parser.is_commanded_scope() else {"target": "enemy", "pick": "ask"}
    parser.set_targets(targeting | {"reach": int(match["distance"] or 1)}, is_subject=False)
    parser.add_outcome({"condition": ["prone"]})


@clause(r"(daze|grapple|blind|slow|frighten|restrain)s?(?: them| (?:the )?target)?")
def parse_condition_verb(parser: AbilityParser, match: Match) -> None:
    parser.add_outcome({"condition": [CONDITIONS_BY_VERB[match[1].lower()]]})


@clause(rf"{INFLICTION_REGEX}(%title)(?: as well)?")
def parse_custom_condition(parser: AbilityParser, match: Match) -> None:
    name = normalize_title(match[1])
    require(name in parser.builder.custom_conditions and name not in CONDITION_NAMES)
    parser.add_outcome(deepcopy(parser.builder.custom_conditions[name]))


@clause(r"escape:? dc ?(%number)(?: str(?:,| or) dex(?: save)?)?|(reroll to escape)")
def parse_escape(parser: AbilityParser, match: Match) -> None:
    steps = [step for step in parser.scope.get("on_hit", ()) if "until" not in step]
    holds = [step for step in steps if step.get("condition", [""])[0] in HOLDS]
    lasting = [step for step in steps if step is parser.latest_lasting]
    if (
        not holds
        and parser.latest_lasting
        and parser.latest_lasting.get("condition", [""])[0] in HOLDS
    ):
        holds = [parser.latest_lasting]
    step = next(iter(holds or lasting), None) or parser.add_outcome({"condition": ["grappled"]})
    step.update(dc=int(match[1] or CONTEST_DC), until="escape")
    parser.latest_lasting = step
    parser.builder.escape_dc = step["dc"]
    if match[2]:
        parser.builder.add_remark(
            f"{parser.title}: the contest to escape is played as DC {CONTEST_DC}"
        )


@clause(r"until (?:the |that )?(?:target|they) escapes?")
def parse_shared_escape(parser: AbilityParser, match: Match) -> None:
    steps = parser.scope.get("on_hit", [])
    holds = [step for step in steps if step.get("until") == "escape"]
    require(holds and steps[-1].keys() == {"condition"})
    holds[-1]["condition"] += steps.pop()["condition"]


def add_release_trigger(parser: AbilityParser, trigger: SheetFields, test: str = "") -> None:
    step = require_lasting_step(parser)
    require(step.get("until") == "escape" and "condition" in step)
    held_test = f"my {step['condition'][0]}" + (f" and ({test})" if test else "")
    targeting = {"target": "enemy", "targets": "all", "reach": UNLIMITED_REACH}
    parser.companions.append(
        {"name": "release", **trigger, **targeting, "if_target": held_test}
        | {"cures": list(step["condition"]), "quiet": True}
    )


@clause(r"or any (%types) damage")
def parse_release_by_damage(parser: AbilityParser, match: Match) -> None:
    """Damage frees the held creature that takes it, or all that a damaged grappler holds."""
    is_grapple = require_lasting_step(parser).get("condition") == ["grappled"]
    trigger = {"when": ["damaged"], "who": ["self", "enemy"], "if": format_type_test(match[1])}
    add_release_trigger(parser, trigger, "subject is target" + " or subject is self" * is_grapple)


@clause(r"or until %pronoun uses (?:it|the [a-z]{3,12}) again")
def parse_release_by_reuse(parser: AbilityParser, match: Match) -> None:
    add_release_trigger(parser, {"when": ["about to use"], "only_with": ""})


@clause(r"(?:for )?(%number) (round|minute|turn)s?")
def parse_timed_duration(parser: AbilityParser, match: Match) -> None:
    count, unit = int(match[1]), match[2].lower()
    if (
        unit == "round"
        and "legendary" in parser.builder.sheet
        and require_lasting_step(parser).get("target") != "self"
    ):
        # A legendary monster's first turn of a round can be its very next one.
        unit = "turn"
    set_duration(parser, {"until": f"{count} {unit}{'s' * (count > 1)}"})


@clause(r"until (?:the )?(start|end) of (?:(their|the target's)|his|her|its|your) next turn")
def parse_turn_duration(parser: AbilityParser, match: Match) -> None:
    anchor = "target" if match[2] else "user"
    set_duration(parser, {"until": f"{match[1].lower()} of {anchor}'s next turn"})


@clause(r"(?:(?:magical )?(healing)|damage) ends(?: this(?: effect)?| it)?|until (healed)")
def parse_ending_event(parser: AbilityParser, match: Match) -> None:
    event = "healed" if match[1] or match[2] else "damaged"
    require_lasting_step(parser).update(ends_on=[event], until="end of fight")


@clause(r"save ends")
def parse_save_ending(parser: AbilityParser, match: Match) -> None:
    require(parser.latest_save is parser.scope and len(parser.scope.get("on_hit", ())) == 1)
    require(parser.scope["on_hit"][0].keys() == {"condition"})
    parser.scope.update(parser.scope.pop("on_hit")[0], until="save")
