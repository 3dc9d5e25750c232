"""Record a release in an epsbudget ledger before publishing it.

    Ledger(url, token).record("Monthly counts", "1/3")  # Raises unless the server has recorded it.
    publish()

This file needs only Python's standard library, so it can be copied into a pipeline.
"""

from __future__ import annotations

import datetime
import json
import numbers
import re
import ssl
import time
import urllib.request
import uuid
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from typing import Any, SupportsFloat
from urllib.parse import urlencode

RETRIED_STATUSES = 429, 502, 503, 504
ATTEMPT_SECONDS = 10
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 2  # Unless Retry-After asks for more.
ANSWER_BYTES = 2**20
# What reading JSON of another shape can raise.
_MALFORMED = LookupError, TypeError, ValueError, AttributeError, ArithmeticError


class LedgerError(Exception):
    """Do not publish."""


class Failed(LedgerError):
    """No answer of the ledger's came back. A release may or may not have been recorded."""


class Refused(LedgerError):
    """The ledger said no, and recorded nothing. `code` is the API's `error`."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[0])


class Overspend(Refused):
    """The release exceeds the budget by `shortfall`."""

    shortfall: Fraction


@dataclass(frozen=True)
class Status:
    status: str
    budget: Fraction
    released: Fraction
    planned: Fraction
    remaining: Fraction
    lifetime_epsilon: Fraction | None
    lifetime_budget: Fraction | None
    period_start: datetime.date | None
    period_end: datetime.date | None
    runs_out_on: datetime.date | None
    warnings: tuple[str, ...]
    answer: dict[str, Any]  # The JSON as it came.


@dataclass(frozen=True)
class Recorded(Status):
    """The release is in the ledger, and may be published."""

    id: int
    epsilon: Fraction
    count: int


class DryRun(Status):
    """The release would be accepted. Nothing was recorded, so this is false."""

    def __bool__(self) -> bool:
        return False


class Ledger:
    def __init__(self, url: str, token: str, *, timeout: float = 30) -> None:
        """`timeout` is the seconds for one call, with its retries."""
        self.url = url.strip().rstrip("/")
        self._token = token.strip()
        self.timeout = timeout
        # Neither message quotes the value, which may be a secret in the wrong place.
        if not re.fullmatch(r"https?://[\w.:\[\]-]+", self.url, re.IGNORECASE):
            raise ValueError("the URL must be a scheme and a host, such as https://budget.example.org")
        if not re.fullmatch("[!-~]+", self._token):
            raise ValueError("the token is empty, or holds a character that no token has")
        if not 0 < timeout < float("inf"):
            raise ValueError("the timeout must be a positive number of seconds")

    def __repr__(self) -> str:
        return f"Ledger({self.url!r})"

    def status(self, date: datetime.date | str | None = None) -> Status:
        """The figures, for the period that holds `date` if the budget renews."""
        query = ""
        if date:
            query = "?" + urlencode({"date": date})
        answer = self._call(query, HTTPStatus.OK)
        try:
            return Status(**_figures(answer))
        except _MALFORMED:
            raise Failed(f"the answer from {self.url} is not a ledger's figures") from None

    def record(
        self,
        label: str,
        epsilon: str | SupportsFloat,
        *,
        count: int | str = 1,
        date: datetime.date | str | None = None,
        category: str = "",
        note: str = "",
        from_plan: bool = False,
        confirm_overspend: bool = False,
        confirm_future: bool = False,
        dry_run: bool = False,
    ) -> Recorded | DryRun:
        """Record `count` releases of `epsilon` each. Every call is a new release."""
        optional = {
            "date": date and str(date),
            "category": category,
            "note": note,
            "fromPlan": bool(from_plan),
            "confirmOverspend": bool(confirm_overspend),
            "confirmFuture": bool(confirm_future),
            "dryRun": bool(dry_run),
        }
        fields: dict[str, Any] = {"label": label, "epsilon": _text(epsilon), "count": _text(count)}
        fields |= {name: value for name, value in optional.items() if value}
        expected = HTTPStatus.OK if dry_run else HTTPStatus.CREATED
        answer = self._call("/entries", expected, fields)
        with suppress(*_MALFORMED):
            if dry_run and _confirms_dry_run(answer):
                return DryRun(**_figures(answer))
            if not dry_run and _confirms_release(answer):
                return _recorded(answer)
        raise Failed(f"the answer from {self.url} does not confirm the release")

    def _call(self, path: str, expected: int, fields: dict[str, Any] | None = None) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._token}", "User-Agent": "epsbudget-client"}
        body = None
        if fields:
            body = json.dumps(fields).encode()
            headers["Content-Type"] = "application/json"
            headers["Idempotency-Key"] = str(uuid.uuid4())  # The retries share it.
        response, answer, retried = self._send_until_answered(
            f"{self.url}/api/v1/ledger{path}", body, headers
        )
        if response.status == expected:
            return answer
        # An earlier attempt may have got through before the token was revoked.
        may_have_recorded = retried and response.status in (401, 403, 404)
        is_refusal = "error" in answer and 400 <= response.status < 500
        if is_refusal and not may_have_recorded:
            raise self._refusal(answer)
        raise Failed(self._redacted(_unexpected(response, answer)))

    def _send_until_answered(
        self, url: str, body: bytes | None, headers: dict[str, str]
    ) -> tuple[HTTPResponse, dict[str, Any], bool]:
        """The response, its JSON, and whether it took more than one attempt."""
        deadline = time.monotonic() + self.timeout
        pause: float = FIRST_PAUSE_SECONDS
        retried = False
        while True:
            # Never reuse one: behind a proxy, urllib rewrites it at each use, until it goes out without TLS.
            request = urllib.request.Request(url, body, headers)
            try:
                seconds = min(ATTEMPT_SECONDS, max(deadline - time.monotonic(), 0.1))
                with _opener().open(request, timeout=seconds) as response:
                    answer = _read(response)
                if response.status not in RETRIED_STATUSES:
                    return response, answer, retried
                cause = _unexpected(response, answer)
                pause = max(pause, _seconds_asked_to_wait(response))
            except (OSError, HTTPException) as error:
                reason = getattr(error, "reason", error)
                cause = f"no answer from {self.url} ({reason})"
                if isinstance(reason, ssl.SSLCertVerificationError):
                    break
            if time.monotonic() + pause >= deadline:
                break
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
            retried = True
        raise Failed(self._redacted(cause))

    def _refusal(self, answer: dict[str, Any]) -> LedgerError:
        try:
            code = self._redacted(str(answer["error"]))
            message = self._redacted(_explanation(answer))
            if code != "overspend":
                return Refused(message, code)
            overspend = Overspend(message, code)
            overspend.shortfall = Fraction(answer["shortfall"])
        except _MALFORMED:
            return Failed(f"the answer from {self.url} is not a ledger's refusal")
        return overspend

    def _redacted(self, text: str) -> str:
        """A proxy may quote the request."""
        return text.replace(self._token, "[token]")


def _opener() -> urllib.request.OpenerDirector:
    """It follows no redirect, and uses a proxy only for https, which hides the token from the proxy."""
    proxies = {}
    https_proxy = urllib.request.getproxies().get("https")
    if https_proxy:
        proxies["https"] = https_proxy
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler(proxies))
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    return opener


def _text(number: object) -> str:
    """A float, numpy's included, gives the shortest decimal that reads back as itself."""
    if isinstance(number, bool) or not isinstance(number, (str, Decimal, numbers.Real)):
        raise TypeError(f"expected a number or its text, not {type(number).__name__}")
    if isinstance(number, float):
        return float.__repr__(number)
    return str(number)


def _read(response: HTTPResponse) -> dict[str, Any]:
    """The JSON object, or an empty one for any other answer."""
    body = response.read(ANSWER_BYTES)
    if response.length and len(body) < ANSWER_BYTES:
        raise ConnectionError("the answer was cut off")
    try:
        answer = json.loads(body, parse_float=str)
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}


def _seconds_asked_to_wait(response: HTTPResponse) -> float:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else 0


def _confirms_release(answer: dict[str, Any]) -> bool:
    return not answer.get("dryRun") and answer["entry"]["state"] == "released"


def _confirms_dry_run(answer: dict[str, Any]) -> bool:
    return answer.get("dryRun") is True and "entry" in answer


def _recorded(answer: dict[str, Any]) -> Recorded:
    entry = answer["entry"]
    epsilon = Fraction(entry["epsilon"])
    return Recorded(**_figures(answer), id=int(entry["id"]), epsilon=epsilon, count=int(entry["count"]))


def _figures(answer: dict[str, Any]) -> dict[str, Any]:
    def optional(read: Any, name: str) -> Any:
        return None if answer.get(name) is None else read(answer[name])

    return {
        "status": answer["status"],
        "budget": Fraction(answer["epsilonBudget"]),
        "released": Fraction(answer["releasedEpsilon"]),
        "planned": Fraction(answer["plannedEpsilon"]),
        "remaining": Fraction(answer["remainingEpsilon"]),
        "lifetime_epsilon": optional(Fraction, "lifetimeEpsilon"),
        "lifetime_budget": optional(Fraction, "lifetimeBudget"),
        "period_start": optional(datetime.date.fromisoformat, "periodStart"),
        "period_end": optional(datetime.date.fromisoformat, "periodEnd"),
        "runs_out_on": optional(datetime.date.fromisoformat, "runsOutOn"),
        "warnings": tuple(warning["message"] for warning in answer.get("warnings", ())),
        "answer": answer,
    }


def _explanation(answer: dict[str, Any]) -> str:
    problems = []
    for field, errors in answer.get("errors", {}).items():
        for error in errors:
            problems.append(f"{field}: {error['message']}")
    return " ".join(problems) or str(answer.get("message") or answer["error"])


def _unexpected(response: HTTPResponse, answer: dict[str, Any]) -> str:
    if 300 <= response.status < 400:
        return f"redirected to {response.headers.get('Location')}; give the ledger's own address as the URL"
    detail = answer.get("message") or "not the ledger's answer to this request"
    return f"HTTP {response.status}: {detail}"
