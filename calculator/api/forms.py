"""The bodies and queries that the API takes. Each change is a form with a `save()`, as on the pages."""

import json
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from calculator.domain import limits
from calculator.domain.entries import State
from calculator.domain.notation import exact_text
from calculator.domain.refusals import Cause, Refusal
from calculator.ledgers.forms.entry_fields import DESCRIBING_FIELDS, NEVER, EntryFields
from calculator.ledgers.forms.search import RangeForm
from calculator.models import EntryWriter, Grant, keys
from calculator.web.fields import ChoiceField, CountField, DateField, EpsilonField, NoteField
from calculator.web.forms import Form


class EntryListForm(RangeForm):
    after = CountField(label="after", allow_zero=True, required=False)
    state = ChoiceField(label="state", choices=[(state, state) for state in State], required=False)


class ChangeForm(Form):
    """Made from a JSON object."""

    confirmOverspend = forms.BooleanField(required=False)
    confirmFuture = forms.BooleanField(required=False)
    dryRun = forms.BooleanField(required=False)

    defaults: Mapping[str, str] = {}

    def __init__(self, sent: Mapping[str, object], grant: Grant) -> None:
        texts, problems = dict(self.defaults), {}
        for name, value in sent.items():
            try:
                texts[name] = self._text_of(name, value)
            except ValidationError as problem:
                problems[name] = problem
        super().__init__(texts)
        self.read_dates_in(grant.ledger.zone)
        for name, error in problems.items():
            self.errors[name] = self.error_class([error])

    def save(self, writer: EntryWriter) -> int:
        """Gives the number of the entry to answer with."""
        raise NotImplementedError

    def advice_on_overspend(self, writer: EntryWriter) -> dict[str, Any]:
        """Fields to add to the refusal. A `hint` joins its message."""
        return {}

    def fingerprint(self, path: str) -> str:
        """Tells a retry from another request. Empty fields are left out, so a new optional one changes none."""
        given = {name: str(value) for name, value in self.cleaned_data.items() if value}
        return keys.digest(path, json.dumps(given, sort_keys=True))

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

    def save(self, writer: EntryWriter) -> int:
        entries = self.entries(writer)
        confirmed = self.cleaned_data["confirmOverspend"] and self.is_release
        if not self.cleaned_data["fromPlan"]:
            return writer.record(entries, confirmed=confirmed, repeats=self.cycle)

        [release] = entries
        plan = writer.plan_for(release)
        if not plan:
            raise Refusal(Cause.NO_SUCH_PLAN)
        given = {
            name: value for name, value in self.cleaned_data.items() if name in DESCRIBING_FIELDS and value
        }
        return writer.release(plan, release.count, release.date, confirmed=confirmed, **given)

    def advice_on_overspend(self, writer: EntryWriter) -> dict[str, Any]:
        entries = self.entries(writer)
        if self.cycle:
            return {"timesThatFit": str(len(writer.fitting(entries)))}
        if self.is_release and not self.cleaned_data["fromPlan"]:
            plan = writer.plan_for(entries[0])
            if plan:
                hint = gettext(
                    "Planned entry %s has this label and ε. To release from it, send fromPlan (--from-plan)."
                )
                return {"plannedEntry": plan.number, "hint": hint % plan.number}
        return {}


class ReleaseByIdForm(ChangeForm):
    count = CountField(label=_("How many were released"))
    date = DateField(label=_("Date of release"), required=False)
    note = NoteField(label=_("Note"), required=False)
    epsilon = EpsilonField(label=_("ε per release"), required=False)

    def __init__(self, sent: Mapping[str, object], grant: Grant, number: int) -> None:
        super().__init__(sent, grant)
        self.number = number

    def save(self, writer: EntryWriter) -> int:
        values = self.cleaned_data
        plan = writer.ledger.entries.plans().filter(number=self.number).first()
        if not plan:
            raise Refusal(Cause.NOT_PLANNED)
        if values["epsilon"] not in (None, plan.epsilon):
            raise Refusal(Cause.EPSILON_DIFFERS, epsilon=exact_text(plan.epsilon))
        return writer.release(
            plan, values["count"], values["date"], note=values["note"], confirmed=values["confirmOverspend"]
        )


def read_object(body: bytes) -> dict[str, object]:
    """Numbers stay the text that was sent. Raises `ValidationError` unless it is one JSON object."""
    if len(body) > limits.API_BODY_BYTES:
        raise Refusal(Cause.BODY_TOO_LARGE, limit=limits.API_BODY_BYTES)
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
