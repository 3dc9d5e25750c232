"""The pages of a single entry. Adding one is part of the ledger's own page."""

from django.http import HttpRequest, HttpResponse

from calculator.ledgers.forms.existing_entries import ReleaseForm, VoidForm
from calculator.ledgers.forms.new_entries import AddPlanForm
from calculator.ledgers.forms.occurrences import EditEntryForm, RemoveEntryForm
from calculator.models import Grant
from calculator.models.grant import Role
from calculator.planning.forms import PARAMETERS
from calculator.web.access import grants_of, ledger_view, own_view
from calculator.web.pages import page, query, query_params
from calculator.web.submission import handle_form


@own_view
def add_plan(request: HttpRequest) -> HttpResponse:
    readable = list(grants_of(request))
    grants = [grant for grant in readable if grant.role >= Role.RECORD]
    for_new_ledger = query(query_params(request, *PARAMETERS))
    if not grants:
        return page(request, "ledgers/index.html", offered=for_new_ledger, only_reads=bool(readable))
    return handle_form(AddPlanForm(request, grants), offered=for_new_ledger)


@ledger_view(Role.RECORD)
def edit(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    return handle_form(EditEntryForm(request, grant, number))


@ledger_view(Role.RECORD)
def remove(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    return handle_form(RemoveEntryForm(request, grant, number))


@ledger_view(Role.RECORD)
def release(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    return handle_form(ReleaseForm(request, grant, number))


@ledger_view(Role.RECORD)
def void(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    return handle_form(VoidForm(request, grant, number))
