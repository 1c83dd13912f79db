"""Renders the regions of the fight page as HTML, using only the view of the given participant."""

import json
import re
from functools import lru_cache
from itertools import count

from markupsafe import Markup, escape

from fracas.engine.fighter import Fighter
from fracas.grid.squares import format_square
from fracas.live.fog.tracker import get_fog
from fracas.live.participants import SPECTATOR, Participant
from fracas.live.views.fight import Event
from fracas.live.views.map import MapView, get_known_terrain_view
from fracas.live.views.map_svg import (
    SQUARE_PIXELS,
    render_darkness,
    render_dropped_weapons,
    render_fog,
    render_static_layers,
    render_zones,
)
from fracas.live.views.prompts import QuestionPrompt, list_prompts
from fracas.live.views.stat_block import build_stat_block
from fracas.pictures.tiles import build_full_mask, map_tile_names_to_bounds
from fracas.web.table.fragment_cache import render_macro, render_template
from fracas.web.table.labels import (
    split_roll_trace,
)
from fracas.web.table.rows import CombatantRow
from fracas.web.table.selection import PageSelection, find_visible_fighter
from fracas.web.table.turn_panel import TurnPanelRenderer
from fracas.web.table.view_cache import ViewCache
from fracas.web.table.win_probability import WinProbabilityTracker

RECENT_EVENT_COUNT = 80
RECENT_WHISPER_COUNT = 3


@lru_cache(maxsize=8192)
def render_event(index: int, event: Event) -> Markup:
    return render_macro("render_event", index, event.is_heading, *split_roll_trace(event))


def group_offers_by_hit(prompts: list[QuestionPrompt]) -> list[list[QuestionPrompt]]:
    """Group the viewer's offers by the hit that they amend."""
    offers_by_hit: dict[str, list[QuestionPrompt]] = {}
    for prompt in prompts:
        if prompt.is_offer and prompt.is_owned:
            offers_by_hit.setdefault(prompt.hit_id or prompt.id, []).append(prompt)
    return list(offers_by_hit.values())


def render_terrain_view(terrain_view: MapView) -> str:
    doors = [
        (format_square(match.start(), y), (match.start() + 0.5, y + 0.5), match[0] == "/")
        for y, row in enumerate(terrain_view.rows)
        for match in re.finditer("[+/]", row)
    ]
    for door in terrain_view.doors:
        x1, y1, x2, y2 = door.ends
        doors.append((door.at, ((x1 + x2) / 2, (y1 + y2) / 2), door.is_open))
    terrain_svg = Markup("".join(render_static_layers(terrain_view, is_overlay=False)))
    return render_template(
        "terrain", terrain_svg=terrain_svg, doors=doors, square_pixels=SQUARE_PIXELS
    )


class RegionRenderer:
    def __init__(
        self, view_cache: ViewCache, fight_name: str, win_tracker: WinProbabilityTracker
    ) -> None:
        self.view_cache = view_cache
        self.fight_name = fight_name
        self.win_tracker = win_tracker
        self.render_fragment = view_cache.fragments.render_fragment
        # By audience and role.
        self.orders: dict[tuple[Participant, str], str] = {}

    def render_regions(self, participant: Participant, selection: PageSelection) -> dict[str, str]:
        view_cache = self.view_cache
        view, rows = view_cache.get_view(participant), view_cache.get_rows(participant)
        actor = selection.refresh_selection_and_get_actor(view_cache, participant)
        sheet_fighter = find_visible_fighter(view_cache, participant, selection.sheet) or actor
        events = view_cache.get_events(participant)
        turn_panel = TurnPanelRenderer(view_cache, participant, selection, actor)
        regions = {
            "round": self.render_fragment(
                "round",
                view.phase,
                round_number=view.round,
                current_phase=view.phase,
                is_over=view.over,
                round_steps=view_cache.table.encounter.game.display.round_steps,
            ),
            "order": self.render_turn_order(rows, participant),
            **self.render_question_regions(participant, rows),
            "turn": turn_panel.render_panel(self.fight_name),
            "remote": self.render_remote_play(participant, turn_panel),
            "log": self.render_log(events, selection.whole_log),
            "selection": str(escape(selection.model_dump_json(exclude_defaults=True))),
        }
        if participant != SPECTATOR:
            regions["sheet"] = self.render_sheet(participant, sheet_fighter, rows)
            regions["latest"] = self.render_latest_events(events)
        if (map_view := view_cache.get_map_view(participant)) is not None:
            regions["ground"] = self.render_terrain(participant)
            regions["zones"] = "".join(
                [*render_darkness(map_view), *render_zones(map_view), *render_fog(map_view)]
            )
            regions["tokens"] = self.render_tokens(map_view, rows, participant)
            if view_cache.picture_id:
                regions["tiles"] = self.render_tile_list(map_view, participant)
        if participant.is_gm:
            regions["history"] = render_template(
                "history",
                last_command=view_cache.step.command,
                can_undo=view_cache.step.number > 0,
                can_redo=view_cache.version.can_redo,
            )
            regions["chances"] = self.render_win_probability()
            if map_view is not None:
                regions["fog-settings"] = self.render_fog_settings()
        return regions

    def render_question_regions(
        self, participant: Participant, rows: dict[str, CombatantRow]
    ) -> dict[str, str]:
        view_cache = self.view_cache
        prompts = list_prompts(view_cache.step, view_cache.fight, participant, view_cache.table.ids)
        questions = [prompt for prompt in prompts if not prompt.is_offer]
        regions = dict.fromkeys(("prompts", "waiting", "offers"), "")
        for name in ("prompts", "waiting") if questions else ():
            regions[name] = render_template(
                name, questions=questions, rows=rows, is_gm=participant.is_gm
            )
        if offer_groups := group_offers_by_hit(prompts):
            regions["offers"] = render_template("offers", offer_groups=offer_groups)
        return regions

    def render_remote_play(self, participant: Participant, turn_panel: TurnPanelRenderer) -> str:
        view_cache, is_gm, is_over = self.view_cache, participant.is_gm, turn_panel.view.over
        waiting = view_cache.build_waiting_view(participant)
        whispers = view_cache.filter_events(participant, view_cache.whisper_records)
        return self.render_fragment(
            "remote_play",
            participant,
            waiting=waiting,
            ids_by_name={queue.who: turn_panel.rows[queue.who].id for queue in waiting.queues},
            whispers=whispers[-RECENT_WHISPER_COUNT:],
            is_gm=is_gm,
            is_over=is_over,
            is_seated=bool(turn_panel.owned_fighters),
            actor_id="" if is_gm or is_over or turn_panel.absent_names else turn_panel.actor_id,
            is_acting=turn_panel.is_acting,
        )

    def render_tile_list(self, map_view: MapView, participant: Participant) -> str:
        """Return JSON with the bounds of each tile by name. The page requests the images."""
        size, mask = (
            (map_view.width, map_view.height),
            self.view_cache.get_picture_mask(participant),
        )
        return json.dumps(
            map_tile_names_to_bounds(*size, build_full_mask(*size) if mask is None else mask)
        )

    def render_fog_settings(self) -> str:
        fog = get_fog(self.view_cache.fight)
        return self.render_fragment(
            "fog_settings",
            None,
            is_enabled=fog is not None,
            skips_unaware=fog is not None and fog.state.skips_unaware,
            players=list(self.view_cache.group_fighter_names_by_player(SPECTATOR)),
            fight_name=self.fight_name,
        )

    def render_win_probability(self) -> str:
        return render_template(
            "win_probability",
            estimates=self.win_tracker.list_estimates(self.view_cache),
            turning_points=self.win_tracker.list_turning_points(self.view_cache),
            current_step_number=self.view_cache.step.number,
        )

    def render_turn_order(self, rows: dict[str, CombatantRow], participant: Participant) -> str:
        role = "gm" if participant.is_gm else "screen" if participant == SPECTATOR else "player"
        key = self.view_cache.get_audience(participant), role
        if key not in self.orders:
            self.orders[key] = "".join(
                [render_macro("render_row", row, role) for row in rows.values()]
            )
        return self.orders[key]

    def render_sheet(
        self, participant: Participant, fighter: Fighter | None, rows: dict[str, CombatantRow]
    ) -> str:
        if fighter is None:
            return ""
        combatant, row = self.view_cache.get_view(participant)[fighter.name], rows[fighter.name]
        fragments = [
            self.render_fragment(
                "sheet",
                fighter.id,
                row=row,
                combatant=combatant,
                effect_names=[
                    active_effect.effect.name
                    for active_effect in fighter.effects
                    if active_effect.is_in_force and not active_effect.effect.is_hidden
                ],
                is_gm=participant.is_gm,
            ),
            self.render_fragment(
                "stat_block",
                fighter.id,
                name=fighter.name,
                stat_block=build_stat_block(self.view_cache.live_fight, fighter, participant),
                about=combatant.about,
            ),
        ]
        if participant.is_gm:
            fragments.append(
                render_macro(
                    "render_override_buttons",
                    row.id,
                    row.name,
                    not (row.is_acting or row.is_out),
                    row.is_hidden,
                    row.is_bot,
                    bool(row.picture),
                )
            )
        return "\n".join(fragments)

    def render_log(self, events: list[Event], is_full_log: bool) -> str:
        first_index = 0 if is_full_log else max(0, len(events) - RECENT_EVENT_COUNT)
        lines = [render_macro("render_full_log_button")] if first_index else []
        lines += map(render_event, count(first_index), events[first_index:])
        return "".join(lines)

    def render_latest_events(self, events: list[Event]) -> str:
        """Render the last two events without their roll traces; headings only if no others."""
        latest_events = [event for event in events[-20:] if not event.is_heading][-2:]
        latest_events = latest_events or events[-2:]
        return "".join(
            render_macro("render_event_text", split_roll_trace(event)[0]) for event in latest_events
        )

    def render_terrain(self, participant: Participant) -> str:
        terrain_view = get_known_terrain_view(self.view_cache.fight, participant)
        cache = self.view_cache.terrain_by_is_gm
        if participant.is_gm not in cache or cache[participant.is_gm][0] is not terrain_view:
            cache[participant.is_gm] = terrain_view, render_terrain_view(terrain_view)
        return cache[participant.is_gm][1]

    def render_tokens(
        self, map_view: MapView, rows: dict[str, CombatantRow], participant: Participant
    ) -> str:
        owned_names = self.view_cache.get_owned_fighters(participant)
        # Dragging an acting creature is a move under the rules; the GM places any other directly.
        acting_names = {fighter.name for fighter in self.view_cache.fight.rules.acting()}
        is_free_placement = participant.is_gm and not self.view_cache.fight.uses_grid
        fragments = list(render_dropped_weapons(map_view))
        for token in sorted(map_view.tokens, key=lambda token: (not token.is_out, token.height)):
            row, drag_mode = rows[token.name], "place" if participant.is_gm else ""
            if (
                token.name in owned_names
                and token.name in acting_names
                and not (is_free_placement or self.view_cache.fight.over)
            ):
                drag_mode = "move"
            hp_percent = (
                None if row.hp is None or not row.max_hp else round(100 * row.hp / row.max_hp)
            )
            fragments.append(
                render_macro(
                    "render_token",
                    token,
                    row.id,
                    drag_mode,
                    hp_percent,
                    row.health,
                    row.conditions,
                    SQUARE_PIXELS,
                    row.picture,
                )
            )
        return "".join(fragments)
