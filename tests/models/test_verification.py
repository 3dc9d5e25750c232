"""`epsbudget verify` and the report, after rows were changed behind the writers' backs."""

import io
from datetime import date
from fractions import Fraction

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from calculator.models import HistoryEvent, Ledger, LedgerEntry, RunningTotal

from ..steps import add_entry, make_link, new_ledger

WARNING = "#does-not-add-up"


@pytest.fixture
def ledger(visitor):
    ledger = new_ledger(visitor, renews="month")
    add_entry(ledger, "0.2", count=2, date="2026-03-31", category="Health")
    add_entry(ledger, "1/3", state="planned", date="2026-04-01")
    return ledger


def verify():
    output = io.StringIO()
    call_command("verify", stdout=output)
    return output.getvalue()


def faults():
    output = io.StringIO()
    with pytest.raises(CommandError, match="At fault: 1") as failure:
        call_command("verify", stdout=output)
    assert failure.value.returncode == 1
    return output.getvalue()


def test_untouched_ledgers_pass(ledger, visitor):
    other = new_ledger(visitor, name="Other")
    add_entry(other, "0.2").follow("Void").submit("void-entry", reason="Entered twice")
    add_entry(other, "0.1", state="planned")
    assert verify() == "Ledgers checked: 2. At fault: 0.\n"


def test_only_the_ledger_at_fault_is_named(ledger, visitor):
    new_ledger(visitor, name="Sound")
    LedgerEntry.objects.filter(number=1).update(count=1)
    output = faults()
    assert output.startswith(f"{Ledger.objects.get(name='Census').pk}\tCensus\n")
    assert "are 0.4 released and 1/3 planned, but its entries add up to 0.2 released" in output
    assert "Sound" not in output


@pytest.mark.parametrize("kind", RunningTotal.Grouping)
def test_a_wrong_missing_or_stray_total_of_each_kind_is_found(ledger, kind):
    totals = RunningTotal.objects.filter(kind=kind)
    totals.update(released=7)
    assert f"the total of the {kind}" in faults()
    totals.delete()
    assert "is missing" in faults()
    Ledger.objects.get().running_totals.create(
        kind=kind, key="2001-01-01", released=1, planned=0, is_over=False
    )
    assert f"totals by {kind} that have no entries: 1" in faults()


@pytest.mark.parametrize(
    ("model", "change", "fault"),
    [
        (RunningTotal, {"is_over": True}, "wrongly marked as over budget"),
        (Ledger, {"budget": Fraction(1, 10)}, "wrongly marked as within budget"),
        (Ledger, {"entry_count": 3}, "counts 3 entries, but has 2"),
        (Ledger, {"text_bytes": 1}, "counts 1 bytes of text"),
        (Ledger, {"last_number": 1}, "entry 2 is outside"),
        (Ledger, {"denominator": 5}, "common denominator"),
        (Ledger, {"history_lines": 4}, "should have lines 1 to 4, but has 3"),
        (LedgerEntry, {"sort_date": date(2001, 1, 1)}, "sorted under 2001-01-01"),
        (LedgerEntry, {"date": None}, 'the period "undated" is missing'),
        (LedgerEntry, {"state": "lost"}, "cannot be read"),
    ],
)
def test_each_count_and_mark_is_checked(ledger, model, change, fault):
    model.objects.update(**change)
    assert fault in faults()


def test_a_gap_in_the_history_is_found(ledger):
    HistoryEvent.objects.filter(number=2).update(number=9)
    assert "has 3, from 1 to 9" in faults()


def test_an_unreadable_epsilon_is_a_fault(ledger):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE calculator_ledgerentry SET epsilon = '1.1'")
    assert "cannot be read" in faults()


def test_a_long_list_of_faults_is_cut(ledger):
    add_entry(ledger, "0.01", state="planned", date="2026-05-01", repeats="day", times=23)
    RunningTotal.objects.filter(kind="day").delete()
    assert faults().endswith("  and 5 more\n")


@pytest.mark.parametrize("dates", ["", "&date=2026-03-05", "&since=2026-03-15", "&until=2026-03-31"])
def test_a_report_says_when_its_rows_do_not_add_up(ledger, stranger, dates):
    link = make_link(ledger, covers="all") + dates
    assert not stranger.get(link).html.select(WARNING)
    LedgerEntry.objects.filter(number=1).update(count=1)
    assert "do not add up" in stranger.get(link).text(WARNING)


def test_a_report_on_some_dates_notices_wrong_sums_of_the_whole(ledger, stranger):
    link = make_link(ledger, covers="all") + "&date=2026-03-05"
    Ledger.objects.update(released=3)
    assert stranger.get(link).html.select(WARNING)
