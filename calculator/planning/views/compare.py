"""Plans side by side. The address holds their names and numbers, so it opens for whoever has it."""

from contextlib import suppress
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from calculator.domain import limits
from calculator.domain.plan import Plan
from calculator.planning.forms import PlanForm
from calculator.planning.results import Inputs, PlanResult
from calculator.planning.views import scenarios
from calculator.web import cookies
from calculator.web.access import scenarios_of
from calculator.web.fields import NameField
from calculator.web.pages import MessageRedirect, absolute_url, page

# Proxies commonly refuse an address of 8 KB, which six long Japanese names would pass.
LONGEST_QUERY = 7000
SHORTENED_NAME_CHARACTERS = 60
HEADING_CHARACTERS = 30


@dataclass(frozen=True, slots=True)
class NamedPlan:
    name: str
    plan: Plan


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    heading: str
    result: PlanResult
    scenario_id: str  # Empty unless this browser has the plan saved, just as it is shown.


@dataclass(frozen=True, slots=True)
class InputRow:
    label: object
    texts: list[str]

    @property
    def differs(self) -> bool:
        return len(set(self.texts)) > 1


class NamedPlanForm(PlanForm):
    name = NameField(label=gettext_lazy("Name"))


class UnreadableAddress(Exception):
    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems


@require_safe
def show(request: HttpRequest) -> HttpResponse:
    if request.GET.keys().isdisjoint(["plans", *NamedPlanForm.base_fields]):
        return _lead_to_ticked_scenarios(request)
    try:
        plans = _read_plans(request.GET)
    except UnreadableAddress as error:
        return page(
            request,
            "web/error.html",
            status=400,
            title=_("This comparison cannot be opened"),
            advice=_("Check that the whole link was copied, or ask for it to be sent again."),
            errors=[("", problem) for problem in error.problems],
        )

    places, saved = cookies.places(request), _saved_ids(request, plans)
    columns = []
    for named in plans:
        result = PlanResult(named.plan, places)
        columns.append(Column(named.name, _heading(named.name, plans), result, saved.get(named, "")))
    inputs = []
    for parameter, field in PlanForm.base_fields.items():
        texts = [column.result.inputs.parameters[parameter] for column in columns]
        inputs.append(InputRow(field.label, texts))
    link = absolute_url(request, _address_of(plans))
    today = timezone.localdate(timezone=cookies.zone(request))
    return page(request, "planning/compare.html", columns=columns, inputs=inputs, link=link, today=today)


def _heading(name: str, plans: list[NamedPlan]) -> str:
    """The name is shortened, unless it would then read as another does."""
    heading = _shortened(name, HEADING_CHARACTERS)
    for other in plans:
        if other.name != name and _shortened(other.name, HEADING_CHARACTERS) == heading:
            return name
    return heading


def _shortened(name: str, characters: int) -> str:
    """Both ends are kept, as the names of like plans often differ only at one."""
    if len(name) <= characters:
        return name
    kept = (characters - 1) // 2
    return f"{name[:kept]}…{name[-kept:]}"


def _lead_to_ticked_scenarios(request: HttpRequest) -> HttpResponse:
    """The list sends ids, which mean something only to their owner. So do older bookmarks."""
    ticked, most = set(request.GET.getlist("scenario")), limits.COMPARED_SCENARIOS
    if not 2 <= len(ticked) <= most:
        return scenarios.index(request, _("Choose from 2 to %s scenarios to compare.") % most)
    try:
        found = list(scenarios_of(request).filter(pk__in=ticked))
    except ValidationError:
        found = []
    if len(found) < len(ticked):
        still_ticked = urlencode([("scenario", str(scenario.pk)) for scenario in found])
        return MessageRedirect(
            f"{reverse('scenarios')}?{still_ticked}",
            _("A scenario that you chose has been deleted, or was saved in another browser. Choose again."),
        )
    return redirect(_address_of([NamedPlan(scenario.name, scenario.plan) for scenario in found]))


def _address_of(plans: list[NamedPlan]) -> str:
    query = _query_of(plans, limits.NAME_CHARACTERS)
    if len(query) > LONGEST_QUERY:
        query = _query_of(plans, SHORTENED_NAME_CHARACTERS)
    return f"{reverse('compare-scenarios')}?{query}"


def _query_of(plans: list[NamedPlan], name_characters: int) -> str:
    parameters = []
    for named in plans:
        parameters.append(("name", _shortened(named.name, name_characters)))
        parameters.extend(Inputs.of(named.plan).parameters.items())
    # Last, so that a link cut short anywhere is known to be, and 25 releases never read as 2.
    parameters.append(("plans", str(len(plans))))
    return urlencode(parameters)


def _read_plans(query: QueryDict) -> list[NamedPlan]:
    count = len(query.getlist("name"))
    lengths = {len(query.getlist(parameter)) for parameter in NamedPlanForm.base_fields}
    if query.get("plans") != str(count) or lengths != {count}:
        raise UnreadableAddress(_("Part of the link is missing. It may have been cut short."))
    if not 2 <= count <= limits.COMPARED_SCENARIOS:
        raise UnreadableAddress(_("Choose from 2 to %s scenarios to compare.") % limits.COMPARED_SCENARIOS)

    plans, problems = [], []
    for index in range(count):
        texts = {parameter: query.getlist(parameter)[index] for parameter in NamedPlanForm.base_fields}
        form = NamedPlanForm(texts)
        if form.is_valid():
            plans.append(NamedPlan(form.cleaned_data["name"], form.plan))
        for _field_id, problem in form.error_summary:
            problems.append(_("Scenario %(number)s, %(problem)s") % {"number": index + 1, "problem": problem})
    if problems:
        raise UnreadableAddress(*problems)
    return plans


def _saved_ids(request: HttpRequest, plans: list[NamedPlan]) -> dict[NamedPlan, str]:
    """So that their owner can open and update them. The comparison itself needs no database."""
    ids = {}
    with suppress(DatabaseError):
        for scenario in scenarios_of(request).filter(name__in=[named.name for named in plans]):
            ids[NamedPlan(scenario.name, scenario.plan)] = str(scenario.pk)
    return ids
