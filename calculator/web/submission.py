"""The one way in which a form changes stored work: once, and only if that is still as the form showed it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from calculator.domain.refusals import Refusal
from calculator.domain.totals import Overspend
from calculator.models import SentForm, keys
from calculator.web import cookies
from calculator.web.forms import ActionForm, Form
from calculator.web.middleware import MessageRedirect
from calculator.web.session import session_of
from calculator.web.wording import explain_overspend

SECRET_SHOWN_FOR = timedelta(hours=1)


def submit(
    request: HttpRequest,
    form: ActionForm,
    change: Callable[[], MessageRedirect],
    *,
    deletes: UUID | None = None,
) -> MessageRedirect | None:
    """Where to go next; or None, with any reason on the form. The caller holds the locks of browser/access.py."""
    if not form.is_bound:
        return None
    if again := repeat_of(request, form):
        return again
    session = session_of(request)
    workspace = session.workspace
    if form.data.get("seenSession") not in (None, "", session.fingerprint):
        form.add_error(
            None,
            _(
                "Since you opened this form, other saved work has been opened in this browser. Send the form again to use that."
            ),
        )
    if not form.is_valid() or form.is_stale():
        return None
    with refusals_on(form, request), transaction.atomic():
        done = change()
        if workspace and session.workspace is workspace:  # Not after signing out.
            SentForm(workspace=workspace, key=_key(request, form), location=done.url, deleted=deletes).keep()
        return done
    return None


def repeat_of(request: HttpRequest, form: ActionForm) -> MessageRedirect | None:
    workspace = session_of(request).workspace
    if (
        workspace
        and form.is_bound
        and (receipt := workspace.sent_forms.filter(key=_key(request, form)).first())
    ):
        again = _("This form had already been sent, so it was not applied again.")
        return MessageRedirect(receipt.location, again, is_repeat=True)
    return None


def _key(request: HttpRequest, form: ActionForm) -> str:
    """Without the language, so that switching does not make a form new."""
    return keys.digest(_path_in_any_language(request), form.identity)


def _path_in_any_language(request: HttpRequest) -> str:
    return request.path.split("/", 2)[2]


@contextmanager
def refusals_on(form: Form, request: HttpRequest) -> Iterator[None]:
    """A refusal or an overspend ends the block and becomes the form's error."""
    try:
        yield
    except Refusal as refusal:
        form.refuse(refusal)
    except Overspend as overspend:
        form.add_error(None, explain_overspend(overspend, cookies.places(request)))


def secret_of(request: HttpRequest, seed: str) -> str:
    """The secret that this browser makes with the form that has this seed, however often it asks."""
    browser = session_of(request).browser
    return keys.derive("form", str(browser and browser.pk), seed)


def is_still_shown(made_at: datetime | None) -> bool:
    return bool(made_at and made_at > timezone.now() - SECRET_SHOWN_FOR)


def secret_address(request: HttpRequest, seed: str) -> str:
    """Where the language links of a secret's page lead."""
    return f"{_path_in_any_language(request)}?shown={seed}"
