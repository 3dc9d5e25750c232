"""The same sheet, imported again as it changes."""

import random
import sqlite3
from datetime import date, timedelta
from fractions import Fraction
from itertools import product

import pytest
from django.db import connection

from calculator.domain.entries import Entry, State
from calculator.imports.matching import Held, nearest_pairs, pair

from ..examples import CASES
from ..steps import Pipeline, invite, make_token, new_ledger, totals, upload

HEAD = "date,label,epsilon,count,state\n"


@pytest.fixture
def ledger(visitor, clock):
    clock("2027-01-02T09:00Z")
    return new_ledger(visitor, "5")


def preview(ledger, *rows, held="update"):
    form = ledger.visitor.get(ledger.url + "import/")
    return form.submit("import", file=("sheet.csv", (HEAD + "\n".join(rows)).encode()), held=held)


def update(ledger, *rows):
    return preview(ledger, *rows).submit("confirm-import")


def answer(page, **answers):
    form = "confirm-import" if page.html.select("#confirm-import") else "answers"
    return page.submit(
        form, {name.replace("_", "-", 1): value for name, value in answers.items()} | {"from": ""}
    )


def rows_of(ledger):
    entries = Pipeline(ledger.visitor, make_token(ledger)).entries()
    names = "date", "label", "epsilon", "count", "state"
    return sorted(",".join(entry[name] or "" for name in names) for entry in entries)


def test_januarys_workbook_updates_decembers(ledger):
    for month in "december", "january":
        page = upload(ledger, (CASES / f"spreadsheets/office-{month}.xlsx").read_bytes())
        if month == "january":
            assert "What is this sheet?" in page.errors
            page = answer(page, held="update")
        if page.errors:
            page = answer(page, all_balance="leave")
        page.submit("confirm-import")
    assert totals(ledger) == ("3.7", "0.7", "0.6")
    history = ledger.visitor.get(ledger.url + "history/").text()
    assert "Plans released: no. 3, 7. Entries added: 2, with ε = 0.2 in all." in history
    assert not ledger.visitor.get(ledger.url).html.select(".tag.over")


def test_a_sheet_of_more_rows_is_added_even_where_they_match(ledger):
    update(ledger, "2026-12-01,A,0.1,1,released")
    preview(ledger, "2026-12-01,A,0.1,1,released", held="add").submit("confirm-import")
    assert totals(ledger)[0] == "0.2"


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("2026-12-22,gdp  TABLE,0.1,12,released", ["2026-12-22,GDP table,0.1,12,released"]),
        ("2027-06-01,ＧＤＰtable,0.1,3,planned", ["2027-06-01,GDP table,0.1,3,planned"]),
        (
            "2026-12-20,GDP table,0.1,4,released",
            ["2026-12-20,GDP table,0.1,4,released", "2026-12-20,GDP table,0.1,8,planned"],
        ),
        ("2026-12-20,GDP table,0.1,12,voided", []),
    ],
)
def test_a_plan_follows_its_row_without_a_question(ledger, row, expected):
    update(ledger, "2026-12-20,GDP table,0.1,12,planned")
    page = preview(ledger, row)
    assert "No. 1 GDP table · 0.1 × 12 · Planned" in page.text(".matches")
    page.submit("confirm-import")
    assert rows_of(ledger) == expected


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("keep", ["2026-12-01,A,0.1,1,released"]),
        ("update", ["2026-12-01,A,0.1,1,voided", "2026-12-03,A,0.1,1,released"]),
        ("add", ["2026-12-01,A,0.1,1,released", "2026-12-03,A,0.1,1,released"]),
    ],
)
def test_a_release_whose_date_slipped_is_asked_about(ledger, choice, expected):
    update(ledger, "2026-12-01,A,0.1,1,released")
    page = preview(ledger, "2026-12-03,A,0.1,1,released")
    assert "Differs from a release" in page.errors
    answer(page, matches_release_differs=choice).submit("confirm-import")
    assert rows_of(ledger) == expected


def test_a_member_cannot_void_anothers_release_by_way_of_a_sheet(ledger, stranger):
    update(ledger, "2026-12-01,A,0.1,1,released")
    page = preview(invite(ledger, stranger), "2026-12-01,A,0.1,1,voided")
    assert "Differs from a release" in answer(page, match_2="update").errors


def test_a_choice_about_one_row_outlasts_one_about_its_group(ledger):
    update(ledger, "2027-02-01,A,0.1,1,planned", "2027-02-01,B,0.1,1,planned")
    page = answer(preview(ledger, "2027-03-01,A,0.1,1,planned", "2027-03-01,B,0.1,1,planned"), match_2="keep")
    answer(page, matches_plan_changed="update").submit("confirm-import")
    assert rows_of(ledger) == ["2027-02-01,A,0.1,1,planned", "2027-03-01,B,0.1,1,planned"]


def test_next_months_row_is_a_new_release(ledger):
    update(ledger, "2026-11-01,A,0.1,1,released")
    preview(ledger, "2026-12-01,A,0.1,1,released", held="").submit("confirm-import")
    assert totals(ledger)[0] == "0.2"


@pytest.mark.parametrize(("state", "expected"), [("planned", ("0.4", "0.8")), ("released", ("1.2", "0"))])
def test_what_was_released_on_the_page_is_not_counted_again(ledger, state, expected):
    update(ledger, "2026-10-01,A,0.1,12,planned")
    ledger.visitor.get(ledger.url + "entries/1/release/").submit("release-entry", count="4")
    update(ledger, f"2026-10-01,A,0.1,12,{state}")
    assert totals(ledger)[:2] == expected


def test_a_plan_released_on_the_page_is_not_planned_again_unasked(ledger):
    update(ledger, "2026-10-01,A,0.1,1,planned")
    ledger.visitor.get(ledger.url + "entries/1/release/").submit("release-entry")
    assert "Differs from a release" in preview(ledger, "2026-10-01,A,0.1,1,planned").errors


def test_a_row_that_matches_a_voided_entry_has_its_own_question(ledger):
    update(ledger, "2026-12-01,A,0.1,1,released")
    ledger.visitor.get(ledger.url + "entries/1/void/").submit("void-entry", reason="A test")
    page = preview(ledger, "2026-12-01,A,0.1,1,released")
    assert "was voided" in page.errors
    assert (
        answer(page, matches_entry_voided="add").submit("confirm-import").figures["releasedEpsilon"] == "0.1"
    )


def test_entries_that_the_sheet_no_longer_has_stay_unless_the_plans_are_removed(ledger):
    update(
        ledger,
        "2026-12-01,Kept,1,1,released",
        "2026-12-02,Old,1,1,released",
        "2027-03-01,Dropped,1,1,planned",
    )
    page = preview(ledger, "2026-12-01,Kept,1,1,released")
    assert page.text("#missing-entries").startswith("3. Dropped")
    assert page.figures["plannedEpsilon"] == "1"
    answer(page, missing="remove").submit("confirm-import")
    assert totals(ledger) == ("2", "0", "3")


def test_the_overspend_check_judges_the_outcome_and_not_its_steps(ledger):
    update(ledger, "2026-12-01,A,2,1,planned", "2027-03-01,B,3,1,planned")
    page = update(ledger, "2026-12-05,C,3,1,released", "2026-12-01,A,2,1,released", "2027-03-01,B,3,1,voided")
    assert (totals(ledger), page.html.select(".tag.over")) == (("5", "0", "0"), [])


def test_a_release_is_not_flagged_for_the_plans_that_come_with_it(ledger):
    page = preview(ledger, "2027-03-01,Plan,5,1,planned", "2026-12-01,Fits,1,1,released")
    question = page.html.select_one("fieldset[id^=overspend]")["id"]
    page.submit("answers", {question: "accept", "from": ""}).submit("confirm-import")
    assert [entry["overspent"] for entry in Pipeline(ledger.visitor, make_token(ledger)).entries()] == [
        False
    ] * 2


def test_a_preview_does_not_update_an_entry_that_has_changed_since(ledger):
    update(ledger, "2027-02-01,A,0.1,1,planned")
    page = preview(ledger, "2027-03-01,A,0.1,1,planned")
    ledger.visitor.get(ledger.url + "entries/1/edit/").submit("edit-entry", count="2")
    assert "changed after" in page.submit("confirm-import").errors


def test_17_000_dates_and_categories_fit_sqlite_as_it_comes(visitor):
    ledger = new_ledger(visitor, "1e6")
    rows = [f"{date(1970, 1, 1) + timedelta(number)},A,1,C{number}" for number in range(17_000)]
    if connection.vendor == "sqlite":
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)
    page = upload(ledger, "date,label,epsilon,category\n" + "\n".join(rows)).submit("confirm-import")
    assert page.figures["releasedEpsilon"] == "17000"


def next_month(sheet, today, chance):
    """As an office would change it: what is due is published or slips, and plans come, move and go."""
    for row in list(sheet):
        if row["state"] != "planned":
            continue
        luck = chance.random()
        if row["date"] <= today and luck < 0.7:
            row.update(state="released", date=min(row["date"] + timedelta(chance.randrange(4)), today))
        elif luck < 0.3:
            row.update(date=today + timedelta(chance.randrange(1, 90)), count=chance.randint(1, 3))
        elif luck > 0.9:
            sheet.remove(row)
    for _ in range(chance.randint(1, 4)):
        day = today + timedelta(chance.randrange(-10, 60))
        state = "planned" if day > today else "released"
        label, epsilon = chance.choice(["Wages", "Rents"]), chance.choice(["0.1", "0.25"])
        sheet.append(
            {"date": day, "label": label, "epsilon": epsilon, "count": chance.randint(1, 3), "state": state}
        )


@pytest.mark.parametrize("seed", range(6))
def test_month_after_month_the_ledger_equals_the_sheet(visitor, clock, seed):
    chance, today = random.Random(seed), date(2026, 1, 2)
    sheet = [{"date": date(2025, 1, 1), "label": "First", "epsilon": "1", "count": 1, "state": "released"}]
    ledger = new_ledger(visitor, "99")
    for _ in range(6):
        clock(f"{today}T09:00Z")
        next_month(sheet, today, chance)
        chance.shuffle(sheet)
        lines = [",".join(map(str, row.values())) for row in sheet]
        for is_repeat in False, True:
            page = preview(ledger, *lines)
            assert not page.errors
            if page.html.select("#missing"):
                page = answer(page, missing="remove")
            done = page.submit("confirm-import")
            if not is_repeat and rows_of(ledger) != sorted(
                lines
            ):  # The rest of a plan that was released in part.
                answer(preview(ledger, *lines), missing="remove").submit("confirm-import")
            assert rows_of(ledger) == sorted(lines)
            assert ("already equals" in done.text("[role=status]")) == is_repeat
        today += timedelta(30)


def plan_on(day):
    return Entry("A", Fraction(1), 1, State.PLANNED, date=date(2027, 1, 1) + timedelta(day))


@pytest.mark.parametrize("seed", range(20))
def test_the_nearest_two_are_paired_first(seed):
    days = random.Random(seed).sample([2**power for power in range(14)], 9)  # No two gaps are alike.
    left = {str(day): plan_on(day).date for day in days[:5]}
    right = {Held(day, plan_on(day)): plan_on(day).date for day in days[5:]}
    expected = []
    for place, held in sorted(product(left, right), key=lambda two: abs(left[two[0]] - right[two[1]])):
        if all(place != taken and held != other for taken, other in expected):
            expected.append((place, held))
    assert nearest_pairs(left, right, timedelta.max) == expected


def test_20_000_moved_plans_of_one_label_are_all_paired():
    rows = {str(day): plan_on(3 * day + 1) for day in range(20_000)}
    pairs = pair(rows, [Held(day, plan_on(3 * day)) for day in range(20_000)])
    assert all(held.number == int(place) for place, held in pairs.items())
    assert len(pairs) == 20_000
