"""What was typed stays until it is saved."""

import pytest
from playwright.sync_api import expect

from .steps import add_entry, create_ledger, fill_entry, follow, press

RESULT = "/en/?epsilonBudget=5&epsilonSpent=1&epsilonPerRelease=1&plannedReleaseCount=1"


def test_typing_survives_reload_back_and_a_change_of_language_in_every_kind_of_form(page):
    ledger = create_ledger(page, "en", "1")
    add_entry(page, "0.1", "2")
    fields = {
        RESULT: "#save-scenario [name=name]",
        "/en/ledgers/new/": "#id_name",
        "/en/ledgers/add-plan/": "#id_label",
        ledger: "#id_label",
        ledger + "split/": "#id_form-0-label",
        ledger + "budget/": "#id_reason",
        ledger + "entries/1/edit/": "#id_label",
        ledger + "entries/1/release/": "#id_count",
        ledger + "import/": "#id_cells",
    }
    for address, field in fields.items():
        page.goto(address)
        page.fill(field, "Typed")
        page.reload()
        expect(page.locator(field)).to_have_value("Typed")
        follow(page, "Scenarios")
        page.go_back()
        expect(page.locator(field)).to_have_value("Typed")
        follow(page, "日本語")
        expect(page.locator("html")).to_have_attribute("lang", "ja")
        expect(page.locator(field)).to_have_value("Typed")


def test_a_refused_entry_survives_back_and_a_search_and_goes_once_it_is_saved(page):
    create_ledger(page, "en", "1")
    add_entry(page, "0.1")
    page.locator("#add-entry summary").last.click()
    page.fill("#id_note", "In a fold")
    add_entry(page, "5", state="released", label="Too large")
    page.go_back()
    expect(page.locator("#id_label")).to_have_value("Too large")
    expect(page.locator("#add-entry [value=released]")).to_be_checked()
    expect(page.locator("#id_note")).to_be_visible()

    page.get_by_text("Search", exact=False).first.click()
    with page.expect_event("load"):
        page.locator("#search button").click()
    expect(page.locator("#id_note")).to_have_value("In a fold")

    add_entry(page, "0.5", state="released")
    expect(page.locator("#id_label")).to_have_value("")
    page.go_back()
    expect(page.locator("#id_label")).to_have_value("")


def test_back_and_forward_through_a_split_keep_its_rows(page):
    page.goto(create_ledger(page, "en", "1") + "split/")
    press(page, "More rows")
    page.fill("#id_form-7-label", "Eighth")
    press(page, "Show the shares")
    expect(page.locator("#shares")).to_contain_text("Eighth")
    page.go_back()
    page.go_forward()
    expect(page.locator("#id_form-7-label")).to_have_value("Eighth")


def test_a_note_that_was_left_does_not_come_back_for_another_plan(page):
    page.goto(RESULT)
    page.get_by_text("Add a note").click()
    page.fill("#save-scenario [name=note]", "About the first plan")
    follow(page, "Ledgers")
    follow(page, "Calculator")
    expect(page.locator("#save-scenario [name=note]")).to_have_value("")


@pytest.mark.parametrize("typed_at", ["/en/ledgers/new/", RESULT])
def test_nothing_typed_is_left_for_the_next_person(page, typed_at):
    create_ledger(page, "en", "1")
    fill_entry(page, "0.1", label="Confidential")
    page.goto(typed_at)
    page.fill("[name=name]", "Confidential")
    follow(page, "Data")
    page.get_by_text("Sign out all the same").click()
    press(page, "Sign out of this browser")
    expect(page.get_by_role("status")).to_have_text("Signed out.")
    assert "Confidential" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_recovery_key_is_never_kept(page):
    page.goto("/en/data/")
    page.fill("#id_key", "ABCD-EFGH")
    press(page, "Open my saved work")
    expect(page.locator("#error-summary")).to_be_visible()
    assert "ABCD" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_budget_can_go_back_to_a_value_by_way_of_back(page):
    page.goto(create_ledger(page, "en", "10") + "budget/")
    for budget in "8", "10", "8":
        page.fill("#id_epsilonBudget", budget)
        page.fill("#id_reason", "Decided")
        press(page, "Change the budget")
        expect(page.locator("#remainingEpsilon")).to_have_text(budget)
        page.go_back()
