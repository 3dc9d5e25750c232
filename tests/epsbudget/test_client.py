"""The client and its commands, against a real server behind a proxy that misbehaves."""

import json
import pickle
import shutil
import subprocess
import sys
import time
import traceback
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epsbudget import client
from epsbudget.client import DryRun, Failed, Ledger, Overspend, Refused, Unreachable

from ..postgres import free_port
from ..servers import Installation, command_after
from ..steps import add_entry, make_token, new_ledger, totals
from .proxy import CUT, CUT_HEADERS, CUT_UNMEASURED, DELAY, DROP, PASS, TRICKLE, TRICKLE_HEADERS, Proxy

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
    "trouble",
    [
        DROP,
        CUT,
        CUT_HEADERS,
        CUT_UNMEASURED,
        (429, ""),
        (502, "<h1>Down"),
        (503, {"error": "http_503"}),
        (504, "<h1>Timed out"),
    ],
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


@pytest.mark.parametrize("status", [400, 401, 403, 404, 409, 413, 422])
def test_a_gateways_refusal_after_a_lost_answer_leaves_the_outcome_unknown(server, page, token, status):
    with Proxy(server, DROP, (status, {"error": "blocked"})) as proxy, pytest.raises(Failed, match="blocked"):
        Ledger(proxy.url, token).record("Counts", "0.1")
    assert totals(page)[0] == "0.1"


def test_an_attempt_that_lands_after_its_retry_was_refused_is_not_called_refused(server, page, monkeypatch):
    monkeypatch.setattr(client, "SILENCE_SECONDS", 0.2)
    overspend = 409, {"error": "overspend", "shortfall": "0.1"}
    with Proxy(server, DELAY, overspend) as proxy:
        with pytest.raises(Failed, match="may have been recorded"):
            Ledger(proxy.url, make_token(page)).record("Counts", "0.1")
        proxy.requests[0].deliver()
    assert totals(page)[0] == "0.1"


@pytest.mark.parametrize(("first_status", "dry_run"), [(429, False), (504, True)])
def test_a_refusal_is_certain_if_no_earlier_attempt_can_have_recorded(first_status, dry_run):
    with Proxy(None, (first_status, ""), (409, {"error": "no_such_plan"})) as proxy, pytest.raises(Refused):
        Ledger(proxy.url, TOKEN).record("Counts", "0.1", dry_run=dry_run)


@pytest.mark.parametrize("trouble", [DELAY, TRICKLE, TRICKLE_HEADERS])
def test_the_timeout_holds_however_slowly_the_answer_comes(server, token, trouble):
    with Proxy(server, trouble) as proxy:
        start = time.monotonic()
        with pytest.raises(Failed, match="timed out"):
            Ledger(proxy.url, token, timeout=0.4).record("Counts", "0.1")
        assert time.monotonic() - start < 1.5


def test_an_answer_that_trickles_past_the_timeout_is_hung_up_on(server, token):
    with Proxy(server, TRICKLE) as proxy:
        with pytest.raises(Failed):
            Ledger(proxy.url, token, timeout=0.4).status()
        assert proxy.client_hung_up.wait(5)


def test_a_job_resumes_with_its_key(server, page, token):
    with Proxy(server, DROP, (500, "")) as proxy, pytest.raises(Failed):
        Ledger(proxy.url, token).record("Counts", "0.1", key="draw 1")
    ledger = Ledger(server.url, token)
    assert ledger.record("Counts", "0.1", key="draw 1").id == 1
    with pytest.raises(Refused) as refusal:
        ledger.record("Counts", "0.2", key="draw 1")
    assert (refusal.value.code, refusal.value.index, totals(page)[0]) == ("key_reused", None, "0.1")


@pytest.mark.parametrize("key", ["", " ", "a\nb", "鍵", "k" * 256])
def test_a_key_that_cannot_be_sent_as_it_is_sends_nothing(key):
    with Proxy(None, (201, RECORDED)) as proxy, pytest.raises(ValueError, match="the key"):
        Ledger(proxy.url, TOKEN).record("Counts", "0.1", key=key)
    assert proxy.requests == []


def test_a_batch_that_does_not_fit_records_nothing_and_names_the_entry(server, page, token):
    with pytest.raises(Overspend, match="index 2") as refusal:
        Ledger(server.url, token).record_all({"label": "Counts", "epsilon": each} for each in (0.4, 0.4, 0.3))
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (copy.index, copy.shortfall, totals(page)[0]) == (2, Fraction(1, 10), "0")


def test_a_batch_whose_answer_is_lost_is_recorded_once(server, token):
    entries = [{"label": "Counts", "epsilon": "1/1000", "note": "注" * 200}] * 1000
    with Proxy(server, DROP, PASS) as proxy:
        batch = Ledger(proxy.url, token).record_all(entries)
    assert [entry.id for entry in batch.entries] == list(range(1, 1001))
    assert batch.remaining == 0


@pytest.mark.parametrize("extra", [{"dry_run": True}, {"key": "k"}, {"cuont": 2}, {"from_plan": "false"}])
def test_a_batch_with_a_wrong_argument_sends_nothing(extra):
    entry = {"label": "Counts", "epsilon": "0.1"}
    with Proxy(None, (500, "")) as proxy, pytest.raises(TypeError, match="index 1"):
        Ledger(proxy.url, TOKEN).record_all([entry, entry | extra])
    assert proxy.requests == []


@pytest.mark.parametrize(
    "answer",
    [
        RECORDED,
        FIGURES | {"entries": [RECORDED["entry"]]},
        FIGURES | {"entries": [RECORDED["entry"]] * 2, "dryRun": True},
        FIGURES | {"entries": [RECORDED["entry"], RECORDED["entry"] | {"state": "planned"}]},
    ],
)
def test_a_batch_fails_unless_every_release_is_confirmed(answer):
    with Proxy(None, (201, answer)) as proxy, pytest.raises(Failed):
        Ledger(proxy.url, TOKEN).record_all([{"label": "Counts", "epsilon": "1/3"}] * 2)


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


@pytest.mark.parametrize("status", [403, 407, 502])
def test_a_proxy_that_refuses_the_tunnel_leaves_no_doubt(run, monkeypatch, status):
    job = "record", "--label", "Counts", "--epsilon", "0.1", "--timeout", "1"
    with Proxy(None, (status, "")) as proxy:
        monkeypatch.setenv("https_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        result = run(f"https://127.0.0.1:{free_port()}", TOKEN, *job)
    assert result.returncode == 1
    assert str(status) in result.stderr
    assert "nothing was recorded" in result.stderr


def test_a_request_that_was_sent_is_never_called_unreachable():
    with Proxy(None, (504, ""), (429, "")) as proxy, pytest.raises(Failed) as failure:
        Ledger(proxy.url, TOKEN, timeout=0.5).record("Counts", "0.1")
    assert not isinstance(failure.value, Unreachable)


@pytest.mark.parametrize("command", [["status"], ["record", "--label", "A", "--epsilon", "1"]])
def test_a_password_for_an_encrypted_proxy_is_not_sent_in_plain_text(run, monkeypatch, command):
    with Proxy(None, (407, "")) as proxy:
        monkeypatch.setenv("https_proxy", f"HTTPS://job:hunter2@127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "")
        result = run(f"https://127.0.0.1:{free_port()}", TOKEN, *command)
    assert (result.returncode, proxy.requests) == (2, [])
    assert "would be sent unencrypted" in result.stderr
    assert "hunter2" not in result.stderr


@pytest.mark.parametrize(
    ("prefix", "no_proxy", "is_used"),
    [("https://", "", True), ("http://job:hunter2@", "", True), ("https://job:hunter2@", "127.0.0.1", False)],
)
def test_other_proxy_settings_are_followed(monkeypatch, prefix, no_proxy, is_used):
    with Proxy(None, (407, "")) as proxy:
        monkeypatch.setenv("https_proxy", f"{prefix}127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", no_proxy)
        with pytest.raises(Failed):
            Ledger(f"https://127.0.0.1:{free_port()}", TOKEN, timeout=0.5).status()
    assert bool(proxy.requests) == is_used


@pytest.mark.parametrize("arguments", [["status", "--date"], ["record", "--epsilon", "1", "--label"]])
def test_an_argument_that_is_not_utf8_is_wrong_usage(run, arguments):
    with Proxy(None, (500, "")) as proxy:
        result = run(proxy.url, TOKEN, *arguments, "集計".encode("shift_jis"))
    assert (result.returncode, proxy.requests) == (2, [])
    assert f"{arguments[-1]}: this is not valid utf-8 text" in result.stderr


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


def test_what_an_older_server_leaves_out_is_none():
    with Proxy(None, (201, RECORDED)) as proxy:
        recorded = Ledger(proxy.url, TOKEN).record("Counts", "1/3")
    assert (recorded.overdue_plans, recorded.next_due, recorded.planned_for) == (None, None, None)


def test_a_date_long_past_is_recorded_only_once_confirmed(server):
    ledger = Ledger(server.url, make_token(new_ledger(server.visitor(), renews="year")))
    with pytest.raises(Refused) as refusal:
        ledger.record("Counts", "0.1", date="2016-01-05")
    assert refusal.value.code == "past_date"
    recorded = ledger.record("Counts", "0.1", date="2016-01-05", confirm_past=True)
    assert (recorded.period_start, recorded.released) == (date(2016, 1, 1), Fraction(1, 10))


def test_the_status_counts_overdue_plans_and_a_release_names_the_plan_that_it_took(server, page, token):
    for day in "2020-01-15", "2020-02-15", "2099-01-15":
        add_entry(page, "0.1", state="planned", date=day)
    ledger = Ledger(server.url, token)
    status = ledger.status()
    assert (status.overdue_plans, status.next_due) == (2, date(2099, 1, 15))
    recorded = ledger.record("Counts", "0.1", from_plan=True)
    assert (recorded.planned_for, recorded.overdue_plans) == (date(2020, 1, 15), 1)
    unplanned = {"label": "Counts", "epsilon": "0.1"}
    batch = ledger.record_all([unplanned, unplanned | {"from_plan": True}])
    assert [entry.planned_for for entry in batch.entries] == [None, date(2020, 2, 15)]


def test_the_file_works_alone(tmp_path, server, token):
    shutil.copy(client.__file__, tmp_path)
    code = f"import client; print(client.Ledger({server.url!r}, input()).record('Counts', 0.25).remaining)"
    alone = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=tmp_path, input=token, text=True)
    assert alone == "3/4\n"


@pytest.fixture
def run(tmp_path):
    def run(url, token, *arguments, stdin="", stdout=subprocess.PIPE, stderr=subprocess.PIPE):
        without_django = command_after("import sys; sys.modules['django'] = None")
        pipeline = Installation(tmp_path / "data", "", EPSBUDGET_URL=url, EPSBUDGET_TOKEN=token)
        return subprocess.run(
            [*without_django, *arguments],
            env=pipeline.env,
            input=stdin,
            stdout=stdout,
            stderr=stderr,
            text=True,
            timeout=60,
        )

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


def test_a_file_is_tried_then_recorded_exactly_and_once(run, server, token, tmp_path_factory):
    entries = """[{"label": "A", "epsilon": 0.10000000000000000001, "count": 2, "confirm_future": false},
                  {"label": "B", "epsilon": "0.7", "date": "2099-01-01", "confirmFuture": true}]"""
    file = tmp_path_factory.mktemp("job") / "entries.json"
    file.write_text(entries)
    dry = run(server.url, token, "record", "--file", file, "--key", "draw", "--dry-run")
    assert (dry.returncode, dry.stdout) == (4, "")
    first = run(server.url, token, "record", "--file", file, "--key", "draw")
    resumed = run(server.url, token, "record", "--file", "-", "--key", "draw", stdin=entries)
    assert (first.returncode, resumed.returncode) == (0, 0)
    assert (
        first.stdout == resumed.stdout == "Recorded entries 1, 2. Remaining epsilon: 0.09999999999999999998\n"
    )
    assert "warning: 90 percent" in first.stderr


@pytest.mark.parametrize(
    ("entries", "flags", "said"),
    [
        ('[{"label": "A", "epsilon": 1, "cuont": 2}]', [], "'cuont' is not a field"),
        ('[{"label": "A", "epsilon": 1, "dryRun": true}]', [], "use --dry-run"),
        ('[{"label": "A", "epsilon": 1, "state": "planned"}]', [], "'state' is not a field"),
        ('[{"label": "A", "epsilon": 1, "epsilon": 2}]', [], "twice"),
        ('[{"label": "A", "epsilon": 1, "fromPlan": true, "from_plan": false}]', [], "both of its names"),
        ('[{"label": "A", "epsilon": 1, "confirmOverspend": "false"}]', [], "true or false"),
        ('[{"label": "A"}]', [], "epsilon"),
        ('{"label": "A", "epsilon": 1}', [], "JSON array"),
        ("", [], "not JSON"),
        ('[{"label": "A", "epsilon": 1}]', ["--count", "2"], "--count cannot go with --file"),
        ('[{"label": "A", "epsilon": 1}]', ["--key", ""], "the key"),
    ],
)
def test_a_file_that_could_be_misread_is_not_sent(run, entries, flags, said):
    with Proxy(None, (500, "")) as proxy:
        result = run(proxy.url, TOKEN, "record", "--file", "-", *flags, stdin=entries)
    assert (result.returncode, proxy.requests) == (2, [])
    assert said in result.stderr


@pytest.mark.parametrize(
    ("minimum", "exit_code"), [("2/3", 0), ("0.66666666666666666667", 5), ("1/0", 2), ("1e999999999", 2)]
)
def test_the_minimum_remaining_is_compared_exactly(run, minimum, exit_code):
    with Proxy(None, (200, FIGURES)) as proxy:
        assert run(proxy.url, TOKEN, "status", "--min-remaining", minimum).returncode == exit_code


def test_a_job_that_runs_twice_is_told_that_it_took_a_later_plan(run, server, page, token):
    add_entry(page, "0.5", state="planned", date="2020-07-15", repeats="month", times=2)
    job = "record", "--label", "Counts", "--epsilon", "0.5", "--from-plan", "--date", "2020-07-15"
    first, second = run(server.url, token, *job), run(server.url, token, *job)
    assert first.stdout == "Recorded entry 1 (planned for 2020-07-15). Remaining epsilon: 0\n"
    assert first.stderr == ""
    assert second.stdout == "Recorded entry 2 (planned for 2020-08-15). Remaining epsilon: 0\n"
    assert (second.returncode, second.stderr.count("epsbudget: warning: ")) == (0, 1)


def test_each_entry_of_a_file_is_printed_with_its_own_plan(run):
    entries = [RECORDED["entry"] | {"plannedFor": "2026-08-15"}, RECORDED["entry"] | {"id": 8}]
    file = json.dumps([{"label": "Counts", "epsilon": "1/3"}] * 2)
    with Proxy(None, (201, FIGURES | {"entries": entries})) as proxy:
        result = run(proxy.url, TOKEN, "record", "--file", "-", stdin=file)
    assert result.stdout == "Recorded entries 7 (planned for 2026-08-15), 8. Remaining epsilon: 2/3\n"


@pytest.mark.parametrize(
    ("arguments", "confirmation", "exit_code"),
    [
        (["--label", "A", "--epsilon", "0.1", "--date", "2016-01-05", "--confirm-past"], {}, 0),
        (["--file", "-", "--confirm-past"], {}, 0),
        (["--file", "-"], {"confirmPast": True}, 0),
        (["--file", "-", "--confirm-future"], {}, 3),
    ],
)
def test_a_past_date_is_confirmed_by_option_or_in_the_file(run, server, arguments, confirmation, exit_code):
    token = make_token(new_ledger(server.visitor(), renews="year"))
    file = json.dumps([{"label": "A", "epsilon": "0.1", "date": "2016-01-05"} | confirmation])
    assert run(server.url, token, "record", *arguments, stdin=file).returncode == exit_code


@pytest.mark.parametrize(
    ("overdue", "maximum", "exit_code", "said"),
    [
        ({"overduePlans": 2}, "2", 0, ""),
        ({"overduePlans": 1}, "0", 5, "overdue plans, 1, is above"),
        ({"overduePlans": 0}, "-1", 2, "a whole number"),
        ({}, "0", 1, "does not count overdue plans"),
    ],
)
def test_more_overdue_plans_than_the_maximum_raise_the_alarm(run, overdue, maximum, exit_code, said):
    with Proxy(None, (200, FIGURES | overdue)) as proxy:
        result = run(proxy.url, TOKEN, "status", "--max-overdue", maximum)
    assert result.returncode == exit_code
    assert said in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("arguments", "answer", "exit_code"),
    [
        (["record", "--label", "A", "--epsilon", "1/3"], (201, RECORDED), 0),
        (["record", "--label", "A", "--epsilon", "1/3", "--dry-run"], (200, DRY_RUN), 4),
        (["record"], (500, ""), 2),
        (["status"], (200, FIGURES), 1),
    ],
)
def test_the_exit_code_is_a_documented_one_when_the_output_is_full(run, arguments, answer, exit_code):
    with Proxy(None, answer) as proxy, Path("/dev/full").open("w") as full:
        assert run(proxy.url, TOKEN, *arguments, stdout=full, stderr=full).returncode == exit_code
