"""What every change to a ledger has in common: someone makes it, and the history notes it."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.utils import timezone

from calculator.domain import limits
from calculator.domain.refusals import Cause, Refusal
from calculator.models.grant import Grant
from calculator.models.history import NEVER_REFUSED, Change


class LedgerWriter:
    """The caller has checked the grant's rights, and holds its lock in a transaction that a refusal undoes."""

    def __init__(self, by: Grant) -> None:
        self.by, self.ledger = by, by.ledger

    def _log(self, change: Change, days: Iterable[date | None] = (), **details: Any) -> None:
        """Ends a change. `days` are the dates of the entries that it touched, the main one first."""
        ledger, dates = self.ledger, list(filter(None, days))
        day = dates[0] if dates else None
        if ledger.history_lines >= limits.HISTORY_LINES and change not in NEVER_REFUSED:
            raise Refusal(Cause.TOO_MANY_CHANGES, limit=limits.HISTORY_LINES)
        ledger.history_lines += 1
        ledger.save()
        ledger.history.create(
            number=ledger.history_lines,
            at=timezone.now(),
            by=self.by,
            change=change,
            details={name: value for name, value in details.items() if value},
            date=day,
            earliest=min(dates, default=None),
            latest=max(dates, default=None),
            left=ledger.balance_on(day).binding.remaining,
        )
