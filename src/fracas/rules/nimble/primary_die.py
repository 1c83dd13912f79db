"""Attack dice. There is no to-hit roll: the Primary Die determines a miss, hit or crit."""

from __future__ import annotations

from typing import Final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from fracas.dice.roll_recorder import KIND_DAMAGE, KIND_DIE
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.damage import is_damage_maximized
from fracas.engine.fight import Fight
from fracas.engine.questions import NOT_ROLLED, PURPOSE_CONTINUATION, RollRequest
from fracas.rules.nimble.combatant import NimbleAbility, NimbleCombatant
from fracas.rules.nimble.triggers import EXTRA_DICE

MISS: Final = 0
HIT: Final = 1
CRIT: Final = 2
# Bounds a sequence of maximum faces. Fair dice never reach it in practice.
MAX_EXPLOSION_COUNT: Final = 1000


def compute_primary_die_outcome(
    primary_face: i64, sides: i64, max_miss_face: i64, can_crit: bool
) -> i64:
    if primary_face <= max_miss_face:
        return MISS
    return CRIT if can_crit and primary_face == sides else HIT


def roll_attack_pool(
    fight: Fight,
    attacker: NimbleCombatant,
    weapon: NimbleAbility,
    net_advantage: i64,
    other_faces: list[int] | None = None,
) -> tuple[i64, i64]:
    """Return the value of the Primary Die, and the sum of the other kept dice.

    The faces of those are appended to `other_faces`, if it is given.
    """
    sides = weapon.dice_sides
    if fight.is_live:
        request = build_roll_request(attacker, weapon, net_advantage)
        manual_total = fight.answerer.get_manual_total(request)
        if manual_total != NOT_ROLLED:
            return manual_total, 0
    faces = vec[i64](capacity=weapon.dice_count + abs(net_advantage))
    while len(faces) < weapon.dice_count + abs(net_advantage):
        can_be_primary = len(faces) <= abs(net_advantage)
        fight.roller.begin_roll(
            attacker.side, i64(KIND_DIE) if can_be_primary else i64(KIND_DAMAGE)
        )
        faces = append(faces, fight.roller.roll_die(sides))
    roll_text = f"{len(faces)}d{sides} {list(faces)}" if fight.watched else ""
    kept_faces = select_kept_faces(faces, net_advantage)
    if fight.watched:
        fight.log.add_detail(
            f"{roll_text} keeps {list(kept_faces)}" if net_advantage else roll_text,
            attacker.is_secret(),
        )
    if other_faces is not None:
        other_faces.extend(list(kept_faces)[1:])
    total: i64 = 0
    for face in kept_faces:
        total += face
    return kept_faces[0] * 10 if weapon.is_tens_and_ones else kept_faces[0], total - kept_faces[0]


def build_roll_request(
    attacker: NimbleCombatant, weapon: NimbleAbility, net_advantage: i64
) -> RollRequest:
    """Describe the pool for manual entry. A total identifies the Primary Die only for one die."""
    damage = weapon.damage
    dice_text = f"{weapon.dice_count + abs(net_advantage)}d{weapon.dice_sides}"
    bonus = i64(0) if damage is None else damage.constant
    request = RollRequest(attacker, "attack", dice_text, bonus, purpose="damage")
    if weapon.dice_count == 1 and not weapon.bonus_dice:
        request.max_total = weapon.dice_sides
    return request


def select_kept_faces(faces: vec[i64], net_advantage: i64) -> vec[i64]:
    """Drop the lowest faces for advantage, or the highest for disadvantage, leftmost first."""
    kept_count: i64 = len(faces) - abs(net_advantage)
    while len(faces) > kept_count:
        worst_index: i64 = 0
        for index in range(len(faces)):
            if (faces[index] - faces[worst_index]) * net_advantage < 0:
                worst_index = index
        faces, _ = pop(faces, worst_index)
    return faces


def roll_bonus_dice(fight: Fight, attacker: NimbleCombatant, weapon: NimbleAbility) -> i64:
    total: i64 = 0
    for dice_count, sides in weapon.bonus_dice:
        for _ in range(dice_count):
            if is_damage_maximized(fight, attacker, weapon):
                total += sides
            else:
                total += fight.die(attacker, "bonus", sides, purpose=PURPOSE_CONTINUATION)
    if fight.adjustment_mask & EXTRA_DICE and weapon.dice_count:
        for _ in range(min(sum_adjustments(fight, attacker, EXTRA_DICE), MAX_EXPLOSION_COUNT)):
            total += fight.die(attacker, "extra", weapon.dice_sides, purpose=PURPOSE_CONTINUATION)
    return total


def roll_explosions(fight: Fight, attacker: NimbleCombatant, weapon: NimbleAbility) -> i64:
    """Reroll the Primary Die while it shows its maximum, and return the sum of the extra dice."""
    sides = weapon.dice_sides
    total: i64 = 0
    for _ in range(MAX_EXPLOSION_COUNT):
        face = fight.die(attacker, "crit", sides, purpose=PURPOSE_CONTINUATION)
        total += face
        if fight.context is not None:
            fight.context.exploded_die_count += 1
        if weapon.vicious:
            total += fight.die(attacker, "vicious", sides, purpose=PURPOSE_CONTINUATION)
        if face < sides:
            break
    return total
