"""The one way in which a form changes stored work: once, and only if that is still as the form showed it."""

from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from calculator.models import SentForm, keys
from calculator.web.actions import ActionForm
from calculator.web.pages import MessageRedirect, page, path_in_any_language, query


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
    repeat = _answer_to_repeat(form)
    if repeat:
        return repeat

    form.check_subject()
    if form.is_valid():
        form.check_shown_values()
    if form.is_valid():
        with form.showing_refusals():
            return _save(form) if form.is_ready() else None
    return None


def form_page(form: ActionForm, **context: Any) -> HttpResponse:
    request = form.request
    if not form.is_bound:
        # With its token in the address, Back brings the same form and not a new one, even without script.
        if request.GET.get("form"):
            form.submission = request.GET["form"]
        elif request.headers.get("Sec-Fetch-Mode") == "navigate":
            return redirect(request.path + query({**request.GET.dict(), "form": form.submission}))
    return page(request, form.template, form=form, back=form.back, **context)


@transaction.atomic
def _save(form: ActionForm) -> MessageRedirect:
    workspace = form.session.workspace
    done = form.save()
    done.submission = form.submission
    if workspace and form.session.workspace is workspace:  # Not after signing out.
        effect = form.edited_state() if form.edits else form.effect
        SentForm(
            workspace=workspace, key=_key(form), location=done.url, effect=effect, deleted=done.deleted
        ).keep()
    return done


def _answer_to_repeat(form: ActionForm) -> MessageRedirect | None:
    sent = SentForm.objects.filter(workspace=form.session.workspace)
    earlier = sent.filter(key=_key(form)).first()
    while earlier and not form.stands(earlier.effect):
        form.times_undone += 1  # Which gives it a new key, and any secret that it makes a new value.
        earlier = sent.filter(key=_key(form)).first()
    if not earlier:
        return None
    message = _("This form had already been sent, so it was not applied again.")
    done = MessageRedirect(earlier.location, message, is_repeat=True)
    done.submission = form.submission
    return done


def _key(form: ActionForm) -> str:
    """Without the language, so that switching does not make a form new."""
    return keys.digest(path_in_any_language(form.request), form.identity)
