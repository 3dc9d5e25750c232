"""Error pages. None touches the database; under /api/ they are JSON."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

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


def server_error(request: HttpRequest) -> HttpResponse:
    advice = _("If you were saving something, check whether it is there before you try again.")
    return error_page(request, 500, _("Something went wrong on the server"), advice)
