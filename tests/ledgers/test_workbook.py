"""The workbook as a record that an auditor can check with nothing else."""

import io
from datetime import datetime
from fractions import Fraction

import pytest
from openpyxl import load_workbook

from ..steps import add_entry, new_ledger, upload


@pytest.fixture
def ledger(visitor, clock):
    """FY2025 has a budget of 4.5 and is closed. FY2026 has one of 5."""
    clock("2025-06-01T08:30+09:00")
    ledger = new_ledger(visitor, "4.5", renews="year", yearStartMonth="4", timeZone="Asia/Tokyo")
    add_entry(ledger, "1/3", count=3)
    add_entry(ledger, "2", label="Mistake")
    visitor.get(ledger.url + "entries/2/void/").submit("void-entry", reason="Never published")
    add_entry(ledger, "0.25", count=2, state="planned", date="2025-07-01")
    clock("2025-07-03T10:00+09:00")
    visitor.get(ledger.url + "entries/3/release/").submit("release-entry", count=2)
    clock("2026-06-01T12:00+09:00")
    visitor.get(ledger.url + "budget/").submit("change-budget", epsilonBudget="5", reason="Review")
    add_entry(ledger, "4")
    add_entry(ledger, "1", state="planned", date="2026-12-01")
    close(ledger, "2026-03-31")
    return ledger


def close(ledger, day, **more):
    page = ledger.visitor.get(ledger.url + "close/").submit("close-period", closedThrough=day, **more)
    assert not page.errors


def workbook(ledger, **dates):
    return load_workbook(io.BytesIO(ledger.visitor.get(ledger.url + "export.xlsx", **dates).content))


def records(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def details(book):
    return {row[0]: row[1] for row in book["Ledger details"].values}


def results(book, *names):
    return [tuple(row[name] for name in names) for row in records(book["Ledger results"])]


def test_each_year_can_be_recomputed_from_the_workbook_alone(ledger):
    book = workbook(ledger)
    recomputed = []
    for period in records(book["Ledger results"]):
        sums = {"Released": 0, "Planned": 0, "Voided": 0}
        for entry in records(book["Entries"]):
            if period["From"] <= entry["Date"] <= period["To"]:
                sums[entry["State"]] += Fraction(str(entry["Epsilon"])) * entry["Count"]
        left = Fraction(str(period["Budget"])) - sums["Released"] - sums["Planned"]
        recomputed.append((sums["Released"], sums["Planned"], left))

    assert recomputed == results(book, "Released", "Planned", "Left") == [(1.5, 0, 3), (4, 1, 0)]
    assert results(book, "Period", "Budget", "Result", "Closed") == [
        ("FY2025", 4.5, "Within budget", "Closed"),
        ("FY2026", 5, "Budget used exactly", "Not closed"),
    ]


def test_an_entry_has_its_number_its_time_and_the_date_of_its_plan(ledger):
    book = workbook(ledger, date="2025-06-01")
    assert [row[10:] for row in book["Entries"].values] == [
        ("No.", "Recorded at", "Planned for"),
        (1, "2025-06-01 08:30 +09:00", None),
        (2, "2025-06-01 08:30 +09:00", None),
        (3, "2025-07-03 10:00 +09:00", datetime(2025, 7, 1)),
    ]
    assert any("Voided no. 2" in line["What"] for line in records(book["Ledger history"]))


def test_a_release_of_an_undated_plan_has_no_planned_date(visitor):
    ledger = add_entry(new_ledger(visitor), "0.1", state="planned")
    visitor.get(ledger.url + "entries/1/release/").submit("release-entry")
    (entry,) = records(workbook(ledger)["Entries"])
    assert (entry["State"], entry["Planned for"]) == ("Released", None)


def test_a_years_workbook_says_who_closed_it_and_when(ledger):
    book = workbook(ledger, date="2025-06-01")
    assert results(book, "Period", "Note") == [("FY2025", None)]
    closing = [details(book)[name] for name in ("Closed through", "Closed by", "Closed at")]
    assert closing == [datetime(2026, 3, 31), "Owner", "2026-06-01 12:00 +09:00"]
    assert "Closed through" not in details(workbook(ledger, date="2026-06-01"))


def test_a_closed_years_workbook_stays_the_same_whatever_is_done_in_later_years(ledger, clock):
    def contents():
        book = workbook(ledger, date="2025-06-01")
        moving = "Exported at", "Sum over all periods"
        return [row for sheet in book for row in sheet.values if row[0] not in moving]

    reported = contents()
    clock("2027-03-01T12:00Z")
    ledger.visitor.get(ledger.url + "entries/5/release/").submit("release-entry")
    ledger.visitor.get(ledger.url + "budget/").submit("change-budget", epsilonBudget="6", reason="Review")
    clock("2027-06-01T12:00Z")
    close(ledger, "2027-03-31")
    assert contents() == reported
    close(ledger, "2026-09-30", reason="A late correction")
    assert contents() == reported
    assert results(workbook(ledger, date="2026-06-01"), "Closed") == [("Closed through 30 Sep 2026",)]


def test_a_year_without_entries_still_has_its_budget(ledger):
    assert results(workbook(ledger, date="2027-06-01"), "Period", "Budget", "Left") == [("FY2027", 5, 5)]


@pytest.mark.parametrize("dates", [{"since": "2026-07-01"}, {"since": "2026-04-01", "until": "2026-07-01"}])
def test_a_period_that_is_exported_in_part_says_so(ledger, dates):
    assert results(workbook(ledger, **dates), "Period", "Released", "Note") == [
        ("FY2026", 4, "These figures also cover dates that were not exported.")
    ]


def test_a_budget_that_does_not_renew_has_one_result(visitor):
    ledger = add_entry(new_ledger(visitor), "1/3")
    assert results(workbook(ledger), "Period", "Budget", "Released", "Left") == [
        ("All dates", 1, "1/3", "2/3")
    ]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_an_import_takes_the_entries_without_a_question_and_says_what_it_leaves(visitor, ledger, language):
    export = visitor.get(f"/{language}{ledger.url[3:]}export.xlsx").content
    target = new_ledger(visitor, "5", renews="year", yearStartMonth="4")
    preview = upload(target, export, "export.xlsx")
    assert not preview.html.select("#questions")
    assert "but not their numbers" in preview.text("#left-behind")
    preview.submit("confirm-import")
    imported, original = ([row[:9] for row in workbook(each)["Entries"].values] for each in (target, ledger))
    assert imported == original


def test_the_preview_of_another_workbook_says_nothing_of_an_export(visitor, ledger):
    book, file = workbook(ledger), io.BytesIO()
    for title in book.sheetnames[1:]:
        del book[title]
    book.save(file)
    assert not upload(new_ledger(visitor), file.getvalue(), "own.xlsx").html.select("#left-behind")
