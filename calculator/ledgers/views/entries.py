"""Adding entries; editing, removing and releasing planned ones; and voiding released ones."""

from collections.abc import Callable
from functools import partial, wraps

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _

from calculator.domain.entries import Entry, State
from calculator.domain.refusals import Cause
from calculator.domain.totals import Overspend
from calculator.ledgers.context.summary import hint
from calculator.ledgers.forms.existing_entries import (
    EditEntryForm,
    ExistingEntryForm,
    ReleaseForm,
    RemoveEntryForm,
    VoidForm,
)
from calculator.ledgers.forms.new_entries import AddEntryForm, AddPlanForm
from calculator.models import EntryWriter, Grant, LedgerEntry
from calculator.models.grant import Role
from calculator.planning.forms import PARAMETERS
from calculator.web.access import View, grants_of, ledger_view, locked, own_view, voidable_by
from calculator.web.forms import ActionForm
from calculator.web.middleware import MessageRedirect
from calculator.web.pages import form_page, ledger_form_page, ledger_url, page, posted, query, query_params
from calculator.web.submission import repeat_of, submit
from calculator.web.wording import MESSAGES


def add(request: HttpRequest, grant: Grant, form: AddEntryForm) -> MessageRedirect | None:
    """The form of the ledger's own page."""

    def change() -> MessageRedirect:
        writer, entries, hint = EntryWriter(grant), form.entries, ""
        if entries[0].state is State.PLANNED:
            entries = _plan(writer, form, entries)
        else:
            if plan := writer.plan_for(entries[0]):
                hint = (
                    _(
                        "The plan no. %s has the same label and ε, and counts as well. If this is its release, use that plan’s Release link in place of this entry."
                    )
                    % plan.number
                )
            _with_consent(form, partial(writer.record, entries), hint)
        message = _("Entry added.") if len(entries) == 1 else _("Planned entries added: %s.") % len(entries)
        return MessageRedirect(ledger_url(request, grant.ledger), f"{message} {hint}".strip())

    return submit(request, form, change)


def _plan(writer: EntryWriter, form: AddEntryForm, entries: list[Entry]) -> list[Entry]:
    """All of them or, if the user takes the offer, those of a schedule that fit."""
    try:
        writer.record(entries, repeats=form.cycle)
    except Overspend:
        entries = writer.fitting(entries)
        if not entries or not form.takes_what_fits(entries):
            raise
        writer.record(entries, repeats=form.cycle)
    return entries


def _entry_view(view: View) -> View:
    @ledger_view(Role.RECORD)
    @wraps(view)
    def with_row(request: HttpRequest, grant: Grant, number: int) -> HttpResponseBase:
        if row := grant.ledger.entries.filter(number=number).first():
            return view(request, grant, row)
        return MessageRedirect(
            ledger_url(request, grant.ledger), _("There is no such entry. It may already have been removed.")
        )

    return with_row


@_entry_view
def edit(request: HttpRequest, grant: Grant, row: LedgerEntry) -> HttpResponse:
    form = EditEntryForm(posted(request), row)
    return _act(
        request,
        form,
        State.PLANNED,
        lambda: EntryWriter(grant).revise(form.rows, form.entry),
        _("Entry saved."),
    )


@_entry_view
def remove(request: HttpRequest, grant: Grant, row: LedgerEntry) -> HttpResponse:
    form = RemoveEntryForm(posted(request), row)
    return _act(
        request,
        form,
        State.PLANNED,
        lambda: EntryWriter(grant).remove(form.rows),
        _("Removed from the plan."),
    )


@_entry_view
def release(request: HttpRequest, grant: Grant, row: LedgerEntry) -> HttpResponse:
    form = ReleaseForm(posted(request), row)

    def change() -> None:
        values = form.cleaned_data
        _with_consent(
            form, partial(EntryWriter(grant).release, row, values["count"], form.day, values["note"])
        )

    return _act(request, form, State.PLANNED, change, _("Release recorded."))


@_entry_view
def void(request: HttpRequest, grant: Grant, row: LedgerEntry) -> HttpResponse:
    if row.recorded_by_id not in voidable_by(grant):
        raise PermissionDenied
    form = VoidForm(posted(request), row)
    return _act(
        request,
        form,
        State.RELEASED,
        lambda: EntryWriter(grant).void(row, form.cleaned_data["reason"]),
        _("Entry voided."),
    )


def _act(
    request: HttpRequest, form: ExistingEntryForm, state: State, change: Callable[[], object], message: str
) -> HttpResponse:
    back = f"{ledger_url(request, form.ledger)}#entry-{form.row.number}"
    if form.row.state != state:
        cause = Cause.NOT_PLANNED if state is State.PLANNED else Cause.NOT_RELEASED
        return repeat_of(request, form) or MessageRedirect(back, MESSAGES[cause])

    def act() -> MessageRedirect:
        change()
        return MessageRedirect(back, message)

    return submit(request, form, act) or ledger_form_page(
        request, form.ledger, form, template="ledgers/entry.html", row=form.row
    )


def _with_consent(form: ActionForm, record: Callable[..., object], hint: str = "") -> None:
    """A release that has already happened is recorded over the budget, once the user has seen by how much."""
    try:
        record()
    except Overspend as overspend:
        if not form.accepts(overspend, hint):
            raise
        record(confirmed=True)


@own_view
def add_plan(request: HttpRequest) -> HttpResponse:
    grants = {str(grant.ledger_id): grant for grant in grants_of(request) if grant.role >= Role.RECORD}
    plan = {
        "epsilon": request.GET.get("epsilonPerRelease", ""),
        "count": request.GET.get("plannedReleaseCount", ""),
    }
    for_new_ledger = query(query_params(request, "epsilonBudget", "epsilonSpent") | plan)
    if not grants:
        return page(request, "ledgers/index.html", offered=for_new_ledger)

    sources = [
        pk
        for pk, grant in grants.items()
        if len(grants) == 1 or hint(grant.ledger) == request.GET.get("from")
    ]
    offered = sources[0] if sources else ""
    grant = grants.get(request.POST.get("ledger", offered)) or next(iter(grants.values()))
    form = AddPlanForm(
        posted(request), grant.ledger, initial={**plan, **query_params(request, "date"), "ledger": offered}
    )
    form.offer([each.ledger for each in grants.values()])

    def change() -> MessageRedirect:
        with locked(request, grant, Role.RECORD):
            EntryWriter(grant).record([form.entry])
        return MessageRedirect(reverse("ledger", args=[grant.ledger_id]), _("Entry added."))

    back = reverse("calculator") + query(query_params(request, *PARAMETERS, "from", "date"))
    return submit(request, form, change) or form_page(
        request, form, back, "ledgers/add-plan.html", offered=for_new_ledger
    )
