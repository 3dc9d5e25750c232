"""Save and Update, beside a result."""

import pytest
from playwright.sync_api import expect

from .steps import follow, press

PHONE = {"width": 320, "height": 640}


def save_the_example(page, note=""):
    page.goto("/en/")
    page.get_by_label("Name").fill("Spring")
    page.get_by_text("Add a note").click()
    page.fill("#id_note", note)
    press(page, "Save as a scenario")
    expect(page.locator(".scenarios")).to_contain_text("Spring")


def test_update_after_another_tabs_shows_both_versions(page):
    save_the_example(page)
    follow(page, "Spring")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    other_tab.fill("#id_epsilonSpent", "4")
    press(other_tab, "Update it")
    expect(other_tab.locator(".scenarios")).to_contain_text("spent 4")

    page.fill("#id_plannedReleaseCount", "9")
    follow(page, "Lower the number of releases to 7")
    expect(page.locator("#id_plannedReleaseCount")).to_have_value("7")
    page.reload()
    follow(page, "日本語")
    page.locator("#update-scenario button").click()
    expect(page.locator("#differences tbody td")).to_have_text(["2.4", "4", "—"])


def test_without_script_changed_numbers_are_calculated_before_they_are_saved(new_profile):
    page = new_profile(java_script_enabled=False)
    save_the_example(page)
    follow(page, "Spring")
    page.fill("#id_epsilonPerRelease", "１/3")
    expect(page.get_by_text("Press Calculate before")).to_be_visible()
    expect(page.locator("#update-scenario")).to_be_hidden()
    expect(page.locator("#save-scenario")).to_be_hidden()
    press(page, "Calculate")
    press(page, "Update it")
    expect(page.locator(".scenarios")).to_contain_text("1/3 × 4")


def test_update_with_an_emptied_field_is_refused(page):
    save_the_example(page)
    follow(page, "Spring")
    page.fill("#id_epsilonSpent", "")
    press(page, "Update it")
    expect(page.locator("#error-summary")).to_contain_text("ε already spent")


def test_a_name_can_be_typed_while_a_slow_answer_is_awaited(page):
    held = []
    page.goto("/en/")
    page.route("**/answer/*", lambda route: held.append(route))
    page.fill("#id_plannedReleaseCount", "2")
    page.get_by_label("Name").press_sequentially("Spr")
    expect(page.locator("#answer")).to_have_text("Calculating…")
    page.keyboard.type("in")
    held[-1].continue_()
    expect(page.locator("#remainingEpsilon")).to_have_text("1.9")
    page.keyboard.type("g")
    expect(page.get_by_label("Name")).to_have_value("Spring")


@pytest.mark.parametrize("note", ["For the board", "For the board. " * 100], ids=["short", "long"])
def test_a_phone_opens_a_scenario_on_its_name_note_and_update(new_profile, access_faults, note):
    page = new_profile(viewport=PHONE)
    save_the_example(page, note)
    follow(page, "Spring")
    for selector in "#scenario-name", "#update-scenario", "#status":
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("For the board").last).to_be_in_viewport()
    assert not access_faults(page)
