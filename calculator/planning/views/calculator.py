"""The calculator's page. It asks the database only for an opened scenario."""

from functools import partial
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
from calculator.models import Scenario, keys
from calculator.planning.forms import (
    FROM_LEDGER,
    PARAMETERS,
    NamingForm,
    PeriodForm,
    PlanForm,
    UpdateScenarioForm,
)
from calculator.planning.recent import RecentPlans, clear_recent_plans
from calculator.planning.results import Inputs, PlanResult
from calculator.web import cookies
from calculator.web.access import get_or_post, scenarios_of
from calculator.web.figures import DEFAULT_PLACES
from calculator.web.pages import MessageRedirect, absolute_url, page, query, query_params

EXAMPLE_INPUTS = Inputs.of(EXAMPLE)


@require_safe
def show(request: HttpRequest) -> HttpResponse:
    form = _plan_form(request)
    carried = _carried_parameters(request, form)
    if form.is_valid():
        form.pin_values()

    scenario, update_form = _opened_scenario(request), None
    is_as_saved = _is_as_saved(form, scenario)
    if scenario:
        if is_as_saved:  # As after Update and Back.
            carried["opened"] = Inputs.of(scenario.plan).packed
        update_form = UpdateScenarioForm(request, scenario, Inputs.unpack(carried["opened"]))
    return _calculate(
        request,
        "planning/page.html",
        form,
        carried,
        example=EXAMPLE_INPUTS,
        period=PeriodForm(carried).period if "renews" in carried else None,
        # These two are called only when the cached parts that show them are rendered.
        naming_form=NamingForm,
        worked_example=partial(PlanResult, EXAMPLE, DEFAULT_PLACES),
        submission=keys.new_token(),
        update_form=update_form,
        is_as_saved=is_as_saved,
    )


@require_safe
def answer(request: HttpRequest) -> HttpResponse:
    """The parts of the page that change as the user types."""
    form = _plan_form(request)
    carried = _carried_parameters(request, form)
    is_as_saved = _is_as_saved(form, _opened_scenario(request))
    return _calculate(request, "planning/live.html", form, carried, is_as_saved=is_as_saved)


@get_or_post
def clear_recent(request: HttpRequest) -> HttpResponse:
    back = reverse("calculator") + query(request.GET.dict())
    if request.method != "POST":
        return redirect(back)
    response = MessageRedirect(back, _("Recent calculations cleared."))
    form = _plan_form(request)
    clear_recent_plans(response, Inputs.of(form.plan) if form.is_valid() else None)
    return response


def _calculate(
    request: HttpRequest, template: str, form: PlanForm, carried: dict[str, str], **context: Any
) -> HttpResponse:
    is_example = PARAMETERS.isdisjoint(request.GET)
    result = PlanResult(form.plan, cookies.places(request)) if form.is_valid() else None
    form.excuse_unfinished(request.META.get("HTTP_X_TYPING", ""))

    recent = _recent_plans(request, result.inputs if result and not is_example else None)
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
        recent=recent.plans,
        **context,
    )
    recent.keep(response)
    return response


def _recent_plans(request: HttpRequest, plan: Inputs | None) -> RecentPlans:
    """The script says which step of the user's led to this plan."""
    recent, step = RecentPlans(request), request.META.get("HTTP_X_STEP")
    if step == "type":
        recent.type(plan)
    elif step == "calculate":
        recent.calculate(plan)
    else:
        recent.open(plan)
    return recent


def _carried_parameters(request: HttpRequest, form: PlanForm) -> dict[str, str]:
    """What stays in the address as the numbers change. `opened` is a scenario's numbers as they were opened."""
    carried = query_params(request, *FROM_LEDGER, "scenario", "opened")
    if "scenario" in carried and "opened" not in carried:
        carried["opened"] = Inputs.of(form.plan).packed if form.is_valid() else "_"
    return carried


def _opened_scenario(request: HttpRequest) -> Scenario | None:
    """The one that the address names, if it is this browser's."""
    if not request.GET.get("scenario"):
        return None
    try:
        return scenarios_of(request).filter(pk=request.GET["scenario"]).first()
    except (ValidationError, DatabaseError):
        return None


def _is_as_saved(form: PlanForm, scenario: Scenario | None) -> bool:
    """Whether the fields hold what the scenario holds now, which an old bookmark's may not."""
    return scenario is not None and form.is_valid() and form.plan == scenario.plan


def _plan_form(request: HttpRequest) -> PlanForm:
    given = PARAMETERS.intersection(request.GET)
    if not given:
        return PlanForm(EXAMPLE_INPUTS.parameters)
    # From a ledger, two of the inputs are awaited and not missing.
    if given == {"epsilonBudget", "epsilonSpent"} and request.GET.get("start") in ("exact", "rounded"):
        return PlanForm(initial=request.GET.dict())
    return PlanForm(request.GET)
