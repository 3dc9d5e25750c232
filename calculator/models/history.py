"""A ledger's history."""

import datetime
from enum import StrEnum, auto

from django.db import models

from calculator.models.fields import FractionField


class Change(StrEnum):
    OPENED = auto()
    DETAILS = auto()
    BUDGET = auto()

    PLANNED = auto()
    RELEASED = auto()
    IMPORTED = auto()
    EDITED = auto()
    REMOVED = auto()
    VOIDED = auto()

    GRANTED = auto()
    JOINED = auto()
    REVOKED = auto()
    LEFT = auto()
    OFFERED = auto()
    OFFER_ENDED = auto()
    HANDED_OVER = auto()


# These take something back, and cannot be repeated without end, so no limit on size refuses them.
NEVER_REFUSED = {Change.REMOVED, Change.VOIDED, Change.REVOKED, Change.LEFT, Change.OFFER_ENDED}


class HistoryQuerySet(models.QuerySet["HistoryEvent"]):
    def between(self, first: datetime.date | None, last: datetime.date | None) -> "HistoryQuerySet":
        """Without the changes that touched only entries of other dates."""
        inside = models.Q(latest__gte=first or datetime.date.min, earliest__lte=last or datetime.date.max)
        return self.filter(inside | models.Q(earliest=None))


class HistoryEvent(models.Model):
    """A line of a ledger's history. Nothing edits one. Release 0.1.0 stored neither `by` nor `left`."""

    ledger = models.ForeignKey("Ledger", models.CASCADE, related_name="history", db_index=False)
    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    by = models.ForeignKey(
        "Grant", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    change = models.CharField(max_length=16)
    details = models.JSONField()
    date = models.DateField(null=True)  # Of the entry, in whose period `left` was taken.
    left = FractionField(null=True)
    # The span of the dates that the change touched, old and new.
    earliest = models.DateField(null=True)
    latest = models.DateField(null=True)

    objects = HistoryQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["ledger", "number"], name="one_event_per_number")]
