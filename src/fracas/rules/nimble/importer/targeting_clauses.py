"""Clauses that say when an ability can be used, whom it targets, and how it is rolled."""

from fracas.rules.nimble.importer.ability_parser import AbilityParser
from fracas.rules.nimble.importer.phrases import (
    CONDITION_NAMES,
    UNLIMITED_REACH,
    Grammar,
    Match,
    SheetFields,
    add_test,
    parse_count,
    quote_name,
    require,
)

TARGETING_GRAMMAR = Grammar[AbilityParser]()
clause = TARGETING_GRAMMAR.register_clause

DEFAULT_RANGE = 8
TESTS_BY_ADJECTIVE = {
    **{name: name for name in (*CONDITION_NAMES, "bloodied", "hampered", "dying", "wounded")},
    **dict.fromkeys(("undamaged", "unhurt"), "target hp = target max hp"),
    **dict.fromkeys(("damaged", "injured"), "target hp < target max hp"),
    "smaller": "target size < size",
    "larger": "target size > size",
}
GRAPPLING_TEST = "count(it is my grappled) > 0"
# The conditions that give a melee attacker advantage.
EXPOSED_TEST = "grappled or restrained or prone or blinded or not able to act"


def require_target_test(parser: AbilityParser, adjective: str) -> str:
    adjective = adjective.lower()
    if adjective in parser.builder.custom_conditions:
        return quote_name(adjective)
    require(adjective in TESTS_BY_ADJECTIVE)
    return TESTS_BY_ADJECTIVE[adjective]


def format_target_predicate(test: str) -> str:
    """Return `test`, as `if_target` spells it, for a field in which the subject is the user."""
    return test if test.startswith("target ") else f"target is {test}"


def build_burst_fields(parser: AbilityParser, reach: int, side: str) -> SheetFields:
    if reach == UNLIMITED_REACH:
        return {"target": side, "targets": "all", "reach": reach, "ignores_obstacles": True}
    if parser.is_commanded_scope() and not parser.is_in_rider:
        area: SheetFields = {"area": {"shape": "cube", "radius": reach}}
        return area if side == "anyone" else area | {"target": side}
    return {"target": side, "targets": "all", "pick": "nearest", "reach": reach}


@clause(r"([1-9]) ?[x×](?![a-z0-9]| [0-9]+ )|[x×]([1-9])")
def parse_repeat_count(parser: AbilityParser, match: Match) -> None:
    require(parser.is_commanded_scope())
    parser.root["times"] = int(next(filter(None, match.groups())))


@clause(r"(?:([1-9])|once) ?(?:(?:time )?uses?|(?:/ ?|per )(encounter|turn|round))")
def parse_usage_limit(parser: AbilityParser, match: Match) -> None:
    period = (match[2] or "encounter").lower()
    # A legendary monster's `per_round` is restored at each of its turns.
    require(period != "round" or "legendary" not in parser.builder.sheet)
    parser.root[f"per_{period}"] = int(match[1] or 1)


@clause(r"recharge:? ([2-6])(?: ?[-–] ?6|\+)?")
def parse_recharge(parser: AbilityParser, match: Match) -> None:
    parser.root["recharge"] = int(match[1])


@clause(r"or (?!range)([a-z]{1,20}),? \(?range:? ?(%number)")
def parse_ranged_alternative(parser: AbilityParser, match: Match) -> None:
    parser.ranged_variants.append((match[1], int(match[2])))


@clause(r"melee ?(?:/|or) ?ranged")
def parse_melee_or_ranged(parser: AbilityParser, match: Match) -> None:
    parser.ranged_variants.append((f"{parser.root.get('name', 'Attack')} (ranged)", DEFAULT_RANGE))
    parser.builder.add_remark(f"{parser.title}: it gives no range, so {DEFAULT_RANGE} is used")


@clause(r"(range|reach):? ?(%number)")
def parse_distance(parser: AbilityParser, match: Match) -> None:
    parser.scope[match[1].lower()] = int(match[2])


@clause(r"(?:in an? )?(cone|line|square):? ?(%number)")
def parse_shape(parser: AbilityParser, match: Match) -> None:
    shape = match[1].lower().replace("square", "cube")
    parser.set_targets({"area": {"shape": shape, "size": int(match[2])}}, is_subject=False)


@clause(
    r"(?:(?:to )?(?:all )?creatures in an? |strikes? an? |in an? )?([1-9]) ?(?:[x×]|\?\?) ?"
    r"(%number)"
    r"(?: square)?(?: area)?"
)
def parse_rectangle(parser: AbilityParser, match: Match) -> None:
    width, length = sorted(map(int, match.groups()))
    area = {"shape": "cube" if width == length else "line", "size": length}
    if width not in (1, length):
        area["width"] = width
    parser.set_targets({"area": area}, is_subject=False)


@clause(
    r"(?P<object>(?:damage )?(?:to|against) )?(?P<all>(?:all|every|each) )?(?P<adjacent>adjacent )?"
    r"(?P<noun>enem(?:y|ies)|creatures?|hero(?:es)?)"
    r"(?P<limit> %within| (?:with)?in reach| who can (?:hear|see)(?: %pronoun)?)?"
)
def parse_burst(parser: AbilityParser, match: Match) -> None:
    noun, limit = match["noun"].lower(), (match["limit"] or "").lower()
    require(match["all"] or (noun.endswith("s") and (limit or match["adjacent"])))
    reach = 1 if match["adjacent"] else int(match["distance"] or UNLIMITED_REACH)
    if limit.endswith("reach"):
        reach = parser.root.get("reach", 1)
    side = "anyone" if noun.startswith("creature") else "enemy"
    require(not (match["object"] and parser.is_in_rider and parser.scope is parser.root))
    outer_scope = parser.scope
    parser.set_targets({}, is_subject=not match["object"])
    if parser.scope is outer_scope:
        parser.scope.pop("reach", None)
    parser.scope.update(build_burst_fields(parser, reach, side))


@clause(r"(?:targets? |to )?up to (%count) (?:adjacent )?%creature(?: within reach)?")
def parse_target_count(parser: AbilityParser, match: Match) -> None:
    parser.set_targets({"targets": parse_count(match[1])}, is_subject=False)


@clause(r"(?:choose )?half (?:of )?the heroes(?: to)?")
def parse_half_of_heroes(parser: AbilityParser, match: Match) -> None:
    fields = {"target": "enemy", "targets": "all", "target_limit": "(count(hero) + 1)/2"}
    parser.set_targets(fields | {"reach": UNLIMITED_REACH}, is_subject=True)


@clause(r"the (?:(%count) )?(f[au]rthest|nearest|closest) %creature")
def parse_ranked_targets(parser: AbilityParser, match: Match) -> None:
    pick = "farthest" if match[2].lower().startswith("f") else "nearest"
    step = {"target": "enemy", "targets": parse_count(match[1] or "1"), "pick": pick}
    require("damage" not in parser.scope)
    parser.scope = parser.add_step("do", step | {"reach": UNLIMITED_REACH})


@clause(r"(?:to )?(?:an?|1|one) %creature(?! %pronoun)(?: %within| (?P<sight>(?:with)?in sight))?")
def parse_single_target(parser: AbilityParser, match: Match) -> None:
    if match["distance"] or match["sight"]:
        fields: SheetFields = {"reach": int(match["distance"] or UNLIMITED_REACH)}
        if not parser.is_commanded_scope():
            fields |= {"target": "enemy", "pick": "ask"}
        parser.set_targets(fields, is_subject=False)
    else:
        require(parser.is_commanded_scope())


@clause(r"a creature %pronoun (?:has|have) advantage against")
def parse_exposed_target(parser: AbilityParser, match: Match) -> None:
    add_test(parser.scope, "if_target", EXPOSED_TEST)


@clause(r"(?<=[(, ])(?:an? |vs\.? |only )?([a-z]{3,20}) %creature(?: only)?(?=[),])")
def parse_target_requirement(parser: AbilityParser, match: Match) -> None:
    add_test(parser.scope, "if_target", require_target_test(parser, match[1]))


@clause(r"(?:only )?(?:if|while) (not )?(undamaged|unhurt|bloodied|grappling)")
def parse_user_requirement(parser: AbilityParser, match: Match) -> None:
    require(not parser.root.keys() & {"on_hit", "do"} and not parser.is_in_rider)
    state = match[2].lower()
    require("damage" not in parser.root or match.string[: match.start()].endswith("("))
    if state == "grappling" and not match[1]:
        add_test(parser.root, "if_target", "my grappled")
        return
    test = {"bloodied": "bloodied", "grappling": GRAPPLING_TEST}.get(state, "hp = max hp")
    add_test(parser.root, "requires", f"not ({test})" if match[1] else test)


@clause(r"if (no|any) %creature (?:is|are) ([a-z]{3,20})")
def parse_creature_state_requirement(parser: AbilityParser, match: Match) -> None:
    test = require_target_test(parser, match[2])
    require(not test.startswith("target ") and not parser.root.keys() & {"on_hit", "do", "damage"})
    if match[1].lower() == "no":
        add_test(parser.root, "requires", f"count(it is {test}) = 0")
    else:
        add_test(parser.root, "if_target", test)
        parser.root.setdefault("reach", UNLIMITED_REACH)


@clause(r"(?:with |has |gains? )?advantage (?:vs\.?|against) ([a-z]{3,20}) %creature")
def parse_conditional_advantage(parser: AbilityParser, match: Match) -> None:
    test = format_target_predicate(require_target_test(parser, match[1]))
    parser.add_step("during", {"if": test, "advantage": ["attack"]}, parser.root)


@clause(r"with (advantage|disadvantage)")
def parse_advantage(parser: AbilityParser, match: Match) -> None:
    require(parser.latest_save is None and parser.is_commanded_scope())
    parser.add_step("during", {match[1].lower(): ["attack"]}, parser.root)


@clause(r"(?:treat )?the highest die(?: rolled)? (?:is|as) the primary die")
def parse_highest_primary_die(parser: AbilityParser, match: Match) -> None:
    parser.add_step("during", {"adjust": ["highest die is primary"]}, parser.root)


@clause(r"every die can crit(?: and is (vicious))?")
def parse_exploding_dice(parser: AbilityParser, match: Match) -> None:
    parser.add_step("during", {"adjust": ["any die crits", "every die explodes"]}, parser.root)
    parser.root.update({"vicious": True} if match[1] else {})


@clause(r"%cannot be (defended|interposed)(?:(?: or | ?/ ?)(defended|interposed))?(?: against)?")
def parse_forbidden_reactions(parser: AbilityParser, match: Match) -> None:
    for reaction in filter(None, match.groups()):
        key = "defendable" if reaction.lower() == "defended" else "interposable"
        parser.get_damage_fields()[key] = False


@clause(r"ignor(?:es?|ing) (metal )?armor")
def parse_ignored_armor(parser: AbilityParser, match: Match) -> None:
    if match[1]:
        parser.get_damage_fields()["ignores_metal_armor"] = True
        parser.builder.add_remark("give heroes in metal armor 'tags: metal', so that it is ignored")
    else:
        # A hero's Armor counts only through Defend.
        parser.get_damage_fields().update(ignores_armor=True, defendable=False)


def register_flag_clause(regex: str, fields: SheetFields) -> None:
    clause(regex)(lambda parser, match: parser.get_damage_fields().update(fields))


register_flag_clause(r"vicious", {"vicious": True})
register_flag_clause(r"%cannot crit", {"proficient": False})
register_flag_clause(r"(?:doesn't|does not|%cannot) miss", {"attack_roll": False})
register_flag_clause(r"follows? minion rules|melee attack", {})
