"""Fields that hand typed text to the domain's parsers, and name themselves in their errors."""

from typing import Any, Self

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from ..domain import limits
from ..domain.amounts import parse_count, parse_epsilon
from ..domain.dates import parse_date
from ..domain.refusals import Cause, Refusal
from ..domain.text import parse_text
from .wording import explain, located


class ParsedField(forms.Field):
    says_optional = is_one_line = True  # For templates/plain.
    blank: object = None  # The value of an optional field left empty.

    def __init__(self, *, if_missing: object = None, **options: Any) -> None:
        super().__init__(**options)
        self.if_missing = if_missing

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # Django copies every field for every form. No form changes one of these, so they are shared.
        return self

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
    inputmode = "numeric"

    def parse(self, text: str) -> object:
        return parse_count(text, allow_zero=self.allow_zero)


class DateField(ParsedField):
    def parse(self, text: str) -> object:
        return parse_date(text)


class TickField(forms.Field):
    """Hidden until a form has reason to show it. Django's BooleanField would read "no" as yes."""

    widget = forms.HiddenInput

    def clean(self, value: str | None) -> bool:
        return value in ("on", "true")


class NameField(ParsedField):
    blank = ""
    limit = limits.NAME_CHARACTERS

    def parse(self, text: str) -> object:
        return parse_text(text, self.limit)


class NoteField(NameField):
    widget = forms.Textarea
    is_one_line = False
    limit = limits.NOTE_CHARACTERS


class ChoiceField(forms.ChoiceField):
    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value.strip().lower() if isinstance(value, str) else value)
        except ValidationError as error:
            raise ValidationError(
                located(self.label, gettext("Choose one of the options.")), error.code
            ) from error
