"""What holds for every page."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from calculator.web import cookies
from calculator.web.pages import MessageRedirect
from calculator.web.session import session_of

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def finish_page(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        # The calculator too: a copy kept for Back would show the numbers typed last beside an older result.
        response["Cache-Control"] = "private, no-store"
        language = request.LANGUAGE_CODE
        if request.path.startswith(f"/{language}/"):
            if cookies.read(request, "language") != language:
                cookies.write(response, "language", language)
            if isinstance(response, MessageRedirect):
                saved = " ".join(response.saved_drafts)
                messages.add_message(request, response.level, response.message, saved)
            if response.status_code < 500:
                session_of(request).renew(response)
        return response

    return middleware
