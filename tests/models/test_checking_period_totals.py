"""A period's stored total, as a report on some dates and `epsbudget verify` check it."""

import pytest

from calculator.models import Ledger, RunningTotal
from calculator.models.verification import faults_of

from ..steps import add_entry, make_link, new_ledger

WARNING = "#does-not-add-up"


@pytest.fixture
def ledger(visitor):
    """March's budget is spent exactly."""
    ledger = new_ledger(visitor, "1", renews="month")
    add_entry(ledger, "1/3", date="2026-03-10")
    add_entry(ledger, "2/3", date="2026-03-20")
    return ledger


@pytest.mark.parametrize("dates", ["date=2026-03-05", "since=2026-03-15", "until=2026-03-15"])
def test_a_report_on_some_dates_notices_a_wrong_total_of_their_period(ledger, stranger, dates):
    link = f"{make_link(ledger, covers='all')}&{dates}"
    assert not stranger.get(link).text(WARNING)
    RunningTotal.objects.filter(kind="period").update(released=7)
    assert stranger.get(link).text(WARNING)


def test_a_period_that_is_spent_exactly_is_not_over_budget(ledger):
    assert list(faults_of(Ledger.objects.get())) == []
    RunningTotal.objects.filter(kind="period").update(is_over=True)
    [fault] = faults_of(Ledger.objects.get())
    assert "wrongly marked as over budget" in fault
