"""A recovery key that was right, while its user chooses what becomes of the work that is open.

The key itself goes no further than the form that took it. A signed cookie holds its hash instead.
"""

from contextlib import suppress
from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest, HttpResponseBase

from calculator.web import cookies

TIME_TO_CHOOSE = timedelta(minutes=10)
COOKIE = "pending_key"


def keep(response: HttpResponseBase, key_hash: str) -> None:
    cookies.write(response, COOKIE, TimestampSigner(salt=COOKIE).sign(key_hash))


def hash_of(request: HttpRequest) -> str:
    """Empty if none is pending."""
    with suppress(BadSignature):
        return TimestampSigner(salt=COOKIE).unsign(cookies.read(request, COOKIE), max_age=TIME_TO_CHOOSE)
    return ""


def forget(response: HttpResponseBase) -> None:
    cookies.write(response, COOKIE, "")
