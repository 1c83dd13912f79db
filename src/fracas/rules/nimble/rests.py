"""Nimble's rests: Catch Breath, Make Camp and Safe Rest."""

from functools import partial
from operator import attrgetter

from fracas.contract.game import ResourceDefinition, RestDefinition, apply_full_recovery
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.damage import heal
from fracas.rules.nimble.combatant import NimbleCombatant
from fracas.rules.nimble.game import Nimble
from fracas.rules.nimble.triggers import TREATS_WOUNDS


def heal_with_hit_dice(
    game: Nimble, hero: NimbleCombatant, dice_count: int, is_rolled: bool, bonus: int = 0
) -> None:
    fight, strength = game.fight, hero.modifiers["str"]
    hero.hit_dice = max(0, hero.hit_dice - dice_count)
    faces = [
        fight.die(hero, "Hit Die", hero.hit_die, bonus=strength) if is_rolled else hero.hit_die
        for _ in range(dice_count)
    ]
    if bonus and fight.watched:
        fight.log.add_detail(f"{bonus:+} examination")
    heal(fight, hero, bonus + sum(max(0, face + strength) for face in faces))


def compute_treatment_bonus(game: Nimble, patient: NimbleCombatant) -> int:
    """Return the highest Examination bonus among the allies of `patient` that treat wounds."""
    bonuses = [
        medic.modifiers.get("examination", medic.modifiers["int"])
        for medic in game.fighters
        if medic.side == patient.side
        and medic.is_in_fight()
        and sum_adjustments(game.fight, medic, TREATS_WOUNDS) > 0
    ]
    return max([0, *bonuses])


def find_hit_die_skip_reason(hero: NimbleCombatant) -> str | None:
    """A Hit Die is spent only if `hero` lacks at least half of its maximum healing."""
    if not hero.hit_die:
        return "its sheet has no Hit Dice; give it a 'hit_die' or a 'class'"
    if not hero.hit_dice:
        return "it has no Hit Dice left"
    if not hero.has_tracked_hp():
        return "its sheet has no 'hp'"
    missing_hp = hero.max_hp - hero.hp
    if not missing_hp or (hero.hp and 2 * missing_hp < hero.hit_die + hero.modifiers["str"]):
        return "it has lost too few HP to spend a Hit Die"
    return None


def take_field_rest(game: Nimble, hero: NimbleCombatant, is_rolled: bool) -> None:
    """Spend Hit Dice one at a time, and log how many are left or why none was spent."""
    initial_hit_dice, bonus = hero.hit_dice, compute_treatment_bonus(game, hero)
    while (reason := find_hit_die_skip_reason(hero)) is None:
        heal_with_hit_dice(game, hero, dice_count=1, is_rolled=is_rolled, bonus=bonus)
        bonus = 0
    if not game.fight.watched:
        return
    if hero.hit_dice < initial_hit_dice:
        text = f"{hero.name} has {hero.hit_dice} of {hero.max_hit_dice} Hit Dice left"
        game.fight.log.tell(text, hero)
    elif hero.hp < hero.max_hp or (hero.damage_taken and not hero.has_tracked_hp()):
        game.fight.log.tell(f"{hero.name} regains no HP: {reason}", hero)


def take_safe_rest(game: Nimble, hero: NimbleCombatant) -> None:
    hero.wounds = max(0, hero.wounds - 1)
    hero.hit_dice = hero.max_hit_dice
    apply_full_recovery(game, hero)


def list_hit_dice_resources(hero: NimbleCombatant) -> list[ResourceDefinition]:
    return [ResourceDefinition("Hit Dice", attrgetter("hit_dice"))] if hero.hit_die else []


catch_breath = partial(take_field_rest, is_rolled=True)
make_camp = partial(take_field_rest, is_rolled=False)
RESTS = (
    RestDefinition("breath", "Hit Dice are rolled", catch_breath, "short", list_hit_dice_resources),
    RestDefinition(
        "camp",
        "Hit Dice give their most",
        make_camp,
        list_consumed_resources=list_hit_dice_resources,
    ),
    RestDefinition(
        "safe", "all HP, Hit Dice, mana and uses return; a Wound heals", take_safe_rest, "long"
    ),
)
