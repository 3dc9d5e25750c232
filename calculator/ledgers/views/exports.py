"""A ledger, or an empty template, as a file."""

import re
from typing import IO

from django.http import HttpRequest, HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.domain.limits import MEGABYTE
from calculator.ledgers.export import sheets
from calculator.ledgers.export.writing import write_csv, write_xlsx
from calculator.ledgers.forms.search import RangeForm
from calculator.ledgers.views.files import ledger_file, whole_file
from calculator.models import Grant
from calculator.models.grant import Role
from calculator.web.access import ledger_view

SHORT_ROWS, SHORT_TEXT_BYTES = 25_000, 5 * MEGABYTE
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@ledger_view(Role.READ)
@require_safe
def export(request: HttpRequest, grant: Grant, extension: str) -> HttpResponseBase:
    ledger = grant.ledger

    def write(file: IO[bytes], form: RangeForm) -> None:
        entries = sheets.entries(ledger, form.rows)
        if extension == "csv":
            return write_csv(file, entries)
        book = {
            _("Entries"): entries,
            _("Ledger details"): sheets.details(ledger, *form.range),
            _("History"): sheets.history(ledger, *form.range),
        }
        is_short = (
            ledger.entry_count + ledger.history_lines <= SHORT_ROWS and ledger.text_bytes <= SHORT_TEXT_BYTES
        )
        return write_xlsx(file, book, in_memory=is_short)

    return _named(ledger_file(request, ledger, CONTENT_TYPES[extension], write), ledger.name, extension)


@require_safe
def template(request: HttpRequest, extension: str) -> HttpResponseBase:
    def write(file: IO[bytes]) -> None:
        rows = [sheets.template_header()]
        return write_csv(file, rows) if extension == "csv" else write_xlsx(file, {_("Entries"): rows})

    return _named(whole_file(CONTENT_TYPES[extension], write), _("ledger-template"), extension)


def _named(response: HttpResponseBase, name: str, extension: str) -> HttpResponseBase:
    # File systems forbid these characters, and allow 255 bytes.
    safe_name = re.sub(r'[\x00-\x1f\x7f\\/:*?"<>|]', "_", name).encode()[:240].decode(errors="ignore")
    if response.status_code == 200:
        response["Content-Disposition"] = str(content_disposition_header(True, f"{safe_name}.{extension}"))
    return response
