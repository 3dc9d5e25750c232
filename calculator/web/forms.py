"""What every form has: a title and a button, folded sections, and errors that link to their fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from calculator.domain.refusals import Cause, Refusal
from calculator.models import keys
from calculator.web.fields import ConfirmationField, DateField, ParsedField, SecretField
from calculator.web.wording import explain, located

# Where a refusal is shown, if the form has that field.
FIELD_AT_FAULT = {
    Cause.NAME_IN_USE: "name",
    Cause.NAME_TAKEN: "name",
    Cause.NEEDS_REASON: "reason",
    Cause.SAME_BUDGET: "epsilonBudget",
    Cause.SAME_AMOUNT: "otherPeriods",
    Cause.CAN_ONLY_BE_LOWERED: "otherPeriods",
    Cause.MORE_THAN_PLANNED: "count",
    Cause.SERIES_ENDS_TOO_LATE: "times",
    Cause.CYCLE_IS_TAKEN: "date",
    Cause.CLOSING_TOO_SOON: "closedThrough",
    Cause.PLANS_STILL_OPEN: "closedThrough",
    Cause.REOPENING_NEEDS_REASON: "reason",
    Cause.UNKNOWN_KEY: "key",
}


@dataclass(frozen=True, slots=True)
class Section:
    """Fields in a row. With a summary, they are folded away until they are used."""

    summary: object
    fields: list[forms.BoundField]

    @property
    def is_used(self) -> bool:
        return any(
            field.errors or field.value() not in (None, "", False, field.field.initial)
            for field in self.fields
        )


class Form(forms.Form):
    """The class attributes are what templates/web/form-page.html shows around the fields."""

    form_id = ""
    subject = ""  # Stands above the title.
    title: object = ""
    intro: object = ""
    button: object = _("Save")
    is_dangerous = False
    folds: Sequence[tuple[object, Sequence[str]]] = ()  # Each summary, with the names of its fields.

    @property
    def error_summary(self) -> list[tuple[str, str]]:
        """Each error, after the id of the field that it links to. Those of the whole form come first."""
        of_form, of_fields = [], []
        for name, messages in self.errors.items():
            for message in messages:
                if name in self.fields:
                    of_fields.append((self[name].auto_id, str(message)))
                else:
                    of_form.append(("", str(message)))
        return of_form + of_fields

    @property
    def sections(self) -> list[Section]:
        """The plain fields, the folds, and last any question that has been asked."""
        unplaced = {field.name: field for field in self.visible_fields()}
        folds = []
        for summary, names in self.folds:
            fields = [unplaced.pop(name) for name in names if name in unplaced]
            if fields:
                folds.append(Section(summary, fields))

        plain, questions = [], []
        for field in unplaced.values():
            if not isinstance(field.field, ConfirmationField):
                plain.append(field)
            elif field.field.is_asked:
                questions.append(field)
        return [Section("", plain), *folds, Section("", questions)]

    def draft_subject(self) -> list[object]:
        """The script keeps one draft of a form for each subject, and for each `draft_period`."""
        return []

    @property
    def draft_name(self) -> str:
        """Hashed, as the subject may be an address that holds a secret."""
        return keys.digest(self.form_id, *map(str, self.draft_subject()))[:12]

    @property
    def draft_period(self) -> str:
        return ""

    def read_dates_in(self, zone: tzinfo) -> None:
        """A timestamp with an offset then gives its date in this zone."""
        for field in self.fields.values():
            if isinstance(field, DateField):
                field.zone = zone

    def add_problem(self, name: str, problem: object) -> None:
        """An error that names its field."""
        self.add_error(name, located(self[name].label, problem))

    def refuse(self, refusal: Refusal) -> None:
        name = FIELD_AT_FAULT.get(refusal.cause, "")
        if name in self.fields:
            self.add_problem(name, explain(refusal))
        else:
            self.add_error(None, explain(refusal))


def typed_values(request: HttpRequest) -> list[tuple[object, str]]:
    """The texts that were sent, by label, for a page that can no longer show their form."""
    labels: dict[str, object] = {}
    form_classes = [Form]
    for form_class in form_classes:  # The more general a class, the earlier it comes.
        form_classes += form_class.__subclasses__()
        for name, field in form_class.base_fields.items():
            if isinstance(field, ParsedField) and not isinstance(field, SecretField):
                labels.setdefault(name, field.label)

    typed = []
    for html_name, text in request.POST.dict().items():
        name = html_name.rpartition("-")[2]  # A row of a split has a prefix.
        if name in labels and text.strip():
            typed.append((labels[name], text))
    return typed
