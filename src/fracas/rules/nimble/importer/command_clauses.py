"""Clauses that summon or command allies, or use another of the monster's actions."""

from copy import deepcopy

from fracas.rules.nimble.importer.ability_parser import AbilityParser
from fracas.rules.nimble.importer.builder import iter_nested_fields, normalize_title
from fracas.rules.nimble.importer.phrases import (
    CONDITION_NAMES,
    UNLIMITED_REACH,
    Grammar,
    Match,
    SheetFields,
    normalize_dice,
    normalize_noun,
    parse_count,
    quote_name,
    require,
)

COMMAND_GRAMMAR = Grammar[AbilityParser]()
clause = COMMAND_GRAMMAR.register_clause

HERO_COUNT = "count(hero)"


@clause(
    r"(?:summons?|calls?|spawns?|forms?|forming) (?:(?P<count>%count|%die|x) )?(?:(?P<size>%die) )?"
    r"(?:(?P<kind>[a-z][\w -]{0,30}?) )??minions?(?P<per_hero> ?(?:/ ?|per )hero)?"
    r"(?: \((?:(?P<hero_count>%number) ?/ ?hero, )?(?:size:? ?)?(?P<die>%die)(?: sized?)?\))?"
    r"(?: to the fight)?(?: (?:anywhere )?%within)?"
    r"(?P<commanded>; they act only when commanded)?"
)
def parse_summons(parser: AbilityParser, match: Match) -> None:
    builder, count_text = parser.builder, (match["hero_count"] or match["count"] or "1").lower()
    count: str | int = count_text if "d" in count_text else parse_count(count_text)
    if count_text == "x":
        count = builder.require_damage_bonus()
    if match["per_hero"] or match["hero_count"]:
        require(isinstance(count, int))
        count = HERO_COUNT if count == 1 else f"{count}*{HERO_COUNT}"
    name = f"{match['kind']} minion".capitalize() if match["kind"] else "Minion"
    earlier_step = builder.find_summoning_step(name)
    die = match["die"] or match["size"]
    if earlier_step and not die:
        attacks = deepcopy(earlier_step["summons"][0]["attacks"])
    else:
        attacks = [
            {"name": "Attack", "damage": normalize_dice(die or builder.select_minion_die(name))}
        ]
    minion = {"name": name, "minion": True, "count": count, "attacks": attacks}
    is_commanded = match["commanded"] or (earlier_step and "summoning" in earlier_step)
    summoning = {"summoning": {"commanded": True}} if is_commanded else {}
    parser.add_own_outcome({"summons": [minion], **summoning})


@clause(r"their attacks inflict (%title)")
def parse_minion_rider(parser: AbilityParser, match: Match) -> None:
    condition = parser.builder.custom_conditions.get(normalize_title(match[1]))
    steps = [step for step in iter_nested_fields(parser.root) if "summons" in step]
    require(steps and (condition or match[1].lower() in CONDITION_NAMES))
    steps[-1]["summons"][0]["attacks"][0].update(
        deepcopy(condition) or {"condition": [match[1].lower()]}
    )


@clause(
    r"command (?:all )?(?:of )?(?:your|his|her|its) (?:[a-z]{1,20} )?minions to "
    r"(?:move(?: up to 6 spaces)? and )?attack(?: once each)?"
)
def parse_minion_command(parser: AbilityParser, match: Match) -> None:
    parser.set_targets(
        {"commands": True, "targets": "all", "reach": UNLIMITED_REACH}, is_subject=True
    )


@clause(r"commands? an? ([a-z]{3,20}) to attack")
def parse_ally_command(parser: AbilityParser, match: Match) -> None:
    test = (
        "not self"
        if match[1].lower() == "ally"
        else quote_name(f"named {normalize_noun(match[1])}")
    )
    targeting = {"target": "ally", "reach": UNLIMITED_REACH, "if_target": test}
    parser.set_targets(targeting | {"grants_attack": True}, is_subject=True)


@clause(r"(?:%self )?(?:attacks?(?: once)? for free|makes? (?:a|one) free attack)")
def parse_free_attack(parser: AbilityParser, match: Match) -> None:
    require(parser.default_target)
    parser.add_own_outcome({"grants_attack": True})


@clause(r"(?:%own )?(?P<title>%title) recharges")
def parse_recharge(parser: AbilityParser, match: Match) -> None:
    pool_name, use_count = parser.builder.convert_uses_to_pool(match["title"])
    parser.add_own_outcome({"set": {pool_name: use_count}})


@clause(
    r"(?:(?:%self )?(?:uses?|makes? an?) )?(?P<title>%title)(?: or (?P<other>%title))?(?: attack)?"
    r"(?P<back> in return)?(?: against (?P<all>every|each) %creature)?"
)
def parse_action_use(parser: AbilityParser, match: Match) -> None:
    titles = [title for title in (match["title"], match["other"]) if title]
    require(all(normalize_title(title) != normalize_title(parser.title) for title in titles))
    step: SheetFields = {"grants": " or ".join(map(parser.builder.require_action_filter, titles))}
    targeting = {"target": "enemy", "targets": "all", "reach": UNLIMITED_REACH}
    converted_steps = [
        parser.builder.converted_steps.get(normalize_title(title)) for title in titles
    ]
    if any(converted_steps):
        require(match["all"] and len(titles) == 1)
        parser.add_step("do", deepcopy(converted_steps[0] or {}) | targeting)
    elif match["all"]:
        grant = {"target": "self", **step, "against": "target", "ignores_limits": True}
        parser.add_step("do", targeting | {"on_hit": [grant]})
    elif "on_hit" in parser.scope and not parser.default_target:
        parser.add_outcome({"target": "self", **step, "against": "target"})
    else:
        parser.add_own_outcome(step | ({"against": "attacker"} if match["back"] else {}))


@clause(r"(?:runs?|flees?) away|flees?")
def parse_flight(parser: AbilityParser, match: Match) -> None:
    parser.add_own_outcome({"flees": True})
