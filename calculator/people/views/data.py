"""What is stored, the connected browsers, the recovery key, and deleting everything."""

from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.models import Workspace, keys
from calculator.models.writers import workspaces
from calculator.people import pending_key
from calculator.people.forms.data import (
    DeleteEverythingForm,
    DisconnectForm,
    RecoveryKeyForm,
    SignOutForm,
)
from calculator.people.forms.recovery import JoinForm, LeaveAsideForm, RecoverForm
from calculator.people.saved_work import SavedWork
from calculator.people.secrets import handle_secret_form
from calculator.web import cookies
from calculator.web.access import get_or_post, own_view
from calculator.web.errors import subject_gone
from calculator.web.pages import Gone, MessageRedirect, page
from calculator.web.session import session_of
from calculator.web.submission import handle_form, submit


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    session = session_of(request)
    response = page(
        request,
        "people/data.html",
        saved_work=SavedWork.of(session.workspace),
        zone=cookies.zone(request),
        key_form=RecoveryKeyForm(request, auto_id=False),
        sign_out_form=SignOutForm(request, auto_id=False),
        form=RecoverForm(request),
    )
    pending_key.forget(response)  # Cancelling the choice leads here.
    return response


@own_view
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("data")
    form = SignOutForm(request)
    return handle_form(form, saved_work=form.saved_work)


@own_view
def disconnect(request: HttpRequest, browser: UUID) -> HttpResponse:
    return handle_form(DisconnectForm(request, browser), zone=cookies.zone(request))


@own_view
def delete_everything(request: HttpRequest) -> HttpResponse:
    workspace = session_of(request).workspace
    if workspace and request.method == "POST":
        workspaces.lock_ledgers(workspace)  # Before they are listed, as one may be changing hands.
    form = DeleteEverythingForm(request)
    return handle_form(form, saved_work=form.saved_work)


@own_view
def new_key(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and "shown" not in request.GET:
        return redirect("data")
    return handle_secret_form(RecoveryKeyForm(request))


@get_or_post
def download_key(request: HttpRequest) -> HttpResponse:
    """The server has only a hash, so the page that shows the key posts it back."""
    key, workspace = request.POST.get("key", ""), session_of(request).workspace
    if not workspace or workspace != Workspace.with_key(keys.recovery_digest(key)):
        return MessageRedirect(
            reverse("data"), _("That is not the current recovery key of this browser’s work.")
        )
    disposition = content_disposition_header(True, "epsbudget-recovery-key.txt")
    return HttpResponse(f"{key}\n", "text/plain; charset=utf-8", headers={"Content-Disposition": disposition})


# The next three lock two workspaces at once, which `own_view` would take in the wrong order.


@get_or_post
def recover(request: HttpRequest) -> HttpResponse:
    return handle_form(RecoverForm(request))


@get_or_post
def leave_aside(request: HttpRequest) -> HttpResponse:
    return _choose(LeaveAsideForm(request))


@get_or_post
def join(request: HttpRequest) -> HttpResponse:
    return _choose(JoinForm(request))


def _choose(form: LeaveAsideForm) -> HttpResponse:
    """One page shows both choices."""
    request = form.request
    try:
        with transaction.atomic():
            done = submit(form)
    except Gone as gone:
        return subject_gone(request, gone)
    if done:
        return done
    aside_form, join_form = form, JoinForm(request, is_blank=True)
    if isinstance(form, JoinForm):
        aside_form, join_form = LeaveAsideForm(request, is_blank=True), form
    return page(
        request,
        "people/join.html",
        form=form,
        aside_form=aside_form,
        join_form=join_form,
        saved_work=form.saved_work,
    )
