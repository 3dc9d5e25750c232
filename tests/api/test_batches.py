"""Several statistics that are published together are recorded together, or not at all."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from ..steps import Pipeline, add_entry, make_token, new_ledger, totals


@pytest.fixture
def ledger(visitor):
    return new_ledger(visitor)


@pytest.fixture
def api(visitor, ledger):
    return Pipeline(visitor, make_token(ledger))


def batch(*epsilons, **flags):
    return {
        "entries": [{"label": f"Table {at}", "epsilon": each} for at, each in enumerate(epsilons)],
        **flags,
    }


def test_a_batch_that_fits_is_recorded_whole(api):
    answer = api.post(batch("0.4", "0.4", "0.2"))
    assert (answer.status, answer.json["remainingEpsilon"]) == (201, "0")
    assert answer.json["entries"] == api.entries()
    assert [entry["id"] for entry in api.entries()] == [1, 2, 3]


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_batch_that_does_not_fit_charges_nothing_and_names_the_entry_at_fault(api, ledger, dry_run):
    refusal = api.post(batch("0.4", "0.4", "0.3", "0.1", dryRun=dry_run), "key").json
    assert (refusal["error"], refusal["index"], refusal["shortfall"]) == ("overspend", 2, "0.1")
    assert (refusal["remainingEpsilon"], totals(ledger), api.entries()) == ("1", ("0", "0", "1"), [])
    assert api.post(batch("0.4"), "key").status == 201


def test_a_dry_run_of_a_batch_that_fits_records_nothing(api):
    answer = api.post(batch("0.4", "0.4", dryRun=True))
    assert (answer.status, answer.json["remainingEpsilon"], api.entries()) == (200, "0.2", [])
    assert [entry["id"] for entry in answer.json["entries"]] == [None, None]


def test_entries_of_a_batch_may_come_from_plans_be_plans_or_repeat(api, ledger):
    add_entry(ledger, "0.1", 2, "planned", "Counts")
    from_plan = {"label": "Counts", "epsilon": "0.1", "fromPlan": True}
    series = {"label": "Later", "epsilon": "0.1", "state": "planned", "repeats": "month", "times": 3}
    body = {"entries": [from_plan, series, {"label": "New", "epsilon": "0.2"}, from_plan]}
    answer = api.post(body, "key").json
    assert ([entry["id"] for entry in answer["entries"]], totals(ledger)) == (
        [2, 3, 6, 1],
        ("0.4", "0.3", "0.3"),
    )
    assert api.post(body, "key").json == answer


@pytest.mark.parametrize(
    ("fields", "status", "error"),
    [
        ({"fromPlan": True}, 409, "no_such_plan"),
        ({"date": "2999-01-01"}, 409, "future_date"),
        ({"epsilon": "-1"}, 400, "invalid"),
        ({"delta": "1e-5"}, 400, "invalid"),
        ({"dryRun": True}, 400, "invalid"),
    ],
)
def test_any_refusal_has_the_index_and_undoes_the_entries_before_it(api, fields, status, error):
    body = batch(*["0.01"] * 9)
    body["entries"][6] |= fields
    refusal = api.post(body)
    assert (refusal.status, refusal.json["error"], refusal.json["index"], api.entries()) == (
        status,
        error,
        6,
        [],
    )


def test_a_flag_beside_the_entries_holds_for_each(api):
    answer = api.post(batch("0.9", "0.2", confirmOverspend=True)).json
    assert [entry["overspent"] for entry in answer["entries"]] == [False, True]


@pytest.mark.parametrize(
    "body", [batch(), batch(*["1e-9"] * 1001), {"entries": {}}, {"entries": ["0.1"]}, batch("0.1", count=2)]
)
def test_what_is_no_list_of_1_to_1000_entries_is_refused(api, body):
    assert (api.post(body).status, api.entries()) == (400, [])


def test_a_thousand_entries_are_recorded_and_replayed_under_one_key(api):
    body = batch(*["0.001"] * 1000)
    first, again = api.post(body, "key"), api.post(body, "key")
    assert (first.json["status"], again.json, again.headers["Idempotent-Replayed"]) == (
        "exhausted",
        first.json,
        "true",
    )
    assert api.post(batch("0.001"), "key").json["error"] == "key_reused"


def test_a_batch_with_a_voided_entry_is_not_replayed(api, ledger):
    api.post(batch("0.1", "0.2"), "key")
    ledger.visitor.get(ledger.url + "entries/2/void/").submit("void-entry", reason="Wrong table")
    refusal = api.post(batch("0.1", "0.2"), "key").json
    assert (refusal["error"], refusal["index"]) == ("voided", 1)


@pytest.mark.parametrize(
    ("policy", "epsilon", "codes"),
    [
        ({}, "0.899", []),
        ({}, "0.9", ["budget_low"]),
        ({"renews": "day", "lifetimeBudget": "10", "otherPeriods": "8.9"}, "0.1", ["budget_low"]),
    ],
)
def test_a_warning_comes_from_90_percent_of_either_limit(visitor, policy, epsilon, codes):
    api = Pipeline(visitor, make_token(new_ledger(visitor, **policy)))
    for answer in api.post({"label": "A", "epsilon": epsilon}), api.get():
        assert [warning["code"] for warning in answer.json["warnings"]] == codes


def test_racing_batches_land_whole_or_not_at_all(server):
    token = make_token(new_ledger(server.visitor()))

    def send(job):
        entries = [{"label": f"Job {job}", "epsilon": epsilon} for epsilon in ("0.1", "0.1", "0.07")]
        return Pipeline(server.visitor(), token).post({"entries": entries}, f"job-{job}").status

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(send, range(8)))
    entries = Pipeline(server.visitor(), token).entries()
    assert sorted(statuses) == [201] * 3 + [409] * 5
    assert sum(Fraction(entry["epsilon"]) for entry in entries) == Fraction("0.81")
    assert [len({entry["label"] for entry in entries[at : at + 3]}) for at in (0, 3, 6)] == [1, 1, 1]


def test_a_batch_that_fits_the_budget_but_not_the_history_is_told_so(api, monkeypatch):
    monkeypatch.setattr("calculator.domain.limits.HISTORY_LINES", 2)
    refusal = api.post(batch("0.4", "0.4")).json
    assert (refusal["error"], refusal["index"], api.entries()) == ("too_many_changes", 0, [])
