"""A plan that repeats: its rule, its dates, and what an edit of one occurrence does to those after it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from itertools import count

from calculator.domain import limits
from calculator.domain.entries import ENTRY_FIELDS, Entry
from calculator.domain.periods import Cycle, Period, counts_in_months, on_day_of_month, step
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.totals import LedgerTotals, Scope

MONTH_END = 31  # A month that is too short for a rule's day takes its last.


@dataclass(frozen=True, slots=True)
class Rule:
    """On which dates a series falls."""

    cycle: Cycle
    day: int | None = None  # Of the month. A daily or weekly series has none.

    def dates_from(self, first: date) -> Iterator[date]:
        for steps in count():
            day = step(first, self.cycle, steps)
            if day.year > limits.LAST_YEAR:
                raise Refusal(Cause.SERIES_ENDS_TOO_LATE, last=str(limits.LAST_YEAR))
            yield on_day_of_month(day, self.day) if self.day else day

    def moved_to(self, first: date) -> "Rule":
        """It keeps its day if that falls on this date, as a month's end does on 28 February."""
        if self.day and on_day_of_month(first, self.day) != first:
            return replace(self, day=first.day)
        return self

    def free_dates_after(self, first: date, taken: Iterable[date], year_start_month: int) -> Iterator[date]:
        """One in each later cycle that holds none of the `taken` dates."""
        full = {Period.around(day, self.cycle, year_start_month) for day in (first, *taken)}
        for day in self.dates_from(first):
            if Period.around(day, self.cycle, year_start_month) not in full:
                yield day


@dataclass(frozen=True, slots=True)
class Series:
    """How a new plan is to repeat."""

    cycle: Cycle
    times: int
    month_end: bool = False

    def rule(self, first: date) -> Rule:
        if not counts_in_months(self.cycle):
            return Rule(self.cycle)
        return Rule(self.cycle, MONTH_END if self.month_end else first.day)

    def dates(self, first: date) -> list[date]:
        days = self.rule(first).dates_from(first)
        return [next(days) for _ in range(self.times)]


def revised_alike(old: Entry, new: Entry, later: Sequence[Entry]) -> list[Entry]:
    """The later ones take what changes from `old` to `new`, or all if nothing does. They keep their dates."""
    changes = {}
    for name in ENTRY_FIELDS:
        if name != "date" and (new == old or getattr(new, name) != getattr(old, name)):
            changes[name] = getattr(new, name)
    return [replace(entry, **changes) for entry in later]


def largest_epsilon(totals: LedgerTotals, old: Sequence[Entry], new: Sequence[Entry]) -> Fraction:
    """With this ε for each of their releases, the `new` plans just fit in place of the `old`."""
    releases: dict[Scope, int] = {}
    for plan in new:
        for scope in _limits_on(plan, totals):
            releases[scope] = releases.get(scope, 0) + plan.count

    # A limit that is exceeded already only must not be exceeded further.
    room = {scope: max(totals.balance_of(scope).remaining, Fraction(0)) for scope in releases}
    for plan in old:
        for scope in _limits_on(plan, totals):
            if scope in room:
                room[scope] += plan.cost
    return min(room[scope] / releases[scope] for scope in releases)


def _limits_on(plan: Entry, totals: LedgerTotals) -> set[Scope]:
    scopes = {totals.policy.period_of(plan.date)}
    if totals.policy.overall_budget:
        scopes.add(None)
    return scopes
