"""When two labels are the same."""

import pytest

from calculator.domain.text import plain

from ..steps import Pipeline, add_entry, make_token, new_ledger, totals

ALIKE = [
    ("Monthly counts", "MONTHLY\N{IDEOGRAPHIC SPACE} Counts"),
    ("Monthly counts", "monthlycounts"),
    ("4\N{WAVE DASH}6月期", "４\N{FULLWIDTH TILDE}６月期"),
    ("Ages 15-64", "Ages 15 \N{EN DASH} 64"),
    ("A\N{EM DASH}B\N{MINUS SIGN}1", "A\N{HORIZONTAL BAR}B\N{FULLWIDTH HYPHEN-MINUS}1"),
    ('Children\'s "other" income', "Children’s “other” income"),
]


@pytest.mark.parametrize(("label", "typed"), ALIKE)
def test_the_search_finds_a_label_however_it_is_typed(visitor, label, typed):
    page = add_entry(add_entry(new_ledger(visitor), "0.1", label=label), "0.1", label="Other")
    found = page.submit("search", q=typed)
    assert ["Other" in row.text for row in found.html.select("table.entries tbody tr")] == [False]


@pytest.mark.parametrize(("label", "typed"), ALIKE)
def test_from_plan_releases_the_plan_however_its_label_is_typed(visitor, label, typed):
    ledger = add_entry(new_ledger(visitor), "0.1", state="planned", label=label)
    answer = Pipeline(visitor, make_token(ledger)).post({"label": typed, "epsilon": "0.1", "fromPlan": True})
    assert answer.json["entry"]["label"] == label
    assert totals(ledger) == ("0.1", "0", "0.9")


@pytest.mark.parametrize(("one", "other"), [("1-2", "12"), ("1-2", "1~2"), ("ルート", "ル-ト"), ("é", "e")])
def test_labels_that_read_differently_stay_apart(one, other):
    assert plain(one) != plain(other)
