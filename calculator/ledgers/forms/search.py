"""Which part of a ledger an address asks for."""

import datetime
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _

from calculator.domain import limits
from calculator.domain.text import plain
from calculator.models import Ledger
from calculator.models.entry import EntryQuerySet
from calculator.web.fields import ChoiceField, CountField, DateField, NameField
from calculator.web.forms import Form
from calculator.web.in_view import PeriodInView
from calculator.web.wording import STATE_NAMES

OVERDUE = "overdue"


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
    """The entries that the ledger's page lists: those of the period in view, unless it is asked for others."""

    q = NameField(label=_("Label contains"), required=False)
    state = ChoiceField(
        label=_("State"),
        choices=[
            ("", _("Any")),
            (OVERDUE, _("Overdue")),
            *((str(state), name) for state, name in STATE_NAMES.items()),
        ],
        required=False,
    )
    series = CountField(label=_("Series"), required=False)

    def __init__(self, data: Mapping[str, str], in_view: PeriodInView) -> None:
        super().__init__(data, in_view.ledger, auto_id="search-%s")
        self.in_view = in_view
        self.is_valid()

    @property
    def is_searching(self) -> bool:
        return any(self.data.get(name) for name in ("q", "state", "since", "until", "series"))

    @property
    def is_for_overdue(self) -> bool:
        return self.cleaned_data.get("state") == OVERDUE

    @property
    def lists_each_occurrence(self) -> bool:
        return self.is_for_overdue or bool(self.cleaned_data.get("series"))

    @property
    def chosen_dates(self) -> dict[str, str]:
        return {name: str(self.value(name)) for name in ("since", "until") if self.value(name)}

    @property
    def range(self) -> tuple[datetime.date | None, datetime.date | None]:
        period = self.in_view.period
        # An overdue plan needs doing, whatever its period.
        if period and not self.chosen_dates and not self.is_for_overdue:
            return period.start, period.end
        return self.value("since"), self.value("until")

    @property
    def rows(self) -> EntryQuerySet:
        rows = super().rows
        if self.cleaned_data.get("q"):
            rows = rows.filter(folded_label__contains=plain(self.cleaned_data["q"]))
        series = self.cleaned_data.get("series")
        if series:
            rows = rows.filter(series=series, number__range=(series, series + limits.SERIES_ENTRIES))
        if self.is_for_overdue:
            return rows.plans().filter(sort_date__lt=self.ledger.today)
        if self.cleaned_data.get("state"):
            return rows.filter(state=self.cleaned_data["state"])
        return rows
