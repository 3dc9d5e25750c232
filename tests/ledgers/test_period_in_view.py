"""Each ε lands in the period that the user meant."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ..steps import Pipeline, add_entry, make_token, new_ledger


@pytest.fixture(autouse=True)
def winter(clock):
    clock("2026-12-31T23:50Z")


def entries(ledger, *names):
    found = Pipeline(ledger.visitor, make_token(ledger)).entries()
    return [" ".join(str(entry[name]) for name in names) for entry in found]


def viewing(ledger, day):
    return ledger.visitor.get(ledger.url, date=day)


def budgets(ledger, *years):
    api = Pipeline(ledger.visitor, make_token(ledger))
    return [api.get(f"?date={year}-06-01").json["epsilonBudget"] for year in years]


def change_budget(ledger, day="", **fields):
    form = ledger.visitor.get(ledger.url + "budget/", **({"date": day} if day else {}))
    return form.submit("change-budget", fields)


@pytest.mark.parametrize("renews", ["day", "year"])
def test_a_page_left_open_past_midnight_records_in_the_new_period(visitor, clock, renews):
    page = new_ledger(visitor, renews=renews)
    clock(minutes=20)
    answer = page.submit("add-entry", label="Late", epsilon="0.1", state="released")
    assert (answer.figures["periodStart"], answer.figures["releasedEpsilon"]) == ("2027-01-01", "0.1")


def test_a_release_form_left_open_past_the_years_end_keeps_the_plans_year(visitor, clock):
    ledger = new_ledger(visitor, renews="year")
    add_entry(ledger, "0.6", state="planned", date="2026-12-28")
    form = visitor.get(ledger.url + "entries/1/release/")
    clock(minutes=20)
    answer = form.submit("release-entry")
    assert entries(ledger, "date") == ["2026-12-28"]
    assert (answer.figures["periodStart"], answer.text("[role=status]")) == (
        "2026-01-01",
        "Release recorded. This counts against the budget for 2026.",
    )


def test_the_period_of_a_change_is_named_in_japanese(visitor):
    page = visitor.get(new_ledger(visitor, renews="year").url.replace("/en/", "/ja/"))
    answer = page.submit("add-entry", label="A", epsilon="0.1", state="released")
    assert answer.text("[role=status]").endswith("計上先は2026年です。")


def test_a_split_left_open_past_the_years_end_is_shown_again_before_it_is_added(visitor, clock):
    ledger = new_ledger(visitor, renews="year")
    preview = visitor.get(ledger.url + "split/").submit("split", {"form-0-label": "All"})
    clock(minutes=20)
    assert "no longer those" in preview.submit("add-split").errors


def test_a_budget_form_left_open_past_the_years_end_leaves_the_old_year_alone(visitor, clock):
    ledger = new_ledger(visitor, renews="year")
    form = add_entry(ledger, "1").visitor.get(ledger.url + "budget/")
    clock(minutes=20)
    form.submit("change-budget", epsilonBudget="2", reason="More")
    assert budgets(ledger, 2026, 2027) == ["1", "2"]


@pytest.mark.parametrize(
    ("renews", "day", "offered"), [("day", "2026-12-30", "2026-12-30"), ("year", "2027-05-05", "2027-01-01")]
)
def test_with_another_period_in_view_a_date_in_it_is_offered_and_an_empty_one_is_asked_for(
    visitor, renews, day, offered
):
    ledger = new_ledger(visitor, renews=renews)
    page = viewing(ledger, day)
    refused = page.submit("add-entry", label="A", epsilon="0.1", date="")
    assert f"Give a date, such as {offered}" in refused.errors
    assert refused.figures["periodStart"] == offered

    assert page.submit("add-entry", label="A", epsilon="0.1").figures["plannedEpsilon"] == "0.1"
    assert entries(ledger, "date") == [offered]


def test_a_plan_whose_date_is_left_alone_has_none(visitor):
    ledger = add_entry(new_ledger(visitor), "0.1", state="planned")
    assert entries(ledger, "date") == ["None"]


def test_a_split_for_next_year_stays_there_through_more_rows(visitor):
    ledger = new_ledger(visitor, renews="year")
    form = visitor.get(ledger.url + "split/", date="2027-01-01").submit("more-rows")
    assert "for 2027" in form.text()
    answer = form.submit("split", {"form-6-label": "Rest"}).submit("add-split")
    assert (answer.figures["periodStart"], entries(ledger, "date")) == ("2027-01-01", ["2027-12-31"])


def test_correcting_the_budget_of_an_empty_ledger_corrects_every_period(visitor):
    ledger = new_ledger(visitor, "20", renews="year")
    change_budget(ledger, epsilonBudget="2")
    assert "exceed the budget for 2025 by 3" in add_entry(ledger, "5", date="2025-06-01").errors


def test_a_budget_change_holds_from_the_period_in_view_a_later_one_or_the_start(visitor):
    ledger = new_ledger(visitor, renews="year")
    add_entry(ledger, "0.1")
    change_budget(ledger, "2027-01-01", epsilonBudget="2", reason="Next year")
    assert budgets(ledger, 2025, 2026, 2027, 2028) == ["1", "1", "2", "2"]
    change_budget(ledger, epsilonBudget="3", reason="Later", holdsFrom="2028/7/7")
    assert budgets(ledger, 2025, 2026, 2027, 2028) == ["1", "1", "2", "3"]
    change_budget(ledger, lifetimeBudget="9")
    assert budgets(ledger, 2025, 2026, 2027, 2028) == ["1", "1", "2", "3"]
    change_budget(ledger, epsilonBudget="0.5", holdsFrom="start")
    assert budgets(ledger, 2025, 2026, 2027, 2028) == ["0.5"] * 4


def test_a_change_that_raises_only_an_earlier_period_needs_a_reason(visitor):
    ledger = new_ledger(visitor, renews="year")
    add_entry(ledger, "0.1")
    change_budget(ledger, epsilonBudget="3", reason="More")
    assert "Give a reason" in change_budget(ledger, epsilonBudget="2", holdsFrom="start").errors


def test_a_refusal_and_its_tick_name_both_limits(visitor):
    ledger = new_ledger(visitor, renews="day", lifetimeBudget="1.5")
    add_entry(ledger, "0.75", date="2026-12-30")
    both = add_entry(ledger, "1.25")
    for text in both.errors, both.text("label:has([name=confirmOverspend])"):
        assert "the lifetime budget by 0.5" in text
        assert "the budget for 31 Dec 2026, by 0.25" in text
    assert "It would leave 0.2 of the budget for 31 Dec 2026." in add_entry(ledger, "0.8").errors


@pytest.fixture
def monthly(visitor):
    ledger = new_ledger(visitor, "9")
    add_entry(ledger, "0.1", state="planned", date="2027-01-15", repeats="month", times=3)
    return ledger


def edit_first(ledger, **fields):
    return ledger.visitor.get(ledger.url + "entries/1/edit/").submit("edit-entry", fields)


def test_the_later_ones_take_a_value_that_this_one_already_has(monthly):
    edit_first(monthly, epsilon="0.2")
    listed = edit_first(monthly, scope="later")
    assert [cell.text for cell in listed.html.select("#changes tbody th")] == ["2", "3"]
    assert entries(monthly, "epsilon") == ["0.2", "0.1", "0.1"]

    assert listed.submit("edit-entry").text("[role=status]") == "2 plans were changed."
    assert entries(monthly, "epsilon") == ["0.2", "0.2", "0.2"]


def test_after_one_is_postponed_moving_it_and_the_later_ones_starts_them_again(monthly):
    edit_first(monthly, date="2027-02-26")
    edit_first(monthly, date="2027-02-27", scope="later").submit("edit-entry")
    assert entries(monthly, "date") == ["2027-02-27", "2027-02-15", "2027-03-27"]


def test_a_list_of_changes_does_not_hold_for_other_values(monthly):
    again = edit_first(monthly, epsilon="0.2", scope="later").submit("edit-entry", epsilon="0.3")
    assert "0.3" in again.text("#changes")
    assert entries(monthly, "epsilon") == ["0.1"] * 3


def test_saving_a_plan_unchanged_changes_nothing(monthly, clock):
    before = entries(monthly, "recordedAt")
    clock(minutes=5)
    assert "nothing was changed" in edit_first(monthly).text("[role=status]")
    assert entries(monthly, "recordedAt") == before


def test_editing_a_long_series_takes_as_many_queries_as_a_short_one(visitor):
    counts = []
    for times in 3, 300:
        ledger = new_ledger(visitor, "99")
        add_entry(ledger, "0.1", state="planned", date="2027-01-15", repeats="day", times=times)
        listed = edit_first(ledger, epsilon="0.2", scope="later")
        with CaptureQueriesContext(connection) as queries:
            visitor.post(listed.url, listed.fields("edit-entry"), follow=False)
        counts.append(len(queries))
        assert set(entries(ledger, "epsilon")) == {"0.2"}
    assert counts[0] == counts[1]


@pytest.mark.parametrize(("answer", "planned"), [({}, "1.2"), ({"planAgain": "no"}, "0.1")])
def test_voiding_a_release_from_a_plan_offers_to_plan_it_again(visitor, answer, planned):
    ledger = new_ledger(visitor, "1.2")
    add_entry(ledger, "0.1", 12, "planned", date="2027-03-01")
    visitor.get(ledger.url + "entries/1/release/").submit("release-entry", count="11")
    page = visitor.get(ledger.url + "entries/2/void/").submit("void-entry", answer, reason="Meant 1")
    assert (page.figures["releasedEpsilon"], page.figures["plannedEpsilon"]) == ("0", planned)
    assert entries(ledger, "state", "date")[-1] == ("voided 2026-12-31" if answer else "planned 2027-03-01")


def test_a_release_that_had_no_plan_is_not_planned_again(visitor):
    ledger = add_entry(new_ledger(visitor), "0.1")
    assert "planAgain" not in visitor.get(ledger.url + "entries/1/void/").fields("void-entry")


def test_a_series_can_keep_to_the_ends_of_months(visitor):
    ledger, series = new_ledger(visitor), {"date": "2027-06-30", "repeats": "quarter", "times": 4}
    add_entry(ledger, "0.1", state="planned", monthEnd="on", **series)
    Pipeline(visitor, make_token(ledger)).post(
        {"label": "A", "epsilon": "0.1", "state": "planned", "monthEnd": True} | series
    )
    assert entries(ledger, "date") == ["2027-06-30", "2027-09-30", "2027-12-31", "2028-03-31"] * 2
    assert (
        "only for a plan that repeats monthly"
        in add_entry(ledger, "0.1", state="planned", monthEnd="on").errors
    )


def test_the_key_of_a_removed_plan_does_not_say_that_it_is_planned(visitor):
    ledger = new_ledger(visitor)
    api, plan = Pipeline(visitor, make_token(ledger)), {"label": "A", "epsilon": "0.1", "state": "planned"}
    api.post(plan, "once")
    visitor.get(ledger.url + "entries/1/remove/").submit("remove-entry")
    replay = api.post(plan, "once")
    assert (replay.status, replay.json["error"]) == (409, "removed")


def test_the_history_says_which_text_changed_each_row_of_a_split_and_from_when_a_budget_holds(visitor):
    ledger = new_ledger(visitor, renews="year")
    split = visitor.get(ledger.url + "split/").submit(
        "split", {"form-0-label": "Wages", "form-1-label": "Rents"}
    )
    split.submit("add-split")
    edit_first(ledger, note="Checked twice")
    change_budget(ledger, "2028-02-02", epsilonBudget="0.5")
    history = visitor.get(ledger.url + "history/").text(".history")
    assert all(words in history for words in ("Rents", "Checked twice", "2028"))
