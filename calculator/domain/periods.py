"""The calendar: the periods in which a budget renews."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum, auto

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
    return on_day_of_month(date(year, months + 1, 1), first.day)


def year_start_for(cycle: Cycle | None, month: int) -> int:
    """Only quarters and years depend on the month in which the year starts. For the others it is January."""
    return month if cycle in (Cycle.QUARTER, Cycle.YEAR) else 1


def counts_in_months(cycle: Cycle) -> bool:
    return cycle in _MONTHS


def on_day_of_month(day: date, number: int) -> date:
    """Or on the month's last day, if it is too short."""
    return day.replace(day=min(number, monthrange(day.year, day.month)[1]))
