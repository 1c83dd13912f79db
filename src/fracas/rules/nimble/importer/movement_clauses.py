"""Clauses that move the monster or its targets, or release a grapple."""

from fracas.rules.nimble.importer.ability_parser import AbilityParser
from fracas.rules.nimble.importer.builder import normalize_title
from fracas.rules.nimble.importer.phrases import (
    SUBJECT_REGEX,
    UNLIMITED_REACH,
    Grammar,
    Match,
    SheetFields,
    normalize_dice,
    parse_count,
    quote_name,
    require,
)
from fracas.rules.nimble.tables import DEFAULT_SPEED

MOVEMENT_GRAMMAR = Grammar[AbilityParser]()
clause = MOVEMENT_GRAMMAR.register_clause

SPACES_REGEX = (
    r"(?:(?P<spaces>%dice|%number)(?: spaces?)?"
    r"|(?P<rolled>that many|primary die) spaces)"
)


def build_distance(parser: AbilityParser, match: Match) -> str | int:
    if match["spaces"]:
        return normalize_dice(match["spaces"])
    require("damage" in parser.root or parser.default_target)
    if match["rolled"].lower() == "that many":
        return "rolled"
    # Only a trigger on the roll can read the Primary Die, so it stores the face.
    pool_name = parser.builder.add_pool("primary", "face", max=1000, start=0, hidden=True)
    trigger = {"when": ["attack roll"], "set": {pool_name: "die"}, "quiet": True}
    parser.companions.append({"name": "Primary Die", **trigger})
    return pool_name


@clause(r"push (?:all )?adjacent (creatures|enemies) (%number) spaces?(?: away)?")
def parse_push_of_adjacent(parser: AbilityParser, match: Match) -> None:
    side = "anyone" if match[1].lower() == "creatures" else "enemy"
    parser.set_targets({"target": side, "targets": "all", "reach": 1}, is_subject=True)
    parser.add_outcome({"push": int(match[2])})


@clause(
    rf"{SUBJECT_REGEX}(?:is |are |be )?(?:(?P<pull>pull(?:ed|s)?)|knock(?:ed|s)? ?back|push"
    r"(?:ed|es)?"
    r"|move(?= (?:an?|the|one) %creature))(?: them| (?:an?|the|one) %creature)?(?: back)?"
    rf" {SPACES_REGEX}"
    r"(?: away| back| closer)?"
)
def parse_forced_move(parser: AbilityParser, match: Match) -> None:
    parser.add_outcome({"pull" if match["pull"] else "push": build_distance(parser, match)})


@clause(r"(?:are |is |be )?(?:pull(?:ed)?|moved)(?: them)? adjacent(?: to %self)?")
def parse_pull_adjacent(parser: AbilityParser, match: Match) -> None:
    parser.add_outcome({"pull": "target distance - 1"})


@clause(r"move (?:the )?targets? (?:anywhere(?: else)? in reach|to an unoccupied space %within)")
def parse_steered_move(parser: AbilityParser, match: Match) -> None:
    distance = int(match["distance"] or 2 * parser.root.get("area", {}).get("radius", 1))
    parser.add_outcome({"move": {"distance": distance, "mode": "leap", "steered": True}})


@clause(r"must spend (%count) actions? moving (?:as far )?away(?: as possible)?")
def parse_forced_retreat(parser: AbilityParser, match: Match) -> None:
    count = parse_count(match[1])
    move = {
        "distance": "target speed" if count == 1 else f"{count}*target speed",
        "away_from": "self",
    }
    parser.add_outcome({"lose": {"actions": count}, "move": move})


@clause(
    r"(?P<limit>1/round,? )?(?P<may>%pronoun may )?(?:swap|exchange) places with (?:them|"
    r"(?:the )?target)"
)
def parse_swap(parser: AbilityParser, match: Match) -> None:
    step = parser.add_outcome({"swap": "self"} | ({"optional": True} if match["may"] else {}))
    if match["limit"]:
        marker = f"{parser.title[:50]} swap used"
        step["if"] = f"not {quote_name(marker)}"
        step["do"] = [{"target": "self", "effect": {"name": marker}, "until": "end of round"}]


@clause(r"(%count) allies (?:can|may) move")
def parse_ally_move(parser: AbilityParser, match: Match) -> None:
    targeting = {"target": "ally", "targets": parse_count(match[1]), "reach": UNLIMITED_REACH}
    parser.set_targets(
        targeting | {"if_target": "not self", "move": "target speed"}, is_subject=True
    )


@clause(
    r"(?:%self )?(?:may |can |will )?(?P<mode>move|fl(?:y|ies)|leap|teleport|"
    r"(?:skitter|run|dart|slip)s? away)s?"
    r"(?: up to)? (?P<spaces>%number)(?: spaces?)?(?:,? then land)?(?P<timing> before or"
    r" after attacking)?"
    r"(?P<safe>,? (?:ignoring|without provoking) opportunity attacks)?"
)
def parse_own_move(parser: AbilityParser, match: Match) -> None:
    verb, distance = match["mode"].lower(), int(match["spaces"])
    mode = "fly" if verb.startswith("fl") else verb if verb in ("leap", "teleport") else "walk"
    is_first = not parser.root.keys() & {"damage", "save", "on_hit", "do"}
    if not parser.default_target and (is_first or match["timing"]) and not match["safe"]:
        parser.builder.action_moves.append((normalize_title(parser.title), mode, distance))
        return
    move: SheetFields = {"distance": distance}
    move |= {"mode": "leap" if mode == "fly" else mode} if mode != "walk" else {}
    move |= {"provokes": False} if match["safe"] else {}
    parser.add_own_outcome({"move": move if len(move) > 1 else distance})


@clause(r"\+(%number) speed")
def parse_speed_bonus(parser: AbilityParser, match: Match) -> None:
    require(parser.is_commanded_scope())
    distance = parser.builder.sheet.get("speed", DEFAULT_SPEED) + int(match[1])
    parser.builder.action_moves.append((normalize_title(parser.title), "walk", distance))


@clause(
    r"(?:(?:%self )?(?:gains?|has|have)|(?:%pronoun |(?-i:[A-Z])\w{2,30} )?(?:gains [a-z"
    r" ]{1,30}, )?giving (?:him|her|it)self) (medium|heavy) armor"
    r"(?P<timed> this round)?"
)
def parse_armor(parser: AbilityParser, match: Match) -> None:
    grade = match[2].lower()
    change = parser.builder.get_armor_change(grade)
    effect = {"name": f"{grade} armor", "defense": change, "group": "armor grade"}
    until = "start of user's next turn" if match["timed"] else "end of fight"
    parser.add_own_outcome({"effect": effect, "until": until})


@clause(
    r"fly up(?:ward)? %number(?: spaces)?,? (?:deal (?P<crush>%amount) damage to grappled"
    r" creatures, )?"
    r"(?:and|then) release \((?P<fall>%dice) fall damage\)"
)
def parse_drop(parser: AbilityParser, match: Match) -> None:
    require(parser.is_commanded_scope() and "damage" not in parser.root)
    parser.root.update(
        target="enemy", targets="all", reach=UNLIMITED_REACH, if_target="my grappled"
    )
    parser.root.update(damage=normalize_dice(match["fall"]), attack_roll=False, cures=["grappled"])
    if match["crush"]:
        parser.add_step("extra_damage", {"damage": normalize_dice(match["crush"])})
    parser.builder.add_remark(f"{parser.title}: on a map, it ends the action at its former height")


@clause(r"releases? (?:1|one|a) creature(?: \(attacker's choice\))?")
def parse_release(parser: AbilityParser, match: Match) -> None:
    targeting = {"target": "enemy", "pick": "ask", "reach": UNLIMITED_REACH}
    parser.set_targets(
        targeting | {"if_target": "my grappled", "cures": ["grappled"]}, is_subject=True
    )
