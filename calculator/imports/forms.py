"""The upload, and the preview's choices. Those live in its address, so each tab and Back keep their own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import EntryChanges, State
from calculator.imports.check import TakenSheet, receive
from calculator.imports.formats.sheets import Unreadable
from calculator.imports.preview import Preview
from calculator.imports.reading.choices import DECISIONS, Answers, Topic, pack_decisions, unpack_decisions
from calculator.imports.reading.columns import REPEATABLE
from calculator.imports.update_preview import MODES
from calculator.imports.wording import explain_flaw
from calculator.models import Grant, ImportWriter, Ledger, Upload
from calculator.web.actions import LedgerActionForm
from calculator.web.fields import ChoiceField
from calculator.web.forms import Form
from calculator.web.pages import MessageRedirect, query

_ABOUT_THE_IMPORT = "held|match|matches|missing|sheet|encoding"
_ABOUT_A_SHEET = "|".join(["header", "column", "all", "rows", "group", "value", "section", "cell", *Topic])
_ANSWER = re.compile(rf"({_ABOUT_THE_IMPORT}|(s\d{{1,5}}-)?({_ABOUT_A_SHEET}))(-\w{{1,20}})?")


class UploadForm(Form):
    form_id, title, button = "import", _("Import a spreadsheet"), _("Show the preview")
    file = forms.FileField(
        label=_("File"), help_text=_("Excel, OpenDocument or CSV, up to 10 MB."), required=False
    )
    cells = forms.CharField(
        label=_("Or paste cells, with their header row"), required=False, strip=False, widget=forms.Textarea
    )

    held = ChoiceField(
        label="held", choices=[(mode, mode) for mode in MODES], required=False, widget=forms.HiddenInput
    )

    def __init__(self, ledger: Ledger, *sent: Any) -> None:
        super().__init__(*sent)
        self.ledger, self.subject = ledger, ledger.name

    def draft_subject(self) -> list[object]:
        return [self.ledger.pk]

    def clean(self) -> None:
        file, cells = self.cleaned_data.get("file"), self.cleaned_data.get("cells", "")
        if self.errors:
            return
        if bool(file) == bool(cells.strip()):
            raise ValidationError({"file": _("Choose a file or paste cells, one or the other.")})
        try:
            self.upload = receive(file.name, file.read()) if file else receive("", cells.encode())
        except Unreadable as error:
            raise ValidationError({"file" if file else "cells": explain_flaw(error)}) from error


class ConfirmForm(LedgerActionForm):
    shown_labels = {"changes": _("Entries added, updated and removed"), "overspend": _("Over the budget by")}

    def __init__(self, request: HttpRequest, grant: Grant, upload: Upload, preview: Preview | None) -> None:
        """There is no preview until a sheet is chosen."""
        self.upload, self.preview = upload, preview
        super().__init__(request, grant)

    def shown_values(self) -> dict[str, str]:
        return self.preview.shown_values if self.preview else {}

    def save(self) -> MessageRedirect:
        done = self._import()
        done.saved_drafts.append(UploadForm(self.ledger).draft_name)  # Any cells that were pasted.
        return done

    def _import(self) -> MessageRedirect:
        assert self.preview
        outcome = self.preview.outcome
        self.upload.discard_data()
        if not outcome.changes:
            return self.done(_("The ledger already equals this sheet, so nothing was changed."))

        changes = _with_void_reasons(outcome.changes, gettext("Corrected by an import"))
        ImportWriter(self.grant).apply(changes, self.upload.name)
        message = gettext("Entries imported: %s.") % len(changes.added)
        if changes.outgoing:
            counts = {
                "added": len(changes.added),
                "updated": len(changes.replaced),
                "removed": len(changes.removed),
            }
            message = (
                gettext("Entries added: %(added)s. Updated: %(updated)s. Removed: %(removed)s.") % counts
            )
        days = sorted(filter(None, (entry.date for entry in changes.incoming or changes.outgoing)))
        if not days:
            return self.done(message)
        shown = outcome.afterwards.period if outcome.afterwards else None
        done = self.done_on(days[0], message, until=days[-1])
        return MessageRedirect(
            reverse("ledger", args=[self.ledger.pk]) + query(self.in_view.params_for(shown)), done.message
        )


def answers_in(data: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in data.items() if text and _ANSWER.fullmatch(name)}


def changed(answers: Answers, sent: Mapping[str, str], sheets: Sequence[TakenSheet]) -> dict[str, str]:
    """In the preview's form, only an option that was not already selected has a value."""
    new = answers_in(sent)
    merged = dict(answers)
    for sheet in sheets:
        # A role that is picked for one column leaves any other.
        column = f"{sheet.prefix}column-"
        moved = {role for name, role in new.items() if name.startswith(column)} - {*REPEATABLE}
        for name, text in answers.items():
            is_erased = name.startswith(f"{sheet.prefix}cell-") and sent.get(name) == ""
            if is_erased or (name.startswith(column) and text in moved):
                del merged[name]
        merged[f"{sheet.prefix}rows"] = _row_decisions(sheet, sent)
    return answers_in(merged | new)


def _row_decisions(sheet: TakenSheet, sent: Mapping[str, str]) -> str:
    decisions = unpack_decisions(sheet.answers.get("rows", ""))
    for number in sheet.selection.taken:
        if decision := DECISIONS.get(sent.get(f"{sheet.prefix}row-{number}", "")):
            decisions[number] = decision
    return pack_decisions(decisions)


def _with_void_reasons(changes: EntryChanges, reason: str) -> EntryChanges:
    replaced = dict(changes.replaced)
    for number, (old, new) in replaced.items():
        if new.state is State.VOIDED and not new.void_reason:
            replaced[number] = old, replace(new, void_reason=reason)
    return replace(changes, replaced=replaced)
