"""A form about an entry that a ledger holds, and those that release and void one."""

from functools import partial

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import State
from calculator.domain.refusals import Refusal
from calculator.ledgers.forms.entry_fields import PlanFields, date_in_view
from calculator.ledgers.forms.questions import future_question, past_question, record_with_consent
from calculator.models import EntryWriter, Grant, ReleaseWriter
from calculator.web.access import voidable_by
from calculator.web.actions import LedgerActionForm
from calculator.web.fields import (
    ChoiceField,
    ConfirmationField,
    CountField,
    DateField,
    NameField,
    NoteField,
    as_typed,
)
from calculator.web.pages import Gone, MessageRedirect, ledger_url
from calculator.web.wording import explain

LATE_HINT = _(
    "The plan’s period is over, so its planned date is filled in. If you change the date, the release counts in the new date’s period."
)


class ExistingEntryForm(LedgerActionForm):
    template = "ledgers/entry.html"
    shown_labels = {name: field.label for name, field in PlanFields.base_fields.items()}
    required_state = State.PLANNED

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        row = grant.ledger.entries.filter(number=number).first()
        if not row:
            message = _("There is no such entry. It may already have been removed.")
            raise Gone(ledger_url(request, grant.ledger), message)
        self.row = row
        super().__init__(request, grant)

    @property
    def back(self) -> str:
        return f"{super().back}#entry-{self.row.number}"

    def draft_subject(self) -> list[object]:
        return [self.ledger.pk, self.row.number]

    def shown_values(self) -> dict[str, str]:
        return {name: as_typed(getattr(self.row, name)) for name in PlanFields.base_fields}

    def check_subject(self) -> None:
        try:
            self.row.require_state(self.required_state)
        except Refusal as refusal:
            raise Gone(self.back, explain(refusal)) from refusal


class ReleaseForm(ExistingEntryForm):
    form_id = "release-entry"
    title = _("Record a release")
    intro = _("This moves ε from planned to released. A released entry can be voided, but not edited.")
    button = _("Record the release")
    folds = [(_("Add a note"), ["note"])]

    count = CountField(label=_("How many were released"), help_text=_("The rest stay planned."))
    date = DateField(label=_("Date of release"), help_text=_("Empty means today."), required=False)
    note = NoteField(label=_("Note"), required=False)
    confirmFuture = future_question()
    confirmPast = past_question()
    confirmOverspend = ConfirmationField()

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant, number)
        date_in_view(self, self.in_view)
        if self.is_late:
            self.fields["date"].help_text = LATE_HINT

    @property
    def is_late(self) -> bool:
        return self.ledger.policy.date_of_release(self.row.entry, self.ledger.today) != self.ledger.today

    def initial_values(self) -> dict[str, str]:
        values = {}
        if self.is_late or self.in_view.is_other:
            values["date"] = str(self.row.date)
        if self.row.count == 1:  # A release cannot be taken back, so how many of several is never assumed.
            values["count"] = "1"
        return values

    def save(self) -> MessageRedirect:
        values, writer = self.cleaned_data, ReleaseWriter(self.grant)
        release = writer.release_of(self.row, values["count"], values["date"], values["note"])
        record_with_consent(self, writer, partial(writer.release, [release]))
        return self.done_on(writer.day, _("Release recorded."))


class VoidForm(ExistingEntryForm):
    form_id = "void-entry"
    title = _("Void this entry?")
    intro = _(
        "Void only what was recorded by mistake: withdrawing published data gives no ε back. "
        "The entry stops counting, and stays visible with your reason."
    )
    button = _("Void the entry")
    is_dangerous = True
    required_state = State.RELEASED

    reason = NameField(label=_("Reason"))
    planAgain = ChoiceField(
        label=_("This release came from a plan"),
        choices=[
            ("yes", _("Plan it again: it is still to be published")),
            ("no", _("Do not plan it again: its ε can be used for something else")),
        ],
        initial="yes",
        widget=forms.RadioSelect,
    )

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant, number)
        if not self.row.planned_for:
            del self.fields["planAgain"]

    def check_subject(self) -> None:
        if self.row.recorded_by_id not in voidable_by(self.grant):
            raise PermissionDenied
        super().check_subject()

    def save(self) -> MessageRedirect:
        writer, plan_again = EntryWriter(self.grant), self.cleaned_data.get("planAgain") == "yes"
        writer.void(self.row, self.cleaned_data["reason"], plan_again=plan_again)
        if plan_again:
            return self.done_on(writer.day, _("Entry voided, and planned again."))
        return self.done(_("Entry voided."))
