"""What must cost the same whatever a ledger's size, shown by query plans and by the rows that are read."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.history import plan_days, write_history
from calculator.models import HistoryEvent, Ledger

from ..steps import new_ledger


def rows_read_by(action):
    with CaptureQueriesContext(connection) as queries:
        action()
    rows = 0
    with connection.cursor() as cursor:
        for query in queries:
            if query["sql"].startswith("SELECT"):
                cursor.execute(query["sql"])
                rows += len(cursor.fetchall())
    return rows


@pytest.fixture
def long_history(visitor):
    new_ledger(visitor, renews="day")
    write_history(Ledger.objects.get().pk, 10_000)
    if connection.vendor == "postgresql":  # It plans by statistics, which it gathers only now and then.
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {HistoryEvent._meta.db_table}")
    return Ledger.objects.get()


@pytest.mark.parametrize("renews", ["never", "day"])
def test_the_day_that_a_plan_stops_fitting_is_found_from_few_sums(visitor, renews):
    new_ledger(visitor, "1e6", renews=renews)
    plan_days(Ledger.objects.get().pk, 3_000)
    ledger = Ledger.objects.get()

    assert ledger.runs_out_on() == ledger.today + timedelta(1_501)
    assert rows_read_by(ledger.runs_out_on) <= 10 + 12 + 31


def test_one_days_history_is_found_by_index(long_history):
    day = long_history.today - timedelta(50)
    lines = HistoryEvent.between(long_history, day, day)

    assert len(lines) == 101
    plan = lines.explain()
    assert "history_by_dates" in plan
    assert "one_event_per_number" not in plan
    assert "autoindex" not in plan


def test_the_list_reads_few_lines_of_a_busy_week(visitor, long_history):
    assert "Pipelines recorded entries" in visitor.get("/en/ledgers/").text("#recent-changes")
    assert rows_read_by(lambda: visitor.get("/en/ledgers/")) < 20


def test_budget_changes_are_counted_by_index(long_history):
    assert "budget_changes" in long_history.history.filter(change="budget").order_by().explain()


def test_one_days_report_reads_no_other_days_sums(visitor):
    page = new_ledger(visitor, "1e6", renews="day")
    ledger = Ledger.objects.get()
    plan_days(ledger.pk, 1_000)

    assert rows_read_by(lambda: visitor.get(page.url + "report/", date=ledger.today + timedelta(9))) < 30
