"""Proof that a request was acted on, so that a repeat of it is not."""

from django.db import models

from calculator.models.ledger import Ledger
from calculator.models.workspace import Workspace

FORMS_REMEMBERED = 2_000


class IdempotencyKey(models.Model):
    """The hash of an idempotency key, and what api/idempotency.py needs to give its answer again."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="idempotency_keys", db_index=False)
    key = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    answer = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "key"], name="one_receipt_per_key")]


class SentForm(models.Model):
    """A form that was sent, and where it led."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="sent_forms")
    key = models.CharField(max_length=64)
    location = models.TextField()
    # What it made or left, by which its form tells whether that stands.
    effect = models.TextField(default="")
    deleted = models.UUIDField(null=True)  # So that Back can be told what became of it.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="one_receipt_per_form")]

    def keep(self) -> None:
        self.save()
        own = SentForm.objects.filter(workspace=self.workspace)
        oldest_kept = own.order_by("-pk").values("pk")[FORMS_REMEMBERED - 1 : FORMS_REMEMBERED]
        own.filter(pk__lt=models.Subquery(oldest_kept)).delete()
