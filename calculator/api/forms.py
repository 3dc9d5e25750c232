"""The bodies and queries that the API takes."""

import json
from collections.abc import Mapping
from copy import copy
from itertools import islice
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from calculator.domain.entries import State
from calculator.domain.refusals import Cause, Refusal
from calculator.ledgers.forms.entry_fields import NEVER, EntryFields, series_problems
from calculator.ledgers.forms.search import RangeForm
from calculator.models import Ledger
from calculator.web.fields import ChoiceField, CountField, DateField, EpsilonField, NoteField
from calculator.web.forms import Form
from calculator.web.wording import located


class EntryListForm(RangeForm):
    after = CountField(label="after", allow_zero=True, required=False)
    state = ChoiceField(label="state", choices=[(state, state) for state in State], required=False)


class FlagFields(Form):
    confirmOverspend = forms.BooleanField(required=False)
    confirmFuture = forms.BooleanField(required=False)
    confirmPast = forms.BooleanField(required=False)
    dryRun = forms.BooleanField(required=False)


class NewEntryFields(FlagFields, EntryFields):
    fromPlan = forms.BooleanField(required=False)


class ReleaseByIdFields(FlagFields):
    count = CountField(label=_("How many were released"))
    date = DateField(label=_("Date of release"), required=False)
    note = NoteField(label=_("Note"), required=False)
    epsilon = EpsilonField(label=_("ε per release"), required=False)


class ObjectReader:
    """Reads JSON objects with a form's fields. Binding the form to each would double the time of a batch."""

    form_class: type[Form]
    defaults: Mapping[str, str] = {}

    def __init__(self, ledger: Ledger) -> None:
        self.fields = dict(self.form_class.base_fields)
        self.fields["date"] = date_field = copy(self.fields["date"])
        assert isinstance(date_field, DateField)
        date_field.zone = ledger.zone

        self.blanks: dict[str, Any] = {}
        self.if_not_sent: dict[str, object] = {}
        for name, field in self.fields.items():
            if field.required:
                self.if_not_sent[name] = self.defaults.get(name)
            else:
                self.blanks[name] = field.clean("")

    def read(self, sent: Mapping[str, object]) -> dict[str, Any]:
        """The cleaned values. Raises `ValidationError`, with the problems of each field."""
        values, problems = dict(self.blanks), {}
        # Past these, some fields must be unknown, and a few of those say enough.
        first_sent = dict(islice(sent.items(), 2 * len(self.fields)))
        for name, value in (self.if_not_sent | first_sent).items():
            try:
                values[name] = self._cleaned(name, value)
            except ValidationError as problem:
                problems[name] = problem
                values.pop(name, None)
        problems = self.problems_between(values) | problems
        if problems:
            raise ValidationError(problems)
        return values

    def problems_between(self, values: Mapping[str, Any]) -> dict[str, ValidationError]:
        """Of fields that are each right by themselves."""
        return {}

    def _cleaned(self, name: str, value: object) -> Any:
        # A misspelt `count` must not pass as the default of 1, nor a `delta` as nothing.
        if name not in self.fields:
            raise ValidationError(_("There is no such field."), "unknown")
        field = self.fields[name]
        expected = bool if isinstance(field, forms.BooleanField) else str
        if value is not None and not isinstance(value, expected):
            raise ValidationError(_("This has the wrong JSON type."), "wrong_type")
        return field.clean(value)


class NewEntryReader(ObjectReader):
    form_class = NewEntryFields
    defaults = {"count": "1", "state": "released"}

    def read(self, sent: Mapping[str, object]) -> dict[str, Any]:
        values = super().read(sent)
        if values["repeats"] == NEVER:
            values["repeats"] = ""  # So that it is the same request as one without.
        return values

    def problems_between(self, values: Mapping[str, Any]) -> dict[str, ValidationError]:
        problems = {}
        for name, problem in series_problems(values).items():
            problems[name] = ValidationError(located(self.fields[name].label, problem))
        if values.get("fromPlan") and values.get("state") == State.PLANNED:
            problems["fromPlan"] = ValidationError(_("Only a release can come from a plan."), "invalid")
        return problems


class ReleaseByIdReader(ObjectReader):
    form_class = ReleaseByIdFields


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
