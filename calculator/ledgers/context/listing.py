"""The list of ledgers."""

from dataclasses import dataclass
from datetime import date

from django.db.models import OuterRef, Subquery

from calculator.domain.periods import Period
from calculator.ledgers.context.summary import PeriodResult
from calculator.models import Grant, LedgerEntry, RunningTotal
from calculator.models.grant import GrantQuerySet


@dataclass
class LedgerSummary:
    grant: Grant
    result: PeriodResult
    period_over: Period | None = None  # The latest, other than today's.
    overdue_since: date | None = None


def ledger_summaries(grants: GrantQuerySet, places: int) -> list[LedgerSummary]:
    """Each ledger as it stands today, with what needs attention."""
    plans = LedgerEntry.objects.plans().filter(ledger=OuterRef("ledger")).values("sort_date")
    over = RunningTotal.objects.filter(ledger=OuterRef("ledger"), is_over=True).reverse().values("key")

    summaries = []
    for grant in grants.annotate(first_due=Subquery(plans[:1]), latest_over=Subquery(over[:1])):
        ledger = grant.ledger
        summary = LedgerSummary(grant, PeriodResult(ledger.balance_on(), places))
        if grant.latest_over and ledger.period_starting(grant.latest_over) != summary.result.period:
            summary.period_over = ledger.period_starting(grant.latest_over)
        if grant.first_due and grant.first_due < ledger.today:
            summary.overdue_since = grant.first_due
        summaries.append(summary)
    return summaries
