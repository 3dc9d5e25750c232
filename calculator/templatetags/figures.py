"""Numbers in templates."""

from django import template
from django.utils.safestring import SafeString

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
