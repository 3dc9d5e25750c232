"""What holds for every page."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from . import cookies

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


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
