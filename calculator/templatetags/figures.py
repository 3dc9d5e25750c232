"""Numbers and dates in templates."""

from datetime import date
from functools import lru_cache

from django import template
from django.utils.formats import date_format
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from ..domain.notation import field_text
from ..domain.rounding import Figure

register = template.Library()
register.filter("exact", field_text)


@register.filter
def data(figure: Figure, name: str = "") -> SafeString:
    """A figure with its exact value, and with its public name where the page shows it once."""
    identity = f' id="{name}"' if name else ""
    tooltip = f' title="{figure.exact}"' if figure.rounded else ""
    # Digits and a name from the template: nothing to escape.
    return SafeString(f'<data{identity} value="{figure.exact}"{tooltip}>{figure}</data>')


@register.filter
def day(value: date) -> str:
    """A long report repeats its dates, and Django formats each slowly."""
    return _spelt_date(value.toordinal(), get_language())


@lru_cache(maxsize=4096)
def _spelt_date(ordinal: int, language: str) -> str:
    return date_format(date.fromordinal(ordinal))
