import gc
import os
import signal
from datetime import datetime, timedelta

import pytest
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.utils import timezone, translation
from hypothesis import HealthCheck, settings

from .servers import POSTGRES, Installation
from .visitor import InProcessVisitor, shared_handler

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and the servers that are tested would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def is_slow(item):
    """It has a fixture that starts a browser or a server, or its module imports the means to start one."""
    if {"chromium", "installation", "server"}.intersection(item.fixturenames):
        return True
    return hasattr(item.module, "Installation") or hasattr(item.module, "Postgres")


@pytest.hookimpl(tryfirst=True)  # Before `-m` chooses.
def pytest_collection_modifyitems(items):
    for item in items:
        if is_slow(item):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Parsed pages are full of cycles. Collect them seldom, and never search the imported code for more."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_runtest_setup(item):
    if item.get_closest_marker("postgres") and not POSTGRES:
        pytest.skip("no PostgreSQL; run `python -m tests.postgres make test`")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("EPSBUDGET_TEST_NO_SKIP"):
        report.outcome = "failed"
    return report


@receiver(setting_changed)
def reload_middleware(**_):
    shared_handler.cache_clear()


@pytest.fixture(autouse=True)
def english():
    """A request leaves its language active in the thread."""
    translation.activate("en")


@pytest.fixture
def clock(monkeypatch):
    """Sets the time, as in clock("2026-04-01T00:00+09:00"), or moves it on, as in clock(days=1)."""

    def move(moment=None, **duration):
        then = datetime.fromisoformat(moment) if moment else timezone.now() + timedelta(**duration)
        monkeypatch.setattr(timezone, "now", lambda: then)

    return move


@pytest.fixture
def anonymous():
    """A visitor for whom any database query fails the test."""
    return InProcessVisitor()


@pytest.fixture
def visitor(db):
    return InProcessVisitor()


@pytest.fixture
def stranger(db):
    return InProcessVisitor()


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path / "data") as installation:
        yield installation


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Two real workers, shared by the tests that do not stop them."""
    with Installation(tmp_path_factory.mktemp("server") / "data") as installation:
        yield installation.serve("--workers", "2")
