from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from ..examples import WORKED

PHONE = {"width": 320, "height": 640}
LARGER_PHONE = {"width": 390, "height": 664}
LAPTOP = {"width": 1280, "height": 650}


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


def shows(page, count, remaining):
    """Address, fields, result and title all describe one plan."""
    expect(page.locator("#remainingEpsilon")).to_have_text(remaining)
    expect(page.locator("#remainingEpsilon")).to_be_visible()
    expect(page.locator("#id_plannedReleaseCount")).to_have_value(count)
    assert parse_qs(urlsplit(page.url).query)["plannedReleaseCount"] == [count]
    assert f" {remaining} / 10" in page.title()


def calculate(page, **texts):
    for name, text in texts.items():
        page.fill(f"#id_{name}", text)
    page.locator("#calculate").click()


@pytest.mark.parametrize(("script", "latency"), [(True, 0), (True, 400), (False, 0)])
def test_back_forward_reload_and_language_always_show_one_plan(new_profile, script, latency):
    page = new_profile(java_script_enabled=script)
    page.goto("/en/")
    conditions = {"offline": False, "latency": latency, "downloadThroughput": -1, "uploadThroughput": -1}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", conditions)
    calculate(page, epsilonBudget="10", epsilonSpent="1", epsilonPerRelease="0.5", plannedReleaseCount="4")
    shows(page, "4", "7")
    page.locator("#id_plannedReleaseCount").select_text()
    page.keyboard.type("40")  # On the way it is 4 again.
    if not script:
        page.keyboard.press("Enter")
    shows(page, "40", "-11")
    page.go_back()
    shows(page, "4", "7")
    page.go_forward()
    shows(page, "40", "-11")
    page.get_by_role("link", name="Lower the number").click()
    shows(page, "18", "0")
    page.go_back()
    page.reload()
    shows(page, "40", "-11")

    page.fill("#id_plannedReleaseCount", "6")  # And no waiting for its result.
    page.get_by_role("link" if script else "button", name="日本語").click()
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    shows(page, "6", "6")
    page.fill("#id_plannedReleaseCount", "8")
    page.get_by_role("link" if script else "button", name="表示").click()
    page.get_by_role("button", name="保存する").click()
    shows(page, "8", "5")


def test_back_to_the_example_restores_its_fields(page):
    page.goto("/en/")
    page.fill("#id_plannedReleaseCount", "8")
    expect(page.locator("#status")).to_have_text("Over budget")
    page.go_back()
    expect(page.locator("#id_plannedReleaseCount")).to_have_value("4")
    expect(page.locator("#remainingEpsilon")).to_have_text("1.2")


def test_a_live_result_is_in_recent_and_a_name_outlives_calculating_and_clearing(page):
    page.goto("/en/")
    page.get_by_label("Name").fill("Spring")
    for count, remaining in ("1", "2.25"), ("10", "-0.9"):
        page.fill("#id_plannedReleaseCount", count)
        expect(page.locator("#remainingEpsilon")).to_have_text(remaining)
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_be_focused()
    page.reload()
    expect(page.locator(".recent li").first).to_have_text("Budget 5, spent 2.4, 0.35 × 10")
    page.fill("#id_plannedReleaseCount", "2")
    page.get_by_role("button", name="Clear this list").click()
    expect(page.locator(".recent")).to_be_hidden()
    expect(page.locator("#remainingEpsilon")).to_have_text("1.9")
    expect(page.get_by_label("Name")).to_have_value("Spring")


def test_an_unfinished_number_gets_no_complaint_until_it_is_left(page):
    page.goto("/en/")
    for text in "0", "0.0":
        page.fill("#id_epsilonPerRelease", text)
        expect(page.locator("#answer")).to_contain_text("appears here")
        expect(page.locator(".error")).to_have_count(0)
    page.keyboard.press("Tab")
    expect(page.locator(".error")).to_contain_text("above 0")
    expect(page.locator("#id_epsilonPerRelease")).to_have_attribute("aria-invalid", "true")


def test_a_field_reached_from_the_summary_stays_in_view_as_it_is_fixed(new_profile):
    page = new_profile(viewport=PHONE)
    page.goto(f"/en/?{urlencode(WORKED | {'epsilonPerRelease': 'x'})}")
    page.locator("#error-summary a").click()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type("1")
    expect(page.locator("#error-summary")).to_have_count(0)
    expect(page.locator("#id_epsilonPerRelease")).to_be_in_viewport(ratio=1)


def test_a_hanging_update_says_so_and_leaves_nothing_stale(page):
    page.clock.install()
    page.goto(f"/en/?{urlencode(WORKED | {'epsilonSpent': 'x'})}")
    held = []
    page.route("**/answer/*", lambda route: held.append(route))
    with page.expect_request("**/answer/*"):
        page.fill("#id_epsilonSpent", "1")
    expect(page.locator("#answer")).to_have_text("Calculating…")
    page.clock.fast_forward(6000)
    expect(page.locator("#answer")).to_contain_text("could not be updated", timeout=8000)
    expect(page.locator(".error, #error-summary")).to_have_count(0)
    assert page.title() == "Differential privacy budget calculator – epsbudget"


def test_a_late_answer_is_ignored_and_no_old_result_stays(page):
    held = []
    page.goto("/en/")
    page.route("**/*Count=5", lambda route: held.append(route))
    with page.expect_request("**/*Count=5"):
        page.fill("#id_plannedReleaseCount", "5")
    expect(page.locator("#answer:not([inert]) #result")).to_have_count(0)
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
    assert page.get_by_role("link", name="English").get_attribute("href").endswith("Count=%EF%BC%97")
    keyboard.send("Input.insertText", {"text": "７"})
    expect(page.locator("#remainingEpsilon")).to_have_text("0.15")


@pytest.mark.parametrize("is_offline", [False, True])
def test_back_from_the_guide_with_the_cursor_in_a_field(page, is_offline):
    page.goto("/en/")
    page.get_by_role("link", name="What is ε?").first.click()
    page.locator("#id_plannedReleaseCount").select_text()
    page.keyboard.type("8")
    expect(page.locator("#status")).to_have_text("Over budget")
    page.context.set_offline(is_offline)
    page.go_back()
    expect(page.locator("#remainingEpsilon")).to_have_text("1.2")
    for name, text in WORKED.items():
        expect(page.locator(f"#id_{name}")).to_have_value(text)


def test_three_plans_typed_with_pauses_are_in_recent_at_once(page):
    page.goto("/en/")
    for digit in "123":
        for name, text in zip(WORKED, [f"{digit}0", digit, f"0.{digit}", digit], strict=True):
            page.fill(f"#id_{name}", text)
            expect(page.locator("#answer:not([inert]) #result")).to_be_visible()
        page.keyboard.press("Enter")
        expect(page.locator("#result")).to_be_focused()
    expect(page.locator(".recent li")).to_have_text(
        ["Budget 30, spent 3, 0.3 × 3", "Budget 20, spent 2, 0.2 × 2", "Budget 10, spent 1, 0.1 × 1"]
    )


def test_it_needs_nothing_that_older_browsers_lack(page):
    page.add_init_script(
        "delete AbortSignal.any; delete AbortSignal.timeout; delete Element.prototype.ariaInvalid"
    )
    page.goto("/en/")
    page.fill("#id_plannedReleaseCount", "x")
    expect(page.locator("#id_plannedReleaseCount")).to_have_attribute("aria-invalid", "true")
    page.fill("#id_plannedReleaseCount", "2")
    expect(page.locator("#remainingEpsilon")).to_have_text("1.9")


def test_a_key_held_down_stays_within_safaris_limit_on_history_calls(page):
    page.add_init_script("""
        let calls = 0;
        for (const name of ["pushState", "replaceState"]) {
          const original = history[name].bind(history);
          history[name] = (...values) => {
            if (++calls > 100) throw new DOMException("Too many calls", "SecurityError");
            original(...values);
          };
        }
    """)
    page.goto("/en/")
    page.locator("#id_plannedReleaseCount").select_text()
    page.keyboard.type("1" * 120)
    page.fill("#id_plannedReleaseCount", "2")
    expect(page.locator("#remainingEpsilon")).to_have_text("1.9")
    page.wait_for_url("**/*Count=2#result")


def test_clicking_into_a_wrong_field_keeps_its_message(page):
    page.goto(f"/en/?{urlencode(WORKED | {'epsilonBudget': 'x', 'epsilonPerRelease': '0'})}")
    page.fill("#id_epsilonBudget", "5")
    with page.expect_response("**/answer/*"):
        page.click("#id_epsilonPerRelease")
    page.wait_for_timeout(500)
    expect(page.locator(".error")).to_contain_text(["above 0"])


def test_a_live_result_bookmarked_after_the_guide_opens_on_the_result(new_profile):
    page, later = new_profile(), new_profile(viewport=PHONE)
    page.goto("/en/")
    page.get_by_role("link", name="What is ε?").first.click()
    page.fill("#id_plannedReleaseCount", "2")
    expect(page.locator("#remainingEpsilon")).to_have_text("1.9")
    later.goto(page.url)
    expect(later.locator("#status")).to_be_in_viewport()


def test_a_spent_budget_says_that_nothing_more_fits(page):
    page.goto("/en/")
    page.fill("#id_epsilonSpent", "5")
    expect(page.locator("#summary")).to_contain_text("nothing more fits")


def test_what_was_typed_before_the_script_came_is_calculated(page):
    held = []
    page.route("**/calculator*.js", lambda route: held.append(route))
    page.goto("/en/", wait_until="commit")
    page.fill("#id_plannedReleaseCount", "2")
    held[0].continue_()
    expect(page.locator("#remainingEpsilon")).to_have_text("1.9")


def test_copy_link(new_profile, server):
    page = new_profile(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/en/")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == f"{server.url}/en/?{urlencode(WORKED)}#result"


@pytest.mark.parametrize("language", ["en", "ja"])
def test_form_and_result_share_a_laptops_first_screen(new_profile, language):
    page = new_profile(viewport=LAPTOP)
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


def test_a_scenario_is_marked_as_changed_from_the_first_key_until_its_numbers_are_back(page):
    page.goto("/en/")
    page.get_by_label("Name").fill("Spring")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Spring", exact=True).click()
    mark = page.locator("#scenario-changed")
    expect(page.locator("#scenario-name")).to_be_visible()
    expect(mark).to_be_hidden()
    page.fill("#id_plannedReleaseCount", "2")
    assert mark.is_visible()
    expect(page.locator("#remainingEpsilon")).to_have_text("1.9")
    expect(mark).to_be_visible()
    page.go_back()
    expect(mark).to_be_hidden()
    page.context.set_offline(True)
    page.fill("#id_plannedReleaseCount", "3")
    expect(page.locator("#answer")).to_contain_text("could not be updated")
    expect(mark).to_be_visible()


@pytest.mark.parametrize(
    ("viewport", "mark"), [(LARGER_PHONE, ".by-fields .once-edited"), (LAPTOP, "#out-of-date")]
)
def test_without_script_an_edit_marks_the_result_as_out_of_date(new_profile, viewport, mark):
    page = new_profile(java_script_enabled=False, viewport=viewport)
    page.goto("/en/")
    for text in "40", "":
        page.fill("#id_plannedReleaseCount", text)
        expect(page.locator(mark)).to_be_in_viewport(ratio=1)
        expect(page.locator("#brief-answer")).to_be_hidden()
    calculate(page, plannedReleaseCount="40")
    expect(page.locator("#status")).to_have_text("Over budget")
    expect(page.locator(mark)).to_be_hidden()


@pytest.mark.parametrize(
    ("language", "line"), [("en", "Over budget · Remaining ε -11.4"), ("ja", "予算超過 · ε残量 -11.4")]
)
def test_a_phone_shows_a_brief_answer_while_the_last_field_is_typed(new_profile, language, line):
    page = new_profile(viewport=LARGER_PHONE)
    page.goto(f"/{language}/")
    page.locator("#id_epsilonPerRelease").evaluate("field => field.scrollIntoView()")
    page.fill("#id_plannedReleaseCount", "40")
    brief = page.locator("#brief-answer")
    expect(brief).to_have_text(line)
    expect(brief).to_be_in_viewport(ratio=1)
    page.fill("#id_plannedReleaseCount", "x")
    expect(brief).not_to_contain_text("11.4")


@pytest.mark.parametrize("width", [320, 500, 900, 1100, 1280])
def test_twelve_places_crush_no_tile(new_profile, width):
    page = new_profile(viewport={"width": width, "height": 700})
    page.goto("/en/display/")
    page.select_option("[name=places]", "12")
    page.get_by_role("button", name="Save").click()
    calculate(page, epsilonPerRelease="1/3", plannedReleaseCount="40")
    expect(page.locator("#remainingEpsilon")).to_have_text("≈ -10.733333333334")
    for tile in page.locator(".figures div").all():
        assert tile.bounding_box()["width"] > 140
        assert tile.evaluate("tile => tile.scrollWidth <= tile.clientWidth")
