"""A form that changes something. web/submission.py carries it out."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from calculator.domain.refusals import Refusal
from calculator.domain.totals import Overspend
from calculator.models import Grant, keys
from calculator.web import cookies
from calculator.web.fields import ConfirmationField
from calculator.web.forms import Form
from calculator.web.in_view import PeriodInView
from calculator.web.pages import MessageRedirect, ledger_url, path_in_any_language
from calculator.web.session import session_of
from calculator.web.wording import explain_overspend

TOKEN_CHARACTERS = 64  # It comes back in a cookie.


@dataclass(frozen=True, slots=True)
class Difference:
    label: object
    before: str
    now: str
    typed: str


class Unanswered(Exception):
    """Ends `save()` where the form has asked a question, which says all that needs saying."""


class UpdatableField(forms.BoundField):
    form: "ActionForm"

    def value(self) -> Any:
        return self.form.updated_values.get(self.name, super().value())


class ActionForm(Form):
    """A subclass writes `save()`, and `shown_values()` if it is about something that may change meanwhile.

    Each copy of the form carries three hidden values: `submission`, a token of its own; `seen`, its shown
    values; and `seenSession`, the saved work that was open.
    """

    template = "web/form-page.html"
    edits = False  # Whether each shown value is the starting text of the field with its name.
    creates_workspace = False  # Whether it can be a browser's first save.
    acts_once = True  # Only a form that changes no stored work can do without.
    shown_labels: Mapping[str, object] = {}  # For the shown values that have no field.
    changed_message = _(
        "This changed after you opened the form, so nothing was done. Compare the versions below, and send the form again to go ahead."
    )
    bound_field_class = UpdatableField

    def __init__(self, request: HttpRequest, *, is_blank: bool = False, **options: Any) -> None:
        """A form `is_blank` where it stands on a page that may be the answer to another form."""
        self.request, self.session = request, session_of(request)
        self.differences: list[Difference] = []
        self.updated_values: dict[str, str] = {}
        self.is_up_to_date = False
        self.is_repeat = False  # Whether its token has acted before.
        initial = self.initial_values()
        if self.edits:
            initial = self.shown | initial

        if request.method == "POST" and not is_blank:
            super().__init__(self._defaults() | initial | request.POST.dict(), initial=initial, **options)
        else:
            super().__init__(initial=initial, **options)
        self.submission: str = self.data.get("submission", "")[:TOKEN_CHARACTERS] or keys.new_token()

    def _defaults(self) -> dict[str, Any]:
        """A field that a script leaves out keeps what the page would have shown. A tick box is then unticked."""
        defaults = {}
        for name, field in self.base_fields.items():
            if field.initial and not isinstance(field, forms.BooleanField):
                defaults[name] = field.initial
        return defaults

    # What a subclass provides

    def save(self) -> MessageRedirect:
        """Runs in a transaction. A `Refusal` or an `Overspend` undoes it, and becomes the form's error."""
        raise NotImplementedError

    @property
    def back(self) -> str:
        """Where Cancel leads."""
        raise NotImplementedError

    def initial_values(self) -> dict[str, str]:
        return {}

    def shown_values(self) -> dict[str, str]:
        """What the form is about, as texts that are the same in every language."""
        return {}

    def is_at_stake(self, name: str) -> bool:
        """Whether a change of this shown value matters to what was sent."""
        return True

    def check_subject(self) -> None:
        """Raises `Gone` if there is no longer anything for this form to do."""

    def is_ready(self) -> bool:
        """A valid form that is not comes back without an error, to show what it is about to do."""
        return True

    def draft_subject(self) -> list[object]:
        return [path_in_any_language(self.request), sorted(self.request.GET.items())]

    # What it can use

    def done(self, message: object) -> MessageRedirect:
        return MessageRedirect(self.back, message)

    def is_confirmed(self, name: str, about: Iterable[object], question: object) -> bool:
        """Asks with the `ConfirmationField` of this name. A tick holds only for what it was `about`."""
        field = self.fields[name]
        assert isinstance(field, ConfirmationField)
        field.widget.about = " ".join(map(str, about))
        if field.widget.holds(self.cleaned_data.get(name)):
            return True
        self.add_error(name, str(question))
        return False

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """A refusal or an overspend ends the block, and becomes the form's error."""
        try:
            yield
        except Unanswered:
            pass
        except Refusal as refusal:
            self.refuse(refusal)
        except Overspend as overspend:
            self.add_error(None, explain_overspend(overspend, cookies.places(self.request)))

    # Telling a repeat, and a form that is out of date

    def sent_values(self) -> dict[str, object]:
        """Without the answers to questions, which a repeat after Back does not have."""
        values: dict[str, object] = {}
        for name, field in (self.base_fields | self.fields).items():
            if not isinstance(field, ConfirmationField):
                values[name] = self.request.POST.get(name)
        return values

    @property
    def next_submission(self) -> str:
        """The token for the page to carry. One that has acted is never offered again."""
        return keys.new_token() if self.is_repeat else self.submission

    @property
    def values_hash(self) -> str:
        """The same for this copy of the form with these values, in either language. Stored, so it stays as it is."""
        values = json.dumps([self.submission, self.sent_values(), 0], sort_keys=True)
        return keys.digest(path_in_any_language(self.request), values)

    @cached_property
    def shown(self) -> dict[str, str]:
        return self.shown_values()

    @property
    def seen(self) -> str:
        """A form that comes back with a typing mistake is still about what it showed at first."""
        if self.is_up_to_date or "seen" not in self.data:
            return json.dumps(self.shown, ensure_ascii=False)
        return str(self.data["seen"])

    @property
    def is_for_other_work(self) -> bool:
        seen, browser = self.data.get("seenSession"), self.session.browser
        if seen is None:
            return False
        if seen:
            return bool(seen != self.session.fingerprint)
        # Nothing was open then. Work that this browser has begun since is its own; work opened by key may not be.
        return bool(browser and browser.has_used_key)

    def check_session(self) -> None:
        if self.session.browser and self.is_for_other_work:
            self.add_error(
                None,
                _(
                    "Since you opened this form, other saved work has been opened in this browser. Send the form again to use that."
                ),
            )

    def check_shown_values(self) -> None:
        """If any has changed, the form comes back with both versions, ready to be sent again."""
        seen, self.is_up_to_date = self._seen_values(), True
        for name in seen | self.shown:
            before, now = seen.get(name, ""), self.shown.get(name, "")
            if before != now and self.is_at_stake(name):
                self._add_difference(name, before, now)
        if self.differences:
            self.add_error(None, self.changed_message)

    def _seen_values(self) -> dict[str, str]:
        try:
            return {name: str(text) for name, text in json.loads(self.data["seen"]).items()}
        except (KeyError, ValueError, AttributeError, RecursionError):
            return self.shown  # A script that sends none asks for no check.

    def _add_difference(self, name: str, before: str, now: str) -> None:
        label, typed = self.shown_labels.get(name, name), ""
        if self.edits and name in self.fields:
            label = self[name].label
            typed = self.data.get(name, "").replace("\r\n", "\n")
            if typed == before:  # A field that the user left alone follows the change.
                self.updated_values[name], typed = now, ""
        self.differences.append(Difference(label, before, now, typed))


class LedgerActionForm(ActionForm):
    """About one ledger, which the visitor uses through `grant`."""

    is_for_one_period = False  # Whether the period in view decides what it does.

    def __init__(self, request: HttpRequest, grant: Grant, **options: Any) -> None:
        self.grant, self.ledger, self.subject = grant, grant.ledger, grant.ledger.name
        self.in_view = PeriodInView(self.ledger, request.GET)
        super().__init__(request, **options)
        self.read_dates_in(self.ledger.zone)

    @property
    def back(self) -> str:
        return ledger_url(self.request, self.ledger)

    def draft_subject(self) -> list[object]:
        return [self.ledger.pk]

    @property
    def draft_period(self) -> str:
        period = self.in_view.period or self.in_view.current
        return str(period.start) if period and self.is_for_one_period else ""

    def done_on(self, day: date | None, message: object, until: date | None = None) -> MessageRedirect:
        """After a change that counts on this day, or `until` a later one."""
        return self.in_view.redirect_to(day, message, until=until, back=self.back)
