"""The parts of `make bench` that compare a small ledger with a full one."""

import random
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tests.servers import wait_for
from tests.steps import Pipeline, make_token, new_ledger

from .inputs import fill
from .timing import Connection, compare, seconds, side_by_side

SMALL, FULL = 2_000, 199_000  # The rest of the 200,000 is room for the timed changes.
ROUNDS = 30


def entry(**fields):
    return {"label": f"{random.random()}", "epsilon": f"0.{random.randint(1, 999):04}", "count": 1, **fields}


def changes(installation):
    server = installation.serve()
    visitor = server.visitor()

    def page(ledger):
        site = Connection(server.port, visitor.cookies)
        return lambda: site.get(ledger.url)

    def by_api(ledger):
        api = Pipeline(server.visitor(), make_token(ledger))
        return lambda: api.post(entry(), key=str(random.random()))

    def from_plan(ledger):
        api, plan = Pipeline(server.visitor(), make_token(ledger, name="Planned")), entry()
        api.post(plan | {"state": "planned", "count": ROUNDS})
        return lambda: api.post(plan | {"fromPlan": True})

    def by_form(ledger):
        forms = [visitor.get(ledger.url).fields("add-entry") for _ in range(ROUNDS)]  # Each acts once.
        return lambda: visitor.post(ledger.url, forms.pop() | entry(state="released"), follow=False)

    def on_plans(action, **values):
        def prepare(ledger):
            api, forms = Pipeline(server.visitor(), make_token(ledger)), []
            for _ in range(ROUNDS):
                url = f"{ledger.url}entries/{api.post(entry(state='planned')).json['entry']['id']}/{action}/"
                forms.append((url, visitor.get(url).fields(f"{action}-entry") | values))
            return lambda: visitor.post(*forms.pop(), follow=False)

        return prepare

    timed = {
        "its page": page,
        "recording by API": by_api,
        "recording by API from a plan": from_plan,
        "recording by form": by_form,
        "releasing": on_plans("release"),
        "editing": on_plans("edit", epsilon="1/3"),
        "removing": on_plans("remove"),
    }
    for renews in "never", "day":
        ledgers = [
            fill(installation, new_ledger(visitor, "1e6", renews=renews), size) for size in (FULL, SMALL)
        ]
        for name, prepare in timed.items():
            compare(
                f"200,000 against 2,000, renews {renews}, {name}",
                *side_by_side(list(map(prepare, ledgers)), ROUNDS),
            )


def deleting(installation):
    """The longest that someone else waits, from the click until the text has left SQLite's files."""
    server = installation.serve()
    full = fill(installation, new_ledger(server.visitor(), "1e6"), FULL)
    other = new_ledger(server.visitor(), "1e6")
    api, form = Pipeline(server.visitor(), make_token(other)), full.visitor.get(full.url + "delete/")
    reads, writes = [], []

    def delete():
        answered = seconds(lambda: form.submit("delete-ledger"))
        with closing(sqlite3.connect(installation.folder / "epsbudget.sqlite3")) as database:
            deleted = "SELECT 1 FROM calculator_ledger WHERE owner_id IS NULL"
            erased = seconds(lambda: wait_for(lambda: not database.execute(deleted).fetchall(), 120))
        time.sleep(1)  # For the write-ahead log to be emptied.
        return answered, erased

    with ThreadPoolExecutor(1) as pool:
        deletion = pool.submit(delete)
        while not deletion.done():
            writes.append(seconds(lambda: api.post(entry())))
            reads.append(seconds(lambda: other.visitor.get(other.url)))
            time.sleep(0.05)
    answered, erased = deletion.result()
    print(f"Deleting {FULL:,} entries: answered in {answered:.2f} s, erased in {erased:.0f} s")
    print(f"Longest of {len(reads)} each: a write {max(writes):.2f} s, a read {max(reads):.2f} s", flush=True)


def files(installation):
    """Each in a fresh worker, with its peak memory (Linux only)."""
    owner = installation.serve().visitor()
    for size in 20_000, 200_000:
        url = fill(installation, new_ledger(owner, "1e6"), size).url
        for path in "report/", "export.csv", "export.xlsx":
            server = installation.serve()
            taken = seconds(lambda server=server, url=url + path: server.visitor(owner.cookies).get(url))
            peak = int(
                re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.workers()[0]}/status").read_text())[1]
            )
            print(
                f"{size:>7,} entries, {path}: {taken:.2f} s, the worker's peak {peak * 1024 / 1e6:.0f} MB",
                flush=True,
            )
            server.kill()
