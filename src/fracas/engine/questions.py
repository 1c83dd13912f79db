"""Questions and roll requests that interrupt a rule, and the `Answerer` interface."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability
from fracas.engine.fighter import Fighter

NO: Final = "no"
YES_OR_NO: Final = ("yes", NO)
NOT_ROLLED: Final = -(1 << 60)
# `RollRequest.purpose` of a roll that continues the previous one, such as an exploding die.
PURPOSE_CONTINUATION: Final = "more"
# `RollRequest.purpose` of a roll that would reveal a secret if its owner were asked for it.
PURPOSE_SECRET: Final = "unseen"
# `RollRequest.purpose` of a roll that breaks a tie.
PURPOSE_ROLL_OFF: Final = "roll-off"


@final
class Question:
    """A choice for `respondent`. `default_answer` is the option that spends no scarce resource."""

    def __init__(
        self, respondent: Fighter, topic: str, options: tuple[str, ...], default_answer: str
    ) -> None:
        self.respondent = respondent
        self.topic = topic
        self.options = options
        self.default_answer = default_answer
        self.text = ""
        self.answer = ""
        # The damage of the pending hit, once it is rolled.
        self.damage: i64 = NOT_ROLLED
        # For bots: the respondent's ability that the question concerns, and its targets.
        self.ability: Ability | None = None
        self.targets: tuple[Fighter, ...] = ()
        # For bots: the ability behind each option, if the question is a choice between abilities.
        self.choices: tuple[Ability, ...] = ()
        # The names of the map squares that are valid answers, in addition to `options`.
        self.squares: tuple[str, ...] = ()
        # The sheet field that would decide the question. Its value is accepted as an answer.
        self.stat = ""


@final
class RollRequest:
    """A pending roll, for which the fighter's controller may enter a manual result."""

    def __init__(
        self, fighter: Fighter, name: str, notation: str, bonus: i64, purpose: str
    ) -> None:
        self.fighter = fighter
        self.name = name
        self.notation = notation
        # The modifier that the rule adds afterwards. A player's total includes it.
        self.bonus = bonus
        # The sum of the constant terms in `notation`.
        self.flat_total: i64 = 0
        # Alternative labels that a player may use for this roll.
        self.purpose = purpose
        # The range of valid totals. It is empty if the rule needs the individual faces.
        self.min_total: i64 = 1
        self.max_total: i64 = 0


def create_die_request(
    fighter: Fighter, name: str, sides: i64, net_advantage: i64, bonus: i64, purpose: str
) -> RollRequest:
    keep_suffix = "" if net_advantage == 0 else "kh1" if net_advantage > 0 else "kl1"
    notation = f"{1 + abs(net_advantage)}d{sides}{keep_suffix}"
    request = RollRequest(fighter, name, notation, bonus, purpose)
    request.max_total = sides
    return request


def create_dice_request(
    fighter: Fighter, name: str, dice: DiceExpression, is_doubled: bool, bonus: i64
) -> RollRequest:
    notation = f"{dice.text}, with its dice doubled" if is_doubled else dice.text
    request = RollRequest(fighter, name, notation, bonus, purpose="")
    request.flat_total = constant = dice.constant
    multiplier: i64 = 2 if is_doubled else 1
    request.min_total = min(dice.min_total, (dice.min_total - constant) * multiplier + constant)
    request.max_total = max(dice.max_total, (dice.max_total - constant) * multiplier + constant)
    return request


@mypyc_attr(allow_interpreted_subclasses=True)
class AnswerProvider:
    """The source of answers and manual rolls: bots in a simulation, people in live play."""

    def should_offer_reaction(self, fighter: Fighter, is_resource_free: bool) -> bool:
        """Return whether to ask `fighter` about a reaction at all. People are always asked."""
        return True

    def should_offer_protection(self, protector: Fighter, ally: Fighter, damage: i64) -> bool:
        """Return whether to ask `protector` about paying to take `damage` instead of `ally`."""
        return self.should_offer_reaction(protector, False)

    def answer_questions(self, questions: tuple[Question, ...]) -> Question | None:
        """Set `answer` on any one of `questions` and return that question.

        Return None if the GM changed the fight instead, which may invalidate some questions.
        """
        raise NotImplementedError

    def get_manual_total(self, request: RollRequest) -> i64:
        """Return the manually entered total for `request`, or NOT_ROLLED to roll its dice."""
        return NOT_ROLLED

    def is_stat_missing(self, fighter: Fighter, stat: str) -> bool:
        """Return whether `fighter` has a paper sheet and `stat` has not been entered yet."""
        return False

    def request_stat(self, fighter: Fighter, stat: str) -> None:
        """Ask the controller of `fighter` for the value of `stat`."""
