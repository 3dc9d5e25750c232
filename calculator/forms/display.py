from django import forms
from django.utils.translation import gettext_lazy as _

from ..cookies import PLACES
from .fields import ChoiceField


class DisplayForm(forms.Form):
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
