"""A question about a sheet is asked once."""

import pytest

from calculator.models import RememberedSheet

from ..steps import new_ledger, totals, upload
from .books import workbook
from .steps import answer, imported, live_entries, outcomes, preview

HEAD = "date,label,epsilon"
ROWS = "2026-11-01,Kept,1", "2026-11-02,Private trial,2", "2026-11-03,Later,0.5", "late Nov,Misdated,#REF!"


@pytest.fixture
def ledger(visitor, clock):
    clock("2027-01-02T09:00Z")
    return new_ledger(visitor, "9")


@pytest.fixture
def decided(ledger):
    """One row is left out, one is taken as a plan, and two cells are corrected."""
    choices = {"row-3": "leave", "row-4": "planned", "cell-5_0": "2026-11-25", "cell-5_2": "0.25"}
    answer(preview(ledger, *ROWS, head=HEAD), choices).submit("confirm-import")
    assert totals(ledger)[:2] == ("1.25", "0.5")
    return ledger


def test_the_same_file_again_changes_nothing_and_asks_nothing(decided):
    page = preview(decided, *ROWS, head=HEAD)
    assert not page.html.select("#rows[open]")
    assert "already matches" in page.submit("confirm-import").text("[role=status]")


def test_choices_follow_their_rows_and_columns_to_new_places(decided):
    moved = [",".join(reversed(row.split(","))) for row in ["2026-10-01,New,4", *reversed(ROWS)]]
    imported(decided, *moved, head="Log of releases\nepsilon,label,date")
    assert totals(decided)[:2] == ("5.25", "0.5")


@pytest.mark.parametrize(("at", "edited"), [(1, "2026-11-09,Private trial,2"), (2, "2026-12-03,Later,0.5")])
def test_a_row_that_was_overruled_and_has_changed_is_not_released_unasked(decided, at, edited):
    rows = [*ROWS[:at], edited, *ROWS[at + 1 :]]
    assert outcomes(preview(decided, *rows, head=HEAD)) == {at + 2: "undecided"}


def test_no_text_is_kept_of_a_row_that_was_left_out(decided):
    stored = str(list(RememberedSheet.objects.values()))
    assert "2026-11-25" in stored
    assert "trial" not in stored.lower()


def test_a_remembered_choice_can_be_changed(decided):
    answer(preview(decided, *ROWS, head=HEAD), {"row-3": "released"}).submit("confirm-import")
    imported(decided, *ROWS, head=HEAD)
    assert totals(decided)[:2] == ("3.25", "0.5")


@pytest.mark.parametrize("forgetting", [{"earlier": "forget"}, {"cell-5_2": ""}])
def test_remembered_corrections_can_be_dropped(decided, forgetting):
    assert "#REF!" in answer(preview(decided, *ROWS, head=HEAD), forgetting).errors


def test_the_labels_column_holds_for_next_months_file(ledger):
    head = "date,title,Table,epsilon"
    page = preview(ledger, "2026-11-01,Ms,Wages,1", head=head)
    answer(page, {"column-2": "label"}).submit("confirm-import")
    imported(ledger, "2026-12-01,Mr,Rents,2", head=head)
    assert live_entries(ledger) == ["2026-11-01,Wages,1,1,released", "2026-12-01,Rents,2,1,released"]


def test_two_sheets_with_one_header_keep_their_own_choices(ledger):
    first, second = ["2026-11-01,A,1", "2026-11-02,B,2"], ["2026-12-01,C,0.1", "2026-12-02,D,0.2"]
    for rows in first, second:
        answer(preview(ledger, *rows, head=HEAD), {"row-3": "leave"}).submit("confirm-import")
    imported(ledger, *first, head=HEAD)
    assert totals(ledger)[0] == "1.1"


def test_a_row_that_moves_between_a_workbooks_sheets_keeps_its_entry(ledger):
    head, wages, rents = ["date", "label", "ε"], ["2026-11-01", "Wages", 1], ["2026-12-01", "Rents", 2]
    later = ["2026-12-20", "Prices", 0.5]
    page = upload(ledger, workbook(Done=[head, wages], Next=[head, rents, later]))
    answer(page, {"sheet-0": "released", "sheet-1": "planned"}).submit("confirm-import")
    upload(ledger, workbook(Next=[head, later], Done=[head, wages, rents])).submit("confirm-import")
    assert totals(ledger)[:2] == ("3", "0.5")


def test_a_chosen_encoding_is_remembered(ledger):
    data = "label,epsilon\nZählung,1".encode()
    answer(upload(ledger, data), encoding="cp1252").submit("confirm-import")
    assert "already matches" in upload(ledger, data).submit("confirm-import").text("[role=status]")
