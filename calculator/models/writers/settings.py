"""Opening a ledger, changing its details and budget, and deleting it."""

from collections.abc import Mapping, Sequence
from datetime import date
from fractions import Fraction
from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.notation import field_text
from calculator.domain.periods import ONE_DAY, Period
from calculator.domain.policy import BudgetPolicy, BudgetSpan
from calculator.domain.refusals import Cause, Refusal
from calculator.models.deletion import delete_ledgers
from calculator.models.grant import Grant
from calculator.models.history import Change, HistoryEvent
from calculator.models.ledger import Ledger
from calculator.models.running_total import RunningTotal
from calculator.models.workspace import Workspace
from calculator.models.writers.base import LedgerWriter, excerpts


class SettingsWriter(LedgerWriter):
    @classmethod
    def open(
        cls,
        owner: Workspace,
        policy: BudgetPolicy,
        details: Mapping[str, str],
        spent_in_other_periods: Fraction = Fraction(0),
    ) -> Grant:
        """Gives the owner's grant. The caller holds the owner's lock."""
        owner.check_room_for_a_ledger()
        ledger = Ledger(owner=owner, spent_in_other_periods=spent_in_other_periods, **details)
        ledger.policy = policy
        ledger.save()
        ledger.refresh_from_db()  # Makes its default sums fractions.
        grant = ledger.grants.create(
            kind=Grant.Kind.PERSON, workspace=owner, name=owner.name, can_record=True, made_at=timezone.now()
        )
        cls(grant)._log(
            Change.OPENED,
            terms=_describe(policy),
            carried=spent_in_other_periods and field_text(spent_in_other_periods),
        )
        return grant

    def change_details(self, details: Mapping[str, str]) -> None:
        fields, changed = [], {}
        for name, new in details.items():
            old = getattr(self.ledger, name)
            if new == old:
                continue
            setattr(self.ledger, name, new)
            if name == "notes":  # Too long to repeat whole in each line.
                fields.append([name, ""])
                changed[name] = excerpts(old, new)
            else:
                fields.append([name, new])
        if fields:
            self._log(Change.DETAILS, fields=fields, changed=changed)

    def change_policy(self, policy: BudgetPolicy, reason: str) -> HistoryEvent:
        """Gives the line of the history that says what has changed."""
        ledger, old = self.ledger, self.ledger.policy
        if policy == old:
            raise Refusal(Cause.SAME_BUDGET)
        if not policy.renews_as(old) and (ledger.entry_count or ledger.spent_in_other_periods):
            raise Refusal(Cause.CYCLE_IS_FIXED)
        if not reason and (not policy.renews_as(old) or policy.allows_more_than(old)):
            raise Refusal(Cause.NEEDS_REASON)
        if ledger.history.filter(change=Change.BUDGET).count() >= limits.BUDGET_CHANGES:
            raise Refusal(Cause.TOO_MANY_BUDGET_CHANGES, limit=limits.BUDGET_CHANGES)

        spans = old.spans_changed_by(policy)
        self._check_budgets_are_open(policy, spans)

        ledger.policy = policy
        days = []
        if spans:
            first_day, last_day = spans[0].first_day, spans[-1].last_day
            RunningTotal.judge_periods(ledger, first_day, last_day)
            main_day = first_day if spans[0].first else ledger.nearest_to_today(None, last_day)
            days = [main_day, first_day, last_day]
        details = _describe_change(old, policy, spans, ledger.today)
        return self._log(Change.BUDGET, days, reason=reason, **details)

    def _check_budgets_are_open(self, policy: BudgetPolicy, spans: Sequence[BudgetSpan]) -> None:
        """A period that is closed only in part can still get another budget."""
        ledger, old = self.ledger, self.ledger.policy
        if not policy.renews_as(old):
            ledger.check_open([ledger.closed_through])
        elif spans and spans[0].first:
            ledger.check_open([spans[0].first.end])
        elif spans and old.cycle:  # From the start, so also the periods before any closed date.
            ledger.check_open([min(spans[0].last_day, ledger.closed_through or date.max)])

    def close_through(self, day: date | None, reason: str) -> HistoryEvent:
        """An earlier day than before reopens the dates after it, and none reopens all."""
        ledger, old = self.ledger, self.ledger.closed_through
        if day and day >= ledger.today:
            raise Refusal(Cause.CLOSING_TOO_SOON)
        if old and (not day or day < old):
            if not reason:
                raise Refusal(Cause.REOPENING_NEEDS_REASON)
            ledger.closed_through = day
            days = [old, day + ONE_DAY if day else date.min]
            return self._log(
                Change.REOPENED, days, through=str(old), still_closed=day and str(day), reason=reason
            )

        assert day and day != old
        if ledger.entries.plans().between(None, day).exists():
            raise Refusal(Cause.PLANS_STILL_OPEN)
        ledger.closed_through = day
        return self._log(
            Change.CLOSED, [day, old + ONE_DAY if old else date.min], through=str(day), reason=reason
        )

    def correct_other_periods(self, amount: Fraction, reason: str) -> None:
        """No stored sum includes this amount, so none has to follow it."""
        ledger, old = self.ledger, self.ledger.spent_in_other_periods
        if amount == old:
            raise Refusal(Cause.SAME_AMOUNT)
        if amount > old and not ledger.renews:
            raise Refusal(Cause.CAN_ONLY_BE_LOWERED)
        ledger.spent_in_other_periods = amount
        self._log(Change.OTHER_PERIODS, former=field_text(old), amount=field_text(amount), reason=reason)

    def discard(self) -> None:
        delete_ledgers([self.ledger])


def _describe(policy: BudgetPolicy, period: Period | None = None) -> dict[str, str | int]:
    described: dict[str, str | int] = {"budget": field_text(policy.budget_of(period))}
    if policy.cycle:
        described |= {"renews": policy.cycle, "month": policy.year_start_month}
    if policy.lifetime_budget:
        described["lifetime"] = field_text(policy.lifetime_budget)
    return described


def _describe_change(
    old: BudgetPolicy, new: BudgetPolicy, spans: list[BudgetSpan], today: date
) -> dict[str, Any]:
    details: dict[str, Any] = {}
    keeps_its_periods = old.cycle and new.renews_as(old)
    if not keeps_its_periods:
        details |= {"was": _describe(old, old.period_of(today)), "terms": _describe(new)}
    elif old.lifetime_budget != new.lifetime_budget:
        budgets = old.lifetime_budget, new.lifetime_budget
        details["lifetime"] = [field_text(budget) if budget else "" for budget in budgets]
    if spans and (keeps_its_periods or old.earlier):
        details["calendar"] = {"renews": old.cycle, "month": old.year_start_month}
        details["spans"] = [_describe_span(span) for span in spans]
    return details


def _describe_span(span: BudgetSpan) -> dict[str, str]:
    return {
        "first": str(span.first.start) if span.first else "",
        "last": str(span.last.start) if span.last else "",
        "old": field_text(span.old),
        "new": field_text(span.new),
    }
