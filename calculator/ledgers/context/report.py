"""What a report says about the dates that it covers."""

from dataclasses import replace
from datetime import date
from functools import cached_property

from calculator.domain.periods import Period
from calculator.ledgers.context import timeline
from calculator.ledgers.context.summary import PeriodResult, lifetime_result
from calculator.models import Ledger, LedgerEntry, RunningTotal
from calculator.models.entry import EntryQuerySet
from calculator.web.charts import Chart
from calculator.web.results import BalanceResult


class ReportResult(PeriodResult):
    """The period nearest to today. In a report on some dates, nothing outside it sways its verdict."""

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

    @cached_property
    def has_other_periods_over(self) -> bool:
        if self.is_dated or not self.period:
            return False
        return self.ledger.periods_over().exclude(key=str(self.period.start)).exists()

    @property
    def charts(self) -> list[Chart]:
        return timeline.charts_of(self.ledger, self.standing, with_other_periods=not self.is_dated)

    @property
    def _plans(self) -> EntryQuerySet:
        return self.ledger.entries.plans().between(self.first, self.last)


def period_rows(
    ledger: Ledger, first: date | None, last: date | None, places: int
) -> list[tuple[Period, BalanceResult]]:
    """Each period that has entries, against the budget that held in it."""
    policy = ledger.policy
    totals = ledger.running_totals.filter(kind=RunningTotal.Kind.PERIOD)
    first_period = policy.period_of(first) if first else None
    if first_period:
        totals = totals.filter(key__gte=str(first_period.start))
    if last:
        totals = totals.filter(key__lte=str(last))

    rows = []
    for key, spending in RunningTotal.read(totals).items():
        period = ledger.period_starting(key)
        rows.append((period, BalanceResult(spending.against(policy.budget_of(period)), places)))
    return rows
