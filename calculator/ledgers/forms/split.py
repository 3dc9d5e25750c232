"""Sharing an amount out among rows."""

from fractions import Fraction

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain import limits
from calculator.domain.entries import Entry, State
from calculator.domain.notation import field_text
from calculator.domain.split import Claim, split
from calculator.ledgers.forms.entry_fields import plans_added
from calculator.models import EntryWriter, Grant
from calculator.web.actions import LedgerActionForm
from calculator.web.dates import day_name, period_name
from calculator.web.fields import CountField, DateField, EpsilonField, NameField
from calculator.web.forms import Form
from calculator.web.pages import MessageRedirect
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


class SplitForm(LedgerActionForm):
    """Cleaning it works out the `shares`. Empty rows are ignored."""

    form_id = "split"
    is_for_one_period = True
    shown_labels = {"shares": _("The shares")}
    changed_message = _(
        "The shares are no longer those that were shown, so nothing was added. Check the new ones."
    )

    amount = EpsilonField(
        label=_("ε to split"), help_text=_("Leave it empty to split all that is left."), required=False
    )
    date = DateField(label=_("Date"), required=False)

    def __init__(self, request: HttpRequest, grant: Grant) -> None:
        self.shares: list[Entry] = []
        super().__init__(request, grant)
        period = self.in_view.period or self.in_view.current
        self.day = period.end if period else None  # The shares' date, whose period is split.
        if period:
            text = gettext(
                "The shares count in this date’s period. If empty, they are planned for %(day)s, the last day of %(period)s."
            )
            self.fields["date"].help_text = text % {
                "day": day_name(period.end),
                "period": period_name(period),
            }
        else:
            del self.fields["date"]
        # The number of rows is in the address, so that Back and reload bring as many.
        asked = request.GET.get("rows", "")[:3]
        count = min(int(asked), limits.SPLIT_ROWS) if asked.isdecimal() else ROWS_AT_A_TIME
        if self.is_bound:
            self.rows = ShareFormSet(self.data)
            if count > self.rows.total_form_count():
                self.rows = ShareFormSet({**self.data, TOTAL_ROWS: str(count)})
        else:
            self.rows = ShareFormSet()
            self.rows.extra = count

    @property
    def more_rows(self) -> int:
        return min(len(self.rows) + ROWS_AT_A_TIME, limits.SPLIT_ROWS)

    @property
    def filled_rows(self) -> list[ShareForm]:
        return [row for row in self.rows if row.has_changed()]

    @property
    def error_summary(self) -> list[tuple[str, str]]:
        errors = super().error_summary
        for number, row in enumerate(self.rows, 1):
            place = gettext("Row %(number)s") % {"number": number}
            errors += [(field_id, located(place, message)) for field_id, message in row.error_summary]
        return errors

    def sent_values(self) -> dict[str, object]:
        rows = [[field.data for field in row] for row in self.filled_rows]
        return super().sent_values() | {"rows": rows}

    def shown_values(self) -> dict[str, str]:
        lines = [
            f"{each.label} {field_text(each.epsilon)} × {each.count} {each.date or ''}"
            for each in self.shares
        ]
        return {"shares": "\n".join(lines)}

    def is_valid(self) -> bool:
        return super().is_valid() and self.rows.is_valid()

    def clean(self) -> None:
        if self.rows.non_form_errors() or not self.filled_rows:
            self.add_error(None, _("Fill in from 1 to %s rows.") % limits.SPLIT_ROWS)
        self.day = self.cleaned_data.get("date") or self.day
        if not self.is_valid():
            return
        with self.showing_refusals():
            shares = self._share_out()
            self.ledger.project(shares).check()
            self.shares = shares

    def save(self) -> MessageRedirect:
        writer = EntryWriter(self.grant)
        writer.record(self.shares)
        return self.done_on(writer.day, plans_added(len(writer.stored)))

    def _share_out(self) -> list[Entry]:
        amount = self.cleaned_data["amount"] or self.ledger.balance_on(self.day).binding.remaining
        rows = self.filled_rows
        epsilons = split(amount, [row.claim for row in rows])
        return [
            Entry(row.cleaned_data["label"], epsilon, row.claim.count, State.PLANNED, date=self.day)
            for row, epsilon in zip(rows, epsilons, strict=True)
        ]
