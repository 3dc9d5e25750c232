"""What is kept only in the browser: display settings, language and recent calculations."""

import re

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponseBase

from .domain.rounding import DEFAULT_PLACES

PLACES = [str(places) for places in range(13)]
RECENT_PLANS = 5
_PLAN = re.compile(r"[0-9./e-]{1,64}(?:_[0-9./e-]{1,64}){3}")


class MessageStorage(CookieStorage):
    cookie_name = settings.COOKIE_PREFIX + "messages"


def read(request: HttpRequest, name: str) -> str:
    return request.COOKIES.get(settings.COOKIE_PREFIX + name, "")


def write(response: HttpResponseBase, name: str, value: str) -> None:
    """An empty value removes the cookie."""
    response.set_cookie(
        settings.COOKIE_PREFIX + name,
        value,
        max_age=settings.SESSION_COOKIE_AGE if value else 0,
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


def recent_plans(request: HttpRequest) -> list[list[str]]:
    """The four inputs of each, newest first."""
    plans = read(request, "recent").split("|")[:RECENT_PLANS]
    return [plan.split("_") for plan in plans if _PLAN.fullmatch(plan)]


def remember_plan(response: HttpResponseBase, plan: list[str], recent: list[list[str]]) -> None:
    plans = [plan, *(other for other in recent if other != plan)][:RECENT_PLANS]
    if plans != recent:
        write(response, "recent", "|".join(map("_".join, plans)))
