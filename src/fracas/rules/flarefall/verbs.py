"""Flare Fall's table verbs and their handlers."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from fracas.commands.ability_parameters import (
    ADVANTAGE,
    WeaponParameter,
    create_attack_parameters,
    list_attack_abilities,
)
from fracas.commands.ability_use import (
    apply_temporary_advantage,
    build_attack_ability_use,
    execute_ability_use,
    execute_built_in_action,
    validate_targets,
)
from fracas.commands.arguments import (
    split_arguments,
    split_targets_and_amount,
)
from fracas.commands.command import Command, Verb
from fracas.commands.common_verbs import (
    AMOUNT_PARAMETERS,
    CHECK_PARAMETERS,
    DC,
    DEED,
    STAT,
    reject_unprompted_answer,
    resolve_freeform_action,
)
from fracas.commands.grid_verbs import GRID_VERBS
from fracas.commands.manual_results import MANUAL_RESULT
from fracas.commands.map_interactions import create_dropped_weapon_parameter, pick_up_thrown_weapon
from fracas.commands.parameters import (
    ChoiceParameter,
    FlagParameter,
    KeywordChoiceParameter,
    ParameterOption,
    StatParameter,
    define_parameter_class,
    require_type,
    roll_amount,
)
from fracas.commands.references import (
    SUBJECT,
    TARGET,
    AbilityParameter,
    CombatantParameter,
    list_heroes,
)
from fracas.engine import damage, effects, using
from fracas.engine.fighter import STATUS_DEAD, STATUS_GONE
from fracas.engine.reach import has_line_of_sight
from fracas.errors import AgainstTheRules, BadInput
from fracas.name_matching import extract_quoted_text
from fracas.rules.flarefall import actions, checks, costs, wounds
from fracas.rules.flarefall.actions import ACTIONS, UNPUBLISHED_ACTION_IDS
from fracas.rules.flarefall.combatant import FlareFallAbility, FlareFallCombatant
from fracas.rules.flarefall.game import FlareFall

FlareFallCommand = Command[FlareFall, FlareFallCombatant]

DC_BY_DIFFICULTY = {"easy": 8, "medium": 10, "hard": 12}
WARNING_AP_PENALTY = 5


def list_weapons(fighter: FlareFallCombatant) -> tuple[FlareFallAbility, ...]:
    return cast(tuple[FlareFallAbility, ...], fighter.list_weapons())


def run_attack_command(command: FlareFallCommand) -> None:
    with apply_temporary_advantage(command):
        actor = command.actor
        # A tied fighter has not started its turn yet, which restores `holding` from `loadout`.
        held_items = actor.loadout if actor in command.rules.tied_fighters else actor.holding
        usable_weapons = (
            weapon
            for weapon in list_weapons(actor)
            if not weapon.hands or weapon.name in held_items
        )
        execute_ability_use(command, build_attack_ability_use(command, next(usable_weapons, None)))


@define_parameter_class
class ItemListParameter(ChoiceParameter):
    """A list of choices, each of which is a separate item in hand."""

    control = "checkboxes"

    def list_options(self, command: Command) -> list[ParameterOption]:
        return [ParameterOption([name], name) for name in self.list_choices(command)]

    def list_samples(self, command: Command) -> list[ParameterOption]:
        return self.list_options(command)

    def parse_argument(self, command: Command, text: str) -> Any:
        is_one_item = extract_quoted_text(text) in self.list_choices(command)
        names = [text] if is_one_item else command.split_list_items(text)
        return [ChoiceParameter.parse_argument(self, command, name) for name in names]

    def validate_argument(self, command: Command, value: Any) -> Any:
        return tuple(
            ChoiceParameter.validate_argument(self, command, item)
            for item in require_type(value, list)
        )

    def format_argument(self, command: Command, value: Any) -> str:
        return ", ".join(ChoiceParameter.format_argument(self, command, item) for item in value)


def split_hold_arguments(command: FlareFallCommand, text: str) -> dict[str, Any]:
    return {"nothing": True} if text.casefold() == "nothing" else {"items": text}


def run_hold_command(command: FlareFallCommand) -> None:
    actor = command.actor
    names = tuple(map(str, command["items"]))
    action_text = "change its loadout"
    command.require_turn(action_text)
    if actor.surprised and actor.turn_count == 0:
        command.enforce_rule(
            "a surprised creature keeps its loadout through its first turn", action_text
        )
    elif not actor.can_change_loadout:
        command.enforce_rule(
            "a loadout is chosen before the turn's first action, and then stays", action_text
        )
    for name in set(names) & set(actor.thrown_weapons):
        command.enforce_rule(f"{name} was thrown, and must be picked up", action_text)
    if sum(actor.items.get(name, 1) for name in names) > actor.hands:
        command.enforce_rule(f"it has only {actor.hands} hands", action_text)
    costs.set_loadout(command.rules, actor, names)


def run_drop_command(command: FlareFallCommand) -> None:
    actor = command.actor
    name = command["item"]
    costs.remove_held_item(actor, name)
    actor.loadout, actor.can_change_loadout = actor.holding, False
    command.fight.log.tell(f"{actor.name} drops {name}", actor)


def run_pick_up_command(command: FlareFallCommand) -> None:
    """Retrieve a thrown weapon. Ruling: it can be held from the next turn."""
    actor = command.actor
    weapon = pick_up_thrown_weapon(command)
    actor.thrown_weapons = tuple(name for name in actor.thrown_weapons if name != weapon.name)


def run_reload_command(command: FlareFallCommand) -> None:
    actor = command.actor
    fired_weapons = [weapon for weapon in list_weapons(actor) if weapon.name in actor.fired_shots]
    if command["weapon"]:
        fired_weapons = [command["weapon"]]
    for weapon in fired_weapons[:1]:
        if weapon.hands and weapon.name not in actor.holding:
            command.enforce_rule(f"{weapon.name} is not in hand", "reload")
    execute_built_in_action(command, ACTIONS["reload"])
    actions.reload_weapon(command.rules, actor, fired_weapons[0].name if fired_weapons else "")


def run_aim_command(command: FlareFallCommand) -> None:
    target = command["target"]
    if not has_line_of_sight(command.fight, command.actor, target):
        command.enforce_rule("it cannot see the target", "aim")
    execute_built_in_action(command, ACTIONS["aim"], target)


def create_action_handler(action_id: str, log_phrase: str) -> Callable[[FlareFallCommand], None]:
    def run_action_command(command: FlareFallCommand) -> None:
        with resolve_freeform_action(command, log_phrase):
            execute_built_in_action(command, ACTIONS[action_id])

    return run_action_command


def run_difficulty_check_command(command: FlareFallCommand) -> None:
    dc = DC_BY_DIFFICULTY.get(command["difficulty"], command["dc"])
    with apply_temporary_advantage(command):
        command.rules.check(command.actor, command["stat"], dc)


def run_contest_command(command: FlareFallCommand) -> None:
    with apply_temporary_advantage(command):
        actor, opponent, stat = command.actor, command["target"], command["stat"]
        opponent_stat = command["opponent_stat"] or stat
        has_won = checks.roll_contest(command.rules, actor, stat, opponent, opponent_stat)
        winner = actor if has_won else opponent
        command.fight.log.tell(f"{winner.name} wins the contest", actor, opponent)


def run_announce_command(command: FlareFallCommand) -> None:
    actor, game = command.actor, command.rules
    ability = command["ability"]
    command.require_turn("announce")
    if actor.is_hero:
        command.enforce_rule("only the GM's creatures announce their actions", "announce")
    if game.announcer is not None and game.announcer is not actor and game.announcer.is_in_fight():
        command.enforce_rule("one enemy at a time may announce an action", "announce")
    game.announcer, game.announced_ability_name = actor, ability.name
    game.announcement_turn_count = actor.turn_count
    command.fight.log.tell(f"{actor.name} will use {ability.name} on its next turn", actor)


def run_warn_command(command: FlareFallCommand) -> None:
    hero = command["target"]
    if not hero.is_hero:
        raise BadInput(
            f"warnings are for players, and {hero.name} has no AP to lose", field="target"
        )
    player = hero.get_controller().casefold()
    previous_warning_count = sum(
        fighter.warning_count
        for fighter in command.rules.fighters
        if fighter.get_controller().casefold() == player
    )
    hero.warning_count += 1
    penalty_text = ""
    if previous_warning_count:
        costs.spend_ap(hero, WARNING_AP_PENALTY)
        turn_text = "this turn" if command.rules.current_fighter is hero else "the next turn"
        penalty_text = f" again, and loses {WARNING_AP_PENALTY} AP from {turn_text}"
    command.fight.log.tell(f"{hero.name} is warned for talking{penalty_text}", hero)


def run_lose_hp_command(command: FlareFallCommand) -> None:
    hp = roll_amount(command)
    for fighter in command["targets"]:
        damage.hurt(
            command.fight,
            source=None,
            target=fighter,
            amount=hp * wounds.get_damage_threshold(fighter),
        )


def split_fate_arguments(command: FlareFallCommand, text: str) -> dict[str, Any]:
    return split_arguments(command, re.sub(r"(?i)^(\S+) attack ", r"\1 ", text))


def run_fate_command(command: FlareFallCommand) -> None:
    hero, fight, fate = command.actor, command.fight, command["fate"]
    attack_fields = [name for name in command.arguments if name != "fate"]
    if not hero.is_hero or hero.status != STATUS_DEAD or hero.has_chosen_fate:
        raise AgainstTheRules("a fate is chosen once, by a hero whose wounds took it out of play")
    hero.has_chosen_fate = True
    if fate != "death" and attack_fields:
        raise command.create_input_error("only death allows a last attack", attack_fields[0])
    if fate == "absence":
        rest_count = fight.die(hero, "absence", sides=4)
        fight.log.tell(
            f"{hero.name} is away for {rest_count} complete rest{'s' * (rest_count > 1)}", hero
        )
        effects.set_status(fight, hero, STATUS_GONE)
    elif fate == "twist":
        fight.log.tell(f"The GM decides what becomes of {hero.name}", hero)
    else:
        if attack_fields:
            ability_use = build_attack_ability_use(command)
            validate_targets(command, ability_use)
            using.resolve_ability(fight, hero, ability_use.ability, ability_use.targets)
        fight.log.tell(f"{hero.name} dies after one last action", hero)


VERB_BY_ACTION_ID = {"use an object": "interact", "lucky shot": "lucky shot"}
DEED_PARAMETERS = (replace(DEED, is_prominent=False), *CHECK_PARAMETERS)
WEAPON_OR_UNARMED = WeaponParameter(
    "weapon",
    placeholder="WEAPON|unarmed",
    list_candidates=lambda command: (
        *list_attack_abilities(command),
        *command.actor.unarmed_attacks,
    ),
)
ATTACK_PARAMETERS = create_attack_parameters(
    WEAPON_OR_UNARMED, variant_usage="at legs|arms|head", is_usually_single=False
)
VERBS: tuple[Verb[FlareFallCommand], ...] = (
    Verb(
        "attack",
        "Attack; add 'thrown' or 'at long range' if it applies",
        run_attack_command,
        (*ATTACK_PARAMETERS, ADVANTAGE, MANUAL_RESULT),
    ),
    Verb(
        "hold",
        "Choose the loadout, before the turn's first action",
        run_hold_command,
        (
            ItemListParameter(
                "items",
                placeholder="ITEM, ...",
                noun="item",
                choices=lambda command: (*command.actor.items, *command.actor.holding),
                allows_custom=True,
            ),
            FlagParameter("nothing", keyword="nothing", replaces="items"),
        ),
        split_text=split_hold_arguments,
        title="Change what is in hand",
    ),
    Verb(
        "drop",
        "Let go of something; the hand stays empty this turn",
        run_drop_command,
        (
            ChoiceParameter(
                "item",
                noun="item in hand",
                choices=lambda command: command.actor.holding,
                convert=lambda text: extract_quoted_text(text) or text,
            ),
        ),
    ),
    Verb(
        "pick up",
        "Take back a thrown weapon, to hold from the next turn",
        run_pick_up_command,
        (
            create_dropped_weapon_parameter(
                lambda actor, weapon: weapon.name in actor.thrown_weapons
            ),
        ),
        title="Pick up",
    ),
    Verb(
        "reload",
        "Reload a weapon that is in hand (5 AP)",
        run_reload_command,
        (
            AbilityParameter(
                "weapon",
                noun="weapon",
                list_candidates=lambda command: command.actor.list_weapons(),
                is_optional=True,
            ),
        ),
    ),
    Verb(
        "aim",
        "Gain advantage on one target while keeping focus (5 AP)",
        run_aim_command,
        (TARGET,),
        filler_pattern="^at ",
    ),
    Verb("hack", "Hack (5 AP)", create_action_handler("hack", "hacks"), DEED_PARAMETERS),
    Verb(
        "analyze", "Analyze (3 AP)", create_action_handler("analyze", "analyzes"), DEED_PARAMETERS
    ),
    Verb(
        "improvise",
        "Any other action (3 AP)",
        create_action_handler("improvise", "improvises"),
        DEED_PARAMETERS,
    ),
    *(
        Verb(
            VERB_BY_ACTION_ID.get(action_id, action_id),
            f"Pay to {action_id.replace('lucky', 'take a lucky')}; the table says what comes of it",
            create_action_handler(action_id, f"takes the action {action_id}"),
            DEED_PARAMETERS,
            action_id=action_id,
            title="Lucky shot" if action_id == "lucky shot" else "",
        )
        for action_id in UNPUBLISHED_ACTION_IDS
        if action_id != "sidestep"
    ),
    Verb("sidestep", "Offered when a hero who can is attacked", reject_unprompted_answer),
    Verb(
        "check",
        "Roll a check, for free",
        run_difficulty_check_command,
        (
            STAT,
            DC,
            KeywordChoiceParameter(
                "difficulty",
                label="Or a difficulty",
                choices=tuple(DC_BY_DIFFICULTY),
                replaces="dc",
            ),
            ADVANTAGE,
        ),
        allows_multiple_actors=True,
    ),
    Verb(
        "contest",
        "Roll a contest, for free",
        run_contest_command,
        (
            STAT,
            CombatantParameter("target", keyword="against", label="Against"),
            StatParameter("opponent_stat", keyword="using", label="Who uses", is_optional=True),
            ADVANTAGE,
        ),
    ),
    Verb(
        "announce",
        "Telegraph the next turn's attack, for advantage on it",
        run_announce_command,
        (
            AbilityParameter(
                "ability",
                placeholder="WEAPON",
                noun="attack",
                list_candidates=lambda command: (
                    *command.actor.list_weapons(),
                    *command.actor.list_abilities(),
                ),
            ),
        ),
    ),
    Verb(
        "fate",
        "Say how a hero leaves play; death allows a last attack",
        run_fate_command,
        (
            ChoiceParameter("fate", choices=("death", "absence", "twist")),
            replace(ATTACK_PARAMETERS[0], is_prominent=False),
            *ATTACK_PARAMETERS[1:],
        ),
        is_allowed_after_fight=True,
        split_text=split_fate_arguments,
    ),
    *GRID_VERBS,
    Verb(
        "warn",
        "Warn for talking; all but the first cost 5 AP",
        run_warn_command,
        (replace(SUBJECT, placeholder="HERO", list_candidates=list_heroes),),
        is_gm_only=True,
    ),
    Verb(
        "lose",
        "Take HP, where 'damage' counts to the threshold",
        run_lose_hp_command,
        AMOUNT_PARAMETERS,
        is_gm_only=True,
        filler_pattern=" hp$",
        split_text=split_targets_and_amount,
    ),
)
