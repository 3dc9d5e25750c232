from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calculator.domain.periods import Cycle, Period
from calculator.domain.refusals import Refusal
from calculator.domain.series import Series


@pytest.mark.parametrize(
    ("day", "cycle", "month", "start", "end"),
    [
        ("2028-02-29", "day", 1, "2028-02-29", "2028-02-29"),
        ("2027-01-03", "week", 1, "2026-12-28", "2027-01-03"),  # ISO week 53 of 2026.
        ("2027-01-04", "week", 1, "2027-01-04", "2027-01-10"),
        ("2028-02-10", "month", 1, "2028-02-01", "2028-02-29"),
        ("2100-02-10", "month", 4, "2100-02-01", "2100-02-28"),
        ("2027-01-15", "quarter", 2, "2026-11-01", "2027-01-31"),
        ("2027-03-31", "year", 4, "2026-04-01", "2027-03-31"),
        ("2027-04-01", "year", 4, "2027-04-01", "2028-03-31"),
    ],
)
def test_the_period_around_a_day(day, cycle, month, start, end):
    period = Period.around(date.fromisoformat(day), Cycle(cycle), month)
    assert (str(period.start), str(period.end)) == (start, end)


@given(st.dates(date(1901, 1, 1), date(2999, 12, 31)), st.sampled_from(Cycle), st.integers(1, 12))
def test_periods_cover_the_calendar_without_gap_or_overlap(day, cycle, month):
    period = Period.around(day, cycle, month)
    assert period.start <= day <= period.end
    assert Period.around(period.end, cycle, month) == period
    assert Period.around(period.end + timedelta(1), cycle, month) == period + 1


@pytest.mark.parametrize(
    ("cycle", "days"),
    [
        ("month", "2027-01-31 2027-02-28 2027-03-31 2027-04-30"),
        ("quarter", "2027-11-30 2028-02-29 2028-05-30"),
        ("year", "2028-02-29 2029-02-28 2030-02-28 2031-02-28 2032-02-29"),
        ("week", "2026-12-28 2027-01-04"),
    ],
)
def test_each_occurrence_is_counted_from_the_first(cycle, days):
    expected = [date.fromisoformat(day) for day in days.split()]
    assert Series(Cycle(cycle), len(expected)).dates(expected[0]) == expected


def test_a_schedule_stays_within_the_dates_that_can_be_typed():
    with pytest.raises(Refusal):
        Series(Cycle.YEAR, 1000).dates(date(2026, 1, 1))
