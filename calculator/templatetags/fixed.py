"""{% fixed "name.html" %}: an include that is the same for everyone in a language, and so is rendered once."""

from functools import cache

from django import template
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from calculator.domain.plan import EXAMPLE
from calculator.forms.scenarios import NamingForm
from calculator.presentation.figures import DEFAULT_PLACES
from calculator.presentation.results import PlanResult

register = template.Library()


@register.simple_tag
def fixed(name: str) -> SafeString:
    """The include is given no context, so nothing of one visitor's can reach another."""
    return render_to_string(name) if settings.DEBUG else _rendered(name, get_language())


@cache
def _rendered(name: str, language: str) -> SafeString:
    return render_to_string(name)


@register.simple_tag
def worked_example() -> PlanResult:
    return PlanResult(EXAMPLE, DEFAULT_PLACES)


@register.simple_tag
def naming_form() -> NamingForm:
    return NamingForm()
