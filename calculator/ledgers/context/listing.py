"""The list of ledgers, in a fixed number of queries. Nothing here adds ε across ledgers."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from enum import IntEnum, auto
from functools import cache, cached_property
from operator import attrgetter
from uuid import UUID

from django.db.models import Case, Count, Exists, OuterRef, Subquery, Value, When
from django.urls import reverse
from django.utils.translation import gettext as _

from calculator.domain import limits
from calculator.domain.entries import NO_SPENDING, Spending
from calculator.domain.periods import Period
from calculator.domain.plan import Status
from calculator.domain.text import fold
from calculator.domain.totals import PeriodBalance
from calculator.ledgers.context.closed import closed_word
from calculator.ledgers.context.recent_changes import WEEK, RecentChange, RecentChanges
from calculator.ledgers.context.summary import lifetime_result
from calculator.models import Grant, HistoryEvent, Ledger, LedgerEntry, RunningTotal
from calculator.models.grant import GrantQuerySet, Role
from calculator.web.dates import day_name, period_name, time_name
from calculator.web.ledger_labels import ledger_labels
from calculator.web.pages import query
from calculator.web.results import BalanceResult
from calculator.web.wording import STATUSES, names_in


class Attention(IntEnum):
    """The most pressing first."""

    OVER = auto()
    OVER_IN_ANOTHER_PERIOD = auto()
    OVERDUE = auto()
    LOW = auto()
    DUE_SOON = auto()
    NONE = auto()


@dataclass(frozen=True, slots=True)
class Tag:
    text: str
    style: str = ""


@dataclass(frozen=True, slots=True)
class DuePlan:
    label: str
    day: date


@dataclass(frozen=True, slots=True)
class ChangeLine:
    row: "LedgerRow"
    event: HistoryEvent
    at: str
    by: str
    what: str


class LedgerRow:
    """A ledger's figures in the period of `day`, or of today. What is due is always judged by today."""

    def __init__(self, grant: Grant, places: int, day: date | None, *, is_shared: bool) -> None:
        self.grant, self.ledger, self.places, self.is_shared = grant, grant.ledger, places, is_shared
        self.today = self.ledger.today
        self.policy = self.ledger.policy
        self.day = day
        self.period = self.policy.period_of(day or self.today)
        self.url = reverse("ledger", args=[grant.ledger_id])
        if day and self.period:
            self.url += query({"date": str(day)})
        # `LedgerList` reads these for all rows at once.
        self.label = self.ledger.name
        self.in_period = NO_SPENDING
        self.other_period_over: Period | None = None
        self.first_overdue: DuePlan | None = None
        self.overdue_plans = 0
        self.next_plan: DuePlan | None = None
        self.last_change: ChangeLine | None = None

    @cached_property
    def standing(self) -> PeriodBalance:
        lifetime = self.ledger.lifetime
        spending = self.in_period if self.period else lifetime
        balance = spending.against(self.policy.budget_of(self.period))
        return PeriodBalance(self.period, balance, lifetime, self.policy.lifetime_budget)

    @cached_property
    def result(self) -> BalanceResult:
        return BalanceResult(self.standing.balance, self.places)

    @cached_property
    def lifetime_result(self) -> BalanceResult | None:
        return lifetime_result(self.standing, self.places)

    @cached_property
    def _judged(self) -> PeriodBalance:
        """As in its report, nothing outside a chosen period sways its verdict."""
        return replace(self.standing, lifetime_budget=None) if self.day else self.standing

    @cached_property
    def status(self) -> Status:
        return self._judged.binding.status

    @cached_property
    def is_low(self) -> bool:
        return self._judged.is_low

    @property
    def closed(self) -> str:
        return closed_word(self.ledger, self.period)

    @property
    def is_due_soon(self) -> bool:
        return self.next_plan is not None and self.next_plan.day <= self.today + WEEK

    @property
    def attention(self) -> Attention:
        if self.status is Status.OVER:
            return Attention.OVER
        if self.other_period_over:
            return Attention.OVER_IN_ANOTHER_PERIOD
        if self.first_overdue:
            return Attention.OVERDUE
        if self.is_low:
            return Attention.LOW
        if self.is_due_soon:
            return Attention.DUE_SOON
        return Attention.NONE

    @property
    def sort_key(self) -> tuple[Attention, str]:
        return self.attention, fold(self.ledger.name)

    @property
    def warnings(self) -> list[Tag]:
        tags = []
        if self.status is Status.OVER:
            tags.append(Tag(str(STATUSES[self.status]), "over"))
        elif self.status is Status.EXHAUSTED:
            tags.append(Tag(str(STATUSES[self.status]), "warning"))
        elif self.is_low:
            text = _("%(percent)s%% or more used") % {"percent": limits.BUDGET_LOW_PERCENT}
            tags.append(Tag(text, "warning"))
        if self.other_period_over:
            text = _("Over budget in %(period)s") % {"period": period_name(self.other_period_over)}
            tags.append(Tag(text, "over"))
        if self.first_overdue:
            tags.append(
                Tag(_("Overdue since %(day)s") % {"day": day_name(self.first_overdue.day)}, "warning")
            )
        if self.is_due_soon:
            tags.append(Tag(_("Due within a week"), "planned"))
        if self.ledger.size.is_nearly_full:
            tags.append(Tag(_("Nearly full"), "warning"))
        return tags

    @property
    def tags(self) -> list[Tag]:
        tags = self.warnings
        if self.grant.has_transfer_offer:
            tags.append(Tag(_("Offered to you"), "warning"))
        elif self.grant.role is not Role.OWNER:
            tags.append(Tag(_("Shared with you")))
        return tags

    def line_for(self, change: RecentChange) -> ChangeLine:
        """Someone who keeps a ledger alone need not be told that it was they."""
        event, by = change.event, ""
        if event.by and (self.is_shared or event.by_id != self.grant.pk):
            by = names_in(self.ledger, [event.by])[event.by_id]
        at = time_name(event.at, self.ledger.zone)
        return ChangeLine(self, event, at, by, change.in_words(self.places))


class LedgerList:
    """Make it within one `consistent_read`."""

    def __init__(self, grants: GrantQuerySet, places: int, day: date | None = None) -> None:
        self.day = day
        self._by_ledger = _read_rows(grants, places, day)
        for pk, label in ledger_labels(row.ledger for row in self._by_ledger.values()).items():
            self._by_ledger[pk].label = label
        self._read_period_sums()
        self._read_due_plans()
        self.rows = sorted(self._by_ledger.values(), key=attrgetter("sort_key"))

        recent = RecentChanges(list(self._by_ledger))
        worded = cache(self._line_for)  # A ledger's last change is often in the week too.
        for line in map(worded, recent.last_of_each):
            line.row.last_change = line
        self.changes = [worded(change) for change in recent.in_week]
        self.has_more_changes = recent.has_more

    @property
    def date_query(self) -> str:
        return query({"date": str(self.day)}) if self.day else ""

    @cached_property
    def changes_have_names(self) -> bool:
        return any(line.by for line in self.changes)

    @property
    def offers_people(self) -> bool:
        owned = [row for row in self.rows if row.grant.role is Role.OWNER]
        return len(owned) > 1 or any(row.is_shared for row in owned)

    @property
    def is_a_member(self) -> bool:
        return any(row.grant.role is not Role.OWNER for row in self.rows)

    def _read_period_sums(self) -> None:
        starts = {pk: str(row.period.start) for pk, row in self._by_ledger.items() if row.period}
        totals = RunningTotal.objects.filter(
            ledger__in=list(starts), kind=RunningTotal.Grouping.PERIOD, key__in=set(starts.values())
        )
        for pk, key, released, planned in totals.values_list("ledger", "key", "released", "planned"):
            if key == starts[pk]:
                self._by_ledger[pk].in_period = Spending(released, planned)

    def _read_due_plans(self) -> None:
        by_today = defaultdict(list)  # Each ledger has its own time zone.
        for pk, row in self._by_ledger.items():
            if row.ledger.planned:
                by_today[row.today].append(pk)
        if not by_today:
            return
        today = Case(*(When(pk__in=pks, then=Value(day)) for day, pks in by_today.items()))
        plans = LedgerEntry.objects.plans().filter(ledger=OuterRef("pk"))
        overdue = plans.filter(sort_date__lt=OuterRef("its_today"))
        coming = plans.filter(sort_date__gte=OuterRef("its_today"))
        ledgers = Ledger.objects.filter(pk__in=list(self._by_ledger)).alias(its_today=today)
        for due in ledgers.values(
            "pk",
            overdue_plans=Subquery(
                overdue.order_by().values("ledger").annotate(plans=Count("*")).values("plans")
            ),
            overdue_label=Subquery(overdue.values("label")[:1]),
            overdue_on=Subquery(overdue.values("date")[:1]),
            next_label=Subquery(coming.values("label")[:1]),
            next_on=Subquery(coming.values("date")[:1]),
        ):
            row = self._by_ledger[due["pk"]]
            if due["overdue_on"]:
                row.first_overdue = DuePlan(due["overdue_label"], due["overdue_on"])
                row.overdue_plans = due["overdue_plans"]
            if due["next_on"]:
                row.next_plan = DuePlan(due["next_label"], due["next_on"])

    def _line_for(self, change: RecentChange) -> ChangeLine:
        return self._by_ledger[change.event.ledger_id].line_for(change)


def _read_rows(grants: GrantQuerySet, places: int, day: date | None) -> dict[UUID, LedgerRow]:
    ledger = OuterRef("ledger")
    periods_over = RunningTotal.objects.filter(ledger=ledger, is_over=True).reverse().values("key")
    people = Grant.objects.active().filter(ledger=ledger, kind__in=[Grant.Kind.PERSON, Grant.Kind.INVITATION])
    annotated = grants.annotate(
        # Two, as one of them may be the period that is shown.
        latest_over=Subquery(periods_over[:1]),
        earlier_over=Subquery(periods_over[1:2]),
        is_shared=Exists(people.exclude(pk=OuterRef("pk"))),
    )

    rows = {}
    for grant in annotated:
        row = LedgerRow(grant, places, day, is_shared=grant.is_shared)
        for key in (grant.latest_over, grant.earlier_over):
            if key and row.ledger.period_starting(key) != row.period:
                row.other_period_over = row.ledger.period_starting(key)
                break
        rows[grant.ledger_id] = row
    return rows
