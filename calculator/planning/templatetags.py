"""The worked example, for the calculator's guide: as a cached include, it is given no context."""

from django import template

from calculator.domain.plan import EXAMPLE
from calculator.planning.results import PlanResult
from calculator.web.figures import DEFAULT_PLACES

register = template.Library()


@register.simple_tag
def worked_example() -> PlanResult:
    return PlanResult(EXAMPLE, DEFAULT_PLACES)
