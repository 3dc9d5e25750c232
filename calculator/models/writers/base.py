"""What every change to a ledger has in common: someone makes it, and the history notes it."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.entries import Spending, regroup
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.totals import LedgerTotals
from calculator.models.grant import Grant
from calculator.models.history import (
    NEVER_REFUSED,
    OF_WHOLE_PERIODS,
    OPEN_ENDED,
    Change,
    HistoryEvent,
    reach_of,
)
from calculator.models.running_total import RunningTotal

EXCERPT_CHARACTERS = 200
LEAD_IN_CHARACTERS = 40


class LedgerWriter:
    """The caller has checked the grant's rights, and holds its lock in a transaction that a refusal undoes."""

    def __init__(self, by: Grant) -> None:
        self.by, self.ledger = by, by.ledger
        self.spending: list[Mapping[date | None, Spending]] = []  # What each change did to each date's sums.

    def _check_room_in_history(self) -> None:
        if self.ledger.history_lines >= limits.HISTORY_LINES:
            raise Refusal(Cause.TOO_MANY_CHANGES, limit=limits.HISTORY_LINES)

    def _log(self, change: Change, days: Iterable[date | None] = (), **details: Any) -> HistoryEvent:
        """Ends a change. `days` are the dates that it touched, the main one first."""
        ledger, dates = self.ledger, list(filter(None, days))
        day, earliest, latest = ledger.today, None, None
        if dates:
            day, earliest, latest = dates[0], min(dates), max(dates)
        if change in OPEN_ENDED:
            earliest, latest = earliest or date.min, date.max
        # A leaked token must be replaceable.
        if change not in NEVER_REFUSED and not details.get("replaces"):
            self._check_room_in_history()
        ledger.history_lines += 1
        ledger.save()
        if change in OF_WHOLE_PERIODS and earliest and latest:
            dates = self._periods_with_entries(earliest, latest)
        totals = ledger.totals_for({day, *dates})
        left_by_period = _left_by_period(totals, {day, *dates})
        crosses_periods = len(left_by_period) > 1 and change not in OF_WHOLE_PERIODS
        is_pipelines_record = change in (Change.PLANNED, Change.RELEASED) and self.by.kind == Grant.Kind.TOKEN
        return ledger.history.create(
            number=ledger.history_lines,
            at=timezone.now(),
            by=None if change is Change.RESCUE_OFFERED else self.by,  # The operator has no grant.
            change=change,
            details={name: value for name, value in details.items() if value},
            is_routine=is_pipelines_record and not details.get("overspent"),
            date=day,
            renews=ledger.renews,
            year_start_month=ledger.year_start_month,
            earliest=earliest,
            latest=latest,
            reach=reach_of(earliest, latest) if earliest and latest else None,
            left=totals.balance_on(day).binding.remaining,
            left_by_period=left_by_period or None,
            spending_by_period=self._spending_by_period() if crosses_periods else None,
        )

    def _periods_with_entries(self, first: date, last: date) -> list[date]:
        """The first day of each."""
        if not self.ledger.renews:
            return []
        totals = self.ledger.running_totals.filter(
            kind=RunningTotal.Grouping.PERIOD, key__range=(str(first), str(last))
        )
        return [date.fromisoformat(key) for key in totals.values_list("key", flat=True)]

    def _spending_by_period(self) -> dict[str, list[str]]:
        spending = {}
        for period, change in regroup(self.spending[-1], self.ledger.policy.period_of).items():
            if period:
                spending[str(period.start)] = [str(change.released), str(change.planned)]
        return spending


def _left_by_period(totals: LedgerTotals, days: Iterable[date]) -> dict[str, str]:
    periods = filter(None, set(map(totals.policy.period_of, days)))
    return {str(period.start): str(totals.balance_of(period).remaining) for period in periods}


def excerpts(old: str, new: str) -> list[str]:
    """Two versions of a text, for the history. Long ones are cut to where they first differ."""
    start = 0
    if max(len(old), len(new)) > EXCERPT_CHARACTERS:
        start = max(_first_difference(old, new) - LEAD_IN_CHARACTERS, 0)
    return [_excerpt(old, start), _excerpt(new, start)]


def _first_difference(old: str, new: str) -> int:
    for index, (before, after) in enumerate(zip(old, new, strict=False)):
        if before != after:
            return index
    return min(len(old), len(new))


def _excerpt(text: str, start: int) -> str:
    end = start + EXCERPT_CHARACTERS
    before = "…" if start else ""
    after = "…" if len(text) > end else ""
    return before + text[start:end] + after
