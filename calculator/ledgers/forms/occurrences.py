"""Editing or removing a plan and, in a series, those after it."""

from dataclasses import replace
from functools import cached_property

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.amounts import parse_epsilon
from calculator.domain.entries import Entry
from calculator.domain.notation import field_text
from calculator.domain.refusals import Refusal
from calculator.domain.series import MONTH_END
from calculator.ledgers.context.history import PLANS_REMOVED
from calculator.ledgers.forms.entry_fields import PlanFields, date_in_view, entry_from
from calculator.ledgers.forms.existing_entries import ExistingEntryForm
from calculator.models import EntryWriter, Grant, LedgerEntry, keys
from calculator.models.writers.series import Revision
from calculator.web import cookies, figures
from calculator.web.dates import period_name
from calculator.web.fields import ChoiceField, as_typed
from calculator.web.pages import MessageRedirect
from calculator.web.wording import located


class OccurrencesForm(ExistingEntryForm):
    """About one plan or, in a series, also those after it. Those are listed before anything happens to them."""

    scope_help: object = ""
    list_caption: object = ""

    scope = ChoiceField(label=_("Which occurrences"), initial="one", required=False, widget=forms.RadioSelect)
    previewed = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant, number)
        self.preview: list[tuple[LedgerEntry, list[str]]] = []
        self.preview_notes: list[str] = []  # The sentences above the list.
        field = self.fields["scope"]
        assert isinstance(field, ChoiceField)
        field.choices = self._scopes()
        field.help_text = str(self.scope_help)
        if not self.later:
            del self.fields["scope"]

    @cached_property
    def later(self) -> list[LedgerEntry]:
        return self.row.later_occurrences()

    @cached_property
    def later_in_period(self) -> list[LedgerEntry]:
        period = self.ledger.policy.period_of(self.row.date)
        if not period:
            return []
        return [row for row in self.later if row.sort_date <= period.end]

    @property
    def rows(self) -> list[LedgerEntry]:
        scope = self.cleaned_data.get("scope")
        if scope == "later":
            return [self.row, *self.later]
        if scope == "period":
            return [self.row, *self.later_in_period]
        return [self.row]

    @property
    def takes_later(self) -> bool:
        return len(self.rows) > 1

    def shown_values(self) -> dict[str, str]:
        values = super().shown_values()
        for row in self.later:
            values[f"#{row.number}"] = f"{row.date or ''} {_summary_of(row)}"
        return values

    def is_at_stake(self, name: str) -> bool:
        return name in PlanFields.base_fields or self.takes_later

    def was_listed(self, plans: dict[LedgerEntry, Entry]) -> bool:
        """Whether the user has seen just this list. The form that comes back remembers that they now have."""
        digest = keys.digest(repr([(row.number, plan) for row, plan in plans.items()]))
        self.updated_values["previewed"] = digest
        return bool(self.cleaned_data["previewed"] == digest)

    def _scopes(self) -> list[tuple[str, str]]:
        scopes = [("one", gettext("Only this one"))]
        period = self.ledger.policy.period_of(self.row.date)
        if period and 0 < len(self.later_in_period) < len(self.later):
            text = gettext("This one and the %(number)s after it in %(period)s")
            scopes.append(
                ("period", text % {"number": len(self.later_in_period), "period": period_name(period)})
            )
        scopes.append(("later", gettext("This one and the %s after it") % len(self.later)))
        return scopes


class EditEntryForm(OccurrencesForm, PlanFields):
    form_id = "edit-entry"
    title = _("Edit a planned entry")
    edits = True
    scope_help = _(
        "What you change here is copied to the later plans. If you change nothing, everything but the date is copied. A new date restarts the series from that day. You can check a list before saving."
    )
    list_caption = _("Each plan before and after the change.")

    def __init__(self, request: HttpRequest, grant: Grant, number: int) -> None:
        super().__init__(request, grant, number)
        date_in_view(self, self.in_view)
        if not self.ledger.renews:
            self.fields["date"].help_text = _("Such as 2026-04-01. A plan does not need a date.")

    @cached_property
    def revision(self) -> Revision:
        return Revision(EntryWriter(self.grant), self.rows, entry_from(self.cleaned_data))

    def is_ready(self) -> bool:
        changes = self.revision.changes
        if not self.takes_later or not changes:
            return True
        projection = self.revision.project()
        overspend = projection.overspend
        if not overspend and self.was_listed(changes):
            return True

        self.preview = [(row, _differences(row, plan)) for row, plan in changes.items()]
        count = ngettext(
            "Nothing has been saved yet. %s plan will change.",
            "Nothing has been saved yet. %s plans will change.",
            len(changes),
        )
        self.preview_notes = [count % len(changes), *self._rule_notes()]
        if overspend:
            self.preview_notes += [gettext("The result does not fit the budget."), *self._suggestions()]
            raise overspend
        if projection.after.exceeded():
            self.preview_notes.append(
                gettext("The budget is already exceeded, and this change does not make that worse.")
            )
        else:
            self.preview_notes.append(gettext("The result fits the budget."))
        self.button = _("Make these changes")
        return False

    def save(self) -> MessageRedirect:
        if not self.revision.changes:
            return self.done(_("These values are the same as before, so nothing was changed."))
        stored = self.revision.write()
        days = sorted(plan.date for plan in stored if plan.date)
        message = gettext("Entry saved.")
        if self.takes_later:
            message = ngettext("%s plan was changed.", "%s plans were changed.", len(stored)) % len(stored)
        return self.done_on(min(days, default=None), message, until=max(days, default=None))

    def _rule_notes(self) -> list[str]:
        rule = self.revision.new_rule
        if not rule or not rule.day:
            return []
        if rule.day == MONTH_END:
            return [gettext("They will fall on the last day of the month.")]
        return [gettext("They will fall on day %s of the month.") % rule.day]

    def _suggestions(self) -> list[str]:
        """The largest ε that fits is tried as it would be typed, and offered only if that works."""
        digits = figures.left(self.revision.largest_epsilon(), cookies.places(self.request)).digits
        try:
            plan = replace(self.revision.new[0], epsilon=parse_epsilon(digits))
        except Refusal:
            return []
        if Revision(self.revision.writer, self.rows, plan).project().overspend:
            return []
        return [gettext("It would fit with an ε of %s per release.") % digits]


class RemoveEntryForm(OccurrencesForm):
    form_id = "remove-entry"
    title = _("Remove this planned entry?")
    button = _("Remove")
    is_dangerous = True
    scope_help = _("Before several are removed, you see a list of them.")
    list_caption = _("The plans to be removed.")

    def is_ready(self) -> bool:
        if not self.takes_later or self.was_listed({row: row.entry for row in self.rows}):
            return True
        self.preview = [(row, [_summary_of(row)]) for row in self.rows]
        count = gettext("Nothing has been removed yet. These %s plans will be removed.")
        self.preview_notes = [count % len(self.preview)]
        self.button = _("Remove these plans")
        return False

    def save(self) -> MessageRedirect:
        removed = EntryWriter(self.grant).remove(self.rows)
        return self.done(PLANS_REMOVED % {"plans": removed})


def _summary_of(row: LedgerEntry) -> str:
    return f"{row.label[:30]} {field_text(row.epsilon)} × {row.count}"


def _differences(row: LedgerEntry, new: Entry) -> list[str]:
    changes = []
    for name, field in PlanFields.base_fields.items():
        before, after = as_typed(getattr(row, name)), as_typed(getattr(new, name))
        if before != after:
            changes.append(located(field.label, f"{before[:60] or '—'} → {after[:60] or '—'}"))
    return changes
