"""`Encounter`: validated sheets from which any number of fights can be created."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

from fracas.commands.ability_use import ADVANTAGE_EFFECTS
from fracas.contract.game import Game
from fracas.encounters.connectivity import list_unreachable_side_warnings
from fracas.encounters.estimate_cache import CachingForecaster
from fracas.encounters.fight_registry import FightRegistry
from fracas.encounters.fighter_labels import expand_name_shorthand, generate_fighter_labels
from fracas.encounters.filter_validation import iter_grant_errors, iter_modifier_errors
from fracas.encounters.house_rules import HouseRules, translate_house_rule_errors
from fracas.encounters.library_expansion import expand_sheet_list, replace_fields
from fracas.encounters.party import has_only_party_fields
from fracas.encounters.placement import FighterPlacer
from fracas.encounters.preference_validation import iter_tactics_name_errors
from fracas.encounters.sheet_cache import is_cacheable_roster, load_built_sheet
from fracas.encounters.source_locations import (
    MAX_ERROR_COUNT,
    ErrorDetails,
    SourceLocation,
    ValidationErrors,
    get_location,
)
from fracas.encounters.validation import build_vocabulary, validate_sheet
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.introspection import copy_sheet_attributes, resolve_attribute_name
from fracas.engine.ruleset import Ruleset
from fracas.errors import BadInput, format_suggestion
from fracas.grid.layout import MapLayout
from fracas.grid.lighting import MapLighting
from fracas.pictures.fight_pictures import FightPictures
from fracas.pictures.tiles import Rectangle
from fracas.rules import find_game, list_game_ids
from fracas.sheets import fields
from fracas.sheets.combatant import CombatantSheet, TacticsName, TargetingName
from fracas.sheets.fields import FreeText, KeywordList, Many, Name, Sheet
from fracas.sheets.map import MapSheet, Square
from fracas.sheets.registry import DefinitionRegistry
from fracas.sheets.standing_order_names import list_granted_ability_names, list_standing_order_names
from fracas.sheets.table_settings import ALL_REACTIONS, TableSheet
from fracas.tactics.bots import BotController
from fracas.tactics.presets import get_tactics_id

ROSTER_FIELDS = ("heroes", "monsters")


class EncounterSheet(Sheet):
    rules: Name
    title: FreeText = ""
    note: FreeText = ""
    options: Any = None
    tactics: TacticsName = "sensible"
    targeting: TargetingName = "natural"
    table: TableSheet = TableSheet.model_construct()
    map: Any = None
    # The loader has merged the party into `heroes` before this is validated.
    party: FreeText = ""
    bestiary: Many[FreeText] = ()
    damage_types: KeywordList[Name] = ()
    heroes: Any = None
    monsters: Any = None


@dataclass(frozen=True)
class RosterEntry:
    """One sheet, and the labels of the fighters that are created from it."""

    sheet: CombatantSheet
    template: Fighter
    labels: list[str]
    location: SourceLocation | None
    # The data that `sheet` was validated from.
    expanded_data: Any
    # The starting square of each fighter, if there is a map.
    squares: list[Square] = field(default_factory=list)


class Encounter:
    """A validated encounter. `data` is plain data, for variants and worker processes.

    `expanded_data` is `data` with `features` and `spells` expanded. A save stores it, and so does
    not depend on the version of the game's library.
    """

    def __init__(
        self,
        data: Mapping[str, Any],
        errors: ValidationErrors | None = None,
        house_rules: HouseRules | None = None,
        pictures: FightPictures | None = None,
        allows_one_side: bool = False,
    ) -> None:
        errors = errors or ValidationErrors()
        # Empty for a saved fight, whose file has them.
        self.pictures = pictures or FightPictures()
        # The files that the `add` command searches before the game's bestiary.
        self.bestiary_files: list[Path] = []
        self.data = data
        self.loader_warnings = list(errors.warnings)
        self.game = game = resolve_game(data, errors)
        self.expanded_data = data = expand_rosters(game, data, errors)
        # The rosters that were expanded, as written. A saved fight restores these.
        self.source_rosters: Mapping[str, Any] = {
            key: self.data[key] for key in ROSTER_FIELDS if self.data.get(key) is not data.get(key)
        }
        self.house_rules = house_rules
        # True for a saved fight that has house rules and was opened without their file.
        self.omits_house_rules = False
        self.ruleset = house_rules.load_ruleset(game) if house_rules else game.ruleset
        self.registry = DefinitionRegistry(
            game.conditions, [*game.built_in_entries, *ADVANTAGE_EFFECTS.values()]
        )
        self.sides: list[str] = []
        self.entries: list[RosterEntry] = []
        encounter_sheet = validate_sheet(
            EncounterSheet, data, vocabulary=None, errors=errors, default_location=None
        )
        raw_sheets = [
            (key, index, sheet)
            for key in ROSTER_FIELDS
            for index, sheet in enumerate(fields.ensure_list(data.get(key) or []))
        ]
        sheets = [sheet for _, _, sheet in raw_sheets]
        labels = generate_fighter_labels(sheets)
        self.vocabulary = build_vocabulary(
            game, data, [name for sheet_labels in labels for name in sheet_labels]
        )
        # House rules may modify the definitions, which the caches share among encounters.
        self.uses_shared_caches = not house_rules and is_cacheable_roster(sheets, self.vocabulary)
        options_location = get_location(data, ["options"])
        options = validate_sheet(
            game.options, data.get("options") or {}, None, errors, options_location
        )
        for (key, index, sheet), sheet_labels in zip(raw_sheets, labels, strict=True):
            self.add_roster_entry(key, index, sheet, sheet_labels, errors)
            if len(errors.entries) > MAX_ERROR_COUNT:
                errors.raise_collected_errors()
        self.layout: MapLayout | None = None
        self.map_grid_area: Rectangle | None = None
        self.lighting: MapLighting | None = None
        self.options = options or game.options.model_construct()
        self.tactics = (encounter_sheet or EncounterSheet.model_construct()).tactics
        self.targeting = (encounter_sheet or EncounterSheet.model_construct()).targeting
        self.build_map_and_place_fighters(errors)
        if encounter_sheet is not None:
            self.validate_standing_orders(encounter_sheet.table, errors)
        for entry in self.entries:
            messages = (
                *iter_tactics_name_errors(entry.template, game, self.vocabulary),
                *iter_modifier_errors(entry.template, entry.sheet),
                *iter_grant_errors(entry.template, game, self.vocabulary),
            )
            for message in dict.fromkeys(messages):
                errors.add_error(entry.location, f"{entry.sheet.name}: {message}")
        errors.raise_collected_errors()
        assert encounter_sheet is not None
        self.title = " ".join(encounter_sheet.title.split())
        self.table = encounter_sheet.table
        if len(self.sides) < (1 if allows_one_side else 2):
            reason = "a fight needs two sides; list some 'heroes' and some 'monsters'"
            may_be_party = errors.file is not None and self.entries and has_only_party_fields(data)
            hint = ". As a party it is valid, for an encounter's 'party'" if may_be_party else ""
            errors.add_error(None, reason + hint, ErrorDetails(reason=reason, is_missing_side=True))
        for label, message in game.find_encounter_errors(self.create_fight().rules):
            location = next(entry.location for entry in self.entries if label in entry.labels)
            errors.add_error(location, message)
        errors.raise_collected_errors()

    def add_roster_entry(
        self, key: str, index: int, data: Any, labels: list[str], errors: ValidationErrors
    ) -> None:
        is_hero = key == "heroes"
        location = get_location(self.data, [key, index])
        sheet_key = f"{key} {index + 1}"
        built = self.build_sheet(expand_name_shorthand(data), sheet_key, is_hero, errors, location)
        if built is None:
            return
        sheet, template = built
        side = sheet.side or key
        known_sides = (*ROSTER_FIELDS, *self.sides)
        side = next((name for name in known_sides if name.casefold() == side.casefold()), side)
        if side not in self.sides:
            self.sides.append(side)
        template.starting_side = self.sides.index(side)
        self.entries.append(RosterEntry(sheet, template, labels, location, data))

    def build_sheet(
        self,
        data: Any,
        key: str,
        is_hero: bool,
        errors: ValidationErrors,
        location: SourceLocation | None,
    ) -> tuple[CombatantSheet, Fighter] | None:
        """Return the sheet and its registered template, or add to `errors` and return None."""
        if self.uses_shared_caches:
            if cached := load_built_sheet(self.game, data, self.vocabulary, key, is_hero):
                return cached.sheet, cached.register_template_copy(self.registry)
            self.uses_shared_caches = False
        model = self.game.hero_sheet if is_hero else self.game.monster_sheet
        sheet = validate_sheet(model, data, self.vocabulary, errors, location)
        if sheet is None:
            return None
        try:
            return sheet, sheet.build_fighter(self.registry, key, is_hero)
        except ValueError as error:
            errors.add_error(location, f"{sheet.name}: {error}")
            return None

    def validate_standing_orders(self, table: TableSheet, errors: ValidationErrors) -> None:
        all_templates = [entry.template for entry in self.entries]
        order_groups = [(table.reactions, all_templates, get_location(self.data, ["table"]))]
        order_groups += [
            (entry.sheet.reactions, [entry.template], entry.location) for entry in self.entries
        ]
        for reactions, templates, location in order_groups:
            if not reactions:
                continue
            known_reactions = [ALL_REACTIONS, *self.game.reaction_topics]
            known_reactions += list_standing_order_names(templates)
            known_reactions += list_granted_ability_names(all_templates)
            for name in (name for name in reactions if name not in known_reactions):
                hint = format_suggestion(name, known_reactions)
                errors.add_field_error(location, "reactions", f"unknown reaction '{name}'{hint}")

    def build_map_and_place_fighters(self, errors: ValidationErrors) -> None:
        raw_map = self.data.get("map")
        if raw_map is None:
            for entry in self.entries:
                if entry.sheet.at or entry.sheet.height:
                    field_name = "at" if entry.sheet.at else "height"
                    errors.add_error(
                        entry.location, f"{entry.sheet.name}: '{field_name}' requires a 'map'"
                    )
            return
        map_data = raw_map if isinstance(raw_map, Mapping) else {"squares": raw_map}
        sheet = validate_sheet(MapSheet, map_data, None, errors, get_location(self.data, ["map"]))
        if sheet is None:
            return
        self.layout = sheet.build_layout()
        self.map_grid_area = sheet.get_grid_area()
        placer = FighterPlacer(self.layout)
        square_size = self.create_empty_fight().movement_rules.square_size
        self.lighting = sheet.build_lighting(self.layout, square_size)
        # A hero who joins a party has no square in the encounters that already use the party.
        hero_entries = [entry for entry in self.entries if entry.template.is_hero]
        anchor_entry = next((entry for entry in hero_entries if entry.sheet.at), None)
        unplaced_entries = []
        for entry in self.entries:
            entry.template.starting_height = -(-entry.sheet.height // square_size)
            if anchor_entry and entry.template.is_hero and not entry.sheet.at:
                unplaced_entries.append(entry)
                continue
            with self.collect_placement_errors(entry, errors):
                entry.squares.extend(
                    placer.place_fighters_at_squares(entry.template, entry.labels, entry.sheet.at)
                )
        for entry in self.entries:
            if 0 < len(entry.squares) < len(entry.labels):
                with self.collect_placement_errors(entry, errors):
                    remaining_squares = placer.place_fighters_near_origin(
                        entry.template, entry.labels[1:], entry.squares[0]
                    )
                    entry.squares.extend(remaining_squares)
        for entry in unplaced_entries:
            if anchor_entry and anchor_entry.squares:
                with self.collect_placement_errors(entry, errors):
                    entry.squares.extend(
                        placer.place_fighters_near_origin(
                            entry.template, entry.labels, anchor_entry.squares[0]
                        )
                    )

    @contextmanager
    def collect_placement_errors(
        self, entry: RosterEntry, errors: ValidationErrors
    ) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            errors.add_field_error(entry.location, "at", str(error))

    @cached_property
    def rules_key(self) -> object:
        """Equal for encounters in which equal sheets have the same meaning."""
        return self.ruleset, repr(self.options), self.layout is None

    def create_empty_fight(self) -> Fight:
        with translate_house_rule_errors(self.house_rules):
            rules = self.ruleset()
        assign_options(rules, self.options)
        fight = Fight(rules, self.sides)
        fight.registry = FightRegistry(self)
        fight.default_tactics = get_tactics_id(self.tactics)
        if self.layout is not None:
            fight.set_layout(self.layout, self.lighting)
        return fight

    def create_fight(self) -> Fight:
        """Return a fight that contains every fighter and has not begun."""
        fight = self.create_empty_fight()
        for entry in self.entries:
            for label, square in zip_longest(entry.labels, entry.squares):
                fighter = copy_sheet_attributes(entry.template)
                fighter.name = label
                if square is not None:
                    fighter.starting_x, fighter.starting_y = square
                fight.add_fighter(fighter)
        return fight

    def create_bot_controller(self, fight: Fight) -> BotController:
        forecaster = CachingForecaster(self, fight)
        return BotController(fight, self.game.advice(fight), forecaster, self.targeting)

    def get_changed_options(self) -> dict[str, Any]:
        defaults = type(self.options).model_fields
        return {name: value for name, value in self.options if value != defaults[name].default}

    def list_warnings(self) -> list[str]:
        fight = self.create_fight()
        return [
            *self.loader_warnings,
            *list_unreachable_side_warnings(fight),
            *self.game.list_encounter_warnings(fight.rules),
        ]

    def list_simulation_errors(self) -> list[str]:
        """Return a message for each sheet that lacks fields which only a simulation requires."""
        return [
            f"{f'line {entry.location.line}: ' if entry.location else ''}"
            f"{entry.sheet.name} needs {', '.join(map(repr, missing_fields))}"
            for entry in self.entries
            if (missing_fields := entry.sheet.list_missing_fields(entry.template))
        ]


def assign_options(rules: Ruleset[Any, Any], options: Sheet) -> None:
    for name, value in options:
        setattr(rules, resolve_attribute_name(type(rules), name), value)


def resolve_game(data: Mapping[str, Any], errors: ValidationErrors) -> Game:
    """Return the game that `data` names, or raise at once: all other validation depends on it."""
    try:
        if not isinstance(data.get("rules"), str):
            raise BadInput(f"'rules' must name the game{format_suggestion('', list_game_ids())}")
        return find_game(data["rules"])
    except BadInput as error:
        validate_sheet(EncounterSheet, {**data, "rules": "?"}, None, errors, get_location(data, []))
        errors.add_error(get_location(data, ["rules"]), str(error))
        errors.raise_collected_errors()
        raise


def expand_rosters(
    game: Game, data: Mapping[str, Any], errors: ValidationErrors
) -> Mapping[str, Any]:
    # Refuses too many combatants before the time to expand them is spent.
    generate_fighter_labels(
        [sheet for key in ROSTER_FIELDS for sheet in fields.ensure_list(data.get(key) or [])]
    )
    rosters = {
        key: expand_sheet_list(game, data[key], key == "heroes", errors)
        for key in ROSTER_FIELDS
        if key in data
    }
    return replace_fields(data, rosters, None)
