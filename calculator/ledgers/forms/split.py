"""Sharing an amount out among rows."""

import datetime
from collections.abc import Mapping
from fractions import Fraction

from django import forms
from django.utils.translation import gettext_lazy as _

from calculator.domain import limits
from calculator.domain.entries import Entry, State
from calculator.domain.split import Claim, split
from calculator.ledgers.forms.new_entries import PERIOD_HINT, LedgerForm
from calculator.models import Ledger
from calculator.web.fields import CountField, DateField, EpsilonField, NameField
from calculator.web.forms import ActionForm, Form
from calculator.web.wording import located

ROWS_AT_A_TIME = 5
TOTAL_ROWS = "form-TOTAL_FORMS"


class ShareForm(Form):
    label = NameField(label=_("Label"))
    count = CountField(label=_("Count"), required=False)
    weight = EpsilonField(label=_("Weight"), required=False)
    fixed = EpsilonField(label=_("Fixed ε each"), required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("weight") and self.cleaned_data.get("fixed"):
            self.add_error("fixed", _("Give either a weight or a fixed ε, not both."))

    @property
    def claim(self) -> Claim:
        values = self.cleaned_data
        return Claim(values["count"] or 1, values["weight"] or Fraction(1), values["fixed"])


ShareFormSet = forms.formset_factory(
    ShareForm,
    extra=ROWS_AT_A_TIME,
    max_num=limits.SPLIT_ROWS,
    absolute_max=limits.SPLIT_ROWS,
    validate_max=True,
)


class SplitForm(LedgerForm, ActionForm):
    """Empty rows are ignored. `previewed` holds the shares that the page showed."""

    amount = EpsilonField(
        label=_("ε to split"), help_text=_("Leave it empty to split all that is left."), required=False
    )
    date = DateField(label=_("Date"), help_text=PERIOD_HINT, required=False)
    previewed = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, data: Mapping[str, str] | None, ledger: Ledger, day: datetime.date, *, more_rows: bool = False
    ) -> None:
        super().__init__(data, ledger, initial={"date": str(day)} if ledger.renews else {})
        if not ledger.renews:
            del self.fields["date"]
        if more_rows:
            shown = ShareFormSet(self.data).total_form_count()
            self.data[TOTAL_ROWS] = str(min(shown + ROWS_AT_A_TIME, limits.SPLIT_ROWS))
        self.rows = ShareFormSet(self.data if self.is_bound else None)

    @property
    def filled_rows(self) -> list[ShareForm]:
        return [row for row in self.rows if row.has_changed()]

    def is_valid(self) -> bool:
        return super().is_valid() and self.rows.is_valid()

    def clean(self) -> None:
        if self.rows.non_form_errors() or not self.filled_rows:
            self.add_error(None, _("Fill in from 1 to %s rows.") % limits.SPLIT_ROWS)

    @property
    def error_summary(self) -> list[tuple[str, str]]:
        return super().error_summary + [
            (field_id, located(_("Row %(number)s") % {"number": number}, message))
            for number, row in enumerate(self.rows, 1)
            for field_id, message in row.error_summary
        ]

    def shares(self) -> list[Entry]:
        day = self.day if self.ledger.renews else None
        amount = self.cleaned_data.get("amount") or self.ledger.balance_on(day).binding.remaining
        rows = self.filled_rows
        return [
            Entry(row.cleaned_data["label"], epsilon, row.claim.count, State.PLANNED, day)
            for row, epsilon in zip(rows, split(amount, [row.claim for row in rows]), strict=True)
        ]
