from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ..domain import limits
from ..domain.split import Claim
from .fields import CountField, EpsilonField, NameField
from .ledgers import OnceForm
from .wording import located

ROWS_AT_A_TIME = 5


class SplitRowForm(forms.Form):
    label = NameField(label=_("Label"))
    count = CountField(label=_("Count"), required=False)
    weight = EpsilonField(label=_("Weight"), required=False)
    fixed = EpsilonField(label=_("Fixed ε"), required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("weight") and self.cleaned_data.get("fixed"):
            self.add_error("fixed", _("Give either a weight or a fixed ε, not both."))

    @property
    def claim(self) -> Claim:
        values = self.cleaned_data
        return Claim(values["count"] or 1, values["weight"] or Fraction(1), values["fixed"])


class SplitForm(OnceForm):
    """The amount, and as many rows as were sent. Empty rows are ignored."""

    amount = EpsilonField(
        label=_("ε to split"), help_text=_("Leave it empty to split all that is left."), required=False
    )

    def __init__(self, data: Mapping[str, str] | None) -> None:
        super().__init__(data)
        sent = sum(name.endswith("-label") for name in data or ())
        wanted = max(sent + (ROWS_AT_A_TIME if data and "more" in data else 0), ROWS_AT_A_TIME)
        self.rows = [
            SplitRowForm(data, prefix=str(number), empty_permitted=True, use_required_attribute=False)
            for number in range(1, min(wanted, limits.SPLIT_ROWS) + 1)
        ]
        self.too_many_rows = sent > limits.SPLIT_ROWS

    @property
    def filled_rows(self) -> list[SplitRowForm]:
        return [row for row in self.rows if any((field.data or "").strip() for field in row)]

    @property
    def values(self) -> dict[str, Any]:
        return {"rows": [row.cleaned_data for row in self.filled_rows]}

    @property
    def row_errors(self) -> list[tuple[str, str]]:
        return [
            (field.auto_id, located(_("Row %(number)s") % {"number": row.prefix}, message))
            for row in self.filled_rows
            for field in row
            for message in field.errors
        ]

    def clean(self) -> None:
        if self.too_many_rows or not self.filled_rows:
            self.add_error(None, _("Fill in from 1 to %s rows.") % limits.SPLIT_ROWS)
