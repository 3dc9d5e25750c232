"""What a token, an idempotency key and `confirmOverspend` must not reach."""

import pytest

from ..steps import Pipeline, add_entry, make_token, new_ledger, totals

SPEND = {"label": "Counts", "epsilon": "0.25"}


def pipeline_of(ledger, **token):
    return Pipeline(ledger.visitor, make_token(ledger, **token))


@pytest.fixture
def ledger(visitor):
    """With a budget of 1."""
    return new_ledger(visitor)


@pytest.fixture
def api(ledger):
    return pipeline_of(ledger)


@pytest.mark.parametrize(("epsilon", "left"), [("0.25", "0.75"), ("0.5", "0.5")])
def test_a_key_used_in_one_ledger_is_new_to_another(visitor, ledger, api, epsilon, left):
    other = new_ledger(visitor, name="Other")
    api.post(SPEND, key="draw")
    answer = pipeline_of(other).post(SPEND | {"epsilon": epsilon}, key="draw")
    assert answer.status == 201
    assert "Idempotent-Replayed" not in answer.headers
    assert totals(other) == (epsilon, "0", left)
    assert totals(ledger) == ("0.25", "0", "0.75")


def test_a_key_outlives_the_token_that_sent_it(ledger, api):
    api.post(SPEND, key="draw")
    replay = pipeline_of(ledger).post(SPEND, key="draw")
    assert replay.headers["Idempotent-Replayed"] == "true"
    assert totals(ledger) == ("0.25", "0", "0.75")


def test_keys_that_differ_only_in_case_are_two_draws(ledger, api):
    api.post(SPEND, key="draw")
    api.post(SPEND, key="DRAW")
    assert totals(ledger) == ("0.5", "0", "0.5")


def test_a_read_token_gets_no_replay(ledger, api):
    api.post(SPEND, key="draw")
    assert pipeline_of(ledger, name="Dashboard", access="read").post(SPEND, key="draw").status == 403


def test_a_read_token_cannot_release_a_plan(ledger):
    add_entry(ledger, "0.25", state="planned")
    assert pipeline_of(ledger, access="read").post({"count": 1}, path="/1/release").status == 403
    assert totals(ledger) == ("0", "0.25", "0.75")


def test_a_token_neither_lists_nor_releases_the_plans_of_another_ledger(visitor, api):
    other = add_entry(new_ledger(visitor, name="Other"), "0.25", state="planned")
    assert api.entries() == []
    assert api.post({"count": 1}, path="/1/release").json["error"] == "not_planned"
    assert api.post(SPEND | {"fromPlan": True}).json["error"] == "no_such_plan"
    assert totals(other) == ("0", "0.25", "0.75")


@pytest.mark.parametrize(
    "plan", [{"epsilon": "1.5"}, {"epsilon": "0.5", "repeats": "month", "times": 3}], ids=["one", "series"]
)
def test_confirm_overspend_does_not_let_a_plan_overspend(ledger, api, plan):
    answer = api.post({"label": "Plan", "state": "planned", "confirmOverspend": True} | plan)
    assert (answer.status, answer.json["error"], answer.json["shortfall"]) == (409, "overspend", "0.5")
    assert totals(ledger) == ("0", "0", "1")


def test_confirm_overspend_marks_no_release_that_fits(api):
    assert api.post(SPEND | {"confirmOverspend": True}).json["entry"]["overspent"] is False


def test_from_plan_overspends_only_once_it_is_confirmed(ledger, api):
    api.post(SPEND | {"state": "planned"})
    api.post({"label": "Urgent", "epsilon": "1", "confirmOverspend": True})
    assert api.post(SPEND | {"fromPlan": True}).json["error"] == "overspend"
    assert api.post(SPEND | {"fromPlan": True, "confirmOverspend": True}).json["entry"]["overspent"] is True
    assert totals(ledger) == ("1.25", "0", "-0.25")


@pytest.mark.parametrize("form", ["new-share-link", "new-invitation"])
def test_the_key_of_a_link_is_no_token(ledger, form):
    key = ledger.follow("Sharing").submit(form).text("#secret").partition("?key=")[2]
    assert key
    assert Pipeline(ledger.visitor, key).get().status == 401


def test_a_replay_gives_the_note_of_its_own_ledger(visitor):
    pipelines = {name: pipeline_of(new_ledger(visitor, name=name)) for name in ("First", "Second")}
    for name, api in pipelines.items():
        api.post(SPEND | {"note": name}, key="draw")
    for name, api in pipelines.items():
        assert api.post(SPEND | {"note": name}, key="draw").json["entry"]["note"] == name


def test_from_plan_does_not_take_a_plan_with_another_label(ledger, api):
    api.post(SPEND | {"label": "Means", "state": "planned"})
    assert api.post(SPEND | {"fromPlan": True}).json["error"] == "no_such_plan"
    assert totals(ledger) == ("0", "0.25", "0.75")
