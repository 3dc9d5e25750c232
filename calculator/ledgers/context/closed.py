"""How much of some dates is closed, in terms that the closing of later dates does not change."""

from datetime import date

from django.utils.translation import gettext as _

from calculator.domain.periods import Period
from calculator.models import Ledger
from calculator.web.dates import day_name


def last_closed_day(ledger: Ledger, first: date | None, last: date | None) -> date | None:
    """Among these dates."""
    if not ledger.closed_through or ledger.closed_through < (first or date.min):
        return None
    return min(ledger.closed_through, last or date.max)


def closed_word(ledger: Ledger, period: Period | None) -> str:
    """Without a period, it speaks of all dates."""
    first, last = (period.start, period.end) if period else (None, None)
    day = last_closed_day(ledger, first, last)
    if not day:
        return _("Not closed")
    if day == last:
        return _("Closed")
    return _("Closed through %(day)s") % {"day": day_name(day)}
