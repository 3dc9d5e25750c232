"""What a report says about the dates that it covers."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from calculator.domain.periods import Period
from calculator.domain.plan import Status
from calculator.domain.totals import PeriodBalance
from calculator.ledgers.context import timeline
from calculator.ledgers.context.summary import PeriodResult, lifetime_result
from calculator.models import HistoryEvent, Ledger, LedgerEntry, RunningTotal
from calculator.models.entry import EntryQuerySet
from calculator.web.charts import Chart
from calculator.web.dates import time_name
from calculator.web.results import BalanceResult
from calculator.web.wording import names_in

BEST_TO_WORST = Status.WITHIN, Status.EXHAUSTED, Status.OVER


@dataclass(frozen=True, slots=True)
class Closing:
    by: str
    at: str
    through: date | None  # Only where later dates of the report are open.


def closing_of(ledger: Ledger, first: date | None, last: date | None) -> Closing | None:
    """By which the last closed one of these dates is closed."""
    if not ledger.closed_through or not ledger.is_closed(first or date.min):
        return None
    day = min(ledger.closed_through, last or date.max)
    event = HistoryEvent.closing_of(ledger, day)
    assert event
    return Closing(
        names_in(ledger)[event.by_id], time_name(event.at, ledger.zone), None if day == last else day
    )


class ReportResult(PeriodResult):
    """The figures of the period nearest to today. Nothing outside a report's dates sways its verdict."""

    def __init__(self, ledger: Ledger, first: date | None, last: date | None, places: int) -> None:
        self.ledger, self.first, self.last = ledger, first, last
        self.is_dated = bool(first or last)
        standing = ledger.balance_on(ledger.nearest_to_today(first, last))
        super().__init__(replace(standing, lifetime_budget=None) if self.is_dated else standing, places)
        self.against_lifetime_budget = lifetime_result(standing, places)

    @cached_property
    def next_plan(self) -> LedgerEntry | None:
        return self._plans.exclude(sort_date=date.max).first()

    @cached_property
    def overdue(self) -> str:
        """How many plans are."""
        return str(self._plans.filter(sort_date__lt=self.ledger.today).count() or "")

    @cached_property
    def runs_out_on(self) -> date | None:
        if self.is_dated and self.period:
            return self.ledger.runs_out_in(self.period)
        return self.ledger.runs_out_on()

    @property
    def has_several_periods(self) -> bool:
        if not self.period:
            return False
        return self.period.start > (self.first or date.min) or self.period.end < (self.last or date.max)

    @cached_property
    def periods(self) -> list[tuple[Period, BalanceResult]]:
        """Each period that has entries, against the budget that held in it."""
        ledger, policy = self.ledger, self.ledger.policy
        totals = ledger.running_totals.filter(kind=RunningTotal.Grouping.PERIOD)
        first_period = policy.period_of(self.first) if self.first else None
        if first_period:
            totals = totals.filter(key__gte=str(first_period.start))
        if self.last:
            totals = totals.filter(key__lte=str(self.last))

        results = []
        for key, spending in RunningTotal.read(totals).items():
            period = ledger.period_starting(key)
            balance = spending.against(policy.budget_of(period))
            results.append((period, BalanceResult(balance, self.places)))
        return results

    @cached_property
    def worst(self) -> PeriodResult:
        """Whose verdict is the report's. Among equals, the period whose figures head the report."""
        worst: PeriodResult = self
        if not self.has_several_periods:
            return worst
        for period, result in self.periods:
            if BEST_TO_WORST.index(result.balance.status) > BEST_TO_WORST.index(worst.balance.status):
                worst = PeriodResult(PeriodBalance(period, result.balance, self.ledger.lifetime), self.places)
        return worst

    @property
    def charts(self) -> list[Chart]:
        is_empty = not self.standing.balance.total if self.is_dated else not self.ledger.entry_count
        if is_empty:
            return []
        return timeline.charts_of(self.ledger, self.standing, with_other_periods=not self.is_dated)

    @property
    def _plans(self) -> EntryQuerySet:
        return self.ledger.entries.plans().between(self.first, self.last)
