"""Verbs that manage the table: turn order, notes, dice modes, standing orders and bots."""

import re
from collections.abc import Callable
from typing import Any

from fracas.commands.command import Command, Verb
from fracas.commands.common_verbs import (
    WORDS,
)
from fracas.commands.parameters import (
    ChoiceParameter,
    TextParameter,
    define_parameter_class,
)
from fracas.commands.references import (
    CombatantListParameter,
    CombatantParameter,
    list_present_combatants,
)
from fracas.engine.fight import NO_INDEX
from fracas.engine.fighter import Fighter
from fracas.errors import AgainstTheRules, BadInput
from fracas.live.commands.live_command import LiveCommand
from fracas.live.fighter_status import can_bot_play_fighter
from fracas.live.live_fight import BOT_FOR_ONE_TURN, BOT_PERMANENTLY
from fracas.name_matching import find_matching_names
from fracas.sheets import table_settings
from fracas.sheets.standing_order_names import list_standing_order_names

MAX_JUMP_ROUND_COUNT = 2
ALL_FIGHTERS = "all"
SUGGESTED_ORDERS = (
    "ask",
    "always",
    "never",
    "afterwards",
    *(f"above {threshold}" for threshold in (3, 5, 10, 20)),
)


def create_note_handler(is_secret: bool) -> Callable[[LiveCommand], None]:
    def run_note_command(command: LiveCommand) -> None:
        text = f"{'Secret note' if is_secret else 'Note'}: {command['text']}"
        command.fight.log.log_standalone_event(text, is_secret)

    return run_note_command


def run_finish_command(command: LiveCommand) -> None:
    fight = command.fight
    side_name = command["side"]
    if fight.over and not side_name:
        raise BadInput("the fight is already over")
    winner = fight.sides.index(side_name) if side_name else NO_INDEX
    fight.over, fight.is_ended_by_gm, fight.winner = True, True, winner
    fight.log.tell("The GM ends the fight")


def run_resume_command(command: LiveCommand) -> None:
    fight = command.fight
    if not fight.over:
        raise BadInput("the fight is not over")
    fight.is_ended_by_gm = fight.is_stalemate = False
    fight.is_extended_by_gm = True
    fight.update_winner()
    if fight.over:
        raise AgainstTheRules(
            "nobody is left standing", syntax_hint="'heal' or 'add' someone first"
        )
    fight.log.tell("The fight goes on", heading=True)


def split_swap_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    names = [name for _, name in command.split_clauses(text, ",", "and", "with") if name]
    if len(names) != 2:
        raise command.create_usage_error()
    return {"target": names[0], "other": names[1]}


def run_swap_command(command: LiveCommand) -> None:
    pair = command["target"], command["other"]
    if pair[0] is pair[1]:
        raise command.create_input_error("a swap takes two different combatants", "other")
    command.fight.log.tell(f"{pair[0].name} and {pair[1].name} swap turns this round", *pair)
    is_out = not all(fighter.is_in_fight() for fighter in pair)
    if violation := "one of them is out of the fight" if is_out else command.rules.swap(*pair):
        raise AgainstTheRules(f"{pair[0].name} and {pair[1].name} cannot swap turns: {violation}")


def run_skip_command(command: LiveCommand) -> None:
    live_fight = command.live_fight
    for fighter in command["targets"] or command.rules.acting():
        if str(fighter.id) not in live_fight.settings.skipped_fighter_ids:
            live_fight.settings.skipped_fighter_ids.append(str(fighter.id))
        if fighter not in command.rules.acting():
            command.fight.log.tell(f"{fighter.name} will lose its next turn", fighter)


def run_jump_command(command: LiveCommand) -> None:
    """Skip turns until the named fighter's. Start-of-turn and end-of-turn effects still apply."""
    fight, rules = command.fight, command.rules
    fighter = command["target"]
    last_round = fight.round + MAX_JUMP_ROUND_COUNT
    fight.log.tell(f"The GM jumps to {fighter.name}", fighter)
    rules.claim_turn(fighter)
    while fighter not in rules.acting() and not fight.over:
        if fight.round > last_round or not fighter.is_in_fight():
            raise AgainstTheRules(f"{fighter.name} has no turn to come")
        skipped_fighter = rules.acting()[0]
        rules.claim_turn(skipped_fighter)
        if skipped_fighter in rules.acting():
            rules.end_turn(skipped_fighter)
        rules.advance_turn_if_done()
    rules.claim_turn(fighter)


def list_controlled_fighters(command: Command) -> list[Fighter]:
    return list(filter(command.is_controlled, list_present_combatants(command)))


def index_fighters_by_group(command: Command) -> dict[str, list[Fighter]]:
    """Map "all", each player and each side to its fighters that are still in the fight."""
    active_fighters = [fighter for fighter in command.visible_fighters if fighter.is_in_fight()]
    groups = {ALL_FIGHTERS: list(filter(command.is_controlled, active_fighters))}
    for fighter in active_fighters:
        for name in filter(None, (fighter.player, command.fight.sides[fighter.side])):
            groups.setdefault(name.casefold(), []).append(fighter)
    return groups


@define_parameter_class
class ControlledCombatantsParameter(CombatantListParameter):
    """Fighters that the participant controls. Text may also name a player, a side, or "all"."""

    is_optional: bool = True
    list_candidates: Callable[[Any], Any] = list_controlled_fighters

    def parse_argument(self, command: Command, text: str) -> Any:
        groups = index_fighters_by_group(command)
        fighters: list[Fighter] = []
        for _, part in command.split_clauses(text, ",", "and"):
            is_group = not command.is_full_fighter_name(part) and groups.get(part.casefold())
            fighters += groups[part.casefold()] if is_group else command.resolve_fighters(part)
        return [command.ids.get_combatant_id(fighter) for fighter in dict.fromkeys(fighters)]

    def validate_argument(self, command: Command, value: Any) -> Any:
        fighters = super().validate_argument(command, value)
        for fighter in fighters:
            if not command.is_controlled(fighter):
                raise AgainstTheRules(
                    f"only the GM or its own player can say that for {fighter.name}"
                )
        return fighters


def log_setting_change(command: LiveCommand, fighter: Fighter, text: str) -> None:
    command.fight.log.log_standalone_event(
        f"{fighter.name}{text}", fighter.is_hidden or not fighter.get_controller()
    )


def split_dice_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    names, _, mode = text.rpartition(" ")
    return {"targets": names, "mode": mode}


def run_dice_command(command: LiveCommand) -> None:
    dice_mode = command["mode"]
    for fighter in command["targets"] or command.actor.alone:
        command.live_fight.settings.dice_modes[str(fighter.id)] = dice_mode
        is_automatic = dice_mode == table_settings.DICE_ROLLED
        description = "rolled by Fracas" if is_automatic else f"typed in as {dice_mode}"
        log_setting_change(command, fighter, f"'s dice will be {description}")


def run_order_command(command: LiveCommand) -> None:
    standing_orders = command.live_fight.settings.standing_orders
    order, reaction = command["order"], command["reaction"] or table_settings.ALL_REACTIONS
    is_for_all = reaction == table_settings.ALL_REACTIONS
    for fighter in command["targets"] or command.actor.alone:
        retained_orders = {} if is_for_all else standing_orders.get(str(fighter.id), {})
        standing_orders[str(fighter.id)] = retained_orders | {reaction: order}
        reaction_text = "every reaction" if is_for_all else reaction
        log_setting_change(command, fighter, f"'s order for {reaction_text} is now: {order}")


def list_reaction_names(command: LiveCommand) -> list[str]:
    reactions = list(command.live_fight.encounter.game.reaction_topics)
    fighters = list(filter(command.is_controlled, command.visible_fighters))
    for fighter in fighters:
        granted_abilities = fighter.list_abilities()[len(fighter.abilities) :]
        reactions += [ability.name.casefold() for ability in granted_abilities if ability.when]
    return reactions + list_standing_order_names(fighters)


def split_order_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    match = re.fullmatch(r"(?i)(.*?) ?((?:above|over) \S+(?: damage)?|\S+)", text)
    if match is None:
        raise command.create_usage_error()
    reactions, groups = (
        dict.fromkeys(list_reaction_names(command)),
        index_fighters_by_group(command),
    )
    tokens = [] if command.matches_fighter_name(match[1]) else match[1].split()
    for split_index in range(len(tokens)):
        query = " ".join(tokens[split_index:]).casefold()
        matches = find_matching_names(query, reactions)
        # The name of a group takes precedence over an abbreviation of a reaction.
        if len(matches) == 1 and (query not in groups or query in reactions):
            return {
                "targets": " ".join(tokens[:split_index]),
                "reaction": matches[0],
                "order": match[2],
            }
    return {"targets": match[1], "order": match[2]}


def split_bot_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    match = re.fullmatch(r"(?i)(.*?) ?\b(for good|always|off|for a turn|once|)", text)
    names, mode = (match[1], match[2].casefold()) if match else (text, "")
    return {
        "targets": names,
        "mode": {"for good": "always", "always": "always", "off": "off"}.get(mode),
    }


def run_bot_command(command: LiveCommand) -> None:
    live_fight = command.live_fight
    named_fighters, mode = command["targets"] or command.rules.acting(), command["mode"]
    eligible_fighters = [
        fighter for fighter in named_fighters if can_bot_play_fighter(fighter) or mode == "off"
    ]
    for fighter in eligible_fighters or named_fighters:
        fighter_key = str(fighter.id)
        if mode == "off":
            live_fight.settings.bot_durations.pop(fighter_key, None)
            if live_fight.is_bot_controlled(fighter):
                live_fight.settings.waiting.manual_fighter_ids.append(fighter_key)
            log_setting_change(command, fighter, " is taken back from the bots")
        elif not can_bot_play_fighter(fighter):
            raise BadInput(f"{fighter.name}'s sheet lists no attacks, so a bot cannot play it")
        else:
            duration = BOT_PERMANENTLY if mode == "always" else BOT_FOR_ONE_TURN
            live_fight.settings.bot_durations[fighter_key] = duration
            # A turn that the bots play at once needs no announcement.
            if mode or fighter not in command.rules.acting():
                log_setting_change(command, fighter, f" is handed to the bots for {duration}")


def run_health_command(command: LiveCommand) -> None:
    live_fight = command.live_fight
    live_fight.settings.health_display = command["display"]
    live_fight.apply_health_display()
    command.fight.log.log_standalone_event(
        f"Players now see monsters' health as {live_fight.settings.health_display}", is_secret=False
    )


def run_coach_command(command: LiveCommand) -> None:
    is_public = command.live_fight.settings.is_coach_public = command["mode"] == "on"
    command.fight.log.log_standalone_event(
        f"Players may {'now' if is_public else 'no longer'} ask for suggestions", is_secret=False
    )


CONTROLLED_TARGETS = ControlledCombatantsParameter("targets")
FINISH_VERB = Verb(
    "finish",
    "End the fight, with that side as the winner",
    run_finish_command,
    (
        ChoiceParameter(
            "side", label="Winner", choices=lambda command: command.fight.sides, is_optional=True
        ),
    ),
    is_gm_only=True,
    changes_turn=True,
    is_allowed_after_fight=True,
    filler_pattern="^(the )?fight$| wins?$",
)
TABLE_VERBS: tuple[Verb[LiveCommand], ...] = (
    Verb(
        "dice",
        "Have Fracas roll, or type in your own dice",
        run_dice_command,
        (
            CONTROLLED_TARGETS,
            ChoiceParameter(
                "mode",
                label="Dice are",
                choices=("rolled", "faces", "totals"),
                convert=table_settings.parse_dice_mode,
            ),
        ),
        is_out_of_band=True,
        split_text=split_dice_arguments,
    ),
    Verb(
        "order",
        "A standing order for reactions; or 'above N' damage",
        run_order_command,
        (
            CONTROLLED_TARGETS,
            ChoiceParameter("reaction", choices=list_reaction_names, is_optional=True),
            TextParameter(
                "order",
                placeholder="always|never|ask|afterwards",
                label="Take it",
                hint="pick, or such as above 7 damage",
                convert=table_settings.parse_standing_order,
                list_suggestions=lambda command: SUGGESTED_ORDERS,
            ),
        ),
        is_out_of_band=True,
        split_text=split_order_arguments,
    ),
    Verb(
        "bot",
        "Hand over to the bots: for a turn, or always",
        run_bot_command,
        (
            CONTROLLED_TARGETS,
            ChoiceParameter(
                "mode", label="Always or off", choices=("always", "off"), is_optional=True
            ),
        ),
        is_gm_only=True,
        split_text=split_bot_arguments,
    ),
    Verb(
        "swap",
        "Trade two turns this round",
        run_swap_command,
        (CombatantParameter("target"), CombatantParameter("other", keyword="and", label="And")),
        is_gm_only=True,
        changes_turn=True,
        split_text=split_swap_arguments,
    ),
    Verb(
        "skip",
        "Take away this turn, or someone's next",
        run_skip_command,
        (CombatantListParameter("targets", is_optional=True),),
        is_gm_only=True,
        changes_turn=True,
    ),
    Verb(
        "jump",
        "End every turn until that one's comes",
        run_jump_command,
        (CombatantParameter("target"),),
        is_gm_only=True,
        changes_turn=True,
        filler_pattern="^to ",
    ),
    Verb(
        "note",
        "Write in the log, for all to read",
        create_note_handler(is_secret=False),
        (WORDS,),
        is_out_of_band=True,
        has_free_text=True,
    ),
    Verb(
        "secret",
        "Write in the log, for the GM alone",
        create_note_handler(is_secret=True),
        (WORDS,),
        is_gm_only=True,
        is_out_of_band=True,
        has_free_text=True,
    ),
    Verb(
        "health",
        "Choose how players see monsters' HP",
        run_health_command,
        (
            ChoiceParameter(
                "display", label="Show as", noun="health display", choices=("words", "numbers")
            ),
        ),
        is_gm_only=True,
    ),
    Verb(
        "coach",
        "Let players ask for suggestions and turning points",
        run_coach_command,
        (ChoiceParameter("mode", label="For players", choices=("on", "off")),),
        is_gm_only=True,
    ),
    FINISH_VERB,
    Verb(
        "resume",
        "Go on with a fight that is over",
        run_resume_command,
        is_gm_only=True,
        filler_pattern="^(the )?fight$",
    ),
)
