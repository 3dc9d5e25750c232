"""Error pages. None touches the database; under /api/ they are JSON."""

import sys
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from calculator.domain import limits
from calculator.web import cookies
from calculator.web.forms import typed_values
from calculator.web.middleware import View
from calculator.web.pages import Gone, MessageRedirect, page


def explain_refusals(get_response: View) -> View:
    """Middleware for the refusals that Django has no handler for."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # Before the CSRF check parses the body: Django sets no limit on files.
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return _too_large(request)
        response = get_response(request)
        if isinstance(response, HttpResponseNotAllowed):
            advice = _("Nothing was changed. Go back, reload the page and try again.")
            allowed, response = (
                response["Allow"],
                _error(request, 405, _("This address does not take that request"), advice),
            )
            response["Allow"] = allowed
        return response

    return middleware


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("Check the address, or go back and send the form again.")
    return _error(request, 400, _("The request could not be read"), advice)


def form_refused(request: HttpRequest, reason: str = "") -> HttpResponse:
    if cookies.read(request, "visit"):  # Only signing out sets this, and it ends every form that was open.
        message = _("You signed out after that page was opened, so it no longer works.")
        return _warning_at(reverse("data"), message)
    advice = _(
        "Nothing was changed. Allow cookies for this site, then go back, reload the page and try again."
    )
    return _error(request, 403, _("The form could not be accepted"), advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("Nothing was changed. Ask the ledger’s owner to do it, or to give you more access.")
    return _error(request, 403, _("Your access does not allow this"), advice, typed=typed_values(request))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _(
        "Check the address. What was here may have been deleted, or your access to it may have ended. "
        "An invitation works only once, and saved work opens only in a browser that is connected to it."
    )
    # Only a page that exists has checked that the form came from this site.
    typed = typed_values(request) if request.resolver_match else []
    return _error(request, 404, _("Page not found"), advice, typed=typed)


def subject_gone(request: HttpRequest, gone: Gone) -> HttpResponse:
    """Whoever typed something must see that it was not saved, and what it was."""
    typed = typed_values(request)
    if typed:
        context = {"typed": typed, "errors": [("", gone.message)], "back": gone.location}
        return _error(request, 200, _("Nothing was saved"), "", **context)
    return _warning_at(gone.location, gone.message)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return _database_unavailable(request)
    advice = _("If you were saving something, check whether it is there before you try again.")
    return _error(request, 500, _("Something went wrong on the server"), advice)


def _warning_at(location: str, message: object) -> HttpResponse:
    response = MessageRedirect(location, message)
    response.level = messages.WARNING
    return response


def _too_large(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"error": "body_too_large", "message": _("The upload is too large")}, status=413)
    problem = _("The upload is larger than %s MB.") % (limits.UPLOAD_BYTES // limits.MEGABYTE)
    advice = _("Nothing was changed. Go back and send a smaller file.")
    return _error(request, 413, _("The upload is too large"), advice, errors=[("", problem)])


def _database_unavailable(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        advice = _("The database is not answering. The calculator still works. Try again later.")
        return _error(request, 503, _("Saved work is unavailable"), advice)
    advice = _("The database is not answering or is full. Try again later; nothing will be recorded twice.")
    # What was typed waits in the page. A file cannot, and a recovery key must not.
    unsent = [] if request.FILES or "key" in request.POST else list(request.POST.items())
    return _error(request, 503, _("Saving failed"), advice, unsent=unsent)


def _error(request: HttpRequest, status: int, title: str, advice: str, **context: Any) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"error": f"http_{status}", "message": title}, status=status)
    return page(request, "web/error.html", status, title=title, advice=advice, **context)
