"""Dates, schedules and budgets that renew, through the pages."""

import pytest

from ..steps import Pipeline, add_entry, make_token, new_ledger, totals


@pytest.fixture(autouse=True)
def spring(clock):
    clock("2026-04-03T12:00Z")


def dates(ledger):
    return [entry["date"] for entry in Pipeline(ledger.visitor, make_token(ledger)).entries()]


def on(ledger, day):
    return ledger.visitor.get(ledger.url, date=day).figures


def test_a_new_ledger_is_offered_the_browsers_zone_or_the_languages(visitor, settings):
    def offered(language):
        fields = visitor.get(f"/{language}/ledgers/new/").fields("new-ledger")
        return fields["timeZone"], fields["yearStartMonth"]

    assert (offered("en"), offered("ja")) == (("UTC", "1"), ("Asia/Tokyo", "4"))
    visitor.cookies[settings.COOKIE_PREFIX + "zone"] = "America/Lima"
    assert offered("ja") == ("America/Lima", "4")
    assert "not a time zone" in new_ledger(visitor, timeZone="../UTC").errors


@pytest.mark.parametrize(
    ("zone", "moment", "today"),
    [
        ("Asia/Tokyo", "2026-03-31T14:59:59Z", "2026-03-31"),
        ("Asia/Tokyo", "2026-03-31T15:00Z", "2026-04-01"),
        ("America/New_York", "2026-03-08T04:30Z", "2026-03-07"),
        ("America/New_York", "2026-03-09T04:30Z", "2026-03-09"),  # Daylight saving began in between.
    ],
)
def test_today_follows_the_ledgers_zone(visitor, clock, zone, moment, today):
    clock(moment)
    ledger = new_ledger(visitor, timeZone=zone, renews="day")
    assert (ledger.fields("add-entry")["date"], ledger.figures["periodStart"]) == ("", today)
    add_entry(ledger, "0.1", date="")
    Pipeline(visitor, make_token(ledger)).post({"label": "A", "epsilon": "0.1"})
    assert dates(ledger) == [today, today]


def test_times_are_shown_in_the_ledgers_zone(visitor, clock):
    clock("2026-04-01T08:30+09:00")
    page = (
        add_entry(new_ledger(visitor, timeZone="Asia/Tokyo"), "0.1")
        .follow("Void")
        .submit("void-entry", reason="Test")
    )
    assert "1 Apr 2026 08:30. Reason: Test" in page.text(".entries")
    assert "Mar" not in page.follow("Report").text(".history, .entries, time")


def test_a_release_is_dated_today_and_not_as_planned_unless_a_date_is_typed(visitor):
    ledger = new_ledger(visitor)
    form = add_entry(ledger, "0.1", 3, "planned", date="2026-12-24").follow("Release")
    assert form.fields("release-entry")["date"] == ""
    page = form.submit("release-entry", count="1", date="2026/4/1")
    page.follow("Release").submit("release-entry", count="2", date="")
    assert dates(ledger) == ["2026-04-03", "2026-04-01"]


def test_a_release_in_the_future_is_asked_about_along_with_an_overspend(visitor):
    ledger = new_ledger(visitor)
    asked = add_entry(ledger, "2", date="2026-04-05")
    assert "in the future" in asked.errors
    assert "in the future" in asked.submit("add-entry", confirmFuture="on", date="2027-04-04").errors
    asked.submit("add-entry", confirmFuture="on").submit("add-entry", confirmOverspend="on")
    assert dates(ledger) == ["2026-04-05"]


def monthly(ledger, epsilon="0.35", first="2026-04-30", times=12):
    return add_entry(
        ledger, epsilon, state="planned", label="Monthly", date=first, repeats="month", times=times
    )


def test_a_series_that_does_not_fit_is_refused_with_the_offer_of_what_does(visitor):
    ledger = new_ledger(visitor, "2.5")
    refused = monthly(ledger)
    assert "room for 7 of the 12 plans, up to 30 Oct 2026" in refused.errors
    assert totals(ledger) == ("0", "0", "2.5")
    assert refused.submit("add-entry", confirmFewer="on").figures["plannedEpsilon"] == "2.45"


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"repeats": "month"}, "how many times"),
        ({"times": "3"}, "how often"),
        ({"repeats": "day", "times": "1001"}, "1,000"),
        ({"repeats": "year", "times": "1000"}, "past the year 2999"),
        ({"repeats": "day", "times": "2", "state": "released"}, "Only a plan"),
    ],
)
def test_a_schedule_that_is_unclear_or_too_long(visitor, fields, problem):
    assert problem in add_entry(new_ledger(visitor), "1e-6", **{"state": "planned", **fields}).errors


def test_a_series_is_edited_or_removed_from_any_occurrence_on(visitor):
    ledger = new_ledger(visitor, "9")
    monthly(ledger, "1", "2027-01-31", 5)
    visitor.get(f"{ledger.url}entries/2/edit/").submit("edit-entry", epsilon="0.5", scope="later").submit(
        "edit-entry"
    )
    assert dates(ledger) == ["2027-01-31", "2027-02-28", "2027-03-31", "2027-04-30", "2027-05-31"]
    stale = visitor.get(f"{ledger.url}entries/3/edit/")
    visitor.get(f"{ledger.url}entries/4/remove/").submit("remove-entry")
    stale.submit("edit-entry", date="2027-03-15", scope="later").submit("edit-entry").submit("edit-entry")
    assert (dates(ledger), totals(ledger)[1]) == (
        ["2027-01-31", "2027-02-28", "2027-03-15", "2027-05-15"],
        "2.5",
    )
    page = (
        visitor.get(f"{ledger.url}entries/2/remove/")
        .submit("remove-entry", scope="later")
        .submit("remove-entry")
    )
    assert page.figures["plannedEpsilon"] == "1"
    assert (
        "Removed plan no. 2, “Monthly” (0.5 × 1, 28 Feb 2027). This covers 3 entries, with a total ε of 1.5"
        in page.follow("History").text(".history")
    )


def test_the_page_says_what_is_due_and_when_the_plan_stops_fitting(visitor, clock):
    ledger = new_ledger(visitor, "4.2")
    assert "“Monthly” is due next, on 30 Apr 2026. Record its release Every plan fits." in monthly(
        ledger
    ).text(".verdict")
    clock("2026-06-01T00:00Z")
    page = visitor.get(ledger.url)
    assert "was due on 30 Apr 2026. In all, 2 plans are overdue." in page.text("#due")
    assert "Overdue since 30 Apr 2026" in page.follow("Ledgers").text(".tags")
    page.follow("Record its release").submit("release-entry")
    page = add_entry(ledger, "0.71").submit("add-entry", confirmOverspend="on")
    assert page.figures["runsOutOn"] == "2027-01-30"


def test_a_daily_budget_with_a_lifetime_cap(visitor):
    ledger = new_ledger(visitor, "2.64", renews="day", lifetimeBudget="6")
    for day in "2026-04-01", "2026-04-02":
        assert not add_entry(ledger, "2.64", date=day).errors
    assert "the budget for 2 Apr 2026 by 0.01" in add_entry(ledger, "0.01", date="2026-04-02").errors
    assert "the lifetime budget by 0.01" in add_entry(ledger, "0.73").errors
    page = visitor.get(ledger.url)
    assert "0.72 is left for 3 Apr 2026, as the lifetime budget of 6" in page.text("#summary")
    assert page.figures == {
        "status": "within",
        "periodStart": "2026-04-03",
        "periodEnd": "2026-04-03",
        "releasedEpsilon": "0",
        "plannedEpsilon": "0",
        "remainingEpsilon": "0.72",
        "lifetimeEpsilon": "5.28",
    }
    assert page.text(".legend .left") == "Left 0.72"
    earlier = page.follow("Previous period")
    assert (earlier.figures["status"], len(earlier.html.select(".entries tbody tr"))) == ("exhausted", 1)
    assert (
        earlier.figures.items() <= Pipeline(visitor, make_token(ledger)).get("?date=2026-04-02").json.items()
    )


@pytest.mark.parametrize(
    ("renews", "month", "day", "english", "japanese"),
    [
        ("year", "4", "2027-03-31", "FY2026", "2026年度"),
        ("year", "1", "2027-03-31", "2027", "2027年"),
        ("quarter", "4", "2027-03-31", "Q4 of FY2026", "2026年度第4四半期"),
        ("quarter", "1", "2027-04-01", "Q2 of 2027", "2027年第2四半期"),
        ("week", "4", "2027-01-03", "Week 53 of 2026", "2026年第53週"),
        ("month", "4", "2028-02-29", "Feb 2028", "2028年2月"),
    ],
)
def test_a_periods_name(visitor, renews, month, day, english, japanese):
    page = visitor.get(new_ledger(visitor, renews=renews, yearStartMonth=month).url, date=day)
    assert (page.text(".period b"), page.follow("日本語").text(".period b")) == (english, japanese)


def test_a_period_over_its_budget_is_pointed_out_from_the_others_and_in_the_list(visitor):
    ledger = new_ledger(visitor, renews="month")
    page = add_entry(ledger, "1.5", date="2026-02-10").submit("add-entry", confirmOverspend="on")
    assert (page.figures["periodStart"], page.figures["status"]) == ("2026-02-01", "over")
    page = visitor.get(ledger.url)
    assert (page.figures["status"], page.follow("Feb 2026").figures["status"]) == ("within", "over")
    assert "Over budget in Feb 2026" in page.follow("Ledgers").text(".tags")


def test_a_change_of_budget_holds_from_the_current_period_on(visitor):
    ledger = new_ledger(visitor, renews="month")
    add_entry(ledger, "0.8", date="2026-03-31")
    form = ledger.follow("Change the budget")
    assert "cannot be changed" in form.submit("change-budget", renews="day", reason="More").errors
    form.submit("change-budget", epsilonBudget="0.5", lifetimeBudget="9")
    assert [on(ledger, f"2026-0{month}-15")["remainingEpsilon"] for month in (3, 4, 5)] == [
        "0.2",
        "0.5",
        "0.5",
    ]
    assert (
        "Give a reason"
        in ledger.follow("Change the budget").submit("change-budget", lifetimeBudget="").errors
    )


def test_a_budget_renews_only_if_that_is_chosen(visitor, clock):
    ledger = add_entry(new_ledger(visitor, period="per day"), "1")
    clock(days=1)
    assert "exceed the budget" in add_entry(ledger, "0.1").errors
    assert "only for a budget that renews" in new_ledger(visitor, lifetimeBudget="5").errors


def test_a_full_ledger_continues_with_both_of_its_sums(visitor, monkeypatch):
    monkeypatch.setattr("calculator.domain.limits.ENTRIES", 2)
    ledger = new_ledger(visitor, "2", renews="day", lifetimeBudget="3", timeZone="Asia/Tokyo")
    add_entry(ledger, "2", date="2026-04-01")
    page = add_entry(ledger, "0.25")
    successor = page.follow("Start that ledger").submit("new-ledger", name="Next")
    assert successor.figures == page.figures
    assert add_entry(successor, "0.5").figures["lifetimeEpsilon"] == "2.75"


def test_all_periods_together_can_be_over_the_lifetime_budget(visitor):
    ledger = add_entry(new_ledger(visitor, renews="day", lifetimeBudget="2"), "1", date="2026-04-01")
    page = ledger.follow("Change the budget").submit("change-budget", lifetimeBudget="0.75")
    assert page.text("#summary") == "All periods together exceed the lifetime budget of 0.75 by 0.25."


def test_an_empty_ledger_can_still_start_to_renew(visitor):
    form = new_ledger(visitor).follow("Change the budget")
    page = form.submit("change-budget", renews="year", yearStartMonth="4", reason="New policy")
    assert (page.figures["periodStart"], page.figures["periodEnd"]) == ("2026-04-01", "2027-03-31")


def test_a_series_can_lose_its_dates_but_not_move_past_the_calendar(visitor):
    ledger = new_ledger(visitor)
    form = monthly(ledger, "0.1", times=2).visitor.get(f"{ledger.url}entries/1/edit/")
    assert "past the year 2999" in form.submit("edit-entry", date="2999-12-31", scope="later").errors
    form.submit("edit-entry", date="", scope="later").submit("edit-entry")
    assert dates(ledger) == [None, None]


@pytest.mark.parametrize(("budget", "day"), [("2", "2026-06-30"), ("1.99", "2026-05-30"), ("3", None)])
def test_a_plan_that_uses_the_budget_exactly_still_fits(visitor, budget, day):
    form = monthly(new_ledger(visitor, "4"), "1", times=3).follow("Change the budget")
    assert form.submit("change-budget", epsilonBudget=budget).figures.get("runsOutOn") == day


def test_later_occurrences_take_only_what_was_changed_and_are_later_by_date_too(visitor):
    ledger = new_ledger(visitor, "9")
    add_entry(ledger, "0.1", 3, "planned", date="2027-01-31", repeats="month", times=4)
    visitor.get(f"{ledger.url}entries/2/release/").submit("release-entry", count="2")
    visitor.get(f"{ledger.url}entries/3/edit/").submit(
        "edit-entry", epsilon="0.5", date="2027-12-15", note="Kept"
    )
    listed = visitor.get(f"{ledger.url}entries/1/edit/").submit("edit-entry", label="Renamed", scope="later")
    page = listed.submit("edit-entry")
    assert (totals(ledger)[1], page.follow("Report").text(".entries").count("Renamed")) == ("2.2", 4)
    assert "Kept" in page.text(".entries")
    assert "scope" not in visitor.get(f"{ledger.url}entries/3/remove/").fields("remove-entry")


def test_a_late_release_is_offered_its_own_day_and_the_history_keeps_a_due_date(visitor):
    ledger = new_ledger(visitor, renews="day")
    page = add_entry(ledger, "1", state="planned", date="2026-04-01", repeats="day", times=2)
    page = page.follow("Record its release").submit("release-entry")
    page = page.follow("Record its release").submit("release-entry", date="2026-04-03")
    assert dates(ledger) == ["2026-04-01", "2026-04-03"]
    assert "It was planned for 2 Apr 2026. 0 3 Apr 2026" in page.follow("History").text(".history")
    assert not page.html.select("#periods-over")


def test_planning_from_another_period_stays_in_it(visitor):
    ledger = new_ledger(visitor, renews="year")
    next_year = ledger.follow("Next period")
    result = next_year.follow("Plan the next").submit(
        "plan", epsilonPerRelease="0.2", plannedReleaseCount="4"
    )
    result.follow("Add this plan").submit("add-plan", label="Quarterly")
    next_year.follow("Split").submit("split", {"form-0-label": "Rest"}).submit("add-split")
    assert (on(ledger, "2026-06-01")["remainingEpsilon"], on(ledger, "2027-06-01")["remainingEpsilon"]) == (
        "1",
        "0",
    )


def test_a_release_that_is_added_beside_its_plan_is_told_so(visitor):
    ledger = add_entry(new_ledger(visitor), "0.5", state="planned")
    assert "Plan no. 1 has the same label" in add_entry(ledger, "0.5").text("[role=status]")
    problems = [item.text.strip()[:12] for item in add_entry(ledger, "0.5").html.select("#error-summary li")]
    assert problems == ["This would e", "Plan no. 1 h"]
