"""JSON, through the same fields and rules as the pages. docs/api.md is the reference."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from calculator.api.answers import entries_json, ledger_json
from calculator.api.forms import ChangeForm, EntryListForm, RecordForm, ReleaseByIdForm
from calculator.domain.entries import State
from calculator.domain.notation import exact_text
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.totals import Overspend
from calculator.ledgers.forms.search import RangeForm
from calculator.models import EntryWriter, Grant, IdempotencyKey, Ledger, keys
from calculator.models.grant import Role
from calculator.models.storage import consistent_read
from calculator.planning.forms import PlanForm
from calculator.planning.results import PlanResult
from calculator.web.access import get_or_post, opened_by, require
from calculator.web.figures import DEFAULT_PLACES
from calculator.web.wording import explain, explain_overspend

ENTRIES_PER_PAGE = 1000
REFUSAL_STATUS = {Cause.KEY_REUSED: 422, Cause.BODY_TOO_LARGE: 413}


def with_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Cookies play no part here, so there is no request to forge. Challenges follow RFC 6750."""

    def challenge(status: int, error: str, message: str, cause: str) -> HttpResponse:
        header = 'Bearer realm="epsbudget"' + (f', error="{cause}"' if cause else "")
        return JsonResponse(
            {"error": error, "message": message}, status=status, headers={"WWW-Authenticate": header}
        )

    @csrf_exempt
    @wraps(view)
    def authorised(request: HttpRequest, **arguments: int) -> HttpResponse:
        scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
        is_given = scheme.lower() == "bearer" and bool(token.strip())
        try:
            if is_given and (grant := opened_by(Grant.Kind.TOKEN, token)):
                return view(request, grant, **arguments)
        except PermissionDenied:
            return challenge(403, "forbidden", _("This token can only read."), "insufficient_scope")
        except ObjectDoesNotExist:
            pass  # Revoked while the request waited for the lock.
        return challenge(
            401,
            "unauthorized",
            _("The token is missing, wrong or revoked."),
            "invalid_token" if is_given else "",
        )

    return authorised


@csrf_exempt
@require_safe
def plan(request: HttpRequest) -> HttpResponse:
    form = PlanForm(request.GET)
    return JsonResponse(PlanResult(form.plan, DEFAULT_PLACES).json) if form.is_valid() else _invalid(form)


@with_token
@require_safe
def figures(request: HttpRequest, grant: Grant) -> HttpResponse:
    ledger, form = grant.ledger, RangeForm(request.GET, grant.ledger)
    if not form.is_valid():
        return _invalid(form)
    with consistent_read():
        ledger.refresh_from_db()
        return JsonResponse({"name": ledger.name, **ledger_json(ledger, form.value("date"))})


@with_token
@get_or_post
def entries(request: HttpRequest, grant: Grant) -> HttpResponse:
    if request.method == "POST":
        return _change(request, grant, RecordForm, _record)
    form = EntryListForm(request.GET, grant.ledger)
    if not form.is_valid():
        return _invalid(form)
    rows = form.rows.filter(number__gt=form.cleaned_data["after"] or 0)
    if state := form.cleaned_data["state"]:
        rows = rows.filter(state=state)
    found = list(rows[: ENTRIES_PER_PAGE + 1])
    listed = entries_json(grant.ledger, found[:ENTRIES_PER_PAGE])
    return JsonResponse(
        {"entries": listed, "nextAfter": listed[-1]["id"] if len(found) > len(listed) else None}
    )


@with_token
@require_POST
def release(request: HttpRequest, grant: Grant, number: int) -> HttpResponse:
    def record(writer: EntryWriter, form: ReleaseByIdForm) -> int:
        values, row = form.cleaned_data, writer.ledger.entries.plans().filter(number=number).first()
        if not row:
            raise Refusal(Cause.NOT_PLANNED)
        if values["epsilon"] not in (None, row.epsilon):
            raise Refusal(Cause.EPSILON_DIFFERS, epsilon=exact_text(row.epsilon))
        return writer.release(
            row, values["count"], form.day, values["note"], confirmed=values["confirmOverspend"]
        )

    return _change(request, grant, ReleaseByIdForm, record)


def _record(writer: EntryWriter, form: RecordForm) -> int:
    entry = form.entry
    confirmed = form.cleaned_data["confirmOverspend"] and entry.state is State.RELEASED
    if not form.cleaned_data["fromPlan"]:
        return writer.record(form.entries, confirmed=confirmed, repeats=form.cycle)
    if not (row := writer.plan_for(entry)):
        raise Refusal(Cause.NO_SUCH_PLAN)
    return writer.release(row, entry.count, form.day, entry.note, entry.category, confirmed=confirmed)


def _change(
    request: HttpRequest,
    grant: Grant,
    form_class: type[ChangeForm],
    record: Callable[[EntryWriter, Any], int],
) -> HttpResponse:
    require(grant, Role.RECORD)
    try:
        form = form_class.from_json(request.body, grant.ledger)
        if not form.is_valid():
            return _invalid(form)
        with transaction.atomic():
            grant.lock()
            try:
                return _once(request, grant.ledger, form, lambda: record(EntryWriter(grant), form))
            except Overspend as overspend:
                return JsonResponse(_overspend(EntryWriter(grant), form, overspend), status=409)
    except Refusal as refusal:
        problem = {"error": refusal.cause, "message": explain(refusal)}
        return JsonResponse(problem, status=REFUSAL_STATUS.get(refusal.cause, 409))


def _once(request: HttpRequest, ledger: Ledger, form: ChangeForm, record: Callable[[], int]) -> HttpResponse:
    """Records unless the idempotency key has been seen. A dry run neither looks at the key nor uses it up."""
    sent_key = "" if form.cleaned_data["dryRun"] else request.headers.get("Idempotency-Key", "")
    key, fingerprints = keys.digest(f"api {sent_key}"), form.fingerprints(request.path)
    if sent_key and (receipt := ledger.idempotency_keys.filter(key=key).first()):
        if receipt.fingerprint not in fingerprints:
            raise Refusal(Cause.KEY_REUSED)
        answer = receipt.replay(form.cleaned_data["note"])
        return JsonResponse(answer, status=201, headers={"Idempotent-Replayed": "true"})

    row = ledger.entries.get(number=record())
    answer = {"entry": entries_json(ledger, [row])[0], **ledger_json(ledger, row.date)}
    if form.cleaned_data["dryRun"]:
        transaction.set_rollback(True)
        return JsonResponse({**answer, "entry": {**answer["entry"], "id": None}, "dryRun": True})
    if sent_key:
        IdempotencyKey.keep(ledger, key, fingerprints[0], answer)
    return JsonResponse(answer, status=201)


def _overspend(writer: EntryWriter, form: ChangeForm, overspend: Overspend) -> dict[str, Any]:
    day = overspend.scope.start if overspend.scope else form.day
    problem: dict[str, Any] = {
        "error": "overspend",
        "message": explain_overspend(overspend, DEFAULT_PLACES),
        "shortfall": exact_text(overspend.shortfall),
    }
    if isinstance(form, RecordForm) and form.cycle:
        problem["timesThatFit"] = str(len(writer.fitting(form.entries)))
    elif isinstance(form, RecordForm) and form.is_unplanned_release and (row := writer.plan_for(form.entry)):
        hint = (
            _("Planned entry %s has this label and ε. To release from it, send fromPlan (--from-plan).")
            % row.number
        )
        problem |= {"message": f"{problem['message']} {hint}", "plannedEntry": row.number}
    return {**problem, **ledger_json(writer.ledger, day)}


def _invalid(form: Form) -> HttpResponse:
    return JsonResponse({"error": "invalid", "errors": form.errors.get_json_data()}, status=400)
