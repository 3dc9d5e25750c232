"""The client's batches, as a part of `make bench`."""

from functools import partial
from statistics import median

from epsbudget.client import Ledger
from tests.steps import make_token, new_ledger

from .inputs import history
from .timing import seconds

SPENDS, BATCH = 5000, 1000


def spends(size):
    return [
        {"date": day, "label": label, "epsilon": epsilon, "category": category}
        for day, label, epsilon, category in history(size)
    ]


def record_in_batches(ledger, entries):
    for start in range(0, len(entries), BATCH):
        ledger.record_all(entries[start : start + BATCH])


def client_batches(installation):
    """Over HTTP, each batch committed under its key. Every round has a new ledger and new entries."""
    from diffprivlib.accountant import BudgetAccountant

    server = installation.serve()

    def new_client():
        return Ledger(server.url, make_token(new_ledger(server.visitor(), "1e6")))

    record_in_batches(new_client(), spends(10))
    accountant, epsilons = BudgetAccountant(epsilon=1e6), [float(row[2]) for row in history(SPENDS)]
    theirs = seconds(lambda: [accountant.spend(epsilon, 0) for epsilon in epsilons])
    ours = median(seconds(partial(record_in_batches, new_client(), spends(SPENDS))) for _ in range(5))
    print(f"5,000 spends in batches: {ours:.2f} s against diffprivlib's {theirs:.1f} s, {theirs / ours:.0f}×")
