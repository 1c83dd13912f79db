"""`Advice`: the base class for the game-specific part of the bots' policy."""

from __future__ import annotations

from typing import Final, Generic, TypeVar

from mypy_extensions import i64, mypyc_attr

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.effect import CANNOT_ACT, Effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.limits import find_ability_usage
from fracas.engine.movement import get_max_speed
from fracas.engine.operation import Operation
from fracas.engine.pools import Pool
from fracas.engine.questions import Question
from fracas.engine.trigger_event import TriggerEvent
from fracas.engine.using import use_ability
from fracas.engine.violations import find_use_violation
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.estimates import PROBABILITY_SCALE, TURN_SCALE, VALUE_SCALE, OutcomeEstimate
from fracas.tactics.evaluation import evaluate_default_benefit, evaluate_hp_change
from fracas.tactics.fighter_info import FighterInfo
from fracas.tactics.valuation import evaluate_damage_to_ally
from fracas.tactics.weights import EvaluationWeights

FighterT = TypeVar("FighterT", bound=Fighter)
AbilityT = TypeVar("AbilityT", bound=Ability)

# Returned by `answer_question` to fall back on the generic evaluation.
NO_ANSWER: Final = ""


@mypyc_attr(allow_interpreted_subclasses=True)
class Advice(Generic[FighterT, AbilityT]):
    """A game's bot policy: its costs, estimates and actions. See `estimates` for the units.

    Of the hooks, only `prepare_action` and those named `try_*` may change the fight.
    The defaults suit a game with one action per turn.
    """

    def __init__(self, fight: Fight) -> None:
        self.fight = fight
        self.weights = EvaluationWeights()
        # The effect flags that stop a fighter from attacking.
        self.disabling_flags: i64 = CANNOT_ACT
        # If False, `estimate_effective_hp` is called only at 0 HP, and `estimate_advantage` only on
        # a grid or when effects are present.
        self.has_effective_hp = False
        self.has_custom_advantage = False
        # Whether a monster may repeat its default attack within a turn without reevaluating.
        self.can_repeat_attack = True
        # If False, no bot uses a reaction that has no trigger.
        self.can_react_on_own_turn = True
        # Ids of human-controlled fighters, which a bot must not commit to any action.
        self.human_controlled_ids: set[int] = set()

    # Sheet evaluation

    def list_variants(self, user: FighterT, ability: AbilityT) -> list[Ability]:
        return [ability, *ability.variants.values()]

    def list_built_in_abilities(self, user: FighterT) -> list[Ability]:
        """Return the game's own actions that are evaluated as those on the sheet of `user` are."""
        return []

    def should_consider_target(
        self, user: FighterT, ability: AbilityT, target: FighterInfo, belief: BeliefState
    ) -> bool:
        """Return whether `user` considers `ability`, which deals no damage, on `target`."""
        return True

    def is_weapon_lost_on_use(self, ability: AbilityT) -> bool:
        return False

    def get_slot_level(self, ability: AbilityT) -> i64:
        """Return the level of the spell slot that `ability` spends, or 0."""
        return ability.level

    def get_effects(self, ability: AbilityT) -> tuple[Effect, ...]:
        return ability.effects

    def estimate_turns_per_round(self, user: FighterT) -> i64:
        return VALUE_SCALE

    def estimate_turn_gain(self, owner: FighterT, weapon: AbilityT, effect: Effect) -> i64:
        """Return the fraction of a turn that `effect` adds for `owner`; negative for a loss."""
        return (effect.actions + effect.extra_attacks) * self.get_turn_cost(owner, weapon)

    def configure_baseline(self, fighter: FighterT) -> None:
        """Put `fighter`, a rested copy, into the state used for its baseline estimates."""

    # Candidate evaluation

    def handle_belief_update(self, belief: BeliefState) -> None:
        """Called as `belief` is updated. Precompute what is too slow to compute per fighter."""

    def can_afford_actions(self, user: FighterT, ability: AbilityT) -> bool:
        """Return False to skip `ability` before the costlier `is_ability_available`."""
        return True

    def is_ability_available(self, user: FighterT, ability: AbilityT) -> bool:
        """Return whether `user` can use `ability` now, or could after `prepare_action`."""
        return find_use_violation(self.fight, user, ability) is None

    def get_turn_cost(self, user: FighterT, ability: AbilityT) -> i64:
        """Return the fraction of a turn that `ability` takes; 0 if it displaces no attack."""
        return TURN_SCALE

    def get_movement_turn_cost(self, user: FighterT, distance: i64) -> i64:
        """Return the fraction of a turn that moving `distance` half squares takes."""
        return 0

    def get_free_movement(self, user: FighterT) -> i64:
        """Return the half squares that `user` can still move without giving up an action."""
        return 0

    def get_turn_mobility(self, fighter: FighterT) -> tuple[i64, i64, i64]:
        """Return, for a whole turn: its free squares, its squares per action, and its actions."""
        speed = get_max_speed(fighter) // self.fight.movement_rules.square_size
        return speed, speed, 1

    def can_make_opportunity_attack(self, enemy: FighterT, mover: FighterT) -> bool:
        """Return whether `enemy` could attack `mover` for leaving its reach."""
        return False

    def estimate_advantage(self, user: FighterT, weapon: AbilityT, target: FighterT) -> i64:
        """Return the attack's net advantage, excluding any from the resistances of `target`."""
        return 0

    def estimate_hp_loss(
        self, user: FighterT, ability: AbilityT, target: FighterT | None, estimate: OutcomeEstimate
    ) -> i64:
        """Return the mean HP that one use removes. `target` is None if its sheet is unknown."""
        return estimate.damage

    def estimate_effective_hp(self, fighter: FighterT, hp: i64, belief: BeliefState) -> i64:
        """Return the damage needed to defeat `fighter`, given its apparent `hp`."""
        return hp

    def estimate_death_risk(self, fighter: FighterT) -> i64:
        """Return the chance, in thousandths, that `fighter` at 0 HP dies unless it is helped."""
        return 0

    def are_equivalent_targets(self, first: FighterT, second: FighterT) -> bool:
        """Compare two targets that have the same sheet and HP, and no effects."""
        return first.damage_taken == second.damage_taken

    def estimate_side_effect_value(
        self, user: FighterT, candidate: CandidateAction, chance: i64, belief: BeliefState
    ) -> i64:
        """Return the value to `user` of the side effects of `candidate`; negative for a loss.

        This excludes the effect on its targets.
        """
        return 0

    def get_remaining_resource_fraction(self, user: FighterT, ability: AbilityT) -> i64:
        """Return the fraction of the resource that would remain after a use, in thousandths."""
        if ability.mana:
            return (user.mana - ability.mana) * PROBABILITY_SCALE // max(1, user.max_mana)
        if not ability.uses or ability.is_per_encounter:
            return PROBABILITY_SCALE
        usage = find_ability_usage(user, ability)
        use_count = i64(0) if usage is None else usage.use_count
        return (ability.uses - 1 - use_count) * PROBABILITY_SCALE // ability.uses

    # Evaluation of the game's own mechanics. A value is positive if it favors the viewer's side.

    def estimate_damage_cost(self, ally: FighterInfo, damage: i64, belief: BeliefState) -> i64:
        """Return the value of preventing `damage`, which is certain, to `ally`."""
        return evaluate_damage_to_ally(belief, ally, damage)

    def evaluate_pending_harm(
        self, victim: FighterInfo, event_kind: i64, amount: i64, belief: BeliefState
    ) -> i64:
        """Return the value of an event of `amount` on `victim`. By default that is damage."""
        return evaluate_hp_change(belief, victim, -amount)

    def evaluate_game_operation(
        self,
        context: AbilityContext,
        operation: Operation,
        target: FighterInfo,
        belief: BeliefState,
    ) -> i64:
        """Return the value of an `operation` that the engine does not define, on `target`."""
        return evaluate_default_benefit(belief)

    def evaluate_pool_change(
        self, owner: FighterInfo, pool: Pool, change: i64, is_payment: bool, belief: BeliefState
    ) -> i64:
        """Return the value to the side of `owner` of `change` to one of the game's pools."""
        return evaluate_default_benefit(belief) * max(-4, min(4, change))

    def evaluate_granted_action(
        self, user: FighterInfo, action: AbilityT, event: TriggerEvent | None, belief: BeliefState
    ) -> i64:
        """Return the value of taking the built-in `action` for free, in response to `event`."""
        return evaluate_default_benefit(belief)

    # Execution

    def try_action(
        self, user: FighterT, action: AbilityT, targets: tuple[Fighter, ...], belief: BeliefState
    ) -> bool:
        """Use the built-in `action` if the rules and the sheet allow it. Return True if used."""
        is_forbidden = action.action_id in user.never_uses
        if is_forbidden or find_use_violation(self.fight, user, action) is not None:
            return False
        belief.invalidate_view()
        use_ability(self.fight, user, action, targets)
        return True

    def select_first_actor(
        self, active_fighters: tuple[Fighter, ...], belief: BeliefState
    ) -> Fighter:
        return active_fighters[0]

    def prepare_action(
        self, user: FighterT, ability: AbilityT, target: FighterT, belief: BeliefState
    ) -> None:
        """Take any free steps that must precede the selected `ability`."""

    def try_alternative_action(
        self,
        user: FighterT,
        candidate: CandidateAction,
        target: FighterT,
        value: i64,
        belief: BeliefState,
    ) -> bool:
        """Take a game-specific action if it beats `candidate`, of `value`. Return True if taken."""
        return False

    def try_retrieve_weapon(self, user: FighterT) -> bool:
        """Move to or pick up a weapon that `user` threw and needs. Return whether it did."""
        return False

    def try_fallback_action(
        self, user: FighterT, is_out_of_range: bool, belief: BeliefState
    ) -> bool:
        """Use the rest of the turn when no candidate remains. Return whether anything was done."""
        return False

    def should_consider_reaction(self, fighter: FighterT, belief: BeliefState) -> bool:
        """Return whether `fighter` considers a reaction that costs a resource."""
        return True

    def answer_question(self, question: Question, belief: BeliefState) -> str:
        return NO_ANSWER
