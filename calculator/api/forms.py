"""The bodies and queries that the API takes."""

import json
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import State
from calculator.domain.refusals import Cause, Refusal
from calculator.ledgers.forms.entry_fields import NEVER, EntryFields
from calculator.ledgers.forms.search import RangeForm
from calculator.models import Ledger
from calculator.web.fields import ChoiceField, CountField, DateField, EpsilonField, NoteField
from calculator.web.forms import Form


class EntryListForm(RangeForm):
    after = CountField(label="after", allow_zero=True, required=False)
    state = ChoiceField(label="state", choices=[(state, state) for state in State], required=False)


class ChangeForm(Form):
    """Reads JSON objects, one after another: making a form costs more than filling it in."""

    confirmOverspend = forms.BooleanField(required=False)
    confirmFuture = forms.BooleanField(required=False)
    dryRun = forms.BooleanField(required=False)

    defaults: Mapping[str, str] = {}

    def __init__(self, ledger: Ledger) -> None:
        super().__init__({})
        self.read_dates_in(ledger.zone)

    def read(self, sent: Mapping[str, object]) -> dict[str, Any]:
        """The cleaned values. Raises `ValidationError`, with the problems of each field."""
        texts, problems = dict(self.defaults), {}
        for name, value in sent.items():
            try:
                texts[name] = self._text_of(name, value)
            except ValidationError as problem:
                problems[name] = [problem]
        self.data = texts
        self.full_clean()
        if self.errors or problems:
            raise ValidationError(self.errors.as_data() | problems)
        return self.cleaned_data

    def _text_of(self, name: str, value: object) -> str:
        # A misspelt `count` must not pass as the default of 1, nor a `delta` as nothing.
        if name not in self.base_fields:
            raise ValidationError(_("There is no such field."), "unknown")
        if value is None:
            return ""
        expected = bool if isinstance(self.base_fields[name], forms.BooleanField) else str
        if not isinstance(value, expected):
            raise ValidationError(_("This has the wrong JSON type."), "wrong_type")
        return str(value)


class RecordForm(ChangeForm, EntryFields):
    fromPlan = forms.BooleanField(required=False)

    defaults = {"count": "1", "state": "released"}

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("repeats") == NEVER:
            self.cleaned_data["repeats"] = ""  # So that it is the same request as one without.
        if self.cleaned_data.get("fromPlan") and self.cleaned_data.get("state") == State.PLANNED:
            self.add_error("fromPlan", ValidationError(_("Only a release can come from a plan."), "invalid"))


class ReleaseByIdForm(ChangeForm):
    count = CountField(label=_("How many were released"))
    date = DateField(label=_("Date of release"), required=False)
    note = NoteField(label=_("Note"), required=False)
    epsilon = EpsilonField(label=_("ε per release"), required=False)


def check_length(body: bytes, limit: int) -> None:
    if len(body) > limit:
        raise Refusal(Cause.BODY_TOO_LARGE, limit=limit)


def read_object(body: bytes, limit: int) -> dict[str, object]:
    """Numbers stay the text that was sent. Raises `ValidationError` unless it is one JSON object."""
    check_length(body, limit)
    try:
        sent = json.loads(body, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_unique)
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        raise ValidationError(_("Send one JSON object, with each field once."), "not_json")
    return sent


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("repeated field")
    return fields
