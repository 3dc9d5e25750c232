"""What is stored, the connected browsers, and deleting everything."""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from calculator.models.writers import workspaces
from calculator.people.forms.data import (
    DeleteEverythingForm,
    DisconnectForm,
    RecoverForm,
    RecoveryKeyForm,
    SignOutForm,
    WorkspaceForm,
    connection_facts,
)
from calculator.people.saved_work import SavedWork
from calculator.web import cookies
from calculator.web.access import own_view
from calculator.web.middleware import MessageRedirect
from calculator.web.pages import form_page, page, posted
from calculator.web.session import session_of
from calculator.web.submission import submit


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    session = session_of(request)
    facts = connection_facts(session.browser)
    return page(
        request,
        "people/data.html",
        session=session,
        saved_work=SavedWork.of(session.workspace),
        zone=cookies.zone(request),
        key_form=RecoveryKeyForm(facts=facts, auto_id=False),
        sign_out_form=SignOutForm(facts=facts, auto_id=False),
        form=RecoverForm(),
    )


@own_view
def sign_out(request: HttpRequest) -> HttpResponse:
    session = session_of(request)
    if request.method != "POST":
        return redirect("data")
    if not session.browser:
        return MessageRedirect(reverse("data"), _("Signed out."))
    form = SignOutForm(posted(request), facts=connection_facts(session.browser))

    def change() -> MessageRedirect:
        session.sign_out()
        back = session.workspace and session.workspace.has_work
        return MessageRedirect(
            reverse("data"),
            _("Signed out. The work that you left aside is open again.") if back else _("Signed out."),
        )

    return submit_for_connection(request, form, change) or form_page(request, form, reverse("data"))


@own_view
def disconnect(request: HttpRequest, browser: UUID) -> HttpResponse:
    session = session_of(request)
    others = session.browser.workspace.browsers.exclude(pk=session.browser.pk) if session.browser else None
    other = others.filter(pk=browser).first() if others else None
    if not other:
        return MessageRedirect(reverse("data"), _("That browser is not connected."))
    form = DisconnectForm(posted(request))

    def change() -> MessageRedirect:
        other.delete()
        return MessageRedirect(reverse("data"), _("The browser is disconnected."))

    return submit(request, form, change) or form_page(request, form, reverse("data"), subject=other.name)


@own_view
def delete_everything(request: HttpRequest) -> HttpResponse:
    session = session_of(request)
    work = SavedWork.of(session.workspace)
    form = DeleteEverythingForm(posted(request), facts=connection_facts(session.browser) | work.facts)

    def change() -> MessageRedirect:
        message = _(
            "This browser’s settings were deleted. It is connected to no saved work, so nothing else was."
        )
        if workspace := session.workspace:
            workspaces.discard(workspace)
            session.sign_out()
            message = _("Everything that was listed has been deleted.")
        done = MessageRedirect(reverse("data"), message)
        for name in "recent", "theme", "places", "checked":
            cookies.write(done, name, "")
        return done

    return submit_for_connection(request, form, change) or form_page(
        request, form, reverse("data"), "people/delete-everything.html", saved_work=work, session=session
    )


def submit_for_connection(
    request: HttpRequest, form: WorkspaceForm, change: Callable[[], MessageRedirect]
) -> MessageRedirect | None:
    if form.is_for_another_connection:
        return MessageRedirect(
            reverse("data"),
            _("The work that this form was for is no longer open in this browser, so nothing more was done."),
        )
    return submit(request, form, change)
