"""The same sheet, imported again as it changes."""

import sqlite3
from datetime import date, timedelta

import pytest
from django.db import connection

from calculator.imports import held
from calculator.models import LedgerEntry

from ..examples import CASES
from ..steps import act, add_entry, invite, new_ledger, totals, upload
from .books import workbook
from .steps import answer, imported, live_entries, outcomes, pick, preview

OTHER = "2026-10-05,Other,1,1,released"  # A row that never changes.
RELEASE = "2026-11-01,Counts,0.5,1,released"
PLAN = "2027-02-01,Counts,0.5,1,planned"


@pytest.fixture(params=["never", "year"])
def ledger(request, visitor, clock):
    clock("2027-01-02T09:00Z")
    return new_ledger(visitor, "9", renews=request.param, yearStartMonth="4")


def assert_settled(ledger, *rows, **options):
    """Importing it once more asks nothing and changes nothing."""
    before = live_entries(ledger)
    assert "othing was changed" in imported(ledger, *rows, **options).text("[role=status]")
    assert live_entries(ledger) == before


def test_januarys_workbook_updates_decembers_without_a_question(visitor, clock):
    clock("2027-01-02T09:00Z")
    ledger = new_ledger(visitor, "5")
    december, january = (CASES / f"spreadsheets/office-{month}.xlsx" for month in ("december", "january"))
    answer(upload(ledger, december.read_bytes()), {"all-balance": "leave"}).submit("confirm-import")
    done = upload(ledger, january.read_bytes()).submit("confirm-import")
    assert "2 entries added, 2 plans released" in done.text("[role=status]")
    assert totals(ledger) == ("3.7", "0.7", "0.6")


@pytest.mark.parametrize(
    "corrected",
    [
        "2026-11-01,Counts,0.45,1,released",
        "2026-11-01,Head counts,0.5,1,released",
        "2026-12-01,Counts,0.5,1,released",
        "2026-11-01,Counts,0.5,2,released",
        "2026-11-09,Counts,0.45,1,released",
        "2026-11-01,Head counts,0.45,1,released",
    ],
)
def test_a_corrected_release_is_asked_about_and_then_counts_once(ledger, corrected):
    imported(ledger, OTHER, RELEASE)
    page = preview(ledger, OTHER, corrected)
    assert outcomes(page) == {3: "undecided"}
    assert (
        "1 entry added, 1 release voided" in answer(page, {"row-3": "update"}).submit("confirm-import").text()
    )
    assert live_entries(ledger) == [OTHER, corrected]
    assert_settled(ledger, OTHER, corrected)


@pytest.mark.parametrize(("choice", "count"), [("keep", 2), ("add", 3)])
def test_a_release_that_differs_can_be_kept_or_joined_by_the_row(ledger, choice, count):
    imported(ledger, OTHER, RELEASE)
    rows = OTHER, RELEASE.replace("0.5", "0.45")
    page = answer(preview(ledger, *rows), {"matches-release_differs": choice})
    assert "No. 2 · Counts · 0.5 × 1" in page.text("#discrepancies")
    assert "differs from the sheet" in page.submit("confirm-import").text("[role=status]")
    assert len(live_entries(ledger)) == count
    assert_settled(ledger, *rows)


def test_many_rows_that_differ_are_asked_about_together(ledger):
    imported(ledger, OTHER, *days_of_december(1, 6))
    page = preview(ledger, OTHER, *(row.replace("0.1", "0.2") for row in days_of_december(1, 6)))
    assert "6 rows: It resembles a release" in page.errors
    assert pick(page, "Keep the entry").submit("confirm-import").figures["releasedEpsilon"] == "1.6"


def test_releases_are_voided_only_one_by_one_and_only_by_whoever_may(ledger, stranger):
    imported(ledger, OTHER, RELEASE)
    rows = OTHER, RELEASE.replace("released", "cancelled")
    assert answer(preview(ledger, *rows), {"matches-release_differs": "update"}).errors
    assert answer(preview(invite(ledger, stranger), *rows), {"row-3": "update"}).errors
    answer(preview(ledger, *rows), {"row-3": "update"}).submit("confirm-import")
    assert live_entries(ledger) == [OTHER]


@pytest.mark.parametrize(
    "rows",
    [
        ["2027-02-01,Counts,0.4,1,planned"],
        ["2027-02-01,Head counts,0.5,1,planned"],
        ["2026-12-28,Counts,0.4,1,released"],
        ["2027-06-01,Counts,0.5,3,planned"],
        ["2026-12-15,Counts,0.5,1,released", "2027-03-01,Counts,0.5,3,planned"],
    ],
)
def test_a_plan_follows_its_row_without_a_question(ledger, rows):
    imported(ledger, OTHER, "2027-02-01,Counts,0.5,4,planned")
    imported(ledger, OTHER, *rows)
    assert live_entries(ledger) == [OTHER, *rows]
    assert_settled(ledger, OTHER, *rows)


def test_a_cancelled_row_removes_its_own_plan_and_never_another(ledger):
    imported(ledger, OTHER, PLAN)
    add_entry(ledger, "0.5", state="planned", date="2027-03-01")
    rows = OTHER, PLAN.replace("planned", "cancelled")
    assert preview(ledger, *rows).text("#discrepancies").startswith("Only in the ledger: No. 3")
    imported(ledger, *rows)
    assert live_entries(ledger) == [OTHER, "2027-03-01,Counts,0.5,1,planned"]
    assert_settled(ledger, *rows)


@pytest.mark.parametrize("plan_is_in_the_sheet", [True, False])
def test_a_forgotten_release_of_last_year_leaves_the_plan_alone(ledger, plan_is_in_the_sheet):
    add_entry(ledger, "0.5", state="planned", date="2027-02-01")
    rows = [OTHER, PLAN] if plan_is_in_the_sheet else [OTHER]
    imported(ledger, *rows)
    imported(ledger, "2026-02-01,Counts,0.5,1,released", *rows)
    assert live_entries(ledger) == ["2026-02-01,Counts,0.5,1,released", OTHER, PLAN]


def test_the_category_tells_two_rows_apart(ledger):
    head = "date,label,epsilon,category"
    imported(ledger, "2026-11-01,Counts,0.1,North", head=head)
    imported(ledger, "2026-11-01,Counts,0.1,East", "2026-11-01,Counts,0.1,North", head=head)
    assert [entry.category for entry in LedgerEntry.objects.all()] == ["North", "East"]


def test_a_label_that_was_saved_with_a_look_alike_is_the_same(ledger):
    imported(ledger, "2026-11-01,4〜6月期,0.1,1,released")
    assert_settled(ledger, "2026/11/1,４～６月期,0.10,1,公表済")


def test_a_third_that_was_saved_again_as_its_digits_is_asked_about(ledger):
    book = workbook(Log=[["date", "label", "epsilon"], ["2026-11-01", "A", 1 / 3], ["2026-11-02", "B", 1]])
    upload(ledger, book).submit("confirm-import")
    page = upload(ledger, "date,label,epsilon\n2026-11-01,A,0.333333333\n2026-11-02,B,1")
    assert pick(page, "Keep the entry").submit("confirm-import").figures["releasedEpsilon"] == "4/3"


def days_of_december(first, last):
    return [f"2026-12-{day:02},Daily,0.1,1,released" for day in range(first, last + 1)]


def test_exports_of_the_last_few_days_add_the_new_days(ledger):
    for first, last in (1, 5), (4, 8), (7, 11), (12, 15), (1, 16):
        imported(ledger, *days_of_december(first, last))
        assert live_entries(ledger) == days_of_december(1, last)


def test_next_months_file_is_added(ledger):
    imported(ledger, RELEASE)
    imported(ledger, "2026-12-01,Counts,0.5,1,released")
    assert totals(ledger)[0] == "1"


def test_two_sheets_feed_one_ledger_and_neither_misses_the_others_rows(ledger):
    wages, rents = [OTHER, "2027-02-01,Wages,0.1,1,planned"], ["2027-03-01,Rents,0.2,1,planned"]
    for rows in wages, rents, wages, rents:
        imported(ledger, *rows)
    assert live_entries(ledger) == wages + rents


@pytest.mark.parametrize(("purpose", "plans"), [("A newer", 1), ("A separate", 2)])
def test_a_sheet_that_shares_no_row_but_resembles_the_last_is_asked_what_it_is(ledger, purpose, plans):
    imported(ledger, PLAN)
    page = preview(ledger, "2027-03-01,Counts,0.5,1,planned")
    assert page.text("#error-summary h2") == "Before you can confirm"
    pick(page, purpose).submit("confirm-import")
    assert len(live_entries(ledger)) == plans


def test_a_script_can_have_every_row_added_although_it_matches(ledger):
    imported(ledger, RELEASE)
    imported(ledger, RELEASE, held="add")
    assert totals(ledger)[0] == "1"


@pytest.mark.parametrize(("choice", "left"), [("Keep", [OTHER, RELEASE, PLAN]), ("Remove", [OTHER, RELEASE])])
def test_rows_that_have_gone_are_asked_about_once(ledger, choice, left):
    imported(ledger, OTHER, RELEASE, PLAN)
    page = pick(preview(ledger, OTHER), choice)
    assert "Only in the ledger: No. 2 · Counts" in page.text("#discrepancies")
    page.submit("confirm-import")
    assert live_entries(ledger) == left
    assert_settled(ledger, OTHER)


@pytest.mark.parametrize(("answers", "planned"), [({"held": "update"}, "0.5"), ({"missing": "remove"}, "0")])
def test_a_script_says_beforehand_what_becomes_of_plans_without_a_row(ledger, answers, planned):
    imported(ledger, OTHER, PLAN)
    imported(ledger, OTHER, **answers)
    assert totals(ledger)[1] == planned


def test_an_unchanged_row_leaves_alone_whatever_was_done_to_its_entry(ledger):
    rows = RELEASE, PLAN, "2026-12-01,Wages,1,1,planned"
    imported(ledger, *rows)
    act(ledger, "entries/1/void/", "void-entry", reason="Mistake")
    act(ledger, "entries/2/remove/", "remove-entry")
    act(ledger, "entries/3/release/", "release-entry")
    page = preview(ledger, *rows)
    assert len(page.html.select("#discrepancies li")) == 3
    assert page.text("#balance tbody") == "The sheet 0.5 1.5 The ledger afterwards 1 0 Difference 0.5 -1.5"
    assert_settled(ledger, *rows)


def test_the_opening_entry_is_part_of_the_difference(visitor):
    ledger = new_ledger(visitor, "5", epsilonSpent="0.95")
    imported(ledger, OTHER)
    page = preview(ledger, OTHER)
    assert "Spent before this ledger" in page.text("#discrepancies")
    assert "already matches" not in page.submit("confirm-import").text()


@pytest.mark.parametrize(("state", "expected"), [("planned", ("1.4", "0.8")), ("released", ("2.2", "0"))])
def test_a_part_that_was_released_on_the_page_is_not_counted_again(ledger, state, expected):
    imported(ledger, OTHER, "2026-10-01,A,0.1,12,planned")
    act(ledger, "entries/2/release/", "release-entry", count="4")
    imported(ledger, OTHER, f"2026-10-02,A,0.1,12,{state}")
    assert totals(ledger)[:2] == expected


def test_a_row_for_the_part_that_was_released_on_the_page_does_not_release_it_again(ledger):
    imported(ledger, OTHER, "2026-12-30,A,0.1,12,planned")
    act(ledger, "entries/2/release/", "release-entry", count="4")
    page = preview(ledger, OTHER, "2026-12-30,A,0.1,4,released", "2027-02-01,A,0.1,8,planned")
    pick(page, "Keep the entry").submit("confirm-import")
    assert totals(ledger)[:2] == ("1.4", "0.8")


def test_rows_release_a_plan_from_the_page_in_parts(ledger):
    add_entry(ledger, "0.1", 12, "planned", date="2026-10-01")
    rows = "2026-10-01,counts,0.1,1,released", "2026-11-01,Counts,0.1,1,released"
    imported(ledger, *rows)
    assert totals(ledger)[:2] == ("0.2", "1")
    assert {str(entry.planned_for) for entry in LedgerEntry.objects.filter(state="released")} == {
        "2026-10-01"
    }
    assert_settled(ledger, *rows)


@pytest.mark.parametrize(
    "row",
    [
        "2026-11-01,Counts,0.45,1,released",
        "2026-11-01,Count,0.5,1,released",
        "2026-12-01,Counts,0.5,1,released",
    ],
)
def test_a_release_that_resembles_one_from_the_page_is_asked_about(ledger, row):
    add_entry(ledger, "0.5", date="2026-11-01")
    assert "resembles a release" in preview(ledger, row).errors


@pytest.mark.parametrize("row", ["2026-12-20,Counts,0.5,1,released", "2027-02-01,Counts,0.4,1,planned"])
def test_a_plan_from_the_page_is_not_taken_early_or_at_another_epsilon_unasked(ledger, row):
    add_entry(ledger, "0.5", state="planned", date="2027-02-01")
    page = preview(ledger, row)
    assert "resembles a plan" in page.errors
    answer(page, {"row-2": "update"}).submit("confirm-import")
    assert live_entries(ledger) == [row]


def test_a_row_that_matches_a_voided_entry_has_its_own_question(ledger):
    add_entry(ledger, "0.5", date="2026-11-01").follow("Void").submit("void-entry", reason="A test")
    page = preview(ledger, RELEASE)
    assert "was voided" in page.errors
    assert pick(page, "Add the row").submit("confirm-import").figures["releasedEpsilon"] == "0.5"


def test_an_import_that_was_taken_back_can_be_made_again(ledger):
    imported(ledger, PLAN)
    ledger.visitor.get(ledger.url + "history/").follow("Take this").submit(
        "take-back-import", reason="Too soon"
    )
    imported(ledger, PLAN)
    assert live_entries(ledger) == [PLAN]


def test_the_overspend_check_judges_the_outcome_and_not_its_steps(ledger):
    imported(ledger, OTHER, "2027-03-01,B,8,1,planned")
    page = imported(ledger, "2026-12-05,C,8,1,released", OTHER, "2027-03-01,B,8,1,voided")
    assert (totals(ledger), page.html.select(".tag.over")) == (("9", "0", "0"), [])


def test_a_release_is_not_flagged_for_the_plans_that_come_with_it(ledger):
    pick(preview(ledger, "2027-03-01,Plan,9,1,planned", OTHER), "Import them").submit("confirm-import")
    assert [entry.overspent for entry in LedgerEntry.objects.all()] == [False, False]


def test_every_period_that_would_be_over_is_named_and_guarded(visitor):
    ledger = new_ledger(visitor, "1", renews="month")
    page = preview(
        ledger, "2026-04-01,A,5,1,released", "2026-05-01,B,2,1,released", "2026-06-01,C,3,1,released"
    )
    assert [line.text.split(" for ")[1] for line in page.html.select("#over li")] == [
        "Apr 2026 by 4.",
        "May 2026 by 1.",
        "Jun 2026 by 2.",
    ]
    add_entry(ledger, "0.5", date="2026-05-20", label="Meanwhile")
    assert "changed after" in page.submit("confirm-import").errors


def test_a_preview_does_not_update_an_entry_that_has_changed_since(ledger):
    imported(ledger, OTHER, PLAN)
    page = preview(ledger, OTHER, "2027-03-01,Counts,0.5,1,planned")
    act(ledger, "entries/2/edit/", "edit-entry", count="2")
    assert "changed after" in page.submit("confirm-import").errors


OTHER_PERIODS = ",ε spent in other periods,3"


def test_where_the_budget_does_not_renew_other_periods_are_an_ordinary_entry(visitor, stranger):
    ledger = new_ledger(visitor, "5")
    imported(invite(ledger, stranger), OTHER, OTHER_PERIODS)
    assert live_entries(ledger) == [",ε spent in other periods,3,1,released", OTHER]
    assert_settled(ledger, OTHER, OTHER_PERIODS)


def test_only_an_owner_sets_what_was_spent_in_other_periods(visitor, stranger):
    ledger = new_ledger(visitor, "5", renews="year")
    page = preview(invite(ledger, stranger), OTHER, OTHER_PERIODS)
    assert "only the owner" in page.text("#other-periods")
    assert page.submit("confirm-import").figures["lifetimeEpsilon"] == "1"
    assert imported(ledger, OTHER, OTHER_PERIODS).figures["lifetimeEpsilon"] == "4"


def test_a_small_sheet_reads_few_entries_of_a_large_ledger(visitor, monkeypatch):
    ledger = new_ledger(visitor, "1e6")
    imported(ledger, *[f"{date(2010, 1, 1) + timedelta(day)},Daily,1,1,released" for day in range(5_000)])
    read, counts = held.read, []

    def counting(rows):
        found = list(read(rows))
        counts.append(len(found))
        return found

    monkeypatch.setattr(held, "read", counting)
    page = preview(ledger, "2026-12-01,Daily,1,1,released", "2026-12-02,Daily,1,1,released")
    assert page.figures["releasedEpsilon"] == "5002"
    assert sum(counts) <= 250


def test_17_000_dates_and_categories_fit_sqlite_as_it_comes(visitor):
    ledger = new_ledger(visitor, "1e6", epsilonSpent="1")
    rows = [f"{date(1970, 1, 1) + timedelta(number)},A{number},1,C{number}" for number in range(17_000)]
    if connection.vendor == "sqlite":
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)
    assert imported(ledger, *rows, head="date,label,epsilon,category").figures["releasedEpsilon"] == "17001"


def test_a_plan_edited_after_the_preview_is_reported_in_words(ledger):
    imported(ledger, OTHER, PLAN)
    page = preview(ledger, OTHER, "2027-02-02,Counts,0.5,1,planned")
    act(ledger, "entries/2/edit/", "edit-entry", note="Agreed with the board")
    assert page.submit("confirm-import").text("#differences tbody") == (
        "Which entries change, and how As in the earlier preview Different: check the rows below"
    )


def test_an_unchanged_sheet_of_last_year_shows_last_years_figures(visitor, clock):
    clock("2025-01-02T09:00Z")
    ledger = new_ledger(visitor, "9", renews="year", yearStartMonth="4")
    rows = (
        "2024-03-01,Earlier,2,1,released",
        "2024-10-05,Other,1,1,released",
        "2025-02-01,Counts,0.5,1,planned",
    )
    imported(ledger, *rows)
    clock("2025-04-02T09:00Z")
    figures = preview(ledger, *rows).figures
    assert (figures["plannedEpsilon"], figures["remainingEpsilon"]) == ("0.5", "7.5")


@pytest.mark.parametrize(
    ("row", "fields"),
    [("2026-11-04,Counts,0.5,1,released", "Date"), ("2026-11-01,Counts,0.4,2,released", "ε, Count")],
)
def test_the_question_about_a_release_names_what_differs_and_offers_keeping_first(ledger, row, fields):
    add_entry(ledger, "0.5", date="2026-11-01")
    page = preview(ledger, row)
    assert f"differs in: {fields}." in page.text("#questions")
    options = page.html.select("#questions input")
    assert [option["value"] for option in options] == ["keep", "update", "add"]
    assert not page.html.select("#questions input[checked]")
