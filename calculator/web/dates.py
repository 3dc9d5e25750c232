"""Dates, times and periods in the reader's language."""

from datetime import date, datetime, tzinfo
from functools import lru_cache

from django.utils import dateformat
from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _

from calculator.domain.periods import Cycle, Period


def day_name(day: date) -> str:
    return _day_name(day.toordinal(), get_language())


@lru_cache(maxsize=8192)  # A long report repeats its dates, and Django formats each slowly.
def _day_name(ordinal: int, language: str) -> str:
    return dateformat.format(date.fromordinal(ordinal), pgettext("date format", "j M Y"))


def time_name(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{day_name(local)} {local.hour:02}:{local.minute:02}"


def timestamp(moment: datetime, zone: tzinfo) -> str:
    """The same in every language, as in 2026-04-01 08:30 +09:00."""
    text = moment.astimezone(zone).isoformat(" ", "minutes")
    return f"{text[:16]} {text[16:]}"


def period_name(period: Period, *, short: bool = False) -> str:
    start = period.start
    is_fiscal = period.year_start_month != 1
    year = start.year - (start.month < period.year_start_month)
    match period.cycle:
        case Cycle.WEEK if not short:
            week = start.isocalendar()
            return _("week %(week)s of %(year)s") % {"week": week.week, "year": week.year}
        case Cycle.DAY | Cycle.WEEK:
            return day_name(start)
        case Cycle.YEAR:
            return (_("FY%(year)s") if is_fiscal else _("%(year)s")) % {"year": year}
        case Cycle.QUARTER if not short:
            name = _("Q%(quarter)s of FY%(year)s") if is_fiscal else _("Q%(quarter)s of %(year)s")
            return name % {"quarter": (start.month - period.year_start_month) % 12 // 3 + 1, "year": year}
    return dateformat.format(start, pgettext("date format", "M Y"))
