"""Which requests wait for which."""

from threading import Event
from types import SimpleNamespace

import pytest

from epsbudget.server.thread_pools import ThreadPools

LEDGER = "/ja/ledgers/7c1f/"
CALCULATOR = ["GET /", "GET /ja/", "GET /en/answer/", "POST /en/display/", "GET /api/v1/plan", "GET /healthz"]
SAVED_WORK = [f"GET {LEDGER}", "POST /api/v1/ledger/entries", f"GET {LEDGER}import/"]
IMPORTS = [f"POST {LEDGER}import/", f"GET {LEDGER}import/5b9a/"]
REPORTS = [f"GET {LEDGER}export.csv", f"GET {LEDGER}export.xlsx", f"GET {LEDGER}report/", "GET /en/report/"]


@pytest.mark.parametrize(
    ("slow", "served", "waiting"),
    [
        (IMPORTS[:1], CALCULATOR + SAVED_WORK + REPORTS, IMPORTS),
        (REPORTS[:1], REPORTS, []),
        (REPORTS[:2], CALCULATOR + SAVED_WORK + IMPORTS, REPORTS),
        (SAVED_WORK[:1] * 4, CALCULATOR + IMPORTS + REPORTS, SAVED_WORK),
    ],
)
def test_slow_requests_delay_only_their_own_kind(slow, served, waiting):
    pools, finish = ThreadPools(), Event()

    def send(line, service=None):
        (command, path), done = line.split(), Event()
        request = SimpleNamespace(command=command, path=path, error=None)
        pools.add_task(SimpleNamespace(requests=[request], service=service or done.set))
        return done

    try:
        for line in slow:
            send(line, finish.wait)
        queued = [send(line) for line in waiting]
        assert [line for line in served if not send(line).wait(5)] == []
        assert not any(done.is_set() for done in queued)
    finally:
        finish.set()
    assert all(done.wait(5) for done in queued)
