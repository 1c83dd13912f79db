"""`BotController`: dispatches each fighter's turns and questions to the bot for its tactics."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.questions import NO, AnswerProvider, Question
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.bot_policy import Advice
from fracas.tactics.estimates import Estimator
from fracas.tactics.evaluation import should_consider_protecting
from fracas.tactics.plain import PlainBot
from fracas.tactics.presets import PLAIN_TACTICS_ID, resolve_tactics_id
from fracas.tactics.sensible import SensibleBot


@final
class BotController(AnswerProvider):
    """Controls all bots in one fight. Its caches persist across fights but never affect results."""

    def __init__(
        self, fight: Fight, policy: Advice[Any, Any], estimator: Estimator, default_targeting: str
    ) -> None:
        self.fight: Final = fight
        self.plain_bot: Final = PlainBot()
        self.sensible_bot: Final = SensibleBot(
            BeliefState(fight, policy, estimator, default_targeting)
        )

    def set_remaining_fight_count(self, fight_count: i64) -> None:
        """Make heroes conserve resources for `fight_count` more fights before a long rest."""
        self.sensible_bot.belief.remaining_fight_count = fight_count

    def set_human_controlled_ids(self, fighter_ids: set[int]) -> None:
        """Mark the fighters with `fighter_ids` as controlled by people."""
        self.sensible_bot.policy.human_controlled_ids = fighter_ids

    def has_plain_tactics(self, fighter: Fighter) -> bool:
        return resolve_tactics_id(self.fight, fighter) == PLAIN_TACTICS_ID

    def should_offer_reaction(self, fighter: Fighter, is_resource_free: bool) -> bool:
        if is_resource_free or self.has_plain_tactics(fighter):
            return is_resource_free
        return self.sensible_bot.policy.should_consider_reaction(fighter, self.sensible_bot.belief)

    def should_offer_protection(self, protector: Fighter, ally: Fighter, damage: i64) -> bool:
        return should_consider_protecting(protector, ally, damage) and self.should_offer_reaction(
            protector, False
        )

    def answer_questions(self, questions: tuple[Question, ...]) -> Question | None:
        """Answer `questions` in order until one is not NO, so one call records every NO."""
        answered = questions[0]
        for question in questions:
            if self.has_plain_tactics(question.respondent):
                question.answer = question.default_answer
            else:
                question.answer = self.sensible_bot.answer_question(question)
            if question.answer != NO:
                answered = question
                break
        self.sensible_bot.belief.invalidate_view()
        return answered

    def play_turn(self, fight: Fight) -> None:
        """Play the current turn for every fighter that shares it."""
        rules = fight.rules
        first_actor: Fighter | None = rules.get_sole_actor()
        if first_actor is not None:
            turn = fight.turn
            self.take_actions(first_actor, turn)
        else:
            first_actor = self.claim_next_turn(fight)
            turn = fight.turn
            for fighter in rules.acting():
                self.take_actions(fighter, turn)
        # In some games an action ends the turn automatically.
        if fight.turn == turn and not fight.over:
            rules.end_turn(first_actor)

    def claim_next_turn(self, fight: Fight) -> Fighter:
        active_fighters = fight.rules.acting()
        first_actor = active_fighters[0]
        if len(active_fighters) > 1 and not self.has_plain_tactics(first_actor):
            bot = self.sensible_bot
            first_actor = bot.policy.select_first_actor(active_fighters, bot.belief)
        fight.rules.claim_turn(first_actor)
        return first_actor

    def take_actions(self, fighter: Fighter, turn: i64) -> None:
        if self.has_plain_tactics(fighter):
            self.plain_bot.take_actions(self.fight, fighter, turn)
        else:
            self.sensible_bot.take_actions(fighter, turn)

    def list_unsupported_abilities(self, fighter: Fighter) -> list[Ability]:
        """Return the abilities of `fighter` that need a decision and that its bot never selects.

        They include those that its own effects grant.
        """
        optional_abilities = list(filter(needs_decision, list_obtainable_abilities(fighter)))
        if self.has_plain_tactics(fighter):
            return [ability for ability in optional_abilities if ability not in fighter.attacks[:1]]
        belief = self.sensible_bot.belief
        profile = belief.get_profile(fighter)
        used_names: set[str] = set()
        for ability in optional_abilities:
            for variant in (ability, *ability.variants.values()):
                candidate = profile.get_candidate(
                    self.fight, variant, belief.policy, belief.estimator
                )
                is_accepted = variant.when != 0 and candidate.has_modeled_effect
                if is_accepted or profile.is_selectable(candidate):
                    used_names.add(ability.name)
        return [
            ability
            for ability in optional_abilities
            if ability.name not in used_names or profile.is_ability_forbidden(ability.name)
        ]


def needs_decision(ability: Ability) -> bool:
    if ability.is_modifier:
        return False
    return not ability.when or (ability.requires_confirmation and not ability.is_resource_free)


def list_obtainable_abilities(fighter: Fighter) -> list[Ability]:
    """Return the abilities on its sheet, then one of each name that their effects grant."""
    abilities = [*fighter.attacks, *fighter.abilities]
    granted_abilities: dict[str, Ability] = {}
    for ability in abilities:
        for step in ability.list_nested_abilities():
            for effect in step.effects:
                for granted in effect.attacks + effect.abilities:
                    granted_abilities.setdefault(granted.name, granted)
    names = {ability.name for ability in abilities}
    return abilities + [ability for name, ability in granted_abilities.items() if name not in names]
