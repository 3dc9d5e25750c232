from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from .fields import NameField


class RecoverForm(forms.Form):
    key = NameField(label=_("Recovery key"), help_text=_("32 letters and digits, in groups of four."))


class NewSecretForm(forms.Form):
    """Reloading the page that shows a secret must not replace it behind the back of whoever copied it."""

    replaces = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, current_hash: str | None) -> None:
        super().__init__(data, initial={"replaces": (current_hash or "none")[:8]})

    def clean(self) -> None:
        if self.cleaned_data.get("replaces") not in ("", self.initial["replaces"]):
            raise ValidationError(
                _(
                    "This form was already used or is out of date, so nothing was changed. "
                    "If you have not kept a copy of the current one, make a new one."
                )
            )
