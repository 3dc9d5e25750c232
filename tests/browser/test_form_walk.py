"""Whatever happens in between, each deliberate sending is recorded once, as the screen showed it."""

import random
from collections import Counter
from datetime import date, datetime

import pytest

from ..steps import Pipeline
from .steps import follow, press
from .test_drafts import create_daily_ledger

STEPS = 45
LABELS = "Query", "Counts"  # So few that the same entry is often sent again on purpose.
FITTING, TOO_LARGE = ("0.001", "0.002"), "5"


class Walk:
    def __init__(self, page, seed):
        self.page, self.chance = page, random.Random(seed)
        self.ledger = create_daily_ledger(page) + "?date=2026-01-03"
        self.tabs = [page]
        self.sent = Counter()
        self.typed = {page: {""}}
        page.goto(self.ledger)

    def show_the_form(self):
        if not self.page.locator("#add-entry").count() or "date=" not in self.page.url:
            self.page.goto(self.ledger)

    def type(self):
        self.show_the_form()
        label, epsilon = self.chance.choice(LABELS), self.chance.choice([*FITTING, *FITTING, TOO_LARGE])
        self.page.fill("#id_label", label)
        self.page.fill("#id_epsilon", epsilon)
        self.typed[self.page] |= {label, epsilon}

    def send(self):
        self.show_the_form()
        if not self.page.input_value("#id_label") or self.chance.random() < 0.3:
            self.type()
        label, epsilon = self.page.input_value("#id_label"), self.page.input_value("#id_epsilon")
        heading = self.page.inner_text("#new-entry h2").rpartition("· ")[2].strip()
        with self.page.expect_event("load"):
            press(self.page, "Add the entry")
        if epsilon == TOO_LARGE:
            assert self.page.input_value("#id_label") == label
            return
        self.sent[label, epsilon, datetime.strptime(heading, "%d %b %Y").date()] += 1
        assert self.page.input_value("#id_label") == ""

    def visit_and_return(self):
        """Nothing that is in the form may be lost on the way."""
        self.show_the_form()
        before = self.page.input_value("#id_label"), self.page.input_value("#id_epsilon")
        with self.page.expect_event("load"):
            follow(self.page, self.chance.choice(["History", "Details", "Ledgers"]))
        self.page.go_back()
        assert (self.page.input_value("#id_label"), self.page.input_value("#id_epsilon")) == before

    def change_period(self):
        self.show_the_form()
        with self.page.expect_event("load"):
            follow(self.page, self.chance.choice(["Next period", "Previous period"]))

    def go_back(self):
        if self.page.evaluate("navigation.canGoBack"):
            self.page.go_back()

    def reload(self):
        self.page.reload()

    def switch_tab(self):
        if len(self.tabs) == 1:
            self.tabs.append(self.page.context.new_page())
            self.tabs[1].goto(self.ledger)
            self.typed[self.tabs[1]] = {""}
        self.tabs.reverse()
        self.page = self.tabs[0]

    def assert_nothing_is_invented(self):
        if self.page.locator("#add-entry").count():
            shown = {self.page.input_value("#id_label"), self.page.input_value("#id_epsilon")}
            assert shown <= self.typed[self.page]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_walk_through_the_form_of_a_daily_ledger(page, server, seed):
    walk = Walk(page, seed)
    moves = [walk.type, walk.send, walk.send, walk.visit_and_return, walk.change_period]
    moves += [walk.go_back, walk.go_back, walk.reload, walk.switch_tab]
    for move in walk.chance.choices(moves, k=STEPS):
        print(move.__name__)
        move()
        walk.assert_nothing_is_invented()

    page.goto(walk.ledger)
    follow(page, "Sharing")
    press(page, "Make a token")
    entries = Pipeline(server.visitor(), page.inner_text("#secret")).entries()
    stored = Counter((each["label"], each["epsilon"], date.fromisoformat(each["date"])) for each in entries)
    assert stored == walk.sent
    assert stored.total() >= 3
