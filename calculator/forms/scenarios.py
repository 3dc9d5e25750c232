from django.utils.translation import gettext_lazy as _

from calculator.forms.base import ActionForm, Form
from calculator.forms.fields import NameField, NoteField
from calculator.forms.plan import PlanForm
from calculator.models import Scenario
from calculator.presentation.results import Inputs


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
