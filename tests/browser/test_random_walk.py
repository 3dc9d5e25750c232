"""Whatever the user does, and in any order, address, fields, result and title describe one plan."""

import random
from fractions import Fraction
from urllib.parse import parse_qsl, urlsplit

import pytest

from ..examples import WORKED

STEPS = 25
NUMBERS = "1", "2", "7", "12", "30"
MISTAKES = "", "x"

IS_SETTLED = """() => {
  const answer = document.getElementById("answer");
  return document.readyState === "complete" && !answer.inert
    && answer.textContent !== document.getElementById("calculate").dataset.waiting;
}"""
READ_PAGE = """() => ({
  address: location.href,
  fields: Object.fromEntries(new FormData(document.getElementById("plan"))),
  remaining: document.getElementById("remainingEpsilon")?.value,
  title: document.title,
  saveAddress: document.getElementById("save-scenario").action,
})"""


def type_in_a_field(page, chance):
    page.locator(f"#id_{chance.choice(list(WORKED))}").select_text()
    page.keyboard.press("Delete")
    page.keyboard.type(chance.choice(NUMBERS * 3 + MISTAKES))


def press_enter(page, chance):
    page.press(f"#id_{chance.choice(list(WORKED))}", "Enter")


def follow_an_anchor(page, chance):
    page.locator(".lead a").click()


def go_back(page, chance):
    if page.evaluate("navigation.canGoBack"):
        page.go_back()


def go_forward(page, chance):
    if page.evaluate("navigation.canGoForward"):
        page.go_forward()


def reload(page, chance):
    page.reload()


def switch_language(page, chance):
    with page.expect_event("load"):
        page.locator("#options a[hreflang]:not([aria-current])").click()


def parameters_of(address):
    return dict(parse_qsl(urlsplit(address).query, keep_blank_values=True))


def assert_one_plan(page):
    page.wait_for_function(IS_SETTLED)
    shown = page.evaluate(READ_PAGE)
    in_address = parameters_of(shown["address"])
    assert shown["fields"] == (in_address or WORKED) == parameters_of(shown["saveAddress"])

    if set(shown["fields"].values()) & set(MISTAKES):
        assert shown["remaining"] is None
        assert " / " not in shown["title"]
        return
    budget, spent, each, count = map(Fraction, shown["fields"].values())
    assert Fraction(shown["remaining"]) == budget - spent - each * count
    if in_address:
        assert f" {shown['remaining']} / {budget} " in shown["title"]


@pytest.mark.parametrize(("seed", "latency"), [(1, 0), (2, 200)])
def test_a_random_walk(page, seed, latency):
    chance = random.Random(seed)
    moves = [*[type_in_a_field] * 3, press_enter, follow_an_anchor, go_back, go_back, go_forward]
    moves += [reload, switch_language]
    page.goto("/en/")
    conditions = {"offline": False, "latency": latency, "downloadThroughput": -1, "uploadThroughput": -1}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", conditions)
    for _ in range(STEPS):
        # A second move does not wait for the answer to the first.
        for move in chance.choices(moves, k=chance.choice([1, 1, 2])):
            print(move.__name__)
            move(page, chance)
        assert_one_plan(page)
