"""Renders the turn panel: whose turn it is, the actor with its notices, and its action menu."""

from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from fracas.commands.action import Action
from fracas.engine.fighter import Fighter
from fracas.errors import Refusal
from fracas.live.commands.parser import get_game_verbs
from fracas.live.fighter_status import can_bot_play_fighter
from fracas.live.fog.tracker import get_fog
from fracas.live.participants import SPECTATOR, Participant
from fracas.live.views.action_menu import (
    ActionMenu,
    MenuAction,
    build_action_menu,
    build_empty_menu,
    can_use_any_ability,
    list_urgent_verbs,
)
from fracas.live.views.action_options import ActionOption
from fracas.live.views.prompts import list_queued_actor_ids
from fracas.live.views.stat_block import describe_fighter_abilities
from fracas.live.waiting.dormancy import is_unaware
from fracas.web.table.attributes import format_action_attribute
from fracas.web.table.fragment_cache import render_macro
from fracas.web.table.labels import get_verb_title
from fracas.web.table.rows import CombatantRow
from fracas.web.table.selection import PageSelection, find_visible_fighter
from fracas.web.table.view_cache import ViewCache

# With more actions than this, a phone shows only their names.
MAX_SHORT_LIST_LENGTH = 5


class TurnPanelRenderer:
    """The panel of one page. It is a sequence of fragments, of which a command changes few."""

    def __init__(
        self,
        view_cache: ViewCache,
        participant: Participant,
        selection: PageSelection,
        actor: Fighter | None,
    ) -> None:
        self.view_cache = view_cache
        self.participant = participant
        self.selection = selection
        self.actor = actor
        self.render_fragment = view_cache.fragments.render_fragment
        self.view = view_cache.get_view(participant)
        self.rows = view_cache.get_rows(participant)
        self.is_gm = participant.is_gm
        self.game = view_cache.table.encounter.game
        self.verbs = get_game_verbs(self.game)
        self.owned_fighters = view_cache.get_owned_fighters(participant)
        self.has_coach = self.is_gm or (
            bool(self.owned_fighters) and view_cache.live_fight.can_coach_players()
        )
        self.absent_names = list_absent_fighter_names(view_cache, participant)
        self.actor_id = self.rows[actor.name].id if actor else ""
        fight, step = view_cache.fight, view_cache.step
        self.is_queued = self.actor_id in list_queued_actor_ids(step, fight, view_cache.table.ids)
        self.is_acting = False
        self.menu: ActionMenu | None = None
        # (name, keyword) for each verb that an owned creature holds ready, in any turn.
        self.readied_verbs: list[tuple[str, str]] = []
        self.error_message = ""
        try:
            view_cache.table.require_house_rules()
        except Refusal as refusal:
            self.error_message = str(refusal) if self.is_gm else ""
        else:
            if actor is not None and actor.is_in_fight() and not fight.over:
                self.load_menu(actor)

    def load_menu(self, actor: Fighter) -> None:
        view_cache, selection, participant = self.view_cache, self.selection, self.participant
        rules, questions = view_cache.fight.rules, view_cache.step.questions
        has_question = any(question["who"] == actor.id for question in questions)
        can_queue_command = rules.can_queue_command(actor) and not (has_question or self.is_queued)
        if questions and (self.is_gm or not can_queue_command):
            return
        priority_target = find_visible_fighter(view_cache, participant, selection.target)
        self.is_acting = actor in rules.acting() or can_queue_command
        # Out of turn, a player's page shows only usable abilities, and there are seldom any.
        if (
            self.is_gm
            or self.is_acting
            or selection.action
            or can_use_any_ability(view_cache.live_fight, actor)
        ):
            self.menu = build_action_menu(
                view_cache.scratch_fight,
                actor.id,
                participant,
                selection.action,
                selection.edge,
                priority_target.name if priority_target else "",
                view_cache.table.ids,
                ignores_reach=selection.ignores_reach and self.is_gm,
            )
        else:
            self.menu = build_empty_menu(view_cache.live_fight, actor, participant)
        self.readied_verbs = [
            (fighter.name, keyword)
            for fighter, keyword in list_urgent_verbs(self.game, self.owned_fighters.values())
            if fighter.is_in_fight()
        ]

    def render_panel(self, fight_name: str) -> str:
        view, actor, menu = self.view, self.actor, self.menu
        fragments = [self.render_status(fight_name)]
        is_actor_shown = view.acting or self.selection.actor or not view.questions
        if actor and is_actor_shown and not (view.over or self.absent_names):
            fragments += [self.render_actor_header(actor), self.render_actor_notices(actor)]
        if self.error_message:
            fragments.append(render_macro("render_problem", self.error_message))
        if actor and menu:
            descriptions = describe_fighter_abilities(self.view_cache.live_fight, actor)
            fragments += [
                self.render_action_buttons(actor, menu, descriptions),
                self.render_selected_action(menu, descriptions),
                self.render_other_actions(actor, menu),
            ]
        return "\n".join(filter(None, fragments))

    def render_status(self, fight_name: str) -> str:
        view, actor, rows, fragments = self.view, self.actor, self.rows, []
        if view.over:
            fragments.append(
                self.render_fragment(
                    "ending",
                    self.actor_id,
                    winner=view.winner,
                    is_gm=self.is_gm,
                    has_coach=self.has_coach,
                    actor=actor and actor.name,
                    actor_id=self.actor_id,
                    fight_name=fight_name,
                )
            )
        elif not actor or not (self.is_gm or self.is_acting):
            is_turn = not (view.questions or self.owned_fighters.keys() >= set(view.acting))
            names = tuple(view.acting if is_turn else view.awaited)
            is_unseated = not (actor or self.participant == SPECTATOR or self.absent_names)
            fragments.append(render_macro("render_waiting_header", names, is_turn, is_unseated))
        if self.absent_names:
            dead_names = {name for name, row in rows.items() if row.health == "dead"}
            absences = tuple((name, name in dead_names) for name in self.absent_names)
            fragments.append(render_macro("render_absence_notice", absences))
        return "\n".join(fragments)

    def render_actor_header(self, actor: Fighter) -> str:
        view, display, row = self.view, self.game.display, self.rows[actor.name]
        is_playable = not (view.questions or self.error_message)
        can_attack = is_playable and self.is_acting and can_bot_play_fighter(actor)
        has_bot_button = (
            self.is_gm
            and can_attack
            and self.actor_id not in self.selection.bot_step_numbers
            and (actor.is_hero or view.phase not in display.shortcuts)
        )
        group_ids = [
            self.view_cache.table.ids.get_combatant_id(fighter)
            for fighter in (self.view_cache.fight.rules.acting() if has_bot_button else ())
            if fighter.is_in_fight() and not (fighter.is_hero or actor.is_hero)
        ]
        end_label = ""
        if self.menu and self.is_acting:
            count_text = f" for all {self.menu.acting_count}" * (self.menu.acting_count > 1)
            end_label = display.end_labels.get(view.phase, f"End turn{count_text}")
        return self.render_fragment(
            "actor_header",
            self.actor_id,
            row=row,
            is_gm=self.is_gm,
            is_acting=self.is_acting,
            shortcuts=display.shortcuts.get(view.phase, {}) if self.is_gm and is_playable else {},
            has_bot_button=has_bot_button,
            group_ids=group_ids,
            end_label=end_label,
            has_back_button=self.is_gm and bool(self.selection.actor) and not row.is_acting,
            has_coach=self.has_coach and can_attack,
        )

    def render_actor_notices(self, actor: Fighter) -> str:
        rows = self.rows
        selectable_names = (
            self.view.acting
            if self.is_gm
            else [name for name in rows if name in self.owned_fighters]
        )
        return self.render_fragment(
            "actor_notices",
            self.actor_id,
            actor=actor.name,
            is_gm=self.is_gm,
            readied_verbs=[
                (rows[name], keyword, self.render_verb_button(keyword, rows[name].id))
                for name, keyword in self.readied_verbs
            ],
            is_queued=self.is_queued,
            is_unaware=self.is_gm and self.is_acting and self.is_turn_skippable(actor),
            notes=rows[actor.name].notes,
            ids_by_name=[(name, rows[name].id) for name in selectable_names],
            threats=list(group_threats_by_enemy(self.view_cache, self.participant, actor).items()),
        )

    def is_turn_skippable(self, actor: Fighter) -> bool:
        """Return whether `fog skip` is off, and would pass the turn of `actor`."""
        fog = get_fog(self.view_cache.fight)
        return (
            fog is not None
            and not fog.state.skips_unaware
            and is_unaware(self.view_cache.live_fight, actor)
        )

    def render_verb_button(self, keyword: str, combatant_id: str) -> Markup:
        verb, title = self.verbs[keyword], get_verb_title(keyword, self.verbs)
        return render_macro(
            "render_verb_button", verb.name, title, verb.description, verb.needs_form, combatant_id
        )

    def render_action_buttons(
        self, actor: Fighter, menu: ActionMenu, descriptions: dict[str, str]
    ) -> str:
        """Render a button for each name, which selects its first usable variant."""
        actions_by_name: dict[str, MenuAction] = {}
        for action in menu.actions:
            if actions_by_name.setdefault(action.name, action).violation and not action.violation:
                actions_by_name[action.name] = action
        selected_name = menu.selected_action and menu.selected_action.name
        buttons = tuple(
            render_macro(
                "render_action_button",
                action.id,
                name,
                " · ".join(filter(None, (action.summary, action.cost))),
                descriptions.get(name),
                not action.violation,
                name == selected_name,
            )
            for name, action in actions_by_name.items()
            if self.is_acting or self.is_gm or not action.violation
        )
        return render_macro(
            "render_action_buttons",
            buttons,
            self.actor_id,
            is_long_action_list(menu),
            menu.can_move,
            self.is_acting and not actor.list_weapons(),
        )

    def render_selected_action(self, menu: ActionMenu, descriptions: dict[str, str]) -> str:
        action, selection, rows = menu.selected_action, self.selection, self.rows
        if action is None:
            return ""
        is_forced = selection.ignores_reach and self.is_gm
        aimed_action = build_action_with_modifiers(action, selection.edge, is_forced)
        options = menu.target_options.values()
        omitted_names = dict.fromkeys(name for option in options for name in option.omitted)
        caveats = ["before their hidden defences"] * any(option.note for option in options)
        caveats += [f"without {', '.join(omitted_names)}"] if omitted_names else []
        controls = self.render_fragment(
            "action_controls",
            action.id,
            action=action,
            game_toggles=menu.game_toggles,
            option_toggles=menu.option_toggles,
            edge=selection.edge,
            is_long_list=is_long_action_list(menu),
            note=action.note if self.is_gm else "",
        )
        return self.render_fragment(
            "selected_action",
            self.actor_id,
            action=action,
            aimed_action=aimed_action,
            actor_id=self.actor_id,
            is_gm=self.is_gm,
            is_armed=selection.action == action.id,
            controls=Markup(controls),
            caveats=caveats,
            targets=[
                build_target_button(rows[name], option, aimed_action)
                for name, option in menu.target_options.items()
            ],
            other_targets=[(name, rows[name].id) for name in menu.other_target_names],
            can_move=menu.can_move,
            description=selection.action and descriptions.get(action.name),
        )

    def render_other_actions(self, actor: Fighter, menu: ActionMenu) -> str:
        fight, buttons_by_cost = self.view_cache.fight, dict[str, list[Markup]]()
        for option in self.view_cache.list_built_in_actions(actor, self.participant):
            if (keyword := option.command.split()[0]) not in menu.featured_verbs:
                button = self.render_verb_button(keyword, self.actor_id)
                buttons_by_cost.setdefault(option.cost, []).append(button)
        return self.render_fragment(
            "other_actions",
            self.actor_id,
            actor_id=self.actor_id,
            featured_buttons=[
                self.render_verb_button(keyword, self.actor_id)
                for keyword in menu.featured_verbs
                if (actor.name, keyword) not in self.readied_verbs
            ],
            buttons_by_cost=list(buttons_by_cost.items()),
            can_move_away=self.is_acting
            and fight.board is None
            and fight.movement_rules.has_opportunity_attacks,
        )


class TargetButton(NamedTuple):
    id: str
    name: str
    action_attribute: Markup
    label: Markup


def build_target_button(row: CombatantRow, option: ActionOption, action: Action) -> TargetButton:
    # Omit a hit chance of 100% if the target has a hidden defense that may change it.
    chance = None if option.note and (option.chance or 0) > 0.9999 else option.chance
    label = render_macro("render_target", row, chance, option.critical, option.damage)
    return TargetButton(row.id, row.name, format_action_attribute(action, targets=[row.id]), label)


def is_long_action_list(menu: ActionMenu) -> bool:
    return len({action.name for action in menu.actions}) > MAX_SHORT_LIST_LENGTH


def build_action_with_modifiers(
    menu_action: MenuAction, advantage_name: str, is_forced: bool
) -> Action:
    """Return the action of `menu_action`, complete except for its targets or its square."""
    arguments = dict(menu_action.action.arguments)
    if advantage_name and menu_action.has_attack_roll:
        arguments["advantage"] = [advantage_name]
    return replace(menu_action.action, arguments=arguments, forced=is_forced)


def list_absent_fighter_names(view_cache: ViewCache, participant: Participant) -> list[str]:
    """Return the names of a player's creatures if none of them is in the fight."""
    owned_fighters = list(filter(participant.can_control_fighter, view_cache.fight.fighters))
    if participant.is_gm or any(fighter.is_in_fight() for fighter in owned_fighters):
        return []
    return [fighter.name for fighter in owned_fighters]


def group_threats_by_enemy(
    view_cache: ViewCache, participant: Participant, actor: Fighter | None
) -> dict[str, list[str]]:
    """Return the abilities that are declared on `actor`, by the name of the visible enemy."""
    threats: dict[str, list[str]] = {}
    if actor is not None and actor.is_in_fight():
        display = view_cache.table.encounter.game.display
        visible_fighters = view_cache.get_visible_fighters(participant)
        for enemy, ability in display.list_threats(view_cache.fight.rules, actor):
            if enemy.name in visible_fighters and enemy.is_in_fight():
                threats.setdefault(enemy.name, []).append(ability.name)
    return threats
