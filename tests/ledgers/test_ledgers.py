from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from calculator.models import Ledger

from ..examples import MARKUP, cases
from ..steps import add_entry, new_ledger, totals, upload


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor)


def test_an_empty_ledger_shows_its_figures(ledger):
    assert ledger.figures == {
        "status": "within",
        "releasedEpsilon": "0",
        "plannedEpsilon": "0",
        "remainingEpsilon": "1",
        "lifetimeEpsilon": "0",
    }


@pytest.mark.parametrize("case", cases("published-budgets.json"), ids=lambda case: case["id"])
def test_a_published_budget_is_exhausted_exactly(visitor, case):
    page = new_ledger(visitor, case["total"])
    for label, epsilon, count in case["rows"]:
        page = add_entry(page, epsilon, count, label=label)
    assert page.figures["status"] == "exhausted"
    assert Fraction(page.figures["releasedEpsilon"]) == Fraction(case["total"])


def test_a_plan_is_released_in_parts_and_never_counted_twice(ledger):
    form = add_entry(ledger, "0.05", 12, "planned").follow("Release")
    page = form.submit("release-entry", count="1")
    assert "already been sent" in form.submit("release-entry", count="1").text()
    assert totals(ledger) == ("0.05", "0.55", "0.4")
    assert "at most 11" in page.follow("Release").submit("release-entry", count="12").errors
    page.follow("Release").submit("release-entry", count="11")
    assert totals(ledger) == ("0.6", "0", "0.4")


def test_planned_entries_change_and_released_ones_do_not(ledger):
    page = add_entry(ledger, "1/3", state="planned", date="2026-04-01", note="Kept")
    edit, late_edit, remove = page.follow("Edit"), page.follow("Edit"), page.follow("Remove")
    assert "by 0.5" in edit.submit("edit-entry", epsilon="1.5").errors
    page = edit.submit("edit-entry", epsilon="0.5")
    assert "Kept" in page.text(".entries")
    page.follow("Release").submit("release-entry")
    assert "not a planned entry" in late_edit.submit("edit-entry", epsilon="0.1").text()
    assert "not a planned entry" in remove.submit("remove-entry").text()
    add_entry(ledger, "0.2", state="planned").follow("Remove").submit("remove-entry")
    assert totals(ledger) == ("0.5", "0", "0.5")


def test_a_void_needs_a_reason_and_stays_visible(ledger):
    form = add_entry(ledger, "0.4").follow("Void")
    assert "Reason" in form.submit("void-entry").errors
    assert "Entered twice" in form.submit("void-entry", reason="Entered twice").text(".entries")
    assert totals(ledger) == ("0", "0", "1")


def test_an_overspend_is_refused_until_a_release_is_confirmed(ledger):
    planned = add_entry(ledger, "1.25", state="planned", confirmOverspend="on")
    assert "by 0.25" in planned.errors
    assert not planned.html.select("[name=confirmOverspend]")
    refused = add_entry(ledger, "1.25")
    assert "by 0.25" in refused.submit("add-entry").errors
    assert totals(ledger) == ("0", "0", "1")
    assert refused.html.select("[type=checkbox][name=confirmOverspend]")
    page = refused.submit("add-entry", confirmOverspend="on")
    assert (page.figures["status"], page.text(".tag.over")) == ("over", "Overspend")


def test_the_same_form_records_once_and_other_values_are_not_dropped(visitor):
    form = visitor.get("/en/ledgers/new/")
    ledger, again = (form.submit("new-ledger", name="Once", epsilonBudget="1") for _ in range(2))
    assert ledger.url == again.url
    for epsilon in "0.1", "0.1", "0.2":
        answer = ledger.submit("add-entry", label="A", epsilon=epsilon)
    answer.submit("add-entry")
    add_entry(ledger, "0.1", state="planned", label="A")
    assert totals(ledger) == ("0", "0.4", "0.6")


def test_bad_input_keeps_what_was_typed(ledger):
    page = add_entry(ledger, "0.1", date="1/4/2026", note="Long note")
    assert "2026-01-04 / 2026-04-01" in page.errors
    assert page.fields("add-entry")["note"] == "Long note"
    assert page.html.select("details[open] [name=note]")


def test_users_text_stays_text(visitor):
    ledger = new_ledger(visitor, name=MARKUP, period=MARKUP, notes=MARKUP, privacy_unit=MARKUP)
    page = add_entry(ledger, "0.1", label=MARKUP, category=MARKUP, note=MARKUP)
    pages = [
        page,
        page.follow("Void"),
        page.follow("Details").follow("Edit the details"),
        page.follow("Ledgers"),
    ]
    pages.append(pages[1].submit("void-entry", reason=MARKUP).follow("Report"))
    for page in pages:
        assert MARKUP in page.text()
        assert not page.html.select("body script, [onload]")


def test_deleting_asks_first(ledger):
    question = add_entry(ledger, "0.1").follow("Details").follow("Delete this ledger")
    assert Ledger.objects.exists()
    question.submit("delete-ledger")
    assert not Ledger.objects.exists()


def test_the_number_of_ledgers_is_limited(ledger, monkeypatch):
    monkeypatch.setattr("calculator.domain.limits.LEDGERS", 1)
    assert "can keep 1 ledgers" in new_ledger(ledger.visitor).errors


def test_entries_stand_by_date_with_subtotals_and_a_history_of_what_was_left(ledger):
    add_entry(ledger, "0.1", 2, category="People", date="令和8年4月1日")
    add_entry(ledger, "1/3", state="planned", category="Homes", date="")
    page = add_entry(ledger, "0.05", state="planned", category="People", date="2026-03-01")
    assert [row["id"] for row in page.html.select(".entries tbody tr")] == ["entry-3", "entry-2", "entry-1"]
    assert page.text(".entries .cost data") == "0.05 ≈ 0.333334 0.2"
    assert page.follow("History").text(".history data") == "≈ 0.416666 ≈ 0.466666 0.8 1"
    assert page.text("#subtotals tbody") == "Homes 0 ≈ 0.333334 ≈ 0.333334 People 0.2 0.05 0.25"
    assert "2026年4月1日" in page.follow("日本語").text(".entries")


def test_an_edit_opened_before_a_release_does_not_plan_that_part_again(ledger):
    page = add_entry(ledger, "0.05", 12, "planned")
    edit, release = page.follow("Edit"), page.follow("Release")
    page.follow("Release").submit("release-entry", count="4")
    assert "changed after" in release.submit("release-entry", count="2").errors
    mistyped = edit.submit("edit-entry", note="Kept", date="soon")
    refused = mistyped.submit("edit-entry", date=edit.fields("edit-entry")["date"])
    assert refused.text("#differences tbody") == "Count 12 8 —"
    assert "Kept" in refused.submit("edit-entry").text(".entries")
    assert totals(ledger) == ("0.2", "0.4", "0.4")


def test_a_shortfall_rounds_up_and_what_is_left_down(ledger):
    add_entry(ledger, "1/3", state="planned")
    assert (
        "by ≈ 0.333334: it needs 1, and ≈ 0.666666 is left. Planned entries hold ≈ 0.333334"
        in add_entry(ledger, "1").errors
    )


def test_a_tick_does_not_outlive_the_amount_it_was_for(ledger):
    refused = add_entry(ledger, "1.1")
    assert "by 10" in refused.submit("add-entry", confirmOverspend="on", epsilon="11").errors
    mistyped = refused.submit("add-entry", confirmOverspend="on", date="soon")
    assert "by 10" in mistyped.submit("add-entry", date="", epsilon="11").errors
    add_entry(ledger, "0.5")
    assert "by 0.6" in refused.submit("add-entry", confirmOverspend="on").errors
    assert totals(ledger) == ("0.5", "0", "0.5")


def test_details_are_saved_and_two_tabs_erase_nothing(ledger):
    first, second = (
        ledger.follow("Details").follow("Edit the details"),
        ledger.follow("Details").follow("Edit the details"),
    )
    details = {"name": "Survey", "privacy_unit": "Household", "period": "2026", "timeZone": "asia/tokyo"}
    page = first.submit("edit-ledger", details)
    assert "Name: Survey" in page.follow("History").text(".history")
    refused = second.submit("edit-ledger", notes="Reviewed")
    assert "changed after" in refused.errors
    fields = refused.submit("edit-ledger").follow("Details").follow("Edit the details").fields("edit-ledger")
    assert (details | {"notes": "Reviewed", "timeZone": "Asia/Tokyo"}).items() <= fields.items()


def test_a_budget_change_is_recorded_and_a_rise_needs_a_reason(ledger):
    add_entry(ledger, "0.8")
    form = ledger.follow("Change the budget")
    assert "Reason: Give a reason" in form.submit("change-budget", epsilonBudget="2").errors
    assert "already has this value" in form.submit("change-budget").errors
    page = form.submit("change-budget", epsilonBudget="0.5")
    assert page.figures["remainingEpsilon"] == "-0.3"
    assert "Owner Changed the budget: 1 → 0.5. -0.3" in page.follow("History").text(".history")


def test_what_was_spent_before_becomes_an_opening_entry(visitor):
    assert totals(new_ledger(visitor, "5", epsilonSpent="2.4")) == ("2.4", "0", "2.6")
    assert not new_ledger(visitor, "5", epsilonSpent="0").html.select(".entries")


def test_an_opening_entry_over_the_budget_is_asked_about(visitor):
    asked = new_ledger(visitor, "1", epsilonSpent="10")
    assert "exceed the budget by 9" in asked.errors
    assert "Census" not in visitor.get("/en/ledgers/").text()

    assert asked.submit("new-ledger", confirmOverspend="on").text(".entries .tag.over") == "Overspend"


def test_search_by_label_state_and_date_and_return_to_the_same_place(ledger):
    for label, state, day in (
        ("Wages", "released", 1),
        ("Wages", "planned", 2),
        ("Ages", "planned", 3),
        ("Rent", "planned", 4),
    ):
        page = add_entry(ledger, "0.1", state=state, label=label, date=f"2026-04-0{day}")
    found = page.submit("search", q="AGES", state="planned", since="2026/4/2", until="2026-04-04")
    assert found.text(".entries th > b:first-child") == "2. Wages 3. Ages"
    form = found.follow("Remove")
    assert form.text(".notice") == "No. 2 Wages 0.1 × 1 · 2 Apr 2026"
    assert form.submit("remove-entry").text(".entries th > b:first-child") == "3. Ages"
    assert "before the first date" in page.submit("search", since="2026-05-01", until="2026-04-01").errors


def test_entries_and_history_come_in_pages_and_query_counts_are_constant(ledger):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            add_entry(ledger, "1e-4").follow("Report").follow("Ledgers")
        return len(captured)

    add_entry(ledger, "1e-4", state="planned", date="2999-01-01")
    few = queries()
    add_entry(ledger, "1e-4", state="planned", repeats="day", times=117)
    assert queries() <= few
    upload(ledger, "label,epsilon,state\n" + "Old,0.0001,released\n" * 68).submit("confirm-import")
    oldest = ledger.visitor.get(ledger.url).follow("Last page")
    assert len(oldest.html.select("#releases tbody tr")) == 20
    assert ledger.visitor.get(ledger.url).follow("History").text(".history tbody").endswith("Budget: 1. 1")
