"""Clauses that change HP, Wounds and actions."""

from fracas.rules.nimble.importer.ability_parser import AbilityParser
from fracas.rules.nimble.importer.phrases import (
    SUBJECT_REGEX,
    UNLIMITED_REACH,
    Grammar,
    Match,
    normalize_dice,
    parse_count,
    require,
)

RESOURCE_GRAMMAR = Grammar[AbilityParser]()
clause = RESOURCE_GRAMMAR.register_clause

# As a number of Wounds: more than any hero can take.
FATAL_WOUND_COUNT = 100


@clause(rf"{SUBJECT_REGEX}(?:deals? |suffers? |gains? |takes? )?(%count) wounds?")
def parse_wounds(parser: AbilityParser, match: Match) -> None:
    parser.add_outcome({"gain": {"wounds": parse_count(match[1])}})


@clause(r"set (?:their )?hp to 0|(?:drops?|(?:is|are|be) reduced) to 0 hp")
def parse_zero_hp(parser: AbilityParser, match: Match) -> None:
    parser.add_outcome({"set": {"hp": 0}})


@clause(rf"{SUBJECT_REGEX}(?:dies?|(?:be [a-z ]{{1,20}}, )?dying) instantly")
def parse_death(parser: AbilityParser, match: Match) -> None:
    parser.add_outcome({"gain": {"wounds": FATAL_WOUND_COUNT}})


@clause(rf"{SUBJECT_REGEX}loses? (%count) actions?")
def parse_action_loss(parser: AbilityParser, match: Match) -> None:
    parser.add_outcome({"lose": {"actions": parse_count(match[1])}})


@clause(r"an enemy gains (%count) actions?")
def parse_enemy_action_gain(parser: AbilityParser, match: Match) -> None:
    step = {"target": "enemy", "pick": "ask", "reach": UNLIMITED_REACH}
    parser.add_step("do", step | {"gain": {"actions": parse_count(match[1])}})


@clause(
    r"(?:%self )?(?:heals?|regains?|recovers?)(?: (?:it)?self)?(?: for)? (?P<amount>%amount)"
    r"(?: hp)?(?=[.,]|$)"
)
def parse_own_healing(parser: AbilityParser, match: Match) -> None:
    parser.add_own_outcome({"heal": normalize_dice(match["amount"])})


@clause(
    r"(?:%self )?(?:heals?|regains?)(?: for)? (?:that much|that many|(?:hp )?equal to the"
    r" damage(?: dealt)?)(?: hp)?"
)
def parse_life_drain(parser: AbilityParser, match: Match) -> None:
    require("damage" in parser.root)
    parser.add_own_outcome({"if": "dealt > 0", "heal": "dealt"})


@clause(r"heals? an ally(?: %within)? (?:for )?(?P<amount>%amount)(?: hp)?")
def parse_ally_healing(parser: AbilityParser, match: Match) -> None:
    require(parser.is_commanded_scope() and "damage" not in parser.root)
    parser.set_targets(
        {"target": "ally", "heal": normalize_dice(match["amount"])}, is_subject=False
    )
    parser.root.update({"reach": int(match["distance"])} if match["distance"] else {})


@clause(r"(?:%self )?gains? (?P<amount>%amount) temp(?:orary)? hp")
def parse_temporary_hp(parser: AbilityParser, match: Match) -> None:
    parser.add_own_outcome({"temp_hp": normalize_dice(match["amount"])})
