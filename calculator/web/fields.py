"""Fields that hand typed text to the domain's parsers, and name themselves in their errors."""

from collections.abc import Mapping
from datetime import tzinfo
from fractions import Fraction
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain import limits
from calculator.domain.amounts import parse_count, parse_epsilon
from calculator.domain.dates import parse_date
from calculator.domain.notation import field_text
from calculator.domain.refusals import Cause, Refusal
from calculator.domain.text import parse_text, parse_zone
from calculator.web.wording import explain, located

FRACTIONS_HINT = _("A decimal, or a fraction such as 1/3.")


class ParsedField(forms.Field):
    blank: object = None  # The value of an optional field left empty.

    def __init__(self, *, if_missing: object = None, **options: Any) -> None:
        super().__init__(**options)
        self.if_missing = if_missing

    @property
    def says_optional(self) -> bool:
        return not self.required and not self.initial and not isinstance(self.widget, forms.Select)

    def parse(self, text: str) -> object:
        raise NotImplementedError

    def clean(self, value: str | None) -> object:
        try:
            if value and not value.isspace():
                return self.parse(value)
            if self.required:
                raise Refusal(Cause.REQUIRED)
        except Refusal as refusal:
            advice = self.if_missing if refusal.cause is Cause.REQUIRED else None
            raise ValidationError(located(self.label, advice or explain(refusal)), refusal.cause) from refusal
        return self.blank


class EpsilonField(ParsedField):
    def __init__(self, *, allow_zero: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.allow_zero = allow_zero

    def parse(self, text: str) -> object:
        return parse_epsilon(text, allow_zero=self.allow_zero)


class CountField(EpsilonField):
    widget = forms.TextInput({"inputmode": "numeric"})

    def parse(self, text: str) -> object:
        return parse_count(text, allow_zero=self.allow_zero)


class DateField(ParsedField):
    zone: tzinfo | None = None  # A form sets its ledger's, for timestamps with an offset.

    def parse(self, text: str) -> object:
        return parse_date(text, zone=self.zone)


class ZoneField(ParsedField):
    widget = forms.TextInput({"list": "time-zones", "spellcheck": "false"})

    def parse(self, text: str) -> object:
        return parse_zone(text)


class NameField(ParsedField):
    blank = ""
    limit = limits.NAME_CHARACTERS

    def parse(self, text: str) -> object:
        return parse_text(text, self.limit)


class NoteField(NameField):
    widget = forms.Textarea({"rows": 3})
    limit = limits.NOTE_CHARACTERS


class SecretInput(forms.TextInput):
    def format_value(self, value: Any) -> None:
        """What was sent is never written back."""


class SecretField(NameField):
    """What is typed here is not kept as a draft, and stands in no answer."""

    widget = SecretInput({"spellcheck": "false", "data-secret": ""})


class ChoiceField(forms.ChoiceField):
    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value.strip().lower() if isinstance(value, str) else value)
        except ValidationError as error:
            raise ValidationError(
                located(self.label, gettext("Choose one of the options.")), error.code
            ) from error


def as_typed(value: object) -> str:
    """A stored value as its field shows it."""
    if value is None:
        return ""
    if isinstance(value, Fraction):
        return field_text(value)
    return str(value)


class ConfirmationInput(forms.CheckboxInput):
    """A tick box with a hidden twin, `<name>For`, that says what it was about. Its value is that, if ticked."""

    ANYTHING = "anything"  # A script may send the tick alone.
    about = ""

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        if not super().value_from_datadict(data, files, name):
            return ""
        return data.get(f"{name}For", self.ANYTHING)

    def holds(self, ticked_for: str | None) -> bool:
        return ticked_for in (self.about, self.ANYTHING)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = super().render(name, self.holds(value), attrs, renderer)
        return format_html('{}<input type="hidden" name="{}For" value="{}">', box, name, self.about)


class ConfirmationField(forms.Field):
    """A question that is shown only once `ActionForm.is_confirmed` has asked it."""

    widget: ConfirmationInput

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=ConfirmationInput, **options)

    @property
    def is_asked(self) -> bool:
        return bool(self.widget.about)
