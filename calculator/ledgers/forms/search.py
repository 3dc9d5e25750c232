"""Which part of a ledger an address asks for."""

import datetime
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _

from calculator.models import Ledger
from calculator.models.entry import EntryQuerySet
from calculator.web.fields import ChoiceField, DateField, NameField
from calculator.web.forms import Form
from calculator.web.wording import STATE_NAMES


class RangeForm(Form):
    """`date` picks a period of a budget that renews. `since` and `until` take its place."""

    date = DateField(label=_("Date"), required=False)
    since = DateField(label=_("From"), required=False)
    until = DateField(label=_("To"), required=False)

    def __init__(self, data: Mapping[str, str], ledger: Ledger, **options: Any) -> None:
        super().__init__(data, **options)
        self.ledger = ledger
        self.read_dates_in(ledger.zone)

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_problem("until", _("This is before the first date. Swap the two."))

    def value(self, name: str) -> datetime.date | None:
        """None where the field is empty or wrong."""
        self.is_valid()
        return self.cleaned_data.get(name)

    @property
    def range(self) -> tuple[datetime.date | None, datetime.date | None]:
        day, since, until = self.value("date"), self.value("since"), self.value("until")
        if since or until or not day:
            return since, until
        period = self.ledger.policy.period_of(day)
        return (period.start, period.end) if period else (None, None)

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
        if self.cleaned_data.get("q"):
            rows = rows.filter(label__icontains=self.cleaned_data["q"])
        if self.cleaned_data.get("state"):
            rows = rows.filter(state=self.cleaned_data["state"])
        return rows
