"""Who may open what. A stranger gets 404, and so learns nothing."""

from contextlib import suppress
from typing import TypeVar
from uuid import UUID

from django.db import DatabaseError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from ..models import Ledger, keys
from ..sessions import current_owner

Owned = TypeVar("Owned", bound=Model)


def owned(request: HttpRequest, model: type[Owned]) -> QuerySet[Owned]:
    rows, owner = model._default_manager.select_related("owner"), current_owner(request)
    return rows.filter(owner=owner) if owner else rows.none()


def owned_or_404(request: HttpRequest, model: type[Owned], pk: UUID) -> Owned:
    return get_object_or_404(owned(request, model), pk=pk)


def opened_by_secret(kind: str, secret: str) -> Ledger | None:
    """The ledger with this API token or report link. Using either keeps its owner from being pruned."""
    ledger = (
        Ledger.objects.select_related("owner").filter(**{f"{kind}_hash": keys.digest(secret.strip())}).first()
    )
    if ledger:
        with suppress(DatabaseError):  # Reading still works on a full disk.
            ledger.owner.mark_seen()
    return ledger
