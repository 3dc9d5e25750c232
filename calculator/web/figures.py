"""Figures for people to read: rounded against the user, and never against the verdict."""

from dataclasses import dataclass
from fractions import Fraction

from calculator.domain.notation import decimal_text, exact_text, scientific_text

DEFAULT_PLACES = 6
PERCENT_PLACES = 1
MOST_DISTORTION = Fraction(1, 10)
TINY = "0.000000"  # A decimal that starts like this reads better with an exponent.


@dataclass(frozen=True, slots=True)
class Figure:
    exact: str
    digits: str
    rounded: bool = False

    def __str__(self) -> str:
        return f"≈ {self.digits}" if self.rounded else self.digits


def spent(value: Fraction, places: int, budget: Fraction | int = 0) -> Figure:
    """Spending or a shortfall, rounded up, but never to or across its budget."""
    return _figure(value, places, budget, up=True)


def left(value: Fraction, places: int) -> Figure:
    """What is left or suggested, rounded down. A negative remainder so grows."""
    return _figure(value, places, 0, up=False)


def percent(value: Fraction, places: int) -> Figure:
    return spent(value, min(places, PERCENT_PLACES), 100)


def whole(count: int) -> Figure:
    return Figure(str(count), str(count))


def round_to(value: Fraction, places: int, *, up: bool) -> Fraction:
    units, rest = divmod(value.numerator * 10**places, value.denominator)
    return Fraction(units + (rest > 0 and up), 10**places)


def _figure(value: Fraction, places: int, limit: Fraction | int, *, up: bool) -> Figure:
    """Takes more places until the figure keeps its size and its side of the limit."""
    units, rest = divmod(value.numerator * 10**places, value.denominator)
    if not rest:
        text = decimal_text(units, places)
        return Figure(text, text)
    exact = exact_text(value)
    if value == limit:
        return Figure(exact, exact)
    shown, tolerance = round_to(value, places, up=up), abs(value) * MOST_DISTORTION
    while abs(shown - value) >= tolerance or (value < limit <= shown):
        places += 1
        shown = round_to(value, places, up=up)
    text = exact_text(abs(shown))
    if text.startswith(TINY):
        text = scientific_text(text)
    if shown < 0:
        text = f"-{text}"
    return Figure(exact, text, shown != value)
