"""Adding a ledger up again from its rows. Call these within a `consistent_read`.

Rows and totals are read a batch at a time, so memory does not grow with the ledger. Nothing here shares the
writers' arithmetic, so that a mistake of theirs shows too.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from fractions import Fraction
from itertools import chain, groupby
from typing import Any

from django.db.models import Count, Max, Min, Sum

from calculator.domain.entries import NO_SPENDING, Spending, State
from calculator.domain.notation import field_text
from calculator.domain.policy import BudgetPolicy
from calculator.models.entry import EntryQuerySet, sort_date
from calculator.models.ledger import Ledger
from calculator.models.running_total import UNDATED, RunningTotal
from calculator.models.storage import in_batches

Grouping = RunningTotal.Grouping
# What reading a value raises, if it is not one that we would store.
UNREADABLE = ValueError, TypeError, ArithmeticError


def faults_of(ledger: Ledger) -> Iterator[str]:
    """Each in words, for the operator."""
    yield from _sum_faults(ledger)
    yield from _entry_faults(ledger)
    yield from _history_faults(ledger)
    for kind in Grouping:
        yield from _running_total_faults(ledger, kind)


def adds_up(ledger: Ledger, first: date | None, last: date | None) -> bool:
    """Whether the totals that a report on these dates shows agree with the rows."""
    if not first and not last:
        faults = chain(
            _sum_faults(ledger),
            _running_total_faults(ledger, Grouping.CATEGORY),
            _running_total_faults(ledger, Grouping.PERIOD),
            _running_total_faults(ledger, Grouping.DAY),
        )
        return not _count(faults)

    # Such a report reads no rows of other dates, so the years' totals stand in for them.
    if sum(ledger.sums(Grouping.YEAR).values(), NO_SPENDING) != Spending(ledger.released, ledger.planned):
        return False
    faults = chain(
        _running_total_faults(ledger, Grouping.DAY, first, last),
        _running_total_faults(ledger, Grouping.PERIOD, *_whole_periods(ledger.policy, first, last)),
    )
    return not _count(faults)


def _count(faults: Iterable[str]) -> int:
    """Reads to the end, as a cursor left open would outlive its transaction."""
    return sum(1 for _ in faults)


def _whole_periods(
    policy: BudgetPolicy, first: date | None, last: date | None
) -> tuple[date | None, date | None]:
    first_period = policy.period_of(first) if first else None
    last_period = policy.period_of(last) if last else None
    if first_period:
        first = first_period.start
    if last_period:
        last = last_period.end
    return first, last


def _sum_faults(ledger: Ledger) -> Iterator[str]:
    stored = Spending(ledger.released, ledger.planned)
    found = _spending_of(_counts(ledger.entries.all()))
    if stored != found:
        yield f"its sums are {_describe(stored)}, but its entries add up to {_describe(found)}"
    entry_count = ledger.entries.count()
    if ledger.entry_count != entry_count:
        yield f"it counts {ledger.entry_count} entries, but has {entry_count}"


def _entry_faults(ledger: Ledger) -> Iterator[str]:
    text_bytes = 0
    for row in ledger.entries.iterator():
        entry = row.entry
        text_bytes += entry.text_bytes
        if not 1 <= row.number <= ledger.last_number:
            yield f"entry {row.number} is outside the numbers given so far, 1 to {ledger.last_number}"
        if row.sort_date != sort_date(entry):
            yield f"entry {row.number} is sorted under {row.sort_date}, which is not its date"
        if ledger.denominator % entry.epsilon.denominator:
            yield f"entry {row.number} has an epsilon that the ledger's common denominator does not cover"
    if ledger.text_bytes != text_bytes:
        yield f"it counts {ledger.text_bytes} bytes of text, but has {text_bytes}"


def _history_faults(ledger: Ledger) -> Iterator[str]:
    """No number can be there twice, so the ends and the count settle it."""
    found = ledger.history.aggregate(
        lines=Count("pk"), first=Min("number", default=0), last=Max("number", default=0)
    )
    has_gaps = found["lines"] != found["last"] or (found["lines"] and found["first"] != 1)
    if has_gaps or found["lines"] != ledger.history_lines:
        yield (
            f"its history should have lines 1 to {ledger.history_lines}, "
            f"but has {found['lines']}, from {found['first']} to {found['last']}"
        )


def _running_total_faults(
    ledger: Ledger, kind: Grouping, first: date | None = None, last: date | None = None
) -> Iterator[str]:
    policy = ledger.policy
    totals = ledger.running_totals.filter(kind=kind).order_by()
    if first or last:
        totals = totals.filter(key__range=(str(first or date.min), str(last or date.max)))
    totals = totals.exclude(released=0, planned=0, is_over=False)  # These say the same as no total.

    unmatched = totals.count()
    for batch in in_batches(_sums_by_key(ledger.entries.between(first, last), kind, policy)):
        stored = {total.key: total for total in totals.filter(key__in=[key for key, _ in batch])}
        unmatched -= len(stored)
        for key, found in batch:
            name = f'the total of the {kind} "{key}"'
            if key not in stored:
                yield f"{name} is missing, and its entries add up to {_describe(found)}"
                continue
            total = stored[key]
            spending = Spending(total.released, total.planned)
            if spending != found:
                yield f"{name} is {_describe(spending)}, but its entries add up to {_describe(found)}"
                continue
            is_over = kind is Grouping.PERIOD and found.total > policy.budget_of(ledger.period_starting(key))
            if total.is_over != is_over:
                yield f"{name} is wrongly marked as {'over' if total.is_over else 'within'} budget"
    if unmatched:
        yield f"totals by {kind} that have no entries: {unmatched}"


def _sums_by_key(rows: EntryQuerySet, kind: Grouping, policy: BudgetPolicy) -> Iterator[tuple[str, Spending]]:
    if kind is Grouping.PERIOD and not policy.cycle:
        return
    column = "category" if kind is Grouping.CATEGORY else "date"
    for key, counts in groupby(_counts(rows, column), lambda count: _key_of(count[column], kind, policy)):
        yield key, _spending_of(counts)


def _key_of(value: str | date | None, kind: Grouping, policy: BudgetPolicy) -> str:
    if value is None:
        return UNDATED
    if isinstance(value, str):
        return value
    if kind is Grouping.YEAR:
        return str(value.replace(month=1, day=1))
    if kind is Grouping.MONTH:
        return str(value.replace(day=1))
    if kind is Grouping.PERIOD:
        period = policy.period_of(value)
        assert period
        return str(period.start)
    return str(value)


def _counts(rows: EntryQuerySet, *columns: str) -> Iterator[Any]:
    """How often each ε is planned or released, in order of the columns. The database adds only whole numbers."""
    counted = rows.exclude(state=State.VOIDED).values(*columns, "state", "epsilon")
    yield from counted.annotate(times=Sum("count")).order_by(*columns).iterator()


def _spending_of(counts: Iterable[Any]) -> Spending:
    released = planned = Fraction(0)
    for count in counts:
        if count["state"] == State.RELEASED:
            released += count["epsilon"] * count["times"]
        elif count["state"] == State.PLANNED:
            planned += count["epsilon"] * count["times"]
    return Spending(released, planned)


def _describe(spending: Spending) -> str:
    return f"{field_text(spending.released)} released and {field_text(spending.planned)} planned"
