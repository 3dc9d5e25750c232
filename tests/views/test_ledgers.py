from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from calculator.domain.ledger import Entry, State
from calculator.models import Ledger
from epsbudget.urls import ledger_pages

from ..examples import MARKUP, cases
from ..steps import add_entry, make_recovery_key, new_ledger, recover, totals


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor)


def test_an_empty_ledger_shows_its_figures(ledger):
    assert ledger.figures == {
        "status": "within",
        "releasedEpsilon": "0",
        "plannedEpsilon": "0",
        "remainingEpsilon": "1",
    }


@pytest.mark.parametrize("case", cases("published-budgets.json"), ids=lambda case: case["id"])
def test_a_published_budget_is_exhausted_exactly(visitor, case):
    page = new_ledger(visitor, case["total"])
    for label, epsilon, count in case["rows"]:
        page = add_entry(page, epsilon, count, label=label)
    assert page.figures["status"] == "exhausted"
    assert Fraction(page.figures["releasedEpsilon"]) == Fraction(case["total"])


def test_running_balance_and_subtotals(ledger):
    add_entry(ledger, "0.1", 2, category="People", date="令和8年4月1日")
    add_entry(ledger, "1/3", state="planned", category="Homes")
    page = add_entry(ledger, "0.05", state="planned", category="People")
    assert [data["value"] for data in page.html.select(".entries td:last-child data")] == [
        "5/12",
        "7/15",
        "0.8",
    ]
    assert [data["value"] for data in page.html.select("#subtotals data")] == [
        "0",
        "1/3",
        "1/3",
        "0.2",
        "0.05",
        "0.25",
    ]
    assert "2026年4月1日" in page.follow("日本語").text(".entries")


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
    edit, remove = page.follow("Edit"), page.follow("Remove")
    assert "by 0.5" in edit.submit("edit-entry", epsilon="1.5").errors
    page = edit.submit("edit-entry", epsilon="0.5")
    assert "Kept" in page.text(".entries")
    page.follow("Release").submit("release-entry")
    assert "not a planned entry" in edit.submit("edit-entry", epsilon="0.1").errors
    assert "not a planned entry" in remove.submit("remove-entry").errors
    add_entry(ledger, "0.2", state="planned").follow("Remove").submit("remove-entry")
    assert totals(ledger) == ("0.5", "0", "0.5")


def test_a_form_opened_before_its_entry_changed_is_refused(ledger):
    page = add_entry(ledger, "0.05", 12, "planned")
    edit, release = page.follow("Edit"), page.follow("Release")
    page.follow("Release").submit("release-entry", count="1")
    assert "changed after" in release.submit("release-entry", count="2").errors
    refused = edit.submit("edit-entry", note="Kept")
    assert "0.05 × 11" in refused.text(".notice")
    assert totals(ledger) == ("0.05", "0.55", "0.4")
    assert "Kept" in refused.submit("edit-entry", count="11").text(".entries")


def test_a_void_needs_a_reason_and_stays_visible(ledger):
    form = add_entry(ledger, "0.4").follow("Void")
    assert "Reason" in form.submit("void-entry").errors
    assert "Entered twice" in form.submit("void-entry", reason="Entered twice").text(".entries")
    assert totals(ledger) == ("0", "0", "1")


def test_an_overspend_is_refused_until_a_release_is_confirmed(ledger):
    planned = add_entry(ledger, "1.25", state="planned", confirmOverspend="on")
    assert "by 0.25" in planned.errors
    assert not planned.html.select("[type=checkbox]")
    refused = add_entry(ledger, "1.25")
    assert "by 0.25" in refused.submit("add-entry").errors
    assert totals(ledger) == ("0", "0", "1")
    assert refused.html.select("[type=checkbox][name=confirmOverspend]")
    page = refused.submit("add-entry", confirmOverspend="on")
    assert (page.figures["status"], page.text(".tag.over")) == ("over", "Overspend")


def test_a_budget_change_is_recorded(ledger):
    add_entry(ledger, "0.8")
    page = ledger.follow("Change the budget").submit(
        "change-budget", epsilonBudget="0.5", reason="New policy"
    )
    assert page.figures["remainingEpsilon"] == "-0.3"
    assert "1 → 0.5" in page.text("#budget-changes")


def test_the_same_form_records_once_and_other_values_are_not_dropped(visitor):
    form = visitor.get("/en/ledgers/new/")
    ledger, again = (form.submit("new-ledger", name="Once", epsilonBudget="1") for _ in range(2))
    assert ledger.url == again.url
    for epsilon in "0.1", "0.1", "0.2":
        ledger.submit("add-entry", label="A", epsilon=epsilon)
    add_entry(ledger, "0.1", state="planned", label="A")
    assert totals(ledger) == ("0", "0.4", "0.6")


def test_bad_input_keeps_what_was_typed(ledger):
    page = add_entry(ledger, "0.1", date="1/4/2026", note="Long note")
    assert "2026-01-04 / 2026-04-01" in page.errors
    assert page.fields("add-entry")["note"] == "Long note"
    assert page.html.select("details[open]")


def test_users_text_stays_text(visitor):
    ledger = new_ledger(visitor, name=MARKUP, period=MARKUP, notes=MARKUP, privacy_unit=MARKUP)
    page = add_entry(ledger, "0.1", label=MARKUP, category=MARKUP, note=MARKUP)
    pages = [page, page.follow("Void"), page.follow("Edit the details"), page.follow("Ledgers")]
    pages.append(pages[1].submit("void-entry", reason=MARKUP).follow("Report"))
    for page in pages:
        assert MARKUP in page.text()
        assert not page.html.select("body script, [onload]")


def test_deleting_asks_first(ledger):
    question = add_entry(ledger, "0.1").follow("Delete this ledger")
    assert Ledger.objects.exists()
    question.submit("delete-ledger")
    assert not Ledger.objects.exists()


def test_a_stranger_gets_404_everywhere_and_the_wrong_method_is_refused(ledger, stranger):
    add_entry(ledger, "0.1", state="planned")
    token = new_ledger(stranger).fields("add-entry")
    for route in ledger_pages:
        url = ledger.url + str(route.pattern).replace("<int:number>", "1").replace(
            "<uuid:upload>", ledger.url[-37:-1]
        )
        statuses = {stranger.get(url).status, stranger.post(url, token).status}
        assert 404 in statuses
        assert statuses <= {404, 405}
        assert (
            ledger.visitor.request(
                "DELETE", url, headers={"X-CSRFToken": ledger.fields("add-entry")["csrfmiddlewaretoken"]}
            ).status
            == 405
        )


def test_a_recovery_keeps_both_sides_ledgers(ledger, stranger):
    own = new_ledger(stranger)
    recover(stranger, make_recovery_key(ledger.visitor))
    assert stranger.get(ledger.url).status == ledger.visitor.get(own.url).status == 200


def test_the_number_of_ledgers_is_limited(ledger, monkeypatch):
    monkeypatch.setattr("calculator.domain.limits.LEDGERS", 1)
    assert "can keep 1 ledgers" in new_ledger(ledger.visitor).errors


def test_entries_come_in_pages_and_query_counts_are_constant(ledger):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            add_entry(ledger, "1e-4").follow("Report").follow("Ledgers")
        return len(captured)

    add_entry(ledger, "1e-4")
    few = queries()
    Ledger.objects.get().record(
        [Entry("Bulk", Fraction(1, 10**4), 1, State.RELEASED, category=str(n)) for n in range(117)]
    )
    assert queries() == few
    oldest = ledger.visitor.get(ledger.url).follow("Last page")
    assert [data["value"] for data in oldest.html.select(".entries td:last-child data")][::19] == [
        "0.998",
        "0.9999",
    ]
