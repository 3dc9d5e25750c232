"""The list of ledgers."""

from dataclasses import dataclass
from datetime import date

from django.db.models import OuterRef, Subquery

from calculator.domain.periods import Period
from calculator.ledgers.context.summary import PeriodResult
from calculator.models import Grant, Ledger, LedgerEntry, RunningTotal


@dataclass(frozen=True, slots=True)
class LedgerSummary:
    grant: Grant
    result: PeriodResult
    period_over: Period | None  # The latest, other than today's.
    overdue_since: date | None


def ledger_summaries(grants: list[Grant], places: int) -> list[LedgerSummary]:
    """Each ledger as it stands today, with what needs attention."""
    plans = LedgerEntry.objects.plans().filter(ledger=OuterRef("pk")).values("sort_date")
    over = RunningTotal.objects.filter(ledger=OuterRef("pk"), is_over=True).reverse().values("key")
    found = Ledger.objects.filter(pk__in=[grant.ledger_id for grant in grants])
    marks = {pk: rest for pk, *rest in found.values_list("pk", Subquery(plans[:1]), Subquery(over[:1]))}
    summaries = []
    for grant in grants:
        ledger = grant.ledger
        due, key = marks.get(ledger.pk, (None, None))
        result, period = PeriodResult(ledger.balance_on(), places), key and ledger.period_starting(key)
        summaries.append(
            LedgerSummary(
                grant,
                result,
                period if period != result.period else None,
                due if due and due < ledger.today else None,
            )
        )
    return summaries
