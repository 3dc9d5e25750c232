"""Fresh random inputs, so that no run is tuned to and no result can be cached."""

import random
from datetime import date, timedelta
from urllib.parse import urlencode

from tests.steps import new_ledger, upload


def plan_query():
    return urlencode(
        {
            "epsilonBudget": random.randint(100, 2000) / 100,
            "epsilonSpent": random.randint(0, 500) / 100,
            "epsilonPerRelease": random.randint(1, 999) / 1000,
            "plannedReleaseCount": random.randint(1, 30),
        }
    )


def history(size):
    """Date, label, ε and category of each release."""
    return [
        (
            date(2020, 1, 1) + timedelta(random.randrange(2500)),
            f"Table {random.getrandbits(32):x} 月次集計",
            f"0.{random.randint(1, 99_999):06}",
            f"Topic {random.randrange(12)}",
        )
        for _ in range(size)
    ]


def as_csv(rows):
    return "date,label,epsilon,category\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def filled_ledger(visitor, size):
    page = upload(new_ledger(visitor, "1e6"), as_csv(history(size))).submit("confirm-import")
    assert f"Entries imported: {size}." in page.text()
    return page
