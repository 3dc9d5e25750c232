"""What was reported for closed dates stays as reported, until an owner reopens them with a reason."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ..imports.steps import answer, imported, preview
from ..steps import Pipeline, act, add_entry, invite, make_token, new_ledger
from ..web.test_every_route import ROUTES

LAST_YEAR = "?date=2025-04-01"
ROWS = "2025-06-01,Imported,0.5,1,released", "2025-07-01,Also imported,0.5,1,released"
LATE = {"label": "Late", "epsilon": "0.1", "date": "2026-03-31"}


@pytest.fixture
def ledger(visitor, clock):
    """No. 1 and 2 are imported releases of FY2025, and no. 3 to 5 a series of FY2026."""
    clock("2026-05-10T09:00Z")
    ledger = new_ledger(visitor, "5", renews="year", yearStartMonth="4")
    imported(ledger, *ROWS)
    add_entry(ledger, "0.1", state="planned", date="2026-06-01", repeats="month", times=3)
    ledger.api = Pipeline(visitor, make_token(ledger))
    return ledger


def close(ledger, through, **more):
    return ledger.visitor.get(ledger.url + "close/").submit("close-period", closedThrough=through, **more)


def form_at(ledger, path):
    return ledger.visitor.get(ledger.url + path)


def as_reported(ledger):
    """The clock stands still, so even the date of printing is the same."""
    report = form_at(ledger, "report/" + LAST_YEAR).text()
    return report, form_at(ledger, "export.csv" + LAST_YEAR).content


def by_api(body, path=""):
    return lambda ledger: ledger.api.post(body, path=path).json


def on_page(path, form, **values):
    return lambda ledger: form_at(ledger, path).submit(form, values)


def correct_by_import(ledger):
    return answer(preview(ledger, ROWS[0], ROWS[1].replace("0.5", "0.4")), {"row-3": "update"})


def add_from_the_calculator(ledger):
    return ledger.visitor.get("/en/ledgers/add-plan/").submit("add-plan", LATE, count="1")


def take_the_import_back(ledger):
    return form_at(ledger, "history/").follow("Take this").submit("take-back-import", reason="Wrong")


# By the name of the route.
ATTEMPTS = {
    "ledger": on_page("", "add-entry", state="released", confirmPast="on", **LATE),
    "ledger (series)": on_page("", "add-entry", repeats="month", times="3", **LATE),
    "add-plan": add_from_the_calculator,
    "edit-entry": on_page("entries/3/edit/", "edit-entry", date="2026-03-01"),
    "edit-entry (series)": on_page("entries/3/edit/", "edit-entry", date="2026-03-01", scope="later"),
    "release-entry": on_page("entries/3/release/", "release-entry", date="2026-03-31"),
    "void-entry": on_page("entries/1/void/", "void-entry", reason="Wrong"),
    "add-split": on_page("split/" + LAST_YEAR, "split", **{"form-0-label": "Rest"}),
    "change-budget": on_page("budget/" + LAST_YEAR, "change-budget", epsilonBudget="4", holdsFor="period"),
    "change-budget (start)": on_page("budget/", "change-budget", epsilonBudget="4", holdsFrom="start"),
    "import-preview": lambda ledger: preview(ledger, *ROWS, "2025-08-01,Forgotten,0.1,1,released"),
    "import-preview (correction)": correct_by_import,
    "take-back-import": take_the_import_back,
    "api-entries": by_api(LATE | {"confirmPast": True, "confirmOverspend": True}),
    "api-entries (batch)": by_api({"entries": [{"label": "Today", "epsilon": "0.1"}, LATE]}),
    "api-entries (series)": by_api(LATE | {"state": "planned", "repeats": "month", "times": 2}),
    "api-release": by_api({"count": 1, "date": "2026-03-31"}, "/3/release"),
}
# These let in only those who may change something, and touch no entry or budget of a closed date.
ELSEWHERE = """remove-entry split split-rows import ledger-access edit-ledger close-period correct-other-periods
delete-ledger new-share-link new-api-token new-invitation revoke offer-ledger edit-scenario delete-scenario
change-person new-person-link remove-person"""


def test_every_route_that_changes_a_ledger_is_tried():
    writing = {name for name, kinds in ROUTES.items() if "owner" in kinds and "reader" not in kinds}
    assert writing - set(ELSEWHERE.split()) <= set(ATTEMPTS)


@pytest.mark.parametrize("route", ATTEMPTS)
def test_nothing_changes_a_closed_year(ledger, route):
    close(ledger, "2026-03-31")
    before, entries, refusal = as_reported(ledger), ledger.api.entries(), ATTEMPTS[route](ledger)
    if isinstance(refusal, dict):
        assert refusal["error"] == "period_closed"
    message = refusal["message"] if isinstance(refusal, dict) else refusal.errors
    assert re.search("closed through 2026-03-31.*Only the ledger’s owner can reopen", message)
    assert (as_reported(ledger), ledger.api.entries()) == (before, entries)


def test_a_form_that_was_opened_before_the_closing_is_refused_after_it(ledger):
    page = preview(ledger, *ROWS, "2025-08-01,Forgotten,0.1,1,released")
    close(ledger, "2026-03-31")
    assert "closed through" in page.submit("confirm-import").errors


def test_later_dates_unchanged_rows_and_retries_go_on(ledger):
    first = ledger.api.post(LATE, key="late")
    close(ledger, "2026-03-31")
    assert ledger.api.post(LATE, key="late").content == first.content
    assert "1 entry added" in imported(ledger, *ROWS, "2026-04-01,New,0.1,1,released").text("[role=status]")
    act(ledger, "budget/", "change-budget", epsilonBudget="4")
    assert ledger.api.get().json["closedThrough"] == "2026-03-31"


def test_a_period_that_is_closed_in_part_can_get_another_budget(ledger):
    close(ledger, "2026-04-30")
    act(ledger, "budget/", "change-budget", epsilonBudget="4")
    assert ledger.api.get().json["epsilonBudget"] == "4"


def test_a_closed_ledger_without_entries_keeps_its_cycle(visitor):
    ledger = new_ledger(visitor, renews="year")
    close(ledger, "2025-12-31")
    changed = form_at(ledger, "budget/").submit("change-budget", renews="month", reason="New policy")
    assert "closed through" in changed.errors


def test_undated_entries_and_a_budget_that_does_not_renew_are_not_closed(visitor):
    ledger = new_ledger(visitor)
    close(ledger, "2025-12-31")
    assert add_entry(ledger, "0.5", state="planned").figures["closedThrough"] == "2025-12-31"
    act(ledger, "budget/", "change-budget", epsilonBudget="0.75")
    assert form_at(ledger, "").figures["remainingEpsilon"] == "0.25"


def test_the_page_of_a_year_that_is_over_offers_to_close_it_once_its_plans_are_settled(ledger):
    assert "Close" not in form_at(ledger, "").text()
    add_entry(ledger, "0.2", state="planned", date="2026-02-01", label="Never published")
    form = form_at(ledger, LAST_YEAR).follow("Close FY2025")
    refused = form.submit("close-period")
    assert "Release, move or remove them first" in refused.errors
    refused.follow("List those plans").follow("Remove").submit("remove-entry")
    closed = form.submit("close-period")
    assert closed.text("[role=status]") == "Closed the ledger through 31 Mar 2026."
    assert closed.figures["closedThrough"] == "2026-03-31"
    assert not closed.html.select("#releases a")


@pytest.mark.parametrize(("through", "problem"), [("2026-05-10", "before today"), ("", "Give the last date")])
def test_only_a_past_date_closes(ledger, through, problem):
    assert problem in close(ledger, through).errors


def test_reopening_needs_a_reason_and_stands_in_the_history(ledger):
    close(ledger, "2026-03-31")
    assert "nothing was changed" in close(ledger, "2026-03-31").text("[role=status]")
    assert "Give a reason" in close(ledger, "2025-12-31").errors
    close(ledger, "2025-12-31", reason="A release was forgotten")
    assert ledger.api.post(LATE).status == 201
    assert (
        "The ledger stays closed through 31 Dec 2025. Reason: A release" in form_at(ledger, "history/").text()
    )
    close(ledger, "", reason="An audit")
    assert ledger.api.get().json["closedThrough"] is None


def test_a_member_is_told_who_can_reopen(ledger, stranger):
    member = invite(ledger, stranger)
    ledger.visitor.get("/en/people/me/").submit("own-name", name="Director")
    close(ledger, "2026-03-31")
    assert "owner (Director) can reopen" in add_entry(member, "0.1", date="2026-03-31").errors


def test_a_release_whose_plan_was_for_a_closed_date_is_planned_again_for_its_own(ledger):
    add_entry(ledger, "0.2", state="planned", date="2026-03-20")
    act(ledger, "entries/6/release/", "release-entry", date="2026-04-02")
    close(ledger, "2026-03-31")
    act(ledger, "entries/6/void/", "void-entry", reason="Not out yet")
    assert (ledger.api.entries()[-1]["state"], ledger.api.entries()[-1]["date"]) == ("planned", "2026-04-02")


def test_the_check_adds_no_query_to_a_record(ledger):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert ledger.api.post({"label": "Today", "epsilon": "0.01"}).status == 201
        return len(captured)

    queries()
    before = queries()
    close(ledger, "2026-03-31")
    assert queries() == before
