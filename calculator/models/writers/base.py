"""What every change to a ledger has in common: someone makes it, and the history notes it."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.refusals import Cause, Refusal
from calculator.models.grant import Grant
from calculator.models.history import NEVER_REFUSED, OPEN_ENDED, Change, HistoryEvent, reach_of

EXCERPT_CHARACTERS = 200
LEAD_IN_CHARACTERS = 40


class LedgerWriter:
    """The caller has checked the grant's rights, and holds its lock in a transaction that a refusal undoes."""

    def __init__(self, by: Grant) -> None:
        self.by, self.ledger = by, by.ledger

    def _check_room_in_history(self) -> None:
        if self.ledger.history_lines >= limits.HISTORY_LINES:
            raise Refusal(Cause.TOO_MANY_CHANGES, limit=limits.HISTORY_LINES)

    def _log(self, change: Change, days: Iterable[date | None] = (), **details: Any) -> HistoryEvent:
        """Ends a change. `days` are the dates that it touched, the main one first."""
        ledger, dates = self.ledger, list(filter(None, days))
        day = dates[0] if dates else ledger.today
        earliest, latest = min(dates, default=None), max(dates, default=None)
        if change in OPEN_ENDED:
            earliest, latest = earliest or date.min, date.max
        # A leaked token must be replaceable.
        if change not in NEVER_REFUSED and not details.get("replaces"):
            self._check_room_in_history()
        ledger.history_lines += 1
        ledger.save()
        return ledger.history.create(
            number=ledger.history_lines,
            at=timezone.now(),
            by=None if change is Change.RESCUE_OFFERED else self.by,  # The operator has no grant.
            change=change,
            details={name: value for name, value in details.items() if value},
            date=day,
            renews=ledger.renews,
            year_start_month=ledger.year_start_month,
            earliest=earliest,
            latest=latest,
            reach=reach_of(earliest, latest) if earliest and latest else None,
            left=ledger.balance_on(day).binding.remaining,
        )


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
