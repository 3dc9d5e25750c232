"""JSON, through the same forms as the pages. docs/api.md is the reference."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.forms import Form
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from ..domain import limits
from ..domain.ledger import Overspend
from ..domain.notation import exact_text
from ..domain.plan import assess
from ..domain.refusals import Cause, Refusal
from ..domain.rounding import DEFAULT_PLACES
from ..figures import balance_json, plan_json
from ..forms.api import EntryListForm, bind_json
from ..forms.ledgers import EntryForm, OnceForm, ReleaseForm
from ..forms.plan import PlanForm
from ..forms.wording import explain, explain_overspend
from ..models import Ledger, LedgerEntry
from .ownership import opened_by_secret
from .pages import get_or_post

ENTRIES_PER_PAGE = 1000
REFUSAL_STATUS = {Cause.KEY_REUSED: 422, Cause.BODY_TOO_LARGE: 413}

ChangeForm = TypeVar("ChangeForm", bound=OnceForm)


def with_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Cookies play no part here, so there is no request to forge."""

    @csrf_exempt
    @wraps(view)
    def authorised(request: HttpRequest, **arguments: int) -> HttpResponse:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer" and (ledger := opened_by_secret("token", token)):
            return view(request, ledger, **arguments)
        return JsonResponse({"error": "unauthorized"}, status=401, headers={"WWW-Authenticate": "Bearer"})

    return authorised


@csrf_exempt
@require_safe
def plan(request: HttpRequest) -> HttpResponse:
    form = PlanForm(request.GET)
    return JsonResponse(plan_json(assess(form.plan))) if form.is_valid() else _invalid(form)


@with_token
@require_safe
def figures(request: HttpRequest, ledger: Ledger) -> HttpResponse:
    return JsonResponse({"name": ledger.name, **balance_json(ledger.balance)})


@with_token
@get_or_post
def entries(request: HttpRequest, ledger: Ledger) -> HttpResponse:
    def record(form: EntryForm) -> LedgerEntry:
        return ledger.record([form.entry], form.confirmed)[0]

    if request.method == "POST":
        return _change(request, ledger, EntryForm, {"count": "1", "state": "released"}, record)
    form = EntryListForm(request.GET)
    if not form.is_valid():
        return _invalid(form)
    rows = ledger.entries.filter(number__gt=form.cleaned_data["after"] or 0)
    if state := form.cleaned_data["state"]:
        rows = rows.filter(state=state)
    found = [_entry_json(row) for row in rows[: ENTRIES_PER_PAGE + 1]]
    listed = found[:ENTRIES_PER_PAGE]
    return JsonResponse({"entries": listed, "nextAfter": listed[-1]["id"] if found != listed else None})


@with_token
@require_POST
def release(request: HttpRequest, ledger: Ledger, number: int) -> HttpResponse:
    def record(form: ReleaseForm) -> LedgerEntry:
        return ledger.release(number, form.cleaned_data["count"], form.cleaned_data["date"], form.confirmed)

    return _change(request, ledger, ReleaseForm, {}, record)


def _change(
    request: HttpRequest,
    ledger: Ledger,
    form_class: type[ChangeForm],
    defaults: dict[str, str],
    record: Callable[[ChangeForm], LedgerEntry],
) -> HttpResponse:
    def act() -> str:
        return json.dumps({"entry": _entry_json(record(form)), **balance_json(ledger.balance)})

    try:
        form = bind_json(form_class, _body(request), defaults)
        if not form.is_valid():
            return _invalid(form)
        key = request.headers.get("Idempotency-Key", "")
        answer, replayed = ledger.once(key and f"api {key}", f"{request.path} {form.values!r}", act)
    except Refusal as refusal:
        problem = {"error": refusal.cause, "message": explain(refusal)}
        return JsonResponse(problem, status=REFUSAL_STATUS.get(refusal.cause, 409))
    except Overspend as overspend:
        shortfall = {
            "error": "overspend",
            "message": explain_overspend(overspend, DEFAULT_PLACES),
            "shortfall": exact_text(overspend.shortfall),
        }
        return JsonResponse(shortfall | balance_json(ledger.balance), status=409)
    headers = {"Idempotent-Replayed": "true"} if replayed else {}
    return HttpResponse(answer, "application/json", status=201, headers=headers)


def _body(request: HttpRequest) -> bytes:
    if "Transfer-Encoding" in request.headers:  # Django reads nothing without a Content-Length.
        return bytes(request.META["wsgi.input"].read(limits.API_BODY_BYTES + 1))
    return request.body


def _invalid(form: Form) -> HttpResponse:
    return JsonResponse({"error": "invalid", "errors": form.errors.get_json_data()}, status=400)


def _entry_json(row: LedgerEntry) -> dict[str, Any]:
    return {
        "id": row.number,
        "label": row.label,
        "epsilon": exact_text(row.epsilon),
        "count": str(row.count),
        "state": row.state,
        "date": row.date and row.date.isoformat(),
        "category": row.category,
        "note": row.note,
        "voidReason": row.void_reason,
        "overspent": row.overspent,
        "recordedAt": row.recorded_at.isoformat(timespec="seconds"),
    }
