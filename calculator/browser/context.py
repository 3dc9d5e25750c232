"""What every page needs besides its own content."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import get_language

from calculator.browser import cookies
from calculator.browser.session import session_of


def site(request: HttpRequest) -> dict[str, Any]:
    language = get_language()
    # A path outside the languages has no twin, so the language links lead to the calculator.
    prefix, address = f"/{language}/", request.get_full_path()
    address = address.removeprefix(prefix) if address.startswith(prefix) else ""
    return {
        "language": language,
        "address": address,
        "section": address.partition("/")[0],
        "origin": settings.PUBLIC_ORIGIN,
        "theme": cookies.theme(request),
        "session_mark": session_of(request).mark,
        "zone_cookie": settings.COOKIE_PREFIX + "zone",
    }
