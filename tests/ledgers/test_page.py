"""A ledger's own page: what needs doing first, and one period in view."""

import re
from datetime import datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from calculator.ledgers.context.summary import LedgerResult
from calculator.models import Grant, Ledger

from ..steps import add_entry, new_ledger


@pytest.fixture(autouse=True)
def summer(clock):
    clock("2026-06-15T12:00Z")


def listed(page):
    return [name.text for name in page.html.select(".entries tbody th > b:first-child")]


def test_plans_come_soonest_first_and_then_releases_latest_first(visitor):
    ledger = new_ledger(visitor)
    add_entry(ledger, "0.1", label="Old", date="2026-01-01")
    add_entry(ledger, "0.1", label="Far", date="2026-12-01", state="planned")
    add_entry(ledger, "0.1", label="New", date="2026-05-01")
    page = add_entry(ledger, "0.1", label="Near", date="2026-07-01", state="planned")
    assert listed(page) == ["4. Near", "2. Far", "3. New", "1. Old"]


def test_a_long_series_is_one_row_that_opens_and_its_overdue_plans_are_one_step_away(visitor):
    page = add_entry(
        new_ledger(visitor), "0.001", state="planned", date="2026-06-13", repeats="day", times=365
    )
    assert (listed(page), page.text(".series summary")) == (["1. Counts"], "Daily, 364 more")
    assert listed(page.follow("List the overdue")) == ["1. Counts", "2. Counts"]
    assert listed(page.follow("List the whole").follow("Later plans"))[0] == "26. Counts"


@pytest.mark.parametrize("position", ["0", "-1", "x", "²", "9" * 9, "9" * 30, "last"])
def test_a_wrong_position_in_the_list_still_shows_the_releases(visitor, position):
    ledger = add_entry(new_ledger(visitor), "0.1")
    assert listed(visitor.get(ledger.url, page=position, skip=position)) == ["1. Counts"]


def test_one_simple_budget_says_nothing_of_periods_or_people(visitor):
    page = add_entry(new_ledger(visitor), "0.1")
    assert not any(word in page.text().lower() for word in ("period", "colleague", "owner", "token"))


@pytest.fixture
def yearly(visitor):
    ledger = new_ledger(visitor, renews="year", yearStartMonth="4", lifetimeBudget="1.5")
    add_entry(ledger, "0.75", label="Missed", date="2026-02-01", state="planned")
    add_entry(ledger, "0.5", label="Now", date="2026-06-01")
    return visitor.get(ledger.url)


def test_the_entries_are_those_of_the_period_in_view(yearly):
    earlier = yearly.submit("go-to-date", date="2025/12/24")
    assert (earlier.text("#in-view"), listed(earlier)) == ("FY2025", ["1. Missed"])
    assert listed(earlier.follow("Back to today")) == ["2. Now"]
    everything = earlier.follow("All periods")
    assert listed(everything) == ["1. Missed", "2. Now"]
    assert everything.figures["plannedEpsilon"] == "0.75"


def test_an_overdue_plan_of_another_period_is_pointed_out(yearly):
    assert "“Missed” was due" in yearly.text("#due")
    assert listed(yearly.follow("List the overdue")) == ["1. Missed"]


def test_the_card_names_both_limits_while_the_lifetime_binds(yearly):
    assert yearly.text("#limits") == "Budget for FY2026 1, with 0.5 left Lifetime budget 1.5, with 0.25 left"


@pytest.mark.parametrize("link", ["History", "Sharing", "Details", "Help"])
def test_the_period_lasts_through_the_pages_one_step_away(yearly, link):
    assert yearly.follow("Previous period").follow(link).follow("Back to").text("#in-view") == "FY2025"


def test_the_calculator_names_the_period_and_passes_its_date_on(yearly):
    calculator = yearly.follow("Next period").follow("Plan the next")
    result = calculator.submit("plan", epsilonPerRelease="0.1", plannedReleaseCount="1")
    assert result.text("#period") == "Planning for FY2027."
    form = result.follow("Add this plan")
    assert form.fields("add-plan")["date"] == "2027-04-01"
    assert form.follow("Cancel").text("#period") == "Planning for FY2027."


def test_the_calculator_names_no_period_that_it_cannot_read(anonymous):
    assert not anonymous.get("/en/", date="2027-04-01", renews="<b>", yearStartMonth="13").text("#period")


@pytest.mark.parametrize(("label", "typed"), [("ÉCONOMIE", "économie"), ("gdp", "ＧＤＰ"), ("ｶﾞｽ", "ガス")])
def test_the_search_ignores_case_and_width(visitor, label, typed):
    page = add_entry(add_entry(new_ledger(visitor), "0.1", label=label), "0.1")
    assert listed(page.submit("search", q=typed)) == [f"1. {label}"]


def test_a_plan_is_found_by_its_new_label(visitor):
    page = (
        add_entry(new_ledger(visitor), "0.1", state="planned").follow("Edit").submit("edit-entry", label="É")
    )
    assert listed(page.submit("search", q="é")) == ["1. É"]


def test_a_long_ledgers_chart_crosses_the_budget_on_the_day_that_the_text_names(visitor):
    ledger = new_ledger(visitor, "2")
    add_entry(ledger, "0.01", state="planned", date="2026-07-01", repeats="day", times=200)
    visitor.get(ledger.url + "budget/").submit("change-budget", epsilonBudget="1.105")
    result = LedgerResult(Ledger.objects.get(), None, 6)
    (chart,) = result.charts
    steps = [step.split("V") for step in dict(chart.paths)["planned"].split("H")[1:]]
    crossing = next(float(x) for x, y in steps if float(y) < float(chart.budget_y))
    first, last = (datetime.strptime(tick.label, "%d %b %Y").date() for tick in chart.x_ticks)
    assert first + timedelta(round((last - first).days * crossing / 100)) == result.runs_out_on


def test_the_page_reads_no_more_after_many_replaced_tokens(visitor):
    ledger = add_entry(new_ledger(visitor), "0.1")
    stored = Ledger.objects.get()
    ended = {"ledger": stored, "kind": "token", "can_record": True, "ended_at": stored.created_at}
    Grant.objects.bulk_create(Grant(**ended) for _ in range(300))
    with CaptureQueriesContext(connection) as queries:
        visitor.get(ledger.url)
    with connection.cursor() as cursor:
        for statement in [query["sql"] for query in queries if 'FROM "calculator_grant"' in query["sql"]]:
            cursor.execute(statement)
            assert len(cursor.fetchall()) < 50


@pytest.mark.parametrize(("renews", "first_day"), [("never", "2020-01-01"), ("year", "2026-01-01")])
def test_what_was_spent_before_the_ledger_comes_before_every_release(visitor, renews, first_day):
    page = add_entry(new_ledger(visitor, epsilonSpent="0.5", renews=renews), "0.1", date=first_day)
    assert listed(page) == ["2. Counts", "1. Spent before this ledger"]


@pytest.mark.parametrize("renews", ["never", "year"])
def test_the_chart_starts_from_what_was_spent_before_the_ledger(visitor, renews):
    new_ledger(visitor, epsilonSpent="0.5", renews=renews)
    chart = LedgerResult(Ledger.objects.get(), None, 6).charts[0]
    heights_after_the_start = re.findall(r"H(?!0(?:\.0)?V)[\d.]+V([\d.]+)", dict(chart.paths)["spent"])
    assert [float(height) for height in heights_after_the_start] == [50]


@pytest.mark.parametrize("limits", [{}, {"renews": "year"}, {"renews": "month", "lifetimeBudget": "1"}])
@pytest.mark.parametrize(
    ("released", "sentence"),
    [
        ("1", "The plan stops fitting on 1 Sep 2026."),
        ("1.1", "Releases already exceed the budget, so there is no room for the plan for 1 Sep 2026."),
    ],
)
def test_a_ledger_that_is_already_over_does_not_stop_fitting_later(visitor, limits, released, sentence):
    ledger = new_ledger(visitor, **limits)
    add_entry(ledger, "0.5", state="planned", date="2026-09-01")
    page = add_entry(ledger, released)
    page = page.submit("add-entry", confirmOverspend="on")
    assert page.text("#unfitting").replace(" .", ".") == sentence


@pytest.mark.parametrize(("amount", "total"), [("", "what is left"), ("2/3", "2/3")])
def test_a_split_does_not_round_its_total_past_what_is_left(visitor, amount, total):
    form = add_entry(new_ledger(visitor), "4/15").follow("Split what is left")
    page = form.submit("split", {"amount": amount, "form-0-label": "A", "form-1-label": "B"})
    assert page.text("#shares-caption") == f"They add up to exactly {total}. Nothing has been added yet."


def test_a_voided_release_keeps_its_note_and_reason_and_is_planned_again_without_them(visitor):
    ledger = add_entry(new_ledger(visitor), "0.1", state="planned")
    released = visitor.get(ledger.url + "entries/1/release/").submit(
        "release-entry", note="Sent to the press"
    )
    page = released.follow("Void").submit("void-entry", reason="Wrong run 2")
    assert "Sent to the press" in page.text("#releases")
    assert "Counts" in page.text("#plans")
    assert "Sent to the press" not in page.text("#plans")
    for shown in page, page.follow("Report"):
        assert re.search(r"Voided (on )?15 Jun 2026.*12:00.*\. Reason: Wrong run 2", shown.text("#entry-1"))
