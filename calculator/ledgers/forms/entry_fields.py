"""The fields of an entry, for the pages and the API alike. Each has the name of its field in `Entry`."""

from dataclasses import replace

from django import forms
from django.utils.translation import gettext_lazy as _

from calculator.domain import limits
from calculator.domain.entries import Entry, State
from calculator.domain.periods import Cycle, series_dates
from calculator.domain.refusals import Cause, Refusal
from calculator.models import Ledger
from calculator.web.fields import ChoiceField, CountField, DateField, EpsilonField, NameField, NoteField
from calculator.web.forms import Form
from calculator.web.wording import REPEATS, explain

NEVER = "never"
CYCLES = [(NEVER, _("Never")), *((cycle.value, name) for cycle, name in REPEATS.items())]
PERIOD_HINT = _("The entry counts in this date’s period. Empty means today.")
DESCRIBING_FIELDS = ["category", "note"]  # Optional text, which a form folds away.
FOLDED_FIELDS = _("Category and note"), DESCRIBING_FIELDS


class PlanFields(Form):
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

    def describe_date_for(self, ledger: Ledger) -> None:
        if ledger.renews:
            self.fields["date"].help_text = PERIOD_HINT

    def plan_for(self, ledger: Ledger) -> Entry:
        values = {name: self.cleaned_data[name] for name in PlanFields.base_fields}
        if ledger.renews and not values["date"]:
            values["date"] = ledger.today
        return Entry(state=State.PLANNED, **values)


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
    repeats = ChoiceField(label=_("Repeats"), choices=CYCLES, initial=NEVER, required=False)
    times = CountField(label=_("Times"), help_text=_("In all, starting on the date above."), required=False)

    @property
    def is_release(self) -> bool:
        return self.cleaned_data.get("state") == State.RELEASED

    @property
    def cycle(self) -> Cycle | None:
        return cycle_named(self.cleaned_data.get("repeats"))

    def clean(self) -> None:
        times = self.cleaned_data.get("times")
        if self.cycle and self.is_release:
            self.add_problem("repeats", _("Only a plan can repeat. Record each release when it happens."))
        elif self.cycle and not times and "times" not in self.errors:
            self.add_problem("times", _("Say how many times, such as 12."))
        elif not self.cycle and times and times > 1:
            self.add_problem("repeats", _("Choose how often the plan repeats, or empty the number of times."))
        elif times and times > limits.SERIES_ENTRIES:
            self.add_problem("times", explain(Refusal(Cause.TOO_LARGE, limit=limits.SERIES_ENTRIES)))

    def entries_for(self, ledger: Ledger) -> list[Entry]:
        """A release, a plan, or the occurrences of a series."""
        plan = self.plan_for(ledger)
        day = plan.date or ledger.today
        if self.is_release:
            return [replace(plan, state=State.RELEASED, date=day)]
        if not self.cycle:
            return [plan]
        days = series_dates(day, self.cycle, self.cleaned_data["times"])
        return [replace(plan, date=each) for each in days]


def cycle_named(name: str | None) -> Cycle | None:
    if not name or name == NEVER:
        return None
    return Cycle(name)
