"""The four inputs, for the page and the API alike, and the forms of a scenario."""

from contextlib import suppress

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from calculator.domain.plan import Plan
from calculator.models import Scenario
from calculator.planning.results import Inputs
from calculator.web.fields import FRACTIONS_HINT, CountField, EpsilonField, NameField, NoteField
from calculator.web.forms import ActionForm, Form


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


PARAMETERS = frozenset(PlanForm.base_fields)


def _accepts(field: forms.Field, text: str) -> bool:
    with suppress(ValidationError):
        field.clean(text)
        return True
    return False


class NamingForm(Form):
    name = NameField(label=_("Name"))
    note = NoteField(label=_("Note"), required=False)


class NewScenarioForm(ActionForm, NamingForm, PlanForm):
    form_id = "save-scenario"
    title = _("Save a scenario")
    field_order = ["name", *PlanForm.base_fields, "note"]


class EditScenarioForm(NewScenarioForm):
    title = _("Edit or rename a scenario")
    edits = True


class DeleteScenarioForm(ActionForm):
    form_id = "delete-scenario"
    title = _("Delete this scenario?")
    intro = _("This cannot be undone.")
    button = _("Delete")
    is_dangerous = True
    fact_labels = {name: field.label for name, field in NewScenarioForm.base_fields.items()}


def scenario_facts(scenario: Scenario) -> dict[str, str]:
    return {"name": scenario.name, **Inputs.of(scenario.plan).parameters, "note": scenario.note}
