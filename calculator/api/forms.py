"""A JSON body as the text that a form takes, and the fingerprint that tells a retry from another request."""

import json
from collections.abc import Mapping
from typing import Any, Self

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from calculator.domain import limits
from calculator.domain.entries import State
from calculator.domain.refusals import Cause, Refusal
from calculator.ledgers.forms.new_entries import EntryFields, LedgerForm, ReleaseFields
from calculator.ledgers.forms.search import RangeForm
from calculator.ledgers.forms.settings import NEVER
from calculator.models import Ledger, keys
from calculator.web.fields import ChoiceField, CountField, EpsilonField


class EntryListForm(RangeForm):
    after = CountField(label="after", allow_zero=True, required=False)
    state = ChoiceField(label="state", choices=[(state, state) for state in State], required=False)


class ChangeForm(LedgerForm):
    confirmOverspend = forms.BooleanField(required=False)
    dryRun = forms.BooleanField(required=False)

    defaults: Mapping[str, str] = {}
    first_release_fields: tuple[str, ...]

    @classmethod
    def from_json(cls, body: bytes, ledger: Ledger) -> Self:
        if len(body) > limits.API_BODY_BYTES:
            raise Refusal(Cause.BODY_TOO_LARGE, limit=limits.API_BODY_BYTES)
        try:
            # Numbers stay the text that was sent.
            sent = json.loads(
                body, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_unique
            )
        except (ValueError, RecursionError):
            sent = None
        if not isinstance(sent, dict):
            unread = cls({}, ledger)
            unread.errors.clear()  # That every field is missing would only distract.
            unread.add_error(
                None, ValidationError(_("Send one JSON object, with each field once."), "not_json")
            )
            return unread

        data, problems = dict(cls.defaults), {}
        for name, value in sent.items():
            field = cls.base_fields.get(name)
            # A misspelt `count` must not pass as the default of 1, nor a `delta` as nothing.
            if not field:
                problems[name] = ValidationError(_("There is no such field."), "unknown")
            elif not isinstance(value, (bool if isinstance(field, forms.BooleanField) else str) | None):
                problems[name] = ValidationError(_("This has the wrong JSON type."), "wrong_type")
            else:
                data[name] = "true" if value is True else value or ""
        form = cls(data, ledger)
        for name, problem in problems.items():
            form.errors[name] = form.error_class([problem])
        return form

    def fingerprints(self, path: str) -> list[str]:
        """The one to store, and after it any other that a stored key of the same request may have."""
        # Empty fields are left out, so that adding an optional one changes no fingerprint.
        given = {name: str(value) for name, value in self.cleaned_data.items() if value}
        found = [keys.digest(path, json.dumps(given, sort_keys=True))]
        if given.keys() <= set(self.first_release_fields):  # As release 0.1.0 stored it.
            values = {name: self.cleaned_data[name] for name in self.first_release_fields}
            found.append(keys.digest(f"{path} {values!r}"))
        return found


class RecordForm(ChangeForm, EntryFields):
    fromPlan = forms.BooleanField(required=False)

    defaults = {"count": "1", "state": "released"}
    first_release_fields = (
        "label",
        "epsilon",
        "count",
        "date",
        "category",
        "note",
        "state",
        "confirmOverspend",
    )

    @property
    def is_unplanned_release(self) -> bool:
        return self.cleaned_data["state"] == State.RELEASED and not self.cleaned_data["fromPlan"]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("repeats") == NEVER:
            self.cleaned_data["repeats"] = ""
        if self.cleaned_data.get("fromPlan") and self.cleaned_data.get("state") == State.PLANNED:
            self.add_error("fromPlan", ValidationError(_("Only a release can come from a plan."), "invalid"))


class ReleaseByIdForm(ChangeForm, ReleaseFields):
    epsilon = EpsilonField(label=_("ε per release"), required=False)

    first_release_fields = "count", "date", "confirmOverspend"


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("repeated field")
    return fields
