"""Positions are percentages from the top left, worked out by hand."""

import re

from ..examples import WORKED
from ..steps import add_entry, new_ledger


def outline(page, kind):
    return page.html.select_one(f".chart path.{kind}")["d"]


def end(page, kind):
    path = outline(page, kind)
    return float(re.findall(r"[MH]([\d.]+)", path)[-1]), float(re.findall(r"[ V]([\d.]+)", path)[-1])


def test_the_calculators_chart_carries_on_to_where_the_budget_runs_out(anonymous):
    page = anonymous.get("/en/", **WORKED)  # The axes reach 7 releases and ε = 6.
    assert outline(page, "budget") == "M0.0 16.7H100.0V16.7"
    assert page.html.select_one(".chart .mark")["y"] == "16.7%"
    assert (end(page, "spent"), end(page, "planned"), end(page, "room")) == (
        (100, 60),
        (57.1, 36.7),
        (100, 19.2),
    )
    assert [(tick.parent["y"], tick.text) for tick in page.html.select(".chart .grid + text")] == [
        ("100.0%", "0"),
        ("66.7%", "2"),
        ("33.3%", "4"),
        ("0.0%", "6"),
    ]
    assert [rect["width"] for rect in page.html.select(".bar rect")] == ["48.00%", "28.00%", "24.00%"]


def test_the_chart_is_no_larger_for_a_billion_releases(anonymous):
    page = anonymous.get("/en/", **WORKED | {"plannedReleaseCount": "1e9"})
    assert len(str(page.html.select_one(".chart"))) < 2500


def test_a_ledgers_chart_runs_by_date(visitor, clock):
    clock("2026-04-05T12:00Z")
    ledger = new_ledger(visitor, "3")
    add_entry(ledger, "1.5", state="planned", date="2026-04-09")
    page = add_entry(ledger, "0.75", date="2026-04-01")  # The axis runs from 31 March to 10 April.
    assert outline(page, "spent") == "M0.0 100.0H10.0V75.0H50.0V75.0"
    assert outline(page, "planned") == "M0.0 100.0H10.0V75.0H90.0V25.0H100.0V25.0"
    assert page.html.select_one(".chart .today").parent["x"] == "50.0%"


def test_a_long_ledger_is_drawn_by_month(visitor):
    page = add_entry(
        new_ledger(visitor, "3"), "0.01", state="planned", date="2026-01-01", repeats="day", times=300
    )
    assert outline(page, "planned").count("V") == 11
    assert end(page, "planned") == (100, 0)


def test_a_renewing_ledgers_chart_has_a_column_for_each_period(visitor, clock):
    clock("2026-04-05T12:00Z")
    page = add_entry(new_ledger(visitor, "3", renews="month"), "1.5", date="2026-03-31")
    page = page.follow("Back to today")
    assert outline(page, "area.spent") == "M59.6 100.0H65.4V50.0H59.6V100.0"
    assert outline(page.follow("Previous period"), "spent") == "M0.0 100.0H100.0V50.0H100.0V50.0"
    assert all(label in page.text(".chart") for label in ("Aug 2025", "Jul 2026", "Today"))
