"""The selection state of one page, which determines the actor and the sheet that it displays."""

from typing import Literal

from pydantic import BaseModel

from fracas.engine.fighter import Fighter
from fracas.live.participants import Participant
from fracas.live.views.action_menu import can_use_any_weapon
from fracas.web.table.view_cache import ViewCache


def find_visible_fighter(
    view_cache: ViewCache, participant: Participant, combatant_id: str
) -> Fighter | None:
    fighters = view_cache.get_visible_fighters(participant).values() if combatant_id else ()
    ids = view_cache.table.ids
    return next(
        (fighter for fighter in fighters if ids.get_combatant_id(fighter) == combatant_id), None
    )


class SelectionUpdate(BaseModel):
    """A WebSocket message from a page. Omitted fields keep their values."""

    # The ids of the creature whose panel is shown, and of its selected `MenuAction`.
    actor: str = ""
    action: str = ""
    edge: Literal["", "advantage", "disadvantage"] = ""
    # GM only: whether every creature is offered as a target of the action.
    ignores_reach: bool = False
    # The ids of the creature whose stat block is shown, and of one that must get a target button.
    sheet: str = ""
    target: str = ""
    whole_log: bool = False
    # The state at the last render. A reconnecting page sends it back, so that a selection from a
    # turn that has ended meanwhile is cleared.
    last_turn: tuple[int, str, list[str]] | None = None
    last_actor: str = ""
    last_event_count: int = 0
    could_attack: bool = False
    # GM only: the number of the step, by id, at which a bot played a member of the acting group.
    bot_step_numbers: dict[str, int] = {}
    last_step_number: int = 0


class PageSelection(SelectionUpdate):
    def apply_update(self, update: SelectionUpdate) -> None:
        for name in update.model_fields_set:
            setattr(self, name, getattr(update, name))

    def refresh_selection_and_get_actor(
        self, view_cache: ViewCache, participant: Participant
    ) -> Fighter | None:
        """Clear the fields that no longer apply, and return the fighter whose panel is shown."""
        if participant.is_gm:
            self.record_bot_turn(view_cache, participant)
        self.clear_stale_fields(view_cache, participant)
        actor = self.choose_actor(view_cache, participant)
        actor_id = view_cache.table.ids.get_combatant_id(actor) if actor else ""
        if self.last_actor not in ("", actor_id):
            self.clear_selected_action()
        self.last_actor = actor_id
        return actor

    def clear_selected_action(self) -> None:
        self.action, self.edge, self.ignores_reach = "", "", False

    def record_bot_turn(self, view_cache: ViewCache, participant: Participant) -> None:
        """Update `bot_step_numbers`. A bot's turn for one member leaves its group's turn open."""
        view, step = view_cache.get_view(participant), view_cache.step
        is_same_turn = self.last_turn == (view.round, view.phase, view.acting)
        self.bot_step_numbers = {
            combatant_id: number
            for combatant_id, number in self.bot_step_numbers.items()
            if is_same_turn and number <= step.number
        }
        action = step.action if is_same_turn and step.number > self.last_step_number else None
        if action and action["verb"] == "bot" and not action["arguments"].get("mode"):
            for combatant_id in action["arguments"].get("targets") or ():
                fighter = find_visible_fighter(view_cache, participant, combatant_id)
                if fighter is not None and fighter.name in view.acting and len(view.acting) > 1:
                    self.bot_step_numbers[combatant_id] = step.number
                    self.actor = ""
        self.last_step_number = step.number

    def clear_stale_fields(self, view_cache: ViewCache, participant: Participant) -> None:
        """Clear selections from earlier turns, using only what `participant` can see."""
        view = view_cache.get_view(participant)
        event_count = len(view_cache.get_events(participant))
        turn = (view.round, view.phase, view.acting)
        actor = find_visible_fighter(view_cache, participant, self.actor or self.last_actor)
        is_acting = actor is not None and (
            actor.name in view.acting
            or (
                participant.can_control_fighter(actor)
                and view_cache.fight.rules.can_queue_command(actor)
            )
        )
        if self.last_turn and turn != self.last_turn:
            is_turn_open = is_acting and (turn[:2] == self.last_turn[:2] or len(view.acting) == 1)
            if not is_turn_open:
                self.actor = self.sheet = self.target = ""
                self.clear_selected_action()
        if participant.is_gm and actor is not None:
            # The panel leaves a group's member when it uses up its attacks, but not when it moves.
            can_attack = can_use_any_weapon(view_cache.live_fight, actor)
            is_finished = not can_attack and (self.could_attack or not is_acting)
            if is_finished and event_count != self.last_event_count:
                self.actor = ""
            self.could_attack = can_attack
        self.last_turn, self.last_event_count = turn, event_count

    def choose_actor(self, view_cache: ViewCache, participant: Participant) -> Fighter | None:
        """Return the selected fighter, or an acting one with actions left, or any owned one."""
        owned_fighters = view_cache.get_owned_fighters(participant)
        selected_fighter = find_visible_fighter(view_cache, participant, self.actor)
        if selected_fighter is not None and selected_fighter.name in owned_fighters:
            return selected_fighter
        acting_fighters = [
            fighter
            for fighter in view_cache.fight.rules.acting()
            if fighter.name in owned_fighters and fighter.is_in_fight()
        ]
        ready_fighters = (
            fighter
            for fighter in acting_fighters
            if view_cache.table.ids.get_combatant_id(fighter) not in self.bot_step_numbers
            and can_use_any_weapon(view_cache.live_fight, fighter)
        )
        fallback_fighters = sorted(
            owned_fighters.values(),
            key=lambda fighter: (not fighter.is_in_fight(), not fighter.is_hero),
        )
        return next(ready_fighters, None) or next(iter(acting_fighters or fallback_fighters), None)
