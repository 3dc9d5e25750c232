"""The one ownership check. A stranger gets 404, and so learns nothing."""

from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from ..sessions import current_owner

Owned = TypeVar("Owned", bound=Model)


def owned(request: HttpRequest, model: type[Owned]) -> QuerySet[Owned]:
    rows, owner = model._default_manager.select_related("owner"), current_owner(request)
    return rows.filter(owner=owner) if owner else rows.none()


def owned_or_404(request: HttpRequest, model: type[Owned], pk: UUID) -> Owned:
    return get_object_or_404(owned(request, model), pk=pk)
