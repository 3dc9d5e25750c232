"""The calculator's page. It never touches the database."""

from datetime import date

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from .. import cookies
from ..domain.plan import EXAMPLE
from ..domain.rounding import DEFAULT_PLACES
from ..forms.plan import PARAMETERS, PlanForm, plan_inputs, plan_query
from ..forms.scenarios import ScenarioForm
from ..results import plan_result
from .pages import absolute_url, page

GUIDE_REVIEWED = date(2027, 1, 2)


@require_safe
def show(request: HttpRequest) -> HttpResponse:
    given = tuple(name for name in PARAMETERS if name in request.GET)
    is_example = not given
    start = request.GET.get("start") if given == PARAMETERS[:2] else None
    if start in ("exact", "rounded"):  # From a ledger: the other two inputs are awaited, not missing.
        form = PlanForm(initial=request.GET.dict())
    else:
        form = PlanForm(plan_inputs(EXAMPLE) if is_example else request.GET)
    result = plan_result(form.plan, cookies.places(request)) if form.is_valid() else {}
    recent = cookies.recent_plans(request)
    recent_text = _("Budget {0}, spent {1}, {2} × {3}")
    response = page(
        request,
        "calculator/page.html",
        form=form,
        save_form=ScenarioForm,
        is_example=is_example,
        start=start,
        page_url=absolute_url(request, request.path),
        today=timezone.now().date().isoformat(),
        recent=[(plan_query(inputs), recent_text.format(*inputs)) for inputs in recent],
        worked_example=lambda: plan_result(EXAMPLE, DEFAULT_PLACES),
        reviewed=GUIDE_REVIEWED,
        **result,
    )
    # Kept for the Back button, but by this browser only: the page lists its recent calculations.
    response["Cache-Control"] = "private, no-cache"
    if result and not is_example and "HTTP_X_LIVE_UPDATE" not in request.META:
        cookies.remember_plan(response, list(result["inputs"].values()), recent)
    return response


@require_POST
def clear_recent(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("Recent calculations cleared."))
    response = redirect("calculator")
    cookies.write(response, "recent", "")
    return response
