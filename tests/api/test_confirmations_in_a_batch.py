"""What one entry of a batch confirms is not confirmed for its neighbours."""

import pytest

from ..steps import Pipeline, make_token, new_ledger

CONFIRMED = {"label": "Confirmed", "epsilon": "0.6", "confirmOverspend": True}
UNCONFIRMED = {"label": "Unconfirmed", "epsilon": "0.6"}


@pytest.fixture
def api(visitor):
    return Pipeline(visitor, make_token(new_ledger(visitor, "1")))


def test_an_overspend_is_refused_though_the_entry_before_it_confirms_one(api):
    answer = api.post({"entries": [CONFIRMED, UNCONFIRMED]})
    assert (answer.status, api.entries()) == (409, [])
    assert (answer.json["error"], answer.json["index"]) == ("overspend", 1)


def test_a_confirmed_overspend_is_recorded_though_the_entry_before_it_confirms_none(api):
    answer = api.post({"entries": [UNCONFIRMED, CONFIRMED]})
    assert answer.status == 201
    assert [entry["overspent"] for entry in answer.json["entries"]] == [False, True]
