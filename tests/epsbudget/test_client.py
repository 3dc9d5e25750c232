"""The client and its commands, against a real server behind a proxy that misbehaves."""

import json
import pickle
import shutil
import subprocess
import sys
import traceback
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epsbudget import client
from epsbudget.client import DryRun, Failed, Ledger, Overspend, Refused

from ..postgres import free_port
from ..servers import Installation, command_after
from ..steps import make_token, new_ledger, totals
from .proxy import CUT, DROP, PASS, Proxy

TOKEN = "secret-7c1f0e5b9a"
TLS_HANDSHAKE = b"\x16\x03"
FIGURES = {
    "status": "within",
    "epsilonBudget": "1",
    "releasedEpsilon": "1/3",
    "plannedEpsilon": "0",
    "remainingEpsilon": "2/3",
    "lifetimeEpsilon": "4/3",
    "lifetimeBudget": None,
    "periodStart": "2026-04-01",
    "periodEnd": "2027-03-31",
    "runsOutOn": None,
    "warnings": [{"code": "nearly_full", "message": "This ledger is nearly full."}],
}
RECORDED = FIGURES | {"entry": {"id": 7, "epsilon": "1/3", "count": "1", "state": "released"}}
DRY_RUN = RECORDED | {"dryRun": True}


@pytest.fixture
def page(server):
    return new_ledger(server.visitor())


@pytest.fixture
def token(page):
    return make_token(page)


def test_three_thirds_spend_a_budget_of_one_and_a_fourth_is_refused(server, token):
    ledger = Ledger(server.url + "/", token + "\n")
    left = [ledger.record("月次集計", Fraction(1, 3)).remaining for _ in range(3)]
    assert left == [Fraction(2, 3), Fraction(1, 3), 0]
    with pytest.raises(Overspend) as refusal:
        ledger.record("One more", "1/3", count=2)
    assert pickle.loads(pickle.dumps(refusal.value)).shortfall == Fraction(2, 3)
    assert (ledger.status().released, ledger.status().answer["name"]) == (1, "Census")


def test_each_kind_of_number_is_recorded_exactly(server, token):
    ledger = Ledger(server.url, token)
    amounts = [ledger.record("Counts", number).epsilon for number in (0.1, 1e-7, Decimal("2E-3"), "１／８")]
    assert amounts == [Fraction(1, 10), Fraction(1, 10**7), Fraction(1, 500), Fraction(1, 8)]
    with pytest.raises(Refused, match=r"^epsilon: "):
        ledger.record("Counts", float("nan"))
    with pytest.raises(TypeError):
        ledger.record("Counts", True)


@settings(max_examples=30)
@given(st.integers(1, 10**15 - 1), st.integers(0, 25))
def test_a_float_is_sent_as_the_decimal_that_was_typed(digits, places):
    class Float64(float):
        def __repr__(self):
            return f"np.float64({super().__repr__()})"

    with Proxy(None, (201, RECORDED)) as proxy:
        Ledger(proxy.url, TOKEN).record("Counts", Float64(f"{digits}e-{places}"))
    assert Fraction(json.loads(proxy.requests[0].body)["epsilon"]) == Fraction(digits, 10**places)


@pytest.mark.parametrize(
    "trouble", [DROP, CUT, (429, ""), (502, "<h1>Down"), (503, {"error": "http_503"}), (504, "<h1>Timed out")]
)
def test_a_retry_records_once_and_the_next_call_records_again(server, page, token, trouble):
    with Proxy(server, trouble, PASS) as proxy:
        ledger = Ledger(proxy.url, token)
        assert [ledger.record("Counts", "0.1").id for _ in range(2)] == [1, 2]
    first, retry, second = (request.headers["Idempotency-Key"] for request in proxy.requests)
    assert first == retry != second
    assert totals(page)[0] == "0.2"


@pytest.mark.parametrize("status", [400, 401, 403, 404, 409, 413, 422, 500, 501])
def test_any_other_error_is_not_retried(status):
    with Proxy(None, (status, ""), (201, RECORDED)) as proxy, pytest.raises(Failed):
        Ledger(proxy.url, TOKEN).record("Counts", "0.1")
    assert len(proxy.requests) == 1


def test_a_retry_sends_the_same_request_after_the_pause_that_was_asked_for(monkeypatch):
    pauses = []
    monkeypatch.setattr(client.time, "sleep", pauses.append)
    with Proxy(None, (504, ""), (504, ""), (429, "", {"Retry-After": "7"}), (201, RECORDED)) as proxy:
        Ledger(proxy.url, TOKEN).record("Counts", "0.1")
    assert pauses == [0.1, 0.2, 7]
    assert len({(request.path, str(request.headers), request.body) for request in proxy.requests}) == 1


@pytest.mark.parametrize("status", [401, 403, 404])
def test_access_that_is_lost_between_attempts_leaves_the_outcome_unknown(status):
    with Proxy(None, (504, ""), (status, {"error": "revoked"})) as proxy, pytest.raises(Failed):
        Ledger(proxy.url, TOKEN).record("Counts", "0.1")
    assert len(proxy.requests) == 2


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_never_followed(status):
    with (
        Proxy(None, (201, RECORDED)) as elsewhere,
        Proxy(None, (status, "", {"Location": elsewhere.url})) as proxy,
        pytest.raises(Failed, match=f"redirected to {elsewhere.url}"),
    ):
        Ledger(proxy.url, TOKEN).record("Counts", "0.1")
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    "script",
    [
        [(200, "<h1>Sign in to the network</h1>")],
        [(201, "<h1>Created</h1>")],
        [(201, {"entry": "made"})],
        [(200, RECORDED)],
        [(201, DRY_RUN)],
        [(201, RECORDED | {"entry": RECORDED["entry"] | {"state": "voided"}})],
        [(403, "<h1>Blocked</h1>")],
        [(500, {"error": "http_500", "message": f"Bearer {TOKEN}"})],
        [(302, "", {"Location": f"/login?token={TOKEN}"})],
        [(503, "")],
        [(429, "", {"Retry-After": "3600"}), (201, RECORDED)],
        [(504, ""), (401, {"error": "unauthorized", "message": "Revoked since"})],
    ],
)
def test_anything_but_the_ledgers_own_answer_fails_without_showing_the_token(script):
    with Proxy(None, *script) as proxy, pytest.raises(Failed) as failure:
        (ledger := Ledger(proxy.url, TOKEN, timeout=0.5)).record("Counts", "0.1")
    assert TOKEN not in "".join(traceback.format_exception(failure.value)) + repr(ledger)


def test_a_server_that_is_not_there_fails():
    with pytest.raises(Failed, match="no answer from"):
        Ledger(f"http://127.0.0.1:{free_port()}", TOKEN, timeout=0.2).status()


@pytest.mark.parametrize(("url", "token"), [(TOKEN, "x"), ("http://localhost", f"{TOKEN}\nx")])
def test_a_bad_address_or_token_is_not_quoted(url, token):
    with pytest.raises(ValueError, match=r"URL|token") as error:
        Ledger(url, token)
    assert TOKEN not in str(error.value)


def test_a_plain_http_proxy_never_sees_the_token(server, token, monkeypatch):
    with Proxy(None, (502, "")) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert Ledger(server.url, token, timeout=5).status().budget == 1
    assert proxy.requests == []


def test_every_attempt_through_an_https_proxy_is_encrypted(monkeypatch):
    address = f"127.0.0.1:{free_port()}"
    with Proxy(None) as proxy:
        monkeypatch.setenv("https_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(Failed):
            Ledger(f"https://{address}", TOKEN, timeout=3).record("Counts", "0.1")
    assert len(proxy.requests) >= 3
    for tunnel in proxy.requests:
        assert tunnel.path == address
        assert tunnel.body.startswith(TLS_HANDSHAKE)
        assert TOKEN not in str(tunnel.headers)


def test_flags_are_sent_only_when_true_and_a_dry_run_is_no_record():
    with Proxy(None, (201, RECORDED), (200, DRY_RUN), (201, RECORDED)) as proxy:
        ledger = Ledger(proxy.url, TOKEN)
        recorded = ledger.record("Counts", "1/3")
        dry = ledger.record("Counts", "1/3", date=date(2026, 5, 1), from_plan=True, dry_run=True)
        with pytest.raises(Failed):
            ledger.record("Counts", "1/3", dry_run=True)
    plain, flagged, _ = (json.loads(request.body) for request in proxy.requests)
    assert plain == {"label": "Counts", "epsilon": "1/3", "count": "1"}
    assert flagged == plain | {"date": "2026-05-01", "fromPlan": True, "dryRun": True}
    assert (bool(recorded), bool(dry), type(dry), hasattr(dry, "id")) == (True, False, DryRun, False)


def test_status_reads_a_period():
    with Proxy(None, (200, FIGURES)) as proxy:
        status = Ledger(proxy.url, TOKEN).status(date(2026, 5, 1))
    assert proxy.requests[0].path == "/api/v1/ledger?date=2026-05-01"
    assert (status.lifetime_epsilon, status.lifetime_budget) == (Fraction(4, 3), None)
    assert (status.period_start, status.period_end) == (date(2026, 4, 1), date(2027, 3, 31))


def test_the_file_works_alone(tmp_path, server, token):
    shutil.copy(client.__file__, tmp_path)
    code = f"import client; print(client.Ledger({server.url!r}, input()).record('Counts', 0.25).remaining)"
    alone = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=tmp_path, input=token, text=True)
    assert alone == "3/4\n"


@pytest.fixture
def run(tmp_path):
    def run(url, token, *arguments):
        without_django = command_after("import sys; sys.modules['django'] = None")
        pipeline = Installation(
            tmp_path / "data", "", without_django, EPSBUDGET_URL=url, EPSBUDGET_TOKEN=token
        )
        return pipeline.run(*arguments)

    yield run
    assert list(tmp_path.iterdir()) == []


def test_the_commands_record_refuse_and_report(run, server, token):
    record = "record", "--label", "Counts", "--epsilon", "1/3", "--count", "2"
    first, second = run(server.url, token, *record), run(server.url, token, *record)
    assert (first.returncode, first.stdout) == (0, "Recorded entry 1. Remaining epsilon: 1/3\n")
    assert (second.returncode, second.stdout, "(overspend)" in second.stderr) == (3, "", True)
    assert json.loads(run(server.url, token, "status").stdout)["releasedEpsilon"] == "2/3"
    assert run(server.url, "", "status").returncode == 2


@pytest.mark.parametrize(
    ("flags", "answer", "exit_code", "said"),
    [
        (["--from-plan"], (201, RECORDED), 0, "warning: This ledger is nearly full."),
        (["--dry-run"], (200, DRY_RUN), 4, "nothing recorded"),
        (["--dry-run"], (409, {"error": "no_such_plan", "message": "No plan."}), 3, "No plan."),
        ([], (403, {"error": "forbidden", "message": "Read only."}), 3, "Read only."),
        ([], (200, "<h1>Welcome</h1>"), 1, "HTTP 200"),
    ],
)
def test_the_exit_code_tells_the_outcome(run, flags, answer, exit_code, said):
    with Proxy(None, answer) as proxy:
        result = run(proxy.url, TOKEN, "record", "--label", "Counts", "--epsilon", "1/3", *flags)
    assert result.returncode == exit_code
    assert said in result.stderr
