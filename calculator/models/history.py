"""A ledger's history."""

import datetime
from enum import StrEnum, auto
from operator import attrgetter
from typing import TYPE_CHECKING

from django.db import models

from calculator.domain.periods import Cycle, Period
from calculator.models.fields import FractionField

if TYPE_CHECKING:
    from calculator.models.ledger import Ledger


class Change(StrEnum):
    OPENED = auto()
    DETAILS = auto()
    BUDGET = auto()
    OTHER_PERIODS = auto()  # The ε spent in them.
    CLOSED = auto()
    REOPENED = auto()

    PLANNED = auto()
    RELEASED = auto()
    IMPORTED = auto()
    UPDATED = auto()  # From a newer version of a sheet.
    EDITED = auto()
    REMOVED = auto()
    VOIDED = auto()
    TAKEN_BACK = auto()  # An import.

    GRANTED = auto()
    JOINED = auto()
    REVOKED = auto()
    LEFT = auto()
    OFFERED = auto()
    OFFER_ENDED = auto()
    HANDED_OVER = auto()
    ACCESS_CHANGED = auto()
    RENAMED = auto()
    RESCUE_OFFERED = auto()
    RESCUED = auto()
    RETURNED = auto()  # The owner, by the operator's link.


# These take something back, and cannot be repeated without end, so no limit on size refuses them.
NEVER_REFUSED = {
    Change.REMOVED,
    Change.VOIDED,
    Change.TAKEN_BACK,
    Change.REVOKED,
    Change.LEFT,
    Change.OFFER_ENDED,
    Change.ACCESS_CHANGED,
    Change.RESCUE_OFFERED,
    Change.RESCUED,
    Change.RETURNED,
}
# These set a budget, or what counts against it, for every later date.
OPEN_ENDED = {Change.OPENED, Change.OTHER_PERIODS}
IMPORTS = {Change.IMPORTED, Change.UPDATED}
# These touch every period in their span, whether it has entries or not.
OF_WHOLE_PERIODS = {*OPEN_ENDED, Change.BUDGET, Change.CLOSED, Change.REOPENED}
# These may touch any date between their first and their last.
FILL_THEIR_SPAN = {*OF_WHOLE_PERIODS, *IMPORTS, Change.TAKEN_BACK}
# In days. Lines are indexed by the least of these that covers their span, so that a search for those that touch a
# date knows how far back to look. The values are stored.
REACHES = (0, 7, 31, 366, 3_660, 4_000_000)


def reach_of(earliest: datetime.date, latest: datetime.date) -> int:
    return min(reach for reach in REACHES if reach >= (latest - earliest).days)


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
    is_routine = models.BooleanField(default=False)  # A pipeline planned or released, within the budget.
    left = FractionField(null=True)
    # The day in whose period `left` was taken, and how the budget renewed at the time.
    date = models.DateField(null=True)
    renews = models.CharField(max_length=8, null=True)
    year_start_month = models.PositiveSmallIntegerField(null=True)
    # The span of the dates that the change touched, old and new.
    earliest = models.DateField(null=True)
    latest = models.DateField(null=True)
    reach = models.PositiveIntegerField(null=True)
    # Where the budget renews, by the first day of each period that it touched. Not stored up to release 0.3.0.
    left_by_period = models.JSONField(null=True)  # Of that period's own budget.
    spending_by_period = models.JSONField(
        null=True
    )  # The change in released and planned ε, if it touched several.

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["ledger", "number"], name="one_event_per_number")]
        indexes = [
            models.Index(fields=["ledger", "at"], name="history_by_time"),
            models.Index(
                fields=["ledger", "at"], condition=models.Q(is_routine=False), name="notable_changes"
            ),
            models.Index(fields=["ledger", "reach", "earliest"], name="history_by_dates"),
            models.Index(
                fields=["ledger", "change"], condition=models.Q(change="budget"), name="budget_changes"
            ),
            models.Index(fields=["ledger", "change"], condition=models.Q(change="closed"), name="closings"),
        ]

    @property
    def period(self) -> Period | None:
        """In which `left` was taken."""
        if not self.renews or not self.date:
            return None
        return Period.around(self.date, Cycle(self.renews), self.year_start_month or 1)

    @property
    def numbers_imported(self) -> range:
        """Of the entries that it added, if it is an import."""
        if self.change not in IMPORTS or "number" not in self.details:
            return range(0)
        first = self.details["number"]
        return range(first, first + self.details.get("entries", 1))

    @classmethod
    def closing_of(cls, ledger: "Ledger", day: datetime.date) -> "HistoryEvent | None":
        """The line by which this day is now closed."""
        if not ledger.is_closed(day):
            return None
        closings = ledger.history.filter(change=Change.CLOSED, earliest__lte=day, latest__gte=day)
        return max(closings.order_by(), key=attrgetter("number"))

    @classmethod
    def between(
        cls, ledger: "Ledger", first: datetime.date | None, last: datetime.date | None
    ) -> "models.QuerySet[HistoryEvent]":
        """The changes that touch these dates, whenever they were made."""
        if not first and not last:
            return ledger.history.all()
        lines = ledger.history.order_by().values("pk")
        dates = first or datetime.date.min, last or datetime.date.max
        nearest, *further = [lines.filter(_touches(*dates, reach)) for reach in REACHES]
        # With OR, or a filter by ledger out here, SQLite would walk the whole history in order.
        return cls.objects.filter(pk__in=nearest.union(*further, all=True))


def _touches(first: datetime.date, last: datetime.date, reach: int) -> models.Q:
    furthest_back = datetime.date.fromordinal(max(first.toordinal() - reach, 1))
    overlaps = models.Q(reach=reach, earliest__range=(furthest_back, last), latest__gte=first)
    # One entry that moves touches its old date and its new one, and none between.
    has_an_end_inside = models.Q(earliest__gte=first) | models.Q(latest__lte=last)
    fills_its_span = models.Q(change__in=FILL_THEIR_SPAN) | models.Q(details__has_key="entries")
    return overlaps & (has_an_end_inside | fills_its_span)
