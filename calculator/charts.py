"""Geometry for the budget bar and the cumulative chart, in percent of the drawing.

Floats here are positions. No figure is computed from one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from .domain.balance import Balance
from .domain.notation import exact_text, scientific_text
from .domain.statement import Statement

MAX_STEPS = 60  # More steps than this would be too fine to see.
THINNEST_SEGMENT = 0.8  # So that a tiny remainder or overspend still shows.
LONGEST_TICK_LABEL = 6


@dataclass(frozen=True, slots=True)
class Chart:
    spent_path: str
    planned_path: str
    budget_y: str
    y_ticks: list[tuple[str, str]]
    x_ticks: list[tuple[str, str]]


def bar(balance: Balance) -> list[tuple[str, str, str]]:
    """Kind, start and width of each segment. Whatever lies past the budget is `over`."""
    if balance.remaining >= 0:
        parts = {"spent": balance.spent, "planned": balance.planned, "left": balance.remaining}
    else:
        spent = min(balance.spent, balance.budget)
        parts = {"spent": spent, "planned": balance.budget - spent, "over": -balance.remaining}
    whole = max(balance.budget, balance.total)
    widths = {kind: max(_percent(part, whole), THINNEST_SEGMENT) for kind, part in parts.items() if part}
    scale = 100 / sum(widths.values())
    segments, start = [], 0.0
    for kind, width in widths.items():
        segments.append((kind, f"{start:.2f}", f"{width * scale:.2f}"))
        start += width * scale
    return segments


def plan_chart(balance: Balance, count: int) -> Chart:
    """Equal steps up from what is already spent."""
    y_ticks, top = _y_axis(balance)
    start, rise = _percent(balance.spent, top), _percent(balance.planned, top)
    steps = min(count, MAX_STEPS)
    points = [(100 * step / steps, start + rise * step / steps) for step in range(1, steps + 1)]
    return Chart(
        spent_path=_path([(0, start), (100, start)]),
        planned_path=_path([(0, start), *points]),
        budget_y=_y(balance.budget, top),
        y_ticks=y_ticks,
        x_ticks=_x_axis(count),
    )


def ledger_chart(statement: Statement) -> Chart:
    """A step for each entry: the released ones, then the planned ones."""
    y_ticks, top = _y_axis(statement.balance)
    released, planned = statement.costs.values()
    totals = [0, *accumulate(released + planned)]
    count = len(totals) - 1

    def path(first: int, last: int) -> str:
        positions = [*range(first, last, count // MAX_STEPS + 1), last]
        return _path(
            [
                (100 * at / (count or 1), _percent(Fraction(totals[at], statement.scale), top))
                for at in positions
            ]
        )

    return Chart(
        spent_path=path(0, len(released)),
        planned_path=path(len(released), count),
        budget_y=_y(statement.balance.budget, top),
        y_ticks=y_ticks,
        x_ticks=_x_axis(count),
    )


def _percent(part: Fraction, whole: Fraction) -> float:
    return 100 * part.numerator * whole.denominator / (part.denominator * whole.numerator)


def _y(value: Fraction, top: Fraction) -> str:
    return f"{100 - _percent(value, top):.1f}"


def _path(points: Sequence[tuple[float, float]]) -> str:
    (x, y), *rest = points
    return f"M{x:.1f} {100 - y:.1f}" + "".join(f"H{x:.1f}V{100 - y:.1f}" for x, y in rest)


def _x_axis(count: int) -> list[tuple[str, str]]:
    ticks = range(count + 1) if count <= 6 else (0, count // 2, count) if count < 10**6 else (0, count)
    return [(f"{100 * tick / (count or 1):.1f}", str(tick)) for tick in ticks]


def _y_axis(balance: Balance) -> tuple[list[tuple[str, str]], Fraction]:
    """Up to three round intervals that reach both the budget and the total, and the value at their top."""
    highest = max(balance.budget, balance.total)
    unit = Fraction(10) ** (len(str(highest.numerator)) - len(str(highest.denominator)) - 1)
    units = -(-highest // unit)  # From 2 to 100.
    step = next(step for step in (1, 2, 5, 10, 20, 50) if 3 * step >= units)
    intervals = -(-units // step)
    ticks = [
        (f"{100 - 100 * tick / intervals:.1f}", _tick_label(unit * (tick * step)))
        for tick in range(intervals + 1)
    ]
    return ticks, unit * (intervals * step)


def _tick_label(value: Fraction) -> str:
    text = exact_text(value)
    return text if len(text) <= LONGEST_TICK_LABEL else scientific_text(text)
