"""Record a release in an epsbudget ledger before publishing it.

    Ledger(url, token).record("Monthly counts", "1/3")  # Raises unless the server has recorded it.
    publish()

This file needs only Python's standard library, so it can be copied into a pipeline.
"""

from __future__ import annotations

import datetime
import io
import json
import numbers
import re
import socket
import ssl
import threading
import time
import urllib.request
import uuid
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from queue import Empty, SimpleQueue
from typing import Any, SupportsFloat
from urllib.parse import urlencode, urlsplit

RETRIED_STATUSES = 429, 502, 503, 504
SILENCE_SECONDS = 10
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 2  # Unless Retry-After asks for more.
ANSWER_BYTES = 2**26  # Room for 1,000 entries with the longest notes.
KEY_CHARACTERS = 255
# What reading JSON of another shape can raise.
_MALFORMED = LookupError, TypeError, ValueError, AttributeError, ArithmeticError


class LedgerError(Exception):
    """Do not publish."""


class Failed(LedgerError):
    """The ledger gave no usable answer. A release may or may not have been recorded."""


class Unreachable(Failed):
    """No attempt reached the ledger, so this call recorded nothing."""


class Refused(LedgerError):
    """The ledger said no, and this call recorded nothing.

    `code` is the API's `error`. After `record_all`, `index` is that of the entry at fault, if one is.
    """

    def __init__(self, message: str, code: str, index: int | None = None) -> None:
        super().__init__(message, code)
        self.code = code
        self.index = index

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
    overdue_plans: int | None  # None from a server of release 0.3.0 or before.
    next_due: datetime.date | None
    warnings: tuple[str, ...]
    answer: dict[str, Any]  # The JSON as it came.


@dataclass(frozen=True)
class RecordedEntry:
    id: int
    epsilon: Fraction
    count: int
    planned_for: datetime.date | None  # The date of the plan that the release took.


@dataclass(frozen=True)
class Recorded(RecordedEntry, Status):
    """The release is in the ledger, and may be published."""


@dataclass(frozen=True)
class RecordedBatch(Status):
    """Every release is in the ledger, and they may be published."""

    entries: tuple[RecordedEntry, ...]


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
            raise ValueError(
                "the token is empty, or contains a space or a character that is not printable ASCII"
            )
        if not 0 < timeout < float("inf"):
            raise ValueError("the timeout must be a positive number of seconds")

    def __repr__(self) -> str:
        return f"Ledger({self.url!r})"

    def status(self, date: datetime.date | str | None = None) -> Status:
        """The figures, for the period that holds `date` if the budget renews."""
        query = ""
        if date:
            query = "?" + urlencode({"date": date})
        answer = self._call(query)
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
        confirm_past: bool = False,
        dry_run: bool = False,
        key: str | None = None,
    ) -> Recorded | DryRun:
        """Record `count` releases of `epsilon` each.

        Every call is a new release, unless it repeats a `key`. Store the key with the noisy output, and never
        use it again for fresh noise.
        """
        fields = _entry_fields(
            label,
            epsilon,
            count=count,
            date=date,
            category=category,
            note=note,
            from_plan=from_plan,
            confirm_overspend=confirm_overspend,
            confirm_future=confirm_future,
            confirm_past=confirm_past,
        )
        answer = self._post(fields, dry_run, key)
        with suppress(*_MALFORMED):
            if dry_run and _confirms_dry_run(answer) and "entry" in answer:
                return DryRun(**_figures(answer))
            if not dry_run and _confirms_releases(answer, [answer["entry"]]):
                return Recorded(**_figures(answer), **_entry_figures(answer["entry"]))
        raise Failed(f"the answer from {self.url} does not confirm the release")

    def record_all(
        self, entries: Iterable[Mapping[str, Any]], *, dry_run: bool = False, key: str | None = None
    ) -> RecordedBatch | DryRun:
        """Record up to 1,000 entries, all or none. Each is a dict of `record`'s arguments.

        `dry_run` and `key` are for the whole call, and no entry may have its own.
        """
        sent = []
        for index, entry in enumerate(entries):
            try:
                sent.append(_entry_fields(**entry))
            except TypeError as error:
                problem = str(error).replace("_entry_fields() ", "")
                raise TypeError(self._redacted(f"entry at index {index}: {problem}")) from None
        answer = self._post({"entries": sent}, dry_run, key)
        with suppress(*_MALFORMED):
            is_whole = len(answer["entries"]) == len(sent)
            if is_whole and dry_run and _confirms_dry_run(answer):
                return DryRun(**_figures(answer))
            if is_whole and not dry_run and _confirms_releases(answer, answer["entries"]):
                recorded = tuple(RecordedEntry(**_entry_figures(entry)) for entry in answer["entries"])
                return RecordedBatch(**_figures(answer), entries=recorded)
        raise Failed(f"the answer from {self.url} does not confirm the releases")

    def _post(self, fields: dict[str, Any], dry_run: bool, key: str | None) -> dict[str, Any]:
        if key is None:
            key = str(uuid.uuid4())  # The retries share it.
        # An empty key, as from an unset variable, must not pass as no key.
        if not re.fullmatch("[ -~]+", key) or key != key.strip() or len(key) > KEY_CHARACTERS:
            raise ValueError(
                f"the key must be 1 to {KEY_CHARACTERS} printable ASCII characters, with no space at either end"
            )
        if dry_run:
            fields = fields | {"dryRun": True}
        return self._call("/entries", json.dumps(fields).encode(), key, records=not dry_run)

    def _call(
        self, path: str, body: bytes | None = None, key: str = "", *, records: bool = False
    ) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._token}", "User-Agent": "epsbudget-client"}
        if body:
            headers["Content-Type"] = "application/json"
            headers["Idempotency-Key"] = key
        response, answer, earlier_may_land = self._send_until_answered(
            f"{self.url}/api/v1/ledger{path}", body, headers
        )
        expected = HTTPStatus.CREATED if records else HTTPStatus.OK
        if response.status == expected:
            return answer
        is_refusal = "error" in answer and 400 <= response.status < 500
        if not is_refusal:
            raise Failed(self._redacted(_unexpected(response, answer)))
        refusal = self._refusal(answer)
        # Even the ledger's own refusal says nothing of an attempt that is still on its way.
        if records and earlier_may_land:
            raise Failed(f"an attempt may have been recorded, though its retry was refused: {refusal}")
        raise refusal

    def _send_until_answered(
        self, url: str, body: bytes | None, headers: dict[str, str]
    ) -> tuple[HTTPResponse, dict[str, Any], bool]:
        """The response, its JSON, and whether an earlier attempt has an unknown outcome."""
        proxies = _proxies_for(url)
        deadline = time.monotonic() + self.timeout
        pause: float = FIRST_PAUSE_SECONDS
        earlier_may_land = False
        while True:
            # Never reuse one: behind a proxy, urllib rewrites it at each use, until it goes out without TLS.
            request = urllib.request.Request(url, body, headers)
            try:
                response, answer = _attempt(request, proxies, deadline)
                if response.status not in RETRIED_STATUSES:
                    return response, answer, earlier_may_land
                cause = _unexpected(response, answer)
                pause = max(pause, _seconds_asked_to_wait(response))
                if response.status != HTTPStatus.TOO_MANY_REQUESTS:
                    earlier_may_land = True
            except _NotConnected as error:
                cause = f"no answer from {self.url} ({error})"
                if isinstance(error.__cause__, ssl.SSLCertVerificationError):
                    break
            except (OSError, HTTPException, ValueError) as error:
                cause = f"no answer from {self.url} ({getattr(error, 'reason', error)})"
                earlier_may_land = True
            if time.monotonic() + pause >= deadline:
                break
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        if earlier_may_land:
            raise Failed(self._redacted(cause))
        raise Unreachable(self._redacted(cause))

    def _refusal(self, answer: dict[str, Any]) -> LedgerError:
        try:
            code = self._redacted(str(answer["error"]))
            message = self._redacted(_explanation(answer))
            index = None
            if answer.get("index") is not None:
                index = int(answer["index"])
                message = f"entry at index {index}: {message}"
            if code != "overspend":
                return Refused(message, code, index)
            overspend = Overspend(message, code, index)
            overspend.shortfall = Fraction(answer["shortfall"])
        except _MALFORMED:
            return Failed(f"the answer from {self.url} is not a ledger's refusal")
        return overspend

    def _redacted(self, text: str) -> str:
        """A proxy may quote the request."""
        return text.replace(self._token, "[token]")


def _attempt(
    request: urllib.request.Request, proxies: dict[str, str], deadline: float
) -> tuple[HTTPResponse, dict[str, Any]]:
    """In a thread, as a socket's timeout bounds neither a name's lookup nor the sum of many short waits."""
    seconds = min(max(deadline - time.monotonic(), 0), threading.TIMEOUT_MAX)
    outcomes: SimpleQueue[tuple[HTTPResponse, dict[str, Any]] | Exception] = SimpleQueue()

    def exchange() -> None:
        try:
            with _opener(proxies, deadline).open(request, timeout=min(seconds, SILENCE_SECONDS)) as response:
                answer = _read(response)
            outcomes.put((response, answer))
        except Exception as error:
            outcomes.put(error)

    threading.Thread(target=exchange, daemon=True).start()
    try:
        outcome = outcomes.get(timeout=seconds)
    except Empty:
        raise TimeoutError("timed out") from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


class _UntilDeadline(io.RawIOBase):
    """Ends an attempt that nobody waits for any more, however long its answer trickles."""

    def __init__(self, stream: io.RawIOBase, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if time.monotonic() > self._deadline:
            raise TimeoutError("timed out")
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _WholeLines(io.BufferedReader):
    """http.client would take a connection that ends within the headers for the end of the headers."""

    def readline(self, size: int | None = -1, /) -> bytes:
        line = super().readline(size)
        if not line.endswith(b"\n"):
            raise ConnectionError("the answer was cut off")
        return line


class _Response(HTTPResponse):
    def __init__(self, sock: socket.socket, *arguments: Any, deadline: float, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        self.fp.close()
        self.fp = _WholeLines(_UntilDeadline(sock.makefile("rb", buffering=0), deadline))


class _NotConnected(Exception):
    """The name's lookup, the connection, a proxy's tunnel or the TLS handshake failed, so nothing was sent."""


class _Connection(HTTPConnection):
    def connect(self) -> None:
        try:
            super().connect()
        except (OSError, HTTPException, ValueError) as error:
            raise _NotConnected(error) from error


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Handler(urllib.request.HTTPHandler):
    """urllib's handlers for http and https, but reading through `_Response`."""

    https_request = urllib.request.HTTPHandler.http_request

    def __init__(self, deadline: float) -> None:
        super().__init__()
        self._deadline = deadline

    def http_open(self, request: urllib.request.Request) -> HTTPResponse:
        return self.do_open(partial(self._connection, _Connection), request)

    def https_open(self, request: urllib.request.Request) -> HTTPResponse:
        return self.do_open(partial(self._connection, _SecureConnection), request)

    def _connection(self, kind: Any, host: str, **options: Any) -> Any:
        connection = kind(host, **options)
        connection.response_class = partial(_Response, deadline=self._deadline)
        return connection


def _proxies_for(url: str) -> dict[str, str]:
    """A proxy is used only for https, which hides the token from it."""
    address = urlsplit(url)
    proxy = urllib.request.getproxies().get("https")
    if not proxy or address.scheme != "https" or urllib.request.proxy_bypass(address.netloc):
        return {}
    # urllib speaks plain HTTP to a proxy, whatever the scheme of its address promises.
    with_password = re.match(r"(?P<scheme>[^/:]+)://.*:.+@", proxy, re.DOTALL)
    if with_password and with_password["scheme"].lower() != "http":
        raise ValueError(
            "the password in https_proxy would be sent unencrypted, as this client speaks only plain HTTP "
            "to a proxy; start that address with http:// to accept this, or list the ledger's host in no_proxy"
        )
    return {"https": proxy}


def _opener(proxies: dict[str, str], deadline: float) -> urllib.request.OpenerDirector:
    """Unlike urllib's default one, it follows no redirect."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler(proxies))
    opener.add_handler(_Handler(deadline))
    return opener


def _entry_fields(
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
    confirm_past: bool = False,
) -> dict[str, Any]:
    """Under the API's names, without those that are empty."""
    fields: dict[str, Any] = {"label": label, "epsilon": _text(epsilon), "count": _text(count)}
    if date:
        fields["date"] = str(date)
    optional = {
        "category": category,
        "note": note,
        "fromPlan": _flag(from_plan),
        "confirmOverspend": _flag(confirm_overspend),
        "confirmFuture": _flag(confirm_future),
        "confirmPast": _flag(confirm_past),
    }
    return fields | {name: value for name, value in optional.items() if value}


def _flag(value: object) -> bool:
    """The text "false" is true to Python, and must not confirm an overspend."""
    if isinstance(value, (str, list, dict)):
        raise TypeError(f"expected true or false, not {type(value).__name__}")
    return bool(value)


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
    except (ValueError, RecursionError):
        # Where no length was sent, only the JSON itself shows that its end is missing.
        could_be_the_ledgers = response.status in (200, 201) and body[:1] in (b"", b"{")
        if response.length is None and could_be_the_ledgers:
            raise ConnectionError("the answer was cut off") from None
        return {}
    return answer if isinstance(answer, dict) else {}


def _seconds_asked_to_wait(response: HTTPResponse) -> float:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else 0


def _confirms_releases(answer: dict[str, Any], entries: list[dict[str, Any]]) -> bool:
    return not answer.get("dryRun") and all(entry["state"] == "released" for entry in entries)


def _confirms_dry_run(answer: dict[str, Any]) -> bool:
    return answer.get("dryRun") is True


def _entry_figures(entry: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": int(entry["id"]),
        "epsilon": Fraction(entry["epsilon"]),
        "count": int(entry["count"]),
        "planned_for": _optional(datetime.date.fromisoformat, entry.get("plannedFor")),
    }


def _optional(read: Callable[[Any], Any], value: Any) -> Any:
    return None if value is None else read(value)


def _figures(answer: dict[str, Any]) -> dict[str, Any]:
    return {
        "status": answer["status"],
        "budget": Fraction(answer["epsilonBudget"]),
        "released": Fraction(answer["releasedEpsilon"]),
        "planned": Fraction(answer["plannedEpsilon"]),
        "remaining": Fraction(answer["remainingEpsilon"]),
        "lifetime_epsilon": _optional(Fraction, answer.get("lifetimeEpsilon")),
        "lifetime_budget": _optional(Fraction, answer.get("lifetimeBudget")),
        "period_start": _optional(datetime.date.fromisoformat, answer.get("periodStart")),
        "period_end": _optional(datetime.date.fromisoformat, answer.get("periodEnd")),
        "runs_out_on": _optional(datetime.date.fromisoformat, answer.get("runsOutOn")),
        "overdue_plans": _optional(int, answer.get("overduePlans")),
        "next_due": _optional(datetime.date.fromisoformat, answer.get("nextDue")),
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
    detail = (
        answer.get("message")
        or "the answer does not seem to come from the ledger; check the URL and any proxy"
    )
    return f"HTTP {response.status}: {detail}"
