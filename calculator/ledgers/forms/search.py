"""Which part of a ledger an address asks for."""

import datetime

from django.utils.translation import gettext_lazy as _

from calculator.ledgers.forms.new_entries import LedgerForm
from calculator.models.entry import EntryQuerySet
from calculator.web.fields import ChoiceField, DateField, NameField
from calculator.web.wording import STATE_NAMES, located


class RangeForm(LedgerForm):
    """`date` picks a period of a budget that renews. `since` and `until` take its place."""

    date = DateField(label=_("Date"), required=False)
    since = DateField(label=_("From"), required=False)
    until = DateField(label=_("To"), required=False)

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error(
                "until", located(self["until"].label, _("This is before the first date. Swap the two."))
            )

    def value(self, name: str) -> datetime.date | None:
        """None where the field is empty or wrong."""
        self.is_valid()
        return self.cleaned_data.get(name)

    @property
    def range(self) -> tuple[datetime.date | None, datetime.date | None]:
        day, since, until = self.value("date"), self.value("since"), self.value("until")
        period = self.ledger.policy.period_of(day) if day and not since and not until else None
        return (period.start, period.end) if period else (since, until)

    @property
    def rows(self) -> EntryQuerySet:
        return self.ledger.entries.between(*self.range)


class SearchForm(RangeForm):
    q = NameField(label=_("Label contains"), required=False)
    state = ChoiceField(
        label=_("State"),
        choices=[("", _("Any")), *((str(state), name) for state, name in STATE_NAMES.items())],
        required=False,
    )

    @property
    def is_searching(self) -> bool:
        return any(self.data.get(name) for name in ("q", "state", "since", "until"))

    @property
    def rows(self) -> EntryQuerySet:
        rows = super().rows
        if text := self.cleaned_data.get("q"):
            rows = rows.filter(label__icontains=text)
        if state := self.cleaned_data.get("state"):
            rows = rows.filter(state=state)
        return rows
