"""Which requests wait for which."""

from threading import Event
from types import SimpleNamespace

import pytest
from django.urls import get_resolver
from django.utils import translation

from epsbudget.server.thread_pools import POOL_BY_URL_NAME, Pool, choose_pool
from epsbudget.server.waitress_adapter import Dispatcher

ID = "7c1f0e5b-9a00-4000-8000-000000000000"
LEDGER = f"/ja/ledgers/{ID}/"
CALCULATOR = [
    "GET /",
    "GET /ja/",
    "GET /en/answer/",
    "POST /en/display/",
    "POST /ja/recent/clear/",
    "GET /api/v1/plan",
    "GET /static/site.css",
    "GET /xx/nowhere/",
]
HEALTH = ["GET /healthz"]
SAVED_WORK = [f"GET {LEDGER}", "POST /api/v1/ledger/entries", f"GET {LEDGER}import/", f"GET /{LEDGER}"]
IMPORTS = [f"POST {LEDGER}import/", f"GET {LEDGER}import/{ID}/"]
REPORTS = [f"GET {LEDGER}export.csv", f"GET {LEDGER}export.xlsx", f"GET {LEDGER}report/", "GET /en/report/"]


@pytest.mark.parametrize(
    ("slow", "served", "waiting"),
    [
        (IMPORTS[:1], CALCULATOR + HEALTH + SAVED_WORK + REPORTS, IMPORTS),
        (REPORTS[:1], REPORTS, []),
        (REPORTS[:2], CALCULATOR + HEALTH + SAVED_WORK + IMPORTS, REPORTS),
        (SAVED_WORK[:1] * 4, CALCULATOR + HEALTH + IMPORTS + REPORTS, SAVED_WORK),
        (HEALTH * 2, CALCULATOR + SAVED_WORK + IMPORTS + REPORTS, HEALTH),
    ],
)
def test_slow_requests_delay_only_their_own_kind(slow, served, waiting):
    dispatcher, finish = Dispatcher(), Event()

    def send(line, service=None):
        command, path = line.split()
        done = Event()
        request = SimpleNamespace(command=command, path=path, error=None)
        dispatcher.add_task(SimpleNamespace(requests=[request], service=service or done.set))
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


@pytest.mark.parametrize("name", POOL_BY_URL_NAME)
def test_each_name_with_a_pool_is_a_route(name):
    assert name in get_resolver().reverse_dict


def test_choosing_a_pool_leaves_the_active_language_alone():
    assert choose_pool("GET", LEDGER) is Pool.SAVED_WORK
    assert translation.get_language() == "en"
