"""Parsing of the steps between two fights of a day: one of the game's rests, or healing."""

from typing import Any

from fracas.contract.game import Game, RestDefinition
from fracas.engine.damage import heal
from fracas.engine.fighter import Fighter
from fracas.errors import BadInput, Refusal
from fracas.live.carryover import find_rest_by_name
from fracas.name_matching import tokenize_name
from fracas.sheets import fields


def parse_rest(game: Game, raw_text: str) -> RestDefinition | None:
    """Parse `raw_text`, such as "short", "a short rest" or "heal 2d8". "no rest" gives None."""
    tokens = [token for token in tokenize_name(raw_text) if token not in ("a", "rest")]
    if tokens[:1] == ["heal"]:
        return create_healing_rest(" ".join(tokens[1:]))
    try:
        return find_rest_by_name(game, "none" if tokens == ["no"] else " ".join(tokens))
    except Refusal:
        names = [
            f"{rest.name} (or {rest.alias})" if rest.alias else rest.name for rest in game.rests
        ]
        raise BadInput(
            f"'{raw_text[:60]}' matches no file and no single rest; the rests of {game.id} are "
            f"{', '.join(names)}, or use healing, as in 'heal 2d8' or 'heal 50%'"
        ) from None


def create_healing_rest(amount: str) -> RestDefinition:
    """Return a rest that heals `amount`, in place of potions, spells and Hit Dice."""
    is_percentage = amount.endswith("%") and "d" not in amount
    try:
        percentage = fields.parse_integer(amount[:-1].strip(), 1, 100) if is_percentage else 0
        dice = None if is_percentage else fields.parse_dice_field(amount)
    except (ValueError, Refusal) as error:
        raise BadInput(
            f"invalid healing amount '{amount[:60]}': {error}; write 'heal 2d8' or 'heal 50%'"
        ) from None

    def apply_healing(rules: Any, hero: Fighter) -> None:
        if hero.hp < hero.max_hp:
            rolled_amount = 0 if dice is None else rules.fight.roll(hero, "healing", dice)
            heal(rules.fight, hero, rolled_amount + -(-hero.max_hp * percentage // 100))

    return RestDefinition(
        f"heal {amount}",
        f"each living hero regains {amount}{' of its' * is_percentage} HP",
        apply_healing,
        refills_pools=False,
    )


def is_long_rest(rest: RestDefinition) -> bool:
    return "long" in (rest.name, rest.alias)
