"""A game's settings for rendering its turn order, its budgets and the buttons of its verbs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class BudgetGauge:
    """How to render one entry of `Ruleset.budget`. Without a gauge, it shows as name and value."""

    label: str
    # (ruleset, fighter) -> the total pip count, filled or not. 0 renders a number instead.
    count_pips: Callable[[Any, Any], int] = lambda rules, fighter: 0
    # Whether it also appears in the turn order, because it matters between turns.
    is_in_turn_order: bool = False
    is_visible_at_zero: bool = False


@dataclass(frozen=True, kw_only=True)
class Display:
    # Maps the label of each step to its `Ruleset` phase, or to "" if the step is automatic.
    round_steps: Mapping[str, str] = field(default_factory=dict)
    gauges: Mapping[str, BudgetGauge] = field(default_factory=dict)
    # The label of the value that `Ruleset.initiative` returns.
    initiative_label: str = "Initiative"
    # (ruleset, phase, initiative), as visible to the viewer -> a short label for each later turn
    # that the initiative grants in this round.
    list_later_turn_labels: Callable[[Any, str, int], list[str]] = lambda rules, phase, score: []
    # (ruleset, acting fighter) -> the game's verbs that currently get a button.
    list_featured_verbs: Callable[[Any, Any], Sequence[str]] = lambda rules, fighter: ()
    # (ruleset, fighter) -> (enemy, ability) for each attack that is declared on the fighter.
    list_threats: Callable[[Any, Any], Sequence[tuple[Any, Any]]] = lambda rules, fighter: ()
    # Keyed by phase: the label of the 'end' button, and the GM's verbs by label.
    end_labels: Mapping[str, str] = field(default_factory=dict)
    shortcuts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
