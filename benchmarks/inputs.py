"""Fresh random inputs, so that no run is tuned to and no result can be cached."""

import random
from datetime import date, timedelta
from fractions import Fraction
from urllib.parse import urlencode

from calculator.domain.entries import Entry, EntryChanges, State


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


def one_statistic(size):
    """The hardest to match, as only their dates tell the rows apart."""
    return [(day, "Daily count", "0.01", category) for day, _, _, category in history(size)]


def two_months(rows):
    """A sheet in which every tenth row is planned, and the next, in which those came out a day late."""
    before = ["date,label,epsilon,category,state"]
    after = before.copy()
    for number, (day, *rest) in enumerate(rows):
        cells = ",".join(rest)
        if number % 10:
            before.append(f"{day},{cells},released")
            after.append(f"{day},{cells},released")
        else:
            before.append(f"{day},{cells},planned")
            after.append(f"{day + timedelta(1)},{cells},released")
    return "\n".join(before).encode(), "\n".join(after).encode()


def fill(installation, ledger, size):
    """Sixty entries a day up to today, as a pipeline makes them, of which every tenth is still planned."""
    code = f"from benchmarks.inputs import write_entries; write_entries({ledger.url[-37:-1]!r}, {size})"
    result = installation.run("shell", "--verbosity=0", "--command", code)
    assert result.returncode == 0, result.stderr
    return ledger


def write_entries(ledger_id, size):
    from django.db import transaction

    from calculator.models import Grant, ImportWriter

    today = date.today()
    entries = [
        Entry(
            label,
            Fraction(epsilon),
            1,
            State.RELEASED if number % 10 else State.PLANNED,
            date=today - timedelta(number // 60),
            category=category,
        )
        for number, (_, label, epsilon, category) in enumerate(history(size))
    ]
    with transaction.atomic():
        ImportWriter(Grant.objects.get(ledger=ledger_id)).apply(EntryChanges(entries[::-1]), "history.csv")
