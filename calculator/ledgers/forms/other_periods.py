"""Correcting the ε that a ledger carries over from other periods."""

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from calculator.models import Grant, SettingsWriter
from calculator.web.actions import LedgerActionForm
from calculator.web.fields import EpsilonField, NameField, as_typed
from calculator.web.pages import Gone, MessageRedirect


class OtherPeriodsForm(LedgerActionForm):
    form_id = "correct-other-periods"
    title = _("Correct the ε spent in other periods")
    intro = _("The change goes into the history.")
    edits = True

    otherPeriods = EpsilonField(
        label=_("ε spent in other periods"),
        help_text=_(
            "Use this if you are continuing another ledger. It counts only in the sum over all periods."
        ),
        allow_zero=True,
    )
    reason = NameField(label=_("Reason"))

    def __init__(self, request: HttpRequest, grant: Grant) -> None:
        super().__init__(request, grant)
        if not self.ledger.renews:
            self.fields["otherPeriods"].help_text = _(
                "This budget does not renew, so the amount counts against it, and can only be lowered."
            )

    def shown_values(self) -> dict[str, str]:
        return {"otherPeriods": as_typed(self.ledger.spent_in_other_periods)}

    def check_subject(self) -> None:
        if not self.ledger.has_other_periods:
            raise Gone(
                self.back, _("This budget does not renew, and has no ε from other periods to correct.")
            )

    def save(self) -> MessageRedirect:
        values = self.cleaned_data
        SettingsWriter(self.grant).correct_other_periods(values["otherPeriods"], values["reason"])
        return self.done(_("The ε spent in other periods was corrected."))
