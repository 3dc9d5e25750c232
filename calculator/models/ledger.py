"""A ledger and every change to it. Each checks and writes in one transaction, under the ledger's lock."""

import uuid
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from fractions import Fraction
from typing import Any

from django.db import models, transaction
from django.db.models.functions import Cast
from django.utils import timezone

from ..domain import limits
from ..domain.balance import Balance
from ..domain.ledger import Entry, Size, State, common_denominator, post
from ..domain.refusals import Cause, Refusal
from ..domain.statement import Statement
from . import keys
from .entry import LedgerEntry, columns
from .fields import FractionField, split_ratio
from .owner import Owner


class Ledger(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(Owner, models.CASCADE, related_name="ledgers")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    budget = FractionField()
    privacy_unit = models.CharField(max_length=limits.NAME_CHARACTERS)
    period = models.CharField(max_length=limits.NAME_CHARACTERS)
    notes = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    submission = models.CharField(max_length=64)  # Of the form that created it.
    token_hash = models.CharField(max_length=64, unique=True, null=True)
    link_hash = models.CharField(max_length=64, unique=True, null=True)

    # Sums over the entries, kept in step with them so that recording never reads them all.
    released = FractionField(default=0)
    planned = FractionField(default=0)
    entry_count = models.PositiveIntegerField(default=0)
    text_bytes = models.PositiveIntegerField(default=0)
    denominator = FractionField(default=1)
    last_number = models.PositiveIntegerField(default=0)

    _holds_lock = False

    class Meta:
        ordering = ["-created_at"]

    @classmethod
    def open(cls, owner: Owner, submission: str, **details: Any) -> "Ledger":
        with owner.locked() as holder:
            if submission and (same := holder.ledgers.filter(submission=submission).first()):
                return same
            if holder.ledgers.count() >= limits.LEDGERS:
                raise Refusal(Cause.TOO_MANY_LEDGERS, limit=limits.LEDGERS)
            return holder.ledgers.create(submission=submission, **details)

    @property
    def balance(self) -> Balance:
        return Balance(self.budget, self.released, self.planned)

    @property
    def size(self) -> Size:
        return Size(self.entry_count, self.text_bytes, self.denominator.numerator)

    def statement(self) -> tuple[list[int], Statement]:
        """The entries' numbers, and the statement over them, without building a model for each."""
        rows = self.entries.values_list(
            "number", Cast("epsilon", models.TextField()), "count", "state", "category"
        )
        lines = [
            (split_ratio(epsilon), count, state, category) for _, epsilon, count, state, category in rows
        ]
        return [row[0] for row in rows], Statement(self.budget, lines)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Reloads this ledger under its lock, and saves it at the end."""
        if self._holds_lock:
            yield
            return
        with transaction.atomic():
            self.refresh_from_db(from_queryset=Ledger.objects.select_for_update())
            self._holds_lock = True
            try:
                yield
            finally:
                self._holds_lock = False
            self.save()

    def once(self, key: str, fingerprint: str, change: Callable[[], str]) -> tuple[str, bool]:
        """Make a change unless its key has been seen. Gives its answer, and whether that is a replay."""
        key, fingerprint = key and keys.digest(key), keys.digest(fingerprint)
        with self.locked():
            if key and (receipt := self.receipts.filter(key=key).first()):
                if receipt.fingerprint != fingerprint:
                    raise Refusal(Cause.KEY_REUSED)
                return receipt.answer, True
            answer = change()
            if key:
                self.receipts.create(key=key, fingerprint=fingerprint, answer=answer)
            return answer, False

    def has_seen(self, key: str) -> bool:
        return self.receipts.filter(key=keys.digest(key)).exists()

    def update(self, **details: Any) -> None:
        with self.locked():
            for name, value in details.items():
                setattr(self, name, value)

    def discard(self) -> None:
        with transaction.atomic():  # Locked first, so that no entry arrives between the deletes.
            Ledger.objects.select_for_update().get(pk=self.pk).delete()

    def change_budget(self, budget: Fraction, reason: str) -> None:
        with self.locked():
            if budget == self.budget:
                raise Refusal(Cause.SAME_BUDGET)
            if self.budget_changes.count() >= limits.BUDGET_CHANGES:
                raise Refusal(Cause.TOO_MANY_BUDGET_CHANGES, limit=limits.BUDGET_CHANGES)
            self.budget_changes.create(old=self.budget, new=budget, reason=reason, changed_at=timezone.now())
            self.budget = budget

    def record(self, entries: Sequence[Entry], confirmed: Collection[State] = ()) -> list[LedgerEntry]:
        with self.locked():
            return self._append(self._post(entries, self.size, None, confirmed))

    def revise(self, number: int, entry: Entry) -> None:
        with self.locked():
            row = self._row(number, State.PLANNED)
            self._overwrite(row, *self._post([entry], self._size_without(row), row.entry))

    def remove(self, number: int) -> None:
        with self.locked():
            row = self._row(number, State.PLANNED)
            self._post([], self._size_without(row), row.entry)
            row.delete()

    def release(
        self, number: int, count: int, day: date | None, confirmed: Collection[State] = ()
    ) -> LedgerEntry:
        """The whole entry changes state in place; a part of it becomes a new entry."""
        with self.locked():
            row = self._row(number, State.PLANNED)
            plan = row.entry
            if count > plan.count:
                raise Refusal(Cause.MORE_THAN_PLANNED, limit=plan.count)
            if count == plan.count:
                whole = replace(plan, state=State.RELEASED, date=day or plan.date)
                size = self._size_without(row, same_epsilon=True)
                return self._overwrite(row, *self._post([whole], size, plan, confirmed))
            part = replace(plan, count=count)
            released = self._post([replace(part, state=State.RELEASED, date=day)], self.size, part, confirmed)
            self._overwrite(row, replace(plan, count=plan.count - count), recorded_at=row.recorded_at)
            return self._append(released)[0]

    def void(self, number: int, reason: str) -> None:
        with self.locked():
            row = self._row(number, State.RELEASED)
            voided = replace(row.entry, state=State.VOIDED, void_reason=reason)
            self._post([voided], self._size_without(row, same_epsilon=True), row.entry)
            self._overwrite(row, voided, recorded_at=row.recorded_at, voided_at=timezone.now())

    def _row(self, number: int, state: State) -> LedgerEntry:
        row = self.entries.filter(number=number, state=state).first()
        if not row:
            raise Refusal(Cause.NOT_PLANNED if state is State.PLANNED else Cause.NOT_RELEASED)
        return row

    def _size_without(self, row: LedgerEntry, *, same_epsilon: bool = False) -> Size:
        denominator = self.size.denominator
        if not same_epsilon:  # A common multiple cannot be undone, only found again.
            others = self.entries.exclude(pk=row.pk).order_by().values_list("epsilon", flat=True).distinct()
            denominator = common_denominator(others)
        return Size(self.entry_count - 1, self.text_bytes - row.entry.text_bytes, denominator)

    def _post(
        self, entries: Sequence[Entry], size: Size, replacing: Entry | None, confirmed: Collection[State] = ()
    ) -> list[Entry]:
        size = size.plus(entries)
        balance, posted = post(self.balance, entries, replacing, confirmed)
        self.released, self.planned = balance.spent, balance.planned
        self.entry_count, self.text_bytes = size.entries, size.text_bytes
        self.denominator = Fraction(size.denominator)
        return posted

    def _append(self, entries: Sequence[Entry]) -> list[LedgerEntry]:
        now = timezone.now()
        rows = [
            LedgerEntry(ledger_id=self.pk, number=number, recorded_at=now, **columns(entry))
            for number, entry in enumerate(entries, self.last_number + 1)
        ]
        self.last_number += len(rows)
        return LedgerEntry.objects.bulk_create(rows, batch_size=1000)

    def _overwrite(self, row: LedgerEntry, entry: Entry, **times: Any) -> LedgerEntry:
        for name, value in (columns(entry) | {"recorded_at": timezone.now()} | times).items():
            setattr(row, name, value)
        row.save()
        return row
