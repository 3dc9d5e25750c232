"""The calendar: the periods in which a budget renews, and the dates of a series."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum, auto

from calculator.domain import limits
from calculator.domain.refusals import Cause, Refusal

ONE_DAY = timedelta(1)


class Cycle(StrEnum):
    DAY = auto()
    WEEK = auto()
    MONTH = auto()
    QUARTER = auto()
    YEAR = auto()


_DAYS = {Cycle.DAY: 1, Cycle.WEEK: 7}
_MONTHS = {Cycle.MONTH: 1, Cycle.QUARTER: 3, Cycle.YEAR: 12}


@dataclass(frozen=True, slots=True)
class Period:
    cycle: Cycle
    start: date
    year_start_month: int = 1

    @classmethod
    def around(cls, day: date, cycle: Cycle, year_start_month: int = 1) -> "Period":
        if cycle in _DAYS:
            return cls(cycle, day - timedelta(day.weekday() % _DAYS[cycle]))
        months_in = (day.month - year_start_month) % _MONTHS[cycle]
        return cls(cycle, step(day.replace(day=1), Cycle.MONTH, -months_in), year_start_month)

    @property
    def end(self) -> date:
        """Its last day."""
        return step(self.start, self.cycle, 1) - ONE_DAY

    def __add__(self, periods: int) -> "Period":
        return Period(self.cycle, step(self.start, self.cycle, periods), self.year_start_month)


def step(first: date, cycle: Cycle, steps: int) -> date:
    """Always counted from `first`, so that 31 January gives 28 February and then 31 March."""
    if cycle in _DAYS:
        return first + timedelta(_DAYS[cycle] * steps)
    year, months = divmod(12 * first.year + first.month - 1 + _MONTHS[cycle] * steps, 12)
    return date(year, months + 1, min(first.day, monthrange(year, months + 1)[1]))


def series_date(first: date, cycle: Cycle, occurrence: int) -> date:
    """`first` is occurrence 0."""
    day = step(first, cycle, occurrence)
    if day.year > limits.LAST_YEAR:
        raise Refusal(Cause.SERIES_ENDS_TOO_LATE, last=str(limits.LAST_YEAR))
    return day


def series_dates(first: date, cycle: Cycle, times: int) -> list[date]:
    return [series_date(first, cycle, occurrence) for occurrence in range(times)]
