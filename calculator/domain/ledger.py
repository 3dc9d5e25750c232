"""A ledger's entries, and their sums."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from fractions import Fraction
from math import lcm
from typing import TypeVar

from calculator.domain.balance import Balance

Key = TypeVar("Key")
Group = TypeVar("Group")


class State(StrEnum):
    PLANNED = auto()
    RELEASED = auto()
    VOIDED = auto()


@dataclass(frozen=True, slots=True)
class Entry:
    label: str
    epsilon: Fraction
    count: int
    state: State
    date: datetime.date | None = None
    category: str = ""
    note: str = ""
    void_reason: str = ""
    overspent: bool = False

    @property
    def cost(self) -> Fraction:
        return self.epsilon * self.count

    @property
    def text_bytes(self) -> int:
        text = self.label + self.category + self.note + self.void_reason
        return len(text.encode()) + text.count('"')  # CSV doubles each quote.


@dataclass(frozen=True, slots=True)
class Spending:
    released: Fraction = Fraction(0)
    planned: Fraction = Fraction(0)

    def __add__(self, other: "Spending") -> "Spending":
        return Spending(self.released + other.released, self.planned + other.planned)

    @property
    def total(self) -> Fraction:
        return self.released + self.planned

    def against(self, budget: Fraction) -> Balance:
        return Balance(budget, self.released, self.planned)


NOTHING = Spending()


def spending_by(
    key: Callable[[Entry], Key], added: Sequence[Entry], removed: Sequence[Entry] = ()
) -> dict[Key, Spending]:
    """What adding and removing entries does to the sums of each key."""
    # Whole units of a common denominator add as exactly as fractions, and several times faster.
    scale = lcm(*{entry.epsilon.denominator for entry in (*added, *removed)})
    units: defaultdict[Key, dict[State, int]] = defaultdict(lambda: dict.fromkeys(State, 0))
    for sign, entries in (1, added), (-1, removed):
        for entry in entries:
            numerator, denominator = entry.epsilon.as_integer_ratio()
            units[key(entry)][entry.state] += sign * entry.count * numerator * (scale // denominator)
    return {
        name: Spending(Fraction(sums[State.RELEASED], scale), Fraction(sums[State.PLANNED], scale))
        for name, sums in units.items()
    }


def regroup(sums: Mapping[Key, Spending], group: Callable[[Key], Group]) -> dict[Group, Spending]:
    grouped: dict[Group, Spending] = {}
    for key, spending in sums.items():
        name = group(key)
        grouped[name] = grouped[name] + spending if name in grouped else spending
    return grouped


def first_unfitting(
    excess: Fraction, latest_first: Iterable[tuple[datetime.date | None, Fraction]]
) -> datetime.date | None:
    """The date of the first plan that no longer fits, given what is planned on each date.

    The plans that do not fit are the last ones, up to the amount of the excess.
    """
    found = None
    for day, planned in latest_first:
        if excess <= 0:
            break
        found, excess = day, excess - planned
    return found
