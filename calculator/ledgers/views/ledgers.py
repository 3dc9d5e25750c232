"""Ledgers: the list, one ledger's page, its history and its details."""

from fractions import Fraction
from typing import cast

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.domain.entries import Entry, State
from calculator.ledgers.context.entries import entry_rows
from calculator.ledgers.context.history import history_lines
from calculator.ledgers.context.listing import ledger_summaries
from calculator.ledgers.context.summary import LedgerResult
from calculator.ledgers.forms.new_entries import AddEntryForm
from calculator.ledgers.forms.search import SearchForm
from calculator.ledgers.forms.settings import BudgetForm, DeleteLedgerForm, DetailsForm, NewLedgerForm
from calculator.ledgers.views.entries import add
from calculator.models import EntryWriter, Grant, SettingsWriter
from calculator.models.entry import EntryQuerySet
from calculator.models.grant import Role
from calculator.models.storage import consistent_read
from calculator.people.forms.sharing import InvitationForm, LinkForm, TokenForm
from calculator.people.saved_work import SavedWork
from calculator.web import cookies
from calculator.web.access import grants_of, ledger_view, own_view, require, voidable_by
from calculator.web.middleware import MessageRedirect
from calculator.web.pages import (
    PLACE,
    form_page,
    ledger_form_page,
    ledger_url,
    page,
    posted,
    query,
    query_params,
)
from calculator.web.session import session_of
from calculator.web.submission import submit

ROWS_PER_PAGE = 50
RECENT_HISTORY_LINES = 5
JAPANESE_YEAR_START = 4
OFFERED_ENTRY = "epsilon", "count"  # A plan brought from the calculator to a new ledger.


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    rows = ledger_summaries(list(grants_of(request)), cookies.places(request))
    return page(request, "ledgers/index.html", rows=rows, workspace=session_of(request).workspace)


@own_view
def new(request: HttpRequest) -> HttpResponse:
    offered = query_params(
        request,
        "epsilonBudget",
        "epsilonSpent",
        "timeZone",
        "renews",
        "yearStartMonth",
        "lifetimeBudget",
        "otherPeriods",
    )
    form = NewLedgerForm(
        posted(request),
        year_start_month=JAPANESE_YEAR_START if get_language() == "ja" else 1,
        initial={"timeZone": cookies.zone(request).key, **offered},
    )
    if form.is_valid():
        owner = session_of(request).claim().workspace

    def change() -> MessageRedirect:
        grant = SettingsWriter.open(
            owner, form.policy, form.details, form.cleaned_data["otherPeriods"] or Fraction(0)
        )
        if spent := form.cleaned_data["epsilonSpent"]:
            opening = Entry(_("Spent before this ledger"), spent, 1, State.RELEASED, grant.ledger.today)
            EntryWriter(grant).record([opening], confirmed=True)
        return MessageRedirect(
            reverse("ledger", args=[grant.ledger_id]) + query(query_params(request, *OFFERED_ENTRY)),
            _("Ledger created."),
        )

    guesses_zone = not form.is_bound and "timeZone" not in offered
    return submit(request, form, change) or form_page(
        request, form, reverse("ledgers"), "ledgers/details-form.html", guesses_zone=guesses_zone
    )


@ledger_view(Role.READ)
def show(request: HttpRequest, grant: Grant) -> HttpResponse:
    ledger = grant.ledger
    form = AddEntryForm(
        posted(request), ledger, initial={"date": str(ledger.today), **query_params(request, *OFFERED_ENTRY)}
    )
    if form.is_bound:
        require(grant, Role.RECORD)
        if done := add(request, grant, form):
            return done
    with consistent_read():
        ledger.refresh_from_db()
        return _ledger_page(request, grant, form)


@ledger_view(Role.READ)
@require_safe
def history(request: HttpRequest, grant: Grant) -> HttpResponse:
    ledger = grant.ledger
    current = Paginator(range(ledger.history_lines, 0, -1), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    events = ledger.history.filter(number__in=current.object_list).reverse()
    lines = history_lines(ledger, events, cookies.places(request))
    return page(request, "ledgers/history.html", ledger=ledger, current=current, lines=lines)


@ledger_view(Role.OWNER)
def edit(request: HttpRequest, grant: Grant) -> HttpResponse:
    form = DetailsForm(posted(request), grant.ledger)

    def change() -> MessageRedirect:
        SettingsWriter(grant).change_details(form.details)
        return MessageRedirect(ledger_url(request, grant.ledger), _("Details saved."))

    return submit(request, form, change) or ledger_form_page(
        request, grant.ledger, form, template="ledgers/details-form.html"
    )


@ledger_view(Role.OWNER)
def change_budget(request: HttpRequest, grant: Grant) -> HttpResponse:
    form = BudgetForm(posted(request), grant.ledger)

    def change() -> MessageRedirect:
        SettingsWriter(grant).change_policy(form.policy, form.cleaned_data["reason"])
        return MessageRedirect(ledger_url(request, grant.ledger), _("Budget changed."))

    return submit(request, form, change) or ledger_form_page(request, grant.ledger, form)


@ledger_view(Role.OWNER)
def delete(request: HttpRequest, grant: Grant) -> HttpResponse:
    ledger, form = grant.ledger, DeleteLedgerForm(posted(request), grant.ledger)

    def change() -> MessageRedirect:
        SettingsWriter(grant).discard()
        return MessageRedirect(reverse("ledgers"), _("Deleted “%s”.") % ledger.name)

    others = SavedWork(given=list(ledger.grants.active().exclude(pk=grant.pk)))
    return submit(request, form, change, deletes=ledger.pk) or ledger_form_page(
        request, ledger, form, template="ledgers/delete.html", saved_work=others
    )


def _ledger_page(request: HttpRequest, grant: Grant, form: AddEntryForm) -> HttpResponse:
    ledger, places = grant.ledger, cookies.places(request)
    search = SearchForm(request.GET, ledger, auto_id="search-%s")
    pages = Paginator(search.rows.by_date().reverse(), ROWS_PER_PAGE)
    if not search.is_searching and not any(search.range):
        pages.count = ledger.entry_count  # Counting would read every row.
    current = pages.get_page(request.GET.get("page"))
    grants = list(ledger.grants.active())
    return page(
        request,
        "ledgers/ledger.html",
        ledger=ledger,
        grant=grant,
        may_record=grant.role >= Role.RECORD,
        is_owner=grant.role is Role.OWNER,
        result=LedgerResult(ledger, search.value("date"), places),
        form=form,
        search=search,
        errors=form.error_summary + search.error_summary,
        place=query(query_params(request, *PLACE)),
        date_range=query(query_params(request, "date", "since", "until")),
        current=current,
        rows=list(entry_rows(ledger, cast(EntryQuerySet, current.object_list), places)),
        voidable=voidable_by(grant),
        lines=list(history_lines(ledger, ledger.history.reverse()[:RECENT_HISTORY_LINES], places)),
        others=[other for other in grants if other != grant],
        grant_forms=[form_class(None, grants) for form_class in (InvitationForm, TokenForm, LinkForm)],
    )
