"""Clauses for damage and saves, and those that start a scope, such as "On hit:"."""

from fracas.rules.nimble.importer.ability_parser import AbilityParser
from fracas.rules.nimble.importer.phrases import (
    UNLIMITED_REACH,
    Grammar,
    Match,
    SheetFields,
    UnsupportedClauseError,
    normalize_dice,
    require,
)
from fracas.rules.nimble.importer.targeting_clauses import require_target_test

DAMAGE_GRAMMAR = Grammar[AbilityParser]()
clause = DAMAGE_GRAMMAR.register_clause

SAVE_REGEX = r"(?:dc ?(?P<dc>%number) )?(?P<stat>%stat)[a-z]{0,9} save"
DAMAGE_REGEX = (
    r"(?P<amount>%amount)(?: (?P<type>%type))?(?P<unpreventable> unpreventable)?(?P<noun> damage)?"
)
MENTAL_STATS = ("int", "wil")


def build_damage_fields(match: Match) -> SheetFields:
    """Return the fields for a `match` of `DAMAGE_REGEX`."""
    fields: SheetFields = {"damage": normalize_dice(match["amount"])}
    if match["type"]:
        fields["type"] = match["type"].lower()
    if match["unpreventable"]:
        fields |= {"ignores_armor": True, "defendable": False, "interposable": False}
    return fields


def build_save_fields(parser: AbilityParser, match: Match) -> SheetFields:
    dc = int(match["dc"] or parser.builder.get_default_dc())
    return {"save": match["stat"].lower(), "dc": dc}


@clause(r"(?:on|if it) (?:an? )?(hit|damage|crit|miss)s?(?=[:,])")
def parse_rider_start(parser: AbilityParser, match: Match) -> None:
    require("damage" in parser.root and "half" not in parser.root)
    outcome = match[1].lower()
    require(outcome in ("hit", "damage") or parser.root.get("attack_roll") is not False)
    require(outcome != "miss" or not parser.default_target)
    parser.scope, parser.is_in_rider = parser.root, True
    if outcome == "miss":
        parser.scope = parser.add_step("on_miss", {})
    elif outcome != "hit":
        parser.scope = parser.add_step(
            "on_hit", {"if": "crit" if outcome == "crit" else "dealt > 0"}
        )


@clause(r"if (?:the target is|they are) (?:already )?([a-z]{3,20})(?P<leading>[,:])?")
def parse_conditional_rider(parser: AbilityParser, match: Match) -> None:
    """Limit the rest of the sentence, or else the outcome just before, to matching targets."""
    test, steps = require_target_test(parser, match[1]), parser.scope.get("on_hit", [])
    if match["leading"] and parser.is_new_sentence:
        require("damage" in parser.root)
        parser.scope, parser.is_in_rider = parser.add_outcome({"if_target": test}), True
    else:
        require(len(steps) == 1 and parser.is_in_rider and "if_target" not in steps[0])
        require(match.string[match.end() :][:1] in ("", ".") and "save" not in parser.scope)
        steps[0]["if_target"] = test


@clause(r"on (?:a )?(?:save|success)(?=[:,])")
def parse_successful_save(parser: AbilityParser, match: Match) -> None:
    require(parser.latest_save)
    parser.scope, parser.is_in_rider = parser.add_step("on_miss", {}, parser.latest_save), True


@clause(r"on a fail(?:ure|ed save)(?=[:,])")
def parse_failed_save(parser: AbilityParser, match: Match) -> None:
    require(parser.latest_save)
    parser.scope, parser.is_in_rider = parser.latest_save or parser.scope, True


@clause(rf"half(?: damage)? on (?:an? )?(?:successful )?{SAVE_REGEX}")
def parse_half_on_named_save(parser: AbilityParser, match: Match) -> None:
    require("damage" in parser.scope and "save" not in parser.scope and match["dc"])
    parser.scope.update(build_save_fields(parser, match), half=True)
    parser.latest_save = parser.scope


@clause(r"half(?: damage)? on (?:a )?(?:save|success)|for half(?: damage)?")
def parse_half_on_save(parser: AbilityParser, match: Match) -> None:
    move_save_to_damage(parser)["half"] = True


@clause(r"negates|to avoid|avoids")
def parse_negating_save(parser: AbilityParser, match: Match) -> None:
    move_save_to_damage(parser)["attack_roll"] = False


def move_save_to_damage(parser: AbilityParser) -> SheetFields:
    """Make the latest save apply to the latest damage. Return the fields that hold both."""
    save, damage = parser.latest_save, parser.latest_damage
    if save is None or damage is None or (save is not damage and "save" in damage):
        raise UnsupportedClauseError
    if save is not damage:
        damage.update(save=save.pop("save"), dc=save.pop("dc"))
        steps = [step for step in damage.get("on_hit", ()) if step is not save]
        damage["on_hit"] = [*steps, *save.pop("on_hit", ())]
        parser.latest_save = parser.scope = damage
    damage.pop("attack_roll", None)
    return damage


@clause(rf"on a failed {SAVE_REGEX}")
def parse_trailing_save(parser: AbilityParser, match: Match) -> None:
    require("save" not in parser.scope and parser.scope.keys() & {"damage", "on_hit"})
    require(not parser.is_in_rider)
    parser.scope.update(build_save_fields(parser, match))
    parser.scope.update({"attack_roll": False} if "damage" in parser.scope else {})
    parser.latest_save = parser.scope


@clause(rf"(?:(?:the target|they) )?(?:must )?(?:makes? an? |succeed on an? )?{SAVE_REGEX}")
def parse_save(parser: AbilityParser, match: Match) -> None:
    fields = build_save_fields(parser, match)
    if parser.scope.keys() & {"damage", "save", "on_hit"}:
        parser.scope = parser.add_step("on_hit", fields)
    else:
        parser.scope.update(fields)
        is_unbounded = not parser.scope.keys() & {"range", "reach", "area"}
        if parser.is_commanded_scope() and is_unbounded and fields["save"] in MENTAL_STATS:
            parser.scope["reach"] = UNLIMITED_REACH
    parser.latest_save = parser.scope


@clause(r"or")
def parse_save_alternative(parser: AbilityParser, match: Match) -> None:
    """Accept the "or" that separates a save from what it averts."""
    require(parser.scope is parser.latest_save and not parser.scope.keys() & {"on_hit", "damage"})


@clause(
    r"(?:with |w/ )?(?P<kind>advantage|disadvantage) if "
    r"(?:%within|(?P<cover>behind cover(?P<ally> or another hero)?)|(?P<state>[a-z]{3,20}))"
)
def parse_save_advantage(parser: AbilityParser, match: Match) -> None:
    require(parser.latest_save is parser.scope)
    if match["distance"]:
        test = f"target distance <= {match['distance']}"
    elif match["cover"]:
        # A creature is behind another that is adjacent to it and nearer to the user.
        behind_ally = (
            "count(hero and distance(it, target) = 1 and it distance < target distance) > 0"
        )
        test = f"behind cover or {behind_ally}" if match["ally"] else "behind cover"
    else:
        test = require_target_test(parser, match["state"])
    parser.scope[f"save_{match['kind'].lower()}_if"] = test


@clause(r"contested (str or dex|dex or str|%stat) check,? (?:or|on success)")
def parse_contest(parser: AbilityParser, match: Match) -> None:
    require(not parser.scope.keys() & {"damage", "save", "check"})
    parser.scope["check"] = "str or dex" if " " in match[1] else match[1].lower()
    parser.scope = parser.add_step("do", {"if": "success", "target": "target"})
    parser.is_in_rider = True


@clause(r"if successful")
def parse_contest_success(parser: AbilityParser, match: Match) -> None:
    require(parser.scope.get("if") == "success")


@clause(rf"(?:attacks? |deals? |bites? )?(?:it)?self for {DAMAGE_REGEX}")
def parse_self_damage(parser: AbilityParser, match: Match) -> None:
    parser.add_own_outcome(build_damage_fields(match))


@clause(r"damages? (?:it)?self instead")
def parse_backfire(parser: AbilityParser, match: Match) -> None:
    require(any(step is parser.scope for step in parser.root.get("on_miss", ())))
    parser.scope.update(target="self", damage="rolled")


@clause(rf"(?:\+ ?|plus |(?:deals? |takes? )?an (?:additional|extra) ){DAMAGE_REGEX}")
def parse_extra_damage(parser: AbilityParser, match: Match) -> None:
    require(match["type"] or match["noun"])
    fields = build_damage_fields(match)
    if "damage" in parser.scope:
        parser.add_step("extra_damage", fields)
    else:
        require(parser.is_in_rider or parser.default_target or parser.latest_save is parser.scope)
        parser.scope.update(fields)
        parser.latest_damage = parser.scope


@clause(
    r"(?P<verb>(?:they |the target )?(?:attacks? for|deals?|dealing|takes?|suffers?|for)"
    rf" )?{DAMAGE_REGEX}"
    r"(?: in return| back(?: to the attacker)?| to the attacker)?"
)
def parse_damage(parser: AbilityParser, match: Match) -> None:
    fields, scope = build_damage_fields(match), parser.scope
    following_text = match.string[match.end() :]
    is_bare_roll = following_text[:1] in ("", ".") or following_text.startswith(" (")
    is_flat = isinstance(fields["damage"], int)
    require(
        not is_flat or match["type"] or match["noun"] or (is_bare_roll and parser.is_new_sentence)
    )
    require(not following_text.lower().startswith((" fall", " temp", " hp", " minion", " round")))
    if "damage" not in scope:
        scope.update(fields)
        # Damage that a save averts is not an attack.
        scope.update({"attack_roll": False} if "save" in scope and scope is parser.root else {})
        parser.latest_damage = scope
    elif parser.is_in_rider and scope is parser.root:
        parser.latest_damage = parser.add_outcome(fields)
    else:
        require(match["type"] and match.string[: match.start()].lower().endswith(" and "))
        parser.add_step("extra_damage", fields)


@clause(r"(?:(%type) )?damage(?= to | ?\.|,|$)")
def parse_damage_reference(parser: AbilityParser, match: Match) -> None:
    """Accept the word that refers to a roll which is printed before the description."""
    require("damage" in parser.scope and not parser.is_in_rider)
    parser.scope.update({"type": match[1].lower()} if match[1] else {})


@clause(r"double damage (?:against|to|vs\.?) (?:those (behind cover)|([a-z]{3,20}) %creature)")
def parse_double_damage(parser: AbilityParser, match: Match) -> None:
    require("damage" in parser.root and not parser.default_target)
    test = "behind cover" if match[1] else require_target_test(parser, match[2])
    trigger = {"when": ["about to deal damage"], "if_target": test, "set_amount": "2*amount"}
    parser.companions.append(trigger | {"only_with": ""})


@clause(r"half as much to all adjacent creatures")
def parse_splash_damage(parser: AbilityParser, match: Match) -> None:
    require("damage" in parser.scope)
    targeting = {"target": "anyone", "targets": "all", "around": "target", "reach": 1}
    damage_type = {"type": parser.scope["type"]} if "type" in parser.scope else {}
    parser.add_step("do", targeting | {"damage": "rolled/2"} | damage_type)


@clause(r"(?:strikes|hits|arcs to|jumps to) the next (?:closest|nearest) (creature|enemy|hero)")
def parse_chained_damage(parser: AbilityParser, match: Match) -> None:
    require("damage" in parser.scope)
    side = "anyone" if match[1].lower() == "creature" else "enemy"
    targeting = {"target": side, "pick": "nearest", "around": "target", "reach": UNLIMITED_REACH}
    parser.add_outcome(targeting | {"copies_damage": True})
