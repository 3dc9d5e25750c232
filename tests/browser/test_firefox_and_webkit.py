"""A short run in the two engines that the other tests do not use."""

import pytest
from selenium.webdriver.common.keys import Keys

from ..steps import make_recovery_key, save_scenario
from .test_back_in_webkit import create_ledger

PLAN = "/en/?epsilonBudget=10&epsilonSpent=1&epsilonPerRelease=0.5&plannedReleaseCount=4"
COUNT = "#id_plannedReleaseCount"
WHAT_IS_SHOWN = """
    const remaining = document.getElementById("remainingEpsilon");
    return {
        address: new URLSearchParams(location.search).get("plannedReleaseCount"),
        field: document.getElementById("id_plannedReleaseCount").value,
        result: remaining?.closest("[inert], [hidden]") ? "hidden" : remaining?.textContent,
        title: document.title.match(/(\\S+) \\/ 10/)?.[1],
    };
"""


@pytest.fixture(params=["firefox", "webkit"])
def tab(request, server):
    return request.getfixturevalue(request.param)


def shows(tab, count, remaining):
    tab.wait_until(WHAT_IS_SHOWN, {"address": count, "field": count, "result": remaining, "title": remaining})


def test_typing_back_and_forward_keep_address_fields_and_result_in_step(tab):
    tab.open(PLAN)
    tab.find(COUNT).send_keys(Keys.END, "0")
    shows(tab, "40", "-11")
    tab.driver.execute_script("history.back()")
    shows(tab, "4", "7")
    tab.driver.execute_script("history.forward()")
    shows(tab, "40", "-11")

    tab.press("header a[href$='/data/']")
    tab.back()
    shows(tab, "40", "-11")


def test_a_held_key_still_gives_an_answer(webkit):
    """WebKit throws at the 101st change of the history in 10 seconds."""
    webkit.open(PLAN)
    webkit.driver.execute_script(
        "window.inputs = []; addEventListener('input', () => inputs.push(Date.now()))"
    )
    webkit.find(COUNT).send_keys(Keys.END, "0" * 60, Keys.BACKSPACE * 59)
    assert webkit.driver.execute_script("return inputs.length > 100 && inputs.at(-1) - inputs[0] < 10000")
    shows(webkit, "40", "-11")


def test_after_signing_out_back_does_not_show_the_ledger(tab):
    create_ledger(tab)
    ledger = tab.driver.current_url
    tab.press("header a[href$='/data/']")
    tab.find("main summary").click()
    tab.press("form[action$='/sign-out/'] button")
    tab.back()
    if tab.driver.current_url.endswith("/data/"):  # WebKit has that page in its history twice.
        tab.back()
    assert tab.driver.current_url == ledger
    assert "Household survey" not in tab.driver.page_source


def test_after_signing_out_back_and_reload_find_neither_the_key_nor_its_work(tab, server):
    owner = server.visitor()
    save_scenario(owner, "Private")
    key = make_recovery_key(owner)
    create_ledger(tab)
    tab.press("header a[href$='/data/']")
    tab.fill(key=key)
    tab.press("#recover button")
    tab.press("#leave-aside button")
    tab.press("form[action$='/sign-out/'] button")
    for _ in range(3):
        tab.back()
        tab.reload()
        assert key not in tab.driver.page_source
    tab.open("/en/scenarios/")
    assert "Private" not in tab.text()
