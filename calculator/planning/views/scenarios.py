"""Saved scenarios: save, list, edit and delete."""

from datetime import tzinfo

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from calculator.models import Scenario
from calculator.planning.forms import DeleteScenarioForm, EditScenarioForm, NewScenarioForm
from calculator.planning.results import Inputs
from calculator.web import cookies
from calculator.web.access import own_view, scenario_view, scenarios_of
from calculator.web.dates import day_name
from calculator.web.pages import page
from calculator.web.results import BalanceResult
from calculator.web.session import session_of
from calculator.web.submission import handle_form

SCENARIOS_PER_PAGE = 200


class ScenarioRow:
    def __init__(self, scenario: Scenario, places: int, zone: tzinfo) -> None:
        self.id, self.name, self.note = str(scenario.pk), scenario.name, scenario.note
        self.saved_on = day_name(scenario.saved_at.astimezone(zone))
        self.inputs = Inputs.of(scenario.plan)
        self.result = BalanceResult(scenario.plan.balance, places)


@require_safe
def index(request: HttpRequest, problem: str = "") -> HttpResponse:
    chosen = request.GET.getlist("scenario")
    current = Paginator(scenarios_of(request), SCENARIOS_PER_PAGE).get_page(request.GET.get("page"))
    places, zone = cookies.places(request), cookies.zone(request)
    rows = [ScenarioRow(scenario, places, zone) for scenario in current]
    return page(
        request,
        "planning/scenarios.html",
        rows=rows,
        current=current,
        workspace=session_of(request).workspace,
        chosen=chosen,
        chosen_elsewhere=set(chosen) - {row.id for row in rows},
        errors=[("compare-button", problem)] if problem else (),
    )


@own_view
def new(request: HttpRequest) -> HttpResponse:
    return handle_form(NewScenarioForm(request))


@scenario_view
def edit(request: HttpRequest, scenario: Scenario) -> HttpResponse:
    return handle_form(EditScenarioForm(request, scenario))


@scenario_view
def delete(request: HttpRequest, scenario: Scenario) -> HttpResponse:
    return handle_form(DeleteScenarioForm(request, scenario))
