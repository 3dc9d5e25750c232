"""A JSON body as the text that a form takes."""

import json
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from ..domain import limits
from ..domain.ledger import State
from ..domain.refusals import Cause, Refusal
from .fields import ChoiceField, CountField

Bound = TypeVar("Bound", bound=forms.Form)


class EntryListForm(forms.Form):
    after = CountField(label="after", allow_zero=True, required=False)
    state = ChoiceField(label="state", choices=[(state, state) for state in State], required=False)


def bind_json(form_class: type[Bound], body: bytes, defaults: dict[str, str]) -> Bound:
    if len(body) > limits.API_BODY_BYTES:
        raise Refusal(Cause.BODY_TOO_LARGE, limit=limits.API_BODY_BYTES)
    try:
        # Numbers stay the text that was sent.
        sent = json.loads(body, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_unique)
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        unread = form_class({})
        unread.errors.clear()  # That every field is missing would only distract.
        unread.add_error(None, ValidationError(_("Send one JSON object, with each field once."), "not_json"))
        return unread

    data, problems = dict(defaults), {}
    for name, value in sent.items():
        # A misspelt `count` must not pass as the default of 1, nor a `delta` as nothing.
        if name not in form_class.base_fields or name == "submission":
            problems[name] = ValidationError(_("There is no such field."), "unknown")
        elif not isinstance(value, (bool if name == "confirmOverspend" else str) | None):
            problems[name] = ValidationError(_("This has the wrong JSON type."), "wrong_type")
        else:
            data[name] = "on" if value is True else value or ""
    form = form_class(data)
    for name, problem in problems.items():
        form.errors[name] = form.error_class([problem])
    return form


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("repeated field")
    return fields
