"""Transfers the party's state from one live fight to the next, with an optional rest."""

from typing import Any

from fracas.commands.ad_hoc_abilities import AD_HOC_KEY_PREFIX, build_ad_hoc_key
from fracas.contract.game import Game, RestDefinition
from fracas.encounters.encounter import Encounter
from fracas.encounters.fight_registry import build_effect_definition
from fracas.encounters.hero_matching import (
    HeroIdentity,
    get_party_file_name,
    list_hero_identities,
    match_heroes,
)
from fracas.engine import snapshot
from fracas.engine.carryover import Carryover
from fracas.engine.effect import Effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, Fighter
from fracas.engine.introspection import (
    copy_sheet_attributes,
    get_added_storage_keys,
    get_storage_key,
    resolve_attribute_name,
)
from fracas.errors import BadInput
from fracas.live.live_fight import LiveFight
from fracas.live.waiting.settings import QueuedCommand
from fracas.name_matching import resolve_name

# The storage keys of the fields that every game carries over, and of the terms of an effect.
COMMON_CARRYOVER_FIELDS = ("hp", "max_hp", "temp_hp", "mana", "status", "damage_taken")
EFFECT_TERM_KEYS = ("until", "rounds", "save", "dc")


def create_empty_carryover(game: Game) -> Carryover:
    fighter_class = game.hero_sheet.fighter_class
    attribute_names = tuple(resolve_attribute_name(fighter_class, name) for name in game.carried)
    return Carryover(attribute_names, tuple(game.passing))


def serialize_carryover(carryover: Carryover, hero: Fighter) -> dict[str, Any]:
    """Return the health, mana and `Game.carried` values in `carryover`, by storage key."""
    record: dict[str, Any] = {
        "hp": carryover.hp,
        "max_hp": carryover.max_hp,
        "temp_hp": carryover.temp_hp,
        "mana": carryover.mana,
        "status": carryover.status,
        "damage_taken": carryover.damage_taken,
    }
    for name, value in zip(carryover.field_names, carryover.field_values, strict=True):
        record[get_storage_key(type(hero), name)] = snapshot.encode_value(value)
    return record


def deserialize_carryover(
    record: dict[str, Any], game: Game, fight: Fight, hero: Fighter
) -> Carryover:
    """Invert `serialize_carryover`. An added key that `record` lacks takes the value of `hero`."""
    carryover = create_empty_carryover(game)
    fighter_class: type = type(hero)
    storage_keys = [get_storage_key(fighter_class, name) for name in carryover.field_names]
    absent_keys = get_added_storage_keys(fighter_class) - record.keys()
    game_keys = [key for key in storage_keys if key not in absent_keys]
    snapshot.validate_record_keys(Carryover, record, [*COMMON_CARRYOVER_FIELDS, *game_keys])
    carryover.hp = record["hp"]
    carryover.max_hp = record["max_hp"]
    carryover.temp_hp = record["temp_hp"]
    carryover.mana = record["mana"]
    carryover.status = record["status"]
    carryover.damage_taken = record["damage_taken"]
    carryover.field_values = [
        snapshot.decode_value(fight, record[key]) if key in record else getattr(hero, name)
        for name, key in zip(carryover.field_names, storage_keys, strict=True)
    ]
    return carryover


def find_rest_by_name(game: Game, rest_name: str) -> RestDefinition | None:
    rests: dict[str, RestDefinition | None] = {"none": None}
    rests |= {name: rest for rest in game.rests for name in (rest.name, rest.alias) if name}
    return resolve_name(rest_name, rests, "rest")


def serialize_party(live_fight: LiveFight, rest_name: str) -> dict[str, Any]:
    """Return the party's carryover as plain data that is independent of the encounter."""
    rest = find_rest_by_name(live_fight.encounter.game, rest_name)
    heroes = [fighter for fighter in live_fight.fight.fighters if fighter.is_hero]
    return {
        "rest": rest.name if rest else "none",
        "health": live_fight.settings.health_display,
        "party": get_party_file_name(live_fight.encounter.data),
        "heroes": [serialize_hero(live_fight, hero) for hero in heroes],
    }


def serialize_hero(live_fight: LiveFight, hero: Fighter) -> dict[str, Any]:
    fighter_key, settings = str(hero.id), live_fight.settings
    carryover = create_empty_carryover(live_fight.encounter.game)
    carryover.capture_state(live_fight.fight, hero)
    return {
        "names": [hero.name, hero.creature_type],
        "id": live_fight.sheet_overrides.get_sheet(hero).id,
        "state": serialize_carryover(carryover, hero),
        "level": get_sheet_level(live_fight, hero),
        "starting_counts": compute_starting_counts(live_fight.encounter.game, hero),
        "full_hp": carryover.hp_expression,
        "changes": live_fight.sheet_overrides.changed_stats.get(fighter_key, {}),
        "dice": settings.dice_modes.get(fighter_key),
        "orders": settings.standing_orders.get(fighter_key),
        "timeout": [
            [command["text"] for command in alternatives]
            for alternatives in settings.waiting.timeout_scripts.get(fighter_key, [])
        ],
        "used": carryover.use_counts,
        "pools": carryover.pool_contents,
        "effects": [
            {
                "key": get_portable_effect_key(effect),
                **dict(zip(EFFECT_TERM_KEYS, terms, strict=True)),
                **({"ends_with": parent_name} if parent_name else {}),
            }
            for effect, *terms, parent_name in carryover.effects
        ],
    }


def get_sheet_level(live_fight: LiveFight, hero: Fighter) -> int | None:
    return getattr(live_fight.sheet_overrides.get_sheet(hero), "level", None)


def compute_starting_counts(game: Game, hero: Fighter) -> dict[str, dict[str, int]]:
    """Return the counts with which the sheet of `hero` starts, under the keys of a hero record."""
    template = copy_sheet_attributes(hero)
    template.reset()
    state = snapshot.serialize_state(template)
    keys = [get_storage_key(type(hero), name) for name in ("mana", *game.carried)]
    return {
        "state": {key: state[key] for key in keys if type(state[key]) is int},
        "pools": {pool.name: pool.starting_count for pool in hero.pool_definitions},
    }


def migrate_record_to_level(
    live_fight: LiveFight, hero: Fighter, hero_record: dict[str, Any]
) -> dict[str, Any]:
    """If the level of `hero` changed, return a copy in which what it had spent stays spent."""
    level = get_sheet_level(live_fight, hero)
    if hero_record.get("level", level) == level:
        return hero_record
    old_counts = hero_record["starting_counts"]
    new_counts = compute_starting_counts(live_fight.encounter.game, hero)

    def migrate_count(section: str, name: str, count: int) -> int:
        old_count: int = old_counts[section][name]
        return max(0, count + new_counts[section].get(name, old_count) - old_count)

    state, pools = dict(hero_record["state"]), dict(hero_record["pools"])
    for key in old_counts["state"]:
        state[key] = migrate_count("state", key, state[key])
    for name, (count, faces) in pools.items():
        pools[name] = (migrate_count("pools", name, count), faces)
    return {**hero_record, "state": state, "pools": pools}


def get_portable_effect_key(effect: Effect) -> str:
    is_portable = effect.key.startswith(("rule/", snapshot.CUSTOM_KEY_PREFIX, AD_HOC_KEY_PREFIX))
    return effect.key if is_portable else build_ad_hoc_key(build_effect_definition(effect))


def restore_party(live_fight: LiveFight, party_record: dict[str, Any]) -> None:
    """Apply `party_record`. Call this after the fighters are reset and before the game begins."""
    if not party_record:
        return
    fight, game = live_fight.fight, live_fight.encounter.game
    rest = find_rest_by_name(game, party_record["rest"])
    live_fight.settings.health_display = party_record["health"]
    live_fight.apply_health_display()
    heroes = [fighter for fighter in fight.fighters if fighter.is_hero]
    # A record from an earlier version has no "id" and no "party".
    party_key = party_record.get("party", "")
    previous_identities = [
        HeroIdentity(record["names"][0], record["names"][1], record.get("id", ""), party_key)
        for record in party_record["heroes"]
    ]
    matches = match_heroes(previous_identities, list_hero_identities(live_fight.encounter))
    fight.log.tell(f"After a rest: {rest.name}" if rest else "With no rest", heading=True)
    for hero_record, hero_index in zip(party_record["heroes"], matches, strict=True):
        if hero_index is None:
            fight.log.tell(f"{hero_record['names'][0]} is not in this encounter", is_secret=True)
            continue
        hero = heroes[hero_index]
        restore_hero(live_fight, hero, hero_record, rest)
        hp_text = f"{hero.hp}/{hero.max_hp} HP" if hero.has_tracked_hp() else "its sheet"
        absence_text = "is dead" if hero_record["state"]["status"] == STATUS_DEAD else "stays out"
        status_text = absence_text if hero.status >= STATUS_DEAD else f"comes with {hp_text}"
        fight.log.tell(f"{hero.name} {status_text}", hero)
    fight.update_winner()
    if fight.over:
        raise BadInput("nobody in the party can fight; give it a rest, or heal someone first")


def map_hero_labels(previous_encounter: Encounter, encounter: Encounter) -> dict[str, str]:
    """Map the label of each hero in `previous_encounter` to its label in `encounter`, if any."""
    previous_heroes, heroes = map(list_hero_identities, (previous_encounter, encounter))
    matches = zip(previous_heroes, match_heroes(previous_heroes, heroes), strict=True)
    return {hero.label: heroes[index].label for hero, index in matches if index is not None}


def restore_hero(
    live_fight: LiveFight, hero: Fighter, hero_record: dict[str, Any], rest: RestDefinition | None
) -> None:
    fight, fighter_key = live_fight.fight, str(hero.id)
    for stat, raw_value in hero_record["changes"].items():
        if not live_fight.sheet_overrides.is_stat_fixed_by_library(hero, stat):
            live_fight.sheet_overrides.set_stat(hero, stat, raw_value)
    hero_record = migrate_record_to_level(live_fight, hero, hero_record)
    # The ids in an action are those of one fight, so the text is parsed again when it is played.
    if timeout_texts := hero_record.get("timeout"):
        live_fight.settings.waiting.timeout_scripts[fighter_key] = [
            [QueuedCommand(text=text, action=None) for text in texts] for texts in timeout_texts
        ]
    for setting, hero_value in (
        (live_fight.settings.dice_modes, hero_record["dice"]),
        (live_fight.settings.standing_orders, hero_record["orders"]),
    ):
        setting.update({fighter_key: hero_value} if hero_value else {})
    carryover = deserialize_carryover(hero_record["state"], live_fight.encounter.game, fight, hero)
    carryover.hp_expression, carryover.use_counts = hero_record["full_hp"], hero_record["used"]
    carryover.pool_contents = {
        name: (count, tuple(faces)) for name, (count, faces) in hero_record.get("pools", {}).items()
    }
    carryover.effects = tuple(
        (
            snapshot.decode_value(fight, {"key": effect["key"]}),
            *(effect[term] for term in EFFECT_TERM_KEYS),
            effect.get("ends_with", ""),
        )
        for effect in hero_record["effects"]
    )
    carryover.apply_state(fight, hero, () if rest is None else (rest.apply_with_refill,))
