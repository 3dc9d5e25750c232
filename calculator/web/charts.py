"""The budget bar, and what all charts are made of, in percent of the drawing.

Floats here are positions. No figure is computed from one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from calculator.domain.notation import exact_text, scientific_text
from calculator.domain.plan import Balance

THINNEST_SEGMENT = 0.8  # So that a tiny remainder or overspend still shows.
LONGEST_TICK_LABEL = 6

Point = tuple[float, float]  # From the left, and from the bottom.


@dataclass(frozen=True, slots=True)
class Segment:
    kind: str
    start: str
    width: str


@dataclass(frozen=True, slots=True)
class Tick:
    at: str
    label: str
    anchor: str = "middle"


@dataclass(frozen=True, slots=True)
class Chart:
    x_title: str
    y_title: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    paths: list[tuple[str, str]]  # The class and the outline of each.
    budget_y: str
    today: Tick | None = None
    today_y: str = "100"


class Scale:
    """A vertical axis of up to three round intervals."""

    def __init__(self, highest: Fraction) -> None:
        unit = Fraction(10) ** (len(str(highest.numerator)) - len(str(highest.denominator)) - 1)
        units = -(-highest // unit)  # From 2 to 100.
        step = next(step for step in (1, 2, 5, 10, 20, 50) if 3 * step >= units)
        intervals = -(-units // step)
        self.top = unit * (intervals * step)
        self.ticks = [
            Tick(y_text(100 * tick / intervals), tick_label(unit * (tick * step)))
            for tick in range(intervals + 1)
        ]

    def height(self, value: Fraction) -> float:
        return _percent(value, self.top)


def y_text(height: float) -> str:
    return f"{100 - height:.1f}"


def stairs(points: Sequence[Point]) -> str:
    (x, height), *rest = points
    return f"M{x:.1f} {y_text(height)}" + "".join(f"H{x:.1f}V{y_text(height)}" for x, height in rest)


def bar(balance: Balance) -> list[Segment]:
    """Whatever lies past the budget is `over`."""
    if balance.remaining >= 0:
        parts = [("spent", balance.spent), ("planned", balance.planned), ("left", balance.remaining)]
    else:
        spent = min(balance.spent, balance.budget)
        parts = [("spent", spent), ("planned", balance.budget - spent), ("over", -balance.remaining)]
    whole = max(balance.budget, balance.total)
    widths = [(kind, max(_percent(part, whole), THINNEST_SEGMENT)) for kind, part in parts if part]
    scale = 100 / sum(width for _kind, width in widths)
    segments, start = [], 0.0
    for kind, width in widths:
        segments.append(Segment(kind, f"{start:.2f}", f"{width * scale:.2f}"))
        start += width * scale
    return segments


def _percent(part: Fraction, whole: Fraction) -> float:
    return 100 * part.numerator * whole.denominator / (part.denominator * whole.numerator)


def tick_label(value: Fraction | int) -> str:
    text = exact_text(value)
    if len(text) <= LONGEST_TICK_LABEL:
        return text
    mantissa, _e, exponent = scientific_text(text).partition("e")
    return f"{mantissa}e{exponent}" if len(mantissa) <= 4 else f"≈{mantissa[:4]}e{exponent}"
