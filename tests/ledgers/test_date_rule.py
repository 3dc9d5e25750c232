"""One table of dates, through the page, the API and the command. Days are counted from today."""

from collections import namedtuple
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from epsbudget.client_commands import run

from ..steps import Pipeline, add_entry, make_token, new_ledger

# The days that are planned; the day that the release is given; the day that it gets; and the plans that remain.
Case = namedtuple("Case", "renews plans given confirmed gets remain")
REFUSED = "refused"
CASES = {
    "no date": Case("day", [], None, False, 0, []),
    "a past date": Case("day", [], -3, False, -3, []),
    "tomorrow": Case("day", [], 1, False, 1, []),
    "after tomorrow": Case("day", [], 2, False, REFUSED, []),
    "after tomorrow, confirmed": Case("day", [], 2, True, 2, []),
    "today's plan, with days missed": Case("day", [-2, -1, 0], None, False, 0, [-2, -1]),
    "the plan of the date, with days missed": Case("never", [-3, -2, -1], -2, False, -2, [-3, -1]),
    "the earliest plan, where none has the date": Case("never", [-3, 5], None, False, 0, [5]),
    "a plan, after tomorrow": Case("never", [9], 9, False, REFUSED, [9]),
}
ZONE = f"Etc/GMT{datetime.now(UTC).hour - 12:+}"  # Where it is about noon, so that no test crosses midnight.


def day(offset):
    return "" if offset is None else str(datetime.now(ZoneInfo(ZONE)).date() + timedelta(offset))


def by_page(ledger, token, case, monkeypatch):
    fields = {"date": day(case.given)} | ({"confirmFuture": "on"} if case.confirmed else {})
    if not case.plans:
        return not add_entry(ledger, "0.1", **fields).errors
    taken = next((offset for offset in case.plans if offset not in case.remain), case.plans[0])
    form = ledger.visitor.get(f"{ledger.url}entries/{case.plans.index(taken) + 1}/release/")
    return not form.submit("release-entry", fields).errors


def by_api(ledger, token, case, monkeypatch):
    options = {"date": day(case.given), "fromPlan": bool(case.plans), "confirmFuture": case.confirmed}
    answer = Pipeline(ledger.visitor, token).post({"label": "Counts", "epsilon": "0.1"} | options)
    assert answer.status == 201 or (answer.status, answer.json["error"]) == (409, "future_date")
    return answer.status == 201


def by_command(ledger, token, case, monkeypatch):
    monkeypatch.setenv("EPSBUDGET_URL", f"http://127.0.0.1:{ledger.visitor.port}")
    monkeypatch.setenv("EPSBUDGET_TOKEN", token)
    options = ["--from-plan"] * bool(case.plans) + ["--confirm-future"] * case.confirmed
    code = run(["record", "--label", "Counts", "--epsilon", "0.1", "--date", day(case.given), *options])
    assert code in (0, 3)
    return code == 0


@pytest.mark.parametrize("record", [by_page, by_api, by_command])
@pytest.mark.parametrize("name", CASES)
def test_a_release_gets_the_same_date_whichever_way_it_comes(server, monkeypatch, name, record):
    case = CASES[name]
    ledger = new_ledger(server.visitor(), renews=case.renews, timeZone=ZONE)
    token = make_token(ledger)
    api = Pipeline(ledger.visitor, token)
    for offset in case.plans:
        api.post({"label": "Counts", "epsilon": "0.1", "state": "planned", "date": day(offset)})

    assert record(ledger, token, case, monkeypatch) == (case.gets != REFUSED)
    dates = {"released": [], "planned": []}
    for entry in api.entries():
        dates[entry["state"]].append(entry["date"])
    assert dates["released"] == ([] if case.gets == REFUSED else [day(case.gets)])
    assert dates["planned"] == [day(offset) for offset in case.remain]


def test_a_plan_released_by_id_after_its_month_counts_in_that_month(visitor, clock):
    clock("2026-05-01T09:00Z")
    api = Pipeline(visitor, make_token(new_ledger(visitor, renews="month")))
    api.post({"label": "April", "epsilon": "1", "state": "planned", "date": "2026-04-28"})
    answer = api.post({"count": 1}, path="/1/release").json
    assert (answer["entry"]["date"], answer["periodStart"], answer["remainingEpsilon"]) == (
        "2026-04-28",
        "2026-04-01",
        "0",
    )
