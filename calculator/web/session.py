"""Whose work a browser has open.

The session cookie is a list of secrets, one for each connection, and the first that the database knows is the
one in use. So work that was left aside comes back when the connection before it ends, and a secret is kept
even if it is unknown: a server started before its restore must not orphan every visitor.
"""

from contextlib import suppress
from datetime import timedelta
from functools import cached_property

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from calculator.models import BrowserSession, Workspace, keys
from calculator.models.owner import today
from calculator.web import cookies

MOST_SECRETS = 50
UNKNOWN_SECRETS_KEPT = 3
VISIT_NOTED_EVERY = timedelta(minutes=5)
# The first word found in the User-Agent header counts, as each browser also names its forebears.
_PROGRAMS = [
    ("Edg", "Edge"),
    ("Firefox", "Firefox"),
    ("FxiOS", "Firefox"),
    ("Chrome", "Chrome"),
    ("CriOS", "Chrome"),
    ("Safari", "Safari"),
]
_SYSTEMS = [
    ("Android", "Android"),
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Windows", "Windows"),
    ("Mac", "Mac"),
    ("Linux", "Linux"),
]


class VisitorSession:
    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        secrets = cookies.read(request, "session").split(".")[:MOST_SECRETS]
        self._secrets = [secret for secret in secrets if secret]
        self._has_changed = self._was_used = False

    @cached_property
    def _connections(self) -> dict[str, BrowserSession]:
        """By secret, in the cookie's order."""
        self._was_used = True
        secrets = {keys.digest(secret): secret for secret in self._secrets}
        known = BrowserSession.live().in_bulk(secrets, field_name="secret_hash")
        return {secret: known[hashed] for hashed, secret in secrets.items() if hashed in known}

    @property
    def browser(self) -> BrowserSession | None:
        return next(iter(self._connections.values()), None)

    @property
    def workspace(self) -> Workspace | None:
        return self.browser.workspace if self.browser else None

    @property
    def has_work_aside(self) -> bool:
        aside = list(self._connections.values())[1:]
        return any(browser.workspace.has_work for browser in aside)

    @property
    def fingerprint(self) -> str:
        """Of the connection in use. A form carries it, so that it cannot save into other work."""
        return _fingerprint(list(self._connections))

    @property
    def likely_fingerprint(self) -> str:
        """For the calculator, which makes no query. It is right unless this browser has been disconnected."""
        return _fingerprint(self._secrets)

    def lock(self, *others: Workspace) -> None:
        """Takes the workspace's lock, and notices if this browser was disconnected while it waited."""
        browser = self.browser
        if not browser:
            Workspace.lock(*others)
            return
        Workspace.lock(browser.workspace, *others)
        if not BrowserSession.objects.filter(pk=browser.pk).exists():
            del self._connections
            self.lock()

    def has_just_made(self, workspace: Workspace) -> bool:
        """Whether a first save of this browser's made it, and the answer, with its cookie, was lost."""
        return not self.browser and BrowserSession.is_repeat_for(
            workspace, self._request.META.get("CSRF_COOKIE", "")
        )

    def claim(self) -> BrowserSession:
        """The connection in use, made now if this is the browser's first save."""
        if self.browser:
            return self.browser
        browser = self.open(None)
        self.lock()
        return browser

    def open(self, workspace: Workspace | None) -> BrowserSession:
        """Leaves other work aside. A new connection has a new secret, so a planted cookie gains nothing."""
        secret, browser = self._connection_to(workspace)
        self._connect({secret: browser} | self._connections)
        return browser

    def sign_out(self) -> None:
        """Work that was left aside comes back. An empty workspace does not, as nothing would show that it is open."""
        self._disconnect()
        while self.workspace and not self.workspace.has_work:
            self._disconnect()

    def renew(self, response: HttpResponseBase) -> None:
        """The `checked` cookie spares the calculator all but one query a day."""
        day = today().isoformat()
        is_due = bool(self._secrets) and cookies.read(self._request, "checked") != day
        if is_due:
            # Even if the check fails, or every keystroke would wait for a database that hangs.
            cookies.write(response, "checked", day)
        if is_due or self._was_used:
            with suppress(DatabaseError):  # The page stands.
                self._note_visit()
                if is_due:
                    self._has_changed |= bool(self._connections)
        if self._has_changed:
            cookies.write(response, "session", ".".join(self._secrets))

    def _disconnect(self) -> None:
        secret = next(iter(self._connections))
        browser = self._connections.pop(secret)
        BrowserSession.objects.filter(pk=browser.pk).delete()
        self._secrets.remove(secret)
        self._connect(self._connections)

    def _connection_to(self, workspace: Workspace | None) -> tuple[str, BrowserSession]:
        for secret, browser in self._connections.items():
            if browser.workspace == workspace:
                return secret, browser
        browser, secret = BrowserSession.connect(workspace, self._request.META["CSRF_COOKIE"], self._name)
        return secret, browser

    def _connect(self, connections: dict[str, BrowserSession]) -> None:
        unknown = [secret for secret in self._secrets if secret not in connections]
        self._connections, self._has_changed = connections, True
        self._secrets = [*connections, *unknown[:UNKNOWN_SECRETS_KEPT]]

    def _note_visit(self) -> None:
        now = timezone.now()
        for browser in self._connections.values():
            browser.workspace.note_visit()
            if browser.last_seen < now - VISIT_NOTED_EVERY or browser.name != self._name:
                BrowserSession.objects.filter(pk=browser.pk).update(last_seen=now, name=self._name)

    @cached_property
    def _name(self) -> str:
        agent = self._request.META.get("HTTP_USER_AGENT", "")
        return " · ".join(filter(None, [_first_named(_PROGRAMS, agent), _first_named(_SYSTEMS, agent)]))


def session_of(request: HttpRequest) -> VisitorSession:
    if "epsbudget.session" not in request.META:
        request.META["epsbudget.session"] = VisitorSession(request)
    session: VisitorSession = request.META["epsbudget.session"]
    return session


def _fingerprint(secrets: list[str]) -> str:
    return keys.digest("mark", secrets[0])[:8] if secrets else ""


def _first_named(names: list[tuple[str, str]], agent: str) -> str:
    for word, name in names:
        if word in agent:
            return name
    return ""
