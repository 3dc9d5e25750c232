"""The ε spent in other periods is shown, and its owner can correct it."""

import pytest

from calculator.models import Ledger
from calculator.models.verification import faults_of

from ..steps import add_entry, invite, new_ledger, totals


@pytest.fixture
def yearly(visitor):
    return add_entry(new_ledger(visitor, renews="year", lifetimeBudget="4", otherPeriods="3"), "0.5")


@pytest.fixture
def not_renewing(visitor):
    """As an import of release 0.3.0 could leave it."""
    ledger = add_entry(new_ledger(visitor, "4"), "0.5")
    Ledger.objects.update(spent_in_other_periods=3)
    return ledger


def correct(ledger, amount, reason="Miscounted"):
    page = ledger.visitor.get(ledger.url).follow("Correct this amount")
    return page.submit("correct-other-periods", otherPeriods=amount, reason=reason)


@pytest.mark.parametrize("kind", ["yearly", "not_renewing"])
def test_a_reader_sees_the_amount_on_the_page_and_in_the_report(request, stranger, kind):
    page = invite(request.getfixturevalue(kind), stranger, "read")
    for shown in page, page.follow("Report"):
        assert shown.text("#other-periods").endswith("no entries here: 3.")
        assert not shown.html.select("#other-periods a")


@pytest.mark.parametrize(("amount", "lifetime", "left"), [("1/3", "11/15", "0.6"), ("3.5", "3.9", "0.1")])
def test_where_the_budget_renews_it_goes_down_or_up(visitor, amount, lifetime, left):
    ledger = new_ledger(visitor, renews="year", lifetimeBudget="4", otherPeriods="3")
    add_entry(ledger, "0.3")
    assert not correct(ledger, amount).errors
    figures = add_entry(ledger, "0.1").figures
    assert (figures["lifetimeEpsilon"], figures["remainingEpsilon"]) == (lifetime, left)
    assert list(faults_of(Ledger.objects.get())) == []


def test_a_correction_stands_in_the_history_of_all_dates_and_not_of_one_period(yearly):
    correct(yearly, "0")
    assert "Corrected" not in yearly.visitor.get(yearly.url + "report/", date="2020-01-01").text(".history")
    report = yearly.visitor.get(yearly.url + "report/")
    assert "Corrected the ε spent in other periods: 3 → 0. Reason: Miscounted" in report.text(".history")
    assert not report.html.select("#other-periods")


@pytest.mark.parametrize(("amount", "reason"), [("3", "Same"), ("2", ""), ("-1", "Negative"), ("", "Empty")])
def test_a_correction_needs_another_amount_and_a_reason(yearly, amount, reason):
    assert correct(yearly, amount, reason).errors
    assert Ledger.objects.get().spent_in_other_periods == 3


def test_where_the_budget_does_not_renew_it_can_only_be_lowered(not_renewing):
    assert "can only be lowered" in correct(not_renewing, "3.1").errors
    correct(not_renewing, "1")
    assert totals(not_renewing) == ("1.5", "0", "2.5")
    assert list(faults_of(Ledger.objects.get())) == []


def test_a_ledger_that_neither_renews_nor_has_such_an_amount_offers_no_form(visitor):
    ledger = new_ledger(visitor)
    assert "other periods" not in ledger.follow("Details").text()
    assert "no ε from other periods" in visitor.get(ledger.url + "other-periods/").text("[role=status]")
