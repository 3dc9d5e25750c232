"""The rows of a ledger. Only `EntryWriter` writes them."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.db import models

from calculator.domain import limits
from calculator.domain.entries import ENTRY_FIELDS, Entry, State
from calculator.domain.periods import Cycle
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.series import Rule
from calculator.domain.text import plain
from calculator.models.fields import FractionField
from calculator.models.storage import insert_rows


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
    folded_label = models.TextField(default="")  # `plain(label)`, as no two databases fold alike.
    epsilon = FractionField()
    count = models.PositiveIntegerField()
    state = models.CharField(max_length=8)
    date = models.DateField(null=True)
    category = models.CharField(max_length=limits.NAME_CHARACTERS)
    note = models.TextField()
    void_reason = models.TextField()
    overspent = models.BooleanField()
    sort_date = models.DateField(default=datetime.date.min)
    series = models.PositiveIntegerField(null=True)  # The number of a series' first occurrence.
    repeats = models.CharField(max_length=8, null=True)
    repeats_on = models.PositiveSmallIntegerField(null=True)  # With `repeats`, its series' `Rule`.
    planned_for = models.DateField(null=True)  # The `sort_date` of the plan that a release came from.
    has_had_a_row = models.BooleanField(db_default=False)  # In a sheet that the ledger remembers.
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
                fields=["ledger", "folded_label", "epsilon", "sort_date", "number"],
                condition=models.Q(state="planned"),
                name="plans_by_label",
            ),
        ]

    @property
    def entry(self) -> Entry:
        values = {name: getattr(self, name) for name in ENTRY_FIELDS}
        values["state"] = State(self.state)
        return Entry(**values)

    @property
    def rule(self) -> Rule:
        return Rule(Cycle(str(self.repeats)), self.repeats_on)

    def require_state(self, state: State) -> Entry:
        if self.state != state:
            raise Refusal(Cause.NOT_PLANNED if state is State.PLANNED else Cause.NOT_RELEASED)
        return self.entry

    def occurrences(self) -> list["LedgerEntry"]:
        """All of its series, in any state, by number."""
        if not self.series:
            return []
        numbers = self.series, self.series + limits.SERIES_ENTRIES
        return list(self.ledger.entries.filter(number__range=numbers, series=self.series))

    def later_occurrences(self) -> list["LedgerEntry"]:
        """The plans of its series that come after it, by date."""
        place = attrgetter("sort_date", "number")
        later = [row for row in self.occurrences() if row.state == State.PLANNED and place(row) > place(self)]
        return sorted(later, key=place)

    def overwrite(self, entry: Entry, **columns: Any) -> None:
        values = {name: getattr(entry, name) for name in ENTRY_FIELDS}
        for name, value in {**values, "sort_date": sort_date(entry), **columns}.items():
            setattr(self, name, value)
        self.folded_label = plain(self.label)
        self.save()

    @classmethod
    def append(cls, entries: Sequence[Entry], first_number: int, **shared: Any) -> None:
        numbers = range(first_number, first_number + len(entries))
        insert_rows(cls, shared, _columns(entries, numbers))

    @classmethod
    def overwrite_all(
        cls, entries: Mapping[int, Entry], planned_for: Sequence[datetime.date | None] = (), **shared: Any
    ) -> None:
        """By number, in one statement; a new number is added. `shared` has the ledger, and who changed them when."""
        columns = _columns(list(entries.values()), entries)
        if planned_for:
            columns["planned_for"] = planned_for
        insert_rows(cls, shared, columns, overwriting=["ledger_id", "number"])


def _columns(entries: Sequence[Entry], numbers: Iterable[int]) -> dict[str, Iterable[object]]:
    columns: dict[str, Iterable[object]] = {name: map(attrgetter(name), entries) for name in ENTRY_FIELDS}
    columns["folded_label"] = (plain(entry.label) for entry in entries)
    return columns | {"sort_date": map(sort_date, entries), "number": numbers}
