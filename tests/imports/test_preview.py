import random
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from calculator.imports import wording
from calculator.imports.formats.sheets import Flaw
from calculator.imports.reading.choices import Decision, RowKind, Topic, pack_decisions, unpack_decisions
from calculator.models import Ledger, LedgerEntry, Upload
from calculator.models import upload as uploads

from ..examples import CASES, MARKUP, cases
from ..steps import add_entry, new_ledger, totals, upload
from .books import workbook
from .steps import answer, outcomes, pick

CLEAN = (CASES / "spreadsheets/clean.csv").read_text()
# What expected.json asks each message to name, in the page's words.
NAMED = {
    "ambiguous-dates.csv": ["Day and month cannot be told apart", "Which comes first"],
    "missing-epsilon.csv": [
        "Row 3: Column “epsilon”: A value is required",
        "Row 4: Column “epsilon”, “#DIV/0!”",
    ],
    "has-delta.csv": ["Row 3: Column “delta”, “1e-6”", "δ above 0"],
    "greek-delta.csv": ["Row 2: Column “δ”, “1e-6”", "δ above 0"],
    "unknown-count.csv": ["n_runs: Is this the “Count” column?"],
    "fraction-became-date.xlsx": ["Row 2: Column", "“2026-01-03”", "turned a fraction into a date"],
    "fraction-became-japanese-date.xlsx": [
        "Row 2: Column",
        "“2026-01-03”",
        "turned a fraction into a date",
    ],
    "formulas-stored-as-zero.xlsx": ["Row 3: Column", "Row 4: Column", "never calculated"],
    "several-datasets.csv": ["“Labour Force Survey”", "“Death registry”"],
    "carried-forward.txt": ["Row 1: There is a number above the header"],
    "delta-in-a-cell.csv": ["Row 2: A δ is mentioned"],
}
# The options that someone who knows the sheet would pick.
PICKS = {
    "line-break-in-state.xlsx": "Released",
    "balance-rows.txt": "Leave",
    "subtotals.xlsx": "Leave",
    "done-or-blank.xlsx": "Planned",
    "epsilon-is-row-total.txt": "Yes: ε is the row’s total",
}


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor, "5")


# These take several answers, which the browser tests and those of updates give.
FINISHED_ELSEWHERE = "office-december.xlsx", "office-january.xlsx", "plans-on-their-own-sheet.xlsx"
SAMPLES = [case for case in cases("spreadsheets/expected.json") if case["file"] not in FINISHED_ELSEWHERE]


@pytest.mark.parametrize("case", SAMPLES, ids=lambda case: case["file"])
def test_each_sample_file(ledger, case):
    preview = upload(ledger, (CASES / "spreadsheets" / case["file"]).read_bytes(), case["file"])
    if "refused" in case:
        assert all(part in preview.errors for part in NAMED[case["file"]]), preview.errors
        assert not preview.html.select("#confirm-import")
        preview.submit("answers")  # As Confirm would send it.
        assert not LedgerEntry.objects.exists()
        return
    if case["file"] in PICKS:
        assert case["mayAsk"]
        preview = pick(preview, PICKS[case["file"]])
    assert not LedgerEntry.objects.exists()
    for page in preview, preview.submit("confirm-import"):
        assert page.figures["releasedEpsilon"] == case["releasedEpsilon"]
        assert page.figures["plannedEpsilon"] == case.get("plannedEpsilon", "0")
    if "dates" in case:
        assert [str(entry.date) for entry in LedgerEntry.objects.all()] == case["dates"]


def test_everything_has_its_wording():
    assert [*wording.KINDS, *wording.QUESTIONS, *wording.FLAWS] == [*RowKind, *Topic, *Flaw]


def test_the_preview_shows_every_row_and_the_sheets_own_total(ledger):
    log = [
        ["History"],
        [],
        ["date", "epsilon", MARKUP],
        ["13/4/2026", 1 / 3, MARKUP],
        ["1/5/2026", 0.5],
        ["Total", 9],
    ]
    preview = upload(ledger, workbook(Log=log, Cover=[["Read me"]], Big=[range(300)]), "log.xlsx")
    assert outcomes(preview) == {1: "leave", 4: "take", 5: "take", 6: "undecided"}
    assert preview.text("#row-4-about").count(MARKUP) == 1
    assert "1/3 × 1" in preview.text("#row-4-about") and "to 15 digits" in preview.text("#row-4-about")
    assert "own total, in row 6, is 9" in preview.text(".sheet caption")
    assert "Sheet “Big” is too large" in preview.text()
    assert "counts once" in preview.text(".defaults")


def test_answers_settle_a_file_and_survive_a_change_of_language(ledger):
    preview = answer(upload(ledger, "date,epsilon,runs\n1/4/2026,0.5,3"), date_order="mdy")
    assert "runs" in preview.errors  # Sending the form answered nothing by default.
    preview = answer(preview, {"column-2": "count"}).follow("日本語")
    assert preview.submit("confirm-import").figures["releasedEpsilon"] == "1.5"
    assert str(LedgerEntry.objects.get().date) == "2026-01-04"


def test_a_role_moves_to_the_column_picked_last(ledger):
    preview = answer(upload(ledger, "a,b\n0.5,0.25"), {"column-0": "epsilon"})
    assert answer(preview, {"column-1": "epsilon"}).figures["releasedEpsilon"] == "0.25"


def test_each_sheet_keeps_its_own_choices(ledger):
    preview = upload(ledger, workbook(A=[["ε"], [0.5], [2]], B=[["ε"], [0.25], [1]]))
    preview = answer(answer(preview, {"sheet-0": "take"}), {"row-2": "leave"})
    assert "How should the sheet “B” be imported" in preview.errors
    preview = answer(answer(preview, {"sheet-1": "planned"}), {"s1-row-3": "released"})
    preview.submit("confirm-import")
    assert totals(ledger) == ("3", "0.25", "1.75")


def test_a_sheet_taken_as_plans_does_not_revive_one_that_is_called_off(ledger):
    book = workbook(A=[["ε"], [1]], B=[["ε", "状況"], [0.5, "予定"], [2, "中止"]])
    preview = answer(upload(ledger, book), {"sheet-0": "leave", "sheet-1": "planned"})
    assert preview.figures["plannedEpsilon"] == "0.5"


def test_a_cell_is_corrected_and_the_correction_erased(ledger):
    preview = upload(ledger, "公表日,名称,ε,状況\n令和9年2月下旬,就業,0.5,予定")
    preview = answer(preview, {"cell-2_0": "2027-02-15"})
    assert "Cannot be read" in answer(preview, {"cell-2_0": ""}).errors
    preview.submit("confirm-import")
    assert str(LedgerEntry.objects.get().date) == "2027-02-15"


@pytest.mark.parametrize(
    ("label", "doubt"), [("家計予算調査", "all-balance"), ("人口合計", "all-wrong_total")]
)
def test_a_row_named_like_a_budget_or_a_total_can_be_corrected_and_taken(ledger, label, doubt):
    preview = upload(ledger, f"公表日,名称,ε,状況\n2026-04-01,人口,0.1,公表済\n3月下旬,{label},0.5,予定")
    assert [box["name"] for box in preview.html.select("input[name^=cell-]")] == ["cell-3_0"]
    preview = answer(preview, {"cell-3_0": "2027-03-25"})
    answer(preview, {doubt: "take"}).submit("confirm-import")
    assert totals(ledger)[:2] == ("0.1", "0.5")


def test_the_period_in_view_lasts_through_the_import(visitor):
    ledger = new_ledger(visitor, "5", renews="month")
    form = visitor.get(ledger.url, date="2026-04-01").follow("Import")
    preview = answer(form.submit("import", cells=CLEAN), {"row-2": "leave"})
    for page in form, preview, preview.follow("Cancel"), preview.follow("Upload another file"):
        assert "date=2026-04-01" in page.url


def test_the_encoding_is_named_and_can_be_changed(ledger):
    preview = upload(ledger, "label,epsilon\nZählung,1".encode("cp1252"))
    assert preview.text("#encoding [selected]") == "CP1252"
    assert "cannot be read" in answer(preview, encoding="utf-8").text("#encoding-about")
    assert "Zählung" in answer(preview, encoding="cp1252").submit("confirm-import").text(".entries")


def test_an_encoding_that_leaves_no_entries_leads_back(ledger):
    preview = answer(upload(ledger, "epsilon\n1\n"), encoding="utf-16le")
    assert "No entries were found" in preview.text() and preview.figures["releasedEpsilon"] == "1"


def test_pasted_cells(ledger):
    form = ledger.follow("Import")
    assert "Choose a file or paste" in form.submit("import").errors
    form.submit("import", cells="\tε\r\n所得\t0.5\r\n").submit("confirm-import")
    assert totals(ledger) == ("0.5", "0", "4.5")


def test_confirm_never_passes_over_a_changed_choice(ledger):
    again = upload(ledger, CLEAN).submit("confirm-import", {"row-3": "leave"})
    assert "you changed a choice" in again.text() and not LedgerEntry.objects.exists()
    assert again.submit("confirm-import").figures["releasedEpsilon"] == "2"


def test_a_rows_own_choice_outlasts_its_groups(ledger):
    preview = answer(
        upload(ledger, "ε,count\n0.1,\n0.2,\n0.4,\n0.8,"), {f"row-{n}": "leave" for n in (2, 3, 4)}
    )
    assert pick(preview, "Import as shown").figures["releasedEpsilon"] == "0.8"


def test_leaving_every_row_out_imports_nothing(ledger):
    assert "Every row is left out" in answer(upload(ledger, CLEAN), {"all-release": "leave"}).errors


def test_thousands_of_doubtful_rows_are_decided_by_page_or_at_once(ledger):
    preview = upload(ledger, "label,ε,count\n" + "A,0.001,1\nB,0.001,\n" * 1500)
    assert list(outcomes(preview)) == list(range(3, 53, 2))
    later = preview.html.select_one("button[formaction]:-soup-contains('Next page')")["value"]
    preview = answer(preview, {"from": later} | {f"row-{number}": "leave" for number in outcomes(preview)})
    assert list(outcomes(preview)) == list(range(53, 103, 2))
    assert len(outcomes(answer(preview, show="release"))) == 25
    assert (
        answer(preview, {"all-blank_count": "take"}).submit("confirm-import").figures["releasedEpsilon"]
        == "2.975"
    )


def test_a_decision_for_every_row_fits_in_an_address():
    chance = random.Random(1)
    decisions = {
        number: chance.choice([Decision.TAKE, Decision.LEAVE])
        for number in range(21_000)
        if chance.random() < 0.67
    }
    assert unpack_decisions(pack_decisions(decisions)) == decisions
    assert len(pack_decisions(decisions)) < 7_500  # Proxies commonly allow 8 KB.


def test_a_damaged_address_chooses_nothing(ledger):
    address = {
        "rows": "é",
        "from": "x",
        "show": "y",
        "header": "99",
        "sheet-7": "x",
        "group": "9",
        "column-0": "z",
    }
    assert ledger.visitor.get(upload(ledger, CLEAN).url, **address).figures["releasedEpsilon"] == "3.2"


def test_confirming_twice_imports_once_and_the_file_is_not_kept(ledger):
    preview = upload(ledger, CLEAN)
    other_tab = ledger.visitor.get(preview.url)
    preview.submit("confirm-import")
    for page in preview, other_tab:
        assert "already been imported" in page.submit("confirm-import").text()
    assert totals(ledger) == ("3.2", "0", "1.8")
    assert not bytes(Upload.objects.get().data)


def test_two_previews_of_one_file_do_not_both_import_unasked(ledger):
    first, second = upload(ledger, CLEAN), upload(ledger, CLEAN)
    first.submit("confirm-import")
    again = second.submit("confirm-import")
    assert "changed after you opened" in again.errors
    assert totals(ledger) == ("3.2", "0", "1.8")
    assert answer(again, held="add").submit("confirm-import").figures["releasedEpsilon"] == "6.4"


def test_only_the_overspend_that_was_shown_is_recorded(ledger):
    preview = upload(ledger, CLEAN)
    add_entry(ledger, "2")
    again = preview.submit("confirm-import")
    assert "changed after you opened" in again.errors
    assert "exceed the budget by 0.2" in again.text(".verdict")
    assert totals(ledger) == ("2", "0", "3")
    assert again.submit("confirm-import").figures["status"] == "over"
    assert [entry.overspent for entry in LedgerEntry.objects.all()] == [False, False, False, True]


def test_planned_rows_over_the_budget_are_a_question_about_that_amount(ledger):
    preview = pick(upload(ledger, "epsilon,state\n6,planned"), "Import them")
    add_entry(ledger, "1")
    preview = preview.submit("confirm-import")
    assert "Planned rows exceed the budget" in preview.errors
    assert pick(preview, "Import them").submit("confirm-import").figures["remainingEpsilon"] == "-2"


def test_a_budget_that_renews_needs_dates_in_its_own_zone(visitor):
    ledger = new_ledger(visitor, "1", renews="month", timeZone="Asia/Tokyo")
    preview = upload(ledger, "date,ε\n2026-03-31T23:30:00Z,2\n,0.5\n2026-06-01,0.5\n,0.25")
    assert "Rows 3, 5: The date is missing" in preview.errors
    preview = pick(preview, "Leave")
    assert (preview.figures["periodStart"], preview.figures["status"]) == ("2026-04-01", "over")
    assert preview.submit("confirm-import").figures["lifetimeEpsilon"] == "2.5"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"x" * (10 * 2**20 + 1), "larger than 10 MB"),
        (lambda: b"x" * 12 * 2**20, "larger than 10 MB"),
        (lambda: random.Random(1).randbytes(10_000), "not a spreadsheet"),
        (lambda: "Nothing but words", "No entries were found"),
        (lambda: "epsilon\n" + "1e-6\n" * 30_000, "at most 20,000 entries"),
    ],
)
def test_what_cannot_be_read_is_not_stored(ledger, make, message):
    assert message in upload(ledger, make()).errors
    assert not Upload.objects.exists()


def test_what_a_ledger_cannot_hold_is_refused_in_the_preview(ledger):
    text = "ε,count\n" + "".join(f"1/{10**20 + number},1\n" for number in range(40))
    assert "common denominator" in upload(ledger, text).errors
    assert "at most 20,000 entries" in upload(ledger, "ε,count\n" + "1e-6,1\n" * 20_001).errors


def test_unconfirmed_uploads_do_not_pile_up(ledger, stranger, monkeypatch):
    first, *_, last = [upload(ledger, CLEAN) for _ in range(7)]
    assert Upload.objects.count() == 5
    assert "no longer kept" in first.submit("confirm-import").text()
    monkeypatch.setattr(uploads, "IN_ALL", (99, 2 * len(CLEAN)))
    upload(new_ledger(stranger), CLEAN)
    assert Upload.objects.count() == 2
    assert last.submit("confirm-import").figures["releasedEpsilon"] == "3.2"


def test_an_upload_expires_after_a_day(ledger):
    preview = upload(ledger, CLEAN)
    Upload.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert "no longer kept" in preview.submit("confirm-import").text()
    call_command("prune_owners", "--unseen-days=30", "--delete")
    assert not Upload.objects.exists()


def test_a_ledger_deleted_while_its_upload_is_read(ledger, monkeypatch):
    def prepare(file):
        Ledger.objects.all().delete()
        return file, False

    monkeypatch.setattr("calculator.imports.cache.prepare", prepare)
    assert upload(ledger, CLEAN).status == 404


def test_a_stored_upload_that_cannot_be_read_leads_back_to_the_form(ledger):
    stored = Upload.objects.create(ledger=Ledger.objects.get(), data=b"\0\0", is_workbook=False)
    page = ledger.visitor.get(f"{ledger.url}import/{stored.pk}/")
    assert "not a spreadsheet" in page.text() and page.html.select("form#import")
