"""Editing or removing a plan and, in a series, those after it."""

from functools import cached_property

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import Entry
from calculator.domain.notation import field_text
from calculator.ledgers.forms.entry_fields import PlanFields, date_in_view, entry_from
from calculator.ledgers.forms.existing_entries import ExistingEntryForm
from calculator.models import EntryWriter, Grant, LedgerEntry, keys
from calculator.web.fields import (
    ChoiceField,
    as_typed,
)
from calculator.web.pages import MessageRedirect
from calculator.web.wording import located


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
            field.help_text = _(
                "The later ones take what you change here or, if you change nothing, all but the date. You see a list first."
            )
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

    previewed = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant, number)
        self.preview: list[tuple[LedgerEntry, list[str]]] = []
        date_in_view(self, self.in_view)
        if not self.ledger.renews:
            self.fields["date"].help_text = _("Such as 2026-04-01. A plan may go without.")

    @cached_property
    def revisions(self) -> dict[LedgerEntry, Entry]:
        return EntryWriter(self.grant).revisions(self.rows, entry_from(self.cleaned_data))

    def is_ready(self) -> bool:
        """What changes in the later ones is listed first, and goes ahead only as it was listed."""
        if not self.takes_later or not self.revisions:
            return True
        changes = keys.digest(repr([(row.number, entry) for row, entry in self.revisions.items()]))
        if self.cleaned_data["previewed"] == changes:
            return True
        self.ledger.project(list(self.revisions.values()), [row.entry for row in self.revisions]).check()
        self.preview = [_change_of(row, entry) for row, entry in self.revisions.items()]
        self.updated_values["previewed"] = changes
        self.button = _("Make these changes")
        return False

    def save(self) -> MessageRedirect:
        if not self.revisions:
            return self.done(_("Nothing differs from what is stored, so nothing was changed."))
        writer = EntryWriter(self.grant)
        writer.revise(self.revisions)
        self.row.refresh_from_db()
        if len(self.revisions) == 1:
            return self.done_on(writer.day, _("Entry saved."))
        last = list(self.revisions.values())[-1].date
        return self.done_on(
            writer.day, gettext("Planned entries changed: %s.") % len(self.revisions), until=last
        )


class RemoveEntryForm(OccurrencesForm):
    form_id = "remove-entry"
    title = _("Remove this planned entry?")
    button = _("Remove")
    is_dangerous = True

    def save(self) -> MessageRedirect:
        EntryWriter(self.grant).remove(self.rows)
        return self.done(_("Removed from the plan."))


def _change_of(row: LedgerEntry, new: Entry) -> tuple[LedgerEntry, list[str]]:
    changes = []
    for name, field in PlanFields.base_fields.items():
        before, after = as_typed(getattr(row, name)), as_typed(getattr(new, name))
        if before != after:
            changes.append(located(field.label, f"{before[:60] or '—'} → {after[:60] or '—'}"))
    return row, changes
