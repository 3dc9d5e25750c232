"""The rows of a ledger. Only `Ledger` writes them."""

import dataclasses
from typing import Any

from django.db import models

from ..domain import limits
from ..domain.ledger import Entry, State
from . import keys
from .fields import FractionField

_ENTRY_FIELDS = [field.name for field in dataclasses.fields(Entry)]


def columns(entry: Entry) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in _ENTRY_FIELDS}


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
    recorded_at = models.DateTimeField()
    voided_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["ledger", "number"], name="one_entry_per_number")]

    @property
    def entry(self) -> Entry:
        values = {name: getattr(self, name) for name in _ENTRY_FIELDS}
        values["state"] = State(self.state)
        return Entry(**values)

    @property
    def version(self) -> str:
        return keys.digest(repr(self.entry))[:16]


class BudgetChange(models.Model):
    ledger = models.ForeignKey("Ledger", models.CASCADE, related_name="budget_changes")
    old = FractionField()
    new = FractionField()
    reason = models.CharField(max_length=limits.NAME_CHARACTERS)
    changed_at = models.DateTimeField()

    class Meta:
        ordering = ["id"]


class Receipt(models.Model):
    """Proof that a form or an idempotency key was acted on, with the answer that it got."""

    ledger = models.ForeignKey("Ledger", models.CASCADE, related_name="receipts", db_index=False)
    key = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    answer = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "key"], name="one_receipt_per_key")]
