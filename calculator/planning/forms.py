"""The four inputs, for the page and the API alike, and the forms of a scenario."""

import json
import re
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.periods import Cycle, Period
from calculator.domain.plan import Plan
from calculator.models import Scenario
from calculator.models.storage import erase_deleted_text
from calculator.planning.results import Inputs
from calculator.web.actions import ActionForm
from calculator.web.fields import FRACTIONS_HINT, CountField, DateField, EpsilonField, NameField, NoteField
from calculator.web.forms import Form
from calculator.web.pages import MessageRedirect


class PlanForm(Form):
    epsilonBudget = EpsilonField(
        label=_("Total ε budget"), help_text=_("The most allowed for one dataset or scope.")
    )
    epsilonSpent = EpsilonField(
        label=_("ε already spent"),
        help_text=_("In the same scope. Enter 0 if none."),
        if_missing=_("A value is required. Enter 0 if nothing is spent."),
        allow_zero=True,
    )
    epsilonPerRelease = EpsilonField(label=_("ε per release"), help_text=FRACTIONS_HINT)
    plannedReleaseCount = CountField(
        label=_("Planned releases"), help_text=_("A whole number, 0 or more."), allow_zero=True
    )

    @property
    def plan(self) -> Plan:
        values = self.cleaned_data
        return Plan(
            budget=values["epsilonBudget"],
            spent=values["epsilonSpent"],
            per_release=values["epsilonPerRelease"],
            count=values["plannedReleaseCount"],
        )

    def excuse_unfinished(self, name: str) -> None:
        """Drops the error of a field that is still being typed, and that a few more digits would mend."""
        if name in self.errors and any(
            _accepts(self.fields[name], f"{self[name].data or ''}{digits}") for digits in ("1", "00", "000")
        ):
            del self.errors[name]

    def pin_values(self) -> None:
        """Each field then matches `:invalid` once it is changed, which a style sheet can see without script."""
        for name, field in self.fields.items():
            field.widget.attrs["pattern"] = re.sub(r"[^0-9]", _escape_for_pattern, self.data[name])


class PeriodForm(Form):
    """The period of a ledger that the calculator was opened for. The address holds it, so it costs no query."""

    date = DateField()
    renews = forms.TypedChoiceField(choices=[(cycle, cycle) for cycle in Cycle], coerce=Cycle)
    yearStartMonth = forms.IntegerField(min_value=1, max_value=12)

    @property
    def period(self) -> Period | None:
        if not self.is_valid():
            return None
        values = self.cleaned_data
        return Period.around(values["date"], values["renews"], values["yearStartMonth"])


PARAMETERS = frozenset(PlanForm.base_fields)
FROM_LEDGER = "from", *PeriodForm.base_fields


def _escape_for_pattern(character: re.Match[str]) -> str:
    return f"\\u{{{ord(character[0]):x}}}"


def _accepts(field: forms.Field, text: str) -> bool:
    with suppress(ValidationError):
        field.clean(text)
        return True
    return False


class NamingForm(Form):
    name = NameField(label=_("Name"))
    note = NoteField(label=_("Note"), required=False)


class ScenarioForm(ActionForm, NamingForm, PlanForm):
    form_id = "save-scenario"
    field_order = ["name", *PlanForm.base_fields, "note"]

    @property
    def back(self) -> str:
        return reverse("scenarios")

    def initial_values(self) -> dict[str, str]:
        """From a result, the inputs come in the address. One that is blank there is blank here."""
        if PARAMETERS.isdisjoint(self.request.GET):
            return {}
        return {name: self.request.GET.get(name, "") for name in PARAMETERS}

    def store(self, scenario: Scenario) -> MessageRedirect:
        scenario.store(self.cleaned_data["name"], self.cleaned_data["note"], self.plan)
        return self.done(gettext("Saved “%s”.") % scenario.name)


class NewScenarioForm(ScenarioForm):
    title = _("Save a scenario")
    creates_workspace = True

    def save(self) -> MessageRedirect:
        return self.store(Scenario(workspace=self.session.claim().workspace))


class EditScenarioForm(ScenarioForm):
    title = _("Edit or rename a scenario")
    edits = True

    def __init__(self, request: HttpRequest, scenario: Scenario, **options: Any) -> None:
        self.scenario = scenario
        super().__init__(request, **options)

    def shown_values(self) -> dict[str, str]:
        return _texts_of(self.scenario)

    def save(self) -> MessageRedirect:
        return self.store(self.scenario)


class UpdateScenarioForm(EditScenarioForm):
    """The button beside a result. It is about the numbers that were opened, however old those are by now."""

    def __init__(self, request: HttpRequest, scenario: Scenario, opened: Inputs) -> None:
        self.opened = opened
        super().__init__(request, scenario, auto_id=False)

    @property
    def seen(self) -> str:
        return json.dumps(self.shown | self.opened.parameters, ensure_ascii=False)


class DeleteScenarioForm(ActionForm):
    form_id = "delete-scenario"
    title = _("Delete this scenario?")
    intro = _("This cannot be undone.")
    button = _("Delete")
    is_dangerous = True
    shown_labels = {name: field.label for name, field in ScenarioForm.base_fields.items()}

    def __init__(self, request: HttpRequest, scenario: Scenario) -> None:
        self.scenario, self.subject = scenario, scenario.name
        super().__init__(request)

    @property
    def back(self) -> str:
        return reverse("scenarios")

    def shown_values(self) -> dict[str, str]:
        return _texts_of(self.scenario)

    def save(self) -> MessageRedirect:
        done = MessageRedirect(self.back, gettext("Deleted “%s”.") % self.subject, deleted=self.scenario.pk)
        self.scenario.delete()
        erase_deleted_text()
        return done


def _texts_of(scenario: Scenario) -> dict[str, str]:
    return {"name": scenario.name, **Inputs.of(scenario.plan).parameters, "note": scenario.note}
