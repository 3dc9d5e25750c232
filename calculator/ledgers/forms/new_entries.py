"""A ledger's entries. The classes named `…Fields` serve pages and the API alike."""

import datetime
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain import limits
from calculator.domain.entries import Entry, State
from calculator.domain.periods import Cycle, series_dates
from calculator.domain.refusals import Cause, Refusal
from calculator.ledgers.forms.settings import CYCLES, NEVER
from calculator.models import Ledger
from calculator.web.dates import day_name
from calculator.web.fields import ChoiceField, CountField, DateField, EpsilonField, NameField, NoteField
from calculator.web.forms import ActionForm, Form
from calculator.web.wording import explain, located

PERIOD_HINT = _("The entry counts in this date’s period. Empty means today.")
MORE = _("Category and note"), ["category", "note"]


class LedgerForm(Form):
    """Its dates follow a ledger's time zone."""

    def __init__(self, data: Mapping[str, str] | None, ledger: Ledger, **options: Any) -> None:
        super().__init__(data, **options)
        self.ledger = ledger
        for field in self.fields.values():
            if isinstance(field, DateField):
                field.zone = ledger.zone

    @property
    def day(self) -> datetime.date:
        """The date given, else today."""
        day: datetime.date | None = self.cleaned_data.get("date")
        return day or self.ledger.today


class PlanFields(LedgerForm):
    label = NameField(label=_("Label"))
    epsilon = EpsilonField(label=_("ε per release"))
    count = CountField(
        label=_("Count"), help_text=_("Releases, or a multiplier such as a contribution cap."), initial="1"
    )
    date = DateField(
        label=_("Date"), help_text=_("Such as 2026-04-01. A plan may go without."), required=False
    )
    category = NameField(label=_("Category"), required=False)
    note = NoteField(label=_("Note"), required=False)

    def __init__(self, data: Mapping[str, str] | None, ledger: Ledger, **options: Any) -> None:
        super().__init__(data, ledger, **options)
        if ledger.renews:
            self.fields["date"].help_text = PERIOD_HINT

    @property
    def entry(self) -> Entry:
        values = self.cleaned_data
        state = State(values.get("state", State.PLANNED))
        needs_date = (
            state is State.RELEASED or self.ledger.renews or values.get("repeats", NEVER) not in ("", NEVER)
        )
        day = self.day if needs_date else values["date"]
        return Entry(
            values["label"],
            values["epsilon"],
            values["count"],
            state,
            day,
            values["category"],
            values["note"],
        )


class EntryFields(PlanFields):
    state = ChoiceField(
        label=_("State"),
        choices=[
            ("planned", _("Planned: can be changed later")),
            ("released", _("Released: a permanent record")),
        ],
        initial="planned",
        widget=forms.RadioSelect,
    )
    repeats = ChoiceField(
        label=_("Repeats"), choices=[(NEVER, _("Never")), *CYCLES], initial=NEVER, required=False
    )
    times = CountField(label=_("Times"), help_text=_("In all, starting on the date above."), required=False)

    @property
    def cycle(self) -> Cycle | None:
        repeats = self.cleaned_data.get("repeats")
        return Cycle(repeats) if repeats and repeats != NEVER else None

    def clean(self) -> None:
        def refuse(name: str, problem: object) -> None:
            self.add_error(name, located(self[name].label, problem))

        times = self.cleaned_data.get("times")
        if self.cycle and self.cleaned_data.get("state") == State.RELEASED:
            refuse("repeats", _("Only a plan can repeat. Record each release when it happens."))
        elif self.cycle and not times and "times" not in self.errors:
            refuse("times", _("Say how many times, such as 12."))
        elif not self.cycle and times and times > 1:
            refuse("repeats", _("Choose how often the plan repeats, or empty the number of times."))
        elif times and times > limits.SERIES_ENTRIES:
            refuse("times", explain(Refusal(Cause.TOO_LARGE, limit=limits.SERIES_ENTRIES)))

    @property
    def entries(self) -> list[Entry]:
        first = self.entry
        if not self.cycle or not first.date:
            return [first]
        return [
            replace(first, date=day)
            for day in series_dates(first.date, self.cycle, self.cleaned_data["times"])
        ]


class ReleaseFields(LedgerForm):
    count = CountField(label=_("How many were released"), help_text=_("The rest stay planned."))
    date = DateField(label=_("Date of release"), help_text=_("Empty means today."), required=False)
    note = NoteField(label=_("Note"), required=False)


class ReleasingForm(LedgerForm, ActionForm):
    def ask_about_future(self, day: datetime.date | None) -> None:
        if day and day > self.ledger.today:
            self.is_confirmed(
                "confirmFuture",
                day,
                gettext("The date of this release, %s, is in the future. Correct it, or tick the box.")
                % day_name(day),
                _("Record the release under this future date."),
            )


class AddEntryForm(EntryFields, ReleasingForm):
    form_id = "add-entry"
    title = _("Add an entry")
    button = _("Add the entry")
    field_order = ["label", "epsilon", "count", "date", "state"]
    folds = [(_("Repeat this plan"), ["repeats", "times"]), MORE]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("state") == State.RELEASED:
            self.ask_about_future(self.cleaned_data.get("date"))

    def takes_what_fits(self, fitting: list[Entry]) -> bool:
        assert fitting[-1].date
        offer = {"fit": len(fitting), "times": self.cleaned_data["times"], "date": day_name(fitting[-1].date)}
        return self.is_confirmed(
            "confirmFewer",
            (len(fitting), str(fitting[-1].date), str(fitting[-1].cost)),
            gettext("%(fit)s of %(times)s fit, up to %(date)s.") % offer,
            gettext("Plan only the %(fit)s that fit.") % offer,
        )


class AddPlanForm(PlanFields, ActionForm):
    """It is made for the chosen ledger, or for any while none is."""

    form_id = "add-plan"
    title = _("Add this plan to a ledger")
    intro = _("Only the planned releases are added. The ledger keeps its own budget and history.")
    button = _("Add as a planned entry")
    field_order = ["ledger"]
    folds = [MORE]

    ledger = ChoiceField(label=_("Ledger"))  # type: ignore[assignment]

    def offer(self, ledgers: list[Ledger]) -> None:
        field = self.fields["ledger"]
        assert isinstance(field, ChoiceField)
        field.choices = [("", _("Choose…")), *((str(ledger.pk), ledger.name) for ledger in ledgers)]
