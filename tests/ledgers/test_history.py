"""What a line of history says, and in which periods' reports it stands."""

from dataclasses import replace

import pytest

from calculator.domain.entries import EntryChanges, State
from calculator.ledgers.context.history import history_lines
from calculator.models import Grant, HistoryEvent, ImportWriter, Ledger, LedgerEntry

from ..steps import add_entry, new_ledger


@pytest.fixture(autouse=True)
def january(clock):
    clock("2026-01-15T12:00Z")


def history(ledger, **dates):
    return ledger.visitor.get(ledger.url + "report/", **dates).text(".history tbody")


def change(ledger, path, form, **fields):
    page = ledger.visitor.get(ledger.url + path).submit(form, fields)
    assert not page.errors


def test_a_late_release_stands_where_it_counts_and_not_where_it_was_recorded(visitor):
    ledger = new_ledger(visitor, renews="quarter")
    add_entry(ledger, "0.1", label="Late", date="2025-09-10")

    assert "Late" in history(ledger, date="2025-09-01")
    assert "Late" not in history(ledger, date="2025-12-01")
    assert "Late" not in history(ledger, since="2026-01-01", until="2026-03-31")


def test_an_update_that_only_releases_plans_stands_in_each_of_their_periods(visitor):
    ledger = new_ledger(visitor, renews="month")
    add_entry(ledger, "0.1", state="planned", date="2025-03-01", repeats="month", times=3)
    plans = {row.number: row.entry for row in LedgerEntry.objects.all()}
    released = {number: (plan, replace(plan, state=State.RELEASED)) for number, plan in plans.items()}
    ImportWriter(Grant.objects.get()).apply(EntryChanges(replaced=released), "register.csv")

    found = [
        "by +0.1 and planned ε by −0.1" in history(ledger, date=f"2025-0{month}-01") for month in range(2, 7)
    ]
    assert found == [False, True, True, True, False]


def test_a_series_touches_the_periods_between_its_ends_and_a_moved_plan_does_not(visitor):
    ledger = new_ledger(visitor, renews="month")
    add_entry(ledger, "0.1", state="planned", label="Moved", date="2026-03-01")
    change(ledger, "entries/1/edit/", "edit-entry", date="2026-05-01")
    add_entry(ledger, "0.1", state="planned", label="Monthly", date="2026-03-01", repeats="month", times=3)

    assert "Monthly" in history(ledger, date="2026-04-01")
    assert "Moved" not in history(ledger, date="2026-04-01")
    assert "Moved" in history(ledger, date="2026-05-01")


def test_a_line_keeps_its_period_when_the_zone_and_the_cycle_change(visitor, clock):
    clock("2026-01-31T20:00Z")
    ledger = new_ledger(visitor, renews="month")
    change(ledger, "edit/", "edit-ledger", timeZone="Asia/Tokyo")
    change(ledger, "budget/", "change-budget", renews="year", reason="Yearly after all")

    assert visitor.get(ledger.url + "history/").text(".history .hint") == "2026 Feb 2026 Jan 2026"


def test_a_change_late_in_long_notes_is_shown(visitor):
    ledger = new_ledger(visitor, notes="Background. " * 50 + "Approved by Ito")
    change(ledger, "edit/", "edit-ledger", notes="Background. " * 50 + "Approved by Sato")

    assert "Approved by Ito” → “…" in history(ledger)
    assert "Approved by Sato”." in history(ledger)


PLAN = {"number": 1, "label": "A", "epsilon": "0.1", "count": 2}
BUDGETS = {"was": {"budget": "1"}, "terms": {"budget": "2", "renews": "year", "month": 4}}


@pytest.mark.parametrize(
    ("kind", "details", "words"),
    [
        (
            "edited",
            PLAN | {"was": PLAN, "changed": {"category": ["", "Income"], "note": ["Draft", "Final"]}},
            "Edited no. 1, “A” (0.1 × 2). Category: (empty) → “Income”, Note: “Draft” → “Final”.",
        ),
        ("edited", PLAN | {"was": PLAN}, "Edited no. 1, “A” (0.1 × 2)."),
        (
            "planned",
            PLAN | {"rows": [["A", "0.1", 2], ["B", "1/3", 1]]},
            "Planned several entries, starting at no. 1: “A” (0.1 × 2), “B” (1/3 × 1).",
        ),
        (
            "imported",
            {"number": 2, "entries": 10, "total": "23/10"},
            "Imported a sheet. This added 10 entries, starting at no. 2, with a total ε of 2.3.",
        ),
        (
            "updated",
            {"number": 6, "entries": 1, "total": "1/5", "released": "3, 4"},
            "Marked no. 3, 4 as released. This added 1 entry (no. 6), with an ε of 0.2.",
        ),
        ("budget", BUDGETS | {"holds_from": "2027-04-01"}, "It applies from FY2027."),
        ("budget", BUDGETS | {"holds_from": "start"}, "It applies from the first period."),
    ],
)
def test_a_line_says_what_changed(visitor, kind, details, words):
    new_ledger(visitor)
    ledger = Ledger.objects.get()
    event = HistoryEvent(at=ledger.created_at, change=kind, details=details)

    [line] = history_lines(ledger, [event], places=6)
    assert line.what.endswith(words)


def test_japanese_sentences_have_no_space_between_them(visitor):
    ledger = new_ledger(visitor, renews="year")
    japanese = visitor.get(ledger.url.replace("/en/", "/ja/"))
    page = add_entry(japanese, "0.1", state="planned", date="2026-02-01", repeats="month", times=3)
    for text in page.text("[role=status]"), page.follow("履歴").text(".history tbody tr:first-child .what"):
        assert text.count("。") >= 2
        assert "。 " not in text
