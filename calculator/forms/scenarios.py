from django.utils.translation import gettext_lazy as _

from .fields import NameField, NoteField
from .plan import PARAMETERS, PlanForm


class ScenarioForm(PlanForm):
    name = NameField(label=_("Name"))
    note = NoteField(label=_("Note"), required=False)

    field_order = ["name", *PARAMETERS, "note"]
