"""The GM's verbs in Macchiato Monsters."""

import re
from dataclasses import replace
from typing import Any

from fracas.commands.ability_parameters import ADVANTAGE, create_attack_parameters
from fracas.commands.ability_use import execute_ability_use
from fracas.commands.arguments import (
    split_targets_and_amount,
)
from fracas.commands.command import Command, Verb
from fracas.commands.common_verbs import (
    AMOUNT_PARAMETERS,
    build_nested_ability_use,
    create_nested_verbs,
)
from fracas.commands.compound_parameters import NestedActionParameter
from fracas.commands.parameters import (
    ChoiceParameter,
    FlagParameter,
    TextParameter,
    define_parameter_class,
    roll_amount,
)
from fracas.commands.references import (
    SUBJECT,
    CombatantListParameter,
)
from fracas.dice.expression import RISK_DIE_SIZES
from fracas.engine import using, violations
from fracas.errors import AgainstTheRules, BadInput
from fracas.name_matching import extract_quoted_text, resolve_name
from fracas.rules.macchiato import actions, damage, morale, risk, threats, turns
from fracas.rules.macchiato.combatant import MacchiatoCombatant
from fracas.rules.macchiato.game import Macchiato
from fracas.rules.macchiato.verbs import MacchiatoCommand, apply_roll_modifiers, require_gang_attack


def split_declare_arguments(command: MacchiatoCommand, text: str) -> dict[str, Any]:
    """Accept: no text (the defaults); [NAME] [attacks] TARGET; use ABILITY; "STAKES"; nothing."""
    (_, subject_text), *clauses = command.split_clauses(text, "attacks", "uses", "casts")
    if subject_text and clauses and command.matches_fighter_name(subject_text):
        command.optional_actor = command.resolve_fighter(subject_text, prefers_active=True)
        verb = DECLARED_ACTION.find_verb(clauses[0][0].removesuffix("s"))
        text = re.split(rf"(?i)\b{clauses[0][0]}\b", text, maxsplit=1)[-1].strip()
    elif not text:
        return {}
    elif stakes := extract_quoted_text(text):
        return {"stakes": stakes}
    elif text.casefold() == "nothing":
        return {"nothing": True}
    elif verb := DECLARED_ACTION.find_verb(text):
        text = text.partition(" ")[2]
    require_monster(command)
    return {
        "action": DECLARED_ACTION.parse_nested_action(
            command, verb or DECLARED_ACTION.verbs[0], text
        )
    }


@define_parameter_class
class StakesParameter(TextParameter):
    def format_argument(self, command: Command, value: Any) -> str:
        return f'"{value}"'


def require_monster(command: MacchiatoCommand) -> None:
    if command.actor.is_hero:
        raise BadInput("only the GM's creatures declare; a hero just acts")


def run_declare_command(command: MacchiatoCommand) -> None:
    if command.rules.round_step == turns.HERO_STEP:
        command.enforce_rule("the GM declares at the top of the round, or in step 4", "declare")
    if not command.arguments:
        declare_default_attacks(command)
        return
    require_monster(command)
    monster = command.actor
    if command["stakes"]:
        monster.intent = command["stakes"]
        command.fight.log.tell(f"{monster.name}: {monster.intent}", monster)
    elif command["nothing"]:
        threats.clear_declarations(monster)
        monster.open_uses = ()
        monster.intent = "nothing yet"
        monster.remaining_declaration_count = turns.count_attacks_per_round(monster)
        command.fight.log.tell(f"{monster.name} does nothing yet", monster)
    else:
        nested_command = command["action"]
        with apply_roll_modifiers(nested_command):
            execute_ability_use(nested_command, build_nested_ability_use(nested_command))


def list_pending_fighters(game: Macchiato) -> list[MacchiatoCombatant]:
    return [game.fighters[fighter.id] for fighter in game.pending_fighters]


def declare_default_attacks(command: MacchiatoCommand) -> None:
    """Make each undeclared monster declare its first attack on the weakest enemy."""
    fight, game = command.fight, command.rules
    if game.round_step == turns.HERO_STEP:
        raise AgainstTheRules("nothing is proposed while the heroes act")
    for monster in list_pending_fighters(game):
        is_declaration_step = game.round_step == turns.DECLARATION_STEP
        has_declared = is_declaration_step and (monster.declared_abilities or monster.intent)
        for _ in range(0 if has_declared else monster.remaining_declaration_count):
            for weapon in monster.list_weapons()[:1]:
                target = violations.find_weakest_target(fight, monster, weapon)
                if (
                    target is not None
                    and violations.find_use_violation(fight, monster, weapon) is None
                ):
                    using.use_ability(fight, monster, weapon, target.alone)
    turns.end_round_step(game)


def run_morale_command(command: MacchiatoCommand) -> None:
    for monster in command["targets"]:
        if risk.MORALE_DIE not in monster.risk_dice:
            raise BadInput(f"{monster.name}'s sheet has no morale die, so it is fearless")
        if monster.is_doubling_down or monster.is_retreating or not monster.is_in_fight():
            raise BadInput(f"{monster.name} has already made up its mind")
        morale.roll_morale(command.rules, monster)


def run_formation_command(command: MacchiatoCommand) -> None:
    monsters = command["targets"]
    for monster in monsters:
        monster.formation = (
            f"of {min(member.id for member in monsters)} in turn {command.fight.turn}"
        )
        monster.formation = monster.formation if len(monsters) > 1 else ""
    action_text = "close ranks" if len(monsters) > 1 else "stands alone"
    command.fight.log.tell(
        f"{', '.join(monster.name for monster in monsters)} {action_text}", *monsters
    )


def run_hit_command(command: MacchiatoCommand) -> None:
    amount = roll_amount(command)
    for fighter in command["targets"]:
        damage.apply_damage(
            command.rules,
            source=None,
            weapon=actions.HAZARD,
            target=fighter,
            amount=amount,
            is_critical=False,
        )


def split_step_arguments(command: MacchiatoCommand, text: str) -> dict[str, Any]:
    match = re.fullmatch(r"(?i)(up|down) (.+?) (?:of|for|on) (.+)", text)
    if match is None:
        raise command.create_usage_error()
    names = {name: name for name in command.resolve_fighter(match[3]).risk_dice}
    name = resolve_name(match[2].replace("armour", "armor"), names, "risk die")
    return {"direction": match[1], "die": name, "target": match[3]}


def list_risk_die_names(command: MacchiatoCommand) -> list[str]:
    return [name for fighter in command.list_present_fighters() for name in fighter.risk_dice]


def run_step_command(command: MacchiatoCommand) -> None:
    owner, name, direction = command["target"], command["die"], command["direction"]
    if name not in owner.risk_dice:
        raise BadInput(f"{owner.name} has no risk die '{name}'", field="die")
    die_sizes = (0, *reversed(RISK_DIE_SIZES))
    offset = 1 if direction == "up" else -1
    index = die_sizes.index(risk.get_die_size(owner, name)) + offset
    if not 0 <= index < len(die_sizes):
        raise BadInput(f"{owner.name}'s {name} can go no further {direction}", field="direction")
    risk.set_die_size(owner, name, die_sizes[index])
    size_text = f"Δ{die_sizes[index]}" if index else "gone"
    command.fight.log.tell(f"{owner.name}'s {name} is {size_text}", owner)


def run_next_round_step_command(command: MacchiatoCommand) -> None:
    game = command.rules
    if game.round_step != turns.HERO_STEP:
        turns.end_round_step(game)
        return
    for hero in list_pending_fighters(game):
        if hero.is_in_fight() and not command.fight.over:
            require_gang_attack(replace(command, optional_actor=hero))
            game.claim_turn(hero)
            game.end_turn(hero)


DECLARED_ACTION = NestedActionParameter(
    "action",
    placeholder="TARGET",
    verbs=create_nested_verbs(create_attack_parameters(), ADVANTAGE),
    is_optional=True,
)
GM_VERBS: tuple[Verb[MacchiatoCommand], ...] = (
    Verb(
        "declare",
        "Say what a monster will do; alone, accept the proposals for the rest and move on",
        run_declare_command,
        (
            DECLARED_ACTION,
            FlagParameter("nothing", keyword="nothing", label="Or nothing", replaces="action"),
            StakesParameter(
                "stakes",
                placeholder='"STAKES"',
                label="Or other stakes",
                replaces="action",
                samples=("the bridge falls",),
            ),
        ),
        is_gm_only=True,
        changes_turn=True,
        has_free_text=True,
        split_text=split_declare_arguments,
    ),
    Verb(
        "next",
        "End every turn that is left in this step",
        run_next_round_step_command,
        is_gm_only=True,
        changes_turn=True,
    ),
    Verb(
        "morale",
        "Roll a monster's morale",
        run_morale_command,
        (CombatantListParameter("targets"),),
        is_gm_only=True,
    ),
    Verb(
        "formation",
        "Add their HD together; one alone leaves",
        run_formation_command,
        (CombatantListParameter("targets"),),
        is_gm_only=True,
    ),
    Verb(
        "hit",
        "Deal damage that meets shield and armour",
        run_hit_command,
        AMOUNT_PARAMETERS,
        is_gm_only=True,
        split_text=split_targets_and_amount,
    ),
    Verb(
        "step",
        "Change a risk die, as by repair or rest",
        run_step_command,
        (
            ChoiceParameter("direction", choices=("up", "down")),
            ChoiceParameter("die", noun="risk die", choices=list_risk_die_names),
            replace(SUBJECT, keyword="of"),
        ),
        is_gm_only=True,
        split_text=split_step_arguments,
    ),
)
