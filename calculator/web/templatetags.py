"""Numbers, dates and names in templates."""

import re
from datetime import date

from django import template
from django.forms.utils import flatatt
from django.template.base import Parser, Token
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from calculator.domain.notation import field_text
from calculator.domain.text import zone_names
from calculator.web.dates import day_name, period_name, time_name
from calculator.web.figures import Figure
from calculator.web.forms import Form
from calculator.web.pages import query
from calculator.web.wording import access_name, grant_name, nearly_full

LONGEST_UNBROKEN = 20
FIXED_MESSAGE = re.compile(r"""translate ("[^"]*"|'[^']*')""")

register = template.Library()
register.filter("exact", field_text)
register.filter("day", day_name)
register.filter("in_zone", time_name)
register.filter("period", period_name)
register.filter("query", query)
register.filter("nearly_full", nearly_full)
register.filter("access", access_name)
register.filter("of_ledger", lambda labels, grant: labels[grant.ledger_id])
register.simple_tag(grant_name)
register.simple_tag(lambda: zone_names().values(), name="time_zones")


class Translation(template.Node):
    """Django's own tag. A fixed text is rendered once for each language, which saves a tenth of a page's time."""

    def __init__(self, tag: str) -> None:
        self.original = template.Template("{% load i18n %}{% " + tag + " %}")
        self.is_fixed = bool(FIXED_MESSAGE.fullmatch(tag))
        self.texts: dict[str | None, str] = {}

    def render(self, context: template.Context) -> str:
        if not self.is_fixed:
            return self.original.render(context)
        language = get_language()
        if language not in self.texts:
            self.texts[language] = self.original.render(context)
        return self.texts[language]


@register.tag
def translate(parser: Parser, token: Token) -> Translation:
    return Translation(token.contents)


@register.filter
def data(figure: Figure, name: str = "") -> SafeString:
    """A figure with its exact value, and with its public name where the page shows it once."""
    identity = f' id="{name}"' if name else ""
    tooltip = f' title="{figure.exact}"' if figure.rounded else ""
    long = ' class="long"' if len(figure.digits) > LONGEST_UNBROKEN else ""
    # Digits and a name from the template: nothing to escape.
    return SafeString(f'<data{identity} value="{figure.exact}"{tooltip}{long}>{figure}</data>')


@register.filter
def day_data(day: date, name: str) -> SafeString:
    return format_html('<data id="{}" value="{}">{}</data>', name, day.isoformat(), day_name(day))


@register.simple_tag
def draft_attributes(form: Form) -> SafeString:
    """They ask the script to keep what is typed into this form."""
    return flatatt(
        {"data-draft": form.draft_name, "data-period": form.draft_period, "data-sent": form.is_bound}
    )
