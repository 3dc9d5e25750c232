"""What is kept only in the browser: display settings, language, time zone and recent calculations."""

from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponseBase
from django.middleware.csrf import rotate_token
from django.utils.translation import get_language

from calculator.domain.text import find_zone
from calculator.models import keys
from calculator.models.workspace import LASTS
from calculator.web.figures import DEFAULT_PLACES

PLACES = [str(places) for places in range(13)]


class MessageStorage(CookieStorage):
    cookie_name = settings.COOKIE_PREFIX + "messages"


def read(request: HttpRequest, name: str) -> str:
    return request.COOKIES.get(settings.COOKIE_PREFIX + name, "")


def write(response: HttpResponseBase, name: str, value: str) -> None:
    """An empty value removes the cookie."""
    response.set_cookie(
        settings.COOKIE_PREFIX + name,
        value,
        max_age=LASTS if value else 0,
        secure=settings.HTTPS,
        httponly=True,
        samesite="Lax",
    )


def theme(request: HttpRequest) -> str:
    chosen = read(request, "theme")
    return chosen if chosen in ("light", "dark") else "auto"


def places(request: HttpRequest) -> int:
    chosen = read(request, "places")
    return int(chosen) if chosen in PLACES else DEFAULT_PLACES


def zone(request: HttpRequest) -> ZoneInfo:
    """The browser's own, as the script tells it, else the likeliest for the language."""
    return ZoneInfo(find_zone(read(request, "zone")) or ("Asia/Tokyo" if get_language() == "ja" else "UTC"))


def forget_visit(request: HttpRequest, response: HttpResponseBase) -> None:
    """Leaves nothing for the next person at this browser: no form to send again, no draft and no figure."""
    rotate_token(request)
    write(response, "visit", keys.new_token())  # Each tab drops its drafts when this changes.
    for name in "recent", "typed", "pending_key":
        write(response, name, "")
