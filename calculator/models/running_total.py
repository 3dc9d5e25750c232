"""Sums kept in step with a ledger's entries, so that no page or change has to read them all."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from enum import StrEnum, auto
from typing import TYPE_CHECKING

from django.db import models

from calculator.domain import limits
from calculator.domain.entries import Spending, regroup
from calculator.domain.periods import Period
from calculator.models.fields import FractionField
from calculator.models.storage import in_batches, insert_rows

if TYPE_CHECKING:
    from calculator.models.ledger import Ledger

UNDATED = "undated"  # Sorts after every date.
Place = tuple[str, str]  # A total's kind and key.


class RunningTotal(models.Model):
    class Grouping(StrEnum):
        DAY = auto()
        MONTH = auto()
        YEAR = auto()
        PERIOD = auto()
        CATEGORY = auto()

    ledger = models.ForeignKey("Ledger", models.CASCADE, related_name="running_totals", db_index=False)
    kind = models.CharField(max_length=8)
    key = models.CharField(max_length=limits.NAME_CHARACTERS)  # A first day, UNDATED, or a category.
    released = FractionField()
    planned = FractionField()
    is_over = models.BooleanField()  # A period that exceeds its budget.

    class Meta:
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["ledger", "kind", "key"], name="one_tally_per_key")]
        indexes = [
            models.Index(fields=["ledger", "key"], condition=models.Q(is_over=True), name="periods_over")
        ]

    @staticmethod
    def read(rows: "models.QuerySet[RunningTotal]") -> dict[str, Spending]:
        sums = rows.values_list("key", "released", "planned")
        return {key: Spending(released, planned) for key, released, planned in sums}

    @classmethod
    def add(
        cls, ledger: "Ledger", days: Mapping[date | None, Spending], categories: Mapping[str, Spending]
    ) -> None:
        """Applies these changes, and judges each period that they touch against its budget."""
        sums = _by_place(ledger, days, categories)
        for batch in in_batches({key for _kind, key in sums}):
            stored = cls.objects.filter(ledger=ledger, kind__in=cls.Grouping, key__in=batch).order_by()
            for kind, key, released, planned in stored.values_list("kind", "key", "released", "planned"):
                if (kind, key) in sums:
                    sums[kind, key] += Spending(released, planned)
        cls._store(ledger, sums)

    @classmethod
    def _store(cls, ledger: "Ledger", sums: Mapping[Place, Spending]) -> None:
        """A total of nothing is not kept."""
        policy = ledger.policy
        columns: defaultdict[str, list[object]] = defaultdict(list)
        emptied = set()
        for (kind, key), spending in sums.items():
            is_over = kind == cls.Grouping.PERIOD and spending.total > policy.budget_of(
                ledger.period_starting(key)
            )
            columns["kind"].append(kind)
            columns["key"].append(key)
            columns["released"].append(spending.released)
            columns["planned"].append(spending.planned)
            columns["is_over"].append(is_over)
            if not spending.released and not spending.planned:
                emptied.add(key)
        if columns:
            insert_rows(cls, {"ledger_id": ledger.pk}, columns, overwriting=["ledger_id", "kind", "key"])
        for batch in in_batches(emptied):
            ledger.running_totals.filter(kind__in=cls.Grouping, key__in=batch, released=0, planned=0).delete()

    @classmethod
    def judge_periods(cls, ledger: "Ledger", first_day: date, last_day: date) -> None:
        """Those between these days, against their new budgets."""
        policy, changed = ledger.policy, []
        keys = str(first_day), str(last_day)
        for total in ledger.running_totals.filter(kind=cls.Grouping.PERIOD, key__range=keys):
            is_over = total.released + total.planned > policy.budget_of(ledger.period_starting(total.key))
            if is_over != total.is_over:
                total.is_over = is_over
                changed.append(total)
        RunningTotal.objects.bulk_update(changed, ["is_over"], batch_size=500)


def _by_place(
    ledger: "Ledger", days: Mapping[date | None, Spending], categories: Mapping[str, Spending]
) -> dict[Place, Spending]:
    policy = ledger.policy
    months = regroup(days, lambda day: day and day.replace(day=1))
    years = regroup(months, lambda month: month and month.replace(month=1))
    by_kind: dict[str, Mapping[date | None, Spending]] = {
        RunningTotal.Grouping.DAY: days,
        RunningTotal.Grouping.MONTH: months,
        RunningTotal.Grouping.YEAR: years,
    }
    if policy.cycle:
        by_kind[RunningTotal.Grouping.PERIOD] = regroup(days, lambda day: _start_of(policy.period_of(day)))

    sums: dict[Place, Spending] = {}
    for name, spending in categories.items():
        sums[RunningTotal.Grouping.CATEGORY, name] = spending
    for kind, spans in by_kind.items():
        for first_day, spending in spans.items():
            sums[kind, str(first_day or UNDATED)] = spending
    return sums


def _start_of(period: Period | None) -> date:
    assert period
    return period.start
