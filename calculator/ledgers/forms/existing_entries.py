"""Editing, removing, releasing and voiding an entry that a ledger holds."""

from functools import cached_property, partial

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import State
from calculator.domain.notation import field_text
from calculator.domain.refusals import Refusal
from calculator.ledgers.forms.entry_fields import PERIOD_HINT, PlanFields
from calculator.ledgers.forms.questions import (
    ask_about_future,
    future_question,
    overspend_question,
    record_with_consent,
)
from calculator.models import EntryWriter, Grant, LedgerEntry
from calculator.web.access import voidable_by
from calculator.web.actions import LedgerActionForm
from calculator.web.fields import ChoiceField, CountField, DateField, NameField, NoteField, as_typed
from calculator.web.pages import Gone, MessageRedirect, ledger_url
from calculator.web.wording import explain

LATE_HINT = _(
    "Its period is over, so it keeps the planned date. With another date it counts in that date’s period."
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

    def shown_values(self) -> dict[str, str]:
        return {name: as_typed(getattr(self.row, name)) for name in PlanFields.base_fields}

    def check_subject(self) -> None:
        try:
            self.row.require_state(self.required_state)
        except Refusal as refusal:
            raise Gone(self.back, explain(refusal)) from refusal


class OccurrencesForm(ExistingEntryForm):
    """About one plan or, in a series, also those after it."""

    scope = ChoiceField(label=_("Which occurrences"), initial="one", required=False, widget=forms.RadioSelect)

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant, number)
        field = self.fields["scope"]
        assert isinstance(field, ChoiceField)
        field.choices = [
            ("one", _("Only this one")),
            ("later", gettext("This one and the %s after it") % len(self.later)),
        ]
        if self.edits:
            field.help_text = _("The others take only what you change here.")
        if not self.later:
            del self.fields["scope"]

    @cached_property
    def later(self) -> list[LedgerEntry]:
        return self.row.later_occurrences()

    @property
    def takes_later(self) -> bool:
        return self.cleaned_data.get("scope") == "later"

    @property
    def rows(self) -> list[LedgerEntry]:
        if self.takes_later:
            return [self.row, *self.later]
        return [self.row]

    def shown_values(self) -> dict[str, str]:
        values = super().shown_values()
        for row in self.later:
            values[f"#{row.number}"] = (
                f"{row.date or ''} {row.label[:30]} {field_text(row.epsilon)} × {row.count}"
            )
        return values

    def is_at_stake(self, name: str) -> bool:
        return name in PlanFields.base_fields or self.takes_later


class EditEntryForm(OccurrencesForm, PlanFields):
    form_id = "edit-entry"
    title = _("Edit a planned entry")
    edits = True

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant, number)
        self.describe_date_for(self.ledger)

    def save(self) -> MessageRedirect:
        EntryWriter(self.grant).revise(self.rows, self.plan_for(self.ledger))
        return self.done(_("Entry saved."))


class RemoveEntryForm(OccurrencesForm):
    form_id = "remove-entry"
    title = _("Remove this planned entry?")
    button = _("Remove")
    is_dangerous = True

    def save(self) -> MessageRedirect:
        EntryWriter(self.grant).remove(self.rows)
        return self.done(_("Removed from the plan."))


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
    confirmOverspend = overspend_question()

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant, number)
        if self.is_late:
            self.fields["date"].help_text = LATE_HINT
        elif self.ledger.renews:
            self.fields["date"].help_text = PERIOD_HINT

    @property
    def is_late(self) -> bool:
        """Dated today, a late release would hand its own period's budget out a second time."""
        period = self.ledger.policy.period_of(self.ledger.today)
        return bool(period and self.row.sort_date < period.start)

    def initial_values(self) -> dict[str, str]:
        values = {"date": str(self.row.date if self.is_late else self.ledger.today)}
        if self.row.count == 1:  # A release cannot be taken back, so how many of several is never assumed.
            values["count"] = "1"
        return values

    def clean(self) -> None:
        ask_about_future(self)

    def stands(self, effect: str) -> bool:
        return self.ledger.entries.still_count(effect)

    def save(self) -> MessageRedirect:
        values = self.cleaned_data
        day = values["date"] or self.ledger.today
        writer = EntryWriter(self.grant)
        record_with_consent(
            self, partial(writer.release, self.row, values["count"], day, note=values["note"])
        )
        self.effect = writer.written
        return self.done(_("Release recorded."))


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

    def check_subject(self) -> None:
        if self.row.recorded_by_id not in voidable_by(self.grant):
            raise PermissionDenied
        super().check_subject()

    def save(self) -> MessageRedirect:
        EntryWriter(self.grant).void(self.row, self.cleaned_data["reason"])
        return self.done(_("Entry voided."))
