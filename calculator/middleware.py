"""What holds for every page."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from . import cookies
from .domain import limits
from .views.errors import too_large

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
DISCARDED_MEGABYTES = 200


def page_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        # Private unless a view says otherwise, so that a new page cannot leak by omission.
        response.setdefault("Cache-Control", "private, no-store")
        language = request.LANGUAGE_CODE
        if request.path.startswith(f"/{language}/") and cookies.read(request, "language") != language:
            cookies.write(response, "language", language)
        return response

    return middleware


def limit_size(get_response: View) -> View:
    """Refuses a large body before the CSRF check parses it: Django sets no limit on files."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if not str(length).isdecimal() or int(length) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return get_response(request)
        # A browser that is still sending shows a broken connection instead of the answer.
        for _ in range(DISCARDED_MEGABYTES):
            if not request.read(limits.MEGABYTE):
                break
        return too_large(request)

    return middleware
