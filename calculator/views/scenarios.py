"""Saved scenarios: save, list, edit, delete and compare."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from .. import cookies
from ..domain import limits
from ..domain.refusals import Cause, Refusal
from ..forms.plan import PlanForm, plan_inputs
from ..forms.scenarios import ScenarioForm
from ..forms.wording import explain
from ..models import Scenario
from ..results import plan_summary
from ..sessions import claim_owner
from .ownership import owned, owned_or_404
from .pages import form_page, get_or_post, page, posted


@require_safe
def index(request: HttpRequest, problem: str = "") -> HttpResponse:
    rows = [_summary(request, scenario) for scenario in owned(request, Scenario)]
    return page(
        request,
        "scenarios/index.html",
        rows=rows,
        owner=rows and rows[0]["scenario"].owner,
        chosen=request.GET.getlist("scenario"),
        errors=[("scenario-1", problem)] if problem else (),
    )


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    chosen = list(dict.fromkeys(request.GET.getlist("scenario")))
    if not 2 <= len(chosen) <= limits.COMPARED_SCENARIOS:
        return index(request, _("Choose from 2 to %s scenarios to compare.") % limits.COMPARED_SCENARIOS)
    own = owned(request, Scenario)
    try:
        columns = [_summary(request, get_object_or_404(own, pk=UUID(pk))) for pk in chosen]
    except ValueError as error:
        raise Http404 from error
    inputs = []
    for name, field in PlanForm.base_fields.items():
        texts = [column["inputs"][name] for column in columns]
        inputs.append((field.label, texts, len(set(texts)) > 1))
    return page(request, "scenarios/compare.html", columns=columns, inputs=inputs)


@get_or_post
def new(request: HttpRequest) -> HttpResponse:
    # From a result, the four inputs come in the address.
    inputs = request.GET.dict()
    form = ScenarioForm(inputs | request.POST.dict() if request.POST else None, initial=inputs)
    if form.is_valid():
        return _store(request, form, Scenario(owner=claim_owner(request)), _("Save a scenario"))
    return _form_page(request, form, _("Save a scenario"))


@get_or_post
def edit(request: HttpRequest, pk: UUID) -> HttpResponse:
    scenario = owned_or_404(request, Scenario, pk)
    initial = {"name": scenario.name, "note": scenario.note, **plan_inputs(scenario.plan)}
    form = ScenarioForm(posted(request), initial=initial)
    if form.is_valid():
        return _store(request, form, scenario, _("Edit or rename a scenario"))
    return _form_page(request, form, _("Edit or rename a scenario"))


@get_or_post
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    scenario = owned_or_404(request, Scenario, pk)
    if request.method == "POST":
        scenario.delete()
        messages.success(request, _("Deleted “%s”.") % scenario.name)
        return redirect("scenarios")
    return form_page(
        request,
        Form(),
        form_id="delete-scenario",
        subject=scenario.name,
        title=_("Delete this scenario?"),
        intro=_("This cannot be undone."),
        button=_("Delete"),
        danger=True,
        back=reverse("scenarios"),
    )


def _summary(request: HttpRequest, scenario: Scenario) -> dict[str, Any]:
    return {"scenario": scenario, **plan_summary(scenario.plan, cookies.places(request))}


def _store(request: HttpRequest, form: ScenarioForm, scenario: Scenario, title: str) -> HttpResponse:
    name = form.cleaned_data["name"]
    try:
        scenario.store(name, form.cleaned_data["note"], form.plan)
    except Refusal as refusal:
        form.add_error("name" if refusal.cause is Cause.NAME_IN_USE else None, explain(refusal))
        return _form_page(request, form, title)
    messages.success(request, _("Saved “%s”.") % name)
    return redirect("scenarios")


def _form_page(request: HttpRequest, form: ScenarioForm, title: str) -> HttpResponse:
    back = reverse("scenarios")
    return form_page(request, form, form_id="save-scenario", title=title, button=_("Save"), back=back)
