"""The report, for a ledger's people and for whoever has its link."""

import re
from collections.abc import Iterable
from functools import partial
from operator import attrgetter
from typing import IO

from django.http import Http404, HttpRequest, HttpResponseBase
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_safe

from calculator.domain.entries import NO_SPENDING, Spending, spending_by
from calculator.ledgers.context.dated_history import history_between
from calculator.ledgers.context.entries import entry_rows
from calculator.ledgers.context.report import ReportResult, closing_of
from calculator.ledgers.context.summary import Subtotal, subtotals
from calculator.ledgers.forms.search import RangeForm
from calculator.ledgers.views.files import chosen_period, ledger_file
from calculator.models import Grant, RunningTotal
from calculator.models.grant import AccessEnded, Role
from calculator.models.storage import in_batches
from calculator.models.verification import adds_up
from calculator.web import cookies
from calculator.web.access import ledger_view, opened_by
from calculator.web.errors import not_found
from calculator.web.in_view import PeriodInView
from calculator.web.pages import query

HTML = "text/html; charset=utf-8"
CATEGORIES_LISTED = 1_000
ROWS_AT_A_TIME = 1_000
ROW_TEMPLATES = {"entries": "ledgers/entry-rows.html", "history": "ledgers/history-rows.html"}


@ledger_view(Role.READ)
@require_safe
def report(request: HttpRequest, grant: Grant) -> HttpResponseBase:
    return ledger_file(request, grant, HTML, partial(_write_report, request, grant))


@require_safe
def shared_report(request: HttpRequest) -> HttpResponseBase:
    """The key is in the query because logs, ours included, record paths."""
    link = opened_by(Grant.Kind.LINK, request.GET.get("key", ""))
    try:
        if not link:
            raise AccessEnded
        response = ledger_file(request, link, HTML, partial(_write_report, request, link))
    except AccessEnded:
        response = not_found(request, Http404())
    response["X-Robots-Tag"] = "noindex, nofollow, noarchive"
    response["Referrer-Policy"] = "no-referrer"
    return response


def _write_report(request: HttpRequest, grant: Grant, dates: RangeForm, file: IO[bytes]) -> None:
    ledger, places = dates.ledger, cookies.places(request)
    reader = {"is_shared": grant.kind == Grant.Kind.LINK, "may_see_all_dates": not grant.first_day}
    frame = render_to_string("ledgers/report.html", _context(dates, places) | reader, request)
    # The long tables go in afterwards, in batches, so that memory does not grow with the ledger.
    tables: dict[str, Iterable[object]] = {
        "entries": entry_rows(ledger, dates.rows.by_date(), places),
        "history": history_between(ledger, *dates.range, places),
    }
    for part in re.split("<!--(entries|history)-->", frame):
        if part not in tables:
            file.write(part.encode())
            continue
        for batch in in_batches(tables[part], ROWS_AT_A_TIME):
            file.write(render_to_string(ROW_TEMPLATES[part], {"lines": batch, "is_report": True}).encode())


def _context(dates: RangeForm, places: int) -> dict[str, object]:
    ledger, (first, last) = dates.ledger, dates.range
    period, result = chosen_period(dates), ReportResult(ledger, first, last, places)
    categories = _sums_by_category(dates) if first or last else ledger.sums(RunningTotal.Grouping.CATEGORY)
    return {
        "ledger": ledger,
        "result": result,
        "adds_up": adds_up(ledger, first, last),
        "closing": closing_of(ledger, first, last),
        "period": period,
        "back_query": query(PeriodInView(ledger, {}).params_for(period)),
        "first": first,
        "last": last,
        "is_range": bool(first or last) and not period,
        "in_range": Subtotal.of("", sum(categories.values(), NO_SPENDING), places),
        "subtotals": subtotals(categories, places, CATEGORIES_LISTED),
        "periods": [] if period else result.periods,
        "now": timezone.now(),
        "is_report": True,
    }


def _sums_by_category(form: RangeForm) -> dict[str, Spending]:
    sums: dict[str, Spending] = {}
    entries = (row.entry for row in form.rows.order_by().iterator(ROWS_AT_A_TIME))
    for batch in in_batches(entries, ROWS_AT_A_TIME):
        for name, spending in spending_by(attrgetter("category"), batch).items():
            sums[name] = sums.get(name, NO_SPENDING) + spending
    return sums
