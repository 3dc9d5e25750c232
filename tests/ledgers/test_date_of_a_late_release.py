"""A late release that names no date is dated today, unless its plan's period is over."""

import pytest

from ..steps import Pipeline, add_entry, make_token, new_ledger

LATE_RELEASES = pytest.mark.parametrize(
    ("renews", "planned_for", "released_on"),
    [
        ("month", "2026-04-30", "2026-04-30"),
        ("month", "2026-05-01", "2026-05-20"),
        ("month", "2026-05-19", "2026-05-20"),
        ("never", "2026-04-30", "2026-05-20"),
    ],
)


@pytest.fixture
def ledger(visitor, clock, renews, planned_for):
    clock("2026-04-25T12:00Z")
    ledger = new_ledger(visitor, renews=renews)
    add_entry(ledger, "0.1", state="planned", date=planned_for)
    clock("2026-05-20T12:00Z")
    return ledger


def only_entry(api):
    [entry] = api.entries()
    return entry["state"], entry["date"]


@LATE_RELEASES
def test_on_the_page(ledger, released_on):
    ledger.visitor.get(ledger.url + "entries/1/release/").submit("release-entry")
    assert only_entry(Pipeline(ledger.visitor, make_token(ledger))) == ("released", released_on)


@LATE_RELEASES
def test_from_a_pipeline(ledger, released_on):
    api = Pipeline(ledger.visitor, make_token(ledger))
    api.post({"count": 1}, path="/1/release")
    assert only_entry(api) == ("released", released_on)
