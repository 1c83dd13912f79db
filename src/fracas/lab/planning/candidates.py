"""The settings that a pilot may try. None contradicts a sheet, the encounter or the caller."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest

from fracas.engine.ability import Ability
from fracas.engine.fighter import Fighter
from fracas.lab.planning.plans import KILL_ORDER_FIELD, PRESET_FIELD, PlanSetting
from fracas.lab.simulator import FightSimulator
from fracas.lab.tactics_overrides import get_effective_tactics, get_sheet_tactics

MAX_FOE_TYPE_COUNT = 8
PRESET_DESCRIPTIONS = {"reckless": "fights recklessly", "cautious": "fights cautiously"}
TARGET_RULES = ("weakest", "toughest", "deadliest")
MAP_TARGET_RULES = ("nearest", "farthest")


def list_plannable_heroes(simulator: FightSimulator) -> list[Fighter]:
    """Return one party member per sheet of the encounter, except those that play `plain`."""
    keys = {entry.template.key for entry in simulator.encounter.entries}
    heroes = {
        hero.key: hero
        for hero in simulator.party
        if hero.key in keys and get_effective_tactics(simulator, hero) != "plain"
    }
    return list(heroes.values())


def list_candidate_settings(simulator: FightSimulator) -> list[PlanSetting]:
    """Return the likeliest gains first. Call it after `simulator` has run some fights."""
    heroes = list_plannable_heroes(simulator)
    settings_by_hero = [iter_ability_settings(simulator, hero) for hero in heroes]
    # Interleaved, so that a truncated list has some settings for each hero.
    interleaved_settings = zip_longest(*settings_by_hero, iter_behavior_settings(simulator, heroes))
    settings = chain(
        iter_kill_order_settings(simulator, heroes),
        iter_preset_settings(simulator, heroes),
        *interleaved_settings,
    )
    return [setting for setting in dict.fromkeys(settings) if setting and setting.sheet_keys]


def iter_kill_order_settings(
    simulator: FightSimulator, heroes: list[Fighter]
) -> Iterator[PlanSetting]:
    keys = tuple(hero.key for hero in heroes if not (hero.goes_for or hero.targeting))
    foe_counts: Counter[str] = Counter()
    for entry in simulator.encounter.entries:
        if entry.template.starting_side != simulator.party_side:
            foe_counts[entry.template.creature_type] += len(entry.labels)
    for name, count in foe_counts.most_common(MAX_FOE_TYPE_COUNT) if len(foe_counts) > 1 else ():
        yield PlanSetting(KILL_ORDER_FIELD, name, keys, f"every {name}" if count > 1 else name)
    rules = TARGET_RULES + (MAP_TARGET_RULES if simulator.encounter.layout else ())
    for rule in rules if foe_counts.total() > 1 else ():
        yield PlanSetting(KILL_ORDER_FIELD, rule, keys, f"the {rule} foe")


def iter_preset_settings(simulator: FightSimulator, heroes: list[Fighter]) -> Iterator[PlanSetting]:
    if PRESET_FIELD not in simulator.encounter.data:
        keys = tuple(hero.key for hero in heroes if not get_sheet_tactics(simulator, hero))
        for name, description in PRESET_DESCRIPTIONS.items():
            yield PlanSetting(PRESET_FIELD, name, keys, description)


def iter_behavior_settings(
    simulator: FightSimulator, heroes: list[Fighter]
) -> Iterator[PlanSetting]:
    """Yield a `never_uses` for each of the game's own reactions and actions."""
    game = simulator.encounter.game
    action_ids = [
        action.action_id for action in game.built_in_entries if isinstance(action, Ability)
    ]
    for name in filter(None, (*game.extra_bot_behaviors, *game.reaction_topics, *action_ids)):
        keys = tuple(hero.key for hero in heroes if name not in (*hero.never_uses, *hero.prefers))
        yield PlanSetting("never_uses", name, keys, f"does without {name.title()}")


def iter_ability_settings(simulator: FightSimulator, hero: Fighter) -> Iterator[PlanSetting]:
    """Yield a `never_uses` for each ability that the bot used, and a `prefers` for each ability."""
    profile = simulator.bots.sensible_bot.belief.get_profile(simulator.fight.fighters[hero.id])
    abilities = [
        ability
        for ability in (*hero.attacks, *hero.abilities)
        if ability.name.lower() not in (*hero.prefers, *hero.never_uses)
    ]
    selectable_names = {candidate.ability.name for candidate in profile.candidates}
    used_names = {
        candidate.ability.name for candidate in profile.candidates if candidate.last_used_turn > 0
    }
    for ability in abilities if len(hero.attacks) + len(hero.abilities) > 1 else ():
        name, keys, hero_name = ability.name, (hero.key,), hero.creature_type
        if name in selectable_names and not hero.prefers:
            yield PlanSetting("prefers", name, keys, f"has {hero_name} favour {name}")
        is_optional_reaction = ability.when and ability.requires_confirmation
        is_only_attack = hero.attacks == (ability,)
        if (name in used_names or is_optional_reaction) and not is_only_attack:
            yield PlanSetting("never_uses", name, keys, f"has {hero_name} do without {name}")
