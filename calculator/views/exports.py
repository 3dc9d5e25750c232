"""A ledger, or an empty template, as a file."""

import re
from collections.abc import Iterator, Mapping
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from ..forms.import_wording import ROLES, STATES
from ..models import Ledger
from ..spreadsheets.columns import Role
from ..spreadsheets.exporter import Cell, Rows, write_csv, write_xlsx
from .ownership import owned_or_404

TEMPLATE_COLUMNS = Role.DATE, Role.LABEL, Role.EPSILON, Role.COUNT, Role.STATE, Role.CATEGORY, Role.NOTE
EXPORT_COLUMNS = *TEMPLATE_COLUMNS, Role.VOID_REASON, Role.OVERSPENT  # Named as the model's fields are.
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@require_safe
def export(request: HttpRequest, pk: UUID, extension: str) -> HttpResponse:
    ledger = owned_or_404(request, Ledger, pk)
    sheets = {_("Entries"): _entry_rows(ledger), _("Ledger details"): _detail_rows(ledger)}
    return _download(ledger.name, extension, sheets)


@require_safe
def template(request: HttpRequest, extension: str) -> HttpResponse:
    header = [str(ROLES[role]) for role in TEMPLATE_COLUMNS]
    return _download(_("ledger-template"), extension, {_("Entries"): [header]})


def _entry_rows(ledger: Ledger) -> Iterator[list[Cell]]:
    states, yes = {state.value: str(word) for state, word in STATES.items()}, _("Yes")
    yield [str(ROLES[role]) for role in EXPORT_COLUMNS]
    for day, label, epsilon, count, state, *texts, overspent in ledger.entries.values_list(*EXPORT_COLUMNS):
        yield [day, label, epsilon, count, states[state], *texts, yes if overspent else ""]


def _detail_rows(ledger: Ledger) -> Iterator[list[Cell]]:
    yield [_("Name"), ledger.name]
    yield [_("Total ε budget"), ledger.budget]
    yield [_("Privacy unit"), ledger.privacy_unit]
    yield [_("Period"), ledger.period]
    yield [_("Notes"), ledger.notes]
    yield [_("Exported (UTC)"), timezone.now().date()]
    yield []
    yield [_("Budget changes")]
    yield [_("Date") + " (UTC)", _("Reason"), _("Before"), _("After")]
    for change in ledger.budget_changes.all():
        yield [change.changed_at.date(), change.reason, change.old, change.new]


def _download(name: str, extension: str, sheets: Mapping[str, Rows]) -> HttpResponse:
    if extension == "csv":
        response = HttpResponse(write_csv(next(iter(sheets.values()))), "text/csv; charset=utf-8")
    else:
        response = HttpResponse(write_xlsx(sheets), XLSX)
    # File systems forbid these characters, and allow 255 bytes.
    safe_name = re.sub(r'[\x00-\x1f\x7f\\/:*?"<>|]', "_", name).encode()[:240].decode(errors="ignore")
    response["Content-Disposition"] = str(content_disposition_header(True, f"{safe_name}.{extension}"))
    return response
