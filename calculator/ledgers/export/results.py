"""The budget and result of each period that an export covers."""

from collections.abc import Iterator
from datetime import date

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from calculator.domain.entries import NO_SPENDING, Spending
from calculator.domain.periods import Period
from calculator.domain.plan import Balance
from calculator.ledgers.context.closed import closed_word
from calculator.ledgers.export.writing import Cell, Heading
from calculator.models import Ledger, RunningTotal
from calculator.web.dates import period_name
from calculator.web.wording import STATUSES


def results(ledger: Ledger, first: date | None, last: date | None) -> Iterator[list[Cell]]:
    yield [
        Heading(_("Period"), 20),
        Heading(_("From"), 14),
        Heading(_("To"), 14),
        Heading(_("Budget"), 14),
        Heading(_("Released"), 14),
        Heading(_("Planned"), 14),
        Heading(_("Left"), 14),
        Heading(_("Result"), 22),
        Heading(_("Closed"), 22),
        Heading(_("Note"), 56),
    ]
    for period, balance in _balances(ledger, first, last):
        start, end = (period.start, period.end) if period else (None, None)
        begins_earlier = first and first > (start or date.min)
        ends_later = last and last < (end or date.max)
        yield [
            period_name(period) if period else _("All dates"),
            start,
            end,
            balance.budget,
            balance.spent,
            balance.planned,
            balance.remaining,
            str(STATUSES[balance.status]),
            closed_word(ledger, period),
            _("These figures also cover dates that were not exported.")
            if begins_earlier or ends_later
            else None,
        ]


def _balances(
    ledger: Ledger, first: date | None, last: date | None
) -> Iterator[tuple[Period | None, Balance]]:
    policy = ledger.policy
    if not policy.cycle:
        yield None, ledger.balance_on().balance
        return
    for key, spending in _sums(ledger, first, last):
        period = ledger.period_starting(key)
        yield period, spending.against(policy.budget_of(period))


def _sums(ledger: Ledger, first: date | None, last: date | None) -> Iterator[tuple[str, Spending]]:
    """By first day: each period that has entries, and the one nearest to today even if it has none."""
    totals = ledger.running_totals.filter(kind=RunningTotal.Grouping.PERIOD)
    if first:
        totals = totals.filter(key__gte=_key_of(ledger, first))
    if last:
        totals = totals.filter(key__lte=str(last))
    nearest = _key_of(ledger, ledger.nearest_to_today(first, last))

    yield from _streamed(totals.filter(key__lt=nearest))
    yield nearest, RunningTotal.read(totals.filter(key=nearest)).get(nearest, NO_SPENDING)
    yield from _streamed(totals.filter(key__gt=nearest))


def _key_of(ledger: Ledger, day: date) -> str:
    period = ledger.policy.period_of(day)
    assert period
    return str(period.start)


def _streamed(totals: QuerySet[RunningTotal]) -> Iterator[tuple[str, Spending]]:
    for key, released, planned in totals.values_list("key", "released", "planned").iterator():
        yield key, Spending(released, planned)
