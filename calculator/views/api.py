"""JSON, through the same forms as the pages. docs/api.md is the reference."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from ..domain.plan import assess
from ..figures import plan_json
from ..forms.plan import PlanForm


@csrf_exempt
@require_safe
def plan(request: HttpRequest) -> HttpResponse:
    form = PlanForm(request.GET)
    if not form.is_valid():
        return JsonResponse({"error": "invalid", "errors": form.errors.get_json_data()}, status=400)
    return JsonResponse(plan_json(assess(form.plan)))
