"""A ledger's details and budget."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.dates import MONTHS
from django.utils.translation import gettext_lazy as _

from calculator.domain.notation import exact_text, field_text
from calculator.domain.periods import Cycle
from calculator.domain.policy import BudgetPolicy
from calculator.models import Ledger
from calculator.web.fields import FRACTIONS_HINT, ChoiceField, EpsilonField, NameField, NoteField, ZoneField
from calculator.web.forms import ActionForm, Form
from calculator.web.wording import DETAIL_NAMES, REPEATS, located

NEVER = "never"
CYCLES = [(cycle.value, name) for cycle, name in REPEATS.items()]


class DetailFields(Form):
    name = NameField(label=DETAIL_NAMES["name"], help_text=_("The dataset or scope that this ledger covers."))
    timeZone = ZoneField(
        label=DETAIL_NAMES["time_zone"], help_text=_("Decides what “today” is. Such as Asia/Tokyo or UTC.")
    )
    privacy_unit = NameField(
        label=DETAIL_NAMES["privacy_unit"],
        help_text=_("What is protected, such as a person or a household."),
        required=False,
    )
    period = NameField(
        label=DETAIL_NAMES["period"],
        help_text=_("Only a description, such as “2026 to 2030”. It does not make the budget renew."),
        required=False,
    )
    notes = NoteField(label=DETAIL_NAMES["notes"], required=False)

    @property
    def details(self) -> dict[str, str]:
        values = self.cleaned_data | {"time_zone": self.cleaned_data["timeZone"]}
        return {name: values[name] for name in DETAIL_NAMES}


class PolicyFields(Form):
    epsilonBudget = EpsilonField(label=_("Total ε budget"), help_text=FRACTIONS_HINT)
    renews = ChoiceField(
        label=_("The budget renews"),
        help_text=_(
            "Each period then has the whole budget. About someone who stays in the data, what can be learnt keeps adding up."
        ),
        choices=[(NEVER, _("Never")), *CYCLES],
        initial=NEVER,
    )
    yearStartMonth = ChoiceField(
        label=_("The year starts in"),
        help_text=_("For quarters and years."),
        choices=[(str(number), name) for number, name in MONTHS.items()],
    )
    lifetimeBudget = EpsilonField(
        label=_("Lifetime budget"), help_text=_("A cap on the sum over all periods."), required=False
    )

    def clean(self) -> None:
        for name in "lifetimeBudget", "otherPeriods":
            if self.cleaned_data.get(name) and self.cleaned_data.get("renews") == NEVER:
                problem = _(
                    "This is only for a budget that renews. Empty it, or choose how the budget renews."
                )
                self.add_error(name, located(self[name].label, problem))

    @property
    def policy(self) -> BudgetPolicy:
        values = self.cleaned_data
        cycle = None if values["renews"] == NEVER else Cycle(values["renews"])
        month = int(values["yearStartMonth"]) if cycle in (Cycle.QUARTER, Cycle.YEAR) else 1
        return BudgetPolicy(values["epsilonBudget"], cycle, month, values["lifetimeBudget"])


class NewLedgerForm(ActionForm, DetailFields, PolicyFields):
    form_id = "new-ledger"
    title = _("New ledger")
    button = _("Create the ledger")
    field_order = ["name", "epsilonBudget", "epsilonSpent"]
    folds = [
        (_("Let the budget renew"), ["renews", "yearStartMonth", "lifetimeBudget", "otherPeriods"]),
        (_("Privacy unit and notes"), ["privacy_unit", "period", "notes"]),
    ]

    epsilonSpent = EpsilonField(
        label=_("ε already spent"),
        help_text=_("Becomes an opening entry, released today."),
        required=False,
        allow_zero=True,
    )
    otherPeriods = EpsilonField(
        label=_("ε spent in other periods"),
        help_text=_("When you continue another ledger. It counts only in the sum over all periods."),
        required=False,
        allow_zero=True,
    )

    def __init__(self, data: Mapping[str, str] | None, *, year_start_month: int, **options: Any) -> None:
        month = str(year_start_month)
        super().__init__(data, initial={"yearStartMonth": month, **options.pop("initial")}, **options)
        self.fields["yearStartMonth"].initial = month


class DetailsForm(ActionForm, DetailFields):
    form_id = "edit-ledger"
    title = _("Edit the details")
    edits = True

    def __init__(self, data: Mapping[str, str] | None, ledger: Ledger) -> None:
        facts = {name: getattr(ledger, name) for name in ("name", "privacy_unit", "period", "notes")}
        super().__init__(data, facts={**facts, "timeZone": ledger.time_zone})


class BudgetForm(ActionForm, PolicyFields):
    form_id = "change-budget"
    title = button = _("Change the budget")
    intro = _(
        "The change goes into the history. Where the budget renews, it holds from the current period on."
    )
    edits = True

    reason = NameField(label=_("Reason"), help_text=_("Needed when the budget is raised."), required=False)

    def __init__(self, data: Mapping[str, str] | None, ledger: Ledger) -> None:
        facts = {
            "epsilonBudget": field_text(ledger.budget),
            "renews": ledger.renews or NEVER,
            "yearStartMonth": str(ledger.year_start_month),
            "lifetimeBudget": field_text(ledger.lifetime_budget) if ledger.lifetime_budget else "",
        }
        super().__init__(data, facts=facts)
        if ledger.entry_count:  # How it renews is then fixed.
            for name in "renews", "yearStartMonth", *([] if ledger.renews else ["lifetimeBudget"]):
                self.fields[name].widget = forms.HiddenInput()


class DeleteLedgerForm(ActionForm):
    form_id = "delete-ledger"
    title = _("Delete this ledger?")
    button = _("Delete")
    is_dangerous = True
    fact_labels = {
        "name": DETAIL_NAMES["name"],
        "released": _("Released ε"),
        "planned": _("Planned ε"),
        "history": _("Lines of history"),
    }

    def __init__(self, data: Mapping[str, str] | None, ledger: Ledger) -> None:
        facts = {
            "name": ledger.name,
            "released": exact_text(ledger.released),
            "planned": exact_text(ledger.planned),
            "history": str(ledger.history_lines),
        }
        super().__init__(data, facts=facts)
