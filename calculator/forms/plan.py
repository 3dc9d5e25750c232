"""The four inputs, for the page and the API alike."""

from collections.abc import Iterable

from django import forms
from django.utils.translation import gettext_lazy as _

from ..domain import limits
from ..domain.balance import Balance
from ..domain.notation import field_text
from ..domain.plan import Plan
from ..domain.rounding import Rounding, round_to
from .fields import CountField, EpsilonField

ROUNDED_TOTAL_PLACES = 40


class PlanForm(forms.Form):
    epsilonBudget = EpsilonField(
        label=_("Total ε budget"), help_text=_("The most allowed for one dataset or scope.")
    )
    epsilonSpent = EpsilonField(
        label=_("ε already spent"),
        help_text=_("In the same scope. Enter 0 if none."),
        if_missing=_("A value is required. Enter 0 if nothing is spent."),
        allow_zero=True,
    )
    epsilonPerRelease = EpsilonField(
        label=_("ε per release"), help_text=_("A decimal, or a fraction such as 1/3.")
    )
    plannedReleaseCount = CountField(
        label=_("Planned releases"), help_text=_("A whole number, 0 or more."), allow_zero=True
    )

    @property
    def plan(self) -> Plan:
        return Plan(*(self.cleaned_data[name] for name in PARAMETERS))


PARAMETERS = tuple(PlanForm.base_fields)


def plan_inputs(plan: Plan) -> dict[str, str]:
    """What to type to get this plan, by parameter name."""
    texts = *map(field_text, (plan.budget, plan.spent, plan.per_release)), str(plan.count)
    return dict(zip(PARAMETERS, texts, strict=True))


def plan_query(inputs: Iterable[str]) -> str:
    """The query string for up to four numbers in field order. Their characters need no escaping."""
    return "?" + "&".join(f"{name}={text}" for name, text in zip(PARAMETERS, inputs, strict=False))


def next_plan_query(balance: Balance) -> str:
    """Opens the calculator on a ledger's budget and total. `start` asks for the other two inputs."""
    spent, start = field_text(balance.total), "exact"
    if len(spent) > limits.NUMBER_CHARACTERS:
        spent, start = field_text(round_to(balance.total, ROUNDED_TOTAL_PLACES, Rounding.UP)), "rounded"
    return f"{plan_query([field_text(balance.budget), spent])}&start={start}"
