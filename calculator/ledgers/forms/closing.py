"""Closing a ledger through a date, and reopening it."""

from datetime import date
from functools import cached_property

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from calculator.domain.periods import ONE_DAY
from calculator.ledgers.context.history import sentences_of
from calculator.models import Grant, SettingsWriter
from calculator.web.actions import LedgerActionForm
from calculator.web.fields import DateField, NameField, as_typed
from calculator.web.figures import DEFAULT_PLACES
from calculator.web.pages import MessageRedirect, query


class CloseForm(LedgerActionForm):
    form_id = "close-period"
    template = "ledgers/close.html"
    title = _("Close or reopen dates")
    intro = _(
        "Close the dates that you have reported. Nobody can then add, change or void an entry of those dates, "
        "or change the budget of a closed period, until an owner reopens them."
    )
    is_for_one_period = True
    shown_labels = {"closed": _("Closed through")}

    closedThrough = DateField(
        label=_("Closed through"),
        help_text=_(
            "The last date to be closed. To reopen some dates, give an earlier one. To reopen them all, leave it empty."
        ),
        required=False,
    )
    reason = NameField(label=_("Reason"), help_text=_("Needed when dates are reopened."), required=False)

    def __init__(self, request: HttpRequest, grant: Grant) -> None:
        super().__init__(request, grant)
        # The last day that it would close. `cleaned_data` would lose one that is refused.
        offered = self.initial["closedThrough"]
        self.last_day = date.fromisoformat(offered) if offered else None

    def initial_values(self) -> dict[str, str]:
        """The end of the period in view, if that is over and still open."""
        period = self.in_view.period
        if period and self.in_view.is_over and not self.ledger.is_closed(period.end):
            return {"closedThrough": str(period.end)}
        return {"closedThrough": as_typed(self.ledger.closed_through)}

    def shown_values(self) -> dict[str, str]:
        return {"closed": as_typed(self.ledger.closed_through)}

    @cached_property
    def plans_in_the_way(self) -> int:
        if not self.last_day:
            return 0
        return (
            self.ledger.entries.plans().between(None, min(self.last_day, self.ledger.today - ONE_DAY)).count()
        )

    @property
    def plans_url(self) -> str:
        search = {"state": "planned", "until": str(self.last_day)}
        return reverse("ledger", args=[self.ledger.pk]) + query(search) + "#entries"

    def clean_closedThrough(self) -> date | None:
        day: date | None = self.cleaned_data["closedThrough"]
        self.last_day = day
        if not day and not self.ledger.closed_through:
            self.add_problem("closedThrough", _("Give the last date to be closed, such as 2026-03-31."))
        return day

    def save(self) -> MessageRedirect:
        day, before = self.cleaned_data["closedThrough"], self.ledger.closed_through
        if day == before:
            return self.done(_("These values are the same as before, so nothing was changed."))
        line = SettingsWriter(self.grant).close_through(day, self.cleaned_data["reason"])
        return self.done(sentences_of(line, DEFAULT_PLACES))
