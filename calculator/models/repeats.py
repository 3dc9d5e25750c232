"""Proof that a request was acted on, so that a repeat of it is not."""

from django.db import models
from django.utils import timezone

from calculator.models.ledger import Ledger
from calculator.models.workspace import Workspace


class IdempotencyKey(models.Model):
    """The hash of an idempotency key, and what api/idempotency.py needs to give its answer again."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="idempotency_keys", db_index=False)
    key = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    answer = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "key"], name="one_receipt_per_key")]


class SentForm(models.Model):
    """A form that was acted on. It lasts as long as the workspace, so that its token never acts again."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="sent_forms")
    key = models.CharField(max_length=64)  # The hash of its token.
    values_hash = models.CharField(max_length=64, default="")
    sent_at = models.DateTimeField(default=timezone.now)
    location = models.TextField()  # Where it led.
    deleted = models.UUIDField(null=True)  # So that Back can be told what became of it.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="one_receipt_per_form")]
