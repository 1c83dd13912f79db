"""Clauses of traits that hold all the time: defenses, advantage, auras and their suppression."""

import re

from fracas.formatting import pluralize
from fracas.rules.nimble.importer.ability_parser import AbilityParser
from fracas.rules.nimble.importer.builder import normalize_title
from fracas.rules.nimble.importer.phrases import (
    CONDITION_NAMES,
    DAMAGE_TYPE_REGEX,
    UNLIMITED_REACH,
    Grammar,
    Match,
    SheetFields,
    add_test,
    format_type_test,
    normalize_noun,
    parse_count,
    quote_name,
    require,
)
from fracas.rules.nimble.importer.targeting_clauses import (
    format_target_predicate,
    require_target_test,
)

PASSIVE_GRAMMAR = Grammar[AbilityParser](is_irreversible=True)
clause = PASSIVE_GRAMMAR.register_clause

DEFENSE_FIELDS = {"res": "resist", "imm": "immune", "vul": "vulnerable"}
ALL_ROLLS = ["attack", "save", "check"]
INTERPOSE_REACH = 2


def add_trigger(parser: AbilityParser, event: str, fields: SheetFields) -> SheetFields:
    ability = {"name": parser.title, "when": [event], **fields}
    if parser.phase:
        add_test(ability, "requires", parser.phase)
    return parser.builder.add_ability(parser.title, ability)


def add_passive_effect(parser: AbilityParser, effect: SheetFields) -> None:
    add_trigger(parser, "always", {"target": "self", "effect": effect})


def add_aura(parser: AbilityParser, side: str, effect: SheetFields, test: str = "not self") -> None:
    require(not parser.phase)
    targeting = {
        "target": side,
        "targets": "all",
        "reach": UNLIMITED_REACH,
        "ignores_obstacles": True,
    }
    add_trigger(parser, "always", targeting | {"if_target": test, "effect": effect})


def register_flag_clause(regex: str, flag: str) -> None:
    @clause(regex)
    def parse_flag(parser: AbilityParser, match: Match) -> None:
        require(not parser.phase and match.string[match.end() :][:1] in ("", "."))
        parser.builder.sheet[flag] = True


register_flag_clause(
    r"treat attacks against %pronoun that roll (?:a )?2 as (?:a miss|misses)"
    r"|attacks miss %pronoun on a 2 or less|attacks against %pronoun miss on (?:a )?1 "
    r"(?:and|or|&) (?:a )?2",
    "parry",
)
register_flag_clause(
    r"(?:gains? )?advantage (?:on attacks )?(?:when|if) an(?:other)? ally is adjacent to "
    r"(?:the|your|their) target",
    "pack_tactics",
)
register_flag_clause(r"(?:%pronoun )?%cannot crit", "flunky")


@clause(r"(?:hp scales as )?([1-9][0-9]{0,3})(?: hp)? (?:per|for each) hero")
def parse_hp_per_hero(parser: AbilityParser, match: Match) -> None:
    require("hp" in f"{parser.title} {match[0]}".lower().split() and not parser.phase)
    parser.builder.sheet.update(hp=int(match[1]), hp_per_hero=True)


@clause(
    r"(?:%self (?:is|are) )?(?P<kind>resistant|resistance|immune|vulnerable) to "
    r"(?P<names>%types(?: damage)?|%condition(?:(?:,? and |, )%condition)*)(?=[.,;]|$| and )"
)
def parse_defense(parser: AbilityParser, match: Match) -> None:
    key = DEFENSE_FIELDS[match["kind"][:3].lower()]
    names = re.findall(
        rf"\b(?:{DAMAGE_TYPE_REGEX}|{'|'.join(CONDITION_NAMES)})\b", match["names"].lower()
    )
    require(key == "immune" or names[0] not in CONDITION_NAMES)
    if parser.phase:
        add_passive_effect(parser, {key: names})
    else:
        sheet = parser.builder.sheet
        sheet[key] = list(dict.fromkeys([*sheet.get(key, []), *names]))


@clause(
    r"(?:(?P<kind>melee|ranged) )?attacks (?:against|are made against) %self (?:have|are made"
    r" with|with) "
    r"(?P<edge>advantage|disadvantage)(?: (?P<count>[1-9]))?(?=[.,]|$)"
)
def parse_incoming_advantage(parser: AbilityParser, match: Match) -> None:
    roll = f"{match['kind'] or ''} attack against".lower().strip()
    add_passive_effect(parser, {match["edge"].lower(): {roll: int(match["count"] or 1)}})


@clause(
    r"(?:while (?P<state>not at max hp|at max hp|bloodied), )?(?:%self )?(?:always )?"
    r"(?:attacks?|makes? all (?P<rolls>rolls|saves|attacks)) with (?:\+(?P<count>[1-9]) )?"
    r"(?P<edge>advantage|disadvantage)(?=[.,]|$)"
)
def parse_own_advantage(parser: AbilityParser, match: Match) -> None:
    rolls = (match["rolls"] or "attacks").lower()
    names = ALL_ROLLS if rolls == "rolls" else [rolls[:-1]]
    tests = {"not at max hp": "hp < max hp", "at max hp": "hp = max hp", "bloodied": "bloodied"}
    effect: SheetFields = {"if": tests[match["state"].lower()]} if match["state"] else {}
    effect[match["edge"].lower()] = dict.fromkeys(names, int(match["count"] or 1))
    add_passive_effect(parser, effect)


@clause(
    r"(?:has |gains? )?advantage (?:on attacks )?(?:against|vs\.?) ([a-z]{3,20}) %creature"
    r"(?=[.,]|$)"
)
def parse_target_advantage(parser: AbilityParser, match: Match) -> None:
    test = format_target_predicate(require_target_test(parser, match[1]))
    add_passive_effect(parser, {"if": test, "advantage": ["attack"]})


@clause(r"always crits (?:when attacking|against) (?:an? )?([a-z]{3,20}) %creature")
def parse_automatic_crit(parser: AbilityParser, match: Match) -> None:
    test = require_target_test(parser, match[1])
    add_trigger(parser, "attack roll", {"if_target": test, "set_outcome": "crit"})


@clause(
    r"every hit against %pronoun is a crit"
    r"|hits from (?P<state>%condition) (?P<kind>melee|ranged) attackers auto(?:matically)?"
    r" crit(?: on %pronoun)?"
)
def parse_incoming_crits(parser: AbilityParser, match: Match) -> None:
    test = (
        f"hit and attacker is {match['state']} and using {match['kind']}"
        if match["state"]
        else "hit"
    )
    add_trigger(parser, "attack roll against", {"if": test.lower(), "set_outcome": "crit"})


@clause(r"treat the highest die(?: rolled)? as the primary die")
def parse_highest_primary_die(parser: AbilityParser, match: Match) -> None:
    add_passive_effect(parser, {"adjust": ["highest die is primary"]})


@clause(
    r"if %pronoun moves? at least (%number) spaces(?: in a straight line)?, attack with"
    r" advantage( once)?"
)
def parse_charge(parser: AbilityParser, match: Match) -> None:
    fields: SheetFields = {"if": f"target distance closed >= {match[1]}", "target": "self"}
    fields |= {"per_turn": 1} if match[2] else {}
    effect = {"advantage": ["attack"], "once": True}
    add_trigger(parser, "attack", fields | {"effect": effect, "until": "end of turn"})


@clause(r"%pronoun (?:is|are) invisible until %pronoun attacks?")
def parse_initial_invisibility(parser: AbilityParser, match: Match) -> None:
    require(not parser.phase)
    add_trigger(
        parser,
        "fight start",
        {"target": "self", "condition": ["invisible"], "ends_on": ["hit", "miss"]},
    )


@clause(r"%self always (?:start|go|act)e?s? first")
def parse_first_turn(parser: AbilityParser, match: Match) -> None:
    require(not parser.phase and "legendary" not in parser.builder.sheet)
    parser.builder.sheet["acts"] = "first"


@clause(r"heroes roll initiative with disadvantage")
def parse_initiative_penalty(parser: AbilityParser, match: Match) -> None:
    add_aura(parser, "enemy", {"disadvantage": ["initiative"], "once": True}, "hero")


@clause(r"(?:adjacent allies|allies %within) (?:gain|have) medium armor")
def parse_armor_aura(parser: AbilityParser, match: Match) -> None:
    effect = {"within": int(match["distance"] or 1), "defense": 1}
    add_aura(parser, "ally", effect, "not self and target armor = 0")


@clause(
    r"(?P<adjacent>adjacent )?(?P<side>allies|enemies|heroes)(?: %within| who (?:can"
    r" )?hear[a-z ]{0,20}?,?)? "
    r"(?:(?:have|gain) (?P<edge>advantage|disadvantage) on (?:all )?(?P<rolls>rolls|attacks|saves)"
    r"|roll (?P<dice>%count) additional di(?:c)?e when(?:ever)? they attack)"
)
def parse_roll_aura(parser: AbilityParser, match: Match) -> None:
    distance = 1 if match["adjacent"] else match["distance"]
    effect: SheetFields = {"within": int(distance)} if distance else {}
    if match["dice"]:
        effect["adjust"] = {"extra dice": parse_count(match["dice"])}
    else:
        rolls = match["rolls"].lower()
        effect[match["edge"].lower()] = list(ALL_ROLLS) if rolls == "rolls" else [rolls[:-1]]
    add_aura(parser, "ally" if match["side"].lower() == "allies" else "enemy", effect)


@clause(
    r"(?:can force (?:other )?(?P<forced>[a-z]{3,20}(?: [a-z]{3,20})?) to"
    r"|(?P<willing>[a-z]{3,20}(?: [a-z]{3,20})?) can) interpose for %pronoun"
)
def parse_bodyguard(parser: AbilityParser, match: Match) -> None:
    noun = normalize_noun(match["forced"] or match["willing"])
    kind_tests = {"allie": "", "minion": " and minion"}
    test = "not self and able to act" + kind_tests.get(noun, f" and {quote_name(f'named {noun}')}")
    fields = {"if": "using single target", "optional": True, "target": "ally", "pick": "nearest"}
    add_trigger(
        parser,
        "attacked",
        fields | {"reach": INTERPOSE_REACH, "if_target": test, "swap": "self", "redirect": True},
    )


@clause(
    r"the first time (?:this|it|you) dies?, reset to (%number) hp instead( \(excluding minions\))?"
)
def parse_revival(parser: AbilityParser, match: Match) -> None:
    if not (match[2] and "minion" in parser.builder.sheet):
        add_trigger(parser, "down", {"heal": int(match[1]), "per_encounter": 1})


@clause(r"damage degrades armor 1 step(?:: heavy \W+ medium \W+ none)?")
def parse_degrading_armor(parser: AbilityParser, match: Match) -> None:
    add_trigger(
        parser,
        "damaged",
        {"if": "armor > 0", "target": "self", "effect": {"defense": -1, "stacks": True}},
    )


@clause(r"grapples (?:the )?target on hit|[a-z]{3,20} hits also grapple")
def parse_grappling_hits(parser: AbilityParser, match: Match) -> None:
    dc = parser.builder.escape_dc or parser.builder.get_default_dc()
    fields = {
        "if_target": "not my grappled",
        "condition": ["grappled"],
        "dc": dc,
        "until": "escape",
    }
    add_trigger(parser, "hit", fields)


@clause(r"can grapple any number of creatures")
def parse_unlimited_grapples(parser: AbilityParser, match: Match) -> None:
    """Accept a rule that already holds: the engine does not limit a monster's grapples."""


@clause(
    r"(?:(?P<previous>but it)|(?:(?P<types>%types) )?(?:damage|(?P<crit>crits|critical hits))) "
    r"suppress(?:es)? (?:this effect|(?:the )?(?:%own )?(?P<title>%title)) "
    r"(?:for (?P<turns>[1-9]) turns?|until the end of the next hero's turn)"
)
def parse_suppression(parser: AbilityParser, match: Match) -> None:
    builder, title = parser.builder, match["title"] or parser.title
    abilities = list(builder.require_abilities(title))
    damage_types = match.string[: match.start()] if match["previous"] else match["types"] or ""
    trigger: SheetFields = {}
    for test in filter(None, [format_type_test(damage_types), match["crit"] and "crit"]):
        add_test(trigger, "if", test)
    if match["turns"]:
        name = f"{normalize_title(title)[:50]} suppressed"
        trigger |= {
            "target": "self",
            "effect": {"name": name},
            "until": pluralize(int(match["turns"]), "turn"),
        }
        active_test = f"not {quote_name(name)}"
    else:
        # The pool counts the heroes' turns that must still end, the current one included.
        name = builder.add_pool(title, "suppression", max=2, start=0)
        trigger["set"] = {name: "1 + count(hero and it is acting)"}
        countdown = {"who": ["enemy"], "if": f"subject is hero and {name} > 0", "quiet": True}
        builder.add_ability(
            "",
            {
                "name": f"{title[:50]} (return)",
                "when": ["turn end"],
                **countdown,
                "lose": {name: 1},
            },
        )
        active_test = f"{name} = 0"
    for ability in abilities:
        add_test(ability, "if", active_test)
    name_suffix = (
        " (suppression)" if normalize_title(title) == normalize_title(parser.title) else ""
    )
    builder.add_ability(
        "", {"name": parser.title[:60] + name_suffix, "when": ["damaged"], **trigger}
    )
