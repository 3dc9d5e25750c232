from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from ..examples import WORKED

PHONE = {"width": 320, "height": 640}


@pytest.mark.parametrize("script", [True, False])
def test_fill_the_form_switch_language_and_open_the_link_elsewhere(new_profile, script):
    page = new_profile(java_script_enabled=script, viewport=PHONE)
    page.goto("/en/")
    page.get_by_label("ε per release", exact=True).fill("０．５")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#remainingEpsilon")).to_have_text("0.6")
    expect(page.locator("#status")).to_be_in_viewport()
    page.get_by_role("link", name="日本語").click()
    expect(page.get_by_label("公開1回あたりのε", exact=True)).to_have_value("０．５")
    elsewhere = new_profile(java_script_enabled=script)
    elsewhere.goto(page.url)
    expect(elsewhere.locator("#remainingEpsilon")).to_have_text("0.6")


@pytest.mark.parametrize("script", [True, False])
def test_an_error_takes_the_focus(new_profile, script):
    page = new_profile(java_script_enabled=script)
    page.goto("/en/")
    page.fill("#id_epsilonSpent", "")
    page.keyboard.press("Enter")
    expect(page.locator("#error-summary")).to_be_focused()


def test_typing_updates_result_address_and_links_but_not_the_recent_list(page):
    page.goto("/en/")
    page.fill("#id_plannedReleaseCount", "8")
    expect(page.locator("#status")).to_have_text("Over budget")
    assert page.url.endswith("plannedReleaseCount=8")
    assert page.get_by_role("link", name="日本語").get_attribute("href").endswith("plannedReleaseCount=8")
    page.fill("#id_plannedReleaseCount", "8x")
    expect(page.locator("#id_plannedReleaseCount")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#status")).to_have_count(0)
    page.goto("/en/")
    expect(page.locator(".recent")).to_have_count(0)


def test_calculate_opens_a_result_that_a_live_update_already_shows(page):
    page.goto("/en/#result")
    page.fill("#id_plannedReleaseCount", "8")
    expect(page.locator("#status")).to_have_text("Over budget")
    with page.expect_event("load"):
        page.keyboard.press("Enter")
    page.goto("/en/")
    expect(page.locator(".recent li")).to_have_text("Budget 5, spent 2.4, 0.35 × 8")


def test_a_late_answer_is_ignored_and_no_old_result_stays(page):
    held = []
    page.goto("/en/")
    page.route("**/*Count=5", lambda route: held.append(route))
    with page.expect_request("**/*Count=5"):
        page.fill("#id_plannedReleaseCount", "5")
    expect(page.locator("#answer")).to_have_css("opacity", "0")
    page.fill("#id_plannedReleaseCount", "6")
    expect(page.locator("#remainingEpsilon")).to_have_text("0.5")
    held[0].continue_()
    page.wait_for_timeout(300)
    expect(page.locator("#remainingEpsilon")).to_have_text("0.5")
    page.context.set_offline(True)
    page.fill("#id_plannedReleaseCount", "7")
    expect(page.locator("#answer")).to_contain_text("could not be updated")


def test_an_unfinished_composition_is_left_alone(page):
    page.goto("/ja/")
    page.locator("#id_plannedReleaseCount").select_text()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "７", "selectionStart": 1, "selectionEnd": 1})
    page.wait_for_timeout(400)
    assert page.url.endswith("/ja/")
    keyboard.send("Input.insertText", {"text": "７"})
    expect(page.locator("#remainingEpsilon")).to_have_text("0.15")


def test_copy_link(new_profile, server):
    page = new_profile(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/en/")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == f"{server.url}/en/?{urlencode(WORKED)}"


@pytest.mark.parametrize("language", ["en", "ja"])
def test_form_and_result_share_a_laptops_first_screen(new_profile, language):
    page = new_profile(viewport={"width": 1280, "height": 650})
    page.goto(f"/{language}/")
    for selector in "#plan", ".figures", ".chart":
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("language", "theme"), [("en", "light"), ("ja", "dark")])
def test_access(new_profile, access_faults, language, theme):
    page = new_profile(color_scheme=theme, viewport=PHONE)
    long = dict.fromkeys(list(WORKED)[:3], "0." + "7" * 62)
    for inputs in {}, WORKED | long, WORKED | {"epsilonBudget": "3.8"}, {"epsilonSpent": "x"}:
        page.goto(f"/{language}/?{urlencode(inputs)}")
        assert not access_faults(page)
