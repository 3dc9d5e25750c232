from django import forms
from django.utils.translation import gettext_lazy as _

from calculator.browser.cookies import PLACES
from calculator.forms.base import Form
from calculator.forms.fields import ChoiceField


class DisplayForm(Form):
    form_id = "display"
    title = _("Display settings")
    intro = _("These settings are kept only in this browser.")

    theme = ChoiceField(
        label=_("Theme"),
        choices=[("auto", _("Follow this device")), ("light", _("Light")), ("dark", _("Dark"))],
        widget=forms.RadioSelect,
    )
    places = ChoiceField(
        label=_("Decimal places"),
        help_text=_("Longer figures are rounded and marked ≈. The arithmetic stays exact."),
        choices=[(places, places) for places in PLACES],
    )
