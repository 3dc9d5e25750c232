"""Rendering a page, and the addresses that lead from one to the next."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import get_language

from calculator.models import Ledger
from calculator.web import cookies
from calculator.web.session import session_of

# The parameters that say where in a ledger the visitor is.
PLACE = "date", "period", "q", "state", "since", "until", "series", "skip", "page"


class MessageRedirect(HttpResponseRedirect):
    """A redirect that says what happened. The message is passed on only once the change has been committed."""

    def __init__(self, location: str, message: object, *, deleted: UUID | None = None) -> None:
        super().__init__(location)
        self.message = str(message)
        self.deleted = deleted  # A ledger or a scenario, so that Back can be told what became of it.
        self.saved_drafts: list[str] = []  # By token or by name, for the script to drop.
        self.level = messages.INFO


class Gone(Exception):
    """What a page is about no longer exists, or is no longer in the state that the page is for."""

    def __init__(self, location: str, message: object) -> None:
        super().__init__(location)
        self.location, self.message = location, message


def page(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    """The error summary lists the problems of `form`, or else the given `errors`."""
    if "form" in context:
        context.setdefault("errors", context["form"].error_summary)
    return render(request, template, context, status=status)


def query_params(request: HttpRequest, *names: str) -> dict[str, str]:
    """Those of the address's parameters."""
    return {name: request.GET[name] for name in names if request.GET.get(name)}


def query(parameters: Mapping[str, str]) -> str:
    return f"?{urlencode(parameters)}" if parameters else ""


def path_in_any_language(request: HttpRequest) -> str:
    return request.path.split("/", 2)[2]


def ledger_url(request: HttpRequest, ledger: Ledger) -> str:
    """The place in the ledger that the visitor came from."""
    return reverse("ledger", args=[ledger.pk]) + query(query_params(request, *PLACE))


def absolute_url(request: HttpRequest, path: str) -> str:
    return (settings.PUBLIC_ORIGIN or f"{request.scheme}://{request.get_host()}") + path


def site(request: HttpRequest) -> dict[str, Any]:
    """The context processor: what every page needs besides its own content."""
    language = get_language()
    # A path outside the languages has no twin, so the language links lead to the calculator.
    prefix, address = f"/{language}/", request.get_full_path()
    address = address.removeprefix(prefix) if address.startswith(prefix) else ""
    return {
        "language": language,
        "address": address,
        "section": address.partition("?")[0].partition("/")[0],
        "origin": settings.PUBLIC_ORIGIN,
        "theme": cookies.theme(request),
        "session": session_of(request),
        "visit": cookies.read(request, "visit"),
        "zone_cookie": settings.COOKIE_PREFIX + "zone",
    }
