"""Proof that a request was acted on, so that a repeat of it is not."""

import json
from typing import Any

from django.db import models

from calculator.domain.entries import State
from calculator.domain.refusals import Cause, Refusal
from calculator.models.ledger import Ledger
from calculator.models.workspace import Workspace

FORMS_REMEMBERED = 2_000


class IdempotencyKey(models.Model):
    """An idempotency key, and the answer that it got. The entry's note is left out, as it may be long or get deleted."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="idempotency_keys", db_index=False)
    key = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    answer = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "key"], name="one_receipt_per_key")]

    @classmethod
    def keep(cls, ledger: Ledger, key: str, fingerprint: str, answer: dict[str, Any]) -> None:
        stored = json.dumps({**answer, "entry": {**answer["entry"], "note": ""}}, ensure_ascii=False)
        ledger.idempotency_keys.create(key=key, fingerprint=fingerprint, answer=stored)

    def replay(self, note_sent: str) -> dict[str, Any]:
        """The first answer again, unless a pipeline would take it as leave to publish what no longer counts."""
        answer: dict[str, Any] = json.loads(self.answer)
        entry = answer["entry"]
        row = self.ledger.entries.filter(number=entry["id"]).first()
        if not row:
            raise Refusal(Cause.REMOVED)
        if row.state == State.VOIDED:
            raise Refusal(Cause.VOIDED)
        # A release never changes, and a plan began with the note of the request.
        entry["note"] = row.note if entry["state"] == State.RELEASED else note_sent
        return answer


class SentForm(models.Model):
    """A form that was sent, and where it led."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="sent_forms")
    key = models.CharField(max_length=64)
    location = models.TextField()
    effect = models.TextField(
        default=""
    )  # What it made or left, by which its form tells whether that stands.
    deleted = models.UUIDField(null=True)  # So that Back can be told what became of it.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="one_receipt_per_form")]

    def keep(self) -> None:
        self.save()
        own = SentForm.objects.filter(workspace=self.workspace)
        oldest_kept = own.order_by("-pk").values("pk")[FORMS_REMEMBERED - 1 : FORMS_REMEMBERED]
        own.filter(pk__lt=models.Subquery(oldest_kept)).delete()
