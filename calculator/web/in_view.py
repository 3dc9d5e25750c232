"""The one period that a ledger's pages, and their forms and links, are about."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from calculator.domain.dates import parse_date
from calculator.domain.periods import Period
from calculator.domain.refusals import Refusal
from calculator.models import Ledger
from calculator.web.dates import period_name
from calculator.web.pages import MessageRedirect, query
from calculator.web.wording import sentences

ALL_PERIODS = {"period": "all"}


class PeriodInView:
    """Today's, unless the address has `date`, for that date's period, or `period=all`.

    `period` is None where all periods are in view, or the budget does not renew.
    """

    def __init__(self, ledger: Ledger, params: Mapping[str, Any]) -> None:
        self.ledger = ledger
        self.current = ledger.policy.period_of(ledger.today)
        self.shows_all = bool(self.current) and params.get("period") == ALL_PERIODS["period"]
        self.period = None if self.shows_all else self.current
        if self.period and params.get("date"):
            with suppress(Refusal):  # The page's search form points a bad date out.
                self.period = ledger.policy.period_of(parse_date(params["date"], zone=ledger.zone))

    @property
    def is_other(self) -> bool:
        """Then today is not what a missing date should mean."""
        return self.period is not None and self.period != self.current

    @property
    def is_over(self) -> bool:
        return self.period is not None and self.period.end < self.ledger.today

    @property
    def has_closed_dates(self) -> bool:
        return self.ledger.is_closed(self.period.start if self.period else date.min)

    @property
    def day(self) -> date:
        """Its day that is nearest to today."""
        if not self.period:
            return self.ledger.today
        return self.ledger.nearest_to_today(self.period.start, self.period.end)

    @property
    def name(self) -> str:
        if self.period:
            return period_name(self.period)
        return _("all periods") if self.shows_all else ""

    @property
    def offered_date(self) -> str:
        """For a form. It is never today, as the form may be sent tomorrow."""
        return str(self.day) if self.is_other else ""

    @property
    def params(self) -> dict[str, str]:
        """For the address of another page of the ledger."""
        if self.shows_all:
            return ALL_PERIODS
        return self.params_for(self.period)

    @property
    def fixed_params(self) -> dict[str, str]:
        """For a report, an export or a link, whose plain address covers all dates."""
        return {"date": str(self.period.start)} if self.period else {}

    def params_for(self, period: Period | None) -> dict[str, str]:
        """Today's period needs none, so that a page left open moves on with the calendar."""
        if not period or period == self.current:
            return {}
        return {"date": str(period.start)}

    def redirect_to(
        self, day: date | None, message: object, *, until: date | None = None, back: str = ""
    ) -> MessageRedirect:
        """After a change that counts on this day: leads to its period, and names that. `back` is in this one."""
        period, last = self.ledger.policy.period_of(day), self.ledger.policy.period_of(until or day)
        if period and last and last != period:
            words = {"first": period_name(period), "last": period_name(last)}
            message = sentences(
                [message, _("They count against the budgets for %(first)s to %(last)s.") % words]
            )
        elif period:
            message = sentences([message, _("This counts against the budget for %s.") % period_name(period)])
        if back and self.period in (period, None):
            return MessageRedirect(back, message)
        return MessageRedirect(
            reverse("ledger", args=[self.ledger.pk]) + query(self.params_for(period)), message
        )
