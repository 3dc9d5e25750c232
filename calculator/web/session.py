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
        self._secrets = [secret for secret in cookies.read(request, "session").split(".") if secret][
            :MOST_SECRETS
        ]
        self._has_changed = self._was_used = False
        # Tells a form that was opened in other work, without a query.
        self.fingerprint = keys.digest("mark", self._secrets[0])[:8] if self._secrets else ""

    @cached_property
    def _connections(self) -> list[tuple[str, BrowserSession]]:
        self._was_used = True
        hashes = [keys.digest(secret) for secret in self._secrets]
        known = {
            browser.secret_hash: browser for browser in BrowserSession.live().filter(secret_hash__in=hashes)
        }
        return [
            (secret, known[hashed])
            for secret, hashed in zip(self._secrets, hashes, strict=True)
            if hashed in known
        ]

    @property
    def browser(self) -> BrowserSession | None:
        return self._connections[0][1] if self._connections else None

    @property
    def workspace(self) -> Workspace | None:
        return self.browser.workspace if self.browser else None

    @property
    def has_work_aside(self) -> bool:
        return any(browser.workspace.has_work for _, browser in self._connections[1:])

    def lock(self, *others: Workspace) -> None:
        """Takes the workspace's lock, and notices if this browser was disconnected while it waited."""
        browser = self.browser
        Workspace.lock(*others, *([browser.workspace] if browser else []))
        if browser and not BrowserSession.objects.filter(pk=browser.pk).exists():
            del self._connections
            self.lock()

    def claim(self) -> BrowserSession:
        """The connection in use, made now if this is the browser's first save."""
        if self.browser:
            return self.browser
        browser = self.open(None)
        self.lock()
        return browser

    def open(self, workspace: Workspace | None) -> BrowserSession:
        """Leaves other work aside. A new connection has a new secret, so a planted cookie gains nothing."""
        others = [
            (secret, browser) for secret, browser in self._connections if browser.workspace != workspace
        ]
        same = [(secret, browser) for secret, browser in self._connections if browser.workspace == workspace]
        if not same:
            browser, secret = BrowserSession.connect(workspace, self._request.META["CSRF_COOKIE"], self._name)
            same = [(secret, browser)]
        self._connect([*same, *others])
        return same[0][1]

    def sign_out(self) -> None:
        (secret, browser), *aside = self._connections
        BrowserSession.objects.filter(pk=browser.pk).delete()
        self._secrets.remove(secret)
        self._connect(aside)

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

    def _connect(self, connections: list[tuple[str, BrowserSession]]) -> None:
        known = [secret for secret, _ in connections]
        unknown = [secret for secret in self._secrets if secret not in known]
        self._connections, self._has_changed = connections, True
        self._secrets = known + unknown[:UNKNOWN_SECRETS_KEPT]

    def _note_visit(self) -> None:
        now = timezone.now()
        for _, browser in self._connections:
            browser.workspace.note_visit()
            if browser.last_seen < now - VISIT_NOTED_EVERY or browser.name != self._name:
                BrowserSession.objects.filter(pk=browser.pk).update(last_seen=now, name=self._name)

    @cached_property
    def _name(self) -> str:
        agent = self._request.META.get("HTTP_USER_AGENT", "")
        found = (next((name for word, name in words if word in agent), "") for words in (_PROGRAMS, _SYSTEMS))
        return " · ".join(filter(None, found))


def session_of(request: HttpRequest) -> VisitorSession:
    if "epsbudget.session" not in request.META:
        request.META["epsbudget.session"] = VisitorSession(request)
    session: VisitorSession = request.META["epsbudget.session"]
    return session
