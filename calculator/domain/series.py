"""A plan that repeats: its dates, and what an edit of one occurrence does to those after it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from calculator.domain import limits
from calculator.domain.entries import ENTRY_FIELDS, Entry
from calculator.domain.periods import Cycle, counts_in_months, on_day_of_month, step
from calculator.domain.refusals import Cause, Refusal


def revised_alike(old: Entry, new: Entry, later: Sequence[Entry], cycle: Cycle) -> list[Entry]:
    """The later ones take what changes from `old` to `new`. If nothing does, they take all but its date."""
    changes = {}
    for name in ENTRY_FIELDS:
        if new == old or getattr(new, name) != getattr(old, name):
            changes[name] = getattr(new, name)

    revised = []
    for entry in later:
        changes["date"] = _date_alike(entry.date, old.date, new.date, cycle)
        revised.append(replace(entry, **changes))
    return revised


def _date_alike(day: date | None, old: date | None, new: date | None, cycle: Cycle) -> date | None:
    if new == old:
        return day
    if day and old and new:
        return moved_alike(day, cycle, old, new)
    return new  # They lose their dates together; or they had none, and get this one.


@dataclass(frozen=True, slots=True)
class Series:
    """How a plan repeats."""

    cycle: Cycle
    times: int
    month_end: bool = False

    def dates(self, first: date) -> list[date]:
        days = [step(first, self.cycle, occurrence) for occurrence in range(self.times)]
        if self.month_end:
            days = [on_day_of_month(day, 31) for day in days]
        _check_year(days[-1])
        return days


def moved_alike(day: date, cycle: Cycle, old: date, new: date) -> date:
    """Where an occurrence goes when an earlier one moves from `old` to `new`: as many days on.

    Months differ in length, so one that shares that day of the month goes on sharing it, where the move is by
    whole months or within one.
    """
    months = 12 * (new.year - old.year) + new.month - old.month
    shares_the_day = counts_in_months(cycle) and day == on_day_of_month(day, old.day)
    if shares_the_day and (months == 0 or new.day == old.day):
        moved = on_day_of_month(step(day, Cycle.MONTH, months), new.day)
    else:
        moved = day + (new - old)
    _check_year(moved)
    return moved


def _check_year(day: date) -> None:
    if day.year > limits.LAST_YEAR:
        raise Refusal(Cause.SERIES_ENDS_TOO_LATE, last=str(limits.LAST_YEAR))
