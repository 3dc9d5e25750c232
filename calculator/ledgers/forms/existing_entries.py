"""Editing, removing, releasing and voiding an entry that a ledger holds."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.notation import field_text
from calculator.ledgers.forms.new_entries import (
    PERIOD_HINT,
    LedgerForm,
    PlanFields,
    ReleaseFields,
    ReleasingForm,
)
from calculator.models import LedgerEntry
from calculator.web.fields import ChoiceField, NameField
from calculator.web.forms import ActionForm

LATE_HINT = _(
    "Its period is over, so it keeps the planned date. With another date it counts in that date’s period."
)


class ExistingEntryForm(LedgerForm, ActionForm):
    """About one entry, or an occurrence of a schedule and those after it."""

    fact_labels = {name: field.label for name, field in PlanFields.base_fields.items()}
    takes_later = False

    def __init__(self, data: Mapping[str, str] | None, row: LedgerEntry, **options: Any) -> None:
        self.row = row
        self.later = row.and_later()[1:] if self.takes_later else []
        facts = {
            "label": row.label,
            "epsilon": field_text(row.epsilon),
            "count": str(row.count),
            "date": str(row.date or ""),
            "category": row.category,
            "note": row.note,
        }
        for each in self.later:
            facts[f"#{each.number}"] = (
                f"{each.date or ''} {each.label[:30]} {field_text(each.epsilon)} × {each.count}"
            )
        super().__init__(data, row.ledger, facts=facts, **options)
        if self.later:
            choices = [
                ("one", _("Only this one")),
                ("later", gettext("This one and the %s after it") % len(self.later)),
            ]
            self.fields["scope"] = ChoiceField(
                label=_("Which occurrences"),
                help_text=_("The others take only what you change here.") if self.edits else "",
                choices=choices,
                initial="one",
                required=False,
                widget=forms.RadioSelect,
            )

    def is_at_stake(self, fact: str) -> bool:
        return not fact.startswith("#") or self.data.get("scope") == "later"

    @property
    def rows(self) -> list[LedgerEntry]:
        return [self.row, *(self.later if self.cleaned_data.get("scope") == "later" else [])]


class EditEntryForm(ExistingEntryForm, PlanFields):
    form_id = "edit-entry"
    title = _("Edit a planned entry")
    edits = takes_later = True


class RemoveEntryForm(ExistingEntryForm):
    form_id = "remove-entry"
    title = _("Remove this planned entry?")
    button = _("Remove")
    is_dangerous = takes_later = True


class ReleaseForm(ExistingEntryForm, ReleaseFields, ReleasingForm):
    form_id = "release-entry"
    title = _("Record a release")
    intro = _("This moves ε from planned to released. A released entry can be voided, but not edited.")
    button = _("Record the release")
    folds = [(_("Add a note"), ["note"])]

    def __init__(self, data: Mapping[str, str] | None, row: LedgerEntry) -> None:
        ledger, day = row.ledger, row.ledger.today
        period = ledger.policy.period_of(day)
        # Dated today, a late release would hand its own period's budget out a second time.
        is_late = bool(period and row.sort_date < period.start)
        # A release cannot be taken back, so how many of several is never assumed.
        initial = {"count": "1" if row.count == 1 else "", "date": str(row.date if is_late else day)}
        super().__init__(data, row, initial=initial)
        if period:
            self.fields["date"].help_text = LATE_HINT if is_late else PERIOD_HINT

    def clean(self) -> None:
        self.ask_about_future(self.cleaned_data.get("date"))


class VoidForm(ExistingEntryForm):
    form_id = "void-entry"
    title = _("Void this entry?")
    intro = _(
        "Void only what was recorded by mistake: withdrawing published data gives no ε back. "
        "The entry stops counting, and stays visible with your reason."
    )
    button = _("Void the entry")
    is_dangerous = True

    reason = NameField(label=_("Reason"))
