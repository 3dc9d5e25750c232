"""The four inputs, for the page and the API alike."""

from contextlib import suppress

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from calculator.domain.plan import Plan
from calculator.forms.base import Form
from calculator.forms.fields import CountField, EpsilonField

FRACTIONS_HINT = _("A decimal, or a fraction such as 1/3.")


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
