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
    OwnerForm,
    RecoverForm,
    RecoveryKeyForm,
    SignOutForm,
    connection_facts,
)
from calculator.people.saved_work import Holdings
from calculator.web import cookies
from calculator.web.access import own_view
from calculator.web.middleware import Notice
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
        holdings=Holdings.of(session.owner),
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
        return Notice(reverse("data"), _("Signed out."))
    form = SignOutForm(posted(request), facts=connection_facts(session.browser))

    def change() -> Notice:
        session.sign_out()
        back = session.owner and session.owner.has_work
        return Notice(
            reverse("data"),
            _("Signed out. The work that you left aside is open again.") if back else _("Signed out."),
        )

    return submit_for_connection(request, form, change) or form_page(request, form, reverse("data"))


@own_view
def disconnect(request: HttpRequest, browser: UUID) -> HttpResponse:
    session = session_of(request)
    others = session.browser.owner.browsers.exclude(pk=session.browser.pk) if session.browser else None
    other = others.filter(pk=browser).first() if others else None
    if not other:
        return Notice(reverse("data"), _("That browser is not connected."))
    form = DisconnectForm(posted(request))

    def change() -> Notice:
        other.delete()
        return Notice(reverse("data"), _("The browser is disconnected."))

    return submit(request, form, change) or form_page(request, form, reverse("data"), subject=other.name)


@own_view
def delete_everything(request: HttpRequest) -> HttpResponse:
    session = session_of(request)
    work = Holdings.of(session.owner)
    form = DeleteEverythingForm(posted(request), facts=connection_facts(session.browser) | work.facts)

    def change() -> Notice:
        message = _(
            "This browser’s settings were deleted. It is connected to no saved work, so nothing else was."
        )
        if owner := session.owner:
            workspaces.discard(owner)
            session.sign_out()
            message = _("Everything that was listed has been deleted.")
        done = Notice(reverse("data"), message)
        for name in "recent", "theme", "places", "checked":
            cookies.write(done, name, "")
        return done

    return submit_for_connection(request, form, change) or form_page(
        request, form, reverse("data"), "people/delete-everything.html", holdings=work, session=session
    )


def submit_for_connection(
    request: HttpRequest, form: OwnerForm, change: Callable[[], Notice]
) -> Notice | None:
    if form.is_for_another_connection:
        return Notice(
            reverse("data"),
            _("The work that this form was for is no longer open in this browser, so nothing more was done."),
        )
    return submit(request, form, change)
