"""JSON, through the same fields and rules as the pages. docs/api.md is the reference."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from calculator.api.answers import entries_json, figures_after, ledger_json, written_json
from calculator.api.changes import AtFault, Request, new_entries, record, release_by_id
from calculator.api.forms import EntryListForm
from calculator.api.idempotency import Answer, Idempotency, entries_in
from calculator.domain.notation import exact_text
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.totals import Overspend
from calculator.ledgers.forms.search import RangeForm
from calculator.models import Grant, Ledger, ReleaseWriter
from calculator.models.grant import AccessEnded, Role
from calculator.planning.forms import PlanForm
from calculator.planning.results import PlanResult
from calculator.web.access import get_or_post, opened_by, require
from calculator.web.figures import DEFAULT_PLACES
from calculator.web.wording import explain, explain_overspend

ENTRIES_PER_PAGE = 1000
REFUSAL_STATUS = {Cause.KEY_REUSED: 422, Cause.BODY_TOO_LARGE: 413}


def with_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Cookies play no part here, so there is no request to forge."""

    @csrf_exempt
    @wraps(view)
    def authorised(request: HttpRequest, **arguments: int) -> HttpResponse:
        scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            return _unauthorized()
        grant = opened_by(Grant.Kind.TOKEN, token)
        if not grant:
            return _unauthorized("invalid_token")
        try:
            return view(request, grant, **arguments)
        except PermissionDenied:
            return _challenge(403, "forbidden", _("This token can only read."), "insufficient_scope")
        except AccessEnded:
            return _unauthorized("invalid_token")

    return authorised


def _unauthorized(cause: str = "") -> HttpResponse:
    return _challenge(401, "unauthorized", _("The token is missing, wrong or revoked."), cause)


def _challenge(status: int, error: str, message: str, cause: str) -> HttpResponse:
    """As RFC 6750 has it."""
    header = 'Bearer realm="epsbudget"'
    if cause:
        header += f', error="{cause}"'
    return JsonResponse(
        {"error": error, "message": message}, status=status, headers={"WWW-Authenticate": header}
    )


@csrf_exempt
@require_safe
def plan(request: HttpRequest) -> HttpResponse:
    form = PlanForm(request.GET)
    if not form.is_valid():
        return _invalid(ValidationError(form.errors.as_data()))
    return JsonResponse(PlanResult(form.plan, DEFAULT_PLACES).json)


@with_token
@require_safe
def figures(request: HttpRequest, grant: Grant) -> HttpResponse:
    ledger, form = grant.ledger, RangeForm(request.GET, grant.ledger)
    if not form.is_valid():
        return _invalid(ValidationError(form.errors.as_data()))
    with grant.reading():
        return JsonResponse({"name": ledger.name, **ledger_json(ledger, form.value("date"))})


@with_token
@get_or_post
def entries(request: HttpRequest, grant: Grant) -> HttpResponse:
    if request.method == "POST":
        return _change(request, grant, new_entries)
    form = EntryListForm(request.GET, grant.ledger)
    if not form.is_valid():
        return _invalid(ValidationError(form.errors.as_data()))
    rows = form.rows.filter(number__gt=form.cleaned_data["after"] or 0)
    if form.cleaned_data["state"]:
        rows = rows.filter(state=form.cleaned_data["state"])
    found = list(rows[: ENTRIES_PER_PAGE + 1])
    listed = entries_json(grant.ledger, found[:ENTRIES_PER_PAGE])
    return JsonResponse(
        {"entries": listed, "nextAfter": listed[-1]["id"] if len(found) > len(listed) else None}
    )


@with_token
@require_POST
def release(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    return _change(request, grant, partial(release_by_id, number=number))


def _change(request: HttpRequest, grant: Grant, read: Callable[[bytes, Ledger], Request]) -> HttpResponse:
    require(grant, Role.RECORD)
    is_batch = True  # Only an entry of a batch can be at fault before it has been read.
    try:
        asked = read(request.body, grant.ledger)
        is_batch = asked.is_batch
        with transaction.atomic():
            grant.lock()
            return _once(request, grant, asked)
    except AtFault as fault:
        if is_batch:
            return _refusal(grant, fault.cause, fault.advice | {"index": fault.index})
        return _refusal(grant, fault.cause, fault.advice)
    except (Refusal, ValidationError) as cause:
        return _refusal(grant, cause, {})


def _once(request: HttpRequest, grant: Grant, asked: Request) -> HttpResponse:
    """Records unless the idempotency key has been seen. A dry run neither looks at the key nor uses it up."""
    if asked.is_dry_run:
        answer = _recorded(grant, asked)
        transaction.set_rollback(True)
        for entry in entries_in(answer):
            entry["id"] = None
        return JsonResponse(answer | {"dryRun": True})

    sent_key = request.headers.get("Idempotency-Key")
    if not sent_key:
        return _created(_recorded(grant, asked))

    idempotency = Idempotency(grant.ledger, sent_key, asked.fingerprint(request.path))
    earlier = idempotency.first_answer([item.values["note"] for item in asked.items])
    if earlier:
        return _created(earlier, {"Idempotent-Replayed": "true"})
    answer = _recorded(grant, asked)
    idempotency.keep(answer)
    return _created(answer)


def _created(answer: Answer, headers: dict[str, str] | None = None) -> HttpResponse:
    """Sorted, so that a replay has the same bytes."""
    return JsonResponse(answer, status=201, headers=headers, json_dumps_params={"sort_keys": True})


def _recorded(grant: Grant, asked: Request) -> Answer:
    """With the figures for the period of the last entry."""
    writer = ReleaseWriter(grant)
    numbers = record(writer, asked.items)
    entries = written_json(writer, numbers)
    figures = figures_after(writer, numbers)
    if asked.is_batch:
        return {"entries": entries, **figures}
    return {"entry": entries[0], **figures}


def _refusal(
    grant: Grant, cause: Refusal | Overspend | ValidationError, extra: dict[str, Any]
) -> HttpResponse:
    if isinstance(cause, ValidationError):
        return _invalid(cause, **extra)
    if isinstance(cause, Refusal):
        problem = {"error": cause.cause, "message": explain(cause)}
        return JsonResponse(problem | extra, status=REFUSAL_STATUS.get(cause.cause, 409))

    message = explain_overspend(cause, DEFAULT_PLACES)
    if "plannedEntry" in extra:
        hint = _("Planned entry %s has this label and ε. To release from it, send fromPlan (--from-plan).")
        message += f" {hint % extra['plannedEntry']}"
    with grant.reading():  # Earlier entries of a batch have been undone.
        figures = ledger_json(grant.ledger, extra.pop("day"))
    problem = {"error": "overspend", "message": message, "shortfall": exact_text(cause.shortfall)}
    return JsonResponse(problem | extra | figures, status=409)


def _invalid(error: ValidationError, **extra: object) -> HttpResponse:
    errors = {}
    for name, problems in error.update_error_dict({}).items():
        errors[name] = [{"message": problem.messages[0], "code": problem.code or ""} for problem in problems]
    return JsonResponse({"error": "invalid", "errors": errors, **extra}, status=400)
