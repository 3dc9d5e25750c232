"""Saved scenarios: save, list, edit, delete and compare."""

from typing import cast
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.domain import limits
from calculator.models import Scenario
from calculator.models.storage import erase_deleted_text
from calculator.planning.forms import (
    PARAMETERS,
    DeleteScenarioForm,
    EditScenarioForm,
    NewScenarioForm,
    PlanForm,
    scenario_facts,
)
from calculator.planning.results import PlanResult
from calculator.planning.scenario_rows import scenario_rows
from calculator.web import cookies
from calculator.web.access import own_view, scenarios_of
from calculator.web.middleware import MessageRedirect
from calculator.web.pages import form_page, page, posted, query_params
from calculator.web.session import session_of
from calculator.web.submission import submit

SCENARIOS_PER_PAGE = 200


@require_safe
def index(request: HttpRequest, problem: str = "") -> HttpResponse:
    chosen = request.GET.getlist("scenario")
    current = Paginator(scenarios_of(request), SCENARIOS_PER_PAGE).get_page(request.GET.get("page"))
    shown = cast(QuerySet[Scenario], current.object_list)
    rows = scenario_rows(shown, cookies.places(request), cookies.zone(request))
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


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    chosen = set(request.GET.getlist("scenario"))
    if not 2 <= len(chosen) <= limits.COMPARED_SCENARIOS:
        return index(request, _("Choose from 2 to %s scenarios to compare.") % limits.COMPARED_SCENARIOS)
    try:
        scenarios, places = scenarios_of(request).filter(pk__in=chosen), cookies.places(request)
    except ValidationError as error:
        raise Http404 from error
    columns = [(scenario, PlanResult(scenario.plan, places)) for scenario in scenarios]
    if len(columns) < len(chosen):
        raise Http404
    inputs = []
    for name, field in PlanForm.base_fields.items():
        texts = [result.inputs.parameters[name] for _scenario, result in columns]
        inputs.append((field.label, texts, len(set(texts)) > 1))
    return page(request, "planning/compare.html", columns=columns, inputs=inputs)


@own_view
def new(request: HttpRequest) -> HttpResponse:
    # From a result, the four inputs come in the address.
    form = NewScenarioForm(posted(request), initial=query_params(request, *PARAMETERS))
    scenario = Scenario(workspace=session_of(request).claim().workspace) if form.is_valid() else Scenario()
    return _save(request, form, scenario)


@own_view
def edit(request: HttpRequest, pk: UUID) -> HttpResponse:
    scenario = scenarios_of(request).get(pk=pk)
    form = EditScenarioForm(
        posted(request), facts=scenario_facts(scenario), initial=query_params(request, *PARAMETERS)
    )
    return _save(request, form, scenario)


@own_view
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    scenario = scenarios_of(request).get(pk=pk)
    form = DeleteScenarioForm(posted(request), facts=scenario_facts(scenario))

    def change() -> MessageRedirect:
        scenario.delete()
        erase_deleted_text()
        return MessageRedirect(reverse("scenarios"), _("Deleted “%s”.") % scenario.name)

    return submit(request, form, change, deletes=pk) or form_page(
        request, form, reverse("scenarios"), subject=scenario.name
    )


def _save(request: HttpRequest, form: NewScenarioForm, scenario: Scenario) -> HttpResponse:
    def change() -> MessageRedirect:
        scenario.store(form.cleaned_data["name"], form.cleaned_data["note"], form.plan)
        return MessageRedirect(reverse("scenarios"), _("Saved “%s”.") % scenario.name)

    return submit(request, form, change) or form_page(request, form, reverse("scenarios"))
