"""Error pages. None touches the database; under /api/ they are JSON."""

import sys
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

from ..forms.imports import upload_too_large
from .pages import page


def error_page(request: HttpRequest, status: int, title: str, advice: str, **context: Any) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"error": f"http_{status}", "message": title}, status=status)
    return page(request, "error.html", status, title=title, advice=advice, **context)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("Check the address, or go back and send the form again.")
    return error_page(request, 400, _("The request could not be read"), advice)


def forbidden(request: HttpRequest, exception: Exception | None = None, reason: str = "") -> HttpResponse:
    advice = _(
        "Nothing was changed. Allow cookies for this site, then go back, reload the page and try again."
    )
    return error_page(request, 403, _("The form could not be accepted"), advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _(
        "Check the address. Saved work opens only in the browser that saved it, or with its recovery key, "
        "and a shared link stops working once it is revoked."
    )
    return error_page(request, 404, _("Page not found"), advice)


def too_large(request: HttpRequest) -> HttpResponse:
    advice = _("Nothing was changed. Go back and send a smaller file.")
    return error_page(request, 413, _("The upload is too large"), advice, errors=[("", upload_too_large())])


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, OperationalError | InterfaceError):
        return _database_unavailable(request)
    if isinstance(error, ObjectDoesNotExist):  # Deleted between the ownership check and the lock.
        return not_found(request, error)
    advice = _("If you were saving something, check whether it is there before you try again.")
    return error_page(request, 500, _("Something went wrong on the server"), advice)


def _database_unavailable(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        advice = _("The database is not answering. The calculator still works. Try again later.")
        return error_page(request, 503, _("Saved work is unavailable"), advice)
    advice = _("The database is not answering or is full. Try again later; nothing will be recorded twice.")
    # What was typed waits in the page. A file cannot.
    unsent = [] if request.FILES else list(request.POST.items())
    return error_page(request, 503, _("Saving failed"), advice, unsent=unsent)
