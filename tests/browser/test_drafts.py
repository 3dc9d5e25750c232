"""What was typed stays until it is saved."""

import pytest
from playwright.sync_api import expect

from ..steps import make_recovery_key, save_scenario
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


def create_daily_ledger(page):
    page.goto("/en/ledgers/new/?renews=day&epsilonBudget=1")
    page.fill("#id_name", "Daily")
    press(page, "Create the ledger")
    page.wait_for_selector("#add-entry")
    return page.url


def test_a_refused_entry_follows_to_the_next_period_and_is_stored_there(page):
    page.goto(create_daily_ledger(page) + "?date=2026-01-03")
    add_entry(page, "2", state="released", label="Query")
    follow(page, "Next period")
    expect(page.locator("#id_label")).to_have_value("Query")
    expect(page.locator("#id_date")).to_have_value("2026-01-04")
    page.fill("#id_epsilon", "0.5")
    press(page, "Add the entry")
    expect(page.get_by_role("status")).to_contain_text("This counts against the budget for 4 Jan 2026")


def test_a_draft_stays_with_its_period(page):
    page.goto(create_daily_ledger(page) + "?date=2026-01-03")
    page.fill("#id_label", "For the third")
    follow(page, "Next period")
    expect(page.locator("#new-entry h2")).to_contain_text("4 Jan 2026")
    expect(page.locator("#id_label")).to_have_value("")
    follow(page, "Previous period")
    expect(page.locator("#id_label")).to_have_value("For the third")


def test_a_refused_entry_is_still_there_after_making_room(page):
    create_ledger(page, "en", "1")
    page.locator("#add-entry summary").last.click()
    page.fill("#id_note", "Asked for by the board")
    add_entry(page, "2", label="Large")
    follow(page, "Change the budget")
    page.fill("#id_epsilonBudget", "3")
    page.fill("#id_reason", "Decided")
    press(page, "Change the budget")
    expect(page.locator("#new-entry .draft")).to_be_visible()
    expect(page.locator("#id_note")).to_have_value("Asked for by the board")
    press(page, "Add the entry")
    expect(page.locator("#plannedEpsilon")).to_have_text("2")
    expect(page.locator("#id_label")).to_have_value("")


def test_a_name_follows_its_numbers_and_waits_while_the_display_is_changed(page):
    page.goto(RESULT)
    page.fill("#save-scenario [name=name]", "Spring")
    page.fill("#id_plannedReleaseCount", "3")
    expect(page.locator("#remainingEpsilon")).to_have_text("1")
    follow(page, "Display")
    press(page, "Save")
    expect(page.locator("#save-scenario [name=name]")).to_have_value("Spring")


@pytest.mark.parametrize("reaches_the_server", [False, True])
def test_a_form_whose_answer_never_came_is_there_after_back_and_counts_once(page, reaches_the_server):
    def fail(route):
        if reaches_the_server:
            route.fetch(max_redirects=0)
        route.abort()

    ledger = create_ledger(page, "en", "1")
    fill_entry(page, "0.1", state="released", label="Query")
    cookies = page.context.cookies()
    page.route(ledger, fail, times=1)
    with page.expect_event("load"):
        press(page, "Add the entry")
    page.context.clear_cookies()
    page.context.add_cookies(cookies)
    page.goto(ledger)
    expect(page.locator("#id_label")).to_have_value("Query")
    press(page, "Add the entry")
    expect(page.locator("#id_label")).to_have_value("")
    expect(page.locator("#releasedEpsilon")).to_have_text("0.1")


def test_a_draft_goes_when_it_is_cleared_or_cancelled(page):
    ledger = create_ledger(page, "en", "1")
    page.fill("#id_label", "Unwanted")
    page.goto(ledger + "budget/")
    page.fill("#id_reason", "Unwanted")
    follow(page, "Cancel")
    press(page, "Clear it")
    expect(page.locator("#id_label")).to_have_value("")
    assert "Unwanted" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_deleting_everything_drops_the_drafts_of_a_browser_without_saved_work(page):
    page.goto("/en/ledgers/new/")
    page.fill("#id_name", "Confidential")
    page.goto("/en/data/delete/")
    press(page, "Delete everything")
    expect(page.get_by_role("status")).to_contain_text("settings were deleted")
    page.go_back()
    page.go_back()
    expect(page.locator("#id_name")).to_have_value("")


def test_pasted_cells_go_once_they_are_imported(page):
    ledger = create_ledger(page, "en", "1")
    page.goto(ledger + "import/")
    page.fill("#id_cells", "label,epsilon\nCounts,0.1")
    press(page, "Show the preview")
    page.get_by_role("button", name="Confirm the import").first.click()
    follow(page, "Import a spreadsheet")
    expect(page.locator("#id_cells")).to_have_value("")


def test_without_script_back_and_reload_after_signing_out_do_not_open_the_work(new_profile, server):
    owner, page = server.visitor(), new_profile(java_script_enabled=False)
    save_scenario(owner, "Private")
    key = make_recovery_key(owner)
    create_ledger(page, "en", "1")
    follow(page, "Data")
    page.fill("#id_key", key)
    for button in "Open my saved work", "Leave it aside", "Sign out of this browser":
        with page.expect_event("load"):
            press(page, button)
    for _ in range(3):
        page.go_back()
        page.reload()
        assert key not in page.content()
    page.goto("/en/scenarios/")
    expect(page.locator("main")).not_to_contain_text("Private")


def test_signing_out_takes_the_key_off_another_tab(page):
    page.goto("/en/data/")
    press(page, "Make a recovery key")
    expect(page.locator("#secret")).to_be_visible()
    other_tab = page.context.new_page()
    other_tab.goto("/en/data/")
    press(other_tab, "Sign out of this browser")
    expect(page.locator("h1")).to_have_text("Your data")
