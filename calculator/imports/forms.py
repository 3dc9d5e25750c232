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
from calculator.domain.notation import field_text
from calculator.imports.cache import receive
from calculator.imports.formats.sheets import Unreadable
from calculator.imports.outcome import Missing, Purpose
from calculator.imports.preview import Preview
from calculator.imports.reading.choices import DECISIONS, Answers, Topic, pack_decisions, unpack_decisions
from calculator.imports.reading.columns import without_moved_roles
from calculator.imports.taking import TakenSheet, to_remember
from calculator.imports.wording import explain_flaw
from calculator.models import Grant, ImportWriter, Ledger, Upload
from calculator.web.actions import LedgerActionForm
from calculator.web.fields import ChoiceField
from calculator.web.forms import Form
from calculator.web.pages import MessageRedirect, query
from calculator.web.wording import sentences

_ABOUT_THE_IMPORT = "held|earlier|match|matches|missing|sheet|encoding|separator"
_ABOUT_A_SHEET = "|".join(["header", "column", "all", "rows", "group", "value", "section", "cell", *Topic])
_ANSWER = re.compile(rf"({_ABOUT_THE_IMPORT}|(s\d{{1,5}}-)?({_ABOUT_A_SHEET}))(-\w{{1,20}})?")
_ERASED = " "  # In place of a correction, so that a remembered one does not come back.


class UploadForm(Form):
    form_id, title, button = "import", _("Import a spreadsheet"), _("Show the preview")
    file = forms.FileField(
        label=_("File"), help_text=_("Excel, OpenDocument or CSV, up to 10 MB."), required=False
    )
    cells = forms.CharField(
        label=_("Or paste cells, with their header row"), required=False, strip=False, widget=forms.Textarea
    )
    # A script may answer these two beforehand.
    held = ChoiceField(
        label="held", choices=[(each, each) for each in Purpose], required=False, widget=forms.HiddenInput
    )
    missing = ChoiceField(
        label="missing", choices=[(each, each) for each in Missing], required=False, widget=forms.HiddenInput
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
            raise ValidationError({"file": _("Choose a file or paste cells, but not both.")})
        try:
            self.upload = receive(file.name, file.read()) if file else receive("", cells.encode())
        except Unreadable as error:
            raise ValidationError({"file" if file else "cells": explain_flaw(error)}) from error

    @property
    def answers(self) -> dict[str, str]:
        held, missing = self.cleaned_data["held"], self.cleaned_data["missing"]
        if held and not missing:  # Such a script expects no question.
            missing = Missing.KEEP
        return answers_in({"held": held, "missing": missing})


class ConfirmForm(LedgerActionForm):
    shown_labels = {
        "added": _("Entries added"),
        "released": _("Plans released"),
        "changed": _("Plans changed"),
        "removed": _("Plans removed"),
        "voided": _("Releases voided"),
        "over": _("Over the budget by"),
        "difference": _("Difference from the sheet, released / planned"),
        "entries": _("Which entries change, and how"),
    }

    def __init__(self, request: HttpRequest, grant: Grant, upload: Upload, preview: Preview) -> None:
        self.upload, self.preview, self.outcome = upload, preview, preview.outcome
        super().__init__(request, grant)

    def shown_values(self) -> dict[str, str]:
        return self.preview.shown_values

    def check_shown_values(self) -> None:
        """The entries are compared by a digest, which would tell the reader nothing."""
        super().check_shown_values()
        for at, difference in enumerate(self.differences):
            if difference.label is self.shown_labels["entries"]:
                before, now = gettext("As in the earlier preview"), gettext("Different: check the rows below")
                self.differences[at] = replace(difference, before=before, now=now)

    def save(self) -> MessageRedirect:
        outcome, writer = self.outcome, ImportWriter(self.grant)
        if outcome.changes:
            writer.apply(
                _with_void_reasons(outcome.changes, gettext("Corrected by an import")), self.upload.name
            )
        sheet = to_remember(self.upload, outcome.file, outcome.update.numbers)
        writer.remember(sheet, outcome.previous, outcome.update.newly_met)
        self.upload.discard_data()

        address = self.back
        if outcome.changes and outcome.afterwards:
            in_view = query(self.in_view.params_for(outcome.afterwards.period))
            address = reverse("ledger", args=[self.ledger.pk]) + in_view
        done = MessageRedirect(address, self._message())
        done.saved_drafts.append(UploadForm(self.ledger).draft_name)  # Any cells that were pasted.
        return done

    def _message(self) -> str:
        changes, balance = self.outcome.changes, self.outcome.balance
        assert balance
        if not changes and balance.is_equal:
            return gettext("The ledger already matches this sheet, so nothing was changed.")
        parts = []
        if self.preview.counts:
            parts.append(gettext("The sheet was imported: %s.") % self.preview.summary)
        if changes.spent_in_other_periods:
            amount = field_text(changes.spent_in_other_periods)
            parts.append(gettext("The ε spent in other periods is now %s.") % amount)
        if not changes:
            parts.append(gettext("Nothing was changed."))
        if not balance.is_equal:
            parts.append(
                gettext("The ledger still differs from the sheet in the ways that the preview listed.")
            )
        return sentences(parts)


def answers_in(data: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in data.items() if text and _ANSWER.fullmatch(name)}


def changed(answers: Answers, sent: Mapping[str, str], sheets: Sequence[TakenSheet]) -> dict[str, str]:
    """In the preview's form, only an option that was not already selected has a value."""
    new = {name: text for name, text in answers_in(sent).items() if "cell-" not in name}
    for sheet in sheets:
        answers = without_moved_roles(answers, new, sheet.prefix)
        new |= _corrections(sheet, sent) | _row_choices(sheet, sent)
    return answers_in({**answers, **new})


def _corrections(sheet: TakenSheet, sent: Mapping[str, str]) -> dict[str, str]:
    """Those whose box no longer holds what it showed."""
    corrections = {}
    for name, text in sent.items():
        own_name = name.removeprefix(sheet.prefix)
        is_its_cell = name.startswith(f"{sheet.prefix}cell-")
        if is_its_cell and text.strip() != sheet.answers.get(own_name, "").strip():
            corrections[name] = text or _ERASED
    return corrections


def _row_choices(sheet: TakenSheet, sent: Mapping[str, str]) -> dict[str, str]:
    """A row's one menu says how the row is taken, or what becomes of its entry."""
    decisions, actions = unpack_decisions(sheet.answers.get("rows", "")), {}
    for number in sheet.selection.taken:
        choice = sent.get(f"{sheet.prefix}row-{number}")
        if choice in DECISIONS:
            decisions[number] = DECISIONS[choice]
        elif choice:
            actions[f"match-{number}{sheet.suffix}"] = choice
    return actions | {f"{sheet.prefix}rows": pack_decisions(decisions)}


def _with_void_reasons(changes: EntryChanges, reason: str) -> EntryChanges:
    replaced = dict(changes.replaced)
    for number, (old, new) in replaced.items():
        if new.state is State.VOIDED and not new.void_reason:
            replaced[number] = old, replace(new, void_reason=reason)
    return replace(changes, replaced=replaced)
