"""`make stress`: load and failures on loopback, on both databases. Linux only; the full disk needs root.

ARGS is the seconds of plain mixed load, 60 by default.
"""

import itertools
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from http.client import HTTPException
from pathlib import Path

from tests.examples import WORKED
from tests.postgres import Postgres
from tests.servers import Installation, wait_for
from tests.steps import Pipeline, make_token, new_ledger, save_scenario, scenario_names, totals, upload

from . import responsiveness
from .inputs import as_csv, history, plan_query

CLIENTS = 32
IMPORTED_ROWS = 20_000


class Client:
    """Reads, saves and records, and remembers what the server acknowledged."""

    def __init__(self, server, shared):
        self.visitor, self.shared = server.visitor(), shared
        self.ledger = new_ledger(self.visitor, "1e6")
        self.own = Pipeline(server.visitor(), make_token(self.ledger))
        self.save_form = self.visitor.get("/en/", **WORKED).fields("save-scenario") | WORKED
        self.scenarios, self.labels, self.statuses = set(), {self.own: set(), shared: set()}, Counter()

    def step(self):
        name, kind = f"{random.getrandbits(64):x}", random.random()
        if kind < 0.3:
            return self.visitor.get(f"/ja/?{plan_query()}")
        if kind < 0.45:
            return self.visitor.get(self.ledger.url)
        if kind < 0.6:
            fields = self.save_form | {"name": name, "submission": name}  # A form's token acts once.
            answer = self.visitor.post("/en/scenarios/new/", fields, follow=False)
            acknowledged = self.scenarios
        else:
            api = random.choice([self.own, self.shared])
            answer = api.post({"label": name, "epsilon": f"1/{random.randint(1, 20)}"}, key=name)
            acknowledged = self.labels[api]
        if answer.status in (201, 302):
            acknowledged.add(name)
        return answer

    def run(self, deadline):
        while time.monotonic() < deadline:
            try:
                self.statuses[self.step().status] += 1
            except (OSError, HTTPException):
                self.statuses["no answer"] += 1
                time.sleep(0.1)


def under_load(server, title, seconds, trouble=None, expected=(), tolerated=()):
    shared = Pipeline(server.visitor(), make_token(new_ledger(server.visitor(), "1e6")))
    clients, deadline = [Client(server, shared) for _ in range(CLIENTS)], time.monotonic() + seconds
    with ThreadPoolExecutor(CLIENTS) as pool:
        runs = [pool.submit(client.run, deadline) for client in clients]
        if trouble:
            time.sleep(3)
            trouble()
    for run in runs:
        run.result()
    wait_for(lambda: server.visitor().get("/healthz").status == 200)

    statuses = sum((client.statuses for client in clients), Counter())
    assert set(statuses) <= {200, 201, 302, *expected, *tolerated}, statuses
    assert not expected or set(statuses) & set(expected), "the trouble was never felt"
    for api in shared, *(client.own for client in clients):
        entries = api.entries()
        assert {label for client in clients for label in client.labels.get(api, ())} <= {
            e["label"] for e in entries
        }
        assert sum(Fraction(entry["epsilon"]) for entry in entries) == Fraction(
            api.get().json["releasedEpsilon"]
        )
    for client in clients:
        assert client.scenarios <= set(scenario_names(save_scenario(client.visitor, "Afterwards")))
    print(f"  {title}: {dict(statuses)}; every acknowledged write is there", flush=True)


def kill_workers(server):
    for worker in server.workers():
        os.kill(worker, signal.SIGKILL)


def hang(postgres):
    with postgres.hung():
        time.sleep(8)


def restart(server):
    server.kill()
    time.sleep(0.5)
    return server.installation.serve("--workers", "2", port=server.port)


def kill_during_imports(server):
    """Later each time, until an import gets through."""
    data, outcomes = as_csv(history(IMPORTED_ROWS)), []
    ledger = new_ledger(server.visitor(), "1e6")
    preview, api = upload(ledger, data), Pipeline(server.visitor(), make_token(ledger))
    for delay in itertools.islice(itertools.count(0.4, 0.3), 30):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(preview.submit, "confirm-import")
            time.sleep(delay)
            server = restart(server)
        outcomes.append(len(api.entries()))
        assert api.get().json["releasedEpsilon"] == totals(ledger)[0]
        if outcomes[-1]:
            break
    assert set(outcomes) == {0, IMPORTED_ROWS}, outcomes
    print(f"  kill -9 during an import: entries after each kill {outcomes}", flush=True)
    return server


@contextmanager
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m,mode=1777", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with (disk / "ballast").open("wb", buffering=0) as ballast, suppress(OSError):
        for _ in range(400):
            ballast.write(bytes(2**20))
    time.sleep(10)
    (disk / "ballast").unlink()


@contextmanager
def serving(database, disk=None, workers=2):
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(Postgres(disk)) if database == "PostgreSQL" else None
        place = {"EPSBUDGET_DATA_DIR": str(disk / "data")} if disk else {}
        installation = Installation(scratch / "data", postgres.url if postgres else "", **place)
        yield stack.enter_context(installation).serve("--workers", str(workers)), postgres


def stress(database, seconds):
    print(database, flush=True)
    with serving(database, workers=1) as (server, postgres):
        responsiveness.measure(server, postgres)
    with serving(database) as (server, postgres):
        under_load(server, f"{seconds} s of mixed load", seconds)
        under_load(server, "kill -9 of the workers", 15, lambda: kill_workers(server), ["no answer"])
        server = kill_during_imports(server)
        if postgres:
            # Requests wait, except one that needs a new connection.
            under_load(
                server, "PostgreSQL hung for eight seconds", 15, lambda: hang(postgres), tolerated=[503]
            )
            under_load(
                server,
                "PostgreSQL crashed and restarted",
                15,
                lambda: (postgres.stop(), time.sleep(2), postgres.start()),
                [503],
            )
        under_load(
            server, "kill -9 of the whole server, and a new start", 15, lambda: restart(server), ["no answer"]
        )
    if os.geteuid():
        print("  A full disk: not run, as mounting one needs root")
        return
    with small_disk() as disk, serving(database, disk) as (server, _):
        under_load(server, "A full disk for ten seconds", 20, lambda: fill(disk), [503])


if __name__ == "__main__":
    for database in "SQLite", "PostgreSQL":
        stress(database, int(sys.argv[1]) if sys.argv[1:] else 60)
