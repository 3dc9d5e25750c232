from datetime import date

import pytest

from calculator.models import Owner

from ..steps import Pipeline, add_entry, make_token, new_ledger, totals

ENTRY = {"label": "April", "epsilon": "0.1", "count": 2, "state": "released"}


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor)


@pytest.fixture
def api(ledger, stranger):
    return Pipeline(stranger, make_token(ledger))


def test_record_and_read(api, ledger):
    answer = api.post(ENTRY | {"date": "2026/4/1", "category": None})
    assert (answer.status, answer.json["entry"]["date"], answer.json["remainingEpsilon"]) == (
        201,
        "2026-04-01",
        "0.8",
    )
    assert api.get().json == {
        "name": "Census",
        "epsilonBudget": "1",
        **ledger.visitor.get(ledger.url).figures,
    }


def test_json_numbers_are_read_from_their_text(api):
    api.post('{"label": "A", "epsilon": 0.12345678901234567891}')
    assert api.get().json["releasedEpsilon"] == "0.12345678901234567891"


def test_an_overspend_gets_409_until_confirmed(api, ledger):
    refused = api.post(ENTRY | {"count": 11}, key="k")
    assert (refused.status, refused.json["shortfall"]) == (409, "0.1")
    assert totals(ledger) == ("0", "0", "1")
    assert api.post(ENTRY | {"count": 11, "confirmOverspend": True}, key="k").json["entry"]["overspent"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (ENTRY | {"epsilon": "abc"}, "epsilon"),
        (ENTRY | {"epsilon": True}, "epsilon"),
        (ENTRY | {"label": ["A"]}, "label"),
        (ENTRY | {"label": "\ud800"}, "label"),
        (ENTRY | {"count": None}, "count"),
        (ENTRY | {"state": "voided"}, "state"),
        (ENTRY | {"delta": 1e-6}, "delta"),
        (ENTRY | {"confirmOverspend": "no"}, "confirmOverspend"),
        ('{"label": "A", "epsilon": NaN}', "epsilon"),
        ('{"label": "A", "epsilon": 1e999999999}', "epsilon"),
        ('{"label": "A", "epsilon": 0.9, "epsilon": 0.1}', "__all__"),
        pytest.param("[" * 50_000, "__all__", id="deep"),
        ("", "__all__"),
    ],
)
def test_bad_input_gets_400_by_field(api, body, field):
    answer = api.post(body)
    assert (answer.status, list(answer.json["errors"])) == (400, [field])
    assert api.entries() == []


def test_a_large_body_is_refused(api):
    assert api.post(ENTRY | {"note": "x" * 70_000}).status == 413


def test_a_repeated_key_records_once_and_answers_as_before(api, ledger):
    first = api.post(ENTRY, key="draw-1")
    api.post(ENTRY | {"count": 8}, key="draw-2")
    replay = api.post(ENTRY, key="draw-1")
    assert (replay.status, replay.content) == (201, first.content)
    assert (first.headers.get("Idempotent-Replayed"), replay.headers["Idempotent-Replayed"]) == (None, "true")
    assert api.post(ENTRY | {"count": 3}, key="draw-1").status == 422
    assert totals(ledger) == ("1", "0", "0")


def test_list_and_release_from_a_plan(api, ledger, monkeypatch):
    monkeypatch.setattr("calculator.views.api.ENTRIES_PER_PAGE", 2)
    add_entry(ledger, "0.05", 12, "planned")
    (plan,) = api.get("/entries?state=planned").json["entries"]
    for key in "April", "April", "May":
        assert api.post({"count": 1}, key, f"/{plan['id']}/release").status == 201
    assert [(entry["state"], entry["count"]) for entry in api.entries()] == [
        ("planned", "10"),
        *[("released", "1")] * 2,
    ]
    assert api.post({"count": 11}, path="/1/release").json["error"] == "more_than_planned"
    assert api.post({"count": 1}, path="/2/release").json["error"] == "not_planned"


def test_a_plan_whose_room_was_taken_is_not_released_unconfirmed(api):
    api.post(ENTRY | {"count": 5, "state": "planned"})
    api.post(ENTRY | {"count": 8, "confirmOverspend": True})
    assert api.post({"count": 2}, path="/1/release").status == 201
    assert api.post({"count": 3}, path="/1/release").json["shortfall"] == "0.3"


def test_only_the_current_token_opens_the_ledger(api, ledger):
    link_key = ledger.submit("new-share-link").text("#secret").partition("key=")[2]
    replacement = Pipeline(api.visitor, make_token(ledger))
    assert replacement.get().status == 200
    ledger.visitor.get(ledger.url).submit("revoke-api-token")
    for refused in api, replacement, Pipeline(ledger.visitor, ""), Pipeline(api.visitor, link_key):
        assert refused.get().status == refused.post(ENTRY).status == 401


def test_using_the_api_counts_as_being_seen(api):
    Owner.objects.update(last_seen=date(2020, 1, 1))
    api.get()
    assert Owner.objects.get().last_seen > date(2020, 1, 1)
