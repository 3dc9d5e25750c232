"""The rows of a ledger. Only `EntryWriter` writes them."""

import dataclasses
import datetime
from collections.abc import Sequence
from typing import Any

from django.db import models

from calculator.domain import limits
from calculator.domain.entries import Entry, State
from calculator.models.fields import FractionField
from calculator.models.storage import insert_rows

ENTRY_FIELDS = [field.name for field in dataclasses.fields(Entry)]


def sort_date(entry: Entry) -> datetime.date:
    """Undated plans come after all dates, and undated releases before them."""
    return entry.date or (datetime.date.max if entry.state is State.PLANNED else datetime.date.min)


class EntryQuerySet(models.QuerySet["LedgerEntry"]):
    def by_date(self) -> "EntryQuerySet":
        return self.order_by("sort_date", "number")

    def plans(self) -> "EntryQuerySet":
        return self.filter(state=State.PLANNED).by_date()

    def between(self, first: datetime.date | None, last: datetime.date | None) -> "EntryQuerySet":
        """A range leaves the undated entries out."""
        if not first and not last:
            return self
        whole = datetime.date(limits.FIRST_YEAR, 1, 1), datetime.date(limits.LAST_YEAR, 12, 31)
        return self.filter(sort_date__range=(first or whole[0], last or whole[1]))


class LedgerEntry(models.Model):
    ledger = models.ForeignKey("Ledger", models.CASCADE, related_name="entries", db_index=False)
    number = models.PositiveIntegerField()  # Within its ledger; never reused.
    label = models.CharField(max_length=limits.NAME_CHARACTERS)
    epsilon = FractionField()
    count = models.PositiveIntegerField()
    state = models.CharField(max_length=8)
    date = models.DateField(null=True)
    category = models.CharField(max_length=limits.NAME_CHARACTERS)
    note = models.TextField()
    void_reason = models.TextField()
    overspent = models.BooleanField()
    sort_date = models.DateField(default=datetime.date.min)
    series = models.PositiveIntegerField(null=True)  # The number of a schedule's first occurrence.
    repeats = models.CharField(max_length=8, null=True)
    recorded_at = models.DateTimeField()
    # A grant lasts as long as its ledger, so the database need not check this on each of many rows.
    recorded_by = models.ForeignKey(
        "Grant", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    voided_at = models.DateTimeField(null=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["ledger", "number"], name="one_entry_per_number")]
        indexes = [
            models.Index(fields=["ledger", "sort_date", "number"], name="entries_by_date"),
            models.Index(fields=["ledger", "state", "sort_date", "number"], name="entries_by_state"),
            models.Index(
                fields=["ledger", "label", "epsilon", "sort_date", "number"],
                condition=models.Q(state="planned"),
                name="plans_by_label",
            ),
        ]

    @property
    def entry(self) -> Entry:
        values = {name: getattr(self, name) for name in ENTRY_FIELDS}
        values["state"] = State(self.state)
        return Entry(**values)

    def and_later(self) -> list["LedgerEntry"]:
        """This occurrence of a schedule, and those after it that are still planned."""
        if not self.series:
            return [self]
        numbers = self.number, self.series + limits.SERIES_ENTRIES
        same = self.ledger.entries.filter(number__range=numbers, series=self.series)
        return [row for row in same if row.state == State.PLANNED and row.sort_date >= self.sort_date]

    def overwrite(self, entry: Entry, **columns: Any) -> None:
        values = {name: getattr(entry, name) for name in ENTRY_FIELDS}
        for name, value in {**values, "sort_date": sort_date(entry), **columns}.items():
            setattr(self, name, value)
        self.save()

    @classmethod
    def append(cls, entries: Sequence[Entry], first_number: int, **shared: Any) -> None:
        columns = "number label epsilon count state date sort_date category note void_reason overspent"
        rows = (
            (
                number,
                entry.label,
                str(entry.epsilon),
                entry.count,
                str(entry.state),
                entry.date and entry.date.isoformat(),
                sort_date(entry).isoformat(),
                entry.category,
                entry.note,
                entry.void_reason,
                entry.overspent,
            )
            for number, entry in enumerate(entries, first_number)
        )
        insert_rows(cls, shared, columns.split(), rows)
