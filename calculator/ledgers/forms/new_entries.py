"""Adding entries: on a ledger's page, or from a result of the calculator."""

from dataclasses import replace
from functools import partial

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import Entry, State
from calculator.domain.series import Series
from calculator.domain.totals import Overspend
from calculator.ledgers.forms.entry_fields import (
    FOLDED_FIELDS,
    EntryFields,
    PlanFields,
    date_in_view,
    entry_from,
    plans_added,
    series_from,
)
from calculator.ledgers.forms.questions import future_question, past_question, record_with_consent
from calculator.models import EntryWriter, Grant, ReleaseWriter
from calculator.models.grant import Role
from calculator.models.writers.series import fitting_occurrences, record_series
from calculator.planning.forms import FROM_LEDGER, PARAMETERS
from calculator.web.access import locked
from calculator.web.actions import ActionForm, LedgerActionForm
from calculator.web.dates import day_name
from calculator.web.fields import ChoiceField, ConfirmationField
from calculator.web.in_view import PeriodInView
from calculator.web.ledger_labels import ledger_labels
from calculator.web.pages import MessageRedirect, query, query_params
from calculator.web.wording import sentences


class AddEntryForm(LedgerActionForm, EntryFields):
    form_id = "add-entry"
    title = _("Add an entry")
    button = _("Add the entry")
    is_for_one_period = True
    field_order = ["label", "epsilon", "count", "date", "state"]
    folds = [(_("Repeat this plan"), ["repeats", "times", "monthEnd"]), FOLDED_FIELDS]

    confirmFuture = future_question()
    confirmPast = past_question()
    confirmOverspend = ConfirmationField()
    confirmFewer = ConfirmationField()

    def __init__(self, request: HttpRequest, grant: Grant) -> None:
        super().__init__(request, grant)
        date_in_view(self, self.in_view)

    @property
    def blank_as(self) -> str:
        """Names the look of its blank fields, for the cache. With another period in view they are its own."""
        if self.in_view.is_other:
            return ""
        return "renewing" if self.ledger.renews else "single"

    def initial_values(self) -> dict[str, str]:
        return {"date": self.in_view.offered_date}

    def save(self) -> MessageRedirect:
        entry, series = entry_from(self.cleaned_data), series_from(self.cleaned_data)
        if entry.state is State.RELEASED:
            return self._save_release(entry)
        writer = EntryWriter(self.grant)
        if series:
            self._save_series(writer, entry, series)
        else:
            writer.record([entry])
        added = list(writer.stored.values())
        if len(added) == 1:
            return self.done_on(writer.day, _("Entry added."))
        return self.done_on(writer.day, plans_added(len(added)), until=added[-1].date)

    def _save_series(self, writer: EntryWriter, plan: Entry, series: Series) -> None:
        """All of it or, with the user's consent, the part that fits."""
        try:
            record_series(writer, plan, series)
        except Overspend:
            fitting = fitting_occurrences(writer, plan, series)
            if not fitting or not self._takes_what_fits(fitting):
                raise
            record_series(writer, plan, replace(series, times=len(fitting)))

    def _save_release(self, release: Entry) -> MessageRedirect:
        writer, hint = ReleaseWriter(self.grant), ""
        [plan] = writer.plans_for([release])
        if plan:
            hint = (
                gettext(
                    "Plan no. %s has the same label and ε, and also counts against the budget. If this is that plan’s release, use its Release link instead, so that it is not counted twice."
                )
                % plan.number
            )
        record_with_consent(self, writer, partial(writer.record, [release]), hint)
        return self.done_on(writer.day, sentences([gettext("Entry added."), hint]))

    def _takes_what_fits(self, fitting: list[Entry]) -> bool:
        last = fitting[-1]
        assert last.date
        offer = {"fit": len(fitting), "times": self.cleaned_data["times"], "date": day_name(last.date)}
        self["confirmFewer"].label = gettext("Plan only the %(fit)s that fit.") % offer
        question = gettext("The budget has room for %(fit)s of the %(times)s plans, up to %(date)s.") % offer
        return self.is_confirmed("confirmFewer", [len(fitting), last.date, last.cost], question)


class AddPlanForm(ActionForm, PlanFields):
    form_id = "add-plan"
    template = "ledgers/add-plan.html"
    title = _("Add this plan to a ledger")
    intro = _("Only the planned releases are added. The ledger keeps its own budget and history.")
    button = _("Add as a planned entry")
    field_order = ["ledger"]
    folds = [FOLDED_FIELDS]

    ledger = ChoiceField(label=_("Ledger"))

    def __init__(self, request: HttpRequest, grants: list[Grant]) -> None:
        """`grants` are those with which the visitor can record."""
        self.grants = {str(grant.ledger_id): grant for grant in grants}
        super().__init__(request)
        field = self.fields["ledger"]
        assert isinstance(field, ChoiceField)
        labels = ledger_labels(grant.ledger for grant in grants)
        field.choices = [("", _("Choose…")), *((str(pk), label) for pk, label in labels.items())]
        if self.initial["ledger"]:
            date_in_view(self, self._in_view(self.initial["ledger"]))

    @property
    def back(self) -> str:
        return reverse("calculator") + query(query_params(self.request, *PARAMETERS, *FROM_LEDGER))

    def initial_values(self) -> dict[str, str]:
        ledger = self._likely_ledger()
        return {
            "epsilon": self.request.GET.get("epsilonPerRelease", ""),
            "count": self.request.GET.get("plannedReleaseCount", ""),
            "ledger": ledger,
            "date": self._in_view(ledger).offered_date if ledger else "",
        }

    def clean_ledger(self) -> Grant:
        chosen = self.cleaned_data["ledger"]
        date_in_view(self, self._in_view(chosen))  # The date is cleaned after this field.
        return self.grants[chosen]

    def save(self) -> MessageRedirect:
        grant = self.cleaned_data["ledger"]
        with locked(self.request, grant, Role.RECORD):
            writer = EntryWriter(grant)
            writer.record([entry_from(self.cleaned_data)])
        return PeriodInView(grant.ledger, {}).redirect_to(writer.day, _("Entry added."))

    def _in_view(self, ledger_id: str) -> PeriodInView:
        return PeriodInView(self.grants[ledger_id].ledger, self.request.GET)

    def _likely_ledger(self) -> str:
        """The only one, or the one that the calculator was opened from."""
        for pk, grant in self.grants.items():
            if len(self.grants) == 1 or grant.ledger.fingerprint == self.request.GET.get("from"):
                return pk
        return ""
