"""Display rows for the turn order and the map. They are hashable, so their HTML can be cached."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from fracas.commands.action import FightIds
from fracas.contract.display import BudgetGauge
from fracas.engine.fighter import Fighter
from fracas.live.fog.state import Sighting
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.views.fight import CombatantView, PoolView, View
from fracas.live.views.formatting import (
    format_pool_count,
    list_displayed_pools,
    sort_combatants_by_turn_order,
)
from fracas.live.views.map import create_token_tags, list_known_figures
from fracas.web.templating import capitalize_first_letter

MAX_PIP_COUNT = 20
MAX_POOL_PIP_COUNT = 8


class GaugeValue(NamedTuple):
    """The current value of a gauge."""

    label: str
    text: str
    filled_count: int
    pip_count: int
    is_in_turn_order: bool
    # The faces of banked dice, which are drawn in place of pips.
    faces: tuple[int, ...] = ()


class CombatantRow(NamedTuple):
    id: str
    name: str
    tag: str
    side_index: int
    side_name: str
    # The digest of its token's picture, or "" if it has none or is out of sight.
    picture: str
    hp: int | None
    max_hp: int | None
    temp_hp: int | None
    health: str
    conditions: tuple[str, ...]
    plans: tuple[str, ...]
    notes: tuple[str, ...]
    initiative: int | None
    initiative_label: str
    turn_labels: tuple[str, ...]
    gauge_values: tuple[GaugeValue, ...]
    is_hidden: bool
    is_out_of_sight: bool
    last_seen_at: str | None
    is_bot: bool
    is_acting: bool
    is_out: bool


@lru_cache(maxsize=64)
def map_names_to_tags(names: tuple[str, ...]) -> dict[str, str]:
    return dict(zip(names, create_token_tags(list(names)), strict=True))


def build_combatant_rows(
    live_fight: LiveFight,
    view: View,
    participant: Participant,
    ids: FightIds,
    get_token_digest: Callable[[Fighter], str],
) -> dict[str, CombatantRow]:
    rules, display = live_fight.fight.rules, live_fight.encounter.game.display
    figures = list_known_figures(live_fight.fight, participant)
    figures_by_name = {figure.name: figure for figure in figures}
    tags, acting_names = map_names_to_tags(tuple(figures_by_name)), set(view.acting)
    sides = list(dict.fromkeys(figure.side for figure in figures))
    rows = {}
    for combatant in sort_combatants_by_turn_order(view):
        figure = figures_by_name[combatant.name]
        fighter, is_remembered = live_fight.fight.fighters[figure.id], isinstance(figure, Sighting)
        is_out = not (figure.is_in_fight if isinstance(figure, Sighting) else figure.is_in_fight())
        turn_labels = []
        if combatant.initiative is not None and view.round and not (view.over or is_remembered):
            turn_labels = display.list_later_turn_labels(rules, view.phase, combatant.initiative)
        has_gauges = (combatant.budget or combatant.pools) and not is_out
        rows[combatant.name] = CombatantRow(
            id=ids.get_combatant_id(fighter),
            name=combatant.name,
            tag=tags[combatant.name],
            side_index=sides.index(figure.side),
            side_name=combatant.side,
            picture="" if is_remembered else get_token_digest(fighter),
            hp=combatant.hp,
            max_hp=combatant.max_hp,
            temp_hp=combatant.temp_hp,
            health=combatant.health,
            conditions=tuple(name for name in combatant.durations if name != combatant.health),
            plans=tuple(combatant.plans),
            notes=tuple(combatant.notes),
            initiative=combatant.initiative,
            initiative_label=display.initiative_label,
            turn_labels=tuple(turn_labels),
            gauge_values=build_gauge_values(live_fight, fighter, combatant) if has_gauges else (),
            is_hidden=combatant.hidden,
            is_out_of_sight=combatant.is_out_of_sight,
            last_seen_at=combatant.at if is_remembered else None,
            is_bot=combatant.bot,
            is_acting=combatant.name in acting_names,
            is_out=is_out,
        )
    return rows


def build_gauge_values(
    live_fight: LiveFight, fighter: Fighter, view: CombatantView
) -> tuple[GaugeValue, ...]:
    gauges, gauge_values = live_fight.encounter.game.display.gauges, []
    for name, value in view.budget.items():
        gauge = gauges.get(name) or create_default_gauge(name)
        pip_count = gauge.count_pips(live_fight.fight.rules, fighter)
        if pip_count and max(pip_count, value) <= MAX_PIP_COUNT:
            text, filled_count, pip_count = "", int(value), max(pip_count, int(value))
        elif value or pip_count or gauge.is_visible_at_zero:
            text, filled_count, pip_count = format_gauge_value(value), 0, 0
        else:
            continue
        gauge_values.append(
            GaugeValue(gauge.label, text, filled_count, pip_count, gauge.is_in_turn_order)
        )
    return (*gauge_values, *map(build_pool_gauge_value, list_displayed_pools(view)))


def build_pool_gauge_value(pool: PoolView) -> GaugeValue:
    pip_count = max(pool.max or 0, pool.count)
    has_pips = pip_count <= MAX_POOL_PIP_COUNT
    return GaugeValue(
        label=capitalize_first_letter(pool.name),
        text="" if has_pips or pool.faces else format_pool_count(pool),
        filled_count=pool.count,
        pip_count=pip_count if has_pips else 0,
        # An empty pool shows only in the turn panel and on the sheet.
        is_in_turn_order=pool.count > 0,
        faces=tuple(pool.faces),
    )


@lru_cache(maxsize=256)
def create_default_gauge(name: str) -> BudgetGauge:
    return BudgetGauge(
        capitalize_first_letter(name.replace("_", " ")),
        is_in_turn_order=name in ("mana", "damage_taken"),
    )


def format_gauge_value(value: Any) -> str:
    if isinstance(value, list):
        return " / ".join(map(str, value))
    return "" if value is True else str(value)
