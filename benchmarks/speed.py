"""`make bench`: ratios taken side by side in one run. ARGS names the parts to run, such as `page`."""

import os
import random
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil

from epsbudget.server import THREADS_PER_WORKER
from tests.postgres import free_port
from tests.servers import Installation, wait_for
from tests.steps import Pipeline, make_token, new_ledger, save_scenario, upload
from tests.visitor import HttpVisitor

from .inputs import as_csv, filled_ledger, history, plan_query


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def side_by_side(actions, rounds):
    """The median of each. They take turns, so that a busy moment on the machine hits them all."""
    times = [[seconds(action) for action in actions] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def compare(what, first, second):
    print(
        f"{what}: {first * 1000:.2f} ms against {second * 1000:.2f} ms, ratio {first / second:.2f}",
        flush=True,
    )


class Connection:
    """One kept-alive connection with cookies. Lean, as the client's own time would blur the ratio."""

    def __init__(self, port, cookies=()):
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.stream, self.cookies = self.socket.makefile("rb"), dict(cookies)

    def get(self, path):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        request = (
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\nCookie: {cookies}\r\n\r\n"
        )
        self.socket.sendall(request.encode())
        head = b"".join(iter(self.stream.readline, b"\r\n")).decode()
        assert head.startswith("HTTP/1.1 200"), head
        self.cookies.update(re.findall(r"set-cookie: *([^=]+)=([^;]*)", head))
        return head, self.stream.read(int(re.search(r"content-length: (\d+)", head)[1]))


def start_stock(stack, folder, **variables):
    env = os.environ | variables | {"STOCK_DB": str(folder / "stock.sqlite3")}
    here, port = Path(__file__).parent, free_port()
    subprocess.run([sys.executable, "stock.py"], cwd=here, env=env, check=True)
    options = (
        f"--interface wsgi --port {port} --blocking-threads {THREADS_PER_WORKER} --no-log stock:application"
    )
    process = stack.enter_context(
        subprocess.Popen([sys.executable, "-m", "granian", *options.split()], cwd=here, env=env)
    )
    stack.callback(process.terminate)
    wait_for(lambda: HttpVisitor(port).get("/en/").status == 200)
    return Connection(port)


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
            bursts = [
                lambda site=site, path=path: [site.get(path + plan_query()) for _ in range(20)]
                for site in sites
            ]
            ours, stock, no_recent = (burst / 20 for burst in side_by_side(bursts, 60))
            compare(f"Baseline against the result page ({language})", stock, ours)
            compare("  with STOCK_NO_RECENT=1", no_recent, ours)
        (api,) = side_by_side([lambda: sites[0].get("/api/v1/plan?" + plan_query())], 500)
        print(f"GET /api/v1/plan: {api * 1000:.2f} ms")
        for site in sites:
            site.socket.shutdown(socket.SHUT_RDWR)


def first_visit(installation):
    server = installation.serve()
    for language in "en", "ja":
        connection = Connection(server.port)
        answers = [connection.get(f"/{language}/")]
        answers += [connection.get(path) for path in re.findall(r'"(/static/[^"]+)"', answers[0][1].decode())]
        size = sum(len(head) + len(body) for head, body in answers)
        print(f"First visit ({language}): {size / 1000:.1f} KB in {len(answers)} requests")


def importing(installation):
    from diffprivlib.accountant import BudgetAccountant

    visitor, rows = installation.serve().visitor(), history(5000)
    filled_ledger(visitor, 10)
    accountant = BudgetAccountant(epsilon=1e6)
    theirs = seconds(lambda: [accountant.spend(float(row[2]), 0) for row in rows])
    workbook = (
        upload(new_ledger(visitor, "1e6"), as_csv(rows)).submit("confirm-import").follow("Excel").content
    )
    for name, data in ("CSV", as_csv(rows)), ("xlsx", workbook):
        ledgers = [new_ledger(visitor, "1e6") for _ in range(3)]
        ours = median(
            seconds(lambda new=new, data=data: upload(new, data).submit("confirm-import")) for new in ledgers
        )
        compare(f"diffprivlib against importing 5,000 entries ({name})", theirs, ours)


def ledger_size(installation):
    server = installation.serve()
    visitor = server.visitor()
    small, middle, large = (filled_ledger(visitor, size) for size in (100, 1000, 10_000))
    compare(
        "A ledger's page, 10,000 against 1,000",
        *side_by_side([lambda url=ledger.url: visitor.get(url) for ledger in (large, middle)], 40),
    )

    def entry():
        return {
            "label": f"{random.random()}",
            "epsilon": f"0.{random.randint(1, 999):04}",
            "count": 1,
            "state": "released",
        }

    def by_form(ledger):
        fields = ledger.fields("add-entry")
        return lambda: visitor.post(ledger.url, fields | entry(), follow=False)

    def by_api(ledger):
        api = Pipeline(server.visitor(), make_token(ledger))
        return lambda: api.post(entry(), key=str(random.random()))

    for name, recorder in ("API", by_api), ("form", by_form):
        compare(
            f"Recording by {name}, 10,000 against 100", *side_by_side([recorder(large), recorder(small)], 40)
        )


def growth(installation):
    def measure(cookies, action):
        """In a fresh worker: the time, and how far its memory rose (Linux only)."""
        server = installation.serve()
        visitor = server.visitor(cookies)
        for extension in "csv", "xlsx":  # Loads the libraries.
            upload(visitor.get(tiny.url), visitor.get(f"{tiny.url}export.{extension}").content)
        worker = max(psutil.Process(server.process.pid).children(), key=lambda child: child.memory_info().rss)
        before, time_taken = worker.memory_info().rss, seconds(lambda: action(visitor))
        peak = 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1])
        server.kill()
        return f"{time_taken:.2f} s, +{(peak - before) / 1e6:.0f} MB to {peak / 1e6:.0f} MB"

    owner = installation.serve().visitor()
    tiny = filled_ledger(owner, 10)
    for size in 2000, 20_000:
        url = filled_ledger(owner, size).url
        for path in "report/", "export.csv", "export.xlsx":
            print(
                f"{size:>6} entries, {path}:",
                measure(owner.cookies, lambda visitor, url=url + path: visitor.get(url)),
            )
        for extension in "csv", "xlsx":
            data = owner.get(f"{url}export.{extension}").content
            result = measure(
                owner.cookies,
                lambda visitor, data=data: upload(new_ledger(visitor, "1e6"), data).submit("confirm-import"),
            )
            print(f"{size:>6} entries, import {extension}:", result, flush=True)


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
    for part in page, first_visit, importing, ledger_size, growth, start_up:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with (
                tempfile.TemporaryDirectory() as scratch,
                Installation(Path(scratch, "data")) as installation,
            ):
                part(installation)
