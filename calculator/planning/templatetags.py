"""What the cached parts of the calculator's page show, as they are given no context."""

from django import template

from calculator.domain.plan import EXAMPLE
from calculator.planning.forms import NamingForm
from calculator.planning.results import PlanResult
from calculator.web.figures import DEFAULT_PLACES

register = template.Library()


@register.simple_tag
def worked_example() -> PlanResult:
    return PlanResult(EXAMPLE, DEFAULT_PLACES)


@register.simple_tag
def naming_form() -> NamingForm:
    return NamingForm()
