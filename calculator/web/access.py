"""Who may open what. A stranger gets 404, and so learns nothing; a member who may not gets 403.

| | read | record | owner |
| See, report, export | yes | yes | yes |
| Plan, release, import; void their own entries | | yes | yes |
| Void any entry, change the ledger, grant and revoke, hand over, delete | | | yes |
"""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from calculator.domain.text import fold
from calculator.models import DeletionNotice, Grant, Scenario, SentForm
from calculator.models.grant import AccessEnded, GrantQuerySet, Role, lock_all
from calculator.web.errors import subject_gone
from calculator.web.pages import Gone, page
from calculator.web.session import session_of

View = Callable[..., HttpResponseBase]
get_or_post = require_http_methods(["GET", "HEAD", "POST"])


def scenarios_of(request: HttpRequest) -> QuerySet[Scenario]:
    workspace = session_of(request).workspace
    return workspace.scenarios.all() if workspace else Scenario.objects.none()


def grants_of(request: HttpRequest) -> GrantQuerySet:
    """One for each ledger that this browser may open."""
    workspace = session_of(request).workspace
    grants = Grant.objects.active().select_related("ledger").order_by("-ledger__created_at")
    return grants.filter(workspace=workspace) if workspace else grants.none()


def opened_by(kind: Grant.Kind, secret: str) -> Grant | None:
    grant = Grant.objects.opened_by(kind, secret)
    if grant and kind is not Grant.Kind.INVITATION:
        grant.note_use()
    return grant


def require(grant: Grant, role: Role) -> None:
    if grant.role < role:
        raise PermissionDenied


class _Anyone:
    def __contains__(self, recorder: object) -> bool:
        return True


def voidable_by(grant: Grant) -> Container[int | None]:
    """Whose releases, by grant. None stands for those of release 0.1.0, which name nobody. A token never voids."""
    if grant.role is Role.OWNER:
        return _Anyone()
    if grant.role is Role.RECORD and grant.workspace_id:
        # Asking by ledger too would make SQLite read every grant that the ledger has had.
        return set(Grant.objects.filter(workspace=grant.workspace_id).values_list("pk", flat=True))
    return set()


@contextmanager
def locked(request: HttpRequest, grant: Grant | None = None, role: Role = Role.READ) -> Iterator[None]:
    """A transaction in which the visitor's work, and a ledger, stay as they are, and access is checked again."""
    with transaction.atomic():
        session = session_of(request)
        session.lock()
        if grant:
            grant.lock()
            if grant.workspace != session.workspace:
                raise AccessEnded
            require(grant, role)
        yield


def own_view(view: View) -> View:
    """A page of the visitor's own work. A POST runs under the workspace's lock."""

    @get_or_post
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            if request.method != "POST":
                return view(request, **arguments)
            with locked(request):
                return view(request, **arguments)
        except Gone as gone:
            return subject_gone(request, gone)
        except AccessEnded as error:
            raise Http404 from error

    return guarded


def ledger_view(role: Role, *, lock: bool = True) -> Callable[[View], View]:
    """A ledger's page, which is given the visitor's grant. A POST runs under the ledger's lock too."""

    def decorate(view: View) -> View:
        @get_or_post
        @wraps(view)
        def guarded(request: HttpRequest, pk: UUID, **arguments: Any) -> HttpResponseBase:
            try:
                grant = _grant_for(request, pk, role)
                if request.method != "POST" or not lock:
                    return view(request, grant, **arguments)
                with locked(request, grant, role):
                    return view(request, grant, **arguments)
            except Gone as gone:
                return subject_gone(request, gone)
            except AccessEnded:
                return _no_longer_here(request, pk, "ledgers")

        return guarded

    return decorate


def scenario_view(view: View) -> View:
    """A scenario's page, which is given that scenario."""

    @own_view
    @wraps(view)
    def guarded(request: HttpRequest, pk: UUID) -> HttpResponseBase:
        scenario = scenarios_of(request).filter(pk=pk).first()
        if not scenario:
            return _no_longer_here(request, pk, "scenarios")
        return view(request, scenario)

    return guarded


def _grant_for(request: HttpRequest, ledger_id: UUID, role: Role) -> Grant:
    grant = grants_of(request).filter(ledger=ledger_id).first()
    if not grant:
        raise AccessEnded
    require(grant, role)
    grant.note_use()
    return grant


def _no_longer_here(request: HttpRequest, pk: UUID, listing: str) -> HttpResponseBase:
    """Only whoever deleted something, or was a member of it then, is told that it once existed."""
    workspace = session_of(request).workspace
    notice = DeletionNotice.objects.filter(workspace=workspace, ledger_id=pk).first()
    if notice and notice.has_new_owner:
        advice = _("The server’s operator gave “%s” a new owner, and your access ended.") % notice.name
        return page(request, "web/error.html", 404, title=_("That access has ended."), advice=advice)
    if notice:
        message = _("That ledger is no longer here: “%s” was deleted.") % notice.name
    elif SentForm.objects.filter(workspace=workspace, deleted=pk).exists():
        message = _("That is no longer here: you have already deleted or left it.")
    else:
        raise Http404
    return subject_gone(request, Gone(reverse(listing), message))


def owned_by(request: HttpRequest) -> list[Grant]:
    """The visitor's grant for each ledger that they own, by the ledger's name. For a POST, those are locked."""
    grants = list(grants_of(request).filter(ledger__owner=session_of(request).workspace))
    if request.method == "POST":
        grants = [grant for grant in lock_all(grants) if grant.role is Role.OWNER]
    return sorted(grants, key=lambda grant: fold(grant.ledger.name))
