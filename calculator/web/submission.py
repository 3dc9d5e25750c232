"""The one way in which a form changes stored work: once, and only if that is still as the form showed it."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from calculator.models import SentForm, keys
from calculator.web import cookies
from calculator.web.actions import ActionForm
from calculator.web.dates import time_name
from calculator.web.pages import Gone, MessageRedirect, page
from calculator.web.wording import sentences

DOUBLE_CLICK = timedelta(seconds=10)


def handle_form(form: ActionForm, **context: Any) -> HttpResponse:
    """The whole view, for a form that has a page to itself."""
    return submit(form) or form_page(form, **context)


def submit(form: ActionForm) -> MessageRedirect | None:
    """Where to go next; or None, with any reason on the form. The caller holds the locks of web/access.py."""
    if not form.is_bound:
        form.check_subject()
        return None
    form.check_session()
    if form.creates_workspace and form.is_valid():
        form.session.claim()  # First, as that is how a double click finds the workspace of its twin.
    names = keys.digest(form.submission), form.values_hash  # Up to 0.3.0, a form was stored under the second.
    earlier = SentForm.objects.filter(workspace=form.session.workspace, key__in=names).first()
    if earlier:
        form.is_repeat = True
        return _answer_repeat(form, earlier)

    form.check_subject()
    if form.is_valid():
        form.check_shown_values()
    if form.is_valid():
        with form.showing_refusals():
            return _save(form) if form.is_ready() else None
    return None


def form_page(form: ActionForm, **context: Any) -> HttpResponse:
    return page(form.request, form.template, form=form, back=form.back, **context)


@transaction.atomic
def _save(form: ActionForm) -> MessageRedirect:
    workspace = form.session.workspace
    done = form.save()
    done.saved_drafts.append(form.submission)
    if form.acts_once and workspace and form.session.workspace is workspace:  # Not after signing out.
        workspace.sent_forms.create(
            key=keys.digest(form.submission),
            values_hash=form.values_hash,
            sent_at=timezone.now(),
            location=done.url,
            deleted=done.deleted,
        )
    return done


def _answer_repeat(form: ActionForm, earlier: SentForm) -> MessageRedirect | None:
    """A double click sees the result. Otherwise the form comes back with a new token, to be sent on purpose."""
    if not earlier.values_hash:  # Nor was its time stored.
        return MessageRedirect(
            earlier.location, _("This form had already been sent, so it was not applied again.")
        )
    is_same = earlier.values_hash == form.values_hash
    when = time_name(earlier.sent_at, cookies.zone(form.request))
    if is_same:
        message = _("This form had already been sent, on %s, so it was not applied again.") % when
    else:
        message = _("This form had already been sent with other values, on %s. These were not saved.") % when
    result = MessageRedirect(earlier.location, message)
    result.saved_drafts.append(form.submission)
    if is_same and timezone.now() - earlier.sent_at < DOUBLE_CLICK:
        return result

    try:
        form.check_subject()
    except Gone as gone:  # It cannot be done a second time.
        if is_same:
            return result
        raise Gone(earlier.location, message) from gone
    if form.is_valid():
        form.check_shown_values()
    form.add_error(None, sentences([message, _("If you mean to do it a second time, send the form again.")]))
    return None
