"""A ledger, or an empty template, as a file."""

import re
from functools import partial
from typing import IO

from django.http import HttpRequest, HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.ledgers.export import sheets
from calculator.ledgers.export.results import results
from calculator.ledgers.export.writing import write_csv, write_xlsx
from calculator.ledgers.forms.search import RangeForm
from calculator.ledgers.views.files import chosen_period, ledger_file, whole_file
from calculator.models import Grant
from calculator.models.grant import Role
from calculator.web.access import ledger_view
from calculator.web.dates import period_name

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@ledger_view(Role.READ)
@require_safe
def export(request: HttpRequest, grant: Grant, extension: str) -> HttpResponseBase:
    write = _write_entries if extension == "csv" else _write_workbook
    response = ledger_file(request, grant, CONTENT_TYPES[extension], write)
    period = chosen_period(RangeForm(request.GET, grant.ledger))
    ending = f" {period_name(period)}.{extension}" if period else f".{extension}"
    return as_download(response, grant.ledger.name, ending)


@require_safe
def template(request: HttpRequest, extension: str) -> HttpResponseBase:
    rows = [list(sheets.template_columns().values())]
    if extension == "csv":
        response = whole_file(CONTENT_TYPES[extension], partial(write_csv, rows=rows))
    else:
        response = whole_file(CONTENT_TYPES[extension], partial(write_xlsx, sheets={_("Entries"): rows}))
    return as_download(response, _("ledger-template"), f".{extension}")


def _write_entries(dates: RangeForm, file: IO[bytes]) -> None:
    write_csv(file, sheets.entries(dates.ledger, dates.rows))


def _write_workbook(dates: RangeForm, file: IO[bytes]) -> None:
    ledger = dates.ledger
    book = {
        _("Entries"): sheets.entries(ledger, dates.rows, for_audit=True),
        _("Ledger details"): sheets.details(ledger, *dates.range, chosen_period(dates)),
        # Excel reserves the name "History", and 履歴 in Japanese.
        _("Ledger history"): sheets.history(ledger, *dates.range),
        _("Ledger results"): results(ledger, *dates.range),
    }
    write_xlsx(file, book)


def as_download(response: HttpResponseBase, name: str, ending: str) -> HttpResponseBase:
    # File systems forbid these characters, and allow 255 bytes.
    room = 245 - len(ending.encode())
    safe_name = re.sub(r'[\x00-\x1f\x7f\\/:*?"<>|]', "_", name).encode()[:room].decode(errors="ignore")
    if response.status_code == 200:
        response["Content-Disposition"] = str(content_disposition_header(True, safe_name + ending))
    return response
