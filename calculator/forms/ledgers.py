"""A ledger's details and its entries, for pages and the API alike."""

import secrets
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ..domain.ledger import Entry, State
from .fields import ChoiceField, CountField, DateField, EpsilonField, NameField, NoteField, TickField


class OnceForm(forms.Form):
    """Each copy of the form has its own token. The same token with the same values acts once."""

    submission = forms.CharField(required=False, widget=forms.HiddenInput, initial=secrets.token_hex)

    @property
    def values(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "submission"}

    @property
    def key(self) -> str:
        token = self.cleaned_data["submission"]
        return f"form {token} {self.values!r}" if token else ""

    @property
    def confirmed(self) -> list[State]:
        """Only what has already been released can be recorded over the budget."""
        return [State.RELEASED] if self.cleaned_data.get("confirmOverspend") else []

    def offer_confirmation(self) -> bool:
        """Show the tick box, if this form records a release."""
        if "confirmOverspend" not in self.fields or self.cleaned_data.get("state") == State.PLANNED:
            return False
        self.fields["confirmOverspend"].widget = forms.CheckboxInput()
        return True


class DetailsForm(OnceForm):
    name = NameField(label=_("Name"), help_text=_("The dataset or scope that this ledger covers."))
    privacy_unit = NameField(
        label=_("Privacy unit"),
        help_text=_("What is protected, such as a person or a household."),
        required=False,
    )
    period = NameField(
        label=_("Period"),
        help_text=_("Such as “per day”. The budget never resets by itself."),
        required=False,
    )
    notes = NoteField(label=_("Notes"), required=False)

    DETAILS = "name", "privacy_unit", "period", "notes"


class NewLedgerForm(DetailsForm):
    epsilonBudget = EpsilonField(
        label=_("Total ε budget"), help_text=_("A decimal, or a fraction such as 1/3.")
    )

    field_order = ["name", "epsilonBudget"]


class BudgetForm(OnceForm):
    epsilonBudget = EpsilonField(label=_("New ε budget"))
    reason = NameField(label=_("Reason"), required=False)


class PlannedEntryForm(OnceForm):
    label = NameField(label=_("Label"))
    epsilon = EpsilonField(label=_("ε per release"))
    count = CountField(
        label=_("Count"), help_text=_("Releases, or a multiplier such as a contribution cap."), initial="1"
    )
    date = DateField(label=_("Date"), help_text=_("Such as 2026-04-01."), required=False)
    category = NameField(label=_("Category"), required=False)
    note = NoteField(label=_("Note"), required=False)

    @property
    def entry(self) -> Entry:
        values = {
            name: self.cleaned_data[name] for name in PlannedEntryForm.base_fields if name != "submission"
        }
        return Entry(**values, state=State(self.cleaned_data.get("state", State.PLANNED)))


_CONFIRM = _("This release has already happened. Record it, although it is over the budget.")


class EntryForm(PlannedEntryForm):
    state = ChoiceField(
        label=_("State"),
        choices=[
            ("planned", _("Planned: can be changed later")),
            ("released", _("Released: a permanent record")),
        ],
        initial="planned",
        widget=forms.RadioSelect,
    )
    confirmOverspend = TickField(label=_CONFIRM)


class PlanIntoLedgerForm(PlannedEntryForm):
    ledger = ChoiceField(label=_("Ledger"))

    field_order = ["ledger"]

    def __init__(self, data: Any, ledgers: dict[str, str], initial: dict[str, str]) -> None:
        super().__init__(data, initial=initial)
        self.fields["ledger"].choices = [("", _("Choose…")), *ledgers.items()]  # type: ignore[attr-defined]


class ReleaseForm(OnceForm):
    count = CountField(label=_("How many were released"), help_text=_("The rest stay planned."))
    date = DateField(label=_("Date of release"), help_text=_("Such as 2026-04-01."), required=False)
    confirmOverspend = TickField(label=_CONFIRM)


class VoidForm(OnceForm):
    reason = NameField(label=_("Reason"))
