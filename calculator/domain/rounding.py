"""Figures for people to read: rounded in a stated direction, and never against the verdict."""

from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from .notation import decimal_text, exact_text

DEFAULT_PLACES = 6


class Rounding(Enum):
    UP = auto()  # What is spent.
    DOWN = auto()  # What is left or suggested. A shortfall is negative, so it grows.


@dataclass(frozen=True, slots=True)
class Figure:
    exact: str
    digits: str
    rounded: bool

    def __str__(self) -> str:
        return f"≈ {self.digits}" if self.rounded else self.digits


def round_to(value: Fraction, places: int, rounding: Rounding) -> Fraction:
    units, rest = divmod(value.numerator * 10**places, value.denominator)
    return Fraction(units + (rest > 0 and rounding is Rounding.UP), 10**places)


def figure(value: Fraction, places: int, rounding: Rounding, *, limit: Fraction | int = 0) -> Figure:
    """Takes more places where rounding would reach 0, or reach or cross `limit`."""
    units, rest = divmod(value.numerator * 10**places, value.denominator)
    if not rest:
        text = decimal_text(units, places)
        return Figure(text, text, rounded=False)
    shown = round_to(value, places, rounding)
    while not shown or (value != limit and (shown - limit) * (value - limit) <= 0):
        places += 3
        shown = round_to(value, places, rounding)
    return Figure(exact_text(value), exact_text(shown), rounded=True)
