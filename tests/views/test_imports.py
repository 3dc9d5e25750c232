from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from calculator.models import LedgerEntry, Upload

from ..examples import CASES, MARKUP, cases
from ..spreadsheets.books import workbook
from ..steps import add_entry, new_ledger, totals, upload

CLEAN = (CASES / "spreadsheets/clean.csv").read_text()
# What expected.json asks each message to name, in the page's words.
NAMED = {
    "ambiguous-dates.csv": ["day and month cannot be told apart", "Which comes first"],
    "missing-epsilon.csv": [
        "Row 3, column “epsilon”: A value is required",
        "Row 4, column “epsilon”",
        "#DIV/0!",
    ],
    "has-delta.csv": ["Row 3, column “delta”", "δ above 0"],
    "greek-delta.csv": ["Row 2, column “δ”", "δ above 0"],
    "unknown-count.csv": ["“n_runs”", "Is it the count"],
    "fraction-became-date.xlsx": ["Row 2, column “Epsilon”", "turned a fraction into the date"],
}


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor, "5")


@pytest.mark.parametrize("case", cases("spreadsheets/expected.json"), ids=lambda case: case["file"])
def test_each_sample_file(ledger, case):
    preview = upload(ledger, (CASES / "spreadsheets" / case["file"]).read_bytes(), case["file"])
    assert not LedgerEntry.objects.exists()
    if "refused" in case:
        assert all(part in preview.errors for part in NAMED[case["file"]])
        assert not preview.html.select("#confirm-import")
        preview.visitor.post(preview.url, preview.fields("import") | {"remaining": "5"})
        assert not LedgerEntry.objects.exists()
    else:
        assert preview.figures["releasedEpsilon"] == case["releasedEpsilon"]
        assert preview.submit("confirm-import").figures["releasedEpsilon"] == case["releasedEpsilon"]
        assert [str(entry.date) for entry in LedgerEntry.objects.all()] == case["dates"]


def test_the_preview_accounts_for_everything(ledger):
    rows = [
        ["History"],
        [],
        ["date", "epsilon", MARKUP],
        ["13/4/2026", 0.5, "x"],
        ["1/5/2026", 0.5],
        ["Total", 1],
    ]
    account = upload(ledger, workbook(Log=rows, Cover=[["Read me"]]), "log.xlsx").text("#account")
    for part in (
        "Row 1 (History)",
        "Empty rows, left out: 2",
        "Row 6 (Total | 1)",
        "Sheet “Cover”",
        f"Column “{MARKUP}”",
    ):
        assert part in account
    assert all(part in account for part in ("counts once", "every row is released", "Day, month, year"))


def test_answers_settle_a_file_and_survive_a_change_of_language(ledger):
    preview = upload(ledger, "date,epsilon,runs\n1/4/2026,0.5,3")
    preview = preview.submit("answers", order="mdy")
    assert "runs" in preview.errors  # Sending the form answered nothing by default.
    preview = preview.submit("answers", {"count-2": "count"}).follow("日本語")
    assert preview.submit("confirm-import").figures["releasedEpsilon"] == "1.5"
    assert str(LedgerEntry.objects.get().date) == "2026-01-04"


def test_the_encoding_is_shown_and_can_be_changed(ledger):
    assert upload(ledger, "名称,ε\n所得,1".encode("cp932")).fields("source") == {"encoding": "cp932"}
    assert upload(ledger, CLEAN.encode("utf-16")).fields("source") == {"encoding": "utf-16le"}
    preview = upload(ledger, "label,epsilon\nGröße,1".encode("cp1252")).submit("source", encoding="cp1252")
    assert "Größe" in preview.submit("answers").submit("confirm-import").text(".entries")


def test_pasted_cells(ledger):
    form = ledger.follow("Import")
    assert "Choose a file or paste" in form.submit("import").errors
    form.submit("import", cells="\tε\r\n所得\t0.5\r\n").submit("confirm-import")
    assert totals(ledger) == ("0.5", "0", "4.5")


def test_confirming_twice_imports_once_and_the_file_is_not_kept(ledger):
    preview = upload(ledger, CLEAN)
    preview.submit("confirm-import")
    assert "already been imported" in preview.submit("confirm-import").text()
    assert totals(ledger) == ("3.2", "0", "1.8")
    assert not Upload.objects.exists()


def test_rows_already_held_are_pointed_out_and_can_be_left_out(ledger):
    add_entry(ledger, "1.2", label="Income histogram", date="2026-05-13")
    preview = upload(ledger, CLEAN)
    assert "rows: 3." in preview.text("#held")
    assert preview.figures["releasedEpsilon"] == "4.4"
    assert preview.submit("answers", held="skip").submit("confirm-import").figures["releasedEpsilon"] == "3.2"


def test_only_the_overspend_that_was_shown_is_recorded(ledger):
    preview = upload(ledger, CLEAN)
    add_entry(ledger, "2")
    again = preview.submit("confirm-import")
    assert "changed after the preview" in again.errors
    assert "exceed the budget by 0.2" in again.text(".verdict")
    assert totals(ledger) == ("2", "0", "3")
    assert again.submit("confirm-import").figures["status"] == "over"
    assert [entry.overspent for entry in LedgerEntry.objects.all()] == [False, False, False, True]


def test_planned_rows_over_the_budget_are_a_question(ledger):
    preview = upload(ledger, "epsilon,state\n6,planned")
    assert "over its budget by 1" in preview.errors
    assert preview.submit("answers", overspend="accept").submit("confirm-import").figures["status"] == "over"


@pytest.mark.parametrize("megabytes", [10, 12])
def test_an_upload_past_the_limit(ledger, megabytes):
    assert "larger than 10 MB" in upload(ledger, b"x" * (megabytes * 2**20 + 1)).errors
    assert not Upload.objects.exists()


def test_more_entries_than_a_ledger_holds(ledger):
    assert "at most 20,000 entries" in upload(ledger, "epsilon\n" + "1e-6\n" * 20_001).errors


def test_unconfirmed_uploads_do_not_pile_up(ledger):
    first, *_ = [upload(ledger, CLEAN) for _ in range(7)]
    assert Upload.objects.count() == 5
    assert "no longer kept" in first.submit("confirm-import").text()


def test_an_upload_expires_after_a_day(ledger):
    preview = upload(ledger, CLEAN)
    Upload.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert "no longer kept" in preview.submit("confirm-import").text()
    call_command("prune_owners", "--unseen-days=30", "--delete")
    assert not Upload.objects.exists()


def test_a_release_that_the_ledger_only_plans_is_never_left_out(ledger):
    add_entry(ledger, "0.3", state="planned", label="A")
    preview = upload(ledger, "label,epsilon\nA,0.3")
    assert "match planned entries" in preview.text("#planned")
    assert ledger.visitor.get(preview.url, held="skip").figures["releasedEpsilon"] == "0.3"
