"""Nimble's built-in actions and reactions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.adjustments import find_forbidding_effect
from fracas.engine.effect import BLIND, UNTARGETABLE
from fracas.engine.effects import apply_effect, remove_effect
from fracas.engine.fighter import Fighter
from fracas.engine.limits import find_limit_violation
from fracas.engine.questions import NO, Question
from fracas.engine.reach import compute_cover, has_line_of_sight
from fracas.engine.turns import find_escapable_effect, remove_effects_ended_by_save
from fracas.engine.using import resolve_opportunity_attack, use_ability
from fracas.engine.violations import find_target_violation, find_use_violation
from fracas.grid.sight import COVER_NONE
from fracas.rules.nimble.checks import STATS_BY_SKILL
from fracas.rules.nimble.combatant import NimbleAbility, NimbleCombatant
from fracas.rules.nimble.conditions import (
    ANTICIPATING,
    COVER_FLAG,
    GRAPPLED,
    HELPED,
    HIDING,
    OPENING,
    RIDING,
)

if TYPE_CHECKING:
    from fracas.rules.nimble.game import Nimble

ASSESS_DC: Final = 12
ANTICIPATE: Final = "anticipate"
ASK_GM: Final = "ask the GM"
HIDE_DC: Final = 15
DEFAULT_ESCAPE_DC: Final = 10


def create_action(action_id: str, is_harmful: bool = False) -> NimbleAbility:
    ability = NimbleAbility()
    ability.configure_as_action(action_id, cost=1)
    ability.is_harmful = is_harmful
    ability.is_simple_task = action_id == "interact"
    return ability


def create_reaction(action_id: str, cost: i64 = 1) -> NimbleAbility:
    ability = create_action(action_id)
    ability.key += f"/{cost}"
    ability.cost = cost
    ability.is_reaction = True
    ability.is_limited = True
    ability.per_round = 1
    return ability


DEFEND: Final = create_reaction("defend")
UNPROFICIENT_DEFEND: Final = create_reaction("defend", cost=2)
FREE_DEFEND: Final = create_reaction("defend", cost=0)
INTERPOSE: Final = create_reaction("interpose")
FREE_INTERPOSE: Final = create_reaction("interpose", cost=0)
HELP: Final = create_reaction("help")
OPPORTUNITY_ATTACK: Final = create_reaction("make an opportunity attack")
GRAPPLE: Final = create_action("grapple", is_harmful=True)
ASSESS: Final = create_action("assess")
HIDE: Final = create_action("hide")
ESCAPE: Final = create_action("escape")
IMPROVISE: Final = create_action("improvise")
INTERACT: Final = create_action("interact")
ACTIONS: Final = (
    *(
        DEFEND,
        UNPROFICIENT_DEFEND,
        FREE_DEFEND,
        INTERPOSE,
        FREE_INTERPOSE,
        HELP,
        OPPORTUNITY_ATTACK,
    ),
    *(GRAPPLE, ASSESS, HIDE, ESCAPE, IMPROVISE, INTERACT),
)


def perform_action(
    game: Nimble, user: NimbleCombatant, action: NimbleAbility, targets: tuple[Fighter, ...]
) -> None:
    """Apply a paid `action`. An action without a branch here is resolved by its caller."""
    fight = game.fight
    if action is HELP:
        apply_effect(fight, targets[0], HELPED, user)
    elif action is GRAPPLE:
        resolve_grapple(game, user, game.fighters[targets[0].id])
    elif action is HIDE:
        if is_out_of_sight(game, user) or game.check(user, "stealth", HIDE_DC):
            apply_effect(fight, user, HIDING, source=None)
    elif action is ESCAPE:
        resolve_escape(game, user)
    elif action is ASSESS and targets:
        # A granted use has its user as the target. The command passes none, and has arguments.
        prompt_for_assess(game, user)


def list_observing_enemies(game: Nimble, fighter: NimbleCombatant) -> list[Fighter]:
    """Return the unhidden enemies that can act and have line of sight to `fighter`."""
    fight = game.fight
    return [
        enemy
        for enemy in fight.fighters
        if enemy.side != fighter.side
        and enemy.can_act()
        and not (enemy.flags & BLIND or enemy.is_hidden)
        and has_line_of_sight(fight, enemy, fighter)
    ]


def is_out_of_sight(game: Nimble, fighter: NimbleCombatant) -> bool:
    is_behind_walls = game.fight.uses_grid and not list_observing_enemies(game, fighter)
    return fighter.flags & UNTARGETABLE != 0 or is_behind_walls


def has_cover(game: Nimble, fighter: NimbleCombatant) -> bool:
    fight = game.fight
    if fighter.flags & COVER_FLAG or not fight.uses_grid:
        return fighter.flags & COVER_FLAG != 0
    return all(
        compute_cover(fight, observer, fighter) != COVER_NONE
        for observer in list_observing_enemies(game, fighter)
    )


def resolve_grapple(game: Nimble, user: NimbleCombatant, target: NimbleCombatant) -> None:
    dc = 10 + max(user.modifiers["str"], user.modifiers["dex"])
    if game.fight.watched:
        game.fight.log.tell(f"{user.name} grabs at {target.name}", user, target)
    if game.saving_throw(target, target.get_best_physical_stat(), dc, user, GRAPPLE):
        return
    if target.size > user.size:
        apply_effect(game.fight, user, RIDING, target)
        return
    active_effect = apply_effect(game.fight, target, GRAPPLED, user)
    if active_effect is not None:
        active_effect.dc = dc


def resolve_escape(game: Nimble, user: NimbleCombatant) -> None:
    escapable_effect = find_escapable_effect(user)
    if escapable_effect is not None:
        stat = escapable_effect.save or user.get_best_physical_stat()
        if game.saving_throw(user, stat, escapable_effect.dc or DEFAULT_ESCAPE_DC, None, None):
            if escapable_effect.effect.stacks:
                remove_effect(game.fight, user, escapable_effect)
            else:
                remove_effects_ended_by_save(game.fight, user, escapable_effect)


def prompt_for_assess(game: Nimble, user: NimbleCombatant) -> None:
    """Ask for the skill and the subject of an Assess, and resolve it."""
    fight = game.fight
    skills = tuple([skill for skill in STATS_BY_SKILL if skill not in user.used_assess_skills])
    if not skills:
        return
    skill_question = Question(user, "skill", skills, skills[0])
    skill_question.text = f"Which skill does {user.name} Assess with?"
    skill = fight.ask(skill_question)
    subjects: dict[str, NimbleCombatant | None] = {ANTICIPATE: user, ASK_GM: None}
    for enemy in fight.list_enemies(user):
        if not (enemy.is_hidden or fight.is_unseen_by_player(user, enemy)):
            subjects[f"an opening on {enemy.name}"] = game.fighters[enemy.id]
    subject_question = Question(user, "assess", tuple(subjects), ANTICIPATE)
    subject_question.text = f"What does {user.name} Assess for?"
    resolve_assess(game, user, skill, subjects[fight.ask(subject_question)])


def resolve_assess(
    game: Nimble, user: NimbleCombatant, skill: str, subject: NimbleCombatant | None
) -> None:
    """Roll Assess with `skill`, and apply a success according to `subject`.

    An enemy gives an opening, `user` itself gives anticipation, and None asks the GM a question.
    """
    fight = game.fight
    user.used_assess_skills = (*user.used_assess_skills, skill)
    if not game.check(user, skill, ASSESS_DC):
        return
    if subject is None:
        if fight.watched:
            fight.log.tell(f"The GM owes {user.name} an honest answer", user)
    elif subject is user:
        apply_effect(fight, user, ANTICIPATING, user)
    else:
        active_effect = apply_effect(fight, user, OPENING, user)
        if active_effect is not None:
            active_effect.limited_to = subject


def offer_opportunity_attack(game: Nimble, hero: NimbleCombatant, mover: NimbleCombatant) -> None:
    fight = game.fight
    if not fight.answerer.should_offer_reaction(hero, is_resource_free=False):
        return
    weapons_by_answer: dict[str, NimbleAbility] = {}
    for weapon in hero.list_weapons():
        if (
            isinstance(weapon, NimbleAbility)
            and weapon.is_attack
            and weapon.is_melee
            and weapon.cost <= 1
            and find_limit_violation(fight, hero, weapon) is None
            and find_forbidding_effect(fight, hero, weapon) is None
            and find_target_violation(fight, hero, weapon, mover) is None
        ):
            answer = f"attack with {weapon.name}" if weapons_by_answer else "attack"
            weapons_by_answer[answer] = weapon
    if (
        not weapons_by_answer
        or mover.is_hidden
        or fight.is_unseen_by_player(hero, mover)
        or find_use_violation(fight, hero, OPPORTUNITY_ATTACK) is not None
    ):
        return
    question = Question(hero, "opportunity attack", (*weapons_by_answer, NO), default_answer=NO)
    question.targets = mover.alone
    if fight.watched:
        question.text = f"{mover.name} is leaving. Does {hero.name} make an opportunity attack?"
    chosen_weapon = weapons_by_answer.get(fight.ask(question))
    if (
        chosen_weapon is not None
        and fight.movement_rules.can_move(mover)
        and find_use_violation(fight, hero, OPPORTUNITY_ATTACK) is None
    ):
        was_dying = hero.is_dying()
        use_ability(fight, hero, OPPORTUNITY_ATTACK, ())
        game.opportunity_attacker = hero
        resolve_opportunity_attack(fight, hero, chosen_weapon, mover)
        game.opportunity_attacker = None
        game.handle_ability_used(hero, chosen_weapon)
        if was_dying:
            game.handle_use_at_zero_hp(hero, chosen_weapon)
