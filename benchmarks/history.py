"""The part of `make bench` for ledgers with many planned days, or a long history."""

from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from itertools import count

from calculator.domain.entries import Entry, EntryChanges, State
from tests.steps import Pipeline, make_token, new_ledger

from .timing import compare, side_by_side

ROUNDS = 30
LINES_A_DAY = 100


def plan_days(ledger_id, days):
    """A plan of 1 on each, from tomorrow on. Then the limit is cut, so that half of them fit."""
    from django.db import transaction

    from calculator.models import Grant, ImportWriter

    grant = Grant.objects.get(ledger=ledger_id, kind="person")
    ledger = grant.ledger
    dates = [ledger.today + timedelta(number + 1) for number in range(days)]
    plans = [Entry("Daily", Fraction(1), 1, State.PLANNED, date=day) for day in dates]
    with transaction.atomic():
        ImportWriter(grant).apply(EntryChanges(plans), "plans.csv")
        setattr(ledger, "lifetime_budget" if ledger.renews else "budget", Fraction(days // 2))
        ledger.save()


def write_history(ledger_id, size):
    """Only the lines, of releases up to yesterday: through the writer they would take hours."""
    from django.db import transaction

    from calculator.models import HistoryEvent, Ledger
    from calculator.models.storage import insert_rows

    ledger = Ledger.objects.get(pk=ledger_id)
    details = {"number": 1, "label": "Counts", "epsilon": "0.001", "count": 1}
    shared = {
        "ledger_id": ledger.pk,
        "change": "released",
        "details": details,
        "is_routine": True,
        "left": Fraction(1),
        "reach": 0,
    }
    with transaction.atomic():
        for days_ago in range(size // LINES_A_DAY, 0, -1):
            day = ledger.today - timedelta(days_ago)
            dates = {"at": datetime.combine(day, time(12), UTC), "date": day, "earliest": day, "latest": day}
            numbers = range(ledger.history_lines + 1, ledger.history_lines + LINES_A_DAY + 1)
            insert_rows(HistoryEvent, shared | dates, {"number": numbers})
            ledger.history_lines += LINES_A_DAY
        ledger.save()


def filled(installation, ledger, fill, size):
    code = f"from benchmarks import history; history.{fill.__name__}({ledger.url[-37:-1]!r}, {size})"
    result = installation.run("shell", "--verbosity=0", "--command", code)
    assert result.returncode == 0, result.stderr
    return ledger


def planned_days(installation):
    server = installation.serve()
    visitor = server.visitor()

    def status(renews, days):
        ledger = filled(installation, new_ledger(visitor, "1e6", renews=renews), plan_days, days)
        api = Pipeline(server.visitor(), make_token(ledger))
        assert api.get().json["runsOutOn"]
        return api.get

    for renews in "never", "day":
        actions = [status(renews, 20_000), status(renews, 2_000)]
        compare(
            f"20,000 planned days against 2,000, renews {renews}, the status", *side_by_side(actions, ROUNDS)
        )


def long_history(installation):
    server = installation.serve()
    visitor = server.visitor()

    def report(ledger):
        return lambda: visitor.get(ledger.url + "report/", date=date.today() - timedelta(10))

    def budget_change(ledger):
        url, budgets = ledger.url + "budget/", count(2)

        def change():
            form = visitor.get(url).fields("change-budget") | {
                "epsilonBudget": next(budgets),
                "reason": "Review",
            }
            assert visitor.post(url, form, follow=False).status in (302, 303)

        return change

    ledgers = [
        filled(installation, new_ledger(visitor, renews="day"), write_history, size)
        for size in (990_000, 2_000)
    ]
    for name, prepare in {
        "one day's report": report,
        "a budget change, with its form": budget_change,
    }.items():
        compare(
            f"990,000 history lines against 2,000, {name}", *side_by_side(list(map(prepare, ledgers)), ROUNDS)
        )


PARTS = planned_days, long_history
