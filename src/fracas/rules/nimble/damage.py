"""Damage resolution: Interpose and Defend, then armor, then damage-type defenses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.ability import ABOUT_TO_BE_HIT
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.damage import (
    TypedDamage,
    apply_type_defenses,
    get_type_defenses,
    hurt,
    record_rolled_damage,
)
from fracas.engine.effect import CANNOT_MOVE, DAMAGE_AGAINST
from fracas.engine.effects import defense_change, recompute_effect_flags
from fracas.engine.fighter import ActiveEffect
from fracas.engine.forced_movement import place_fighter
from fracas.engine.limits import find_limit_violation
from fracas.engine.occupancy import find_occupant
from fracas.engine.questions import NO, Question
from fracas.engine.reach import is_near_and_unobstructed
from fracas.engine.rolls import roll_additions
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_MISS
from fracas.engine.using import use_ability
from fracas.engine.violations import find_use_violation
from fracas.rules.nimble.actions import (
    DEFEND,
    FREE_DEFEND,
    FREE_INTERPOSE,
    INTERPOSE,
    UNPROFICIENT_DEFEND,
)
from fracas.rules.nimble.attack_roll import PendingHit
from fracas.rules.nimble.combatant import HEAVY_ARMOR, UNARMORED, NimbleAbility, NimbleCombatant
from fracas.rules.nimble.triggers import (
    ARMOR_PIERCING,
    DEFEND_DISCOUNT,
    DEFENDED,
    DEFENDING,
    INTERPOSE_DISCOUNT,
    INTERPOSE_RANGE_BONUS,
    INTERPOSING,
    NO_INTERPOSE,
    UNSTOPPABLE_INTERPOSE,
)

if TYPE_CHECKING:
    from fracas.rules.nimble.game import Nimble

INTERPOSE_RANGE: Final = 2
INTERPOSE_AND_DEFEND: Final = "interpose and defend"
INTERPOSE_OPTIONS: Final[tuple[str, ...]] = ("interpose", NO)
INTERPOSE_AND_DEFEND_OPTIONS: Final[tuple[str, ...]] = ("interpose", INTERPOSE_AND_DEFEND, NO)


def halve_damage_rounding_up(amount: i64) -> i64:
    return (amount + 1) // 2


def apply_armor(dice_total: i64, flat_bonus: i64, armor_grade: i64, is_halved: bool) -> i64:
    """Return the damage after `armor_grade`.

    Any armor ignores a positive `flat_bonus`, and heavy armor also halves `dice_total`. A negative
    `flat_bonus` always applies.
    """
    amount = dice_total + max(flat_bonus, 0) if armor_grade == UNARMORED else dice_total
    if is_halved:
        amount = halve_damage_rounding_up(amount)
    if armor_grade == HEAVY_ARMOR:
        amount = halve_damage_rounding_up(amount)
    return max(0, amount + min(flat_bonus, 0))


def get_armor_grade(fighter: NimbleCombatant) -> i64:
    """Return a monster's armor grade, shifted one grade per point of defense modifier."""
    if fighter.is_hero:
        return UNARMORED
    return max(UNARMORED, min(HEAVY_ARMOR, fighter.armor + defense_change(fighter)))


def get_defend_armor(hero: NimbleCombatant) -> i64:
    return max(0, hero.armor + defense_change(hero))


def scale_damage_by_type(target: NimbleCombatant, amount: i64, damage_type: str) -> i64:
    is_immune, is_resistant, is_vulnerable = get_type_defenses(target, damage_type)
    if is_immune:
        return 0
    if is_vulnerable and get_armor_grade(target) == UNARMORED:
        amount *= 2
    return halve_damage_rounding_up(amount) if is_resistant else amount


def bypasses_metal_armor(weapon: NimbleAbility, target: NimbleCombatant) -> bool:
    return weapon.ignores_metal_armor and "metal" in target.tags


def count_ignored_armor_grades(
    game: Nimble,
    attacker: NimbleCombatant,
    weapon: NimbleAbility,
    target: NimbleCombatant,
    is_critical: bool,
) -> i64:
    if is_critical or weapon.ignores_armor or bypasses_metal_armor(weapon, target):
        return HEAVY_ARMOR
    return max(0, sum_adjustments(game.fight, attacker, ARMOR_PIERCING, target))


def get_effective_armor_grade(
    target: NimbleCombatant, damage_type: str, ignored_grade_count: i64
) -> i64:
    _, _, is_vulnerable = get_type_defenses(target, damage_type)
    if is_vulnerable:
        return UNARMORED
    return max(UNARMORED, get_armor_grade(target) - ignored_grade_count)


def mitigate_damage(
    game: Nimble,
    target: NimbleCombatant,
    dice_total: i64,
    flat_bonus: i64,
    damage_type: str,
    ignored_grade_count: i64,
    is_halved: bool,
) -> i64:
    armor_grade = get_effective_armor_grade(target, damage_type, ignored_grade_count)
    amount = game.through_armor(dice_total, flat_bonus, armor_grade, is_halved)
    if game.fight.watched and armor_grade != UNARMORED:
        detail = "heavy armor: half the dice" if armor_grade == HEAVY_ARMOR else "armor: dice only"
        # A hit with several damage types comes here once for each.
        if detail not in game.fight.log.pending_details:
            game.fight.log.add_detail(detail)
    return apply_type_defenses(game.fight, target, amount, damage_type)


def create_pending_hit(
    attacker: NimbleCombatant,
    weapon: NimbleAbility,
    target: NimbleCombatant,
    dice_total: i64,
    flat_bonus: i64,
    is_critical: bool,
) -> PendingHit:
    hit = PendingHit(attacker, weapon, target)
    hit.dice_total, hit.flat_bonus, hit.amount = dice_total, flat_bonus, dice_total + flat_bonus
    if is_critical:
        hit.outcome = OUTCOME_CRIT
    return hit


def get_recipient(hit: PendingHit) -> NimbleCombatant:
    recipient = hit.recipient
    assert isinstance(recipient, NimbleCombatant)
    return recipient


def deal_damage(
    game: Nimble, hit: PendingHit, extra_damage: tuple[TypedDamage, ...]
) -> NimbleCombatant:
    """Offer reactions to `hit` and deal its damage. Return its recipient, which they can change."""
    fight, attacker, weapon = game.fight, hit.attacker, hit.weapon
    record_rolled_damage(fight, hit.amount, extra_damage)
    if fight.context is not None:
        fight.context.rolled_modifier = hit.flat_bonus
    for typed_damage in extra_damage:
        hit.amount += typed_damage.dice_total + typed_damage.flat_total
    outer_hit, game.pending_hit = game.pending_hit, hit
    if weapon.is_attack and fight.has_listener(ABOUT_TO_BE_HIT, get_recipient(hit)):
        dispatch_pending_hit(game, hit)
    if weapon.damage is not None and not (hit.has_defended or hit.is_cancelled):
        offer_defensive_reactions(game, hit)
    game.pending_hit = outer_hit
    target = get_recipient(hit)
    if hit.is_cancelled and fight.watched:
        fight.log.tell(f"{attacker.name}'s {weapon.name} misses after all", attacker, target)
    if weapon.damage is None or hit.is_cancelled:
        return target
    total = mitigate_hit(game, hit, target, extra_damage)
    if hit.defend_armor and fight.watched:
        fight.log.add_detail(f"{total} less Armor {hit.defend_armor}")
    blocked_amount = min(total, hit.defend_armor)
    total -= blocked_amount
    hurt(fight, attacker, target, total, hit.outcome == OUTCOME_CRIT)
    if hit.has_defended:
        hit_outcome = hit.outcome
        outcome = hit_outcome if total else i64(OUTCOME_MISS)
        hit.outcome, hit.amount = outcome, blocked_amount
        fight.dispatch(hit, DEFENDED, target)
        hit.outcome = hit_outcome
    if target.minion and game.minion_overkill and weapon.max_target_count == 1:
        apply_overkill(game, attacker, target, total)
    return target


def dispatch_pending_hit(game: Nimble, hit: PendingHit) -> None:
    """Dispatch ABOUT_TO_BE_HIT. An effect that the target gains from it counts for this hit."""
    fight, target = game.fight, get_recipient(hit)
    earlier_effects = target.effects
    fight.dispatch(hit, ABOUT_TO_BE_HIT, target)
    if target.effects is earlier_effects or hit.weapon.damage is None:
        return
    kept_effects: list[ActiveEffect] = [
        effect for effect in target.effects if effect in earlier_effects
    ]
    target.effects = tuple([effect for effect in target.effects if effect not in earlier_effects])
    dice_total, flat_bonus = roll_additions(fight, target, DAMAGE_AGAINST, hit.attacker)
    target.effects = (*kept_effects, *target.effects)
    recompute_effect_flags(fight, target)
    hit.dice_total += dice_total
    hit.flat_bonus += flat_bonus
    hit.amount = max(0, hit.amount + dice_total + flat_bonus)


def mitigate_hit(
    game: Nimble, hit: PendingHit, target: NimbleCombatant, extra_damage: tuple[TypedDamage, ...]
) -> i64:
    """Return the damage of `hit` after armor grade, type defenses and reductions."""
    weapon, dice_total, flat_bonus = hit.weapon, hit.dice_total, hit.flat_bonus
    is_critical = hit.outcome == OUTCOME_CRIT
    ignored_count = count_ignored_armor_grades(game, hit.attacker, weapon, target, is_critical)
    total: i64 = 0
    for typed_damage in extra_damage:
        part_dice, part_bonus = typed_damage.dice_total, typed_damage.flat_total
        # Sum the dice of one damage type before armor, so that halving rounds up only once.
        if typed_damage.damage_type == weapon.damage_type:
            dice_total += part_dice
            flat_bonus += part_bonus
            continue
        if not part_dice:
            # Ruling: armor treats flat damage as dice damage.
            part_dice, part_bonus = part_bonus, 0
        damage_type = typed_damage.damage_type
        total += mitigate_damage(
            game, target, part_dice, part_bonus, damage_type, ignored_count, hit.is_halved
        )
    total += mitigate_damage(
        game, target, dice_total, flat_bonus, weapon.damage_type, ignored_count, hit.is_halved
    )
    return max(0, total - hit.reduction)


def apply_overkill(
    game: Nimble, attacker: NimbleCombatant, minion: NimbleCombatant, damage: i64
) -> None:
    """Kill further minions of the group with excess `damage`. A minion's die size is its HP."""
    weapon = minion.attacks[0] if minion.attacks else None
    minion_hp: i64 = weapon.dice_sides if isinstance(weapon, NimbleAbility) else i64(0)
    for fighter in game.fighters:
        is_group_minion = fighter.minion and fighter.group == minion.group and fighter.is_in_fight()
        if is_group_minion and not fighter.is_hidden and 0 < 2 * minion_hp <= damage:
            damage -= minion_hp
            # The statistics already count the full damage against the first minion.
            hurt(game.fight, attacker, fighter, minion_hp)
            (attacker.summoner or attacker).damage_dealt -= minion_hp
            minion.damage_taken -= minion_hp


def get_defend_reaction(game: Nimble, hero: NimbleCombatant) -> NimbleAbility:
    cost = (1 if hero.armor_proficient else 2) - sum_adjustments(game.fight, hero, DEFEND_DISCOUNT)
    return FREE_DEFEND if cost <= 0 else DEFEND if cost == 1 else UNPROFICIENT_DEFEND


def get_interpose_reaction(game: Nimble, hero: NimbleCombatant) -> NimbleAbility:
    is_free = sum_adjustments(game.fight, hero, INTERPOSE_DISCOUNT) > 0
    return FREE_INTERPOSE if is_free else INTERPOSE


def can_defend(
    game: Nimble, hero: NimbleCombatant, weapon: NimbleAbility, reserved_action_count: i64 = 0
) -> bool:
    fight = game.fight
    if not (
        hero.is_hero
        and weapon.defendable
        and not bypasses_metal_armor(weapon, hero)
        and (game.defend_against_areas or not weapon.is_area)
        and (game.defend_against_psychic or weapon.damage_type != "psychic")
    ):
        return False
    reaction = get_defend_reaction(game, hero)
    has_benefit = get_defend_armor(hero) > 0 or hero.trigger_mask & DEFENDING != 0
    return (
        (has_benefit or fight.answerer.is_stat_missing(hero, "armor"))
        and hero.actions >= reaction.cost + reserved_action_count
        and find_use_violation(fight, hero, reaction) is None
    )


def offer_defensive_reactions(game: Nimble, hit: PendingHit) -> None:
    """Offer Defend and Interpose, which change `hit`. Only the first hero that accepts reacts."""
    fight, weapon, target = game.fight, hit.weapon, get_recipient(hit)
    questions: list[Question] = []
    is_offered = fight.answerer.should_offer_reaction(target, is_resource_free=False)
    if is_offered and can_defend(game, target, weapon):
        questions.append(Question(target, "defend", ("defend", NO), default_answer=NO))
    if (
        weapon.is_attack
        and weapon.interposable
        and weapon.max_target_count == 1
        and not target.is_hidden
    ):
        for hero in game.heroes:
            is_ally = hero is not target and hero is not hit.attacker and hero.side == target.side
            if (
                is_ally
                and fight.answerer.should_offer_protection(hero, target, hit.amount)
                and can_interpose(game, hero, target)
            ):
                interpose_cost = get_interpose_reaction(game, hero).cost
                can_also_defend = can_defend(game, hero, weapon, interpose_cost)
                options = INTERPOSE_AND_DEFEND_OPTIONS if can_also_defend else INTERPOSE_OPTIONS
                questions.append(Question(hero, "interpose", options, default_answer=NO))
    if not questions:
        return
    for question in questions:
        question.damage = hit.amount
        question.targets = target.alone
        if fight.watched:
            respondent = game.fighters[question.respondent.id]
            question.text = format_reaction_prompt(game, respondent, target)
    accepted_question = fight.ask_concurrent_questions(tuple(questions))
    if accepted_question is None:
        return
    hero = game.fighters[accepted_question.respondent.id]
    if hero is not target:
        if not can_interpose(game, hero, target):
            return
        use_ability(fight, hero, get_interpose_reaction(game, hero), target.alone)
    if accepted_question.answer == "interpose" or hit.has_defended or hit.is_cancelled:
        return
    if can_defend(game, hero, weapon):
        fight.request_stat_if_missing(hero, "armor")
        use_ability(fight, hero, get_defend_reaction(game, hero), ())


def apply_defend(game: Nimble, hero: NimbleCombatant) -> None:
    """Apply a paid Defend to the pending hit, if that is aimed at `hero`."""
    fight, hit = game.fight, game.pending_hit
    if fight.watched:
        fight.log.tell(f"{hero.name} Defends", hero)
    if hit is not None and hit.recipient is hero:
        hit.has_defended = True
        fight.dispatch(hit, DEFENDING, hero)
        hit.defend_armor = get_defend_armor(hero) if hit.recipient is hero else i64(0)


def apply_interpose(game: Nimble, hero: NimbleCombatant) -> None:
    """Make `hero` the recipient of the pending hit."""
    fight, hit = game.fight, game.pending_hit
    if hit is None or hit.recipient is hero:
        return
    ally = get_recipient(hit)
    if fight.watched:
        fight.log.tell(f"{hero.name} Interposes for {ally.name}", hero)
    if fight.uses_grid:
        reposition_for_interpose(game, hero, ally)
    hit.recipient = hero
    fight.dispatch(hit, INTERPOSING, hero)


def can_interpose(game: Nimble, hero: NimbleCombatant, target: NimbleCombatant) -> bool:
    fight = game.fight
    if sum_adjustments(fight, target, NO_INTERPOSE) > 0:
        return False
    max_distance = INTERPOSE_RANGE + sum_adjustments(fight, hero, INTERPOSE_RANGE_BONUS)
    is_unstoppable = hero.is_in_fight() and sum_adjustments(fight, hero, UNSTOPPABLE_INTERPOSE) > 0
    is_immobile = hero.flags & CANNOT_MOVE != 0 and not is_unstoppable
    if is_immobile or not is_near_and_unobstructed(fight, hero, target, max_distance):
        return False
    if fight.uses_grid and not fight.get_board().can_fit_footprint(
        target.x, target.y, hero.size_in_squares
    ):
        return False
    reaction = get_interpose_reaction(game, hero)
    if is_unstoppable and not hero.can_act():
        return not (find_limit_violation(fight, hero, reaction) or game.objection(hero, reaction))
    return find_use_violation(fight, hero, reaction) is None


def reposition_for_interpose(game: Nimble, hero: NimbleCombatant, ally: NimbleCombatant) -> None:
    """Move `hero` to the space of `ally`, and `ally` to the nearest free space toward `hero`."""
    fight = game.fight
    step_x, step_y = max(-1, min(1, hero.x - ally.x)), max(-1, min(1, hero.y - ally.y))
    x, y, board, width = ally.x, ally.y, fight.get_board(), hero.size_in_squares
    # A large hero covers that space with whichever of its squares lets it fit, or else stays.
    for index in range(width * width):
        if board.can_fit_footprint(x - index % width, y - index // width, width):
            hero.x, hero.y = x - index % width, y - index // width
            break
    if board.can_fit_footprint(x + step_x, y + step_y, ally.size_in_squares):
        ally.x, ally.y = x + step_x, y + step_y
    if find_occupant(fight, ally, ally.x, ally.y) is not None or not is_near_and_unobstructed(
        fight, ally, hero
    ):
        ally.x, ally.y = x, y
    place_fighter(fight, ally, ally.x, ally.y, "is moved aside to")
    place_fighter(fight, hero, hero.x, hero.y, "steps in at")


def format_reaction_prompt(game: Nimble, hero: NimbleCombatant, target: NimbleCombatant) -> str:
    if hero is target and game.fight.answerer.is_stat_missing(hero, "armor"):
        text = f"Does {hero.name} Defend?"
    elif hero is target:
        text = f"Does {hero.name} Defend, with Armor {get_defend_armor(hero)}?"
    else:
        text = f"Does {hero.name} Interpose for {target.name}?"
    pending_ability = hero.pending_ability
    return text if pending_ability is None else f"{text} It would break {pending_ability.name}."
