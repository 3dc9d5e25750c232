"""What all forms share, and what makes one that changes something safe to send twice or late."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from calculator.domain.refusals import Cause, Refusal
from calculator.domain.totals import Overspend
from calculator.models import keys
from calculator.web.wording import explain, located

_FIELD_AT_FAULT = {
    Cause.NAME_IN_USE: "name",
    Cause.NEEDS_REASON: "reason",
    Cause.SAME_BUDGET: "epsilonBudget",
    Cause.MORE_THAN_PLANNED: "count",
    Cause.SERIES_ENDS_TOO_LATE: "times",
}


@dataclass(frozen=True, slots=True)
class Section:
    """Fields in a row. With a summary, they are folded away until they are used."""

    summary: object
    fields: list[forms.BoundField]
    is_open: bool = True


@dataclass(frozen=True, slots=True)
class Difference:
    label: object
    before: str
    now: str
    typed: str


class Form(forms.Form):
    """The class attributes are what templates/forms/ shows around the fields."""

    form_id = ""
    title: object = ""
    intro: object = ""
    button: object = _("Save")
    is_dangerous = False
    folds: Sequence[tuple[object, Sequence[str]]] = ()

    @property
    def error_summary(self) -> list[tuple[str, str]]:
        """Each error, after the id of the field that it links to. Those of the whole form come first."""
        return [
            (self[name].auto_id if name in self.fields else "", str(message))
            for name, messages in sorted(self.errors.items(), key=lambda item: item[0] in self.fields)
            for message in messages
        ]

    @property
    def sections(self) -> Iterator[Section]:
        folded = {name for _summary, names in self.folds for name in names}
        shown = [field for field in self.visible_fields() if field.name not in folded]
        ticks = [field for field in shown if field.widget_type == "checkbox"]
        yield Section("", [field for field in shown if field not in ticks])
        for summary, names in self.folds:
            if fields := [self[name] for name in names if name in self.fields]:
                is_used = any(
                    field.errors or field.value() not in (None, "", field.field.initial) for field in fields
                )
                yield Section(summary, fields, is_used)
        yield Section("", ticks)

    def refuse(self, refusal: Refusal) -> None:
        if (name := _FIELD_AT_FAULT.get(refusal.cause)) in self.fields:
            self.add_error(name, located(self[str(name)].label, explain(refusal)))
        else:
            self.add_error(None, explain(refusal))


class ActionForm(Form):
    """A form that changes something. views/submission.py carries it out.

    Each copy has its own `submission` token, and holds in `seen` the `facts` that it was made from: texts that
    are the same in every language. A form that `edits` has a field for each fact, which starts with that text.
    Its `identity`, the token with the values, is the same for a repeat.
    """

    submission = forms.CharField(required=False, widget=forms.HiddenInput, initial=keys.new_token)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    edits = False
    fact_labels: Mapping[str, object] = {}
    data: dict[str, Any]

    def __init__(
        self,
        data: Mapping[str, str] | None = None,
        *,
        facts: Mapping[str, str] | None = None,
        initial: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        self.facts, self.differences = dict(facts or {}), list[Difference]()
        initial = {
            **(self.facts if self.edits else {}),
            **(initial or {}),
            "seen": json.dumps(self.facts, ensure_ascii=False),
        }
        super().__init__(data, initial=initial, **options)
        if data is not None:  # A field that a script leaves out keeps what the page would have shown.
            shown = {name: self.get_initial_for_field(field, name) for name, field in self.fields.items()}
            self.data = {name: text for name, text in shown.items() if text} | dict(data)
            self.data["submission"] = self.data["submission"] or shown["submission"]
        # Back shows newer facts beside the same token. That is still a repeat, unless it edits those facts.
        ignored = "csrf", "confirm", "seenSession" if self.edits else "seen"
        self.identity = json.dumps(
            sorted(item for item in self.data.items() if not item[0].startswith(ignored))
        )

    @property
    def seed(self) -> str:
        """For a secret: the same only for a repeat of this form."""
        return keys.digest("seed", self.identity)

    @property
    def facts_seen(self) -> dict[str, str]:
        with suppress(ValueError, AttributeError, RecursionError):
            return {name: str(text) for name, text in json.loads(self.data.get("seen", "")).items()}
        return self.facts

    def is_at_stake(self, fact: str) -> bool:
        return True

    def is_stale(self) -> bool:
        """If so, the form is brought up to date for sending again: what the user did not change follows suit."""
        seen = self.facts_seen
        for name in filter(self.is_at_stake, {**seen, **self.facts}):
            before, now = seen.get(name, ""), self.facts.get(name, "")
            if before == now:
                continue
            typed = ""
            if self.edits and name in self.fields:
                typed = self.data.get(name, "").replace("\r\n", "\n")
                if typed == before:
                    self.data[name], typed = now, ""
            label = self.fact_labels.get(name) or (self[name].label if name in self.fields else name)
            self.differences.append(Difference(label, before, now, typed))
        if self.differences:
            self.data["seen"] = self.initial["seen"]
            self.add_error(
                None,
                _(
                    "This changed after you opened the form, so nothing was done. Compare the versions below, and send the form again to go ahead."
                ),
            )
        return bool(self.differences)

    def is_confirmed(self, name: str, about: object, question: object, label: object) -> bool:
        """Asks with a tick box, whose name starts with "confirm". A tick holds only for what it was `about`."""
        self.fields[name] = forms.BooleanField(label=str(label), required=False)
        self.fields[f"{name}For"] = forms.CharField(widget=forms.HiddenInput, required=False)
        is_ticked = self.data.get(name) in ("on", "true") and self.data.get(f"{name}For", str(about)) == str(
            about
        )
        self.data |= {name: "on" if is_ticked else "", f"{name}For": str(about)}
        if not is_ticked:
            self.add_error(name, str(question))
        return is_ticked

    def accepts(self, overspend: Overspend, hint: str = "") -> bool:
        """For a form that records a release, which may already have happened."""
        advice = _("If it has already happened, tick the box and send the form again.")
        return self.is_confirmed(
            "confirmOverspend",
            (str(overspend.asked), str(overspend.shortfall), overspend.scope and str(overspend.scope.start)),
            f"{hint} {advice}".strip(),
            _("This release has already happened. Record it, although it is over the budget."),
        )
