"""The API against real worker processes."""

import os
import re
import subprocess
import sys
from datetime import date
from fractions import Fraction
from functools import partial

import pytest

from epsbudget.client import Ledger, Overspend, Refused

from .epsbudget.proxy import DROP, PASS, Proxy
from .servers import ROOT
from .steps import Pipeline, add_entry, make_token, new_ledger, totals

PROGRAMS = {"sh": "sh", "python": sys.executable}


@pytest.fixture
def ledger(server):
    return new_ledger(server.visitor(), "10")


@pytest.fixture
def api(server, ledger):
    return Pipeline(server.visitor(), make_token(ledger))


def test_a_chunked_body_is_read(api):
    chunks = iter([b'{"label": "Streamed", ', b'"epsilon": 0.5}'])
    assert (
        api.visitor.request("POST", "/api/v1/ledger/entries", chunks, api.headers).json["releasedEpsilon"]
        == "0.5"
    )


def publishes(language, url, token):
    """Runs the API page's first example in this language."""
    code = re.search(rf"```{language}\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.S)[1]
    env = os.environ | {"EPSBUDGET_URL": url, "EPSBUDGET_TOKEN": token, "no_proxy": "*"}
    run = subprocess.run([PROGRAMS[language], "-c", code], env=env, cwd=ROOT, capture_output=True, text=True)
    assert ("Publishing" in run.stdout) == (run.returncode == 0)
    return run.returncode == 0


@pytest.mark.parametrize("language", PROGRAMS)
def test_the_documented_recipes_record_before_they_publish(server, language):
    ledger = new_ledger(server.visitor(), "0.2")
    token = make_token(ledger)
    for answer in (301, "", {"Location": server.url + "/api/v1/ledger/entries"}), (200, "Sign in"):
        with Proxy(server, answer) as proxy:
            assert not publishes(language, proxy.url, token)
    with Proxy(server, DROP, PASS) as proxy:
        assert publishes(language, proxy.url, token)
    assert totals(ledger) == ("0.1", "0", "0.1")
    assert [publishes(language, server.url, token) for _ in range(2)] == [True, False]
    assert totals(ledger) == ("0.2", "0", "0")


def test_the_client_releases_a_years_plan_under_its_name(server):
    page = new_ledger(server.visitor(), "1", renews="year", lifetimeBudget="5")
    add_entry(page, "1/3", state="planned", label="Counts", date="2026-01-31", repeats="month", times=3)
    client = Ledger(server.url, make_token(page, name="Nightly"))
    release = partial(client.record, "Counts", Fraction(1, 3), date=date(2026, 2, 1), confirm_past=True)
    with pytest.raises(Overspend, match="fromPlan"):
        release()
    assert not release(from_plan=True, dry_run=True)
    assert [release(from_plan=True).id for _ in range(3)] == [1, 2, 3]
    with pytest.raises(Refused, match="No planned entry"):
        release(from_plan=True)

    reader = Ledger(server.url, make_token(page, name="CI", access="read"))
    status = reader.status(date(2026, 6, 1))
    assert (status.released, status.remaining, status.period_end) == (1, 0, date(2026, 12, 31))
    with pytest.raises(Refused, match="only read"):
        reader.record("Counts", 0.1)
    assert (
        page.visitor.get(page.url, date="2026-06-01").text(".entries").count("Recorded by token “Nightly”")
        == 3
    )


def test_a_report_link_stays_out_of_the_log(server, ledger):
    link = ledger.follow("Sharing").submit("new-share-link").text("#secret").removeprefix(server.url)
    reader = server.visitor()
    answers = (
        reader.get(link),
        reader.get(link + "0"),
        reader.request("GET", link, headers={"Host": "other.example"}),
    )
    assert [answer.status for answer in answers] == [200, 404, 400]
    assert link.partition("key=")[2] not in server.log
