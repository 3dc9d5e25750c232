"""`make bench`: ratios taken side by side in one run. ARGS names the parts to run, such as `page`."""

import gzip
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import parse_qsl

from epsbudget.server.thread_pools import THREADS, Pool
from tests.postgres import free_port
from tests.servers import Installation, wait_for
from tests.steps import make_token, new_ledger, save_scenario
from tests.visitor import HttpVisitor

from . import batches, history, imports
from .inputs import plan_query
from .ledgers import changes, deleting, files
from .timing import Connection, compare, side_by_side

BURST = 20


def start_stock(stack, folder, **variables):
    env = os.environ | variables | {"STOCK_DB": str(folder / "stock.sqlite3")}
    here, port = Path(__file__).parent, free_port()
    subprocess.run([sys.executable, "stock.py"], cwd=here, env=env, check=True)
    options = f"--listen=127.0.0.1:{port} --threads={THREADS[Pool.SAVED_WORK]} stock:application"
    process = stack.enter_context(
        subprocess.Popen(
            [sys.executable, "-m", "waitress", *options.split()], cwd=here, env=env, stderr=subprocess.DEVNULL
        )
    )
    stack.callback(process.terminate)
    wait_for(lambda: HttpVisitor(port).get("/en/").status == 200)
    return Connection(port)


def burst(site, path):
    for _ in range(BURST):
        site.get(path + plan_query())


def page(installation):
    server = installation.serve()
    visitor = server.visitor()
    save_scenario(visitor, "A returning visitor has a session")
    with ExitStack() as stack:
        folder = installation.folder.parent
        sites = [
            Connection(server.port, visitor.cookies),
            start_stock(stack, folder),
            start_stock(stack, folder, STOCK_NO_RECENT="1"),
        ]
        for language in "en", "ja":
            path = f"/{language}/?"
            bursts = [partial(burst, site, path) for site in sites]
            bursts.append(partial(burst, sites[0], f"/{language}/answer/?"))
            ours, stock, no_recent, live = (seconds / BURST for seconds in side_by_side(bursts, 60))
            compare(f"Baseline against the result page ({language})", stock, ours)
            compare("  with STOCK_NO_RECENT=1", no_recent, ours)
            compare(f"Baseline against the answer while typing ({language})", stock, live)
        (api,) = side_by_side([lambda: sites[0].get("/api/v1/plan?" + plan_query())], 500)
        size = len(sites[0].get("/ja/answer/?" + plan_query())[1])
        print(f"GET /api/v1/plan: {api * 1000:.2f} ms; the answer while typing: {size / 1000:.1f} KB")
        for site in sites:
            site.socket.shutdown(socket.SHUT_RDWR)


def first_visit(installation):
    server = installation.serve()
    for language in "en", "ja":
        connection = Connection(server.port)
        answers = [connection.get(f"/{language}/")]
        answers += [
            connection.get(path)
            for path in re.findall(r'"(/static/[^"]+)"', gzip.decompress(answers[0][1]).decode())
        ]
        size = sum(len(head) + len(body) for head, body in answers)
        print(f"First visit ({language}): {size / 1000:.1f} KB in {len(answers)} requests")


def scenarios(installation):
    server = installation.serve()
    visitor = server.visitor()
    for number in range(500):
        token = visitor.get("/en/").fields("save-scenario")
        plan = dict(parse_qsl(plan_query()))
        visitor.post("/en/scenarios/new/", token | plan | {"name": f"Scenario {number} 計画"}, follow=False)
    visitor.get("/en/scenarios/")  # Reads the messages that have piled up.
    site = Connection(server.port, visitor.cookies)
    (listing,) = side_by_side([lambda: site.get("/en/scenarios/")], 20)
    print(f"The list of 500 scenarios: {listing * 1000:.0f} ms")


def client(installation):
    server = installation.serve()
    env = installation.env | {
        "EPSBUDGET_URL": server.url,
        "EPSBUDGET_TOKEN": make_token(new_ledger(server.visitor())),
    }
    command = [*installation.command, "record", "--label", "Counts", "--epsilon", "1/300"]
    (once,) = side_by_side([lambda: subprocess.run(command, env=env, check=True, capture_output=True)], 20)
    print(f"epsbudget record, from start to exit: {once:.2f} s")


def start_up(installation):
    installation.serve().kill()
    times = []
    for _ in range(5):
        start = time.perf_counter()
        server = installation.serve()
        assert server.visitor().get("/ja/").status == 200
        times.append(time.perf_counter() - start)
        server.kill()
    print(f"From start to the first answer: {median(times):.2f} s")


if __name__ == "__main__":
    for part in (
        page,
        first_visit,
        scenarios,
        *imports.PARTS,
        changes,
        *history.PARTS,
        files,
        deleting,
        client,
        batches.client_batches,
        start_up,
    ):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with (
                tempfile.TemporaryDirectory() as scratch,
                Installation(Path(scratch, "data")) as installation,
            ):
                part(installation)
