"""Moving the rest of a series past occurrences that stay, and periods that are over budget."""

import pytest

from calculator.models import LedgerEntry

from ..steps import act, add_entry, new_ledger


@pytest.fixture
def ledger(visitor, clock):
    clock("2026-03-20T09:00Z")
    ledger = new_ledger(visitor, "1", renews="month")
    add_entry(ledger, "0.3", state="planned", date="2026-01-10", repeats="month", times=4)
    return ledger


def move(ledger, number, day):
    form = ledger.visitor.get(f"{ledger.url}entries/{number}/edit/")
    return form.submit("edit-entry", date=day, scope="later")


def test_a_gap_before_a_released_occurrence_stays(ledger):
    act(ledger, "entries/2/remove/", "remove-entry")
    act(ledger, "entries/3/release/", "release-entry", date="2026-03-10")
    move(ledger, 1, "2026-01-15").submit("edit-entry")
    assert [str(entry.date) for entry in LedgerEntry.objects.all()] == [
        "2026-01-15",
        "2026-03-10",
        "2026-04-15",
    ]


def test_the_rest_cannot_start_in_a_month_that_has_its_occurrence(ledger):
    assert "already has an occurrence on 2026-02-10" in move(ledger, 3, "2026-02-20").errors


def test_a_period_that_stays_over_budget_is_not_said_to_fit(ledger):
    act(ledger, "budget/", "change-budget", epsilonBudget="0.2", holdsFor="period")
    assert "does not make that worse" in move(ledger, 2, "2026-02-11").text("#outcome")
