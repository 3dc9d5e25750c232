"""The import's parts of `make bench`. Each takes an `Installation`."""

import io
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from fractions import Fraction
from functools import partial
from itertools import pairwise
from statistics import median

import psutil

from calculator.ledgers.export.writing import write_xlsx
from tests.steps import new_ledger, upload

from .inputs import as_csv, history, one_statistic, two_months
from .timing import compare, seconds

HEADER = ["date", "label", "epsilon", "category"]


def as_xlsx(rows, header=HEADER):
    file = io.BytesIO()
    write_xlsx(
        file,
        {"Log": [header, *([day, label, Fraction(epsilon), *rest] for day, label, epsilon, *rest in rows)]},
    )
    return file.getvalue()


def import_whole(ledger, data):
    page = upload(ledger, data).submit("confirm-import")
    assert b"entries added" in page.content


def import_speed(installation):
    """Over HTTP, from the upload form through the preview to the ledger's page. Every file is new."""
    from diffprivlib.accountant import BudgetAccountant

    visitor, accountant = installation.serve().visitor(), BudgetAccountant(epsilon=1e6)
    import_whole(new_ledger(visitor, "1e6"), as_csv(history(10)))
    theirs = seconds(lambda: [accountant.spend(float(row[2]), 0) for row in history(5000)])
    for name, saved in ("CSV", as_csv), ("xlsx", as_xlsx):
        ours = median(
            seconds(partial(import_whole, new_ledger(visitor, "1e6"), saved(history(5000)))) for _ in range(5)
        )
        print(
            f"Importing 5,000 ({name}): {ours:.2f} s against diffprivlib's {theirs:.1f} s, {theirs / ours:.0f}×"
        )


def preview_pages(installation):
    visitor = installation.serve().visitor()
    preview = upload(new_ledger(visitor, "1e6"), as_csv(history(20_000)))
    fields = preview.fields("confirm-import")
    for name, changes in (
        ("unchanged", lambda row: {}),
        ("with a row left out", lambda row: {f"row-{row}": "leave"}),
    ):
        forms = [fields | {"from": row} | changes(row) for row in random.sample(range(2, 20_000), 15)]
        each = median(seconds(partial(visitor.post, preview.url, form)) for form in forms)
        print(f"A preview's next page at 20,000 rows, {name}: {each * 1000:.0f} ms")


def import_update(installation):
    """Next month's sheet: a tenth of the rows were plans, and are now released a day later."""
    visitor = installation.serve().visitor()
    import_whole(new_ledger(visitor, "1e6"), as_csv(history(10)))
    for name, make_rows in ("many labels", history), ("one label", one_statistic):
        firsts, updates = [], []
        for _ in range(3):
            ledger = new_ledger(visitor, "1e6")
            this_month, next_month = two_months(make_rows(20_000))
            firsts.append(seconds(partial(import_whole, ledger, this_month)))
            updates.append(seconds(partial(update_whole, ledger, next_month)))
        compare(f"An update of 20,000 and their first import ({name})", median(updates), median(firsts))


def update_whole(ledger, data):
    form = ledger.visitor.get(ledger.url + "import/")
    page = form.submit("import", file=("history.csv", data), held="update").submit("confirm-import")
    assert b"imported: 2000 plans released." in page.content


def import_lock(installation):
    """The longest that another writer to SQLite waits while an import is confirmed."""
    visitor = installation.serve().visitor()
    (path,) = installation.folder.glob("*.sqlite3")
    budgets = {"fits": "1e6", "overspends": "500"}  # The rows come to about 1,000.
    waits = {name: [] for name in budgets}
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
        for _ in range(5):
            for name, budget in budgets.items():
                preview = upload(new_ledger(visitor, budget), as_csv(history(20_000)))
                waits[name].append(longest_wait(database, preview))
    for name, found in waits.items():
        print(f"SQLite's write lock, held by an import of 20,000 that {name}: {median(found):.2f} s")


def longest_wait(database, preview):
    free = [time.perf_counter()]
    with ThreadPoolExecutor() as pool:
        confirming = pool.submit(preview.submit, "confirm-import")
        while not confirming.done():
            with suppress(sqlite3.OperationalError):
                database.executescript("BEGIN IMMEDIATE; ROLLBACK")
                free.append(time.perf_counter())
            time.sleep(0.005)
    free.append(time.perf_counter())
    assert b"entries added" in confirming.result().content
    return max(after - before for before, after in pairwise(free))


def import_memory(installation):
    """The peak of the server's processes together, sampled every 5 ms."""
    header = [*HEADER, *(f"detail {number}" for number in range(20))]
    rows = [(*row, *(f"x{random.getrandbits(76):019x}" for _ in range(20))) for row in history(20_000)]
    text = "\n".join(",".join(map(str, row)) for row in [header, *rows])
    for name, data in ("CSV", text.encode()), ("xlsx", as_xlsx(rows, header)):
        server, peak = installation.serve(), 0
        root = psutil.Process(server.process.pid)
        with ThreadPoolExecutor() as pool:
            ledgers = [new_ledger(server.visitor(), "1e6") for _ in range(4)]
            start, imports = (
                time.perf_counter(),
                [pool.submit(import_whole, ledger, data) for ledger in ledgers],
            )
            while not all(each.done() for each in imports):
                with suppress(psutil.NoSuchProcess):
                    peak = max(
                        peak, sum(each.memory_info().rss for each in (root, *root.children(recursive=True)))
                    )
                time.sleep(0.005)
        for each in imports:
            each.result()
        took = time.perf_counter() - start
        print(f"Four imports of {len(data) / 1e6:.1f} MB at once ({name}): {peak / 1e6:.0f} MB, {took:.0f} s")
        server.kill()


PARTS = import_speed, import_update, preview_pages, import_lock, import_memory
