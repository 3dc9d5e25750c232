"""Which entries are meant by "this one and those after it"."""

import pytest

from ..steps import Pipeline, add_entry, make_token, new_ledger


def add_series(ledger):
    """On 10 January, February, March and April."""
    return add_entry(ledger, "0.1", state="planned", date="2026-01-10", repeats="month", times=4)


@pytest.fixture
def ledger(visitor):
    return add_series(new_ledger(visitor))


def act_on(ledger, number, action, **values):
    form = ledger.visitor.get(f"{ledger.url}entries/{number}/{action}/")
    assert not form.submit(f"{action}-entry", values).errors


def remove_from(ledger, number):
    listed = ledger.visitor.get(f"{ledger.url}entries/{number}/remove/").submit("remove-entry", scope="later")
    assert not listed.submit("remove-entry").errors


def numbers_in(ledger):
    return [entry["id"] for entry in Pipeline(ledger.visitor, make_token(ledger)).entries()]


def test_a_later_occurrence_that_was_released_stays(ledger):
    act_on(ledger, 3, "release", date="2026-03-10")
    remove_from(ledger, 2)
    assert numbers_in(ledger) == [1, 3]


def test_a_later_occurrence_that_was_moved_before_this_one_stays(ledger):
    act_on(ledger, 3, "edit", date="2026-02-09")
    remove_from(ledger, 2)
    assert numbers_in(ledger) == [1, 3]


def test_earlier_occurrences_that_were_moved_after_this_one_go_with_it(ledger):
    act_on(ledger, 1, "edit", date="2026-03-11")
    remove_from(ledger, 3)
    assert numbers_in(ledger) == [2]


def test_another_series_with_the_same_label_and_dates_stays(ledger):
    add_series(ledger)
    remove_from(ledger, 2)
    assert numbers_in(ledger) == [1, 5, 6, 7, 8]
