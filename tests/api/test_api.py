from datetime import date

import pytest

from calculator.models import IdempotencyKey, Workspace

from ..steps import Pipeline, add_entry, make_link, make_token, new_ledger, totals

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
    assert (answer.json["entry"]["epsilon"], answer.json["entry"]["count"]) == ("0.1", "2")
    assert api.get().json == {
        "name": "Census",
        "epsilonBudget": "1",
        **dict.fromkeys(
            ["lifetimeBudget", "periodStart", "periodEnd", "runsOutOn", "nextDue", "closedThrough"]
        ),
        "overduePlans": 0,
        "warnings": [],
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
        (ENTRY | {"dryRun": "true"}, "dryRun"),
        (ENTRY | {"repeats": "day", "times": 2}, "repeats"),
        (ENTRY | {"state": "planned", "fromPlan": True}, "fromPlan"),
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
    monkeypatch.setattr("calculator.api.views.ENTRIES_PER_PAGE", 2)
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


def test_using_the_api_counts_as_being_seen(api):
    Workspace.objects.update(last_seen=date(2020, 1, 1))
    api.get()
    assert Workspace.objects.get().last_seen > date(2020, 1, 1)


def test_a_token_replaces_only_its_namesake_and_a_read_token_cannot_record(api, ledger):
    reader = Pipeline(api.visitor, make_token(ledger, name="CI", access="read"))
    assert api.post(ENTRY).json["entry"]["recordedBy"] == "API"
    refused = reader.post(ENTRY)
    assert (reader.get().status, refused.status, refused.json["error"]) == (200, 403, "forbidden")
    assert 'error="insufficient_scope"' in refused.headers["WWW-Authenticate"]
    replacement = Pipeline(api.visitor, make_token(ledger, name="API"))
    assert [pipeline.get().status for pipeline in (api, reader, replacement)] == [401, 200, 200]
    assert totals(ledger) == ("0.2", "0", "0.8")


def test_the_challenge_names_a_wrong_token_but_not_a_missing_one(api, ledger):
    wrong = Pipeline(api.visitor, make_link(ledger).partition("key=")[2]).get()
    assert wrong.headers["WWW-Authenticate"] == 'Bearer realm="epsbudget", error="invalid_token"'
    assert ledger.visitor.get("/api/v1/ledger").headers["WWW-Authenticate"] == 'Bearer realm="epsbudget"'


@pytest.mark.parametrize(
    ("method", "path", "status"), [("DELETE", "/ledger", 405), ("POST", "/plan", 405), ("GET", "/none", 404)]
)
def test_every_error_is_json(api, method, path, status):
    answer = api.visitor.request(method, f"/api/v1{path}", headers=api.headers)
    assert (answer.status, answer.json["error"]) == (status, f"http_{status}")


def test_a_key_is_tied_to_its_path(api):
    for _ in range(2):
        api.post(ENTRY | {"state": "planned"})
    assert [api.post({"count": 1}, "k", f"/{number}/release").status for number in (1, 2)] == [201, 422]


def test_a_retry_is_the_same_request_however_it_is_spelt_and_after_midnight(api, clock):
    first = api.post({"label": "A", "epsilon": "0.5"}, "k")
    clock(days=1)
    again = {"epsilon": "1/2", "label": "A", "count": 1, "note": None, "fromPlan": False, "repeats": "never"}
    assert api.post(again, "k").json == first.json


def test_a_key_whose_entry_was_voided_is_refused(api, ledger):
    api.post(ENTRY, "k")
    ledger.visitor.get(ledger.url).follow("Void").submit("void-entry", reason="A test run")
    answer = api.post(ENTRY, "k")
    assert (answer.status, answer.json["error"]) == (409, "voided")


def test_a_receipt_keeps_no_note_and_still_replays_it(api, ledger):
    bodies = {
        "plan": ENTRY | {"state": "planned", "note": "May be removed"},
        "release": ENTRY | {"note": "Kept"},
    }
    answers = {key: api.post(body, key).json for key, body in bodies.items()}
    assert {key: api.post(body, key).json for key, body in bodies.items()} == answers
    assert not IdempotencyKey.objects.filter(answer__contains="May be removed")


def test_from_plan_releases_the_earliest_match_and_a_refusal_points_to_it(api, ledger, clock):
    clock("2026-05-02T00:00Z")
    monthly = {"label": "Monthly", "epsilon": "1/12"}
    api.post(monthly | {"state": "planned", "date": "2026-06-30", "repeats": "month", "times": 11})
    api.post(monthly | {"state": "planned", "date": "2026-04-30"})
    refused = api.post(monthly).json
    assert (refused["error"], refused["plannedEntry"]) == ("overspend", 12)
    assert "fromPlan" in refused["message"]
    entry = api.post(monthly | {"fromPlan": True, "note": "Run 7"}).json["entry"]
    assert (entry["id"], entry["state"], entry["date"], entry["note"]) == (
        12,
        "released",
        "2026-05-02",
        "Run 7",
    )
    assert api.post(monthly | {"fromPlan": True, "epsilon": "0.08"}).json["error"] == "no_such_plan"
    assert totals(ledger) == ("1/12", "11/12", "0")


def test_from_plan_stays_in_its_period(visitor, clock):
    clock("2026-05-10T09:00Z")
    api = Pipeline(visitor, make_token(new_ledger(visitor, renews="month")))
    api.post(ENTRY | {"state": "planned", "date": "2026-04-30"})
    assert api.post(ENTRY | {"fromPlan": True, "date": "2026-05-01"}).json["error"] == "no_such_plan"
    assert api.post(ENTRY | {"fromPlan": True, "date": "2026-04-02"}).json["periodEnd"] == "2026-04-30"


def test_releasing_by_id_takes_a_date_and_a_note_and_checks_the_epsilon(api):
    api.post(ENTRY | {"state": "planned", "note": "Planned"})
    assert api.post({"count": 1, "epsilon": "0.2"}, path="/1/release").json["error"] == "epsilon_differs"
    entry = api.post(
        {"count": 1, "epsilon": 0.1, "note": "Done", "date": "2026-04-01"}, path="/1/release"
    ).json["entry"]
    assert (entry["note"], entry["date"]) == ("Planned\nDone", "2026-04-01")


def test_a_dry_run_changes_nothing_and_never_answers_201(api, ledger):
    trial = api.post(ENTRY | {"dryRun": True}, "k")
    assert (trial.status, trial.json["dryRun"], trial.json["remainingEpsilon"]) == (200, True, "0.8")
    assert api.post(ENTRY | {"dryRun": True, "count": 11}).status == 409
    assert totals(ledger) == ("0", "0", "1")
    assert api.post(ENTRY, "k").json["entry"]["id"] == 1
    assert api.post(ENTRY | {"dryRun": True}, "k").status == 200


def test_float_noise_is_refused_and_named(api):
    noisy = '{"label": "Laplace", "epsilon": 0.33333333333333337}'
    *_, third = (api.post(noisy).json for _ in range(3))
    assert third["shortfall"] == "0.00000000000000011"
    assert all(part in third["message"] for part in ("by 1.1e-16", "floating-point noise", "1/3"))
    assert "noise" not in api.post(ENTRY | {"count": 9}).json["message"]


def test_a_series_that_does_not_fit_says_what_does(api):
    series = {"label": "A", "epsilon": "0.3", "state": "planned", "repeats": "week", "times": 5}
    assert api.post(series).json["timesThatFit"] == "3"


def test_near_a_limit_the_api_and_the_page_say_so(api, ledger, monkeypatch):
    monkeypatch.setattr("calculator.domain.limits.ENTRIES", 2)
    assert [[warning["code"] for warning in api.post(ENTRY).json["warnings"]] for _ in range(2)] == [
        [],
        ["nearly_full"],
    ]
    assert api.post(ENTRY).json["error"] == "too_many_entries"
    assert "Nearly full" in ledger.follow("Ledgers").text(".tags")
    successor = ledger.visitor.get(ledger.url).follow("Start that ledger").submit("new-ledger", name="Next")
    assert totals(successor) == ("0.4", "0", "0.6")


@pytest.mark.parametrize("path", ["?date=soon", "/entries?after=first"])
def test_a_bad_parameter_gets_400(api, path):
    assert api.get(path).json["error"] == "invalid"
