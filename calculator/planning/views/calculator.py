"""The calculator's page. It asks the database only for the name of an opened scenario."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.domain.plan import EXAMPLE
from calculator.models import keys
from calculator.planning.forms import PARAMETERS, EditScenarioForm, NamingForm, PlanForm
from calculator.planning.recent import keep_recent_plans, recent_plans
from calculator.planning.results import Inputs, PlanResult
from calculator.web import cookies
from calculator.web.access import get_or_post, scenarios_of
from calculator.web.pages import MessageRedirect, absolute_url, page, query, query_params
from calculator.web.session import session_of

JUST_CLEARED = "cleared"


@require_safe
def show(request: HttpRequest) -> HttpResponse:
    return _calculate(
        request,
        "planning/page.html",
        naming_form=NamingForm(),
        submission=keys.new_token(),
        session=session_of(request),
        update_form=_update_form(request),
    )


@require_safe
def answer(request: HttpRequest) -> HttpResponse:
    """The parts of the page that change as the user types."""
    return _calculate(request, "planning/live.html")


@get_or_post
def clear_recent(request: HttpRequest) -> HttpResponse:
    back = reverse("calculator") + query(request.GET.dict())
    if request.method != "POST":
        return redirect(back)
    response = MessageRedirect(back, _("Recent calculations cleared."))
    cookies.write(response, "recent", JUST_CLEARED)  # Or the plan on screen would be listed again at once.
    return response


def _calculate(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    form = _plan_form(request)
    is_example = PARAMETERS.isdisjoint(request.GET)
    result = PlanResult(form.plan, cookies.places(request)) if form.is_valid() else None
    form.excuse_unfinished(request.META.get("HTTP_X_TYPING", ""))

    carried, recent = query_params(request, "from", "date", "scenario"), recent_plans(request)
    page_path = reverse("calculator")
    tail = f"&{urlencode(carried)}" if carried else ""
    response = page(
        request,
        template,
        form=form,
        result=result,
        is_example=is_example,
        start=form.initial.get("start"),
        carried=carried,
        tail=tail,
        plan_query=result.inputs.query + tail if result else request.GET.urlencode(),
        page_path=page_path,
        page_url=absolute_url(request, page_path),
        today=timezone.localdate(timezone=cookies.zone(request)),
        recent=recent,
        **context,
    )
    if cookies.read(request, "recent") == JUST_CLEARED:
        keep_recent_plans(response, [])
    elif result and not is_example:
        # What the user typed on the way here, and did not stop to read, gives way.
        dropped = result.inputs.query, request.META.get("HTTP_X_PASSED")
        keep_recent_plans(response, [result.inputs, *(plan for plan in recent if plan.query not in dropped)])
    return response


def _update_form(request: HttpRequest) -> EditScenarioForm | None:
    """For the scenario that the address has opened, if it is this browser's."""
    if not request.GET.get("scenario"):
        return None
    try:
        scenario = scenarios_of(request).filter(pk=request.GET["scenario"]).first()
    except (ValidationError, DatabaseError):
        return None
    return EditScenarioForm(request, scenario, auto_id=False) if scenario else None


def _plan_form(request: HttpRequest) -> PlanForm:
    given = PARAMETERS.intersection(request.GET)
    if not given:
        return PlanForm(Inputs.of(EXAMPLE).parameters)
    # From a ledger, two of the inputs are awaited and not missing.
    if given == {"epsilonBudget", "epsilonSpent"} and request.GET.get("start") in ("exact", "rounded"):
        return PlanForm(initial=request.GET.dict())
    return PlanForm(request.GET)
