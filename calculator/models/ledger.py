"""A ledger, and what its sums say. `EntryWriter` and `AccessWriter` change it."""

import uuid
from collections.abc import Iterable, Sequence
from datetime import date
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter
from typing import ClassVar
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from calculator.domain import limits
from calculator.domain.entries import Entry, Size, Spending, first_unfitting, spending_by
from calculator.domain.periods import Cycle, Period, year_start_for
from calculator.domain.policy import BudgetPolicy
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.totals import LedgerTotals, PeriodBalance, Projection
from calculator.models import keys
from calculator.models.fields import FractionField
from calculator.models.running_total import UNDATED, RunningTotal
from calculator.models.storage import in_batches
from calculator.models.workspace import Workspace


class LedgerManager(models.Manager["Ledger"]):
    def get_queryset(self) -> "models.QuerySet[Ledger]":
        return super().get_queryset().filter(owner__isnull=False)


class Ledger(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    # None once it is deleted, until its rows have been erased.
    owner = models.ForeignKey(Workspace, models.CASCADE, null=True, related_name="ledgers")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    privacy_unit = models.CharField(max_length=limits.NAME_CHARACTERS)
    period = models.CharField(max_length=limits.NAME_CHARACTERS)  # Only a description.
    notes = models.TextField()
    time_zone = models.CharField(max_length=64, default="UTC")
    created_at = models.DateTimeField(default=timezone.now)

    budget = FractionField()
    renews = models.CharField(max_length=8, null=True)
    year_start_month = models.PositiveSmallIntegerField(default=1)
    lifetime_budget = FractionField(null=True)
    earlier_budgets = models.JSONField(default=list)
    spent_in_other_periods = FractionField(default=0)  # Under a ledger that this one continues.
    closed_through = models.DateField(null=True)  # Nothing of this date or an earlier one can change.

    # Kept in step with the entries and the history.
    released = FractionField(default=0)
    planned = FractionField(default=0)
    entry_count = models.PositiveIntegerField(default=0)
    text_bytes = models.PositiveIntegerField(default=0)
    denominator = FractionField(default=1)
    last_number = models.PositiveIntegerField(default=0)
    history_lines = models.PositiveIntegerField(default=0)

    objects = LedgerManager()
    including_deleted: ClassVar["models.Manager[Ledger]"] = models.Manager()

    class Meta:
        ordering = ["-created_at"]

    @property
    def policy(self) -> BudgetPolicy:
        earlier = _read_budgets(tuple(map(tuple, self.earlier_budgets)))
        cycle = Cycle(self.renews) if self.renews else None
        return BudgetPolicy(self.budget, cycle, self.year_start_month, self.lifetime_budget, earlier)

    @policy.setter
    def policy(self, policy: BudgetPolicy) -> None:
        self.budget, self.lifetime_budget = policy.budget, policy.lifetime_budget
        self.renews, self.year_start_month = policy.cycle, policy.year_start_month
        self.earlier_budgets = [[until.isoformat(), str(budget)] for until, budget in policy.earlier]

    @property
    def fingerprint(self) -> str:
        """Lets its own people recognise the ledger in a result's address, which gets shared."""
        return keys.digest("hint", str(self.pk))[:8]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def today(self) -> date:
        return timezone.localdate(timezone.now(), self.zone)

    def nearest_to_today(self, first: date | None, last: date | None) -> date:
        return min(max(self.today, first or date.min), last or date.max)

    @property
    def lifetime(self) -> Spending:
        return Spending(self.released + self.spent_in_other_periods, self.planned)

    @property
    def has_other_periods(self) -> bool:
        """An import of release 0.3.0 could set their ε even where the budget does not renew."""
        return bool(self.renews or self.spent_in_other_periods)

    @property
    def size(self) -> Size:
        return Size(self.entry_count, self.text_bytes, self.history_lines)

    def sums(self, kind: RunningTotal.Grouping, most: int | None = None) -> dict[str, Spending]:
        return RunningTotal.read(self.running_totals.filter(kind=kind)[:most])

    def totals_for(self, days: Iterable[date | None]) -> LedgerTotals:
        """With the sums of the periods of these days."""
        policy = self.policy
        periods = {}
        starts = {str(period.start) for period in map(policy.period_of, days) if period}
        for batch in in_batches(starts):
            stored = self.running_totals.filter(kind=RunningTotal.Grouping.PERIOD, key__in=batch)
            for key, spending in RunningTotal.read(stored).items():
                periods[self.period_starting(key)] = spending
        return LedgerTotals(policy, self.lifetime, periods)

    def project(self, added: Sequence[Entry], removed: Sequence[Entry] = ()) -> Projection:
        """Every change of entries, and every preview of one, is judged here."""
        days = spending_by(attrgetter("date"), added, removed)
        self.check_open(days)
        return Projection(self.totals_for(days), days)

    def is_closed(self, day: date | None) -> bool:
        return bool(day and self.closed_through and day <= self.closed_through)

    def check_open(self, days: Iterable[date | None]) -> None:
        for day in days:
            if self.is_closed(day):
                name = self.grants.get(workspace=self.owner_id, ended_at=None).name
                owner = f" ({name})" if name else ""
                raise Refusal(Cause.PERIOD_CLOSED, date=day, closed=self.closed_through, owner=owner)

    def balance_on(self, day: date | None = None) -> PeriodBalance:
        day = day or self.today
        return self.totals_for([day]).balance_on(day)

    def periods_over(self) -> "models.QuerySet[RunningTotal]":
        return self.running_totals.filter(is_over=True)

    def period_starting(self, key: str) -> Period:
        cycle = Cycle(str(self.renews))
        return Period(cycle, date.fromisoformat(key), year_start_for(cycle, self.year_start_month))

    def runs_out_on(self) -> date | None:
        """The date of the first plan that does not fit, taking all releases first and then plans by date."""
        limit, found = self.policy.overall_budget, []
        if limit and self.lifetime.total > limit:
            found.append(self._first_unfitting(self.lifetime.total - limit))
        first_over = self.periods_over().exclude(planned=0).first() if self.renews else None
        if first_over:
            found.append(self.runs_out_in(self.period_starting(first_over.key)))
        return min(filter(None, found), default=None)

    def runs_out_in(self, period: Period) -> date | None:
        """The same for one period, against its own budget alone."""
        excess = -self.balance_on(period.start).balance.remaining
        return self._first_unfitting(excess, period) if excess > 0 else None

    def _first_unfitting(self, excess: Fraction, within: Period | None = None) -> date | None:
        """Finds its year, then its month and then its day, so that few sums are read."""
        cycles = [Cycle.YEAR, Cycle.MONTH, Cycle.DAY]
        if within:
            cycles = [Cycle.DAY] if within.cycle in (Cycle.DAY, Cycle.WEEK) else [Cycle.MONTH, Cycle.DAY]
        for cycle in cycles:
            sums = self.running_totals.filter(kind=RunningTotal.Grouping(cycle)).exclude(planned=0)
            if within:
                sums = sums.filter(key__range=(str(within.start), str(within.end)))
            key, excess = first_unfitting(excess, sums.reverse().values_list("key", "planned"))
            if key is None or key == UNDATED:
                return None
            within = Period(cycle, date.fromisoformat(key))
        return within.start if within else None


@lru_cache(maxsize=64)  # A page asks for the policy many times, and it may hold 1,000 changes.
def _read_budgets(stored: tuple[tuple[str, ...], ...]) -> tuple[tuple[date, Fraction], ...]:
    return tuple((date.fromisoformat(until), Fraction(budget)) for until, budget in stored)
