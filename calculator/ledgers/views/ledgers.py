"""One ledger's page, its history and its details."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from calculator.ledgers.context.entry_list import EntryList
from calculator.ledgers.context.history import history_lines, imports_to_take_back
from calculator.ledgers.context.summary import result_for
from calculator.ledgers.forms.budget import BudgetForm
from calculator.ledgers.forms.closing import CloseForm
from calculator.ledgers.forms.new_entries import AddEntryForm
from calculator.ledgers.forms.other_periods import OtherPeriodsForm
from calculator.ledgers.forms.search import SearchForm
from calculator.ledgers.forms.settings import DeleteLedgerForm, DetailsForm, NewLedgerForm
from calculator.models import Grant
from calculator.models.grant import Role
from calculator.people.saved_work import SavedWork
from calculator.web import cookies
from calculator.web.access import ledger_view, own_view, require
from calculator.web.in_view import PeriodInView
from calculator.web.pages import PLACE, page, query, query_params
from calculator.web.submission import handle_form, submit

ROWS_PER_PAGE = 50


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
    imports = imports_to_take_back(events) if grant.role is Role.OWNER else set()
    return _side_page(request, grant, "ledgers/history.html", current=current, lines=lines, imports=imports)


@ledger_view(Role.READ)
@require_safe
def details(request: HttpRequest, grant: Grant) -> HttpResponse:
    return _side_page(request, grant, "ledgers/about.html", is_owner=grant.role is Role.OWNER)


@ledger_view(Role.READ)
@require_safe
def explain(request: HttpRequest, grant: Grant) -> HttpResponse:
    return _side_page(request, grant, "ledgers/help.html")


@ledger_view(Role.OWNER)
def edit(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(DetailsForm(request, grant))


@ledger_view(Role.OWNER)
def change_budget(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(BudgetForm(request, grant))


@ledger_view(Role.OWNER)
def correct_other_periods(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(OtherPeriodsForm(request, grant))


@ledger_view(Role.OWNER)
def close(request: HttpRequest, grant: Grant) -> HttpResponse:
    return handle_form(CloseForm(request, grant))


@ledger_view(Role.OWNER)
def delete(request: HttpRequest, grant: Grant) -> HttpResponse:
    others = SavedWork(given=list(grant.ledger.grants.active().exclude(pk=grant.pk)))
    # Its exports cover all dates, whatever is in view, as they are the last copy.
    return handle_form(DeleteLedgerForm(request, grant), ledger=grant.ledger, saved_work=others)


def _side_page(request: HttpRequest, grant: Grant, template: str, **context: Any) -> HttpResponse:
    in_view = PeriodInView(grant.ledger, request.GET)
    return page(request, template, ledger=grant.ledger, view_query=query(in_view.params), **context)


def _ledger_page(request: HttpRequest, grant: Grant, form: AddEntryForm) -> HttpResponse:
    ledger, places = grant.ledger, cookies.places(request)
    in_view = PeriodInView(ledger, request.GET)
    search = SearchForm(request.GET, in_view)
    grants = list(ledger.grants.active())
    return page(
        request,
        "ledgers/ledger.html",
        ledger=ledger,
        grant=grant,
        may_record=grant.role >= Role.RECORD,
        is_owner=grant.role is Role.OWNER,
        in_view=in_view,
        result=result_for(in_view, places),
        form=form,
        search=search,
        errors=form.error_summary + search.error_summary,
        view_query=query(in_view.params),
        place=query(query_params(request, *PLACE)),
        date_range=query(search.chosen_dates or in_view.fixed_params),
        entries=EntryList(request, grant, grants, search),
    )
