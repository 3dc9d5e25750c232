"""The report, its read-only link, and the API token."""

from typing import Literal
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from .. import cookies
from ..domain.statement import Statement
from ..forms.data import NewSecretForm
from ..forms.ledgers import EntryForm
from ..models import Ledger, keys
from ..results import SHOWN_COLUMNS, entry_row, ledger_result
from .errors import not_found
from .ledgers import ledger_page
from .ownership import opened_by_secret, owned_or_404
from .pages import absolute_url, error_summary, get_or_post, page

Secret = Literal["token", "link"]
ROWS_PER_BATCH = 500


@require_safe
def report(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _report_page(request, owned_or_404(request, Ledger, pk), is_shared=False)


@require_safe
def shared_report(request: HttpRequest) -> HttpResponse:
    """The key is in the query because logs, ours included, record paths."""
    ledger = opened_by_secret("link", request.GET.get("key", ""))
    response = _report_page(request, ledger, is_shared=True) if ledger else not_found(request, Http404())
    response["X-Robots-Tag"] = "noindex, nofollow, noarchive"
    response["Referrer-Policy"] = "no-referrer"
    return response


@get_or_post
def new_secret(request: HttpRequest, pk: UUID, kind: Secret) -> HttpResponse:
    ledger, secret = owned_or_404(request, Ledger, pk), keys.new_token()
    if request.method != "POST":  # A language link on the page that showed the secret.
        return redirect("ledger", pk)
    with ledger.locked():
        form = NewSecretForm(request.POST, getattr(ledger, f"{kind}_hash"))
        if form.is_valid():
            ledger.update(**{f"{kind}_hash": keys.digest(secret)})
    if form.errors:
        return ledger_page(request, ledger, form=EntryForm(), errors=error_summary(form))
    if kind == "link":
        secret = absolute_url(request, f"{reverse('shared-report')}?key={secret}")
    api = absolute_url(request, "/api/v1/ledger")
    return page(request, "ledgers/secret.html", ledger=ledger, kind=kind, secret=secret, api=api)


@require_POST
def revoke_secret(request: HttpRequest, pk: UUID, kind: Secret) -> HttpResponse:
    owned_or_404(request, Ledger, pk).update(**{f"{kind}_hash": None})
    messages.success(request, _("The token is revoked.") if kind == "token" else _("The link is revoked."))
    return redirect("ledger", pk)


def _report_page(request: HttpRequest, ledger: Ledger, *, is_shared: bool) -> HttpResponse:
    # One query gives both rows and totals, so they agree even while a pipeline writes.
    places, rows = cookies.places(request), list(ledger.entries.values(*SHOWN_COLUMNS))
    lines = [(row["epsilon"].as_integer_ratio(), row["count"], row["state"], row["category"]) for row in rows]
    statement = Statement(ledger.budget, lines)
    common = {"ledger": ledger, "is_report": True, "language": get_language()}
    response = page(
        request,
        "ledgers/report.html",
        200,
        **common,
        **ledger_result(statement, places),
        rows=rows,
        budget_changes=ledger.budget_changes.all(),
        now=timezone.now(),
        is_shared=is_shared,
    )
    # The rows go in afterwards, in batches: each level of a template would copy all 20,000 of them.
    response.content, _marker, end = response.content.partition(b"<!--rows-->")
    for first in range(0, len(rows), ROWS_PER_BATCH):
        batch = enumerate(rows[first : first + ROWS_PER_BATCH], first)
        shown = [entry_row(row, statement.left_after(position), places) for position, row in batch]
        response.write(render_to_string("ledgers/rows.html", {**common, "rows": shown}))
    response.write(end)
    return response
