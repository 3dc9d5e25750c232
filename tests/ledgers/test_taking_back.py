"""Taking a mistaken import back, from its line in the history."""

from datetime import date
from fractions import Fraction

import pytest

from calculator.domain.entries import Entry, EntryChanges, State
from calculator.models import Grant, ImportWriter, Ledger, LedgerEntry
from calculator.models.verification import faults_of

from ..steps import act, add_entry, invite, new_ledger, totals, upload

SHEET = """date,label,epsilon,count,state
2025-02-01,Counts,0.1,2,released
2025-06-01,Means,0.3,1,released
2026-05-01,Tables,0.05,4,planned
2026-09-01,Medians,0.15,1,planned
"""


@pytest.fixture(autouse=True)
def january(clock):
    clock("2026-01-15T12:00Z")


@pytest.fixture
def ledger(visitor):
    ledger = new_ledger(visitor, "2")
    upload(ledger, SHEET).submit("confirm-import")
    return ledger


def history(ledger):
    return ledger.visitor.get(ledger.url + "history/")


def offer(ledger):
    return history(ledger).follow("Take this import back")


def take_back(page):
    return page.submit("take-back-import", reason="Wrong file")


def states():
    return dict(LedgerEntry.objects.values_list("number", "state"))


def write_import(**changes):
    ImportWriter(Grant.objects.get()).apply(EntryChanges(**changes), "register.csv")


def test_the_releases_are_voided_and_the_plans_removed_in_one_line(ledger):
    add_entry(ledger, "0.4", label="Typed")
    page = offer(ledger)
    assert page.text("#taken-back") == (
        "Releases to void 2, with a total ε of 0.5 Plans to remove 2, with a total ε of 0.35"
    )
    assert len(page.html.select("#added tbody tr")) == 4

    done = take_back(page)

    assert "2 releases were voided. 2 plans were removed." in done.text("[role=status]")
    assert done.html.select_one("td.what").text.strip() == (
        "Took back the import that began at no. 1, which freed an ε of 0.85. 2 releases were voided. 2 plans were removed. "
        "The file was history.csv. Reason: Wrong file"
    )
    assert "Take this import back" not in done.text(".history")
    assert states() == {1: "voided", 2: "voided", 5: "released"}
    assert LedgerEntry.objects.filter(void_reason="Wrong file", voided_at__isnull=False).count() == 2
    assert totals(ledger) == ("0.4", "0", "1.6")
    assert list(faults_of(Ledger.objects.get())) == []


def test_a_reason_is_needed(ledger):
    assert offer(ledger).submit("take-back-import", reason=" ").errors
    assert totals(ledger) == ("0.5", "0.35", "1.15")


def test_what_was_released_or_voided_since_stays(ledger):
    act(ledger, "entries/1/void/", "void-entry", reason="Earlier")
    act(ledger, "entries/3/release/", "release-entry", count="1")
    act(ledger, "entries/4/release/", "release-entry")
    page = offer(ledger)
    assert "have since been released: 1." in page.text("#left-alone")
    assert "already voided or removed: 1." in page.text("#left-alone")

    take_back(page)

    assert states() == {1: "voided", 2: "voided", 4: "released", 5: "released"}
    assert LedgerEntry.objects.get(number=1).void_reason == "Earlier"
    assert totals(ledger) == ("0.2", "0", "1.8")
    assert list(faults_of(Ledger.objects.get())) == []


def test_a_plan_that_was_released_before_planned_dates_were_kept_stays_too(ledger, clock):
    clock(days=1)
    act(ledger, "entries/4/release/", "release-entry")
    LedgerEntry.objects.update(planned_for=None)
    take_back(offer(ledger))
    assert totals(ledger) == ("0.15", "0", "1.85")


def test_of_an_update_only_what_it_added_goes(visitor):
    ledger = add_entry(new_ledger(visitor), "0.1", state="planned")
    plan = LedgerEntry.objects.get().entry
    release = Entry("Counts", Fraction(1, 10), 1, State.RELEASED)
    write_import(replaced={1: (plan, release)}, added=[Entry("New", Fraction(1, 5), 1, State.RELEASED)])
    take_back(offer(ledger))
    assert states() == {1: "released", 2: "voided"}


def test_it_stands_in_the_history_of_the_periods_of_its_entries(visitor):
    ledger = new_ledger(visitor, renews="month")
    days = [date(2025, month, 10) for month in (3, 4, 5)]
    write_import(added=[Entry("Counts", Fraction(2), 1, State.RELEASED, date=day) for day in days])
    take_back(offer(ledger))

    reports = [visitor.get(ledger.url + "report/", date=f"2025-0{month}-01") for month in range(2, 7)]
    assert ["Took back" in page.text(".history") for page in reports] == [False, True, True, True, False]
    assert not Ledger.objects.get().periods_over()


def test_a_long_list_is_cut_and_all_of_it_is_taken_back(visitor):
    ledger = new_ledger(visitor, "2")
    write_import(added=[Entry("Counts", Fraction(1, 100), 1, State.PLANNED)] * 130)
    page = offer(ledger)
    assert len(page.html.select("#added tbody tr")) == 100
    assert page.text("#unlisted").endswith(": 30.")
    assert "130, with a total ε of 1.3" in page.text("#taken-back")
    take_back(page)
    assert states() == {}


def test_it_cannot_be_taken_back_twice(ledger):
    first, second = offer(ledger), offer(ledger)
    take_back(first)
    assert "Nothing of this import is left" in take_back(second).errors
    assert Ledger.objects.get().history.filter(change="taken_back").count() == 1


@pytest.mark.parametrize("line", [3, 99, 10**30])
def test_no_other_line_can_be_taken_back(ledger, line):
    add_entry(ledger, "0.4")
    page = ledger.visitor.get(f"{ledger.url}history/{line}/take-back/")
    assert "is not an import" in page.text("[role=status]")


def test_only_the_owners_history_page_offers_it(ledger, stranger):
    for page in history(invite(ledger, stranger)), ledger.visitor.get(ledger.url + "report/"):
        assert "Imported" in page.text(".history")
        assert not page.html.select(".history a")
