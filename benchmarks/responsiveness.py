"""Part of `make stress`: how long quick requests wait while one worker is in trouble."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil

from tests.steps import Pipeline, make_token, new_ledger, upload

from .inputs import as_csv, history, plan_query

IMPORT_BYTES = 9_600_000
ROWS = 20_000


def timed(request, status):
    start = time.perf_counter()
    assert request().status == status
    return time.perf_counter() - start


def megabytes(worker):
    total = 0
    for process in worker, *worker.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def meanwhile(server, title, actions):
    """Runs the actions at once, and returns what they return."""
    visitor, api = (
        server.visitor(),
        Pipeline(server.visitor(), make_token(new_ledger(server.visitor(), "1e6"))),
    )
    worker, samples, start = psutil.Process(*server.workers()), [], time.perf_counter()
    with ThreadPoolExecutor(len(actions)) as pool:
        runs = [pool.submit(action) for action in actions]
        while not all(run.done() for run in runs):
            page = timed(lambda: visitor.get(f"/ja/?{plan_query()}"), 200)
            post = timed(lambda: api.post({"label": "Counts", "epsilon": "0.1"}), 201)
            samples.append((page, post, megabytes(worker)))
            time.sleep(0.05)
    page, post, memory = map(max, zip(*samples, strict=True))
    print(
        f"  {title} ({time.perf_counter() - start:.0f} s): at worst the calculator took {page:.2f} s, "
        f"a POST {post:.2f} s and the worker {memory:.0f} MB",
        flush=True,
    )
    return [run.result() for run in runs]


def heavy_requests(server):
    rows = history(ROWS)
    data = as_csv(rows)
    # Trailing spaces take up the bytes without reaching the ledger's limit on text.
    padding = " " * ((IMPORT_BYTES - len(data.encode())) // ROWS)
    data = as_csv([(*row[:-1], row[-1] + padding) for row in rows])
    ledgers = [new_ledger(server.visitor(), "1e6") for _ in range(4)]
    imports = [lambda ledger=ledger: upload(ledger, data).submit("confirm-import") for ledger in ledgers]
    assert {page.status for page in meanwhile(server, "Four imports of 9.6 MB", imports)} == {200}
    for path in "export.xlsx", "report/":
        reads = [lambda ledger=ledger, path=path: ledger.visitor.get(ledger.url + path) for ledger in ledgers]
        assert {page.status for page in meanwhile(server, f"Four of {path}", reads)} == {200}


def stalled_uploads(server):
    with ExitStack() as stalled:
        for _ in range(100):
            stalled.enter_context(server.send("POST /en/ledgers/new/", "Content-Length: 5000000"))
        meanwhile(server, "A hundred stalled uploads", [lambda: time.sleep(2)])


def connections_after_bursts(server, postgres):
    import psycopg

    ledger, counts = new_ledger(server.visitor()), []
    others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
    for pause in 0, 35:
        time.sleep(pause)
        with ThreadPoolExecutor(16) as pool:
            list(pool.map(ledger.visitor.get, [ledger.url, ledger.url + "report/", "/healthz"] * 16))
        time.sleep(0.5)
        with psycopg.connect(postgres.url) as connection:
            counts += connection.execute(others).fetchone()
    assert max(counts) <= 4, counts
    print(f"  Bursts 35 s apart: {counts} connections", flush=True)


def hung_postgresql(server, postgres):
    visitor = new_ledger(server.visitor()).visitor
    session = {name: value for name, value in visitor.cookies.items() if name.endswith("session")}
    returning = server.visitor(session)
    with postgres.hung():
        first = timed(lambda: returning.get("/en/"), 200)
        later = timed(lambda: returning.get("/en/"), 200)
        health = timed(lambda: visitor.get("/healthz"), 503)
    print(
        f"  PostgreSQL hung: the calculator with a session took {first:.2f} s, then {later:.2f} s; "
        f"/healthz gave 503 after {health:.2f} s",
        flush=True,
    )


def measure(server, postgres):
    stalled_uploads(server)
    heavy_requests(server)
    if postgres:
        connections_after_bursts(server, postgres)
        hung_postgresql(server, postgres)
