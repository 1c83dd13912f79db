"""Formatting of odds and summaries as English text."""

from collections.abc import Sequence

from fracas.formatting import format_percent, pluralize

EARLY_STOP_SUFFIXES = {"time": ", when time ran out", "interrupted": ", when it was interrupted"}


def format_rounded_percent(fraction: float) -> str:
    """Format `fraction` as a whole percentage, with one decimal within 1% of 0 or 1."""
    text = format_percent(fraction, 1 if 0 < min(fraction, 1 - fraction) < 0.01 else 0)
    return text.replace("<", "under ").replace(">", "over ")


def format_interval(interval: tuple[float, float], decimal_places: int = 1) -> str:
    return " to ".join(format_percent(bound, decimal_places) for bound in interval)


def format_frequency(fraction: float) -> str:
    """Format `fraction` as in "1 of 6", or as a percentage if it is above a third."""
    if fraction > 0.34:
        return "every one" if fraction == 1 else format_rounded_percent(fraction)
    return f"1 of {float(f'{round(1 / fraction):.2g}'):,.0f}"


def format_truncated_list(names: Sequence[str], max_count: int) -> str:
    omitted_count = len(names) - max_count
    return ", ".join(names[:max_count]) + (
        f" and {omitted_count} more" if omitted_count > 0 else ""
    )


def format_precision_summary(margin: float, count: int, noun: str, stop_reason: str) -> str:
    stop_suffix = EARLY_STOP_SUFFIXES.get(stop_reason, "")
    return f"±{margin * 100:.2f} points after {pluralize(count, noun)}{stop_suffix}."
