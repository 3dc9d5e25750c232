"""Where a changed budget holds, which changes need a reason, and which are refused even with one."""

from datetime import date

import pytest

from calculator.models import HistoryEvent, Ledger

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


@pytest.fixture
def yearly(visitor, clock):
    """It is FY2026, and every year has 5."""
    clock("2026-06-15T03:00Z")
    ledger = new_ledger(visitor, "5", renews="year", yearStartMonth="4")
    add_entry(ledger, "1")
    return ledger


@pytest.fixture
def lean_2027(yearly):
    change_budget(yearly, epsilonBudget="2", holdsFrom="2027-04-01", holdsFor="period")
    return yearly


def budgets(ledger):
    """Of FY2025 to FY2029."""
    pages = [ledger.visitor.get(ledger.url + "budget/", date=f"{year}-06-01") for year in range(2025, 2030)]
    return " ".join(page.fields("change-budget")["epsilonBudget"] for page in pages)


def table(page):
    return [[cell.text for cell in row.select("th, td")] for row in page.html.select("#budgets tbody tr")]


def history(ledger, **query):
    return ledger.visitor.get(ledger.url + "report/", **query).text(".history")


def dates_touched():
    line = HistoryEvent.objects.filter(change="budget").last()
    return line.earliest, line.latest


def test_a_later_period_can_return_to_todays_budget_along_with_a_new_lifetime_budget(yearly):
    change_budget(yearly, epsilonBudget="8", holdsFrom="2027-04-01", reason="More")
    page = change_budget(yearly, epsilonBudget="5", holdsFrom="2028-04-01", lifetimeBudget="40")
    assert budgets(yearly) == "5 5 8 5 5"
    assert "Set a lifetime budget of 40. Changed the budget for FY2028 and later: 8 → 5." in page.text()
    assert dates_touched() == (date(2028, 4, 1), date.max)


def test_a_script_raises_one_year_only_in_one_request(yearly):
    values = {"epsilonBudget": "8", "reason": "Big survey", "holdsFrom": "2027-12-24", "holdsFor": "period"}
    token = budget_of(yearly)["csrfmiddlewaretoken"]
    page = yearly.visitor.post(yearly.url + "budget/", values | {"csrfmiddlewaretoken": token})
    assert "Changed the budget for FY2027: 5 → 8." in page.text()
    assert budgets(yearly) == "5 5 8 5 5"
    assert dates_touched() == (date(2027, 4, 1), date(2028, 3, 31))
    assert "Big survey" in history(yearly, date="2027-06-01")
    assert "Big survey" not in history(yearly, date="2028-06-01")


def test_one_days_budget_leaves_the_next_day_alone(visitor, clock):
    clock("2026-06-15T03:00Z")
    ledger = new_ledger(visitor, "1", renews="day")
    change_budget(ledger, epsilonBudget="2", holdsFrom="", holdsFor="period", reason="Census day")
    assert not add_entry(ledger, "2").errors
    clock(days=1)
    assert "exceed" in add_entry(ledger, "2").errors


def test_each_replaced_budget_is_named_in_the_form_the_message_and_the_history(lean_2027):
    form = lean_2027.follow("Change the budget")
    assert table(form) == [["FY2026 and earlier", "5"], ["FY2027", "2"], ["FY2028 and later", "5"]]

    preview = form.submit("preview-budgets", epsilonBudget="4", reason="Level")
    assert table(preview) == [
        ["FY2025 and earlier", "5", "5"],
        ["FY2026", "5", "4"],
        ["FY2027", "2", "4"],
        ["FY2028 and later", "5", "4"],
    ]
    assert budgets(lean_2027) == "5 5 2 5 5"

    words = (
        "Changed the budget for FY2026: 5 → 4. Changed the budget for FY2027: 2 → 4. "
        "Changed the budget for FY2028 and later: 5 → 4."
    )
    assert words in preview.submit("change-budget").text()
    assert words in history(lean_2027)
    assert budgets(lean_2027) == "5 4 4 4 4"


def test_a_previewed_change_holds_as_shown_even_when_sent_in_the_next_year(yearly, clock):
    preview = yearly.follow("Change the budget").submit(
        "preview-budgets", epsilonBudget="4", holdsFor="period"
    )
    clock("2027-04-01T03:00Z")
    preview.submit("change-budget")
    assert budgets(yearly) == "5 4 5 5 5"


def test_a_budget_that_the_form_did_not_show_is_not_replaced(yearly):
    form = yearly.follow("Change the budget")
    change_budget(yearly, epsilonBudget="2", holdsFrom="2028-04-01", holdsFor="period")
    answer = form.submit("change-budget", epsilonBudget="1")
    assert "changed after you opened" in answer.errors
    assert ["FY2028", "2"] in table(answer)
    assert budgets(yearly) == "5 5 5 2 5"


def test_in_an_empty_ledger_a_change_starts_with_the_other_period_in_view(visitor, clock):
    clock("2026-06-15T03:00Z")
    ledger = new_ledger(visitor, "5", renews="year", yearStartMonth="4")
    visitor.get(ledger.url + "budget/", date="2027-06-01").submit("change-budget", epsilonBudget="3")
    assert budgets(ledger) == "5 5 3 3 3"


def test_the_lifetime_budget_has_no_date(yearly):
    page = change_budget(yearly, lifetimeBudget="9", holdsFrom="2028-04-01")
    assert "Set a lifetime budget of 9." in page.text()
    assert "FY2028" not in page.text() + history(yearly)
    assert dates_touched() == (None, None)
    assert "Changed the lifetime budget: 9 → 8." in change_budget(yearly, lifetimeBudget="8").text()
    assert "Removed the lifetime budget of 8." in change_budget(yearly, lifetimeBudget="", reason="No").text()


def test_changing_only_the_lifetime_budget_keeps_the_budgets_of_later_periods(lean_2027):
    change_budget(lean_2027, lifetimeBudget="9")
    assert budgets(lean_2027) == "5 5 2 5 5"


@pytest.mark.parametrize("lifetime", ["", "9"])
def test_a_form_can_be_sent_again_after_an_entry_has_fixed_the_cycle(visitor, lifetime):
    ledger = new_ledger(visitor, "5")
    form = ledger.follow("Change the budget")
    add_entry(ledger, "1")
    refused = form.submit("change-budget", epsilonBudget="4", renews="year", lifetimeBudget=lifetime)
    assert "cannot be changed" in refused.errors
    assert "Changed the budget: 5 → 4." in refused.submit("change-budget").text()


@pytest.mark.parametrize(
    ("change", "error"),
    [({"holdsFrom": "start"}, "Choose the one period"), ({"renews": "month"}, "cannot be for one period")],
)
def test_a_change_for_all_periods_cannot_be_for_one_only(visitor, change, error):
    ledger = new_ledger(visitor, "5", renews="year")
    assert (
        error in change_budget(ledger, epsilonBudget="4", holdsFor="period", reason="Less", **change).errors
    )


def test_a_new_cycle_names_the_budgets_that_it_replaces(visitor, clock):
    clock("2026-06-15T03:00Z")
    ledger = new_ledger(visitor, "5", renews="year")
    change_budget(ledger, epsilonBudget="2", holdsFrom="2027-01-01")
    preview = ledger.follow("Change the budget").submit("preview-budgets", renews="month", reason="Monthly")
    assert ["2027 and later", "2, renews each year", "5, renews each month"] in table(preview)
    assert "Changed the budget for 2027 and later: 2 → 5." in preview.submit("change-budget").text()


def test_a_message_leaves_a_long_list_of_budgets_to_the_history(yearly):
    for year in 2027, 2029, 2031:
        change_budget(yearly, epsilonBudget="2", holdsFrom=f"{year}-04-01", holdsFor="period")
    assert "The history names the other budgets" in change_budget(yearly, epsilonBudget="1").text()
    assert "FY2032 and later: 5 → 1." in history(yearly)


def test_a_daily_ledger_stored_with_a_fiscal_year_still_keeps_its_budget(visitor):
    ledger = new_ledger(visitor, "1", renews="day")
    Ledger.objects.update(year_start_month=4)
    assert not add_entry(ledger, "1").errors
    assert "exceed" in add_entry(ledger, "1").errors


def test_a_choice_that_was_changed_after_its_preview_is_shown_before_it_is_saved(visitor):
    ledger = add_entry(new_ledger(visitor, "5", renews="year"), "1")
    shown = ledger.follow("Change the").submit("preview-budgets", epsilonBudget="4", holdsFor="period")
    again = shown.submit("change-budget", holdsFor="onward")
    assert "Nothing has been saved yet" in again.text()
    assert again.submit("change-budget").figures["remainingEpsilon"] == "3"
