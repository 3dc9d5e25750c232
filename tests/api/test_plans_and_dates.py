"""What a pipeline is told about its plans, and about a date that may be a slip."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from calculator.models import Ledger
from calculator.models.verification import faults_of

from ..steps import Pipeline, make_token, new_ledger, totals

COUNTS = {"label": "Counts", "epsilon": "0.25"}
FROM_PLAN = COUNTS | {"fromPlan": True}


@pytest.fixture
def ledger(visitor, clock):
    clock("2027-01-20T09:00Z")
    return new_ledger(visitor, "3", renews="year", yearStartMonth="4")


@pytest.fixture
def api(ledger):
    return Pipeline(ledger.visitor, make_token(ledger))


def plan_the_year(api):
    series = {"state": "planned", "date": "2026-04-15", "repeats": "month", "times": 12}
    return api.post(COUNTS | series)


def codes(answer):
    return [warning["code"] for warning in answer.json["warnings"]]


@pytest.mark.parametrize("day", ["2016-01-05", "2026-01-20"])
def test_a_release_in_a_period_long_over_is_refused_until_confirmed(api, day):
    refused = api.post(COUNTS | {"date": day})
    assert (refused.status, refused.json["error"]) == (409, "past_date")
    assert api.post(COUNTS | {"date": day, "confirmFuture": True}).status == 409
    assert api.post(COUNTS | {"date": day, "confirmPast": True}).json["entry"]["date"] == day


@pytest.mark.parametrize(
    ("renews", "day", "status"),
    [
        ("year", "2026-04-01", 201),
        ("day", "2026-07-24", 201),
        ("day", "2026-07-23", 409),
        ("never", "2016-01-05", 201),
    ],
)
def test_only_a_date_more_than_180_days_ago_in_a_period_that_is_over_is_doubted(ledger, renews, day, status):
    other = new_ledger(ledger.visitor, renews=renews, yearStartMonth="4")
    assert Pipeline(ledger.visitor, make_token(other)).post(COUNTS | {"date": day}).status == status


def test_a_plans_own_date_needs_no_confirmation_but_another_does(api):
    api.post(COUNTS | {"state": "planned", "date": "2025-05-01", "count": 2})
    assert api.post({"count": 1}, path="/1/release").json["entry"]["date"] == "2025-05-01"
    assert api.post({"count": 1, "date": "2015-05-01"}, path="/1/release").json["error"] == "past_date"


def test_the_page_asks_about_a_far_date_unless_its_period_is_in_view(ledger):
    entry = COUNTS | {"state": "released", "date": "2026-01-05"}
    asked = ledger.visitor.get(ledger.url).submit("add-entry", entry)
    assert "5 Jan 2026, is long past" in asked.errors
    assert "long past" in asked.submit("add-entry", confirmPast="on", date="2016-01-05").errors
    assert "budget for FY2025" in asked.submit("add-entry", confirmPast="on").text("[role=status]")
    assert not ledger.visitor.get(ledger.url, date="2025-04-01").submit("add-entry", entry).errors


@pytest.mark.parametrize(("flag", "day"), [("confirmPast", "2016-01-05"), ("confirmFuture", "2027-03-01")])
def test_in_a_batch_a_confirmed_date_does_not_cover_its_neighbour(api, flag, day):
    dated = COUNTS | {"date": day}
    assert api.post({"entries": [dated | {flag: True}, dated]}).json["index"] == 1
    assert api.post({"entries": [dated, dated], flag: True}).status == 201


def test_a_job_that_runs_twice_is_told_which_plan_it_took(api):
    plan_the_year(api)
    for month in 4, 5, 6, 7:
        first = api.post(FROM_PLAN | {"date": f"2026-{month:02}-15"})
    second = api.post(FROM_PLAN | {"date": "2026-07-15"}, key="again")
    assert (first.json["entry"]["plannedFor"], codes(first)) == ("2026-07-15", [])
    assert (second.json["entry"]["plannedFor"], codes(second)) == ("2026-08-15", ["early_release"])
    assert api.post(FROM_PLAN | {"date": "2026-07-15"}, key="again").content == second.content
    assert [entry["plannedFor"] for entry in api.entries()[4:6]] == ["2026-08-15", None]


@pytest.mark.parametrize(("day", "warned"), [("2026-12-02", []), ("2026-12-01", ["early_release"])])
def test_fourteen_days_early_is_not_too_early(api, day, warned):
    api.post(COUNTS | {"state": "planned", "date": "2026-12-16"})
    assert codes(api.post(FROM_PLAN | {"date": day})) == warned


def test_only_a_call_that_lowers_a_low_budget_is_warned(api):
    assert codes(plan_the_year(api)) == ["budget_low"]
    assert codes(api.post(FROM_PLAN)) == []
    assert codes(api.get()) == ["budget_low"]


def test_a_low_lifetime_budget_warns_whichever_period_lowered_it(ledger):
    api = Pipeline(
        ledger.visitor, make_token(new_ledger(ledger.visitor, "9", renews="day", lifetimeBudget="0.5"))
    )
    assert codes(api.post(COUNTS | {"state": "planned"})) == []
    assert codes(api.post({"entries": [COUNTS | {"date": "2027-01-19"}, FROM_PLAN]})) == ["budget_low"]


def test_the_status_gives_the_overdue_plans_and_the_next_date(api, clock):
    plan_the_year(api)
    assert (api.get().json["overduePlans"], api.get().json["nextDue"]) == (10, "2027-02-15")
    clock("2027-03-15T09:00Z")
    assert (api.get().json["overduePlans"], api.get().json["nextDue"]) == (11, "2027-03-15")


def test_a_batch_takes_plans_in_order_whole_or_in_parts(api, ledger):
    api.post(COUNTS | {"state": "planned", "date": "2027-01-10", "count": 2})
    api.post(COUNTS | {"state": "planned", "date": "2027-01-25", "count": 3})
    answer = api.post({"entries": [FROM_PLAN, COUNTS, FROM_PLAN, FROM_PLAN]})
    assert [(entry["id"], entry["plannedFor"]) for entry in answer.json["entries"]] == [
        (3, "2027-01-10"),
        (4, None),
        (1, "2027-01-10"),
        (5, "2027-01-25"),
    ]
    assert totals(ledger)[:2] == ("1", "0.5")
    refused = api.post({"entries": [FROM_PLAN, FROM_PLAN | {"count": 2}]}).json
    assert (refused["error"], refused["index"]) == ("more_than_planned", 1)
    assert list(faults_of(Ledger.objects.get())) == []


def test_a_batch_from_plans_takes_no_more_queries_for_more_entries(api):
    tiny = {"label": "Tiny", "epsilon": "0.001"}
    api.post(tiny | {"state": "planned", "date": "2026-10-01", "repeats": "day", "times": 150})
    queries = []
    for size in 2, 100:
        with CaptureQueriesContext(connection) as captured:
            assert api.post({"entries": [tiny | {"fromPlan": True}] * size}).status == 201
        queries.append(len(captured))
    assert queries[1] <= queries[0] + 1


def test_a_batch_of_too_many_occurrences_is_refused_before_anything_is_written(api):
    series = {"label": "A", "epsilon": "1e-9", "state": "planned", "repeats": "day", "times": 1000}
    with CaptureQueriesContext(connection) as captured:
        refused = api.post({"entries": [series] * 1000}).json
    assert (refused["error"], refused["index"]) == ("too_many_entries", 200)
    assert not [query for query in captured if "INSERT" in query["sql"]]


def test_only_the_first_of_very_many_unknown_fields_are_named(api):
    refused = api.post({"entries": [COUNTS | {f"x{number}": "" for number in range(20_000)}]})
    assert refused.status == 400
    assert refused.json["errors"]["x0"][0]["code"] == "unknown"
    assert len(refused.json["errors"]) < 50
