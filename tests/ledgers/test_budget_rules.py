"""Which changes of a budget need a reason, and which are refused even with one."""

import pytest

from ..steps import add_entry, new_ledger

YEARLY = {"renews": "year", "yearStartMonth": "4", "lifetimeBudget": "5"}


def change_budget(ledger, **values):
    return ledger.visitor.get(ledger.url + "budget/").submit("change-budget", values)


def budget_of(ledger):
    return ledger.visitor.get(ledger.url + "budget/").fields("change-budget")


@pytest.mark.parametrize(
    "change",
    [
        {"lifetimeBudget": "6"},
        {"lifetimeBudget": ""},
        {"epsilonBudget": "2"},
        {"epsilonBudget": "0.5", "lifetimeBudget": "6"},
        {"epsilonBudget": "2", "lifetimeBudget": "4"},
        {"renews": "month"},
        {"yearStartMonth": "1"},
    ],
    ids=str,
)
def test_raising_either_budget_or_changing_the_cycle_needs_a_reason(visitor, change):
    ledger = new_ledger(visitor, "1", **YEARLY)
    assert "Give a reason" in change_budget(ledger, **change).errors
    assert "Give a reason" in change_budget(ledger, **change, reason="  ").errors
    assert (YEARLY | {"epsilonBudget": "1"}).items() <= budget_of(ledger).items()

    assert "New policy" in change_budget(ledger, **change, reason="New policy").follow("History").text(
        ".history"
    )
    assert change.items() <= budget_of(ledger).items()


@pytest.mark.parametrize("change", [{"lifetimeBudget": "4"}, {"epsilonBudget": "0.5"}], ids=str)
def test_lowering_either_budget_needs_no_reason(visitor, change):
    ledger = new_ledger(visitor, "1", **YEARLY)
    assert not change_budget(ledger, **change).errors
    assert change.items() <= budget_of(ledger).items()


@pytest.mark.parametrize(
    "change", [{"renews": "quarter"}, {"yearStartMonth": "1"}, {"renews": "never"}], ids=str
)
def test_the_cycle_is_fixed_by_epsilon_that_was_carried_over(visitor, change):
    ledger = new_ledger(visitor, renews="year", yearStartMonth="4", otherPeriods="2")
    assert "cannot be changed" in change_budget(ledger, **change, reason="New policy").errors
    assert (budget_of(ledger)["renews"], budget_of(ledger)["yearStartMonth"]) == ("year", "4")


@pytest.mark.parametrize("change", [{"renews": "quarter"}, {"yearStartMonth": "1"}], ids=str)
def test_the_cycle_is_fixed_even_by_a_voided_entry(visitor, change):
    ledger = new_ledger(visitor, **YEARLY)
    add_entry(ledger, "0.1").follow("Void").submit("void-entry", reason="Mistake")
    assert "cannot be changed" in change_budget(ledger, **change, reason="New policy").errors


def test_what_was_carried_over_counts_against_the_lifetime_budget_and_only_once(visitor):
    ledger = new_ledger(visitor, "1", **YEARLY, otherPeriods="4.5")
    assert "exceed" in add_entry(ledger, "0.6").errors
    assert add_entry(ledger, "0.25").figures["remainingEpsilon"] == "0.25"
    assert add_entry(ledger, "0.25").figures["remainingEpsilon"] == "0"
