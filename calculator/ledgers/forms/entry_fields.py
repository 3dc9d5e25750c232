"""The fields of an entry, for the pages and the API alike. Each has the name of its field in `Entry`."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from calculator.domain import limits
from calculator.domain.entries import Entry, State
from calculator.domain.periods import Cycle, counts_in_months
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.series import Series
from calculator.web.fields import ChoiceField, CountField, DateField, EpsilonField, NameField, NoteField
from calculator.web.forms import Form
from calculator.web.in_view import PeriodInView
from calculator.web.wording import REPEATS, explain

NEVER = "never"
CYCLES = [(NEVER, _("Never")), *((cycle.value, name) for cycle, name in REPEATS.items())]
DESCRIBING_FIELDS = ["category", "note"]  # Optional text, which a form folds away.
FOLDED_FIELDS = _("Category and note"), DESCRIBING_FIELDS


class PlanFields(Form):
    label = NameField(label=_("Label"))
    epsilon = EpsilonField(label=_("ε per release"))
    count = CountField(
        label=_("Count"),
        help_text=_("The number of releases, or a multiplier such as a contribution cap."),
        initial="1",
    )
    date = DateField(
        label=_("Date"),
        help_text=_("Such as 2026-04-01. If empty, a release is dated today and a plan has no date."),
        required=False,
    )
    category = NameField(label=_("Category"), required=False)
    note = NoteField(label=_("Note"), required=False)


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
    times = CountField(
        label=_("Times"),
        help_text=_("How many times in all. The first is on the date above."),
        required=False,
    )
    monthEnd = forms.BooleanField(label=_("On the last day of each month"), required=False)

    def clean(self) -> None:
        for name, problem in series_problems(self.cleaned_data).items():
            self.add_problem(name, problem)


def entry_from(values: Mapping[str, Any]) -> Entry:
    """A date that was left empty is the writer's to decide."""
    state = State(values.get("state", State.PLANNED))
    return Entry(state=state, **{name: values[name] for name in PlanFields.base_fields})


def series_from(values: Mapping[str, Any]) -> Series | None:
    cycle = cycle_named(values["repeats"])
    return Series(cycle, values["times"], values["monthEnd"]) if cycle else None


def series_problems(values: Mapping[str, Any]) -> dict[str, object]:
    """By field. `values` lacks the fields that could not be read."""
    cycle, times = cycle_named(values.get("repeats")), values.get("times")
    if cycle and values.get("state") == State.RELEASED:
        return {"repeats": _("Only a plan can repeat. Record each release when it happens.")}
    if cycle and not times and "times" in values:
        return {"times": _("Say how many times, such as 12.")}
    if not cycle and times and times > 1:
        return {"repeats": _("Choose how often the plan repeats, or empty the number of times.")}
    if times and times > limits.SERIES_ENTRIES:
        return {"times": explain(Refusal(Cause.TOO_LARGE, limit=limits.SERIES_ENTRIES))}
    if values.get("monthEnd") and not (cycle and counts_in_months(cycle)):
        return {"monthEnd": _("This is only for a plan that repeats monthly, quarterly or yearly.")}
    return {}


def date_in_view(form: Form, in_view: PeriodInView) -> None:
    """Fits a form's `date` to the period in view. Where that is not today's, an empty date is not guessed at."""
    field = form.fields["date"]
    assert isinstance(field, DateField)
    field.zone = in_view.ledger.zone
    if in_view.is_other:
        field.required = True
        field.help_text = (
            gettext("You are viewing %s. The entry counts in this date’s period.") % in_view.name
        )
        field.if_missing = gettext("Give a date, such as %s.") % in_view.offered_date
    elif in_view.current:
        field.help_text = _("The entry counts in this date’s period. Empty means today.")


def cycle_named(name: str | None) -> Cycle | None:
    if not name or name == NEVER:
        return None
    return Cycle(name)


def plans_added(count: int) -> str:
    return ngettext("%s plan was added.", "%s plans were added.", count) % count
