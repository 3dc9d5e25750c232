"""The People page, and what it leads to."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from calculator.people.directory import Directory
from calculator.people.forms.changing import ChangePersonForm
from calculator.people.forms.ending import RemovePersonForm
from calculator.people.forms.inviting import InviteToSeveralForm, NewLinkForm
from calculator.people.forms.names import OwnNameForm
from calculator.people.secrets import handle_secret_form
from calculator.web import cookies
from calculator.web.access import own_view, owned_by
from calculator.web.pages import page
from calculator.web.submission import handle_form


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return page(
        request, "people/people.html", directory=Directory(owned_by(request)), zone=cookies.zone(request)
    )


@own_view
def invite(request: HttpRequest) -> HttpResponse:
    return handle_secret_form(InviteToSeveralForm(request, Directory(owned_by(request))))


@own_view
def change(request: HttpRequest, number: int) -> HttpResponse:
    return handle_form(ChangePersonForm(request, Directory(owned_by(request)), number))


@own_view
def new_link(request: HttpRequest, number: int) -> HttpResponse:
    return handle_secret_form(NewLinkForm(request, Directory(owned_by(request)), number))


@own_view
def remove(request: HttpRequest, number: int) -> HttpResponse:
    return handle_form(RemovePersonForm(request, Directory(owned_by(request)), number))


@own_view
def own_name(request: HttpRequest) -> HttpResponse:
    return handle_form(OwnNameForm(request))
