"""JSON, through the same fields and rules as the pages. docs/api.md is the reference."""

from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from calculator.api.answers import entries_json, ledger_json
from calculator.api.forms import ChangeForm, EntryListForm, RecordForm, ReleaseByIdForm, read_object
from calculator.domain.notation import exact_text
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.totals import Overspend
from calculator.ledgers.forms.search import RangeForm
from calculator.models import EntryWriter, Grant, IdempotencyKey, keys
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
        return _invalid(form.errors.get_json_data())
    return JsonResponse(PlanResult(form.plan, DEFAULT_PLACES).json)


@with_token
@require_safe
def figures(request: HttpRequest, grant: Grant) -> HttpResponse:
    ledger, form = grant.ledger, RangeForm(request.GET, grant.ledger)
    if not form.is_valid():
        return _invalid(form.errors.get_json_data())
    with grant.reading():
        return JsonResponse({"name": ledger.name, **ledger_json(ledger, form.value("date"))})


@with_token
@get_or_post
def entries(request: HttpRequest, grant: Grant) -> HttpResponse:
    if request.method == "POST":
        return _change(request, grant, RecordForm)
    form = EntryListForm(request.GET, grant.ledger)
    if not form.is_valid():
        return _invalid(form.errors.get_json_data())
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
    return _change(request, grant, partial(ReleaseByIdForm, number=number))


def _change(request: HttpRequest, grant: Grant, make_form: Callable[..., ChangeForm]) -> HttpResponse:
    require(grant, Role.RECORD)
    try:
        form = make_form(read_object(request.body), grant)
        if not form.is_valid():
            return _invalid(form.errors.get_json_data())
        with transaction.atomic():
            grant.lock()
            writer = EntryWriter(grant, allows_future=form.cleaned_data["confirmFuture"])
            try:
                return _once(request, form, writer)
            except Overspend as overspend:
                return _overspend(form, writer, overspend)
    except ValidationError as error:
        return _invalid({"__all__": [{"message": error.message, "code": error.code}]})
    except Refusal as refusal:
        problem = {"error": refusal.cause, "message": explain(refusal)}
        return JsonResponse(problem, status=REFUSAL_STATUS.get(refusal.cause, 409))


def _once(request: HttpRequest, form: ChangeForm, writer: EntryWriter) -> HttpResponse:
    """Records unless the idempotency key has been seen. A dry run neither looks at the key nor uses it up."""
    if form.cleaned_data["dryRun"]:
        answer = _save(form, writer)
        transaction.set_rollback(True)
        answer["entry"]["id"] = None
        return JsonResponse({**answer, "dryRun": True})

    sent_key = request.headers.get("Idempotency-Key")
    if not sent_key:
        return JsonResponse(_save(form, writer), status=201)

    key, fingerprint = keys.digest(f"api {sent_key}"), form.fingerprint(request.path)
    earlier = writer.ledger.idempotency_keys.filter(key=key).first()
    if earlier and earlier.fingerprint != fingerprint:
        raise Refusal(Cause.KEY_REUSED)
    if earlier:
        answer = earlier.replay(form.cleaned_data["note"])
        return JsonResponse(answer, status=201, headers={"Idempotent-Replayed": "true"})
    answer = _save(form, writer)
    IdempotencyKey.keep(writer.ledger, key, fingerprint, answer)
    return JsonResponse(answer, status=201)


def _save(form: ChangeForm, writer: EntryWriter) -> dict[str, Any]:
    ledger = writer.ledger
    row = ledger.entries.get(number=form.save(writer))
    return {"entry": entries_json(ledger, [row])[0], **ledger_json(ledger, row.date)}


def _overspend(form: ChangeForm, writer: EntryWriter, overspend: Overspend) -> HttpResponse:
    day = overspend.scope.start if overspend.scope else form.cleaned_data["date"]
    advice = form.advice_on_overspend(writer)
    message = f"{explain_overspend(overspend, DEFAULT_PLACES)} {advice.pop('hint', '')}".strip()
    problem = {"error": "overspend", "message": message, "shortfall": exact_text(overspend.shortfall)}
    return JsonResponse(problem | advice | ledger_json(writer.ledger, day), status=409)


def _invalid(errors: Mapping[str, Any]) -> HttpResponse:
    return JsonResponse({"error": "invalid", "errors": errors}, status=400)
