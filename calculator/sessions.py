"""The session, which holds nothing but a pointer to its owner and the day it was last renewed."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware
from django.db import Error as DatabaseError
from django.http import HttpRequest

from . import cookies
from .models.owner import Owner, today


def current_owner(request: HttpRequest) -> Owner | None:
    pk = request.session.get("owner")
    return Owner.find(pk=pk) if pk else None


def claim_owner(request: HttpRequest) -> Owner:
    """The current owner, created if this is the browser's first save."""
    owner = current_owner(request)
    if not owner:
        owner = Owner.for_first_save(request.META["CSRF_COOKIE"])
        start_session(request, owner)
    return owner


def start_session(request: HttpRequest, owner: Owner) -> None:
    request.session.flush()  # A new key, as at any sign-in.
    request.session.update({"owner": str(owner.pk), "renewed": today().isoformat()})
    owner.mark_seen()


class LastingSessionMiddleware(SessionMiddleware):
    """Renews the session once a day, and keeps a cookie that the database does not know.

    Django would delete that cookie, so a server started before its restore would orphan every visitor.
    """

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        if request.session.modified:
            return super().process_response(request, response)
        day = today().isoformat()
        # The `checked` cookie spares the day's later visits a query.
        if settings.SESSION_COOKIE_NAME in request.COOKIES and cookies.read(request, "checked") != day:
            with suppress(DatabaseError, SessionInterrupted):  # The page stands; the next visit tries again.
                if request.session.get("renewed") != day and (owner := current_owner(request)):
                    owner.mark_seen()
                    request.session["renewed"] = day
                    super().process_response(request, response)
                cookies.write(response, "checked", day)
        return response
