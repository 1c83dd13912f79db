"""`Fight`: the fighters, the shared state, and the interface for dice rolls and questions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.dice.roll_recorder import (
    KIND_DAMAGE,
    KIND_DIE,
    KIND_EXPRESSION,
    KIND_IGNORED,
    KIND_INITIATIVE,
    KIND_SPECIAL,
)
from fracas.dice.roller import Roller
from fracas.engine.ability import RECEIVED_EVENTS, Ability
from fracas.engine.context import AbilityContext
from fracas.engine.effect import Effect
from fracas.engine.events import EventLog
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.formula import FormulaTerm
from fracas.engine.pool_definition import REFILL_TURN
from fracas.engine.questions import (
    NO,
    NOT_ROLLED,
    PURPOSE_ROLL_OFF,
    PURPOSE_SECRET,
    AnswerProvider,
    Question,
    create_dice_request,
    create_die_request,
)
from fracas.engine.sort_keys import MAX_SORT_KEY, build_sort_key, extract_fighter_id
from fracas.engine.trigger_event import TriggerEvent
from fracas.grid.board import Board
from fracas.grid.layout import MapLayout
from fracas.grid.lighting import BRIGHT, MapLighting

if TYPE_CHECKING:
    from fracas.engine.fog_hooks import FogHooks
    from fracas.engine.movement_rules import Footwork
    from fracas.engine.ruleset import Ruleset

NO_INDEX: Final = -1
MULTIPLE_SIDES: Final = -2
MAX_COMBATANT_COUNT: Final = 1000


@final
class Fight:
    """One fight. As with `Fighter`, the attributes that `reset` assigns are the saved state."""

    STORAGE_KEYS: ClassVar[dict[str, str]] = {
        "attack_count": "attacks_made",
        "dropped_weapons": "lying",
        "is_ended_by_gm": "is_called_off",
        "is_extended_by_gm": "is_held_open",
        "retired_labels": "old_labels",
        "toggled_doors": "flipped_doors",
    }
    ADDED_STORAGE_KEYS: ClassVar[tuple[str, ...]] = ("lighting_changes",)

    def __init__(self, rules: Ruleset[Any, Any], sides: list[str]) -> None:
        self.rules: Final = rules
        self.sides = sides
        self.fighters = vec[Fighter]()
        # Creatures, abilities and effects defined by the sheets and the game, by key.
        self.registry: dict[str, object] = {}
        # The events that any ability responds to, and subsets: those that a creature besides their
        # subject responds to, those that effects respond to, and the union of these two.
        self.trigger_mask: i64 = 0
        self.observed_trigger_mask: i64 = 0
        self.effect_trigger_mask: i64 = 0
        self.shared_trigger_mask: i64 = 0
        self.needs_context = False
        self.adjustment_mask: i64 = 0
        self.has_turn_pools = False
        self.has_commanded_summons = False
        # The commanded summons that make the current attack together.
        self.joint_attackers: tuple[Fighter, ...] = ()
        # Cache for `roster.create_summon`.
        self.summon_cache: dict[tuple[Fighter, Fighter, Fighter], Fighter] = {}
        # The innermost use of an ability, if it has a context.
        self.context: AbilityContext | None = None
        # The types of the damage that is being computed, kept only if a trigger may read them.
        self.pending_damage_types: tuple[str, ...] = ()
        # The total minus the DC of the latest check or save.
        self.last_margin: i64 = 0
        self.roller = Roller()
        self.answerer = AnswerProvider()
        # Whether event logging is enabled. Rules write to `log` only if it is, so that the
        # simulator formats no text.
        self.watched = False
        self.log = EventLog()
        # True in live play, where players may roll manually and supply missing stats.
        self.is_live = False
        # If True, hidden fighters cannot be targeted by bots on other sides.
        self.enforces_hiding = False
        # Tactics id for fighters whose sheets specify none.
        self.default_tactics: i64 = 0
        # Whether players see monsters' exact HP.
        self.is_monster_hp_public = False
        # The fog of war of a live fight. Rules consult it only if `watched` or `is_live` is True.
        self.fog: FogHooks | None = None
        self.trigger_stack: tuple[tuple[Fighter, Ability], ...] = ()
        self.chained_trigger_count: i64 = 0
        rules.fight = self
        self.movement_rules: Footwork[Any] = rules.footwork()
        self.movement_rules.fight = self
        self.board: Board | None = None
        self.lighting: MapLighting | None = None
        self.is_map_fully_bright = True
        # True if there is a map and the game's movement rules enforce it.
        self.uses_grid = False
        # True if nothing on the map affects line of sight or cover.
        self.is_unobstructed = True
        # Cache for `reach.get_area_squares`.
        self.area_cache: dict[tuple[Ability, int, int, tuple[int, ...]], set[int]] = {}
        self.cached_square_count: i64 = 0
        # Incremented when a step displaces another fighter, so that the mover refreshes occupancy.
        self.displacement_count: i64 = 0
        # Id of the first hero downed since the simulator last cleared this. No rule reads it.
        self.first_downed_hero_id: i64 = NO_INDEX
        # Per side, the sort key of the fighter with the lowest HP. Invalidated by healing and by
        # any status or roster change.
        self.weakest_sort_keys = vec[i64]()
        self.is_weakest_cache_valid = False
        # Scratch space for sorting fighters, with one element for each. It saves an allocation.
        self.sort_buffer = vec[i64]()
        # Indices of two opposed fighters, cached by `find_remaining_side`.
        self.first_opponent_index: i64 = 0
        self.second_opponent_index: i64 = 0

    def set_layout(self, layout: MapLayout, lighting: MapLighting | None = None) -> None:
        self.board = Board(layout)
        lighting = self.lighting = lighting or MapLighting(layout, BRIGHT, {}, [])
        self.is_map_fully_bright = lighting.is_fully_bright
        self.uses_grid = self.movement_rules.binds
        self.is_unobstructed = layout.is_obstacle_free

    def get_board(self) -> Board:
        """Return the board, synchronized with `toggled_doors`. The fight must have a map."""
        board = self.board
        assert board is not None, "get_board requires a fight with a map"
        if board.toggled_doors is not self.toggled_doors:
            board.set_toggled_doors(self.toggled_doors)
        return board

    def has_darkness(self) -> bool:
        """Return False if every square is known to be bright, so that light can be ignored."""
        return not self.is_map_fully_bright or len(self.lighting_changes) > 0

    def reset(self) -> None:
        self.is_weakest_cache_valid = False
        self.round: i64 = 0
        self.turn: i64 = 0
        # Whether the fight has ended. `winner` is then an index in `sides`, or NO_INDEX.
        self.over: bool = False
        self.winner: i64 = NO_INDEX
        self.has_effects: bool = False
        self.attack_count: i64 = 0
        self.is_stalemate: bool = False
        # GM overrides: end the fight early, or keep it running with only one side left.
        self.is_ended_by_gm: bool = False
        self.is_extended_by_gm: bool = False
        self.retired_labels: tuple[str, ...] = ()
        self.toggled_doors: tuple[int, ...] = ()
        # The GM's changes of ambient light, oldest first, as (level, left, top, right, bottom).
        self.lighting_changes: tuple[tuple[int, int, int, int, int], ...] = ()
        # Thrown weapons on the ground, as (weapon, x, y).
        self.dropped_weapons: tuple[tuple[Ability, int, int], ...] = ()

    def add_fighter(self, fighter: Fighter) -> None:
        fighter.id = len(self.fighters)
        self.is_weakest_cache_valid = False
        self.fighters = append(self.fighters, fighter)
        self.rules.fighters.append(fighter)
        if len(self.sort_buffer) < len(self.fighters):
            self.sort_buffer = append(self.sort_buffer, 0)
        self.index_fighter(fighter)

    def index_fighter(self, fighter: Fighter) -> None:
        """Enable the events and checks that the sheet of `fighter` needs."""
        fighter.fight = self
        self.has_commanded_summons = self.has_commanded_summons or fighter.is_commanded
        self.effect_trigger_mask |= fighter.effect_trigger_mask
        self.observed_trigger_mask |= fighter.observed_trigger_mask
        self.shared_trigger_mask = self.observed_trigger_mask | self.effect_trigger_mask
        self.trigger_mask |= fighter.trigger_mask | self.shared_trigger_mask
        self.needs_context = self.needs_context or fighter.needs_context
        self.adjustment_mask |= fighter.adjustment_mask
        for definition in fighter.pool_definitions:
            self.has_turn_pools = self.has_turn_pools or definition.refill_period == REFILL_TURN

    def index_effect(self, effect: Effect) -> None:
        """Enable the adjustments of `effect`, which may come from another fight's sheets."""
        self.adjustment_mask |= effect.adjustment_mask

    def truncate_fighters(self, fighter_count: i64) -> None:
        """Remove all fighters after the first `fighter_count`."""
        if len(self.fighters) > fighter_count:
            self.fighters = self.fighters[:fighter_count]
            del self.rules.fighters[fighter_count:]

    def update_winner(self) -> None:
        """Update `over` and `winner`. The fight is over when no opposed sides remain."""
        self.is_weakest_cache_valid = False
        if self.is_ended_by_gm:
            return
        side = self.find_remaining_side()
        if side == MULTIPLE_SIDES:
            self.over = False
            self.is_extended_by_gm = False
            self.winner = NO_INDEX
            return
        self.over = side == NO_INDEX or not self.is_extended_by_gm
        self.winner = side if self.over else i64(NO_INDEX)

    def find_remaining_side(self) -> i64:
        """Return the only side with a fighter up, or MULTIPLE_SIDES, or NO_INDEX if there is none.

        The last opposed pair found is cached, which avoids a scan while both are up.
        """
        fighters = self.fighters
        if self.second_opponent_index < len(fighters):
            first = fighters[self.first_opponent_index]
            second = fighters[self.second_opponent_index]
            are_both_up = first.status == STATUS_UP and second.status == STATUS_UP
            is_commanded = first.is_commanded or second.is_commanded
            if are_both_up and first.side != second.side and not is_commanded:
                return MULTIPLE_SIDES
        side: i64 = NO_INDEX
        side_member_index: i64 = 0
        # Iterate in reverse: fighters listed first tend to drop first, which invalidates the cache.
        for index in range(len(fighters) - 1, -1, -1):
            fighter = fighters[index]
            if fighter.status == STATUS_UP and fighter.side != side and not fighter.is_commanded:
                if side != NO_INDEX:
                    self.first_opponent_index, self.second_opponent_index = index, side_member_index
                    return MULTIPLE_SIDES
                side, side_member_index = fighter.side, index
        return side

    def record_fighter_downed(self, fighter: Fighter) -> None:
        fighter.was_downed = True
        if fighter.is_hero and self.first_downed_hero_id == NO_INDEX:
            self.first_downed_hero_id = fighter.id

    def die(
        self,
        fighter: Fighter,
        name: str,
        sides: i64,
        net_advantage: i64 = 0,
        bonus: i64 = 0,
        purpose: str = "",
    ) -> i64:
        """Roll a single die with `sides` faces for `fighter`, and return the result.

        One more die is rolled per point of `net_advantage`: the highest counts if it is positive,
        and the lowest if it is negative. `name` labels the roll in the log. `bonus` is not added;
        it and `purpose` describe the roll to a player who rolls manually: see `RollRequest`.
        """
        kind: i64 = KIND_DIE
        if purpose:
            is_roll_off = purpose in (PURPOSE_ROLL_OFF, PURPOSE_SECRET)
            kind = i64(KIND_IGNORED) if is_roll_off else i64(KIND_SPECIAL)
        self.begin_roll(fighter, name, kind)
        if self.is_live:
            manual_total = self.answerer.get_manual_total(
                create_die_request(fighter, name, sides, net_advantage, bonus, purpose)
            )
            if manual_total != NOT_ROLLED:
                return manual_total
        elif net_advantage == 0 and not self.watched:
            return self.roller.roll_die(sides)
        result = self.roll_logged_die(fighter, name, sides)
        for _ in range(abs(net_advantage)):
            reroll = self.roll_logged_die(fighter, name, sides)
            result = max(result, reroll) if net_advantage > 0 else min(result, reroll)
        return result

    def begin_roll(self, fighter: Fighter, name: str, kind: i64) -> None:
        if name == "initiative":
            # Who goes first matters much less once the fight is under way.
            kind = KIND_INITIATIVE if self.round <= 1 else KIND_IGNORED
        self.roller.begin_roll(fighter.side, kind)

    def roll_logged_die(self, fighter: Fighter, name: str, sides: i64) -> i64:
        face = self.roller.roll_die(sides)
        if self.watched:
            self.log.add_detail(f"{name} d{sides} [{face}]", fighter.is_secret())
        return face

    def roll(
        self,
        fighter: Fighter,
        name: str,
        dice: DiceExpression,
        is_doubled: bool = False,
        bonus: i64 = 0,
    ) -> i64:
        """Return the total of `dice`, rolled for `fighter` or entered manually in live play.

        `is_doubled` doubles the dice but not the constant. `name` and `bonus` are as in `die`.
        """
        term = dice.variable_term
        if term is not None:
            assert isinstance(term, FormulaTerm)
            context = self.context or AbilityContext(self, fighter, None)
            fixed_total = self.roll(fighter, name, term.fixed_dice, is_doubled, bonus)
            total = fixed_total + self.evaluate_term(context, term, is_doubled, context.get_label())
            if self.watched and fixed_total and not term.fixed_dice.has_dice:
                self.log.add_detail(f"{fixed_total:+} modifier", fighter.is_secret())
            return total
        if self.is_live and dice.has_dice:
            manual_total = self.answerer.get_manual_total(
                create_dice_request(fighter, name, dice, is_doubled, bonus)
            )
            if manual_total != NOT_ROLLED:
                return manual_total
        self.begin_roll(
            fighter, name, i64(KIND_DAMAGE) if name == "damage" else i64(KIND_EXPRESSION)
        )
        if not self.watched or not dice.has_dice:
            return dice.roll_total(self.roller, is_doubled)
        total, roll_text = dice.roll_with_text(self.roller, is_doubled)
        self.log.add_detail(f"{name} {roll_text}", fighter.is_secret())
        return total

    def evaluate_term(
        self, context: AbilityContext, term: FormulaTerm, is_doubled: bool, source_name: str
    ) -> i64:
        """Return the value of the variable part of a dice field, and log its working."""
        context.is_doubled = is_doubled
        value = term.formula.evaluate(context)
        context.is_doubled = False
        if self.watched and value and not term.is_dice_only():
            # The formula can name a monster's pool, and its value can be the pool's count.
            is_secret = context.user.is_secret() or not context.user.get_controller()
            self.log.add_detail(term.format_value(context, value, source_name), is_secret)
        return value

    def request_stat_if_missing(self, fighter: Fighter, stat: str, fallback_stat: str = "") -> None:
        """In live play, ask for `stat` if the sheet has neither it nor `fallback_stat`."""
        is_missing = self.is_live and self.answerer.is_stat_missing(fighter, stat)
        if is_missing and self.answerer.is_stat_missing(fighter, fallback_stat or stat):
            self.answerer.request_stat(fighter, stat)

    def ask(self, question: Question) -> str:
        """Return the answer to `question`, or NO if its respondent has left the fight."""
        return question.answer if self.ask_concurrent_questions((question,)) is not None else NO

    def ask_concurrent_questions(self, questions: tuple[Question, ...]) -> Question | None:
        """Open all `questions` at once. Return the first one not answered NO, or None."""
        while questions:
            answered = self.answerer.answer_questions(questions)
            if answered is not None and answered.answer != NO:
                return answered
            if self.over or (answered is not None and len(questions) == 1):
                break
            questions = tuple(
                [
                    question
                    for question in questions
                    if question.answer != NO and question.respondent.is_in_fight()
                ]
            )
        return None

    def has_listener(self, kind: i64, subject: Fighter) -> bool:
        """Return whether any ability may respond when an event in the mask `kind` has `subject`."""
        return (subject.trigger_mask | self.shared_trigger_mask) & kind != 0

    def dispatch(self, event: TriggerEvent, kind: i64, subject: Fighter) -> None:
        """Run the abilities that respond to the stage `kind` of `event`, and may change it."""
        if self.has_listener(kind, subject):
            self.rules.dispatch_event(event, kind, subject)

    def fire(
        self,
        kind: i64,
        subject: Fighter,
        other: Fighter | None,
        cause: Ability | None = None,
        outcome: i64 = 0,
        amount: i64 = 0,
    ) -> None:
        """Dispatch an event that the caller does not read back.

        `other` is the other fighter involved, and `cause` is the ability that raised the event.
        """
        if self.has_listener(kind, subject):
            if kind & RECEIVED_EVENTS:
                event = TriggerEvent(other, subject, cause, amount)
            else:
                event = TriggerEvent(subject, other, cause, amount)
            event.outcome = outcome
            self.rules.dispatch_event(event, kind, subject)

    def is_unseen_by_player(self, chooser: Fighter, other: Fighter) -> bool:
        """Return whether `chooser` is a player's, and the fog keeps `other` from its choices."""
        return self.is_live and other.is_out_of_sight() and bool(chooser.get_controller())

    def is_hp_public(self, fighter: Fighter) -> bool:
        """Return whether players see the exact HP of `fighter`."""
        return self.is_monster_hp_public or bool(fighter.get_controller())

    def find_weakest_enemy(self, fighter: Fighter) -> Fighter | None:
        """Return the enemy in the fight with the lowest HP. Ties go to the lowest id."""
        # In live play the GM can change HP directly, so the cache cannot be trusted.
        if self.is_live or not self.is_weakest_cache_valid:
            self.rebuild_lowest_hp_cache()
        min_sort_key: i64 = MAX_SORT_KEY
        for side in range(len(self.weakest_sort_keys)):
            if side != fighter.side:
                min_sort_key = min(min_sort_key, self.weakest_sort_keys[side])
        if min_sort_key == MAX_SORT_KEY:
            return None
        return self.fighters[extract_fighter_id(min_sort_key)]

    def rebuild_lowest_hp_cache(self) -> None:
        while len(self.weakest_sort_keys) < len(self.sides):
            self.weakest_sort_keys = append(self.weakest_sort_keys, MAX_SORT_KEY)
        sort_keys = self.weakest_sort_keys
        for side in range(len(sort_keys)):
            sort_keys[side] = MAX_SORT_KEY
        self.is_weakest_cache_valid = True
        for fighter in self.fighters:
            update_lowest_hp_keys(sort_keys, fighter)

    def set_hp(self, fighter: Fighter, hp: i64) -> None:
        """Set `fighter.hp`. Every HP change in play must use this, to keep the cache valid."""
        self.is_weakest_cache_valid = self.is_weakest_cache_valid and hp <= fighter.hp
        fighter.hp = hp
        if self.is_weakest_cache_valid:
            update_lowest_hp_keys(self.weakest_sort_keys, fighter)

    def list_enemies(self, fighter: Fighter) -> tuple[Fighter, ...]:
        return tuple(
            [other for other in self.fighters if other.side != fighter.side and other.is_in_fight()]
        )

    def list_allies(self, fighter: Fighter) -> tuple[Fighter, ...]:
        """Return the fighters still in the fight on the side of `fighter`, including itself."""
        return tuple(
            [other for other in self.fighters if other.side == fighter.side and other.is_in_fight()]
        )


def update_lowest_hp_keys(sort_keys: vec[i64], fighter: Fighter) -> None:
    if fighter.is_in_fight():
        side = fighter.side
        sort_keys[side] = min(sort_keys[side], build_sort_key(fighter, -fighter.hp))
