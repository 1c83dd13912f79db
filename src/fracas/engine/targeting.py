"""Target selection for triggered abilities and steps, which no command aims."""

from __future__ import annotations

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.engine.ability import (
    PICK_ASK,
    PICK_FARTHEST,
    PICK_NEAREST,
    PICK_RANDOM,
    TARGET_ALLY,
    TARGET_ENEMY,
    TARGET_SELF,
    UNLIMITED_TARGETS,
    Ability,
)
from fracas.engine.context import ROLE_NONE, ROLE_TARGET, AbilityContext
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.occupancy import compute_distance, get_square
from fracas.engine.questions import NO, Question
from fracas.engine.reach import list_area_targets
from fracas.engine.sort_keys import build_sort_key, extract_fighter_id, shellsort_keys
from fracas.engine.violations import find_eligibility_violation, find_target_violation


def find_event_target(context: AbilityContext, ability: Ability) -> Fighter | None:
    """Return the party to the event that `ability` is aimed at, without asking. May be invalid."""
    owner, subject, other = context.user, context.subject, context.other
    if ability.target_role != ROLE_NONE:
        return context.find_creature(ability.target_role)
    is_observed = subject is not None and subject is not owner
    if ability.target_type == TARGET_ENEMY:
        return subject if subject is not None and subject.side != owner.side else other
    if ability.target_type == TARGET_SELF or not is_observed:
        return owner
    is_opposed = subject is not None and subject.side != owner.side
    return owner if is_opposed and ability.target_type == TARGET_ALLY else subject


def select_targets(
    context: AbilityContext, ability: Ability, inherited_targets: tuple[Fighter, ...]
) -> tuple[Fighter, ...]:
    """Return the targets of `ability`. A step takes `inherited_targets` unless it names others."""
    fight, owner = context.fight, context.user
    if ability.is_area and fight.uses_grid:
        aim = context.target if ability.is_step else context.other
        if aim is not None:
            context.aim_square = get_square(fight.get_board(), aim)
        targets = list_area_targets(fight, owner, ability, () if aim is None else aim.alone)
        # A zone is created even if its area is empty, which needs a nominal target.
        has_target_outcome = ability.damage is not None or bool(ability.save or ability.operations)
        is_zone_only = ability.zone_effect is not None and not has_target_outcome
        return owner.alone if is_zone_only else targets
    if ability.target_role == ROLE_TARGET:
        return filter_valid_targets(fight, owner, ability, inherited_targets)
    is_selected_freely = ability.target_role == ROLE_NONE and ability.target_type != TARGET_SELF
    if is_selected_freely and (ability.max_target_count > 1 or ability.target_pick):
        return pick_targets(context, ability, list_valid_targets(context, ability))
    target = find_event_target(context, ability)
    if is_selected_freely and ability.target_type == TARGET_ENEMY:
        is_unsuitable = target is None or target is owner
        if is_unsuitable or (ability.is_attack and target and target.side == owner.side):
            target = prompt_for_enemy_target(fight, owner, ability)
    elif target is owner and ability.target_predicate is None:
        return owner.alone
    return () if target is None else filter_valid_targets(fight, owner, ability, target.alone)


def filter_valid_targets(
    fight: Fight, user: Fighter, ability: Ability, candidates: tuple[Fighter, ...]
) -> tuple[Fighter, ...]:
    if len(candidates) == 1:
        return () if find_target_violation(fight, user, ability, candidates[0]) else candidates
    return tuple(
        [target for target in candidates if not find_target_violation(fight, user, ability, target)]
    )


def list_valid_targets(context: AbilityContext, ability: Ability) -> list[Fighter]:
    """Return every creature that `ability` can target. Without a grid, all are in range."""
    fight, user = context.fight, context.user
    center = context.find_creature(ability.center_role) if ability.center_role else None
    radius = max(ability.reach, ability.range) // fight.movement_rules.square_size
    targets: list[Fighter] = []
    for fighter in fight.fighters:
        if not fighter.is_in_fight() or not matches_target_type(user, ability, fighter):
            continue
        if center is None:
            if find_target_violation(fight, user, ability, fighter) is None:
                targets.append(fighter)
        elif fighter is not center and not find_eligibility_violation(
            fight, user, ability, fighter
        ):
            is_near = not fight.uses_grid or compute_distance(
                center, center.x, center.y, fighter
            ) <= max(1, radius)
            if is_near:
                targets.append(fighter)
    return targets


def matches_target_type(user: Fighter, ability: Ability, fighter: Fighter) -> bool:
    if ability.target_type == TARGET_ENEMY:
        return fighter.side != user.side
    if ability.target_type == TARGET_ALLY:
        return fighter.side == user.side
    return fighter is not user or ability.includes_user


def pick_targets(
    context: AbilityContext, ability: Ability, candidates: list[Fighter]
) -> tuple[Fighter, ...]:
    """Return as many of `candidates` as `ability` can target, chosen by its `target_pick`."""
    fight, count = context.fight, ability.max_target_count
    radius = max(ability.reach, ability.range) // fight.movement_rules.square_size
    is_bounded_burst = ability.target_pick and radius and count == UNLIMITED_TARGETS
    if is_bounded_burst and ability.is_harmful and not fight.uses_grid:
        # With no positions, a burst catches one enemy, and one more for each square of radius.
        candidates = [fighter for fighter in candidates if fighter.side != context.user.side]
        return tuple(sort_by_distance(context, ability, candidates)[: radius + 1])
    if count >= len(candidates) or not ability.target_pick:
        return tuple(candidates[:count])
    if ability.target_pick == PICK_NEAREST:
        return tuple(sort_by_distance(context, ability, candidates)[:count])
    if ability.target_pick == PICK_FARTHEST:
        return tuple(sort_by_distance(context, ability, candidates)[-count:])
    targets: list[Fighter] = []
    while len(targets) < count:
        target: Fighter | None = None
        if ability.target_pick == PICK_RANDOM:
            target = candidates[fight.die(context.user, "target", len(candidates)) - 1]
        elif ability.target_pick == PICK_ASK:
            target = prompt_for_target(fight, context.user, ability, candidates)
        if target is None:
            break
        candidates.remove(target)
        targets.append(target)
    return tuple(targets)


def sort_by_distance(
    context: AbilityContext, ability: Ability, candidates: list[Fighter]
) -> list[Fighter]:
    """Sort by distance from the ability's center. Without a grid, the event's parties are first."""
    center = context.find_creature(ability.center_role) if ability.center_role else None
    center = center or context.user
    sort_keys = vec[i64](capacity=len(candidates))
    for fighter in candidates:
        distance: i64 = 0 if fighter is context.other or fighter is context.target else 1
        if context.fight.uses_grid:
            distance = compute_distance(center, center.x, center.y, fighter)
        elif center is not context.user and fighter.side != center.side:
            distance = 3 if fighter is context.user else 2
        # Of equally near creatures, a harmful ability prefers an enemy.
        is_avoided = ability.is_harmful and fighter.side == context.user.side
        sort_keys = append(sort_keys, build_sort_key(fighter, -2 * distance - i64(is_avoided)))
    shellsort_keys(sort_keys, 0, len(sort_keys))
    return [context.fight.fighters[extract_fighter_id(sort_key)] for sort_key in sort_keys]


def prompt_for_enemy_target(fight: Fight, user: Fighter, ability: Ability) -> Fighter | None:
    """Ask `user` to choose an enemy for `ability`, when no command or trigger specified one."""
    enemies = filter_valid_targets(fight, user, ability, fight.list_enemies(user))
    return prompt_for_target(fight, user, ability, list(enemies))


def prompt_for_target(
    fight: Fight, user: Fighter, ability: Ability, candidates: list[Fighter]
) -> Fighter | None:
    choices = {
        fighter.name: fighter
        for fighter in candidates
        if not (fighter.is_hidden and user.is_hero and fighter.side != user.side)
        and not fight.is_unseen_by_player(user, fighter)
    }
    if len(choices) < 2:
        return next(iter(choices.values()), None)
    weakest = next(iter(choices.values()))
    for choice in choices.values():
        weakest = choice if choice.hp < weakest.hp else weakest
    question = Question(user, "target", (*choices, NO), weakest.name)
    question.ability = ability
    if fight.watched:
        question.text = f"Whom does {user.name} use {ability.name} on?"
    return choices.get(fight.ask(question))
