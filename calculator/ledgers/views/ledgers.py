"""Ledgers: the list, one ledger's page, its history and its details."""

from typing import cast

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from calculator.ledgers.context.entries import entry_rows
from calculator.ledgers.context.history import history_lines
from calculator.ledgers.context.listing import ledger_summaries
from calculator.ledgers.context.summary import LedgerResult
from calculator.ledgers.forms.budget import BudgetForm
from calculator.ledgers.forms.new_entries import AddEntryForm
from calculator.ledgers.forms.search import SearchForm
from calculator.ledgers.forms.settings import DeleteLedgerForm, DetailsForm, NewLedgerForm
from calculator.models import Grant
from calculator.models.entry import EntryQuerySet
from calculator.models.grant import Role
from calculator.people.forms.sharing import InvitationForm, LinkForm, TokenForm
from calculator.people.saved_work import SavedWork
from calculator.web import cookies
from calculator.web.access import grants_of, ledger_view, own_view, require, voidable_by
from calculator.web.pages import PLACE, page, query, query_params
from calculator.web.session import session_of
from calculator.web.submission import handle_form, submit

ROWS_PER_PAGE = 50
RECENT_HISTORY_LINES = 5
GRANT_FORMS = InvitationForm, TokenForm, LinkForm


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    rows = ledger_summaries(grants_of(request), cookies.places(request))
    return page(request, "ledgers/index.html", rows=rows, workspace=session_of(request).workspace)


@own_view
def new(request: HttpRequest) -> HttpResponse:
    return handle_form(NewLedgerForm(request))


@ledger_view(Role.READ)
def show(request: HttpRequest, grant: Grant) -> HttpResponse:
    form = AddEntryForm(request, grant)
    if form.is_bound:
        require(grant, Role.RECORD)
    done = submit(form)
    if done:
        return done
    with grant.reading():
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
    return handle_form(DetailsForm(request, grant))


@ledger_view(Role.OWNER)
def change_budget(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(BudgetForm(request, grant))


@ledger_view(Role.OWNER)
def delete(request: HttpRequest, grant: Grant) -> HttpResponse:
    others = SavedWork(given=list(grant.ledger.grants.active().exclude(pk=grant.pk)))
    return handle_form(DeleteLedgerForm(request, grant), ledger=grant.ledger, saved_work=others)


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
        grant_forms=[form_class(request, grant, grants, is_blank=True) for form_class in GRANT_FORMS],
    )
