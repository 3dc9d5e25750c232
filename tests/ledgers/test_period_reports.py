"""A period's report, and a link to it, speak of that period alone."""

import pytest

from calculator.models import HistoryEvent

from ..imports.steps import imported
from ..steps import Pipeline, act, add_entry, make_link, make_token, new_ledger, sharing

FY2025, FY2026, FY2027 = "2025-04-01", "2026-04-01", "2027-04-01"


@pytest.fixture
def ledger(visitor, clock):
    clock("2026-05-10T09:00Z")
    return new_ledger(visitor, "5", renews="year", yearStartMonth="4")


def report(ledger, day):
    return ledger.visitor.get(ledger.url + "report/", date=day)


def lines(ledger, day):
    """What each line after the opening says, and the figure beside it."""
    rows = report(ledger, day).html.select(".history tbody tr")[1:]
    return [tuple(" ".join(cell.text.split()) for cell in row.select(".what, .number")) for row in rows]


def effect(released, planned):
    return f"In the periods of this report, released ε changed by {released} and planned ε by {planned}."


def test_next_years_plans_and_changes_without_a_date_are_left_out(ledger):
    add_entry(ledger, "0.7", state="planned", label="Next year", date=FY2027)
    act(ledger, "edit/", "edit-ledger", privacy_unit="Household")

    assert lines(ledger, FY2026) == []
    assert "Next year" in report(ledger, "").text(".history")
    assert "Household" in report(ledger, "").text(".history")


def test_a_series_over_two_years_shows_each_its_own_part(ledger):
    add_entry(ledger, "0.1", state="planned", label="Monthly", date="2027-02-01", repeats="month", times=5)

    series = "Planned the series “Monthly” (0.1 × 1). "
    assert lines(ledger, FY2026) == [(series + effect("0", "+0.2"), "4.8 FY2026")]
    assert lines(ledger, FY2027) == [(series + effect("0", "+0.3"), "4.7 FY2027")]


def test_an_import_does_not_stand_in_a_year_that_it_skips(ledger):
    imported(ledger, "2025-06-01,Past,0.5,1,released", "2027-06-01,Future,0.7,1,planned")

    assert lines(ledger, FY2025) == [("Imported entries. " + effect("+0.5", "0"), "4.5 FY2025")]
    assert lines(ledger, FY2026) == []


def test_a_batch_does_not_name_the_other_years_release(ledger):
    releases = [
        {"label": "Past", "epsilon": "0.5", "date": "2026-03-01"},
        {"label": "Present", "epsilon": "0.25"},
    ]
    assert Pipeline(ledger.visitor, make_token(ledger)).post({"entries": releases}).status == 201

    assert lines(ledger, FY2026) == [("Recorded releases. " + effect("+0.25", "0"), "4.75 FY2026")]


def test_a_moved_plan_shows_each_year_its_own_side(ledger):
    add_entry(ledger, "0.5", state="planned", label="Old", date="2026-06-01")
    act(ledger, "entries/1/edit/", "edit-entry", label="New", epsilon="0.7", date="2027-06-01")

    left = "Moved plan no. 1 to another period: “Old” (0.5 × 1, 1 Jun 2026)."
    came = "Moved plan no. 1 here from another period: “New” (0.7 × 1, 1 Jun 2027)."
    assert lines(ledger, FY2026)[1:] == [(left, "5 FY2026")]
    assert lines(ledger, FY2027) == [(came, "4.3 FY2027")]


def test_a_plan_released_in_another_year_shows_each_year_its_own_side(ledger):
    add_entry(ledger, "0.5", state="planned", label="Late", date="2026-03-01")
    act(ledger, "entries/1/release/", "release-entry", date="2026-05-01")

    left = "A release of plan no. 1 was recorded in another period. " + effect("0", "−0.5")
    assert lines(ledger, FY2025)[1:] == [(left, "5 FY2025")]
    assert lines(ledger, FY2026) == [("Released no. 1, “Late” (0.5 × 1, 1 May 2026).", "4.5 FY2026")]


def test_a_budget_change_names_only_the_years_own_budget(ledger):
    add_entry(ledger, "0.5", state="planned", date="2028-06-01")
    act(ledger, f"budget/?date={FY2027}", "change-budget", epsilonBudget="3", holdsFor="period")
    act(ledger, "budget/", "change-budget", epsilonBudget="3", lifetimeBudget="20")

    assert lines(ledger, FY2025) == []
    assert lines(ledger, FY2026) == [("Changed the budget for FY2026: 5 → 3.", "3 FY2026")]
    assert lines(ledger, FY2027) == [("Changed the budget for FY2027: 5 → 3.", "3 FY2027")]
    assert lines(ledger, "2028-04-01")[1:] == [("Changed the budget for FY2028: 5 → 3.", "2.5 FY2028")]
    assert lines(ledger, "2029-04-01") == [("Changed the budget for FY2029: 5 → 3.", "3 FY2029")]


def test_a_change_of_cycle_gives_only_the_new_budget(ledger):
    act(ledger, "budget/", "change-budget", epsilonBudget="2", renews="month", reason="Monthly")

    assert lines(ledger, FY2025) == [("Set the budget: 2, renews each month. Reason: Monthly", "2 Apr 2025")]


def test_the_figure_is_the_years_own_while_the_lifetime_leaves_less(ledger):
    act(ledger, "budget/", "change-budget", lifetimeBudget="2")
    add_entry(ledger, "0.5")

    assert [figure for _what, figure in lines(ledger, FY2026)] == ["4.5 FY2026"]
    assert report(ledger, "").text(".history tr:last-child data") == "1.5"


def test_an_older_line_has_a_dash_where_its_figure_may_not_be_the_years(ledger):
    add_entry(ledger, "0.5")
    add_entry(ledger, "0.1", state="planned", date="2026-03-01", repeats="month", times=2)
    act(ledger, "budget/", "change-budget", lifetimeBudget="2")
    add_entry(ledger, "0.25")
    HistoryEvent.objects.update(left_by_period=None, spending_by_period=None)

    found = lines(ledger, FY2026)
    assert [figure for _what, figure in found] == ["4.5 FY2026", "—", "—"]
    assert found[1][0].endswith("How much of it falls in these dates was not stored.")


@pytest.mark.parametrize(("epsilon", "status"), [("0.5", "within"), ("1", "exhausted"), ("1.5", "over")])
def test_several_periods_get_the_worst_verdict(visitor, clock, epsilon, status):
    clock("2027-01-04T09:00Z")
    ledger = new_ledger(visitor, renews="day")
    add_entry(ledger, "0.25", date="2026-12-31")
    asked = add_entry(ledger, epsilon, date="2026-12-10")
    if status == "over":
        asked.submit("add-entry", confirmOverspend="on")

    december = visitor.get(ledger.url + "report/", since="2026-12-01", until="2026-12-31")
    assert december.figures["status"] == status
    assert december.text("#periods tbody").endswith("31 Dec 2026 1 0.25 0 0.75")
    assert report(ledger, "").figures["status"] == status
    assert visitor.get(ledger.url + "report/", since="2026-12-11").figures["status"] == "within"


def test_the_report_says_who_closed_its_dates_and_when(ledger, clock):
    act(ledger, "close/", "close-period", closedThrough="2026-03-31")
    clock("2026-05-11T10:00Z")
    act(ledger, "close/", "close-period", closedThrough="2026-04-30")

    assert report(ledger, FY2025).text("#closed") == "These dates were closed by Owner on 10 May 2026 09:00."
    assert "30 Apr 2026 were closed by Owner on 11 May 2026 10:00" in report(ledger, FY2026).text("#closed")
    assert not report(ledger, FY2027).text("#closed")


def test_a_closed_years_report_stays_the_same_whatever_is_done_in_other_years(ledger):
    def as_reported():
        page = report(ledger, FY2025).html
        page.select_one("#lifetime").decompose()
        return str(page.select_one(".report"))

    act(ledger, "close/", "close-period", closedThrough="2026-03-31")
    before = as_reported()

    add_entry(ledger, "6").submit("add-entry", confirmOverspend="on")
    act(ledger, "budget/", "change-budget", epsilonBudget="4", lifetimeBudget="5")
    act(ledger, "other-periods/", "correct-other-periods", otherPeriods="1", reason="Found")
    act(ledger, "close/", "close-period", closedThrough="2026-04-30")
    act(ledger, "close/", "close-period", closedThrough="2026-03-31", reason="Too soon")
    make_link(ledger)

    assert as_reported() == before


@pytest.mark.parametrize(
    "query",
    [
        "",
        "&date=",
        f"&date={FY2026}",
        "&date=nonsense",
        "&since=2000-01-01",
        "&until=2099-01-01",
        "&since=2026-04-01&until=2027-03-31",
        "&period=all",
        "&covers=all&q=Present&state=released&page=2",
    ],
)
def test_nothing_in_the_address_widens_a_periods_link(ledger, stranger, query):
    add_entry(ledger, "0.5", label="Past", date="2025-06-01")
    add_entry(ledger, "0.25", label="Present")
    link = make_link(ledger.visitor.get(ledger.url, date=FY2025))

    for address in link + query, link.replace("/en/", "/ja/") + query:
        page = stranger.get(address)
        assert (page.figures["periodStart"], page.figures["releasedEpsilon"]) == (FY2025, "0.5")
        assert "Present" not in page.text()
        assert not page.html.select(".report a[href^='?']")


def test_the_form_offers_the_period_in_view_first_and_the_page_says_what_was_chosen(ledger, stranger):
    add_entry(ledger, "0.5", label="Past", date="2025-06-01")
    assert sharing(ledger).text("#new-share-link label") == "FY2026 only All dates"

    assert "Past" not in stranger.get(make_link(ledger)).text()
    assert sharing(ledger).text("#scope") == "It opens the report on FY2026, and no other."
    assert "Past" in stranger.get(make_link(ledger, covers="all")).text()
    assert sharing(ledger).text("#scope") == "It opens the report on all dates."


@pytest.mark.parametrize(
    ("query", "scope"), [("", "FY2026"), (f"?date={FY2025}", "FY2025"), ("?period=all", "all dates")]
)
def test_a_script_that_leaves_the_choice_out_gets_what_the_page_shows(ledger, query, scope):
    page = ledger.visitor.get(ledger.url + "access/" + query)
    for choice in page.html.select("[name=covers]"):
        choice.decompose()

    made = page.submit("new-share-link")
    assert scope in made.text("#scope")
    assert made.follow("English").text("#secret") == made.text("#secret")


def test_a_link_opens_nothing_once_its_period_no_longer_exists(ledger, stranger):
    link = make_link(ledger)
    act(ledger, "budget/", "change-budget", renews="never", reason="One budget")

    assert stranger.get(link).status == 404
    assert "opens nothing" in sharing(ledger).text("#scope")
