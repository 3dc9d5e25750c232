"""A ledger's entries, their sums, and how much room they take."""

import dataclasses
import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum, auto
from fractions import Fraction
from math import lcm
from operator import attrgetter
from typing import TypeVar

from calculator.domain import limits
from calculator.domain.plan import Balance
from calculator.domain.refusals import Cause, Refusal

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
    _: KW_ONLY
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
        text = "".join(_texts_of(self))
        return len(text.encode()) + text.count('"')  # CSV doubles each quote.

    def is_future_release(self, today: datetime.date) -> bool:
        return self.state is State.RELEASED and self.date is not None and is_future(self.date, today)


def is_future(day: datetime.date, today: datetime.date) -> bool:
    """Tomorrow is not the future, as it is already that in another time zone."""
    return (day - today).days > 1


ENTRY_FIELDS = [field.name for field in dataclasses.fields(Entry)]
_texts_of = attrgetter(*(field.name for field in dataclasses.fields(Entry) if field.type is str))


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


NO_SPENDING = Spending()


def spending_by(
    key: Callable[[Entry], Key], added: Sequence[Entry], removed: Sequence[Entry] = ()
) -> dict[Key, Spending]:
    """What adding and removing entries does to the sums of each key."""
    # Whole units of a common denominator add as exactly as fractions, and several times faster.
    scale = lcm(*{entry.epsilon.denominator for entry in (*added, *removed)})
    no_units = dict.fromkeys(State, 0)
    units: defaultdict[Key, dict[State, int]] = defaultdict(no_units.copy)
    for sign, entries in (1, added), (-1, removed):
        for entry in entries:
            numerator, denominator = entry.epsilon.as_integer_ratio()
            units[key(entry)][entry.state] += sign * entry.count * numerator * (scale // denominator)

    spending = {}
    for name, sums in units.items():
        spending[name] = Spending(Fraction(sums[State.RELEASED], scale), Fraction(sums[State.PLANNED], scale))
    return spending


def spending_of(entries: Sequence[Entry]) -> Spending:
    return spending_by(lambda _entry: None, entries).get(None, NO_SPENDING)


def total_of(entries: Sequence[Entry]) -> Fraction:
    """Released and planned."""
    return spending_of(entries).total


def regroup(sums: Mapping[Key, Spending], group: Callable[[Key], Group]) -> dict[Group, Spending]:
    parts: defaultdict[Group, list[Spending]] = defaultdict(list)
    for key, spending in sums.items():
        parts[group(key)].append(spending)
    return {name: _together(its_parts) for name, its_parts in parts.items()}


def _together(parts: Sequence[Spending]) -> Spending:
    if len(parts) == 1:
        return parts[0]
    return Spending(_sum(part.released for part in parts), _sum(part.planned for part in parts))


def _sum(values: Iterable[Fraction]) -> Fraction:
    """In whole units, as in `spending_by`."""
    ratios = [value.as_integer_ratio() for value in values]
    scale = lcm(*{denominator for _numerator, denominator in ratios})
    return Fraction(sum(numerator * (scale // denominator) for numerator, denominator in ratios), scale)


def first_unfitting(
    excess: Fraction, latest_first: Iterable[tuple[str, Fraction]]
) -> tuple[str | None, Fraction]:
    """Given what is planned in each span of time: the first whose plans do not all fit, and its part of the excess.

    The plans that do not fit are the last ones, up to the amount of the excess.
    """
    found, its_part = None, excess
    for span, planned in latest_first:
        if excess <= 0:
            break
        found, its_part = span, excess
        excess -= planned
    return found, its_part


@dataclass(frozen=True, slots=True)
class Size:
    """What a ledger's limits count. Voided entries count too, as they stay in the record."""

    entries: int = 0
    text_bytes: int = 0
    history_lines: int = 0

    def after(self, added: Sequence[Entry], removed: Sequence[Entry] = ()) -> "Size":
        text_bytes = sum(entry.text_bytes for entry in added) - sum(entry.text_bytes for entry in removed)
        return Size(
            self.entries + len(added) - len(removed), self.text_bytes + text_bytes, self.history_lines
        )

    def check_growth_to(self, new: "Size") -> None:
        if new.entries > limits.ENTRIES:
            raise Refusal(Cause.TOO_MANY_ENTRIES, limit=limits.ENTRIES)
        if new.text_bytes > max(self.text_bytes, limits.LEDGER_TEXT_BYTES):
            raise Refusal(Cause.TOO_MUCH_TEXT, limit=limits.LEDGER_TEXT_BYTES // limits.MEGABYTE)

    @property
    def percent_full(self) -> int:
        return max(
            100 * self.entries // limits.ENTRIES,
            100 * self.text_bytes // limits.LEDGER_TEXT_BYTES,
            100 * self.history_lines // limits.HISTORY_LINES,
        )

    @property
    def is_nearly_full(self) -> bool:
        return self.percent_full >= limits.NEARLY_FULL_PERCENT


def common_denominator(epsilons: Iterable[Fraction], denominator: int = 1) -> int:
    for other in {epsilon.denominator for epsilon in epsilons}:
        denominator = lcm(denominator, other)
        if denominator >= 10**limits.DENOMINATOR_DIGITS:
            raise Refusal(Cause.DENOMINATOR_TOO_LONG, limit=limits.DENOMINATOR_DIGITS)
    return denominator


@dataclass
class EntryChanges:
    """Changes that are judged, and made, as one. Stored entries are named by their numbers."""

    added: list[Entry] = dataclasses.field(default_factory=list)
    # Each entry as it is, and as it will be.
    replaced: dict[int, tuple[Entry, Entry]] = dataclasses.field(default_factory=dict)
    removed: dict[int, Entry] = dataclasses.field(default_factory=dict)
    # For an added release that is part of a plan: that plan's date, by the number that the release will have.
    planned_for: dict[int, datetime.date] = dataclasses.field(default_factory=dict)
    spent_in_other_periods: Fraction | None = None  # To take the place of the ledger's own amount.

    def __bool__(self) -> bool:
        return bool(self.added or self.replaced or self.removed or self.spent_in_other_periods)

    @property
    def incoming(self) -> list[Entry]:
        return [new for _old, new in self.replaced.values()] + self.added

    @property
    def outgoing(self) -> list[Entry]:
        return [old for old, _new in self.replaced.values()] + list(self.removed.values())
