"""Making a recovery key, and using one."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from calculator.models import Workspace, keys
from calculator.models.writers import workspaces
from calculator.people.forms.data import (
    JoinForm,
    LeaveAsideForm,
    RecoverForm,
    RecoveryKeyForm,
    connection_facts,
)
from calculator.people.saved_work import SavedWork
from calculator.people.views.data import submit_for_connection
from calculator.web.access import get_or_post, own_view
from calculator.web.middleware import MessageRedirect
from calculator.web.pages import form_page, page, posted
from calculator.web.session import session_of
from calculator.web.submission import is_still_shown, secret_address, secret_of


@own_view
def new_key(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _key_page(request, request.GET.get("shown", "")) or redirect("data")
    browser = session_of(request).claim()
    form = RecoveryKeyForm(posted(request), facts=connection_facts(browser))

    def change() -> MessageRedirect:
        browser.replace_recovery_key(_key(request, form.seed))
        return MessageRedirect(reverse("data"), "")

    if done := submit_for_connection(request, form, change):
        return _key_page(request, form.seed, is_repeat=done.is_repeat) or done
    return form_page(request, form, reverse("data"))


@get_or_post
def download_key(request: HttpRequest) -> HttpResponse:
    """The server has only a hash, so the page that shows the key posts it back."""
    key, workspace = request.POST.get("key", ""), session_of(request).workspace
    if not workspace or workspace != Workspace.with_key(key):
        return MessageRedirect(
            reverse("data"), _("That is not the current recovery key of this browser’s work.")
        )
    disposition = content_disposition_header(True, "epsbudget-recovery-key.txt")
    return HttpResponse(f"{key}\n", "text/plain; charset=utf-8", headers={"Content-Disposition": disposition})


@get_or_post
def recover(request: HttpRequest, form_class: type[RecoverForm] = RecoverForm) -> HttpResponse:
    """Opening the same work again changes nothing, so these forms need no receipt."""
    session, form = session_of(request), RecoverForm(posted(request))
    if not form.is_valid():
        return _recover_page(request, form)
    key = form.cleaned_data["key"]
    with transaction.atomic():
        if found := Workspace.with_key(key):
            session.lock(found)
        if not found or found != Workspace.with_key(key):  # It may have ended while this waited for the lock.
            form.add_error(
                "key", _("No saved work has this recovery key. Check it, and that it is your newest key.")
            )
            return _recover_page(request, form)

        own = session.workspace
        if own and own != found and own.has_work and form_class is not LeaveAsideForm:
            work = SavedWork.of(own)
            data = posted(request) if form_class is JoinForm else None
            join = JoinForm(data, facts=connection_facts(session.browser) | work.facts, initial={"key": key})
            if not join.is_valid() or (not join.is_for_another_connection and join.is_stale()):
                aside = LeaveAsideForm(initial={"key": key}, auto_id=False)
                return page(request, "people/join.html", form=join, aside_form=aside, saved_work=work)
            if not join.is_for_another_connection:
                workspaces.move(own, found)
                session.sign_out()
        session.open(found)
    return MessageRedirect(reverse("data"), _("Your saved work is now open in this browser."))


def _recover_page(request: HttpRequest, form: RecoverForm) -> HttpResponse:
    return form_page(request, form, reverse("data"), action=reverse("recover"))


def _key(request: HttpRequest, seed: str) -> str:
    return keys.as_recovery_key(secret_of(request, seed))


def _key_page(request: HttpRequest, seed: str, *, is_repeat: bool = False) -> HttpResponse | None:
    key, workspace = _key(request, seed), session_of(request).workspace
    stored = workspace and workspace.recovery_keys.filter(key_hash=keys.recovery_digest(key)).first()
    if not stored or not is_still_shown(stored.made_at):
        return None
    return page(
        request,
        "people/key.html",
        secret=key,
        is_repeat=is_repeat,
        saved_work=SavedWork.of(workspace),
        address=secret_address(request, seed),
    )
