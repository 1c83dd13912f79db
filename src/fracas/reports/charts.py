"""SVG charts, whose only text is tick labels. Titles and legends are HTML, so that they wrap.

The SVG is written directly, because no light chart library draws confidence bands: leather, pygal
and pysvgchart lack them, and Matplotlib and Toyplot require NumPy. Colours and fonts come from
`report.css`, so that a chart follows the page's colour scheme.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor
from xml.etree.ElementTree import Element, SubElement, tostring

from fracas.lab.result_tables import Interval

# Small enough that the labels stay legible when scaled to a phone's width.
CHART_WIDTH, CHART_HEIGHT = 404, 240
PLOT_LEFT, PLOT_RIGHT, PLOT_TOP, PLOT_BOTTOM = 48, 396, 12, 216
Point = tuple[float, float]


@dataclass(frozen=True)
class ChartCurve:
    """A data series. `intervals`, if given, has one confidence interval per point."""

    css_class: str
    points: Sequence[Point]
    intervals: Sequence[Interval] = ()
    has_line: bool = True
    has_markers: bool = True


def compute_x_ticks(low: int, high: int) -> range:
    """Return round integer ticks from `low` to `high`, few enough that their labels fit."""
    max_tick_count = 11 if max(abs(low), abs(high)) < 100 else 6
    steps = (size * 10**power for power in range(9) for size in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step < max_tick_count)
    return range(ceil(low / step) * step, high + 1, step)


def compute_percent_ticks(max_fraction: float) -> range:
    """Return round percentages from 0 to at least `max_fraction`, and to at least 5%."""
    if max_fraction > 0.6:
        return range(0, 101, 25)
    max_percent = max(5, round(max_fraction * 100, 6))
    step = next(step for step in (1, 2, 5, 10) if max_percent <= 6 * step)
    return range(0, ceil(max_percent / step) * step + 1, step)


class SvgChart:
    """A plot of fractions against integers. Its methods take data coordinates."""

    def __init__(
        self,
        x_values: Sequence[float],
        x_padding: float,
        max_y: float,
        alt_text: str,
        unit: str = "",
    ) -> None:
        percent_ticks = compute_percent_ticks(max_y)
        self.min_x, self.max_x = min(x_values) - x_padding, max(x_values) + x_padding
        self.max_y = percent_ticks[-1] / 100
        view_box = f"0 0 {CHART_WIDTH} {CHART_HEIGHT}"
        self.root = Element("svg", {"viewBox": view_box, "role": "img", "aria-label": alt_text})
        for percent in percent_ticks:
            fraction = percent / 100
            self.add_path(self.root, "gridline", [(self.min_x, fraction), (self.max_x, fraction)])
            _, y = self.project_point(self.min_x, fraction)
            self.add_tick_label("y-label", f"{percent}%", x=PLOT_LEFT - 6, y=y + 4.5)
        for tick in compute_x_ticks(ceil(min(x_values)), floor(max(x_values))):
            x, _ = self.project_point(tick, y=0)
            self.add_tick_label("x-label", f"{tick:,}{unit}", x=x, y=PLOT_BOTTOM + 19)

    def project_point(self, x: float, y: float) -> Point:
        """Convert data coordinates to SVG coordinates."""
        return (
            PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (x - self.min_x) / (self.max_x - self.min_x),
            PLOT_BOTTOM + (PLOT_TOP - PLOT_BOTTOM) * y / self.max_y,
        )

    def add_tick_label(self, css_class: str, text: str, x: float, y: float) -> None:
        """Add a tick label. Here `x` and `y` are SVG coordinates."""
        SubElement(self.root, "text", {"class": css_class}, x=f"{x:.1f}", y=f"{y:.1f}").text = text

    def add_path(self, parent: Element, css_class: str, points: Sequence[Point]) -> None:
        positions = (self.project_point(*point) for point in points)
        coordinates = "L".join(f"{x:.1f} {y:.1f}" for x, y in positions)
        SubElement(parent, "path", {"class": css_class, "d": f"M{coordinates}"})

    def add_curve(self, curve: ChartCurve) -> None:
        """Add `curve`, with its intervals as a band along a line, or else as whiskers."""
        group = SubElement(self.root, "g", {"class": curve.css_class})
        point_intervals = zip(curve.points, curve.intervals, strict=False)
        whiskers = [((x, low), (x, high)) for (x, _), (low, high) in point_intervals]
        if curve.has_line and len(whiskers) > 1:
            lower_edge, upper_edge = zip(*whiskers, strict=True)
            self.add_path(group, "band", lower_edge + upper_edge[::-1])
        else:
            for whisker in whiskers:
                self.add_path(group, "whisker", whisker)
        if curve.has_line:
            self.add_path(group, "line", curve.points)
        for point in curve.points if curve.has_markers else ():
            x, y = self.project_point(*point)
            SubElement(group, "circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r="3.5")


def render_column_chart(fractions: Mapping[int, float], alt_text: str) -> str:
    """Render `fractions` by x value. `alt_text` is the chart's accessible label."""
    x_padding = 0.6 + max(0, 4 - (max(fractions) - min(fractions))) / 2
    chart = SvgChart(list(fractions), x_padding, max(fractions.values()), alt_text)
    for x, fraction in fractions.items():
        corners = [(x - 0.4, 0), (x - 0.4, fraction), (x + 0.4, fraction), (x + 0.4, 0)]
        chart.add_path(chart.root, "column", corners)
    return tostring(chart.root, encoding="unicode")


def render_line_chart(
    curves: Sequence[ChartCurve],
    alt_text: str,
    target: float | None = None,
    unit: str = "",
    min_y_limit: float = 0,
) -> str:
    """Render fractions against integers. The y axis extends to at least `min_y_limit`."""
    x_values = [x for curve in curves for x, _ in curve.points]
    y_values = [y for curve in curves for _, y in (*curve.points, *curve.intervals)]
    x_padding = (max(x_values) - min(x_values)) * 0.04 or 1
    chart = SvgChart(x_values, x_padding, max(*y_values, target or 0, min_y_limit), alt_text, unit)
    if target is not None:
        target_points = [(chart.min_x, target), (chart.max_x, target)]
        chart.add_curve(ChartCurve("target", target_points, has_markers=False))
    for curve in curves:
        chart.add_curve(curve)
    return tostring(chart.root, encoding="unicode")
