"""The list of ledgers, as a page and as a file."""

from datetime import date
from functools import partial

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.ledgers.context.listing import LedgerList
from calculator.ledgers.export import listing as sheets
from calculator.ledgers.export.writing import write_csv, write_xlsx
from calculator.ledgers.forms.listing import ListDateForm
from calculator.ledgers.views.exports import CONTENT_TYPES, as_download
from calculator.ledgers.views.files import whole_file
from calculator.models.storage import consistent_read
from calculator.web import cookies
from calculator.web.access import grants_of
from calculator.web.pages import page
from calculator.web.session import session_of


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    if not session_of(request).workspace:
        return page(request, "ledgers/index.html")
    return _list_page(request, ListDateForm(request.GET))


@require_safe
def export(request: HttpRequest, extension: str) -> HttpResponseBase:
    form = ListDateForm(request.GET)
    if not form.is_valid():
        return _list_page(request, form)
    listing = _read(request, form.day)
    if extension == "csv":
        response = whole_file(CONTENT_TYPES[extension], partial(write_csv, rows=sheets.ledgers(listing)))
    else:
        book = {_("Ledgers"): sheets.ledgers(listing), _("The last seven days"): sheets.changes(listing)}
        response = whole_file(CONTENT_TYPES[extension], partial(write_xlsx, sheets=book, in_memory=True))
    ending = f" {form.day}.{extension}" if form.day else f".{extension}"
    return as_download(response, _("Ledgers"), ending)


def _list_page(request: HttpRequest, form: ListDateForm) -> HttpResponse:
    """A wrong date is pointed out above today's list."""
    return page(
        request,
        "ledgers/index.html",
        200 if form.is_valid() else 400,
        form=form,
        listing=_read(request, form.day),
        workspace=session_of(request).workspace,
        now=timezone.now(),
    )


def _read(request: HttpRequest, day: date | None) -> LedgerList:
    grants = grants_of(request)  # This may renew the session, which a snapshot would roll back.
    with consistent_read():
        return LedgerList(grants, cookies.places(request), day)
